/* Takes packets in file order. A sequence is one writer, and a packet means little without what its
 * sequence has said since it last cleared its state. A ring buffer overwrites such packets, so a
 * sequence has no state at first, and loses it whenever packets go missing. */
#include "formats/perfetto/scan.h"

#include "formats/perfetto/lookup.h"

static const ts_warning warning_packet_loss = {
    "packet_loss", "the producer or the buffer lost packets, so events are missing", false};

static void forget_running_totals(perfetto_sequence *sequence) {
    sequence->sums_epoch++;
    sequence->has_running_time = false;
}

static void lose_state(perfetto_sequence *sequence) {
    sequence->has_state = false;
    forget_running_totals(sequence);
}

static void set_defaults(perfetto_worker *worker, perfetto_sequence *sequence, tseek_text body) {
    perfetto_refs *refs = &worker->shared->refs;
    pb_message defaults, of_events;
    ts_perfetto_decode(worker, body, &defaults);
    ts_perfetto_decode(worker, pb_bytes(&defaults, DEFAULTS_OF_EVENTS), &of_events);
    sequence->clock = pb_unsigned(&defaults, DEFAULTS_CLOCK);
    uint64_t uuid = pb_unsigned(&of_events, EVENT_TRACK);
    sequence->track = uuid ? perfetto_ref_of_uuid(refs, uuid) : PERFETTO_GLOBAL;
    sequence->event_defaults = ts_perfetto_keep_text(refs, of_events.body);
    pb_numbers extra_tracks = ts_pb_numbers_of(of_events.body, EVENT_EXTRA_TRACKS, PB_VARINT);
    sequence->first_extra_track =
        pb_next_number(&extra_tracks, &uuid) ? perfetto_ref_of_uuid(refs, uuid) : PERFETTO_GLOBAL;
    ts_perfetto_take_sample_defaults(worker, sequence,
                                     pb_bytes(&defaults, DEFAULTS_OF_PERF_SAMPLES));
}

static tseek_status change_state(perfetto_worker *worker, const perfetto_turn *turn) {
    const perfetto_packet *packet = turn->packet;
    perfetto_sequence *sequence = turn->sequence;
    ts_sorter *notes = worker->shared->notes;
    tseek_error *error = worker->reading->error;
    if (packet->has & PACKET_FOLLOWS_LOSS) {
        if (sequence->is_seen)
            ts_perfetto_warn(worker, &warning_packet_loss);
        lose_state(sequence);
    }
    if (packet->has & PACKET_CLEARS) {
        forget_running_totals(sequence);
        sequence->has_state = true;
        sequence->stretch = worker->place + 1;
        set_defaults(worker, sequence, (tseek_text){0});
        TS_TRY(perfetto_note(
            notes, (perfetto_row){PERFETTO_CLEARINGS, packet->sequence, 0, worker->place}, error));
    }
    if (packet->has & PACKET_HAS_DEFAULTS) {
        set_defaults(worker, sequence, ts_pb_last_bytes(packet->body, PACKET_DEFAULTS));
        TS_TRY(perfetto_note(
            notes, (perfetto_row){PERFETTO_DEFAULTS, packet->sequence, 0, worker->place}, error));
    }
    return TSEEK_OK;
}

static perfetto_sequence *find_sequence(perfetto_scan *shared, uint64_t id) {
    uint32_t number =
        ts_map_add_again(&shared->sequences, (ts_map_key){0, id}, &shared->last_sequence);
    perfetto_sequence *sequence = ts_map_value(&shared->sequences, number);
    sequence->number = number;
    if (TS_UNLIKELY(sequence->damages_seen != shared->damages)) {
        sequence->damages_seen = shared->damages;
        lose_state(sequence);
    }
    return sequence;
}

/* Where its times need no clock, a bundle is left for after the turn. */
static tseek_status take_ftrace(perfetto_worker *worker, perfetto_packet *packet) {
    if (!(packet->has & PACKET_HAS_FTRACE_CLOCK) &&
        perfetto_primary_clock(&worker->shared->clocks) == PERFETTO_BOOT_CLOCK)
        return TSEEK_OK;
    packet->has &= ~(unsigned)PACKET_HAS_FTRACE;
    return ts_perfetto_take_bundle(worker, ts_pb_last_bytes(packet->body, PACKET_FTRACE), true);
}

static tseek_status take_contents(perfetto_worker *worker, perfetto_packet *packet,
                                  perfetto_turn *turn) {
    if (packet->has & PACKET_HAS_TIME)
        ts_perfetto_advance_clock(worker->shared, turn);
    if (packet->has & PACKET_HAS_DESCRIPTOR)
        TS_TRY(ts_perfetto_take_descriptors(worker, turn));
    if (packet->has & PACKET_HAS_EVENT) {
        TS_TRY(ts_perfetto_take_track_event(worker, turn));
        worker->shared->has_flows |= packet->event.has & EVENT_HAS_FLOWS;
        packet->has |=
            packet->event.has & EVENT_HAS_UNREAD_FIELD ? PACKET_HAS_UNREAD_EVENT_FIELD : 0;
    }
    if (packet->has & PACKET_HAS_SAMPLES)
        TS_TRY(ts_perfetto_take_samples(worker, turn));
    return packet->has & PACKET_HAS_FTRACE ? take_ftrace(worker, packet) : TSEEK_OK;
}

tseek_status ts_perfetto_take_packet(perfetto_worker *worker, perfetto_packet *packet) {
    perfetto_scan *shared = worker->shared;
    perfetto_turn turn = {.packet = packet, .sequence = find_sequence(shared, packet->sequence)};
    shared->packets++;
    if (TS_UNLIKELY(packet->has & (PACKET_FOLLOWS_LOSS | PACKET_CLEARS | PACKET_HAS_DEFAULTS)))
        TS_TRY(change_state(worker, &turn));
    turn.sequence->is_seen = true;
    if (packet->has & PACKET_HAS_INTERNED_DATA && turn.sequence->has_state)
        TS_TRY(ts_perfetto_intern(worker, &turn));
    if (packet->has & PACKET_HAS_SNAPSHOT)
        TS_TRY(ts_perfetto_take_snapshot(worker, &turn));
    else if (packet->has & PACKET_NEEDS_STATE && !turn.sequence->has_state)
        ts_perfetto_warn(worker, &ts_perfetto_no_state);
    else
        return take_contents(worker, packet, &turn);
    packet->has = 0;
    return TSEEK_OK;
}

tseek_status ts_perfetto_finish_packet(perfetto_worker *worker, const perfetto_packet *packet) {
    if (packet->has & PACKET_HAS_UNREAD_FIELD)
        TS_TRY(ts_perfetto_leave_out_unread(worker, PERFETTO_LEFT_PACKET_FIELD, packet->body,
                                            ts_perfetto_reads_packet_field));
    if (packet->has & PACKET_HAS_UNREAD_EVENT_FIELD)
        TS_TRY(ts_perfetto_leave_out_unread(worker, PERFETTO_LEFT_EVENT_FIELD, packet->event.body,
                                            ts_perfetto_reads_event_field));
    if (!(packet->has & PACKET_HAS_FTRACE))
        return TSEEK_OK;
    return ts_perfetto_take_bundle(worker, ts_pb_last_bytes(packet->body, PACKET_FTRACE), false);
}
