/* Samples with interned stacks: those of traced_perf, and those that Chrome streams. */
#include "formats/perfetto/scan.h"

#include "engine/base/text/bytes.h"
#include "formats/perfetto/args.h"

#include <inttypes.h>

enum { PERF_CPU = 1, PERF_PID = 2, PERF_TID = 3, PERF_STACK = 4 };
enum { PERF_DEFAULTS_TIMEBASE = 1 };
enum { TIMEBASE_PERIOD = 1, TIMEBASE_FREQUENCY = 2, TIMEBASE_COUNTER = 4 };
enum { COUNTER_CPU_CLOCK = 1, COUNTER_TASK_CLOCK = 3 };
enum { STREAMED_STACKS = 1, STREAMED_DELTAS_US = 2 };
enum { STACK_FRAMES = 2, MAPPING_PATH_PARTS = 7 };
enum { FRAME_FUNCTION = 2, FRAME_MAPPING = 3, FRAME_ADDRESS = 4 };

enum { NS_PER_SECOND = 1000000000, LONGEST_UNTIMED_SAMPLE = 10000000 };

void ts_perfetto_take_sample_defaults(perfetto_worker *worker, perfetto_sequence *sequence,
                                      tseek_text defaults) {
    pb_message outer, timebase;
    ts_perfetto_decode(worker, defaults, &outer);
    ts_perfetto_decode(worker, pb_bytes(&outer, PERF_DEFAULTS_TIMEBASE), &timebase);
    uint64_t frequency = pb_unsigned(&timebase, TIMEBASE_FREQUENCY);
    uint64_t period = pb_unsigned(&timebase, TIMEBASE_PERIOD);
    uint64_t counter = pb_unsigned(&timebase, TIMEBASE_COUNTER);
    bool counts_ns = counter == COUNTER_CPU_CLOCK || counter == COUNTER_TASK_CLOCK;
    sequence->has_sample_dur = frequency || (counts_ns && period);
    sequence->sample_dur =
        (int64_t)(frequency ? NS_PER_SECOND / frequency : TS_MIN(period, INT64_MAX));
}

/* The making of one stack. */
typedef struct {
    perfetto_worker *worker;
    const perfetto_sequence *sequence;
    bool lacks_entry; /* which may yet come */
} stack_maker;

/* An unknown iid gives an empty entry. It is valid until the next text is looked up. */
static tseek_text entry_of(stack_maker *maker, perfetto_table table, uint64_t iid) {
    perfetto_scan *shared = maker->worker->shared;
    const perfetto_entry *entry = perfetto_find_entry(shared, maker->sequence, table, iid);
    maker->lacks_entry |= !entry;
    return ts_perfetto_text(&shared->refs, entry ? entry->content : PERFETTO_EMPTY_TEXT);
}

static tseek_text file_of_mapping(stack_maker *maker, uint64_t iid) {
    pb_numbers parts =
        ts_pb_numbers_of(entry_of(maker, TABLE_MAPPINGS, iid), MAPPING_PATH_PARTS, PB_VARINT);
    uint64_t last;
    if (!pb_next_number(&parts, &last))
        return ts_text_of("");
    for (uint64_t next; pb_next_number(&parts, &next);)
        last = next;
    pb_message part;
    ts_pb_decode(entry_of(maker, TABLE_PATH_PARTS, last), &part);
    return ts_text_after_last(pb_bytes(&part, ENTRY_TEXT), '/');
}

static tseek_status name_frame(stack_maker *maker, uint64_t iid, uint32_t *name) {
    perfetto_worker *worker = maker->worker;
    pb_message frame;
    ts_pb_decode(entry_of(maker, TABLE_FRAMES, iid), &frame);
    const perfetto_entry *function = perfetto_find_entry(
        worker->shared, maker->sequence, TABLE_FUNCTIONS, pb_unsigned(&frame, FRAME_FUNCTION));
    maker->lacks_entry |= !function && pb_has(&frame, FRAME_FUNCTION, PB_VARINT);
    if (function && function->content != worker->shared->empty_name) {
        *name = function->content;
        return TSEEK_OK;
    }
    tseek_text file = file_of_mapping(maker, pb_unsigned(&frame, FRAME_MAPPING));
    worker->text.size = 0;
    ts_put(&worker->text, file.bytes, file.size);
    ts_put_format(&worker->text, "+0x%" PRIx64, pb_unsigned(&frame, FRAME_ADDRESS));
    TS_TRY(ts_buffer_status(&worker->text, worker->reading->error));
    return ts_name(worker->reading, ts_buffer_text(&worker->text), name);
}

static tseek_status make_stack(stack_maker *maker, uint64_t iid, ts_event *sample) {
    perfetto_worker *worker = maker->worker;
    tseek_text stack = entry_of(maker, TABLE_STACKS, iid);
    worker->copy.size = 0;
    ts_put(&worker->copy, stack.bytes, stack.size);
    TS_TRY(ts_buffer_status(&worker->copy, worker->reading->error));
    pb_numbers frames = ts_pb_numbers_of(ts_buffer_text(&worker->copy), STACK_FRAMES, PB_VARINT);
    sample->name = sample->callers = TS_NONE;
    for (uint64_t frame; pb_next_number(&frames, &frame);) {
        if (sample->name != TS_NONE)
            TS_TRY(ts_scan_frame(worker->shared->scan, worker->reading, sample->callers,
                                 sample->name, &sample->callers));
        TS_TRY(name_frame(maker, frame, &sample->name));
    }
    if (sample->name != TS_NONE)
        return TSEEK_OK;
    return ts_name(worker->reading, ts_text_of("<unknown>"), &sample->name);
}

