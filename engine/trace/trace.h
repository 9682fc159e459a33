/* Open traces, each with its index, on one time axis. */
#ifndef TS_TRACE_H
#define TS_TRACE_H

#include "engine/trace/decoder.h"
#include "engine/trace/index_path.h"
#include "engine/trace/pipe.h"

/* A path that the caller named. */
typedef struct {
    ts_path path;
    dev_t device;
    ino_t inode;
    bool is_pipe;
    ts_pipe *pipe; /* NULL if an earlier operand is the same pipe */

    /* For a folder that is not itself a trace. */
    bool is_searched;
    uint64_t traces, other_files;
    uint64_t bytes_to_index;
    _Atomic uint64_t bytes_indexed;
} ts_operand;

/* Where a trace comes from: an operand, or something in one. */
typedef struct {
    ts_path path;
    ts_operand *operand;
    bool is_doubtful;         /* it is in a folder, and has no signature */
    ts_prefix prefix_to_read; /* if it was found to be growing before; otherwise zero */
} ts_origin;

typedef TS_ARRAY(ts_origin) ts_origin_list;

typedef struct {
    ts_arena texts;
    ts_operand *operand;
    ts_path given; /* as the caller named it */
    ts_path root;  /* the trace: that, or the folder that holds it */
    bool is_folder;
    dev_t device; /* of the root; with its inode, this tells a trace under any name */
    ino_t inode;
    ts_index_path index_path;
    const char *spill_folder;
    const ts_reader *reader;
    ts_stamp detected;     /* `given`, when the reader was chosen for it */
    ts_layer_kinds layers; /* of its compression */
    ts_inputs inputs;
    ts_index index;
    bool is_open;
    bool is_doubtful;   /* as in ts_origin */
    bool is_other_file; /* it is in a folder, and proved to be no trace */
    bool is_repeat;
    _Atomic uint64_t bytes_indexed; /* its part of the operand's */

    bool index_is_outgrown; /* the file has been appended to since its index was built */
    bool grew_while_opening;
    bool has_prefix; /* only `prefix` is read, and the file may grow */
    ts_prefix prefix;

    int64_t axis_offset;                 /* where its start lies on the axis, which begins at 0 */
    int64_t clock_origin;                /* added to its own times to give "absolute" ones */
    size_t first_warning, warning_count; /* among those of all the traces */
} ts_recording;

typedef struct {
    const char *text;
    bool is_damage;
} ts_warning_line;

struct tseek_trace {
    ts_settings settings;
    ts_residency *residency;
    ts_arena texts;
    ts_operand *operands;
    size_t operand_count;
    ts_recording *recordings;
    uint32_t count;
    int64_t length; /* of the axis */
    bool lie_apart; /* on it, one trace ends before another starts */
    TS_ARRAY(ts_warning_line) warnings;
    TS_ARRAY(const char *) notes;
    _Atomic size_t results; /* each ends with a tseek_close(), and the last call frees all */
    _Atomic int64_t trusted_until_ns; /* until then, the last look at the files holds good */
    int64_t rest_ns; /* from one look at very many files to the next; 0 for a few */
};

static inline ts_decoding ts_recording_decoding(const tseek_trace *trace, ts_recording *recording) {
    return (ts_decoding){.reader = recording->reader,
                         .inputs = &recording->inputs,
                         .index = &recording->index,
                         .avx2 = trace->settings.avx2};
}

static inline tseek_status ts_recording_init_inputs(const tseek_trace *trace,
                                                    const ts_recording *recording,
                                                    ts_inputs *inputs, tseek_error *error) {
    TS_TRY(ts_inputs_init(inputs, recording->root, recording->is_folder, trace->residency, error));
    inputs->pipe = recording->operand->pipe ? ts_pipe_layer(recording->operand->pipe) : NULL;
    inputs->prefix = recording->has_prefix ? &recording->prefix : NULL;
    return TSEEK_OK;
}

static inline bool ts_recording_is_growing(ts_recording *recording) {
    return recording->has_prefix &&
           (recording->grew_while_opening || ts_inputs_have_grown(&recording->inputs));
}

/* For a time within the recording's extent. */
static inline int64_t ts_axis_time(const ts_recording *recording, int64_t time) {
    return time - recording->index.facts.extent.start + recording->axis_offset;
}

#endif
