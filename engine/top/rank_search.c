/* Each round narrows every target's range to one bucket of it. The first round has logarithmic
 * buckets, since durations span many powers of ten, and later rounds have equal ones. Once a range
 * holds only a few numbers they are kept, and the rank is selected among them. Two rounds are
 * usual; with less memory for each target, there are more. */
#include "engine/top/rank_search.h"

#include <stdatomic.h>

enum {
    LEAST_BUCKETS = 16,
    LEAST_LOGARITHMIC_BUCKETS = 64, /* one for each length in bits */
    MOST_BUCKETS = 1 << 16,
    MOST_PRECISION = 7, /* so that the buckets in use stay in the processor's cache */
    MOST_VALUES_KEPT = 1 << 14,
};

static size_t count_targets(const ts_rank_search *search) {
    return search->sets * search->targets_per_set;
}

static size_t size_of_tables(const ts_rank_search *search) {
    return count_targets(search) * (sizeof(ts_target) + sizeof(ts_range_probe)) +
           (search->sets + 1) * sizeof *search->first_probes;
}

bool ts_rank_search_fits(const ts_rank_search *search) {
    size_t buckets = TS_MAX(LEAST_LOGARITHMIC_BUCKETS, LEAST_BUCKETS * search->targets_per_set);
    size_t cells = search->sets * buckets * search->threads;
    return cells <= UINT32_MAX && size_of_tables(search) + 8 * cells <= search->budget;
}

tseek_status ts_rank_search_open(ts_rank_search *search, tseek_error *error) {
    TS_ASSERT(search->sets && search->targets_per_set && ts_rank_search_fits(search));
    search->targets = calloc(count_targets(search), sizeof *search->targets);
    search->probes = calloc(count_targets(search), sizeof *search->probes);
    search->first_probes = calloc(search->sets + 1, sizeof *search->first_probes);
    return search->targets && search->probes && search->first_probes ? TSEEK_OK
                                                                     : ts_fail_memory(error);
}

static void release_cells(ts_rank_search *search) {
    free(search->values);
    search->values = search->counts = NULL;
}

void ts_rank_search_release(ts_rank_search *search) {
    release_cells(search);
    free(search->targets);
    free(search->probes);
    free(search->first_probes);
}

/* Small values have a bucket each. Then each power of two has 2^(precision - 1) of them. */
static uint64_t logarithmic_bucket(uint64_t value, unsigned precision) {
    unsigned dropped = ts_log2(value | (uint64_t)1 << (precision - 1)) + 1 - precision;
    return ((uint64_t)dropped << (precision - 1)) + (value >> dropped);
}

static uint64_t *counts_of(const ts_rank_search *search, unsigned thread) {
    return search->counts + thread * search->counts_per_thread;
}

/* ---- Planning a round ---- */

/* Targets that share a range share a probe. Until the cells are shared out, a probe's `cells` says
 * how many numbers it will see, or is past MOST_VALUES_KEPT. */
static size_t make_probes(ts_rank_search *search) {
    uint32_t count = 0;
    for (size_t set = 0; set < search->sets; set++) {
        search->first_probes[set] = count;
        for (size_t i = 0; i < search->targets_per_set; i++) {
            const ts_target *target = &search->targets[set * search->targets_per_set + i];
            bool is_shared =
                count > search->first_probes[set] && search->probes[count - 1].low == target->low;
            if (target->width && !is_shared)
                search->probes[count++] = (ts_range_probe){
                    .low = target->low,
                    .width = target->width,
                    .cells = (uint32_t)TS_MIN(target->inside, MOST_VALUES_KEPT + 1)};
        }
    }
    return search->first_probes[search->sets] = count;
}

static void choose_buckets(ts_range_probe *probe, size_t most, bool is_first_round) {
    if (is_first_round && probe->width >= most) {
        probe->precision = MOST_PRECISION;
        while (logarithmic_bucket(probe->width, probe->precision) >= most)
            probe->precision--;
        TS_ASSERT(probe->precision > 0);
        probe->cells = (uint32_t)logarithmic_bucket(probe->width, probe->precision) + 1;
        return;
    }
    while (probe->width >> probe->shift >= most)
        probe->shift++;
    probe->cells = (uint32_t)(probe->width >> probe->shift) + 1;
}

/* What the small probes leave of an equal share goes to the others. */
static size_t cells_for_each(const ts_rank_search *search, size_t probes) {
    size_t cells = TS_MIN((search->budget - size_of_tables(search)) / 8, UINT32_MAX);
    size_t small = TS_MIN(cells / probes, MOST_VALUES_KEPT), large_probes = probes;
    for (size_t i = 0; i < probes; i++) {
        if (search->probes[i].cells <= small) {
            cells -= search->probes[i].cells;
            large_probes--;
        }
    }
    return large_probes ? cells / large_probes : small;
}

tseek_status ts_rank_search_begin_round(ts_rank_search *search, tseek_error *error) {
    size_t probes = make_probes(search), values = 0, counts = 0;
    if (!probes)
        return TSEEK_END;
    size_t cells = cells_for_each(search, probes);
    for (ts_range_probe *probe = search->probes; probe < search->probes + probes; probe++) {
        probe->keeps_values = probe->cells <= TS_MIN(cells, MOST_VALUES_KEPT);
        if (!probe->keeps_values)
            choose_buckets(probe, TS_MIN(cells / search->threads, MOST_BUCKETS), !search->rounds);
        size_t *used = probe->keeps_values ? &values : &counts;
        probe->first_cell = (uint32_t)*used;
        *used += probe->cells;
    }
    search->rounds++;
    search->counts_per_thread = counts;
    if (!(search->values = calloc(values + counts * search->threads + 1, 8)))
        return ts_fail_memory(error);
    search->counts = search->values + values;
    return TSEEK_OK;
}

