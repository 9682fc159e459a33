#include "tools/cli/inputs.h"

#include <fts.h>
#include <unistd.h>

/* `path` may be a folder, and links are followed. */
static bool is_or_holds(const char *path, const struct stat *file) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return false;
    bool found = false;
    for (const FTSENT *entry; !found && (entry = fts_read(walk));)
        found = entry->fts_info == FTS_F && same_file(entry->fts_statp, file);
    fts_close(walk);
    return found;
}

static bool any_holds(tseek_strings paths, const struct stat *file) {
    for (size_t i = 0; i < paths.count; i++)
        if (is_or_holds(paths.items[i], file))
            return true;
    return false;
}

bool is_input(const request *asked, const struct stat *file) {
    for (size_t i = 0; i < asked->open.reader_options.count; i++) {
        const char *equals = strchr(asked->open.reader_options.items[i], '=');
        if (equals && is_or_holds(equals + 1, file))
            return true;
    }
    struct stat input;
    return any_holds(asked->traces, file) || any_holds(asked->files_from, file) ||
           (fstat(STDIN_FILENO, &input) == 0 && same_file(&input, file));
}
