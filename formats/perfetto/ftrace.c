/* A bundle is a stretch of one CPU's ftrace events. Some are messages of their own, and the
 * scheduler's mostly stand in columns, which Perfetto calls the compact form. CPUs take turns in
 * the file, so whatever concerns a thread has to be sorted before it means anything. */
#include "formats/perfetto/scan.h"

#include "engine/base/text/bytes.h"

enum {
    SWITCH_OLD_COMM = 1,
    SWITCH_OLD_TID = 2,
    SWITCH_OLD_STATE = 4,
    SWITCH_NEW_COMM = 5,
    SWITCH_NEW_TID = 6,
    SWITCH_NEW_PRIORITY = 7,
};
enum { WAKING_COMM = 1, WAKING_TID = 2 };
enum { CPU_STATE_VALUE = 1, CPU_STATE_CPU = 2 };
enum {
    COMPACT_SWITCH_TIMES = 1,
    COMPACT_SWITCH_STATES = 2,
    COMPACT_SWITCH_TIDS = 3,
    COMPACT_SWITCH_PRIORITIES = 4,
    COMPACT_COMMS = 5,
    COMPACT_SWITCH_COMMS = 6,
    COMPACT_WAKING_TIMES = 7,
    COMPACT_WAKING_TIDS = 8,
    COMPACT_WAKING_COMMS = 11,
};
enum { FTRACE_CLOCK_BOOT = 0, FTRACE_CLOCK_RAW = 4 };
enum { MAX_COMMS = 1 << 20 };

static const ts_warning warning_ftrace_loss = {
    "ftrace_loss", "the kernel's buffer for a CPU overflowed, so ftrace events are missing", false};

typedef struct {
    perfetto_worker *worker;
    int32_t cpu;
    uint64_t clock; /* 0 if times are on the primary clock already */
} bundle;

static tseek_status move_time(const bundle *within, int64_t *time) {
    return within->clock ? ts_perfetto_convert(within->worker, within->clock, time) : TSEEK_OK;
}

static tseek_status add_record(const bundle *within, int64_t time, perfetto_sched_record *record) {
    perfetto_worker *worker = within->worker;
    TS_TRY(move_time(within, &time));
    perfetto_reach(worker, time);
    record->time = ts_key_of_signed(time);
    record->place = worker->place;
    record->cpu = within->cpu;
    return ts_sorter_add(worker->shared->scheduling, worker->number, record,
                         worker->reading->error);
}

/* ---- Events that are messages ---- */

static tseek_status take_switch(const bundle *within, int64_t time, const pb_message *fields) {
    ts_reading *reading = within->worker->reading;
    perfetto_sched_record record = {.tid = (int32_t)pb_signed(fields, SWITCH_NEW_TID),
                                    .priority = (int32_t)pb_signed(fields, SWITCH_NEW_PRIORITY),
                                    .other = (int32_t)pb_signed(fields, SWITCH_OLD_TID),
                                    .other_state = (uint8_t)pb_unsigned(fields, SWITCH_OLD_STATE),
                                    .has_other = true};
    TS_TRY(ts_name(reading, pb_bytes(fields, SWITCH_NEW_COMM), &record.comm));
    TS_TRY(ts_name(reading, pb_bytes(fields, SWITCH_OLD_COMM), &record.other_comm));
    return add_record(within, time, &record);
}

static tseek_status take_waking(const bundle *within, int64_t time, int32_t waker,
                                const pb_message *fields) {
    perfetto_sched_record record = {.tid = (int32_t)pb_signed(fields, WAKING_TID),
                                    .other = waker,
                                    .other_comm = within->worker->shared->empty_name,
                                    .has_other = true,
                                    .is_waking = true};
    TS_TRY(ts_name(within->worker->reading, pb_bytes(fields, WAKING_COMM), &record.comm));
    return add_record(within, time, &record);
}

