/* A file is PERFETTO_FRAME_BYTE, a length and a packet, over and over. So packets are found only by
 * hopping from the start, or after damage from a marker. */
#ifndef TS_PERFETTO_FRAMING_H
#define TS_PERFETTO_FRAMING_H

#include "formats/perfetto/packet.h"
#include "formats/reader.h"

typedef enum { PERFETTO_WHOLE, PERFETTO_RUNS_ON, PERFETTO_UNFRAMED } perfetto_frame_outcome;

/* Takes the next packet of a walk that is not at its end. Unless it is whole the walk stays, and
 * for one that runs on, body->size is what the frame would need. */
static TS_ALWAYS_INLINE perfetto_frame_outcome perfetto_take_frame(pb_walk *walk,
                                                                   tseek_text *body) {
    if (*walk->at != PERFETTO_FRAME_BYTE)
        return PERFETTO_UNFRAMED;
    pb_walk rest = {walk->at + 1, walk->end, false};
    uint64_t size;
    bool has_size = pb_take_varint(&rest, &size);
    size_t head = (size_t)(rest.at - walk->at);
    if (TS_UNLIKELY(!has_size || size > (size_t)(rest.end - rest.at))) {
        *body = (tseek_text){NULL, head + (has_size ? TS_MIN(size, (uint64_t)1 << 62) : 1)};
        return has_size || head <= PB_MOST_VARINT_BYTES ? PERFETTO_RUNS_ON : PERFETTO_UNFRAMED;
    }
    *body = (tseek_text){(const char *)rest.at, size};
    walk->at = rest.at + size;
    return PERFETTO_WHOLE;
}

/* A run of whole packets, or else a stretch of damage. */
typedef struct {
    uint64_t offset;
    pb_walk packets;          /* in the reading's view slot 0 */
    const ts_warning *damage; /* NULL if there are packets */
} perfetto_piece;

/* A piece is parsed at once, so that none of that work holds up the turn. */
enum { PERFETTO_PIECE_PACKETS = 4096 };

/* Cuts the piece at *offset, and moves that on. Gives TSEEK_END at the end of the file. */
tseek_status ts_perfetto_cut_piece(ts_reading *reading, uint64_t *offset, perfetto_piece *piece);

extern const ts_warning ts_perfetto_damaged;

/* What becomes of the rest of the bytes where framing fails and no marker follows. */
const ts_warning *ts_perfetto_framing_damage(perfetto_frame_outcome outcome);

tseek_status ts_perfetto_probe(ts_probe *probe);

#endif