/* A sample need not name a stack, but one that it names should exist. */
static tseek_status find_stack(perfetto_worker *worker, const perfetto_sequence *sequence,
                               uint64_t iid, bool is_named, ts_event *sample) {
    perfetto_entry *entry = perfetto_find_entry(worker->shared, sequence, TABLE_STACKS, iid);
    uint64_t version = sequence->table_version + 1;
    if (entry && entry->frames_version == version) {
        sample->name = entry->leaf;
        sample->callers = entry->callers;
        return TSEEK_OK;
    }
    if (!entry && is_named)
        ts_perfetto_warn(worker, &ts_perfetto_missing_iid);
    stack_maker maker = {worker, sequence, false};
    TS_TRY(make_stack(&maker, iid, sample));
    entry = perfetto_find_entry(worker->shared, sequence, TABLE_STACKS, iid);
    if (entry && !maker.lacks_entry) {
        entry->leaf = sample->name;
        entry->callers = sample->callers;
        entry->frames_version = version;
    }
    return TSEEK_OK;
}

/* With TS_UNTIL_NEXT, `dur` is the most that the sample may last. */
static tseek_status add_sample(perfetto_worker *worker, uint32_t thread, ts_event sample,
                               ts_edge_role role, int64_t dur) {
    if (__builtin_add_overflow(sample.start, dur, &sample.end))
        sample.end = INT64_MAX;
    sample.track = ts_perfetto_ref_within(&worker->shared->refs, PERFETTO_REF_SAMPLES, thread);
    perfetto_reach(worker, role == TS_WHOLE ? sample.end : sample.start);
    return perfetto_queue_edge(worker, &(perfetto_edge){sample, role});
}

static tseek_status take_perf_sample(perfetto_worker *worker, const perfetto_turn *turn,
                                     tseek_text body) {
    const perfetto_sequence *sequence = turn->sequence;
    pb_message fields;
    ts_perfetto_decode(worker, body, &fields);
    if (!pb_has(&fields, PERF_TID, PB_VARINT))
        return ts_perfetto_leave_out(worker, PERFETTO_LEFT_PERF_NOTE, 0);
    if (!(turn->packet->has & PACKET_HAS_TIME)) {
        ts_perfetto_warn(worker, &ts_perfetto_invalid);
        return TSEEK_OK;
    }
    int64_t time, pid = pb_signed(&fields, PERF_PID), tid = pb_signed(&fields, PERF_TID);
    TS_TRY(ts_perfetto_packet_time(worker, turn, &time));
    TS_TRY(ts_perfetto_claim_pid(worker, tid, pid, worker->place, PERFETTO_PID_FROM_DESCRIPTOR));
    ts_event sample;
    perfetto_make_event(&sample, time, worker->place, TS_SAMPLE);
    sample.extra = perfetto_extra_of_number((uint32_t)pb_unsigned(&fields, PERF_CPU));
    TS_TRY(find_stack(worker, sequence, pb_unsigned(&fields, PERF_STACK),
                      pb_has(&fields, PERF_STACK, PB_VARINT), &sample));
    uint32_t thread = ts_perfetto_ref_of_thread(&worker->shared->refs, pid, tid);
    return sequence->has_sample_dur
               ? add_sample(worker, thread, sample, TS_WHOLE, sequence->sample_dur)
               : add_sample(worker, thread, sample, TS_UNTIL_NEXT, LONGEST_UNTIMED_SAMPLE);
}

static tseek_status take_streamed_samples(perfetto_worker *worker, perfetto_sequence *sequence,
                                          tseek_text body) {
    if (!sequence->has_running_time) {
        ts_perfetto_warn(worker, &ts_perfetto_no_state);
        return TSEEK_OK;
    }
    pb_numbers stacks = ts_pb_numbers_of(body, STREAMED_STACKS, PB_VARINT);
    pb_numbers deltas = ts_pb_numbers_of(body, STREAMED_DELTAS_US, PB_VARINT);
    /* Each sample takes more than a byte of the packet, so these places are the packet's own. */
    uint64_t place = worker->place;
    for (uint64_t iid, us; pb_next_number(&stacks, &iid) && pb_next_number(&deltas, &us);) {
        int64_t time = sequence->running_time =
            perfetto_time_sum(sequence->running_time, us * PERFETTO_NS_PER_US);
        TS_TRY(ts_perfetto_convert(worker, PERFETTO_MONOTONIC_CLOCK, &time));
        ts_event sample;
        perfetto_make_event(&sample, time, ++place, TS_SAMPLE);
        TS_TRY(find_stack(worker, sequence, iid, true, &sample));
        TS_TRY(add_sample(worker, sequence->thread, sample, TS_UNTIL_NEXT, INT64_MAX));
    }
    if (stacks.fields.is_malformed || deltas.fields.is_malformed)
        ts_perfetto_warn(worker, &ts_perfetto_damaged);
    return TSEEK_OK;
}

tseek_status ts_perfetto_take_samples(perfetto_worker *worker, const perfetto_turn *turn) {
    tseek_text perf = ts_pb_last_bytes(turn->packet->body, PACKET_PERF_SAMPLE);
    tseek_text streamed = ts_pb_last_bytes(turn->packet->body, PACKET_STREAMED_SAMPLES);
    if (perf.bytes)
        TS_TRY(take_perf_sample(worker, turn, perf));
    return streamed.bytes ? take_streamed_samples(worker, turn->sequence, streamed) : TSEEK_OK;
}
