/* The only place where `top` reads the texts of tracks and names for its keys. */
#include "engine/top/spelling.h"

#include "engine/base/text.h"

static ts_index *index_of(const ts_row_table *table) {
    return &table->filter.selection->recording->index;
}

/* An empty name is still a value. */
static void put_present(ts_buffer *key, tseek_text text) {
    ts_key_put_text(key, text.size ? text : ts_text_of(""));
}

static tseek_status put_name(const ts_row_table *table, uint32_t name, bool is_cat, ts_buffer *key,
                             tseek_error *error) {
    tseek_text text = {0};
    if (name == TS_NONE) {
        ts_key_put_text(key, text);
        return TSEEK_OK;
    }
    TS_TRY(is_cat ? ts_index_name(index_of(table), name, &text, error)
                  : ts_selection_name(table->filter.selection, name, &text, error));
    put_present(key, text);
    return TSEEK_OK;
}

static uint32_t caller_of(const ts_row_table *table, ts_row_key row) {
    if (!ts_groups_by(table->grouping, TS_PART_STACK))
        return row.caller;
    uint32_t above = table->paths.items[row.path].parent;
    return above == TS_NONE ? TS_NONE : table->paths.items[above].name;
}

static tseek_status put_ranks(const ts_row_table *table, const ts_name_ranks *ranks, ts_buffer *key,
                              tseek_error *error) {
    size_t frames = table->trail.count, width = ranks->width;
    if (!ts_buffer_reserve(key, (frames + 1) * width))
        return ts_fail_memory(error);
    uint8_t *out = key->data + key->size;
    key->size += (frames + 1) * width;
    while (frames--) {
        uint32_t rank = ts_rank_of(ranks, table->filter.selection, table->trail.items[frames]);
        if (!rank)
            return ts_fail_index(error);
        for (size_t byte = width; byte--;)
            *out++ = (uint8_t)(rank >> 8 * byte);
    }
    memset(out, 0, width);
    return TSEEK_OK;
}

static tseek_status put_stack(ts_row_table *table, const ts_name_ranks *ranks, uint32_t path,
                              ts_buffer *key, tseek_error *error) {
    table->trail.count = 0;
    for (; path != TS_NONE; path = table->paths.items[path].parent)
        if (!TS_PUSH(&table->trail, table->paths.items[path].name))
            return ts_fail_memory(error);
    if (ranks->width)
        return put_ranks(table, ranks, key, error);
    for (size_t i = table->trail.count; i--;)
        TS_TRY(put_name(table, table->trail.items[i], false, key, error));
    return put_name(table, TS_NONE, false, key, error);
}

/* The key of a track, or of its process. */
static tseek_status read_key(const ts_row_table *table, ts_part_kind kind, uint32_t id,
                             tseek_text *text, tseek_error *error) {
    ts_track track;
    ts_process process = {0};
    TS_TRY(ts_index_track(index_of(table), id, &track, error));
    if (kind == TS_PART_PROCESS)
        TS_TRY(ts_index_process(index_of(table), track.process, &process, error));
    *text = kind == TS_PART_PROCESS ? process.key : track.key;
    return TSEEK_OK;
}

static void copy_text(ts_cursor *from, ts_buffer *key) {
    size_t first = from->pos;
    ts_key_skip_text(from);
    ts_put(key, from->base + first, from->pos - first);
}

tseek_status ts_spell_parts(ts_row_table *table, const ts_name_ranks *ranks, uint32_t row,
                            size_t parts, ts_buffer *key, tseek_error *error) {
    const ts_grouping *grouping = table->grouping;
    ts_row_key ids = table->rows.items[row].key;
    ts_cursor values = {0};
    tseek_text text;
    if (grouping->kinds & TS_LOOKED_UP_PARTS) {
        TS_TRY(ts_dictionary_text(&table->values, ids.values, &text, error));
        values = ts_cursor_over(text);
        ids.cat = (uint32_t)ts_key_take_number(&values);
    }
    for (size_t i = 0; i < parts; i++) {
        switch (grouping->parts.items[i].kind) {
        case TS_PART_NAME:
            TS_TRY(put_name(table, ids.name, false, key, error));
            break;
        case TS_PART_TRACK:
            TS_TRY(read_key(table, TS_PART_TRACK, ids.track, &text, error));
            ts_key_put_track(key, text);
            break;
        case TS_PART_PROCESS:
            TS_TRY(read_key(table, TS_PART_PROCESS, ids.track, &text, error));
            ts_key_put_text(key, text);
            break;
        case TS_PART_CAT:
            TS_TRY(put_name(table, ids.cat, true, key, error));
            break;
        case TS_PART_TRACE:
            ts_key_put_number(key, table->filter.selection->position);
            break;
        case TS_PART_CALLER:
            TS_TRY(put_name(table, caller_of(table, ids), false, key, error));
            break;
        case TS_PART_STACK:
            TS_TRY(put_stack(table, ranks, ids.path, key, error));
            break;
        case TS_PART_LAUNCHER:
        case TS_PART_LAUNCHER_STACK:
        case TS_PART_ARG:
        case TS_PART_LAUNCHER_ARG:
            copy_text(&values, key);
            break;
        }
    }
    return ts_buffer_status(key, error);
}

