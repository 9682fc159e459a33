#include "engine/arrow/labels.h"

#include <stdlib.h>

enum { PLACE_BITS = 13, PLACES = 1 << PLACE_BITS };
enum { MOST_SHARED_BYTES = 256 << 10, BYTES_PER_LABEL = 32 };

/* A text is known by where it lies, so that most are never read. */
typedef struct {
    const char *bytes;
    uint32_t extent; /* its size + 1; 0 in a free slot */
    uint32_t id;
} place;

struct ts_labels {
    ts_dictionary known; /* as valid UTF-8, since two texts may become one */
    ts_buffer repaired;
    size_t place_count;
    place places[PLACES];
};

ts_labels *ts_labels_open(void) {
    ts_labels *labels = calloc(1, sizeof *labels);
    if (labels)
        labels->known = ts_dictionary_make(NULL, SIZE_MAX); /* the stream bounds its size */
    return labels;
}

void ts_labels_forget_places(ts_labels *labels) {
    if (labels->place_count)
        memset(labels->places, 0, sizeof labels->places);
    labels->place_count = 0;
}

static size_t first_slot(tseek_text text) {
    return (uintptr_t)text.bytes * 0x9e3779b97f4a7c15 >> (64 - PLACE_BITS);
}

static bool holds(const place *slot, tseek_text text) {
    return slot->bytes == text.bytes && slot->extent == text.size + 1;
}

static __attribute__((noinline)) tseek_status identify(ts_labels *labels, tseek_text text,
                                                       uint32_t *id, tseek_error *error) {
    if (labels->place_count == PLACES / 2)
        ts_labels_forget_places(labels);
    size_t slot = first_slot(text);
    for (; labels->places[slot].extent; slot = (slot + 1) % PLACES) {
        *id = labels->places[slot].id;
        if (holds(&labels->places[slot], text))
            return TSEEK_OK;
    }
    labels->repaired.size = 0;
    ts_put_utf8(&labels->repaired, text);
    TS_TRY(ts_buffer_status(&labels->repaired, error));
    TS_TRY(ts_dictionary_add(&labels->known, ts_buffer_text(&labels->repaired), id, error));
    labels->places[slot] = (place){text.bytes, (uint32_t)text.size + 1, *id};
    labels->place_count++;
    return TSEEK_OK;
}

static TS_ALWAYS_INLINE tseek_status encode(ts_labels *labels, const tseek_text *texts,
                                            const bool *present, size_t rows, uint32_t *ids,
                                            tseek_error *error) {
    for (size_t row = 0; row < rows; row++) {
        if (present && !present[row])
            continue;
        const place *likely = &labels->places[first_slot(texts[row])];
        if (TS_LIKELY(holds(likely, texts[row])))
            ids[row] = likely->id;
        else
            TS_TRY(identify(labels, texts[row], &ids[row], error));
    }
    return TSEEK_OK;
}

tseek_status ts_labels_encode(ts_labels *labels, const tseek_text *texts, const bool *present,
                              size_t rows, uint32_t *ids, tseek_error *error) {
    return present ? encode(labels, texts, present, rows, ids, error)
                   : encode(labels, texts, NULL, rows, ids, error);
}

size_t ts_labels_size(const ts_labels *labels) {
    return labels->known.texts.size + (size_t)labels->known.count * BYTES_PER_LABEL;
}

static tseek_status list_known(ts_labels *labels, ts_vector *texts, tseek_error *error) {
    if (!ts_vector_reserve(texts, labels->known.count + 1))
        return ts_fail_memory(error);
    for (uint32_t id = 0; id < labels->known.count; id++) {
        tseek_text text;
        TS_TRY(ts_dictionary_text(&labels->known, id, &text, error));
        ts_put(&texts->bytes, text.bytes, text.size);
        ts_vector_end_text(texts, texts->count++);
    }
    return TSEEK_OK;
}

tseek_status ts_labels_export(ts_labels *labels, struct ArrowArray *out, tseek_error *error) {
    ts_vector texts = {.bits = 32, .is_text = true};
    tseek_status status = list_known(labels, &texts, error);
    if (status == TSEEK_OK)
        status = ts_vector_export(&texts, false, out, error);
    ts_vector_release(&texts);
    if (ts_labels_size(labels) > MOST_SHARED_BYTES) {
        ts_dictionary_release(&labels->known);
        ts_labels_forget_places(labels);
    }
    return status;
}

void ts_labels_close(ts_labels *labels) {
    if (!labels)
        return;
    ts_dictionary_release(&labels->known);
    ts_buffer_release(&labels->repaired);
    free(labels);
}
