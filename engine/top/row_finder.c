/* Keys are made a column at a time, and then looked up in one loop. Spans that the table's grid
 * knows need no keys. With `frames`, stacks are cut first, and the filters see what is left of
 * them. */
#include "engine/top/row_finder.h"

#include "engine/base/text.h"

enum { MOST_CUTS_KEPT = 1 << 13, LEAST_GUESS_BITS = 10, MOST_GUESS_BITS = 18 };

#define NOT_FOUND TS_NONE

void ts_row_finder_release(ts_row_finder *finder) {
    free(finder->rows.items);
    free(finder->keys.items);
    free(finder->guesses);
    free(finder->paths.items);
    free(finder->trail.items);
    free(finder->cells.items);
    ts_launcher_parts_release(&finder->launchers);
    ts_buffer_release(&finder->values);
    TS_TABLE_RELEASE(&finder->cuts);
    *finder = (ts_row_finder){0};
}

/* ---- Cutting stacks ---- */

static tseek_status find_cut(ts_row_finder *finder, const ts_filter *filter, uint64_t frames,
                             ts_frame_cut *cut) {
    ts_index *index = &filter->selection->recording->index;
    finder->trail.count = 0;
    for (ts_frame frame = {.parent = (uint32_t)cut->key}; frame.parent != TS_NONE;) {
        if (!TS_PUSH(&finder->trail, frame.parent))
            return ts_fail_memory(filter->error);
        TS_TRY(ts_index_frame(index, frame.parent, &frame, filter->error));
    }
    cut->is_cut = finder->trail.count >= frames;
    return cut->is_cut ? ts_index_frame(index, finder->trail.items[finder->trail.count - frames],
                                        &cut->deepest, filter->error)
                       : TSEEK_OK;
}

tseek_status ts_cut_stack(ts_row_finder *finder, const ts_filter *filter, uint64_t frames,
                          uint32_t *name, uint32_t *above) {
    if (*above == TS_NONE)
        return TSEEK_OK;
    if (finder->cuts_of != filter->selection || finder->cuts.count == MOST_CUTS_KEPT)
        TS_TABLE_CLEAR(&finder->cuts);
    finder->cuts_of = filter->selection;
    if (!TS_TABLE_RESERVE(&finder->cuts, 1))
        return ts_fail_memory(filter->error);
    size_t known = finder->cuts.count;
    uint32_t position = TS_TABLE_ADD(&finder->cuts, (uint64_t)*above);
    ts_frame_cut *cut = &finder->cuts.items[position];
    if (position == known)
        TS_TRY(find_cut(finder, filter, frames, cut));
    if (cut->is_cut) {
        *name = cut->deepest.name;
        *above = cut->deepest.parent;
    }
    return TSEEK_OK;
}

/* Samples move up to the last frame that is kept, and spans below that depth are dropped. */
static tseek_status cut_stacks(ts_row_finder *finder, ts_block_loader *loader, uint32_t block,
                               uint64_t frames) {
    ts_batch *batch = &loader->decoder.batch;
    bool has_tree = batch->columns & TS_HAS_TREE;
    if (finder->has_samples && batch->columns & TS_HAS_CALLERS) {
        for (size_t row = 0; row < batch->count; row++) {
            if (batch->kind[row] != TS_SAMPLE)
                continue;
            TS_TRY(ts_cut_stack(finder, &loader->filter, frames, &batch->name[row],
                                &batch->callers[row]));
            TS_TRY(ts_selection_rename(loader->filter.selection, &batch->name[row],
                                       loader->filter.error));
        }
        if (loader->filter.plan->filters & TS_FILTER_UNDER)
            TS_TRY(ts_filter_batch(&loader->filter, block, batch, loader->keep.items));
    }
    for (size_t row = 0; has_tree && row < batch->count + batch->ancestors; row++)
        loader->keep.items[row] &= batch->kind[row] != TS_SPAN || batch->depth[row] < frames;
    return TSEEK_OK;
}

/* ---- Keys ---- */

/* A span climbs to the nearest ancestor that has a node, and those that it passed get theirs on
 * the way back. */
