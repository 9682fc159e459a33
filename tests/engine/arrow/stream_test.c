/* Answers as Arrow streams: their types, batches and lifetimes. */
#include "engine/arrow/abi.h"
#include "engine/arrow/field.h"
#include "tests/support/listing.h"

#include <errno.h>

typedef struct {
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
} exported;

/* The trace is closed before a row is read. */
static exported export_events(const char *path, uint64_t memory, tseek_query query) {
    tseek_options options = {.size = sizeof options, .memory = memory};
    tseek_trace *trace;
    tseek_result *result;
    exported out;
    query.size = sizeof query;
    cr_assert_eq(tseek_open(&path, 1, &options, &trace, NULL), TSEEK_OK);
    cr_assert_eq(tseek_ask(trace, TSEEK_EVENTS, &query, &result, NULL), TSEEK_OK);
    tseek_close(trace);
    cr_assert_eq(tseek_export_arrow(result, &out.stream, NULL), TSEEK_OK);
    cr_assert_eq(out.stream.get_schema(&out.stream, &out.schema), 0);
    return out;
}

static void release(exported *out) {
    out->stream.release(&out->stream);
    out->schema.release(&out->schema);
    cr_expect(!out->stream.release && !out->schema.release);
}

static bool bit(const void *bits, int64_t position) {
    return ((const uint8_t *)bits)[position / 8] >> position % 8 & 1;
}

static void put_cell(ts_buffer *text, char format, const struct ArrowArray *array, int64_t row) {
    if (array->dictionary && (!array->null_count || bit(array->buffers[0], row))) {
        row = ((const int32_t *)array->buffers[1])[row];
        array = array->dictionary;
        format = 'u';
        cr_assert(row < array->length);
    }
    const void *values = array->buffers[1];
    const int32_t *offsets = values;
    if (array->null_count && !bit(array->buffers[0], row))
        ts_put_byte(text, '-');
    else if (format == 'l')
        ts_put_json_integer(text, ((const int64_t *)values)[row]);
    else if (format == 'g')
        ts_put_format(text, "%.17g", ((const double *)values)[row]);
    else if (format == 'b')
        ts_put_string(text, bit(values, row) ? "true" : "false");
    else
        ts_put(text, (const char *)array->buffers[2] + offsets[row],
               (size_t)(offsets[row + 1] - offsets[row]));
}

/* The chosen columns, a bit each, as a listing gives them. */
static void put_rows(ts_buffer *text, const struct ArrowSchema *schema,
                     const struct ArrowArray *batch, unsigned chosen) {
    for (int64_t row = 0; row < batch->length; row++) {
        for (int64_t i = 0; i < batch->n_children; i++) {
            if (!(chosen >> i & 1))
                continue;
            put_cell(text, *schema->children[i]->format, batch->children[i], row);
            ts_put_byte(text, chosen >> i > 1 ? ' ' : '\n');
        }
    }
}

static const char *small_trace(void) {
    return scratch_file(
        "small.json",
        BYTES("[{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"ts\":0,\"dur\":9,\"name\":\"a\xe2\x82\","
              "\"cat\":\"c\"},"
              "{\"ph\":\"B\",\"pid\":1,\"tid\":2,\"ts\":1,\"name\":\"a\xff\xfe\"},"
              "{\"ph\":\"C\",\"pid\":1,\"ts\":2,\"name\":\"n\",\"args\":{\"v\":-9007199254740992}},"
              "{\"ph\":\"C\",\"pid\":1,\"ts\":3,\"name\":\"n\",\"args\":{\"v\":9007199254740993}},"
              "{\"ph\":\"C\",\"pid\":1,\"ts\":4,\"name\":\"n\",\"args\":{\"v\":0.5}}]"));
}

Test(arrow, labels_are_dictionaries_and_times_are_int64) {
    exported out = export_events(small_trace(), 0, (tseek_query){0});
    ts_buffer text = {0};
    for (int64_t i = 0; i < out.schema.n_children; i++) {
        const struct ArrowSchema *field = out.schema.children[i];
        ts_put_format(&text, "%s:%s%s%s ", field->name, field->format,
                      field->dictionary ? field->dictionary->format : "",
                      field->flags & ARROW_FLAG_NULLABLE ? "?" : "");
    }
    const char *fields = keep(text).bytes;
    cr_expect_str_eq(fields, "start:l dur:l track:iu track_name:iu kind:iu depth:l name:iu cat:iu? "
                             "unfinished:b? value:g? value_json:u? ");
    release(&out);
}

