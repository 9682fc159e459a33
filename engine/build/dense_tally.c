/* The table has a shelf of MOST_NAMES slots for each kind, and for spans three: those at the top,
 * those below another span, and those below one of their own name. Times are kept as 32-bit
 * distances from a base, and the table is flushed into the tally when a block does not fit that. */
#include "engine/build/dense_tally.h"

#include "engine/base/cpu.h"

#include <string.h>

#if TS_HAVE_AVX2
#include <immintrin.h>
#endif

enum { SPAN_SHELVES = 3, SHELVES = SPAN_SHELVES + TS_KINDS - 1 };
enum { MOST_NAMES = 4096, SPAN_SLOTS = SPAN_SHELVES * MOST_NAMES, SLOTS = SHELVES * MOST_NAMES };
enum { LEAST_ROWS = 256, MOST_ROWS = 2 * TS_MAX_BLOCK_ROWS };

/* The first half keeps the greatest of each field, and so holds the start's complement. */
typedef struct {
    uint32_t longest, not_first, last, unused;
    uint64_t sum;
    uint32_t count, blocks;
} slot;

struct ts_dense_table {
    slot slots[SLOTS + 1];        /* the last takes the rows that are added elsewhere */
    uint64_t children[SLOTS + 1]; /* the last takes the time of spans without a parent */
    /* Of the current batch. Offsets are in slots, and begin with one for TS_NONE. */
    uint32_t offsets[1 + MOST_ROWS], child_time[MOST_ROWS];
};

static TS_ALWAYS_INLINE uint32_t greatest_name(const ts_batch *batch) {
    uint32_t greatest = 0;
    for (size_t row = 0; row < batch->count + batch->ancestors; row++)
        greatest = TS_MAX(greatest, batch->name[row]);
    return greatest;
}

/* False if memory ran out. */
static TS_ALWAYS_INLINE bool find_offsets(struct ts_dense_table *restrict table,
                                          const ts_batch *batch, ts_ancestry *ancestry) {
    const uint32_t *name = batch->name;
    const uint8_t *kind = batch->kind;
    size_t rows = batch->count + batch->ancestors;
    uint32_t *offsets = table->offsets + 1;
    table->offsets[0] = SLOTS;
    for (size_t row = 0; row < rows; row++)
        offsets[row] = (kind[row] ? kind[row] + SPAN_SHELVES - 1 : 0) * MOST_NAMES + name[row];
    if (!ts_mark_recursion(ancestry, batch, offsets, MOST_NAMES, SLOTS))
        return false;
    const uint8_t *marks = ancestry->marks.items;
    for (size_t row = 0; row < rows; row++) {
        uint32_t shelf = !!(marks[row] & TS_HAS_ANCESTOR) + !!(marks[row] & TS_HAS_LIKE_ANCESTOR);
        offsets[row] += shelf * (offsets[row] < MOST_NAMES ? MOST_NAMES : 0);
    }
    return true;
}

static TS_ALWAYS_INLINE void add_rows(const ts_dense_tally *dense, const ts_batch *batch,
                                      size_t first, uint32_t block_bit) {
    struct ts_dense_table *table = dense->table;
    for (size_t row = first; row < batch->count; row++) {
        slot *sums = &table->slots[table->offsets[1 + row]];
        uint32_t start = (uint32_t)((uint64_t)batch->start[row] - (uint64_t)dense->base);
        uint32_t end = (uint32_t)((uint64_t)batch->end[row] - (uint64_t)dense->base);
        sums->longest = TS_MAX(sums->longest, end - start);
        sums->not_first = TS_MAX(sums->not_first, ~start);
        sums->last = TS_MAX(sums->last, end);
        sums->sum += end - start;
        sums->count++;
        sums->blocks |= block_bit;
        table->child_time[row] = batch->kind[row] == TS_SPAN ? end - start : 0;
    }
}

/* Four offsets are read before the stores that they address, as in tally.c. */
static TS_ALWAYS_INLINE void charge_parents(struct ts_dense_table *table, const ts_batch *batch) {
    const uint32_t *offsets = table->offsets + 1;
    const int32_t *parent = (const int32_t *)batch->parent;
    size_t row = 0, rows = batch->count;
    for (; row + 4 <= rows; row += 4) {
        const uint32_t own[] = {offsets[parent[row]], offsets[parent[row + 1]],
                                offsets[parent[row + 2]], offsets[parent[row + 3]]};
        for (size_t i = 0; i < 4; i++)
            table->children[own[i]] += table->child_time[row + i];
    }
    for (; row < rows; row++)
        table->children[offsets[parent[row]]] += table->child_time[row];
}

