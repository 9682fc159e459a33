/* Top-level members can hold anything: whole source files, or the system trace of every process.
 * A filtered slice therefore keeps only scalars and the few members that tools need to read it.
 * The times in `systemTraceEvents` are moved to the slice's clock. */
#include "formats/chrome_json/cut_members.h"

#include "engine/base/text.h"
#include "formats/chrome_json/number.h"

#include <inttypes.h>

#define HEAD_BYTES TS_KIB /* enough to tell a member's name and the type of its value */
#define NS_PER_SECOND 1000000000

static bool is_nested(const chrome_member *member) {
    return member->value.size && chrome_is((uint8_t)member->value.bytes[0], CHROME_OPENS);
}

/* The member with its value cut short, which costs the same for one of any size. */
static tseek_status view_head(const chrome_cut_source *source,
                              const chrome_record_offset *record_offset, ts_buffer *spare,
                              chrome_member *head) {
    ts_cursor view;
    TS_TRY(ts_view(source->job->reading, 1, 0, record_offset->offset,
                   TS_MIN(record_offset->size, HEAD_BYTES), &view));
    if (!view.size)
        return ts_fail_index(source->error);
    *head = ts_chrome_split_member(&view, spare);
    return ts_buffer_status(spare, source->error);
}

tseek_status ts_chrome_find_frame_table(const chrome_cut_source *source,
                                        chrome_record_offset *table) {
    *table = (chrome_record_offset){0};
    ts_cursor record_offsets = ts_chrome_record_offsets_of(&source->saved, CHROME_OFFSET_OF_MEMBER);
    ts_buffer spare = {0};
    chrome_record_offset record_offset;
    tseek_status status = TSEEK_OK;
    while (status >= 0 &&
           chrome_take_record_offset(&record_offsets, CHROME_OFFSET_OF_MEMBER, &record_offset)) {
        chrome_member head;
        status = view_head(source, &record_offset, &spare, &head);
        if (status >= 0 && chrome_is_frame_table(&head))
            *table = record_offset;
    }
    ts_buffer_release(&spare);
    return status;
}

tseek_status ts_chrome_view_member(const chrome_cut_source *source,
                                   const chrome_record_offset *record_offset, unsigned slot,
                                   ts_cursor *view) {
    if (record_offset->size <= source->job->memory / 4) {
        TS_TRY(ts_view(source->job->reading, slot, 0, record_offset->offset, record_offset->size,
                       view));
        return view->size ? TSEEK_OK : ts_fail_index(source->error);
    }
    *view = (ts_cursor){0};
    ts_buffer text = {0};
    ts_put_format(&text,
                  "byte %" PRIu64 ": a top-level member of %" PRIu64
                  " bytes is left out; allow more memory to keep it",
                  record_offset->offset, record_offset->size);
    tseek_status status = ts_buffer_status(&text, source->error);
    if (status >= 0)
        status = ts_cut_remark(source->job, (const char *)text.data);
    ts_buffer_release(&text);
    return status;
}

/* ---- systemTraceEvents ---- */

typedef struct {
    const chrome_cut_source *source;
    ts_buffer *json;
    ts_int128 offset; /* from a time as the file has it to one in the slice */
    ts_buffer text, spare;
} member_copy;

/* Appends the contents of a JSON string, without its quotes. */
static void put_unquoted(member_copy *copy, tseek_text text) {
    copy->text.size = 0;
    ts_put_json_string(&copy->text, text);
    if (!copy->text.failed)
        ts_put(copy->json, copy->text.data + 1, copy->text.size - 2);
}

/* In a line of ftrace text, the time is the first word of the form "SECONDS.FRACTION:". */
static bool find_ftrace_time(tseek_text line, tseek_text *word, int64_t *ns) {
    if (line.size && line.bytes[0] == '#')
        return false;
    for (size_t start = 0, end = 0; end < line.size; end++) {
        if (line.bytes[end] == ' ')
            start = end + 1;
        if (line.bytes[end] != ':' || (end + 1 < line.size && line.bytes[end + 1] != ' '))
            continue;
        *word = (tseek_text){line.bytes + start, end - start};
        if (memchr(word->bytes, '.', word->size) && ts_chrome_scaled(*word, 9, ns))
            return true;
    }
    return false;
}

