/* Parses the formats of tracepoints into a compact list of fields, and prints a sample by one. In
 * that list a field is its name (a text), and its offset, size, item size and flags (varints). */
#include "formats/perf/tracepoints.h"

#include "engine/base/text.h"

#include <ctype.h>

enum { IS_SIGNED = 1, IS_TEXT = 2, IS_ARRAY = 4, IS_DYNAMIC = 8, IS_RELATIVE = 16 };

/* ---- Parsing ---- */

/* What follows the first `label`, or nothing. */
static tseek_text after(tseek_text text, const char *label) {
    size_t size = strlen(label);
    const char *found = memmem(text.bytes, text.size, label, size);
    if (!found)
        return (tseek_text){"", 0};
    return (tseek_text){found + size, text.size - (size_t)(found + size - text.bytes)};
}

static uint32_t leading_number(tseek_text text) {
    uint32_t number = 0;
    for (size_t i = 0; i < TS_MIN(text.size, 9) && ts_is_digit(text.bytes[i]); i++)
        number = 10 * number + (uint32_t)(text.bytes[i] - '0');
    return number;
}

static bool is_word_size(uint64_t size) {
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static void put_field_name(ts_buffer *fields, tseek_text name) {
    static const char *const taken[] = {"comm", "ip", "period", "cpu", "addr", "function"};
    const char *prefix = "";
    for (size_t i = 0; i < TS_COUNT_OF(taken); i++)
        if (ts_text_equal(name, ts_text_of(taken[i])))
            prefix = "field_";
    ts_put_varint(fields, strlen(prefix) + name.size);
    ts_put_string(fields, prefix);
    ts_put(fields, name.bytes, name.size);
}

/* The line begins with a declaration, such as `char comm[16];` or `__data_loc char[] path;`. */
static void parse_field(tseek_text line, ts_buffer *fields) {
    tseek_text type = ts_text_before(line, ';'), length = {"", 0};
    unsigned flags = leading_number(after(line, "signed:")) ? IS_SIGNED : 0;
    if (type.size && type.bytes[type.size - 1] == ']') {
        length = after(type, "[");
        type = ts_text_before(type, '[');
        flags |= IS_ARRAY;
    }
    tseek_text name = {type.bytes + type.size, 0};
    for (; type.size && (isalnum((unsigned char)name.bytes[-1]) || name.bytes[-1] == '_');
         type.size--)
        name = (tseek_text){name.bytes - 1, name.size + 1};
    if (!name.size || ts_text_starts_with(name, "common_"))
        return;
    if (ts_text_starts_with(type, "__rel_loc"))
        flags |= IS_RELATIVE;
    if (flags & IS_RELATIVE || ts_text_starts_with(type, "__data_loc"))
        flags |= IS_DYNAMIC | IS_ARRAY;
    bool is_of_char = after(type, "char").size && !memchr(type.bytes, '*', type.size) &&
                      !after(type, "unsigned").size;
    if (flags & IS_ARRAY && is_of_char)
        flags |= IS_TEXT;
    uint32_t size = leading_number(after(line, "size:")), count = leading_number(length);
    uint32_t item_size = flags & IS_ARRAY ? (count ? size / count : 0) : size;
    if (flags & IS_DYNAMIC || !is_word_size(item_size)) {
        item_size = 1;
        flags = (flags | IS_ARRAY) & ~(unsigned)IS_SIGNED;
    }
    put_field_name(fields, name);
    ts_put_varint(fields, leading_number(after(line, "offset:")));
    ts_put_varint(fields, size);
    ts_put_varint(fields, item_size);
    ts_put_varint(fields, flags);
}

static tseek_status parse_format(perf_events *events, tseek_text system, tseek_text format,
                                 tseek_error *error) {
    tseek_text name = ts_text_before(after(format, "name: "), '\n'), id = after(format, "\nID: ");
    for (size_t i = 0; id.size && i < events->list.count; i++) {
        perf_event *event = &events->list.items[i];
        if (event->type != PERF_TYPE_TRACEPOINT || event->config != leading_number(id) ||
            event->has_format)
            continue;
        event->has_format = true;
        for (tseek_text rest = id; (rest = after(rest, "\n\tfield:")).size;)
            parse_field(ts_text_before(rest, '\n'), &event->fields);
        TS_TRY(ts_buffer_status(&event->fields, error));
        if (!event->name)
            event->name = ts_arena_format(&events->names, "%.*s:%.*s", (int)system.size,
                                          system.bytes, (int)name.size, name.bytes);
        if (!event->name)
            return ts_fail_memory(error);
    }
    return TSEEK_OK;
}

static tseek_text take_blob(ts_cursor *formats) {
    return ts_cursor_text(ts_take_part(formats, ts_take_le(formats, 8)));
}

tseek_status ts_perf_read_formats(perf_events *events, ts_cursor formats, bool *is_sound,
                                  tseek_error *error) {
    static const char magic[] = "\027\010Dtracing";
    const uint8_t *start = ts_take(&formats, sizeof magic - 1);
    formats.overrun |= !start || memcmp(start, magic, sizeof magic - 1) != 0;
    ts_perf_take_string(&formats); /* the version */
    ts_take(&formats, 1 + 1 + 4);  /* the byte order, and the sizes of a long and a page */
    for (int header = 0; header < 2; header++) {
        ts_perf_take_string(&formats);
        take_blob(&formats);
    }
    for (uint64_t left = ts_take_le(&formats, 4); left && !formats.overrun; left--)
        TS_TRY(parse_format(events, ts_text_of("ftrace"), take_blob(&formats), error));
    for (uint64_t systems = ts_take_le(&formats, 4); systems && !formats.overrun; systems--) {
        tseek_text system = ts_perf_take_string(&formats);
        for (uint64_t left = ts_take_le(&formats, 4); left && !formats.overrun; left--)
            TS_TRY(parse_format(events, system, take_blob(&formats), error));
    }
    *is_sound = !formats.overrun;
    return TSEEK_OK;
}

/* ---- Printing ---- */

static void put_integer(ts_buffer *json, ts_cursor *value, size_t size, uint64_t flags) {
    ts_int128 number = ts_take_le(value, size), sign = (ts_int128)1 << (8 * size - 1);
    ts_put_json_integer(json, flags & IS_SIGNED && number >= sign ? number - 2 * sign : number);
}

static void put_value(ts_buffer *json, ts_cursor value, size_t item_size, uint64_t flags) {
    if (flags & IS_TEXT) {
        ts_put_json_string(json, ts_perf_take_string(&value));
    } else if (flags & IS_ARRAY) {
        ts_put_byte(json, '[');
        while (ts_cursor_left(&value) >= item_size) {
            ts_put_string(json, value.pos ? "," : "");
            put_integer(json, &value, item_size, flags);
        }
        ts_put_byte(json, ']');
    } else {
        put_integer(json, &value, item_size, flags);
    }
}

void ts_perf_put_fields(ts_buffer *json, ts_cursor fields, ts_cursor raw) {
    while (ts_cursor_left(&fields)) {
        tseek_text name = ts_take_text(&fields);
        uint64_t offset = ts_take_varint(&fields), size = ts_take_varint(&fields);
        uint64_t item_size = ts_take_varint(&fields), flags = ts_take_varint(&fields);
        if (fields.overrun || !is_word_size(item_size))
            return;
        ts_cursor place = raw;
        ts_cursor_seek(&place, offset);
        if (flags & IS_DYNAMIC) {
            offset = ts_take_le(&place, 2);
            size = ts_take_le(&place, 2);
            ts_cursor_seek(&place, offset + (flags & IS_RELATIVE ? place.pos : 0));
        } else if (!size) {
            size = ts_cursor_left(&place); /* an array that ends the record */
        }
        ts_cursor value = {.base = ts_take(&place, size), .size = size};
        if (!value.base)
            continue;
        ts_put_byte(json, ',');
        ts_put_json_string(json, name);
        ts_put_byte(json, ':');
        put_value(json, value, item_size, flags);
    }
}
