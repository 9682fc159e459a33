/* Puts an event's args together, as strict JSON: those of its record, overlaid with those of its
 * end, and then an async id or the names of a stack. */
#include "formats/chrome_json/args.h"

#include "engine/base/text.h"
#include "formats/chrome_json/damage.h"
#include "formats/chrome_json/member_search.h"
#include "formats/chrome_json/stack_tables.h"
#include "formats/chrome_json/v8_node.h"

#define USUAL_RECORD_BYTES (2 * TS_KIB)

tseek_status ts_chrome_open(ts_reading *reading, void **state) {
    *state = calloc(1, sizeof(chrome_parser));
    return *state ? TSEEK_OK : ts_fail_memory(reading->error);
}

tseek_status ts_chrome_record_at(ts_reading *reading, unsigned slot, uint64_t offset,
                                 chrome_record *record) {
    TS_TRY(ts_reader_state(reading));
    chrome_parser *parser = reading->state;
    parser->avx2 = reading->avx2;
    for (size_t size = USUAL_RECORD_BYTES; size <= CHROME_MAX_RECORD_BYTES; size *= 8) {
        ts_cursor view;
        TS_TRY(ts_view(reading, slot, 0, offset, size, &view));
        if (!view.size || *view.base != '{')
            break;
        chrome_outcome outcome = ts_chrome_parse(parser, view.base, view.size, true, record);
        if (outcome == CHROME_WHOLE)
            return TSEEK_OK;
        if (outcome != CHROME_SHORT || view.size < size)
            break;
    }
    return ts_fail_index(reading->error);
}

tseek_status ts_chrome_settle_at(ts_reading *reading, chrome_members *members, uint64_t offset) {
    if (members->too_many)
        return ts_fail_at(reading, TSEEK_E_LIMIT, 0, offset, "args has more than %d members",
                          CHROME_MAX_MEMBERS);
    return ts_chrome_members_settle(members, reading->error);
}

/* Args that are not an object are kept as the value of "args". */
static void add_args(chrome_members *members, const chrome_record *record) {
    tseek_text args = chrome_value(record, CHROME_ARGS);
    if (chrome_is_object(args))
        ts_chrome_members_add(members, args);
    else if (args.size && !ts_text_equal(args, ts_text_of("null")))
        ts_chrome_members_put(members, ts_text_of("args"), args);
}

/* A key without dots or escapes can only be a member of its own, and is mostly no object. */
static chrome_flaws put_wanted(const ts_reading *reading, tseek_text args, ts_buffer *spare,
                               ts_buffer *json) {
    tseek_text key = reading->wanted_arg;
    bool is_plain = true;
    for (size_t i = 0; i < key.size; i++)
        is_plain &= key.bytes[i] != '.' && key.bytes[i] != '\\';
    tseek_text value = is_plain ? ts_chrome_search_member(args, key, reading->avx2) : args;
    if (chrome_is_object(value))
        return ts_chrome_repair_wanted(json, args, key, spare);
    return value.bytes ? ts_chrome_repair_member_value(json, value, spare) : (chrome_flaws){0};
}

static tseek_status put_args(ts_reading *reading, const ts_event *event, chrome_members *members,
                             ts_buffer *spare, ts_buffer *stack, ts_buffer *json) {
    chrome_record first, last;
    TS_TRY(ts_chrome_record_at(reading, 0, event->place, &first));
    int phase = chrome_phase(&first, spare);
    bool paired =
        (phase == 'B' || phase == 'b' || phase == 'S') && !(event->traits & TS_UNFINISHED);
    tseek_text args = chrome_value(&first, CHROME_ARGS);
    const chrome_record *with_stack =
        event->kind != TS_SAMPLE && chrome_has_stack(&first) ? &first : NULL;
    if (!paired && !with_stack && !chrome_is_async(phase) && chrome_is_object(args)) {
        chrome_flaws flaws = reading->wanted_arg.size ? put_wanted(reading, args, spare, json)
                                                      : ts_chrome_repair(json, args, spare);
        ts_chrome_report_flaws(reading, flaws, event->place);
        return TSEEK_OK;
    }
    add_args(members, &first);
    if (paired) {
        TS_TRY(ts_chrome_record_at(reading, 1, event->extra, &last));
        add_args(members, &last);
        if (!with_stack && chrome_has_stack(&last))
            with_stack = &last;
    }
    if (with_stack) {
        TS_TRY(ts_chrome_put_stack_names(reading, with_stack, stack));
        ts_chrome_members_put(members, ts_text_of("stack"), ts_buffer_text(stack));
    }
    bool local;
    if (chrome_is_async(phase) && !(event->traits & CHROME_JOINED_NEIGHBOURS))
        ts_chrome_members_put(members, ts_text_of("id"), ts_chrome_id(&first, &local));
    TS_TRY(ts_chrome_settle_at(reading, members, event->place));
    chrome_flaws flaws =
        members->list.count ? ts_chrome_repair_members(json, members, spare) : members->flaws;
    ts_chrome_report_flaws(reading, flaws, event->place);
    return TSEEK_OK;
}

static tseek_status put_node_args(ts_reading *reading, uint64_t offset, ts_buffer *spare,
                                  ts_buffer *json) {
    if (offset == CHROME_UNKNOWN_NODE)
        return TSEEK_OK;
    tseek_text node;
    TS_TRY(ts_chrome_object_at(reading, offset, &node));
    ts_chrome_put_node_args(json, node, spare);
    return TSEEK_OK;
}

tseek_status ts_chrome_args(ts_reading *reading, const ts_event *event, ts_buffer *json) {
    chrome_members members = {0};
    ts_buffer spare = {0}, stack = {0};
    tseek_status status = event->kind == TS_SAMPLE && event->extra
                              ? put_node_args(reading, event->extra, &spare, json)
                              : put_args(reading, event, &members, &spare, &stack, json);
    json->failed |= spare.failed;
    ts_chrome_members_release(&members);
    ts_buffer_release(&spare);
    ts_buffer_release(&stack);
    return status < 0 ? status : ts_buffer_status(json, reading->error);
}
