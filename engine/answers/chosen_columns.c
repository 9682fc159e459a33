/* Picks the columns that a query names from those that its answer has made. */
#include "engine/answers/chosen_columns.h"

#include "engine/base/text.h"
#include "engine/planner/suggest.h"

tseek_status ts_refuse_column(const char *typed, tseek_strings offered, tseek_error *error) {
    ts_buffer message = {0};
    ts_put_format(&message, "there is no column \"%.200s\" among", typed);
    for (size_t i = 0; i < offered.count; i++)
        ts_put_format(&message, "%s %s", i ? "," : "", offered.items[i]);
    ts_put_format(&message, "%s", ts_suggest_word(offered, typed).text);
    tseek_status status = ts_buffer_status(&message, error);
    if (status >= 0)
        status = ts_fail(error, TSEEK_E_USAGE, "%s", message.data);
    ts_buffer_release(&message);
    return status;
}

static tseek_status refuse(const tseek_result *result, const char *typed, tseek_error *error) {
    const char **names = calloc(result->columns.count + 1, sizeof *names);
    if (!names)
        return ts_fail_memory(error);
    for (size_t i = 0; i < result->columns.count; i++)
        names[i] = result->columns.items[i]->name;
    tseek_status status =
        ts_refuse_column(typed, (tseek_strings){names, result->columns.count}, error);
    free((void *)names);
    return status;
}

static tseek_status show(tseek_result *result, const char *name, tseek_error *error) {
    if (tseek_column_named(result, name))
        return ts_fail(error, TSEEK_E_USAGE, "the column \"%s\" is named twice", name);
    for (size_t i = 0; i < result->columns.count; i++) {
        tseek_column *column = result->columns.items[i];
        if (strcmp(column->name, name) != 0)
            continue;
        column->traits &= ~(uint32_t)TSEEK_COLUMN_SPARSE; /* what a row lacks is null */
        return TS_PUSH(&result->shown, column) ? TSEEK_OK : ts_fail_memory(error);
    }
    return refuse(result, name, error);
}

tseek_status ts_choose_columns(tseek_result *result, tseek_strings names, tseek_error *error) {
    for (size_t i = 0; i < names.count; i++)
        TS_TRY(show(result, names.items[i], error));
    for (size_t i = 0; !names.count && i < result->columns.count; i++)
        if (!TS_PUSH(&result->shown, result->columns.items[i]))
            return ts_fail_memory(error);
    return TSEEK_OK;
}
