#include "formats/symbian_pi/checkpoint.h"

static void put_feed(ts_buffer *state, const pi_feed_checkpoint *feed) {
    ts_put_byte(state, (uint8_t)feed->id);
    ts_put_varint(state, feed->place.offset);
    ts_put_varint(state, feed->place.left);
    ts_put_varint(state, feed->size);
    ts_put_varint(state, feed->run.time);
    ts_put_varint(state, feed->run.count);
    ts_put_le32(state, feed->run.pc);
    ts_put_le32(state, feed->run.lr);
}

static bool take_feed(ts_cursor *state, pi_feed_checkpoint *feed) {
    feed->id = (unsigned)ts_take_le(state, 1);
    feed->place.offset = ts_take_varint(state);
    feed->place.left = ts_take_varint(state);
    feed->size = ts_take_varint(state);
    feed->run.time = ts_take_varint(state);
    feed->run.count = ts_take_varint(state);
    feed->run.pc = (uint32_t)ts_take_le(state, 4);
    feed->run.lr = (uint32_t)ts_take_le(state, 4);
    return feed->run.time <= PI_LAST_MS && feed->run.count <= feed->run.time + 1;
}

/* Tracks are stored plus one, so that TS_NONE takes one byte. */
void ts_pi_put_checkpoint(ts_buffer *state, const pi_checkpoint *checkpoint) {
    ts_put_byte(state, (uint8_t)(checkpoint->encoding << 1 | checkpoint->joined));
    ts_put_byte(state, checkpoint->cpu);
    ts_put_varint(state, checkpoint->number);
    ts_put_varint(state, checkpoint->interval);
    ts_put_varint(state, checkpoint->track + 1);
    ts_put_varint(state, checkpoint->no_track + 1);
    put_feed(state, &checkpoint->samples);
    if (checkpoint->joined)
        put_feed(state, &checkpoint->join);
    ts_put(state, checkpoint->thread_notes.base, checkpoint->thread_notes.size);
}

bool ts_pi_take_checkpoint(ts_cursor state, pi_checkpoint *checkpoint) {
    uint64_t shape = ts_take_le(&state, 1);
    if (shape >> 1 >= PI_ENCODINGS)
        return false;
    *checkpoint = (pi_checkpoint){.encoding = (pi_encoding)(shape >> 1), .joined = shape & 1};
    checkpoint->cpu = (uint8_t)ts_take_le(&state, 1);
    checkpoint->number = (uint32_t)ts_take_varint(&state);
    checkpoint->interval = (uint32_t)ts_take_varint(&state);
    checkpoint->track = (uint32_t)ts_take_varint(&state) - 1;
    checkpoint->no_track = (uint32_t)ts_take_varint(&state) - 1;
    if (!take_feed(&state, &checkpoint->samples))
        return false;
    if (checkpoint->joined &&
        (checkpoint->encoding != PI_PACKED_GFC || !take_feed(&state, &checkpoint->join)))
        return false;
    checkpoint->thread_notes = state;
    return !state.overrun && checkpoint->interval;
}
