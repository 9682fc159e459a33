/* plain-scan CAPTURE FROM_NS TO_NS: what one thread does without an index. It converts every time,
 * nests the records, sums them by descriptor and counts those in a window of the capture's clock.
 * It checks nothing, so it is only for captures from traceseek-generate. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HEADER_SIZE = 72, USUAL_PAYLOAD = 21, DESCRIPTORS = 1 << 16, MOST_WAITING = 1 << 22 };

typedef struct {
    int64_t count, total, self, longest;
} sums;

/* A record whose parent has not come yet. */
typedef struct {
    int64_t start, dur, descendants;
} orphan;

typedef struct {
    double ns_per_tick;
    int64_t from, to, records, in_window, depths;
    sums by_descriptor[DESCRIPTORS];
    orphan waiting[MOST_WAITING];
} scan;

static uint64_t number_at(const char *bytes, size_t width) {
    uint64_t number = 0;
    memcpy(&number, bytes, width);
    return number;
}

static const char *skip_list(const char *at, uint64_t count) {
    while (count--)
        at += 2 + number_at(at, 2);
    return at;
}

static const char *scan_records(scan *state, const char *at, uint64_t count) {
    const double ns_per_tick = state->ns_per_tick;
    const int64_t from = state->from, to = state->to;
    int64_t in_window = 0, depths = 0;
    orphan *top = state->waiting;
    top->start = INT64_MIN;
    for (uint64_t left = count; left && top < state->waiting + MOST_WAITING - 1; left--) {
        __builtin_prefetch(at + 2048);
        int64_t start = (int64_t)((double)(int64_t)number_at(at + 2, 8) * ns_per_tick);
        int64_t end = (int64_t)((double)(int64_t)number_at(at + 10, 8) * ns_per_tick);
        sums *own = &state->by_descriptor[number_at(at + 18, 4) % DESCRIPTORS];
        orphan record = {start, end - start, 0};
        int64_t self = record.dur;
        for (; top->start >= start; top--) {
            self -= top->dur;
            record.descendants += 1 + top->descendants;
        }
        *++top = record;
        *own = (sums){own->count + 1, own->total + record.dur, own->self + self,
                      record.dur > own->longest ? record.dur : own->longest};
        depths += record.descendants;
        in_window += (start < to) & ((end > from) | (start >= from));
        /* As a predicted branch, the step need not wait for the size to be loaded. */
        uint64_t size = number_at(at, 2);
        at += 2 + USUAL_PAYLOAD;
        if (__builtin_expect_with_probability(size != USUAL_PAYLOAD, 1, 0.001))
            at = skip_list(at - 2 - USUAL_PAYLOAD, 1);
    }
    state->records += (int64_t)count;
    state->in_window += in_window;
    state->depths += depths;
    return at;
}

int main(int argc, char **argv) {
    static scan state;
    int file = argc == 4 ? open(argv[1], O_RDONLY) : -1;
    const char *header =
        mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_SHARED, file, 0);
    if (file < 0 || header == MAP_FAILED) {
        fputs("usage: plain-scan CAPTURE FROM_NS TO_NS\n", stderr);
        return 2;
    }
    state.from = strtoll(argv[2], NULL, 10);
    state.to = strtoll(argv[3], NULL, 10);
    state.ns_per_tick = 1e9 / (double)number_at(header + 16, 8);
    const char *at = skip_list(header + HEADER_SIZE, number_at(header + 60, 4));
    for (uint64_t threads = number_at(header + 64, 4); threads; threads--) {
        at = skip_list(at + 8, 1); /* the thread's id and name */
        at = skip_list(at + 4, number_at(at, 4));
        at = scan_records(&state, at + 4, number_at(at, 4));
    }
    int64_t check = 0;
    for (const sums *each = state.by_descriptor; each < state.by_descriptor + DESCRIPTORS; each++)
        check ^= each->count + each->total + each->self + each->longest;
    printf("records %" PRId64 " in-window %" PRId64 " depth-sum %" PRId64 " check %" PRIx64 "\n",
           state.records, state.in_window, state.depths, (uint64_t)check);
    return 0;
}
