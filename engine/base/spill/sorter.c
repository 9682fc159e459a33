/* Each writer sorts cache-sized chunks into runs in one store, a run for each part. Reading merges
 * a part's runs. Records that never outgrew one chunk are read from where they are. */
#include "engine/base/spill/sorter.h"

#include "engine/base/spill/run_merge.h"

#include <pthread.h>

#define LEAST_CHUNK (64 * TS_KIB)
#define MOST_CHUNK (4 * TS_MIB)
#define READ_AHEAD (2 * TS_KIB)
#define ORDER_BYTES (2 * sizeof(ts_sort_entry)) /* that sorting takes for each entry */

/* In `entries`, the text follows the words and is padded to 8 bytes. */
typedef struct {
    ts_buffer entries;
    size_t count;
    TS_ARRAY(ts_sort_entry) order, spare;
    ts_run_writer sorted;
    char apart[64]; /* keeps writers off each other's cache lines */
} chunk;

struct ts_sorter {
    ts_sorter_shape shape;
    ts_entry_form form;
    size_t chunk_size;
    chunk *chunks;        /* NULL once all are added */
    pthread_mutex_t lock; /* over the store and the runs, while adding */
    ts_store store;
    ts_run_list runs[TS_MOST_SORTER_PARTS];
    ts_run_merge merge; /* for ts_sorter_next() */
    chunk *only_chunk;  /* or NULL; it serves in place of the merge */
    size_t given;       /* of its entries */
};

static inline ts_entry entry_in_chunk(const chunk *held, size_t offset) {
    const ts_entry_form *form = &held->sorted.form;
    const uint64_t *words = (const uint64_t *)(held->entries.data + offset);
    return (ts_entry){words,
                      {(const char *)(words + form->words), ts_entry_text_size(form, words)}};
}

static int compare_in_chunk(const void *context, size_t a, size_t b) {
    const chunk *held = context;
    return ts_entry_compare_rest(&held->sorted.form, entry_in_chunk(held, a),
                                 entry_in_chunk(held, b));
}

tseek_status ts_sorter_open(ts_sorter_shape shape, ts_sorter **out, tseek_error *error) {
    TS_ASSERT(shape.parts <= TS_MOST_SORTER_PARTS && (shape.parts <= 1 || shape.key_words));
    shape.writers = TS_MAX(shape.writers, 1);
    shape.parts = TS_MAX(shape.parts, 1);
    ts_sorter *sorter = *out = calloc(1, sizeof *sorter);
    if (!sorter)
        return ts_fail_memory(error);
    /* Half the budget holds runs. The rest serves the writers, then the merges; a chunk's size
     * counts what sorting it takes, but not the runs that are made of it. */
    size_t share = shape.budget / 3 / shape.writers;
    sorter->chunk_size = TS_MAX(LEAST_CHUNK, TS_MIN(share, MOST_CHUNK));
    sorter->shape = shape;
    sorter->form =
        (ts_entry_form){shape.record_size / 8 + shape.has_text, shape.key_words, shape.has_text};
    sorter->store = ts_store_make(shape.folder, shape.budget / 2);
    pthread_mutex_init(&sorter->lock, NULL);
    sorter->chunks = calloc(shape.writers, sizeof *sorter->chunks);
    if (!sorter->chunks) {
        ts_sorter_close(sorter);
        *out = NULL;
        return ts_fail_memory(error);
    }
    for (unsigned i = 0; i < shape.writers; i++)
        sorter->chunks[i].sorted.form = sorter->form;
    return TSEEK_OK;
}

static size_t padded(size_t size) {
    return size + -size % 8;
}

static bool sort_chunk(chunk *held) {
    const ts_entry_form form = held->sorted.form;
    if (!TS_RESERVE(&held->order, held->count) || !TS_RESERVE(&held->spare, held->count))
        return false;
    for (size_t i = 0, offset = 0, count = held->count; i < count; i++) {
        ts_entry next = entry_in_chunk(held, offset);
        __builtin_prefetch((const void *)((uintptr_t)next.words + READ_AHEAD));
        held->order.items[i] = ts_entry_rank(&form, &next, offset);
        offset += 8 * form.words + padded(next.text.size);
    }
    ts_sort_grouped_entries(held->order.items, held->spare.items, held->count,
                            (ts_tie_break){compare_in_chunk, held});
    return true;
}

