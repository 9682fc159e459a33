/* A sample of `stackFrames` becomes a `P` record. The samples that V8 took on one thread become a
 * new profile, whose chunks define the nodes that they need, parents first, as viewers expect. The
 * next sample may not be selected, so each one's length is written too: as `dur`, or in a chunk's
 * list `durations`. Where names are rewritten, every sample becomes a `P` record with new frames,
 * since a node of V8 cannot hold just any name. */
#include "formats/chrome_json/cut_samples.h"

#include "engine/base/text.h"
#include "formats/chrome_json/args.h"
#include "formats/chrome_json/cut_record.h"
#include "formats/chrome_json/entries.h"
#include "formats/chrome_json/scan.h"
#include "formats/chrome_json/stack_tables.h"

#include <inttypes.h>

#define CHUNK_BYTES (64 * TS_KIB)

enum { UNDEFINED_ID = 0 }; /* nodes are numbered from 1 */

/* Records are read again in the order of the file, and a profile is written in order of time. */
typedef struct {
    uint64_t
        track_order; /* 0 for a sample that has a record; else the offset of its first sample */
    uint64_t start_key, place;
    int64_t start, end;
    uint64_t node, track;
    uint32_t name, callers, cat, traits;
} selected_sample;

typedef struct {
    uint64_t offset;
    uint32_t id, parent_id;
    bool has_parent;
} new_node;

struct chrome_cut_samples {
    const ts_cut_job *job;
    tseek_error *error;
    chrome_cut_threads *threads;
    chrome_cut_frames *frames;
    ts_sorter *sorter;
    uint64_t adding_track, adding_order;
    bool is_writing, has_next;
    selected_sample next;

    /* The profile that is being written. */
    uint64_t track, profile_id;
    int64_t time;
    ts_dictionary node_offsets;
    TS_ARRAY(new_node) path;
    ts_buffer thread; /* the members `pid` and `tid` */
    ts_buffer nodes, ids, deltas, durations;

    chrome_parser parser;
    chrome_members members;
    ts_buffer text, spare;
};

static tseek_status open_samples(chrome_cut_samples **out, chrome_cut_threads *threads,
                                 chrome_cut_frames *frames) {
    const ts_cut_job *job = threads->job;
    chrome_cut_samples *samples = *out = calloc(1, sizeof *samples);
    if (!samples)
        return ts_fail_memory(threads->error);
    samples->job = job;
    samples->error = threads->error;
    samples->threads = threads;
    samples->frames = frames;
    samples->track = samples->adding_track = TS_NONE;
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(selected_sample),
                                            .key_words = 3,
                                            .budget = job->memory / 8,
                                            .folder = job->spill_folder},
                          &samples->sorter, samples->error);
}

tseek_status ts_chrome_cut_samples_add(chrome_cut_samples **out, chrome_cut_threads *threads,
                                       chrome_cut_frames *frames, const ts_event *sample) {
    if (!*out)
        TS_TRY(open_samples(out, threads, frames));
    chrome_cut_samples *samples = *out;
    selected_sample added = {.place = sample->place,
                             .start = sample->start,
                             .end = sample->end,
                             .node = sample->extra,
                             .track = sample->track,
                             .name = sample->name,
                             .callers = sample->callers,
                             .cat = sample->cat,
                             .traits = sample->traits};
    if (added.node != CHROME_NO_NODE) {
        if (samples->adding_track != sample->track)
            samples->adding_order = sample->place;
        samples->adding_track = sample->track;
        added.track_order = samples->adding_order;
        added.start_key = ts_key_of_signed(sample->start);
    }
    TS_TRY(ts_chrome_threads_add_track(threads, sample->track));
    return ts_sorter_add(samples->sorter, 0, &added, samples->error);
}

static tseek_status advance(chrome_cut_samples *samples) {
    const void *next;
    tseek_status status = ts_sorter_next(samples->sorter, &next, NULL, samples->error);
    samples->has_next = status == TSEEK_OK;
    if (samples->has_next)
        samples->next = *(const selected_sample *)next;
    return status < 0 ? status : TSEEK_OK;
}

