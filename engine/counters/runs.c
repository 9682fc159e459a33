/* Stats of a single record are written as that record, and any others as they are. Between the
 * stats of two intervals stands the step from one to the other. */
#include "engine/counters/runs.h"

#include "engine/base/cursor.h"

enum { SEVERAL_RECORDS = 0xff }; /* in place of the type of a single one */

typedef struct {
    ts_cursor rest;
    int64_t last_time;
    uint8_t bytes[];
} open_run;

void ts_counter_run_add(ts_counter_run *run, uint64_t interval, const ts_counter_stats *stats) {
    if (run->bytes.size) {
        TS_ASSERT(interval > run->last_interval);
        ts_put_varint(&run->bytes, interval - run->last_interval);
    } else {
        run->first_interval = interval;
        run->last_time = 0;
    }
    run->last_interval = interval;
    if (stats->count > 1) {
        ts_put_byte(&run->bytes, SEVERAL_RECORDS);
        ts_put(&run->bytes, stats, sizeof *stats);
        return;
    }
    const ts_counter_record *record = &stats->first;
    ts_put_byte(&run->bytes, (uint8_t)record->value.type);
    ts_put_varint(&run->bytes, (uint64_t)record->time - (uint64_t)run->last_time);
    ts_put_varint(&run->bytes, record->place);
    ts_put_varint(&run->bytes, record->value.bits);
    run->last_time = record->time;
}

static void take_stats(open_run *run, ts_counter_stats *stats) {
    ts_counter_record record = {.value.type = run->bytes[run->rest.pos++]};
    if (record.value.type == SEVERAL_RECORDS) {
        memcpy(stats, run->bytes + run->rest.pos, sizeof *stats);
        run->rest.pos += sizeof *stats;
        return;
    }
    record.time = run->last_time = (int64_t)((uint64_t)run->last_time + ts_take_varint(&run->rest));
    record.place = ts_take_varint(&run->rest);
    record.value.bits = ts_take_varint(&run->rest);
    ts_counter_stats_begin(stats, record);
}

tseek_status ts_open_runs_add(ts_open_runs *runs, uint64_t first_interval, tseek_text bytes,
                              tseek_error *error) {
    open_run *run =
        TS_RESERVE(&runs->heap, runs->heap.count + 1) ? malloc(sizeof *run + bytes.size) : NULL;
    if (!run)
        return ts_fail_memory(error);
    memcpy(run->bytes, bytes.bytes, bytes.size);
    run->rest = ts_cursor_over((tseek_text){(const char *)run->bytes, bytes.size});
    run->last_time = 0;
    runs->heap.items[runs->heap.count++] =
        (ts_sort_entry){first_interval, runs->opened++, (uintptr_t)run};
    ts_heap_rise(runs->heap.items, runs->heap.count, TS_TIES_BY_ITEM);
    return TSEEK_OK;
}

static open_run *run_of(const ts_sort_entry *entry) {
    return (open_run *)(uintptr_t)entry->item;
}

void ts_open_runs_take(ts_open_runs *runs, ts_counter_stats *stats) {
    ts_sort_entry *least = runs->heap.items;
    open_run *run = run_of(least);
    take_stats(run, stats);
    if (ts_cursor_left(&run->rest)) {
        least->major += ts_take_varint(&run->rest);
    } else {
        free(run);
        *least = runs->heap.items[--runs->heap.count];
    }
    if (runs->heap.count > 1)
        ts_heap_sink(least, runs->heap.count, TS_TIES_BY_ITEM);
}

void ts_open_runs_release(ts_open_runs *runs) {
    for (size_t i = 0; i < runs->heap.count; i++)
        free(run_of(&runs->heap.items[i]));
    free(runs->heap.items);
    *runs = (ts_open_runs){0};
}
