/* What a trace says of its tracks, threads and processes. */
#include "formats/perfetto/scan.h"

#include "engine/base/text.h"

enum {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,
    TRACK_COUNTER = 8,
    TRACK_STATIC_NAME = 10,
    TRACK_ATRACE_NAME = 13,
    TRACK_MERGE_MODE = 15,
    TRACK_MERGE_KEY = 16,
    TRACK_MERGE_NUMBER = 17,
};
enum { THREAD_PID = 1, THREAD_TID = 2, THREAD_NAME = 5, THREAD_TIME_US = 6 };
enum { PROCESS_PID = 1, PROCESS_COMMAND_LINE = 2, PROCESS_NAME = 6 };
enum { COUNTER_TYPE = 1, COUNTER_MULTIPLIER = 4, COUNTER_IS_INCREMENTAL = 5 };
enum { TREE_PROCESSES = 1, TREE_THREADS = 2 };
enum { TREE_PROCESS_PID = 1, TREE_PROCESS_COMMAND_LINE = 3 };
enum { TREE_THREAD_TID = 1, TREE_THREAD_NAME = 2, TREE_THREAD_PID = 3 };

static void set_name(perfetto_refs *refs, uint32_t ref, tseek_text name) {
    if (!name.size)
        return;
    uint32_t text = ts_perfetto_keep_text(refs, name);
    perfetto_ref_at(refs, ref)->name = text;
}

static uint32_t take_process(perfetto_worker *worker, tseek_text body) {
    pb_message process;
    ts_perfetto_decode(worker, body, &process);
    uint32_t ref =
        ts_perfetto_ref_of_process(&worker->shared->refs, pb_signed(&process, PROCESS_PID));
    tseek_text name = pb_bytes(&process, PROCESS_NAME);
    set_name(&worker->shared->refs, ref,
             name.size ? name : ts_pb_first_bytes(body, PROCESS_COMMAND_LINE));
    return ref;
}

static tseek_status take_thread(perfetto_worker *worker, perfetto_sequence *sequence,
                                tseek_text body, uint32_t *ref) {
    pb_message thread;
    ts_perfetto_decode(worker, body, &thread);
    int64_t pid = pb_signed(&thread, THREAD_PID), tid = pb_signed(&thread, THREAD_TID);
    *ref = ts_perfetto_ref_of_thread(&worker->shared->refs, pid, tid);
    set_name(&worker->shared->refs, *ref, pb_bytes(&thread, THREAD_NAME));
    if (sequence->has_state) {
        sequence->thread = *ref;
        sequence->has_running_time = true;
        sequence->running_time =
            (int64_t)(pb_unsigned(&thread, THREAD_TIME_US) * PERFETTO_NS_PER_US);
    }
    return ts_perfetto_claim_pid(worker, tid, pid, worker->place, PERFETTO_PID_FROM_DESCRIPTOR);
}

static tseek_text name_of_track(const pb_message *track) {
    tseek_text name = pb_bytes(track, TRACK_NAME);
    if (!name.size)
        name = pb_bytes(track, TRACK_STATIC_NAME);
    return name.size ? name : pb_bytes(track, TRACK_ATRACE_NAME);
}

static uint32_t keep_merge_key(perfetto_worker *worker, const pb_message *track) {
    tseek_text key = pb_bytes(track, TRACK_MERGE_KEY);
    if (!key.size && pb_has(track, TRACK_MERGE_NUMBER, PB_VARINT)) {
        worker->text.size = 0;
        ts_put_json_integer(&worker->text, pb_unsigned(track, TRACK_MERGE_NUMBER));
        key = ts_buffer_text(&worker->text);
    }
    return key.size ? ts_perfetto_keep_text(&worker->shared->refs, key) : PERFETTO_EMPTY_TEXT;
}

/* Modes and types that large are all unknown alike. */
static uint8_t small_enum(const pb_message *message, unsigned number) {
    return (uint8_t)TS_MIN(pb_unsigned(message, number), UINT8_MAX);
}

static void describe(perfetto_worker *worker, uint32_t ref, const pb_message *track,
                     uint32_t stands_for) {
    pb_message counter;
    ts_perfetto_decode(worker, pb_bytes(track, TRACK_COUNTER), &counter);
    uint32_t merge_key = keep_merge_key(worker, track);
    perfetto_ref *described = perfetto_ref_at(&worker->shared->refs, ref);
    described->is_described = true;
    described->parent = pb_unsigned(track, TRACK_PARENT);
    described->stands_for = stands_for;
    described->merge_mode = small_enum(track, TRACK_MERGE_MODE);
    described->merge_key = merge_key;
    described->is_counter = !stands_for && pb_has(track, TRACK_COUNTER, PB_BYTES);
    described->counter_type = small_enum(&counter, COUNTER_TYPE);
    described->multiplier = pb_signed(&counter, COUNTER_MULTIPLIER);
    described->is_incremental = pb_unsigned(&counter, COUNTER_IS_INCREMENTAL);
}

