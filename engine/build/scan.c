/* What formats/reader.h offers a reader's `scan`. */
#include "engine/build/scan.h"

#include "engine/base/layers/copy.h"
#include "engine/base/text.h"
#include "engine/build/folder_progress.h"
#include "engine/build/loose_events.h"
#include "formats/cutter.h"

#define MEMORY_PER_WORKER (16 * TS_MIB)
/* A small trace is done before a thread has started. */
#define BYTES_PER_WORKER (256 * TS_KIB)

/* Each byte is passed twice, by the scan and by the summariser, and counts half each time. */
static bool report(ts_scan *scan) {
    uint64_t total = scan->total_bytes, scanned = scan->scanned_bytes,
             summarised = scan->summarised_bytes;
    uint64_t done = (TS_MAX(scanned, summarised) + summarised) / 2;
    if (scan->source)
        done = ts_source_stored_offset(scan->source, done);
    done = TS_MIN(done, total);
    if (scan->job.watch)
        return scan->job.watch(scan->job.context, done, total);
    ts_recording *recording = scan->job.recording;
    ts_settings *settings = (ts_settings *)&scan->job.trace->settings;
    if (recording->operand->is_searched)
        return ts_report_part_of_folder(settings, recording, done);
    return ts_settings_report(settings, ts_path_shown(recording->given), done, total);
}

static bool report_summarised(void *context, uint64_t bytes) {
    ts_scan *scan = context;
    scan->summarised_bytes += bytes;
    return report(scan);
}

static ts_id_counts count_ids(void *context) {
    ts_scan *scan = context;
    ts_id_counts known;
    pthread_mutex_lock(&scan->frames.lock);
    known.frames = scan->frames.frames.count;
    pthread_mutex_unlock(&scan->frames.lock);
    pthread_mutex_lock(&scan->names.lock);
    known.names = scan->names.dictionary.count;
    pthread_mutex_unlock(&scan->names.lock);
    pthread_mutex_lock(&scan->track_lock);
    known.tracks = scan->drafts.tracks.count;
    pthread_mutex_unlock(&scan->track_lock);
    return known;
}

tseek_status ts_scan_progress(ts_scan *scan, ts_reading *reading, uint64_t done) {
    if (done > scan->scanned_bytes)
        scan->scanned_bytes = done;
    return report(scan) ? TSEEK_OK : ts_fail_cancelled(reading->error);
}

static tseek_status start_workers(ts_scan *scan, tseek_error *error) {
    const ts_build_job *job = &scan->job;
    size_t workers = TS_MIN(job->threads, job->memory / MEMORY_PER_WORKER + 1);
    if (!job->recording->is_folder)
        workers = TS_MIN(workers, scan->inputs.bytes / BYTES_PER_WORKER + 1);
    ts_decoding from = {.reader = job->recording->reader,
                        .inputs = &scan->inputs,
                        .names = &scan->names,
                        .saved = &scan->saved,
                        .avx2 = job->trace->settings.avx2};
    scan->decoders = calloc(workers, sizeof *scan->decoders);
    scan->errors = malloc(workers * sizeof *scan->errors);
    scan->frame_caches = calloc(workers, sizeof *scan->frame_caches);
    if (!scan->decoders || !scan->errors || !scan->frame_caches)
        return ts_fail_memory(error);
    for (; scan->workers < workers; scan->workers++) {
        ts_decoder *decoder = &scan->decoders[scan->workers];
        ts_decoder_bind(decoder, from, scan->workers ? &scan->errors[scan->workers] : error);
        decoder->worker = scan->workers;
    }
    TS_TRY(ts_summariser_init(&scan->summariser, scan->sections, from, scan->workers,
                              job->recording->spill_folder, job->memory, error));
    scan->summariser.advance = report_summarised;
    scan->summariser.count_ids = count_ids;
    scan->summariser.context = scan;
    size_t budget = ts_share_of(job->memory, TS_SHARE_BUILD_LOOSE_EVENTS);
    return ts_sorter_open(ts_loose_shape(scan->workers, budget, job->recording->spill_folder),
                          &scan->loose, error);
}

