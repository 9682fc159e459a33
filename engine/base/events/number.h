/* A counter's value: an exact integer, a double, or no number at all. */
#ifndef TS_NUMBER_H
#define TS_NUMBER_H

#include "engine/base/events/batch.h"

typedef struct {
    enum { TS_NO_NUMBER, TS_INTEGER, TS_REAL } type;
    ts_int128 integer;
    double real; /* of an integer too, rounded */
} ts_number;

ts_number ts_number_of(const ts_event *event);

#endif
