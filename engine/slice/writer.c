/* Gives each track a thread, and each event a record. */
#include "engine/slice/writer.h"

#include "engine/base/events/number.h"
#include "engine/base/text.h"
#include "engine/slice/document.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Viewers want tids from 1 to 2^31. A track keeps its key if that is a number below these. */
enum { TRACK_TIDS = 1000000000, MORE_TIDS = TRACK_TIDS + 100 * TS_MAX_TRACKS };

typedef struct {
    uint64_t depth;
    ts_viewer_thread thread;
    ts_event event;
} held_event;

void ts_slice_writer_close(ts_slice_writer *writer) {
    ts_buffer_release(&writer->scratch);
    free(writer->threads);
    free(writer->pids);
    ts_sorter_close(writer->held);
    ts_shared_names_release(&writer->shared_names);
    *writer = (ts_slice_writer){0};
}

static ts_index *index_of(const ts_slice_writer *writer) {
    return ts_loader_index(&writer->part->loader);
}

/* The number that the text spells, if that is below TRACK_TIDS and has no leading zero. */
static bool parse_id(tseek_text text, uint32_t *id) {
    bool is_plain = text.size && text.size <= 9 && (text.bytes[0] != '0' || text.size == 1);
    *id = 0;
    for (size_t i = 0; is_plain && i < text.size; i++) {
        is_plain = ts_is_digit(text.bytes[i]);
        *id = 10 * *id + (uint32_t)(text.bytes[i] - '0');
    }
    return is_plain;
}

/* A track whose key is `PID/REST` is shown in its process, by the rest of its key. All others are
 * shown together in a process that stands for the trace. */
typedef struct {
    ts_track track;
    uint32_t process; /* the number of processes if it is shown with the others */
    ts_process texts;
    tseek_text rest;
} shown_track;

static tseek_status look_at_track(ts_slice_writer *writer, uint32_t id, shown_track *shown) {
    ts_index *index = index_of(writer);
    TS_TRY(ts_index_track(index, id, &shown->track, ts_slice_error(writer)));
    TS_TRY(ts_index_process(index, shown->track.process, &shown->texts, ts_slice_error(writer)));
    shown->process = shown->track.process;
    shown->rest = shown->track.key;
    if (shown->process == TS_NONE || !ts_text_take_prefix(&shown->rest, shown->texts.key) ||
        !ts_text_take_prefix(&shown->rest, ts_text_of("/"))) {
        shown->process = index->processes;
        shown->texts = (ts_process){{"", 0}, {"", 0}};
        shown->rest = shown->track.key;
    }
    return TSEEK_OK;
}

/* Only a slice of one trace can, and only one whose tracks are shown in their processes need. */
static tseek_status decide_to_keep_pids(ts_slice_writer *writer) {
    const ts_index *index = index_of(writer);
    for (uint32_t id = 0;
         writer->document->plan->count == 1 && index->processes && id < index->tracks; id++) {
        shown_track shown;
        TS_TRY(look_at_track(writer, id, &shown));
        if (shown.track.process != TS_NONE) {
            writer->keeps_pids = shown.process != index->processes;
            break;
        }
    }
    return TSEEK_OK;
}

tseek_status ts_slice_writer_open(ts_slice_writer *writer, ts_slice_part *part) {
    *writer = (ts_slice_writer){.part = part, .document = part->job.document};
    const ts_index *index = index_of(writer);
    writer->threads = calloc(2 * (size_t)index->tracks + 1, sizeof *writer->threads);
    writer->pids = calloc((size_t)index->processes + 1, sizeof *writer->pids);
    if (!writer->threads || !writer->pids)
        return ts_fail_memory(ts_slice_error(writer));
    return decide_to_keep_pids(writer);
}

