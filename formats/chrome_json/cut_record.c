/* Copies one record as strictly valid JSON. Its times are written as they were read. Among several
 * traces, every id that could link it to another trace's records is replaced. */
#include "formats/chrome_json/cut_record.h"

#include "engine/base/text.h"
#include "formats/chrome_json/args.h"
#include "formats/chrome_json/entries.h"
#include "formats/chrome_json/scan.h"

typedef struct {
    chrome_copier *copier;
    const ts_cut_job *job;
    ts_buffer *json;
    chrome_record record;
    uint64_t offset;
    int phase; /* as it is to be written */
    int64_t start, end;
    chrome_new_ids ids;
    tseek_text new_name;     /* of its event; `bytes` is NULL if names stay as they are */
    bool needs_summary_mark; /* the name, pid or member that told may be gone */
} copy;

static tseek_text identifier(const copy *to, tseek_text scalar) {
    ts_buffer *text = &to->copier->text;
    text->size = 0;
    ts_chrome_put_identifier(text, scalar);
    return ts_buffer_text(text);
}

/* Flows and correlations share their numbers, since a launch's flow has its correlation as id. */
static tseek_status put_link_id(const copy *to, tseek_text id) {
    uint64_t number;
    TS_TRY(ts_document_link_id(to->job->document, identifier(to, id), &number,
                               to->job->reading->error));
    ts_put_json_integer(to->json, number);
    return TSEEK_OK;
}

/* ---- Args ---- */

static tseek_status split_args(const copy *to, tseek_text args) {
    chrome_members *members = &to->copier->args;
    ts_chrome_members_clear(members);
    ts_chrome_members_add(members, args);
    return ts_chrome_settle_at(to->job->reading, members, to->offset);
}

static tseek_status put_series(const copy *to, tseek_text args) {
    chrome_copier *copier = to->copier;
    chrome_members *members = &copier->args;
    TS_TRY(split_args(to, args));
    size_t kept = 0;
    for (size_t i = 0; i < members->list.count && kept < copier->series.count; i++)
        if (members->list.items[i].number == copier->series.items[kept])
            members->list.items[kept++] = members->list.items[i];
    members->list.count = kept;
    if (to->new_name.bytes && kept) /* the record's name is then the whole name of the series */
        members->list.items[0].name = ts_text_of("");
    ts_chrome_repair_members(to->json, members, &copier->spare);
    return TSEEK_OK;
}

static tseek_status put_with_new_correlation(const copy *to, tseek_text args) {
    const chrome_members *members = &to->copier->args;
    TS_TRY(split_args(to, args));
    ts_put_byte(to->json, '{');
    for (size_t i = 0; i < members->list.count; i++) {
        const chrome_member *member = &members->list.items[i];
        ts_chrome_put_key(to->json, member->name, i);
        if (chrome_is_member(member, "correlation"))
            TS_TRY(put_link_id(to, member->value));
        else
            ts_chrome_repair(to->json, member->value, &to->copier->spare);
    }
    ts_put_byte(to->json, '}');
    return TSEEK_OK;
}

void ts_chrome_put_args_object(ts_buffer *json, tseek_text args, ts_buffer *spare) {
    bool is_wrapped = !chrome_is_object(args);
    ts_put_string(json, is_wrapped ? "{\"args\":" : "");
    ts_chrome_repair(json, args, spare);
    ts_put_string(json, is_wrapped ? "}" : "");
}

static tseek_status put_args(const copy *to, tseek_text args) {
    bool merged = to->job->merged;
    if (to->phase == 'C')
        return put_series(to, args);
    if (merged && ts_chrome_is_scalar(ts_chrome_member(args, "correlation")))
        return put_with_new_correlation(to, args);
    tseek_text process_name =
        merged ? ts_chrome_process_name(&to->record, &to->copier->spare) : ts_text_of("");
    if (process_name.size)
        ts_document_put_process_name(to->job->document, identifier(to, process_name));
    else
        ts_chrome_put_args_object(to->json, args, &to->copier->spare);
    return TSEEK_OK;
}

/* ---- Members ---- */

