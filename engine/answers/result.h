/* What every answer shares: a plan, columns to fill, and the protocol of tseek_next(). */
#ifndef TS_RESULT_H
#define TS_RESULT_H

#include "engine/planner/empty_answer.h"
#include "engine/query/progress.h"
#include "engine/trace/watch.h"

enum { TS_RESULT_ROWS = 1024 };

/* With the public traits, says that a row may have no value. TSEEK_COLUMN_SPARSE implies it. */
enum { TS_NULLABLE = 1 << 30 };

typedef struct {
    size_t state_size; /* of result->state, which starts zeroed */
    /* Adds the columns. The query is gone after this. */
    tseek_status (*start)(tseek_result *result, const tseek_query *query, tseek_error *error);
    /* Adds rows while ts_result_has_room(). TSEEK_END once none will follow these. */
    tseek_status (*fill)(tseek_result *result, tseek_error *error);
    void (*release)(void *state); /* even if `start` failed; may be NULL */
} ts_answer;

extern const ts_answer ts_answer_info, ts_answer_tracks, ts_answer_names, ts_answer_events,
    ts_answer_count, ts_answer_top, ts_answer_slice, ts_answer_counters, ts_answer_verify,
    ts_answer_decode, ts_answer_overview, ts_answer_arg_keys, ts_answer_busy, ts_answer_gaps,
    ts_answer_histogram, ts_answer_diff, ts_answer_call_tree;

/* For the answers that can be asked again: starts over for the plan's new times, and reads nothing
 * yet. */
typedef tseek_status ts_restart(tseek_result *result, const tseek_query *query, tseek_error *error);
ts_restart ts_restart_events, ts_restart_count;

struct tseek_result {
    const ts_answer *answer;
    void *state;
    ts_plan plan;
    tseek_question question;
    tseek_query first_query; /* what it points to is gone */
    ts_notes notes;
    ts_buffer window_note; /* follows the others, unless it is empty */
    ts_work_stats work;
    ts_progress task; /* of the whole answer, if the plan points to it */
    ts_empty_answer if_empty;

    bool gave_rows;

    TS_ARRAY(tseek_column *) columns; /* all that the answer fills */
    TS_ARRAY(tseek_column *) shown;   /* those that the caller sees */
    bool column_failed;
    bool labels_stay;  /* their bytes outlast the batch, and never change */
    size_t rows, room; /* of the current batch */
    ts_arena texts;    /* that the current batch points to */
    uint64_t rows_left;
    uint64_t rows_left_out, regressions; /* as in tseek_stats */
    tseek_status status;                 /* once it is not TSEEK_OK, it stays */
    tseek_error error;
    bool is_diagnosed; /* the answer has itself found the cause of its failure */
};

/* NULL if memory ran out, which fails the question once `start` returns. `name` must outlive the
 * result. */
tseek_column *ts_add_column(tseek_result *result, const char *name, tseek_type type,
                            uint32_t traits);
/* The `trace` column, if there are several traces; otherwise NULL. */
tseek_column *ts_add_trace_column(tseek_result *result);

/* For a listing's arg:KEY, the TS_ARG_* bits of all the values that the traces have; else 0. */
tseek_status ts_arg_types_of_column(const tseek_result *result, const tseek_column *column,
                                    unsigned *types, tseek_error *error);

/* Call it with the status of any reading that is done for a result. If that failed, it finds the
 * cause and discards a damaged index. Success is passed through. */
tseek_status ts_result_diagnose(const tseek_result *result, tseek_status status,
                                tseek_error *error);

/* For an answer that has so many rows in all: counts and notes those beyond the limit. */
tseek_status ts_note_rows_left_out(tseek_result *result, uint64_t rows, tseek_error *error);
/* The same for one that applies the limit itself, and gives so many. */
tseek_status ts_note_rows_beyond(tseek_result *result, uint64_t given, uint64_t rows,
                                 tseek_error *error);

static inline bool ts_result_has_room(const tseek_result *result) {
    return result->rows < result->room && result->texts.size < 4 * TS_MIB;
}

/* The setters fill the row being made, which result->rows++ then ends. */
#define TS_SETTER(function, type)                                                                  \
    static inline void function(const tseek_result *result, tseek_column *column, type value) {    \
        ((type *)column->values)[result->rows] = value; /* NOLINT(bugprone-macro-parentheses) */   \
        if (column->present)                                                                       \
            ((bool *)column->present)[result->rows] = true;                                        \
    }
TS_SETTER(ts_set_int, int64_t)
TS_SETTER(ts_set_wide, tseek_int128)
TS_SETTER(ts_set_double, double)
TS_SETTER(ts_set_bool, bool)
TS_SETTER(ts_set_text, tseek_text)
TS_SETTER(ts_set_mixed, tseek_mixed)

/* Accepts the NULL that ts_add_trace_column() may give. */
void ts_set_trace(const tseek_result *result, tseek_column *column, const ts_recording *recording);
/* Replaces a text with a copy that lasts as long as the batch. */
tseek_status ts_keep_text(tseek_result *result, tseek_text *text, tseek_error *error);
tseek_status ts_set_copy(tseek_result *result, tseek_column *column, tseek_text text,
                         tseek_error *error);

#endif
