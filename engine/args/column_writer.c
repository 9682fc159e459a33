/* There are two passes. The first reads each event's value from the trace, in rounds, and stores
 * the values block by block. Rounds do not follow the groups of blocks, so the second pass reads
 * the stored values back, a group at a time, for their bounds and signatures. */
#include "engine/args/column_writer.h"

#include "engine/args/rounds.h"
#include "engine/args/signature.h"
#include "engine/base/spill/dictionary.h"
#include "engine/base/threads.h"
#include "engine/query/args_warnings.h"
#include "engine/query/progress.h"
#include "engine/query/sidecar.h"
#include "engine/query/sweep.h"

/* One byte past the limit is enough to show that a value is too long to store. */
enum { MOST_KEPT = TS_ARG_MOST_STORED + 1 };

typedef struct {
    size_t offset, size;
} kept_value;

typedef struct {
    ts_buffer args, kept, stored;
    TS_ARRAY(kept_value) of_events; /* for each event of the round, in `kept` */
    TS_ARRAY(tseek_text) of_rows;   /* for each row of one block */
    ts_arg_encoder encoder;
    unsigned types;
    ts_arg_block block;
    ts_signature signature;
} column_worker;

typedef struct {
    ts_plan whole;
    tseek_text key;
    ts_progress *progress;
    column_worker *workers;
    _Atomic uint32_t groups_taken;
    pthread_mutex_t lock; /* over the sections */
    ts_store sections[TS_ARG_SECTIONS];
} builder;

/* ---- The first pass ---- */

static tseek_status read_value(builder *state, ts_round *round, size_t event, tseek_text *value) {
    column_worker *own = &state->workers[round->loader.worker];
    TS_TRY(ts_read_event_arg(&round->loader, &round->events.items[event], state->key, &own->args,
                             value));
    own->types |= ts_arg_types_of(*value);
    return TSEEK_OK;
}

static tseek_status note_type(void *context, ts_round *round, size_t event) {
    return read_value(context, round, event, &(tseek_text){0});
}

static tseek_status keep_value(void *context, ts_round *round, size_t event) {
    builder *state = context;
    column_worker *own = &state->workers[round->loader.worker];
    tseek_text value;
    TS_TRY(read_value(state, round, event, &value));
    if (!TS_RESERVE(&own->of_events, round->events.count))
        return ts_fail_memory(round->loader.filter.error);
    kept_value kept = own->of_events.items[event] =
        (kept_value){own->kept.size, TS_MIN(value.size, MOST_KEPT)};
    ts_put(&own->kept, value.bytes, kept.size);
    return TSEEK_OK;
}

static tseek_status store_block_locked(builder *state, uint32_t position, const ts_buffer *stored,
                                       tseek_error *error) {
    ts_store *values = &state->sections[TS_ARG_VALUES];
    ts_arg_block_entry entry = {.offset = values->size, .size = stored->size};
    TS_TRY(ts_store_append(values, stored->data, stored->size, error));
    return ts_store_write(&state->sections[TS_ARG_BLOCKS], position * sizeof entry, &entry,
                          sizeof entry, error);
}

static tseek_status store_block(builder *state, column_worker *own, const ts_round_block *block,
                                tseek_error *error) {
    if (!TS_RESERVE(&own->of_rows, block->rows))
        return ts_fail_memory(error);
    const char *kept = ts_buffer_text(&own->kept).bytes;
    for (size_t row = 0; row < block->rows; row++) {
        kept_value value = own->of_events.items[block->first_event + row];
        own->of_rows.items[row] = (tseek_text){kept + value.offset, value.size};
    }
    TS_TRY(ts_arg_block_encode(&own->encoder, own->of_rows.items, block->rows, block->own_rows,
                               &own->stored, error));
    if (!own->stored.size)
        return TSEEK_OK;
    pthread_mutex_lock(&state->lock);
    tseek_status status = store_block_locked(state, block->position, &own->stored, error);
    pthread_mutex_unlock(&state->lock);
    return status;
}

