/* Clock snapshots, the clocks that belong to one sequence, and the time of a packet. */
#include "formats/perfetto/scan.h"

enum { SNAPSHOT_CLOCKS = 1, SNAPSHOT_PRIMARY = 2 };
enum { CLOCK_ID = 1, CLOCK_READING = 2, CLOCK_IS_INCREMENTAL = 3, CLOCK_UNIT = 4 };

static const ts_warning warning_no_clock = {
    "no_clock", "no snapshot ties an event's clock to the trace's, so its time was kept as it is",
    false};

static ts_map_key own_clock_key(const perfetto_sequence *sequence, uint64_t id) {
    return (ts_map_key){sequence->number, id};
}

static void set_own_clock(perfetto_scan *shared, const perfetto_sequence *sequence,
                          const pb_message *clock) {
    uint64_t unit = TS_MAX(pb_unsigned(clock, CLOCK_UNIT), 1);
    int64_t reading = (int64_t)(pb_unsigned(clock, CLOCK_READING) * unit);
    perfetto_own_clock *own =
        ts_map_value_of(&shared->own_clocks, own_clock_key(sequence, pb_unsigned(clock, CLOCK_ID)));
    *own = (perfetto_own_clock){.is_known = true,
                                .is_incremental = pb_unsigned(clock, CLOCK_IS_INCREMENTAL),
                                .unit = unit,
                                .reading = reading,
                                .now = reading,
                                .snapshot = shared->clocks.snapshots.size};
}

tseek_status ts_perfetto_take_snapshot(perfetto_worker *worker, const perfetto_turn *turn) {
    perfetto_scan *shared = worker->shared;
    pb_message message;
    ts_perfetto_decode(worker, ts_pb_last_bytes(turn->packet->body, PACKET_CLOCK_SNAPSHOT),
                       &message);
    if (!shared->clocks.primary)
        shared->clocks.primary = pb_unsigned(&message, SNAPSHOT_PRIMARY);
    perfetto_snapshot snapshot;
    snapshot.count = 0;
    pb_walk walk = pb_walk_over(message.body);
    for (tseek_text body; ts_pb_next_bytes(&walk, SNAPSHOT_CLOCKS, &body);) {
        pb_message clock;
        ts_perfetto_decode(worker, body, &clock);
        perfetto_clock_reading reading = {pb_unsigned(&clock, CLOCK_ID),
                                          pb_signed(&clock, CLOCK_READING)};
        if (perfetto_is_own_clock(reading.clock))
            set_own_clock(shared, turn->sequence, &clock);
        else
            TS_TRY(ts_perfetto_snapshot_add(&snapshot, reading, worker->reading->error));
    }
    return ts_perfetto_clocks_add(&shared->clocks, &snapshot, worker->reading->error);
}

void ts_perfetto_advance_clock(perfetto_scan *shared, perfetto_turn *turn) {
    turn->clock = turn->packet->clock ? turn->packet->clock : turn->sequence->clock;
    turn->time = (int64_t)turn->packet->time;
    if (!perfetto_is_own_clock(turn->clock))
        return;
    uint32_t id = ts_map_add_again(&shared->own_clocks, own_clock_key(turn->sequence, turn->clock),
                                   &turn->sequence->own_clock);
    perfetto_own_clock *own = ts_map_value(&shared->own_clocks, id);
    if (!own->is_known)
        return;
    own->now =
        perfetto_time_sum(own->is_incremental ? own->now : 0, turn->packet->time * own->unit);
    turn->time = own->now;
    turn->own_clock = own;
}

tseek_status ts_perfetto_convert(perfetto_worker *worker, uint64_t clock, int64_t *time) {
    perfetto_clocks *clocks = &worker->shared->clocks;
    if (clock == perfetto_primary_clock(clocks) || !clock)
        return TSEEK_OK;
    tseek_status status = ts_perfetto_clocks_convert(clocks, clock, time, worker->reading->error);
    if (status == TSEEK_END)
        ts_perfetto_warn(worker, &warning_no_clock);
    return status < 0 ? status : TSEEK_OK;
}

/* This waits for an event, since only that settles which clock is the primary one. If the snapshot
 * lists no shared clock, the target is the clock itself, which leads nowhere. */
static tseek_status find_target(perfetto_worker *worker, uint64_t id, perfetto_own_clock *own) {
    perfetto_clocks *clocks = &worker->shared->clocks;
    perfetto_snapshot snapshot;
    uint64_t position = own->snapshot;
    TS_TRY(ts_perfetto_clocks_read(clocks, &position, &snapshot, worker->reading->error));
    const perfetto_clock_reading *target =
        ts_perfetto_snapshot_find(&snapshot, perfetto_primary_clock(clocks));
    if (!target && snapshot.count)
        target = snapshot.readings;
    own->has_target = true;
    own->target = target ? target->clock : id;
    own->shift = target ? perfetto_time_difference(target->ns, own->reading) : 0;
    return TSEEK_OK;
}

tseek_status ts_perfetto_packet_time(perfetto_worker *worker, const perfetto_turn *turn,
                                     int64_t *time) {
    perfetto_own_clock *own = turn->own_clock;
    if (own && TS_UNLIKELY(!own->has_target))
        TS_TRY(find_target(worker, turn->clock, own));
    *time = perfetto_time_sum(turn->time, own ? (uint64_t)own->shift : 0);
    return ts_perfetto_convert(worker, own ? own->target : turn->clock, time);
}
