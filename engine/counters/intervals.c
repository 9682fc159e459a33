/* Threads add up the window's records a group of blocks at a time, and hand these partial stats to
 * a sorter in runs of one series. The sorter orders the runs by series and first interval, and
 * those that overlap are merged as they are read. Each group is added up by itself, so that sums of
 * doubles do not depend on how the threads share the work.
 *
 * Overlapping runs are in memory together. So a series that may overlap itself at will, because it
 * goes back in time or lies on many tracks, has one interval in each run. */
#include "engine/counters/intervals.h"

#include "engine/base/spill/key.h"
#include "engine/query/lookback.h"
#include "engine/query/sweep.h"

enum { MOST_SERIES_HELD = 2048, FULL_RUN_BYTES = 360 };

typedef struct {
    ts_series_key key;
    uint64_t interval;
    ts_counter_stats stats;
    ts_counter_run run; /* of the intervals before */
    bool has_gone_back;
} partial_stats;

/* What one thread works with. */
typedef struct {
    const ts_counter_query *query;
    ts_sorter *sorter;
    unsigned number;
    TS_TABLE(partial_stats) partials; /* of each series, in the interval of its last record */
    uint32_t block;                   /* the last that was added */
    uint64_t runs_handed_over;
    ts_buffer sort_key;
} worker;

static ts_index *index_of(const ts_counter_query *query) {
    return &query->plan.selections->recording->index;
}

ts_interval ts_interval_at(const ts_counter_query *query, int64_t time) {
    if (!query->every)
        return (ts_interval){1, INT64_MIN, INT64_MAX};
    /* A record that has a length may start before the window. */
    ts_int128 origin = ts_interval_start(query, 1);
    uint64_t passed = (uint64_t)TS_MAX(time - origin, 0) / (uint64_t)query->every;
    ts_int128 from = origin + (ts_int128)passed * query->every;
    return (ts_interval){passed + 1, passed ? (int64_t)from : INT64_MIN,
                         (int64_t)TS_MIN(from + query->every - 1, INT64_MAX)};
}

tseek_status ts_counter_sorter_open(const ts_counter_query *query, size_t record_size,
                                    unsigned writers, ts_sorter **sorter, tseek_error *error) {
    return ts_sorter_open(
        (ts_sorter_shape){.record_size = record_size,
                          .key_words = 1,
                          .has_text = true,
                          .writers = writers,
                          .budget = ts_plan_share(&query->plan, TS_SHARE_COUNTERS_SORTER),
                          .folder = ts_plan_spill_folder(&query->plan)},
        sorter, error);
}

tseek_status ts_counter_sort_key(const ts_counter_query *query, ts_series_key key, bool is_sum,
                                 uint64_t interval, ts_buffer *text, tseek_error *error) {
    tseek_text name;
    uint64_t value_id;
    TS_TRY(ts_selection_name(query->plan.selections, key.name, &name, error));
    TS_TRY(ts_index_value_id(index_of(query), (uint32_t)key.series, &value_id, error));
    text->size = 0;
    ts_key_put_text(text, name);
    ts_key_put_number(text, value_id);
    if (query->plan.selections->naming && !is_sum) {
        TS_TRY(ts_index_name(index_of(query), key.name, &name, error));
        ts_key_put_text(text, name);
    }
    ts_key_put_number(text, interval);
    return ts_buffer_status(text, error);
}

static tseek_status hand_over_run(worker *self, ts_series_key key, ts_counter_run *run,
                                  tseek_error *error) {
    ts_run_heading heading = {.first_interval = run->first_interval, .key = key};
    if (ts_joins_tracks(self->query)) {
        heading.key.track = TS_NONE;
    } else {
        ts_track track;
        TS_TRY(ts_index_track(index_of(self->query), key.track, &track, error));
        heading.order = track.order;
    }
    ts_buffer *text = &self->sort_key;
    TS_TRY(ts_buffer_status(&run->bytes, error));
    TS_TRY(ts_counter_sort_key(self->query, key, false, run->first_interval, text, error));
    ts_key_put_number(text, self->block);
    ts_key_put_number(text, self->runs_handed_over++);
    heading.key_size = text->size;
    ts_put(text, run->bytes.data, run->bytes.size);
    run->bytes.size = 0;
    TS_TRY(ts_buffer_status(text, error));
    return ts_sorter_add_text(self->sorter, self->number, &heading, ts_buffer_text(text), error);
}

