/* Chooses the stream that each CPU's samples come from, reads it once, and cuts it into blocks.
 *
 * Records are deltas with no points at which to resume, so each block gets a checkpoint. CPU 0
 * comes from GFC if there is one. If GFC turns out to have lost samples, the scan starts again with
 * GPP. */
#include "formats/symbian_pi/scan.h"

#include "engine/base/text.h"
#include "formats/symbian_pi/checkpoint.h"
#include "formats/symbian_pi/interval.h"
#include "formats/symbian_pi/samplers.h"
#include "formats/symbian_pi/symbol_file.h"
#include "formats/symbian_pi/symbol_table.h"

enum {
    BLOCK_ROWS = TS_MAX_BLOCK_ROWS, /* a row may take as little as one byte of the trace */
    BLOCKS_PER_REPORT = 64,
    USUAL_SHORTFALL = 1000, /* samples; the last run of a stream is never written */
};

static const ts_warning cut_short = {
    "cut_short", "the file ends inside a record; every whole sample before it is kept", true};
static const ts_warning malformed = {
    "bad_record", "a record is malformed; the rest of its stream cannot be decoded", true};
static const ts_warning too_late = {
    "time_overflow", "a sample lies over 292 years into the run; its stream is read no further",
    true};
static const ts_warning disagreement = {
    "streams_disagree",
    "GFC and GPP give a sample different addresses, so the phone lost records; names, times and "
    "threads may be wrong from there on",
    false};
static const ts_warning gfc_ends_early = {
    "gfc_ends_early",
    "GPP has samples past the end of GFC; leave out the reader option stream to list them", false};
static const ts_warning gfc_replaced = {
    "gfc_replaced",
    "GFC lost samples, as it disagrees with GPP or ends early; GPP is used, which has no callers",
    false};
static const ts_warning interval_unused = {
    "interval_recorded", "the file records its own interval, so the option is not used", false};

typedef struct {
    pi_cpu_decoder decoder;
    pi_threads threads;
    uint8_t number;
    bool done;
} scanned_cpu;

typedef struct {
    ts_scan *scan;
    ts_reading *reading;
    ts_buffer spare, state;
    pi_file file;
    pi_samplers samplers;
    scanned_cpu cpus[PI_MOST_SAMPLERS];
    size_t cpu_count;
    uint32_t blocks, no_track;
    uint64_t bytes_done, first_cut;
    bool insist_on_gfc;       /* the user asked for it */
    bool gfc_lost_samples;    /* so the scan must start again with GPP */
    pi_sampler *replaced_gfc; /* on that second try */
} scan_job;

/* ---- Options ---- */

typedef struct {
    uint32_t interval; /* 0 if not given */
    bool need_gfc, only_gpp;
} scan_options;

static tseek_status parse_interval(const char *text, uint32_t *interval, tseek_error *error) {
    tseek_time time;
    if (tseek_parse_time(text, &time, NULL) != TSEEK_OK || time.anchor != TSEEK_FROM_START ||
        time.ns <= 0 || time.ns % PI_NS_PER_MS || time.ns / PI_NS_PER_MS > UINT32_MAX)
        return ts_fail(error, TSEEK_E_USAGE,
                       "interval=%s: give a whole number of milliseconds with its unit, as in "
                       "interval=10ms",
                       text);
    *interval = (uint32_t)(time.ns / PI_NS_PER_MS);
    return TSEEK_OK;
}

static tseek_status parse_options(const ts_scan *scan, scan_options *options, tseek_error *error) {
    const char *stream = ts_scan_option(scan, "stream");
    const char *interval = ts_scan_option(scan, "interval");
    *options = (scan_options){.need_gfc = stream && strcmp(stream, "gfc") == 0,
                              .only_gpp = stream && strcmp(stream, "gpp") == 0};
    if (stream && !options->need_gfc && !options->only_gpp)
        return ts_fail(error, TSEEK_E_USAGE, "stream=%s: the streams are gfc and gpp", stream);
    return interval ? parse_interval(interval, &options->interval, error) : TSEEK_OK;
}