/* The idle state is -1 while the CPU is awake, but is written without a sign. */
static tseek_status take_cpu_state(perfetto_worker *worker, ts_event *value, bool is_idle_state,
                                   const pb_message *fields) {
    uint64_t number = pb_unsigned(fields, CPU_STATE_VALUE);
    value->value = is_idle_state ? (uint64_t)(int32_t)number : number;
    TS_TRY(
        ts_name(worker->reading, ts_text_of(is_idle_state ? "cpuidle" : "cpufreq"), &value->name));
    perfetto_owner cpu = {.kind = PERFETTO_CPU, .cpu = pb_signed(fields, CPU_STATE_CPU)};
    return ts_perfetto_add_ftrace_value(worker, cpu, value);
}

/* An event has its time and thread, and one message that says what happened. */
static tseek_status take_event(const bundle *within, tseek_text body, uint64_t place) {
    perfetto_worker *worker = within->worker;
    int64_t time = 0;
    int32_t tid = 0;
    pb_field what = {0};
    pb_walk walk = pb_walk_over(body);
    worker->messages++;
    for (pb_field field; pb_next(&walk, &field);) {
        uint64_t number = pb_number_of(&field);
        if (number == FTRACE_TIME)
            time = pb_type_of(&field) == PB_VARINT ? (int64_t)field.value : 0;
        else if (number == FTRACE_TID)
            tid = pb_type_of(&field) == PB_VARINT ? (int32_t)field.value : 0;
        else if (number == FTRACE_PRINT || number == FTRACE_SWITCH || number == FTRACE_WAKING ||
                 number == FTRACE_CPU_FREQUENCY || number == FTRACE_CPU_IDLE)
            what = pb_type_of(&field) == PB_BYTES ? field : what;
        else if (number != FTRACE_FLAGS)
            TS_TRY(ts_perfetto_leave_out_field(worker, PERFETTO_LEFT_FTRACE_FIELD, number));
    }
    if (walk.is_malformed)
        ts_perfetto_warn(worker, &ts_perfetto_damaged);
    if (!what.tag)
        return TSEEK_OK;
    pb_message fields;
    ts_perfetto_decode(worker, what.bytes, &fields);
    uint64_t kind = pb_number_of(&what);
    if (kind == FTRACE_SWITCH)
        return take_switch(within, time, &fields);
    if (kind == FTRACE_WAKING)
        return take_waking(within, time, tid, &fields);
    TS_TRY(move_time(within, &time));
    ts_event event;
    perfetto_make_event(&event, time, place, TS_SPAN);
    if (kind == FTRACE_PRINT)
        return ts_perfetto_take_print(worker, pb_bytes(&fields, PRINT_LINE), tid, &event);
    return take_cpu_state(worker, &event, kind == FTRACE_CPU_IDLE, &fields);
}

/* ---- The compact form ---- */

static tseek_status name_comms(perfetto_worker *worker, tseek_text compact) {
    worker->comms.count = 0;
    pb_walk walk = pb_walk_over(compact);
    for (tseek_text comm; ts_pb_next_bytes(&walk, COMPACT_COMMS, &comm);) {
        uint32_t name;
        TS_TRY(ts_name(worker->reading, comm, &name));
        if (worker->comms.count == MAX_COMMS)
            return ts_fail(worker->reading->error, TSEEK_E_LIMIT,
                           "an ftrace bundle names more than the limit of %d threads", MAX_COMMS);
        if (!TS_PUSH(&worker->comms, name))
            return ts_fail_memory(worker->reading->error);
    }
    if (walk.is_malformed)
        ts_perfetto_warn(worker, &ts_perfetto_damaged);
    return TSEEK_OK;
}

/* Wakings have only the first three. */
enum { TIMES, TIDS, COMMS, STATES, PRIORITIES, SWITCH_COLUMNS, WAKING_COLUMNS = STATES };

