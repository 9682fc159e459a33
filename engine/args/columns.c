/* An index has a fixed number of slots for columns, each with a file name of its own. So the files
 * are few, and whatever cleans up or narrows the files beside an index finds them without reading a
 * folder. A key's hash gives it a run of slots. A new column takes the first of them that is free,
 * or else replaces the oldest. */
#include "engine/args/columns.h"

#include "engine/args/column_writer.h"
#include "engine/args/rounds.h"
#include "engine/base/hash.h"
#include "engine/base/text.h"

#include <stdio.h>

enum { SLOTS_PER_KEY = 8, MOST_SHOWN_BYTES = 40 };

/* A question that meets at most this part of the blocks reads their args from the trace. */
enum { NARROW_PART = 16 };

tseek_status ts_spell_as_args(ts_plan *plan, tseek_text *text, tseek_error *error) {
    ts_buffer spelled = {0};
    ts_put_utf8(&spelled, *text);
    const char *copy =
        spelled.failed ? NULL : ts_arena_copy(&plan->texts, ts_buffer_text(&spelled));
    *text = (tseek_text){copy, spelled.size};
    ts_buffer_release(&spelled);
    return copy ? TSEEK_OK : ts_fail_memory(error);
}

tseek_status ts_plan_arg_key(ts_plan *plan, tseek_text name, size_t *position, tseek_error *error) {
    TS_TRY(ts_spell_as_args(plan, &name, error));
    for (*position = 0; *position < plan->arg_keys.count; ++*position)
        if (ts_text_equal(plan->arg_keys.items[*position].name, name))
            return TSEEK_OK;
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        ts_arg_column *column = calloc(1, sizeof *column);
        if (!column || !TS_PUSH(&each->arg_columns, column)) {
            free(column);
            return ts_fail_memory(error);
        }
    }
    return TS_PUSH(&plan->arg_keys, (ts_arg_key){.name = name}) ? TSEEK_OK : ts_fail_memory(error);
}

static ts_sidecar_kind slot_of(tseek_text key, unsigned attempt) {
    return TS_SIDECAR_FIRST_ARG + (ts_hash(key, 0) + attempt) % TS_ARG_SLOTS;
}

static tseek_status open_slot(const ts_plan *plan, const ts_selection *selection, tseek_text key,
                              ts_sidecar_kind slot, bool may_build, ts_arg_column *column,
                              tseek_error *error) {
    char task[MOST_SHOWN_BYTES + sizeof "indexing the arg \"\" of"];
    snprintf(task, sizeof task, "indexing the arg \"%.*s\" of",
             (int)TS_MIN(key.size, MOST_SHOWN_BYTES), key.bytes);
    ts_sidecar sidecar = {.kind = slot,
                          .revision = ts_arg_column_revision(key),
                          .task = task,
                          .write = ts_arg_column_write};
    ts_arg_key only = {.name = key};
    ts_plan of_key = *plan;
    of_key.arg_keys.items = &only;
    of_key.arg_keys.count = 1;
    TS_TRY(ts_sidecar_open(&sidecar, &of_key, selection, may_build, &column->container, error));
    return ts_sidecar_is_open(&column->container) ? ts_arg_column_open(column, key, error)
                                                  : TSEEK_OK;
}

/* A slot whose file is missing or damaged counts as older than any. */
static int64_t written_at(const ts_plan *plan, const ts_selection *selection,
                          ts_sidecar_kind slot) {
    char path[PATH_MAX];
    ts_index_path_sidecar(&selection->recording->index_path, slot, path);
    ts_container container = {0};
    tseek_error ignored;
    bool is_sound = ts_container_open(&container, path, plan->trace->residency, &ignored) >= 0;
    int64_t time = is_sound ? container.stamp.modified_ns : INT64_MIN;
    ts_container_close(&container);
    return time;
}

static ts_sidecar_kind choose_slot(const ts_plan *plan, const ts_selection *selection,
                                   tseek_text key) {
    unsigned chosen = 0;
    int64_t oldest = INT64_MAX;
    for (unsigned attempt = 0; attempt < SLOTS_PER_KEY && oldest != INT64_MIN; attempt++) {
        int64_t time = written_at(plan, selection, slot_of(key, attempt));
        chosen = time < oldest ? attempt : chosen;
        oldest = TS_MIN(oldest, time);
    }
    return slot_of(key, chosen);
}

static tseek_status find_column(const ts_plan *plan, const ts_selection *selection, tseek_text key,
                                ts_arg_column *column, tseek_error *error) {
    for (unsigned attempt = 0; attempt < SLOTS_PER_KEY && !column->is_open; attempt++)
        TS_TRY(open_slot(plan, selection, key, slot_of(key, attempt), false, column, error));
    return TSEEK_OK;
}

static tseek_status build_column(const ts_plan *plan, const ts_selection *selection, tseek_text key,
                                 ts_arg_column *column, tseek_error *error) {
    if (plan->trace->settings.flags & TSEEK_OPEN_NO_BUILD)
        return TSEEK_OK;
    tseek_status status =
        open_slot(plan, selection, key, choose_slot(plan, selection, key), true, column, error);
    if (status != TSEEK_E_IO)
        return status;
    if (!plan->notes)
        return TSEEK_OK;
    return ts_note(plan->notes, error, "%s; until then, each question reads the args of its events",
                   error->message);
}

static tseek_status is_narrow(const ts_plan *plan, const ts_selection *selection, bool *narrow,
                              tseek_error *error) {
    size_t most = selection->recording->index.blocks / NARROW_PART;
    ts_block_list blocks = {0};
    tseek_status status = ts_list_blocks(plan, selection, most, &blocks, error);
    *narrow = blocks.count <= most;
    free(blocks.items);
    return status;
}

tseek_status ts_plan_open_arg_columns(ts_plan *plan, size_t position, tseek_error *error) {
    const ts_arg_key *key = &plan->arg_keys.items[position];
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        ts_arg_column *column = each->arg_columns.items[position];
        TS_TRY(find_column(plan, each, key->name, column, error));
        bool narrow = true;
        if (!column->is_open)
            TS_TRY(is_narrow(plan, each, &narrow, error));
        if (!narrow)
            TS_TRY(build_column(plan, each, key->name, column, error));
    }
    return TSEEK_OK;
}

static tseek_status types_in_trace(const ts_plan *plan, const ts_selection *selection,
                                   tseek_text key, ts_arg_column *column, tseek_error *error) {
    TS_TRY(find_column(plan, selection, key, column, error));
    if (!column->is_open)
        TS_TRY(build_column(plan, selection, key, column, error));
    return column->is_open ? TSEEK_OK
                           : ts_read_arg_types(plan, selection, key, &column->types, error);
}

tseek_status ts_arg_types(const ts_plan *plan, tseek_text name, unsigned *types,
                          tseek_error *error) {
    *types = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        ts_arg_column column = {0};
        tseek_status status = types_in_trace(plan, &plan->selections[i], name, &column, error);
        *types |= column.types;
        ts_arg_column_close(&column);
        TS_TRY(status);
    }
    return TSEEK_OK;
}
