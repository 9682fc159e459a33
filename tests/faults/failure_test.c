/* Each call to the system or for memory fails in turn. */
#include "tests/faults/subject.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

WORKSHOP_SUITE(failure);

static const fault no_memory = {.kinds = ALLOCATE | THREAD, .error = ENOMEM};
static const fault full_disk = {.kinds = WRITE | SYNC | NAME, .error = ENOSPC};

typedef struct {
    subject *trace;
    const outcome *right;
    const char *options;
    bool builds;         /* it starts with no index */
    const char *sidecar; /* a file that it starts without, or NULL */
    const char *output;  /* the file of -o, or NULL */
    tseek_text right_output;
} trial;

#define OLD_OUTPUT BYTES("old\n")

static outcome attempt(const trial *job, fault plan) {
    if (job->builds)
        unlink(job->trace->index);
    if (job->sidecar)
        unlink(job->sidecar);
    if (job->output)
        write_file(job->output, OLD_OUTPUT);
    return run((conditions){.fault = plan}, "%s %s", job->right->line, job->options);
}

static void check(const trial *job, const outcome *got, fault plan) {
    char case_name[64];
    snprintf(case_name, sizeof case_name, "call %ld%s of kinds %#x failed", plan.at,
             plan.lasting ? " and the rest" : "", plan.kinds);
    /* When it cannot tell what -o would replace, the command refuses the name. */
    bool declined = job->output && got->status == 2 && strstr(got->err, "will not write");
    require(got, is_right(got, job->right) || is_refusal(got) || declined, "%s", case_name);
    if (job->output)
        require(got, file_holds(job->output, got->status ? OLD_OUTPUT : job->right_output), "%s",
                case_name);
    if (got->indexes_published)
        succeed("verify %s", job->trace->words.text);
    else
        require(got, exists(job->trace->index) != job->builds, "%s", case_name);
    /* A draft whose lock cannot be examined has to be left for the next run. */
    if (job->sidecar || (plan.kinds & STAT && !has_no_leftovers(job->trace)))
        expect_right(run(CALM, "%s", job->right->line), job->right);
    require(got, has_no_leftovers(job->trace), "%s", case_name);
}

/* Even numbers fail one call, and odd ones every call from there on. Gives the refusals. */
static long fail_each_call(trial job, fault plan, uint64_t few, uint64_t most) {
    outcome calm = attempt(&job, plan);
    expect_right(calm, job.right);
    long refusals = 0;
    sample cases = sample_of(2 * (uint64_t)calm.calls, few, most);
    for (uint64_t number; sample_next(&cases, &number);) {
        plan.at = (long)(number / 2) + 1;
        plan.lasting = number % 2;
        outcome got = attempt(&job, plan);
        check(&job, &got, plan);
        refusals += got.status != 0;
    }
    if (!exists(job.trace->index))
        write_file(job.trace->index, job.trace->sound_index);
    return refusals;
}

static void fail_builds(fault plan, uint64_t events, const char *options, uint64_t few,
                        uint64_t most) {
    long refusals = 0;
    sample kinds = sample_of(specimen_count, events == SMALL ? ALL : 2, ALL);
    for (uint64_t kind; sample_pick(&kinds, &kind);) {
        subject *trace = subject_make(&specimens[kind], events);
        outcome right = succeed("top --format jsonl %s", trace->words.text);
        refusals +=
            fail_each_call((trial){trace, &right, options, .builds = true}, plan, few, most);
    }
    cr_expect_gt(refusals, 0);
}

/* A sample asks each question of one specimen, and each specimen some questions. */
static void fail_questions(fault plan, uint64_t events, const char *options, uint64_t few,
                           uint64_t most) {
    long refusals = 0;
    FOR_EACH_SPECIMEN (kind) {
        subject *trace = subject_make(kind, events);
        size_t step = is_exhaustive() ? 1 : specimen_count;
        for (size_t i = (size_t)(kind - specimens) % step; i < question_count; i += step)
            refusals += fail_each_call((trial){trace, right_answer(trace, i), .options = options},
                                       plan, few, most);
    }
    cr_expect_gt(refusals, 0);
}

