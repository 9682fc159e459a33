/* The values of counter tracks. Chrome puts its thread's CPU time on nearly every event, so most
 * events of a trace are these. They skip the pairing if their track's name and owner are known when
 * they come, as they nearly always are. A descriptor that names one later has the scan run again,
 * and then all values wait for the end. */
#include "formats/perfetto/scan.h"

#include <inttypes.h>

enum { COUNTER_THREAD_TIME = 1, COUNTER_THREAD_INSTRUCTIONS = 2 };

static void put_unnamed_counter(perfetto_refs *refs, uint32_t ref, ts_buffer *name) {
    uint8_t type = perfetto_ref_at(refs, ref)->counter_type;
    if (type == COUNTER_THREAD_TIME)
        ts_put_string(name, "thread_time");
    else if (type == COUNTER_THREAD_INSTRUCTIONS)
        ts_put_string(name, "thread_instruction_count");
    else
        ts_put_format(name, "counter %" PRIu64, ts_perfetto_ref_parts(refs, ref).id);
}

static tseek_status resolve(perfetto_worker *worker, uint32_t ref,
                            const perfetto_ancestry *ancestry) {
    perfetto_refs *refs = &worker->shared->refs;
    ts_buffer *name = &worker->text;
    name->size = 0;
    for (size_t i = ancestry->count; i-- > 0 && name->size <= TS_MAX_NAME_BYTES;) {
        perfetto_ref *track = perfetto_ref_at(refs, ancestry->refs[i]);
        track->is_in_use = true;
        tseek_text part = ts_perfetto_text(refs, track->name);
        ts_put(name, part.bytes, part.size);
        if (i && part.size)
            ts_put_string(name, " / ");
        if (!i && !part.size)
            put_unnamed_counter(refs, ref, name);
    }
    TS_TRY(ts_buffer_status(name, worker->reading->error));
    uint32_t series_name, id;
    TS_TRY(ts_name(worker->reading, ts_buffer_text(name), &series_name));
    perfetto_track track = {ts_perfetto_owner_of(refs, ancestry->owner), .kind = PERFETTO_COUNTERS};
    TS_TRY(ts_perfetto_track(worker, &track, &id));
    perfetto_ref *counter = perfetto_ref_at(refs, ref);
    counter->is_resolved = true;
    counter->series_name = series_name;
    counter->track = id;
    return TSEEK_OK;
}

/* A value has no args, so its place only orders ties. A count does that in less of the index than
 * an offset would. */
static void put_on_track(perfetto_worker *worker, const perfetto_ref *counter, ts_event *value) {
    value->track = counter->track;
    value->name = counter->series_name;
    value->place = ++worker->shared->value_counts[counter->track];
}

tseek_status ts_perfetto_place_value(perfetto_worker *worker, ts_event value) {
    perfetto_refs *refs = &worker->shared->refs;
    if (!perfetto_ref_at(refs, value.track)->is_resolved) {
        perfetto_ancestry ancestry;
        ts_perfetto_find_ancestry(refs, value.track, &ancestry);
        TS_TRY(resolve(worker, value.track, &ancestry));
    }
    put_on_track(worker, perfetto_ref_at(refs, value.track), &value);
    return perfetto_queue_event(worker, &value);
}

/* Once one of a counter's values waits they all do, which keeps them in order. */
static tseek_status place_or_hold(perfetto_worker *worker, ts_event value) {
    perfetto_scan *shared = worker->shared;
    if (!perfetto_ref_at(&shared->refs, value.track)->holds_values) {
        perfetto_ancestry ancestry;
        ts_perfetto_find_ancestry(&shared->refs, value.track, &ancestry);
        if (ancestry.is_certain && !ts_scan_is_second_try(shared->scan))
            return ts_perfetto_place_value(worker, value);
        perfetto_ref_at(&shared->refs, value.track)->holds_values = true;
    }
    return ts_perfetto_hold(worker, &(perfetto_edge){value, TS_WHOLE}, NULL);
}

static double real_of(const perfetto_number *number) {
    return number->is_real ? number->real : (double)number->integer;
}

static void add_to(perfetto_number *total, const perfetto_number *more) {
    ts_int128 sum;
    if (total->is_real || more->is_real ||
        __builtin_add_overflow(total->integer, more->integer, &sum))
        *total = (perfetto_number){.real = real_of(total) + real_of(more), .is_real = true};
    else
        total->integer = sum;
}