static tseek_status save_symbols(ts_scan *scan, ts_reading *reading) {
    ts_sorter_shape shape = {.record_size = sizeof(pi_symbol_range),
                             .key_words = 2,
                             .budget = ts_scan_memory(scan) / 2,
                             .folder = ts_scan_spill_folder(scan)};
    ts_sorter *symbol_ranges;
    TS_TRY(ts_sorter_open(shape, &symbol_ranges, reading->error));
    const char *path = ts_scan_option(scan, "symbols");
    tseek_status status = path ? ts_pi_read_symbols(scan, reading, path, symbol_ranges) : TSEEK_OK;
    if (status == TSEEK_OK)
        status = ts_pi_save_symbols(scan, reading, symbol_ranges);
    ts_sorter_close(symbol_ranges);
    return status;
}

/* ---- Choosing each CPU's stream ---- */

static void add_cpu(scan_job *job, pi_sampler *sampler, pi_sampler *join, uint32_t interval) {
    scanned_cpu *added = &job->cpus[job->cpu_count++];
    ts_pi_threads_for_scan(&added->threads, job->scan, job->reading,
                           ts_scan_memory(job->scan) / PI_MOST_SAMPLERS);
    added->number = sampler->header.cpu;
    added->decoder = (pi_cpu_decoder){.encoding = sampler->header.encoding,
                                      .samples = &sampler->records,
                                      .join = join ? &join->records : NULL,
                                      .threads = &added->threads,
                                      .avx2 = job->reading->avx2,
                                      .interval = interval,
                                      .track = TS_NONE};
}

/* The GFC sampler, or the GPP sampler of the lowest CPU; NULL if there is none. */
static pi_sampler *find_sampler(pi_samplers *samplers, bool gpp) {
    pi_sampler *found = NULL;
    for (size_t i = 0; i < samplers->count; i++) {
        pi_sampler *sampler = &samplers->items[i];
        if ((sampler->header.encoding == PI_GPP) == gpp &&
            (!found || sampler->header.cpu < found->header.cpu))
            found = sampler;
    }
    return found;
}

static tseek_status choose_streams(scan_job *job, scan_options options) {
    pi_sampler *gfc = options.only_gpp ? NULL : find_sampler(&job->samplers, false);
    pi_sampler *gpp = find_sampler(&job->samplers, true);
    if ((options.only_gpp && !gpp) || (options.need_gfc && !gfc))
        return ts_fail_at(job->reading, TSEEK_E_FORMAT, 0, TS_NO_OFFSET,
                          "the file has no %s stream; leave out the reader option stream",
                          options.only_gpp ? "GPP" : "GFC");
    job->insist_on_gfc = options.need_gfc;
    if (gfc && gpp && ts_scan_is_second_try(job->scan)) {
        ts_warn(job->reading, &gfc_replaced, 0, TS_NO_OFFSET, 1);
        job->replaced_gfc = gfc;
        gfc = NULL;
    }
    uint32_t interval = gpp ? gpp->header.interval : options.interval;
    if (gfc && !interval)
        TS_TRY(ts_pi_infer_interval(&gfc->records.stream, gfc->header.encoding, &interval));
    if (options.interval && options.interval != interval)
        ts_warn(job->reading, &interval_unused, 0, TS_NO_OFFSET, 1);
    ts_scan_number(job->scan, "interval_ms", interval);

    pi_sampler *join = gfc && gpp && gpp->header.cpu == 0 ? gpp : NULL;
    if (gfc)
        add_cpu(job, gfc, join, interval);
    for (size_t i = 0; i < job->samplers.count; i++) {
        pi_sampler *sampler = &job->samplers.items[i];
        if (sampler->header.encoding == PI_GPP && sampler != join)
            add_cpu(job, sampler, NULL, sampler->header.interval);
    }
    return TSEEK_OK;
}

