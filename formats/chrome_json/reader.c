/* The reader of Chrome trace JSON and of V8's .cpuprofile files: it recognises a file, and runs the
 * stages of a scan. docs/chrome-json.md says how records are read.
 *
 * The format is that of the Chromium project's document "Trace Event Format". A V8 profile is the
 * type Profiler.Profile of the Chrome DevTools Protocol. */
#include "engine/base/text/utf8.h"
#include "formats/chrome_json/args.h"
#include "formats/chrome_json/cut.h"
#include "formats/chrome_json/links.h"
#include "formats/chrome_json/scan.h"

#include <assert.h>

#define PROBE_BYTES (16 * TS_KIB)

/* What stands before the JSON of a file that was copied from a page or annotated, or else NULL. */
static const char *find_preamble(tseek_text head) {
    const uint8_t *start = (const uint8_t *)head.bytes, *end = start + head.size;
    tseek_text text = chrome_text(chrome_skip_space(start + ts_utf8_mark_size(head), end), end);
    bool has_brace = memchr(text.bytes, '{', text.size);
    if (has_brace && (ts_text_starts_with(text, "```") || ts_text_starts_with(text, "~~~")))
        return "a Markdown fence; remove the fence lines before and after the JSON";
    /* Many other kinds of text begin with a #. */
    bool has_phase = memmem(text.bytes, text.size, "\"ph\"", strlen("\"ph\""));
    if ((has_brace && (ts_text_starts_with(text, "//") || ts_text_starts_with(text, "/*"))) ||
        (has_phase && ts_text_starts_with(text, "#")))
        return "a comment, which JSON does not allow; remove it";
    return NULL;
}

/* Only the scan can tell a trace from other JSON, as `traceEvents` may lie anywhere. */
static ts_match match_opening(tseek_text head) {
    const uint8_t *start = (const uint8_t *)head.bytes, *end = start + head.size;
    const uint8_t *at = chrome_skip_separators(start + ts_utf8_mark_size(head), end);
    if (at == end)
        return head.size == PROBE_BYTES ? TS_MATCH_GUESS : TS_MATCH_NONE;
    if (!chrome_is(*at, CHROME_OPENS))
        return ts_is_utf16(head) || find_preamble(head) ? TS_MATCH_GUESS : TS_MATCH_NONE;
    at = chrome_skip_separators(at + 1, end);
    bool goes_on = at < end && (*at == '"' || chrome_is(*at, CHROME_OPENS | CHROME_CLOSES));
    return goes_on && !memchr(start, 0, TS_MIN(head.size, 16)) ? TS_MATCH_SYNTAX : TS_MATCH_GUESS;
}

/* Every trace has one of these keys. Looking for them costs far less than a scan. */
static tseek_status rule_out_by_keys(ts_probe *probe) {
    static const char *const keys[] = {"\"ph\"", "\"traceEvents\"", "\"nodes\""};
    enum { PIECE = 64 << 10, OVERLAP = 16 };
    for (uint64_t offset = 0;; offset += PIECE - OVERLAP) {
        ts_cursor view;
        TS_TRY(ts_source_fetch(probe->source, offset, PIECE, probe->spare, &view, probe->error));
        for (size_t i = 0; i < TS_COUNT_OF(keys); i++)
            if (memmem(view.base, view.size, keys[i], strlen(keys[i])))
                return TSEEK_OK;
        if (view.size < PIECE) {
            probe->match = TS_MATCH_NONE;
            return TSEEK_OK;
        }
    }
}

static tseek_status probe(ts_probe *probe) {
    if (!probe->source)
        return TSEEK_OK;
    ts_cursor view;
    TS_TRY(ts_source_view(probe->source, 0, PROBE_BYTES, probe->spare, &view, probe->error));
    probe->match = match_opening(ts_cursor_text(view));
    return probe->match && probe->is_among_others ? rule_out_by_keys(probe) : TSEEK_OK;
}

static tseek_status start_walk(chrome_scan *shared, ts_reading *reading) {
    ts_cursor view;
    TS_TRY(ts_view(reading, 0, 0, 0, PROBE_BYTES, &view));
    if (ts_is_utf16(ts_cursor_text(view)))
        return ts_fail_at(reading, TSEEK_E_FORMAT, 0, 0, TS_UTF16_ADVICE);
    const char *preamble = find_preamble(ts_cursor_text(view));
    if (preamble)
        return ts_fail_at(reading, TSEEK_E_FORMAT, 0, 0, "the file begins with %s", preamble);
    shared->walk.source = ts_file(reading, 0);
    shared->walk.parser.avx2 = reading->avx2;
    shared->walk.pos = ts_utf8_mark_size(ts_cursor_text(view));
    ts_source_expect_bulk(shared->walk.source);
    return TSEEK_OK;
}

static tseek_status make_workers(chrome_scan *shared, size_t budget, tseek_error *error) {
    size_t affordable = TS_MAX(budget / CHROME_WORKER_BYTES, 2);
    /* Neighbouring records that are to be joined must come to one worker. */
    size_t count =
        shared->hindsight.joins_clang_spans ? 1 : TS_MIN(ts_scan_workers(shared->scan), affordable);
    shared->workers = calloc(count, sizeof *shared->workers);
    shared->track_marks = calloc(TS_MAX_TRACKS, sizeof *shared->track_marks);
    if (!shared->workers || !shared->track_marks)
        return ts_fail_memory(error);
    shared->worker_count = (unsigned)count;
    for (unsigned i = 0; i < count; i++) {
        chrome_worker *worker = &shared->workers[i];
        worker->shared = shared;
        worker->number = i;
        worker->reading = ts_scan_reading(shared->scan, i);
        worker->latest = INT64_MIN;
        worker->joined_end = TS_NO_OFFSET;
        worker->last_cat_name = TS_NONE;
        worker->order.shared = &shared->order;
        worker->order.worker = i;
    }
    return TSEEK_OK;
}

