#include "formats/chrome_json/walk.h"

#define WINDOW_BYTES (128 * TS_KIB)
#define KEY_BYTES ((size_t)128) /* enough for `traceEvents`, however it is escaped */
/* Failed parses may read the text this many times over, plus a fixed allowance. */
#define REREADS 16
#define REREAD_ALLOWANCE (16 * TS_MIB)

enum { NO_BYTE = -1 };

/* The bytes from `pos`: at least `least` of them, unless the file ends first. */
static tseek_status look(chrome_walk *walk, size_t least, const uint8_t **at, const uint8_t **end) {
    uint64_t into = walk->pos - walk->window_offset;
    if (!walk->window.base || into > walk->window.size ||
        (walk->window.size - into < least && !walk->window_is_last)) {
        size_t size = TS_MAX(least, WINDOW_BYTES);
        TS_TRY(ts_source_view(walk->source, walk->pos, size, &walk->spare, &walk->window,
                              walk->error));
        walk->window_offset = walk->pos;
        walk->window_is_last = walk->window.size < size;
        into = 0;
    }
    *at = walk->window.base + into;
    *end = walk->window.base + walk->window.size;
    return TSEEK_OK;
}

typedef const uint8_t *skipper(const uint8_t *at, const uint8_t *end);

static const uint8_t *skip_to_brace(const uint8_t *at, const uint8_t *end) {
    const uint8_t *brace = memchr(at, '{', (size_t)(end - at));
    return brace ? brace : end;
}

/* Skips, and gives the byte that comes next. */
static tseek_status peek(chrome_walk *walk, skipper *skip, int *byte) {
    for (const uint8_t *at, *end;;) {
        TS_TRY(look(walk, 1, &at, &end));
        const uint8_t *next = skip(at, end);
        walk->pos += (size_t)(next - at);
        if (next < end || at == end) {
            *byte = next < end ? *next : NO_BYTE;
            return TSEEK_OK;
        }
    }
}

/* Skips a value of any size. */
static tseek_status pass_value(chrome_walk *walk, bool *whole) {
    chrome_skip skip = {0};
    for (const uint8_t *at, *end;;) {
        TS_TRY(look(walk, 1, &at, &end));
        const uint8_t *next = at;
        chrome_outcome outcome = ts_chrome_skip_value(&skip, &next, end);
        walk->pos += (size_t)(next - at);
        if (outcome != CHROME_SHORT || at == end) {
            *whole = outcome == CHROME_WHOLE;
            return TSEEK_OK;
        }
    }
}

typedef enum { MEMBER_WHOLE, MEMBER_LIST, MEMBER_NONE, MEMBER_BROKEN } member_kind;

/* From the key at `pos` to past its value, or into the list if it is `traceEvents`. */
static tseek_status pass_keyed_value(chrome_walk *walk, member_kind *kind) {
    const uint8_t *at, *end;
    TS_TRY(look(walk, KEY_BYTES, &at, &end));
    end = at + TS_MIN((size_t)(end - at), KEY_BYTES);
    const uint8_t *quote = chrome_find_quote(at + 1, end);
    bool holds_records =
        quote < end && ts_chrome_field_of(chrome_text(at, quote + 1)) == CHROME_TRACE_EVENTS;
    bool whole;
    int byte;
    *kind = MEMBER_BROKEN;
    TS_TRY(pass_value(walk, &whole));
    TS_TRY(peek(walk, chrome_skip_space, &byte));
    if (byte != ':')
        return TSEEK_OK;
    walk->pos++;
    TS_TRY(peek(walk, chrome_skip_space, &byte));
    if (holds_records && byte == '[') {
        walk->pos++;
        *kind = MEMBER_LIST;
        return TSEEK_OK;
    }
    TS_TRY(pass_value(walk, &whole));
    *kind = whole ? MEMBER_WHOLE : MEMBER_BROKEN;
    return TSEEK_OK;
}

/* Passes the next member of a top-level object, or else its end. */
static tseek_status pass_member(chrome_walk *walk, member_kind *kind, chrome_item *item) {
    int byte;
    TS_TRY(peek(walk, chrome_skip_separators, &byte));
    item->offset = walk->pos;
    if (byte != '"') {
        walk->pos += byte == '}';
        *kind = byte == '}' || byte == NO_BYTE ? MEMBER_NONE : MEMBER_BROKEN;
        return TSEEK_OK;
    }
    TS_TRY(pass_keyed_value(walk, kind));
    item->size = walk->pos - item->offset;
    TS_TRY(peek(walk, chrome_skip_space, &byte));
    if (*kind == MEMBER_WHOLE && byte != ',' && byte != '}' && byte != NO_BYTE)
        *kind = MEMBER_BROKEN;
    return TSEEK_OK;
}

/* The steps below give TSEEK_END to mean that they found nothing to report. */
static tseek_status report(chrome_item *item, chrome_find find, uint64_t offset) {
    item->find = find;
    item->offset = offset;
    return TSEEK_OK;
}

static tseek_status step_in_object(chrome_walk *walk, chrome_item *item) {
    member_kind kind;
    TS_TRY(pass_member(walk, &kind, item));
    if (kind == MEMBER_WHOLE)
        return report(item, CHROME_MEMBER, item->offset);
    if (kind == MEMBER_BROKEN) {
        walk->level = CHROME_AT_END;
        return report(item, CHROME_BAD_TRAILER, item->offset);
    }
    walk->level = kind == MEMBER_LIST ? CHROME_IN_TRACE_EVENTS : CHROME_AT_TOP;
    return TSEEK_END;
}

