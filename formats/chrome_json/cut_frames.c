/* The table is read when a record first refers to it. Among several traces, each id gets its
 * trace's position, so that one table serves them all. */
#include "formats/chrome_json/cut_frames.h"

#include "engine/base/text.h"
#include "formats/chrome_json/entries.h"

#include <stdio.h>

enum { TABLE_SLOT = 2 };

typedef struct {
    uint64_t offset, size; /* of the value, in the table */
    uint64_t is_copied;
} frame_entry;

void ts_chrome_frames_open(chrome_cut_frames *frames, const chrome_cut_source *source,
                           size_t budget) {
    const char *folder = source->job->spill_folder;
    *frames = (chrome_cut_frames){.source = source,
                                  .ids = ts_dictionary_make(folder, budget / 8 * 3),
                                  .renamed = ts_dictionary_make(folder, budget / 4),
                                  .entries = ts_store_make(folder, budget / 8 * 3)};
}

void ts_chrome_frames_close(chrome_cut_frames *frames) {
    ts_dictionary_release(&frames->ids);
    ts_dictionary_release(&frames->renamed);
    ts_store_release(&frames->entries);
    ts_chrome_members_release(&frames->members);
    ts_buffer_release(&frames->id);
    ts_buffer_release(&frames->entry);
    ts_buffer_release(&frames->spare);
}

static tseek_text id_of(chrome_cut_frames *frames, tseek_text scalar) {
    frames->id.size = 0;
    ts_chrome_put_identifier(&frames->id, scalar);
    return ts_buffer_text(&frames->id);
}

static tseek_status enter(chrome_cut_frames *frames, tseek_text key, tseek_text value) {
    tseek_error *error = frames->source->error;
    frame_entry entry = {(uint64_t)((const uint8_t *)value.bytes - frames->table.base), value.size,
                         false};
    uint32_t number;
    TS_TRY(ts_dictionary_add(&frames->ids, id_of(frames, key), &number, error));
    if (number * sizeof entry == frames->entries.size)
        return ts_store_append(&frames->entries, &entry, sizeof entry, error);
    return ts_store_write(&frames->entries, number * sizeof entry, &entry, sizeof entry, error);
}

static tseek_status load(chrome_cut_frames *frames) {
    if (frames->is_loaded)
        return TSEEK_OK;
    frames->is_loaded = true;
    chrome_record_offset record_offset;
    TS_TRY(ts_chrome_find_frame_table(frames->source, &record_offset));
    if (!record_offset.size)
        return TSEEK_OK;
    TS_TRY(ts_chrome_view_member(frames->source, &record_offset, TABLE_SLOT, &frames->table));
    if (!frames->table.size)
        return TSEEK_OK;
    tseek_text rest = ts_chrome_split_member(&frames->table, &frames->spare).value;
    /* A frame is an object after a key, so an entry with no value cannot put the rest out of step.
     */
    for (tseek_text previous = {0}, entry; ts_chrome_take_entry(&rest, &entry); previous = entry)
        if (chrome_is_string(previous) && chrome_is_object(entry))
            TS_TRY(enter(frames, previous, entry));
    return TSEEK_OK;
}

/* *number is TS_NONE if the table has no such frame. */
static tseek_status find(chrome_cut_frames *frames, tseek_text id, uint32_t *number) {
    *number = TS_NONE;
    if (!ts_chrome_is_scalar(id))
        return TSEEK_OK;
    return ts_dictionary_find(&frames->ids, id_of(frames, id), number, frames->source->error);
}

static void put_reference(chrome_cut_frames *frames, tseek_text id, ts_buffer *json) {
    const ts_cut_job *job = frames->source->job;
    if (job->merged && ts_chrome_is_scalar(id))
        ts_document_put_scoped_id(job->document, json, id_of(frames, id));
    else
        ts_chrome_repair(json, id, &frames->spare);
}

static tseek_status copy_entry(chrome_cut_frames *frames, uint32_t number, tseek_text value) {
    const ts_cut_job *job = frames->source->job;
    tseek_error *error = frames->source->error;
    ts_buffer *entry = &frames->entry;
    chrome_members *members = &frames->members;
    tseek_text id;
    TS_TRY(ts_dictionary_text(&frames->ids, number, &id, error));
    entry->size = 0;
    if (job->merged)
        ts_document_put_scoped_id(job->document, entry, id);
    else
        ts_put_json_string(entry, id);
    ts_put_string(entry, ":{");
    ts_chrome_members_clear(members);
    ts_chrome_members_add(members, value);
    TS_TRY(ts_chrome_members_settle(members, error));
    for (size_t i = 0; i < members->list.count; i++) {
        const chrome_member *member = &members->list.items[i];
        ts_chrome_put_key(entry, member->name, i);
        if (chrome_is_member(member, "parent"))
            put_reference(frames, member->value, entry);
        else
            ts_chrome_repair(entry, member->value, &frames->spare);
    }
    ts_put_byte(entry, '}');
    entry->failed |= frames->id.failed;
    TS_TRY(ts_buffer_status(entry, error));
    return ts_document_add_frame(job->document, ts_buffer_text(entry), error);
}

