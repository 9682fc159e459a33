/* The spellings of a time, and what is refused. */
#include "engine/base/core.h"

#include <criterion/criterion.h>
#include <string.h>

#define SECONDS(count) ((count)*INT64_C(1000000000))

Test(time_text, every_spelling_is_exact) {
    static const struct {
        const char *text;
        int64_t ns;
        tseek_anchor anchor;
    } cases[] = {
        {"0", 0, TSEEK_FROM_START},
        {"0.00", 0, TSEEK_FROM_START},
        {"7ns", 7, TSEEK_FROM_START},
        {"40us", 40000, TSEEK_FROM_START},
        {"40\xc2\xb5s", 40000, TSEEK_FROM_START},
        {"40\xce\xbcs", 40000, TSEEK_FROM_START},
        {"250ms", 250000000, TSEEK_FROM_START},
        {" 1.5 s ", 1500000000, TSEEK_FROM_START},
        {".5s", 500000000, TSEEK_FROM_START},
        {"-2s", -SECONDS(2), TSEEK_FROM_START},
        {"1m30s", SECONDS(90), TSEEK_FROM_START},
        {"1h 2min 3s 4ms", SECONDS(3723) + 4000000, TSEEK_FROM_START},
        {"01:30", SECONDS(90), TSEEK_FROM_START},
        {"100:01:30.5", SECONDS(360090) + 500000000, TSEEK_FROM_START},
        {"1.4999999999999999999999ns", 1, TSEEK_FROM_START},
        {"0.0000000015s", 2, TSEEK_FROM_START},
        {"9223372036.854775807s", INT64_MAX, TSEEK_FROM_START},
        {"end", 0, TSEEK_FROM_END},
        {"end-2s", -SECONDS(2), TSEEK_FROM_END},
        {"end - 1m30s", -SECONDS(90), TSEEK_FROM_END},
        {"end+0:01", SECONDS(1), TSEEK_FROM_END},
        {"@1712195495406752797", 1712195495406752797, TSEEK_ON_CLOCK},
        {"@1712195495406752.797us", 1712195495406752797, TSEEK_ON_CLOCK},
        {"@-40.5us", -40500, TSEEK_ON_CLOCK},
        {"2026-03-01T12:00:00.25Z", SECONDS(1772366400) + 250000000, TSEEK_ON_WALL_CLOCK},
        {" 2026-03-01 13:30:00,25 +0130 ", SECONDS(1772366400) + 250000000, TSEEK_ON_WALL_CLOCK},
        {"2026-02-28t23:00-13", SECONDS(1772366400), TSEEK_ON_WALL_CLOCK},
        {"2024-02-29 00:00:00 UTC", SECONDS(1709164800), TSEEK_ON_WALL_CLOCK},
        {"2000-12-31T23:59:60+00:00", SECONDS(978307200), TSEEK_ON_WALL_CLOCK},
        {"1969-12-31T23:59:59.00000000159z", -SECONDS(1) + 2, TSEEK_ON_WALL_CLOCK},
        {"2262-04-11T23:47:16.854775807Z", INT64_MAX, TSEEK_ON_WALL_CLOCK},
    };
    for (size_t i = 0; i < TS_COUNT_OF(cases); i++) {
        tseek_time time = {0};
        cr_expect_eq(tseek_parse_time(cases[i].text, &time, NULL), TSEEK_OK, "%s", cases[i].text);
        cr_expect(time.ns == cases[i].ns && time.anchor == (int32_t)cases[i].anchor, "%s",
                  cases[i].text);
    }
}

static void expect_refused(const char *cause, const char *const *texts) {
    for (; *texts; texts++) {
        tseek_time time;
        tseek_error *error;
        cr_assert_eq(tseek_parse_time(*texts, &time, &error), TSEEK_E_USAGE, "%s", *texts);
        cr_expect_not_null(strstr(tseek_error_message(error), cause), "%s",
                           tseek_error_message(error));
        tseek_error_free(error);
    }
}

#define REFUSED(cause, ...) expect_refused(cause, (const char *[]){__VA_ARGS__, NULL})

Test(time_text, anything_else_is_refused_with_its_cause) {
    REFUSED("needs a unit; the units are ns, us", "5", "0.5", "1m30", "end-2", "@1.5");
    REFUSED("needs a zone", "2026-03-01T12:00:00", "2026-03-01 12:00:00.5 ");
    REFUSED("is not a date and time", "2026-03-01", "2026-02-29T00:00Z", "2100-02-29T00:00Z",
            "2026-13-01T00:00Z", "2026-00-01T00:00Z", "2026-03-01T24:00Z", "2026-03-01T12:00:00.Z",
            "2026-03-01T12:00:00+1", "2026-03-01T12:00:00 CET", "2026-03-01T12:00:00Z x");
    REFUSED("does not fit", "2262-04-11T23:47:16.854775808Z", "0001-01-01T00:00Z");
    REFUSED("has a comma", "1,5s", "@1,000");
    REFUSED("does not fit", "9223372036.854775808s", "@9223372036854775808", "2562048h",
            "999999999999999999999999999999999999999999h", "99999999999999999999999:00:00");
    REFUSED("is not a time", "", " ", "s", ".s", "@", "end2s", "end-", "endless", "1e3s", "0x10s",
            "1d", "1S", "1ss", "30s1m", "1s1s", "--1s", "1 2s", "1:60", "1:", ":1", "1.5:00",
            "1:00:00:00", "1:00s", "@end");
}
