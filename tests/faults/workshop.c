/* Makes and removes a test's folder, and samples its cases. */
#include "tests/faults/workshop.h"

#include "bench/generate/generate.h"
#include "engine/base/files/io.h"
#include "tests/support/remove_tree.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

static char folder[] = "/tmp/traceseek-faults-XXXXXX";
static uint64_t random_state;
static long cases_tried;

void workshop_enter(void) {
    umask(022);
    cr_assert(mkdtemp(folder) && !chmod(folder, 0755) && !chdir(folder));
    unsetenv("TRACESEEK_INDEX_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    for (const char *letter = criterion_current_test->name; *letter; letter++)
        random_state = random_state * 31 + (uint8_t)*letter;
}

void workshop_leave(void) {
    if (is_exhaustive() && cases_tried)
        dprintf(STDOUT_FILENO, "cases %ld %s\n", cases_tried, criterion_current_suite->name);
    force_remove(folder);
}

/* The caller releases it. */
static ts_buffer load(const char *path) {
    ts_buffer bytes = {0};
    int file = open(path, O_RDONLY);
    off_t size = lseek(file, 0, SEEK_END);
    if (size < 0 || !ts_buffer_reserve(&bytes, (size_t)size) ||
        !ts_read_at(file, 0, bytes.data, (size_t)size))
        cr_assert_fail("cannot read %s", path);
    bytes.size = (size_t)size;
    close(file);
    return bytes;
}

tseek_text read_file(const char *path) {
    return keep(load(path));
}

bool file_holds(const char *path, tseek_text bytes) {
    ts_buffer held = load(path);
    bool same = ts_text_equal(ts_buffer_text(&held), bytes);
    ts_buffer_release(&held);
    return same;
}

void write_file(const char *path, tseek_text bytes) {
    int file = open(path, O_WRONLY | O_CREAT, 0666);
    if (!ts_write_at(file, 0, bytes.bytes, bytes.size) || ftruncate(file, (off_t)bytes.size) != 0)
        cr_assert_fail("cannot write %s", path);
    close(file);
}

void flip_bit(const char *path, uint64_t bit) {
    int file = open(path, O_RDWR);
    uint8_t byte = 0;
    bool found = ts_read_at(file, bit / 8, &byte, 1);
    byte ^= 1 << bit % 8;
    if (!found || !ts_write_at(file, bit / 8, &byte, 1))
        cr_assert_fail("cannot change %s", path);
    close(file);
}

bool exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

void remove_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

static int unlock_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)walk;
    return type == FTW_D ? chmod(path, 0755) : 0;
}

void force_remove(const char *path) {
    nftw(path, unlock_entry, 8, FTW_PHYS);
    remove_tree(path);
}

bool is_exhaustive(void) {
    const char *setting = getenv("TRACESEEK_FAULTS");
    return setting && strcmp(setting, "all") == 0;
}

sample sample_of(uint64_t total, uint64_t few, uint64_t most) {
    return (sample){total, TS_MIN(total, is_exhaustive() ? most : few), 0};
}

bool sample_pick(sample *cases, uint64_t *number) {
    if (cases->taken == cases->wanted)
        return false;
    uint64_t first = cases->taken * cases->total / cases->wanted;
    uint64_t end = ++cases->taken * cases->total / cases->wanted;
    *number = first + random_below(&random_state, end - first);
    return true;
}

bool sample_next(sample *cases, uint64_t *number) {
    bool picked = sample_pick(cases, number);
    cases_tried += picked;
    return picked;
}
