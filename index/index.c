/* Opening an index, and its time tree. */
#include "index/index.h"

#include "engine/base/limits.h"

const char ts_section_tags[TS_SECTIONS][5] = {
    [TS_SECTION_IDENTITY] = "IDEN",      [TS_SECTION_FACTS] = "FACT",
    [TS_SECTION_TRACKS] = "TRAK",        [TS_SECTION_TRACK_ORDER] = "TORD",
    [TS_SECTION_TRACK_TEXTS] = "TTXT",   [TS_SECTION_NAME_SLOTS] = "NHSH",
    [TS_SECTION_NAME_ENDS] = "NEND",     [TS_SECTION_NAME_TEXTS] = "NTXT",
    [TS_SECTION_NAMES] = "NAME",         [TS_SECTION_FRAMES] = "FRAM",
    [TS_SECTION_READER] = "READ",        [TS_SECTION_SERIES] = "SERI",
    [TS_SECTION_TREE] = "TREE",          [TS_SECTION_BLOCKS] = "BLKS",
    [TS_SECTION_BLOCK_DATA] = "BDAT",    [TS_SECTION_POSTINGS] = "POST",
    [TS_SECTION_SUMMARIES] = "SUMS",     [TS_SECTION_SOURCE] = "SRCE",
    [TS_SECTION_PROCESSES] = "PROC",     [TS_SECTION_PROCESS_TEXTS] = "PTXT",
    [TS_SECTION_CATS] = "CATS",          [TS_SECTION_CAT_POSTINGS] = "CPST",
    [TS_SECTION_GROUP_OFFSETS] = "GOFF",
};

static bool count_entries(const ts_index *index, ts_section_id section, size_t entry_size,
                          uint32_t most, uint32_t *count) {
    uint64_t entries = index->sections[section].size / entry_size;
    *count = (uint32_t)entries;
    return entries <= most;
}

static void lay_out_levels(ts_index *index) {
    index->level_size[0] = index->blocks;
    unsigned level = 0;
    for (uint32_t first = 0; index->blocks && (!level || index->level_size[level] > 1);) {
        uint32_t below = index->level_size[level++], fan_out = ts_level_fan_out(level);
        index->level_first[level] = first;
        first += index->level_size[level] = (below + fan_out - 1) / fan_out;
    }
    index->top_level = level;
}

static tseek_status read_shape(ts_index *index, tseek_error *error) {
    for (size_t i = 0; i < TS_SECTIONS; i++)
        index->sections[i] = ts_container_section(&index->container, ts_section_tags[i]);
    ts_cursor facts;
    TS_TRY(ts_index_view_all(index, TS_SECTION_FACTS, &facts, error));
    uint64_t slots = index->sections[TS_SECTION_NAME_SLOTS].size / 8;
    if (!ts_facts_decode(facts, &index->facts) || slots & (slots - 1) || slots == 1 ||
        !count_entries(index, TS_SECTION_BLOCKS, TS_NODE_ENTRY, TS_MAX_BLOCKS, &index->blocks) ||
        !count_entries(index, TS_SECTION_TRACKS, TS_TRACK_ENTRY, TS_MAX_TRACKS, &index->tracks) ||
        !count_entries(index, TS_SECTION_PROCESSES, TS_PROCESS_ENTRY, TS_MAX_TRACKS,
                       &index->processes) ||
        !count_entries(index, TS_SECTION_CATS, TS_CAT_ENTRY, TS_MAX_NAMES, &index->cats) ||
        !count_entries(index, TS_SECTION_NAMES, TS_NAME_ENTRY, TS_MAX_NAMES, &index->names) ||
        !count_entries(index, TS_SECTION_FRAMES, TS_FRAME_ENTRY, TS_MAX_FRAMES, &index->frames) ||
        !count_entries(index, TS_SECTION_SERIES, TS_SERIES_ENTRY, UINT32_MAX, &index->series))
        return ts_fail_index(error);
    index->name_slot_bits = slots ? (unsigned)__builtin_ctzll(slots) : 0;
    lay_out_levels(index);
    return TSEEK_OK;
}

/* For an index whose container has just been opened. */
static tseek_status finish_opening(ts_index *index, tseek_error *error) {
    tseek_status status = read_shape(index, error);
    if (status < 0)
        ts_index_close(index);
    return status;
}

tseek_status ts_index_open(ts_index *index, const char *path, ts_residency *residency,
                           tseek_error *error) {
    *index = (ts_index){0};
    TS_TRY(ts_container_open(&index->container, path, residency, error));
    return finish_opening(index, error);
}

