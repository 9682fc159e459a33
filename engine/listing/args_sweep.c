/* The rows are sorted by their places, and each thread reads stretches of them into a buffer of its
 * own. A row that does not fit the budget is read when it is asked for. The more pages a sweep
 * touches, the more rows are wanted for the next, so that the cost of a page is shared by many. */
#include "engine/listing/args_sweep.h"

#include "engine/base/threads.h"
#include "engine/listing/keyed_words.h"
#include "engine/query/sweep.h"

enum { FIRST_ROWS = 1024, USUAL_ROWS = 16384, PAGE_BYTES_PER_ROW = 128 };
enum { LEAST_ROWS_TO_SWEEP = 32, LEAST_ROWS_PER_WORKER = 512, STRETCHES_PER_WORKER = 4 };
enum { PLACE_BITS = 22, ROWS_PER_CHECK = 128, PREFETCH_ROWS = 16 };
enum { BYTES_PER_ROW = sizeof(ts_held_row) + 2 * sizeof(uint64_t) };

typedef struct ts_args_reader {
    ts_block_loader loader;
    ts_buffer json, late_texts;
    ts_buffer texts; /* for each row that it has read, a text for each key */
    size_t rows_read;
} args_reader;

void ts_args_sweep_restart(ts_args_sweep *sweep) {
    for (unsigned i = 0; i < sweep->reader_count; i++) {
        ts_loader_begin_question(&sweep->readers[i].loader);
        ts_buffer_release(&sweep->readers[i].texts);
    }
    free(sweep->rows.items);
    free(sweep->words.items);
    memset(&sweep->rows, 0, sizeof sweep->rows);
    memset(&sweep->words, 0, sizeof sweep->words);
    sweep->rows_wanted = FIRST_ROWS;
}

void ts_args_sweep_release(ts_args_sweep *sweep) {
    ts_args_sweep_restart(sweep);
    for (unsigned i = 0; i < sweep->reader_count; i++) {
        ts_loader_release(&sweep->readers[i].loader);
        ts_buffer_release(&sweep->readers[i].json);
        ts_buffer_release(&sweep->readers[i].late_texts);
    }
    free(sweep->readers);
    free(sweep->keys.items);
}

/* The rows have the rest. */
static size_t text_budget(const ts_args_sweep *sweep) {
    return TS_MIN(sweep->budget / 4, INT32_MAX);
}

static tseek_status read_text(const ts_args_sweep *sweep, args_reader *reader, const ts_listed *row,
                              size_t key, tseek_text *json, tseek_error *error) {
    ts_block_loader *loader = &reader->loader;
    ts_loader_bind(loader, ts_listed_selection(sweep->plan, row), error);
    if (sweep->keys.items[key].bytes)
        return ts_read_event_arg(loader, &row->event, sweep->keys.items[key], &reader->json, json);
    reader->json.size = 0;
    TS_TRY(ts_put_event_args(loader, &row->event, &reader->json));
    *json = ts_buffer_text(&reader->json);
    return TSEEK_OK;
}

static tseek_status put_texts(const ts_args_sweep *sweep, args_reader *reader, const ts_listed *row,
                              ts_buffer *texts, tseek_error *error) {
    for (size_t key = 0; key < sweep->keys.count; key++) {
        tseek_text json;
        TS_TRY(read_text(sweep, reader, row, key, &json, error));
        ts_put_text(texts, json);
    }
    return ts_buffer_status(texts, error);
}

static tseek_status read_row(ts_args_sweep *sweep, unsigned worker, ts_held_row *row,
                             tseek_error *error) {
    args_reader *reader = &sweep->readers[worker];
    size_t offset = reader->texts.size;
    TS_TRY(put_texts(sweep, reader, &row->listed, &reader->texts, error));
    if (reader->texts.size > UINT32_MAX)
        return TSEEK_OK;
    row->reader = worker;
    row->offset = (uint32_t)offset;
    row->size = (uint32_t)(reader->texts.size - offset);
    reader->rows_read++;
    return TSEEK_OK;
}

typedef struct {
    ts_args_sweep *sweep;
    const uint64_t *words; /* with the rows' numbers, in the order of the files */
    size_t stretch, most_text;
    atomic_size_t next;
} sweeping;

static tseek_status read_stretches(void *shared, unsigned worker, tseek_error *error) {
    sweeping *job = shared;
    ts_args_sweep *sweep = job->sweep;
    const args_reader *reader = &sweep->readers[worker];
    size_t count = sweep->rows.count;
    for (size_t first; (first = atomic_fetch_add(&job->next, job->stretch)) < count;) {
        for (size_t i = first; i < TS_MIN(first + job->stretch, count); i++) {
            if (i % ROWS_PER_CHECK == 0)
                TS_TRY(ts_plan_check_cancelled(sweep->plan, error));
            if (reader->texts.size > job->most_text)
                return TSEEK_OK;
            const ts_held_row *later =
                &sweep->rows.items[(uint32_t)job->words[TS_MIN(i + PREFETCH_ROWS, count - 1)]];
            __builtin_prefetch(&later->listed.event.place);
            __builtin_prefetch(&later->listed.where);
            __builtin_prefetch(&later->reader);
            TS_TRY(read_row(sweep, worker, &sweep->rows.items[(uint32_t)job->words[i]], error));
        }
    }
    return TSEEK_OK;
}