#define ALONE "--threads 1"
#define SPILLING "--threads 1 --memory 1M"
#define TOGETHER "--threads 3"

Test(failure, of_memory_in_a_build) {
    fail_builds(no_memory, SMALL, ALONE, 10, ALL);
}

Test(failure, of_memory_in_a_question) {
    fail_questions(no_memory, SMALL, ALONE, 5, ALL);
}

Test(failure, of_the_system_in_a_build) {
    fail_builds((fault){.kinds = MAP | OPEN | READ | STAT | LOCK, .error = EIO}, SMALL, ALONE, 5,
                ALL);
    fail_builds(full_disk, SMALL, ALONE, 2, ALL);
}

Test(failure, of_the_system_in_a_question) {
    fail_questions((fault){.kinds = SYSTEM_CALLS, .error = EMFILE}, SMALL, ALONE, 3, ALL);
}

Test(failure, among_threads) {
    fail_builds(no_memory, LARGE, TOGETHER, 4, 60);
    if (is_exhaustive())
        fail_questions(no_memory, LARGE, TOGETHER, 0, 6);
}

Test(failure, while_spilling) {
    fault plan = {.kinds = ALLOCATE | OPEN | READ | WRITE, .error = EIO};
    subject *trace = subject_make(JSON, LARGE);
    outcome right = succeed("query job.json --sort dur --limit 30000 --format csv");
    fail_each_call((trial){trace, &right, SPILLING, .builds = true}, plan, 4, 400);
    if (is_exhaustive())
        fail_questions(plan, LARGE, SPILLING, 0, 6);
}

Test(failure, while_a_sidecar_is_built) {
    for (const sidecar *each = sidecars; each < sidecars + SIDECARS; each++) {
        subject *trace = subject_make(each->kind, SMALL);
        outcome right = succeed("%s", each->line);
        cr_assert(exists(each->path));
        fail_each_call((trial){trace, &right, ALONE, .sidecar = each->path},
                       (fault){.kinds = ALLOCATE | SYSTEM_CALLS, .error = EIO}, 6, ALL);
        /* A sidecar that cannot be examined is no reason to discard the index. */
        fail_each_call((trial){trace, &right, ALONE, .sidecar = each->path},
                       (fault){.kinds = STAT, .error = EIO}, ALL, ALL);
    }
}

Test(failure, in_the_other_commands) {
    subject_make(JSON, SMALL);
    subject *trace = subject_make(GAME, SMALL);
    write_file("list", BYTES("game.prof\njob.json\n"));
    static const char *const lines[] = {
        "info game.prof",
        "verify game.prof",
        "query --files-from list --align start",
        "top game.prof job.json --by trace,name",
    };
    for (size_t i = 0; i < TS_COUNT_OF(lines); i++) {
        outcome right = succeed("%s", lines[i]);
        fail_each_call((trial){trace, &right, .options = ALONE},
                       (fault){.kinds = ALLOCATE | SYSTEM_CALLS, .error = ENOMEM}, 4, ALL);
    }
}

Test(failure, in_batch_costs_at_most_one_answer) {
    subject_make(GAME, SMALL);
    conditions given = {{.kinds = ALLOCATE | SYSTEM_CALLS, .error = ENOMEM},
                        .input = "top --limit 1\nquery --count --grep Frame\n"};
    outcome right = run(given, "batch game.prof");
    const char *second = strstr(right.out, "{\"done\":1}\n");
    cr_assert_not_null(second);
    second = strchr(second, '\n') + 1;
    sample calls = sample_of((uint64_t)right.calls, 12, ALL);
    for (uint64_t call; sample_next(&calls, &call);) {
        given.fault.at = (long)call + 1;
        outcome got = run(given, "batch game.prof");
        bool has_one = strstr(got.out, second) || !strncmp(got.out, right.out, second - right.out);
        bool lost_one = !got.status && got.tidy && has_one && strstr(got.out, "{\"error\":");
        require(&got, is_right(&got, &right) || is_refusal(&got) || lost_one, "call %" PRIu64,
                call + 1);
    }
}