static void open_tables(ts_scan *scan) {
    const char *folder = scan->job.recording->spill_folder;
    size_t memory = scan->job.memory;
    scan->pool.bytes_left = (int64_t)ts_share_of(memory, TS_SHARE_BUILD_POOL);
    scan->names.dictionary = ts_dictionary_make(folder, ts_share_of(memory, TS_SHARE_POOL_NAMES));
    scan->track_keys = ts_dictionary_make(folder, ts_share_of(memory, TS_SHARE_POOL_KEYS));
    scan->process_keys = ts_dictionary_make(folder, ts_share_of(memory, TS_SHARE_POOL_KEYS));
    ts_dictionary_draw_on(&scan->names.dictionary, &scan->pool);
    ts_dictionary_draw_on(&scan->track_keys, &scan->pool);
    ts_dictionary_draw_on(&scan->process_keys, &scan->pool);
    ts_frame_table_init(&scan->frames, folder, ts_share_of(memory, TS_SHARE_POOL_FRAMES),
                        &scan->pool);
    for (size_t i = 0; i < TS_SECTIONS; i++) {
        scan->sections[i] = ts_store_make(folder, ts_share_of(memory, TS_SHARE_POOL_SECTION));
        scan->sections[i].pool = &scan->pool;
    }
}

static bool report_unpacked(void *scan) {
    return report(scan);
}

static ts_layer_setup layer_setup(ts_scan *scan) {
    return (ts_layer_setup){.budget = ts_share_of(scan->job.memory, TS_SHARE_BUILD_INFLATED_PAGES),
                            .folder = scan->job.recording->spill_folder,
                            .memory = scan->job.trace->settings.memory,
                            .go_on = report_unpacked,
                            .context = scan};
}

static tseek_status open_source(ts_scan *scan, tseek_error *error) {
    const ts_recording *recording = scan->job.recording;
    uint32_t file;
    TS_TRY(ts_inputs_open(&scan->inputs, "", &file, error));
    if (file == TS_NONE)
        return ts_fail(error, TSEEK_E_CHANGED, "it was removed while it was being read");
    if (!scan->inputs.pipe && !ts_stamp_equal(&scan->inputs.stamp, &recording->detected))
        return ts_fail(error, TSEEK_E_CHANGED,
                       "it changed while it was being read; try again once it is complete");
    scan->source = ts_inputs_file(&scan->inputs, file);
    for (size_t i = 0; i < recording->layers.count; i++)
        TS_TRY(ts_source_add_layer(scan->source, recording->layers.kinds[i], layer_setup(scan),
                                   error));
    return TSEEK_OK;
}

tseek_status ts_scan_init(ts_scan *scan, ts_build_job job, bool second_try, tseek_error *error) {
    *scan = (ts_scan){.job = job, .second_try = second_try};
    pthread_mutex_init(&scan->names.lock, NULL);
    pthread_mutex_init(&scan->track_lock, NULL);
    open_tables(scan);
    TS_TRY(ts_recording_init_inputs(job.trace, job.recording, &scan->inputs, error));
    if (!job.recording->is_folder)
        TS_TRY(open_source(scan, error));
    scan->total_bytes = scan->inputs.bytes;
    return start_workers(scan, error);
}

void ts_scan_close(ts_scan *scan) {
    ts_sorter_close(scan->loose);
    if (scan->summariser.records)
        ts_summariser_release(&scan->summariser);
    for (unsigned i = 0; i < scan->workers; i++) {
        ts_decoder_release(&scan->decoders[i]);
        free(scan->frame_caches[i].slots);
    }
    free(scan->frame_caches);
    free(scan->decoders);
    free(scan->errors);
    for (size_t i = 0; i < TS_SECTIONS; i++)
        ts_store_release(&scan->sections[i]);
    for (size_t i = 0; i < scan->listings.count; i++)
        free((void *)scan->listings.items[i]);
    free(scan->listings.items);
    free(scan->drafts.tracks.items);
    free(scan->drafts.processes.items);
    ts_frame_table_release(&scan->frames);
    ts_arena_release(&scan->texts);
    ts_buffer_release(&scan->saved.bytes);
    ts_mapping_close(&scan->saved.mapping);
    ts_buffer_release(&scan->version);
    ts_buffer_release(&scan->header);
    ts_buffer_release(&scan->worded_warnings);
    ts_dictionary_release(&scan->names.dictionary);
    ts_dictionary_release(&scan->track_keys);
    ts_dictionary_release(&scan->process_keys);
    ts_inputs_release(&scan->inputs);
    pthread_mutex_destroy(&scan->names.lock);
    pthread_mutex_destroy(&scan->track_lock);
}

