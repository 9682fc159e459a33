/* One thread's means of decoding a plan's blocks and filtering their rows. */
#ifndef TS_SCANNER_H
#define TS_SCANNER_H

#include "engine/query/judge.h"

typedef struct {
    ts_judge judge; /* which has the plan, the current selection and the error */
    ts_decoder decoder;
    TS_ARRAY(uint8_t) keep; /* for each row of decoder.batch */
    unsigned worker;
    unsigned blocks_decoded;
} ts_scanner;

void ts_scanner_init(ts_scanner *scanner, const ts_plan *plan, unsigned worker);
void ts_scanner_release(ts_scanner *scanner);

/* Turns it to one trace; failures from now on go to `error`. */
void ts_scanner_bind(ts_scanner *scanner, const ts_selection *selection, tseek_error *error);
/* Fills decoder.batch. Fails if the query is cancelled. */
tseek_status ts_scanner_decode(ts_scanner *scanner, uint32_t block, unsigned wanted);
/* The same, and fills `keep`. Samples outside the window may be missing from the batch. */
tseek_status ts_scanner_select(ts_scanner *scanner, uint32_t block, unsigned wanted);

static inline ts_index *ts_scanner_index(const ts_scanner *scanner) {
    return &scanner->judge.selection->member->index;
}

/* Append an event's value (a TS_VALUE_OTHER), or its args (perhaps nothing), as JSON. */
tseek_status ts_put_event_value(ts_scanner *scanner, const ts_event *event, ts_buffer *json);
tseek_status ts_put_event_args(ts_scanner *scanner, const ts_event *event, ts_buffer *json);

/* Names from the innermost frame outwards. As JSON, the outermost comes first. */
typedef TS_ARRAY(uint32_t) ts_stack;
tseek_status ts_read_stack(ts_index *index, uint32_t name, uint32_t callers, ts_stack *names,
                           tseek_error *error);
tseek_status ts_put_stack(ts_index *index, const ts_stack *names, ts_buffer *json,
                          tseek_error *error);

#endif
