/* Folders that are full, read-only or booby-trapped, and odd paths and streams. */
#include "tests/faults/subject.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

WORKSHOP_SUITE(place);

/* Permissions do not bind root. */
static void give_up_root(void) {
    enum { NOBODY = 65534 };
    if (geteuid() == 0 && (setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY)))
        abort();
}

static const conditions ordinary_user = {.prepare = give_up_root};

static void make_folder(const char *path) {
    cr_assert(!mkdir(path, 0777) && !chmod(path, 0777));
}

static void set_to_folder(const char *variable, const char *folder) {
    char path[PATH_MAX];
    make_folder(folder);
    cr_assert(realpath(folder, path) && !setenv(variable, path, 1));
}

static mode_t mode_of(const char *path) {
    struct stat status;
    cr_assert_eq(lstat(path, &status), 0, "%s", path);
    return status.st_mode;
}

Test(place, from_a_read_only_folder_the_index_goes_to_the_cache) {
    subject *trace = subject_make(GAME, SMALL);
    const outcome *right = right_answer(trace, LISTING_QUESTION);
    set_to_folder("HOME", "home");
    set_to_folder("XDG_CACHE_HOME", "cache");
    cr_assert(!unlink(trace->index) && !chmod(".", 0555));
    expect_right(run(ordinary_user, "%s", right->line), right);
    cr_expect_eq(run(ordinary_user, "%s", right->line).indexes_published, 0);
    cr_expect_eq(count_files("cache/traceseek/*.tseek"), 1);
    cr_expect_eq(mode_of("cache/traceseek") & 0777, 0700);

    unsetenv("XDG_CACHE_HOME");
    expect_right(run(ordinary_user, "%s", right->line), right);
    cr_expect_eq(count_files("home/.cache/traceseek/*.tseek"), 1);
}

Test(place, with_nowhere_to_write_the_message_names_the_remedy) {
    cr_assert(specimen_write(GAME, SMALL, 1) && !chmod(".", 0555));
    expect_refusal(run(ordinary_user, "tracks game.prof"), "--index-dir");
    setenv("HOME", "/nonexistent/home", 1);
    expect_refusal(run(ordinary_user, "tracks game.prof"), "--index-dir");
    expect_refusal(run(ordinary_user, "tracks game.prof --index-dir ."), "Permission denied");
}

Test(place, an_index_that_cannot_be_replaced_serves_until_it_fails) {
    subject *trace = subject_make(JSON, LARGE);
    outcome right = succeed("query job.json --sort dur --memory 1M --format csv");
    set_to_folder("TMPDIR", "spill");
    cr_assert_eq(chmod(".", 0555), 0);
    expect_right(run(ordinary_user, "%s", right.line), &right);

    ts_section blocks = section_of(trace, TS_SECTION_BLOCK_DATA);
    flip_bit(trace->index, 8 * blocks.offset + 4 * blocks.size);
    expect_refusal(run(ordinary_user, "%s", right.line), "--index-dir");
    cr_assert_eq(chmod(".", 0755), 0);
    set_to_folder("HOME", "home");
    cr_assert_eq(chmod(".", 0555), 0);
    expect_right(run(ordinary_user, "%s", right.line), &right);
}

Test(place, a_draft_that_may_only_be_read_is_cleared_too) {
    subject *trace = subject_make(GAME, SMALL);
    write_file("game.prof.tseek.tmp", BYTES("left by another user"));
    cr_assert(!chmod("game.prof.tseek.tmp", 0444) && !chmod(".", 0777));
    cr_expect_eq(run(ordinary_user, "index --force game.prof").indexes_published, 1);
    cr_expect(has_no_leftovers(trace));
}

Test(place, an_index_is_no_more_readable_than_its_trace) {
    cr_assert(specimen_write(GAME, SMALL, 1));
    static const mode_t modes[][2] = {{0600, 0600}, {0440, 0640}, {0777, 0644}};
    for (size_t i = 0; i < TS_COUNT_OF(modes); i++) {
        cr_assert_eq(chmod("game.prof", modes[i][0]), 0);
        succeed("index --force game.prof");
        cr_expect_eq(mode_of("game.prof.tseek") & 0777, modes[i][1]);
    }
    cr_assert_eq(chmod("game.prof", 0), 0);
    expect_refusal(run(ordinary_user, "tracks game.prof"), "Permission denied");
}

static void limit_file_size(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, 1024});
}

Test(place, a_full_disk_is_named_and_keeps_the_old_index) {
    subject *trace = subject_make(GAME, SMALL);
    expect_refusal(run((conditions){.prepare = limit_file_size}, "index --force game.prof"),
                   "File too large");
    expect_refusal(run(WITH(WRITE, 1, .error = ENOSPC), "index --force game.prof"),
                   "No space left on device; name another folder with --index-dir");
    expect_refusal(run(WITH(SYNC, 1, .error = EDQUOT), "index --force game.prof"), "quota");
    cr_expect(file_holds(trace->index, trace->sound_index) && has_no_leftovers(trace));
}

