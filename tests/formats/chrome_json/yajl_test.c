/* Holds the reader against yajl, on valid traces of complete spans in many layouts. */
#include "tests/formats/chrome_json/files.h"

#include "engine/base/array.h"

#include <yajl/yajl_gen.h>
#include <yajl/yajl_tree.h>

static yajl_val parse(const char *json) {
    char cause[200];
    yajl_val root = yajl_tree_parse(json, cause, sizeof cause);
    if (!root)
        cr_assert_fail("%s in %.200s", cause, json);
    return root;
}

static void sort_keys(yajl_val object) {
    const char **keys = object->u.object.keys;
    yajl_val *values = object->u.object.values;
    for (size_t i = 1; i < object->u.object.len; i++) {
        const char *key = keys[i];
        yajl_val value = values[i];
        size_t hole = i;
        for (; hole && strcmp(keys[hole - 1], key) > 0; hole--) {
            keys[hole] = keys[hole - 1];
            values[hole] = values[hole - 1];
        }
        keys[hole] = key;
        values[hole] = value;
    }
}

static void write_string(yajl_gen writer, const char *string) {
    yajl_gen_string(writer, (const unsigned char *)string, strlen(string));
}

static void write_value(yajl_gen writer, yajl_val value, bool sorted) {
    if (YAJL_IS_OBJECT(value)) {
        if (sorted)
            sort_keys(value);
        yajl_gen_map_open(writer);
        for (size_t i = 0; i < value->u.object.len; i++) {
            write_string(writer, value->u.object.keys[i]);
            write_value(writer, value->u.object.values[i], sorted);
        }
        yajl_gen_map_close(writer);
    } else if (YAJL_IS_ARRAY(value)) {
        yajl_gen_array_open(writer);
        for (size_t i = 0; i < value->u.array.len; i++)
            write_value(writer, value->u.array.values[i], sorted);
        yajl_gen_array_close(writer);
    } else if (YAJL_IS_STRING(value)) {
        write_string(writer, value->u.string);
    } else if (YAJL_IS_NUMBER(value)) {
        yajl_gen_number(writer, value->u.number.r, strlen(value->u.number.r));
    } else if (YAJL_IS_NULL(value)) {
        yajl_gen_null(writer);
    } else {
        yajl_gen_bool(writer, YAJL_IS_TRUE(value));
    }
}

static void print_into(void *buffer, const char *text, size_t size) {
    ts_put(buffer, text, size);
}

/* Minified if `indent` is NULL. */
static void put_json(ts_buffer *out, yajl_val value, const char *indent, bool sorted) {
    yajl_gen writer = yajl_gen_alloc(NULL);
    yajl_gen_config(writer, yajl_gen_print_callback, print_into, out);
    yajl_gen_config(writer, yajl_gen_beautify, indent != NULL);
    if (indent)
        yajl_gen_config(writer, yajl_gen_indent_string, indent);
    write_value(writer, value, sorted);
    yajl_gen_free(writer);
}

static tseek_text rewritten(tseek_text trace, const char *indent, bool sorted) {
    ts_buffer out = {0};
    yajl_val root = parse(trace.bytes);
    put_json(&out, root, indent, sorted);
    yajl_tree_free(root);
    return keep(out);
}

