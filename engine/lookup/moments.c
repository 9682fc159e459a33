/* The list is answered a chunk at a time. A chunk's moments are sorted by time, and threads match
 * runs of them against the trace. The matches are then given in the order of the list.
 *
 * How many events hold a moment is not known beforehand. If a chunk's matches do not fit, it is
 * tried again with more room or, at the memory limit, with fewer moments. One moment that
 * does not fit by itself is given page by page. */
#include "engine/lookup/moments.h"

#include "engine/base/threads.h"
#include "engine/lookup/plan_copy.h"
#include "engine/query/clock.h"
#include "engine/query/progress.h"
#include "engine/query/sweep.h"

enum { BATCH_ROWS = 1024, PREFETCH_MOMENTS = 16, LEAST_LINKS = 1024, RETRY_FACTOR = 4 };
/* Threads take runs of probes. These are short enough for each to get several, but a block that two
 * runs share is decoded twice. */
enum { RUNS_PER_WORKER = 4, LEAST_RUN_SIZE = 64 };

void ts_moments_release(ts_moments *moments) {
    for (size_t i = 0; i < moments->matchers.count; i++) {
        ts_matcher_release(moments->matchers.items[i]);
        free(moments->matchers.items[i]);
    }
    free(moments->matchers.items);
    free(moments->times.items);
    free(moments->matches.links);
    free(moments->heads.items);
    free(moments->probes.items);
    ts_pager_release(&moments->pager);
    ts_plan_copy_release(&moments->at_moment);
}

tseek_status ts_moments_set(ts_moments *moments, const tseek_time *times, size_t count,
                            uint64_t first_line, tseek_error *error) {
    if (!TS_RESERVE(&moments->times, count))
        return ts_fail_memory(error);
    if (count)
        memcpy(moments->times.items, times, count * sizeof *times);
    moments->times.count = count;
    moments->first_line = first_line;
    moments->next = moments->chunk_first = moments->chunk_end = 0;
    moments->is_paging = false;
    return TSEEK_OK;
}

/* Each chunk reads the trace anew, so mapped pages reach their ceiling. Under a small limit that is
 * more than is set aside for pages, and the matches make up for it. A chunk of one moment cannot be
 * split, so it gets the whole share. */
static size_t most_links(const ts_moments *moments, bool is_one_moment) {
    const tseek_trace *trace = moments->plan->trace;
    size_t set_aside = ts_share_of(trace->settings.memory, TS_SHARE_WHOLE - TS_SHARE_QUESTION);
    size_t excess = TS_MAX(ts_residency_ceiling(trace->residency), set_aside) - set_aside;
    size_t share = ts_plan_share(moments->plan, TS_SHARE_MOMENT_MATCHES);
    share -= is_one_moment ? 0 : TS_MIN(excess, share / 3 * 2);
    return TS_MIN(share / sizeof(ts_match_link), INT32_MAX);
}

static size_t most_moments(const ts_moments *moments) {
    size_t each = 2 * sizeof(ts_probe_time) + sizeof(uint32_t);
    return TS_MIN(ts_plan_share(moments->plan, TS_SHARE_MOMENT_PROBES) / each, INT32_MAX);
}

typedef struct {
    ts_moments *moments;
    const ts_selection *selection;
    const ts_probe_time *probes;
    size_t count, run_size;
    atomic_size_t next;
    ts_progress *progress; /* or NULL */
} matching;

static tseek_status match_runs(void *shared, unsigned worker, tseek_error *error) {
    matching *job = shared;
    ts_matcher *matcher = job->moments->matchers.items[worker];
    for (size_t first; (first = atomic_fetch_add(&job->next, job->run_size)) < job->count &&
                       !ts_matches_overflowed(matcher->matches);) {
        size_t size = TS_MIN(job->run_size, job->count - first);
        TS_TRY(ts_match_probes(matcher, job->selection, job->probes + first, size, error));
        ts_progress_advance(job->progress, size);
    }
    return TSEEK_OK;
}

