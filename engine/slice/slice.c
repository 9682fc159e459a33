/* The order of a slice: the header, the top-level members of the reference trace, the records of
 * one trace after another, and the end. A trace's records are copied by its reader's cutter if it
 * has one, and are otherwise written from its events. */
#include "engine/slice/slice.h"

#include "engine/listing/listed.h"
#include "engine/query/sweep.h"
#include "engine/slice/document.h"
#include "engine/slice/flows.h"
#include "engine/slice/from_events.h"

#define PIECE_BYTES (256 * TS_KIB)

/* Writes a little more, and perhaps chooses the next stage. TSEEK_END after the last. */
typedef tseek_status stage(ts_slice *slice, tseek_error *error);

struct ts_slice {
    const ts_plan *plan;
    ts_document document;
    stage *next;
    uint32_t traces_begun;

    ts_slice_part part;
    void *cut;           /* if the part has a cutter */
    ts_listed_rows rows; /* on their way to it */
    ts_slice_events events;
};

static stage begin_trace;

static void close_part(ts_slice *slice) {
    if (slice->part.cutter)
        slice->part.cutter->close(slice->cut);
    slice->cut = NULL;
    ts_slice_events_close(&slice->events);
    ts_slice_part_close(&slice->part);
}

static tseek_status turn_to(ts_slice *slice, uint32_t position, tseek_error *error) {
    ts_slice_part *part = &slice->part;
    close_part(slice);
    ts_document_turn_to(&slice->document, position);
    ts_slice_part_open(part, slice->plan, position, &slice->document, error);
    return part->cutter ? part->cutter->open(&part->job, &slice->cut) : TSEEK_OK;
}

static tseek_status begin_trace_at_end(ts_slice *slice, tseek_status status) {
    if (status == TSEEK_END)
        slice->next = begin_trace;
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status finish(ts_slice *slice, tseek_error *error) {
    return ts_document_finish(&slice->document, error);
}

static tseek_status write_event(ts_slice *slice, tseek_error *error) {
    (void)error;
    return begin_trace_at_end(slice, ts_slice_events_step(&slice->events));
}

static tseek_status copy_record(ts_slice *slice, tseek_error *error) {
    (void)error;
    return begin_trace_at_end(slice, slice->part.cutter->copy_record(slice->cut));
}

static tseek_status copy_member(ts_slice *slice, tseek_error *error) {
    (void)error;
    return begin_trace_at_end(slice, slice->part.cutter->copy_member(slice->cut));
}

static tseek_status offer_earlier_values(ts_slice *slice, tseek_error *error) {
    ts_slice_part *part = &slice->part;
    ts_lookback before;
    ts_lookback_open(&before, &part->plan, part->plan.selections);
    tseek_status status = TSEEK_OK;
    ts_event record;
    while (status >= 0 && (status = ts_lookback_next(&before, &record, error)) == TSEEK_OK)
        status = part->cutter->add(slice->cut, &record);
    ts_lookback_close(&before);
    return status;
}

static tseek_status offer_block(void *context, ts_block_loader *loader, const ts_node *node) {
    ts_slice *slice = context;
    TS_TRY(ts_list_block(loader, node->position, &slice->rows));
    for (size_t i = 0; i < slice->rows.count; i++)
        TS_TRY(slice->part.cutter->add(slice->cut, &slice->rows.items[i].event));
    return TSEEK_OK;
}

/* Viewers drop the steps and ends of a flow that has no start. */
static tseek_status offer_flow_records(ts_slice *slice) {
    ts_slice_flows flows;
    ts_slice_flow_end end;
    tseek_status status = ts_slice_flows_open(&flows, &slice->part);
    while (status >= 0 && (status = ts_slice_flows_next(&flows, &end)) == TSEEK_OK)
        if (end.place != TS_NO_FLOW_RECORD && end.has_start)
            status = slice->part.cutter->add_flow_record(slice->cut, end.place, end.time, end.name);
    ts_slice_flows_close(&flows);
    return status;
}

static tseek_status begin_trace(ts_slice *slice, tseek_error *error) {
    while (slice->traces_begun < slice->plan->count &&
           slice->plan->selections[slice->traces_begun].is_left_out)
        slice->traces_begun++;
    if (slice->traces_begun == slice->plan->count) {
        close_part(slice);
        slice->next = finish;
        return TSEEK_OK;
    }
    TS_TRY(turn_to(slice, slice->traces_begun++, error));
    if (!slice->part.cutter) {
        slice->next = write_event;
        return ts_slice_events_open(&slice->events, &slice->part);
    }
    slice->next = copy_record;
    TS_TRY(offer_flow_records(slice));
    TS_TRY(offer_earlier_values(slice, error));
    slice->part.plan.threads = 1;
    return ts_sweep(&slice->part.plan, (ts_sweeper){slice, NULL, offer_block}, error);
}

static tseek_status begin(ts_slice *slice, tseek_error *error) {
    ts_slice_clock clock;
    TS_TRY(ts_slice_clock_choose(&clock, slice->plan, error));
    ts_document_open(&slice->document, slice->plan, clock);
    TS_TRY(turn_to(slice, clock.reference, error));
    slice->next = slice->part.cutter ? copy_member : begin_trace;
    return TSEEK_OK;
}

ts_slice *ts_slice_open(const ts_plan *plan) {
    ts_slice *slice = calloc(1, sizeof *slice);
    if (slice) {
        slice->plan = plan;
        slice->next = begin;
    }
    return slice;
}

tseek_status ts_slice_next(ts_slice *slice, tseek_text *piece, tseek_error *error) {
    ts_buffer *json = &slice->document.json;
    TS_TRY(ts_plan_check_cancelled(slice->plan, error));
    tseek_status status = TSEEK_OK;
    for (json->size = 0; status == TSEEK_OK && json->size < PIECE_BYTES && !json->failed;)
        status = slice->next(slice, error);
    TS_TRY(status);
    TS_TRY(ts_document_status(&slice->document, error));
    *piece = ts_buffer_text(json);
    return status;
}

void ts_slice_close(ts_slice *slice) {
    if (!slice)
        return;
    close_part(slice);
    free(slice->rows.items);
    ts_document_release(&slice->document);
    free(slice);
}
