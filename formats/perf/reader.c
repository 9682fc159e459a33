/* The reader of Linux perf.data. records.h cites its sources, and docs/perf.md has the rules.
 *
 * A recording is read twice. The first pass (walk.c) learns what was mapped where and when. The
 * second (samples.c) names each sample's addresses, on all workers. */
#include "formats/perf/args.h"
#include "formats/perf/report.h"
#include "formats/perf/rows.h"
#include "formats/perf/samples.h"
#include "formats/perf/timeline.h"
#include "formats/perf/tracepoints.h"
#include "formats/perf/walk.h"

#include <sys/stat.h>

static bool is_data_of_a_thread(const char *name) {
    return strncmp(name, "data.", 5) == 0 && name[5] && !name[5 + strspn(name + 5, "0123456789")];
}

static tseek_status walk_folder(perf_walk *walk) {
    ts_scan *scan = walk->recording->scan;
    for (char digit[] = "0"; *digit <= '9'; ++*digit) {
        /* Listing all names would make the index stale as soon as it lay in the folder. */
        tseek_strings names;
        TS_TRY(ts_scan_list(scan, digit, &names));
        for (size_t i = 0; i < names.count; i++) {
            perf_data data = {.file = TS_NONE, .end = UINT64_MAX};
            if (is_data_of_a_thread(names.items[i]))
                TS_TRY(ts_scan_open(scan, names.items[i], &data.file));
            if (data.file != TS_NONE)
                TS_TRY(ts_perf_walk(walk, data));
        }
    }
    return TSEEK_OK;
}

static tseek_status walk_files(perf_walk *walk) {
    perf_recording *recording = walk->recording;
    bool is_folder = ts_scan_is_folder(recording->scan);
    uint32_t file = 0;
    if (is_folder)
        TS_TRY(ts_scan_open(recording->scan, "data", &file));
    if (file == TS_NONE)
        return ts_fail_at(recording->reading, TSEEK_E_FORMAT, TS_NONE, TS_NO_OFFSET,
                          "it has no file named `data`");
    perf_data data;
    TS_TRY(ts_perf_read_header(recording, file, &data));
    TS_TRY(ts_perf_walk(walk, data));
    return is_folder ? walk_folder(walk) : TSEEK_OK;
}

static tseek_status settle_events(perf_recording *recording) {
    ts_reading *reading = recording->reading;
    perf_events *events = &recording->events;
    if (recording->is_statistics)
        return ts_fail_at(
            reading, TSEEK_E_FORMAT, TS_NONE, TS_NO_OFFSET,
            "it is from `perf stat record`, which takes no samples; use `perf record`");
    if (!events->list.count)
        return ts_fail_at(reading, TSEEK_E_FORMAT, TS_NONE, TS_NO_OFFSET,
                          "it ends before it says what was recorded");
    bool is_sound = true;
    if (recording->formats.size)
        TS_TRY(ts_perf_read_formats(events, ts_cursor_over(ts_buffer_text(&recording->formats)),
                                    &is_sound, reading->error));
    ts_perf_warn(reading, PERF_BAD_FEATURE, PERF_NOWHERE, !is_sound);
    TS_TRY(ts_perf_settle_names(events, reading));
    return ts_perf_choose_event(events, reading, ts_scan_option(recording->scan, "event"));
}

static tseek_status check_path_option(const perf_recording *recording, const char *key,
                                      bool is_folder) {
    const char *path = ts_scan_option(recording->scan, key);
    struct stat status;
    if (!path)
        return TSEEK_OK;
    if (stat(path, &status) != 0)
        return ts_fail_errno(recording->reading->error, path, "open it");
    if (is_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode))
        return TSEEK_OK;
    return ts_fail_file(recording->reading->error, TSEEK_E_USAGE, path, "%s takes a %s", key,
                        is_folder ? "folder" : "regular file");
}

static tseek_status check_options(const perf_recording *recording, bool *unwinds) {
    const char *unwind = ts_scan_option(recording->scan, "unwind");
    *unwinds = !unwind || strcmp(unwind, "yes") == 0;
    if (!*unwinds && strcmp(unwind, "no") != 0)
        return ts_fail(recording->reading->error, TSEEK_E_USAGE,
                       "unwind takes yes or no, not \"%s\"", unwind);
    TS_TRY(check_path_option(recording, "kallsyms", false));
    return check_path_option(recording, "symfs", true);
}

static tseek_status read_recording(perf_recording *recording) {
    ts_scan *scan = recording->scan;
    tseek_error *error = recording->reading->error;
    bool unwinds;
    TS_TRY(check_options(recording, &unwinds));
    perf_walk walk = {.recording = recording, .unpacked = TS_NONE};
    tseek_status status = walk_files(&walk);
    TS_TABLE_RELEASE(&walk.counts);
    TS_TRY(status);
    TS_TRY(settle_events(recording));
    if (!ts_perf_sort_mappings(&recording->mappings) || !ts_perf_sort_namings(&recording->namings))
        return ts_fail_memory(error);
    perf_rate rate;
    TS_TRY(ts_perf_find_rate(recording, &rate));
    TS_TRY(ts_perf_describe_events(recording, rate));
    TS_TRY(ts_sorter_open((ts_sorter_shape){.record_size = sizeof(perf_step),
                                            .key_words = PERF_STEP_KEY_WORDS,
                                            .writers = ts_scan_workers(scan),
                                            .budget = ts_scan_memory(scan) / 2,
                                            .folder = ts_scan_spill_folder(scan)},
                          &recording->steps, error));
    uint64_t last_time;
    TS_TRY(ts_perf_read_samples(recording, rate, unwinds && !recording->is_of_other_processor,
                                &last_time));
    TS_TRY(ts_perf_report_modules(recording));
    /* The other workers now add up the blocks, while this one follows the threads. */
    TS_TRY(ts_perf_save(recording));
    return ts_perf_follow_threads(recording, last_time);
}

static tseek_status scan_recording(ts_scan *scan, ts_reading *reading) {
    perf_recording recording = {.scan = scan, .reading = reading};
    ts_perf_open_modules(&recording.modules, scan);
    tseek_status status = read_recording(&recording);
    ts_sorter_close(recording.steps);
    ts_perf_close_modules(&recording.modules);
    ts_perf_release_events(&recording.events);
    ts_perf_release_mappings(&recording.mappings);
    free(recording.namings.items);
    free(recording.pieces.items);
    ts_buffer_release(&recording.formats);
    return status;
}

static const ts_reader_option options[] = {{"event", "cycles:u", false},
                                           {"symfs", "FOLDER", true},
                                           {"kallsyms", "FILE", true},
                                           {"unwind", "no", false},
                                           {0}};

const ts_reader ts_reader_perf = {
    .name = "perf",
    .revision = 1,
    .options = options,
    .idle_track = "0/0",
    .probe = ts_perf_probe,
    .scan = scan_recording,
    .decode = ts_perf_decode,
    .args = ts_perf_args,
};