static tseek_status match_in_trace(ts_moments *moments, const ts_selection *selection, size_t size,
                                   unsigned workers, tseek_error *error) {
    const tseek_time *times = moments->times.items + moments->next;
    ts_probe_time *probes = moments->probes.items;
    size_t count = 0;
    for (size_t i = 0; i < size && !selection->is_empty; i++) {
        if (!times[i].anchor)
            continue;
        ts_int128 time = ts_on_own_clock(moments->plan->trace, selection->recording, times[i]);
        if (time >= selection->from && time <= selection->last)
            probes[count++] = (ts_probe_time){(int64_t)time, (uint32_t)i};
    }
    size_t run_size = TS_MAX(count / workers / RUNS_PER_WORKER, LEAST_RUN_SIZE);
    matching job = {.moments = moments,
                    .selection = selection,
                    .probes = ts_sort_probes(probes, probes + size, count),
                    .count = count,
                    .run_size = TS_MIN(run_size, TS_PROBE_RUN_SIZE)};
    if (count <= job.run_size)
        return match_runs(&job, 0, error);
    ts_progress progress;
    ts_progress_begin(&progress, moments->plan, count, "looking up moments");
    job.progress = &progress;
    tseek_status status = ts_parallel(workers, match_runs, &job, error);
    ts_progress_end(&progress);
    return status;
}

static tseek_status begin_matchers(ts_moments *moments, unsigned workers, tseek_error *error) {
    while (moments->matchers.count < workers) {
        ts_matcher *made = calloc(1, sizeof *made);
        if (!made || !TS_PUSH(&moments->matchers, made)) {
            free(made);
            return ts_fail_memory(error);
        }
    }
    for (unsigned i = 0; i < workers; i++)
        TS_TRY(
            ts_matcher_begin(moments->matchers.items[i], moments->plan, &moments->matches, error));
    return TSEEK_OK;
}

/* Matches the next `size` moments, unless that overflows room for so many `links`. */
static tseek_status try_chunk(ts_moments *moments, size_t size, size_t links, tseek_error *error) {
    const ts_plan *plan = moments->plan;
    ts_matches *matches = &moments->matches;
    ts_pager_release(&moments->pager);
    if (links > matches->capacity) {
        free(matches->links);
        matches->links = malloc(links * sizeof *matches->links);
        matches->capacity = matches->links ? links : 0;
    }
    if (!matches->links || !TS_RESERVE(&moments->heads, size) ||
        !TS_RESERVE(&moments->probes, 2 * size))
        return ts_fail_memory(error);
    matches->heads = memset(moments->heads.items, 0xff, size * sizeof *matches->heads);
    matches->claimed = 0;
    unsigned workers = (unsigned)TS_MIN(ts_sweep_workers(plan), 1 + (size - 1) / LEAST_RUN_SIZE);
    TS_TRY(begin_matchers(moments, workers, error));
    for (uint32_t i = 0; i < plan->count && !ts_matches_overflowed(matches); i++)
        TS_TRY(match_in_trace(moments, &plan->selections[i], size, workers, error));
    return TSEEK_OK;
}

static tseek_status begin_paging(ts_moments *moments, tseek_error *error) {
    ts_plan *plan = &moments->at_moment;
    if (moments->plan->flags & TSEEK_QUERY_INNERMOST)
        return ts_fail(error, TSEEK_E_LIMIT,
                       "too many tracks are busy at one moment; select fewer, or raise `memory`");
    /* The pages take the place of the matches in memory. */
    free(moments->matches.links);
    moments->matches = (ts_matches){0};
    TS_TRY(ts_plan_copy(plan, moments->plan, error));
    for (ts_selection *each = plan->selections; each < plan->selections + plan->count; each++) {
        ts_int128 time =
            ts_on_own_clock(plan->trace, each->recording, moments->times.items[moments->next]);
        ts_selection_set_window(each, time, time + 1);
    }
    moments->pager = (ts_pager){.plan = plan, .ordering = moments->ordering};
    moments->is_paging = true;
    moments->next_chunk_size = 1;
    return ts_pager_first(&moments->pager, ts_pager_most_rows(plan), error);
}

