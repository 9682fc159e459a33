/* A stale index is never used. */
#include "tests/faults/subject.h"

#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

WORKSHOP_SUITE(stale);

#define LISTING "query --args --format jsonl --threads 1 %s"

static outcome run_without_index(const char *words) {
    return run(CALM, LISTING " --index-dir fresh", words);
}

/* The index is built again, and the answer is that of a first run. */
static void require_rebuild(const char *words, const char *change, const char *file) {
    force_remove("fresh");
    outcome got = run(CALM, LISTING, words), right = run_without_index(words);
    require(&got, right.status ? is_refusal(&got) : is_right(&got, &right), "%s %s", change, file);
    require(&got, got.status || got.indexes_published == 1, "%s %s", change, file);
}

/* The byte is in none of the samples that an index keeps of a large file. */
static void change_a_byte(const char *path, tseek_text old) {
    struct stat before;
    cr_assert_eq(stat(path, &before), 0);
    flip_bit(path, 8 * (old.size / 4));
    utimensat(AT_FDCWD, path, (struct timespec[]){before.st_atim, before.st_mtim}, 0);
}

static void replace(const char *path, tseek_text old) {
    write_file("next", old);
    flip_bit("next", 8 * (old.size / 4));
    cr_assert_eq(rename("next", path), 0);
}

static void grow(const char *path, tseek_text old) {
    cr_assert_eq(truncate(path, (off_t)old.size + 1), 0);
}

static void cut(const char *path, tseek_text old) {
    write_file(path, (tseek_text){old.bytes, old.size / 2});
}

static void remove_file(const char *path, tseek_text old) {
    (void)old;
    cr_assert_eq(unlink(path), 0);
}

static const struct {
    const char *name;
    void (*apply)(const char *path, tseek_text old);
} changes[] = {{"changed a byte of, with the time put back,", change_a_byte},
               {"replaced", replace},
               {"grew", grow},
               {"cut", cut},
               {"removed", remove_file}};

Test(stale, after_any_change_to_any_file) {
    FOR_EACH_SPECIMEN (kind) {
        const char *words = subject_make(kind, 1000)->words.text;
        glob_t files;
        cr_assert_eq(glob(kind->files, GLOB_BRACE, NULL, &files), 0);
        sample cases = sample_of(files.gl_pathc * TS_COUNT_OF(changes), 5, ALL);
        for (uint64_t number; sample_next(&cases, &number);) {
            const char *path = files.gl_pathv[number / TS_COUNT_OF(changes)];
            tseek_text old = read_file(path);
            changes[number % TS_COUNT_OF(changes)].apply(path, old);
            require_rebuild(words, changes[number % TS_COUNT_OF(changes)].name, path);
            write_file(path, old);
            succeed("index %s", words);
        }
        globfree(&files);
    }
}

Test(stale, after_a_change_within_one_tick_of_a_coarse_clock) {
    static const int64_t grains[] = {10000000, 1000000000};
    for (size_t i = 0; i < TS_COUNT_OF(grains); i++) {
        conditions coarse = WITH(.clock_grain = grains[i]);
        cr_assert(specimen_write(GAME, 1000, 1));
        cr_assert_eq(run(coarse, "index game.prof").indexes_published, 1);
        change_a_byte("game.prof", read_file("game.prof"));
        expect_refusal(run(coarse, "verify game.prof"), "stale");
    }
}

Test(stale, nor_is_the_sidecar_of_an_older_index) {
    for (const sidecar *each = sidecars; each < sidecars + SIDECARS; each++) {
        subject_make(each->kind, SMALL);
        succeed("%s", each->line);
        tseek_text old = read_file(each->path);
        cr_assert(specimen_write(each->kind, SMALL, 2));
        outcome right = succeed("%s --index-dir fresh", each->line);
        expect_right(run(CALM, "%s", each->line), &right);
        cr_expect_not(file_holds(each->path, old));
    }
}

