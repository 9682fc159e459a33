/* An input is a byte that picks a trace, and then changes to that trace's index. The checksums are
 * made valid again, so that what is fuzzed is the handling of impossible contents.
 *
 * A change is a section (or the header), a 16-bit offset within it, a length and that many bytes.
 */
#include "tests/fuzz/fuzz.h"

#include "index/container.h"
#include "index/layout.h"

#include <stdio.h>

enum { LONGEST_CHANGE = 8 };

static bool generate_gzipped(const generate_request *request) {
    fuzz_generate("plain", generate_kineto, *request);
    ts_buffer plain = fuzz_read(fuzz_path_of("plain").text), file = {0};
    fuzz_put_gzip(&file, ts_buffer_text(&plain), 1, 6);
    fuzz_write(strrchr(request->path, '/') + 1, ts_buffer_text(&file));
    ts_buffer_release(&plain);
    ts_buffer_release(&file);
    return true;
}

/* Between them they fill every section, and have a time tree of two levels. */
static const struct {
    const char *name;
    generator *generate;
    generate_request request;
    bool has_symbols;
} traces[] = {
    {"easy", generate_easy_mixed, {NULL, 1, 120, 2, 8}, false},
    {"ranks", generate_hpctoolkit, {NULL, 1, 70, 35, 2}, false},
    {"phone", generate_symbian, {NULL, 1, 80, 4, 12}, true},
    {"counters", generate_prox, {NULL, 1, 80, 2, 0}, false},
    {"training", generate_kineto, {NULL, 1, 40, 1, 6}, false},
    {"training.gz", generate_gzipped, {NULL, 1, 20, 1, 6}, false},
    {"system", generate_perfetto_android, {NULL, 1, 30, 4, 5}, false},
    {"samples", generate_perf, {NULL, 1, 40, 2, 6}, false},
};

enum { TRACES = TS_COUNT_OF(traces) };

static tseek_trace *open_trace(size_t which, uint32_t flags) {
    char option[sizeof(fuzz_path) + 8];
    snprintf(option, sizeof option, "symbols=%s", fuzz_path_of("phone.symbol").text);
    return fuzz_open(traces[which].name, NULL, traces[which].has_symbols ? option : NULL, flags);
}

typedef struct {
    fuzz_path name;
    ts_buffer bytes;
} sound_index;

static void build_index(size_t which, sound_index *index) {
    fuzz_generate(traces[which].name, traces[which].generate, traces[which].request);
    if (traces[which].has_symbols)
        fuzz_generate("phone.symbol", generate_symbian_symbols, traces[which].request);
    tseek_trace *trace = open_trace(which, 0);
    tseek_result *info;
    size_t rows;
    fuzz_require(trace && tseek_ask(trace, TSEEK_INFO, NULL, &info, NULL) == TSEEK_OK &&
                     tseek_next(info, &rows, NULL) == TSEEK_OK,
                 "cannot index %s", traces[which].name);
    const tseek_text *shown = tseek_column_named(info, "index")->values;
    fuzz_path path;
    snprintf(path.text, sizeof path.text, "%.*s", (int)shown->size, shown->bytes);
    snprintf(index->name.text, sizeof index->name.text, "indexes%s", strrchr(path.text, '/'));
    index->bytes = fuzz_read(path.text);
    tseek_result_close(info);
    tseek_close(trace);
}

static ts_section section_of(const uint8_t *index, size_t position) {
    if (position == TS_SECTIONS)
        return (ts_section){0, TS_CONTAINER_HEADER + TS_CONTAINER_ENTRY * TS_SECTIONS};
    const uint8_t *entry = index + TS_CONTAINER_HEADER + TS_CONTAINER_ENTRY * position;
    return (ts_section){ts_le64(entry + 8), ts_le64(entry + 16)};
}

static void apply_changes(ts_cursor changes, const uint8_t *sound, uint8_t *index) {
    while (ts_cursor_left(&changes) && !changes.overrun) {
        ts_section section = section_of(sound, ts_take_le(&changes, 1) % (TS_SECTIONS + 1));
        uint64_t offset = ts_take_le(&changes, 2);
        size_t size = 1 + ts_take_le(&changes, 1) % LONGEST_CHANGE;
        const uint8_t *bytes = ts_take(&changes, size);
        if (!bytes || !section.size)
            continue;
        offset %= section.size;
        memcpy(index + section.offset + offset, bytes, TS_MIN(size, section.size - offset));
    }
}

static void renew_checksums(uint8_t *index, uint64_t content_size) {
    for (uint64_t at = 0, page = 0; at < content_size; at += TS_PAGE_SIZE, page++) {
        uint64_t sum = ts_page_checksum(index + at, TS_MIN(TS_PAGE_SIZE, content_size - at),
                                        ts_le64(index + 16), page);
        memcpy(index + content_size + sizeof sum * page, &sum, sizeof sum);
    }
}

static void run(tseek_text input) {
    static sound_index indexes[TRACES];
    ts_cursor changes = {.base = (const uint8_t *)input.bytes, .size = input.size};
    size_t which = ts_take_le(&changes, 1) % TRACES;
    sound_index *sound = &indexes[which];
    if (!sound->bytes.size)
        build_index(which, sound);
    ts_buffer index = {0};
    ts_put(&index, sound->bytes.data, sound->bytes.size);
    apply_changes(changes, sound->bytes.data, index.data);
    renew_checksums(index.data, ts_le64(sound->bytes.data + 24));
    fuzz_write(sound->name.text, ts_buffer_text(&index));
    bool unchanged = memcmp(index.data, sound->bytes.data, index.size) == 0;
    ts_buffer_release(&index);

    tseek_trace *trace = open_trace(which, TSEEK_OPEN_NO_BUILD);
    fuzz_require(trace || !unchanged, "a sound index was refused, so no change is being tested");
    if (trace)
        fuzz_print_answers(trace);
    tseek_close(trace);
}

static void seed(fuzz_consumer *take) {
    for (size_t which = 0; which < TRACES; which++) {
        take((tseek_text){(char[]){(char)which}, 1});
        for (size_t section = 0; section <= TS_SECTIONS; section++)
            take((tseek_text){(char[]){(char)which, (char)section, 9, 0, 0, 0x7f}, 6});
    }
}

const fuzz_target fuzz_index_file = {"index_file", run, seed};
