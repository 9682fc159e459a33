/* The partial sums of a row come from their sorter together: those of each member in turn, and then
 * any durations from the shortest. So a row is complete when the key changes. */
#include "engine/top/merging.h"

#include "engine/base/text.h"
#include "engine/top/spelling.h"

static ts_int128 difference(ts_int128 a, ts_int128 b) {
    return (ts_int128)((ts_uint128)a - (ts_uint128)b);
}

static ts_int128 self_of(const ts_ordering *ordering, const ts_row_sums *sums) {
    ts_int128 self = difference(sums->all.sum, sums->all.children);
    return ordering->signed_self ? self : TS_MAX(self, 0);
}

static void set_figures(ts_finished_row *row, const ts_ordering *ordering, const ts_row_sums *sums,
                        ts_uint128 count, bool has_samples) {
    row->count = (ts_int128)count;
    row->total = difference(sums->all.sum, sums->nested);
    row->self = self_of(ordering, sums);
    row->sum = sums->all.sum;
    row->longest = sums->all.longest;
    row->has_samples = has_samples;
}

/* ---- A table that holds all ---- */

static void read_row(const ts_row_table *table, uint32_t position, const ts_sorted_rows *order,
                     ts_finished_row *row) {
    const ts_row_sums *sums = &table->sums.items[position];
    set_figures(row, order->ordering, sums, sums->all.count,
                table->rows.items[position].last_stack);
    ts_sorted_rows_place(order, row);
}

static tseek_status add_rows(ts_row_table *table, const ts_name_ranks *ranks, ts_sorted_rows *order,
                             ts_buffer *key, tseek_error *error) {
    ts_finished_row row = {0};
    for (uint32_t i = 0; i < table->rows.count; i++) {
        read_row(table, i, order, &row);
        TS_TRY(ts_sorted_rows_count(order, &row, error));
    }
    for (uint32_t i = 0, added = 0; i < table->rows.count; i++) {
        read_row(table, i, order, &row);
        if (!ts_sorted_rows_may_give(order, &row))
            continue;
        TS_TRY(ts_plan_poll(table->filter.plan, ++added, error));
        key->size = 0;
        TS_TRY(ts_spell_row(table, ranks, i, key, error));
        TS_TRY(ts_sorted_rows_add(order, &row, ts_buffer_text(key), error));
    }
    return TSEEK_OK;
}

tseek_status ts_rows_of_table(ts_row_table *table, const ts_name_ranks *ranks,
                              ts_sorted_rows *order, tseek_error *error) {
    ts_buffer key = {0};
    tseek_status status = add_rows(table, ranks, order, &key, error);
    ts_buffer_release(&key);
    return status;
}

/* ---- Partial sums ---- */

/* The row being added up. */
typedef struct {
    ts_sorted_rows *order;
    ts_members *members;
    ts_buffer key, member;
    ts_row_sums sums, member_sums;
    bool has_samples;
    ts_uint128 count, shorter; /* all its events, and those whose durations have come */
    ts_spreading spread;
    ts_finished_row row;
} group;

static void add_duration(group *open, int64_t dur, uint64_t events) {
    const ts_ordering *ordering = open->order->ordering;
    for (size_t i = 0; i < ordering->percentile_count; i++)
        if (open->shorter < ts_nearest_rank(open->count, ordering->percentiles[i]))
            open->row.percentiles[i] = dur;
    open->shorter += events;
}

static tseek_status close_member(group *open, tseek_error *error) {
    const ts_ordering *ordering = open->order->ordering;
    const ts_row_sums *sums = &open->member_sums;
    ts_int128 time = ordering->sorted_by == TS_TOTAL ? difference(sums->all.sum, sums->nested)
                                                     : self_of(ordering, sums);
    TS_TRY(ts_buffer_status(&open->member, error));
    TS_TRY(ts_spread_add(&open->spread, open->members, ts_buffer_text(&open->member), time, error));
    open->member.size = 0;
    open->member_sums = (ts_row_sums){0};
    return TSEEK_OK;
}

static tseek_status add_to_member(group *open, tseek_text member, const ts_row_sums *sums,
                                  tseek_error *error) {
    if (open->member.size && !ts_text_equal(member, ts_buffer_text(&open->member)))
        TS_TRY(close_member(open, error));
    if (!open->member.size)
        ts_put(&open->member, member.bytes, member.size);
    ts_row_sums_add(&open->member_sums, sums);
    return TSEEK_OK;
}

static tseek_status close_group(group *open, tseek_error *error) {
    if (open->members) {
        TS_TRY(close_member(open, error));
        open->row.spread = ts_spread_end(&open->spread, open->members);
    }
    set_figures(&open->row, open->order->ordering, &open->sums, open->count, open->has_samples);
    ts_sorted_rows_place(open->order, &open->row);
    TS_TRY(ts_sorted_rows_count(open->order, &open->row, error));
    if (ts_sorted_rows_may_give(open->order, &open->row))
        TS_TRY(ts_sorted_rows_add(open->order, &open->row, ts_buffer_text(&open->key), error));
    open->key.size = 0;
    open->sums = (ts_row_sums){0};
    open->has_samples = false;
    open->count = open->shorter = 0;
    return TSEEK_OK;
}

static tseek_status add_partial_sum(group *open, const ts_partial_sum *partial, tseek_text text,
                                    tseek_error *error) {
    tseek_text key = {text.bytes, partial->key_size};
    if (open->key.size && !ts_text_equal(key, ts_buffer_text(&open->key)))
        TS_TRY(close_group(open, error));
    if (!open->key.size)
        ts_put(&open->key, key.bytes, key.size);
    TS_TRY(ts_buffer_status(&open->key, error));
    if (text.size > key.size) {
        tseek_text rest = {text.bytes + key.size + 1, text.size - key.size - 1};
        if (text.bytes[key.size] == TS_DURATION_FOLLOWS) {
            ts_cursor dur = ts_cursor_over(rest);
            add_duration(open, (int64_t)ts_key_take_number(&dur), partial->sums.all.count);
            return TSEEK_OK;
        }
        TS_TRY(add_to_member(open, rest, &partial->sums, error));
    }
    ts_row_sums_add(&open->sums, &partial->sums);
    open->count += partial->sums.all.count;
    open->has_samples |= partial->has_samples;
    return TSEEK_OK;
}

static tseek_status add_up(const ts_accumulators *sums, group *open, tseek_error *error) {
    for (uint64_t taken = 1;; taken++) {
        const void *record;
        tseek_text text;
        tseek_status status = ts_sorter_next(sums->partial_sums, &record, &text, error);
        if (status != TSEEK_OK)
            return status == TSEEK_END && open->key.size ? close_group(open, error) : status;
        TS_TRY(ts_plan_poll(sums->plan, taken, error));
        ts_partial_sum partial;
        memcpy(&partial, record, sizeof partial);
        TS_TRY(add_partial_sum(open, &partial, text, error));
    }
}

tseek_status ts_rows_of_partial_sums(const ts_accumulators *sums, ts_members *members,
                                     ts_sorted_rows *order, tseek_error *error) {
    group open = {.order = order, .members = members};
    tseek_status status = add_up(sums, &open, error);
    ts_buffer_release(&open.key);
    ts_buffer_release(&open.member);
    return status < 0 ? status : TSEEK_OK;
}
