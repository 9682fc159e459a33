/* A launch's block tells its whole ancestry. The blocks that were last used stay decoded, since
 * neighbouring work has neighbouring launches. */
#include "engine/query/launchers.h"

enum { LAUNCH_COLUMNS = TS_HAS_TREE | TS_HAS_ID | TS_COLUMNS_FOR_ARGS };

/* The slot that has the block, or else the one that was used least lately. */
static ts_launch_block *choose_slot(ts_launchers *launchers, const ts_selection *selection,
                                    uint64_t block) {
    ts_launch_block *oldest = launchers->blocks;
    for (ts_launch_block *slot = oldest; slot < launchers->blocks + TS_KEPT_LAUNCH_BLOCKS; slot++) {
        if (slot->selection == selection && slot->block == block)
            return slot;
        if (slot->last_use < oldest->last_use)
            oldest = slot;
    }
    return oldest;
}

static tseek_status decode(ts_launchers *launchers, ts_launch_block *slot, const ts_plan *plan,
                           const ts_selection *selection, uint32_t block, tseek_error *error) {
    if (slot->selection != selection)
        ts_decoder_bind(&slot->decoder, ts_recording_decoding(plan->trace, selection->recording),
                        error);
    slot->selection = NULL;
    TS_TRY(ts_plan_decode(plan, &slot->decoder, block, LAUNCH_COLUMNS));
    if (selection->naming) {
        launchers->args.reading = &slot->decoder.reading;
        TS_TRY(ts_arg_rows_load(&launchers->args, plan, selection, block));
        TS_TRY(ts_rename_rows(&launchers->renamer, &launchers->args));
    }
    slot->selection = selection;
    slot->block = block;
    return TSEEK_OK;
}

/* The batch's count if it has no such row. Ids usually have no gaps. */
static uint32_t row_of_id(const ts_batch *batch, uint64_t id) {
    uint64_t guess = batch->count ? id - batch->id[0] : 0;
    if (guess < batch->count && batch->id[guess] == id)
        return (uint32_t)guess;
    uint32_t row = 0;
    while (row < batch->count && batch->id[row] != id)
        row++;
    return row;
}

tseek_status ts_find_launch(ts_launchers *launchers, const ts_plan *plan,
                            const ts_selection *selection, const ts_work_row *work,
                            ts_decoder **decoder, uint32_t *row, tseek_error *error) {
    const char *path = selection->links->container.path;
    if (work->launch.block >= selection->recording->index.blocks)
        return ts_fail_index_file(error, path);
    ts_launch_block *slot = choose_slot(launchers, selection, work->launch.block);
    slot->last_use = ++launchers->uses;
    slot->decoder.reading.error = error;
    if (slot->selection != selection || slot->block != work->launch.block)
        TS_TRY(decode(launchers, slot, plan, selection, (uint32_t)work->launch.block, error));
    *decoder = &slot->decoder;
    *row = row_of_id(&slot->decoder.batch, work->launch.id);
    return *row < slot->decoder.batch.count ? TSEEK_OK : ts_fail_index_file(error, path);
}

void ts_launchers_release(ts_launchers *launchers) {
    ts_arg_rows_release(&launchers->args);
    ts_renamer_release(&launchers->renamer);
    for (size_t i = 0; i < TS_KEPT_LAUNCH_BLOCKS; i++)
        ts_decoder_release(&launchers->blocks[i].decoder);
}
