/* Writes the frame of a slice: its header, its punctuation, its times and the records that name
 * processes and threads. */
#include "engine/slice/document.h"

#include "engine/base/text.h"

#include <inttypes.h>

#define FRAME_BYTES_AT_ONCE (64 * TS_KIB)

enum { WITHHELD_NAMES_SHOWN = 8, WITHHELD_NAME_BYTES = 64 };

static const ts_recording *recording_at(const ts_document *document, uint32_t position) {
    return document->plan->selections[position].recording;
}

/* A slice is made to be passed on, so it names its source without the folders above it. */
static const char *file_name(const ts_recording *recording) {
    const char *path = ts_path_shown(recording->given), *name = path;
    for (const char *at = path; *at; at++)
        if (at[0] == '/' && at[1] && at[1] != '/')
            name = at + 1;
    return name;
}

/* ---- The header ---- */

static void put_damage(ts_document *document, const ts_recording *recording,
                       const ts_stored_warning *warning) {
    ts_buffer *json = &document->json, *text = &document->scratch;
    text->size = 0;
    ts_put_format(text, "%s: ", file_name(recording));
    if (warning->offset != TS_NO_OFFSET && !recording->is_folder)
        ts_put_format(text, "byte %" PRIu64 ": ", warning->offset);
    ts_put(text, warning->text.bytes, warning->text.size);
    ts_put_string(json, "{\"code\":");
    ts_put_json_string(json, warning->code);
    ts_put_string(json, ",\"text\":");
    ts_put_json_string(json, ts_buffer_text(text));
    ts_put_format(json, ",\"count\":%" PRIu64 "}", warning->count);
}

static void put_all_damage(ts_document *document) {
    bool has_damage = false;
    for (uint32_t position = 0; position < document->plan->count; position++) {
        if (document->plan->selections[position].is_left_out)
            continue;
        const ts_recording *recording = recording_at(document, position);
        ts_cursor warnings = ts_cursor_over(recording->index.facts.warnings);
        while (ts_cursor_left(&warnings) && !warnings.overrun) {
            ts_stored_warning warning = ts_warning_take(&warnings);
            if (!warning.damage)
                continue;
            ts_put_string(&document->json, has_damage ? "," : ",\"damage\":[");
            put_damage(document, recording, &warning);
            has_damage = true;
        }
    }
    if (has_damage)
        ts_put_byte(&document->json, ']');
}

/* Spans come whole, so a viewer cannot tell from them where the cut was made. */
static void put_window(ts_document *document) {
    const ts_plan *plan = document->plan;
    ts_int128 from = TS_FOREVER, to = -TS_FOREVER;
    for (const ts_selection *each = plan->selections; each < plan->selections + plan->count;
         each++) {
        if (each->is_empty)
            continue;
        ts_int128 offset =
            ts_slice_clock_offset(&document->clock, plan, each->recording) + document->clock.shift;
        from = TS_MIN(from, each->from + offset);
        to = TS_MAX(to, each->last + offset + 1);
    }
    if (!plan->has_window || from >= to)
        return;
    ts_put_string(&document->json, ",\"window\":[");
    ts_put_json_integer(&document->json, from);
    ts_put_byte(&document->json, ',');
    ts_put_json_integer(&document->json, to);
    ts_put_byte(&document->json, ']');
}

static void put_header(ts_document *document) {
    const ts_slice_clock *clock = &document->clock;
    ts_buffer *json = &document->json;
    ts_put_string(json, "{\"traceseek\":{\"shift\":");
    ts_put_json_integer(json, clock->shift);
    ts_put_string(json, ",\"origin\":");
    if (clock->has_origin)
        ts_put_json_integer(json, clock->origin);
    else
        ts_put_string(json, "null");
    put_window(document);
    put_all_damage(document);
    ts_put_byte(json, '}');
    if (clock->has_origin)
        ts_put_json_integer(ts_document_begin_member(document, ts_text_of("baseTimeNanoseconds")),
                            clock->origin + clock->shift);
}

void ts_document_open(ts_document *document, const ts_plan *plan, ts_slice_clock clock) {
    const char *folder = ts_plan_spill_folder(plan);
    size_t memory = plan->trace->settings.memory;
    *document = (ts_document){
        .plan = plan,
        .clock = clock,
        .pids = ts_dictionary_make(folder, ts_share_of(memory, TS_SHARE_SLICE_PIDS)),
        .links = ts_dictionary_make(folder, ts_share_of(memory, TS_SHARE_SLICE_LINKS)),
        .frames = ts_store_make(folder, ts_share_of(memory, TS_SHARE_SLICE_FRAMES))};
    put_header(document);
}

