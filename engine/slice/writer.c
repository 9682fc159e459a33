#include "engine/slice/writer.h"

#include "engine/base/events/number.h"
#include "engine/base/text.h"

#include <inttypes.h>
#include <math.h>

/* Viewers want tids from 1 to 2^31. A track keeps its key if that is a number below these. */
enum { TRACK_TIDS = 1000000000, MORE_TIDS = TRACK_TIDS + 100 * TS_MAX_TRACKS };

typedef struct {
    uint64_t depth;
    ts_event event;
} held_event;

static const char *file_name(const ts_member *member) {
    const char *path = ts_path_shown(member->given), *name = path;
    for (const char *at = path; *at; at++)
        if (at[0] == '/' && at[1] && at[1] != '/')
            name = at + 1;
    return name;
}

static void put_title(ts_buffer *title, const tseek_trace *trace, const ts_member *member) {
    if (member->index.facts.flags & TS_FACT_RANK) {
        ts_put_format(title, "rank %" PRId64, member->index.facts.rank);
        return;
    }
    const ts_member *neighbour = member > trace->members ? member - 1 : member + 1;
    bool alike = trace->count > 1 && strcmp(file_name(member), file_name(neighbour)) == 0;
    ts_put_string(title, alike ? ts_path_shown(member->given) : file_name(member));
}

tseek_status ts_slice_writer_open(ts_slice_writer *writer, ts_slice_text *out, const ts_plan *plan,
                                  uint32_t position, ts_int128 shift, tseek_error *error) {
    ts_selection *selection = &plan->selections[position];
    *writer = (ts_slice_writer){.out = out, .plan = ts_plan_part(plan, selection, TS_ALL_KINDS)};
    ts_scanner_init(&writer->scanner, &writer->plan, 0);
    ts_scanner_bind(&writer->scanner, selection, error);
    put_title(&writer->title, plan->trace, selection->member);
    writer->job = (ts_cut_job){.reading = &writer->scanner.decoder.reading,
                               .from = selection->from,
                               .last = selection->last,
                               .shift = shift,
                               .memory = plan->trace->request.memory / 2,
                               .spill_folder = selection->member->spill_folder,
                               .shared = plan->count > 1,
                               .position = position,
                               .title = ts_buffer_text(&writer->title),
                               .used = &out->used,
                               .host = writer};
    writer->tids = calloc(2 * (size_t)selection->member->index.tracks + 1, sizeof *writer->tids);
    return writer->tids ? ts_buffer_status(&writer->title, error) : ts_fail_memory(error);
}

void ts_slice_writer_close(ts_slice_writer *writer) {
    ts_scanner_release(&writer->scanner);
    ts_buffer_release(&writer->title);
    ts_buffer_release(&writer->scratch);
    free(writer->tids);
    ts_sorter_close(writer->held);
    *writer = (ts_slice_writer){0};
}

void ts_slice_separate(ts_slice_text *out) {
    ts_put_string(&out->json, out->has_record ? ",\n" : "\n");
    out->has_record = true;
}

static ts_buffer *begin_record(ts_slice_writer *writer, char phase, uint32_t tid) {
    ts_buffer *json = &writer->out->json;
    ts_slice_separate(writer->out);
    ts_put_string(json, "{\"ph\":\"");
    ts_put_byte(json, (uint8_t)phase);
    ts_put_string(json, "\",\"pid\":");
    ts_put_json_integer(json, writer->pid);
    if (tid) {
        ts_put_string(json, ",\"tid\":");
        ts_put_json_integer(json, tid);
    }
    return json;
}

static void put_naming(ts_slice_writer *writer, uint32_t tid, tseek_text name) {
    ts_buffer *json = begin_record(writer, 'M', tid);
    ts_put_format(json, ",\"name\":\"%s_name\",\"args\":{\"name\":", tid ? "thread" : "process");
    ts_put_json_string(json, name);
    ts_put_string(json, "}}");
}

static void name_process(ts_slice_writer *writer) {
    if (writer->pid)
        return;
    writer->pid = ++writer->out->used.pids;
    put_naming(writer, 0, writer->job.title);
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
    writer->out->json.failed |= text->failed;
    return ts_buffer_text(text);
}

static uint32_t tid_of(const ts_track *track) {
    uint32_t tid = 0;
    bool plain = track->key.size && track->key.size <= 9 && track->key.bytes[0] != '0';
    for (size_t i = 0; plain && i < track->key.size; i++) {
        uint32_t digit = (uint32_t)(track->key.bytes[i] - '0');
        plain = digit <= 9;
        tid = 10 * tid + digit;
    }
    return plain ? tid : TRACK_TIDS + track->rank;
}

tseek_status ts_slice_add_thread(ts_slice_writer *writer, uint32_t track, const char *remark,
                                 uint32_t *tid) {
    ts_track known;
    TS_TRY(
        ts_index_track(ts_scanner_index(&writer->scanner), track, &known, ts_slice_error(writer)));
    *tid = *remark ? MORE_TIDS + writer->more_tids++ : tid_of(&known);
    name_process(writer);
    put_naming(writer, *tid, describe(writer, &known, ts_text_of(remark)));
    return TSEEK_OK;
}