/* Codes the entries from `next` to `end` of the chunk's order. */
static void write_run(chunk *held, const ts_sort_entry *next, const ts_sort_entry *end) {
    const uint8_t *bytes = held->entries.data;
    size_t last_word = 8 * (held->sorted.form.words - 1);
    ts_run_begin(&held->sorted);
    while (next < end) {
        const uint64_t *entries[TS_STRIPE_ENTRIES];
        size_t count = TS_MIN(TS_STRIPE_ENTRIES, (size_t)(end - next));
        for (size_t i = 0; i < count; i++)
            entries[i] = (const uint64_t *)(bytes + next[i].item);
        next += count;
        for (const ts_sort_entry *soon = next; soon < end && soon < next + count; soon++) {
            __builtin_prefetch(bytes + soon->item);
            __builtin_prefetch(bytes + soon->item + last_word);
        }
        ts_run_put(&held->sorted, entries, count);
    }
}

/* The first of the sorted entries that lies in a later part. */
static const ts_sort_entry *end_of_part(const ts_sort_entry *first, const ts_sort_entry *end,
                                        unsigned part) {
    while (first < end) {
        const ts_sort_entry *middle = first + (end - first) / 2;
        if (middle->major >> TS_SORTER_PART_SHIFT <= part)
            first = middle + 1;
        else
            end = middle;
    }
    return end;
}

/* `ends` says where in `bytes` each part's run ends. */
static tseek_status store_runs(ts_sorter *sorter, const ts_buffer *bytes, const size_t *ends,
                               tseek_error *error) {
    uint64_t base = sorter->store.size;
    TS_TRY(ts_store_append(&sorter->store, bytes->data, bytes->size, error));
    for (unsigned part = 0; part < sorter->shape.parts; part++) {
        ts_sorted_run added = {&sorter->store, base + (part ? ends[part - 1] : 0),
                               base + ends[part]};
        if (added.offset < added.end && !TS_PUSH(&sorter->runs[part], added))
            return ts_fail_memory(error);
    }
    return TSEEK_OK;
}

static tseek_status flush_chunk(ts_sorter *sorter, chunk *held, tseek_error *error) {
    if (!held->count)
        return TSEEK_OK;
    if (!sort_chunk(held))
        return ts_fail_memory(error);
    ts_buffer *bytes = &held->sorted.bytes;
    size_t ends[TS_MOST_SORTER_PARTS] = {0};
    const ts_sort_entry *first = held->order.items, *last = first + held->count;
    bytes->size = 0;
    for (unsigned part = 0; part < sorter->shape.parts; part++) {
        const ts_sort_entry *end =
            part + 1 < sorter->shape.parts ? end_of_part(first, last, part) : last;
        write_run(held, first, end);
        ends[part] = bytes->size;
        first = end;
    }
    TS_TRY(ts_buffer_status(bytes, error));
    held->entries.size = held->count = 0;
    pthread_mutex_lock(&sorter->lock);
    tseek_status status = store_runs(sorter, bytes, ends, error);
    pthread_mutex_unlock(&sorter->lock);
    return status;
}

/* Makes room for `count` entries of `size` bytes in all. */
static inline tseek_status add_entries(ts_sorter *sorter, unsigned writer, size_t count,
                                       size_t size, uint64_t **words, tseek_error *error) {
    chunk *held = &sorter->chunks[writer];
    if (TS_UNLIKELY(held->entries.size + size + held->count * ORDER_BYTES > sorter->chunk_size))
        TS_TRY(flush_chunk(sorter, held, error));
    if (!ts_buffer_reserve(&held->entries, size))
        return ts_fail_memory(error);
    *words = (uint64_t *)(held->entries.data + held->entries.size);
    held->entries.size += size;
    held->count += count;
    return TSEEK_OK;
}

tseek_status ts_sorter_add_blanks(ts_sorter *sorter, unsigned writer, size_t count, void **records,
                                  tseek_error *error) {
    TS_ASSERT(!sorter->shape.has_text);
    uint64_t *words;
    TS_TRY(add_entries(sorter, writer, count, count * sorter->shape.record_size, &words, error));
    *records = words;
    return TSEEK_OK;
}

