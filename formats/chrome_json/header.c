/* The top-level members: the wall-clock origin, the rank, and the fields that `info` shows. */
#include "formats/chrome_json/scan.h"

#include "engine/base/text.h"
#include "formats/chrome_json/number.h"

#define SHOWN_MEMBER_BYTES TS_KIB
#define SHOWN_BYTES (64 * TS_KIB)
#define READ_MEMBER_BYTES (16 * TS_MIB) /* a large job's distributedInfo lists every rank */

static const ts_warning warning_not_decoded = {"not_decoded", "systemTraceEvents gives no events",
                                               false};

static bool is_empty(tseek_text value) {
    const uint8_t *at = (const uint8_t *)value.bytes, *end = at + value.size;
    return value.size <= 2 || ts_text_equal(value, ts_text_of("null")) ||
           (chrome_is(*at, CHROME_OPENS) && chrome_skip_space(at + 1, end) == end - 1);
}

static void take_origin(chrome_clock *clock, int64_t origin) {
    if (clock->is_of_slice)
        return;
    clock->origin = origin;
    clock->has_origin = true;
}

static void interpret(chrome_worker *worker, const chrome_member *member, uint64_t offset) {
    ts_scan *scan = worker->shared->scan;
    tseek_text name = member->name;
    int64_t number;
    worker->shared->is_from_clang |= ts_chrome_is_clang_member(name);
    if (ts_chrome_find_origin(name, member->value, &number))
        take_origin(&worker->shared->clock, number);
    if (chrome_is_member(member, "distributedInfo") &&
        ts_chrome_scaled(chrome_unquoted(ts_chrome_member(member->value, "rank")), 0, &number))
        ts_scan_rank(scan, number);
    if (chrome_is_member(member, "systemTraceEvents") && !is_empty(member->value))
        ts_warn(worker->reading, &warning_not_decoded, 0, offset, 1);
}

static tseek_status view_member(chrome_worker *worker, uint64_t offset, uint64_t size,
                                ts_cursor *view, chrome_member *member) {
    TS_TRY(ts_view(worker->reading, 1, 0, offset, size, view));
    *member = ts_chrome_split_member(view, &worker->spare);
    return chrome_text_status(worker);
}

static bool is_sample_list(const chrome_member *member) {
    return chrome_is_member(member, "samples") && chrome_is_array(member->value);
}

/* Views the first bytes of a member. If it holds samples or frames, they are read later. */
static tseek_status begin_member(chrome_worker *worker, uint64_t offset, uint64_t size,
                                 ts_cursor *view, chrome_member *member) {
    TS_TRY(view_member(worker, offset, TS_MIN(size, SHOWN_MEMBER_BYTES), view, member));
    size_t key_size = view->size - member->value.size;
    chrome_range value = {offset + key_size, size - key_size};
    if (is_sample_list(member))
        return ts_chrome_defer_samples(worker, value);
    return chrome_is_frame_table(member) ? ts_chrome_defer_frames(worker, value) : TSEEK_OK;
}

tseek_status ts_chrome_broken_top_member(chrome_worker *worker, uint64_t offset, uint64_t size) {
    ts_cursor view;
    chrome_member member;
    return begin_member(worker, offset, size, &view, &member);
}

tseek_status ts_chrome_top_member(chrome_worker *worker, uint64_t offset, uint64_t size) {
    ts_cursor view;
    chrome_member member;
    TS_TRY(begin_member(worker, offset, size, &view, &member));
    /* These are events, so a slice holds the selected ones and not the member. */
    if (is_sample_list(&member))
        return TSEEK_OK;
    if (size > view.size && size <= READ_MEMBER_BYTES && !chrome_is_frame_table(&member))
        TS_TRY(view_member(worker, offset, size, &view, &member));
    interpret(worker, &member, offset);
    if (chrome_is_member(&member, "traceseek")) {
        chrome_scan *shared = worker->shared;
        shared->is_slice = true;
        TS_TRY(ts_chrome_read_slice_member(shared->scan, worker->reading, member.value,
                                           &shared->slice_clock));
        if (shared->slice_clock.is_of_slice && !shared->has_record &&
            !shared->hindsight.slice_clock.is_of_slice)
            shared->clock = shared->slice_clock;
    }
    ts_buffer *header = &worker->shared->header;
    if (size <= SHOWN_MEMBER_BYTES && header->size < SHOWN_BYTES) {
        ts_put_byte(header, header->size ? ',' : '{');
        ts_put(header, view.base, view.size);
    }
    chrome_inventory_item item = {.kind = CHROME_OFFSET_OF_MEMBER, .offset = offset, .size = size};
    return ts_chrome_add_to_inventory(worker, item, ts_text_of(""));
}

static void put_phase_counts(const chrome_scan *shared, ts_buffer *json) {
    size_t opening = json->size;
    for (unsigned phase = 0; phase < TS_COUNT_OF(shared->workers->phases); phase++) {
        uint64_t count = 0;
        for (unsigned i = 0; i < shared->worker_count; i++)
            count += shared->workers[i].phases[phase];
        if (!count)
            continue;
        ts_put_byte(json, json->size == opening ? '{' : ',');
        ts_put_json_string(json, (tseek_text){&(char){(char)phase}, 1});
        ts_put_byte(json, ':');
        ts_put_json_integer(json, count);
    }
    ts_put_string(json, json->size == opening ? "{}" : "}");
}

tseek_status ts_chrome_describe(chrome_worker *worker) {
    chrome_scan *shared = worker->shared;
    chrome_members *members = &worker->members;
    ts_buffer *text = &worker->text;
    if (shared->walk.left_list_open)
        ts_scan_open_ended(shared->scan);
    if (shared->clock.has_origin)
        ts_scan_origin(shared->scan, shared->clock.origin);
    ts_put_string(&shared->header, shared->header.size ? ",\"phases\":" : "{\"phases\":");
    put_phase_counts(shared, &shared->header);
    TS_TRY(ts_buffer_status(&shared->header, worker->reading->error));
    ts_chrome_members_clear(members);
    ts_chrome_members_add(members, ts_buffer_text(&shared->header));
    TS_TRY(ts_chrome_members_settle(members, worker->reading->error));
    for (size_t i = 0; i < members->list.count; i++) {
        const chrome_member *member = &members->list.items[i];
        text->size = 0;
        ts_put(text, member->name.bytes, member->name.size);
        ts_put_byte(text, 0);
        size_t key_size = text->size;
        ts_chrome_repair(text, member->value, &worker->spare);
        TS_TRY(chrome_text_status(worker));
        ts_scan_field(shared->scan, (const char *)text->data,
                      chrome_text(text->data + key_size, text->data + text->size));
    }
    return TSEEK_OK;
}
