/* What the parts of the cutter share. Records are first ordered, and then copied in the order of
 * the file, which keeps ties as they were and reads a compressed file once. */
#ifndef TS_CHROME_CUT_H
#define TS_CHROME_CUT_H

#include "engine/base/spill/dictionary.h"
#include "engine/base/spill/sorter.h"
#include "formats/chrome_json/landmarks.h"
#include "formats/chrome_json/members.h"
#include "formats/cutter.h"

/* A record that is to be copied. */
typedef struct {
    uint64_t turn; /* 0 for the names of processes, which come first; otherwise 1 */
    uint64_t offset;
    uint64_t extra; /* as an event's */
    int64_t start, end;
    uint64_t unfinished;
} chrome_order;

typedef struct {
    int64_t earliest, latest;
} chrome_times;

enum { CHROME_DISTANCES = 2 * 64 };

typedef struct {
    const ts_cut_job *job;
    tseek_error *error;
    ts_sorter *orders;
    bool copying, has_ahead;
    chrome_order ahead;

    /* Where selected spans start outside the window, by the side and the bits of the distance. */
    chrome_times starts[CHROME_DISTANCES];
    bool has_span;

    ts_dictionary pids, flow_ids;
    TS_ARRAY(uint64_t) series; /* the selected members of a counter's args, in order */
    chrome_members members, args;
    ts_buffer text, spare;
} chrome_cut;

extern const ts_cutter ts_chrome_cutter;

static inline tseek_status chrome_order_copy(chrome_cut *cut, uint64_t offset, int64_t time) {
    chrome_order order = {.turn = 1, .offset = offset, .start = time, .end = time};
    return ts_sorter_add(cut->orders, 0, &order, cut->error);
}

/* ---- cut_flows.c ---- */

/* Orders the flows of which both ends are selected. `landmarks` begins with the zones of flows. */
tseek_status ts_chrome_order_flows(chrome_cut *cut, ts_cursor landmarks);

/* ---- cut_record.c ---- */

/* Appends the record, with what else it needs to be read as it was. */
tseek_status ts_chrome_copy(chrome_cut *cut, const chrome_order *order, ts_buffer *json);
/* The name that the record gives to its process, as written, or an empty text. */
tseek_text ts_chrome_process_name(const chrome_record *record, ts_buffer *spare);

#endif
