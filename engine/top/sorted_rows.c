/* The sorter compares its first 16 bytes fastest, so a measure takes only 8 of them and leaves the
 * rest to the key. The rare measure that does not fit is also written in full before the key. */
#include "engine/top/sorted_rows.h"

#include "engine/base/spill/key.h"

/* The greatest measure comes first, and a row without one last. */
#define TOO_GREAT UINT64_C(0)
#define TOO_SMALL (UINT64_MAX - 1)
#define NO_MEASURE UINT64_MAX

enum { WIDE_MEASURE_BYTES = 16 };

ts_int128 ts_figure_of(const ts_finished_row *row, ts_figure figure) {
    switch (figure) {
    case TS_COUNT:
        return row->count;
    case TS_TOTAL:
        return row->total;
    case TS_SELF:
        return row->self;
    case TS_LONGEST:
        return row->longest;
    case TS_SUM:
        return row->sum;
    default:
        return ts_has_mean(row) ? row->sum / row->count : 0;
    }
}

bool ts_measure_of(const ts_sorted_rows *order, const ts_finished_row *row, ts_int128 *measure) {
    const ts_ordering *ordering = order->ordering;
    if (ts_sorts_by_percentile(ordering)) {
        bool is_known = order->has_percentiles && row->count;
        *measure = is_known ? row->percentiles[ordering->sorted_by_percentile] : 0;
        return is_known;
    }
    *measure = ts_figure_of(row, ordering->sorted_by);
    return ordering->sorted_by != TS_MEAN || ts_has_mean(row);
}

tseek_status ts_sorted_rows_open(ts_sorted_rows *order, const char *folder, size_t budget,
                                 tseek_error *error) {
    size_t percentiles = order->has_percentiles ? order->ordering->percentile_count : 0;
    order->record_size = percentiles || order->has_spread
                             ? offsetof(ts_finished_row, percentiles) + 8 * percentiles
                             : offsetof(ts_finished_row, spread);
    order->prunes = order->limit <= budget / 8 / sizeof *order->best.items;
    return ts_sorter_open((ts_sorter_shape){.record_size = order->record_size,
                                            .key_words = 1,
                                            .has_text = true,
                                            .budget = budget - budget / 8,
                                            .folder = folder},
                          &order->sorter, error);
}

void ts_sorted_rows_release(ts_sorted_rows *order) {
    ts_sorter_close(order->sorter);
    free(order->best.items);
    ts_buffer_release(&order->text);
    *order = (ts_sorted_rows){0};
}

void ts_sorted_rows_place(const ts_sorted_rows *order, ts_finished_row *row) {
    ts_int128 measure;
    if (!ts_measure_of(order, row, &measure))
        row->place = NO_MEASURE;
    else if (measure >= INT64_MAX)
        row->place = TOO_GREAT;
    else
        row->place = measure <= INT64_MIN + 1 ? TOO_SMALL : ~ts_key_of_signed((int64_t)measure);
}

tseek_status ts_sorted_rows_count(ts_sorted_rows *order, const ts_finished_row *row,
                                  tseek_error *error) {
    order->totals.rows++;
    ts_add_wide(&order->totals.self, row->self);
    if (!order->prunes)
        return TSEEK_OK;
    ts_sort_entry entry = {.major = ~row->place};
    if (order->best.count == order->limit && entry.major <= order->best.items->major)
        return TSEEK_OK;
    return ts_greatest_add(&order->best, order->limit, entry) ? TSEEK_OK : ts_fail_memory(error);
}

static bool has_wide_measure(const ts_finished_row *row) {
    return row->place == TOO_GREAT || row->place == TOO_SMALL;
}

tseek_status ts_sorted_rows_add(ts_sorted_rows *order, const ts_finished_row *row, tseek_text key,
                                tseek_error *error) {
    if (order->take)
        return order->take(order->taker, row, key, error);
    if (TS_UNLIKELY(has_wide_measure(row))) {
        ts_int128 measure;
        ts_measure_of(order, row, &measure);
        order->text.size = 0;
        ts_key_put_number(&order->text, ~ts_key_of_signed(ts_wide(measure).high));
        ts_key_put_number(&order->text, ~ts_wide(measure).low);
        ts_put(&order->text, key.bytes, key.size);
        TS_TRY(ts_buffer_status(&order->text, error));
        key = ts_buffer_text(&order->text);
    }
    return ts_sorter_add_text(order->sorter, 0, row, key, error);
}

tseek_status ts_sorted_rows_next(ts_sorted_rows *order, const ts_finished_row **row,
                                 tseek_text *key, tseek_error *error) {
    const void *record;
    tseek_status status = ts_sorter_next(order->sorter, &record, key, error);
    if (status != TSEEK_OK)
        return status;
    *row = record;
    if (TS_UNLIKELY(has_wide_measure(*row)))
        *key = (tseek_text){key->bytes + WIDE_MEASURE_BYTES, key->size - WIDE_MEASURE_BYTES};
    return TSEEK_OK;
}