/* Parses the object at `pos`, in a window that grows until it is enough. */
static tseek_status parse_here(chrome_walk *walk, chrome_record *record, chrome_outcome *outcome) {
    const uint8_t *at, *end;
    for (size_t least = 1;; least = TS_MIN(4 * (size_t)(end - at), CHROME_MAX_RECORD_BYTES)) {
        TS_TRY(look(walk, least, &at, &end));
        *outcome = ts_chrome_parse(&walk->parser, at, (size_t)(end - at),
                                   walk->level != CHROME_AT_TOP, record);
        if (*outcome != CHROME_SHORT || walk->window_is_last ||
            record->size == CHROME_MAX_RECORD_BYTES)
            return TSEEK_OK;
    }
}

/* Drops what begins at `pos`, of which `read` bytes were parsed in vain. The next record may begin
 * among them, but only a budget for reading them again keeps the walk linear on any input. */
static tseek_status drop(chrome_walk *walk, uint64_t read, chrome_find cause, chrome_item *item) {
    uint64_t start = walk->pos;
    if (!walk->recognised) {
        walk->level = CHROME_AT_END;
        return report(item, CHROME_FOREIGN, start + read);
    }
    walk->wasted += read;
    walk->furthest = TS_MAX(walk->furthest, start + read);
    bool tangled = walk->wasted > REREADS * walk->furthest + REREAD_ALLOWANCE && read > 1;
    bool known = walk->resuming;
    walk->pos += tangled ? read : 1;
    walk->resuming = true;
    if (tangled)
        return report(item, CHROME_TANGLED, start);
    return known ? TSEEK_END : report(item, cause, start);
}

/* A top-level object that is not simply a record: enters it if it has `traceEvents`. */
static tseek_status step_into_object(chrome_walk *walk, bool has_phase, chrome_item *item) {
    uint64_t start = walk->pos++;
    member_kind kind;
    do {
        TS_TRY(pass_member(walk, &kind, item));
    } while (kind == MEMBER_WHOLE);
    if (kind == MEMBER_NONE)
        return has_phase ? report(item, CHROME_OVERSIZED, start) : TSEEK_END;
    uint64_t read = walk->pos - start;
    walk->pos = start;
    if (kind == MEMBER_BROKEN)
        return drop(walk, read, CHROME_DAMAGED, item);
    walk->pos++;
    walk->level = CHROME_IN_OBJECT;
    walk->recognised = true;
    walk->resuming = false;
    return TSEEK_END;
}

static tseek_status step_at_brace(chrome_walk *walk, chrome_item *item) {
    chrome_outcome outcome;
    chrome_record *record = &item->record;
    TS_TRY(parse_here(walk, record, &outcome));
    bool top = walk->level == CHROME_AT_TOP, has_phase = chrome_has(record, CHROME_PH);
    bool oversized = outcome == CHROME_SHORT && record->size == CHROME_MAX_RECORD_BYTES;
    if (outcome == CHROME_CONTAINER || (oversized && top && !walk->resuming))
        return step_into_object(walk, has_phase, item);
    if (outcome != CHROME_WHOLE || (walk->resuming && !has_phase))
        return drop(walk, record->size, oversized ? CHROME_OVERSIZED : CHROME_DAMAGED, item);
    uint64_t start = walk->pos;
    walk->pos += record->size;
    if (top ? !has_phase : !record->present)
        return TSEEK_END;
    walk->recognised = true;
    walk->resuming = false;
    return report(item, CHROME_RECORD, start);
}

static tseek_status step_at_byte(chrome_walk *walk, int byte, chrome_item *item) {
    chrome_level level = walk->level;
    if (byte == NO_BYTE) {
        walk->level = CHROME_AT_END;
        bool unclosed = level == CHROME_IN_TRACE_EVENTS && !walk->resuming;
        return unclosed ? report(item, CHROME_UNCLOSED, walk->pos) : TSEEK_END;
    }
    if (byte == '{')
        return step_at_brace(walk, item);
    if (byte != (level == CHROME_AT_TOP ? '[' : ']'))
        return drop(walk, 0, CHROME_DAMAGED, item);
    walk->pos++;
    walk->recognised = true;
    walk->level = level == CHROME_AT_TOP     ? CHROME_IN_ARRAY
                  : level == CHROME_IN_ARRAY ? CHROME_AT_TOP
                                             : CHROME_IN_OBJECT;
    return TSEEK_END;
}

tseek_status ts_chrome_walk_next(chrome_walk *walk, uint64_t limit, chrome_item *item) {
    tseek_status status = TSEEK_END;
    while (status == TSEEK_END && walk->level != CHROME_AT_END && walk->pos < limit) {
        if (walk->level == CHROME_IN_OBJECT) {
            status = step_in_object(walk, item);
            continue;
        }
        int byte;
        TS_TRY(peek(walk, walk->resuming ? skip_to_brace : chrome_skip_separators, &byte));
        if (walk->pos < limit)
            status = step_at_byte(walk, byte, item);
    }
    return status;
}

bool ts_chrome_walk_expects(const chrome_walk *walk, uint64_t offset) {
    return walk->pos == offset && walk->level != CHROME_IN_OBJECT && walk->level != CHROME_AT_END;
}

void ts_chrome_walk_skip(chrome_walk *walk, uint64_t offset) {
    walk->pos = offset;
    walk->recognised = true;
    walk->resuming = false;
}

void ts_chrome_walk_release(chrome_walk *walk) {
    ts_buffer_release(&walk->spare);
}
