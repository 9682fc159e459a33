/* Turns the ids of a row into a key that holds for every trace, and sorts as the row should. */
#ifndef TS_SPELLING_H
#define TS_SPELLING_H

#include "engine/top/name_ranks.h"

/* Appends a part of engine/base/spill/key.h for each of the grouping's. Where names are ranked,
 * though, a stack is the ranks of its names and then a rank of 0: the key is *packed*. */
tseek_status ts_spell_row(ts_row_table *table, const ts_name_ranks *ranks, uint32_t row,
                          ts_buffer *key, tseek_error *error);
/* The same for only so many parts, from the first. */
tseek_status ts_spell_parts(ts_row_table *table, const ts_name_ranks *ranks, uint32_t row,
                            size_t parts, ts_buffer *key, tseek_error *error);
/* Appends the row's member, for `across`. Members sort as tracks are listed. */
tseek_status ts_spell_member(const ts_row_table *table, uint32_t row, ts_buffer *key,
                             tseek_error *error);
/* Gives a packed key the texts of its names, in `unpacked`. Any other key is left as it is. */
tseek_status ts_unpack_key(const ts_grouping *grouping, const ts_name_ranks *ranks, tseek_text *key,
                           ts_buffer *unpacked, tseek_error *error);

/* Writes packed stacks as JSON, and escapes each name only once. The caller sets `budget`, and
 * zeroes the rest. It serves one set of ranks. */
typedef struct {
    size_t budget;
    TS_ARRAY(struct ts_escaped_name) names; /* by rank */
    ts_buffer escaped, json;
} ts_stack_writer;

/* As ts_unpack_key(), but the key is left with an empty stack, and its names go to `json`. */
tseek_status ts_unpack_stack(ts_stack_writer *writer, const ts_grouping *grouping,
                             const ts_name_ranks *ranks, tseek_text *key, ts_buffer *unpacked,
                             tseek_error *error);
void ts_stack_writer_release(ts_stack_writer *writer);

#endif