static yajl_val member(yajl_val object, const char *key) {
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

static const char *text_of(yajl_val record, const char *key) {
    yajl_val value = member(record, key);
    return YAJL_IS_STRING(value) ? value->u.string : value->u.number.r;
}

/* These traces have three decimals everywhere. */
static long long ns_of(yajl_val record, const char *key) {
    char *point;
    long long whole = strtoll(text_of(record, key), &point, 10);
    return 1000 * whole + strtoll(point + 1, NULL, 10);
}

typedef TS_ARRAY(const char *) line_list;

static void add_line(line_list *lines, ts_buffer line, yajl_val args) {
    if (args)
        put_json(&line, args, NULL, true);
    if (!TS_PUSH(lines, keep(line).bytes))
        cr_assert_fail();
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *sorted_text(line_list lines) {
    ts_buffer text = {0};
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, compare_lines);
    for (size_t i = 0; i < lines.count; i++)
        ts_put_format(&text, "%s\n", lines.items[i]);
    free(lines.items);
    return keep(text).bytes;
}

static const char *spans_by_yajl(tseek_text trace) {
    yajl_val root = parse(trace.bytes), records = member(root, "traceEvents");
    line_list lines = {0};
    for (size_t i = 0; i < records->u.array.len; i++) {
        yajl_val record = records->u.array.values[i];
        if (strcmp(text_of(record, "ph"), "X") != 0)
            continue;
        ts_buffer line = {0};
        ts_put_format(&line, "%s/%s %lld %lld %s %s ", text_of(record, "pid"),
                      text_of(record, "tid"), ns_of(record, "ts"), ns_of(record, "dur"),
                      text_of(record, "cat"), text_of(record, "name"));
        add_line(&lines, line, member(record, "args"));
    }
    yajl_tree_free(root);
    cr_assert_gt(lines.count, 500);
    return sorted_text(lines);
}

static const char *spans_by_reader(tseek_text trace, unsigned threads) {
    const char *path = scratch_file("trace", trace);
    listing fields = list_file(
        path, (listing_request){.columns = "track start dur cat name", .threads = threads});
    listing args = list_file(path, (listing_request){.columns = "args"});
    cr_assert_str_eq(fields.messages, "");
    line_list lines = {0};
    for (char *field = (char *)fields.rows, *json = (char *)args.rows; *field && *json;) {
        ts_buffer line = {0};
        ts_put_format(&line, "%s ", strsep(&field, "\n"));
        const char *object = strsep(&json, "\n");
        yajl_val value = *object == '-' ? NULL : parse(object);
        add_line(&lines, line, value);
        yajl_tree_free(value);
    }
    return sorted_text(lines);
}

static tseek_text as_windows_saves_it(tseek_text trace) {
    ts_buffer out = {0};
    ts_put_string(&out, "\xef\xbb\xbf");
    for (size_t i = 0; i < trace.size; i++) {
        ts_put(&out, "\r", trace.bytes[i] == '\n');
        ts_put_byte(&out, (uint8_t)trace.bytes[i]);
    }
    return keep(out);
}

static void hold_every_layout(tseek_text trace) {
    const char *expected = spans_by_yajl(trace);
    expect_same_rows(spans_by_reader(trace, 1), expected, "as written");
    expect_same_rows(spans_by_reader(rewritten(trace, NULL, false), 2), expected, "minified");
    tseek_text indented = rewritten(trace, "\t", true);
    expect_same_rows(spans_by_reader(indented, 3), expected, "indented and sorted");
    expect_same_rows(spans_by_reader(as_windows_saves_it(indented), 2), expected, "BOM and CRLF");
    expect_same_rows(spans_by_reader(gzipped(trace), 2), expected, "gzipped");
    setenv("TRACESEEK_PORTABLE", "1", 1);
    expect_same_rows(spans_by_reader(trace, 2), expected, "portable");
}

Test(chrome_yajl, a_trace_like_kinetos) {
    hold_every_layout(generated(generate_kineto, 3000));
}

Test(chrome_yajl, a_trace_like_viztracers) {
    hold_every_layout(generated(generate_viztracer, 7000));
}

static void put_space(ts_buffer *out, uint64_t *random) {
    while (!random_below(random, 4))
        ts_put_byte(out, (uint8_t) " \t\r\n"[random_below(random, 4)]);
}

static void put_random_string(ts_buffer *out, uint64_t *random) {
    static const char *const parts[] = {"a",
                                        "name",
                                        "0123456789abcdef",
                                        "},{",
                                        "]",
                                        " ",
                                        ":",
                                        "\xc3\xa9",
                                        "\\\"",
                                        "\\\\",
                                        "\\/\\t",
                                        "\\u20ac",
                                        "\\ud83d\\ude00",
                                        "{\\\"ph\\\":\\\"X\\\"}"};
    uint64_t choices = random_below(random, 4) ? 8 : TS_COUNT_OF(parts);
    ts_put_string(out, "\"s");
    for (uint32_t left = random_skewed(random, 20); left; left--)
        ts_put_string(out, parts[random_below(random, choices)]);
    ts_put_byte(out, '"');
}

static void put_random_value(ts_buffer *out, uint64_t *random, unsigned depth) {
    static const char *const bare[] = {"0", "-1.5e+3", "true", "false", "null", "123456789012345"};
    static const char *const keys[] = {"ph", "ts", "args", "traceEvents"};
    uint64_t kind = depth ? random_below(random, depth < 4 ? 5 : 3) : 3;
    if (kind < 2) {
        put_random_string(out, random);
    } else if (kind == 2) {
        ts_put_string(out, bare[random_below(random, TS_COUNT_OF(bare))]);
    } else {
        ts_put_byte(out, kind == 3 ? '{' : '[');
        for (uint64_t i = 0, count = random_below(random, 5); i < count; i++) {
            ts_put(out, ",", i > 0);
            put_space(out, random);
            if (kind == 3)
                ts_put_format(out, "\"%s\":", keys[i]);
            put_random_value(out, random, depth + 1);
        }
        ts_put_byte(out, kind == 3 ? '}' : ']');
    }
    put_space(out, random);
}

static void put_random_member(ts_buffer *out, uint64_t *random, size_t member) {
    static const char *const keys[] = {"ph", "ts", "dur", "pid", "tid", "name", "cat", "args", "x"};
    put_space(out, random);
    ts_put_format(out, "\"%s\"", keys[member]);
    put_space(out, random);
    ts_put_byte(out, ':');
    put_space(out, random);
    if (!member)
        ts_put_string(out, "\"X\"");
    else if (member <= 2)
        ts_put_format(out, "%llu.%03u",
                      (unsigned long long)(random_next(random) >> (14 + random_below(random, 50))),
                      (unsigned)random_below(random, 1000));
    else if (member <= 4)
        ts_put_format(out, random_below(random, 2) ? "%u" : "\"%u\"", random_skewed(random, 12));
    else if (member <= 6)
        put_random_string(out, random);
    else
        put_random_value(out, random, member == 8);
    put_space(out, random);
}

Test(chrome_yajl, records_of_random_shape) {
    uint64_t random = 1;
    ts_buffer trace = {0};
    ts_put_string(&trace, "{\"traceEvents\":[");
    for (int record = 0; record < 2500; record++) {
        ts_put_string(&trace, record ? ",{" : "{");
        size_t first = random_below(&random, 9), step = 1 << random_below(&random, 3);
        for (size_t i = 0; i < 9; i++) {
            ts_put(&trace, ",", i > 0);
            put_random_member(&trace, &random, (first + i * step) % 9);
        }
        ts_put_byte(&trace, '}');
    }
    ts_put_string(&trace, "]}");
    hold_every_layout(keep(trace));
}
