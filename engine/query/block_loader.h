/* One thread's means of decoding a plan's blocks and filtering their rows. */
#ifndef TS_BLOCK_LOADER_H
#define TS_BLOCK_LOADER_H

#include "engine/query/self_time.h"

typedef struct {
    ts_filter filter; /* which has the plan, the current selection and the error */
    ts_decoder decoder;
    TS_ARRAY(uint8_t) keep; /* for each row of decoder.batch */
    ts_self_times self_times;
    unsigned worker;
    unsigned blocks_decoded;
} ts_block_loader;

void ts_loader_init(ts_block_loader *loader, const ts_plan *plan, unsigned worker);
void ts_loader_release(ts_block_loader *loader);

/* For a loader that is kept: many look-ups, one after another, are not taken for one long read. */
void ts_loader_begin_question(ts_block_loader *loader);

/* Turns it to one trace; failures from now on go to `error`. */
void ts_loader_bind(ts_block_loader *loader, const ts_selection *selection, tseek_error *error);
/* Fills decoder.batch. Fails if the query is cancelled. */
tseek_status ts_loader_decode(ts_block_loader *loader, uint32_t block, unsigned wanted);
/* The same, and fills `keep`. Events outside the window may be missing from the batch. */
tseek_status ts_loader_select(ts_block_loader *loader, uint32_t block, unsigned wanted);

static inline ts_index *ts_loader_index(const ts_block_loader *loader) {
    return &loader->filter.selection->recording->index;
}

/* Append an event's value (a TS_VALUE_OTHER), or its args (perhaps nothing), as JSON. */
tseek_status ts_put_event_value(ts_block_loader *loader, const ts_event *event, ts_buffer *json);
tseek_status ts_put_event_args(ts_block_loader *loader, const ts_event *event, ts_buffer *json);
/* As ts_read_arg(). */
tseek_status ts_read_event_arg(ts_block_loader *loader, const ts_event *event, tseek_text key,
                               ts_buffer *args, tseek_text *value);

/* Names from the innermost frame outwards. As JSON they are the new ones, and the outermost comes
 * first. */
typedef TS_ARRAY(uint32_t) ts_stack;
tseek_status ts_read_stack(ts_index *index, uint32_t name, uint32_t callers, ts_stack *names,
                           tseek_error *error);
tseek_status ts_put_stack_names(const ts_selection *selection, const ts_stack *names,
                                ts_buffer *json, tseek_error *error);

#endif
