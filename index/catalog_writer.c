/* Tracks and the first names have their entries in memory. There may be a billion names, so what is
 * learnt of the others goes through a sorter, and is added up as their entries are written. */
#include "index/catalog_writer.h"

/* Posting lists are exact until together they pass this share of the trace, or their memory. From
 * then on the long ones grow coarser. Short ones never do: a rare name always finds its blocks. */
enum { WEIGHT_PER_POSTING_WORD = 2000, ALWAYS_EXACT_WORDS = 16 };
enum { MOST_LISTED_CATS = 1 << 14 };

/* A name's events in one group; with no events, the samples below it in stacks, or only its uses.
 */
typedef struct {
    uint64_t name_and_group;
    int64_t first, last;
    uint64_t events;
    uint32_t blocks, uses;
} group_events;

static const ts_occurrences nowhere = {.first = INT64_MAX, .last = INT64_MIN};

void ts_catalog_writer_init(ts_catalog_writer *writer, ts_store *sections, const char *folder,
                            size_t budget) {
    size_t name_bytes = sizeof(ts_occurrences) + ALWAYS_EXACT_WORDS * sizeof(ts_posting_word);
    *writer = (ts_catalog_writer){.sections = sections,
                                  .folder = folder,
                                  .budget = budget,
                                  .frame_ranges = ts_store_make(folder, budget / 8),
                                  .names_in_memory =
                                      (uint32_t)TS_MIN(budget / 4 / name_bytes, INT32_MAX)};
}

static ts_occurrences *entry_of(ts_occurrence_table *table, uint32_t id) {
    while (TS_UNLIKELY(id >= table->count))
        if (!TS_PUSH(table, nowhere))
            return NULL;
    return &table->items[id];
}

static void widen(ts_occurrences *entry, int64_t first, int64_t last) {
    entry->first = TS_MIN(entry->first, first);
    entry->last = TS_MAX(entry->last, last);
}

static void keep_postings_small(ts_catalog_writer *writer, ts_postings *list) {
    uint64_t allowed = TS_MIN(TS_MAX(writer->trace_bytes, writer->weight) / WEIGHT_PER_POSTING_WORD,
                              writer->budget / 4 / sizeof(ts_posting_word));
    while (writer->words > allowed && list->count >= ALWAYS_EXACT_WORDS &&
           list->count > allowed / writer->lists) {
        writer->words -= list->count;
        ts_postings_coarsen(list);
        writer->words += list->count;
    }
}

static tseek_status record(ts_catalog_writer *writer, ts_occurrences *entry,
                           const group_events *seen, tseek_error *error) {
    if (!entry)
        return ts_fail_memory(error);
    entry->uses |= (uint8_t)seen->uses;
    if (seen->events || !entry->events)
        widen(entry, seen->first, seen->last);
    if (!seen->events)
        return TSEEK_OK;
    writer->lists += !entry->events;
    entry->events += seen->events;
    uint32_t words = entry->blocks.count;
    if (!ts_postings_add(&entry->blocks, (uint32_t)seen->name_and_group, seen->blocks))
        return ts_fail_memory(error);
    if (entry->blocks.count > words) {
        writer->words++;
        keep_postings_small(writer, &entry->blocks);
    }
    return TSEEK_OK;
}

static tseek_status record_name(ts_catalog_writer *writer, const group_events *seen,
                                tseek_error *error) {
    uint32_t name = (uint32_t)(seen->name_and_group >> 32);
    if (name < writer->names_in_memory)
        return record(writer, entry_of(&writer->names, name), seen, error);
    if (!writer->overflow)
        TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof *seen,
                                                .key_words = 1,
                                                .budget = writer->budget / 4,
                                                .folder = writer->folder},
                              &writer->overflow, error));
    return ts_sorter_add(writer->overflow, 0, seen, error);
}