static bool gets_new_id(const copy *to) {
    return to->job->merged && (chrome_is_flow(to->phase) || chrome_is_async(to->phase));
}

/* A flow record has a name of its own. */
static bool gets_new_name(const copy *to) {
    return to->new_name.bytes && !chrome_is_flow(to->phase);
}

/* The member `event` of a flow record names the event that it lies on. */
static void put_renamed_binding(const copy *to, tseek_text binding) {
    tseek_text length = ts_chrome_member(binding, "dur");
    ts_put_string(to->json, "{\"name\":");
    ts_put_json_string(to->json, to->new_name);
    if (length.size) {
        ts_put_string(to->json, ",\"dur\":");
        ts_chrome_repair(to->json, length, &to->copier->spare);
    }
    ts_put_byte(to->json, '}');
}

static tseek_status put_new_id(const copy *to) {
    bool local;
    tseek_text id = ts_chrome_id(&to->record, &local);
    ts_put_string(to->json, local ? ",\"id2\":{\"local\":" : ",\"id\":");
    if (chrome_is_flow(to->phase))
        TS_TRY(put_link_id(to, id));
    else
        ts_document_put_scoped_id(to->job->document, to->json, identifier(to, id));
    if (local)
        ts_put_byte(to->json, '}');
    return TSEEK_OK;
}

/* A missing tid stands for the pid, so a record that gets a new pid must spell its tid out. */
static void put_new_pid_and_tid(const copy *to) {
    if (to->ids.pid) {
        ts_put_string(to->json, ",\"pid\":");
        ts_put_json_integer(to->json, to->ids.pid);
    }
    if (to->ids.pid || to->ids.tid) {
        ts_put_string(to->json, ",\"tid\":");
        ts_chrome_put_new_id(to->json, to->ids.tid, chrome_tid(&to->record), &to->copier->spare);
    }
}

/* False for what put_record() writes itself, and for what would read otherwise once repaired. */
static bool is_copied(const copy *to, chrome_field field, tseek_text value) {
    if (field >= CHROME_OTHER)
        return true;
    if (value.bytes != chrome_value(&to->record, field).bytes)
        return false; /* a later one counts */
    switch (field) {
    case CHROME_PH:
    case CHROME_UNFINISHED:
        return false;
    case CHROME_TS:
        /* That of an `M` record means nothing, so it stays only where it can upset no viewer. */
        return to->phase == 'M' && !ts_document_time_offset(to->job->document) && value.size &&
               ts_is_digit(value.bytes[0]);
    case CHROME_DUR:
        return to->phase != 'X';
    case CHROME_PID:
        return !to->ids.pid;
    case CHROME_TID:
        return !to->ids.pid && !to->ids.tid;
    case CHROME_ID:
    case CHROME_ID2:
        return !gets_new_id(to) && !(to->phase == 'C' && gets_new_name(to));
    case CHROME_NAME:
        return !gets_new_name(to) && chrome_is_string(value);
    case CHROME_ARGS:
        return value.size && !ts_text_equal(value, ts_text_of("null"));
    default:
        return chrome_is_string(value);
    }
}

static bool refers_to_frames(tseek_text name) {
    return ts_text_equal(name, ts_text_of("sf")) || ts_text_equal(name, ts_text_of("stack")) ||
           ts_text_equal(name, ts_text_of("esf")) || ts_text_equal(name, ts_text_of("estack"));
}

static tseek_status put_member(const copy *to, const chrome_member *member) {
    chrome_copier *copier = to->copier;
    chrome_field field = ts_chrome_field_of(member->key);
    if (!is_copied(to, field, member->value))
        return TSEEK_OK;
    tseek_text name = ts_chrome_decoded(member->key, &copier->spare);
    if (to->needs_summary_mark && ts_text_equal(name, ts_text_of("summary")))
        return TSEEK_OK;
    ts_put_byte(to->json, ',');
    ts_chrome_put_key(to->json, name, 0);
    if (field == CHROME_ARGS)
        return put_args(to, member->value);
    if (refers_to_frames(name))
        return ts_chrome_put_stack(copier->frames, member->value, to->json);
    if (to->job->merged && ts_text_equal(name, ts_text_of("bind_id")))
        return put_link_id(to, member->value);
    if (to->new_name.bytes && chrome_is_flow(to->phase) && chrome_is_object(member->value) &&
        ts_text_equal(name, ts_text_of("event")))
        put_renamed_binding(to, member->value);
    else if (field == CHROME_PID || field == CHROME_TID || field == CHROME_ID)
        ts_chrome_put_id_value(to->json, member->value, &copier->spare);
    else
        ts_chrome_repair(to->json, member->value, &copier->spare);
    return TSEEK_OK;
}