static tseek_status name_process(ts_slice_writer *writer, const shown_track *shown, uint32_t *pid) {
    tseek_text key = shown->texts.key, name = shown->texts.name;
    uint64_t number;
    TS_TRY(ts_document_pid(writer->document, key, &number, ts_slice_error(writer)));
    if (!writer->keeps_pids || !parse_id(key, pid))
        *pid = (uint32_t)number + (writer->keeps_pids ? TRACK_TIDS : 0);
    if (!writer->keeps_pids || !key.size) {
        ts_document_name_process(writer->document, *pid, name.size ? name : key);
    } else if (name.size) {
        ts_buffer *json = ts_document_begin_record(writer->document, 'M');
        ts_put_format(json,
                      ",\"pid\":%" PRIu32 ",\"name\":\"process_name\",\"args\":{\"name\":", *pid);
        ts_put_json_string(json, name);
        ts_put_byte(json, '}');
        ts_document_end_record(writer->document, false);
    }
    return TSEEK_OK;
}

/* A process is named when it is first needed. */
static tseek_status find_pid(ts_slice_writer *writer, const shown_track *shown, uint32_t *pid) {
    uint32_t *known = &writer->pids[shown->process];
    if (!*known) {
        TS_TRY(name_process(writer, shown, pid));
        *known = *pid + 1;
    }
    *pid = *known - 1;
    return TSEEK_OK;
}

static void name_thread(ts_slice_writer *writer, ts_viewer_thread thread, tseek_text name) {
    char pid_text[24], tid_text[24];
    snprintf(pid_text, sizeof pid_text, "%" PRIu32, thread.pid);
    snprintf(tid_text, sizeof tid_text, "%" PRIu32, thread.tid);
    ts_document_name_thread(writer->document, ts_text_of(pid_text), ts_text_of(tid_text), name);
}

/* The track's label, or else its key, and the remark in brackets unless that is empty. */
static tseek_text describe(ts_slice_writer *writer, const ts_track *track, tseek_text remark) {
    ts_buffer *text = &writer->scratch;
    tseek_text label = track->label.size ? track->label : track->key;
    text->size = 0;
    ts_put(text, label.bytes, label.size);
    if (remark.size) {
        ts_put_string(text, " (");
        ts_put(text, remark.bytes, remark.size);
        ts_put_byte(text, ')');
    }
    writer->document->json.failed |= text->failed;
    return ts_buffer_text(text);
}

tseek_status ts_slice_add_thread(ts_slice_writer *writer, uint32_t track, const char *remark,
                                 ts_viewer_thread *thread) {
    shown_track shown;
    TS_TRY(look_at_track(writer, track, &shown));
    TS_TRY(find_pid(writer, &shown, &thread->pid));
    if (*remark)
        thread->tid = MORE_TIDS + writer->more_tids++;
    else if (!parse_id(shown.rest, &thread->tid) || !thread->tid)
        thread->tid = TRACK_TIDS + shown.track.order;
    name_thread(writer, *thread, describe(writer, &shown.track, ts_text_of(remark)));
    return TSEEK_OK;
}

/* Time off the CPU does not nest with a thread's spans, so it gets a thread of its own. */
static tseek_status find_thread(ts_slice_writer *writer, uint32_t track, bool off_cpu,
                                ts_viewer_thread *thread) {
    ts_viewer_thread *known = &writer->threads[2 * (size_t)track + off_cpu];
    if (!known->tid)
        TS_TRY(ts_slice_add_thread(writer, track, off_cpu ? "off CPU" : "", known));
    *thread = *known;
    return TSEEK_OK;
}

tseek_status ts_slice_thread(ts_slice_writer *writer, uint32_t track, ts_viewer_thread *thread) {
    return find_thread(writer, track, false, thread);
}

static tseek_status put_text(ts_slice_writer *writer, const char *key, tseek_text text) {
    ts_put_string(&writer->document->json, key);
    ts_put_json_string(&writer->document->json, text);
    return TSEEK_OK;
}

static tseek_status put_name(ts_slice_writer *writer, const char *key, uint32_t name) {
    tseek_text text;
    TS_TRY(ts_cut_name(&writer->part->job, name, &text));
    return put_text(writer, key, text);
}