static tseek_status record_series(ts_catalog_writer *writer, const ts_cell *cell,
                                  tseek_error *error) {
    enum { BYTES_PER_SERIES = 3 * sizeof(ts_series) }; /* with slots, and room to grow */
    writer->series_dropped |= writer->series.count > writer->budget / 4 / BYTES_PER_SERIES;
    if (writer->series_dropped)
        return TSEEK_OK;
    if (!TS_TABLE_RESERVE(&writer->series, 1))
        return ts_fail_memory(error);
    ts_series_key key = {cell->key.track, cell->key.name, cell->key.series};
    uint32_t position = TS_TABLE_ADD(&writer->series, key, .first = INT64_MAX, .last = INT64_MIN);
    ts_series *series = &writer->series.items[position];
    series->first = TS_MIN(series->first, cell->first);
    series->last = TS_MAX(series->last, cell->last);
    return TSEEK_OK;
}

static tseek_status record_cat(ts_catalog_writer *writer, uint32_t cat, const group_events *seen,
                               tseek_error *error) {
    uint32_t position = TS_TABLE_FIND(&writer->cats, (uint64_t){cat});
    writer->cats_dropped |= position == TS_NONE && writer->cats.count == MOST_LISTED_CATS;
    if (position == TS_NONE || seen->uses & ~writer->cats.items[position].found.uses) {
        uint32_t uses = TS_USED_AS_CAT | seen->uses << TS_CAT_ROLES_SHIFT;
        group_events as_name = {(uint64_t)cat << 32, nowhere.first, nowhere.last, .uses = uses};
        TS_TRY(record_name(writer, &as_name, error));
    }
    if (writer->cats_dropped)
        return TSEEK_OK;
    if (!TS_TABLE_RESERVE(&writer->cats, 1))
        return ts_fail_memory(error);
    position = TS_TABLE_ADD(&writer->cats, cat, .found = nowhere);
    return record(writer, &writer->cats.items[position].found, seen, error);
}

/* The times of the samples below a frame, as sort keys that only grow, so that zeros mean none. */
typedef struct {
    uint64_t not_first, last;
} frame_range;

static frame_range joined(frame_range a, frame_range b) {
    return (frame_range){TS_MAX(a.not_first, b.not_first), TS_MAX(a.last, b.last)};
}

static tseek_status widen_frame(ts_catalog_writer *writer, uint32_t frame, frame_range more,
                                tseek_error *error) {
    ts_store *ranges = &writer->frame_ranges;
    frame_range held;
    uint64_t offset = frame * sizeof held;
    if (offset >= ranges->size)
        TS_TRY(ts_store_append(ranges, NULL, offset + sizeof held - ranges->size, error));
    TS_TRY(ts_store_read(ranges, offset, &held, sizeof held, error));
    held = joined(held, more);
    return ts_store_write(ranges, offset, &held, sizeof held, error);
}

static tseek_status record_cell(ts_catalog_writer *writer, uint32_t group, const ts_cell *cell,
                                tseek_error *error) {
    ts_cell_key key = cell->key;
    bool is_added_up = key.kind == TS_SPAN || key.kind == TS_SAMPLE;
    group_events seen = {.name_and_group = (uint64_t)key.name << 32 | group,
                         .first = cell->first,
                         .last = cell->last,
                         .events = cell->sums.count,
                         .blocks = cell->blocks,
                         .uses = is_added_up ? 1u << key.role : 0};
    TS_TRY(record_name(writer, &seen, error));
    TS_TRY(record(writer, entry_of(&writer->tracks, key.track), &seen, error));
    if (key.cat != TS_NONE)
        TS_TRY(record_cat(writer, key.cat, &seen, error));
    if (key.kind == TS_COUNTER)
        return record_series(writer, cell, error);
    if (key.callers == TS_NONE)
        return TSEEK_OK;
    frame_range range = {~ts_key_of_signed(cell->first), ts_key_of_signed(cell->last)};
    return widen_frame(writer, key.callers, range, error);
}