static void put_title(ts_buffer *title, const tseek_trace *trace, const ts_recording *recording) {
    if (recording->index.facts.flags & TS_FACT_RANK) {
        ts_put_format(title, "rank %" PRId64, recording->index.facts.rank);
        return;
    }
    const ts_recording *neighbour = recording > trace->recordings ? recording - 1 : recording + 1;
    bool alike = trace->count > 1 && strcmp(file_name(recording), file_name(neighbour)) == 0;
    ts_put_string(title, alike ? ts_path_shown(recording->given) : file_name(recording));
}

void ts_document_turn_to(ts_document *document, uint32_t position) {
    const ts_recording *recording = recording_at(document, position);
    document->position = position;
    document->time_offset = ts_slice_clock_offset(&document->clock, document->plan, recording);
    document->title.size = 0;
    put_title(&document->title, document->plan->trace, recording);
    document->earlier_links += document->links.count;
    ts_dictionary_release(&document->links);
    document->links = ts_dictionary_make(recording->spill_folder,
                                         ts_plan_share(document->plan, TS_SHARE_SLICE_LINKS));
}

/* ---- Members and records ---- */

bool ts_document_owns_member(tseek_text name) {
    return ts_text_equal(name, ts_text_of("traceseek")) ||
           ts_text_equal(name, ts_text_of("baseTimeNanoseconds")) ||
           ts_text_equal(name, ts_text_of("traceEvents"));
}

ts_buffer *ts_document_begin_member(ts_document *document, tseek_text name) {
    ts_put_string(&document->json, ",\n");
    ts_put_json_string(&document->json, name);
    ts_put_byte(&document->json, ':');
    return &document->json;
}

static void begin_records(ts_document *document) {
    ts_put_byte(ts_document_begin_member(document, ts_text_of("traceEvents")), '[');
}

ts_buffer *ts_document_begin_record(ts_document *document, char phase) {
    ts_buffer *json = &document->json;
    if (document->has_record)
        ts_put_byte(json, ',');
    else
        begin_records(document);
    document->has_record = true;
    ts_put_string(json, "\n{\"ph\":");
    ts_put_json_string(json, (tseek_text){&phase, 1});
    return json;
}

ts_int128 ts_document_time_offset(const ts_document *document) {
    return document->time_offset;
}

void ts_document_put_time(ts_document *document, int64_t time) {
    ts_put_string(&document->json, ",\"ts\":");
    ts_put_json_thousandths(&document->json, time + document->time_offset);
}

void ts_document_put_duration(ts_document *document, int64_t duration) {
    ts_put_string(&document->json, ",\"dur\":");
    ts_put_json_thousandths(&document->json, duration);
}

void ts_document_mark_summary(ts_document *document) {
    ts_put_string(&document->json, ",\"summary\":true");
}

void ts_document_mark_async(ts_document *document) {
    ts_put_string(&document->json, ",\"async\":true");
}

void ts_document_end_record(ts_document *document, bool unfinished) {
    ts_put_string(&document->json, unfinished ? ",\"unfinished\":true}" : "}");
}

static void put_name_args(ts_buffer *json, tseek_text name) {
    ts_put_string(json, "{\"name\":");
    ts_put_json_string(json, name);
    ts_put_byte(json, '}');
}

void ts_document_put_process_name(ts_document *document, tseek_text name) {
    ts_buffer *text = &document->scratch;
    text->size = 0;
    ts_put(text, document->title.data, document->title.size);
    if (name.size)
        ts_put_string(text, ": ");
    ts_put(text, name.bytes, name.size);
    put_name_args(&document->json, ts_buffer_text(text));
}

void ts_document_name_process(ts_document *document, uint64_t pid, tseek_text name) {
    ts_put_format(ts_document_begin_record(document, 'M'),
                  ",\"pid\":%" PRIu64 ",\"name\":\"process_name\",\"args\":", pid);
    ts_document_put_process_name(document, name);
    ts_document_end_record(document, false);
}

void ts_document_name_thread(ts_document *document, tseek_text pid, tseek_text tid,
                             tseek_text name) {
    ts_buffer *json = ts_document_begin_record(document, 'M');
    ts_put_string(json, ",\"pid\":");
    ts_put(json, pid.bytes, pid.size);
    ts_put_string(json, ",\"tid\":");
    ts_put(json, tid.bytes, tid.size);
    ts_put_string(json, ",\"name\":\"thread_name\",\"args\":");
    put_name_args(json, name);
    ts_document_end_record(document, false);
}

