/* A column gives each distinct value of a block once, so a condition is tried once for each. */
#include "engine/query/arg_rows.h"

#include "engine/query/args_warnings.h"

tseek_status ts_read_arg(ts_reading *reading, const ts_selection *selection, const ts_event *event,
                         tseek_text key, ts_buffer *args, tseek_text *value) {
    const ts_reader *reader = reading->host->from.reader;
    args->size = 0;
    reading->wanted_arg = key;
    tseek_status status = reader->args ? reader->args(reading, event, args) : TSEEK_OK;
    reading->wanted_arg = (tseek_text){0};
    TS_TRY(status);
    TS_TRY(ts_buffer_status(args, reading->error));
    *value = args->size ? ts_buffer_text(args) : (tseek_text){0};
    if (args->size && value->bytes[0] == '{')
        *value = ts_arg_find(*value, key);
    return ts_keep_args_warnings(reading->host, selection);
}

bool ts_uses_arg_columns(const ts_plan *plan, const ts_selection *selection) {
    for (size_t key = 0; key < plan->arg_keys.count; key++)
        if (selection->arg_columns.items[key]->is_open)
            return true;
    return false;
}

static const ts_batch *batch_of(const ts_arg_rows *rows) {
    return &rows->reading->host->batch;
}

static uint32_t code_of(const ts_arg_rows *rows, size_t key, size_t row) {
    const ts_arg_block *block = &rows->blocks.items[key];
    if (!rows->selection->arg_columns.items[key]->is_open)
        return TS_ARG_NOT_STORED;
    return block->codes.count ? block->codes.items[row] : TS_ARG_ABSENT;
}

tseek_status ts_arg_rows_value(ts_arg_rows *rows, size_t key, size_t row, tseek_text *value) {
    uint32_t code = code_of(rows, key, row);
    if (code == TS_ARG_NOT_STORED) {
        ts_event event = ts_batch_event(batch_of(rows), row);
        return ts_read_arg(rows->reading, rows->selection, &event,
                           rows->plan->arg_keys.items[key].name, &rows->args, value);
    }
    *value = code == TS_ARG_ABSENT ? (tseek_text){0}
                                   : ts_arg_block_value(&rows->blocks.items[key], code);
    return TSEEK_OK;
}

static tseek_status load_block(ts_arg_rows *rows, size_t key, uint32_t position) {
    tseek_error *error = rows->reading->error;
    if (key == rows->blocks.count && !TS_PUSH(&rows->blocks, (ts_arg_block){0}))
        return ts_fail_memory(error);
    ts_arg_block *block = &rows->blocks.items[key];
    ts_arg_column *column = rows->selection->arg_columns.items[key];
    if (!column->is_open)
        return TSEEK_OK;
    TS_TRY(ts_arg_column_block(column, position, block, error));
    const ts_batch *batch = batch_of(rows);
    bool has_same_rows =
        block->own_rows == batch->count &&
        (!batch->ancestors || block->codes.count == batch->count + batch->ancestors);
    return !block->codes.count || has_same_rows ? TSEEK_OK
                                                : ts_fail_index_file(error, column->container.path);
}

static tseek_status test_row(ts_arg_rows *rows, size_t key, size_t row, bool *passes) {
    tseek_text value;
    TS_TRY(ts_arg_rows_value(rows, key, row, &value));
    *passes = false;
    return value.bytes ? ts_arg_key_passes(&rows->plan->arg_keys.items[key], value, &rows->scratch,
                                           passes, rows->reading->error)
                       : TSEEK_OK;
}

static tseek_status keep_by_key(ts_arg_rows *rows, size_t key, uint8_t *keep) {
    size_t values = rows->blocks.items[key].ends.count;
    if (!TS_RESERVE(&rows->matches, values + 1))
        return ts_fail_memory(rows->reading->error);
    uint8_t *matches = memset(rows->matches.items, TS_MATCH_UNKNOWN, values);
    const ts_batch *batch = batch_of(rows);
    for (size_t row = 0; row < batch->count + batch->ancestors; row++) {
        uint32_t code = keep[row] ? code_of(rows, key, row) : TS_ARG_ABSENT;
        bool is_stored = code < values, passes = is_stored && matches[code] == TS_YES;
        if (code == TS_ARG_NOT_STORED || (is_stored && matches[code] == TS_MATCH_UNKNOWN))
            TS_TRY(test_row(rows, key, row, &passes));
        if (is_stored)
            matches[code] = passes ? TS_YES : TS_NO;
        keep[row] = passes;
    }
    return TSEEK_OK;
}

tseek_status ts_arg_rows_load(ts_arg_rows *rows, const ts_plan *plan, const ts_selection *selection,
                              uint32_t block) {
    rows->plan = plan;
    rows->selection = selection;
    for (size_t key = 0; key < plan->arg_keys.count; key++)
        TS_TRY(load_block(rows, key, block));
    return TSEEK_OK;
}

tseek_status ts_arg_rows_filter(ts_arg_rows *rows, uint8_t *keep) {
    for (size_t key = 0; key < rows->plan->arg_keys.count; key++)
        if (rows->plan->arg_keys.items[key].conditions.count)
            TS_TRY(keep_by_key(rows, key, keep));
    return TSEEK_OK;
}

void ts_arg_rows_release(ts_arg_rows *rows) {
    for (size_t key = 0; key < rows->blocks.count; key++)
        ts_arg_block_release(&rows->blocks.items[key]);
    free(rows->blocks.items);
    free(rows->matches.items);
    ts_buffer_release(&rows->args);
    ts_buffer_release(&rows->scratch.decoded);
    ts_buffer_release(&rows->scratch.for_patterns);
}
