/* Encodes the records of a recording. */
#include "tests/formats/perf/recorder.h"

#include <sys/stat.h>

ts_buffer begin_pipe(void) {
    ts_buffer file = {0};
    ts_put_string(&file, "PERFILE2");
    ts_put_le64(&file, 16);
    return file;
}

ts_buffer begin_recording(void) {
    ts_buffer file = begin_pipe();
    put_attr(&file, 1, SOFTWARE, 0, PERF_HAS_CALLCHAIN, 0);
    return file;
}

void put_record(ts_buffer *file, uint32_t type, uint16_t misc, const uint64_t *words, size_t count,
                tseek_text tail) {
    ts_put_le32(file, type);
    ts_put_le32(file, (uint32_t)(8 + 8 * count + tail.size) << 16 | misc);
    ts_put(file, words, 8 * count);
    ts_put(file, tail.bytes, tail.size);
}

void put_attr(ts_buffer *file, uint64_t id, uint32_t type, uint64_t config, uint64_t more_fields,
              uint64_t read_format) {
    uint64_t fields = PERF_HAS_IDENTIFIER | PERF_HAS_IP | PERF_HAS_TID | PERF_HAS_TIME |
                      PERF_HAS_PERIOD | more_fields;
    put_record(file, PERF_ATTR, 0,
               WORDS((uint64_t)64 << 32 | type, config, 0, fields, read_format, 1 << 18, 0, 0, id),
               BYTES(""));
}

void put_timed(ts_buffer *file, uint32_t type, uint16_t misc, const uint64_t *words, size_t count,
               const char *string, uint64_t thread, uint64_t time) {
    ts_buffer tail = {0};
    if (string)
        ts_put(&tail, string, strlen(string) + 1);
    ts_put(&tail, (uint64_t[]){thread, time, 1}, 24);
    put_record(file, type, misc, words, count, keep(tail));
}

void put_sample(ts_buffer *file, uint16_t mode, uint64_t thread, uint64_t time, uint64_t ip) {
    put_record(file, PERF_SAMPLE, mode, WORDS(1, ip, thread, time, 10, 0), BYTES(""));
}

void put_mapping(ts_buffer *file, uint16_t mode, uint32_t pid, uint64_t time, uint64_t start,
                 uint64_t length, uint64_t offset, const char *path) {
    put_timed(file, PERF_MMAP, mode, WORDS(THREAD(pid, pid), start, length, offset), path,
              THREAD(pid, pid), time);
}

void put_comm(ts_buffer *file, uint64_t thread, uint64_t time, const char *name) {
    put_timed(file, PERF_COMM, 0, WORDS(thread), name, thread, time);
}

void put_fork(ts_buffer *file, uint32_t type, uint32_t pid, uint32_t parent, uint64_t time) {
    put_timed(file, type, 0, WORDS(THREAD(pid, parent), THREAD(pid, parent), time), NULL,
              THREAD(parent, parent), time);
}

const char *option_for_file(const char *key, const char *name, tseek_text content) {
    ts_buffer option = {0};
    ts_put_format(&option, "%s=%s", key, scratch_file(name, content));
    return keep(option).bytes;
}

const char *symfs_option(void) {
    char *option = (char *)option_for_file("symfs", "tmp.marker", BYTES(""));
    *strrchr(option, '.') = '\0';
    mkdir(strchr(option, '=') + 1, 0700);
    *strrchr(option, '/') = '\0';
    return option;
}
