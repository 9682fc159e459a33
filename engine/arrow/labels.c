#include "engine/arrow/labels.h"

#include <stdlib.h>

enum { SIGHTING_BITS = 11, MOST_SHARED_BYTES = 256 << 10, BYTES_PER_LABEL = 32 };

/* Within one batch of a result, texts at the same place are equal. Later the place may be reused.
 */
typedef struct {
    tseek_text text;
    uint32_t id;
    uint64_t batch; /* 0: never seen */
} sighting;

struct ts_labels {
    ts_dictionary known; /* as valid UTF-8, since two texts may become one */
    ts_buffer repaired;
    uint64_t batch;
    sighting sightings[1 << SIGHTING_BITS];
};

ts_labels *ts_labels_open(void) {
    ts_labels *labels = calloc(1, sizeof *labels);
    if (labels)
        labels->known = ts_dictionary_make(NULL, SIZE_MAX); /* the stream bounds its size */
    return labels;
}

static tseek_status identify(ts_labels *labels, tseek_text text, sighting *seen,
                             tseek_error *error) {
    if (seen->batch && seen->text.bytes == text.bytes && seen->text.size == text.size) {
        tseek_text earlier;
        TS_TRY(ts_dictionary_text(&labels->known, seen->id, &earlier, error));
        seen->batch = labels->batch;
        if (ts_text_equal(earlier, text))
            return TSEEK_OK;
    }
    *seen = (sighting){.text = text, .batch = labels->batch};
    labels->repaired.size = 0;
    ts_put_utf8(&labels->repaired, text);
    TS_TRY(ts_buffer_status(&labels->repaired, error));
    return ts_dictionary_add(&labels->known, ts_buffer_text(&labels->repaired), &seen->id, error);
}

tseek_status ts_labels_encode(ts_labels *labels, const tseek_text *texts, const bool *present,
                              size_t rows, uint32_t *ids, tseek_error *error) {
    uint64_t batch = ++labels->batch;
    for (size_t row = 0; row < rows; row++) {
        if (present && !present[row])
            continue;
        tseek_text text = texts[row];
        uint64_t hash = ((uintptr_t)text.bytes + text.size) * 0x9e3779b97f4a7c15;
        sighting *seen = &labels->sightings[hash >> (64 - SIGHTING_BITS)];
        if (TS_UNLIKELY(seen->text.bytes != text.bytes || seen->text.size != text.size ||
                        seen->batch != batch))
            TS_TRY(identify(labels, text, seen, error));
        ids[row] = seen->id;
    }
    return TSEEK_OK;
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
        memset(labels->sightings, 0, sizeof labels->sightings);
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
