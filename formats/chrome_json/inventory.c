/* The inventory is what the workers have met besides events: tracks, names, and the places of what
 * a slice may copy. It goes through a sorter, and then labels the tracks and makes the saved data.
 * Names may stand anywhere in the file and the last one wins, so tracks are labelled at the end.
 * A file may name millions of threads that have no events. A Bloom filter of the subjects that
 * tracks will ask for keeps those out of the table of names. */
#include "formats/chrome_json/scan.h"

#include "engine/base/spill/dictionary.h"
#include "engine/base/text.h"
#include "formats/chrome_json/number.h"
#include "formats/chrome_json/stack_tables.h"

#define SAVED_BYTES_AT_ONCE (64 * TS_KIB)

typedef struct {
    uint64_t offset, size;
} name_range;

typedef struct {
    uint8_t *wanted; /* a bit for the hash of each subject that may be asked for */
    size_t wanted_bits;
    ts_dictionary subjects;
    ts_store ranges; /* for each subject, where its last name lies in `names` */
    ts_store names;
    ts_buffer subject, name, label;
    tseek_error *error;
} name_table;

tseek_status ts_chrome_inventory_open(chrome_scan *shared, size_t budget, tseek_error *error) {
    ts_sorter_shape shape = {.record_size = sizeof(chrome_inventory_item),
                             .key_words = 2,
                             .has_text = true,
                             .writers = shared->worker_count,
                             .budget = budget,
                             .folder = ts_scan_spill_folder(shared->scan)};
    return ts_sorter_open(shape, &shared->inventory, error);
}

tseek_status ts_chrome_add_to_inventory(chrome_worker *worker, chrome_inventory_item item,
                                        tseek_text text) {
    return ts_sorter_add_text(worker->shared->inventory, worker->number, &item, text,
                              worker->reading->error);
}

tseek_status ts_chrome_list_table_row(chrome_worker *worker, unsigned kind, uint64_t key,
                                      uint64_t value) {
    return ts_chrome_add_to_inventory(
        worker, (chrome_inventory_item){.kind = kind, .row_key = key, .row_value = value},
        ts_text_of(""));
}

static tseek_text pid_in(tseek_text key) {
    return ts_text_before(key, '/');
}

/* A track of samples is described as its thread is. This gives that key, or else the track's own.
 */
static tseek_text described_key(tseek_text key) {
    size_t suffix_size = strlen(CHROME_SAMPLES_SUFFIX);
    bool holds_samples = key.size >= pid_in(key).size + 1 + suffix_size &&
                         ts_text_ends_with(key, CHROME_SAMPLES_SUFFIX);
    return (tseek_text){key.bytes, key.size - (holds_samples ? suffix_size : 0)};
}

/* Valid until the next call. */
static tseek_text spell_subject(name_table *table, tseek_text head, const char *middle,
                                tseek_text tail) {
    table->subject.size = 0;
    ts_put(&table->subject, head.bytes, head.size);
    ts_put_string(&table->subject, middle);
    ts_put(&table->subject, tail.bytes, tail.size);
    return ts_buffer_text(&table->subject);
}

static size_t bit_of(const name_table *table, tseek_text subject) {
    return ts_hash(subject, 0) % table->wanted_bits;
}

static bool may_be_wanted(const name_table *table, tseek_text subject) {
    size_t bit = bit_of(table, subject);
    return table->wanted[bit / 8] >> bit % 8 & 1;
}

static void want(name_table *table, tseek_text head, const char *middle, tseek_text tail) {
    size_t bit = bit_of(table, spell_subject(table, head, middle, tail));
    table->wanted[bit / 8] |= (uint8_t)(1 << bit % 8);
}

/* These are the subjects that describe_track() asks for. */
static void want_subjects_of(name_table *table, tseek_text key) {
    tseek_text pid = pid_in(key), tid = ts_text_after(key, pid.size + 1), none = ts_text_of("");
    want(table, pid, "/", tid);
    want(table, tid, "/", tid);
    want(table, key, CHROME_SORT_INDEX, none);
    want(table, pid, CHROME_SORT_INDEX, none);
    want(table, pid, CHROME_PROCESS_NAME, none);
    want(table, pid, CHROME_PROCESS_LABELS, none);
}

