/* Reads the outline of a capture: header, descriptors, thread sections and bookmarks. */
#include "formats/easy_profiler/scan.h"

#include "formats/easy_profiler/walk.h"

#include <inttypes.h>
#include <stdio.h>

#define VERSION(major, minor, patch) ((uint32_t)(major) << 24 | (minor) << 16 | (patch))
enum { MOST_HEADER_SIZE = 72, MOST_DESCRIPTORS = 1 << 22 };

static const ts_warning bad_descriptor = {
    "bad_descriptor", "a descriptor is malformed; reading stops at the first record that uses it",
    true};
static const ts_warning no_end_mark = {
    "no_end_mark", "the end mark is not where it belongs; nothing from here on was read", true};
static const ts_warning miscounted = {
    "record_count",
    "the header counts another number of records than the capture holds, so it may be cut short",
    true};
static const ts_warning no_records = {
    "no_records",
    "the capture holds no records; most likely it was saved inside an open top-level block, which "
    "easy_profiler leaves out with all beneath it",
    false};

typedef struct {
    uint32_t version, descriptors, threads, bookmarks, reserved;
    uint64_t pid, frequency, begin, end, records;
} header;

static void take_counts(ts_cursor *bytes, header *head) {
    if (head->version < VERSION(2, 0, 0)) {
        head->records = ts_take_le(bytes, 4);
        ts_take(bytes, 8);
        head->descriptors = (uint32_t)ts_take_le(bytes, 4);
        ts_take(bytes, 8);
        return;
    }
    ts_take(bytes, 16);
    head->records = ts_take_le(bytes, 4);
    head->descriptors = (uint32_t)ts_take_le(bytes, 4);
    if (head->version >= VERSION(2, 1, 0)) {
        head->threads = (uint32_t)ts_take_le(bytes, 4);
        head->bookmarks = (uint32_t)ts_take_le(bytes, 2);
        head->reserved = (uint32_t)ts_take_le(bytes, 2);
    }
}

static void describe(ts_scan *scan, const header *head) {
    ts_scan_version(scan, "%u.%u.%u", head->version >> 24, head->version >> 16 & 0xff,
                    head->version & 0xffff);
    if (head->version > VERSION(1, 0, 0))
        ts_scan_number(scan, "pid", head->pid);
    ts_scan_number(scan, "frequency", head->frequency);
    ts_scan_number(scan, "capture_begin", head->begin);
    ts_scan_number(scan, "capture_end", head->end);
    ts_scan_number(scan, "records", head->records);
    ts_scan_number(scan, "descriptors", head->descriptors);
}

static tseek_status read_header(easy_walk *walk, header *head) {
    ts_reading *reading = walk->reading;
    ts_cursor *bytes = &walk->window;
    TS_TRY(ts_easy_look_ahead(walk, MOST_HEADER_SIZE));
    const uint8_t *magic = ts_take(bytes, 4);
    if (!magic || memcmp(magic, EASY_MAGIC, 4) != 0)
        return ts_fail_at(reading, TSEEK_E_FORMAT, 0, 0, "not an easy_profiler capture");
    head->version = (uint32_t)ts_take_le(bytes, 4);
    uint32_t id_width = head->version < VERSION(1, 3, 0) ? 4 : 8;
    head->pid = head->version > VERSION(1, 0, 0) ? ts_take_le(bytes, id_width) : 0;
    head->frequency = ts_take_le(bytes, 8);
    head->begin = ts_take_le(bytes, 8);
    head->end = ts_take_le(bytes, 8);
    take_counts(bytes, head);
    if (bytes->overrun)
        return ts_fail_at(reading, TSEEK_E_FORMAT, 0, bytes->size,
                          "the capture ends inside its header; record or copy it again");
    if (head->version < VERSION(0, 1, 0))
        return ts_fail_at(reading, TSEEK_E_FORMAT, 0, 4,
                          "captures older than 0.1.0 cannot be read");
    if (head->reserved)
        return ts_fail_at(
            reading, TSEEK_E_FORMAT, 0, 70,
            "a reserved field is not 0: the capture is damaged, or of a later format");
    double ns_per_tick = head->frequency ? 1e9 / (double)head->frequency : 0;
    walk->capture = (easy_capture){.ns_per_tick = ns_per_tick,
                                   .begin = easy_nanoseconds(ns_per_tick, head->begin),
                                   .id_width = id_width};
    if (walk->capture.begin == INT64_MAX)
        return ts_fail_at(
            reading, TSEEK_E_FORMAT, 0, 8 + (head->version > VERSION(1, 0, 0)) * id_width,
            "the header's clock is damaged: the capture's start does not fit 64 bits");
    describe(walk->scan, head);
    return TSEEK_OK;
}