/* ---- Looking at the numbers ---- */

static void keep_value(const ts_rank_search *search, ts_range_probe *probe,
                       ts_counted_number number) {
    uint32_t times = TS_MIN(number.times, probe->cells + 1);
    uint32_t first = atomic_fetch_add_explicit(&probe->values_kept, times, memory_order_relaxed);
    for (uint32_t i = first; i - first < times && i < probe->cells; i++)
        search->values[probe->first_cell + i] = number.value;
}

void ts_rank_search_show(ts_rank_search *search, unsigned thread, const ts_counted_number *numbers,
                         size_t count) {
    ts_range_probe *probes = search->probes;
    const uint32_t *first_probes = search->first_probes;
    uint64_t *counts = counts_of(search, thread);
    for (size_t i = 0; i < count; i++) {
        ts_counted_number number = numbers[i];
        ts_range_probe *probe = probes + first_probes[number.set];
        size_t candidates = first_probes[number.set + 1] - first_probes[number.set];
        if (!candidates)
            continue;
        for (size_t half; (half = candidates / 2); candidates -= half)
            probe += half & -(size_t)(probe[half].low <= number.value);
        uint64_t offset = number.value - probe->low;
        if (offset > probe->width)
            continue;
        if (TS_UNLIKELY(probe->keeps_values))
            keep_value(search, probe, number);
        else if (probe->precision)
            counts[probe->first_cell + logarithmic_bucket(offset, probe->precision)] +=
                number.times;
        else
            counts[probe->first_cell + (offset >> probe->shift)] += number.times;
    }
}

/* ---- Reading the results ---- */

/* Moves the values below a bound to the front, without a branch, and gives how many they are. */
static size_t partition(uint64_t *values, size_t count, uint64_t bound) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

/* The value of a rank, from 1, among values within [low, high]. Each step halves that range, so no
 * order of the values makes it slow. They are left in another order. */
static uint64_t select_value(uint64_t *values, size_t count, size_t rank, uint64_t low,
                             uint64_t high) {
    while (low < high && count > 1) {
        uint64_t middle = low + (high - low) / 2;
        size_t lower = partition(values, count, middle + 1);
        if (rank <= lower) {
            count = lower;
            high = middle;
        } else {
            values += lower;
            count -= lower;
            rank -= lower;
            low = middle + 1;
        }
    }
    return *values;
}

static bool read_values(ts_rank_search *search, const ts_range_probe *probe, ts_target *targets,
                        size_t count) {
    uint64_t *values = search->values + probe->first_cell;
    if (probe->values_kept != probe->cells)
        return false;
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < probe->cells; i++) {
        least = TS_MIN(least, values[i]);
        most = TS_MAX(most, values[i]);
    }
    for (ts_target *target = targets; target < targets + count; target++)
        *target = (ts_target){.low = select_value(values, probe->cells, target->rank, least, most)};
    return true;
}

/* The least offset from the probe's `low` that a bucket takes. */
static uint64_t floor_of_bucket(const ts_range_probe *probe, uint64_t bucket) {
    if (!probe->precision)
        return bucket << probe->shift;
    uint64_t dropped = TS_MAX(bucket >> (probe->precision - 1), 1) - 1;
    return (bucket - (dropped << (probe->precision - 1))) << dropped;
}

static bool read_counts(const ts_rank_search *search, const ts_range_probe *probe,
                        ts_target *targets, size_t count) {
    uint64_t before = 0, expected = targets->inside;
    ts_target *target = targets;
    for (uint32_t bucket = 0; bucket < probe->cells; bucket++) {
        uint64_t inside = 0;
        for (unsigned thread = 0; thread < search->threads; thread++)
            inside += counts_of(search, thread)[probe->first_cell + bucket];
        for (; target < targets + count && target->rank - before <= inside; target++) {
            uint64_t first = floor_of_bucket(probe, bucket);
            uint64_t last = TS_MIN(floor_of_bucket(probe, bucket + 1) - 1, probe->width);
            *target = (ts_target){probe->low + first, last - first, target->rank - before, inside};
        }
        before += inside;
    }
    return before == expected;
}

static bool read_set(ts_rank_search *search, size_t set) {
    ts_target *target = &search->targets[set * search->targets_per_set];
    const ts_target *end = target + search->targets_per_set;
    for (uint32_t i = search->first_probes[set]; i < search->first_probes[set + 1]; i++) {
        const ts_range_probe *probe = &search->probes[i];
        while (!target->width)
            target++;
        size_t count = 1;
        while (target + count < end && target[count].low == probe->low)
            count++;
        if (!(probe->keeps_values ? read_values(search, probe, target, count)
                                  : read_counts(search, probe, target, count)))
            return false;
        target += count;
    }
    return true;
}

bool ts_rank_search_end_round(ts_rank_search *search) {
    bool agrees = true;
    for (size_t set = 0; agrees && set < search->sets; set++)
        agrees = read_set(search, set);
    release_cells(search);
    return agrees;
}