static tseek_status learn_name(name_table *table, tseek_text text, size_t subject_size) {
    tseek_text subject = {text.bytes, subject_size}, name = ts_text_after(text, subject_size);
    if (!may_be_wanted(table, subject))
        return TSEEK_OK;
    uint32_t id;
    name_range range = {table->names.size, name.size};
    TS_TRY(ts_dictionary_add(&table->subjects, subject, &id, table->error));
    TS_TRY(ts_store_append(&table->names, name.bytes, name.size, table->error));
    return id * sizeof range < table->ranges.size
               ? ts_store_write(&table->ranges, id * sizeof range, &range, sizeof range,
                                table->error)
               : ts_store_append(&table->ranges, &range, sizeof range, table->error);
}

/* The name of the subject that the three parts spell, or an empty text. Valid until the next. */
static tseek_status find_name(name_table *table, tseek_text head, const char *middle,
                              tseek_text tail, tseek_text *name) {
    tseek_text subject = spell_subject(table, head, middle, tail);
    TS_TRY(ts_buffer_status(&table->subject, table->error));
    TS_ASSERT(may_be_wanted(table, subject));
    uint32_t id;
    name_range range;
    *name = ts_text_of("");
    TS_TRY(ts_dictionary_find(&table->subjects, subject, &id, table->error));
    if (id == TS_NONE)
        return TSEEK_OK;
    TS_TRY(ts_store_read(&table->ranges, id * sizeof range, &range, sizeof range, table->error));
    if (!ts_buffer_reserve(&table->name, range.size))
        return ts_fail_memory(table->error);
    *name = (tseek_text){(const char *)table->name.data, range.size};
    return ts_store_read(&table->names, range.offset, table->name.data, range.size, table->error);
}

static void put_space(ts_buffer *label) {
    if (label->size && label->data[label->size - 1] != ' ')
        ts_put_byte(label, ' ');
}

static tseek_status put_thread_name(name_table *table, tseek_text pid, tseek_text tid) {
    tseek_text name;
    TS_TRY(find_name(table, pid, "/", tid, &name));
    if (!name.size)
        TS_TRY(find_name(table, tid, "/", tid, &name));
    if (name.size)
        ts_put(&table->label, name.bytes, name.size);
    else
        ts_chrome_put_unescaped(&table->label, tid);
    return TSEEK_OK;
}

/* `purpose` is the rest of the key: "counters" or "async/CAT". */
static tseek_status put_process_name(name_table *table, tseek_text pid, tseek_text purpose) {
    tseek_text name;
    TS_TRY(find_name(table, pid, CHROME_PROCESS_NAME, ts_text_of(""), &name));
    ts_put(&table->label, name.bytes, name.size);
    put_space(&table->label);
    ts_chrome_put_unescaped(&table->label, purpose);
    return TSEEK_OK;
}

static tseek_status make_label(name_table *table, tseek_text key) {
    tseek_text pid = pid_in(key), labels;
    tseek_text rest = {key.bytes + pid.size + 1, key.size - pid.size - 1};
    table->label.size = 0;
    TS_TRY(rest.size && rest.bytes[0] == '/'
               ? put_process_name(table, pid, (tseek_text){rest.bytes + 1, rest.size - 1})
               : put_thread_name(table, pid, rest));
    TS_TRY(find_name(table, pid, CHROME_PROCESS_LABELS, ts_text_of(""), &labels));
    if (labels.size) {
        put_space(&table->label);
        ts_put_byte(&table->label, '(');
        ts_put(&table->label, labels.bytes, labels.size);
        ts_put_byte(&table->label, ')');
    }
    return ts_buffer_status(&table->label, table->error);
}

static tseek_status find_sort_index(name_table *table, tseek_text subject, int64_t *sort_index) {
    tseek_text number;
    TS_TRY(find_name(table, subject, CHROME_SORT_INDEX, ts_text_of(""), &number));
    if (!ts_chrome_scaled(number, 0, sort_index))
        *sort_index = 0;
    return TSEEK_OK;
}

static tseek_status describe_track(chrome_scan *shared, name_table *table, uint32_t track,
                                   tseek_text key) {
    bool holds_samples = described_key(key).size < key.size;
    key = described_key(key);
    TS_TRY(make_label(table, key));
    if (holds_samples)
        ts_put_string(&table->label, " samples");
    TS_TRY(ts_scan_label(shared->scan, track, ts_buffer_text(&table->label)));
    if (shared->is_from_clang &&
        shared->track_marks[track] == (CHROME_TRACK_LISTED | CHROME_TRACK_HAS_TOTAL))
        ts_scan_flag_track(shared->scan, track, TS_TRACK_SUMMARY);

    ts_process_facts process;
    int64_t sort_index;
    table->label.size = 0;
    ts_chrome_put_unescaped(&table->label, pid_in(key));
    TS_TRY(ts_buffer_status(&table->label, table->error));
    process.key = ts_buffer_text(&table->label);
    TS_TRY(find_sort_index(table, key, &sort_index));
    TS_TRY(find_sort_index(table, pid_in(key), &process.sort_index));
    TS_TRY(find_name(table, pid_in(key), CHROME_PROCESS_NAME, ts_text_of(""), &process.name));
    if (!process.name.size)
        process.name.bytes = NULL;
    return ts_scan_process(shared->scan, track, sort_index, &process);
}