bool ts_scan_is_folder(const ts_scan *scan) {
    return scan->inputs.is_folder;
}

tseek_status ts_scan_try_again(ts_scan *scan) {
    TS_ASSERT(!scan->second_try);
    scan->wants_second_try = true;
    return ts_fail_cancelled(ts_scan_error(scan));
}

bool ts_scan_is_second_try(const ts_scan *scan) {
    return scan->second_try;
}

void *ts_scan_hindsight(ts_scan *scan) {
    return scan->hindsight.bytes;
}

const char *ts_scan_option(const ts_scan *scan, const char *key) {
    const ts_settings *settings = &scan->job.trace->settings;
    for (size_t i = 0; i < settings->options.count; i++)
        if (strcmp(settings->options.items[i].key, key) == 0)
            return settings->options.items[i].value;
    return NULL;
}

tseek_status ts_scan_open(ts_scan *scan, const char *name, uint32_t *file) {
    TS_TRY(ts_inputs_open(&scan->inputs, name, file, ts_scan_error(scan)));
    scan->total_bytes = scan->inputs.bytes;
    return TSEEK_OK;
}

tseek_status ts_scan_depend(ts_scan *scan, const char *path) {
    return ts_inputs_depend(&scan->inputs, path, ts_scan_error(scan));
}

tseek_status ts_scan_list(ts_scan *scan, const char *suffix, tseek_strings *names) {
    if (!TS_RESERVE(&scan->listings, scan->listings.count + 1))
        return ts_fail_memory(ts_scan_error(scan));
    tseek_status status = ts_inputs_list(&scan->inputs, suffix, names, ts_scan_error(scan));
    scan->listings.items[scan->listings.count++] = names->items;
    return status;
}

tseek_status ts_scan_derive(ts_scan *scan, uint32_t *file) {
    TS_TRY(ts_inputs_derive(&scan->inputs, file, ts_scan_error(scan)));
    return ts_source_add_layer(ts_inputs_file(&scan->inputs, *file), TS_LAYER_DERIVED,
                               layer_setup(scan), ts_scan_error(scan));
}

tseek_status ts_scan_append(ts_reading *reading, uint32_t file, const void *bytes, size_t size,
                            uint64_t *offset) {
    const ts_source *derived = ts_file(reading, file);
    TS_ASSERT(ts_source_is_derived(derived));
    return ts_copy_append(ts_source_layer(derived, 0)->state, bytes, size, offset, reading->error);
}

void ts_scan_version(ts_scan *scan, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    scan->version.size = 0;
    ts_put_format_list(&scan->version, format, arguments);
    va_end(arguments);
}

void ts_scan_field(ts_scan *scan, const char *key, tseek_text json) {
    ts_put_byte(&scan->header, scan->header.size ? ',' : '{');
    ts_put_json_string(&scan->header, ts_text_of(key));
    ts_put_byte(&scan->header, ':');
    ts_put(&scan->header, json.bytes, json.size);
}

void ts_scan_number(ts_scan *scan, const char *key, ts_int128 value) {
    ts_scan_field(scan, key, ts_text_of(""));
    ts_put_json_integer(&scan->header, value);
}

void ts_scan_origin(ts_scan *scan, int64_t ns) {
    scan->facts.flags |= TS_FACT_ORIGIN;
    scan->facts.origin = ns;
}

