/* PROX logs in the L4 layout: traffic generators, read every 10 ms with some jitter. */
#include "bench/generate/generate.h"

#include <stdio.h>

enum { MOST_ENTRIES = 64, COUNTERS = 4 };

static const uint64_t hz = 2494224000, first_tick = 8613409127730114;

/* The fields of a record, which has no padding. */
typedef struct {
    uint32_t core, task;
    uint64_t connections, bundles, received, sent, tick;
} record;

static void run_task(record *task, uint64_t *random) {
    task->connections = 5000 + random_below(random, 2000);
    task->bundles += random_below(random, 200);
    task->received += 84 * random_below(random, 100000);
    task->sent += 84 * random_below(random, 100000);
}

bool generate_prox(const generate_request *request) {
    static const uint8_t sizes[] = {4, 4, 8, 8, 8, 8, 8};
    uint32_t entries = request->tracks ? request->tracks : 8;
    entries = entries < MOST_ENTRIES ? entries : MOST_ENTRIES;
    FILE *file = fopen(request->path, "wb");
    if (!file)
        return false;
    const uint64_t header[] = {hz, first_tick, entries, sizeof sizes};
    fwrite(header, sizeof header, 1, file);
    fwrite(sizes, sizeof sizes, 1, file);

    record snapshot[MOST_ENTRIES] = {{0}};
    uint64_t random = request->seed, now = first_tick;
    for (uint64_t events = 0; events < request->events; events += (uint64_t)entries * COUNTERS) {
        now += hz / 100 + random_below(&random, hz / 10000);
        for (uint32_t i = 0; i < entries; i++) {
            now += 200 + random_below(&random, 400);
            snapshot[i].core = 1 + i / 2;
            snapshot[i].task = i % 2;
            snapshot[i].tick = now;
            run_task(&snapshot[i], &random);
        }
        fwrite(snapshot, sizeof *snapshot, entries, file);
    }
    return close_written(file);
}
