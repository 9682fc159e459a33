/* A stack needs frames that may come anywhere in the file. So the scan only records where each
 * thing with a stack is, and one worker reads them afterwards. The sorter gives them in the order
 * that they need: the tables of frames, what refers to those, and then each V8 profile's records
 * together, in order of time. */
#include "formats/chrome_json/scan.h"

#include "engine/base/text.h"
#include "formats/chrome_json/call_tree.h"
#include "formats/chrome_json/number.h"
#include "formats/chrome_json/stack_tables.h"
#include "formats/chrome_json/v8_profile.h"

enum { ITEMS_PER_CHECK = 1 << 16 };

typedef enum {
    FRAME_TABLE,
    SAMPLE_LIST,
    RECORD_WITH_STACK,
    PROFILE_FILE,
    PROFILE_INSTANT,
    PROFILE_RECORD, /* a `Profile` or a `ProfileChunk` */
} deferred_kind;

/* The text of one that belongs to a profile is its chrome_profile_chunk. */
typedef struct {
    uint64_t kind;
    uint64_t profile[2]; /* a hash of the pid and id */
    uint64_t time_key, is_chunk, offset;
    uint64_t size; /* of a table or list */
    int64_t start; /* of a profile */
} deferred;

enum { DEFERRED_KEY_WORDS = 6 };

/* ---- During the scan ---- */

tseek_status ts_chrome_deferred_open(chrome_scan *shared, size_t budget, tseek_error *error) {
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(deferred),
                                            .key_words = DEFERRED_KEY_WORDS,
                                            .has_text = true,
                                            .writers = shared->worker_count,
                                            .budget = budget,
                                            .folder = ts_scan_spill_folder(shared->scan)},
                          &shared->deferred, error);
}

static tseek_status defer(chrome_worker *worker, deferred item, const chrome_profile_chunk *chunk) {
    tseek_text text = chunk ? (tseek_text){(const char *)chunk, sizeof *chunk} : ts_text_of("");
    return ts_sorter_add_text(worker->shared->deferred, worker->number, &item, text,
                              worker->reading->error);
}

tseek_status ts_chrome_defer_stack(chrome_worker *worker, uint64_t offset) {
    return defer(worker, (deferred){.kind = RECORD_WITH_STACK, .offset = offset}, NULL);
}

tseek_status ts_chrome_defer_frames(chrome_worker *worker, chrome_range table) {
    return defer(worker,
                 (deferred){.kind = FRAME_TABLE, .offset = table.offset, .size = table.size}, NULL);
}

tseek_status ts_chrome_defer_samples(chrome_worker *worker, chrome_range list) {
    return defer(worker, (deferred){.kind = SAMPLE_LIST, .offset = list.offset, .size = list.size},
                 NULL);
}

/* Leaves *start as it is if the value is no time. */
static void read_start(const chrome_worker *worker, tseek_text value, int64_t *start) {
    int64_t time;
    if (ts_chrome_microseconds(value, &time) &&
        !__builtin_add_overflow(time, worker->shared->clock.shift, &time))
        *start = time;
}

static chrome_range list_in(const chrome_record *record, uint64_t offset, tseek_text object,
                            const char *name) {
    tseek_text list = ts_chrome_member(object, name);
    if (!chrome_is_array(list))
        return (chrome_range){0};
    return (chrome_range){offset + (uint64_t)((const uint8_t *)list.bytes - record->text),
                          list.size};
}

static tseek_status hash_profile_id(chrome_worker *worker, const chrome_record *record,
                                    uint64_t hash[2]) {
    bool local;
    worker->text.size = 0;
    ts_chrome_put_pid(&worker->text, &worker->spare, record);
    ts_put_byte(&worker->text, '/');
    ts_chrome_put_identifier(&worker->text, ts_chrome_id(record, &local));
    hash[0] = ts_hash(ts_buffer_text(&worker->text), 0);
    hash[1] = ts_hash(ts_buffer_text(&worker->text), 1);
    return chrome_text_status(worker);
}

