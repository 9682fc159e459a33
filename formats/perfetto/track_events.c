/* Turns a track event into an edge: its time, its track, its name, and what its type or its legacy
 * phase makes of it. */
#include "formats/perfetto/scan.h"

/* A track event whose turn it is. */
typedef struct {
    perfetto_worker *worker;
    perfetto_sequence *sequence;
    const perfetto_track_event *fields;
    const pb_message *legacy; /* empty if there is none */
    int64_t time;
} event_turn;

/* Gives TSEEK_END if the event has no time, and is dropped. */
static tseek_status find_time(perfetto_worker *worker, const perfetto_turn *turn, int64_t *time) {
    perfetto_sequence *sequence = turn->sequence;
    if (TS_UNLIKELY(turn->packet->event.has & EVENT_HAS_OWN_TIME)) {
        pb_message event;
        ts_pb_decode(turn->packet->event.body, &event);
        bool is_delta = pb_has(&event, EVENT_DELTA_US, PB_VARINT);
        uint64_t us = pb_unsigned(&event, is_delta ? EVENT_DELTA_US : EVENT_ABSOLUTE_US);
        if (is_delta && !sequence->has_running_time) {
            ts_perfetto_warn(worker, &ts_perfetto_no_state);
            return TSEEK_END;
        }
        *time = perfetto_time_sum(is_delta ? sequence->running_time : 0, us * PERFETTO_NS_PER_US);
        if (is_delta)
            sequence->running_time = *time;
        if (is_delta || us)
            return ts_perfetto_convert(worker, PERFETTO_MONOTONIC_CLOCK, time);
    }
    if (turn->packet->has & PACKET_HAS_TIME)
        return ts_perfetto_packet_time(worker, turn, time);
    ts_perfetto_warn(worker, &ts_perfetto_invalid);
    return TSEEK_END;
}

/* PERFETTO_GLOBAL if the uuid is 0. */
static uint32_t find_uuid(const event_turn *event) {
    if (!(event->fields->has & EVENT_HAS_TRACK))
        return event->sequence->track;
    uint64_t uuid = event->fields->track;
    return uuid ? perfetto_ref_of_uuid(&event->worker->shared->refs, uuid) : PERFETTO_GLOBAL;
}

/* For an event whose uuid is 0. */
static uint32_t find_thread(const event_turn *event) {
    perfetto_refs *refs = &event->worker->shared->refs;
    const pb_message *legacy = event->legacy;
    bool has_tid = pb_has(legacy, LEGACY_TID, PB_VARINT);
    int64_t pid = pb_signed(legacy, LEGACY_PID), tid = pb_signed(legacy, LEGACY_TID);
    if (pb_has(legacy, LEGACY_PID, PB_VARINT))
        return has_tid ? ts_perfetto_ref_of_thread(refs, pid, tid)
                       : ts_perfetto_ref_of_process(refs, pid);
    uint32_t thread = event->sequence->thread;
    if (has_tid && thread != PERFETTO_GLOBAL)
        return ts_perfetto_ref_of_thread(refs, ts_perfetto_owner_of(refs, thread).pid, tid);
    unsigned explicitly_global = EVENT_HAS_TRACK | EVENT_HAS_TYPE;
    return (event->fields->has & explicitly_global) == explicitly_global ? PERFETTO_GLOBAL : thread;
}

static uint32_t find_interned_name(const event_turn *event, perfetto_table table, uint64_t iid) {
    perfetto_scan *shared = event->worker->shared;
    const perfetto_entry *entry = perfetto_find_entry(shared, event->sequence, table, iid);
    if (TS_LIKELY(entry))
        return entry->content;
    ts_perfetto_warn(event->worker, &ts_perfetto_missing_iid);
    return shared->empty_name;
}

static tseek_status find_name(const event_turn *event, uint32_t *name) {
    if (event->fields->has & EVENT_HAS_NAME_IID)
        *name = find_interned_name(event, TABLE_EVENT_NAMES, event->fields->name_iid);
    else if (pb_has(event->legacy, LEGACY_NAME_IID, PB_VARINT))
        *name = find_interned_name(event, TABLE_EVENT_NAMES,
                                   pb_unsigned(event->legacy, LEGACY_NAME_IID));
    else if (event->fields->name.size)
        return ts_name(event->worker->reading, event->fields->name, name);
    else
        *name = event->worker->shared->empty_name;
    return TSEEK_OK;
}

