/* TSEEK_COUNT. */
#include "engine/answers/result.h"

#include "engine/query/count.h"

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    (void)error;
    *(uint64_t *)result->state = query->limit;
    ts_add_column(result, "count", TSEEK_INT128, 0);
    return TSEEK_OK;
}

/* It is the number of rows that TSEEK_EVENTS would give, so a limit caps it. */
static tseek_status fill(tseek_result *result, tseek_error *error) {
    uint64_t limit = *(const uint64_t *)result->state;
    ts_int128 count;
    TS_TRY(ts_count(&result->plan, &count, error));
    ts_set_wide(result, result->columns.items[0], ts_wide(limit && count > limit ? limit : count));
    result->rows++;
    return TSEEK_END;
}

const ts_answer ts_answer_count = {sizeof(uint64_t), start, fill, NULL};
