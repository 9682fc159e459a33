/* Sorts the rows of `counters` by a figure that may be an integer in one row and a double in the
 * next. The key is the nearest double, and then what an integer differs from that by. Rounding
 * keeps order, so the two words order all numbers exactly. */
#include "engine/counters/ranking.h"

static const char *const figure_names[] = {
    [TS_BY_RATE] = "rate", [TS_BY_DELTA] = "delta", [TS_BY_MAX] = "max"};

typedef struct {
    uint64_t order[2];
    uint64_t trace;
    uint8_t row[sizeof(ts_counter_row)]; /* as bytes, since the sorter aligns to 8 only */
} ranked_row;

tseek_status ts_counter_ranking_open(ts_counter_ranking *ranking, const ts_plan *plan,
                                     const tseek_query *query, tseek_error *error) {
    *ranking = (ts_counter_ranking){.least_first = query->flags & TSEEK_QUERY_REVERSE};
    if (!query->sort)
        return ranking->least_first
                   ? ts_fail(error, TSEEK_E_USAGE, "`reverse` needs `sort`: rate, delta or max")
                   : TSEEK_OK;
    while (strcmp(query->sort, figure_names[ranking->figure]) != 0)
        if (++ranking->figure == TS_COUNT_OF(figure_names))
            return ts_fail(error, TSEEK_E_USAGE,
                           "counters are sorted by rate, delta or max, not \"%s\"", query->sort);
    size_t budget = ts_plan_share(plan, TS_SHARE_COUNTERS_RANKING);
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(ranked_row),
                                            .key_words = 2,
                                            .budget = budget,
                                            .folder = ts_plan_spill_folder(plan)},
                          &ranking->sorter, error);
}

/* A word that orders as the double does. Only NaN would give 0 or UINT64_MAX. */
static uint64_t key_of_real(double real) {
    uint64_t bits;
    real = real == 0 ? 0 : real; /* -0 is equal to 0 */
    memcpy(&bits, &real, sizeof bits);
    return signbit(real) ? ~bits : ts_key_of_signed((int64_t)bits);
}

tseek_status ts_counter_ranking_add(ts_counter_ranking *ranking, uint32_t trace,
                                    const ts_counter_row *row, tseek_error *error) {
    ts_number figure = ranking->figure == TS_BY_RATE    ? ts_number_of_real(row->rate)
                       : ranking->figure == TS_BY_DELTA ? row->delta
                                                        : row->max;
    ranked_row record = {.order = {UINT64_MAX, UINT64_MAX}, .trace = trace};
    if (figure.type != TS_NO_NUMBER) {
        uint64_t flip = ranking->least_first ? 0 : UINT64_MAX;
        ts_int128 rest = figure.type == TS_INTEGER ? figure.integer - (ts_int128)figure.real : 0;
        record.order[0] = key_of_real(figure.real) ^ flip;
        record.order[1] = ts_key_of_signed((int64_t)rest) ^ flip;
    }
    memcpy(record.row, row, sizeof *row);
    return ts_sorter_add(ranking->sorter, 0, &record, error);
}

tseek_status ts_counter_ranking_next(ts_counter_ranking *ranking, uint32_t *trace,
                                     ts_counter_row *row, tseek_error *error) {
    const void *next;
    tseek_status status = ts_sorter_next(ranking->sorter, &next, NULL, error);
    if (status != TSEEK_OK)
        return status;
    const ranked_row *record = next;
    *trace = (uint32_t)record->trace;
    memcpy(row, record->row, sizeof *row);
    return TSEEK_OK;
}

void ts_counter_ranking_close(ts_counter_ranking *ranking) {
    ts_sorter_close(ranking->sorter);
}