static tseek_status take_columns(const bundle *within, tseek_text compact, const unsigned *numbers,
                                 size_t count) {
    perfetto_worker *worker = within->worker;
    pb_numbers columns[SWITCH_COLUMNS];
    for (size_t i = 0; i < count; i++)
        columns[i] = ts_pb_numbers_of(compact, numbers[i], PB_VARINT);
    uint64_t row[SWITCH_COLUMNS] = {0};
    for (int64_t time = 0;;) {
        size_t taken = 0;
        for (size_t i = 0; i < count; i++)
            taken += pb_next_number(&columns[i], &row[i]);
        if (taken && taken < count)
            ts_perfetto_warn(worker, &ts_perfetto_invalid);
        if (taken < count)
            return TSEEK_OK;
        uint32_t unnamed = worker->shared->empty_name;
        perfetto_sched_record record = {
            .tid = (int32_t)row[TIDS],
            .comm = row[COMMS] < worker->comms.count ? worker->comms.items[row[COMMS]] : unnamed,
            .other_comm = unnamed,
            .priority = (int32_t)row[PRIORITIES],
            .other_state = (uint8_t)row[STATES],
            .is_waking = count == WAKING_COLUMNS};
        time = perfetto_time_sum(time, row[TIMES]);
        TS_TRY(add_record(within, time, &record));
    }
}

static tseek_status take_compact(const bundle *within, tseek_text compact) {
    static const unsigned switches[SWITCH_COLUMNS] = {COMPACT_SWITCH_TIMES, COMPACT_SWITCH_TIDS,
                                                      COMPACT_SWITCH_COMMS, COMPACT_SWITCH_STATES,
                                                      COMPACT_SWITCH_PRIORITIES};
    static const unsigned wakings[WAKING_COLUMNS] = {COMPACT_WAKING_TIMES, COMPACT_WAKING_TIDS,
                                                     COMPACT_WAKING_COMMS};
    TS_TRY(name_comms(within->worker, compact));
    TS_TRY(take_columns(within, compact, switches, SWITCH_COLUMNS));
    return take_columns(within, compact, wakings, WAKING_COLUMNS);
}

/* ---- Bundles ---- */

static tseek_status find_clock(bundle *within, const pb_message *fields) {
    uint64_t named = pb_unsigned(fields, BUNDLE_CLOCK);
    within->clock = named == FTRACE_CLOCK_BOOT  ? PERFETTO_BOOT_CLOCK
                    : named == FTRACE_CLOCK_RAW ? PERFETTO_RAW_CLOCK
                                                : PERFETTO_FTRACE_CLOCK;
    if (named == FTRACE_CLOCK_BOOT || !pb_has(fields, BUNDLE_OWN_READING, PB_VARINT) ||
        !pb_has(fields, BUNDLE_BOOT_READING, PB_VARINT))
        return TSEEK_OK;
    perfetto_snapshot snapshot = {2,
                                  {{within->clock, pb_signed(fields, BUNDLE_OWN_READING)},
                                   {PERFETTO_BOOT_CLOCK, pb_signed(fields, BUNDLE_BOOT_READING)}}};
    return ts_perfetto_clocks_add(&within->worker->shared->clocks, &snapshot,
                                  within->worker->reading->error);
}

tseek_status ts_perfetto_take_bundle(perfetto_worker *worker, tseek_text body, bool converts) {
    pb_message fields;
    ts_perfetto_decode(worker, body, &fields);
    bundle within = {.worker = worker, .cpu = (int32_t)pb_signed(&fields, BUNDLE_CPU)};
    if (converts)
        TS_TRY(find_clock(&within, &fields));
    if (pb_unsigned(&fields, BUNDLE_LOST_EVENTS))
        ts_perfetto_warn(worker, &warning_ftrace_loss);
    pb_walk walk = pb_walk_over(body);
    pb_field field;
    for (const uint8_t *first = walk.at; pb_next(&walk, &field); first = walk.at)
        if (field.tag == PB_TAG(BUNDLE_EVENTS, PB_BYTES))
            TS_TRY(take_event(&within, field.bytes, perfetto_place_of(worker, first)));
    return take_compact(&within, pb_bytes(&fields, BUNDLE_COMPACT));
}
