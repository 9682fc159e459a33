/* Spells a suggested command, with the traces and the options that they were opened with. */
#include "tools/cli/summary/advice.h"

#include <ctype.h>
#include <glob.h>

enum { MOST_PATHS_LISTED = 3 };

static bool is_bare(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("+,-./:@_", byte));
}

/* Text that a terminal would not show as it is goes into $'...', byte by byte. */
static void put_quoted(sink *out, tseek_text word) {
    tseek_text rest = word;
    bool is_shown =
        !word.size || ts_take_escaped_run(&rest, ESCAPE_DISPLAY).plain.size == word.size;
    size_t bare = 0;
    while (bare < word.size && is_bare(word.bytes[bare]))
        bare++;
    if (bare == word.size) {
        put_text(out, word);
        return;
    }
    put_string(out, is_shown ? "'" : "$'");
    for (size_t i = 0; i < word.size; i++) {
        if (!is_shown && !is_bare(word.bytes[i]))
            put_printf(out, "\\%03o", (unsigned char)word.bytes[i]);
        else if (word.bytes[i] == '\'')
            put_string(out, "'\\''");
        else
            put_byte(out, word.bytes[i]);
    }
    put_byte(out, '\'');
}

static void put_option(sink *out, const char *flag, const char *value) {
    if (!value)
        return;
    put_printf(out, " %s ", flag);
    put_quoted(out, ts_text_of(value));
}

/* What all the paths begin with, a star, and what they all end with; as far as those need no
 * quotes. */
static void put_common_pattern(sink *out, tseek_strings paths) {
    tseek_text first = ts_text_of(paths.items[0]);
    size_t head = 0, tail = 0, shortest = first.size;
    while (head < first.size && is_bare(first.bytes[head]))
        head++;
    while (tail < first.size && is_bare(first.bytes[first.size - 1 - tail]))
        tail++;
    for (size_t i = 1; i < paths.count; i++) {
        tseek_text path = ts_text_of(paths.items[i]);
        shortest = path.size < shortest ? path.size : shortest;
        while (head > shortest || memcmp(first.bytes, path.bytes, head) != 0)
            head--;
        while (tail > shortest ||
               memcmp(first.bytes + first.size - tail, path.bytes + path.size - tail, tail) != 0)
            tail--;
    }
    tail = head + tail > shortest ? shortest - head : tail;
    put_bytes(out, first.bytes, head);
    put_byte(out, '*');
    put_bytes(out, first.bytes + first.size - tail, tail + 1);
}

/* Many paths have mostly come from a glob. This gives one back, if it finds just those paths. */
static bool put_as_glob(sink *out, tseek_strings paths) {
    sink pattern = {0};
    put_common_pattern(&pattern, paths);
    glob_t found = {0};
    bool is_same = !pattern.error && *pattern.bytes != '-' &&
                   glob(pattern.bytes, 0, NULL, &found) == 0 && found.gl_pathc == paths.count;
    if (is_same)
        put_printf(out, " %s", pattern.bytes);
    globfree(&found);
    sink_release(&pattern);
    return is_same;
}

static void put_paths(sink *out, tseek_strings paths) {
    if (paths.count > MOST_PATHS_LISTED && put_as_glob(out, paths))
        return;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        bool is_spent = tseek_is_pipe(path);
        put_string(out, !is_spent && *path == '-' ? " ./" : " ");
        put_quoted(out, ts_text_of(is_spent ? "TRACE" : path));
    }
}

static void put_words(sink *out, const survey *state, const char *words) {
    while (*words) {
        if (ts_text_starts_with(ts_text_of(words), "{steps}"))
            put_quoted(out, sink_text(&state->steps));
        else if (ts_text_starts_with(ts_text_of(words), "{ranks}"))
            put_string(out, rank_key(state));
        else
            put_byte(out, *words);
        words = *words == '{' ? strchr(words, '}') + 1 : words + 1;
    }
}

bool add_advice(survey *state, const advice *next) {
    if (strstr(next->words, "{steps}") && !state->steps.size)
        return false;
    const tseek_options *options = state->subject->options;
    summary_line *line = add_line(state, "Try next");
    sink *out = &line->command;
    int verb = (int)strcspn(next->words, " ");
    put_string(&line->text, next->question);
    put_printf(out, "traceseek %.*s", verb, next->words);
    put_paths(out, state->subject->paths);
    put_words(out, state, next->words + verb);
    put_option(out, "--index-dir", options->index_dir);
    put_option(out, "--reader", options->reader);
    for (size_t i = 0; i < options->reader_options.count; i++)
        put_option(out, "--opt", options->reader_options.items[i]);
    put_option(out, "--align", options->flags & TSEEK_OPEN_ALIGN_START ? "start" : NULL);
    return true;
}