/* Fills `thread` with the ids that the record's thread has in the slice. */
static tseek_status introduce_thread(chrome_cut_samples *samples, const chrome_record *record) {
    chrome_new_ids ids;
    ts_buffer *json = &samples->thread;
    TS_TRY(ts_chrome_threads_introduce(samples->threads, record, 'P', &ids));
    json->size = 0;
    ts_put_string(json, ",\"pid\":");
    ts_chrome_put_new_id(json, ids.pid, chrome_pid(record), &samples->spare);
    ts_put_string(json, ",\"tid\":");
    ts_chrome_put_new_id(json, ids.tid, chrome_tid(record), &samples->spare);
    return ts_buffer_status(json, samples->error);
}

static ts_buffer *begin_record(chrome_cut_samples *samples, int64_t time) {
    ts_buffer *json = ts_document_begin_record(samples->job->document, 'P');
    ts_document_put_time(samples->job->document, time);
    ts_put(json, samples->thread.data, samples->thread.size);
    return json;
}

/* ---- Samples of stackFrames ---- */

static tseek_status put_member(chrome_cut_samples *samples, const chrome_member *member,
                               ts_buffer *json) {
    chrome_field field = ts_chrome_field_of(member->key);
    if (field == CHROME_PH || field == CHROME_TS || field == CHROME_DUR || field == CHROME_PID ||
        field == CHROME_TID ||
        ((field == CHROME_NAME || field == CHROME_CAT) && !chrome_is_string(member->value)))
        return TSEEK_OK;
    ts_chrome_put_key(json, member->name, 1);
    if (field == CHROME_SF || field == CHROME_STACK)
        return ts_chrome_put_stack(samples->frames, member->value, json);
    if (field == CHROME_ARGS)
        ts_chrome_put_args_object(json, member->value, &samples->spare);
    else
        ts_chrome_repair(json, member->value, &samples->spare);
    return TSEEK_OK;
}

static tseek_status write_sample_record(chrome_cut_samples *samples) {
    const selected_sample *sample = &samples->next;
    chrome_members *members = &samples->members;
    chrome_record record;
    TS_TRY(ts_chrome_record_at(samples->job->reading, 0, sample->place, &record));
    TS_TRY(introduce_thread(samples, &record));
    ts_chrome_members_clear(members);
    ts_chrome_members_add(members, chrome_text(record.text, record.text + record.size));
    /* Without a stack, a `P` record would belong to the thread's own track. */
    if (!chrome_has_stack(&record))
        ts_chrome_members_put(members, ts_text_of("\"stack\""), ts_text_of("[]"));
    TS_TRY(ts_chrome_settle_at(samples->job->reading, members, sample->place));
    ts_buffer *json = begin_record(samples, sample->start);
    ts_document_put_duration(samples->job->document, sample->end - sample->start);
    for (size_t i = 0; i < members->list.count; i++)
        TS_TRY(put_member(samples, &members->list.items[i], json));
    ts_document_end_record(samples->job->document, false);
    return advance(samples);
}

/* ---- V8 profiles ---- */

/* Appends one part of a track's key as a JSON value, and moves past it. */
static void put_key_part(chrome_cut_samples *samples, tseek_text *key) {
    tseek_text part = ts_text_before(*key, '/');
    *key = ts_text_after(*key, TS_MIN(part.size + 1, key->size));
    size_t digits = 0;
    while (digits < part.size && ts_is_digit(part.bytes[digits]))
        digits++;
    samples->spare.size = 0;
    ts_chrome_put_unescaped(&samples->spare, part);
    if (digits && digits == part.size)
        ts_put(&samples->text, part.bytes, part.size);
    else
        ts_put_json_string(&samples->text, ts_buffer_text(&samples->spare));
}

/* The profile may have no record of its own, so one is made from the key of its track. */
static tseek_status introduce_track(chrome_cut_samples *samples, uint32_t track) {
    tseek_text key;
    chrome_record record;
    ts_buffer *text = &samples->text;
    TS_TRY(ts_cut_track_key(samples->job, track, &key));
    text->size = 0;
    ts_put_string(text, "{\"pid\":");
    put_key_part(samples, &key);
    ts_put_string(text, ",\"tid\":");
    put_key_part(samples, &key);
    ts_put_byte(text, '}');
    TS_TRY(ts_buffer_status(text, samples->error));
    if (ts_chrome_parse(&samples->parser, text->data, text->size, true, &record) != CHROME_WHOLE)
        return ts_fail_index(samples->error);
    return introduce_thread(samples, &record);
}

