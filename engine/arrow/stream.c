/* tseek_export_arrow(): gathers a result's small batches into large ones that own their memory.
 *
 * Arrow's file format allows a column one dictionary. So before the first of several batches is
 * given out, each dictionary is filled with every label that may still come. A column whose labels
 * would not fit in memory is plain text instead. */
#include "engine/answers/result.h"
#include "engine/arrow/field.h"
#include "engine/arrow/vocabulary.h"
#include "engine/base/files/lost_pages.h"
#include "engine/base/threads.h"

#include <errno.h>

/* With the most rows, a column of 32-bit values fills a huge page. */
enum { MOST_ROWS = 1 << 19, MEMORY_PER_ROW = 512, GROWTH = 8 };

typedef struct {
    tseek_result *result;
    TS_ARRAY(ts_field) fields;
    size_t rows, capacity, most_rows, most_text; /* of a batch */
    tseek_status status;                         /* once it is not TSEEK_OK, it stays */
    bool has_all_labels;
    tseek_error cause, shown;
} exporter;

static int error_number(exporter *self, tseek_status status) {
    if (status >= 0)
        return 0;
    self->status = status;
    ts_buffer message = {0};
    ts_put_utf8(&message, ts_text_of(self->cause.message));
    tseek_text text = ts_buffer_text(&message);
    size_t size = TS_MIN(text.size, sizeof self->shown.message - 1);
    while (size < text.size && (text.bytes[size] & 0xc0) == 0x80)
        size--;
    ts_error_set(&self->shown, status, "%.*s", (int)size, text.bytes);
    ts_buffer_release(&message);
    return status == TSEEK_E_MEMORY ? ENOMEM : status == TSEEK_E_CANCELLED ? ECANCELED : EIO;
}

static void release_schema(struct ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    free(schema->children);
    schema->release = NULL;
}

static tseek_status describe(exporter *self, struct ArrowSchema *out) {
    size_t count = self->fields.count;
    struct ArrowSchema **children = calloc(count, sizeof(void *) + sizeof **children);
    if (!children)
        return ts_fail_memory(&self->cause);
    *out = (struct ArrowSchema){
        .format = "+s", .name = "", .children = children, .release = release_schema};
    for (size_t i = 0; i < count; i++) {
        children[out->n_children++] = (struct ArrowSchema *)(children + count) + i;
        TS_TRY(ts_field_describe(&self->fields.items[i], children[i], &self->cause));
    }
    return TSEEK_OK;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    out->release = NULL;
    tseek_status status = describe(stream->private_data, out);
    if (status < 0 && out->release)
        out->release(out);
    return error_number(stream->private_data, status);
}

static tseek_status reserve(exporter *self, tseek_error *error) {
    for (size_t i = 0; i < self->fields.count; i++)
        if (!ts_vector_reserve(&self->fields.items[i].vector, self->capacity))
            return ts_fail_memory(error);
    return TSEEK_OK;
}

static tseek_status gather(exporter *self, tseek_error *error) {
    for (size_t text = 0;
         self->rows + TS_RESULT_ROWS <= self->most_rows && text < self->most_text;) {
        size_t rows;
        self->status = tseek_next(self->result, &rows, NULL);
        if (self->status < 0)
            *error = self->result->error;
        if (self->status != TSEEK_OK)
            return self->status;
        if ((self->rows += rows) > self->capacity) {
            self->capacity = TS_MIN(self->rows * GROWTH, self->most_rows);
            TS_TRY(reserve(self, error));
        }
        text = 0;
        for (size_t i = 0; i < self->fields.count; i++) {
            ts_field *field = &self->fields.items[i];
            if (field->labels && !self->result->labels_stay)
                ts_labels_forget_places(field->labels);
            TS_TRY(ts_result_diagnose(self->result, ts_field_append(field, rows, error), error));
            text += field->vector.bytes.size;
        }
    }
    return TSEEK_OK;
}

static tseek_status gather_or_populate(void *shared, unsigned worker, tseek_error *error) {
    exporter *self = shared;
    if (!worker)
        return gather(self, error);
    for (size_t i = 0; i < self->fields.count; i++)
        ts_vector_populate(&self->fields.items[i].vector);
    return TSEEK_OK;
}

/* After a full batch another is likely, and a second thread has the kernel clear its pages. */
static tseek_status fill_fields(exporter *self) {
    bool was_full = self->capacity == MOST_ROWS && self->rows + TS_RESULT_ROWS > MOST_ROWS;
    self->rows = 0;
    if (self->status != TSEEK_OK)
        return self->status;
    TS_TRY(reserve(self, &self->cause));
    return ts_parallel(was_full && self->result->plan.threads > 1 ? 2 : 1, gather_or_populate, self,
                       &self->cause);
}

