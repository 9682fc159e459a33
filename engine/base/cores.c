/* The files are described in cgroups(7), and in the kernel's "CFS Bandwidth Control" for version 1
 * and "Control Group v2" for version 2. */
#include "engine/base/cores.h"

#include "engine/base/core.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The kernel refuses a mask with fewer bits than it has CPUs, and one cpu_set_t has only 1,024. */
enum { MOST_CPUS = 65536 };

/* Every run reads these files, and stdio would take a twentieth of a short one. The text is empty
 * if the file cannot be read. */
static char *read_text(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, room - 1);
    if (file >= 0)
        close(file);
    text[TS_MAX(size, 0)] = '\0';
    return text;
}

/* The word of the file at `position`, counted from 0, as a number; 0 if there is no such number. */
static long long read_number(const char *folder, const char *name, int position) {
    char path[PATH_MAX + NAME_MAX], text[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    char *rest = read_text(path, text, sizeof text);
    while (position--)
        strsep(&rest, " ");
    return rest ? strtoll(rest, NULL, 10) : 0;
}

/* With no limit, the quota is "max" in version 2 and -1 in version 1. */
static unsigned cores_of_group(const char *folder, bool is_version_2) {
    long long quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return TS_MAX_THREADS;
    long long period = is_version_2 ? read_number(folder, "cpu.max", 1)
                                    : read_number(folder, "cpu.cfs_period_us", 0);
    return period > 0 ? (unsigned)TS_MIN((quota - 1) / period + 1, TS_MAX_THREADS) : TS_MAX_THREADS;
}

/* A container may see its own group at the top of the mount, whatever its path. Going up to the top
 * finds that too. */
static unsigned cores_along_path(const char *mount, char *group, bool is_version_2) {
    unsigned cores = TS_MAX_THREADS;
    if (strcmp(group, "/") == 0)
        group[0] = '\0';
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s%s%s", mount, is_version_2 ? "" : "/cpu", group);
        unsigned allowed = cores_of_group(folder, is_version_2);
        cores = TS_MIN(cores, allowed);
        char *slash = strrchr(group, '/');
        if (!slash)
            return cores;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

unsigned ts_cgroup_cores(const char *membership, const char *mount) {
    unsigned cores = TS_MAX_THREADS;
    char text[4 * PATH_MAX], *lines = read_text(membership, text, sizeof text);
    /* A line is ID:CONTROLLERS:PATH, with no controllers in version 2. */
    for (char *rest; (rest = strsep(&lines, "\n"));) {
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = rest;
        bool is_version_2 = group && !*controllers;
        if (is_version_2 || (group && lists_cpu(controllers))) {
            unsigned allowed = cores_along_path(mount, group, is_version_2);
            cores = TS_MIN(cores, allowed);
        }
    }
    return cores;
}

static unsigned own_quota;

static void read_own_quota(void) {
    own_quota = ts_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
}

unsigned ts_usable_cores(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof mask, mask) != 0)
        return 1;
    pthread_once(&once, read_own_quota);
    unsigned allowed = (unsigned)CPU_COUNT_S(sizeof mask, mask);
    return TS_MIN(allowed, own_quota);
}