/* Orders the rows by trace and, roughly, by place, and counts the pages that they lie on. */
static const uint64_t *sort_by_place(ts_args_sweep *sweep) {
    const ts_held_row *rows = sweep->rows.items;
    size_t count = sweep->rows.count;
    uint64_t least = UINT64_MAX, greatest = 0, *words = sweep->words.items;
    for (size_t i = 0; i < count; i++) {
        least = TS_MIN(least, rows[i].listed.event.place);
        greatest = TS_MAX(greatest, rows[i].listed.event.place);
    }
    unsigned trace_bits = ts_bit_length(sweep->plan->count - 1);
    unsigned all_bits = ts_bit_length(greatest - least);
    unsigned bits = TS_MIN(all_bits, TS_MIN(PLACE_BITS, 64 - TS_KEY_SHIFT - trace_bits));
    unsigned dropped = all_bits - bits;
    for (size_t i = 0; i < count; i++) {
        uint64_t trace = rows[i].listed.where >> TS_WHERE_SELECTION;
        uint64_t key = trace << bits | (rows[i].listed.event.place - least) >> dropped;
        words[i] = key << TS_KEY_SHIFT | i;
    }
    words = ts_sort_by_key(words, words + count, count, trace_bits + bits);
    unsigned within_page = TS_MIN(sweep->page_bits - TS_MIN(dropped, sweep->page_bits), bits);
    sweep->pages = 1;
    for (size_t i = 1; i < count; i++)
        sweep->pages += (words[i] ^ words[i - 1]) >> TS_KEY_SHIFT >> within_page != 0;
    return words;
}

static void choose_rows_wanted(ts_args_sweep *sweep) {
    size_t text_bytes = 0, rows_read = 0;
    for (unsigned i = 0; i < sweep->reader_count; i++) {
        text_bytes += sweep->readers[i].texts.size;
        rows_read += sweep->readers[i].rows_read;
    }
    /* The texts get some room to be longer than these were. */
    size_t most = TS_MIN((sweep->budget - text_budget(sweep)) / BYTES_PER_ROW,
                         text_budget(sweep) / 4 * 3 / (text_bytes / TS_MAX(rows_read, 1) + 1));
    size_t enough = TS_MAX((sweep->pages << sweep->page_bits) / PAGE_BYTES_PER_ROW, USUAL_ROWS);
    sweep->rows_wanted = TS_MIN(TS_MAX(TS_MIN(enough, most), LEAST_ROWS_TO_SWEEP), INT32_MAX);
}

static tseek_status open_readers(ts_args_sweep *sweep, tseek_error *error) {
    unsigned count = ts_sweep_workers(sweep->plan);
    if (!(sweep->readers = calloc(count, sizeof *sweep->readers)))
        return ts_fail_memory(error);
    for (sweep->reader_count = 0; sweep->reader_count < count; sweep->reader_count++)
        ts_loader_init(&sweep->readers[sweep->reader_count].loader, sweep->plan,
                       sweep->reader_count);
    return TSEEK_OK;
}

tseek_status ts_args_sweep_read(ts_args_sweep *sweep, tseek_error *error) {
    size_t count = sweep->rows.count;
    sweep->pages = 0;
    if (!sweep->readers)
        TS_TRY(open_readers(sweep, error));
    if (count < LEAST_ROWS_TO_SWEEP)
        return TSEEK_OK;
    if (!TS_RESERVE(&sweep->words, 2 * count))
        return ts_fail_memory(error);
    for (unsigned i = 0; i < sweep->reader_count; i++)
        sweep->readers[i].texts.size = sweep->readers[i].rows_read = 0;
    unsigned workers = 1 + (unsigned)TS_MIN(sweep->reader_count - 1, count / LEAST_ROWS_PER_WORKER);
    sweeping job = {.sweep = sweep,
                    .words = sort_by_place(sweep),
                    .stretch = count / workers / STRETCHES_PER_WORKER + 1,
                    .most_text = text_budget(sweep) / workers};
    TS_TRY(ts_parallel(workers, read_stretches, &job, error));
    choose_rows_wanted(sweep);
    return TSEEK_OK;
}

static const char *texts_of(const ts_args_sweep *sweep, const ts_held_row *row) {
    return (const char *)sweep->readers[row->reader].texts.data + row->offset;
}

tseek_status ts_args_sweep_texts(ts_args_sweep *sweep, size_t row, tseek_text *texts,
                                 tseek_error *error) {
    const ts_held_row *held = &sweep->rows.items[row];
    const ts_held_row *later =
        &sweep->rows.items[TS_MIN(row + PREFETCH_ROWS, sweep->rows.count - 1)];
    if (later->reader != TS_NONE)
        __builtin_prefetch(texts_of(sweep, later));
    if (held->reader != TS_NONE) {
        *texts = (tseek_text){texts_of(sweep, held), held->size};
        return TSEEK_OK;
    }
    ts_buffer *late = &sweep->readers->late_texts;
    late->size = 0;
    TS_TRY(put_texts(sweep, sweep->readers, &held->listed, late, error));
    *texts = ts_buffer_text(late);
    return TSEEK_OK;
}
