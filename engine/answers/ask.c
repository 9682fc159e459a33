/* The life of a result: asking, moving from batch to batch, and closing. */
#include "engine/answers/chosen_columns.h"
#include "engine/answers/diagnosis.h"
#include "engine/answers/lost_rows.h"
#include "engine/args/columns.h"
#include "engine/base/text.h"
#include "engine/planner/args.h"
#include "engine/planner/planner.h"
#include "engine/planner/query_check.h"
#include "engine/planner/window.h"
#include "engine/query/args_warnings.h"
#include "engine/trace/watch.h"

static const ts_answer *const answers[] = {
    [TSEEK_INFO] = &ts_answer_info,
    [TSEEK_TRACKS] = &ts_answer_tracks,
    [TSEEK_NAMES] = &ts_answer_names,
    [TSEEK_EVENTS] = &ts_answer_events,
    [TSEEK_COUNT] = &ts_answer_count,
    [TSEEK_VERIFY] = &ts_answer_verify,
    [TSEEK_TOP] = &ts_answer_top,
    [TSEEK_SLICE] = &ts_answer_slice,
    [TSEEK_COUNTERS] = &ts_answer_counters,
    [TSEEK_DECODE] = &ts_answer_decode,
    [TSEEK_OVERVIEW] = &ts_answer_overview,
    [TSEEK_ARG_KEYS] = &ts_answer_arg_keys,
    [TSEEK_BUSY] = &ts_answer_busy,
    [TSEEK_GAPS] = &ts_answer_gaps,
    [TSEEK_HISTOGRAM] = &ts_answer_histogram,
    [TSEEK_DIFF] = &ts_answer_diff,
    [TSEEK_CALL_TREE] = &ts_answer_call_tree,
};

/* The questions that go through their blocks once, while their rows are taken. The others report
 * each part of their work themselves. */
static const char *const tasks[TS_COUNT_OF(answers)] = {
    [TSEEK_EVENTS] = "listing events",     [TSEEK_SLICE] = "cutting the slice",
    [TSEEK_COUNTERS] = "reading counters", [TSEEK_OVERVIEW] = "drawing events",
    [TSEEK_DECODE] = "decoding events",
};

static tseek_status note_window(tseek_result *result, const tseek_query *query,
                                tseek_error *error) {
    result->window_note.size = 0;
    ts_describe_missed_window(&result->plan, query, &result->window_note);
    return ts_buffer_status(&result->window_note, error);
}

/* Sums over whole traces, or over a span of each, are the same however the traces are lined up. */
static tseek_status note_traces_apart(tseek_result *result, tseek_question question,
                                      const tseek_query *query, tseek_error *error) {
    bool shows_axis =
        question == TSEEK_EVENTS || question == TSEEK_SLICE || question == TSEEK_OVERVIEW;
    bool takes_times = query->from.anchor || query->to.anchor || query->length || query->every ||
                       query->after.anchor || query->before.anchor || query->moments;
    bool lie_apart =
        result->plan.trace->lie_apart || (query->baseline && query->baseline->lie_apart);
    if (!lie_apart || !(shows_axis || takes_times))
        return TSEEK_OK;
    return ts_note(&result->notes, error,
                   "the traces' time ranges do not meet; set `align` to start to line them up");
}

static tseek_status start(tseek_result *result, tseek_question question, const tseek_query *given,
                          tseek_error *error) {
    if ((size_t)question >= TS_COUNT_OF(answers) || !answers[question])
        return ts_fail(error, TSEEK_E_USAGE, "there is no question %d in this release", question);
    tseek_query query;
    TS_TRY(ts_copy_sized(&query, sizeof query, given, "tseek_query", error));
    result->rows_left = query.limit ? query.limit : UINT64_MAX;
    TS_TRY(ts_check_query(question, &query, error));
    TS_TRY(ts_plan_make(&result->plan, &query, error));
    TS_TRY(note_window(result, &query, error));
    TS_TRY(note_traces_apart(result, question, &query, error));
    result->question = question;
    result->first_query = query;
    if (query.flags & TSEEK_QUERY_EXPLAIN_EMPTY)
        TS_TRY(ts_empty_answer_prepare(&result->if_empty, question, &query, error));
    if (!(result->state = calloc(1, answers[question]->state_size)))
        return ts_fail_memory(error);
    result->answer = answers[question];
    if (tasks[question])
        ts_progress_begin_blocks(&result->task, &result->plan, tasks[question]);
    size_t keys_of_filters = result->plan.arg_keys.count;
    TS_TRY(result->answer->start(result, &query, error));
    for (size_t key = keys_of_filters; key < result->plan.arg_keys.count; key++)
        TS_TRY(ts_note_if_key_is_unknown(&result->plan, key, error));
    return result->column_failed ? ts_fail_memory(error)
                                 : ts_choose_columns(result, query.columns, error);
}