static tseek_status complete_dictionaries(exporter *self) {
    self->has_all_labels = true;
    for (size_t i = 0; i < self->fields.count; i++) {
        const ts_field *field = &self->fields.items[i];
        if (!field->labels)
            continue;
        tseek_status status =
            ts_vocabulary_add(&self->result->plan, field->source, field->labels, &self->cause);
        TS_TRY(ts_result_diagnose(self->result, status, &self->cause));
    }
    return TSEEK_OK;
}

static void release_batch(struct ArrowArray *batch) {
    for (int64_t i = 0; i < batch->n_children; i++)
        if (batch->children[i]->release)
            batch->children[i]->release(batch->children[i]);
    free(batch->children);
    batch->release = NULL;
}

static tseek_status next_batch(exporter *self, struct ArrowArray *out) {
    static const void *const no_validity[1];
    TS_TRY(fill_fields(self));
    size_t rows = self->rows, count = self->fields.count;
    if (!rows)
        return TSEEK_END;
    if (self->status != TSEEK_END && !self->has_all_labels)
        TS_TRY(complete_dictionaries(self));
    TS_TRY(ts_lost_pages_check(self->result->plan.trace->residency, &self->cause));
    struct ArrowArray **children = calloc(count, sizeof(void *) + sizeof **children);
    if (!children)
        return ts_fail_memory(&self->cause);
    *out = (struct ArrowArray){.length = (int64_t)rows,
                               .n_buffers = 1,
                               .buffers = (const void **)no_validity,
                               .children = children,
                               .release = release_batch};
    for (size_t i = 0; i < count; i++) {
        children[out->n_children++] = (struct ArrowArray *)(children + count) + i;
        TS_TRY(ts_field_export(&self->fields.items[i], children[i], &self->cause));
    }
    return TSEEK_OK;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    out->release = NULL;
    tseek_status status = next_batch(stream->private_data, out);
    if (status < 0 && out->release)
        out->release(out);
    return error_number(stream->private_data, status);
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    const exporter *self = stream->private_data;
    return self->status < 0 ? self->shown.message : NULL;
}

static void release_stream(struct ArrowArrayStream *stream) {
    exporter *self = stream->private_data;
    for (size_t i = 0; i < self->fields.count; i++)
        ts_field_release(&self->fields.items[i]);
    free(self->fields.items);
    tseek_result_close(self->result);
    free(self);
    stream->release = NULL;
}

static tseek_status add_fields(exporter *self, bool the_rest, tseek_error *error) {
    const tseek_column *column;
    for (size_t i = 0; (column = tseek_column_at(self->result, i)); i++) {
        if (the_rest && column->type != TSEEK_MIXED)
            continue;
        if (!TS_RESERVE(&self->fields, self->fields.count + 1))
            return ts_fail_memory(error);
        bool is_dictionary;
        tseek_status status =
            ts_vocabulary_fits(&self->result->plan, column, &is_dictionary, error);
        TS_TRY(ts_result_diagnose(self->result, status, error));
        TS_TRY(ts_field_open(&self->fields.items[self->fields.count++], column, the_rest,
                             is_dictionary, error));
        if (is_dictionary)
            TS_TRY(ts_field_ask_for_keys(&self->fields.items[self->fields.count - 1], self->result,
                                         error));
        unsigned types;
        TS_TRY(ts_arg_types_of_column(self->result, column, &types, error));
        ts_field_narrow_json(&self->fields.items[self->fields.count - 1], types);
    }
    return TSEEK_OK;
}

tseek_status tseek_export_arrow(tseek_result *result, struct ArrowArrayStream *stream,
                                tseek_error **error) {
    tseek_error cause;
    exporter *self = calloc(1, sizeof *self);
    *stream = (struct ArrowArrayStream){0};
    if (!self) {
        tseek_result_close(result);
        return ts_error_export(ts_fail_memory(&cause), &cause, error);
    }
    size_t memory = result->plan.trace->settings.memory;
    self->result = result;
    self->most_rows = TS_MAX(TS_MIN(memory / MEMORY_PER_ROW, MOST_ROWS), TS_RESULT_ROWS);
    self->most_text = TS_MIN(ts_share_of(memory, TS_SHARE_ARROW_TEXT), 256 * TS_MIB);
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, self};
    tseek_status status = add_fields(self, false, &cause);
    if (status == TSEEK_OK)
        status = add_fields(self, true, &cause);
    if (status < 0)
        release_stream(stream);
    return ts_error_export(status, &cause, error);
}
