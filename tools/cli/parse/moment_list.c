/* Reads a time a line. What does not fit in memory goes to a nameless file, already parsed. */
#include "tools/cli/parse/moment_list.h"

#include "tools/cli/parse/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A chunk takes a sixteenth of the memory limit. The library has as much again for its copy. */
enum { CHUNKS_IN_MEMORY = 16, LEAST_CHUNK = 4096, MOST_CHUNK = 1 << 24 };
enum { LONGEST_TIME = 100 };

static bool fail_to_spill(problem *why) {
    return FAIL(why, TSEEK_E_IO,
                "cannot keep the times in a temporary file: %s; set TMPDIR to another folder",
                strerror(errno));
}

static bool open_spill_file(moment_list *list, problem *why) {
    char *path;
    if (asprintf(&path, "%s/traceseek-XXXXXX", temporary_folder()) < 0)
        return FAIL_MEMORY(why);
    int file = mkstemp(path);
    if (file >= 0 && (unlink(path) != 0 || !(list->spilled = fdopen(file, "w+"))))
        close(file);
    bool opened = list->spilled || fail_to_spill(why);
    free(path);
    return opened;
}

static bool spill(moment_list *list, size_t count, problem *why) {
    if (!list->spilled && !open_spill_file(list, why))
        return false;
    return (fwrite(list->chunk, sizeof *list->chunk, count, list->spilled) == count &&
            fflush(list->spilled) == 0) ||
           fail_to_spill(why);
}

static bool parse_line(tseek_text line, tseek_time *time, problem *why) {
    *time = (tseek_time){0};
    while (line.size && (line.bytes[line.size - 1] == ' ' || line.bytes[line.size - 1] == '\t'))
        line.size--;
    if (!line.size)
        return true;
    if (memchr(line.bytes, '\0', line.size))
        return FAIL_USAGE(why, "it is not a time; save the list as plain UTF-8 text");
    if (line.size > LONGEST_TIME)
        return FAIL_USAGE(why, "it is too long for a time; a line holds one time and nothing else");
    char text[LONGEST_TIME + 1];
    memcpy(text, line.bytes, line.size);
    text[line.size] = '\0';
    tseek_error *error;
    tseek_status status = tseek_parse_time(text, time, &error);
    return library_succeeded(status, error, why);
}

static bool read_lines(moment_list *list, const char *name, line_reader *lines, problem *why) {
    size_t held = 0;
    for (tseek_text line; lines_next(lines, &line); list->count++) {
        if (held == list->chunk_size) {
            if (!spill(list, held, why))
                return false;
            held = 0;
        }
        if (!parse_line(line, &list->chunk[held++], why))
            return FAIL(why, why->status, "%s: line %ju: %s", name, (uintmax_t)lines->number,
                        problem_message(why));
    }
    if (lines->error)
        return FAIL(why, TSEEK_E_IO, "%s: %s", name, strerror(lines->error));
    return !list->spilled || spill(list, held, why);
}

bool moment_list_read(moment_list *list, const request *asked, problem *why) {
    uint64_t memory = request_memory(asked);
    uint64_t size = memory / CHUNKS_IN_MEMORY / sizeof *list->chunk;
    size = size < LEAST_CHUNK ? LEAST_CHUNK : size;
    *list = (moment_list){.chunk_size = size < MOST_CHUNK ? size : MOST_CHUNK};
    if (!(list->chunk = malloc(list->chunk_size * sizeof *list->chunk)))
        return FAIL_MEMORY(why);
    line_reader lines;
    if (!lines_open(&lines, asked->at_from, why))
        return false;
    bool read =
        read_lines(list, lines.file == stdin ? "standard input" : asked->at_from, &lines, why);
    lines_release(&lines);

    return read;
}

void moment_list_release(moment_list *list) {
    free(list->chunk);
    if (list->spilled)
        fclose(list->spilled);
}

bool moment_list_give(moment_list *list, tseek_query *query, problem *why) {
    uint64_t left = list->count - list->given;
    size_t count = left < list->chunk_size ? left : list->chunk_size;
    if (list->spilled &&
        (fseeko(list->spilled, (off_t)(list->given * sizeof *list->chunk), SEEK_SET) != 0 ||
         fread(list->chunk, sizeof *list->chunk, count, list->spilled) != count))
        return fail_to_spill(why);
    query->moments = list->chunk;
    query->moment_count = count;
    query->first_line = list->given + 1;
    list->given += count;
    return true;
}