static tseek_status read_descriptor(easy_walk *walk, ts_cursor payload, uint32_t *entry) {
    static const uint32_t kinds[] = {EASY_INSTANT, EASY_SPAN, EASY_VALUE};
    *entry = EASY_UNUSABLE;
    if (!payload.size)
        return TSEEK_OK;
    ts_cursor_seek(&payload, 12);
    uint64_t type = ts_take_le(&payload, 2) & 0xff, size = ts_take_le(&payload, 2);
    const char *name = (const char *)ts_take(&payload, size);
    if (!name || type >= TS_COUNT_OF(kinds) || (size && !memchr(name, 0, size))) {
        ts_warn(walk->reading, &bad_descriptor, 0, easy_position(walk), 1);
        return TSEEK_OK;
    }
    uint32_t id;
    TS_TRY(ts_name(walk->reading, (tseek_text){name, strnlen(name, size)}, &id));
    *entry = id << 2 | kinds[type];
    return TSEEK_OK;
}

static tseek_status read_descriptors(easy_walk *walk, uint32_t count, ts_buffer *saved,
                                     ts_buffer *offsets) {
    for (; walk->capture.descriptors < count; walk->capture.descriptors++) {
        if (walk->capture.descriptors == MOST_DESCRIPTORS)
            return ts_fail_at(walk->reading, TSEEK_E_LIMIT, 0, easy_position(walk),
                              "it has more than the limit of %d descriptors", MOST_DESCRIPTORS);
        TS_TRY(ts_easy_look_ahead(walk, EASY_MOST_SIZE));
        ts_cursor rest = walk->window;
        size_t size = ts_take_le(&rest, 2);
        const uint8_t *payload = ts_take(&rest, size);
        if (!payload)
            return ts_easy_stop(walk, EASY_CUT);
        uint32_t entry;
        TS_TRY(read_descriptor(walk, (ts_cursor){.base = payload, .size = size}, &entry));
        ts_put_le32(saved, entry);
        ts_put_le64(offsets, easy_position(walk));
        walk->window = rest;
    }
    return TSEEK_OK;
}

static tseek_status save_capture(easy_walk *walk, uint32_t descriptors) {
    ts_buffer saved = {0}, offsets = {0};
    ts_put(&saved, &walk->capture.ns_per_tick, sizeof walk->capture.ns_per_tick);
    ts_put_le64(&saved, (uint64_t)walk->capture.begin);
    ts_put_le32(&saved, walk->capture.id_width);
    ts_put_le32(&saved, descriptors);
    tseek_status status = read_descriptors(walk, descriptors, &saved, &offsets);
    ts_put(&saved, offsets.data, offsets.size);
    saved.failed |= offsets.failed;
    ts_buffer_release(&offsets);
    if (status != TSEEK_OK) {
        ts_buffer_release(&saved);
        return status;
    }
    TS_TRY(ts_scan_save(walk->scan, &saved));
    return ts_easy_restore(walk->reading, &walk->capture);
}

static tseek_status read_counted_list(easy_walk *walk, easy_list list, uint32_t track) {
    TS_TRY(ts_easy_look_ahead(walk, 4));
    if (ts_cursor_left(&walk->window) < 4)
        return ts_easy_stop(walk, EASY_CUT);
    return ts_easy_walk_list(walk, list, track, ts_take_le(&walk->window, 4));
}

static tseek_status read_thread_header(easy_walk *walk, uint64_t pid, uint32_t *track) {
    ts_cursor rest = walk->window;
    char key[24];
    snprintf(key, sizeof key, "%" PRIu64, ts_take_le(&rest, walk->capture.id_width));
    size_t size = ts_take_le(&rest, 2);
    const char *name = (const char *)ts_take(&rest, size);
    if (!name || (size && name[size - 1]))
        return ts_easy_stop(walk, name ? EASY_MALFORMED : EASY_CUT);
    walk->window = rest;
    TS_TRY(ts_scan_track(walk->scan, walk->reading, ts_text_of(key), 0, track));
    snprintf(key, sizeof key, "%" PRIu64, pid);
    if (pid)
        TS_TRY(ts_scan_process(walk->scan, *track, 0, &(ts_process_facts){.key = ts_text_of(key)}));
    return size ? ts_scan_label(walk->scan, *track, ts_text_of(name)) : TSEEK_OK;
}

