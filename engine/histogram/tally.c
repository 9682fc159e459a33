/* One sweep. Each worker has an array of all fine buckets, or else a hash table of equal ones,
 * which it empties into the sorter when that is full. */
#include "engine/histogram/tally.h"

#include "engine/base/budget.h"
#include "engine/base/table.h"
#include "engine/query/sweep.h"

enum { EXACT_DECADES = 8 }; /* in these, to multiply by the reciprocal is to divide */
enum { FINE_BUCKETS = 100 + TS_FINE_DECADES * TS_FINE_PER_DECADE };

typedef struct {
    uint64_t key; /* of an equal bucket: its number */
    uint64_t count;
    ts_uint128 total;
} bucket_sums;

/* The rare carries of `total` are kept apart, so that the buckets in use fit the nearest cache. */
typedef struct {
    struct {
        uint64_t count, total;
    } sums[FINE_BUCKETS];
    uint64_t carries[FINE_BUCKETS];
} fine_buckets;

typedef struct {
    fine_buckets *fine;
    TS_TABLE(bucket_sums) equal;
    ts_duration_range range;
    uint64_t count, unfinished;
    char apart[64]; /* keeps workers off each other's cache lines */
} tallier;

typedef struct {
    uint64_t width;
    size_t most_equal;
    ts_sorter *buckets;
    tallier *talliers;
    /* By the length of a duration in bits: the least decade that it can be in. */
    uint8_t decade_of_bits[65];
    uint64_t units[TS_FINE_DECADES + 1], decade_ends[TS_FINE_DECADES];
    uint64_t reciprocals[TS_FINE_DECADES]; /* of the units, times 2^63 and rounded up */
} tallying;

/* Decade 0 has the durations below 1000, one to a bucket. Each later one has those with another
 * digit, in buckets of its unit. */
static void describe_decades(tallying *shared) {
    shared->units[0] = 1;
    for (size_t i = 0; i < TS_FINE_DECADES; i++) {
        shared->units[i + 1] = 10 * shared->units[i];
        shared->reciprocals[i] = INT64_MAX / shared->units[i] + 1;
        shared->decade_ends[i] = 1000 * shared->units[i];
    }
    for (unsigned bits = 1, decade = 0; bits < 64; bits++) {
        decade += (uint64_t)1 << (bits - 1) >= shared->decade_ends[decade];
        shared->decade_of_bits[bits] = (uint8_t)decade;
    }
}

static TS_ALWAYS_INLINE size_t fine_bucket_of(const tallying *shared, uint64_t dur) {
    size_t decade = shared->decade_of_bits[ts_log2(dur) + 1];
    decade += dur >= shared->decade_ends[decade];
    uint64_t digits = (uint64_t)((ts_uint128)(2 * dur) * shared->reciprocals[decade] >> 64);
    if (TS_UNLIKELY(decade >= EXACT_DECADES))
        digits = dur / shared->units[decade];
    return decade * TS_FINE_PER_DECADE + digits;
}

static uint64_t start_of_fine_bucket(const tallying *shared, size_t bucket) {
    size_t decade = bucket < 1000 ? 0 : (bucket - 100) / TS_FINE_PER_DECADE;
    return (bucket - decade * TS_FINE_PER_DECADE) * shared->units[decade];
}

static tseek_status give(const tallying *shared, unsigned worker, uint64_t from,
                         const bucket_sums *sums, tseek_error *error) {
    tallier *own = &shared->talliers[worker];
    own->count += sums->count;
    own->range.has_zero |= !from;
    ts_bucket bucket = {from, sums->count, (ts_int128)sums->total};
    return ts_sorter_add(shared->buckets, worker, &bucket, error);
}

static tseek_status flush(const tallying *shared, unsigned worker, tseek_error *error) {
    tallier *own = &shared->talliers[worker];
    for (size_t i = 0; own->fine && i < FINE_BUCKETS; i++) {
        bucket_sums sums = {.count = own->fine->sums[i].count};
        if (!sums.count)
            continue;
        sums.total = (ts_uint128)own->fine->carries[i] << 64 | own->fine->sums[i].total;
        TS_TRY(give(shared, worker, start_of_fine_bucket(shared, i), &sums, error));
    }
    for (size_t i = 0; i < own->equal.count; i++)
        TS_TRY(give(shared, worker, own->equal.items[i].key * shared->width, &own->equal.items[i],
                    error));
    TS_TABLE_CLEAR(&own->equal);
    return TSEEK_OK;
}

