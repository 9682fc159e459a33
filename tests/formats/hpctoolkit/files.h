/* Small HPCToolkit databases of every form, written byte by byte. */
#ifndef TESTS_HPCTOOLKIT_FILES_H
#define TESTS_HPCTOOLKIT_FILES_H

#include "engine/base/buffer.h"

typedef struct {
    uint64_t time, context;
} hpc_record;

typedef struct {
    const hpc_record *records;
    size_t count;
} hpc_line;

#define HPC_LINE(...)                                                                              \
    { (const hpc_record[]){__VA_ARGS__}, TS_COUNT_OF(((const hpc_record[]){__VA_ARGS__})) }

/* The contexts of both call trees, and the stacks that they have. */
enum {
    IN_MAIN = 3,      /* <program root>, main */
    IN_SOLVE = 7,     /* ..., solve<int> */
    IN_INLINED = 9,   /* ..., solve<int>, [I] dot */
    IN_NAMELESS = 11, /* ..., solve<int>, [I] inlined from a.c: 12 */
    /* These are in meta.db alone. */
    AT_INSTRUCTION = 13, /* <program root>, main, libm.so@0xbeef */
    IN_UNKNOWN = 15,     /* <program root>, main, <unknown> */
};
#define IN_FAR_MAIN 4000000000U /* as IN_MAIN */

void hpc_poke(ts_buffer *file, size_t at, uint64_t value, size_t width, bool big_endian);

/* Line i is profile i + 1, and in the legacy form global thread i + 1. Those are rank i + 1. */
ts_buffer hpc_v4_trace(const hpc_line *lines, size_t count);
ts_buffer hpc_prof2_trace(const hpc_line *lines, size_t count);
ts_buffer hpc_legacy_trace(const hpc_line *lines, size_t count, const uint8_t widths[static 5]);
ts_buffer hpc_merged_trace(const hpc_line *lines, size_t count);
/* `minor` 0 has no flags. */
ts_buffer hpc_raw_trace(hpc_line line, int minor, uint64_t flags);

/* Offsets that tests damage. */
enum { V4_LINE_COUNT_AT = 40, V4_TABLE_AT = 64, META_TREE_AT = 512, META_MAIN_AT = 560 };

ts_buffer hpc_meta_db(void);
ts_buffer hpc_v4_profile_db(size_t ranks);
ts_buffer hpc_prof2_profile_db(size_t ranks);
ts_buffer hpc_threads_db(size_t ranks);
/* `unit` is the attributes of the TraceDB element. */
ts_buffer hpc_experiment_xml(const char *version, const char *unit);

#endif
