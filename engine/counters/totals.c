/* The window's records are listed in order of time. Each replaces its series' value in the total of
 * its name. A total is looked at only after all the records of one time, since series that change
 * together would otherwise show sums that never held. */
#include "engine/counters/totals.h"

#include "engine/counters/exact_sum.h"
#include "engine/listing/listing.h"

typedef struct {
    int64_t time; /* of the name's latest record */
    int64_t interval_last;
    bool is_in_force;   /* one of the series has begun */
    ts_counter_row row; /* of the interval so far; its `count` is 0 before the first */
    uint64_t times;     /* at which the total was looked at in the interval */
    /* For the mean: those of these totals that were numbers. */
    uint64_t numbers;
    ts_int128 integer_sum;
    long double real_sum;
    ts_exact_sum total;
} name_state;

tseek_status ts_totals_open(ts_totals *totals, const ts_counter_query *query, ts_sorter *rows,
                            tseek_error *error) {
    *totals = (ts_totals){.query = query, .rows = rows};
    const char *folder = ts_plan_spill_folder(&query->plan);
    size_t budget = ts_plan_share(&query->plan, TS_SHARE_COUNTERS_STATE_MAP);
    TS_TRY(ts_state_map_open(&totals->series, sizeof(ts_counter_record), folder, budget, error));
    return ts_state_map_open(&totals->names, sizeof(name_state), folder, budget, error);
}

void ts_totals_close(ts_totals *totals) {
    ts_state_map_close(&totals->series);
    ts_state_map_close(&totals->names);
    ts_buffer_release(&totals->sort_key);
}

/* Finds the record in force in a series, and the state of its name. */
static TS_ALWAYS_INLINE tseek_status find(ts_totals *totals, ts_series_key key,
                                          ts_counter_record **in_force, name_state **name,
                                          tseek_error *error) {
    void *of_series, *of_name;
    TS_TRY(ts_state_map_get(&totals->series, key, &of_series, error));
    TS_TRY(ts_selection_rename(totals->query->plan.selections, &key.name, error));
    TS_TRY(ts_state_map_get(&totals->names, ts_key_of_name(key.name), &of_name, error));
    *in_force = of_series;
    *name = of_name;
    return TSEEK_OK;
}

tseek_status ts_totals_add_series(ts_totals *totals, const ts_series_interval *earliest,
                                  tseek_error *error) {
    ts_counter_record *in_force;
    name_state *name;
    TS_TRY(find(totals, earliest->key, &in_force, &name, error));
    bool is_carried = earliest->interval == TS_BEFORE_WINDOW;
    *in_force = is_carried ? earliest->stats.last : earliest->stats.first;
    name->row.key = ts_key_of_name(earliest->key.name);
    TS_TRY(ts_selection_rename(totals->query->plan.selections, &name->row.key.name, error));
    name->is_in_force |= is_carried;
    ts_exact_sum_add(&name->total, ts_counter_number(in_force->value));
    return TSEEK_OK;
}

/* Takes in the total as it stands after all the records of the name's latest time. */
static TS_ALWAYS_INLINE void observe(name_state *name) {
    ts_number total = ts_exact_sum_value(&name->total);
    if (!name->times++)
        name->row.first = total;
    ts_counter_row_widen(&name->row, total);
    name->numbers += total.type != TS_NO_NUMBER;
    if (total.type == TS_INTEGER)
        name->integer_sum += total.integer;
    else if (total.type == TS_REAL)
        name->real_sum += total.real;
}

static tseek_status put_row(ts_totals *totals, const ts_counter_row *row, tseek_error *error) {
    TS_TRY(ts_counter_sort_key(totals->query, row->key, true, row->interval, &totals->sort_key,
                               error));
    return ts_sorter_add_text(totals->rows, 0, &(ts_total_row){.row = *row},
                              ts_buffer_text(&totals->sort_key), error);
}

static tseek_status end_interval(ts_totals *totals, name_state *name, tseek_error *error) {
    observe(name);
    name->row.last = ts_exact_sum_value(&name->total);
    name->row.mean = ts_counter_mean(name->integer_sum, name->real_sum, name->numbers);
    return put_row(totals, &name->row, error);
}

static void begin_interval(const ts_counter_query *query, name_state *name, int64_t time) {
    ts_interval interval = ts_interval_at(query, time);
    name->interval_last = interval.last;
    name->row = (ts_counter_row){.interval = interval.number, .key = name->row.key};
    name->times = name->numbers = 0;
    name->integer_sum = 0;
    name->real_sum = 0;
    if (name->is_in_force && time > ts_interval_start(query, interval.number))
        ts_counter_row_widen(&name->row, ts_exact_sum_value(&name->total));
    name->is_in_force = true;
}

static TS_ALWAYS_INLINE void replace(ts_exact_sum *total, ts_counter_value old,
                                     ts_counter_value value) {
    if (TS_LIKELY(ts_counter_is_integer(old) && ts_counter_is_integer(value))) {
        total->integers += ts_counter_integer(value) - ts_counter_integer(old);
        return;
    }
    ts_exact_sum_remove(total, ts_counter_number(old));
    ts_exact_sum_add(total, ts_counter_number(value));
}

static TS_ALWAYS_INLINE tseek_status add_record(ts_totals *totals, ts_series_key key,
                                                ts_counter_record record, tseek_error *error) {
    ts_counter_record *in_force;
    name_state *name;
    TS_TRY(find(totals, key, &in_force, &name, error));
    if (TS_UNLIKELY(!name->row.count || record.time > name->interval_last)) {
        if (name->row.count)
            TS_TRY(end_interval(totals, name, error));
        begin_interval(totals->query, name, record.time);
    } else if (record.time != name->time) {
        observe(name);
    }
    name->time = record.time;
    name->row.count++;
    /* The records of one time are listed by track and depth, not as they were written. */
    if (!ts_counter_is_before(&record, in_force)) {
        replace(&name->total, in_force->value, record.value);
        *in_force = record;
    }
    return TSEEK_OK;
}

static tseek_status add_records(ts_totals *totals, ts_listing *listing, tseek_error *error) {
    TS_TRY(ts_listing_open(listing, &totals->query->plan, TS_BY_START, 0, error));
    bool joins_tracks = ts_joins_tracks(totals->query);
    const ts_listed *next;
    tseek_status status;
    while ((status = ts_listing_next(listing, &next, error)) == TSEEK_OK) {
        ts_series_key key = ts_series_of(&next->event);
        if (joins_tracks)
            key.track = TS_NONE;
        TS_TRY(add_record(totals, key, ts_counter_record_of(&next->event), error));
    }
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status end_name(ts_totals *totals, name_state *name, tseek_error *error) {
    if (name->row.count)
        return end_interval(totals, name, error);
    if (!name->is_in_force || totals->query->every)
        return TSEEK_OK;
    ts_counter_row row = ts_counter_row_carried(name->row.key, ts_exact_sum_value(&name->total));
    return put_row(totals, &row, error);
}

tseek_status ts_totals_run(ts_totals *totals, tseek_error *error) {
    ts_listing listing;
    tseek_status status = add_records(totals, &listing, error);
    ts_listing_close(&listing);
    TS_TRY(status);
    for (uint32_t i = 0; i < totals->names.keys.count; i++) {
        void *name;
        TS_TRY(ts_state_map_at(&totals->names, i, &name, error));
        TS_TRY(end_name(totals, name, error));
    }
    return TSEEK_OK;
}