tseek_status ts_document_add_frame(ts_document *document, tseek_text entry, tseek_error *error) {
    const char *separator = document->frames.size ? ",\n" : "\n";
    TS_TRY(ts_store_append(&document->frames, separator, strlen(separator), error));
    return ts_store_append(&document->frames, entry.bytes, entry.size, error);
}

/* ---- Ids ---- */

static tseek_text scoped(ts_document *document, tseek_text id) {
    document->scratch.size = 0;
    ts_put_format(&document->scratch, "%" PRIu32 ":", document->position);
    ts_put(&document->scratch, id.bytes, id.size);
    return ts_buffer_text(&document->scratch);
}

tseek_status ts_document_pid(ts_document *document, tseek_text process, uint64_t *pid,
                             tseek_error *error) {
    uint32_t number;
    TS_TRY(ts_dictionary_add(&document->pids, scoped(document, process), &number, error));
    *pid = (uint64_t)number + 1;
    return TSEEK_OK;
}

tseek_status ts_document_link_id(ts_document *document, tseek_text link, uint64_t *id,
                                 tseek_error *error) {
    uint32_t number;
    TS_TRY(ts_dictionary_add(&document->links, link, &number, error));
    *id = document->earlier_links + number + 1;
    return TSEEK_OK;
}

void ts_document_put_scoped_id(ts_document *document, ts_buffer *json, tseek_text id) {
    ts_put_json_string(json, scoped(document, id));
}

/* ---- The end ---- */

void ts_document_withhold_member(ts_document *document, tseek_text name) {
    if (document->withheld_members++ >= WITHHELD_NAMES_SHOWN)
        return;
    if (document->withheld_members > 1)
        ts_put_string(&document->withheld_names, ", ");
    ts_put(&document->withheld_names, name.bytes, TS_MIN(name.size, WITHHELD_NAME_BYTES));
}

void ts_document_withhold_record(ts_document *document) {
    document->withheld_records++;
}

static tseek_status note_withheld(ts_document *document, tseek_error *error) {
    uint64_t members = document->withheld_members, records = document->withheld_records;
    if (!members && !records)
        return TSEEK_OK;
    ts_buffer *list = &document->withheld_names;
    if (members > WITHHELD_NAMES_SHOWN)
        ts_put_format(list, ", %" PRIu64 " more members", members - WITHHELD_NAMES_SHOWN);
    if (records)
        ts_put_format(list, "%s%" PRIu64 " metadata record%s", members ? " and " : "", records,
                      records > 1 ? "s" : "");
    TS_TRY(ts_buffer_status(list, error));
    return ts_note(document->plan->notes, error,
                   "the slice leaves out what is not part of the selection: %.*s; "
                   "`keep_metadata` brings that along",
                   (int)list->size, ts_buffer_text(list).bytes);
}

static tseek_status put_some_frames(ts_document *document, tseek_error *error) {
    ts_buffer *json = &document->json;
    if (!document->frames_written)
        ts_put_byte(ts_document_begin_member(document, ts_text_of("stackFrames")), '{');
    size_t size =
        (size_t)TS_MIN(document->frames.size - document->frames_written, FRAME_BYTES_AT_ONCE);
    if (!ts_buffer_reserve(json, size))
        return ts_fail_memory(error);
    TS_TRY(ts_store_read(&document->frames, document->frames_written, json->data + json->size, size,
                         error));
    json->size += size;
    document->frames_written += size;
    if (document->frames_written == document->frames.size)
        ts_put_string(json, "\n}");
    return TSEEK_OK;
}

tseek_status ts_document_finish(ts_document *document, tseek_error *error) {
    if (!document->records_ended) {
        if (!document->has_record)
            begin_records(document);
        ts_put_string(&document->json, "\n]");
        document->records_ended = true;
    }
    if (document->frames_written < document->frames.size)
        return put_some_frames(document, error);
    ts_put_string(&document->json, "}\n");
    TS_TRY(note_withheld(document, error));
    return TSEEK_END;
}

tseek_status ts_document_status(const ts_document *document, tseek_error *error) {
    bool failed = document->json.failed || document->title.failed || document->scratch.failed;
    return failed ? ts_fail_memory(error) : TSEEK_OK;
}

void ts_document_release(ts_document *document) {
    ts_buffer_release(&document->json);
    ts_buffer_release(&document->title);
    ts_dictionary_release(&document->pids);
    ts_dictionary_release(&document->links);
    ts_store_release(&document->frames);
    ts_buffer_release(&document->withheld_names);
    ts_buffer_release(&document->scratch);
}