static void move(const char *from, const char *to) {
    cr_assert_eq(rename(from, to), 0);
}

static void write_raw_folder(uint32_t ranks) {
    cr_assert(generate_hpctoolkit_raw(&(generate_request){"raw", 1, 1000, ranks, 12}));
}

#define FIRST_RANK "raw/solver-000000-000-a8c00280-4000-0.hpctrace"

Test(stale, after_a_sibling_comes_or_goes) {
    write_raw_folder(3);
    succeed("index raw");
    static const char *const siblings[] = {FIRST_RANK, "raw/experiment.xml"};
    for (size_t i = 0; i < TS_COUNT_OF(siblings); i++) {
        move(siblings[i], "aside");
        require_rebuild("raw", "took away", siblings[i]);
        move("aside", siblings[i]);
        require_rebuild("raw", "put back", siblings[i]);
    }
    write_file("raw/notes.txt", BYTES("no part of the trace"));
    cr_expect_eq(succeed("index raw").indexes_published, 0);
}

Test(stale, after_a_sibling_changes_what_a_file_stands_for) {
    write_raw_folder(3);
    cr_assert(generate_hpctoolkit(&(generate_request){"ranks", 1, 100, 2, 12}));
    move("ranks/trace.db", "raw/trace.db");
    succeed("index " FIRST_RANK);
    move("raw/trace.db", "aside");
    require_rebuild(FIRST_RANK, "took away", "trace.db");
}

Test(stale, other_options_and_other_traces_never_share_an_index) {
    cr_assert(generate_symbian_gfc(&(generate_request){"phone.dat", 1, 100, 3, 12}) &&
              generate_symbian_symbols(&(generate_request){"phone.symbol", 1, 100, 3, 12}) &&
              !mkdir("other", 0777) &&
              generate_symbian(&(generate_request){"other/phone.dat", 2, 100, 3, 12}));
    static const char *const readings[] = {
        "phone.dat", "phone.dat --opt interval=5ms", "phone.dat --opt interval=6ms",
        "phone.dat --opt symbols=phone.symbol", "other/phone.dat"};
    uint64_t previous = 0;
    for (size_t i = 0; i < TS_COUNT_OF(readings); i++) {
        outcome beside = succeed(LISTING, readings[i]), apart = run_without_index(readings[i]);
        expect_right(apart, &beside);
        cr_expect(beside.indexes_published && apart.indexes_published, "%s", readings[i]);
        cr_expect_neq(beside.out_hash, previous, "%s", readings[i]);
        previous = beside.out_hash;
    }
    /* Nor does an index pass for another by being given its name. */
    glob_t indexes;
    cr_assert_eq(glob("phone.dat.*.tseek", 0, NULL, &indexes), 0);
    move(indexes.gl_pathv[0], "phone.dat.tseek");
    globfree(&indexes);
    require_rebuild("phone.dat", "renamed", "an index with other options");
    move("other/phone.dat.tseek", "phone.dat.tseek");
    require_rebuild("phone.dat", "renamed", "the index of another trace");
}

static struct {
    char path[256];
    tseek_text old, next;
} victim;

static void overwrite_victim(void) {
    write_file(victim.path, victim.next);
}

/* Strikes before each call of a run in turn. Gives how many runs were refused. */
static long overwrite_during_runs(const subject *trace, bool indexed) {
    const char *words = trace->words.text;
    overwrite_victim();
    outcome after = run(CALM, LISTING, words);
    conditions strike = WITH(.kinds = SYSTEM_CALLS | ALLOCATE, .action = overwrite_victim);
    outcome before = {0};
    long refusals = 0;
    sample moments = {0};
    uint64_t moment = 0;
    do {
        write_file(victim.path, victim.old);
        unlink(trace->index);
        if (indexed)
            succeed("index %s", words);
        strike.fault.at = moments.total ? (long)moment + 1 : 0;
        outcome got = run(strike, LISTING, words);
        if (!moments.total) {
            before = got;
            moments = sample_of((uint64_t)got.calls, 3, ALL);
            continue;
        }
        /* After SIGBUS the command says so and ends at once, without tidying. */
        bool refused = got.status == 1 && (strstr(got.err, "changed") || after.status);
        require(&got, refused || is_right(&got, &before) || is_right(&got, &after),
                "%s overwritten at call %" PRIu64, victim.path, moment + 1);
        refusals += refused;
        got = run(CALM, LISTING, words);
        require(&got, after.status ? is_refusal(&got) : is_right(&got, &after),
                "after %s was overwritten at call %" PRIu64, victim.path, moment + 1);
        require(&got, has_no_leftovers(trace), "after call %" PRIu64, moment + 1);
    } while (sample_next(&moments, &moment));
    return refusals;
}