static void put_ftrace_line(member_copy *copy, tseek_text line) {
    tseek_text word;
    int64_t ns;
    if (copy->offset && find_ftrace_time(line, &word, &ns)) {
        size_t before = (size_t)(word.bytes - line.bytes), after = before + word.size;
        ts_int128 time = ns + copy->offset, magnitude = time < 0 ? -time : time;
        put_unquoted(copy, (tseek_text){line.bytes, before});
        ts_put_format(copy->json, "%s%" PRId64 ".%09" PRId64, time < 0 ? "-" : "",
                      (int64_t)(magnitude / NS_PER_SECOND), (int64_t)(magnitude % NS_PER_SECOND));
        line = (tseek_text){line.bytes + after, line.size - after};
    }
    put_unquoted(copy, line);
}

/* Perfetto splits this string at the two bytes \n, and not at another spelling of them. */
static void put_system_trace(member_copy *copy, tseek_text value) {
    tseek_text rest = ts_chrome_decoded(value, &copy->spare);
    ts_put_byte(copy->json, '"');
    for (const char *newline; (newline = memchr(rest.bytes, '\n', rest.size));) {
        size_t size = (size_t)(newline - rest.bytes);
        put_ftrace_line(copy, (tseek_text){rest.bytes, size});
        ts_put_string(copy->json, "\\n");
        rest = (tseek_text){newline + 1, rest.size - size - 1};
    }
    put_ftrace_line(copy, rest);
    ts_put_byte(copy->json, '"');
}

/* ---- Choosing ---- */

/* These describe one trace, and would mislead about several. */
static bool is_of_one_trace(const chrome_member *member) {
    return chrome_is_member(member, "beginningOfTime") ||
           chrome_is_member(member, "distributedInfo");
}

/* These strings hold what other tools recorded, of every process. */
static bool is_embedded_trace(const chrome_member *member) {
    return chrome_is_member(member, "systemTraceEvents") ||
           chrome_is_member(member, "powerTraceAsString") ||
           chrome_is_member(member, "androidProcessDump");
}

static bool is_kept_with_filters(const chrome_member *member) {
    return (!is_nested(member) && !is_embedded_trace(member)) ||
           chrome_is_member(member, "distributedInfo") ||
           chrome_is_member(member, "deviceProperties") ||
           chrome_is_member(member, "viztracer_metadata");
}

static tseek_status copy_member(member_copy *copy, const chrome_record_offset *record_offset) {
    const ts_cut_job *job = copy->source->job;
    chrome_member member;
    TS_TRY(view_head(copy->source, record_offset, &copy->spare, &member));
    if (ts_document_owns_member(member.name) || chrome_is_frame_table(&member) ||
        (job->merged && is_of_one_trace(&member)))
        return TSEEK_OK;
    if (!job->keeps_metadata && !is_kept_with_filters(&member)) {
        ts_document_withhold_member(job->document, member.name);
        return TSEEK_OK;
    }
    ts_cursor view;
    TS_TRY(ts_chrome_view_member(copy->source, record_offset, 0, &view));
    if (!view.size)
        return TSEEK_OK;
    member = ts_chrome_split_member(&view, &copy->spare);
    copy->json = ts_document_begin_member(job->document, member.name);
    if (chrome_is_member(&member, "systemTraceEvents") && chrome_is_string(member.value))
        put_system_trace(copy, member.value);
    else
        ts_chrome_repair(copy->json, member.value, &copy->spare);
    return TSEEK_OK;
}

tseek_status ts_chrome_copy_member(const chrome_cut_source *source,
                                   const chrome_record_offset *record_offset) {
    member_copy copy = {.source = source,
                        .offset =
                            source->saved.shift + ts_document_time_offset(source->job->document)};
    tseek_status status = copy_member(&copy, record_offset);
    if (status >= 0 && (copy.text.failed || copy.spare.failed))
        status = ts_fail_memory(source->error);
    ts_buffer_release(&copy.text);
    ts_buffer_release(&copy.spare);
    return status;
}