/* Moves to the next page of the moment, or past the moment if it has no more. */
static tseek_status turn_page(ts_moments *moments, tseek_error *error) {
    if (!moments->pager.is_last_page)
        return ts_pager_next(&moments->pager, ts_pager_most_rows(moments->plan), error);
    moments->is_paging = false;
    moments->chunk_end = ++moments->next;
    return TSEEK_OK;
}

static tseek_status match_chunk(ts_moments *moments, tseek_error *error) {
    enum { LINKS_PER_MOMENT = 16 }; /* a first guess; room that is not touched takes no memory */
    const ts_matches *matches = &moments->matches;
    size_t size = TS_MIN(moments->times.count - moments->next, most_moments(moments));
    if (moments->next_chunk_size)
        size = TS_MIN(size, moments->next_chunk_size);
    size_t links = LEAST_LINKS + size * LINKS_PER_MOMENT;
    for (;;) {
        size_t most = most_links(moments, size == 1);
        TS_TRY(try_chunk(moments, size, TS_MIN(links, most), error));
        if (!ts_matches_overflowed(matches))
            break;
        if (matches->capacity < most)
            links = matches->capacity * RETRY_FACTOR;
        else if (size > 1)
            size = (size + RETRY_FACTOR - 1) / RETRY_FACTOR;
        else
            return begin_paging(moments, error);
    }
    /* As many as would fill seven eighths of the room, at this chunk's rate. */
    size_t wanted = most_links(moments, false) / 8 * 7;
    moments->next_chunk_size = 1 + size * wanted / (matches->claimed + 1);
    moments->chunk_first = moments->next;
    moments->chunk_end = moments->next + size;
    return TSEEK_OK;
}

static bool add_rows_of_moment(const ts_moments *moments, size_t moment, ts_found *found) {
    const ts_matches *matches = &moments->matches;
    size_t first = found->rows.count;
    for (uint32_t link = matches->heads[moment - moments->chunk_first]; link != TS_NONE;
         link = matches->links[link].next)
        if (!TS_PUSH(&found->rows,
                     (ts_found_row){&matches->links[link].row, moments->first_line + moment}))
            return false;
    if (found->rows.count - first < 2)
        return true;
    if (moments->plan->flags & TSEEK_QUERY_INNERMOST && !ts_found_keep_innermost(found, first))
        return false;
    return ts_found_sort(found, first, moments->ordering);
}

/* Matches lie in order of time, so those of the next moment are far from the last one's. */
static void prefetch_moment(const ts_moments *moments, size_t moment) {
    const ts_matches *matches = &moments->matches;
    uint32_t head =
        moment < moments->chunk_end ? matches->heads[moment - moments->chunk_first] : TS_NONE;
    if (head == TS_NONE)
        return;
    __builtin_prefetch(&matches->links[head].row);
    __builtin_prefetch(&matches->links[head].next);
}

tseek_status ts_moments_next(ts_moments *moments, ts_found *found, tseek_error *error) {
    if (moments->is_paging)
        TS_TRY(turn_page(moments, error));
    if (!moments->is_paging && moments->next == moments->chunk_end &&
        moments->next < moments->times.count)
        TS_TRY(match_chunk(moments, error));
    if (moments->is_paging)
        return ts_pager_refer(&moments->pager, moments->first_line + moments->next, found, error);
    for (; moments->next < moments->chunk_end && found->rows.count < BATCH_ROWS; moments->next++) {
        prefetch_moment(moments, moments->next + PREFETCH_MOMENTS);
        if (!add_rows_of_moment(moments, moments->next, found))
            return ts_fail_memory(error);
    }
    return moments->next == moments->times.count ? TSEEK_END : TSEEK_OK;
}
