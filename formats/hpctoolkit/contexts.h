/* The table from context ids to call paths: built once by the scan, and kept in the index.
 *
 * Small ids index an array directly. Those too large for the array to stay dense follow it, sorted:
 *
 *     dense x (u32 name, u32 callers, u32 location)     name TS_NONE: no such context
 *     sparse x (u64 id, u32 name, u32 callers, u32 location)
 *     locations x (u32 source file, u32 line)
 *     source files x u64 where its path ends
 *     the paths, end to end
 *     u64 dense, u64 sparse, u64 locations, u64 source files, u64 whether there was a call tree
 *
 * A location or a source file is TS_NONE where the database has none. */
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

/* A place in the source. Line 0 stands for none. */
typedef struct {
    uint32_t source_file, line;
} hpc_location;

#define HPC_NO_LOCATION ((hpc_location){TS_NONE, 0})

enum { HPC_DENSE_BYTES = 12, HPC_SPARSE_BYTES = 20, HPC_TRAILER_BYTES = 40 };

/* Of the nodes of a tree, of which several lie between one frame and the next. */
enum { HPC_MAX_NESTING = 4 * TS_MAX_DEPTH };

typedef struct {
    ts_scan *scan;
    ts_reading *reading;
    ts_sorter *by_id; /* NULL while `count` is 0 */
    uint64_t count;
    ts_dictionary locations, source_files;
    uint32_t idle_name;
    bool has_idle; /* some context was defined with that name */
} hpc_contexts;

hpc_contexts ts_hpc_contexts(ts_scan *scan, ts_reading *reading);
/* Extends the path by a frame of this name. */
tseek_status ts_hpc_call(hpc_contexts *contexts, hpc_path *path, const ts_buffer *name);
/* The number of the source file with this path, for an hpc_location. */
tseek_status ts_hpc_source_file(hpc_contexts *contexts, const ts_buffer *path, uint32_t *number);
tseek_status ts_hpc_define(hpc_contexts *contexts, uint64_t id, hpc_path path,
                           hpc_location location);
/* Drops every definition so far. */
void ts_hpc_forget(hpc_contexts *contexts);
/* Hands the table to the engine. `tree` is the file that held the call tree, or TS_NONE. */
tseek_status ts_hpc_save(hpc_contexts *contexts, uint32_t tree);
void ts_hpc_contexts_release(hpc_contexts *contexts);

#endif