tseek_status ts_chrome_defer_profile_record(chrome_worker *worker, const chrome_record *record,
                                            const ts_event *event, bool *is_part) {
    tseek_text name = chrome_string(record, CHROME_NAME, &worker->spare);
    bool is_instant = event->kind == TS_INSTANT;
    bool is_chunk = !is_instant && ts_text_equal(name, ts_text_of("ProfileChunk"));
    *is_part = is_chunk || ts_text_equal(name, ts_text_of(is_instant ? "CpuProfile" : "Profile"));
    if (!*is_part)
        return TSEEK_OK;
    tseek_text data = ts_chrome_member(chrome_value(record, CHROME_ARGS), "data");
    tseek_text profile = ts_chrome_member(data, "cpuProfile");
    tseek_text with_times = is_instant ? profile : data;
    deferred item = {.kind = is_instant ? PROFILE_INSTANT : PROFILE_RECORD,
                     .time_key = ts_key_of_signed(event->start),
                     .is_chunk = is_chunk,
                     .offset = event->place,
                     .start = event->start};
    if (!is_chunk)
        read_start(worker, ts_chrome_member(with_times, "startTime"), &item.start);
    TS_TRY(hash_profile_id(worker, record, item.profile));
    chrome_profile_chunk chunk = {{
        [CHROME_PROFILE_NODES] = list_in(record, item.offset, profile, "nodes"),
        [CHROME_PROFILE_SAMPLES] = list_in(record, item.offset, profile, "samples"),
        [CHROME_PROFILE_DELTAS] = list_in(record, item.offset, with_times, "timeDeltas"),
        [CHROME_PROFILE_DURATIONS] = list_in(record, item.offset, with_times, "durations"),
    }};
    return defer(worker, item, &chunk);
}

tseek_status ts_chrome_defer_profile_file(chrome_worker *worker, const chrome_item *item) {
    static const ts_warning warning_cut_short = {
        "cut_short", "the profile is malformed or cut short here, so samples may be missing", true};
    enum { MOST_TIME_BYTES = 128 };
    const chrome_profile_ranges *ranges = &item->profile;
    deferred file = {.kind = PROFILE_FILE, .offset = item->offset};
    if (item->find == CHROME_CUT_PROFILE)
        ts_warn(worker->reading, &warning_cut_short, 0, item->offset + item->size, 1);
    if (ranges->start_time.size && ranges->start_time.size <= MOST_TIME_BYTES) {
        ts_cursor time;
        TS_TRY(ts_view(worker->reading, 1, 0, ranges->start_time.offset, ranges->start_time.size,
                       &time));
        read_start(worker, ts_cursor_text(time), &file.start);
    }
    worker->shared->has_profile_file = true;
    return defer(worker, file,
                 &(chrome_profile_chunk){{ranges->nodes, ranges->samples, ranges->time_deltas}});
}

/* ---- After it ---- */

typedef struct {
    chrome_worker *worker;
    size_t tree_budget; /* for the frames, and then for one profile at a time */
    chrome_call_tree frames;
    chrome_list_reader list;
    chrome_profile profile; /* that is being put together */
    deferred last_part;
} stack_reader;

static tseek_status add_frame(stack_reader *in, uint32_t number, tseek_text frame,
                              uint64_t offset) {
    ts_buffer *name = &in->worker->text;
    tseek_text written = ts_chrome_member(frame, "name"),
               parent = ts_chrome_member(frame, "parent");
    uint32_t parent_number = TS_NONE;
    name->size = 0;
    if (ts_chrome_is_scalar(written))
        ts_chrome_put_identifier(name, written);
    TS_TRY(chrome_text_status(in->worker));
    TS_TRY(ts_chrome_tree_define(&in->frames, number, offset, ts_buffer_text(name)));
    if (ts_chrome_is_scalar(parent))
        TS_TRY(ts_chrome_tree_number(&in->frames, parent, &parent_number));
    return ts_chrome_tree_link(&in->frames, number, parent_number);
}

