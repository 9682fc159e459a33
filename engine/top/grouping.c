#include "engine/top/grouping.h"

#include "engine/base/text.h"

static const char *const spellings[] = {
    [TS_PART_NAME] = "name",   [TS_PART_TRACK] = "track",   [TS_PART_CAT] = "cat",
    [TS_PART_TRACE] = "trace", [TS_PART_CALLER] = "caller", [TS_PART_STACK] = "stack",
    [TS_PART_ARG] = "arg:",
};

static tseek_status add_part(ts_grouping *grouping, const char *item, tseek_error *error) {
    for (size_t i = 0; i < grouping->parts.count; i++)
        if (strcmp(grouping->parts.items[i].spelling, item) == 0)
            return TSEEK_OK;
    ts_part part = {.spelling = ts_arena_copy(&grouping->texts, ts_text_of(item))};
    if (!part.spelling)
        return ts_fail_memory(error);
    while (part.kind < TS_PART_ARG && strcmp(item, spellings[part.kind]) != 0)
        part.kind++;
    if (part.kind == TS_PART_ARG) {
        size_t prefix = strlen(spellings[TS_PART_ARG]);
        if (strncmp(item, spellings[TS_PART_ARG], prefix) != 0 || !item[prefix])
            return ts_fail(error, TSEEK_E_USAGE,
                           "top groups by name, track, cat, trace, caller, stack or arg:KEY, not "
                           "by \"%s\"",
                           item);
        part.arg = ts_text_of(part.spelling + prefix);
    }
    grouping->kinds |= 1u << part.kind;
    return TS_PUSH(&grouping->parts, part) ? TSEEK_OK : ts_fail_memory(error);
}

tseek_status ts_grouping_parse(ts_grouping *grouping, tseek_strings by, tseek_error *error) {
    for (size_t i = 0; i < by.count; i++)
        TS_TRY(add_part(grouping, by.items[i], error));
    return by.count ? TSEEK_OK : add_part(grouping, spellings[TS_PART_NAME], error);
}

void ts_grouping_release(ts_grouping *grouping) {
    free(grouping->parts.items);
    ts_arena_release(&grouping->texts);
}

/* A text is PRESENT, its bytes, then 0 and END. A 0 among its bytes is followed by GOES_ON. */
enum { ABSENT, PRESENT };
enum { END, GOES_ON };

static void put_escaped(ts_buffer *key, tseek_text text) {
    for (const char *zero; (zero = memchr(text.bytes, 0, text.size));) {
        size_t through = (size_t)(zero - text.bytes) + 1;
        ts_put(key, text.bytes, through);
        ts_put_byte(key, GOES_ON);
        text = (tseek_text){zero + 1, text.size - through};
    }
    ts_put(key, text.bytes, text.size);
}

static void put_end(ts_buffer *key) {
    ts_put(key, (const uint8_t[]){0, END}, 2);
}

void ts_key_put_text(ts_buffer *key, tseek_text text) {
    ts_put_byte(key, text.bytes ? PRESENT : ABSENT);
    if (text.bytes) {
        put_escaped(key, text);
        put_end(key);
    }
}

static size_t span_of(tseek_text text, size_t pos, char least, char most) {
    size_t end = pos;
    while (end < text.size && text.bytes[end] >= least && text.bytes[end] <= most)
        end++;
    return end - pos;
}

/* First a text that sorts as ts_text_compare_natural() does, with each number behind its length;
 * then the track itself. */
void ts_key_put_track(ts_buffer *key, tseek_text track) {
    ts_put_byte(key, PRESENT);
    for (size_t pos = 0, size; pos < track.size; pos += size) {
        size_t zeros = span_of(track, pos, '0', '0');
        size = span_of(track, pos, '0', '9');
        if (size) {
            uint64_t length = __builtin_bswap64(size - zeros);
            ts_put_byte(key, '0');
            put_escaped(key, (tseek_text){(const char *)&length, sizeof length});
        } else {
            size = 1;
        }
        put_escaped(key, (tseek_text){track.bytes + pos + zeros, size - zeros});
    }
    put_end(key);
    ts_key_put_text(key, track);
}

void ts_key_put_number(ts_buffer *key, uint64_t number) {
    ts_put_le64(key, __builtin_bswap64(number));
}

tseek_text ts_key_take_text(ts_cursor *key, ts_buffer *scratch) {
    if (key->base[key->pos++] == ABSENT)
        return (tseek_text){0};
    scratch->size = 0;
    for (bool goes_on = true; goes_on;) {
        const char *bytes = (const char *)key->base + key->pos;
        size_t size = strlen(bytes);
        goes_on = bytes[size + 1] == GOES_ON;
        ts_put(scratch, bytes, size + goes_on);
        key->pos += size + 2;
    }
    return ts_buffer_text(scratch);
}

tseek_text ts_key_take_track(ts_cursor *key, ts_buffer *scratch) {
    ts_key_take_text(key, scratch);
    return ts_key_take_text(key, scratch);
}

uint64_t ts_key_take_number(ts_cursor *key) {
    return ts_take_be(key, 8);
}