static void set_value(ts_event *event, const perfetto_number *number) {
    if (!number->is_real && number->integer >= INT64_MIN && number->integer <= UINT64_MAX) {
        event->value = (uint64_t)number->integer;
        event->traits = number->integer <= INT64_MAX ? TS_VALUE_SIGNED : TS_VALUE_UNSIGNED;
        return;
    }
    double real = real_of(number);
    memcpy(&event->value, &real, sizeof real);
    event->traits = TS_VALUE_DOUBLE;
}

static TS_ALWAYS_INLINE tseek_status add_value(perfetto_worker *worker, perfetto_sequence *sequence,
                                               uint32_t ref, int64_t time, uint64_t bits,
                                               bool is_double) {
    perfetto_scan *shared = worker->shared;
    const perfetto_ref *counter = perfetto_ref_at(&shared->refs, ref);
    if (!counter->is_counter) {
        ts_perfetto_warn(worker, &ts_perfetto_invalid);
        return TSEEK_OK;
    }
    int64_t multiplier = TS_MAX(counter->multiplier, 1);
    perfetto_number own = {.is_real = is_double};
    if (is_double)
        own.real = pb_double_of_bits(bits) * (double)multiplier;
    else
        own.integer = (ts_int128)(int64_t)bits * multiplier;
    const perfetto_number *number = &own;
    if (counter->is_incremental) {
        uint32_t id =
            ts_map_add_again(&shared->sums, (ts_map_key){sequence->number, ref}, &sequence->sum);
        perfetto_sum *sum = ts_map_value(&shared->sums, id);
        if (sum->epoch != sequence->sums_epoch)
            *sum = (perfetto_sum){.epoch = sequence->sums_epoch};
        add_to(&sum->total, &own);
        number = &sum->total;
    }
    ts_event unplaced, *value = &unplaced;
    if (counter->is_resolved)
        TS_TRY(perfetto_new_event(worker, &value));
    perfetto_make_event(value, time, 0, TS_COUNTER);
    value->track = ref;
    set_value(value, number);
    perfetto_reach(worker, time);
    if (!counter->is_resolved)
        return place_or_hold(worker, unplaced);
    put_on_track(worker, counter, value);
    return TSEEK_OK;
}

tseek_status ts_perfetto_take_value(perfetto_worker *worker, const perfetto_turn *turn,
                                    uint32_t ref, int64_t time) {
    const perfetto_track_event *event = &turn->packet->event;
    return add_value(worker, turn->sequence, ref, time, event->value,
                     event->has & EVENT_HAS_DOUBLE);
}

/* Values and tracks are matched by position. */
static tseek_status take_extra_list(perfetto_worker *worker, const perfetto_turn *turn,
                                    int64_t time, tseek_text defaults, bool of_doubles) {
    tseek_text event = turn->packet->event.body;
    unsigned tracks_field = of_doubles ? EVENT_EXTRA_DOUBLE_TRACKS : EVENT_EXTRA_TRACKS;
    pb_numbers values = of_doubles ? ts_pb_numbers_of(event, EVENT_EXTRA_DOUBLE_VALUES, PB_FIXED64)
                                   : ts_pb_numbers_of(event, EVENT_EXTRA_VALUES, PB_VARINT);
    pb_numbers tracks = ts_pb_numbers_of(event, tracks_field, PB_VARINT);
    uint64_t uuid, bits;
    tracks = ts_pb_numbers_of(pb_next_number(&tracks, &uuid) ? event : defaults, tracks_field,
                              PB_VARINT);
    while (pb_next_number(&values, &bits)) {
        uint32_t ref = pb_next_number(&tracks, &uuid)
                           ? perfetto_ref_of_uuid(&worker->shared->refs, uuid)
                           : PERFETTO_GLOBAL;
        TS_TRY(add_value(worker, turn->sequence, ref, time, bits, of_doubles));
    }
    return TSEEK_OK;
}

tseek_status ts_perfetto_take_extra_values(perfetto_worker *worker, const perfetto_turn *turn,
                                           int64_t time) {
    perfetto_sequence *sequence = turn->sequence;
    if (TS_LIKELY(!(turn->packet->event.has & EVENT_HAS_OTHER_EXTRAS)))
        return add_value(worker, sequence, sequence->first_extra_track, time,
                         turn->packet->event.extra_value, false);
    tseek_text kept = ts_perfetto_text(&worker->shared->refs, sequence->event_defaults);
    worker->copy.size = 0;
    ts_put(&worker->copy, kept.bytes, kept.size);
    TS_TRY(ts_buffer_status(&worker->copy, worker->reading->error));
    TS_TRY(take_extra_list(worker, turn, time, ts_buffer_text(&worker->copy), false));
    return take_extra_list(worker, turn, time, ts_buffer_text(&worker->copy), true);
}
