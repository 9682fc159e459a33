/* Decodes a block, and holds what a reader gives against the index: either may have been damaged.
 */
#include "engine/trace/decoder.h"

#include "engine/base/cpu.h"
#include "index/packed.h"

static void close_reader_state(ts_decoder *decoder) {
    if (decoder->reading.state)
        decoder->from.reader->close(decoder->reading.state);
}

void ts_decoder_bind(ts_decoder *decoder, ts_decoding from, tseek_error *error) {
    close_reader_state(decoder);
    ts_name_cache_release(&decoder->name_cache);
    decoder->from = from;
    decoder->reading = (ts_reading){.error = error,
                                    .avx2 = from.avx2,
                                    .indexing = !from.index,
                                    .last_start = INT64_MAX,
                                    .first_end = INT64_MIN,
                                    .host = decoder};
}

void ts_decoder_release(ts_decoder *decoder) {
    close_reader_state(decoder);
    ts_batch_release(&decoder->batch);
    for (size_t slot = 0; slot < TS_VIEW_SLOTS; slot++)
        ts_buffer_release(&decoder->views[slot]);
    ts_buffer_release(&decoder->unpacked);
    ts_name_cache_release(&decoder->name_cache);
    free(decoder->warnings.items);
    *decoder = (ts_decoder){0};
}

tseek_status ts_decode(ts_decoder *decoder, const ts_block *block, unsigned wanted) {
    ts_batch *batch = &decoder->batch;
    tseek_error *error = decoder->reading.error;
    batch->count = batch->ancestors = batch->columns = 0;
    batch->only_track = block->track;
    const ts_reading *reading = &decoder->reading;
    ts_packed_request request = {wanted, {reading->first_end, reading->last_start}, reading->avx2};
    if (block->file == TS_NONE)
        return ts_packed_decode(block, request, &decoder->unpacked, batch, error);
    if (!decoder->from.reader->decode)
        return ts_fail_index(error);
    TS_TRY(ts_batch_reserve(batch, block->rows, error));
    return decoder->from.reader->decode(&decoder->reading, block, wanted, batch);
}

/* These loops have no branches, so that compilers vectorise them. With `bias` 1, TS_NONE passes. */
static TS_ALWAYS_INLINE bool ids_below(const uint32_t *ids, size_t count, uint32_t bound,
                                       uint32_t bias) {
    uint32_t bad = 0;
    for (size_t row = 0; row < count; row++)
        bad |= ids[row] + bias >= bound + bias;
    return !bad;
}

static TS_ALWAYS_INLINE bool frames_and_series_known(const ts_index *index, const ts_batch *batch,
                                                     size_t count) {
    uint32_t bad = 0, names = index->names, frames = index->frames;
    for (size_t row = 0; row < count; row++)
        bad |= batch->callers[row] + 1 > (batch->kind[row] == TS_COUNTER ? names : frames);
    return !bad;
}

static TS_ALWAYS_INLINE bool times_within(const ts_batch *batch, size_t first, size_t end,
                                          const ts_extent *extent) {
    uint64_t least = (uint64_t)extent->start, length = (uint64_t)extent->end - least, signs = 0;
    for (size_t row = first; row < end; row++) {
        uint64_t from = (uint64_t)batch->start[row] - least, to = (uint64_t)batch->end[row] - least;
        signs |= from | to | (to - from) | (length - to);
    }
    return first == end || (extent->start <= extent->end && !(signs >> 63));
}

static bool repeats_within(const ts_batch *batch, const ts_extent *extent) {
    bool sound = true;
    for (size_t row = 0; row < batch->count; row++) {
        ts_int128 length = (ts_int128)(batch->end[row] - batch->start[row]) * batch->repeat[row];
        sound &= batch->repeat[row] && length <= extent->end - batch->start[row];
    }
    return sound;
}

static TS_ALWAYS_INLINE bool is_sound(const ts_index *index, const ts_batch *batch,
                                      const ts_extent *extent) {
    size_t total = batch->count + batch->ancestors;
    unsigned has = batch->columns;
    uint8_t greatest_kind = 0;
    for (size_t row = 0; row < total; row++)
        greatest_kind = TS_MAX(greatest_kind, batch->kind[row]);
    return greatest_kind < TS_KINDS && times_within(batch, 0, batch->count, extent) &&
           times_within(batch, batch->count, total, &index->facts.extent) &&
           ids_below(batch->name, total, index->names, 0) &&
           (has & TS_HAS_TRACK ? ids_below(batch->track, total, index->tracks, 0)
                               : batch->only_track < index->tracks) &&
           (!(has & TS_HAS_CAT) || ids_below(batch->cat, total, index->names, 1)) &&
           (!(has & TS_HAS_CALLERS) || frames_and_series_known(index, batch, total)) &&
           (!(has & TS_HAS_REPEAT) || repeats_within(batch, extent));
}

TS_AVX2 static bool is_sound_avx2(const ts_index *index, const ts_batch *batch,
                                  const ts_extent *extent) {
    return is_sound(index, batch, extent);
}

/* Packed events are numbered from 0, track by track in the order of their keys. Events in place
 * follow, by block and row or else by offset. */
static tseek_status fill_ids(ts_decoder *decoder, uint32_t position, const ts_block *block) {
    ts_index *index = decoder->from.index;
    ts_batch *batch = &decoder->batch;
    size_t rows = batch->count + batch->ancestors;
    uint64_t first = index->facts.packed_events;
    batch->columns |= TS_HAS_ID;
    if (block->file == TS_NONE) {
        ts_track track;
        TS_TRY(ts_index_track(index, block->track, &track, decoder->reading.error));
        for (size_t row = 0; row < rows; row++)
            batch->id[row] += track.first_id;
    } else if (decoder->from.reader->has_offsets_as_ids) {
        for (size_t row = 0; row < rows; row++)
            batch->id[row] = first + batch->place[row] % ((uint64_t)1 << TS_PLACE_ID_BITS);
    } else {
        for (size_t row = 0; row < rows; row++)
            batch->id[row] = first + (uint64_t)position * TS_MAX_BLOCK_ROWS + row;
    }
    return TSEEK_OK;
}

tseek_status ts_decode_indexed(ts_decoder *decoder, uint32_t position, unsigned wanted,
                               uint64_t *bytes) {
    ts_index *index = decoder->from.index;
    tseek_error *error = decoder->reading.error;
    ts_block block;
    ts_extent extent;
    TS_TRY(ts_index_block(index, position, &block, &extent, error));
    if (wanted & TS_HAS_ID && decoder->from.reader->has_offsets_as_ids) {
        wanted |= TS_HAS_PLACE;
    } else if (wanted & TS_HAS_ID) {
        decoder->reading.first_end =
            INT64_MIN; /* rows keep their numbers only if none is left out */
        decoder->reading.last_start = INT64_MAX;
    }
    TS_TRY(ts_decode(decoder, &block, wanted));
    *bytes += block.file == TS_NONE ? block.state_size : block.size;
    bool sound = decoder->from.avx2 ? is_sound_avx2(index, &decoder->batch, &extent)
                                    : is_sound(index, &decoder->batch, &extent);
    if (!sound)
        return ts_fail_index(error);
    return wanted & TS_HAS_ID ? fill_ids(decoder, position, &block) : TSEEK_OK;
}
