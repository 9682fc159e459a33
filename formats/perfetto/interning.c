/* A sequence writes each name, string or stack once, and afterwards only its iid. The scan keeps
 * the entries that events need now. Of those that only args need, it notes where they lie.
 *
 * An entry is kept under its sequence, table and iid, with the stretch that it belongs to. So a
 * clearing costs nothing, and the map grows with the largest tables and not with the file. */
#include "formats/perfetto/scan.h"

#include "formats/perfetto/lookup.h"

static void keep_entry(perfetto_scan *shared, perfetto_sequence *sequence, perfetto_table table,
                       uint64_t iid, uint32_t content) {
    perfetto_entry *entry =
        ts_map_value_of(&shared->entries, perfetto_entry_key(sequence, table, iid));
    if (entry->stretch == sequence->stretch && entry->content == content)
        return;
    sequence->table_version += entry->stretch == sequence->stretch;
    *entry = (perfetto_entry){.stretch = sequence->stretch, .content = content};
}

static tseek_status take_entry(perfetto_worker *worker, perfetto_sequence *sequence,
                               const pb_field *field, const uint8_t *first) {
    perfetto_scan *shared = worker->shared;
    uint64_t table = pb_number_of(field);
    pb_message entry;
    uint32_t content;
    switch (table) {
    case TABLE_ARG_NAMES:
    case TABLE_ARG_STRINGS:
    case TABLE_SOURCE_LOCATIONS:
        ts_perfetto_decode(worker, field->bytes, &entry);
        return perfetto_note(shared->notes,
                             (perfetto_row){PERFETTO_ENTRIES + sequence->stretch - 1, table,
                                            pb_unsigned(&entry, ENTRY_IID),
                                            perfetto_place_of(worker, first)},
                             worker->reading->error);
    case TABLE_CATEGORIES:
    case TABLE_EVENT_NAMES:
    case TABLE_FUNCTIONS:
        ts_perfetto_decode(worker, field->bytes, &entry);
        TS_TRY(ts_name(worker->reading, pb_bytes(&entry, ENTRY_TEXT), &content));
        break;
    case TABLE_FRAMES:
    case TABLE_STACKS:
    case TABLE_PATH_PARTS:
    case TABLE_MAPPINGS:
        ts_perfetto_decode(worker, field->bytes, &entry);
        content = ts_perfetto_keep_text(&shared->refs, field->bytes);
        break;
    default:
        return TSEEK_OK;
    }
    keep_entry(shared, sequence, table, pb_unsigned(&entry, ENTRY_IID), content);
    return TSEEK_OK;
}

tseek_status ts_perfetto_intern(perfetto_worker *worker, const perfetto_turn *turn) {
    pb_walk walk = pb_walk_over(ts_pb_last_bytes(turn->packet->body, PACKET_INTERNED_DATA));
    pb_field field;
    for (const uint8_t *first = walk.at; pb_next(&walk, &field); first = walk.at)
        if (pb_type_of(&field) == PB_BYTES)
            TS_TRY(take_entry(worker, turn->sequence, &field, first));
    if (walk.is_malformed)
        ts_perfetto_warn(worker, &ts_perfetto_damaged);
    return TSEEK_OK;
}
