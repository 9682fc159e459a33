/* traceseek-generate: writes a trace for benchmarks and demonstrations. */
#include "bench/generate/generate.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY(name, description) {#name, description, generate_##name},
static const struct {
    const char *name, *description;
    generator *generate;
} shapes[] = {GENERATE_SHAPES(ENTRY)};

enum { SHAPES = sizeof shapes / sizeof shapes[0] };

static int usage(void) {
    fputs("usage: traceseek-generate SHAPE OUT [--events N] [--tracks N] [--names N] [--seed N]\n"
          "N may end in k or M.\n\n",
          stderr);
    for (size_t i = 0; i < SHAPES; i++)
        fprintf(stderr, "  %-16s %s\n", shapes[i].name, shapes[i].description);
    return 2;
}

static bool parse_count(const char *text, uint64_t *count) {
    char *unit;
    *count = strtoull(text, &unit, 10);
    if (unit == text || *text == '-')
        return false;
    *count *= *unit == 'k' ? 1000 : *unit == 'M' ? 1000000 : 1;
    return !*unit || (!unit[1] && strchr("kM", *unit));
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"events", required_argument, NULL, 'e'},
        {"tracks", required_argument, NULL, 't'},
        {"names", required_argument, NULL, 'n'},
        {"seed", required_argument, NULL, 's'},
        {0},
    };
    generate_request request = {.seed = 1, .events = 1000000};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        uint64_t count;
        if (option == '?' || !parse_count(optarg, &count))
            return usage();
        if (option == 'e')
            request.events = count;
        else if (option == 't')
            request.tracks = (uint32_t)count;
        else if (option == 'n')
            request.names = (uint32_t)count;
        else
            request.seed = count;
    }
    if (argc - optind != 2)
        return usage();
    request.path = argv[optind + 1];
    for (size_t i = 0; i < SHAPES; i++) {
        if (strcmp(shapes[i].name, argv[optind]) != 0)
            continue;
        if (shapes[i].generate(&request))
            return 0;
        perror(request.path);
        return 1;
    }
    return usage();
}