static void overwrite_specimens(bool indexed) {
    long refusals = 0;
    sample kinds = sample_of(specimen_count, 3, ALL);
    for (uint64_t number; sample_pick(&kinds, &number);) {
        const specimen *kind = &specimens[number];
        const subject *trace = subject_make(kind, 500);
        glob_t files;
        cr_assert_eq(glob(kind->files, GLOB_BRACE, NULL, &files), 0);
        snprintf(victim.path, sizeof victim.path, "%s", files.gl_pathv[files.gl_pathc - 1]);
        globfree(&files);
        victim.old = read_file(victim.path);
        cr_assert(!mkdir("next", 0777) && !chdir("next") && specimen_write(kind, 500, 2));
        tseek_text other_run = read_file(victim.path);
        cr_assert_eq(chdir(".."), 0);
        force_remove("next");
        for (int emptied = 0; emptied < 2; emptied++) {
            victim.next = emptied ? BYTES("") : other_run;
            refusals += overwrite_during_runs(trace, indexed);
        }
    }
    cr_expect_gt(refusals, 0);
}

Test(stale, a_trace_that_changes_while_it_is_indexed) {
    overwrite_specimens(false);
}

Test(stale, a_trace_that_changes_while_it_is_read) {
    overwrite_specimens(true);
}

static void become_json(void) {
    write_file("trace", BYTES("[{\"ph\":\"i\",\"ts\":1,\"name\":\"new\"}]"));
}

Test(stale, a_trace_that_changes_its_format_before_it_is_scanned) {
    cr_assert(generate_symbian(&(generate_request){"trace", 1, SMALL, 3, 12}));
    expect_refusal(run(WITH(LOCK, 1, .action = become_json), "index trace --strict"), "changed");
    cr_expect_not(exists("trace.tseek"));
}

Test(stale, a_trace_cut_between_two_calls_of_the_library_raises_no_signal) {
    cr_assert(specimen_write(GAME, LARGE, 1));
    tseek_trace *trace = open_trace("game.prof");
    tseek_result *begun, *later;
    size_t rows;
    cr_assert(tseek_ask(trace, TSEEK_EVENTS, NULL, &begun, NULL) == TSEEK_OK &&
              tseek_next(begun, &rows, NULL) == TSEEK_OK);
    write_file("game.prof", BYTES(""));
    cr_expect_eq(read_rest(begun), TSEEK_E_CHANGED);
    tseek_query query = {.size = sizeof query, .during = "Frame"};
    cr_expect_eq(tseek_ask(trace, TSEEK_COUNT, &query, &later, NULL), TSEEK_E_CHANGED);
    tseek_close(trace);
}

Test(stale, an_open_trace_of_many_files_notices_a_change_to_one_that_it_never_read) {
    write_raw_folder(40);
    tseek_trace *trace = open_trace("raw");
    cr_expect_eq(ask_and_read(trace, TSEEK_TRACKS), TSEEK_END);
    flip_bit(FIRST_RANK, 0);
    usleep(1000); /* the delay that docs/guarantees.md allows */
    cr_expect_eq(ask_and_read(trace, TSEEK_TRACKS), TSEEK_E_CHANGED);
    tseek_close(trace);
}