static void find_paths(ts_row_finder *finder, ts_row_table *table, const ts_batch *batch,
                       const uint8_t *keep) {
    size_t total = batch->count + batch->ancestors;
    uint32_t *known = memset(finder->paths.items, 0xff, total * sizeof *known);
    for (uint32_t row = 0; row < total; row++) {
        if (!keep[row] || batch->kind[row] != TS_SPAN)
            continue;
        size_t passed = 0;
        uint32_t top = row;
        for (; top != TS_NONE && known[top] == TS_NONE; top = ts_batch_parent(batch, top))
            finder->trail.items[passed++] = top;
        for (uint32_t path = top == TS_NONE ? TS_NONE : known[top]; passed--;) {
            uint32_t below = finder->trail.items[passed];
            known[below] = path = ts_path_below(table, path, batch->name[below]);
        }
        finder->keys.items[row].path = known[row];
    }
}

/* Replaces a key's category with the number of all that the event has for the looked-up parts. */
static tseek_status look_up_values(ts_row_finder *finder, ts_row_table *table,
                                   ts_block_loader *loader, size_t row) {
    const ts_grouping *grouping = table->grouping;
    ts_row_key *key = &finder->keys.items[row];
    finder->values.size = 0;
    ts_key_put_number(&finder->values, key->cat);
    for (size_t i = 0; i < grouping->parts.count; i++) {
        const ts_part *part = &grouping->parts.items[i];
        if (!(TS_LOOKED_UP_PARTS >> part->kind & 1))
            continue;
        tseek_text value;
        TS_TRY(part->kind == TS_PART_ARG
                   ? ts_arg_rows_value(&loader->filter.args, part->arg_position, row, &value)
                   : ts_launcher_part_value(&finder->launchers, loader, part, row, &value));
        bool is_null = part->kind != TS_PART_LAUNCHER && ts_text_equal(value, ts_text_of("null"));
        ts_key_put_text(&finder->values, is_null ? (tseek_text){0} : value);
    }
    TS_TRY(ts_buffer_status(&finder->values, loader->filter.error));
    return ts_dictionary_add(&table->values, ts_buffer_text(&finder->values), &key->values,
                             loader->filter.error);
}

/* The keys that the rows would have as spans, less their paths and looked-up parts. */
static void make_keys(ts_row_key *restrict keys, const ts_grouping *grouping,
                      const ts_batch *batch) {
    size_t total = batch->count + batch->ancestors;
    const uint32_t *names = batch->name, *parents = batch->parent;
    uint32_t no_name = ts_groups_by(grouping, TS_PART_NAME) ? 0 : TS_NONE;
    uint32_t track = ts_needs_tracks(grouping) ? batch->only_track : TS_NONE;
    for (size_t row = 0; row < total; row++)
        keys[row] = (ts_row_key){names[row] | no_name, track, {TS_NONE}, {TS_NONE}};
    if (ts_needs_tracks(grouping) && batch->columns & TS_HAS_TRACK)
        for (size_t row = 0; row < total; row++)
            keys[row].track = batch->track[row];
    if (ts_groups_by(grouping, TS_PART_CAT) && batch->columns & TS_HAS_CAT)
        for (size_t row = 0; row < total; row++)
            keys[row].cat = batch->cat[row];
    if (ts_groups_by(grouping, TS_PART_CALLER) && batch->columns & TS_HAS_TREE)
        for (size_t row = 0; row < total; row++)
            keys[row].caller = parents[row] == TS_NONE ? TS_NONE : names[parents[row]];
}

static void make_keys_of_samples(ts_row_key *keys, const ts_row_table *table,
                                 const ts_batch *batch) {
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->kind[row] != TS_SAMPLE)
            continue;
        keys[row].name = batch->name[row];
        keys[row].frame = ts_batch_callers(batch, row);
        keys[row] = ts_key_of_samples(table, keys[row]);
    }
}

static void place_spans_by_stack(ts_row_finder *finder, ts_row_table *table, const ts_batch *batch,
                                 const uint8_t *keep) {
    for (size_t row = 0; row < batch->count + batch->ancestors; row++)
        finder->rows.items[row] = keep[row] && batch->kind[row] == TS_SPAN
                                      ? ts_row_of(table, finder->keys.items[row], true)
                                      : finder->no_row;
}

