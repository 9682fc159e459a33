/* Declares a log's tracks, names and blocks. Snapshots have one size, so blocks are cut by
 * arithmetic and only the first snapshot is read. */
#include "formats/prox_stats/scan.h"

#include "engine/base/text.h"
#include "formats/prox_stats/table.h"

#include <inttypes.h>
#include <stdio.h>

enum { BLOCKS_PER_REPORT = 64 };

static const ts_warning cut_short = {"cut_short",
                                     "the file ends inside a snapshot, which is left out", true};
static const ts_warning no_entries = {
    "no_entries",
    "the log has no entries: PROX logs only genl4 clients, or with DPI_STATS only lbpos tasks",
    false};
static const ts_warning stray_bytes = {
    "stray_bytes", "bytes follow a header that has no entries; they are left out", true};
static const ts_warning no_counters = {
    "no_counters", "the records have no field between the core and task and the time", false};
static const ts_warning unusual_clock = {
    "unusual_clock", "the clock rate is outside 1 MHz to 20 GHz, so times may be wrong", false};

static tseek_status add_tracks(ts_scan *scan, ts_reading *reading, ts_cursor head,
                               prox_table *table) {
    const prox_layout *layout = &table->layout;
    ts_cursor_seek(&head, layout->header_size);
    for (uint32_t entry = 0; entry < layout->entries; entry++) {
        char text[64];
        snprintf(text, sizeof text, "%" PRIu32, entry);
        TS_TRY(ts_scan_track(scan, reading, ts_text_of(text), 0, &table->tracks[entry]));
        const uint8_t *record = ts_take(&head, prox_record_size(layout));
        if (!record || layout->fields <= PROX_ID_FIELDS)
            continue;
        memcpy(table->task_ids[entry], record, layout->offsets[PROX_ID_FIELDS]);
        snprintf(text, sizeof text, "core %" PRIu64 " task %" PRIu64, prox_field(layout, record, 0),
                 prox_field(layout, record, 1));
        TS_TRY(ts_scan_label(scan, table->tracks[entry], ts_text_of(text)));
    }
    return TSEEK_OK;
}

static tseek_status add_names(ts_reading *reading, prox_table *table) {
    for (uint32_t i = 0; i < prox_measured_fields(&table->layout); i++) {
        char numbered[16];
        snprintf(numbered, sizeof numbered, "field%" PRIu32, PROX_ID_FIELDS + i);
        const char *name = ts_prox_field_name(table->layout.build, PROX_ID_FIELDS + i);
        TS_TRY(ts_name(reading, ts_text_of(name ? name : numbered), &table->names[i]));
    }
    return TSEEK_OK;
}

static tseek_status describe(ts_scan *scan, ts_reading *reading, const prox_layout *layout,
                             uint64_t snapshots) {
    ts_scan_version(scan, "%s", ts_prox_build_name(layout->build));
    ts_scan_number(scan, "hz", layout->hz);
    ts_scan_number(scan, "tsc0", layout->first_tick);
    ts_scan_number(scan, "entries", layout->entries);
    ts_scan_number(scan, "snapshots", snapshots);
    ts_buffer sizes = {0};
    for (uint32_t field = 0; field < layout->fields; field++)
        ts_put_format(&sizes, "%c%d", field ? ',' : '[', layout->sizes[field]);
    ts_put_byte(&sizes, ']');
    tseek_status status = ts_buffer_status(&sizes, reading->error);
    if (status == TSEEK_OK)
        ts_scan_field(scan, "field_sizes", ts_buffer_text(&sizes));
    ts_buffer_release(&sizes);
    return status;
}

static void warn_of_header(ts_reading *reading, const prox_layout *layout, uint64_t used) {
    if (!ts_prox_is_usual_hz(layout->hz))
        ts_warn(reading, &unusual_clock, 0, 0, 1);
    if (!layout->entries && layout->build != PROX_V025)
        ts_warn(reading, &no_entries, 0, TS_NO_OFFSET, 1);
    if (!prox_measured_fields(layout))
        ts_warn(reading, &no_counters, 0, TS_NO_OFFSET, 1);
    if (used < ts_source_size(ts_file(reading, 0)))
        ts_warn(reading, layout->entries ? &cut_short : &stray_bytes, 0, used, 1);
}

static tseek_status add_blocks(ts_scan *scan, ts_reading *reading, const prox_layout *layout,
                               uint64_t snapshots) {
    _Static_assert(PROX_MOST_ENTRIES * PROX_MOST_FIELDS <= TS_MAX_BLOCK_ROWS,
                   "a snapshot fits in a block");
    uint32_t snapshot_rows = layout->entries * prox_measured_fields(layout);
    ts_block block = {.track = TS_NONE, .offset = layout->header_size};
    for (uint64_t added = 1; snapshots && snapshot_rows; added++) {
        uint64_t taken = TS_MIN(snapshots, TS_MAX_BLOCK_ROWS / snapshot_rows);
        block.rows = (uint32_t)taken * snapshot_rows;
        block.size = taken * layout->entries * prox_record_size(layout);
        TS_TRY(ts_scan_block(scan, &block));
        block.offset += block.size;
        snapshots -= taken;
        if (added % BLOCKS_PER_REPORT == 0)
            TS_TRY(ts_scan_progress(scan, reading, block.offset));
    }
    return TSEEK_OK;
}

tseek_status ts_prox_scan(ts_scan *scan, ts_reading *reading) {
    ts_cursor head;
    TS_TRY(ts_view(reading, 0, 0, 0, PROX_HEAD_BYTES, &head));
    prox_table table = {0};
    const prox_layout *layout = &table.layout;
    prox_detection detection = ts_prox_read_layout(head, &table.layout);
    if (detection.fault)
        return ts_fail_at(reading, TSEEK_E_FORMAT, 0, detection.fault_offset,
                          "not a readable PROX log: %s", detection.fault);
    uint64_t data_size = ts_source_size(ts_file(reading, 0)) - layout->header_size;
    uint64_t snapshot_size = layout->entries * prox_record_size(layout);
    uint64_t snapshots = snapshot_size ? data_size / snapshot_size : 0;
    warn_of_header(reading, layout, layout->header_size + snapshots * snapshot_size);
    TS_TRY(describe(scan, reading, layout, snapshots));
    TS_TRY(add_tracks(scan, reading, head, &table));
    TS_TRY(add_names(reading, &table));
    TS_TRY(ts_prox_save_table(scan, reading, &table));
    return add_blocks(scan, reading, layout, snapshots);
}
