/* What the tests of Chrome JSON share. */
#ifndef CHROME_FILES_H
#define CHROME_FILES_H

#include "bench/generate/generate.h"
#include "tests/support/listing.h"

#define ALL_COLUMNS "track track_name kind start dur depth name cat unfinished value args"

/* With " for each ', which spares the tests a backslash at every quote. */
static inline TS_PRINTF(1) tseek_text quotedf(const char *format, ...) {
    ts_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    ts_put_format_list(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < text.size; i++)
        text.data[i] = text.data[i] == '\'' ? '"' : text.data[i];
    return keep(text);
}

#define quoted(text) quotedf("%s", text)

static inline tseek_text generated(generator *shape, uint64_t events) {
    generate_request request = {.path = scratch_file("generated", BYTES("")), .events = events};
    cr_assert(shape(&request));
    return file_contents(request.path);
}

/* `count` is the code, a colon and the number. */
static inline void expect_warning(listing got, unsigned offset, const char *count) {
    const char *line = strstr(got.messages, quotedf(": byte %u: ", offset).bytes);
    const char *code = line ? strstr(line, quotedf("(%s", count).bytes) : NULL;
    cr_expect(code && code < strchr(line, '\n') && strchr(",)", code[1 + strlen(count)]),
              "no %s at byte %u in:\n%s", count, offset, got.messages);
}

/* Without printing megabytes if they differ. */
static inline void expect_same_rows(const char *got, const char *expected, const char *what) {
    size_t same = 0, line = 0;
    for (; got[same] && got[same] == expected[same]; same++)
        line = got[same] == '\n' ? same + 1 : line;
    cr_expect_eq(got[same], expected[same], "%s: got\n%.300s\nbut expected\n%.300s", what,
                 got + line, expected + line);
}

#endif
