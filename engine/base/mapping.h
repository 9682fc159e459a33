/* Read-only mappings that together keep a bounded number of pages in memory. */
#ifndef TS_MAPPING_H
#define TS_MAPPING_H

#include "engine/base/error.h"

typedef struct ts_residency ts_residency;

#endif
