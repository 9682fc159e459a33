/* Splits objects into members, and rewrites values as strict JSON. A key is a string with a colon
 * after it. Anything else in its place is left out and counted, so no key is ever invented. */
#include "formats/chrome_json/members.h"

#include "engine/base/text.h"
#include "formats/chrome_json/entries.h"
#include "formats/chrome_json/number.h"

typedef struct {
    const uint8_t *at, *end;
    chrome_flaws flaws;
} tokens;

static tokens tokens_of(tseek_text text) {
    return (tokens){.at = (const uint8_t *)text.bytes,
                    .end = (const uint8_t *)text.bytes + text.size};
}

static bool next_is(const tokens *in, unsigned classes) {
    return in->at < in->end && chrome_is(*in->at, classes);
}

static tseek_text take_value(tokens *in) {
    const uint8_t *value = in->at;
    ts_chrome_skip_value(&(chrome_skip){0}, &in->at, in->end);
    return chrome_text(value, in->at);
}

/* Moves to the next member or element, or else past the closing bracket. */
static bool find_entry(tokens *in) {
    while (next_is(in, CHROME_SPACE | CHROME_FOLLOWS_STRING))
        if (chrome_is(*in->at++, CHROME_CLOSES))
            return false;
    return in->at < in->end;
}

/* Takes the next key and leaves `in` at its value, or else moves past the closing bracket. */
static bool take_key(tokens *in, tseek_text *key) {
    while (find_entry(in)) {
        *key = take_value(in);
        in->at = chrome_skip_space(in->at, in->end);
        if (chrome_is_string(*key) && in->at < in->end && *in->at == ':') {
            in->at = chrome_skip_space(in->at + 1, in->end);
            return true;
        }
        in->flaws.stray_words++;
    }
    return false;
}

static tseek_text take_member_value(tokens *in) {
    tseek_text value = take_value(in);
    const uint8_t *past = ts_chrome_skip_comma_fraction(value, in->end);
    if (!past)
        return value;
    in->flaws.decimal_commas++;
    in->at = past;
    return chrome_text((const uint8_t *)value.bytes, past);
}

static void add_flaws(chrome_flaws *sum, chrome_flaws more) {
    sum->decimal_commas += more.decimal_commas;
    sum->stray_words += more.stray_words;
}

/* The tokens after an object's `{`; none if it is no object. */
static tokens members_of(tseek_text object) {
    tokens in = tokens_of(object);
    in.at = chrome_is_object(object) ? in.at + 1 : in.end;
    return in;
}

tseek_text ts_chrome_member_value(tseek_text rest) {
    tokens in = tokens_of(rest);
    return take_member_value(&in);
}

tseek_text ts_chrome_member_named(tseek_text object, tseek_text name) {
    tseek_text found = {0}, key;
    for (tokens in = members_of(object); take_key(&in, &key);) {
        tseek_text value = take_member_value(&in);
        if (ts_json_decodes_to(chrome_unquoted(key), name))
            found = value;
    }
    return found;
}

tseek_text ts_chrome_member(tseek_text object, const char *name) {
    tseek_text value = ts_chrome_member_named(object, ts_text_of(name));
    return value.bytes ? value : ts_text_of("");
}

chrome_member ts_chrome_split_member(const ts_cursor *view, ts_buffer *spare) {
    const uint8_t *end = view->base + view->size, *value = view->base;
    ts_chrome_skip_value(&(chrome_skip){0}, &value, end);
    tseek_text key = chrome_text(view->base, value);
    value = chrome_skip_space(value, end);
    value = chrome_skip_space(value + (value < end), end);
    return (chrome_member){key, chrome_text(value, end), ts_chrome_decoded(key, spare), 0};
}

tseek_text ts_chrome_id(const chrome_record *record, bool *local) {
    tseek_text id = chrome_value(record, CHROME_ID);
    if (!ts_chrome_is_scalar(id))
        id = ts_chrome_member(chrome_value(record, CHROME_ID2), "global");
    *local = !ts_chrome_is_scalar(id);
    if (*local)
        id = ts_chrome_member(chrome_value(record, CHROME_ID2), "local");
    return ts_chrome_is_scalar(id) ? id : (tseek_text){"", 0};
}

void ts_chrome_members_clear(chrome_members *members) {
    members->list.count = members->names.size = 0;
    members->too_many = false;
    members->flaws = (chrome_flaws){0};
}

void ts_chrome_members_put(chrome_members *members, tseek_text key, tseek_text value) {
    chrome_member added = {.key = key, .value = value, .number = (uint32_t)members->list.count};
    members->too_many |= members->list.count == CHROME_MAX_MEMBERS;
    if (!members->too_many && !TS_PUSH(&members->list, added))
        members->names.failed = true;
}

void ts_chrome_members_add(chrome_members *members, tseek_text object) {
    tokens in = members_of(object);
    for (tseek_text key; take_key(&in, &key);)
        ts_chrome_members_put(members, key, take_member_value(&in));
    add_flaws(&members->flaws, in.flaws);
}

static int by_number(const void *a, const void *b) {
    const chrome_member *x = a, *y = b;
    return (x->number > y->number) - (x->number < y->number);
}

static int by_name(const void *a, const void *b) {
    const chrome_member *x = a, *y = b;
    int order = ts_text_compare(x->name, y->name);
    return order ? order : by_number(a, b);
}

