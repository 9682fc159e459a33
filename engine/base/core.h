/* Types and small helpers that every file may assume. */
#ifndef TS_CORE_H
#define TS_CORE_H

#include "engine/base/invariant.h"
#include "traceseek.h"

__extension__ typedef __int128 ts_int128;
__extension__ typedef unsigned __int128 ts_uint128;

static inline tseek_int128 ts_wide(ts_int128 value) {
    return (tseek_int128){(uint64_t)value, (int64_t)(value >> 64)};
}

/* The nearest number that 64 bits hold. */
static inline int64_t ts_saturated(ts_int128 value) {
    return value < INT64_MIN ? INT64_MIN : value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

/* How many bits the value needs; 0 for 0. */
static inline unsigned ts_bit_length(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* Rounded down; 0 for 0. */
static inline unsigned ts_log2(uint64_t value) {
    return 63 - (unsigned)__builtin_clzll(value | 1);
}

/* Makes a signed number that is near 0 a small unsigned one: 0, -1, 1, -2 become 0, 1, 2, 3. */
static inline uint64_t ts_zigzag(uint64_t value) {
    return value << 1 ^ -(value >> 63);
}

static inline uint64_t ts_unzigzag(uint64_t code) {
    return code >> 1 ^ -(code & 1);
}

#define TS_NONE UINT32_MAX /* no track, name, frame, file or row */

#define TS_KIB ((size_t)1 << 10)
#define TS_MIB ((size_t)1 << 20)
#define TS_NS_PER_SECOND INT64_C(1000000000)

#define TS_COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define TS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TS_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TS_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TS_ALWAYS_INLINE inline __attribute__((always_inline))
#define TS_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

#endif