/* Time off the CPU does not nest with a thread's spans, so it gets a thread of its own. */
static tseek_status find_thread(ts_slice_writer *writer, uint32_t track, bool off_cpu,
                                uint32_t *tid) {
    uint32_t *known = &writer->tids[2 * (size_t)track + off_cpu];
    if (!*known)
        TS_TRY(ts_slice_add_thread(writer, track, off_cpu ? "off CPU" : "", known));
    *tid = *known;
    return TSEEK_OK;
}

tseek_status ts_slice_thread(ts_slice_writer *writer, uint32_t track, uint32_t *tid) {
    return find_thread(writer, track, false, tid);
}

static tseek_status put_name(ts_slice_writer *writer, const char *key, uint32_t name) {
    tseek_text text;
    TS_TRY(ts_index_name(ts_scanner_index(&writer->scanner), name, &text, ts_slice_error(writer)));
    ts_put_string(&writer->out->json, key);
    ts_put_json_string(&writer->out->json, text);
    return TSEEK_OK;
}

static tseek_status begin_event(ts_slice_writer *writer, char phase, uint32_t tid,
                                const ts_event *event) {
    ts_buffer *json = begin_record(writer, phase, tid);
    ts_put_string(json, ",\"ts\":");
    ts_put_json_thousandths(json, event->start + writer->job.shift);
    if (phase == 'X') {
        ts_put_string(json, ",\"dur\":");
        ts_put_json_thousandths(json, event->end - event->start);
    }
    TS_TRY(put_name(writer, ",\"name\":", event->name));
    if (event->cat != TS_NONE)
        return put_name(writer, ",\"cat\":", event->cat);
    if (event->kind != TS_SPAN && event->kind != TS_INSTANT) {
        ts_put_string(json, ",\"cat\":");
        ts_put_json_string(json, ts_kind_names[event->kind]);
    }
    return TSEEK_OK;
}

/* A process owns its counters, so the track goes into the name of the series. What cannot be
 * plotted, such as a string, is an instant on the track. */
static tseek_status put_counter(ts_slice_writer *writer, const ts_event *event) {
    ts_buffer *json = &writer->out->json;
    ts_number number = ts_number_of(event);
    if (number.type != TS_NO_NUMBER && isfinite(number.real)) {
        ts_track track;
        TS_TRY(ts_index_track(ts_scanner_index(&writer->scanner), event->track, &track,
                              ts_slice_error(writer)));
        name_process(writer);
        TS_TRY(begin_event(writer, 'C', 0, event));
        ts_put_string(json, ",\"args\":{");
        ts_put_json_string(json,
                           describe(writer, &track, track.label.size ? track.key : track.label));
        ts_put_byte(json, ':');
    } else {
        uint32_t tid;
        TS_TRY(ts_slice_thread(writer, event->track, &tid));
        TS_TRY(begin_event(writer, 'i', tid, event));
        ts_put_string(json, ",\"args\":{\"value\":");
    }
    if (number.type == TS_INTEGER)
        ts_put_json_integer(json, number.integer);
    else if (number.type == TS_REAL)
        ts_put_json_double(json, number.real);
    else if ((event->traits & TS_VALUE_MASK) == TS_VALUE_OTHER)
        TS_TRY(ts_put_event_value(&writer->scanner, event, json));
    else
        ts_put_string(json, "null");
    ts_put_string(json, "}}");
    return TSEEK_OK;
}

static tseek_status put_event(ts_slice_writer *writer, const ts_event *event) {
    if (event->kind == TS_COUNTER)
        return put_counter(writer, event);
    uint32_t tid = event->track;
    if (event->kind != TS_SAMPLE)
        TS_TRY(find_thread(writer, event->track, event->kind == TS_SWITCH, &tid));
    TS_TRY(begin_event(writer, event->kind == TS_INSTANT ? 'i' : 'X', tid, event));
    ts_buffer *json = &writer->out->json;
    if (event->traits & TS_UNFINISHED)
        ts_put_string(json, ",\"unfinished\":true");
    size_t without_args = json->size;
    ts_put_string(json, ",\"args\":");
    size_t args = json->size;
    if (event->kind != TS_SAMPLE)
        TS_TRY(ts_put_event_args(&writer->scanner, event, json));
    if (json->size == args)
        json->size = without_args;
    ts_put_byte(json, '}');
    return TSEEK_OK;
}

tseek_status ts_slice_put_event(ts_slice_writer *writer, const ts_event *event,
                                bool starts_with_parent) {
    if (!starts_with_parent || event->kind == TS_COUNTER)
        return put_event(writer, event);
    if (!writer->held)
        TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(held_event),
                                                .key_words = 1,
                                                .budget = writer->job.memory / 2,
                                                .folder = writer->job.spill_folder},
                              &writer->held, ts_slice_error(writer)));
    return ts_sorter_add(writer->held, 0, &(held_event){event->depth, *event},
                         ts_slice_error(writer));
}

tseek_status ts_slice_put_held_event(ts_slice_writer *writer) {
    const void *next = NULL;
    tseek_status status = writer->held
                              ? ts_sorter_next(writer->held, &next, NULL, ts_slice_error(writer))
                              : TSEEK_END;
    return status == TSEEK_OK ? put_event(writer, &((const held_event *)next)->event) : status;
}
