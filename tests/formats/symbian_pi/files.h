/* Pieces of Symbian PI files, for tests. */
#ifndef SYMBIAN_FILES_H
#define SYMBIAN_FILES_H

#include "tests/support/listing.h"

/* In octal, as a hex escape would swallow the letter after it. */
#define GFC_HEADER "\020Bappea_V1.10_GFC"
#define GPP_HEADER "\020Bappea_GPP_V2.00"
#define GPP_HEADER_CPU(cpu) "\026Bappea_GPP_V2.00#CPU#" cpu

#define MS(count) ((tseek_time){(int64_t)(count)*1000000, TSEEK_ON_CLOCK})

static inline void put_chunk(ts_buffer *file, unsigned id, tseek_text payload) {
    ts_put_le32(file, id << 24 | (uint32_t)payload.size);
    ts_put(file, payload.bytes, payload.size);
}

/* Deals out the streams in turn, `chunk_size` bytes at a time. */
static inline tseek_text container_of(size_t chunk_size, size_t count, const unsigned *ids,
                                      const tseek_text *streams) {
    ts_buffer file = {0};
    for (size_t at = 0, size = SIZE_MAX; size != file.size; at += chunk_size) {
        size = file.size;
        for (size_t i = 0; i < count; i++)
            if (at < streams[i].size)
                put_chunk(
                    &file, ids[i],
                    (tseek_text){streams[i].bytes + at, TS_MIN(chunk_size, streams[i].size - at)});
    }
    return keep(file);
}

static inline tseek_text joined(size_t chunk_size, tseek_text gpp, tseek_text gfc) {
    return container_of(chunk_size, 2, (unsigned[]){1, 2}, (tseek_text[]){gpp, gfc});
}

/* A packed GFC record of any widths, with a time word if the step needs one. */
static inline void put_gfc_delta(ts_buffer *stream, int64_t pc, int64_t lr, uint64_t step,
                                 uint64_t time) {
    const int64_t deltas[] = {pc, lr};
    size_t widths[] = {1, 1};
    for (size_t i = 0; i < 2; i++) {
        while (llabs(deltas[i]) >> 8 * widths[i])
            widths[i]++;
        ts_put_byte(stream, (uint8_t)((deltas[i] < 0 ? 0 : 0x80) | widths[i]));
    }
    ts_put_byte(stream, (uint8_t)TS_MIN(step, 0xff));
    for (size_t i = 0; i < 2; i++)
        ts_put(stream, &(long long){llabs(deltas[i])}, widths[i]);
    if (step >= 0xff)
        ts_put_le32(stream, (uint32_t)time);
}

static inline void put_gfc_repeat(ts_buffer *stream, uint16_t count) {
    ts_put(stream, (uint8_t[]){0xff, (uint8_t)(count >> 8), (uint8_t)count}, 3);
}

/* Always in its longest form, which serves signed and unsigned numbers alike. */
static inline void put_gpp_number(ts_buffer *stream, int64_t number) {
    for (unsigned group = 0; group < 5; group++)
        ts_put_byte(stream, (uint8_t)((number >> 7 * group & 0x7f) | (group == 4 ? 0x80 : 0)));
}

#endif
