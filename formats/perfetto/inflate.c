/* Runs zlib or libzstd over a compressed packet. Each packet is a stream of its own. */
#include "formats/perfetto/inflate.h"

#include "engine/base/libraries/libzstd.h"
#include "formats/perfetto/packet.h"

#define ZLIB_CONST
#include <zlib.h>

#define STEP_BYTES (256 * TS_KIB)

static tseek_status run_zlib(z_stream *stream, size_t limit, ts_buffer *out, bool *is_whole,
                             tseek_error *error) {
    int result = Z_OK;
    while (result == Z_OK && out->size <= limit) {
        if (!ts_buffer_reserve(out, STEP_BYTES))
            return ts_fail_memory(error);
        stream->next_out = out->data + out->size;
        stream->avail_out = STEP_BYTES;
        result = inflate(stream, Z_NO_FLUSH);
        out->size += STEP_BYTES - stream->avail_out;
    }
    *is_whole = result == Z_STREAM_END;
    return result == Z_MEM_ERROR ? ts_fail_memory(error) : TSEEK_OK;
}

static tseek_status inflate_zlib(tseek_text bytes, size_t limit, ts_buffer *out, bool *is_whole,
                                 tseek_error *error) {
    z_stream stream = {.next_in = (const uint8_t *)bytes.bytes, .avail_in = (uInt)bytes.size};
    if (inflateInit(&stream) != Z_OK)
        return ts_fail_memory(error);
    tseek_status status = run_zlib(&stream, limit, out, is_whole, error);
    inflateEnd(&stream);
    return status;
}

static tseek_status run_zstd(const ts_libzstd *zstd, ZSTD_DCtx *context, ZSTD_inBuffer input,
                             size_t limit, ts_buffer *out, bool *is_whole, tseek_error *error) {
    for (bool goes_on = true; goes_on && out->size <= limit;) {
        if (!ts_buffer_reserve(out, STEP_BYTES))
            return ts_fail_memory(error);
        ZSTD_outBuffer output = {out->data + out->size, STEP_BYTES, 0};
        size_t result = zstd->decompressStream(context, &output, &input);
        if (zstd->getErrorCode(result) == ZSTD_error_memory_allocation)
            return ts_fail_memory(error);
        out->size += output.pos;
        *is_whole = result == 0 && input.pos == input.size;
        goes_on = !*is_whole && !zstd->isError(result) &&
                  (input.pos < input.size || output.pos == output.size);
    }
    return TSEEK_OK;
}

static tseek_status inflate_zstd(tseek_text bytes, size_t limit, ts_buffer *out, bool *is_whole,
                                 tseek_error *error) {
    const ts_libzstd *zstd;
    TS_TRY(ts_libzstd_load(&zstd, error));
    ZSTD_DCtx *context = zstd->createDCtx();
    if (!context)
        return ts_fail_memory(error);
    tseek_status status = run_zstd(zstd, context, (ZSTD_inBuffer){bytes.bytes, bytes.size, 0},
                                   limit, out, is_whole, error);
    zstd->freeDCtx(context);
    return status;
}

tseek_status ts_perfetto_inflate(tseek_text packet, size_t limit, ts_buffer *out,
                                 perfetto_inflation *outcome, tseek_error *error) {
    tseek_text zlib = ts_pb_last_bytes(packet, PACKET_ZLIB);
    bool is_whole = false;
    out->size = 0;
    TS_TRY(zlib.bytes
               ? inflate_zlib(zlib, limit, out, &is_whole, error)
               : inflate_zstd(ts_pb_last_bytes(packet, PACKET_ZSTD), limit, out, &is_whole, error));
    *outcome = out->size > limit ? PERFETTO_TOO_LARGE
               : is_whole        ? PERFETTO_INFLATED
                                 : PERFETTO_CORRUPT;
    return TSEEK_OK;
}
