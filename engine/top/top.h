/* Works out the rows of `top` for a plan. It can be run again and again, as the plan's windows
 * move.
 */
#ifndef TS_TOP_H
#define TS_TOP_H

#include "engine/top/grouping.h"
#include "engine/top/name_ranks.h"
#include "engine/top/sorted_rows.h"

typedef struct ts_top ts_top;

typedef struct {
    /* A part of engine/base/spill/key.h for each of the grouping's. It holds for every trace. */
    tseek_text key;
    tseek_text stack; /* unless `bytes` is NULL, the stack as JSON; the key's is then empty */
    ts_int128 figures[TS_FIGURES];
    bool has_mean;
    const int64_t *percentiles; /* NULL if the count is 0 */
    ts_int128 measure;          /* what the rows are sorted by */
    bool has_measure;
    ts_spread spread; /* with `across` */
} ts_top_row;

/* Takes the grouping and the ordering from the query, and opens what they need in the plan, which
 * must outlive it. Close *out even after a failure. */
tseek_status ts_top_open(ts_plan *plan, const tseek_query *query, ts_top **out, tseek_error *error);
void ts_top_close(ts_top *top); /* accepts NULL */

/* Makes do with less, for an answer that holds these shares of memory while a run goes on. */
void ts_top_leave_memory(ts_top *top, unsigned shares);

/* For an answer that only prints its keys: lets rows have their `stack`, where that is quicker. */
void ts_top_allow_json_stacks(ts_top *top);

/* For an answer that compares the rows of several runs, of this and of `other` (or NULL). Call it
 * before the first. Unless the names are too many, the keys of both then stay packed (see
 * spelling.h) by the same ranks. It sets `other_failed` if a failure lies in the traces of `other`.
 */
tseek_status ts_top_share_ranks(ts_top *top, ts_top *other, bool *other_failed, tseek_error *error);
/* Gives such a key the form that a row's `key` and `stack` have, until the next call. */
tseek_status ts_top_unpack_shared(ts_top *top, tseek_text *key, tseek_text *stack,
                                  tseek_error *error);

/* For an answer that needs the rows in no order, and their keys packed (see spelling.h). */
typedef struct {
    void *context;
    /* Is offered the table that has all the sums of a run, if one has. It either sets the totals,
     * and then there are no rows, or gives TSEEK_END, and then the rows come from ts_top_next(). */
    tseek_status (*take_table)(void *context, ts_row_table *table, ts_top_totals *totals,
                               tseek_error *error);
    ts_row_taker *take_row; /* gets the rows of any other run, while that goes on */
} ts_top_taker;

/* Gives the ranks by which the keys will be packed. */
const ts_name_ranks *ts_top_set_taker(ts_top *top, ts_top_taker taker);

const ts_grouping *ts_top_grouping(const ts_top *top);
const ts_ordering *ts_top_ordering(const ts_top *top);

/* Adds up that plan, or a part of it, in the windows that it has now. A limit of 0 keeps all rows.
 */
tseek_status ts_top_run(ts_top *top, const ts_plan *plan, uint64_t limit, tseek_error *error);
/* The next row of the last run, which is valid until the next call; or TSEEK_END. */
tseek_status ts_top_next(ts_top *top, ts_top_row *row, tseek_error *error);
ts_top_totals ts_top_totals_of(const ts_top *top);

/* With `across`: how many members the last run had, and the key of one. That is a track's key for a
 * track or a process, and a number for a trace. It is valid until the next call. */
uint32_t ts_top_count_members(const ts_top *top);
tseek_status ts_top_member(ts_top *top, uint32_t number, tseek_text *key, tseek_error *error);

/* Notes in the plan what all the runs so far left out, or had to guess. */
tseek_status ts_top_add_notes(const ts_top *top, tseek_error *error);

#endif