static tseek_status check_is_trace(const chrome_scan *shared, ts_reading *reading) {
    uint64_t with_phase = shared->has_profile_file, unusable = shared->damage.has_dropped;
    for (unsigned i = 0; i < shared->worker_count; i++) {
        with_phase += shared->workers[i].with_phase;
        unusable += shared->workers[i].invalid;
    }
    if (shared->walk.recognised && (with_phase || !unusable))
        return TSEEK_OK;
    if (shared->damage.has_overnested)
        return ts_chrome_refuse_overnested(reading, shared->damage.offset);
    return ts_fail_at(reading, TSEEK_E_FORMAT, 0, TS_NO_OFFSET,
                      "JSON, but not a trace: it has no %s with a \"ph\"",
                      shared->walk.recognised ? "whole record" : "traceEvents list and no record");
}

static tseek_status take_span(void *worker, const ts_event *span) {
    return chrome_emit(worker, span);
}

static bool may_alternate(void *worker, uint32_t track) {
    return ts_chrome_may_alternate(&((chrome_worker *)worker)->shared->order, track);
}

static tseek_status pair_edges(chrome_scan *shared, size_t budget) {
    ts_pairing_rules rules = {.emit = take_span,
                              .may_alternate = may_alternate,
                              .context = shared->workers,
                              .trace_end = INT64_MIN};
    for (unsigned i = 0; i < shared->worker_count; i++)
        rules.trace_end = TS_MAX(rules.trace_end, shared->workers[i].latest);
    TS_TRY(ts_pairing_finish(shared->pairing, shared->workers->reading, &rules, budget));
    return ts_chrome_flush(shared->workers);
}

/* clang writes some spans of a thread as async ones, but says that it is clang only at the end. And
 * a tool that sorts a slice's keys moves its clock behind its records. */
static bool learn_for_second_try(const chrome_scan *shared) {
    if (ts_scan_is_second_try(shared->scan))
        return false;
    static_assert(sizeof(chrome_hindsight) <= TS_HINDSIGHT_BYTES, "it must fit");
    chrome_hindsight *learnt = ts_scan_hindsight(shared->scan);
    for (unsigned i = 0; i < shared->worker_count; i++)
        learnt->joins_clang_spans |= shared->is_from_clang && shared->workers[i].phases['b'];
    const chrome_clock *used = &shared->clock, *right = &shared->slice_clock;
    learnt->slice_clock = *right;
    return learnt->joins_clang_spans || used->is_of_slice != right->is_of_slice ||
           used->shift != right->shift;
}

/* Half the memory is for the workers and later for pairing or labelling, and half for sorters. */
static tseek_status run_scan(chrome_scan *shared, ts_reading *reading) {
    size_t half = ts_scan_memory(shared->scan) / 2;
    tseek_error *error = reading->error;
    TS_TRY(start_walk(shared, reading));
    TS_TRY(make_workers(shared, half, error));
    TS_TRY(ts_pairing_open(shared->scan, shared->worker_count, half / 2, &shared->pairing, error));
    TS_TRY(
        ts_chrome_order_open(&shared->order, shared->scan, shared->worker_count, half / 16, error));
    TS_TRY(ts_chrome_inventory_open(shared, half / 8 * 3, error));
    TS_TRY(ts_chrome_deferred_open(shared, half / 16, error));
    TS_TRY(ts_chrome_scan_pieces(shared));
    TS_TRY(ts_chrome_end_damage(&shared->damage, reading, shared->walk.pos));
    TS_TRY(check_is_trace(shared, reading));
    if (learn_for_second_try(shared))
        return ts_scan_try_again(shared->scan);
    TS_TRY(ts_chrome_order_finish(&shared->order, shared->scan, error));
    TS_TRY(ts_chrome_read_deferred(shared->workers, half));
    TS_TRY(pair_edges(shared, half));
    TS_TRY(ts_chrome_describe(shared->workers));
    return ts_chrome_read_inventory(shared->workers, half);
}

static tseek_status scan(ts_scan *scan, ts_reading *reading) {
    const chrome_hindsight *hindsight = ts_scan_hindsight(scan);
    chrome_scan shared = {.scan = scan, .hindsight = *hindsight, .clock = hindsight->slice_clock};
    tseek_status status = run_scan(&shared, reading);
    for (unsigned i = 0; i < shared.worker_count; i++) {
        ts_buffer_release(&shared.workers[i].text);
        ts_buffer_release(&shared.workers[i].spare);
        ts_buffer_release(&shared.workers[i].last_cat);
        ts_chrome_members_release(&shared.workers[i].members);
    }
    free(shared.workers);
    free((void *)shared.track_marks);
    ts_pairing_close(shared.pairing);
    ts_chrome_order_close(&shared.order);
    ts_sorter_close(shared.inventory);
    ts_sorter_close(shared.deferred);
    ts_chrome_walk_release(&shared.walk);
    ts_buffer_release(&shared.header);
    return status;
}

const ts_reader ts_reader_chrome_json = {
    .name = "chrome-json",
    .idle_name = "(idle)", /* from V8 */
    .idle_cat = TS_IDLE_FRAME_CAT,
    .revision = 3,
    .probe = probe,
    .open = ts_chrome_open,
    .close = free,
    .scan = scan,
    .args = ts_chrome_args,
    .linker = &ts_chrome_linker,
    .cutter = &ts_chrome_cutter,
};
