/* The hash of a text, and seeds for it. */
#ifndef TS_HASH_H
#define TS_HASH_H

#include "engine/base/core.h"

/* XXH3, which gives the same in every process and release. */
uint64_t ts_hash(tseek_text text, uint64_t seed);
uint64_t ts_random_seed(void);

#endif