Test(place, paths_may_hold_spaces_accents_and_any_other_bytes) {
    outcome right = *right_answer(subject_make(GAME, SMALL), TRACKS_QUESTION);
    char longest[NAME_MAX + 1] = "";
    memset(longest, 'x', NAME_MAX);
    const char *const names[] = {"mon essai à 100%s", "two\nlines", "\xff*", "-o", longest};
    make_folder("Übung 1");
    for (size_t i = 0; i < TS_COUNT_OF(names); i++) {
        cr_assert_eq(link("game.prof", names[i]), 0);
        for (long built = 0; built < 2; built++) {
            outcome beside = run(CALM, "tracks -- '%s'", names[i]);
            outcome apart = run(CALM, "tracks --index-dir 'Übung 1/é è' -- '%s'", names[i]);
            expect_right(beside, &right);
            expect_right(apart, &right);
            cr_expect_eq(beside.indexes_published + apart.indexes_published, built ? 0 : 2);
        }
    }
}

static int plant_fifo(const char *target, const char *name) {
    (void)target;
    return mkfifo(name, 0666);
}

Test(place, nothing_planted_at_an_index_or_its_draft_is_written_through) {
    subject *trace = subject_make(GAME, SMALL);
    const outcome *right = right_answer(trace, LISTING_QUESTION);
    write_file("precious", BYTES("precious"));
    write_file("empty", BYTES(""));
    static const struct {
        int (*plant)(const char *target, const char *name);
        const char *target;
    } traps[] = {{symlink, "precious"},  {symlink, "empty"}, {symlink, "absent"},
                 {symlink, "game.prof"}, {link, "precious"}, {link, "empty"},
                 {plant_fifo, ""}};
    for (size_t i = 0; i < 2 * TS_COUNT_OF(traps); i++) {
        unlink(trace->index);
        const char *name = i % 2 ? "game.prof.tseek" : "game.prof.tseek.tmp";
        cr_assert_eq(traps[i / 2].plant(traps[i / 2].target, name), 0);
        expect_right(run(CALM, "%s", right->line), right);
        cr_expect(file_holds("precious", BYTES("precious")) && file_holds("empty", BYTES("")) &&
                      !exists("absent") && S_ISREG(mode_of(trace->index)) &&
                      has_no_leftovers(trace),
                  "trap %zu", i);
    }
}

static void plant_at_draft(void) {
    (void)!symlink("absent", "game.prof.tseek.tmp");
}

Test(place, nor_is_a_link_planted_in_the_middle_of_a_run) {
    subject *trace = subject_make(GAME, SMALL);
    conditions planting = WITH(.kinds = OPEN, .action = plant_at_draft);
    long calls = run(planting, "index --force game.prof").calls;
    for (planting.fault.at = 1; planting.fault.at <= calls; planting.fault.at++) {
        cr_expect_eq(run(planting, "index --force game.prof").status, 0);
        cr_expect(!exists("absent") && S_ISREG(mode_of(trace->index)));
    }
}

Test(place, a_folder_in_the_way_is_left_alone) {
    subject *trace = subject_make(GAME, SMALL);
    make_folder("game.prof.tseek.tmp");
    succeed("index --force game.prof");
    cr_assert(!rmdir("game.prof.tseek.tmp") && !unlink(trace->index));
    make_folder(trace->index);
    expect_refusal(run(CALM, "tracks game.prof"), "--index-dir");
    cr_expect(has_no_leftovers(trace));
}

Test(place, output_spares_a_database_that_is_named_by_a_large_unread_file) {
    subject_make(&specimens[2], SMALL);
    tseek_text events = read_file("ranks/trace.db");
    write_file("ranks/cct.db", BYTES("HPCTOOLKITctxt"));
    cr_assert(!truncate("ranks/cct.db", 1 << 20) && !symlink("ranks/trace.db", "link"));
    cr_expect_eq(run(CALM, "tracks ranks/cct.db -o link").status, 2);
    cr_expect(file_holds("ranks/trace.db", events));
}

static void close_standard_error(void) {
    close(STDERR_FILENO);
}

static void close_standard_output(void) {
    close(STDOUT_FILENO);
}

Test(place, no_file_gets_the_text_of_a_closed_stream) {
    subject_make(GAME, SMALL);
    succeed("tracks game.prof -o right");
    run((conditions){.prepare = close_standard_error}, "tracks game.prof --stats -o out");
    cr_expect(file_holds("out", read_file("right")));
    expect_refusal(run((conditions){.prepare = close_standard_output}, "index --force game.prof"),
                   "cannot write to standard output");
}

static void write_into_closed_pipe(void) {
    int ends[2];
    if (pipe(ends) != 0 || dup2(ends[1], STDOUT_FILENO) < 0 || close(ends[0]) != 0)
        abort();
}

Test(place, a_closed_pipe_ends_every_kind_of_answer_quietly) {
    subject_make(GAME, 2000);
    for (size_t i = 0; i < question_count; i++) {
        outcome got = run((conditions){.prepare = write_into_closed_pipe}, "%s",
                          question_about(GAME, i).text);
        require(&got, got.status == 0 && !*got.err && got.tidy, "into a closed pipe");
    }
}
