/* Makes files that no folder lists, so that none is left behind, however the process ends. */
#include "engine/base/files/nameless.h"

#include "engine/base/files/io.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *ts_temporary_folder(void) {
    const char *named = getenv("TMPDIR");
    return named && *named ? named : "/var/tmp";
}

int ts_open_nameless(const char *folder) {
    int file = ts_open(folder, O_TMPFILE | O_RDWR, 0600);
    if (file >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
        return file;
    /* Network file systems lack O_TMPFILE. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.tseek-spill-XXXXXX", folder);
    file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

int ts_open_spill_file(const char **folder) {
    int file = ts_open_nameless(*folder);
    /* A finished index may lie in a folder that this user can only read, or that is gone. */
    if (file >= 0 || (errno != EACCES && errno != EROFS && errno != EPERM && errno != ENOENT))
        return file;
    *folder = ts_temporary_folder();
    return ts_open_nameless(*folder);
}
