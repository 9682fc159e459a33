/* Vector code is chosen at run time, and has a portable twin that gives the same results. */
#ifndef TS_CPU_H
#define TS_CPU_H

#include "engine/base/core.h"

#if defined(__x86_64__)
#define TS_HAVE_AVX2 1
#define TS_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define TS_HAVE_AVX2 0
#define TS_AVX2
#endif

/* False if TRACESEEK_PORTABLE is set. */
bool ts_cpu_may_accelerate(void);
/* Whether TS_AVX2 functions may run: the CPU has them, and it may accelerate. */
bool ts_cpu_has_avx2(void);

#endif