/* Descriptors are repeated after each clearing. The first holds, but may leave the name to another.
 */
static tseek_status take_track(perfetto_worker *worker, perfetto_sequence *sequence,
                               tseek_text body) {
    perfetto_scan *shared = worker->shared;
    pb_message track;
    ts_perfetto_decode(worker, body, &track);
    uint32_t stands_for = PERFETTO_GLOBAL;
    if (pb_has(&track, TRACK_PROCESS, PB_BYTES))
        stands_for = take_process(worker, pb_bytes(&track, TRACK_PROCESS));
    if (pb_has(&track, TRACK_THREAD, PB_BYTES))
        TS_TRY(take_thread(worker, sequence, pb_bytes(&track, TRACK_THREAD), &stands_for));
    uint32_t ref = perfetto_ref_of_uuid(&shared->refs, pb_unsigned(&track, TRACK_UUID));
    perfetto_ref before = *perfetto_ref_at(&shared->refs, ref);
    if (!before.is_described)
        describe(worker, ref, &track, stands_for);
    tseek_text name = name_of_track(&track);
    if (name.size && before.name == PERFETTO_EMPTY_TEXT) {
        set_name(&shared->refs, ref, name);
        shared->must_try_again |= before.is_in_use;
    }
    return ts_buffer_status(&worker->text, worker->reading->error);
}

static tseek_status take_tree_process(perfetto_worker *worker, tseek_text body) {
    perfetto_refs *refs = &worker->shared->refs;
    pb_message process;
    ts_perfetto_decode(worker, body, &process);
    int64_t pid = pb_signed(&process, TREE_PROCESS_PID);
    tseek_text name = ts_pb_first_bytes(body, TREE_PROCESS_COMMAND_LINE);
    if (name.size) {
        uint32_t text = ts_perfetto_keep_text(refs, name);
        perfetto_ref_at(refs, ts_perfetto_ref_of_process(refs, pid))->tree_name = text;
    }
    return ts_perfetto_claim_pid(worker, pid, pid, worker->place, PERFETTO_PID_FROM_TREE);
}

static tseek_status take_tree_thread(perfetto_worker *worker, tseek_text body) {
    pb_message thread;
    ts_perfetto_decode(worker, body, &thread);
    int64_t tid = pb_signed(&thread, TREE_THREAD_TID), pid = pb_signed(&thread, TREE_THREAD_PID);
    tseek_text name = pb_bytes(&thread, TREE_THREAD_NAME);
    if (name.size)
        TS_TRY(
            ts_perfetto_name_tid(worker, tid, ts_perfetto_keep_text(&worker->shared->refs, name)));
    return ts_perfetto_claim_pid(worker, tid, pid, worker->place, PERFETTO_PID_FROM_TREE);
}

static tseek_status take_tree(perfetto_worker *worker, tseek_text body) {
    pb_walk walk = pb_walk_over(body);
    for (pb_field field; pb_next(&walk, &field);) {
        if (field.tag == PB_TAG(TREE_PROCESSES, PB_BYTES))
            TS_TRY(take_tree_process(worker, field.bytes));
        else if (field.tag == PB_TAG(TREE_THREADS, PB_BYTES))
            TS_TRY(take_tree_thread(worker, field.bytes));
    }
    if (walk.is_malformed)
        ts_perfetto_warn(worker, &ts_perfetto_damaged);
    return TSEEK_OK;
}

tseek_status ts_perfetto_take_descriptors(perfetto_worker *worker, const perfetto_turn *turn) {
    pb_message packet;
    ts_pb_decode(turn->packet->body, &packet);
    uint32_t thread;
    if (pb_has(&packet, PACKET_TRACK_DESCRIPTOR, PB_BYTES))
        TS_TRY(take_track(worker, turn->sequence, pb_bytes(&packet, PACKET_TRACK_DESCRIPTOR)));
    if (pb_has(&packet, PACKET_PROCESS, PB_BYTES))
        take_process(worker, pb_bytes(&packet, PACKET_PROCESS));
    if (pb_has(&packet, PACKET_THREAD, PB_BYTES))
        TS_TRY(take_thread(worker, turn->sequence, pb_bytes(&packet, PACKET_THREAD), &thread));
    return take_tree(worker, pb_bytes(&packet, PACKET_PROCESS_TREE));
}