tseek_status ts_result_diagnose(const tseek_result *result, tseek_status status,
                                tseek_error *error) {
    return status >= 0 || result->is_diagnosed ? status
                                               : ts_diagnose(result->plan.trace, status, error);
}

tseek_status ts_arg_types_of_column(const tseek_result *result, const tseek_column *column,
                                    unsigned *types, tseek_error *error) {
    const tseek_trace *trace = result->plan.trace;
    tseek_text key = ts_text_of(column->name);
    *types = 0;
    if (result->answer != &ts_answer_events || !ts_text_take_prefix(&key, ts_text_of("arg:")))
        return TSEEK_OK;
    TS_TRY(ts_watch_before_reading(trace, error));
    return ts_result_diagnose(result, ts_arg_types(&result->plan, key, types, error), error);
}

tseek_status tseek_ask(const tseek_trace *trace, tseek_question question, const tseek_query *query,
                       tseek_result **out, tseek_error **error) {
    tseek_error cause;
    tseek_result *result = *out = calloc(1, sizeof *result);
    if (!result)
        return ts_error_export(ts_fail_memory(&cause), &cause, error);
    ((tseek_trace *)trace)->results++;
    result->plan = (ts_plan){.trace = trace, .notes = &result->notes, .work = &result->work};
    tseek_status status = ts_watch_before_reading(trace, &cause);
    if (status >= 0 && (status = start(result, question, query, &cause)) < 0)
        status = ts_result_diagnose(result, status, &cause);
    if (status < 0) {
        tseek_result_close(result);
        *out = NULL;
    }
    return ts_error_export(status, &cause, error);
}

static tseek_status restart(tseek_result *result, const tseek_query *given, tseek_error *error) {
    if (result->question != TSEEK_EVENTS && result->question != TSEEK_COUNT)
        return ts_fail(error, TSEEK_E_USAGE, "only events and their count can be asked again");
    tseek_query query;
    TS_TRY(ts_copy_sized(&query, sizeof query, given, "tseek_query", error));
    TS_TRY(ts_check_query_again(result->question, &result->first_query, &query, error));
    result->rows_left = query.limit ? query.limit : UINT64_MAX;
    ts_empty_answer_withdraw(&result->if_empty, &result->notes);
    result->work.blocks_decoded = result->work.bytes_decoded = 0;
    result->task.done = result->task.total = 0;
    /* Only following reads a file here. Otherwise tseek_next() is the first to look at the files.
     */
    if (result->plan.filters & TS_FILTER_FOLLOW)
        TS_TRY(ts_watch_before_reading(result->plan.trace, error));
    tseek_status status = ts_plan_move(&result->plan, &query, error);
    if (status < 0)
        return ts_result_diagnose(result, status, error);
    TS_TRY(note_window(result, &query, error));
    return (result->question == TSEEK_EVENTS ? ts_restart_events : ts_restart_count)(result, &query,
                                                                                     error);
}

tseek_status tseek_ask_again(tseek_result *result, const tseek_query *query, tseek_error **error) {
    if (result->status >= 0)
        result->status = restart(result, query, &result->error);
    return ts_error_export(result->status, &result->error, error);
}

static tseek_status explain_no_rows(tseek_result *result) {
    TS_TRY(ts_empty_answer_explain(&result->if_empty, &result->plan, &result->error));
    return TSEEK_END;
}