static void merge_duplicates(chrome_members *members) {
    chrome_member *list = members->list.items;
    qsort(list, members->list.count, sizeof *list, by_name);
    size_t kept = 1;
    for (size_t i = 1; i < members->list.count; i++) {
        if (ts_text_equal(list[i].name, list[kept - 1].name))
            list[kept - 1].value = list[i].value;
        else
            list[kept++] = list[i];
    }
    members->list.count = kept;
    qsort(list, kept, sizeof *list, by_number);
}

tseek_status ts_chrome_members_settle(chrome_members *members, tseek_error *error) {
    ts_buffer *names = &members->names;
    size_t room = 1;
    for (size_t i = 0; i < members->list.count; i++)
        room += members->list.items[i].key.size;
    /* All at once, so that the names never move. */
    if (!ts_buffer_reserve(names, room) || names->failed)
        return ts_fail_memory(error);
    for (size_t i = 0; i < members->list.count; i++) {
        chrome_member *member = &members->list.items[i];
        uint8_t *name = names->data + names->size;
        names->size += ts_json_unescape(chrome_unquoted(member->key), name);
        member->name = chrome_text(name, names->data + names->size);
    }
    if (members->list.count > 1)
        merge_duplicates(members);
    return TSEEK_OK;
}

void ts_chrome_members_release(chrome_members *members) {
    free(members->list.items);
    ts_buffer_release(&members->names);
    *members = (chrome_members){0};
}

static void put_quoted(ts_buffer *json, tseek_text token, ts_buffer *spare) {
    ts_put_json_string(json, chrome_is_string(token) ? ts_chrome_decoded(token, spare) : token);
    json->failed |= spare->failed;
}

static void put_scalar(ts_buffer *json, tseek_text token, ts_buffer *spare) {
    if (!token.size)
        ts_put_string(json, "null");
    else if (ts_chrome_put_number(json, token))
        return;
    else if (ts_chrome_is_scalar(token) || chrome_is((uint8_t)token.bytes[0], CHROME_OPENS))
        put_quoted(json, token, spare);
    else
        ts_put(json, token.bytes, token.size);
}

static void put_value(ts_buffer *json, tokens *in, unsigned depth, bool is_member,
                      ts_buffer *spare) {
    if (!next_is(in, CHROME_OPENS) || depth > CHROME_MAX_NESTING) {
        put_scalar(json, is_member ? take_member_value(in) : take_value(in), spare);
        return;
    }
    bool object = *in->at++ == '{';
    tseek_text key;
    ts_put_byte(json, object ? '{' : '[');
    for (bool first = true; object ? take_key(in, &key) : find_entry(in); first = false) {
        ts_put(json, ",", !first);
        if (object) {
            put_quoted(json, key, spare);
            ts_put_byte(json, ':');
        }
        put_value(json, in, depth + 1, object, spare);
    }
    ts_put_byte(json, object ? '}' : ']');
}

chrome_flaws ts_chrome_repair(ts_buffer *json, tseek_text value, ts_buffer *spare) {
    tokens in = tokens_of(value);
    /* A number may have a decimal comma, which whoever took it as a member's value has counted. */
    if (!ts_chrome_put_number(json, value))
        put_value(json, &in, 0, false, spare);
    return in.flaws;
}

chrome_flaws ts_chrome_repair_member_value(ts_buffer *json, tseek_text value, ts_buffer *spare) {
    chrome_flaws flaws = ts_chrome_repair(json, value, spare);
    bool is_bare =
        value.size && !chrome_is_string(value) && !chrome_is((uint8_t)value.bytes[0], CHROME_OPENS);
    flaws.decimal_commas += is_bare && memchr(value.bytes, ',', value.size);
    return flaws;
}

static bool has_backslash(tseek_text text) {
    return memchr(text.bytes, '\\', text.size);
}

chrome_flaws ts_chrome_repair_wanted(ts_buffer *json, tseek_text object, tseek_text wanted,
                                     ts_buffer *spare) {
    if (has_backslash(object) || has_backslash(wanted)) /* a name may be spelled in two ways */
        return ts_chrome_repair(json, object, spare);
    chrome_flaws flaws = {0};
    /* Most events lack any one key, which a search tells sooner than a parse. */
    tseek_text outermost = ts_text_before(wanted, '.');
    if (!memmem(object.bytes, object.size, outermost.bytes, outermost.size))
        return flaws;
    ts_put_byte(json, '{');
    size_t opened = json->size;
    tseek_text key;
    for (tokens in = members_of(object); take_key(&in, &key);) {
        tseek_text value = take_member_value(&in), rest = wanted;
        if (!ts_text_take_prefix(&rest, chrome_unquoted(key)))
            continue;
        ts_put(json, ",", json->size > opened);
        put_quoted(json, key, spare);
        ts_put_byte(json, ':');
        add_flaws(&flaws, ts_chrome_repair_member_value(json, value, spare));
    }
    ts_put_byte(json, '}');
    return flaws;
}

chrome_flaws ts_chrome_repair_members(ts_buffer *json, const chrome_members *members,
                                      ts_buffer *spare) {
    chrome_flaws flaws = members->flaws;
    ts_put_byte(json, '{');
    for (size_t i = 0; i < members->list.count; i++) {
        ts_chrome_put_key(json, members->list.items[i].name, i);
        add_flaws(&flaws, ts_chrome_repair(json, members->list.items[i].value, spare));
    }
    ts_put_byte(json, '}');
    return flaws;
}