/* For a category or a value id, which are never rewritten. */
static tseek_status put_label(ts_slice_writer *writer, const char *key, uint32_t label) {
    tseek_text text;
    TS_TRY(ts_index_name(index_of(writer), label, &text, ts_slice_error(writer)));
    return put_text(writer, key, text);
}

static tseek_status begin_event(ts_slice_writer *writer, char phase, ts_viewer_thread thread,
                                const ts_event *event) {
    ts_buffer *json = ts_document_begin_record(writer->document, phase);
    ts_put_string(json, ",\"pid\":");
    ts_put_json_integer(json, thread.pid);
    if (thread.tid) {
        ts_put_string(json, ",\"tid\":");
        ts_put_json_integer(json, thread.tid);
    }
    ts_document_put_time(writer->document, event->start);
    if (phase == 'X')
        ts_document_put_duration(writer->document, event->end - event->start);
    TS_TRY(put_name(writer, ",\"name\":", event->name));
    if (event->cat != TS_NONE)
        return put_label(writer, ",\"cat\":", event->cat);
    if (event->kind == TS_SAMPLE && event->traits & TS_IDLE_FRAME)
        return put_text(writer, ",\"cat\":", ts_text_of(TS_IDLE_FRAME_CAT));
    if (event->kind != TS_SPAN && event->kind != TS_INSTANT) {
        ts_put_string(json, ",\"cat\":");
        ts_put_json_string(json, ts_kind_names[event->kind]);
    }
    return TSEEK_OK;
}

/* Viewers take counters with different ids for different series. */
static tseek_status put_value_id(ts_slice_writer *writer, const ts_event *event) {
    if (event->series == TS_NONE)
        return TSEEK_OK;
    bool is_shared;
    TS_TRY(ts_name_is_shared(&writer->shared_names, index_of(writer),
                             ts_plan_share(&writer->part->plan, TS_SHARE_SLICE_SHARED_NAMES), event,
                             &is_shared, ts_slice_error(writer)));
    return is_shared ? put_label(writer, ",\"id\":", event->series) : TSEEK_OK;
}

/* A process owns its counters, so any other owner's track goes into the name of the series. What
 * cannot be plotted, such as a string, is an instant on the track. */
static tseek_status put_counter(ts_slice_writer *writer, const ts_event *event) {
    ts_buffer *json = &writer->document->json;
    ts_number number = ts_number_of(event);
    if (number.type != TS_NO_NUMBER && isfinite(number.real)) {
        shown_track shown;
        ts_viewer_thread process = {0};
        TS_TRY(look_at_track(writer, event->track, &shown));
        TS_TRY(find_pid(writer, &shown, &process.pid));
        TS_TRY(begin_event(writer, 'C', process, event));
        TS_TRY(put_value_id(writer, event));
        ts_put_string(json, ",\"args\":{");
        const ts_track *track = &shown.track;
        bool is_of_process = ts_text_equal(shown.rest, ts_text_of("/counters"));
        ts_put_json_string(
            json, is_of_process
                      ? ts_text_of("")
                      : describe(writer, track, track->label.size ? track->key : track->label));
        ts_put_byte(json, ':');
    } else {
        ts_viewer_thread thread;
        TS_TRY(ts_slice_thread(writer, event->track, &thread));
        TS_TRY(begin_event(writer, 'i', thread, event));
        ts_put_string(json, ",\"args\":{\"value\":");
    }
    if (number.type == TS_INTEGER)
        ts_put_json_integer(json, number.integer);
    else if (number.type == TS_REAL)
        ts_put_json_double(json, number.real);
    else if ((event->traits & TS_VALUE_MASK) == TS_VALUE_OTHER)
        TS_TRY(ts_put_event_value(&writer->part->loader, event, json));
    else
        ts_put_string(json, "null");
    ts_put_byte(json, '}');
    ts_document_end_record(writer->document, false);
    return TSEEK_OK;
}

