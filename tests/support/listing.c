/* Writes bytes to a scratch file, opens it and lists it. */
#include "tests/support/listing.h"

#include "bench/generate/generate.h"
#include "engine/base/arena.h"
#include "tests/support/remove_tree.h"

#include <stdio.h>
#include <zlib.h>

static ts_arena kept;
static char folder[] = "/tmp/traceseek-listing-XXXXXX";

tseek_text keep(ts_buffer buffer) {
    tseek_text copy = {ts_arena_copy(&kept, ts_buffer_text(&buffer)), buffer.size};
    cr_assert(copy.bytes && !buffer.failed);
    ts_buffer_release(&buffer);
    return copy;
}

ts_buffer copy_of(tseek_text file) {
    ts_buffer copy = {0};
    ts_put(&copy, file.bytes, file.size);
    if (!copy.data)
        abort();
    return copy;
}

tseek_text damaged(tseek_text file, uint64_t *random) {
    ts_buffer copy = copy_of(file);
    for (uint64_t changes = 1 + random_below(random, 3); changes; changes--)
        copy.data[random_below(random, file.size)] = (uint8_t)random_next(random);
    return keep(copy);
}

tseek_text gzipped(tseek_text file) {
    z_stream zlib = {.next_in = (Bytef *)file.bytes, .avail_in = (uInt)file.size};
    ts_buffer packed = {0};
    cr_assert_eq(deflateInit2(&zlib, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    zlib.avail_out = (uInt)deflateBound(&zlib, file.size);
    cr_assert(ts_buffer_reserve(&packed, zlib.avail_out));
    zlib.next_out = packed.data;
    cr_assert_eq(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    packed.size = zlib.total_out;
    deflateEnd(&zlib);
    return keep(packed);
}

tseek_text concatenated(tseek_text head, tseek_text tail) {
    ts_buffer both = {0};
    ts_put(&both, head.bytes, head.size);
    ts_put(&both, tail.bytes, tail.size);
    return keep(both);
}

tseek_text file_contents(const char *path) {
    ts_buffer contents = {0};
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s", path);
    char bytes[1 << 16];
    for (size_t size = sizeof bytes; size == sizeof bytes;)
        ts_put(&contents, bytes, size = fread(bytes, 1, sizeof bytes, file));
    cr_assert_eq(fclose(file), 0);
    return keep(contents);
}

static void remove_folder(void) {
    remove_tree(folder);
}

const char *scratch_file(const char *name, tseek_text content) {
    static bool made;
    if (!made)
        cr_assert(mkdtemp(folder) && atexit(remove_folder) == 0);
    made = true;
    ts_buffer path = {0};
    ts_put_format(&path, "%s/%s", folder, name);
    FILE *file = fopen((char *)path.data, "wb");
    cr_assert_not_null(file);
    cr_assert_eq(fwrite(content.bytes, 1, content.size, file), content.size);
    cr_assert_eq(fclose(file), 0);
    return keep(path).bytes;
}

static ts_int128 whole(tseek_int128 number) {
    return (ts_int128)((ts_uint128)number.high << 64 | number.low);
}

static void put_cell(ts_buffer *rows, const tseek_column *column, size_t row) {
    if (column->present && !column->present[row]) {
        ts_put_byte(rows, '-');
    } else if (column->type == TSEEK_INT64) {
        ts_put_json_integer(rows, ((const int64_t *)column->values)[row]);
    } else if (column->type == TSEEK_INT128) {
        ts_put_json_integer(rows, whole(((const tseek_int128 *)column->values)[row]));
    } else if (column->type == TSEEK_BOOL) {
        ts_put_json_integer(rows, ((const bool *)column->values)[row]);
    } else if (column->type == TSEEK_DOUBLE) {
        ts_put_json_double(rows, ((const double *)column->values)[row]);
    } else if (column->type == TSEEK_MIXED) {
        const tseek_mixed *value = (const tseek_mixed *)column->values + row;
        if (value->type == TSEEK_DOUBLE)
            ts_put_json_double(rows, value->as.real);
        else if (value->type == TSEEK_JSON)
            ts_put(rows, value->as.json.bytes, value->as.json.size);
        else
            ts_put_json_integer(rows, whole(value->as.integer));
    } else {
        tseek_text text = ((const tseek_text *)column->values)[row];
        ts_put(rows, text.bytes, text.size);
    }
}

static void put_row(ts_buffer *rows, const tseek_result *result, const char *names, size_t row) {
    for (size_t size; (size = strcspn(names, " ")); names += size + (names[size] == ' ')) {
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)size, names);
        const tseek_column *column = tseek_column_named(result, name);
        if (!column)
            cr_assert_fail("no column %s", name);
        put_cell(rows, column, row);
        ts_put_byte(rows, names[size] ? ' ' : '\n');
    }
}

static tseek_status ask(const tseek_trace *trace, listing_request request, listing *answer,
                        tseek_error **error) {
    tseek_question question = request.question ? request.question : TSEEK_EVENTS;
    tseek_query query = request.query;
    query.size = sizeof query;
    query.flags |= TSEEK_QUERY_ABSOLUTE;
    query.from = request.from;
    query.to = request.to;
    query.pixels = request.pixels;
    if (question == TSEEK_EVENTS && !query.columns.count)
        query.flags |= TSEEK_QUERY_ARGS;
    tseek_result *result;
    TS_TRY(tseek_ask(trace, question, &query, &result, error));
    ts_buffer rows = {0};
    tseek_status status;
    for (size_t count; (status = tseek_next(result, &count, error)) == TSEEK_OK;)
        for (size_t row = 0; row < count; row++, answer->count++)
            put_row(&rows, result, request.columns ? request.columns : "", row);
    ts_buffer notes = {0};
    for (size_t i = 0; tseek_note(result, i); i++)
        ts_put_format(&notes, "%s\n", tseek_note(result, i));
    tseek_result_close(result);
    answer->notes = keep(notes).bytes;
    answer->rows = keep(rows).bytes;
    return status < 0 ? status : TSEEK_OK;
}

listing list_file(const char *path, listing_request request) {
    tseek_options options = {.size = sizeof options,
                             .flags = request.threads ? TSEEK_OPEN_REBUILD : 0,
                             .threads = request.threads,
                             .memory = request.memory,
                             .reader = request.reader,
                             .reader_options = {&request.option, request.option != NULL}};
    listing answer = {.rows = "", .notes = ""};
    tseek_trace *trace;
    tseek_error *error;
    ts_buffer messages = {0};
    answer.status = tseek_open(&path, 1, &options, &trace, &error);
    if (answer.status == TSEEK_OK)
        answer.status = ask(trace, request, &answer, &error);
    for (size_t i = 0; !error && tseek_warning(trace, i); i++)
        ts_put_format(&messages, "%s\n", tseek_warning(trace, i));
    if (error)
        ts_put_string(&messages, tseek_error_message(error));
    tseek_error_free(error);
    tseek_close(trace);
    answer.messages = keep(messages).bytes;
    return answer;
}

listing list_bytes(tseek_text file, listing_request request) {
    return list_file(scratch_file("trace", file), request);
}
