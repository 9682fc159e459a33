/* TSEEK_EVENTS. */
#include "engine/answers/event_columns.h"
#include "engine/answers/event_keys.h"
#include "engine/listing/listing.h"
#include "engine/lookup/lookup.h"

typedef struct {
    ts_lookup lookup;
    ts_listing listing; /* open only if the look-up has declined */
    ts_event_columns columns;
} events;

tseek_status ts_restart_events(tseek_result *result, const tseek_query *query, tseek_error *error) {
    events *out = result->state;
    if (out->lookup.stage == TS_LOOKUP_DECLINED)
        ts_listing_close(&out->listing);
    ts_loader_begin_question(&out->columns.details);
    return ts_lookup_ask(&out->lookup, query, error);
}

static tseek_status start_events(tseek_result *result, const tseek_query *query,
                                 tseek_error *error) {
    events *out = result->state;
    bool by_duration = query->sort && strcmp(query->sort, "dur") == 0;
    if (query->sort && !by_duration && strcmp(query->sort, "start") != 0)
        return ts_fail(error, TSEEK_E_USAGE, "events are sorted by start or dur, not \"%s\"",
                       query->sort);
    result->labels_stay = true;
    TS_TRY(ts_event_columns_open(&out->columns, result, query, error));
    ts_lookup_init(&out->lookup, &result->plan, by_duration ? TS_BY_DURATION : TS_BY_START);
    return ts_restart_events(result, query, error);
}

static tseek_status next_row(void *context, const ts_listed **row, uint64_t *line,
                             tseek_error *error) {
    events *out = context;
    *line = 0;
    if (out->lookup.stage == TS_LOOKUP_DECLINED)
        return ts_listing_next(&out->listing, row, error);
    const ts_found_row *found;
    tseek_status status = ts_lookup_next(&out->lookup, &found, error);
    if (status != TSEEK_OK)
        return status;
    *row = found->row;
    *line = out->lookup.has_moments ? found->line : 0;
    return TSEEK_OK;
}

static bool has_args(const events *out) {
    return out->columns.args.sweep.keys.count;
}

static tseek_status begin_rows(events *out, const ts_plan *plan, tseek_error *error) {
    ts_lookup *lookup = &out->lookup;
    TS_TRY(ts_lookup_begin(lookup, error));
    bool is_listing = lookup->stage == TS_LOOKUP_DECLINED;
    size_t args_budget =
        ts_plan_share(plan, is_listing ? TS_SHARE_LISTING_ARGS : TS_SHARE_LOOK_UP_ARGS);
    if (has_args(out))
        ts_args_ahead_begin(&out->columns.args, next_row, out, lookup->limit, args_budget);
    if (!is_listing)
        return TSEEK_OK;
    TS_TRY(ts_listing_open(&out->listing, plan,
                           lookup->ordering.reverse ? TS_SHORTEST_FIRST : lookup->ordering.by,
                           lookup->limit == UINT64_MAX ? 0 : lookup->limit, error));
    out->listing.merge.budget -= has_args(out) ? args_budget : 0;
    out->listing.merge.needs = out->columns.needs;
    return TSEEK_OK;
}

static tseek_status add_ready_rows(tseek_result *result, tseek_error *error) {
    events *out = result->state;
    while (ts_result_has_room(result)) {
        size_t before = result->rows;
        ts_merged_rows rows;
        TS_TRY(ts_listing_peek(&out->listing, result->room - before, &rows, error));
        if (!rows.count)
            break;
        TS_TRY(ts_event_columns_add(&out->columns, rows, error));
        ts_listing_skip(&out->listing, result->rows - before);
    }
    return TSEEK_OK;
}

static tseek_status fill_without_args(tseek_result *result, tseek_error *error) {
    events *out = result->state;
    while (ts_result_has_room(result)) {
        if (out->lookup.stage == TS_LOOKUP_DECLINED)
            TS_TRY(add_ready_rows(result, error));
        if (!ts_result_has_room(result))
            break;
        const ts_listed *row;
        uint64_t line;
        tseek_status status = next_row(out, &row, &line, error);
        if (status != TSEEK_OK)
            return status;
        TS_TRY(ts_event_columns_add_row(&out->columns, row, line, (tseek_text){0}, error));
    }
    return TSEEK_OK;
}

static tseek_status fill_with_args(tseek_result *result, tseek_error *error) {
    events *out = result->state;
    while (ts_result_has_room(result)) {
        const ts_held_row *row;
        tseek_text args;
        tseek_status status = ts_args_ahead_next(&out->columns.args, &row, &args, error);
        if (status != TSEEK_OK)
            return status;
        TS_TRY(ts_event_columns_add_row(&out->columns, &row->listed, row->line, args, error));
    }
    return TSEEK_OK;
}

static tseek_status fill_events(tseek_result *result, tseek_error *error) {
    events *out = result->state;
    if (out->lookup.stage == TS_LOOKUP_UNBEGUN)
        TS_TRY(begin_rows(out, &result->plan, error));
    return has_args(out) ? fill_with_args(result, error) : fill_without_args(result, error);
}

static void release_events(void *state) {
    events *out = state;
    ts_listing_close(&out->listing);
    ts_lookup_release(&out->lookup);
    ts_event_columns_release(&out->columns);
}

const ts_answer ts_answer_events = {sizeof(events), start_events, fill_events, release_events};

bool ts_give_label_keys(tseek_result *result, const tseek_column *column) {
    events *out = result->state;
    return result->answer == &ts_answer_events && ts_event_columns_give_keys(&out->columns, column);
}

tseek_status ts_text_of_label_key(tseek_result *result, const tseek_column *column, uint64_t key,
                                  tseek_text *text, tseek_error *error) {
    events *out = result->state;
    return ts_event_columns_text(&out->columns, column, key, text, error);
}