static tseek_status join_categories(const event_turn *event, uint32_t *cat) {
    perfetto_worker *worker = event->worker;
    ts_buffer *joined = &worker->text;
    joined->size = 0;
    pb_numbers iids = ts_pb_numbers_of(event->fields->body, EVENT_CATEGORY_IIDS, PB_VARINT);
    for (uint64_t iid; joined->size <= TS_MAX_NAME_BYTES && pb_next_number(&iids, &iid);) {
        uint32_t part = find_interned_name(event, TABLE_CATEGORIES, iid);
        TS_TRY(ts_scan_put_name(worker->shared->scan, worker->reading, part, joined));
        ts_put_byte(joined, ',');
    }
    pb_walk walk = pb_walk_over(event->fields->body);
    for (tseek_text part; ts_pb_next_bytes(&walk, EVENT_CATEGORIES, &part);) {
        ts_put(joined, part.bytes, part.size);
        ts_put_byte(joined, ',');
    }
    TS_TRY(ts_buffer_status(joined, worker->reading->error));
    joined->size -= joined->size > 0;
    return ts_name(worker->reading, ts_buffer_text(joined), cat);
}

static tseek_status find_category(const event_turn *event, uint32_t *cat) {
    uint32_t empty = *cat = event->worker->shared->empty_name;
    if (event->fields->has & EVENT_HAS_OTHER_CATEGORIES)
        TS_TRY(join_categories(event, cat));
    else if (event->fields->has & EVENT_HAS_CATEGORY_IID)
        *cat = find_interned_name(event, TABLE_CATEGORIES, event->fields->category_iid);
    if (*cat == empty)
        *cat = TS_NONE;
    return TSEEK_OK;
}

static TS_ALWAYS_INLINE tseek_status make_edge(const event_turn *event, ts_edge_role role,
                                               ts_kind kind, perfetto_edge *edge) {
    perfetto_worker *worker = event->worker;
    perfetto_make_event(&edge->event, event->time, worker->place, kind);
    edge->role = role;
    TS_TRY(find_name(event, &edge->event.name));
    if (role == TS_ENDS && edge->event.name == worker->shared->empty_name)
        edge->event.name = TS_NONE;
    return find_category(event, &edge->event.cat);
}

/* Edges pair within a thread or process for its own track, and otherwise within the uuid. Until a
 * uuid is described, it is not known which. */
static tseek_status add_edge(const event_turn *event, ts_edge_role role, ts_kind kind,
                             int64_t end) {
    perfetto_worker *worker = event->worker;
    uint32_t ref = find_uuid(event);
    bool is_known = true;
    if (ref == PERFETTO_GLOBAL) {
        ref = find_thread(event);
    } else {
        perfetto_ref *track = perfetto_ref_at(&worker->shared->refs, ref);
        track->has_edges = true;
        is_known = track->is_described;
        ref = track->stands_for ? track->stands_for : ref;
    }
    perfetto_edge held, *edge = &held;
    if (is_known)
        TS_TRY(perfetto_new_edge(worker, &edge));
    TS_TRY(make_edge(event, role, kind, edge));
    edge->event.end = end;
    edge->event.track = ref;
    perfetto_reach(worker, end);
    return is_known ? TSEEK_OK : ts_perfetto_hold(worker, edge, NULL);
}

static tseek_status add_complete_span(const event_turn *event) {
    int64_t us = pb_signed(event->legacy, LEGACY_DUR_US), end;
    if (us < 0)
        ts_perfetto_warn(event->worker, &ts_warning_negative_dur);
    if (__builtin_mul_overflow(TS_MAX(us, 0), PERFETTO_NS_PER_US, &end) ||
        __builtin_add_overflow(event->time, end, &end)) {
        ts_perfetto_warn(event->worker, &ts_perfetto_invalid);
        return TSEEK_OK;
    }
    return add_edge(event, TS_WHOLE, TS_SPAN, end);
}