static tseek_status store_round(void *context, ts_round *round) {
    builder *state = context;
    column_worker *own = &state->workers[round->loader.worker];
    tseek_error *error = round->loader.filter.error;
    TS_TRY(ts_buffer_status(&own->kept, error));
    for (size_t i = 0; own->kept.size && i < round->blocks.count; i++)
        TS_TRY(store_block(state, own, &round->blocks.items[i], error));
    own->kept.size = 0;
    return TSEEK_OK;
}

static tseek_status visit_all(builder *state, ts_round_visitor visitor, unsigned *types,
                              tseek_error *error) {
    const ts_selection *selection = state->whole.selections;
    ts_block_list blocks = {0};
    tseek_status status = ts_list_blocks(&state->whole, selection, SIZE_MAX, &blocks, error);
    visitor.context = state;
    visitor.takes_all_rows = true;
    if (status >= 0)
        status =
            ts_visit_in_rounds(&state->whole, selection, &blocks, visitor, state->progress, error);
    free(blocks.items);
    *types = 0;
    for (unsigned i = 0; i < ts_sweep_workers(&state->whole); i++)
        *types |= state->workers[i].types;
    return status;
}

/* ---- The second pass ---- */

static tseek_status sign_block(builder *state, column_worker *own, unsigned position,
                               ts_arg_block_entry *entry, tseek_error *error) {
    entry->bounds = TS_ARG_NO_NUMBERS;
    if (!entry->size)
        return TSEEK_OK;
    own->stored.size = 0;
    if (!ts_buffer_reserve(&own->stored, entry->size))
        return ts_fail_memory(error);
    TS_TRY(ts_store_read(&state->sections[TS_ARG_VALUES], entry->offset, own->stored.data,
                         entry->size, error));
    TS_TRY(ts_arg_block_decode((ts_cursor){.base = own->stored.data, .size = entry->size},
                               &own->block, error));
    return ts_signature_add(&own->signature, position, &own->block, &entry->bounds, error);
}

static tseek_status store_group_locked(builder *state, ts_signature *signature, uint32_t position,
                                       tseek_error *error) {
    ts_store *signatures = &state->sections[TS_ARG_SIGNATURES];
    ts_arg_group_entry *group = &signature->group;
    group->signature_offset = signatures->size;
    TS_TRY(ts_store_append(signatures, signature->words.items,
                           signature->words.count * sizeof *signature->words.items, error));
    return ts_store_write(&state->sections[TS_ARG_GROUPS], position * sizeof *group, group,
                          sizeof *group, error);
}

static tseek_status sign_group(builder *state, column_worker *own, uint32_t position,
                               tseek_error *error) {
    TS_TRY(ts_plan_check_cancelled(&state->whole, error));
    ts_store *blocks = &state->sections[TS_ARG_BLOCKS];
    ts_arg_block_entry entries[TS_GROUP_BLOCKS];
    uint64_t offset = position * sizeof entries;
    pthread_mutex_lock(&state->lock);
    tseek_status status = ts_store_read(blocks, offset, entries, sizeof entries, error);
    pthread_mutex_unlock(&state->lock);
    TS_TRY(status);

    ts_signature_begin(&own->signature);
    for (unsigned i = 0; i < TS_GROUP_BLOCKS; i++)
        TS_TRY(sign_block(state, own, i, &entries[i], error));
    TS_TRY(ts_signature_end(&own->signature, error));

    pthread_mutex_lock(&state->lock);
    status = ts_store_write(blocks, offset, entries, sizeof entries, error);
    if (status >= 0)
        status = store_group_locked(state, &own->signature, position, error);
    pthread_mutex_unlock(&state->lock);
    ts_progress_advance(state->progress, 1);
    return status;
}

static uint32_t count_groups(const builder *state) {
    return state->whole.selections->recording->index.level_size[1];
}

static tseek_status sign_groups(void *shared, unsigned worker, tseek_error *error) {
    builder *state = shared;
    for (uint32_t position; (position = state->groups_taken++) < count_groups(state);)
        TS_TRY(sign_group(state, &state->workers[worker], position, error));
    return TSEEK_OK;
}

/* ---- The whole ---- */