static TS_ALWAYS_INLINE void add_fine(const tallying *shared, tallier *own, const ts_batch *batch,
                                      const uint8_t *keep, bool has_repeats) {
    const int64_t *start = batch->start, *end = batch->end;
    fine_buckets *fine = own->fine;
    /* Less one, a duration of 0 wraps round and is never the least. */
    uint64_t least_less_one = own->range.least_above_zero - 1, most = own->range.most;
    for (size_t row = 0, count = batch->count; row < count; row++) {
        if (!keep[row])
            continue;
        uint64_t dur = (uint64_t)(end[row] - start[row]);
        least_less_one = TS_MIN(least_less_one, dur - 1);
        most = TS_MAX(most, dur);
        size_t bucket = fine_bucket_of(shared, dur);
        uint64_t repeat = has_repeats ? batch->repeat[row] : 1, *total = &fine->sums[bucket].total;
        fine->sums[bucket].count += repeat;
        if (TS_UNLIKELY(__builtin_add_overflow(*total, dur * repeat, total)))
            fine->carries[bucket]++;
    }
    own->range.least_above_zero = least_less_one + 1;
    own->range.most = most;
}

static void add_equal(const tallying *shared, tallier *own, const ts_batch *batch,
                      const uint8_t *keep) {
    for (size_t row = 0; row < batch->count; row++) {
        if (!keep[row])
            continue;
        uint64_t dur = (uint64_t)(batch->end[row] - batch->start[row]);
        uint32_t position = TS_TABLE_ADD(&own->equal, dur / shared->width, .count = 0);
        uint64_t repeat = ts_batch_repeat(batch, row);
        own->equal.items[position].count += repeat;
        own->equal.items[position].total += (ts_uint128)dur * repeat;
    }
}

static tseek_status visit(void *context, ts_block_loader *loader, const ts_node *node) {
    const tallying *shared = context;
    tallier *own = &shared->talliers[loader->worker];
    tseek_error *error = loader->filter.error;
    TS_TRY(ts_loader_select(loader, node->position, 0));
    const ts_batch *batch = &loader->decoder.batch;
    const uint8_t *keep = loader->keep.items;
    for (size_t row = 0; batch->columns & TS_HAS_SPAN_TRAITS && row < batch->count; row++)
        own->unfinished += keep[row] & ts_batch_is_unfinished(batch, row);
    if (shared->width) {
        if (own->equal.count > shared->most_equal)
            TS_TRY(flush(shared, loader->worker, error));
        if (!TS_TABLE_RESERVE(&own->equal, batch->count))
            return ts_fail_memory(error);
        add_equal(shared, own, batch, keep);
    } else if (!own->fine && !(own->fine = calloc(1, sizeof *own->fine))) {
        return ts_fail_memory(error);
    } else if (batch->columns & TS_HAS_REPEAT) {
        add_fine(shared, own, batch, keep, true);
    } else {
        add_fine(shared, own, batch, keep, false);
    }
    return TSEEK_OK;
}

static tseek_status sweep(const ts_plan *plan, tallying *shared, ts_duration_tally *tally,
                          tseek_error *error) {
    TS_TRY(ts_sweep(plan, (ts_sweeper){shared, NULL, visit}, error));
    ts_duration_range *range = &tally->range;
    for (unsigned worker = 0; worker < ts_sweep_workers(plan); worker++) {
        TS_TRY(flush(shared, worker, error));
        const tallier *own = &shared->talliers[worker];
        range->least_above_zero = TS_MIN(range->least_above_zero, own->range.least_above_zero);
        range->most = TS_MAX(range->most, own->range.most);
        range->has_zero |= own->range.has_zero;
        tally->count += own->count;
        tally->unfinished += own->unfinished;
    }
    return TSEEK_OK;
}

tseek_status ts_tally_durations(const ts_plan *plan, uint64_t width, ts_duration_tally *tally,
                                tseek_error *error) {
    unsigned workers = ts_sweep_workers(plan);
    *tally = (ts_duration_tally){.range.least_above_zero = UINT64_MAX};
    TS_TRY(
        ts_sorter_open((ts_sorter_shape){.record_size = sizeof(ts_bucket),
                                         .key_words = 1,
                                         .writers = workers,
                                         .budget = ts_plan_share(plan, TS_SHARE_HISTOGRAM_SORTER),
                                         .folder = ts_plan_spill_folder(plan)},
                       &tally->buckets, error));
    size_t table_bytes = ts_plan_share(plan, TS_SHARE_HISTOGRAM_TABLES) / workers;
    tallying shared = {.width = width,
                       .most_equal = table_bytes / (3 * sizeof(bucket_sums)),
                       .buckets = tally->buckets,
                       .talliers = calloc(workers, sizeof *shared.talliers)};
    if (!shared.talliers)
        return ts_fail_memory(error);
    describe_decades(&shared);
    for (unsigned i = 0; i < workers; i++)
        shared.talliers[i].range = tally->range;
    tseek_status status = sweep(plan, &shared, tally, error);
    for (unsigned i = 0; i < workers; i++) {
        free(shared.talliers[i].fine);
        TS_TABLE_RELEASE(&shared.talliers[i].equal);
    }
    free(shared.talliers);
    return status;
}
