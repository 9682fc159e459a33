/* Turns counter ticks into ns exactly, as floor(ticks * 10^9 / hz), without dividing. */
#ifndef TS_PROX_CLOCK_H
#define TS_PROX_CLOCK_H

#include "engine/base/core.h"

enum { PROX_NS_PER_SECOND = 1000000000 };

typedef struct {
    uint64_t hz;
    uint64_t whole, fraction; /* ns per tick, rounded down to a multiple of 2^-64 */
    uint64_t last_tick;       /* the last whose time fits in an int64_t */
} prox_clock;

/* `hz` is from 1 to INT64_MAX. */
static inline prox_clock prox_clock_make(uint64_t hz) {
    ts_uint128 ns_per_tick = ((ts_uint128)PROX_NS_PER_SECOND << 64) / hz;
    ts_uint128 last_tick = (((ts_uint128)hz << 63) - 1) / PROX_NS_PER_SECOND;
    return (prox_clock){.hz = hz,
                        .whole = (uint64_t)(ns_per_tick >> 64),
                        .fraction = (uint64_t)ns_per_tick,
                        .last_tick = (uint64_t)TS_MIN(last_tick, UINT64_MAX)};
}

/* The product is short by less than 1 ns, so its floor is right or one too low. The remainder
 * tells which, and is below 2 hz, so it does not matter that both of its terms overflow. */
static inline int64_t prox_clock_ns(const prox_clock *clock, uint64_t ticks) {
    uint64_t ns = ticks * clock->whole + (uint64_t)((ts_uint128)ticks * clock->fraction >> 64);
    uint64_t remainder = ticks * PROX_NS_PER_SECOND - ns * clock->hz;
    return (int64_t)(ns + (remainder >= clock->hz));
}

#endif
