/* Ordering, escaping and parsing text and numbers. */
#include "bench/generate/generate.h"
#include "engine/base/cursor.h"
#include "engine/base/text/escape.h"
#include "tests/support/listing.h"

#include <float.h>
#include <math.h>

#define expect_written(put, value, expected)                                                       \
    do {                                                                                           \
        ts_buffer out_ = {0};                                                                      \
        put(&out_, value);                                                                         \
        const char *got_ = keep(out_).bytes;                                                       \
        cr_expect_str_eq(got_, expected, "%s is not %s", got_, expected);                          \
    } while (0)

Test(text, runs_of_digits_are_ordered_as_numbers) {
    static const char *const rising[] = {"",
                                         "-1",
                                         "0",
                                         "00",
                                         "01",
                                         "1",
                                         "1/2",
                                         "1/10",
                                         "1a",
                                         "9",
                                         "010",
                                         "10",
                                         "18446744073709551616",
                                         "118446744073709551615",
                                         "a",
                                         "a2",
                                         "a2b",
                                         "a10",
                                         "ab",
                                         "\xc3\xa9"};
    for (size_t i = 0; i < TS_COUNT_OF(rising); i++)
        for (size_t j = 0; j < TS_COUNT_OF(rising); j++) {
            int order = ts_text_compare_natural(ts_text_of(rising[i]), ts_text_of(rising[j]));
            cr_expect((order < 0) == (i < j) && (order > 0) == (i > j), "%s and %s", rising[i],
                      rising[j]);
        }
}

Test(text, each_byte_that_is_not_utf8_is_spelled) {
    static const char edges[] = "\x7f\xc2\x80\xdf\xbf\xe0\xa0\x80\xed\x9f\xbf\xee\x80\x80"
                                "\xf0\x90\x80\x80\xf4\x8f\xbf\xbf";
    expect_written(ts_put_utf8, BYTES(edges), edges);
    expect_written(ts_put_utf8, BYTES("\x80z\xc1\xbf"), "\\x80z\\xc1\\xbf");
    expect_written(ts_put_utf8, BYTES("\xe2\x82z\xe2\x82"), "\\xe2\\x82z\\xe2\\x82");
    /* Two overlong forms, a surrogate, and a value past U+10FFFF. */
    expect_written(ts_put_utf8, BYTES("\xe0\x9f\xbf"), "\\xe0\\x9f\\xbf");
    expect_written(ts_put_utf8, BYTES("\xf0\x8f\xbf\xbf"), "\\xf0\\x8f\\xbf\\xbf");
    expect_written(ts_put_utf8, BYTES("\xed\xa0\x80"), "\\xed\\xa0\\x80");
    expect_written(ts_put_utf8, BYTES("\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80");
}

Test(text, json_strings_escape_what_json_requires) {
    expect_written(ts_put_json_string, BYTES(""), "\"\"");
    expect_written(ts_put_json_string, BYTES("a\"\\\0\x1f /\xc3\xa9\xff"),
                   "\"a\\\"\\\\\\u0000\\u001f /\xc3\xa9\\\\xff\"");
}

Test(text, integers_are_exact_to_128_bits) {
    const ts_int128 most = (ts_int128)(~(ts_uint128)0 >> 1);
    expect_written(ts_put_json_integer, 0, "0");
    expect_written(ts_put_json_integer, INT64_MIN, "-9223372036854775808");
    expect_written(ts_put_json_integer, (ts_int128)UINT64_MAX + 1, "18446744073709551616");
    expect_written(ts_put_json_integer, most, "170141183460469231731687303715884105727");
    expect_written(ts_put_json_integer, -most - 1, "-170141183460469231731687303715884105728");
}

Test(text, doubles_are_short_and_read_back_the_same) {
    expect_written(ts_put_json_double, 0.1, "0.1");
    expect_written(ts_put_json_double, -3, "-3");
    expect_written(ts_put_json_double, -0.0, "-0");
    expect_written(ts_put_json_double, 1e15 - 1, "999999999999999");
    expect_written(ts_put_json_double, 1e15, "1e+15");
    expect_written(ts_put_json_double, 1e21, "1e+21");
    expect_written(ts_put_json_double, DBL_MAX, "1.7976931348623157e+308");
    expect_written(ts_put_json_double, -NAN, "\"nan\"");
    expect_written(ts_put_json_double, -INFINITY, "\"-inf\"");
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        union {
            uint64_t bits;
            double real;
        } number = {random_next(&random)};
        ts_buffer out = {0};
        ts_put_json_double(&out, number.real);
        double read_back = strtod(keep(out).bytes, NULL);
        cr_assert(!isfinite(number.real) || read_back == number.real);
    }
}