static tseek_status hand_over(worker *self, partial_stats *partial, tseek_error *error) {
    ts_counter_run_add(&partial->run, partial->interval, &partial->stats);
    tseek_status status = hand_over_run(self, partial->key, &partial->run, error);
    ts_buffer_release(&partial->run.bytes);
    return status;
}

static tseek_status hand_over_all(worker *self, tseek_error *error) {
    for (size_t i = 0; i < self->partials.count; i++)
        TS_TRY(hand_over(self, &self->partials.items[i], error));
    TS_TABLE_CLEAR(&self->partials);
    return TSEEK_OK;
}

/* The caller then begins the stats anew. */
static tseek_status turn_to_interval(worker *self, partial_stats *partial, uint64_t interval,
                                     tseek_error *error) {
    ts_counter_run_add(&partial->run, partial->interval, &partial->stats);
    partial->has_gone_back |= interval < partial->interval;
    partial->interval = interval;
    bool ends_run = partial->run.bytes.size >= FULL_RUN_BYTES || partial->has_gone_back ||
                    ts_joins_tracks(self->query);
    return ends_run ? hand_over_run(self, partial->key, &partial->run, error) : TSEEK_OK;
}

/* Room for a series for each row is reserved. */
static tseek_status add_rows(worker *self, const ts_batch *source, const uint8_t *keep,
                             tseek_error *error) {
    const ts_batch batch = *source;
    const bool has_value = batch.columns & TS_HAS_VALUE, has_place = batch.columns & TS_HAS_PLACE;
    ts_interval interval = {.from = INT64_MAX, .last = INT64_MIN};
    for (size_t row = 0; row < batch.count; row++) {
        if (!keep[row])
            continue;
        int64_t time = batch.start[row];
        if (TS_UNLIKELY(time < interval.from || time > interval.last))
            interval = ts_interval_at(self->query, time);
        ts_series_key key = {ts_batch_track(&batch, row), batch.name[row],
                             ts_batch_series(&batch, row)};
        uint32_t position = TS_TABLE_ADD(&self->partials, key, .interval = interval.number);
        partial_stats *partial = &self->partials.items[position];
        ts_counter_record record = {.time = time, .place = has_place ? batch.place[row] : 0};
        if (has_value)
            record.value = ts_counter_value_of(batch.value[row], batch.traits[row]);
        if (partial->interval != interval.number) {
            TS_TRY(turn_to_interval(self, partial, interval.number, error));
            ts_counter_stats_begin(&partial->stats, record);
        } else if (TS_UNLIKELY(!ts_counter_stats_add_usual(&partial->stats, record))) {
            ts_counter_stats_add(&partial->stats, record);
        }
    }
    return TSEEK_OK;
}

static tseek_status add_block(void *workers, ts_block_loader *loader, const ts_node *node) {
    worker *self = (worker *)workers + loader->worker;
    tseek_error *error = loader->filter.error;
    if (self->block / TS_GROUP_BLOCKS != node->position / TS_GROUP_BLOCKS ||
        self->partials.count > MOST_SERIES_HELD)
        TS_TRY(hand_over_all(self, error));
    self->block = node->position;
    TS_TRY(ts_loader_select(loader, node->position, TS_HAS_PLACE | TS_HAS_VALUE));
    const ts_batch *batch = &loader->decoder.batch;
    if (!TS_TABLE_RESERVE(&self->partials, batch->count))
        return ts_fail_memory(error);
    return add_rows(self, batch, loader->keep.items, error);
}

static tseek_status add_found(worker *self, ts_lookback *search, uint64_t interval,
                              tseek_error *error) {
    ts_event record;
    tseek_status status;
    while ((status = ts_lookback_next(search, &record, error)) == TSEEK_OK) {
        partial_stats partial = {.key = ts_series_of(&record), .interval = interval};
        ts_counter_stats_add(&partial.stats, ts_counter_record_of(&record));
        TS_TRY(hand_over(self, &partial, error));
    }
    return status < 0 ? status : TSEEK_OK;
}

/* Adds each series' nearest record on one side of the window. */
static tseek_status add_neighbours(worker *self, ts_look_direction direction, tseek_error *error) {
    const ts_selection *selection = self->query->plan.selections;
    bool back = direction == TS_LOOK_BACK;
    ts_lookback search;
    ts_lookback_open_at(&search, &self->query->plan, selection,
                        back ? selection->asked_from : selection->asked_to, direction);
    tseek_status status =
        add_found(self, &search, back ? TS_BEFORE_WINDOW : TS_AFTER_WINDOW, error);
    ts_lookback_close(&search);
    return status;
}

