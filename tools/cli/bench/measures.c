/* Repeats each trial, on one thread and on all, and shows its wall time and CPU time. */
#include "tools/cli/bench/measures.h"

#include "engine/base/cores.h"
#include "tools/cli/bench/machine.h"
#include "tools/cli/parse/suggest.h"
#include "tools/cli/progress.h"
#include "tools/cli/signals.h"

enum { LEAST_RUNS = 3, MOST_RUNS = 9 };
/* With so many threads, the calling one is left with little but the work that no other can do. */
enum { THREADS_FOR_SERIAL_PART = 32 };
static const double seconds_per_measure = 2, least_share_of_cores = 0.85;

static bool is_for_people(const bench *run) {
    return run->asked.format == &format_table;
}

static bool show(bench *run, const figure *row) {
    if (signals_pending())
        return FAIL(run->why, TSEEK_E_CANCELLED, "interrupted");
    (is_for_people(run) ? put_figure_for_people : put_figure_as_json)(run->state.out, row);
    sink_flush(run->state.out);
    return true;
}

static bool is_machine_busy(unsigned threads) {
    return threads > 1 && cores_obtained(threads) < least_share_of_cores * threads;
}

static bool measure_on(bench *run, const char *name, trial *work, unsigned threads) {
    figure row = {.measure = name, .threads = threads};
    double seconds[MOST_RUNS], spent = 0, cpu = 0;
    if (run->state.out->error)
        return true;
    if (!run->asked.cold && !work(run, &row)) /* to warm up */
        return false;
    row.is_busy = is_machine_busy(threads);
    size_t runs = 0;
    while (runs < LEAST_RUNS || (runs < MOST_RUNS && spent < seconds_per_measure)) {
        if (!prepare_cache(run))
            return false;
        double began = monotonic_seconds(), cpu_before = process_cpu_seconds();
        if (!work(run, &row))
            return false;
        spent += seconds[runs++] = monotonic_seconds() - began;
        cpu += process_cpu_seconds() - cpu_before;
    }
    row.is_busy = row.is_busy || is_machine_busy(threads);
    run->was_busy |= row.is_busy;
    row.time = timing_of(seconds, runs, cpu);
    return show(run, &row);
}

typedef struct measure {
    const char *name;
    bool (*take)(bench *run, const struct measure *which);
    trial *work;       /* of a throughput */
    look_up_kind kind; /* of a latency */
} measure;

static bool take_throughput(bench *run, const measure *which) {
    unsigned threads = run->asked.open.threads ? run->asked.open.threads : ts_usable_cores();
    return measure_on(run, which->name, which->work, 1) &&
           (threads == 1 || measure_on(run, which->name, which->work, threads));
}

static bool take_look_up_rate(bench *run, const measure *which) {
    return !run->tracks.count || take_throughput(run, which);
}

/* The CPU time of the calling thread among very many, over that of indexing on one. Neither depends
 * much on how many cores there are, or on how busy they are. */
static bool take_serial_part(bench *run, const measure *which) {
    double seconds[LEAST_RUNS], alone = 0, cpu = 0;
    for (size_t i = 0; i < LEAST_RUNS; i++) {
        double before = process_cpu_seconds();
        if (!try_index(run, &(figure){.threads = 1}))
            return false;
        alone += process_cpu_seconds() - before;
        before = thread_cpu_seconds();
        if (!try_index(run, &(figure){.threads = THREADS_FOR_SERIAL_PART}))
            return false;
        cpu += seconds[i] = thread_cpu_seconds() - before;
    }
    return show(run, &(figure){.measure = which->name,
                               .threads = 1,
                               .time = timing_of(seconds, LEAST_RUNS, cpu),
                               .serial_share = cpu < alone ? cpu / alone : 1});
}

static bool take_latency(bench *run, const measure *which) {
    look_up_job job = look_ups_of(run, which->kind == LOOK_UP_NAME ? &run->names : &run->tracks);
    if (!job.from->count)
        return true;
    if (is_for_people(run) && !run->has_latency_heading)
        put_figures_heading(run->state.out, true);
    run->has_latency_heading = true;
    figure row = {.measure = which->name, .threads = 1, .is_latency = true};
    return time_look_ups(&job, which->kind, &row.time) && show(run, &row);
}

static const measure measures[] = {
    {"plain sum", take_throughput, .work = try_sum},
    {"index", take_throughput, .work = try_index},
    {"decode", take_throughput, .work = try_decode},
    {"deliver", take_throughput, .work = try_deliver},
    {"serial part", take_serial_part, .work = NULL},
    {"bulk look-ups", take_look_up_rate, .work = try_bulk},
    {"shared look-ups", take_look_up_rate, .work = try_shared},
    {"look-up by time", take_latency, .kind = LOOK_UP_TIME},
    {"look-up by track", take_latency, .kind = LOOK_UP_TRACK},
    {"look-up by name", take_latency, .kind = LOOK_UP_NAME},
    {"look-up nearby", take_latency, .kind = LOOK_UP_NEARBY},
};

static bool is_wanted(const request *asked, const measure *which) {
    for (size_t i = 0; i < asked->measures.count; i++)
        if (strcmp(asked->measures.items[i], which->name) == 0)
            return true;
    return !asked->measures.count;
}

bool take_measures(bench *run) {
    bool has_heading = !is_for_people(run);
    for (const measure *each = measures; each < measures + COUNT_OF(measures); each++) {
        if (!is_wanted(&run->asked, each) || run->state.out->error)
            continue;
        if (!has_heading && each->take != take_latency)
            put_figures_heading(run->state.out, false);
        has_heading = true;
        if (!each->take(run, each))
            return false;
    }
    return true;
}

bool check_measure(const char *name, problem *why) {
    suggestion guess = {.typed = ts_text_of(name)};
    for (const measure *each = measures; each < measures + COUNT_OF(measures); each++) {
        if (strcmp(each->name, name) == 0)
            return true;
        suggestion_consider(&guess, each->name);
    }
    if (guess.nearest)
        return FAIL_USAGE(why, "no measure '%s'; did you mean '%s'?", name, guess.nearest);
    return FAIL_USAGE(why, "no measure '%s'", name);
}
