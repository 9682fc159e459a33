/* Reads a counter's value by the type that its traits give. */
#include "engine/base/events/number.h"

#include <string.h>

ts_number ts_number_of(const ts_event *event) {
    ts_number number = {.type = TS_INTEGER};
    switch (event->traits & TS_VALUE_MASK) {
    case TS_VALUE_SIGNED:
        number.integer = (int64_t)event->value;
        number.real = (double)(int64_t)event->value;
        break;
    case TS_VALUE_UNSIGNED:
        number.integer = event->value;
        number.real = (double)event->value;
        break;
    case TS_VALUE_DOUBLE:
        number.type = TS_REAL;
        memcpy(&number.real, &event->value, sizeof number.real);
        break;
    default:
        number.type = TS_NO_NUMBER;
    }
    return number;
}