/* Each list ends on a page of its own, which decoding has long since pushed out of the caches. */
static void fetch_list_ends(const ts_catalog_writer *writer, const ts_tally *tally) {
    for (size_t i = 0; i < tally->cells.count; i++) {
        uint32_t name = tally->cells.items[i].key.name;
        const ts_postings *list =
            name < writer->names.count ? &writer->names.items[name].blocks : NULL;
        if (list && list->count)
            __builtin_prefetch(list->earlier + list->count, 1);
    }
}

tseek_status ts_catalog_writer_add(ts_catalog_writer *writer, const ts_group *group,
                                   tseek_error *error) {
    writer->weight += group->weight;
    fetch_list_ends(writer, &group->tally);
    for (size_t i = 0; i < group->tally.cells.count; i++)
        if (group->tally.cells.items[i].sums.count)
            TS_TRY(record_cell(writer, group->position, &group->tally.cells.items[i], error));
    return TSEEK_OK;
}

tseek_status ts_catalog_append_scratch(ts_catalog_writer *writer, ts_section_id section,
                                       tseek_error *error) {
    size_t size = writer->scratch.size;
    writer->scratch.size = 0;
    TS_TRY(ts_buffer_status(&writer->scratch, error));
    return ts_store_append(&writer->sections[section], writer->scratch.data, size, error);
}

/* Writes the posting list, and the part of an entry that names and tracks share. */
static tseek_status write_entry(ts_catalog_writer *writer, ts_section_id table,
                                const ts_occurrences *entry, tseek_error *error) {
    ts_postings_encode(&entry->blocks, &writer->scratch);
    TS_TRY(ts_catalog_append_scratch(writer, TS_SECTION_POSTINGS, error));
    const uint64_t words[] = {(uint64_t)entry->first, (uint64_t)entry->last, entry->events,
                              (uint64_t)entry->uses << 56 |
                                  writer->sections[TS_SECTION_POSTINGS].size};
    return ts_store_append(&writer->sections[table], words, sizeof words, error);
}

tseek_status ts_catalog_begin_track(ts_catalog_writer *writer, uint32_t id, tseek_error *error) {
    return write_entry(writer, TS_SECTION_TRACKS,
                       id < writer->tracks.count ? &writer->tracks.items[id] : &nowhere, error);
}

enum { FRAMES_AT_ONCE = 1024 };

/* Hands each frame's range up to its parent, which always has a lesser id. So one backward pass
 * carries every range to the top. */
static tseek_status record_some_frames(ts_catalog_writer *writer, uint64_t first, size_t count,
                                       tseek_error *error) {
    frame_range ranges[FRAMES_AT_ONCE];
    ts_frame frames[FRAMES_AT_ONCE];
    TS_TRY(ts_store_read(&writer->frame_ranges, first * sizeof *ranges, ranges,
                         count * sizeof *ranges, error));
    TS_TRY(ts_store_read(&writer->sections[TS_SECTION_FRAMES], first * sizeof *frames, frames,
                         count * sizeof *frames, error));
    while (count--) {
        frame_range below = ranges[count];
        ts_frame frame = frames[count];
        if (!below.not_first && !below.last)
            continue;
        if (frame.parent < first)
            TS_TRY(widen_frame(writer, frame.parent, below, error));
        else if (frame.parent != TS_NONE)
            ranges[frame.parent - first] = joined(ranges[frame.parent - first], below);
        group_events seen = {.name_and_group = (uint64_t)frame.name << 32 | UINT32_MAX,
                             .first = ts_signed_of_key(~below.not_first),
                             .last = ts_signed_of_key(below.last),
                             .uses = 1 << TS_ORDINARY};
        TS_TRY(record_name(writer, &seen, error));
    }
    return TSEEK_OK;
}

static tseek_status record_frame_names(ts_catalog_writer *writer, tseek_error *error) {
    for (uint64_t end = writer->frame_ranges.size / sizeof(frame_range), count; end; end -= count) {
        count = TS_MIN(end, FRAMES_AT_ONCE);
        TS_TRY(record_some_frames(writer, end - count, count, error));
    }
    return TSEEK_OK;
}