/* Gives `no_row` to all but the selected spans. Tells whether the row of any of those is NOT_FOUND.
 */
static bool drop_unselected(uint32_t *restrict rows, uint32_t no_row, const ts_batch *batch,
                            const uint8_t *keep) {
    const uint8_t *kinds = batch->kind;
    uint32_t lacks_any = 0;
    for (size_t row = 0, total = batch->count + batch->ancestors; row < total; row++) {
        uint32_t is_wanted = -(uint32_t)(keep[row] & (kinds[row] == TS_SPAN));
        rows[row] = (rows[row] & is_wanted) | (no_row & ~is_wanted);
        lacks_any |= rows[row] == NOT_FOUND;
    }
    return lacks_any;
}

static void place_spans_by_grid(ts_row_finder *finder, ts_row_table *table, const ts_batch *batch,
                                const uint8_t *keep) {
    uint32_t *restrict rows = finder->rows.items, *cells = finder->cells.items;
    uint32_t *known = table->grid.rows;
    size_t total = batch->count + batch->ancestors;
    ts_row_grid_find_cells(&table->grid, table->grouping, batch, cells);
    for (size_t row = 0; row < total; row++)
        rows[row] = known[cells[row]] - 1;
    if (!drop_unselected(rows, finder->no_row, batch, keep))
        return;
    if (!finder->has_samples)
        make_keys(finder->keys.items, table->grouping, batch);
    for (size_t row = 0; row < total; row++) {
        if (rows[row] != NOT_FOUND)
            continue;
        rows[row] = ts_row_of(table, finder->keys.items[row], false);
        known[cells[row]] = rows[row] + 1;
    }
}

/* A grid must be zeroed, which a short window would not repay. */
static bool consider_grid(ts_row_table *table, size_t events) {
    enum { CELLS_PER_EVENT = 16 };
    table->events_placed += events;
    size_t most_cells = TS_MIN(table->events_placed * CELLS_PER_EVENT, table->most_grid_cells);
    return table->grid.rows ||
           ts_row_grid_try_open(&table->grid, table->grouping, table->filter.selection, most_cells);
}

/* About eight for each row, so that few keys share one. */
static bool reserve_guesses(ts_row_finder *finder, size_t rows) {
    unsigned bits = TS_MIN(TS_MAX(ts_bit_length(rows) + 3, LEAST_GUESS_BITS), MOST_GUESS_BITS);
    if (bits > finder->guess_bits) {
        free(finder->guesses);
        finder->guesses = calloc((size_t)1 << bits, sizeof *finder->guesses);
        finder->guess_bits = finder->guesses ? bits : 0;
    }
    return finder->guesses;
}

static TS_ALWAYS_INLINE size_t guess_of(const ts_row_key *key, unsigned bits) {
    uint64_t mixed = ts_table_word(key, 0) * 0xd6e8feb86659fd93;
    return ((mixed ^ mixed >> 32) + ts_table_word(key, 8)) * 0x9e3779b97f4a7c15 >> (64 - bits);
}

/* A search of the hash table waits for the cache twice, and then branches. So each row is guessed
 * first, in loops without branches whose waits overlap, and only wrong guesses are searched for. */
static void place_spans_by_guess(ts_row_finder *finder, ts_row_table *table, const ts_batch *batch,
                                 const uint8_t *keep) {
    const ts_row_key *keys = finder->keys.items;
    const ts_row *known = table->rows.items;
    uint32_t *restrict rows = finder->rows.items, *guesses = finder->guesses;
    uint32_t count = (uint32_t)table->rows.count;
    unsigned bits = finder->guess_bits;
    size_t total = batch->count + batch->ancestors;
    for (size_t row = 0; row < total; row++) {
        rows[row] = (uint32_t)guess_of(&keys[row], bits);
        __builtin_prefetch(&guesses[rows[row]]);
    }
    for (size_t row = 0; row < total; row++) {
        uint32_t guess = guesses[rows[row]];
        rows[row] = guess & -(uint32_t)(guess < count);
        __builtin_prefetch(&known[rows[row]]);
    }
    for (size_t row = 0; count && row < total; row++) {
        const ts_row_key *guessed = &known[rows[row]].key;
        uint64_t difference = (ts_table_word(guessed, 0) ^ ts_table_word(&keys[row], 0)) |
                              (ts_table_word(guessed, 8) ^ ts_table_word(&keys[row], 8));
        rows[row] |= NOT_FOUND & -(uint32_t)(difference != 0);
    }
    for (size_t row = 0; !count && row < total; row++)
        rows[row] = NOT_FOUND;
    if (!drop_unselected(rows, finder->no_row, batch, keep))
        return;
    for (size_t row = 0; row < total; row++)
        if (TS_UNLIKELY(rows[row] == NOT_FOUND))
            guesses[guess_of(&keys[row], bits)] = rows[row] = ts_row_of(table, keys[row], false);
}

