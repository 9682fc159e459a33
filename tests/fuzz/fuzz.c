/* What the fuzz targets share. */
#include "tests/fuzz/fuzz.h"

#include "tests/support/remove_tree.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>
#include <zlib.h>

#define ENTRY(name) &fuzz_##name,
const fuzz_target *const fuzz_targets[] = {FUZZ_TARGETS(ENTRY) NULL};

static char folder[128];

void fuzz_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDOUT_FILENO, format, arguments); /* standard error may be muted */
    va_end(arguments);
    dprintf(STDOUT_FILENO, "\n");
    abort();
}

static void remove_folder(void) {
    remove_tree(folder);
}

fuzz_path fuzz_path_of(const char *name) {
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/traceseek-fuzz-XXXXXX", parent ? parent : "/tmp");
        fuzz_require(mkdtemp(folder) && atexit(remove_folder) == 0, "cannot create %s", folder);
    }
    fuzz_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

void fuzz_write(const char *name, tseek_text content) {
    fuzz_path path = fuzz_path_of(name);
    int file = open(path.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    fuzz_require(file >= 0 && write(file, content.bytes, content.size) == (ssize_t)content.size,
                 "cannot write %s", path.text);
    close(file);
}

ts_buffer fuzz_read(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    fuzz_require(file >= 0, "cannot read %s", path);
    ts_buffer content = {0};
    char piece[4096];
    for (ssize_t size; (size = read(file, piece, sizeof piece)) > 0;)
        ts_put(&content, piece, (size_t)size);
    close(file);
    return content;
}

void fuzz_generate(const char *name, generator *generate, generate_request request) {
    fuzz_path path = fuzz_path_of(name);
    request.path = path.text;
    fuzz_require(generate(&request), "cannot generate %s", path.text);
}

void fuzz_take_generated(fuzz_consumer *take, generator *generate, generate_request request) {
    fuzz_generate("generated", generate, request);
    ts_buffer content = fuzz_read(fuzz_path_of("generated").text);
    take(ts_buffer_text(&content));
    ts_buffer_release(&content);
}

void fuzz_put_gzip(ts_buffer *file, tseek_text text, unsigned times, int level) {
    z_stream stream = {0};
    fuzz_require(deflateInit2(&stream, level, Z_DEFLATED, 16 + MAX_WBITS, 8, 0) == Z_OK &&
                     ts_buffer_reserve(file, times * deflateBound(&stream, text.size)),
                 "cannot compress");
    stream.next_out = file->data + file->size;
    stream.avail_out = (uInt)(file->capacity - file->size);
    while (times--) {
        stream.next_in = (Bytef *)text.bytes;
        stream.avail_in = (uInt)text.size;
        deflate(&stream, times ? Z_BLOCK : Z_FINISH);
    }
    file->size += stream.total_out;
    deflateEnd(&stream);
}

tseek_trace *fuzz_open(const char *name, const char *reader, const char *option, uint32_t flags) {
    fuzz_path path = fuzz_path_of(name), indexes = fuzz_path_of("indexes");
    tseek_options options = {.size = sizeof options,
                             .flags = flags,
                             .threads = 1,
                             .memory = 4 * TS_MIB,
                             .index_dir = indexes.text,
                             .reader = reader,
                             .reader_options = {&option, option != NULL}};
    tseek_trace *trace;
    tseek_error *error;
    tseek_status status = tseek_open((const char *[]){path.text}, 1, &options, &trace, &error);
    bool refused = status == TSEEK_E_FORMAT || status == TSEEK_E_LIMIT || status == TSEEK_E_USAGE;
    fuzz_require(trace || refused || flags & TSEEK_OPEN_NO_BUILD, "opening gave %d: %s", status,
                 tseek_error_message(error));
    tseek_error_free(error);
    return trace;
}

void fuzz_require_json(tseek_text text) {
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    bool valid =
        yajl_parse(parser, (const unsigned char *)text.bytes, text.size) == yajl_status_ok &&
        yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    fuzz_require(valid, "not JSON: %.*s", (int)text.size, text.bytes);
}

void fuzz_require_json_lines(tseek_text text) {
    for (const char *at = text.bytes, *end = at + text.size, *stop; at < end; at = stop + 1) {
        stop = memchr(at, '\n', (size_t)(end - at));
        fuzz_require(stop, "the last line has no end");
        fuzz_require_json((tseek_text){at, (size_t)(stop - at)});
    }
}