/* Leaves `args.data` open. */
static ts_buffer *begin_profile_record(chrome_cut_samples *samples, const char *name) {
    ts_buffer *json = begin_record(samples, samples->time);
    ts_put_format(json,
                  ",\"cat\":\"disabled-by-default-v8.cpu_profiler\",\"name\":\"%s\","
                  "\"id\":\"0x%" PRIx64 "\",\"args\":{\"data\":{",
                  name, samples->profile_id);
    return json;
}

static void end_profile_record(chrome_cut_samples *samples, ts_buffer *json) {
    ts_put_string(json, "}}");
    ts_document_end_record(samples->job->document, false);
}

static tseek_status begin_profile(chrome_cut_samples *samples) {
    const ts_cut_job *job = samples->job;
    samples->track = samples->next.track;
    samples->time = samples->next.start;
    samples->profile_id++;
    ts_dictionary_release(&samples->node_offsets);
    samples->node_offsets = ts_dictionary_make(job->spill_folder, job->memory / 8);
    TS_TRY(introduce_track(samples, (uint32_t)samples->track));
    ts_buffer *json = begin_profile_record(samples, "Profile");
    ts_put_string(json, "\"startTime\":");
    ts_put_json_thousandths(json, samples->time + ts_document_time_offset(job->document));
    end_profile_record(samples, json);
    return TSEEK_OK;
}

static tseek_status number_node(chrome_cut_samples *samples, uint64_t offset, uint32_t *id,
                                bool *is_new) {
    *id = UNDEFINED_ID;
    *is_new = false;
    if (offset == CHROME_NO_NODE || offset == CHROME_UNKNOWN_NODE)
        return TSEEK_OK;
    uint32_t known = samples->node_offsets.count, number;
    TS_TRY(ts_dictionary_add(&samples->node_offsets,
                             (tseek_text){(const char *)&offset, sizeof offset}, &number,
                             samples->error));
    *id = number + 1;
    *is_new = number == known;
    return TSEEK_OK;
}

static ts_buffer *begin_element(ts_buffer *list) {
    ts_put(list, ",", list->size > 0);
    return list;
}

static tseek_status put_node(chrome_cut_samples *samples, const new_node *node) {
    tseek_text written;
    TS_TRY(ts_chrome_object_at(samples->job->reading, node->offset, &written));
    ts_buffer *json = begin_element(&samples->nodes);
    ts_put_format(json, "{\"id\":%" PRIu32, node->id);
    if (node->has_parent)
        ts_put_format(json, ",\"parent\":%" PRIu32, node->parent_id);
    ts_put_string(json, ",\"callFrame\":");
    ts_chrome_repair(json, ts_chrome_member(written, "callFrame"), &samples->spare);
    ts_put_byte(json, '}');
    return TSEEK_OK;
}

/* Gives the id of a node, after writing it and those above it if the profile lacks them. */
static tseek_status define_node(chrome_cut_samples *samples, uint64_t offset, uint32_t *id) {
    bool is_new;
    TS_TRY(number_node(samples, offset, id, &is_new));
    for (new_node node = {.offset = offset, .id = *id}; is_new;) {
        uint64_t parent;
        TS_TRY(ts_chrome_look_up(samples->job->reading, CHROME_NODE_TABLE, node.offset, &parent));
        TS_TRY(number_node(samples, parent, &node.parent_id, &is_new));
        node.has_parent = parent != CHROME_NO_NODE;
        if (!TS_PUSH(&samples->path, node))
            return ts_fail_memory(samples->error);
        node = (new_node){.offset = parent, .id = node.parent_id};
    }
    while (samples->path.count)
        TS_TRY(put_node(samples, &samples->path.items[--samples->path.count]));
    return TSEEK_OK;
}