static void put_member_k(ts_buffer *out, const char *object) {
    tseek_text value = ts_json_member(ts_text_of(object), ts_text_of("k"));
    ts_put(out, value.bytes ? value.bytes : "none", value.bytes ? value.size : 4);
}

Test(text, a_member_is_found_only_at_the_top_of_its_object) {
    expect_written(put_member_k, "{}", "none");
    expect_written(put_member_k, "{\"a\":{\"k\":1},\"kk\":\"k\",\"b\":\"\\\",\\\"k\\\":2\"}",
                   "none");
    expect_written(put_member_k, "{\"a\":\"\\\\\", \"k\" : [1, {\"}\":2}] }", "[1, {\"}\":2}]");
    expect_written(put_member_k, "{\"k\":1,\"k\":\"a, b\"}", "\"a, b\"");
}

Test(text, a_member_is_found_by_its_decoded_key) {
    expect_written(put_member_k, "{\"\\u006b\":1,\"\\u006bk\":2,\"\":3}", "1");
    expect_written(put_member_k, "[\"k\",1]", "none");
}

Test(text, elements_come_with_their_types) {
    ts_json_iterator elements =
        ts_json_elements(ts_text_of("[ null,false , -1e3,\"]\\\\\",[[]],\n{\"a\":\"}\"} ]"));
    tseek_text element;
    for (ts_json_type type = TS_JSON_NULL; type <= TS_JSON_OBJECT; type++) {
        cr_assert(ts_json_next_element(&elements, &element));
        cr_expect_eq(ts_json_type_of(element), type);
    }
    cr_expect(ts_text_equal(element, ts_text_of("{\"a\":\"}\"}")));
    cr_expect_not(ts_json_next_element(&elements, &element));
    cr_expect_eq(ts_json_type_of(element), TS_JSON_MISSING);
}

Test(text, what_is_printed_is_recognised_and_survives_a_slice) {
    static const char alphabet[] = "\\x\t\1\"f0\x80\xc2\xe2\xae\xff";
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        char bytes[8], decoded[64];
        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = alphabet[random_below(&random, sizeof alphabet - 1)];
        tseek_text text = {bytes, sizeof bytes};
        ts_buffer shown = {0}, json = {0}, spelled = {0};
        for (tseek_text rest = text; rest.size;) {
            ts_escaped_run run = ts_take_escaped_run(&rest, TS_ESCAPE_CONTROLS);
            ts_put(&shown, run.plain.bytes, run.plain.size);
            ts_put_string(&shown, run.escape);
        }
        ts_put_json_string(&json, text);
        ts_put_utf8(&spelled, text);
        tseek_text sliced = {decoded, ts_json_unescape(ts_json_contents(keep(json)), decoded)};
        tseek_text typed = keep(shown);
        cr_assert(ts_text_equal(sliced, keep(spelled)));
        cr_assert(ts_text_is_typed_as(text, typed) && ts_text_is_typed_as(sliced, typed));
        cr_assert(ts_text_is_typed_as(text, sliced) && ts_text_is_typed_as(text, text));
        bytes[0] = 'z';
        cr_assert_not(ts_text_is_typed_as(text, typed));
    }
}

Test(cursor, varints_come_back_and_a_cut_one_is_an_overrun) {
    for (unsigned bits = 0; bits < 64; bits++) {
        uint64_t value = UINT64_MAX >> bits;
        ts_buffer out = {0};
        ts_put_varint(&out, value);
        ts_put_signed_varint(&out, (int64_t)~value);
        for (size_t size = 0; size <= out.size; size++) {
            ts_cursor in = {.base = out.data, .size = size};
            bool same = ts_take_varint(&in) == value;
            same &= ts_take_signed_varint(&in) == (int64_t)~value;
            cr_assert(size == out.size ? same && !in.overrun : in.overrun);
        }
        ts_buffer_release(&out);
    }
}

Test(cursor, an_overrun_sticks_and_no_size_wraps_around) {
    ts_cursor in = {.base = (const uint8_t *)"\1\2\3\4\5", .size = 5};
    cr_expect_eq(ts_take_le(&in, 2), 0x0201);
    cr_expect_eq(ts_take_be(&in, 2), 0x0304);
    cr_expect_null(ts_take(&in, UINT64_MAX - 2));
    cr_expect_eq(ts_take_le(&in, 1), 0);
    cr_expect(in.overrun);
}