/* GPP then replaces GFC, unless the user chose GFC. */
static void report_lost_samples(scan_job *job, const ts_warning *warning, uint64_t samples) {
    if (job->insist_on_gfc)
        ts_warn(job->reading, warning, 0, TS_NO_OFFSET, samples);
    else
        job->gfc_lost_samples = true;
}

/* ---- Cutting blocks ---- */

static pi_stream_checkpoint stream_checkpoint(const pi_record_stream *records) {
    return (pi_stream_checkpoint){
        .id = records->stream.id, .position = records->stream.mark, .run = records->run};
}

static tseek_status measure_stream(pi_record_stream *records, uint64_t *size) {
    TS_TRY(records->stream.status);
    return ts_pi_stream_mark(&records->stream, size);
}

static tseek_status add_block(scan_job *job, const pi_checkpoint *start, size_t rows) {
    job->state.size = 0;
    ts_pi_put_checkpoint(&job->state, start);
    TS_TRY(ts_buffer_status(&job->state, job->reading->error));
    ts_block block = {.track = start->joined || start->encoding == PI_GPP ? TS_NONE : job->no_track,
                      .rows = (uint32_t)rows,
                      .offset = start->samples.position.offset,
                      .size = start->samples.size + start->join.size,
                      .state = job->state.data,
                      .state_size = job->state.size};
    TS_TRY(ts_scan_block(job->scan, &block));
    job->bytes_done += block.size;
    if (++job->blocks % BLOCKS_PER_REPORT)
        return TSEEK_OK;
    return ts_scan_progress(job->scan, job->reading, job->bytes_done);
}

static tseek_status cut_block(scan_job *job, scanned_cpu *scanned) {
    pi_cpu_decoder *decoder = &scanned->decoder;
    pi_checkpoint start = {.encoding = decoder->encoding,
                           .joined = decoder->join != NULL,
                           .cpu = scanned->number,
                           .number = job->blocks,
                           .interval = decoder->interval,
                           .track = decoder->track,
                           .samples = stream_checkpoint(decoder->samples)};
    if (decoder->join)
        start.join = stream_checkpoint(decoder->join);
    ts_pi_threads_next_block(decoder->threads);
    decoder->disagreements = 0;
    size_t rows = ts_pi_skip_rows(decoder, BLOCK_ROWS);
    TS_TRY(measure_stream(decoder->samples, &start.samples.size));
    if (decoder->join)
        TS_TRY(measure_stream(decoder->join, &start.join.size));
    scanned->done = rows < BLOCK_ROWS;

    if (decoder->disagreements)
        report_lost_samples(job, &disagreement, decoder->disagreements);
    if (decoder->rows_without_thread && job->no_track == TS_NONE)
        TS_TRY(ts_scan_track(job->scan, job->reading, ts_text_of("unknown"), 0, &job->no_track));
    start.no_track = job->no_track;
    start.thread_uses =
        (ts_cursor){.base = decoder->threads->uses.data, .size = decoder->threads->uses.size};
    return rows ? add_block(job, &start, rows) : TSEEK_OK;
}

/* The CPU that is furthest behind, so that blocks come in order of time; NULL at the end. */
static scanned_cpu *next_cpu(scan_job *job) {
    scanned_cpu *next = NULL;
    for (scanned_cpu *each = job->cpus; each < job->cpus + job->cpu_count; each++)
        if (!each->done &&
            (!next || each->decoder.samples->run.time < next->decoder.samples->run.time))
            next = each;
    return next;
}

/* ---- How the streams ended ---- */

static void report_end(scan_job *job, const pi_record_stream *records) {
    uint64_t offset = records->stream.mark.offset;
    if (records->outcome == PI_MALFORMED)
        ts_warn(job->reading, &malformed, 0, offset, 1);
    else if (records->outcome == PI_TOO_LATE)
        ts_warn(job->reading, &too_late, 0, offset, 1);
    else if (pi_window_size(records->stream.window))
        job->first_cut = TS_MIN(job->first_cut, offset);
}

