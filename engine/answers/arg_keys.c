/* TSEEK_ARG_KEYS: a row for each top-level key in the args of the selected events. */
#include "engine/answers/result.h"

#include "engine/args/census.h"
#include "engine/base/text.h"
#include "engine/query/block_loader.h"

typedef struct {
    tseek_column *key, *events, *type, *example;
    ts_sorter *keys;
    ts_block_loader loader;
    ts_buffer args;
} arg_keys;

static tseek_status start(tseek_result *result, const tseek_query *query, tseek_error *error) {
    (void)query, (void)error;
    arg_keys *out = result->state;
    out->key = ts_add_column(result, "key", TSEEK_TEXT, 0);
    out->events = ts_add_column(result, "events", TSEEK_INT64, 0);
    out->type = ts_add_column(result, "type", TSEEK_TEXT, TSEEK_COLUMN_LABEL);
    out->example = ts_add_column(result, "example", TSEEK_JSON, 0);
    ts_loader_init(&out->loader, &result->plan, 0);
    return TSEEK_OK;
}

static const char *name_of_types(unsigned json_types) {
    static const char *const names[] = {
        [TS_JSON_NULL] = "null",     [TS_JSON_BOOLEAN] = "boolean", [TS_JSON_NUMBER] = "number",
        [TS_JSON_STRING] = "string", [TS_JSON_ARRAY] = "array",     [TS_JSON_OBJECT] = "object",
    };
    unsigned type = ts_log2(json_types);
    return json_types == 1U << type ? names[type] : "mixed";
}

static tseek_status add_row(tseek_result *result, const ts_key_tally *tally, tseek_text key,
                            tseek_error *error) {
    arg_keys *out = result->state;
    ts_loader_bind(&out->loader, &result->plan.selections[tally->example_selection], error);
    tseek_text example;
    TS_TRY(ts_read_event_arg(&out->loader, &tally->example, key, &out->args, &example));
    if (!example.bytes)
        return ts_fail_index(error);
    TS_TRY(ts_set_copy(result, out->key, key, error));
    ts_set_int(result, out->events, (int64_t)tally->events);
    ts_set_text(result, out->type, ts_text_of(name_of_types(tally->json_types)));
    return ts_set_copy(result, out->example, example, error);
}

static tseek_status fill(tseek_result *result, tseek_error *error) {
    arg_keys *out = result->state;
    if (!out->keys)
        TS_TRY(ts_count_arg_keys(&result->plan, &out->keys, error));
    for (; ts_result_has_room(result); result->rows++) {
        const void *tally;
        tseek_text key;
        tseek_status status = ts_sorter_next(out->keys, &tally, &key, error);
        if (status != TSEEK_OK)
            return status;
        TS_TRY(add_row(result, tally, key, error));
    }
    return TSEEK_OK;
}

static void release(void *state) {
    arg_keys *out = state;
    ts_sorter_close(out->keys);
    ts_loader_release(&out->loader);
    ts_buffer_release(&out->args);
}

const ts_answer ts_answer_arg_keys = {
    .state_size = sizeof(arg_keys), .start = start, .fill = fill, .release = release};
