/* Copies one record as strictly valid JSON. Its times are written as they were read. */
#include "formats/chrome_json/cut.h"

#include "engine/base/text.h"
#include "formats/chrome_json/args.h"
#include "formats/chrome_json/scan.h"

#include <inttypes.h>

typedef struct {
    chrome_cut *cut;
    ts_buffer *json;
    chrome_record record;
    uint64_t offset;
    int phase; /* as it is to be written */
    int64_t start, end;
    uint64_t pid; /* with several traces */
} copy;

tseek_text ts_chrome_process_name(const chrome_record *record, ts_buffer *spare) {
    if (chrome_phase(record, spare) != 'M' ||
        !ts_text_equal(chrome_string(record, CHROME_NAME, spare), ts_text_of("process_name")))
        return ts_text_of("");
    tseek_text name = ts_chrome_member(chrome_value(record, CHROME_ARGS), "name");
    return ts_chrome_is_scalar(name) ? name : ts_text_of("");
}

static tseek_text identifier(chrome_cut *cut, tseek_text scalar) {
    cut->text.size = 0;
    ts_chrome_put_identifier(&cut->text, scalar);
    return ts_buffer_text(&cut->text);
}

/* A number that JSON would spell otherwise, such as 007, stays itself as a string. */
static void put_identifier(const copy *to, tseek_text value) {
    size_t start = to->json->size;
    ts_chrome_repair(to->json, value, &to->cut->spare);
    if (chrome_is_string(value) || !ts_chrome_is_scalar(value) ||
        to->json->size - start == value.size)
        return;
    to->json->size = start;
    ts_put_json_string(to->json, identifier(to->cut, value));
}

static tseek_status put_flow_id(const copy *to, tseek_text id) {
    chrome_cut *cut = to->cut;
    uint32_t number;
    TS_TRY(ts_dictionary_add(&cut->flow_ids, identifier(cut, id), &number, cut->error));
    ts_put_json_integer(to->json, cut->job->used->flow_ids + 1 + number);
    return TSEEK_OK;
}

static void put_titled(const copy *to, tseek_text name) {
    ts_buffer *text = &to->cut->text;
    text->size = 0;
    ts_put(text, to->cut->job->title.bytes, to->cut->job->title.size);
    ts_put_string(text, ": ");
    ts_chrome_put_identifier(text, name);
    ts_put_string(to->json, "{\"name\":");
    ts_put_json_string(to->json, ts_buffer_text(text));
    ts_put_byte(to->json, '}');
}

static tseek_text pid_of(const chrome_record *record) {
    tseek_text pid = chrome_value(record, CHROME_PID);
    return ts_chrome_is_scalar(pid) ? pid : ts_text_of("0");
}

/* Named processes come first, so one that is new to any other record is named after its pid. */
static tseek_status renumber_process(copy *to) {
    chrome_cut *cut = to->cut;
    uint32_t number, known = cut->pids.count;
    TS_TRY(
        ts_dictionary_add(&cut->pids, identifier(cut, pid_of(&to->record)), &number, cut->error));
    to->pid = cut->job->used->pids + 1 + number;
    if (number < known || ts_chrome_process_name(&to->record, &cut->spare).size)
        return TSEEK_OK;
    ts_put_format(to->json,
                  "{\"ph\":\"M\",\"pid\":%" PRIu64 ",\"name\":\"process_name\",\"args\":", to->pid);
    put_titled(to, pid_of(&to->record));
    ts_put_string(to->json, "},\n");
    return TSEEK_OK;
}

static tseek_status put_series(const copy *to, tseek_text args) {
    chrome_cut *cut = to->cut;
    chrome_members *members = &cut->args;
    ts_chrome_members_clear(members);
    ts_chrome_members_add(members, args);
    TS_TRY(ts_chrome_settle_at(cut->job->reading, members, to->offset));
    size_t kept = 0;
    for (size_t i = 0; i < members->list.count && kept < cut->series.count; i++)
        if (members->list.items[i].number == cut->series.items[kept])
            members->list.items[kept++] = members->list.items[i];
    members->list.count = kept;
    ts_chrome_repair_members(to->json, members, &cut->spare);
    return TSEEK_OK;
}

static tseek_status put_args(const copy *to, tseek_text args) {
    if (to->phase == 'C')
        return put_series(to, args);
    tseek_text name = to->cut->job->shared ? ts_chrome_process_name(&to->record, &to->cut->spare)
                                           : ts_text_of("");
    if (name.size)
        put_titled(to, name);
    else
        ts_chrome_repair(to->json, args, &to->cut->spare);
    return TSEEK_OK;
}

static bool has_shared_id(const copy *to) {
    return to->cut->job->shared && (chrome_is_flow(to->phase) || chrome_is_async(to->phase));
}