/* A question about one of thousands of traces should not look at all their files. */
static tseek_status watch_traces_read(const ts_plan *plan, tseek_error *error) {
    if (ts_plan_traces_selected(plan) == plan->count)
        return ts_watch_after_reading(plan->trace, error);
    for (uint32_t i = 0; i < plan->count; i++)
        if (!plan->selections[i].is_left_out)
            TS_TRY(ts_watch_one_after_reading(plan->selections[i].recording, error));
    return TSEEK_OK;
}

static tseek_status next_batch(tseek_result *result) {
    const tseek_trace *trace = result->plan.trace;
    result->room = TS_MIN(TS_RESULT_ROWS, result->rows_left);
    tseek_status status = result->answer->fill(result, &result->error);
    result->gave_rows |= result->rows != 0;
    if (status == TSEEK_END && !result->gave_rows && !result->window_note.size)
        status = explain_no_rows(result);
    if (status < 0)
        return ts_result_diagnose(result, status, &result->error);
    TS_TRY(ts_lost_pages_check(trace->residency, &result->error));
    result->rows_left -= result->rows;
    if (!result->rows_left)
        status = TSEEK_END;
    if (status == TSEEK_END)
        TS_TRY(watch_traces_read(&result->plan, &result->error));
    return status;
}

tseek_status tseek_next(tseek_result *result, size_t *rows, tseek_error **error) {
    for (size_t i = 0; i < result->columns.count; i++)
        if (result->columns.items[i]->present)
            memset((bool *)result->columns.items[i]->present, 0, result->rows);
    ts_arena_release(&result->texts);
    result->rows = 0;
    if (result->status == TSEEK_OK)
        result->status = ts_watch_before_reading(result->plan.trace, &result->error);
    while (result->status == TSEEK_OK && !result->rows)
        result->status = next_batch(result);
    if (result->status == TSEEK_END && ts_note_args_warnings(&result->plan, &result->error) < 0)
        result->status = result->error.status;
    if (result->status != TSEEK_OK && result->plan.task)
        ts_progress_end_blocks(&result->task);
    *rows = result->status < 0 ? 0 : result->rows;
    return ts_error_export(*rows ? TSEEK_OK : result->status, &result->error, error);
}

tseek_status ts_check_copied_rows(tseek_result *result, tseek_error **error) {
    tseek_status status = ts_lost_pages_check(result->plan.trace->residency, &result->error);
    if (status < 0)
        result->status = status;
    return ts_error_export(status, &result->error, error);
}

const tseek_column *tseek_column_at(const tseek_result *result, size_t position) {
    return position < result->shown.count ? result->shown.items[position] : NULL;
}

const tseek_column *tseek_column_named(const tseek_result *result, const char *name) {
    for (size_t i = 0; i < result->shown.count; i++)
        if (strcmp(result->shown.items[i]->name, name) == 0)
            return result->shown.items[i];
    return NULL;
}

const char *tseek_note(const tseek_result *result, size_t position) {
    if (position == result->notes.lines.count && result->window_note.size)
        return (const char *)result->window_note.data;
    return position < result->notes.lines.count ? result->notes.lines.items[position] : NULL;
}

void tseek_result_stats(const tseek_result *result, tseek_stats *stats) {
    tseek_stats known = {.size = stats->size,
                         .blocks_decoded = result->work.blocks_decoded,
                         .bytes_decoded = result->work.bytes_decoded,
                         .rows_left_out = result->rows_left_out,
                         .regressions = result->regressions};
    for (uint32_t i = 0; i < result->plan.count; i++)
        known.blocks += result->plan.selections[i].recording->index.blocks;
    memcpy(stats, &known, TS_MIN(stats->size, sizeof known));
}

void tseek_result_close(tseek_result *result) {
    if (!result)
        return;
    if (result->answer && result->answer->release)
        result->answer->release(result->state);
    free(result->state);
    for (size_t i = 0; i < result->columns.count; i++)
        free(result->columns.items[i]);
    free(result->columns.items);
    free(result->shown.items);
    ts_arena_release(&result->texts);
    ts_notes_release(&result->notes);
    ts_buffer_release(&result->window_note);
    ts_empty_answer_release(&result->if_empty);
    tseek_trace *trace = (tseek_trace *)result->plan.trace;
    ts_plan_release(&result->plan);
    tseek_close(trace);
    free(result);
}
