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
    REFUSED("has a comma", "1,5s", "@1,000");
    REFUSED("does not fit", "9223372036.854775808s", "@9223372036854775808", "2562048h",
            "999999999999999999999999999999999999999999h", "99999999999999999999999:00:00");
    REFUSED("is not a time", "", " ", "s", ".s", "@", "end2s", "end-", "endless", "1e3s", "0x10s",
            "1d", "1S", "1ss", "30s1m", "1s1s", "--1s", "1 2s", "1:60", "1:", ":1", "1.5:00",
            "1:00:00:00", "1:00s", "@end");
}