/* A window past the end of the trace has no records, but the last values still hold in it. */
static bool can_have_rows(const ts_counter_query *query) {
    const ts_selection *selection = query->plan.selections;
    bool is_window =
        selection->asked_from <= selection->asked_to && selection->asked_from != TS_FOREVER;
    return !selection->is_empty || (is_window && !query->every);
}

static tseek_status add_all(worker *workers, unsigned count, tseek_error *error) {
    const ts_counter_query *query = workers->query;
    if (!can_have_rows(query))
        return TSEEK_OK;
    TS_TRY(ts_sweep(&query->plan, (ts_sweeper){.context = workers, .visit = add_block}, error));
    for (unsigned i = 0; i < count; i++)
        TS_TRY(hand_over_all(&workers[i], error));
    TS_TRY(add_neighbours(workers, TS_LOOK_BACK, error));
    return query->by_name ? add_neighbours(workers, TS_LOOK_AHEAD, error) : TSEEK_OK;
}

static tseek_status find_waiting_run(ts_intervals *intervals, tseek_error *error) {
    const void *heading;
    tseek_status status =
        ts_sorter_next(intervals->sorter, &heading, &intervals->waiting_text, error);
    intervals->waiting = status == TSEEK_OK ? heading : NULL;
    return status < 0 ? status : TSEEK_OK;
}

static bool is_waiting_run_due(const ts_intervals *intervals) {
    const ts_run_heading *waiting = intervals->waiting;
    return waiting && (!intervals->runs.heap.count ||
                       (waiting->first_interval < ts_open_runs_interval(&intervals->runs) &&
                        ts_series_equal(waiting->key, intervals->ahead.key)));
}

static tseek_status advance(ts_intervals *intervals, tseek_error *error) {
    if (is_waiting_run_due(intervals)) {
        const ts_run_heading *due = intervals->waiting;
        tseek_text text = intervals->waiting_text;
        intervals->ahead.key = due->key;
        TS_TRY(ts_open_runs_add(&intervals->runs, due->first_interval,
                                (tseek_text){text.bytes + due->key_size, text.size - due->key_size},
                                error));
        TS_TRY(find_waiting_run(intervals, error));
    }
    intervals->has_ahead = intervals->runs.heap.count;
    if (intervals->has_ahead) {
        intervals->ahead.interval = ts_open_runs_interval(&intervals->runs);
        ts_open_runs_take(&intervals->runs, &intervals->ahead.stats);
    }
    return TSEEK_OK;
}

tseek_status ts_intervals_open(ts_intervals *intervals, const ts_counter_query *query,
                               tseek_error *error) {
    *intervals = (ts_intervals){0};
    unsigned count = ts_sweep_workers(&query->plan);
    TS_TRY(ts_counter_sorter_open(query, sizeof(ts_run_heading), count, &intervals->sorter, error));
    worker *workers = calloc(count, sizeof *workers);
    if (!workers)
        return ts_fail_memory(error);
    for (unsigned i = 0; i < count; i++)
        workers[i] = (worker){.query = query, .sorter = intervals->sorter, .number = i};
    tseek_status status = add_all(workers, count, error);
    for (unsigned i = 0; i < count; i++) {
        for (size_t held = 0; held < workers[i].partials.count; held++)
            ts_buffer_release(&workers[i].partials.items[held].run.bytes);
        TS_TABLE_RELEASE(&workers[i].partials);
        ts_buffer_release(&workers[i].sort_key);
    }
    free(workers);
    TS_TRY(status);
    TS_TRY(find_waiting_run(intervals, error));
    return advance(intervals, error);
}

tseek_status ts_intervals_next(ts_intervals *intervals, ts_series_interval *next,
                               tseek_error *error) {
    if (!intervals->has_ahead)
        return TSEEK_END;
    *next = intervals->ahead;
    TS_TRY(advance(intervals, error));
    while (ts_intervals_continue(intervals, next->key) &&
           intervals->ahead.interval == next->interval) {
        ts_counter_stats_merge(&next->stats, &intervals->ahead.stats);
        TS_TRY(advance(intervals, error));
    }
    return TSEEK_OK;
}

void ts_intervals_close(ts_intervals *intervals) {
    ts_sorter_close(intervals->sorter);
    ts_open_runs_release(&intervals->runs);
    *intervals = (ts_intervals){0};
}