/* Stops at a frame that has been copied, which also ends a circle of parents. */
static tseek_status copy_with_callers(chrome_cut_frames *frames, uint32_t number) {
    tseek_error *error = frames->source->error;
    while (number != TS_NONE) {
        frame_entry entry;
        uint64_t place = number * sizeof entry;
        TS_TRY(ts_store_read(&frames->entries, place, &entry, sizeof entry, error));
        if (entry.is_copied)
            break;
        entry.is_copied = true;
        frames->copied++;
        TS_TRY(ts_store_write(&frames->entries, place, &entry, sizeof entry, error));
        tseek_text value = {(const char *)frames->table.base + entry.offset, entry.size};
        TS_TRY(copy_entry(frames, number, value));
        TS_TRY(find(frames, ts_chrome_member(value, "parent"), &number));
    }
    return TSEEK_OK;
}

tseek_status ts_chrome_put_stack(chrome_cut_frames *frames, tseek_text value, ts_buffer *json) {
    uint32_t number;
    TS_TRY(load(frames));
    if (!chrome_is_array(value)) {
        put_reference(frames, value, json);
        TS_TRY(find(frames, value, &number));
        return copy_with_callers(frames, number);
    }
    ts_put_byte(json, '[');
    tseek_text frame;
    for (size_t i = 0; ts_chrome_take_entry(&value, &frame); i++) {
        if (i)
            ts_put_byte(json, ',');
        TS_TRY(find(frames, frame, &number));
        if (number == TS_NONE) /* It is a name, then. */
            ts_chrome_repair(json, frame, &frames->spare);
        else
            put_reference(frames, frame, json);
        TS_TRY(copy_with_callers(frames, number));
    }
    ts_put_byte(json, ']');
    return TSEEK_OK;
}

typedef struct {
    uint32_t callers, name;
} renamed_frame;

/* Frames are numbered as they are first used. */
static tseek_status put_renamed_id(chrome_cut_frames *frames, renamed_frame frame, ts_buffer *json,
                                   bool *is_new) {
    uint32_t known = frames->renamed.count, number;
    TS_TRY(ts_dictionary_add(&frames->renamed, (tseek_text){(const char *)&frame, sizeof frame},
                             &number, frames->source->error));
    *is_new = number == known;
    char id[sizeof "renamed 4294967295"];
    snprintf(id, sizeof id, "renamed %u", number);
    ts_document_put_scoped_id(frames->source->job->document, json, ts_text_of(id));
    return TSEEK_OK;
}

tseek_status ts_chrome_put_renamed_stack(chrome_cut_frames *frames, const ts_event *sample,
                                         ts_buffer *json) {
    const ts_cut_job *job = frames->source->job;
    ts_buffer *entry = &frames->entry;
    renamed_frame frame = {sample->callers, sample->name};
    bool is_new;
    TS_TRY(put_renamed_id(frames, frame, json, &is_new));
    while (is_new) {
        tseek_text name;
        TS_TRY(ts_cut_name(job, frame.name, &name));
        entry->size = 0;
        TS_TRY(put_renamed_id(frames, frame, entry, &is_new));
        ts_put_string(entry, ":{\"name\":");
        ts_put_json_string(entry, name);
        if (frame.callers != TS_NONE) {
            TS_TRY(ts_cut_next_caller(job, &frame.callers, &frame.name));
            ts_put_string(entry, ",\"parent\":");
            TS_TRY(put_renamed_id(frames, frame, entry, &is_new));
        }
        ts_put_byte(entry, '}');
        TS_TRY(ts_buffer_status(entry, frames->source->error));
        TS_TRY(ts_document_add_frame(job->document, ts_buffer_text(entry), frames->source->error));
    }
    return TSEEK_OK;
}

/* A table that no record refers to need not be read to know that it is withheld. */
static tseek_status withhold_the_rest(chrome_cut_frames *frames) {
    chrome_record_offset unread = {0};
    if (!frames->is_loaded)
        TS_TRY(ts_chrome_find_frame_table(frames->source, &unread));
    if (unread.size || frames->copied < frames->ids.count)
        ts_document_withhold_member(frames->source->job->document,
                                    ts_text_of("unused stackFrames"));
    return TSEEK_OK;
}

tseek_status ts_chrome_finish_frames(chrome_cut_frames *frames) {
    if (frames->renamed.count) /* which stand for the table, and might share ids with it */
        return TSEEK_OK;
    if (!frames->source->job->keeps_metadata)
        return withhold_the_rest(frames);
    TS_TRY(load(frames));
    for (uint32_t number = 0; number < frames->ids.count; number++)
        TS_TRY(copy_with_callers(frames, number));
    return TSEEK_OK;
}