static tseek_status move_to_store(ts_buffer *bytes, ts_store *store, tseek_error *error) {
    TS_TRY(ts_buffer_status(bytes, error));
    TS_TRY(ts_store_append(store, bytes->data, bytes->size, error));
    bytes->size = 0;
    return TSEEK_OK;
}

/* The saved data is written to `saved`, and moved from there to `store` a little at a time. */
static tseek_status read_items(chrome_worker *worker, name_table *table, ts_buffer *saved,
                               ts_store *store) {
    ts_scan *scan = worker->shared->scan;
    const void *record;
    tseek_text text;
    tseek_status status;
    size_t record_offsets = 0;
    chrome_table_writer tables = {.saved = saved};
    ts_put_signed_varint(saved, worker->shared->clock.shift);
    while (!(status = ts_sorter_next(worker->shared->inventory, &record, &text, table->error))) {
        const chrome_inventory_item *item = record;
        if (saved->size >= SAVED_BYTES_AT_ONCE)
            TS_TRY(move_to_store(saved, store, table->error));
        if (item->kind == CHROME_ITEM_COMING_TRACK) {
            want_subjects_of(table, described_key(text));
        } else if (item->kind == CHROME_ITEM_NAME) {
            TS_TRY(learn_name(table, text, item->subject_size));
        } else if (item->kind == CHROME_ITEM_TRACK) {
            TS_TRY(describe_track(worker->shared, table, (uint32_t)item->track, text));
        } else if (item->kind == CHROME_ITEM_FRAME || item->kind == CHROME_ITEM_NODE) {
            chrome_table kind =
                item->kind == CHROME_ITEM_FRAME ? CHROME_FRAME_TABLE : CHROME_NODE_TABLE;
            ts_chrome_put_table_row(&tables, kind, item->row_key, item->row_value);
        } else if (chrome_is_zone(item->kind) || ++record_offsets <= CHROME_MAX_RECORD_OFFSETS) {
            chrome_put_record_offset(saved,
                                     &(chrome_record_offset){item->kind, item->offset, item->size,
                                                             item->earliest, item->latest});
        } else {
            return ts_fail_at(worker->reading, TSEEK_E_LIMIT, 0, item->offset,
                              "more than %d metadata records and top-level members",
                              CHROME_MAX_RECORD_OFFSETS);
        }
    }
    TS_TRY(status);
    ts_chrome_finish_tables(&tables);
    TS_TRY(move_to_store(saved, store, table->error));
    return ts_scan_save_store(scan, store);
}

tseek_status ts_chrome_read_inventory(chrome_worker *worker, size_t budget) {
    const char *folder = ts_scan_spill_folder(worker->shared->scan);
    /* The budget may exceed the machine's memory, and 16 MiB of bits are ample for TS_MAX_TRACKS.
     */
    size_t wanted_bytes = TS_MIN(budget / 32, 16 * TS_MIB);
    name_table table = {.wanted = calloc(wanted_bytes, 1),
                        .wanted_bits = 8 * wanted_bytes,
                        .subjects = ts_dictionary_make(folder, budget / 32 * 15),
                        .ranges = ts_store_make(folder, budget / 8),
                        .names = ts_store_make(folder, budget / 8),
                        .error = worker->reading->error};
    ts_buffer saved = {0};
    ts_store store = ts_store_make(folder, budget / 4);
    tseek_status status =
        table.wanted ? read_items(worker, &table, &saved, &store) : ts_fail_memory(table.error);
    ts_store_release(&store);
    ts_buffer_release(&saved);
    free(table.wanted);
    ts_dictionary_release(&table.subjects);
    ts_store_release(&table.ranges);
    ts_buffer_release(&table.name);
    ts_store_release(&table.names);
    ts_buffer_release(&table.subject);
    ts_buffer_release(&table.label);
    return status;
}
