/* The table from context ids to call paths: built once by the scan, and kept in the index.
 *
 * Small ids index an array directly. Those too large for the array to stay dense follow it, sorted:
 *
 *     dense x (u32 name, u32 callers)        name TS_NONE: no such context
 *     any number x (u64 id, u32 name, u32 callers)
 *     u64 dense, u64 whether there was a call tree
 */
#ifndef TS_HPC_CONTEXTS_H
#define TS_HPC_CONTEXTS_H

#include "engine/base/spill/dictionary.h"
#include "engine/base/spill/sorter.h"
#include "formats/reader.h"

/* A call path, as a sample's columns hold it. */
typedef struct {
    uint32_t name, callers;
} hpc_path;

#define HPC_NO_PATH ((hpc_path){TS_NONE, TS_NONE})

enum { HPC_DENSE_BYTES = 8, HPC_SPARSE_BYTES = 16, HPC_TRAILER_BYTES = 16 };

/* Of the nodes of a tree, of which several lie between one frame and the next. */
enum { HPC_MAX_NESTING = 4 * TS_MAX_DEPTH };

typedef struct {
    ts_scan *scan;
    ts_reading *reading;
    ts_sorter *by_id; /* NULL while `count` is 0 */
    uint64_t count;
    ts_dictionary frames; /* each hpc_path that the engine has as a frame, under the same number */
} hpc_contexts;

hpc_contexts ts_hpc_contexts(ts_scan *scan, ts_reading *reading);
/* Extends the path by a frame of this name. */
tseek_status ts_hpc_call(hpc_contexts *contexts, hpc_path *path, const ts_buffer *name);
tseek_status ts_hpc_define(hpc_contexts *contexts, uint64_t id, hpc_path path);
/* Drops every definition so far. */
void ts_hpc_forget(hpc_contexts *contexts);
/* Hands the table to the engine. `tree` is the file that held the call tree, or TS_NONE. */
tseek_status ts_hpc_save(hpc_contexts *contexts, uint32_t tree);
void ts_hpc_contexts_release(hpc_contexts *contexts);

#endif
