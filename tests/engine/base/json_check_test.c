/* Telling whole JSON values from broken ones. */
#include "engine/base/json_check.h"

#include "tests/support/listing.h"

Test(json_check, takes_every_kind_of_value_and_no_proper_prefix_of_an_object) {
    tseek_text json = BYTES("{\"a\": [0, -1.5e+3, 10E2, true, false, null, {}, []],"
                            "\"\\u00e9\\n\\\\\" :{\"\xc3\xa9\":\"\"}}");
    cr_expect(ts_json_is_valid(json));
    while (json.size--)
        cr_expect_not(ts_json_is_valid(json), "%.*s", (int)json.size, json.bytes);
}

Test(json_check, refuses_what_lenient_parsers_take) {
    static const char *const texts[] = {
        "01",        "1.",      ".5",       "1e",    "-",        "+1",       "NaN",
        "[1,]",      "[1 2]",   "[1}",      "{1:2}", "{\"a\"}",  "{\"a\":}", "{\"a\":1,}",
        "\"\\u12\"", "\"\\x\"", "\"\x1b\"", "[\n1]", "\"\xff\"", "{}{}",     "nullx",
    };
    for (size_t i = 0; i < TS_COUNT_OF(texts); i++)
        cr_expect_not(ts_json_is_valid(ts_text_of(texts[i])), "%s", texts[i]);
    cr_expect_not(ts_json_is_valid(BYTES("[1\0]")));
}

Test(json_check, endless_nesting_does_not_exhaust_the_stack) {
    static char brackets[1 << 22];
    memset(brackets, '[', sizeof brackets);
    cr_expect_not(ts_json_is_valid((tseek_text){brackets, sizeof brackets}));
}
