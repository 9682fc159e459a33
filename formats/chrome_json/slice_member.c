/* The member is {"shift":NS,"origin":NS or null,"damage":[{"code":...,"text":...,"count":...}]}. */
#include "formats/chrome_json/slice_member.h"

#include "engine/base/text.h"
#include "formats/chrome_json/entries.h"
#include "formats/chrome_json/members.h"
#include "formats/chrome_json/number.h"
#include "formats/cutter.h"

static bool read_integer(tseek_text object, const char *name, int64_t *number) {
    return ts_chrome_scaled(chrome_unquoted(ts_chrome_member(object, name)), 0, number);
}

static void put_string_member(ts_buffer *text, tseek_text object, const char *name,
                              const char *if_missing) {
    tseek_text value = ts_chrome_member(object, name);
    if (chrome_is_string(value))
        ts_chrome_put_decoded(text, value);
    else
        ts_put_string(text, if_missing);
}

static tseek_status pass_on_damage(ts_scan *scan, tseek_text list, tseek_error *error) {
    ts_buffer code = {0}, text = {0};
    for (tseek_text damage; ts_chrome_take_entry(&list, &damage);) {
        int64_t count;
        if (!read_integer(damage, "count", &count) || count < 1)
            count = 1;
        code.size = text.size = 0;
        put_string_member(&code, damage, "code", "damaged");
        ts_put_string(&text, "cut from the damaged trace ");
        put_string_member(&text, damage, "text", "of unknown name");
        ts_scan_inherit_damage(scan, ts_buffer_text(&code), ts_buffer_text(&text), (uint64_t)count);
    }
    bool failed = code.failed || text.failed;
    ts_buffer_release(&code);
    ts_buffer_release(&text);
    return failed ? ts_fail_memory(error) : TSEEK_OK;
}

tseek_status ts_chrome_read_slice_member(ts_scan *scan, ts_reading *reading, tseek_text value,
                                         chrome_clock *clock) {
    int64_t shift;
    if (read_integer(value, "shift", &shift)) {
        *clock = (chrome_clock){.shift = shift, .is_of_slice = true};
        clock->has_origin = read_integer(value, "origin", &clock->origin);
    }
    tseek_text damage = ts_chrome_member(value, "damage");
    return chrome_is_array(damage) ? pass_on_damage(scan, damage, reading->error) : TSEEK_OK;
}
