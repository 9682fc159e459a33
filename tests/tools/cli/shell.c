/* Runs a script, and compares its output and exit status. */
#include "tests/tools/cli/shell.h"

#include "tests/support/remove_tree.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/traceseek-test-XXXXXX";

typedef struct {
    int status;
    char *out, *err;
} outcome;

static char *read_whole(const char *path, size_t *size) {
    struct stat file;
    cr_assert_eq(stat(path, &file), 0, "%s", path);
    *size = (size_t)file.st_size;
    char *bytes = calloc(*size + 1, 1);
    FILE *stream = fopen(path, "rb");
    cr_assert(bytes && stream && fread(bytes, 1, *size, stream) == *size);
    fclose(stream);
    return bytes;
}

static outcome run(const char *script) {
    const int writing = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "../out", writing, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "../err", writing, 0600);
    const char *words[] = {"bash", "-e", "-o", "pipefail", "-c", script, NULL};
    pid_t child;
    int status;
    cr_assert_eq(posix_spawnp(&child, "bash", &files, NULL, (char **)words, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    cr_assert_eq(waitpid(child, &status, 0), child);
    size_t size;
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     read_whole("../out", &size), read_whole("../err", &size)};
}

void expect_output(const char *script, const char *expected) {
    outcome got = run(script);
    cr_expect(got.status == 0 && strcmp(got.out, expected) == 0,
              "%s\nexit %d; wanted:\n%s\ngot:\n%.2000s\n%.2000s", script, got.status, expected,
              got.out, got.err);
    free(got.out);
    free(got.err);
}

void expect_failure(const char *script, int status, const char *message) {
    outcome got = run(script);
    cr_expect(got.status == status && !*got.out && strstr(got.err, message),
              "%s\nwanted exit %d and \"%s\"; got exit %d:\n%.2000s\n%.2000s", script, status,
              message, got.status, got.out, got.err);
    free(got.out);
    free(got.err);
}

void shell_enter(void) {
    cr_assert(mkdtemp(folder) && !chdir(folder) && !mkdir("work", 0700) && !chdir("work"));
    char *path;
    cr_assert_geq(asprintf(&path, "%s:%s", TOOLS_BUILD_DIR, getenv("PATH")), 0);
    setenv("PATH", path, 1);
    free(path);
    setenv("SOURCE", TOOLS_SOURCE_DIR, 1);
    setenv("LC_ALL", "C", 1);
    unsetenv("TRACESEEK_INDEX_DIR");
    expect_output("traceseek-generate easy game.prof --events 20k --tracks 3", "");
}

void shell_leave(void) {
    remove_tree(folder);
}

void rename_thread_main(const char name[static sizeof "ThreadMain"]) {
    static const char old[] = "ThreadMain";
    size_t size;
    char *bytes = read_whole("game.prof", &size);
    const char *found = memmem(bytes, size, old, sizeof old);
    int file = open("game.prof", O_WRONLY);
    cr_assert(found && pwrite(file, name, sizeof old, found - bytes) == sizeof old);
    close(file);
    free(bytes);
}