void ts_scan_inherit_damage(ts_scan *scan, tseek_text code, tseek_text text, uint64_t count) {
    ts_stored_warning warning = {.code = code,
                                 .text = text,
                                 .damage = true,
                                 .file = TS_NONE,
                                 .offset = TS_NO_OFFSET,
                                 .count = count};
    ts_warning_encode(&warning, &scan->worded_warnings);
}

void ts_scan_remark(ts_scan *scan, const char *code, tseek_text text) {
    ts_stored_warning warning = {.code = ts_text_of(code),
                                 .text = text,
                                 .file = TS_NONE,
                                 .offset = TS_NO_OFFSET,
                                 .count = 1};
    ts_warning_encode(&warning, &scan->worded_warnings);
}

void ts_scan_open_ended(ts_scan *scan) {
    scan->facts.flags |= TS_FACT_OPEN_ENDED;
}

void ts_scan_rank(ts_scan *scan, int64_t rank) {
    scan->facts.flags |= TS_FACT_RANK;
    scan->facts.rank = rank;
}

tseek_status ts_scan_put_name(ts_scan *scan, ts_reading *reading, uint32_t name, ts_buffer *out) {
    tseek_text text;
    pthread_mutex_lock(&scan->names.lock);
    tseek_status status = ts_dictionary_text(&scan->names.dictionary, name, &text, reading->error);
    if (status >= 0)
        ts_put(out, text.bytes, text.size);
    pthread_mutex_unlock(&scan->names.lock);
    return status < 0 ? status : ts_buffer_status(out, reading->error);
}

tseek_status ts_scan_frame(ts_scan *scan, ts_reading *reading, uint32_t parent, uint32_t name,
                           uint32_t *frame) {
    *frame = parent;
    return ts_frame_table_descend(&scan->frames, &scan->frame_caches[reading->host->worker], &name,
                                  1, frame, reading->error);
}

tseek_status ts_scan_path(ts_scan *scan, ts_reading *reading, const uint32_t *names, size_t count,
                          uint32_t *frame) {
    *frame = TS_NONE;
    return ts_frame_table_descend(&scan->frames, &scan->frame_caches[reading->host->worker], names,
                                  count, frame, reading->error);
}

tseek_status ts_scan_save(ts_scan *scan, ts_buffer *data) {
    scan->saved.bytes = *data;
    *data = (ts_buffer){0};
    TS_TRY(ts_buffer_status(&scan->saved.bytes, ts_scan_error(scan)));
    ts_summariser_start(&scan->summariser, scan->inputs.bytes);
    return TSEEK_OK;
}

/* A view of saved data stays valid, so what has spilled is mapped, from the section's own file. */
static tseek_status keep_saved(ts_scan *scan, ts_store *data, tseek_error *error) {
    ts_store *section = &scan->sections[TS_SECTION_READER];
    if (data->size == data->head.size) {
        ts_put(&scan->saved.bytes, data->head.data, data->head.size);
        return ts_buffer_status(&scan->saved.bytes, error);
    }
    TS_TRY(ts_store_move_to_file(section, data, error));
    if (!ts_mapping_open(&scan->saved.mapping, section->file, section->size,
                         scan->job.trace->residency))
        return ts_fail_storage(error, section->folder, "map temporary data");
    return TSEEK_OK;
}

tseek_status ts_scan_save_store(ts_scan *scan, ts_store *data) {
    tseek_status status = keep_saved(scan, data, ts_scan_error(scan));
    ts_store_release(data);
    TS_TRY(status);
    ts_summariser_start(&scan->summariser, scan->inputs.bytes);
    return TSEEK_OK;
}

tseek_status ts_scan_block(ts_scan *scan, const ts_block *block) {
    return ts_summariser_add(&scan->summariser, block, ts_scan_error(scan));
}

unsigned ts_scan_workers(const ts_scan *scan) {
    return scan->workers;
}

ts_reading *ts_scan_reading(ts_scan *scan, unsigned worker) {
    return &scan->decoders[worker].reading;
}

size_t ts_scan_memory(const ts_scan *scan) {
    return ts_share_of(scan->job.memory, TS_SHARE_BUILD_READER);
}

const char *ts_scan_spill_folder(const ts_scan *scan) {
    return scan->job.recording->spill_folder;
}
