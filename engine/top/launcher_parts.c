/* The links file has the name of each launch's parent. The other two parts read the launch's block,
 * as does a name that may come from an arg.
 */
#include "engine/top/launcher_parts.h"

#include "engine/query/arg_rows.h"

tseek_status ts_launcher_parts_load(ts_launcher_parts *parts, const ts_block_loader *loader,
                                    uint32_t block) {
    ts_links *links = loader->filter.selection->links;
    parts->work.rows.count = 0;
    return links ? ts_links_read_work(links, block, &parts->work, loader->filter.error) : TSEEK_OK;
}

static tseek_status find_stack(ts_launcher_parts *parts, const ts_block_loader *loader,
                               const ts_batch *batch, uint32_t launch, tseek_text *value) {
    parts->names.count = parts->json.size = 0;
    for (uint32_t row = launch; (row = ts_batch_parent(batch, row)) != TS_NONE;)
        if (!TS_PUSH(&parts->names, batch->name[row]))
            return ts_fail_memory(loader->filter.error);
    TS_TRY(ts_put_stack_names(loader->filter.selection, &parts->names, &parts->json,
                              loader->filter.error));
    *value = ts_buffer_text(&parts->json);
    return TSEEK_OK;
}

static tseek_status find_arg(ts_launcher_parts *parts, const ts_selection *selection,
                             ts_decoder *decoder, uint32_t launch, tseek_text key,
                             tseek_text *value) {
    const ts_batch *batch = &decoder->batch;
    for (uint32_t row = launch; !value->bytes && (row = ts_batch_parent(batch, row)) != TS_NONE;) {
        ts_event span = ts_batch_event(batch, row);
        TS_TRY(ts_read_arg(&decoder->reading, selection, &span, key, &parts->json, value));
    }
    return TSEEK_OK;
}

tseek_status ts_launcher_part_value(ts_launcher_parts *parts, const ts_block_loader *loader,
                                    const ts_part *part, size_t row, tseek_text *value) {
    const ts_filter *filter = &loader->filter;
    const ts_work_row *work = ts_find_work(&parts->work, loader->decoder.batch.id[row]);
    *value = (tseek_text){0};
    if (!work || !work->launches || work->launcher == TS_NONE)
        return TSEEK_OK;
    if (work->launcher >= ts_loader_index(loader)->names)
        return ts_fail_index_file(filter->error, filter->selection->links->container.path);
    if (part->kind == TS_PART_LAUNCHER && !(filter->plan->filters & TS_FILTER_NAME_FROM))
        return ts_selection_name(filter->selection, (uint32_t)work->launcher, value, filter->error);
    ts_decoder *decoder;
    uint32_t launch;
    TS_TRY(ts_find_launch(&parts->launchers, filter->plan, filter->selection, work, &decoder,
                          &launch, filter->error));
    uint32_t parent = ts_batch_parent(&decoder->batch, launch);
    if (parent == TS_NONE)
        return TSEEK_OK;
    if (part->kind == TS_PART_LAUNCHER)
        return ts_selection_name(filter->selection, decoder->batch.name[parent], value,
                                 filter->error);
    return part->kind == TS_PART_LAUNCHER_STACK
               ? find_stack(parts, loader, &decoder->batch, launch, value)
               : find_arg(parts, filter->selection, decoder, launch, part->arg, value);
}

void ts_launcher_parts_release(ts_launcher_parts *parts) {
    free(parts->work.rows.items);
    ts_launchers_release(&parts->launchers);
    free(parts->names.items);
    ts_buffer_release(&parts->json);
}