/* The older phases pair by name too. */
static tseek_status add_async(const event_turn *event, ts_edge_role role, bool is_older_form) {
    perfetto_worker *worker = event->worker;
    unsigned id_field = ts_perfetto_legacy_id_field(event->legacy);
    if (!id_field) {
        ts_perfetto_warn(worker, &ts_perfetto_invalid);
        return TSEEK_OK;
    }
    perfetto_edge edge;
    TS_TRY(make_edge(event, role, role == TS_WHOLE ? TS_INSTANT : TS_SPAN, &edge));
    perfetto_reach(worker, event->time);
    edge.event.track = find_uuid(event);
    if (edge.event.track == PERFETTO_GLOBAL)
        edge.event.track = find_thread(event);
    uint32_t name = edge.event.name == TS_NONE ? worker->shared->empty_name : edge.event.name;
    perfetto_async_key key = {.id = pb_unsigned(event->legacy, id_field),
                              .cat = edge.event.cat,
                              .name = is_older_form ? name : TS_NONE,
                              .scope = ts_perfetto_keep_text(&worker->shared->refs,
                                                             pb_bytes(event->legacy, LEGACY_SCOPE)),
                              .is_local = id_field == LEGACY_LOCAL_ID};
    return ts_perfetto_hold(worker, &edge, &key);
}

static tseek_status take_phase(const event_turn *event, uint64_t phase) {
    switch (phase) {
    case 'B':
        return add_edge(event, TS_BEGINS, TS_SPAN, event->time);
    case 'E':
        return add_edge(event, TS_ENDS, TS_SPAN, event->time);
    case 'i':
    case 'I':
    case 'R':
        return add_edge(event, TS_WHOLE, TS_INSTANT, event->time);
    case 'X':
        return add_complete_span(event);
    case 'b':
    case 'S':
        return add_async(event, TS_BEGINS, phase == 'S');
    case 'e':
    case 'F':
        return add_async(event, TS_ENDS, phase == 'F');
    case 'n':
    case 'T':
    case 'p':
        return add_async(event, TS_WHOLE, phase != 'n');
    default:
        return ts_perfetto_leave_out(event->worker, PERFETTO_LEFT_PHASE, phase);
    }
}

static tseek_status take_type(const event_turn *event, const perfetto_turn *turn) {
    uint64_t type = event->fields->type, phase = pb_unsigned(event->legacy, LEGACY_PHASE);
    if (type == TYPE_COUNTER)
        return ts_perfetto_take_value(event->worker, turn, find_uuid(event), event->time);
    if (phase)
        return take_phase(event, phase);
    if (type < TYPE_BEGIN || type > TYPE_INSTANT)
        return ts_perfetto_leave_out(event->worker, PERFETTO_LEFT_TYPE, type);
    ts_edge_role role = type == TYPE_BEGIN ? TS_BEGINS : type == TYPE_END ? TS_ENDS : TS_WHOLE;
    return add_edge(event, role, type == TYPE_INSTANT ? TS_INSTANT : TS_SPAN, event->time);
}

tseek_status ts_perfetto_take_track_event(perfetto_worker *worker, const perfetto_turn *turn) {
    const perfetto_track_event *fields = &turn->packet->event;
    pb_message legacy;
    legacy.present = 0;
    if (fields->has & EVENT_IS_MALFORMED)
        ts_perfetto_warn(worker, &ts_perfetto_damaged);
    if (fields->has & EVENT_HAS_LEGACY) {
        ts_perfetto_decode(worker, ts_pb_last_bytes(fields->body, EVENT_LEGACY), &legacy);
        TS_TRY(ts_perfetto_leave_out_unread(worker, PERFETTO_LEFT_LEGACY_FIELD, legacy.body,
                                            ts_perfetto_reads_legacy_field));
    }
    event_turn event = {worker, turn->sequence, fields, &legacy, 0};
    tseek_status status = find_time(worker, turn, &event.time);
    if (status != TSEEK_OK)
        return status < 0 ? status : TSEEK_OK;
    TS_TRY(take_type(&event, turn));
    if (!(fields->has & (EVENT_HAS_EXTRA_VALUE | EVENT_HAS_OTHER_EXTRAS)))
        return TSEEK_OK;
    return ts_perfetto_take_extra_values(worker, turn, event.time);
}