/* ---- Records ---- */

static tseek_status put_record(copy *to, bool unfinished) {
    ts_document *document = to->job->document;
    TS_TRY(ts_chrome_threads_introduce(to->copier->threads, &to->record, to->phase, &to->ids));
    to->json = ts_document_begin_record(document, (char)to->phase);
    if (to->phase != 'M')
        ts_document_put_time(document, to->start);
    if (to->phase == 'X')
        ts_document_put_duration(document, to->end - to->start);
    put_new_pid_and_tid(to);
    if (gets_new_id(to))
        TS_TRY(put_new_id(to));
    if (gets_new_name(to)) {
        ts_put_string(to->json, ",\"name\":");
        ts_put_json_string(to->json, to->new_name);
    }
    chrome_members *members = &to->copier->members;
    ts_chrome_members_clear(members);
    ts_chrome_members_add(members, chrome_text(to->record.text, to->record.text + to->record.size));
    if (members->too_many || members->names.failed)
        return ts_chrome_settle_at(to->job->reading, members, to->offset);
    for (size_t i = 0; i < members->list.count; i++)
        TS_TRY(put_member(to, &members->list.items[i]));
    if (to->needs_summary_mark)
        ts_document_mark_summary(document);
    ts_document_end_record(document, unfinished);
    to->json->failed |= to->copier->text.failed | to->copier->spare.failed;
    return TSEEK_OK;
}

static tseek_status read_record(copy *to) {
    TS_TRY(ts_chrome_record_at(to->job->reading, 0, to->offset, &to->record));
    to->phase = chrome_phase(&to->record, &to->copier->spare);
    return TSEEK_OK;
}

/* clang's `b` and `e` are a thread's span only in a file that has `beginningOfTime`. */
bool ts_chrome_is_copied_whole(const ts_cut_job *job, uint64_t traits) {
    return job->merged && traits & CHROME_JOINED_NEIGHBOURS;
}

/* A span that never ends would end with the slice, so it is given the end that it had. */
tseek_status ts_chrome_copy_record(chrome_copier *copier, const chrome_copy_order *order) {
    copy to = {.copier = copier,
               .job = copier->job,
               .offset = order->offset,
               .start = order->start,
               .end = order->end};
    bool unfinished = order->traits & TS_UNFINISHED;
    if (to.job->renames && order->name != TS_NONE)
        TS_TRY(ts_cut_name(to.job, order->name, &to.new_name));
    to.needs_summary_mark =
        (to.job->merged || to.job->renames) && (order->traits & TS_ROLE_MASK) == TS_SUMMARY_SPAN;
    TS_TRY(read_record(&to));
    if ((unfinished && to.phase == 'B' && !order->extra) ||
        (to.phase == 'b' && ts_chrome_is_copied_whole(to.job, order->traits)))
        to.phase = 'X';
    TS_TRY(put_record(&to, unfinished));
    if (order->extra || (to.phase != 'B' && to.phase != 'b' && to.phase != 'S'))
        return TSEEK_OK;
    if (unfinished) {
        to.phase = to.phase == 'b' ? 'e' : 'F';
    } else {
        to.offset = 0; /* the one end that an event's `extra` cannot tell from none */
        TS_TRY(read_record(&to));
    }
    to.start = order->end;
    return put_record(&to, false);
}

void ts_chrome_copier_release(chrome_copier *copier) {
    free(copier->series.items);
    ts_chrome_members_release(&copier->members);
    ts_chrome_members_release(&copier->args);
    ts_buffer_release(&copier->text);
    ts_buffer_release(&copier->spare);
}
