/* Sorting by file brings the names of one trace together, with the first in front. */
#include "engine/open/repeats.h"

typedef struct {
    dev_t device;
    ino_t inode;
    uint32_t position;
} trace_file;

static int compare_files(const trace_file *left, const trace_file *right) {
    if (left->device != right->device)
        return left->device < right->device ? -1 : 1;
    return (left->inode > right->inode) - (left->inode < right->inode);
}

static int compare_files_and_positions(const void *a, const void *b) {
    const trace_file *left = a, *right = b;
    int order = compare_files(left, right);
    return order ? order : (left->position > right->position) - (left->position < right->position);
}

tseek_status ts_mark_repeats(tseek_trace *trace, tseek_error *error) {
    trace_file *sorted = calloc(trace->count, sizeof *sorted);
    if (!sorted)
        return ts_fail_memory(error);
    for (uint32_t i = 0; i < trace->count; i++)
        sorted[i] = (trace_file){trace->recordings[i].device, trace->recordings[i].inode, i};
    qsort(sorted, trace->count, sizeof *sorted, compare_files_and_positions);
    for (uint32_t i = 1; i < trace->count; i++)
        trace->recordings[sorted[i].position].is_repeat =
            compare_files(&sorted[i - 1], &sorted[i]) == 0;
    free(sorted);
    return TSEEK_OK;
}
