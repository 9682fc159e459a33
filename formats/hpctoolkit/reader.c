/* The reader of HPCToolkit traces: it finds a folder's trace, and hands it to the scan of its form.
 *
 * docs/hpctoolkit.md describes the five forms. In each, a trace is a set of lines, one for each
 * thread or GPU stream. A line is an array of records, each a time and the id of a context. A
 * context is a node of the call tree, which lies in a sibling: a file beside the trace.
 *
 * The sources of the formats are at https://gitlab.com/hpctoolkit. The project hpctoolkit has the
 * writers, hpcrun and hpcprof, and FORMATS.md, which specifies version 4. The project hpcviewer has
 * the library hpcdata, whose classes DataTrace and DataCommon read the legacy form. */
#include <stdlib.h>

#include "engine/base/text.h"
#include "formats/hpctoolkit/detect.h"
#include "formats/hpctoolkit/raw.h"
#include "formats/hpctoolkit/resolver.h"
#include "formats/hpctoolkit/trace_db.h"

static const char idle_name[] = "<no activity>";

static const ts_warning unfinished_merge = {
    "unfinished_merge",
    "hpcviewer did not finish this file; the .hpctrace files beside it are read instead", false};

/* A raw or merged file is read by itself only because its folder has another trace. If that one
 * goes, the index must become stale. */
static tseek_status depend_on_other_traces(ts_scan *scan, hpc_form form) {
    if (ts_scan_is_folder(scan) || (form != HPC_RAW && form != HPC_MERGED))
        return TSEEK_OK;
    tseek_strings names;
    TS_TRY(ts_scan_list(scan, HPC_DATABASE_NAME, &names));
    return ts_scan_list(scan, HPC_MERGED_NAME, &names);
}

static tseek_status scan_file(hpc_database *database, uint32_t file) {
    static tseek_status (*const scanners[])(hpc_database *, hpc_trace *) = {
        [HPC_V4] = ts_hpc_scan_v4,         [HPC_LEGACY] = ts_hpc_scan_legacy,
        [HPC_PROF2] = ts_hpc_scan_prof2,   [HPC_RAW] = ts_hpc_scan_raw,
        [HPC_MERGED] = ts_hpc_scan_merged,
    };
    ts_reading *reading = database->reading;
    ts_buffer spare = {0};
    hpc_form form;
    tseek_status status = ts_hpc_form(ts_file(reading, file), &spare, &form, reading->error);
    ts_buffer_release(&spare);
    TS_TRY(status);
    if (form == HPC_UNKNOWN)
        return ts_fail_at(reading, TSEEK_E_FORMAT, file, 0,
                          "not an HPCToolkit trace, or cut short before its first record");
    TS_TRY(depend_on_other_traces(database->scan, form));
    hpc_trace trace = ts_hpc_trace(reading, file);
    return scanners[form](database, &trace);
}

/* hpcviewer deletes the raw files only once it has finished experiment.mt. */
static tseek_status scan_folder(hpc_database *database) {
    uint32_t file;
    TS_TRY(ts_scan_open(database->scan, HPC_DATABASE_NAME, &file));
    if (file != TS_NONE)
        return scan_file(database, file);
    TS_TRY(ts_scan_open(database->scan, HPC_MERGED_NAME, &file));
    hpc_file merged = ts_hpc_file(database->reading, file, HPC_SLOT_LINES);
    if (ts_hpc_ends_with(&merged, HPC_MERGED_TAG))
        return scan_file(database, file);
    TS_TRY(merged.status);
    tseek_strings names;
    TS_TRY(ts_scan_list(database->scan, HPC_RAW_SUFFIX, &names));
    if (file != TS_NONE && !names.count)
        return scan_file(database, file);
    if (file != TS_NONE)
        ts_warn(database->reading, &unfinished_merge, file, TS_NO_OFFSET, 1);
    if (!names.count)
        return ts_fail_at(database->reading, TSEEK_E_FORMAT, TS_NONE, TS_NO_OFFSET,
                          "the folder has no trace.db, experiment.mt or .hpctrace file; "
                          "hpcrun records a trace only when it is given -t");
    return ts_hpc_scan_raw_folder(database, names);
}

static tseek_status scan_database(ts_scan *scan, ts_reading *reading) {
    hpc_database database = {
        .scan = scan, .reading = reading, .contexts = ts_hpc_contexts(scan, reading)};
    TS_TRY(ts_name(reading, ts_text_of(idle_name), &database.contexts.idle_name));
    tseek_status status =
        ts_scan_is_folder(scan) ? scan_folder(&database) : scan_file(&database, 0);
    ts_scan_number(scan, "lines", database.lines);
    ts_hpc_contexts_release(&database.contexts);
    for (size_t kind = 0; kind < HPC_KINDS; kind++)
        ts_buffer_release(&database.kinds[kind]);
    ts_buffer_release(&database.label);
    ts_buffer_release(&database.block_state);
    return status;
}

const ts_reader ts_reader_hpctoolkit = {
    .name = "hpctoolkit",
    .idle_name = idle_name,
    .revision = 2,
    .probe = ts_hpc_probe,
    .open = ts_hpc_open_resolver,
    .close = free,
    .scan = scan_database,
    .decode = ts_hpc_decode,
    .args = ts_hpc_args,
};