/* The members that tell this trace's records from those of the others. */
static tseek_status put_distinctions(const copy *to) {
    chrome_cut *cut = to->cut;
    ts_put_string(to->json, ",\"pid\":");
    ts_put_json_integer(to->json, to->pid);
    tseek_text tid = chrome_value(&to->record, CHROME_TID);
    ts_put_string(to->json, ",\"tid\":");
    put_identifier(to, ts_chrome_is_scalar(tid) ? tid : pid_of(&to->record));
    if (!has_shared_id(to))
        return TSEEK_OK;
    bool local;
    tseek_text id = ts_chrome_id(&to->record, &local);
    ts_put_string(to->json, local ? ",\"id2\":{\"local\":" : ",\"id\":");
    if (chrome_is_flow(to->phase)) {
        TS_TRY(put_flow_id(to, id));
    } else {
        cut->text.size = 0;
        ts_put_format(&cut->text, "%" PRIu32 ":", cut->job->position);
        ts_chrome_put_identifier(&cut->text, id);
        ts_put_json_string(to->json, ts_buffer_text(&cut->text));
    }
    ts_put(to->json, "}", local);
    return TSEEK_OK;
}

/* False for what put_record() writes itself, and for what would read otherwise once repaired. */
static bool is_copied(const copy *to, chrome_field field, tseek_text value) {
    if (field >= CHROME_OTHER)
        return true;
    if (value.bytes != chrome_value(&to->record, field).bytes)
        return false; /* a later one counts */
    switch (field) {
    case CHROME_PH:
        return false;
    case CHROME_TS:
        return to->phase == 'M';
    case CHROME_DUR:
        return to->phase != 'X';
    case CHROME_PID:
    case CHROME_TID:
        return !to->cut->job->shared;
    case CHROME_ID:
    case CHROME_ID2:
        return !has_shared_id(to);
    case CHROME_ARGS:
        return true;
    default:
        return chrome_is_string(value);
    }
}

static tseek_status put_member(const copy *to, const chrome_member *member) {
    chrome_cut *cut = to->cut;
    chrome_field field = ts_chrome_field_of(member->key);
    if (!is_copied(to, field, member->value))
        return TSEEK_OK;
    tseek_text name = ts_chrome_decoded(member->key, &cut->spare);
    bool binds = cut->job->shared && ts_text_equal(name, ts_text_of("bind_id"));
    ts_put_byte(to->json, ',');
    ts_put_json_string(to->json, name);
    ts_put_byte(to->json, ':');
    if (binds)
        return put_flow_id(to, member->value);
    if (field == CHROME_ARGS)
        return put_args(to, member->value);
    if (field == CHROME_PID || field == CHROME_TID || field == CHROME_ID)
        put_identifier(to, member->value);
    else
        ts_chrome_repair(to->json, member->value, &cut->spare);
    return TSEEK_OK;
}

static tseek_status put_record(copy *to, bool unfinished) {
    chrome_cut *cut = to->cut;
    if (cut->job->shared)
        TS_TRY(renumber_process(to));
    ts_put_string(to->json, "{\"ph\":");
    ts_put_json_string(to->json, (tseek_text){&(char){(char)to->phase}, 1});
    if (to->phase != 'M') {
        ts_put_string(to->json, ",\"ts\":");
        ts_put_json_thousandths(to->json, to->start + cut->job->shift);
    }
    if (to->phase == 'X') {
        ts_put_string(to->json, ",\"dur\":");
        ts_put_json_thousandths(to->json, to->end - to->start);
    }
    if (cut->job->shared)
        TS_TRY(put_distinctions(to));
    chrome_members *members = &cut->members;
    ts_chrome_members_clear(members);
    ts_chrome_members_add(members, chrome_text(to->record.text, to->record.text + to->record.size));
    if (members->too_many || members->names.failed)
        return ts_chrome_settle_at(cut->job->reading, members, to->offset);
    for (size_t i = 0; i < members->list.count; i++)
        TS_TRY(put_member(to, &members->list.items[i]));
    ts_put_string(to->json, unfinished ? ",\"unfinished\":true}" : "}");
    return TSEEK_OK;
}

static tseek_status read_record(copy *to) {
    TS_TRY(ts_chrome_record_at(to->cut->job->reading, 0, to->offset, &to->record));
    to->phase = chrome_phase(&to->record, &to->cut->spare);
    return TSEEK_OK;
}

/* A span that never ends would end with the slice, so it is given the end that it had. */
tseek_status ts_chrome_copy(chrome_cut *cut, const chrome_order *order, ts_buffer *json) {
    copy to = {.cut = cut,
               .json = json,
               .offset = order->offset,
               .start = order->start,
               .end = order->end};
    TS_TRY(read_record(&to));
    if (order->unfinished && to.phase == 'B')
        to.phase = 'X';
    TS_TRY(put_record(&to, order->unfinished));
    if (order->extra || (to.phase != 'B' && to.phase != 'b' && to.phase != 'S'))
        return TSEEK_OK;
    if (order->unfinished) {
        to.phase = to.phase == 'b' ? 'e' : 'F';
    } else {
        to.offset = 0; /* the one end that add_event() cannot tell from none */
        TS_TRY(read_record(&to));
    }
    to.start = order->end;
    ts_put_string(json, ",\n");
    return put_record(&to, false);
}