static tseek_status write_name(ts_catalog_writer *writer, ts_occurrences *entry,
                               tseek_error *error) {
    writer->names_in_use += entry->first <= entry->last;
    tseek_status status = write_entry(writer, TS_SECTION_NAMES, entry, error);
    ts_postings_release(&entry->blocks);
    return status;
}

static tseek_status next_overflow(ts_catalog_writer *writer, const group_events **seen,
                                  tseek_error *error) {
    const void *next = NULL;
    if (writer->overflow)
        TS_TRY(ts_sorter_next(writer->overflow, &next, NULL, error));
    *seen = next;
    return TSEEK_OK;
}

static tseek_status gather_overflow(ts_catalog_writer *writer, uint32_t name,
                                    const group_events **seen, ts_occurrences *entry,
                                    tseek_error *error) {
    while (*seen && (*seen)->name_and_group >> 32 == name) {
        TS_TRY(record(writer, entry, *seen, error));
        TS_TRY(next_overflow(writer, seen, error));
    }
    return write_name(writer, entry, error);
}

static tseek_status write_names(ts_catalog_writer *writer, uint32_t count, tseek_error *error) {
    uint32_t name = 0;
    for (; name < writer->names.count; name++)
        TS_TRY(write_name(writer, &writer->names.items[name], error));
    const group_events *seen;
    TS_TRY(next_overflow(writer, &seen, error));
    for (; name < count; name++) {
        ts_occurrences entry = nowhere;
        tseek_status status = gather_overflow(writer, name, &seen, &entry, error);
        ts_postings_release(&entry.blocks);
        TS_TRY(status);
    }
    return TSEEK_OK;
}

static tseek_status write_series(ts_catalog_writer *writer, tseek_error *error) {
    for (size_t i = 0; !writer->series_dropped && i < writer->series.count; i++) {
        const ts_series *series = &writer->series.items[i];
        ts_put_le32(&writer->scratch, series->key.track);
        ts_put_le32(&writer->scratch, series->key.name);
        ts_put_le32(&writer->scratch, (uint32_t)series->key.series);
        ts_put_le64(&writer->scratch, (uint64_t)series->first);
        ts_put_le64(&writer->scratch, (uint64_t)series->last);
    }
    return ts_catalog_append_scratch(writer, TS_SECTION_SERIES, error);
}

static tseek_status write_cats(ts_catalog_writer *writer, tseek_error *error) {
    for (size_t i = 0; !writer->cats_dropped && i < writer->cats.count; i++) {
        const ts_cat_occurrences *cat = &writer->cats.items[i];
        ts_postings_encode(&cat->found.blocks, &writer->scratch);
        TS_TRY(ts_catalog_append_scratch(writer, TS_SECTION_CAT_POSTINGS, error));
        const uint64_t entry[] = {cat->key, writer->sections[TS_SECTION_CAT_POSTINGS].size};
        TS_TRY(ts_store_append(&writer->sections[TS_SECTION_CATS], entry, sizeof entry, error));
    }
    return TSEEK_OK;
}

tseek_status ts_catalog_writer_finish(ts_catalog_writer *writer, uint32_t names,
                                      tseek_error *error) {
    TS_TRY(record_frame_names(writer, error));
    TS_TRY(write_names(writer, names, error));
    TS_TRY(write_cats(writer, error));
    return write_series(writer, error);
}

static void release_table(ts_occurrence_table *table) {
    for (size_t i = 0; i < table->count; i++)
        ts_postings_release(&table->items[i].blocks);
    free(table->items);
}

void ts_catalog_writer_release(ts_catalog_writer *writer) {
    release_table(&writer->tracks);
    release_table(&writer->names);
    ts_store_release(&writer->frame_ranges);
    for (size_t i = 0; i < writer->cats.count; i++)
        ts_postings_release(&writer->cats.items[i].found.blocks);
    TS_TABLE_RELEASE(&writer->cats);
    ts_sorter_close(writer->overflow);
    TS_TABLE_RELEASE(&writer->series);
    ts_buffer_release(&writer->scratch);
}