/* A frame is an object after a key, so an entry with no value cannot put the rest out of step. */
static tseek_status read_frame_table(stack_reader *in) {
    uint32_t number = TS_NONE;
    tseek_text entry;
    uint64_t offset;
    tseek_status status;
    while ((status = ts_chrome_list_next(&in->list, &entry, &offset)) == TSEEK_OK) {
        if (number != TS_NONE && chrome_is_object(entry))
            TS_TRY(add_frame(in, number, entry, offset));
        number = TS_NONE;
        if (chrome_is_string(entry))
            TS_TRY(ts_chrome_tree_number(&in->frames, entry, &number));
    }
    return status < 0 ? status : TSEEK_OK;
}

/* Lists the frames for the saved data, and leaves the tree empty. */
static tseek_status finish_frames(stack_reader *in) {
    for (uint32_t number = 0; number < in->frames.ids.count; number++) {
        chrome_node frame;
        tseek_text id;
        TS_TRY(ts_chrome_tree_read(&in->frames, number, &frame));
        TS_TRY(ts_dictionary_text(&in->frames.ids, number, &id, in->list.reading->error));
        if (frame.offset != CHROME_UNKNOWN_NODE)
            TS_TRY(ts_chrome_list_table_row(in->worker, CHROME_ITEM_FRAME, ts_chrome_frame_key(id),
                                            frame.offset));
    }
    ts_chrome_tree_release(&in->frames);
    in->frames = (chrome_call_tree){0};
    return TSEEK_OK;
}

static tseek_status resolve(stack_reader *in, const chrome_record *record, ts_event *event) {
    tseek_text id = chrome_value(record, CHROME_SF), list = chrome_value(record, CHROME_STACK);
    uint64_t frame_offset;
    if (!ts_chrome_is_scalar(id) && chrome_is_array(list))
        return ts_chrome_tree_resolve_list(&in->frames, list, event);
    return ts_chrome_tree_resolve(&in->frames, id, event, &frame_offset);
}

static tseek_status add_sample(stack_reader *in, const chrome_record *record, uint64_t offset) {
    chrome_worker *worker = in->worker;
    ts_event sample = {.place = offset};
    if (!ts_chrome_start(record, worker->shared->clock.shift, &worker->spare, &sample.start)) {
        ts_warn(worker->reading, &ts_chrome_warning_invalid, 0, offset, 1);
        return TSEEK_OK;
    }
    TS_TRY(ts_chrome_find_cat(worker, record, &sample.cat));
    TS_TRY(ts_chrome_track(worker, record, CHROME_SAMPLES, TS_NONE, &sample.track));
    TS_TRY(resolve(in, record, &sample));
    return ts_chrome_add_sample(worker, sample, chrome_value(record, CHROME_DUR));
}

static tseek_status read_sample_list(stack_reader *in) {
    chrome_worker *worker = in->worker;
    tseek_text entry;
    uint64_t offset;
    tseek_status status;
    for (uint64_t count = 1; (status = ts_chrome_list_next(&in->list, &entry, &offset)) == TSEEK_OK;
         count++) {
        chrome_record record;
        if (!chrome_is_object(entry) ||
            ts_chrome_parse(&worker->shared->walk.parser, (const uint8_t *)entry.bytes, entry.size,
                            true, &record) != CHROME_WHOLE) {
            ts_warn(worker->reading, &ts_chrome_warning_invalid, 0, offset, 1);
        } else if (record.present) {
            ts_chrome_report_flaws(worker->reading,
                                   (chrome_flaws){.decimal_commas = record.decimal_commas}, offset);
            TS_TRY(add_sample(in, &record, offset));
        }
        if (count % ITEMS_PER_CHECK == 0)
            TS_TRY(ts_scan_progress(worker->shared->scan, worker->reading, offset));
    }
    return status < 0 ? status : TSEEK_OK;
}

