/* traceseek-awkward SHAPE FORMAT EVENTS: writes a trace to standard output. */
#include "bench/awkward/awkward.h"
#include "bench/generate/generate.h"

#include <stdlib.h>
#include <string.h>

enum { TRACKS = 8, NAMES = 100, STEP_NS = 1000, DEEP_LEVELS = 60000 };
#define EPOCH UINT64_C(1712195495000000000)

static awkward_event plain(uint64_t i, uint64_t count) {
    uint64_t start = EPOCH + i * STEP_NS;
    return (awkward_event){start, start + STEP_NS / 2, (uint32_t)(i * TRACKS / count),
                           (uint32_t)(i % NAMES), "f"};
}

static awkward_event timed(uint64_t i, uint64_t count, uint64_t first_step, uint64_t steps) {
    awkward_event event = plain(i, count);
    event.start = EPOCH + first_step * STEP_NS;
    event.end = event.start + steps * STEP_NS;
    return event;
}

static awkward_event reversed(uint64_t i, uint64_t count) {
    return timed(i, count, count - i, 0);
}

static awkward_event shuffled(uint64_t i, uint64_t count) {
    uint64_t random = i;
    return timed(i, count, random_below(&random, count), 0);
}

static awkward_event instant(uint64_t i, uint64_t count) {
    return timed(i, count, 0, 0);
}

/* Every span overlaps every other, and none holds another. */
static awkward_event all_open(uint64_t i, uint64_t count) {
    return timed(i, count, i, count);
}

/* Each span holds all those before it. */
static awkward_event nested(uint64_t i, uint64_t count) {
    awkward_event event = timed(i, count, count - i, 2 * i + 1);
    event.track = 0;
    return event;
}

/* Nearly all events lie at the bottom of one very deep stack. */
static awkward_event deep(uint64_t i, uint64_t count) {
    uint64_t levels = count / 2 < DEEP_LEVELS ? count / 2 : DEEP_LEVELS, leaves = count - levels;
    awkward_event event = i < leaves ? timed(i, count, levels + 2 * i, 1)
                                     : timed(i, count, count - 1 - i, 2 * (i + 1));
    event.track = 0;
    return event;
}

static awkward_event unique(uint64_t i, uint64_t count) {
    awkward_event event = plain(i, count);
    event.name = (uint32_t)i;
    return event;
}

/* Hashes have a random seed, so names can collide only in what a sort or a prefix sees. */
static awkward_event colliding(uint64_t i, uint64_t count) {
    awkward_event event = unique(i, count);
    event.stem =
        "std::__detail::_Map_base<std::basic_string<char>, std::pair<const char *, int>>::at";
    return event;
}

static awkward_event outlier(uint64_t i, uint64_t count) {
    awkward_event event = plain(i, count);
    if (i == count / 2)
        event.start = event.end = 0;
    return event;
}

static awkward_event tracks(uint64_t i, uint64_t count) {
    awkward_event event = plain(i, count);
    event.track = (uint32_t)i;
    return event;
}

static const struct {
    const char *name;
    awkward_shape *shape;
} shapes[] = {
    {"plain", plain},         {"reversed", reversed}, {"shuffled", shuffled}, {"instant", instant},
    {"open", all_open},       {"nested", nested},     {"deep", deep},         {"unique", unique},
    {"colliding", colliding}, {"outlier", outlier},   {"tracks", tracks},
};

static const struct {
    const char *name;
    awkward_writer *write;
} formats[] = {
    {"json", write_json},
    {"async", write_async},
    {"prof", write_prof},
    {"hpctrace", write_hpctrace},
};

enum { SHAPES = sizeof shapes / sizeof *shapes, FORMATS = sizeof formats / sizeof *formats };

static int usage(void) {
    fputs("usage: traceseek-awkward SHAPE FORMAT EVENTS >OUT\nshapes: ", stderr);
    for (size_t i = 0; i < SHAPES; i++)
        fprintf(stderr, " %s", shapes[i].name);
    fputs("\nformats:", stderr);
    for (size_t i = 0; i < FORMATS; i++)
        fprintf(stderr, " %s", formats[i].name);
    fputs("\n", stderr);
    return 2;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return usage();
    size_t shape = 0, format = 0;
    while (shape < SHAPES && strcmp(argv[1], shapes[shape].name) != 0)
        shape++;
    while (format < FORMATS && strcmp(argv[2], formats[format].name) != 0)
        format++;
    char *end;
    uint64_t count = strtoull(argv[3], &end, 10);
    if (shape == SHAPES || format == FORMATS || *end || count > UINT32_MAX)
        return usage();
    formats[format].write(stdout, shapes[shape].shape, count);
    if (!ferror(stdout) && fclose(stdout) == 0)
        return 0;
    perror("standard output");
    return 1;
}
