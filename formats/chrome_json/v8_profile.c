/* A profile's lists of nodes, samples and time deltas each run through all its chunks. The nodes
 * are read first, since a sample may come before its node. The other lists are then read side by
 * side. */
#include "formats/chrome_json/v8_profile.h"

#include "engine/base/text.h"
#include "formats/chrome_json/call_tree.h"
#include "formats/chrome_json/entries.h"
#include "formats/chrome_json/number.h"
#include "formats/chrome_json/stack_tables.h"
#include "formats/chrome_json/v8_node.h"

enum { SAMPLES_PER_CHECK = 1 << 16 };

static const ts_warning warning_no_profile = {
    "no_profile",
    "a ProfileChunk has no Profile record to give its thread and start, and was dropped", true};
static const ts_warning warning_no_time = {
    "no_time", "a sample of a V8 profile has no usable time delta, and was dropped", true};

typedef struct {
    chrome_list_reader reader;
    uint64_t chunks_begun;
} list_position;

typedef struct {
    chrome_worker *worker;
    const chrome_profile *profile;
    chrome_call_tree tree;
    list_position lists[CHROME_PROFILE_LISTS];
} profile_reader;

tseek_status ts_chrome_add_sample(chrome_worker *worker, ts_event sample, tseek_text duration) {
    int64_t length;
    sample.kind = TS_SAMPLE;
    sample.traits = CHROME_WITH_STACK;
    sample.repeat = 1;
    if (worker->shared->is_slice && ts_chrome_microseconds(duration, &length) && length >= 0 &&
        !__builtin_add_overflow(sample.start, length, &sample.end))
        return chrome_emit(worker, &sample);
    sample.end = INT64_MAX;
    return ts_pairing_add(worker->shared->pairing, worker->number, &sample, TS_UNTIL_NEXT,
                          (ts_edge_group){.thread = sample.track}, worker->reading->error);
}

static uint64_t count_chunks(const chrome_profile *profile) {
    return profile->chunks.size / sizeof(chrome_profile_chunk);
}

/* *entry is empty once the list has ended. */
static tseek_status next_entry(profile_reader *in, chrome_profile_list which, tseek_text *entry,
                               uint64_t *offset) {
    list_position *list = &in->lists[which];
    tseek_status status;
    while ((status = ts_chrome_list_next(&list->reader, entry, offset)) == TSEEK_END) {
        if (list->chunks_begun == count_chunks(in->profile)) {
            *entry = ts_text_of("");
            return TSEEK_OK;
        }
        chrome_profile_chunk chunk;
        TS_TRY(ts_store_read(&in->profile->chunks, list->chunks_begun++ * sizeof chunk, &chunk,
                             sizeof chunk, list->reader.reading->error));
        ts_chrome_list_start(&list->reader, chunk.lists[which]);
    }
    return status;
}

static tseek_status add_node(profile_reader *in, tseek_text node, uint64_t offset) {
    chrome_worker *worker = in->worker;
    tseek_text id = ts_chrome_member(node, "id"), parent = ts_chrome_member(node, "parent");
    tseek_text children = ts_chrome_member(node, "children");
    if (!ts_chrome_is_scalar(id))
        return TSEEK_OK;
    uint32_t number, other;
    worker->text.size = 0;
    ts_chrome_put_node_name(&worker->text, node, &worker->spare);
    TS_TRY(chrome_text_status(worker));
    TS_TRY(ts_chrome_tree_number(&in->tree, id, &number));
    TS_TRY(ts_chrome_tree_define(&in->tree, number, offset, ts_buffer_text(&worker->text)));
    if (ts_chrome_is_scalar(parent)) {
        TS_TRY(ts_chrome_tree_number(&in->tree, parent, &other));
        TS_TRY(ts_chrome_tree_link(&in->tree, number, other));
    }
    if (!chrome_is_array(children))
        return TSEEK_OK;
    for (tseek_text child; ts_chrome_take_entry(&children, &child);) {
        TS_TRY(ts_chrome_tree_number(&in->tree, child, &other));
        TS_TRY(ts_chrome_tree_link(&in->tree, other, number));
    }
    return TSEEK_OK;
}

