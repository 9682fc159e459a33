/* Decodes a block, filters its rows, and gives the args and values of its events. */
#include "engine/query/block_loader.h"

#include "engine/base/text.h"
#include "engine/query/args_warnings.h"
#include "engine/query/block_cache.h"
#include "engine/query/progress.h"

/* A question that has decoded this many blocks is no look-up, and gains from reading ahead. */
enum { BULK_BLOCKS = 256 };

void ts_loader_init(ts_block_loader *loader, const ts_plan *plan, unsigned worker) {
    *loader = (ts_block_loader){.filter.plan = plan, .worker = worker};
}

void ts_loader_release(ts_block_loader *loader) {
    ts_filter_release(&loader->filter);
    ts_decoder_release(&loader->decoder);
    ts_self_times_release(&loader->self_times);
    free(loader->keep.items);
    *loader = (ts_block_loader){0};
}

void ts_loader_begin_question(ts_block_loader *loader) {
    loader->blocks_decoded = 0;
    loader->decoder.views_taken = 0;
}

void ts_loader_bind(ts_block_loader *loader, const ts_selection *selection, tseek_error *error) {
    if (selection != loader->filter.selection)
        ts_decoder_bind(&loader->decoder,
                        ts_recording_decoding(loader->filter.plan->trace, selection->recording),
                        error);
    loader->filter.selection = selection;
    if (loader->filter.plan->filters & TS_FILTER_IDLE)
        loader->filter.idle = &selection->idle;
    loader->filter.args.reading = &loader->decoder.reading;
    loader->filter.error = loader->decoder.reading.error = error;
}

static void expect_bulk(const ts_plan *plan) {
    for (uint32_t i = 0; i < plan->count; i++) {
        ts_recording *recording = plan->selections[i].recording;
        ts_mapping_expect_bulk(&recording->index.container.mapping);
        for (uint32_t file = 0; file < recording->inputs.count; file++)
            ts_source_expect_bulk(ts_inputs_file(&recording->inputs, file));
    }
}

tseek_status ts_loader_decode(ts_block_loader *loader, uint32_t block, unsigned wanted) {
    const ts_plan *plan = loader->filter.plan;
    if (++loader->blocks_decoded == BULK_BLOCKS)
        expect_bulk(plan);
    TS_TRY(ts_plan_decode(plan, &loader->decoder, block, wanted));
    ts_progress_advance(plan->task, 1);
    return TSEEK_OK;
}

/* A block that sticks out of the window is kept, since the next window is likely to meet it too. */
static tseek_status decode_or_recall(ts_block_loader *loader, uint32_t block, unsigned wanted) {
    const ts_selection *selection = loader->filter.selection;
    ts_block_cache *cache = loader->filter.plan->block_cache;
    if (!cache)
        return ts_loader_decode(loader, block, wanted);
    ts_reading *reading = &loader->decoder.reading;
    ts_batch *batch = &loader->decoder.batch;
    ts_block_key key = {(uintptr_t)selection->recording, block,
                        wanted & ~(unsigned)TS_DEPTHS_ALONE};
    ts_block_cut cut = {reading->first_end, reading->last_start};
    tseek_status status = ts_block_cache_get(cache, key, cut, batch, reading->error);
    if (status != TSEEK_END)
        return status;
    ts_block where;
    ts_extent extent;
    TS_TRY(ts_index_block(ts_loader_index(loader), block, &where, &extent, reading->error));
    if (extent.start >= selection->from && extent.end <= selection->last)
        return ts_loader_decode(loader, block, wanted);
    reading->last_start = INT64_MAX;
    reading->first_end = INT64_MIN;
    TS_TRY(ts_loader_decode(loader, block, key.wanted));
    TS_TRY(ts_block_cache_put(cache, key, batch, reading->error));
    status = ts_block_cache_get(cache, key, cut, batch, reading->error);
    return status < 0 ? status : TSEEK_OK;
}

tseek_status ts_loader_select(ts_block_loader *loader, uint32_t block, unsigned wanted) {
    const ts_plan *plan = loader->filter.plan;
    ts_reading *reading = &loader->decoder.reading;
    if (loader->filter.selection->ids || plan->launched_under.count)
        wanted |= TS_HAS_ID;
    if (plan->under.count || loader->filter.selection->follow)
        wanted &= ~(unsigned)TS_DEPTHS_ALONE;
    if (loader->filter.selection->follow) {
        wanted |= TS_HAS_ID;
    } else if (!(plan->listed & TS_LIST_SELF)) { /* self time needs children outside the window */
        reading->last_start = loader->filter.selection->last;
        reading->first_end = loader->filter.selection->from;
    }
    if (!plan->with_children && !(plan->listed & TS_LIST_SELF) &&
        !loader->filter.selection->follow) {
        reading->last_start = TS_MIN(reading->last_start, loader->filter.selection->last_start);
        reading->first_end = TS_MAX(reading->first_end, loader->filter.selection->first_start);
    }
    if (plan->arg_keys.count)
        wanted = (wanted | TS_COLUMNS_FOR_ARGS) & ~(unsigned)TS_DEPTHS_ALONE;
    if (plan->arg_keys.count && ts_uses_arg_columns(plan, loader->filter.selection)) {
        reading->last_start = INT64_MAX;
        reading->first_end = INT64_MIN;
    }
    tseek_status status = decode_or_recall(
        loader, block, plan->depth_limit || plan->under.count ? wanted | TS_HAS_TREE : wanted);
    reading->last_start = INT64_MAX;
    reading->first_end = INT64_MIN;
    TS_TRY(status);
    ts_batch *batch = &loader->decoder.batch;
    if (!TS_RESERVE(&loader->keep, batch->count + batch->ancestors + 1))
        return ts_fail_memory(loader->filter.error);
    return ts_filter_batch(&loader->filter, block, batch, loader->keep.items);
}

tseek_status ts_put_event_value(ts_block_loader *loader, const ts_event *event, ts_buffer *json) {
    const ts_reader *reader = loader->decoder.from.reader;
    if (!reader->value)
        return ts_fail_index(loader->filter.error);
    TS_TRY(reader->value(&loader->decoder.reading, event, json));
    return ts_buffer_status(json, loader->filter.error);
}

tseek_status ts_put_event_args(ts_block_loader *loader, const ts_event *event, ts_buffer *json) {
    const ts_reader *reader = loader->decoder.from.reader;
    if (reader->args)
        TS_TRY(reader->args(&loader->decoder.reading, event, json));
    TS_TRY(ts_buffer_status(json, loader->filter.error));
    return ts_keep_args_warnings(&loader->decoder, loader->filter.selection);
}

tseek_status ts_read_event_arg(ts_block_loader *loader, const ts_event *event, tseek_text key,
                               ts_buffer *args, tseek_text *value) {
    return ts_read_arg(&loader->decoder.reading, loader->filter.selection, event, key, args, value);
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

tseek_status ts_put_stack_names(const ts_selection *selection, const ts_stack *names,
                                ts_buffer *json, tseek_error *error) {
    for (size_t i = names->count; i--;) {
        tseek_text name;
        TS_TRY(ts_selection_name(selection, names->items[i], &name, error));
        ts_put_byte(json, i + 1 == names->count ? '[' : ',');
        ts_put_json_string(json, name);
    }
    ts_put_byte(json, ']');
    return ts_buffer_status(json, error);
}