#if TS_HAVE_AVX2
/* The low halves of eight times, less the base, in the order 0 1 4 5 2 3 6 7. */
TS_AVX2 static TS_ALWAYS_INLINE __m256i narrow(const int64_t *times, __m256i base) {
    __m256 halves = _mm256_shuffle_ps(_mm256_loadu_ps((const void *)times),
                                      _mm256_loadu_ps((const void *)(times + 4)), 0x88);
    return _mm256_sub_epi32(_mm256_castps_si256(halves), base);
}

/* Both halves of `row` are a slot's first half. */
TS_AVX2 static TS_ALWAYS_INLINE void add_row(slot *sums, __m256i row, __m256i block_bit) {
    const __m256i one_more = _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 1, 0);
    __m256i held = _mm256_load_si256((const void *)sums);
    __m256i added =
        _mm256_add_epi64(_mm256_or_si256(held, block_bit), _mm256_blend_epi32(one_more, row, 0x10));
    _mm256_store_si256((void *)sums, _mm256_blend_epi32(_mm256_max_epu32(held, row), added, 0xf0));
}

/* Gives how many rows it added. */
TS_AVX2 static size_t add_rows_by_eight(const ts_dense_tally *dense, const ts_batch *batch,
                                        uint32_t block_bit) {
    struct ts_dense_table *table = dense->table;
    const int64_t *starts = batch->start, *ends = batch->end;
    const __m256i base = _mm256_set1_epi32((int)(uint32_t)dense->base);
    const __m256i bit = _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 0, (int)block_bit);
    size_t row = 0, rows = batch->count;
    for (; row + 8 <= rows; row += 8) {
        __m256i start = narrow(starts + row, base), end = narrow(ends + row, base);
        __m256i dur = _mm256_sub_epi32(end, start);
        const uint32_t *offsets = table->offsets + 1 + row;
        __m256i is_span = _mm256_cmpgt_epi32(_mm256_set1_epi32(SPAN_SLOTS),
                                             _mm256_loadu_si256((const void *)offsets));
        _mm256_storeu_si256((void *)(table->child_time + row),
                            _mm256_and_si256(_mm256_permute4x64_epi64(dur, 0xd8), is_span));

        start = _mm256_xor_si256(start, _mm256_set1_epi32(-1));
        __m256i low = _mm256_unpacklo_epi32(dur, start), high = _mm256_unpackhi_epi32(dur, start);
        __m256i low_ends = _mm256_unpacklo_epi32(end, end);
        __m256i high_ends = _mm256_unpackhi_epi32(end, end);
        const __m256i pairs[] = {
            _mm256_unpacklo_epi64(low, low_ends), _mm256_unpackhi_epi64(low, low_ends),
            _mm256_unpacklo_epi64(high, high_ends), _mm256_unpackhi_epi64(high, high_ends)};
        slot *own[8];
        for (size_t i = 0; i < 8; i++)
            own[i] = &table->slots[offsets[i]];
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            size_t first = i + (i & 2);
            add_row(own[first], _mm256_permute2x128_si256(pairs[i], pairs[i], 0x00), bit);
            add_row(own[first + 2], _mm256_permute2x128_si256(pairs[i], pairs[i], 0x11), bit);
        }
    }
    return row;
}
#else
static size_t add_rows_by_eight(const ts_dense_tally *dense, const ts_batch *batch,
                                uint32_t block_bit) {
    (void)dense, (void)batch, (void)block_bit;
    return 0;
}
#endif

/* False if the names do not fit, or memory ran out. */
static TS_ALWAYS_INLINE bool add_batch(ts_dense_tally *dense, const ts_batch *batch,
                                       uint32_t block_bit, ts_ancestry *ancestry, bool avx2) {
    uint32_t greatest = greatest_name(batch);
    if (greatest >= MOST_NAMES || !find_offsets(dense->table, batch, ancestry))
        return false;
    dense->names = TS_MAX(dense->names, greatest + 1);
    if (batch->columns & TS_HAS_CALLERS)
        for (size_t row = ts_batch_next_counter(batch, 0); row < batch->count;
             row = ts_batch_next_counter(batch, row + 1))
            dense->table->offsets[1 + row] = SLOTS;
    add_rows(dense, batch, avx2 ? add_rows_by_eight(dense, batch, block_bit) : 0, block_bit);
    if (batch->columns & TS_HAS_TREE)
        charge_parents(dense->table, batch);
    return true;
}

TS_AVX2 static bool add_batch_avx2(ts_dense_tally *dense, const ts_batch *batch, uint32_t block_bit,
                                   ts_ancestry *ancestry) {
    return add_batch(dense, batch, block_bit, ancestry, true);
}

