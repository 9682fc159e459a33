/* Starts the child that runs the command, and gathers what it did. */
#include "tests/faults/run.h"

#include "tools/cli/parse/words.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_WORDS = 64, MOST_DESCRIPTORS = 64, MOST_CPU_SECONDS = 20, HARNESS_FAILED = 99 };

int command_main(int argc, char **argv);
__attribute__((weak)) void __gcov_dump(void);

static long open_descriptors(void) {
    long count = 0;
    for (int file = STDERR_FILENO + 1; file < MOST_DESCRIPTORS; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

static bool redirect(const child *self, const char *input) {
    int in = memfd_create("in", 0);
    return dprintf(in, "%s", input ? input : "") >= 0 && lseek(in, 0, SEEK_SET) == 0 &&
           dup2(in, STDIN_FILENO) >= 0 && dup2(self->out, STDOUT_FILENO) >= 0 &&
           dup2(self->err, STDERR_FILENO) >= 0;
}

static int be_command(child *self, conditions given) {
    char *words[MOST_WORDS] = {"traceseek"}, *rest = self->line;
    int count = 1;
    while (next_word(&rest, &words[count]) == WORD_FOUND)
        count++;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    if (!redirect(self, given.input))
        return HARNESS_FAILED;
    if (given.prepare)
        given.prepare();
    long descriptors = open_descriptors();
    inject(given.fault, self->record);
    int status = strcmp(words[1], "library") == 0 ? library_main(count - 1, words + 1)
                                                  : command_main(count, words);
    inject((fault){0}, NULL);
    self->record->held += open_descriptors() - descriptors;
    if (__gcov_dump)
        __gcov_dump();
    return status;
}

static child start_list(conditions given, const char *line, va_list arguments) {
    child self = {.out = memfd_create("out", 0),
                  .err = memfd_create("err", 0),
                  .record = mmap(NULL, sizeof *self.record, PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    vsnprintf(self.line, sizeof self.line, line, arguments);
    if (self.out < 0 || self.err < 0 || self.record == MAP_FAILED || (self.pid = fork()) < 0)
        cr_assert_fail("cannot start %s", self.line);
    if (!self.pid)
        _exit(be_command(&self, given));
    return self;
}

/* Closes the file, and gives a hash of all of it. */
static uint64_t collect(int file, char *head, size_t room, size_t *size) {
    static char piece[1 << 16];
    uint64_t hash = 0;
    *size = 0;
    for (ssize_t got; (got = pread(file, piece, sizeof piece, (off_t)*size)) > 0; *size += got) {
        if (!*size)
            memcpy(head, piece, TS_MIN((size_t)got, room - 1));
        hash = XXH3_64bits_withSeed(piece, (size_t)got, hash);
    }
    close(file);
    return hash;
}

outcome finish(child started) {
    int status = 0;
    if (waitpid(started.pid, &status, 0) != started.pid)
        cr_assert_fail("cannot wait for %s", started.line);
    const call_record *record = started.record;
    outcome got = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                   .calls = record->calls,
                   .indexes_published = record->indexes_published,
                   .tidy = !record->held && !record->unsynced_file_named};
    size_t err_size;
    got.out_hash = collect(started.out, got.out, sizeof got.out, &got.out_size);
    collect(started.err, got.err, sizeof got.err, &err_size);
    memcpy(got.line, started.line, sizeof got.line);
    munmap(started.record, sizeof *record);
    return got;
}

#define START(started, given, line)                                                                \
    va_list arguments;                                                                             \
    va_start(arguments, line);                                                                     \
    child(started) = start_list(given, line, arguments);                                           \
    va_end(arguments)

child start(conditions given, const char *line, ...) {
    START(started, given, line);
    return started;
}

outcome run(conditions given, const char *line, ...) {
    START(started, given, line);
    return finish(started);
}

outcome succeed(const char *line, ...) {
    START(started, CALM, line);
    outcome got = finish(started);
    require(&got, is_right(&got, &got), "with nothing going wrong");
    return got;
}

bool is_right(const outcome *got, const outcome *right) {
    return got->status == 0 && got->out_hash == right->out_hash && got->tidy;
}

bool is_refusal(const outcome *got) {
    return got->status == 1 && strstr(got->err, "traceseek: ") && got->tidy;
}

void fail_run(const outcome *got, const char *condition, const char *format, ...) {
    char circumstances[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(circumstances, sizeof circumstances, format, arguments);
    va_end(arguments);
    cr_assert_fail("traceseek %s\n%s\nnot so: %s\nexit %d%s\n%.400s\n%s", got->line, circumstances,
                   condition, got->status, got->tidy ? "" : ", untidy", got->out, got->err);
}

void expect_right(outcome got, const outcome *right) {
    require(&got, is_right(&got, right), "wanted:\n%.400s", right->out);
}

void expect_refusal(outcome got, const char *part_of_message) {
    require(&got, is_refusal(&got) && strstr(got.err, part_of_message), "wanted \"%s\"",
            part_of_message);
}
