/* A row of a call tree, for the formats that draw one. */
#ifndef CLI_CALL_NODE_H
#define CLI_CALL_NODE_H

#include "tools/cli/print/answer.h"

typedef struct {
    size_t depth, children, levels;
    tseek_text name; /* "all" for the root */
    int128 total, folded_total;
    cell self; /* CELL_NULL from the bottom up */
    uint64_t folded;
} call_node;

static inline call_node call_node_at(const tseek_result *result, size_t row) {
#define CELL(name) cell_at(tseek_column_named(result, name), row)
    cell name = CELL("name");
    return (call_node){.depth = (size_t)CELL("depth").integer,
                       .children = (size_t)CELL("children").integer,
                       .levels = (size_t)CELL("levels").integer,
                       .name = name.type == CELL_TEXT ? name.text : ts_text_of("all"),
                       .total = CELL("total").integer,
                       .folded_total = CELL("folded_total").integer,
                       .self = CELL("self"),
                       .folded = (uint64_t)CELL("folded").integer};
#undef CELL
}

#endif