tseek_status ts_find_rows(ts_row_finder *finder, ts_row_table *table, ts_block_loader *loader,
                          uint32_t block, unsigned wanted) {
    const ts_grouping *grouping = table->grouping;
    bool by_stack = ts_groups_by(grouping, TS_PART_STACK);
    bool by_launcher = grouping->kinds & TS_LAUNCHER_PARTS;
    if (by_stack || ts_groups_by(grouping, TS_PART_CALLER) || grouping->frames)
        wanted |= TS_HAS_TREE;
    TS_TRY(ts_loader_select(loader, block, by_launcher ? wanted | TS_HAS_ID : wanted));
    if (by_launcher)
        TS_TRY(ts_launcher_parts_load(&finder->launchers, loader, block));
    const ts_batch *batch = &loader->decoder.batch;
    const uint8_t *keep = loader->keep.items;
    size_t total = batch->count + batch->ancestors;
    finder->has_samples = batch->count && memchr(batch->kind, TS_SAMPLE, batch->count);
    if (grouping->frames)
        TS_TRY(cut_stacks(finder, loader, block, grouping->frames));

    TS_TRY(ts_row_table_reserve(table, total, loader->filter.error));
    if (!TS_RESERVE(&finder->rows, total + 1) || !TS_RESERVE(&finder->keys, total + 1) ||
        !TS_RESERVE(&finder->paths, total + 1) || !TS_RESERVE(&finder->trail, total + 1) ||
        !TS_RESERVE(&finder->cells, total + 1) || !consider_grid(table, total))
        return ts_fail_memory(loader->filter.error);
    if (!table->grid.rows || finder->has_samples)
        make_keys(finder->keys.items, grouping, batch);
    if (finder->has_samples)
        make_keys_of_samples(finder->keys.items, table, batch);
    if (by_stack)
        find_paths(finder, table, batch, keep);
    for (size_t row = 0; grouping->kinds & TS_LOOKED_UP_PARTS && row < total; row++)
        if (keep[row])
            TS_TRY(look_up_values(finder, table, loader, row));
    finder->no_row = (uint32_t)(table->rows.count + total);
    if (by_stack)
        place_spans_by_stack(finder, table, batch, keep);
    else if (table->grid.rows)
        place_spans_by_grid(finder, table, batch, keep);
    else if (reserve_guesses(finder, table->rows.count))
        place_spans_by_guess(finder, table, batch, keep);
    else
        return ts_fail_memory(loader->filter.error);
    return TSEEK_OK;
}

tseek_status ts_find_rows_of_samples(ts_row_finder *finder, ts_row_table *table,
                                     const ts_block_loader *loader) {
    const ts_batch *batch = &loader->decoder.batch;
    const ts_row_key *keys = finder->keys.items, *last_key = NULL;
    uint32_t found = TS_NONE;
    for (size_t row = 0; finder->has_samples && row < batch->count; row++) {
        if (!loader->keep.items[row] || batch->kind[row] != TS_SAMPLE)
            continue;
        if (!last_key || memcmp(last_key, &keys[row], sizeof *last_key) != 0)
            TS_TRY(ts_row_of_samples(table, keys[row], &found, loader->filter.error));
        last_key = &keys[row];
        finder->rows.items[row] = found == TS_NONE ? finder->no_row : found;
    }
    return TSEEK_OK;
}
