/* Looks inside a nested value. The scanner has only matched its brackets and quotes, so these
 * functions make what sense they can of anything, and always write strictly valid JSON. */
#ifndef TS_CHROME_MEMBERS_H
#define TS_CHROME_MEMBERS_H

#include "engine/base/array.h"
#include "engine/base/cursor.h"
#include "engine/base/text/bytes.h"
#include "formats/chrome_json/record.h"

enum { CHROME_MAX_MEMBERS = 1 << 20 };

typedef struct {
    tseek_text key, value; /* as written */
    tseek_text name;       /* the key, decoded */
    uint32_t number;       /* of the member, in the order added */
} chrome_member;

static inline bool chrome_is_member(const chrome_member *member, const char *name) {
    return ts_text_equal(member->name, ts_text_of(name));
}

static inline bool chrome_is_frame_table(const chrome_member *member) {
    return chrome_is_member(member, "stackFrames") && chrome_is_object(member->value);
}

/* What was met that is not JSON, and that the user must hear of. */
typedef struct {
    uint64_t decimal_commas;
    uint64_t stray_words; /* what stood where a key belongs, and was left out */
} chrome_flaws;

/* A zeroed one is empty. It points into the objects that were added. */
typedef struct {
    TS_ARRAY(chrome_member) list;
    ts_buffer names;
    chrome_flaws flaws;
    bool too_many; /* some were left out, which the caller must report */
} chrome_members;

void ts_chrome_members_clear(chrome_members *members);
void ts_chrome_members_put(chrome_members *members, tseek_text key, tseek_text value);
/* Adds every member of `object`, or nothing if it is no object. */
void ts_chrome_members_add(chrome_members *members, tseek_text object);
/* Decodes the names. Of members with one name, the first stays, with the value of the last. */
tseek_status ts_chrome_members_settle(chrome_members *members, tseek_error *error);
void ts_chrome_members_release(chrome_members *members);

/* The last direct member's value as written; `bytes` is NULL if there is none. */
tseek_text ts_chrome_member_named(tseek_text object, tseek_text name);
/* The same, but an empty text if there is none. */
tseek_text ts_chrome_member(tseek_text object, const char *name);
/* The value that opens the rest of an object. */
tseek_text ts_chrome_member_value(tseek_text rest);
/* A top-level member as the walk found it, or as much of it as was read. */
chrome_member ts_chrome_split_member(const ts_cursor *view, ts_buffer *spare);
/* The record's `id`, `id2.global` or `id2.local` as written, or an empty text. */
tseek_text ts_chrome_id(const chrome_record *record, bool *local);

/* Appends any value as JSON on one line. If `spare` runs out of memory, `json` has failed. */
chrome_flaws ts_chrome_repair(ts_buffer *json, tseek_text value, ts_buffer *spare);
/* The same for a member's value, which may be a number with a decimal comma. */
chrome_flaws ts_chrome_repair_member_value(ts_buffer *json, tseek_text value, ts_buffer *spare);
/* The same for an object, of which only the members that lead to a key or dotted path are sure to
 * be there. It may append nothing if there are none. */
chrome_flaws ts_chrome_repair_wanted(ts_buffer *json, tseek_text object, tseek_text wanted,
                                     ts_buffer *spare);
/* The same for settled members, as one object. The flaws include those that adding them met. */
chrome_flaws ts_chrome_repair_members(ts_buffer *json, const chrome_members *members,
                                      ts_buffer *spare);

#endif