/* Moves the elements into the record. */
static void put_list(ts_buffer *json, const char *opening, ts_buffer *elements) {
    ts_put_string(json, opening);
    ts_put(json, elements->data, elements->size);
    ts_put_byte(json, ']');
    json->failed |= elements->failed;
    elements->size = 0;
}

static tseek_status write_chunk(chrome_cut_samples *samples) {
    const selected_sample *next = &samples->next;
    while (samples->has_next && next->track == samples->track &&
           samples->nodes.size + samples->deltas.size < CHUNK_BYTES) {
        uint32_t id;
        TS_TRY(define_node(samples, next->node, &id));
        ts_put_json_integer(begin_element(&samples->ids), id);
        ts_put_json_thousandths(begin_element(&samples->deltas),
                                (ts_int128)next->start - samples->time);
        ts_put_json_thousandths(begin_element(&samples->durations), next->end - next->start);
        samples->time = next->start;
        TS_TRY(advance(samples));
    }
    ts_buffer *json = begin_profile_record(samples, "ProfileChunk");
    put_list(json, "\"cpuProfile\":{\"nodes\":[", &samples->nodes);
    put_list(json, ",\"samples\":[", &samples->ids);
    put_list(json, "},\"timeDeltas\":[", &samples->deltas);
    put_list(json, ",\"durations\":[", &samples->durations);
    end_profile_record(samples, json);
    return TSEEK_OK;
}

/* ---- Renamed samples ---- */

static tseek_status write_renamed_sample(chrome_cut_samples *samples) {
    const ts_cut_job *job = samples->job;
    const selected_sample *next = &samples->next;
    ts_event sample = {.place = next->place,
                       .extra = next->node,
                       .name = next->name,
                       .callers = next->callers,
                       .kind = TS_SAMPLE,
                       .traits = (uint8_t)next->traits};
    if (samples->track != next->track)
        TS_TRY(introduce_track(samples, (uint32_t)next->track));
    samples->track = next->track;
    ts_buffer *json = begin_record(samples, next->start);
    ts_document_put_duration(job->document, next->end - next->start);
    ts_put_string(json, ",\"sf\":");
    TS_TRY(ts_chrome_put_renamed_stack(samples->frames, &sample, json));
    if (next->cat != TS_NONE) {
        tseek_text cat;
        TS_TRY(ts_cut_cat(job, next->cat, &cat));
        ts_put_string(json, ",\"cat\":");
        ts_put_json_string(json, cat);
    }
    samples->text.size = 0;
    TS_TRY(ts_chrome_args(job->reading, &sample, &samples->text));
    TS_TRY(ts_buffer_status(&samples->text, samples->error));
    ts_put_string(json, samples->text.size ? ",\"args\":" : "");
    ts_put(json, samples->text.data, samples->text.size);
    ts_document_end_record(job->document, false);
    return advance(samples);
}

tseek_status ts_chrome_cut_samples_write(chrome_cut_samples *samples) {
    if (samples && !samples->is_writing) {
        samples->is_writing = true;
        TS_TRY(advance(samples));
    }
    if (!samples || !samples->has_next)
        return TSEEK_END;
    if (samples->job->renames)
        TS_TRY(write_renamed_sample(samples));
    else if (samples->next.node == CHROME_NO_NODE)
        TS_TRY(write_sample_record(samples));
    else
        TS_TRY(samples->next.track == samples->track ? write_chunk(samples)
                                                     : begin_profile(samples));
    return ts_buffer_status(&samples->spare, samples->error);
}

void ts_chrome_cut_samples_close(chrome_cut_samples *samples) {
    if (!samples)
        return;
    ts_buffer *buffers[] = {&samples->thread,    &samples->nodes, &samples->ids,  &samples->deltas,
                            &samples->durations, &samples->text,  &samples->spare};
    for (size_t i = 0; i < TS_COUNT_OF(buffers); i++)
        ts_buffer_release(buffers[i]);
    ts_sorter_close(samples->sorter);
    ts_dictionary_release(&samples->node_offsets);
    ts_chrome_members_release(&samples->members);
    free(samples->path.items);
    free(samples);
}
