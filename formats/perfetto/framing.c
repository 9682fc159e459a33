/* Cuts a file into pieces of whole packets, finds the way on after damage, and tells a trace from
 * other files that begin as one does. */
#include "formats/perfetto/framing.h"

#define PIECE_BYTES (128 * TS_KIB)
/* Such a packet may be compressed, and as the last of its piece is inflated before the turn. */
#define LARGE_PACKET_BYTES (48 * TS_KIB)
#define SEARCH_BYTES (16 * TS_KIB)
#define PROBE_BYTES (4 * TS_KIB)

enum { PACKETS_TO_PROBE = 4, CACHE_LINE_BYTES = 64 };

/* Perfetto's service ends a packet with this every few seconds. */
static const uint8_t marker[] = {0x82, 0x47, 0x7a, 0x76, 0xb2, 0x8d, 0x42, 0xba,
                                 0x81, 0xdc, 0x33, 0x32, 0x6d, 0x57, 0xa0, 0x79};

const ts_warning ts_perfetto_damaged = {
    "damaged",
    "a packet is malformed, corrupt or over 64 MiB; what could not be read was dropped, at most up "
    "to the next sync marker",
    true};

const ts_warning *ts_perfetto_framing_damage(perfetto_frame_outcome outcome) {
    static const ts_warning cut_short = {
        "cut_short", "the data ends inside a packet, so later events may be missing", true};
    return outcome == PERFETTO_RUNS_ON ? &cut_short : &ts_perfetto_damaged;
}

static pb_walk walk_over_view(ts_cursor view) {
    return pb_walk_over(ts_cursor_text(view));
}

/* Moves *offset past the next marker, or else gives TSEEK_END at the end of the file. */
static tseek_status skip_to_marker(ts_reading *reading, uint64_t *offset) {
    for (;; *offset += SEARCH_BYTES - (sizeof marker - 1)) {
        ts_cursor view;
        TS_TRY(ts_view(reading, 0, 0, *offset, SEARCH_BYTES, &view));
        const uint8_t *found = memmem(view.base, view.size, marker, sizeof marker);
        if (found || view.size < SEARCH_BYTES) {
            *offset += found ? (size_t)(found - view.base) + sizeof marker : view.size;
            return found ? TSEEK_OK : TSEEK_END;
        }
    }
}

/* For a piece whose first frame is not whole in the usual view. It needs `size` bytes. */
static tseek_status cut_unusual_piece(ts_reading *reading, perfetto_frame_outcome outcome,
                                      uint64_t size, uint64_t *offset, perfetto_piece *piece) {
    ts_cursor view = {0};
    if (outcome == PERFETTO_RUNS_ON && size > PIECE_BYTES)
        TS_TRY(ts_view(reading, 0, 0, *offset + size - 1, 1, &view));
    if (!view.size) {
        tseek_status found = skip_to_marker(reading, offset);
        piece->damage =
            ts_perfetto_framing_damage(found == TSEEK_END ? outcome : PERFETTO_UNFRAMED);
        return found < 0 ? found : TSEEK_OK;
    }
    if (size > PERFETTO_MAX_PACKET_BYTES) {
        piece->damage = &ts_perfetto_damaged;
    } else {
        TS_TRY(ts_view(reading, 0, 0, *offset, size, &view));
        piece->packets = walk_over_view(view);
    }
    *offset += size;
    return TSEEK_OK;
}

tseek_status ts_perfetto_cut_piece(ts_reading *reading, uint64_t *offset, perfetto_piece *piece) {
    *piece = (perfetto_piece){.offset = *offset};
    ts_cursor view;
    TS_TRY(ts_view(reading, 0, 0, *offset, PIECE_BYTES, &view));
    if (!view.size)
        return TSEEK_END;
    /* Each hop from a packet to the next would wait for memory. */
    for (size_t at = 0; at < view.size; at += CACHE_LINE_BYTES)
        __builtin_prefetch(view.base + at, 0, 2);
    pb_walk walk = walk_over_view(view);
    perfetto_frame_outcome outcome;
    tseek_text body = {0};
    size_t packets = 0;
    do {
        outcome = perfetto_take_frame(&walk, &body);
    } while (outcome == PERFETTO_WHOLE && walk.at < walk.end && body.size < LARGE_PACKET_BYTES &&
             ++packets < PERFETTO_PIECE_PACKETS);
    if (walk.at == view.base)
        return cut_unusual_piece(reading, outcome, body.size, offset, piece);
    piece->packets = (pb_walk){view.base, walk.at, false};
    *offset += (size_t)(walk.at - view.base);
    return TSEEK_OK;
}

/* ---- Detection ---- */

/* What the first packets say of a file. */
typedef struct {
    bool has_telling_field; /* one of those that nearly every packet has one of */
    bool has_wrong_type;
    unsigned malformed;
} evidence;

static void examine(tseek_text packet, evidence *found) {
    evidence own = *found;
    pb_walk walk = pb_walk_over(packet);
    for (pb_field field; pb_next(&walk, &field);) {
        uint64_t number = pb_number_of(&field);
        own.has_wrong_type |= !ts_perfetto_has_due_type(&field);
        own.has_telling_field |= number == PACKET_FTRACE || number == PACKET_TIME ||
                                 number == PACKET_SEQUENCE || number == PACKET_ZLIB ||
                                 number == PACKET_TRACK_DESCRIPTOR || number == PACKET_ZSTD;
    }
    if (walk.is_malformed)
        found->malformed++;
    else
        *found = own;
}

/* Views the frame at *offset, and if it is whole moves that on. */
static tseek_status probe_frame(ts_probe *probe, uint64_t *offset, perfetto_frame_outcome *outcome,
                                tseek_text *body) {
    for (size_t size = PROBE_BYTES;; size = body->size) {
        ts_cursor view;
        TS_TRY(ts_source_view(probe->source, *offset, size, probe->spare, &view, probe->error));
        pb_walk walk = walk_over_view(view);
        *outcome = view.size ? perfetto_take_frame(&walk, body) : PERFETTO_RUNS_ON;
        *offset += (size_t)(walk.at - walk_over_view(view).at);
        if (*outcome != PERFETTO_RUNS_ON || view.size < size ||
            body->size > PERFETTO_MAX_PACKET_BYTES)
            return TSEEK_OK;
    }
}

/* PERFETTO_FRAME_BYTE is also a newline, and begins many other protobuf files. One damaged packet
 * is forgiven if there are three good ones beside it. */
tseek_status ts_perfetto_probe(ts_probe *probe) {
    evidence found = {0};
    uint64_t offset = 0;
    unsigned packets = 0;
    for (; probe->source && packets < PACKETS_TO_PROBE; packets++) {
        perfetto_frame_outcome outcome;
        tseek_text body = {0};
        TS_TRY(probe_frame(probe, &offset, &outcome, &body));
        if (outcome == PERFETTO_UNFRAMED)
            return TSEEK_OK;
        if (outcome == PERFETTO_RUNS_ON)
            break;
        examine(body, &found);
    }
    unsigned forgiven = packets == PACKETS_TO_PROBE ? 1 : 0;
    if (found.has_telling_field && !found.has_wrong_type && found.malformed <= forgiven)
        probe->match = TS_MATCH_SYNTAX;
    return TSEEK_OK;
}
