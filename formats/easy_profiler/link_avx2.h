#ifndef TS_EASY_LINK_AVX2_H
#define TS_EASY_LINK_AVX2_H

#include "engine/base/events/batch.h"

/* Gives the rows before the last their parents and depths, as the loop in link.c does, once the
 * last and those after it have theirs. False if it cannot: the rows are then left in disarray.
 * Meanwhile it fetches the records that lie before the address `upcoming`. */
bool ts_easy_link_avx2(ts_batch *batch, uintptr_t upcoming);

#endif