tseek_status ts_spell_row(ts_row_table *table, const ts_name_ranks *ranks, uint32_t row,
                          ts_buffer *key, tseek_error *error) {
    return ts_spell_parts(table, ranks, row, table->grouping->parts.count, key, error);
}

tseek_status ts_spell_member(const ts_row_table *table, uint32_t row, ts_buffer *key,
                             tseek_error *error) {
    ts_part_kind kind = table->grouping->across;
    if (kind == TS_PART_TRACE) {
        ts_key_put_number(key, table->filter.selection->position);
        return ts_buffer_status(key, error);
    }
    tseek_text text;
    TS_TRY(read_key(table, kind, table->rows.items[row].key.track, &text, error));
    if (text.bytes) {
        ts_key_put_track(key, text);
    } else { /* a track's key is two texts */
        ts_key_put_text(key, text);
        ts_key_put_text(key, text);
    }
    return ts_buffer_status(key, error);
}

static void skip_to_stack(const ts_grouping *grouping, ts_cursor *key) {
    for (const ts_part *part = grouping->parts.items; part->kind != TS_PART_STACK; part++) {
        if (part->kind == TS_PART_TRACE)
            ts_key_take_number(key);
        else
            ts_key_skip_text(key);
        if (part->kind == TS_PART_TRACK)
            ts_key_skip_text(key);
    }
}

tseek_status ts_unpack_key(const ts_grouping *grouping, const ts_name_ranks *ranks, tseek_text *key,
                           ts_buffer *unpacked, tseek_error *error) {
    if (!ranks->width)
        return TSEEK_OK;
    ts_cursor packed = ts_cursor_over(*key);
    skip_to_stack(grouping, &packed);
    unpacked->size = 0;
    ts_put(unpacked, packed.base, packed.pos);
    for (uint64_t rank; (rank = ts_take_be(&packed, ranks->width));)
        ts_key_put_text(unpacked, ranks->texts.items[rank]);
    ts_key_put_text(unpacked, (tseek_text){0});
    ts_put(unpacked, packed.base + packed.pos, ts_cursor_left(&packed));
    *key = ts_buffer_text(unpacked);
    return ts_buffer_status(unpacked, error);
}

enum { SHORT_NAME = 32 }; /* a copy of this fixed size needs no call */

/* Where in `escaped` it stands, with a comma after it. The size is 0 if it is not there. */
typedef struct ts_escaped_name {
    size_t offset, size;
} escaped_name;

static tseek_status put_escaped_name(ts_stack_writer *writer, const ts_name_ranks *ranks,
                                     uint64_t rank, tseek_error *error) {
    if (TS_UNLIKELY(!writer->names.count || writer->escaped.size > writer->budget)) {
        if (!TS_RESERVE(&writer->names, ranks->texts.count))
            return ts_fail_memory(error);
        writer->names.count = ranks->texts.count;
        memset(writer->names.items, 0, writer->names.count * sizeof(escaped_name));
        writer->escaped.size = 0;
    }
    escaped_name *name = &writer->names.items[rank];
    if (TS_UNLIKELY(!name->size)) {
        name->offset = writer->escaped.size;
        ts_put_json_string(&writer->escaped, ranks->texts.items[rank]);
        ts_put_byte(&writer->escaped, ',');
        if (!ts_buffer_reserve(&writer->escaped, SHORT_NAME) || writer->escaped.failed)
            return ts_fail_memory(error);
        name->size = writer->escaped.size - name->offset;
    }
    if (!ts_buffer_reserve(&writer->json, name->size + SHORT_NAME))
        return ts_fail_memory(error);
    uint8_t *to = writer->json.data + writer->json.size;
    if (name->size <= SHORT_NAME)
        memcpy(to, writer->escaped.data + name->offset, SHORT_NAME);
    else
        memcpy(to, writer->escaped.data + name->offset, name->size);
    writer->json.size += name->size;
    return TSEEK_OK;
}

tseek_status ts_unpack_stack(ts_stack_writer *writer, const ts_grouping *grouping,
                             const ts_name_ranks *ranks, tseek_text *key, ts_buffer *unpacked,
                             tseek_error *error) {
    TS_ASSERT(ranks->width);
    ts_cursor packed = ts_cursor_over(*key);
    skip_to_stack(grouping, &packed);
    unpacked->size = writer->json.size = 0;
    ts_put(unpacked, packed.base, packed.pos);
    ts_put_byte(&writer->json, '[');
    for (uint64_t rank; (rank = ts_take_be(&packed, ranks->width));)
        TS_TRY(put_escaped_name(writer, ranks, rank, error));
    TS_TRY(ts_buffer_status(&writer->json, error));
    writer->json.data[writer->json.size - 1] = ']';
    ts_key_put_text(unpacked, (tseek_text){0});
    ts_put(unpacked, packed.base + packed.pos, ts_cursor_left(&packed));
    *key = ts_buffer_text(unpacked);
    return ts_buffer_status(unpacked, error);
}

void ts_stack_writer_release(ts_stack_writer *writer) {
    TS_ARRAY_RELEASE(&writer->names);
    ts_buffer_release(&writer->escaped);
    ts_buffer_release(&writer->json);
}
