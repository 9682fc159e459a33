/* Printing numbers and escaping text. */
#include "bench/generate/generate.h"
#include "engine/base/text/decimal.h"
#include "tools/cli/print/fitting.h"
#include "tools/cli/print/json.h"
#include "tools/cli/print/number.h"
#include "tools/cli/print/text.h"
#include "tools/cli/problem.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static sink out;

static void release(void) {
    sink_release(&out);
}

TestSuite(print, .fini = release);

/* What was written since the last call. */
static const char *written(void) {
    put_byte(&out, '\0');
    out.size = 0;
    return out.bytes;
}

static void expect_written(const char *expected) {
    const char *got = written();
    if (strcmp(got, expected) != 0)
        cr_expect_fail("wanted %s, got %s", expected, got);
}

static void expect_like_printf(int64_t value) {
    char expected[32];
    snprintf(expected, sizeof expected, "%" PRId64, value);
    put_integer(&out, value);
    expect_written(expected);
}

Test(print, integers_of_every_length_agree_with_printf) {
    for (int64_t half = 0; half < 10000; half++)
        expect_like_printf(half * 10001);
    for (int128 power = 1; power < INT64_MAX; power *= 10)
        for (int step = -1; step <= 1; step++)
            expect_like_printf((int64_t)power + step);
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++)
        expect_like_printf((int64_t)random_next(&seed) >> i % 64);
    expect_like_printf(INT64_MIN);
    expect_like_printf(INT64_MAX);
}

Test(print, integers_past_64_bits_are_exact) {
    put_integer(&out, int128_of((tseek_int128){.low = UINT64_MAX}));
    expect_written("18446744073709551615");
    put_integer(&out, int128_of((tseek_int128){.high = INT64_MIN}));
    expect_written("-170141183460469231731687303715884105728");
}

Test(print, doubles_read_back_exactly) {
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = random_next(&seed);
        double value;
        memcpy(&value, &bits, sizeof value);
        put_double(&out, value);
        if (strtod(written(), NULL) != value && !isnan(value))
            cr_expect_fail("%a", value);
    }
    const double values[] = {0.1, 3, -0.0, 1e300, -NAN, -INFINITY};
    const char *const texts[] = {"0.1", "3.0", "-0.0", "1e+300", "nan", "-inf"};
    for (size_t i = 0; i < 6; i++) {
        put_double(&out, values[i]);
        expect_written(texts[i]);
    }
}

Test(print, durations_round_into_the_next_unit) {
    const int64_t values[] = {0, 999, 1000, 999999, 16667024, 999999500, -1500, 7200000000000};
    const char *const texts[] = {"0ns",      "999ns",  "1.000us",  "999.999us",
                                 "16.667ms", "1.000s", "-1.500us", "7200.000s"};
    for (size_t i = 0; i < 8; i++) {
        put_duration(&out, values[i]);
        expect_written(texts[i]);
    }
    put_seconds(&out, -1);
    expect_written("-0.000000001s");
}

Test(print, each_style_spells_out_controls_and_bad_bytes) {
    tseek_text text = ts_text_of("a\033\t\"\\;\x7f\xc2\x9b\xe2\x80\x8f\xff\xed\xa0é");
    static const char *const expected[] = {
        [ESCAPE_DISPLAY] = "a\\x1b\\t\"\\;\\x7f\\u009b\\u200f\\xff\\xed\\xa0é",
        [ESCAPE_FRAME] = "a\\x1b\\t\"\\:\\x7f\\u009b\\u200f\\xff\\xed\\xa0é",
        [ESCAPE_CSV] = "a\\x1b\t\"\"\\;\\x7f\\u009b\\u200f\\xff\\xed\\xa0é",
        [ESCAPE_JSON_STRING] = "a\\u001b\\t\\\"\\\\;\\u007f\\u009b\\u200f\\\\xff\\\\xed\\\\xa0é",
    };
    for (escape_style style = 0; style < sizeof expected / sizeof *expected; style++) {
        if (!expected[style])
            continue;
        put_escaped(&out, text, style);
        expect_written(expected[style]);
    }
}

