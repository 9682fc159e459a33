/* The count of usable cores, on made-up cgroups and a made-up large machine. */
#include "engine/base/cores.h"

#include "tests/support/remove_tree.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/traceseek-cores-XXXXXX";

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    cr_assert(!mkdir("job", 0700) && !mkdir("job/step", 0700) && !mkdir("cpu", 0700));
}

static void leave_folder(void) {
    remove_tree(folder);
}

TestSuite(cores, .init = enter_folder, .fini = leave_folder);

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

Test(cores, the_least_quota_of_version_2_holds_and_is_rounded_up) {
    write_file("self", "0::/job/step\n");
    write_file("job/step/cpu.max", "max 100000\n");
    cr_expect_eq(ts_cgroup_cores("self", "."), TS_MAX_THREADS);
    write_file("job/cpu.max", "250000 100000\n");
    cr_expect_eq(ts_cgroup_cores("self", "."), 3);
    write_file("job/step/cpu.max", "1000 100000\n");
    cr_expect_eq(ts_cgroup_cores("self", "."), 1);
}

Test(cores, a_container_of_version_1_has_its_quota_at_the_top) {
    write_file("self", "5:cpuset:/job\n4:cpuacct,cpu:/docker/abc\nnonsense\n");
    write_file("cpu/cpu.cfs_period_us", "50000\n");
    write_file("cpu/cpu.cfs_quota_us", "-1\n");
    cr_expect_eq(ts_cgroup_cores("self", "."), TS_MAX_THREADS);
    write_file("cpu/cpu.cfs_quota_us", "200000\n");
    cr_expect_eq(ts_cgroup_cores("self", "."), 4);
    cr_expect_eq(ts_cgroup_cores("absent", "."), TS_MAX_THREADS);
}

static size_t pretended_cpus;

/* Stands in for the C library's. While pretending, the last two CPUs are allowed. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int sched_getaffinity(pid_t process, size_t size, cpu_set_t *mask) {
    CPU_ZERO_S(size, mask);
    if (!pretended_cpus)
        return syscall(SYS_sched_getaffinity, process, size, mask) < 0 ? -1 : 0;
    if (8 * size < pretended_cpus) {
        errno = EINVAL;
        return -1;
    }
    CPU_SET_S(pretended_cpus - 1, size, mask);
    CPU_SET_S(pretended_cpus - 2, size, mask);
    return 0;
}

Test(cores, a_machine_may_have_more_than_1024_cpus) {
    pretended_cpus = 4096;
    unsigned quota = ts_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    cr_expect_eq(ts_usable_cores(), quota < 2 ? quota : 2);
}

/* A child takes the made-up files for the system's. */
Test(cores, the_quota_of_its_own_group_bounds_the_usable_cores) {
    static const char *const folders[] = {"proc", "proc/self", "sys", "sys/fs", "sys/fs/cgroup"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        cr_assert_eq(mkdir(folders[i], 0700), 0);
    write_file("proc/self/cgroup", "0::/\n");
    write_file("sys/fs/cgroup/cpu.max", "100000 100000\n");
    pretended_cpus = 2;
    pid_t child = fork();
    if (!child)
        _exit(chroot(".") == 0 ? (int)ts_usable_cores() : 0);
    int status;
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    if (!WEXITSTATUS(status))
        cr_skip_test("only root can change the root folder");
    cr_expect_eq(WEXITSTATUS(status), 1);
}
