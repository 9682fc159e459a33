/* Shortcuts through common tokens. Whatever they do not settle is left to the code in lex.h. */
#ifndef TS_CHROME_LEX_AVX2_H
#define TS_CHROME_LEX_AVX2_H

#include "engine/base/cpu.h"
#include "formats/chrome_json/lex.h"

enum { CHROME_SHORT_VALUE_BYTES = 34 };

#if TS_HAVE_AVX2
#include <immintrin.h>

static inline TS_AVX2 __m256i chrome_load(const uint8_t *at) {
    return _mm256_loadu_si256((const __m256i *)at);
}

static inline TS_AVX2 __m256i chrome_equal(__m256i bytes, char byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

static inline TS_AVX2 uint32_t chrome_bits(__m256i lanes) {
    return (uint32_t)_mm256_movemask_epi8(lanes);
}

/* How many of the first 32 bytes are the same in both. */
static inline TS_AVX2 unsigned chrome_common_prefix_avx2(const uint8_t *a, const uint8_t *b) {
    return _tzcnt_u32(~chrome_bits(_mm256_cmpeq_epi8(chrome_load(a), chrome_load(b))));
}

static inline TS_AVX2 uint32_t chrome_string_stops(const uint8_t *at) {
    __m256i bytes = chrome_load(at);
    return chrome_bits(_mm256_or_si256(chrome_equal(bytes, '"'), chrome_equal(bytes, '\\')));
}

/* To a quote or backslash, or to within 32 bytes of `end`. */
static inline TS_AVX2 const uint8_t *chrome_skip_plain_avx2(const uint8_t *at, const uint8_t *end) {
    for (; end - at >= 32; at += 32) {
        uint32_t stops = chrome_string_stops(at);
        if (stops)
            return at + _tzcnt_u32(stops);
    }
    return at;
}

/* The size of a plain string or number that ends within CHROME_SHORT_VALUE_BYTES, or else 0. */
static inline TS_AVX2 size_t chrome_short_value_avx2(const uint8_t *at) {
    if (*at == '"') {
        size_t size = _tzcnt_u32(chrome_string_stops(at + 1));
        return at[1 + size] == '"' ? size + 2 : 0;
    }
    __m256i shifted = _mm256_add_epi8(chrome_load(at), _mm256_set1_epi8(127 - '9'));
    __m256i numeric = _mm256_cmpgt_epi8(shifted, _mm256_set1_epi8(127 - '9' + '-' - 1));
    size_t size = _tzcnt_u32(~chrome_bits(numeric));
    return chrome_is(at[size], CHROME_ENDS_BARE) ? size : 0;
}

/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t quotes, backslashes, opens, closes, spaces, separators;
} chrome_marks;

static inline TS_AVX2 void chrome_mark(chrome_marks *marks, const uint8_t *at, unsigned shift) {
    /* Each white-space byte stands at the index of its low four bits. */
    const __m256i spaces = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0));
    __m256i bytes = chrome_load(at + shift);
    __m256i folded = _mm256_or_si256(bytes, _mm256_set1_epi8('{' - '['));
    __m256i separators = _mm256_or_si256(chrome_equal(bytes, ','), chrome_equal(bytes, ':'));
    __m256i blank = _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(spaces, bytes));
    marks->quotes |= (uint64_t)chrome_bits(chrome_equal(bytes, '"')) << shift;
    marks->backslashes |= (uint64_t)chrome_bits(chrome_equal(bytes, '\\')) << shift;
    marks->opens |= (uint64_t)chrome_bits(chrome_equal(folded, '{')) << shift;
    marks->closes |= (uint64_t)chrome_bits(chrome_equal(folded, '}')) << shift;
    marks->spaces |= (uint64_t)chrome_bits(blank) << shift;
    marks->separators |= (uint64_t)chrome_bits(separators) << shift;
}

static inline uint64_t chrome_prefix_xor(uint64_t bits) {
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* Past the array or object at `at`. NULL if it has a backslash or damage, or comes near `end`. */
static inline TS_AVX2 const uint8_t *chrome_skip_nested_avx2(const uint8_t *at,
                                                             const uint8_t *end) {
    uint64_t in_string = 0, after_string = 0; /* carried from one block to the next */
    for (unsigned depth = 0; end - at >= 64; at += 64) {
        chrome_read_ahead(at);
        chrome_marks marks = {0};
        chrome_mark(&marks, at, 0);
        chrome_mark(&marks, at, 32);
        uint64_t inside = chrome_prefix_xor(marks.quotes) ^ in_string;
        uint64_t closing = marks.quotes & ~inside, followers;
        /* Adding carries the bit after each closing quote across the white space that follows. */
        bool carried =
            __builtin_add_overflow(closing << 1 | after_string, marks.spaces, &followers);
        uint64_t odd =
            marks.backslashes | (followers & ~(marks.spaces | marks.separators | marks.closes));
        for (uint64_t left = (marks.opens | marks.closes) & ~inside; left; left = _blsr_u64(left)) {
            depth += marks.opens & _blsi_u64(left) ? 1 : -1u;
            if (!depth)
                return odd & _blsmsk_u64(left) ? NULL : at + _tzcnt_u64(left) + 1;
            if (depth > CHROME_MAX_NESTING)
                return NULL;
        }
        if (odd)
            return NULL;
        in_string = -(inside >> 63);
        after_string = closing >> 63 | carried;
    }
    return NULL;
}

#define CHROME_SHORTCUT(avx2, call, otherwise) ((avx2) ? (call) : (otherwise))
#else
#define CHROME_SHORTCUT(avx2, call, otherwise) ((void)(avx2), (otherwise))
#endif

#endif
