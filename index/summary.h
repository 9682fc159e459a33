/* The stored form of a tally: what a node of the time tree holds, without decoding it. */
#ifndef TS_SUMMARY_H
#define TS_SUMMARY_H

#include "engine/base/buffer.h"
#include "engine/base/cursor.h"
#include "engine/base/events/tally.h"

enum { TS_LEAST_SUMMARY_ROW = 4 }; /* bytes */

void ts_summary_encode(const ts_tally *tally, ts_buffer *out);
/* Reads the next row over the one before it, which is zeroed at first. The caller checks the
 * cursor, and the ids. Sums other than `count` are kept for spans and samples only. */
void ts_summary_take_row(ts_cursor *rows, ts_cell_key *key, ts_sums *sums);

#endif
