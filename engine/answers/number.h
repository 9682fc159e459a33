/* A counter's value: an exact integer, a double, or no number at all. */
#ifndef TS_NUMBER_H
#define TS_NUMBER_H

#include "engine/answers/result.h"
#include "engine/query/scanner.h"

typedef struct {
    enum { TS_NO_NUMBER, TS_INTEGER, TS_REAL } type;
    ts_int128 integer;
    double real; /* of an integer too, rounded */
} ts_number;

ts_number ts_number_of(const ts_event *event);
/* Leaves the row without a value for TS_NO_NUMBER. */
void ts_set_number(const tseek_result *result, tseek_column *column, ts_number number);
/* Strings and arrays too. `scanner` is bound to the event's trace. */
tseek_status ts_set_value(tseek_result *result, tseek_column *column, ts_scanner *scanner,
                          const ts_event *event, ts_buffer *scratch);

#endif
