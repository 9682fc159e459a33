#include "engine/query/scanner.h"

#include "engine/base/text.h"

/* A question that has decoded this many blocks is no look-up, and gains from reading ahead. */
enum { BULK_BLOCKS = 256 };

void ts_scanner_init(ts_scanner *scanner, const ts_plan *plan, unsigned worker) {
    *scanner = (ts_scanner){.judge.plan = plan, .worker = worker};
}

void ts_scanner_release(ts_scanner *scanner) {
    ts_judge_release(&scanner->judge);
    ts_decoder_release(&scanner->decoder);
    free(scanner->keep.items);
    *scanner = (ts_scanner){0};
}

void ts_scanner_bind(ts_scanner *scanner, const ts_selection *selection, tseek_error *error) {
    if (selection != scanner->judge.selection)
        ts_decoder_bind(&scanner->decoder,
                        ts_member_decoding(scanner->judge.plan->trace, selection->member), error);
    scanner->judge.selection = selection;
    scanner->judge.error = scanner->decoder.reading.error = error;
}

static void expect_bulk(const ts_plan *plan) {
    for (uint32_t i = 0; i < plan->count; i++) {
        ts_member *member = plan->selections[i].member;
        ts_mapping_expect_bulk(&member->index.container.mapping);
        for (uint32_t file = 0; file < member->inputs.count; file++)
            ts_source_expect_bulk(ts_inputs_file(&member->inputs, file));
    }
}

tseek_status ts_scanner_decode(ts_scanner *scanner, uint32_t block, unsigned wanted) {
    const ts_plan *plan = scanner->judge.plan;
    TS_TRY(ts_plan_check_cancelled(plan, scanner->judge.error));
    if (++scanner->blocks_decoded == BULK_BLOCKS)
        expect_bulk(plan);
    uint64_t bytes = 0;
    TS_TRY(ts_decode_indexed(&scanner->decoder, block, wanted, &bytes));
    plan->effort->blocks_decoded++;
    plan->effort->bytes_decoded += bytes;
    return TSEEK_OK;
}

tseek_status ts_scanner_select(ts_scanner *scanner, uint32_t block, unsigned wanted) {
    const ts_plan *plan = scanner->judge.plan;
    ts_reading *reading = &scanner->decoder.reading;
    if (plan->under.count || scanner->judge.selection->follow)
        wanted &= ~(unsigned)TS_DEPTHS_ALONE;
    if (scanner->judge.selection->follow) {
        wanted |= TS_HAS_PLACE;
    } else {
        reading->last_start = scanner->judge.selection->last;
        reading->first_end = scanner->judge.selection->from;
    }
    tseek_status status = ts_scanner_decode(
        scanner, block, plan->levels || plan->under.count ? wanted | TS_HAS_TREE : wanted);
    reading->last_start = INT64_MAX;
    reading->first_end = INT64_MIN;
    TS_TRY(status);
    ts_batch *batch = &scanner->decoder.batch;
    if (!TS_RESERVE(&scanner->keep, batch->count + batch->ancestors + 1))
        return ts_fail_memory(scanner->judge.error);
    return ts_judge_batch(&scanner->judge, block, batch, scanner->keep.items);
}

tseek_status ts_put_event_value(ts_scanner *scanner, const ts_event *event, ts_buffer *json) {
    const ts_reader *reader = scanner->decoder.from.reader;
    if (!reader->value)
        return ts_fail_index(scanner->judge.error);
    TS_TRY(reader->value(&scanner->decoder.reading, event, json));
    return ts_buffer_status(json, scanner->judge.error);
}

tseek_status ts_put_event_args(ts_scanner *scanner, const ts_event *event, ts_buffer *json) {
    const ts_reader *reader = scanner->decoder.from.reader;
    if (reader->args)
        TS_TRY(reader->args(&scanner->decoder.reading, event, json));
    return ts_buffer_status(json, scanner->judge.error);
}

tseek_status ts_read_stack(ts_index *index, uint32_t name, uint32_t callers, ts_stack *names,
                           tseek_error *error) {
    names->count = 0;
    for (ts_frame frame = {callers, name};;) {
        if (!TS_PUSH(names, frame.name))
            return ts_fail_memory(error);
        if (frame.parent == TS_NONE)
            return TSEEK_OK;
        TS_TRY(ts_index_frame(index, frame.parent, &frame, error));
    }
}

tseek_status ts_put_stack(ts_index *index, const ts_stack *names, ts_buffer *json,
                          tseek_error *error) {
    for (size_t i = names->count; i--;) {
        tseek_text name;
        TS_TRY(ts_index_name(index, names->items[i], &name, error));
        ts_put_byte(json, i + 1 == names->count ? '[' : ',');
        ts_put_json_string(json, name);
    }
    ts_put_byte(json, ']');
    return ts_buffer_status(json, error);
}
