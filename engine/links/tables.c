/* Stores the groups of a links file, and sorts the rows of its tables by block and id. */
#include "engine/links/build.h"

#define PENDING_BYTES (64 * TS_KIB)

static const size_t row_sizes[TS_LINK_TABLES] = {[TS_LAUNCH_MEMBERS] = sizeof(ts_launch_member),
                                                 [TS_FLOW_MEMBERS] = sizeof(ts_flow_member),
                                                 [TS_WORK_ROWS] = sizeof(ts_work_row)};

typedef struct {
    uint64_t block;
    union {
        ts_work_row work;
        uint64_t words[TS_MOST_ROW_WORDS];
    };
} sorted_row;

static tseek_status flush(ts_store *section, ts_buffer *pending, tseek_error *error) {
    TS_TRY(ts_buffer_status(pending, error));
    size_t size = pending->size;
    pending->size = 0;
    return ts_store_append(section, pending->data, size, error);
}

/* ---- Groups ---- */

tseek_status ts_group_add(ts_group_writer *groups, ts_linked_event event, tseek_error *error) {
    if (!groups->is_open) {
        groups->is_open = true;
        groups->offset = groups->section->size + groups->pending.size;
        groups->previous = (ts_previous_row){0};
    }
    ts_put_byte(&groups->pending, 1);
    ts_link_row_put(&groups->pending, &groups->previous, &event, sizeof event);
    return groups->pending.size < PENDING_BYTES ? TSEEK_OK
                                                : flush(groups->section, &groups->pending, error);
}

void ts_group_end(ts_group_writer *groups) {
    if (groups->is_open)
        ts_put_byte(&groups->pending, 0);
    groups->is_open = false;
}

tseek_status ts_group_writer_close(ts_group_writer *groups, tseek_status status,
                                   tseek_error *error) {
    ts_group_end(groups);
    if (status >= 0)
        status = flush(groups->section, &groups->pending, error);
    ts_buffer_release(&groups->pending);
    return status;
}

/* ---- Tables ---- */

tseek_status ts_links_open_tables(ts_links_build *build, tseek_error *error) {
    for (ts_link_table table = 0; table < TS_LINK_TABLES; table++)
        TS_TRY(ts_links_open_sorter(build, sizeof(uint64_t) + row_sizes[table], 2,
                                    &build->tables[table], error));
    return TSEEK_OK;
}

tseek_status ts_links_add_row(ts_links_build *build, ts_link_table table, unsigned worker,
                              uint64_t block, const void *row, tseek_error *error) {
    sorted_row sorted;
    sorted.block = block;
    memcpy(sorted.words, row, row_sizes[table]);
    return ts_sorter_add(build->tables[table], worker, &sorted, error);
}

typedef struct {
    ts_links_build *build;
    ts_link_table table;
    ts_buffer pending;
    ts_previous_row previous;
    uint64_t blocks_begun;
    ts_work_block work; /* of the latest block, if it has rows of work */
    bool has_work;
} table_writer;

/* Ends the latest block, and enters in the directory where each up to `block` begins. */
static tseek_status begin_block(table_writer *out, uint64_t block, tseek_error *error) {
    ts_store *sections = out->build->sections;
    if (out->has_work)
        TS_TRY(
            ts_store_append(&sections[TS_LINKS_WORK_BLOCKS], &out->work, sizeof out->work, error));
    out->has_work = false;
    out->work = (ts_work_block){block, {INT64_MAX, INT64_MIN}, false};
    out->previous = (ts_previous_row){0};
    uint64_t offset = sections[TS_LINKS_ROWS + out->table].size + out->pending.size;
    for (; out->blocks_begun <= block; out->blocks_begun++)
        TS_TRY(ts_store_append(&sections[TS_LINKS_DIRECTORIES + out->table], &offset, sizeof offset,
                               error));
    return TSEEK_OK;
}

static void add_to_work_block(table_writer *out, const ts_work_row *row) {
    ts_launch_times *times = &out->work.launches;
    out->has_work = true;
    out->work.has_copies |= !row->launches;
    if (row->launches)
        *times = (ts_launch_times){TS_MIN(times->start, row->times.start),
                                   TS_MAX(times->last_ns, row->times.last_ns)};
}

static tseek_status store_rows(table_writer *out, tseek_error *error) {
    ts_links_build *build = out->build;
    ts_store *section = &build->sections[TS_LINKS_ROWS + out->table];
    const void *next;
    tseek_status status;
    for (uint64_t taken = 0;
         !(status = ts_sorter_next(build->tables[out->table], &next, NULL, error)); taken++) {
        const uint64_t *block = next, *row = block + 1;
        TS_TRY(ts_plan_poll(&build->plan, taken, error));
        if (*block >= out->blocks_begun)
            TS_TRY(begin_block(out, *block, error));
        if (out->table == TS_WORK_ROWS)
            add_to_work_block(out, (const ts_work_row *)row);
        ts_link_row_put(&out->pending, &out->previous, row, row_sizes[out->table]);
        if (out->pending.size >= PENDING_BYTES)
            TS_TRY(flush(section, &out->pending, error));
    }
    TS_TRY(status);
    TS_TRY(begin_block(out, build->recording->index.blocks, error));
    return flush(section, &out->pending, error);
}

tseek_status ts_links_store_table(ts_links_build *build, ts_link_table table, tseek_error *error) {
    table_writer out = {.build = build, .table = table};
    tseek_status status = store_rows(&out, error);
    ts_buffer_release(&out.pending);
    return status;
}