static tseek_status put_on_thread(ts_slice_writer *writer, const ts_event *event,
                                  ts_viewer_thread thread) {
    TS_TRY(begin_event(writer, event->kind == TS_INSTANT ? 'i' : 'X', thread, event));
    ts_buffer *json = &writer->document->json;
    size_t without_args = json->size;
    ts_put_string(json, ",\"args\":");
    size_t args = json->size;
    if (event->kind != TS_SAMPLE)
        TS_TRY(ts_put_event_args(&writer->part->loader, event, json));
    if (json->size == args)
        json->size = without_args;
    unsigned role = event->kind == TS_SPAN ? event->traits & TS_ROLE_MASK : 0;
    if (role == TS_SUMMARY_SPAN)
        ts_document_mark_summary(writer->document);
    /* Time off the CPU becomes a span, but is no work. */
    if (role == TS_ASYNC_SPAN || event->kind == TS_SWITCH)
        ts_document_mark_async(writer->document);
    ts_document_end_record(writer->document, event->traits & TS_UNFINISHED);
    return TSEEK_OK;
}

static tseek_status hold(ts_slice_writer *writer, const ts_event *event, ts_viewer_thread thread) {
    const ts_cut_job *job = &writer->part->job;
    if (!writer->held)
        TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(held_event),
                                                .key_words = 1,
                                                .budget = job->memory / 2,
                                                .folder = job->spill_folder},
                              &writer->held, ts_slice_error(writer)));
    return ts_sorter_add(writer->held, 0, &(held_event){event->depth, thread, *event},
                         ts_slice_error(writer));
}

tseek_status ts_slice_put_event(ts_slice_writer *writer, const ts_event *event, uint32_t tid,
                                bool starts_with_parent) {
    if (event->kind == TS_COUNTER)
        return put_counter(writer, event);
    ts_viewer_thread thread;
    TS_TRY(find_thread(writer, event->track, event->kind == TS_SWITCH, &thread));
    thread.tid = tid ? tid : thread.tid;
    return starts_with_parent ? hold(writer, event, thread) : put_on_thread(writer, event, thread);
}

tseek_status ts_slice_put_frame(ts_slice_writer *writer, const ts_event *frame,
                                ts_viewer_thread thread, bool starts_with_caller) {
    return starts_with_caller ? hold(writer, frame, thread) : put_on_thread(writer, frame, thread);
}

tseek_status ts_slice_put_held_event(ts_slice_writer *writer) {
    const void *next = NULL;
    tseek_status status = writer->held
                              ? ts_sorter_next(writer->held, &next, NULL, ts_slice_error(writer))
                              : TSEEK_END;
    const held_event *held = next;
    return status == TSEEK_OK ? put_on_thread(writer, &held->event, held->thread) : status;
}

/* A viewer binds the record to the innermost span at its time. Several events may start then, so
 * the member `event` tells our own reader which is meant. */
tseek_status ts_slice_put_flow_end(ts_slice_writer *writer, const ts_slice_flow_end *end,
                                   uint32_t tid) {
    ts_viewer_thread thread;
    uint64_t id;
    TS_TRY(ts_slice_thread(writer, end->track, &thread));
    thread.tid = tid ? tid : thread.tid;
    TS_TRY(ts_document_link_id(writer->document,
                               (tseek_text){(const char *)&end->flow, sizeof end->flow}, &id,
                               ts_slice_error(writer)));
    char phase = 't';
    if (end->is_first)
        phase = 's';
    else if (end->is_last)
        phase = 'f';
    ts_buffer *json = ts_document_begin_record(writer->document, phase);
    ts_put_format(json, ",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32, thread.pid, thread.tid);
    ts_document_put_time(writer->document, end->start);
    ts_put_format(json, ",\"name\":\"flow\",\"cat\":\"flow\",\"id\":%" PRIu64 "%s", id,
                  end->is_last ? ",\"bp\":\"e\"" : "");
    TS_TRY(put_name(writer, ",\"event\":{\"name\":", end->name));
    ts_document_put_duration(writer->document, end->length);
    ts_put_byte(json, '}');
    ts_document_end_record(writer->document, false);
    return TSEEK_OK;
}