tseek_status ts_sorter_add_text(ts_sorter *sorter, unsigned writer, const void *record,
                                tseek_text text, tseek_error *error) {
    uint64_t *words;
    size_t count = sorter->form.words, text_bytes = sorter->shape.has_text ? text.size : 0;
    TS_TRY(add_entries(sorter, writer, 1, 8 * count + padded(text_bytes), &words, error));
    if (sorter->shape.record_size)
        memcpy(words, record, sorter->shape.record_size);
    if (sorter->shape.has_text)
        words[count - 1] = text_bytes;
    if (text_bytes)
        memcpy(words + count, text.bytes, text_bytes);
    return TSEEK_OK;
}

tseek_status ts_sorter_add(ts_sorter *sorter, unsigned writer, const void *record,
                           tseek_error *error) {
    return ts_sorter_add_text(sorter, writer, record, (tseek_text){"", 0}, error);
}

static void release_chunks(ts_sorter *sorter) {
    for (unsigned i = 0; sorter->chunks && i < sorter->shape.writers; i++) {
        ts_buffer_release(&sorter->chunks[i].entries);
        ts_run_writer_release(&sorter->chunks[i].sorted);
        free(sorter->chunks[i].order.items);
        free(sorter->chunks[i].spare.items);
    }
    free(sorter->chunks);
    sorter->chunks = NULL;
}

tseek_status ts_sorter_finish(ts_sorter *sorter, tseek_error *error) {
    for (unsigned i = 0; i < sorter->shape.writers; i++)
        TS_TRY(flush_chunk(sorter, &sorter->chunks[i], error));
    release_chunks(sorter);
    return TSEEK_OK;
}

uint64_t ts_sorter_part_bytes(const ts_sorter *sorter, unsigned part) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < sorter->runs[part].count; i++)
        bytes += sorter->runs[part].items[i].end - sorter->runs[part].items[i].offset;
    return bytes;
}

tseek_status ts_sorter_read_part(ts_sorter *sorter, unsigned part, unsigned readers,
                                 ts_run_merge *merge, tseek_error *error) {
    TS_ASSERT(!sorter->chunks && part < sorter->shape.parts);
    *merge = (ts_run_merge){.form = sorter->form,
                            .budget = sorter->shape.budget / 2 / readers,
                            .folder = sorter->shape.folder};
    return ts_run_merge_start(merge, &sorter->runs[part], error);
}

/* The chunk that holds all records, if one does. */
static chunk *find_only_chunk(const ts_sorter *sorter) {
    chunk *found = NULL;
    for (chunk *held = sorter->chunks; held < sorter->chunks + sorter->shape.writers; held++) {
        if (held->count && (found || sorter->store.size))
            return NULL;
        found = held->count ? held : found;
    }
    return found;
}

static tseek_status begin_reading(ts_sorter *sorter, tseek_error *error) {
    TS_ASSERT(sorter->shape.parts == 1);
    chunk *only = find_only_chunk(sorter);
    if (only && !sort_chunk(only))
        return ts_fail_memory(error);
    if ((sorter->only_chunk = only))
        return TSEEK_OK;
    TS_TRY(ts_sorter_finish(sorter, error));
    return ts_sorter_read_part(sorter, 0, 1, &sorter->merge, error);
}

tseek_status ts_sorter_next(ts_sorter *sorter, const void **record, tseek_text *text,
                            tseek_error *error) {
    if (TS_UNLIKELY(sorter->chunks && !sorter->only_chunk))
        TS_TRY(begin_reading(sorter, error));
    const chunk *only = sorter->only_chunk;
    if (only && sorter->given == only->count)
        return TSEEK_END;
    tseek_status status = only ? TSEEK_OK : ts_run_merge_next(&sorter->merge, error);
    if (status != TSEEK_OK)
        return status;
    ts_entry next = only ? entry_in_chunk(only, only->order.items[sorter->given++].item)
                         : sorter->merge.leader->current;
    *record = next.words;
    if (text)
        *text = next.text;
    return TSEEK_OK;
}

void ts_sorter_close(ts_sorter *sorter) {
    if (!sorter)
        return;
    release_chunks(sorter);
    for (unsigned part = 0; part < sorter->shape.parts; part++)
        free(sorter->runs[part].items);
    ts_run_merge_release(&sorter->merge);
    ts_store_release(&sorter->store);
    pthread_mutex_destroy(&sorter->lock);
    free(sorter);
}