/* A thread whose id repeats carries on its tree, which changes depths already declared. So the
 * first try notes which tracks it has `seen`. The second has NULL, and declares nothing early. */
static tseek_status read_threads(easy_walk *walk, const header *head, bool *seen) {
    bool counted = head->version >= VERSION(2, 1, 0);
    for (uint64_t i = 0; !counted || i < head->threads; i++) {
        TS_TRY(ts_easy_look_ahead(walk, 8 + EASY_MOST_SIZE));
        if (!counted && ts_cursor_left(&walk->window) < walk->capture.id_width)
            break;
        uint32_t track = 0;
        tseek_status status = read_thread_header(walk, head->pid, &track);
        if (status == TSEEK_OK && seen) {
            if (seen[track])
                return ts_scan_try_again(walk->scan);
            seen[track] = true;
        }
        if (status == TSEEK_OK)
            status = read_counted_list(walk, EASY_SWITCHES, track);
        if (status == TSEEK_OK)
            status = read_counted_list(walk, EASY_RECORDS, track);
        if (status != TSEEK_OK)
            return status;
        if (seen)
            TS_TRY(ts_easy_nesting_declare(&walk->nesting, walk->scan, walk->reading));
    }
    return TSEEK_OK;
}

static tseek_status read_end_mark(easy_walk *walk) {
    TS_TRY(ts_easy_look_ahead(walk, 4));
    if (ts_cursor_left(&walk->window) < 4)
        return ts_easy_stop(walk, EASY_CUT);
    if (memcmp(ts_take(&walk->window, 4), EASY_MAGIC, 4) == 0)
        return TSEEK_OK;
    ts_warn(walk->reading, &no_end_mark, 0, easy_position(walk) - 4, 1);
    return TSEEK_END;
}

static tseek_status read_trailer(easy_walk *walk, const header *head) {
    tseek_status status = head->version >= VERSION(2, 1, 0) ? read_end_mark(walk) : TSEEK_OK;
    if (status != TSEEK_OK)
        return status;
    if (walk->records != head->records)
        ts_warn(walk->reading, &miscounted, 0, easy_position(walk),
                TS_MAX(walk->records, head->records) - TS_MIN(walk->records, head->records));
    else if (!walk->records)
        ts_warn(walk->reading, &no_records, 0, TS_NO_OFFSET, 1);
    if (!head->bookmarks)
        return TSEEK_OK;
    uint32_t track;
    TS_TRY(ts_scan_track(walk->scan, walk->reading, ts_text_of("bookmarks"), 0, &track));
    TS_TRY(ts_scan_label(walk->scan, track, ts_text_of("bookmarks")));
    status = ts_easy_walk_list(walk, EASY_BOOKMARKS, track, head->bookmarks);
    return status == TSEEK_OK ? read_end_mark(walk) : status;
}

static tseek_status read_capture(easy_walk *walk, bool *seen) {
    header head = {0};
    TS_TRY(read_header(walk, &head));
    tseek_status status = save_capture(walk, head.descriptors);
    if (status == TSEEK_OK)
        status = read_threads(walk, &head, seen);
    if (status == TSEEK_OK)
        status = read_trailer(walk, &head);
    TS_TRY(status);
    return ts_easy_nesting_declare(&walk->nesting, walk->scan, walk->reading);
}

tseek_status ts_easy_scan(ts_scan *scan, ts_reading *reading) {
    easy_walk walk = {.scan = scan, .reading = reading};
    walk.nesting.pending_blocks =
        ts_store_make(ts_scan_spill_folder(scan), ts_scan_memory(scan) / 2);
    bool *seen = NULL;
    if (!ts_scan_is_second_try(scan) && !(seen = calloc(TS_MAX_TRACKS, sizeof *seen)))
        return ts_fail_memory(reading->error);
    tseek_status status = read_capture(&walk, seen);
    free(seen);
    ts_easy_nesting_release(&walk.nesting);
    return status;
}