tseek_status ts_index_open_file(ts_index *index, int file, const char *path,
                                ts_residency *residency, tseek_error *error) {
    *index = (ts_index){0};
    TS_TRY(ts_container_open_file(&index->container, file, path, residency, error));
    return finish_opening(index, error);
}

void ts_index_close(ts_index *index) {
    ts_container_close(&index->container);
}

/* Reads the part that blocks and nodes share. *link is where the rest lies. */
static bool read_extent(const ts_index *index, const uint8_t *entry, ts_extent *extent,
                        uint64_t *link) {
    *extent = (ts_extent){
        .start = (int64_t)ts_le64(entry), .end = (int64_t)ts_le64(entry + 8), .kinds = entry[23]};
    *link = ts_le64(entry + 16) << 8 >> 8;
    const ts_extent *whole = &index->facts.extent;
    return extent->start > extent->end ||
           (extent->start >= whole->start && extent->end <= whole->end);
}

tseek_status ts_index_children(ts_index *index, const ts_node *parent,
                               ts_node children[TS_GROUP_BLOCKS], size_t *count,
                               tseek_error *error) {
    unsigned level = parent ? parent->level - 1u : index->top_level;
    uint32_t fan_out = ts_level_fan_out(level + 1), first = parent ? parent->position * fan_out : 0;
    *count = TS_MIN(fan_out, index->level_size[level] - first);
    ts_cursor entries;
    TS_TRY(ts_index_view(index, level ? TS_SECTION_TREE : TS_SECTION_BLOCKS,
                         (uint64_t)(index->level_first[level] + first) * TS_NODE_ENTRY,
                         *count * TS_NODE_ENTRY, &entries, error));
    for (uint32_t i = 0; i < *count; i++) {
        const uint8_t *entry = entries.base + (size_t)i * TS_NODE_ENTRY;
        ts_node *child = &children[i];
        if (!read_extent(index, entry, &child->extent, &child->summary))
            return ts_fail_index(error);
        child->position = first + i;
        child->level = (uint8_t)level;
        child->track = level ? TS_NONE : ts_le32(entry + 24);
        if (level)
            child->extent.events = ts_le64(entry + 24);
        else
            child->summary = 0;
        if (child->track != TS_NONE && child->track >= index->tracks)
            return ts_fail_index(error);
    }
    return TSEEK_OK;
}

tseek_status ts_index_summary(ts_index *index, const ts_node *node, ts_cursor *rows,
                              tseek_error *error) {
    TS_TRY(ts_index_view(index, TS_SECTION_SUMMARIES, node->summary - 1, 4, rows, error));
    return ts_index_view(index, TS_SECTION_SUMMARIES, node->summary + 3, ts_le32(rows->base), rows,
                         error);
}

void ts_block_encode(const ts_block *block, ts_buffer *out) {
    ts_put_varint(out, (uint32_t)(block->file + 1));
    ts_put_varint(out, (uint32_t)(block->track + 1));
    ts_put_varint(out, block->rows);
    ts_put_varint(out, block->offset);
    ts_put_varint(out, block->size);
    ts_put_text(out, (tseek_text){(const char *)block->state, block->state_size});
}

bool ts_block_take(ts_cursor *records, ts_block *block) {
    block->file = (uint32_t)ts_take_varint(records) - 1;
    block->track = (uint32_t)ts_take_varint(records) - 1;
    block->rows = (uint32_t)ts_take_varint(records);
    block->offset = ts_take_varint(records);
    block->size = ts_take_varint(records);
    tseek_text state = ts_take_text(records);
    block->state = (const uint8_t *)state.bytes;
    block->state_size = state.size;
    return !records->overrun && block->rows <= TS_MAX_BLOCK_ROWS;
}

tseek_status ts_index_block(ts_index *index, uint32_t position, ts_block *block, ts_extent *extent,
                            tseek_error *error) {
    ts_cursor entry, record;
    uint64_t offset;
    TS_TRY(ts_index_view(index, TS_SECTION_BLOCKS, (uint64_t)position * TS_NODE_ENTRY,
                         TS_NODE_ENTRY, &entry, error));
    if (!read_extent(index, entry.base, extent, &offset))
        return ts_fail_index(error);
    TS_TRY(ts_index_view(index, TS_SECTION_BLOCK_DATA, offset, ts_le32(entry.base + 28), &record,
                         error));
    return ts_block_take(&record, block) ? TSEEK_OK : ts_fail_index(error);
}
