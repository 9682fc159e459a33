/* How many ancestors a record closes cannot be predicted, so here nothing branches on it. The stack
 * of open ancestors lies in vector lanes, and one comparison finds all that a record closes. The
 * lanes hold rounded times, so each parent found is then checked against the exact ones. */
#include "formats/easy_profiler/link_avx2.h"

#include "engine/base/cpu.h"
#include "formats/easy_profiler/capture.h"

#if TS_HAVE_AVX2
#include <immintrin.h>

/* Level L is lane L / 3 of vector L % 3, so only one vector's neighbours need a shuffle. */
enum { VECTORS = 3, LANES = 8, LEVELS = VECTORS * LANES };

/* A row's age falls as its start rises, and is at least 1, since 0 marks a free level. */
TS_AVX2 static void find_ages(const ts_batch *batch, size_t rows, uint32_t *ages) {
    int64_t latest = batch->end[batch->count - 1];
    uint64_t length = (uint64_t)(latest - batch->end[0]) >> 30;
    __m128i shift = _mm_cvtsi32_si128(length ? 64 - __builtin_clzll(length) : 0);
    __m256i base = _mm256_set1_epi64x(latest), most = _mm256_set1_epi64x(INT32_MAX - 1);
    __m256i low_halves = _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6);
    for (size_t row = 0; row < rows; row += 4) {
        __m256i start = _mm256_loadu_si256((const void *)(batch->start + row));
        __m256i age = _mm256_srl_epi64(_mm256_sub_epi64(base, start), shift);
        age = _mm256_andnot_si256(_mm256_cmpgt_epi64(start, base), age);
        age = _mm256_blendv_epi8(age, most, _mm256_cmpgt_epi64(age, most));
        __m128i four = _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(age, low_halves));
        _mm_storeu_si128((void *)(ages + row), _mm_add_epi32(four, _mm_set1_epi32(1)));
    }
}

typedef struct {
    __m256i ages[VECTORS];
} stack;

/* Closes the levels that start later than the record, opens the next for it, and gives that. */
TS_AVX2 static TS_ALWAYS_INLINE unsigned push(stack *open, uint32_t record_age) {
    __m256i age = _mm256_set1_epi32((int)record_age), closed[VECTORS];
    for (size_t i = 0; i < VECTORS; i++)
        closed[i] = _mm256_cmpgt_epi32(age, open->ages[i]);
    __m256i carried = _mm256_permute2x128_si256(closed[2], closed[2], 0x08);
    const __m256i freed[VECTORS] = {_mm256_alignr_epi8(closed[2], carried, 12), closed[0],
                                    closed[1]};
    for (size_t i = 0; i < VECTORS; i++)
        open->ages[i] = _mm256_andnot_si256(freed[i], _mm256_max_epi32(open->ages[i], age));
    __m256i bytes = _mm256_packs_epi16(_mm256_blend_epi16(closed[0], closed[1], 0xaa),
                                       _mm256_slli_epi32(closed[2], 16));
    return LEVELS - (unsigned)__builtin_popcount((unsigned)_mm256_movemask_epi8(bytes));
}

typedef struct {
    int64_t start[LEVELS + 2];
    uint32_t row[LEVELS + 2];
} open_rows; /* by level + 1 */

static TS_ALWAYS_INLINE int64_t adopt(open_rows *open, size_t level, uint32_t row, int64_t start,
                                      uint32_t *parent) {
    *parent = open->row[level];
    int64_t lead = start - open->start[level];
    open->row[level + 1] = row;
    open->start[level + 1] = start;
    return lead;
}

/* False if a parent starts after its child. Levels are read ahead of the stores that they address,
 * since some processors hold back every load until the addresses of all earlier stores are known.
 */
TS_AVX2 static bool find_parents(ts_batch *batch, open_rows *open) {
    const int64_t *start = batch->start;
    uint32_t *parent = batch->parent, row = (uint32_t)batch->count - 1;
    int64_t signs = 0;
    for (; row >= 4; row -= 4) {
        uint64_t levels = ts_le64((const uint8_t *)(batch->depth + row - 4));
#pragma GCC unroll 4
        for (uint32_t i = 1; i <= 4; i++)
            signs |= adopt(open, (uint16_t)(levels >> 16 * (4 - i)), row - i, start[row - i],
                           &parent[row - i]);
    }
    while (row--)
        signs |= adopt(open, batch->depth[row], row, start[row], &parent[row]);
    return signs >= 0;
}

/* The next record is the parent exactly if it starts before this one ends. */
TS_AVX2 static bool finish(ts_batch *batch, unsigned levels_left_out) {
    const int64_t *start = batch->start, *end = batch->end;
    const uint32_t *parent = batch->parent;
    uint16_t *depth = batch->depth, deepest = 0;
    size_t rows = batch->count - 1;
    uint32_t wrong = 0;
    for (size_t row = 0; row < rows; row++)
        wrong |= (start[row + 1] < end[row]) ^ (parent[row] == (uint32_t)row + 1);
    for (size_t row = 0; row < rows; row++) {
        deepest = TS_MAX(deepest, depth[row]);
        depth[row] = (uint16_t)(depth[row] + levels_left_out);
    }
    return !wrong && deepest < LEVELS;
}

TS_AVX2 bool ts_easy_link_avx2(ts_batch *batch, uintptr_t upcoming) {
    uint32_t last = (uint32_t)batch->count - 1, root = last + 1 + (uint32_t)batch->ancestors;
    uint32_t top = TS_MIN(root, last + LEVELS / 2); /* it and those above stay out of the lanes */
    if (root - top > UINT16_MAX - LEVELS || batch->end[last] < batch->end[0])
        return false;
    uint32_t *ages = batch->callers; /* a column that easy_profiler has no use for */
    find_ages(batch, top, ages);

    stack lanes = {0};
    open_rows open = {.start[0] = top == root ? 0 : batch->start[top], .row[0] = top};
    for (uint32_t level = 0, row = top - 1, parent; level < top - last; level++, row--)
        if (push(&lanes, ages[row]) != level ||
            adopt(&open, level, row, batch->start[row], &parent) < 0)
            return false;
    uint16_t *depth = batch->depth;
    for (size_t row = last; row--; upcoming -= EASY_PLAIN_SIZE) {
        __builtin_prefetch((const void *)upcoming, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
        depth[row] = (uint16_t)push(&lanes, ages[row]);
    }
    return find_parents(batch, &open) && finish(batch, root - top);
}
#else
bool ts_easy_link_avx2(ts_batch *batch, uintptr_t upcoming) {
    (void)batch, (void)upcoming;
    return false;
}
#endif