/* The stack of any other event is resolved only so that what is wrong with it is reported. */
static tseek_status read_record(stack_reader *in, uint64_t offset) {
    chrome_record record;
    TS_TRY(ts_chrome_record_at(in->worker->reading, 0, offset, &record));
    if (chrome_phase(&record, &in->worker->spare) == 'P')
        return add_sample(in, &record, offset);
    if (!ts_chrome_is_scalar(chrome_value(&record, CHROME_SF)))
        return TSEEK_OK;
    return resolve(in, &record, &(ts_event){.place = offset});
}

/* No item that needs the frames comes after a profile. */
static tseek_status finish_profile(stack_reader *in) {
    TS_TRY(finish_frames(in));
    if (in->profile.chunks.size)
        TS_TRY(ts_chrome_read_profile(in->worker, &in->profile, in->tree_budget));
    ts_store_release(&in->profile.chunks);
    in->profile.has_start = false;
    return TSEEK_OK;
}

/* An id may be used again, so a second `Profile` record begins another profile. */
static tseek_status add_profile_part(stack_reader *in, const deferred *part, tseek_text chunk) {
    chrome_profile *profile = &in->profile;
    /* A slice has the selected samples of such an instant in a profile of its own. */
    if (part->kind == PROFILE_INSTANT && in->worker->shared->is_slice)
        return TSEEK_OK;
    bool has_same_id = part->kind == PROFILE_RECORD && in->last_part.kind == PROFILE_RECORD &&
                       memcmp(part->profile, in->last_part.profile, sizeof part->profile) == 0;
    if (!has_same_id || (profile->has_start && !part->is_chunk)) {
        TS_TRY(finish_profile(in));
        profile->offset = part->offset;
    }
    in->last_part = *part;
    if (!part->is_chunk) {
        profile->has_start = true;
        profile->start = part->start;
        profile->thread_record = part->kind == PROFILE_FILE ? TS_NO_OFFSET : part->offset;
    }
    return ts_store_append(&profile->chunks, chunk.bytes, chunk.size, in->list.reading->error);
}

static tseek_status read_item(stack_reader *in, const deferred *item, tseek_text text) {
    if (item->kind == RECORD_WITH_STACK)
        return read_record(in, item->offset);
    if (item->kind > RECORD_WITH_STACK)
        return add_profile_part(in, item, text);
    ts_chrome_list_start(&in->list, (chrome_range){item->offset, item->size});
    return item->kind == FRAME_TABLE ? read_frame_table(in) : read_sample_list(in);
}

static tseek_status read_items(stack_reader *in) {
    chrome_scan *shared = in->worker->shared;
    const void *record;
    tseek_text text;
    tseek_status status;
    for (uint64_t count = 1;
         !(status = ts_sorter_next(shared->deferred, &record, &text, in->list.reading->error));
         count++) {
        const deferred *item = record;
        TS_TRY(read_item(in, item, text));
        if (count % ITEMS_PER_CHECK == 0)
            TS_TRY(ts_scan_progress(shared->scan, in->worker->reading, item->offset));
    }
    TS_TRY(status);
    return finish_profile(in);
}

tseek_status ts_chrome_read_deferred(chrome_worker *worker, size_t budget) {
    ts_scan *scan = worker->shared->scan;
    stack_reader in = {.worker = worker,
                       .tree_budget = budget / 16 * 15,
                       .frames =
                           ts_chrome_tree_make(scan, worker->reading, false, budget / 16 * 15),
                       .list = {.reading = worker->reading},
                       .profile.chunks = ts_store_make(ts_scan_spill_folder(scan), budget / 16)};
    tseek_status status = read_items(&in);
    ts_chrome_tree_release(&in.frames);
    ts_chrome_list_release(&in.list);
    ts_store_release(&in.profile.chunks);
    return status;
}
