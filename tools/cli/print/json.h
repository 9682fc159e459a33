/* Taking apart the JSON in a cell, which the library guarantees to be valid. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "tools/cli/print/sink.h"

/* What stands between the brackets of an array or the braces of an object. */
static inline tseek_text json_inside(tseek_text container) {
    return (tseek_text){container.bytes + 1, container.size - 2};
}

/* Takes the next element, key or value from the front of `inside`. False if none is left. */
bool json_take(tseek_text *inside, tseek_text *item);

/* The text of a string, decoded into `scratch` if it has escapes. Any other value as it stands. */
tseek_text json_plain(tseek_text value, sink *scratch);

#endif
