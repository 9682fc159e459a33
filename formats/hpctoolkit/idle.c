/* Cuts idle time to what no operation covers.
 *
 * hpcrun writes a GPU operation as two records: its start, and an idle record at its end. It writes
 * them when the driver reports the operation, which may be after later ones. An operation still
 * ends at the next record in the file, but an idle sample then does not.
 *
 * So the records of such a line are sorted by time, and swept once. An idle sample that starts
 * inside an operation has no length. Any other lasts until the next operation or idle sample
 * starts. The lengths that differ from the file's are sorted back into the file's order, and each
 * block keeps its own in the index. A line that is in order costs one pass over its times. */
#include "formats/hpctoolkit/idle.h"

#include "formats/hpctoolkit/file.h"
#include "formats/hpctoolkit/resolver.h"

enum { VIEW_RECORDS = 1 << 15 };

typedef struct {
    uint64_t time, position; /* the sorter's key */
    uint64_t next_time;      /* of the next record in the file; its own time for the last */
    uint64_t is_idle;
} sample;

typedef struct {
    ts_scan *scan;
    ts_reading *reading;
    hpc_line_records line;
    uint32_t idle_name;
    uint64_t latest; /* the decoder skips a record with a later time */
} line_reader;

/* Gives up to VIEW_RECORDS records from `first`, and the one after them if there is one. */
static tseek_status view_records(const line_reader *in, uint64_t first, const uint8_t **records,
                                 size_t *count) {
    size_t stride = in->line.layout.stride;
    *count = TS_MIN(in->line.count - first, (uint64_t)VIEW_RECORDS + 1);
    ts_cursor view;
    TS_TRY(ts_view(in->reading, HPC_SLOT_RECORDS, in->line.file, in->line.offset + first * stride,
                   *count * stride, &view));
    *records = view.base;
    *count = view.size / stride;
    return ts_scan_progress(in->scan, in->reading, 0);
}

static tseek_status goes_back(const line_reader *in, bool *found) {
    hpc_layout layout = in->line.layout;
    *found = false;
    for (uint64_t first = 0; first < in->line.count && !*found; first += VIEW_RECORDS) {
        const uint8_t *records;
        size_t count;
        TS_TRY(view_records(in, first, &records, &count));
        uint64_t before = 0;
        bool back = false;
        for (size_t i = 0; i < count; i++) {
            uint64_t time = hpc_record_time(records + i * layout.stride, layout);
            back |= time < before;
            before = time;
        }
        *found = back;
    }
    return TSEEK_OK;
}

static tseek_status add_samples(const line_reader *in, ts_sorter *by_time) {
    hpc_layout layout = in->line.layout;
    hpc_resolver *resolver;
    TS_TRY(ts_hpc_resolver(in->reading, &resolver));
    for (uint64_t first = 0; first < in->line.count; first += VIEW_RECORDS) {
        const uint8_t *records;
        size_t count;
        TS_TRY(view_records(in, first, &records, &count));
        for (size_t i = 0; i < TS_MIN(count, (size_t)VIEW_RECORDS); i++) {
            const uint8_t *record = records + i * layout.stride;
            const uint8_t *next = i + 1 < count ? record + layout.stride : record;
            hpc_resolved context;
            TS_TRY(ts_hpc_resolve(in->reading, resolver, hpc_record_id(record, layout), &context));
            sample added = {.time = hpc_record_time(record, layout),
                            .position = first + i,
                            .next_time = hpc_record_time(next, layout),
                            .is_idle = context.path.name == in->idle_name};
            if (added.time <= in->latest)
                TS_TRY(ts_sorter_add(by_time, 0, &added, in->reading->error));
        }
    }
    return TSEEK_OK;
}

static tseek_status end_idle(const sample *idle, uint64_t end, ts_sorter *corrections,
                             tseek_error *error) {
    if (!idle->is_idle || end == idle->next_time)
        return TSEEK_OK;
    return ts_sorter_add(corrections, 0, &(hpc_correction){idle->position, end - idle->time},
                         error);
}

static tseek_status sweep(const line_reader *in, ts_sorter *by_time, ts_sorter *corrections) {
    tseek_error *error = in->reading->error;
    sample open_idle = {0}; /* there is none unless `is_idle` */
    uint64_t now = 0, busy_until = 0;
    const void *record;
    tseek_status status;
    while ((status = ts_sorter_next(by_time, &record, NULL, error)) == TSEEK_OK) {
        const sample *next = record;
        now = next->time;
        bool has_length = next->next_time > now && next->next_time <= in->latest;
        if (!next->is_idle && !has_length)
            continue;
        TS_TRY(end_idle(&open_idle, now, corrections, error));
        open_idle = (sample){0};
        if (!next->is_idle)
            busy_until = TS_MAX(busy_until, next->next_time);
        else if (now < busy_until)
            TS_TRY(end_idle(next, now, corrections, error));
        else
            open_idle = *next;
    }
    TS_TRY(status);
    return end_idle(&open_idle, now, corrections, error);
}

static tseek_status open_sorter(const line_reader *in, size_t record_size, size_t key_words,
                                ts_sorter **sorter) {
    ts_sorter_shape shape = {.record_size = record_size,
                             .key_words = key_words,
                             .budget = ts_scan_memory(in->scan) / 8,
                             .folder = ts_scan_spill_folder(in->scan)};
    return ts_sorter_open(shape, sorter, in->reading->error);
}

static tseek_status advance(hpc_corrections *corrections, tseek_error *error) {
    const void *record;
    tseek_status status = ts_sorter_next(corrections->by_position, &record, NULL, error);
    corrections->next = status == TSEEK_OK ? record : NULL;
    return status == TSEEK_END ? TSEEK_OK : status;
}

tseek_status ts_hpc_correct_idle_time(ts_scan *scan, ts_reading *reading, hpc_line_records line,
                                      uint32_t idle_name, hpc_corrections *corrections) {
    line_reader in = {scan, reading, line, idle_name, INT64_MAX / hpc_ns_per_tick(line.layout)};
    bool out_of_order;
    TS_TRY(goes_back(&in, &out_of_order));
    if (!out_of_order)
        return TSEEK_OK;
    ts_sorter *by_time;
    TS_TRY(open_sorter(&in, sizeof(hpc_correction), 1, &corrections->by_position));
    TS_TRY(open_sorter(&in, sizeof(sample), 2, &by_time));
    tseek_status status = add_samples(&in, by_time);
    if (status == TSEEK_OK)
        status = sweep(&in, by_time, corrections->by_position);
    ts_sorter_close(by_time);
    TS_TRY(status);
    return advance(corrections, reading->error);
}

tseek_status ts_hpc_put_corrections(hpc_corrections *corrections, uint64_t first, uint64_t end,
                                    ts_buffer *state, tseek_error *error) {
    while (corrections->next && corrections->next->position < end) {
        ts_put_varint(state, corrections->next->position - first);
        ts_put_varint(state, corrections->next->length);
        TS_TRY(advance(corrections, error));
    }
    return ts_buffer_status(state, error);
}
