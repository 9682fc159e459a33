/* Reads lines, passing over a byte order mark and carriage returns. */
#include "tools/cli/parse/lines.h"
#include "engine/base/text/utf8.h"

#include <errno.h>

static bool ends_line(int byte) {
    return byte == '\n' || byte == EOF;
}

static tseek_text without_mark_and_return(tseek_text line) {
    line = ts_text_after(line, ts_utf8_mark_size(line));
    line.size -= line.size && line.bytes[line.size - 1] == '\r';
    return line;
}

bool lines_next(line_reader *lines, tseek_text *line) {
    while (lines->too_long && !ends_line(getc_unlocked(lines->file)))
        continue;
    lines->line.size = 0;
    int byte;
    while (!ends_line(byte = getc_unlocked(lines->file)) && lines->line.size < LONGEST_LINE &&
           !lines->line.error)
        put_byte(&lines->line, (char)byte);
    lines->number++;
    lines->too_long = !ends_line(byte);
    lines->error = ferror_unlocked(lines->file) ? errno : lines->line.error;
    *line = without_mark_and_return(sink_text(&lines->line));
    return !lines->error && (byte != EOF || lines->line.size);
}

bool lines_open(line_reader *lines, const char *path, problem *why) {
    *lines = (line_reader){.file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re")};
    return lines->file || FAIL(why, TSEEK_E_IO, "%s: %s", path, strerror(errno));
}

void lines_release(line_reader *lines) {
    sink_release(&lines->line);
    if (lines->file != stdin)
        fclose(lines->file);
}

bool names_standard_input(tseek_strings paths) {
    for (size_t i = 0; i < paths.count; i++)
        if (strcmp(paths.items[i], "-") == 0)
            return true;
    return false;
}

static bool read_paths(request *asked, const char *list, line_reader *lines, problem *why) {
    for (tseek_text line; lines_next(lines, &line);) {
        if (lines->too_long || memchr(line.bytes, '\0', line.size))
            return FAIL(why, TSEEK_E_FORMAT, "%s: line %ju is no path; save the list as UTF-8 text",
                        list, (uintmax_t)lines->number);
        if (!line.size)
            continue;
        const char *path = request_copy(asked, line, why);
        if (!path || !request_append(asked, &asked->traces, path, why))
            return false;
    }
    return !lines->error || FAIL(why, TSEEK_E_IO, "%s: %s", list, strerror(lines->error));
}

bool read_trace_lists(request *asked, problem *why) {
    for (size_t i = 0; i < asked->files_from.count; i++) {
        const char *list = asked->files_from.items[i];
        line_reader lines;
        if (!lines_open(&lines, list, why))
            return false;
        bool read = read_paths(asked, list, &lines, why);
        lines_release(&lines);

        if (!read)
            return false;
    }
    return true;
}