/* Reads records that give no rows, so that no damage goes unseen. */
static tseek_status read_to_end(scan_job *job, pi_cpu_decoder rest) {
    while (rest.samples->outcome == PI_RECORD_OK) {
        if (rest.threads)
            ts_pi_threads_next_block(rest.threads);
        ts_pi_skip_rows(&rest, (size_t)BLOCK_ROWS * BLOCKS_PER_REPORT);
        uint64_t size;
        TS_TRY(measure_stream(rest.samples, &size));
        job->bytes_done += size;
        TS_TRY(ts_scan_progress(job->scan, job->reading, job->bytes_done));
    }
    report_end(job, rest.samples);
    return TSEEK_OK;
}

/* Reads what GPP has past the end of GFC, which also declares its threads. */
static tseek_status finish_join(scan_job *job, const pi_cpu_decoder *decoder) {
    pi_cpu_decoder rest = *decoder;
    rest.encoding = PI_GPP;
    rest.samples = decoder->join;
    rest.join = NULL;
    TS_TRY(read_to_end(job, rest));
    uint64_t gfc_end = decoder->samples->run.time, gpp_end = rest.samples->run.time;
    uint64_t unlisted = gpp_end > gfc_end ? (gpp_end - gfc_end) / decoder->interval : 0;
    if (unlisted > USUAL_SHORTFALL)
        report_lost_samples(job, &gfc_ends_early, unlisted);
    return TSEEK_OK;
}

static tseek_status finish(scan_job *job) {
    job->first_cut = TS_NO_OFFSET;
    for (size_t i = 0; i < job->cpu_count; i++) {
        const pi_cpu_decoder *decoder = &job->cpus[i].decoder;
        report_end(job, decoder->samples);
        if (decoder->join)
            TS_TRY(finish_join(job, decoder));
    }
    if (job->replaced_gfc)
        TS_TRY(read_to_end(job, (pi_cpu_decoder){.encoding = job->replaced_gfc->header.encoding,
                                                 .samples = &job->replaced_gfc->records,
                                                 .avx2 = job->reading->avx2,
                                                 .interval = job->cpus[0].decoder.interval}));
    uint64_t cut = job->first_cut == TS_NO_OFFSET ? job->samplers.cut_chunk : job->first_cut;
    if (cut != TS_NO_OFFSET)
        ts_warn(job->reading, &cut_short, 0, cut, 1);
    return TSEEK_OK;
}

static tseek_status scan_file(scan_job *job) {
    scan_options options;
    TS_TRY(parse_options(job->scan, &options, job->reading->error));
    TS_TRY(ts_pi_find_samplers(job->scan, job->reading, &job->file, &job->samplers));
    TS_TRY(choose_streams(job, options));
    TS_TRY(save_symbols(job->scan, job->reading));
    for (scanned_cpu *cpu = next_cpu(job); cpu && !job->gfc_lost_samples; cpu = next_cpu(job))
        TS_TRY(cut_block(job, cpu));
    if (!job->gfc_lost_samples)
        TS_TRY(finish(job));
    return job->gfc_lost_samples ? ts_scan_try_again(job->scan) : TSEEK_OK;
}

tseek_status ts_pi_scan(ts_scan *scan, ts_reading *reading) {
    scan_job *job = calloc(1, sizeof *job);
    if (!job)
        return ts_fail_memory(reading->error);
    job->scan = scan;
    job->reading = reading;
    job->file = (pi_file){ts_file(reading, 0), &job->spare, reading->error};
    job->no_track = TS_NONE;
    ts_source_expect_bulk(job->file.source);
    tseek_status status = scan_file(job);
    for (size_t i = 0; i < job->cpu_count; i++)
        ts_pi_threads_release(&job->cpus[i].threads);
    ts_buffer_release(&job->spare);
    ts_buffer_release(&job->state);
    free(job);
    return status;
}