Test(arrow, a_batch_outlives_everything_and_rounds_nothing) {
    exported out = export_events(small_trace(), 0, (tseek_query){0});
    struct ArrowArray batch, end;
    cr_assert_eq(out.stream.get_next(&out.stream, &batch), 0);
    cr_assert_eq(out.stream.get_next(&out.stream, &end), 0);
    cr_expect_null(end.release);
    out.stream.release(&out.stream);

    ts_buffer text = {0};
    put_rows(&text, &out.schema, &batch, 1 | 0xf << 7);
    const char *rows = keep(text).bytes;
    cr_expect_str_eq(rows, "0 c - - -\n1000 - true - -\n2000 - - -9007199254740992 -\n"
                           "3000 - - - 9007199254740993\n4000 - - 0.5 -\n");

    struct ArrowArray names = *batch.children[6];
    batch.children[6]->release = NULL;
    batch.release(&batch);
    text = (ts_buffer){0};
    put_cell(&text, 'i', &names, 1);
    const char *repaired = keep(text).bytes;
    cr_expect_str_eq(repaired, "a\\xff\\xfe");
    cr_expect_eq(names.dictionary->length, 3, "names that differ in such bytes stay apart");
    names.release(&names);
    out.schema.release(&out.schema);
}

Test(arrow, many_batches_hold_the_rows_of_the_listing) {
    ts_buffer json = {0};
    for (int i = 0; i < 70000; i++) {
        ts_put_format(&json, "%c{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":2,",
                      i ? ',' : '[', i % 3, i);
        if (i > 9000 && i % 7)
            ts_put_format(&json, "\"cat\":\"c%d\",", i % 5);
        if (i % 5000 == 2500)
            ts_put_format(&json, "\"args\":{\"i\":%d},", i);
        ts_put_format(&json, "\"name\":\"n%d\"}", i < 40000 ? i : i % 10);
    }
    ts_put_byte(&json, ']');
    const char *path = scratch_file("long.json", keep(json));
    listing expected = list_file(path, (listing_request){.columns = "start track name cat args"});
    cr_assert_eq(expected.count, 70000);

    for (uint64_t memory = 16 << 20; memory <= 256 << 20; memory *= 16) {
        exported out = export_events(path, memory, (tseek_query){.flags = TSEEK_QUERY_ARGS});
        ts_buffer text = {0};
        size_t batches = 0;
        for (struct ArrowArray batch; !out.stream.get_next(&out.stream, &batch) && batch.release;
             batches++) {
            put_rows(&text, &out.schema, &batch, 1 | 1 << 2 | 3 << 6 | 1 << 11);
            batch.release(&batch);
        }
        cr_expect(strcmp(keep(text).bytes, expected.rows) == 0);
        cr_expect_eq(batches, memory == 16 << 20 ? 3 : 1);
        release(&out);
    }
}

Test(arrow, a_label_may_lie_where_another_lay) {
    ts_labels *labels = ts_labels_open();
    char place[] = "a";
    uint32_t ids[3];
    tseek_error error;
    for (size_t i = 0; i < 3; i++) {
        place[0] = "aba"[i];
        ts_labels_forget_places(labels);
        cr_assert_eq(ts_labels_encode(labels, &(tseek_text){place, 1}, NULL, 1, &ids[i], &error),
                     0);
    }
    cr_expect(ids[0] == 0 && ids[1] == 1 && ids[2] == 0);
    ts_labels_close(labels);
}

Test(arrow, a_sum_past_64_bits_is_refused) {
    tseek_int128 sum = {(uint64_t)INT64_MIN, -1};
    tseek_column column = {.name = "total", .type = TSEEK_INT128, .values = &sum};
    ts_field field;
    tseek_error error;
    cr_assert_eq(ts_field_open(&field, &column, false, false, &error), TSEEK_OK);
    cr_assert(ts_vector_reserve(&field.vector, 2));
    cr_expect_eq(ts_field_append(&field, 1, &error), TSEEK_OK);
    sum.high = 0;
    cr_expect_eq(ts_field_append(&field, 1, &error), TSEEK_E_LIMIT);
    ts_field_release(&field);
}

static bool is_set(void *flag) {
    return *(bool *)flag;
}

Test(arrow, a_failure_is_told_and_stays) {
    bool stop = false;
    exported out =
        export_events(small_trace(), 0, (tseek_query){.cancelled = is_set, .context = &stop});
    stop = true;
    for (int attempt = 0; attempt < 2; attempt++, stop = false) {
        struct ArrowArray batch;
        cr_expect_eq(out.stream.get_next(&out.stream, &batch), ECANCELED);
        cr_expect_str_eq(out.stream.get_last_error(&out.stream), "cancelled");
    }
    release(&out);
}
