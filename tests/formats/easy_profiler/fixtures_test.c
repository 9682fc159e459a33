/* Real captures, against what easy_profiler's own loader makes of them. */
#include "engine/base/array.h"
#include "tests/support/listing.h"

#include <libgen.h>
#include <yajl/yajl_tree.h>
#include <zlib.h>

#define FOLDER TEST_FIXTURES "/easy-profiler/"

typedef struct {
    long long start, depth;
    unsigned long long track;
    size_t position;
    const char *line;
} record;

static yajl_val member(yajl_val object, const char *key) {
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

static void put_value(ts_buffer *out, yajl_val value) {
    if (!value) {
        ts_put_byte(out, '-');
    } else if (YAJL_IS_STRING(value)) {
        ts_put_json_string(out, ts_text_of(value->u.string));
    } else if (YAJL_IS_ARRAY(value)) {
        ts_put_byte(out, '[');
        for (size_t i = 0; i < value->u.array.len; i++) {
            ts_put_string(out, i ? "," : "");
            put_value(out, value->u.array.values[i]);
        }
        ts_put_byte(out, ']');
    } else if (strpbrk(value->u.number.r, ".e")) {
        ts_put_json_double(out, strtod(value->u.number.r, NULL));
    } else {
        ts_put_string(out, value->u.number.r);
    }
}

static record parse_record(const char *json, size_t position) {
    yajl_val object = yajl_tree_parse(json, NULL, 0);
    cr_assert_not_null(object);
    const char *track = member(object, "track")->u.string;
    record parsed = {member(object, "start")->u.number.i, member(object, "depth")->u.number.i,
                     *track == 'b' ? UINT64_MAX : strtoull(track, NULL, 10), position, NULL};
    ts_buffer line = {0};
    ts_put_format(&line, "%lld %lld %s %s %s %lld %s ", parsed.start,
                  TS_MAX(member(object, "end")->u.number.i - parsed.start, 0), track,
                  member(object, "track_name")->u.string, member(object, "kind")->u.string,
                  parsed.depth, member(object, "name")->u.string);
    put_value(&line, member(object, "value"));
    ts_put_byte(&line, '\n');
    yajl_tree_free(object);
    parsed.line = keep(line).bytes;
    return parsed;
}

static int compare_records(const void *a, const void *b) {
    const record *x = a, *y = b;
    bool before = x->start != y->start   ? x->start < y->start
                  : x->track != y->track ? x->track < y->track
                  : x->depth != y->depth ? x->depth < y->depth
                                         : x->position < y->position;
    return before ? -1 : 1;
}

static void expect_as_upstream(const char *capture, const char *expected, size_t count) {
    record *records = calloc(count, sizeof *records);
    gzFile lines = gzopen(expected, "rb");
    char json[4096];
    for (size_t i = 0; records && i < count; i++) {
        cr_assert_not_null(gzgets(lines, json, sizeof json));
        records[i] = parse_record(json, i);
    }
    gzclose(lines);
    if (!records)
        abort();
    qsort(records, count, sizeof *records, compare_records);

    setenv("TRACESEEK_INDEX_DIR", dirname(strdupa(scratch_file("anything", BYTES("")))), true);
    listing got = list_file(
        capture, (listing_request){.columns = "start dur track track_name kind depth name value"});
    cr_assert_eq(got.count, count, "%s", got.messages);
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(records[i].line);
        cr_assert_eq(strncmp(got.rows, records[i].line, size), 0, "%.*s is not %s", (int)size,
                     got.rows, records[i].line);
        got.rows += size;
    }
    free(records);
}

#define EXPECT_AS_UPSTREAM(name, count)                                                            \
    expect_as_upstream(FOLDER name ".prof", FOLDER name ".expected.jsonl.gz", count)

Test(easy_fixtures, the_oldest_version) {
    EXPECT_AS_UPSTREAM("v0.1.0-rdtsc", 971);
}

Test(easy_fixtures, values_under_an_old_header) {
    EXPECT_AS_UPSTREAM("v1.3.0-values", 1182);
}

Test(easy_fixtures, saved_again_with_bookmarks) {
    EXPECT_AS_UPSTREAM("v2.1.0-bookmarks", 2320);
}

Test(easy_fixtures, ties_overlaps_and_reversed_times) {
    EXPECT_AS_UPSTREAM("v2.1.0-ties", 44);
}