/* Close it even after a failure. */
static tseek_status open_builder(builder *state, const ts_plan *plan, const ts_selection *selection,
                                 tseek_text key, tseek_error *error) {
    *state = (builder){.whole = ts_plan_helper(plan), .key = key, .progress = plan->task};
    state->whole.task = NULL; /* decoding is the least of the work, so rounds report instead */
    pthread_mutex_init(&state->lock, NULL);
    size_t budget = ts_plan_share(plan, TS_SHARE_ARG_SECTION);
    for (size_t i = 0; i < TS_ARG_SECTIONS; i++)
        state->sections[i] = ts_store_make(selection->recording->spill_folder, budget);
    if (!(state->workers = calloc(ts_sweep_workers(plan), sizeof *state->workers)))
        return ts_fail_memory(error);
    return ts_plan_open(&state->whole, selection->position, 1, error);
}

static void close_builder(builder *state) {
    for (unsigned i = 0; state->workers && i < ts_sweep_workers(&state->whole); i++) {
        column_worker *own = &state->workers[i];
        ts_buffer_release(&own->args);
        ts_buffer_release(&own->kept);
        ts_buffer_release(&own->stored);
        free(own->of_events.items);
        free(own->of_rows.items);
        ts_arg_encoder_release(&own->encoder);
        ts_arg_block_release(&own->block);
        ts_signature_release(&own->signature);
    }
    free(state->workers);
    for (size_t i = 0; i < TS_ARG_SECTIONS; i++)
        ts_store_release(&state->sections[i]);
    pthread_mutex_destroy(&state->lock);
    ts_plan_release(&state->whole);
}

static tseek_status store_facts(builder *state, unsigned types, tseek_error *error) {
    ts_buffer facts = {0};
    ts_put_varint(&facts, types);
    ts_put_text(&facts, state->key);
    ts_store_args_warnings(state->whole.selections, &facts);
    tseek_status status = ts_buffer_status(&facts, error);
    if (status >= 0)
        status = ts_store_append(&state->sections[TS_ARG_FACTS], facts.data, facts.size, error);
    ts_buffer_release(&facts);
    return status;
}

uint64_t ts_arg_column_revision(tseek_text key) {
    return ts_hash(key, TS_ARG_COLUMN_REVISION);
}

static tseek_status fill_sections(builder *state, tseek_error *error) {
    ts_recording *recording = state->whole.selections->recording;
    size_t groups = count_groups(state);

    TS_TRY(ts_store_append(&state->sections[TS_ARG_GROUPS], NULL,
                           groups * sizeof(ts_arg_group_entry), error));
    TS_TRY(ts_store_append(&state->sections[TS_ARG_BLOCKS], NULL,
                           groups * TS_GROUP_BLOCKS * sizeof(ts_arg_block_entry), error));
    ts_progress_set_total(state->progress, recording->index.blocks + groups);

    ts_round_visitor storing = {.bytes_per_event = sizeof(kept_value) + MOST_KEPT,
                                .visit = keep_value,
                                .end_round = store_round};
    unsigned types;
    TS_TRY(visit_all(state, storing, &types, error));
    unsigned workers = (unsigned)TS_MIN(ts_sweep_workers(&state->whole), TS_MAX(groups, 1));
    TS_TRY(ts_parallel(workers, sign_groups, state, error));
    return store_facts(state, types, error);
}

tseek_status ts_arg_column_write(const ts_plan *plan, const ts_selection *selection, int file,
                                 const char *path, tseek_error *error) {
    TS_ASSERT(plan->arg_keys.count == 1);
    builder state;
    tseek_status status = open_builder(&state, plan, selection, plan->arg_keys.items->name, error);
    if (status >= 0)
        status = fill_sections(&state, error);
    ts_sidecar_contents contents = {ts_arg_column_revision(state.key), ts_arg_column_tags,
                                    state.sections, TS_ARG_SECTIONS};
    if (status >= 0)
        status = ts_sidecar_store(selection->recording, contents, file, path, error);
    close_builder(&state);
    return status;
}

tseek_status ts_read_arg_types(const ts_plan *plan, const ts_selection *selection, tseek_text key,
                               unsigned *types, tseek_error *error) {
    builder state;
    tseek_status status = open_builder(&state, plan, selection, key, error);
    if (status >= 0)
        status = visit_all(&state, (ts_round_visitor){.visit = note_type}, types, error);
    close_builder(&state);
    return status;
}
