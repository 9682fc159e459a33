/* Goes through what a plan selects and posts the sums, and if asked the durations, of its spans and
 * samples. */
#ifndef TS_GATHER_H
#define TS_GATHER_H

#include "engine/top/ledger.h"

/* Narrows the plan to spans and samples. Close *postings even after a failure. */
tseek_status ts_top_gather(ts_plan *plan, const ts_grouping *grouping, bool with_durations,
                           ts_sorter **postings, tseek_error *error);

#endif
