/* Two sorters do the work, so any number of rows fits the memory. The first brings together what
 * all runs gave for one key, and the second orders the joined rows. */
#include "engine/diff/comparison.h"

#include "engine/base/hash.h"
#include "engine/base/text.h"

/* What one run gave for a key. */
typedef struct __attribute__((packed, aligned(8))) {
    uint64_t hash; /* of the key; comparing it is cheaper than comparing keys */
    ts_int128 value, count;
    uint32_t side, lacks_value;
} side_row;

typedef struct {
    uint64_t order[3];
    ts_compared_row row;
} ordered_row;

static tseek_status open_sorter(const ts_plan *plan, size_t record_size, size_t key_words,
                                ts_share share, ts_sorter **sorter, tseek_error *error) {
    return ts_sorter_open((ts_sorter_shape){.record_size = record_size,
                                            .key_words = key_words,
                                            .has_text = true,
                                            .budget = ts_plan_share(plan, share),
                                            .folder = ts_plan_spill_folder(plan)},
                          sorter, error);
}

tseek_status ts_comparison_open(ts_comparison *comparison, const ts_plan *plan,
                                const ts_ordering *ordering, tseek_error *error) {
    *comparison = (ts_comparison){.plan = plan, .compares_counts = ordering->sorted_by == TS_COUNT};
    TS_TRY(open_sorter(plan, sizeof(side_row), 1, TS_SHARE_DIFF_SIDES, &comparison->sides, error));
    return open_sorter(plan, sizeof(ordered_row), 3, TS_SHARE_DIFF_ROWS, &comparison->ordered,
                       error);
}

void ts_comparison_close(ts_comparison *comparison) {
    ts_sorter_close(comparison->sides);
    ts_sorter_close(comparison->ordered);
}

tseek_status ts_comparison_add_run(ts_comparison *comparison, ts_side side, ts_top *top,
                                   const ts_plan *plan, tseek_error *error) {
    TS_TRY(ts_top_run(top, plan, 0, error));
    comparison->runs[side]++;
    ts_top_row row;
    tseek_status status;
    while ((status = ts_top_next(top, &row, error)) == TSEEK_OK) {
        side_row record = {.hash = ts_hash(row.key, 0),
                           .value = row.has_measure ? row.measure : 0,
                           .count = row.figures[TS_COUNT],
                           .side = side,
                           .lacks_value = !row.has_measure};
        TS_TRY(ts_sorter_add_text(comparison->sides, 0, &record, row.key, error));
        TS_TRY(ts_plan_poll(plan, ++comparison->rows_added[side], error));
    }
    return status < 0 ? status : TSEEK_OK;
}

typedef struct {
    ts_comparison *comparison;
    ts_compared_row_visitor *visit;
    void *context;
    ts_buffer key;
    ts_compared_row row; /* with sums for its values, until it ends */
} joining;

static tseek_status end_row(joining *join, tseek_error *error) {
    ts_comparison *comparison = join->comparison;
    ordered_row record = {.row = join->row};
    for (ts_side side = 0; side < TS_SIDES; side++)
        record.row.values[side] =
            join->row.values[side] * comparison->scale / comparison->runs[side];
    ts_int128 change = ts_change_of(&record.row);
    ts_uint128 size = record.row.lacks_values ? 0 : (ts_uint128)(change < 0 ? -change : change);
    record.order[0] = record.row.lacks_values;
    record.order[1] = ~(uint64_t)(size >> 64);
    record.order[2] = ~(uint64_t)size;
    TS_TRY(join->visit(join->context, &record.row, error));
    TS_TRY(ts_sorter_add_text(comparison->ordered, 0, &record, ts_buffer_text(&join->key), error));
    comparison->rows++;
    join->row = (ts_compared_row){0};
    join->key.size = 0;
    return TSEEK_OK;
}

static tseek_status join_rows(joining *join, tseek_error *error) {
    for (uint64_t taken = 1;; taken++) {
        const void *next;
        tseek_text key;
        tseek_status status = ts_sorter_next(join->comparison->sides, &next, &key, error);
        TS_TRY(status);
        if (join->key.size &&
            (status == TSEEK_END || !ts_text_equal(key, ts_buffer_text(&join->key))))
            TS_TRY(end_row(join, error));
        if (status == TSEEK_END)
            return TSEEK_OK;
        TS_ASSERT(key.size);
        if (!join->key.size)
            ts_put(&join->key, key.bytes, key.size);
        TS_TRY(ts_buffer_status(&join->key, error));
        const side_row *part = next;
        join->row.values[part->side] += part->value;
        join->row.counts[part->side] += part->count;
        join->row.is_on[part->side] = true;
        join->row.lacks_values |= part->lacks_value;
        TS_TRY(ts_plan_poll(join->comparison->plan, taken, error));
    }
}

tseek_status ts_comparison_join(ts_comparison *comparison, ts_compared_row_visitor *visit,
                                void *context, tseek_error *error) {
    const uint64_t *runs = comparison->runs;
    TS_ASSERT(runs[TS_BEFORE] && runs[TS_AFTER]);
    comparison->scale =
        comparison->compares_counts ? (ts_int128)runs[TS_BEFORE] * runs[TS_AFTER] : 1;
    joining join = {.comparison = comparison, .visit = visit, .context = context};
    tseek_status status = join_rows(&join, error);
    ts_buffer_release(&join.key);
    ts_sorter_close(comparison->sides);
    comparison->sides = NULL;
    return status;
}

tseek_status ts_comparison_next(ts_comparison *comparison, ts_compared_row *row, tseek_text *key,
                                tseek_error *error) {
    const void *next;
    tseek_status status = ts_sorter_next(comparison->ordered, &next, key, error);
    if (status == TSEEK_OK)
        *row = ((const ordered_row *)next)->row;
    return status;
}