static bool suits(const ts_batch *batch, const ts_extent *extent) {
    bool has_stacks = batch->columns & TS_HAS_CALLERS && extent->kinds & 1 << TS_SAMPLE;
    return !has_stacks &&
           !(batch->columns & (TS_HAS_TRACK | TS_HAS_CAT | TS_HAS_REPEAT | TS_HAS_SPAN_TRAITS)) &&
           batch->count >= LEAST_ROWS && batch->count + batch->ancestors <= MOST_ROWS &&
           (uint64_t)extent->end - (uint64_t)extent->start <= INT32_MAX &&
           extent->start >= INT64_MIN / 2;
}

tseek_status ts_dense_add(ts_dense_tally *dense, ts_tally *tally, const ts_batch *batch,
                          const ts_extent *extent, uint32_t block_bit, bool avx2,
                          ts_tally_scratch *scratch, tseek_error *error) {
    if (!suits(batch, extent))
        return ts_tally_batch(tally, batch, block_bit, scratch, error);
    if (!dense->table) {
        size_t size = (sizeof *dense->table + sizeof(slot) - 1) / sizeof(slot) * sizeof(slot);
        if (!(dense->table = aligned_alloc(sizeof(slot), size)))
            return ts_fail_memory(error);
        memset(dense->table, 0, size);
    }
    if (!dense->names || batch->only_track != dense->track || extent->start < dense->base ||
        (uint64_t)extent->end - (uint64_t)dense->base > UINT32_MAX) {
        TS_TRY(ts_dense_flush(dense, tally, error));
        dense->track = batch->only_track;
        /* Later blocks may lie on either side. */
        dense->base = extent->start - (UINT32_MAX - (extent->end - extent->start)) / 2;
    }
    dense->kinds |= extent->kinds;
    for (size_t row = batch->count; row < batch->count + batch->ancestors; row++)
        dense->kinds |= (uint8_t)(1 << batch->kind[row]);
    bool added = avx2 ? add_batch_avx2(dense, batch, block_bit, &scratch->ancestry)
                      : add_batch(dense, batch, block_bit, &scratch->ancestry, false);
    /* The plain tally orders cells differently, so a lack of memory must not choose it. */
    if (!added && greatest_name(batch) < MOST_NAMES)
        return ts_fail_memory(error);
    if (!added)
        return ts_tally_batch(tally, batch, block_bit, scratch, error);
    /* A slot stands for a name, so it cannot tell series apart. */
    bool has_series = batch->columns & TS_HAS_CALLERS;
    return has_series ? ts_tally_counters(tally, batch, block_bit, error) : TSEEK_OK;
}

static void move_slot(const ts_dense_tally *dense, slot *sums, uint64_t *children, ts_cell *cell) {
    ts_sums_add(&cell->sums, &(ts_sums){sums->sum, *children, sums->count, sums->longest});
    if (sums->count) {
        cell->first = TS_MIN(cell->first, dense->base + ~sums->not_first);
        cell->last = TS_MAX(cell->last, dense->base + sums->last);
        cell->blocks |= sums->blocks;
    }
    *sums = (slot){0};
    *children = 0;
}

static ts_cell_key key_of_shelf(const ts_dense_tally *dense, uint32_t shelf) {
    /* With no categories, all spans share one. */
    enum { INNER = TS_BELOW_SPAN | TS_BELOW_CAT };
    static const uint8_t nesting[SHELVES] = {0, INNER, INNER | TS_BELOW_NAME | TS_BELOW_TWIN};
    return (ts_cell_key){.cat = TS_NONE,
                         .callers = TS_NONE,
                         .track = dense->track,
                         .kind = shelf < SPAN_SHELVES ? TS_SPAN : shelf - SPAN_SHELVES + 1,
                         .nesting = nesting[shelf]};
}

tseek_status ts_dense_flush(ts_dense_tally *dense, ts_tally *tally, tseek_error *error) {
    for (uint32_t shelf = 0; shelf < SHELVES && dense->names; shelf++) {
        ts_cell_key key = key_of_shelf(dense, shelf);
        if (!(dense->kinds >> key.kind & 1))
            continue;
        TS_TRY(ts_tally_reserve(tally, dense->names, error));
        slot *slots = dense->table->slots + (size_t)shelf * MOST_NAMES;
        uint64_t *children = dense->table->children + (size_t)shelf * MOST_NAMES;
        for (key.name = 0; key.name < dense->names; key.name++)
            if (slots[key.name].count || children[key.name])
                move_slot(dense, &slots[key.name], &children[key.name], ts_tally_cell(tally, key));
    }
    dense->names = dense->kinds = 0;
    return TSEEK_OK;
}

void ts_dense_release(ts_dense_tally *dense) {
    free(dense->table);
}