/* A slice needs the parent of each node, which the node itself may not name. */
static tseek_status list_parents(profile_reader *in) {
    for (uint32_t number = 0; number < in->tree.ids.count; number++) {
        chrome_node node, parent;
        TS_TRY(ts_chrome_tree_read(&in->tree, number, &node));
        if (node.offset == CHROME_UNKNOWN_NODE || node.parent == TS_NONE)
            continue;
        TS_TRY(ts_chrome_tree_read(&in->tree, node.parent, &parent));
        TS_TRY(ts_chrome_list_table_row(in->worker, CHROME_ITEM_NODE, node.offset, parent.offset));
    }
    return TSEEK_OK;
}

static tseek_status read_nodes(profile_reader *in) {
    for (;;) {
        tseek_text node;
        uint64_t offset;
        TS_TRY(next_entry(in, CHROME_PROFILE_NODES, &node, &offset));
        if (!node.size)
            return list_parents(in);
        TS_TRY(add_node(in, node, offset));
    }
}

/* A profile that is a whole file has no record, and so the pid and tid of one that gives none. */
static tseek_status find_track(profile_reader *in, uint32_t *track) {
    chrome_record record = {0};
    if (in->profile->thread_record != TS_NO_OFFSET)
        TS_TRY(ts_chrome_record_at(in->worker->reading, 0, in->profile->thread_record, &record));
    return ts_chrome_track(in->worker, &record, CHROME_SAMPLES, TS_NONE, track);
}

static bool add_delta(int64_t *time, tseek_text delta) {
    int64_t step, sum;
    if (!ts_chrome_microseconds(delta, &step) || __builtin_add_overflow(*time, step, &sum) ||
        sum == INT64_MIN)
        return false;
    *time = sum;
    return true;
}

static tseek_status read_samples(profile_reader *in) {
    chrome_worker *worker = in->worker;
    ts_event sample = {.start = in->profile->start, .track = TS_NONE, .cat = TS_NONE};
    for (uint64_t count = 1;; count++) {
        tseek_text id, delta, duration;
        uint64_t unused_offset;
        TS_TRY(next_entry(in, CHROME_PROFILE_SAMPLES, &id, &sample.place));
        if (!id.size)
            return TSEEK_OK;
        TS_TRY(next_entry(in, CHROME_PROFILE_DELTAS, &delta, &unused_offset));
        TS_TRY(next_entry(in, CHROME_PROFILE_DURATIONS, &duration, &unused_offset));
        if (!add_delta(&sample.start, delta)) {
            ts_warn(worker->reading, &warning_no_time, 0, sample.place, 1);
            continue;
        }
        if (sample.track == TS_NONE)
            TS_TRY(find_track(in, &sample.track));
        TS_TRY(ts_chrome_tree_resolve(&in->tree, id, &sample, &sample.extra));
        TS_TRY(ts_chrome_add_sample(worker, sample, duration));
        if (count % SAMPLES_PER_CHECK == 0)
            TS_TRY(ts_scan_progress(worker->shared->scan, worker->reading, sample.place));
    }
}

tseek_status ts_chrome_read_profile(chrome_worker *worker, const chrome_profile *profile,
                                    size_t budget) {
    ts_reading *reading = worker->reading;
    if (!profile->has_start) {
        ts_warn(reading, &warning_no_profile, 0, profile->offset, count_chunks(profile));
        return TSEEK_OK;
    }
    profile_reader in = {.worker = worker,
                         .profile = profile,
                         .tree = ts_chrome_tree_make(worker->shared->scan, reading, true, budget)};
    for (size_t i = 0; i < CHROME_PROFILE_LISTS; i++)
        in.lists[i].reader = (chrome_list_reader){.reading = reading};
    tseek_status status = read_nodes(&in);
    if (status >= 0)
        status = read_samples(&in);
    for (size_t i = 0; i < CHROME_PROFILE_LISTS; i++)
        ts_chrome_list_release(&in.lists[i].reader);
    ts_chrome_tree_release(&in.tree);
    return status;
}