/* In both, a failure that goes unnoticed gives an answer that looks sound. */
Test(failure, of_every_allocation_of_a_plot_and_a_search) {
    subject *trace = subject_make(GAME, SMALL);
    static const char *const lines[] = {"plot game.prof -o - --name Frame",
                                        "names game.prof --grep é|Frame"};
    for (size_t i = 0; i < TS_COUNT_OF(lines); i++) {
        outcome right = succeed("%s", lines[i]);
        conditions given = {.fault = no_memory};
        for (given.fault.at = run(given, "%s", right.line).calls; given.fault.at;
             given.fault.at--) {
            outcome got = run(given, "%s", right.line);
            check(&(trial){trace, .right = &right}, &got, given.fault);
        }
    }
}

Test(failure, leaves_the_old_output_file) {
    subject *trace = subject_make(GAME, SMALL);
    outcome right = succeed("query game.prof -o out.gz");
    trial job = {trace, &right, ALONE, .output = "out.gz", .right_output = read_file("out.gz")};
    for (int named = 0; named < 2; named++) {
        fault plan = {.kinds = ALLOCATE | SYSTEM_CALLS, .error = EIO, .no_nameless_files = named};
        fail_each_call(job, plan, 8, ALL);
        plan.kinds = full_disk.kinds;
        cr_expect_gt(fail_each_call(job, plan, ALL, ALL), 0);
    }
}

Test(failure, never_lets_the_output_replace_an_input) {
    subject_make(&specimens[2], SMALL);
    tseek_text events = read_file("ranks/trace.db");
    const char *line = "tracks ranks/meta.db -o ranks/trace.db";
    conditions given = WITH(.kinds = ALLOCATE | SYSTEM_CALLS, .error = ENOMEM);
    sample calls = sample_of((uint64_t)run(given, "%s", line).calls, 20, ALL);
    for (uint64_t call; sample_next(&calls, &call);) {
        given.fault.at = (long)call + 1;
        outcome got = run(given, "%s", line);
        require(&got, got.status && file_holds("ranks/trace.db", events), "call %" PRIu64,
                call + 1);
    }
}

static void expect_no_effect(fault plan, const char *options) {
    sample kinds = sample_of(specimen_count, 2, ALL);
    for (uint64_t kind; sample_pick(&kinds, &kind);) {
        subject *trace = subject_make(&specimens[kind], LARGE);
        outcome right = succeed("query --sort dur --format csv %s", trace->words.text);
        trial job = {trace, &right, options, .builds = true};
        outcome got = attempt(&job, plan);
        expect_right(got, &right);
        check(&job, &got, plan);
    }
}

Test(failure, signals_partial_writes_and_network_file_systems_are_none) {
    expect_no_effect((fault){.stuttering = true, .no_locks = true, .no_nameless_files = true},
                     SPILLING);
}

Test(failure, a_file_system_without_shared_mappings_is_none) {
    subject_make(GAME, SMALL);
    outcome right = succeed("tracks game.prof");
    outcome got = run(WITH(.no_shared_mappings = true), "tracks game.prof");
    expect_right(got, &right);
}

Test(failure, a_rename_that_fails_after_it_is_done_is_none) {
    subject_make(GAME, SMALL);
    conditions given = WITH(.renames_twice = true, .no_nameless_files = true);
    cr_expect_eq(run(given, "index --force game.prof --index-dir indexes").status, 0);
    cr_expect_eq(run(given, "tracks game.prof -o tracks.txt").status, 0);
}

Test(failure, threads_that_cannot_start_are_none) {
    expect_no_effect((fault){THREAD, 1, .lasting = true, .error = EAGAIN}, TOGETHER);
}