Test(print, the_quick_check_notices_any_special_byte_at_any_place) {
    static const escape_style styles[] = {ESCAPE_DISPLAY, ESCAPE_FRAME, ESCAPE_CSV,
                                          ESCAPE_JSON_STRING};
    for (size_t size = 1; size <= 25; size++) {
        char *from = malloc(size);
        cr_assert(from);
        for (size_t turn = 0; turn < size * 256; turn++) {
            memset(from, 'a', size);
            from[turn / 256] = (char)(turn % 256);
            for (size_t i = 0; i < COUNT_OF(styles); i++) {
                tseek_text text = {from, size};
                out.size = 0;
                put_escaped(&out, text, styles[i]);
                bool is_unchanged = ts_text_equal(text, sink_text(&out));
                if (is_unchanged != !ts_take_escaped_run(&text, styles[i]).escape[0])
                    cr_expect_fail("byte %zu at %zu of %zu", turn % 256, turn / 256, size);
            }
        }
        free(from);
    }
}

static void expect_double_like_printf(double value) {
    char expected[TS_DOUBLE_TEXT_SIZE], got[TS_DOUBLE_TEXT_SIZE];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(expected, sizeof expected, "%.*g", digits, value);
        if (strtod(expected, NULL) == value)
            break;
    }
    if (ts_format_double(value, got) != strlen(expected) || strcmp(got, expected) != 0)
        cr_expect_fail("wanted %s, got %s", expected, got);
    snprintf(expected, sizeof expected, "%g", value);
    if (ts_format_rounded(value, 6, got) != strlen(expected) || strcmp(got, expected) != 0)
        cr_expect_fail("wanted %s, got %s", expected, got);
}

Test(print, doubles_have_the_digits_that_printf_gives) {
    uint64_t seed = 3;
    for (int twos = -45; twos < 150; twos++) {
        const double edges[] = {ldexp(1, twos), pow(10, floor(twos / 3.0))};
        for (size_t i = 0; i < COUNT_OF(edges); i++) {
            expect_double_like_printf(edges[i]);
            expect_double_like_printf(nextafter(edges[i], 0));
            expect_double_like_printf(-nextafter(edges[i], INFINITY));
        }
        for (int i = 0; i < 100; i++) { /* few bits make for ties */
            uint64_t mantissa = random_next(&seed) >> (11 + i % 50);
            expect_double_like_printf(ldexp((double)mantissa, twos - 52 + i % 50));
            expect_double_like_printf((double)mantissa / 1000);
        }
    }
}

Test(print, a_name_loses_its_middle_by_the_columns_that_it_takes) {
    const struct {
        const char *name;
        size_t room, width;
        const char *shown;
    } cases[] = {{"abcdefghij", 10, 10, "abcdefghij"},
                 {"abcdefghij", 7, 7, "abc…hij"},
                 {"abcdefghij", 1, 1, "…"},
                 {"描画描画する", 8, 7, "描画…る"},
                 {"e\xcc\x81xyze\xcc\x81z", 3, 3, "e\xcc\x81…z"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(put_shortened(&out, ts_text_of(cases[i].name), cases[i].room), cases[i].width);
        expect_written(cases[i].shown);
    }
}

Test(print, a_share_is_none_or_all_only_if_it_is) {
    const double shares[] = {0, 1e-9, 0.125, 0.99999, 1};
    const char *const texts[] = {"0.0%", "<0.1%▏", "12.5%▌", ">99.9%████", "100.0%████"};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        put_percentage(&out, shares[i]);
        put_bar(&out, shares[i], 4);
        expect_written(texts[i]);
    }
}

Test(print, wide_and_combining_characters_are_measured_as_shown) {
    cr_expect_eq(display_width(ts_text_of("描画e\xcc\x81")), 5);
}

Test(print, json_strings_are_decoded_and_other_values_stay) {
    ts_json_iterator items =
        ts_json_elements(ts_text_of("[\"a,\\\"\", [1,{\"b\":2}] ,"
                                    "\"\\u00e9\\n\\ud83d\\ude00\\ud83d\",-5]"));
    sink scratch = {0};
    for (tseek_text item; ts_json_next_element(&items, &item);) {
        put_text(&out, json_plain(item, &scratch));
        put_byte(&out, '|');
    }
    sink_release(&scratch);
    expect_written("a,\"|[1,{\"b\":2}]|é\n😀�|-5|");
}
