/* Mapped files stay within their budget of memory. */
#include "engine/base/files/mapping.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

enum { CHUNKS = 100 };

/* With a budget of 10 chunks, reads the first `places` in turn, and gives how many are held. */
static size_t held_after(size_t places, size_t rounds) {
    const size_t chunk = (size_t)1 << TS_CHUNK_SHIFT;
    FILE *file = tmpfile();
    ts_residency *residency = ts_residency_open(10 * chunk);
    ts_mapping mapping;
    cr_assert(file && ftruncate(fileno(file), (off_t)(CHUNKS * chunk)) == 0 &&
              ts_mapping_open(&mapping, fileno(file), CHUNKS * chunk, residency));
    for (size_t i = 0; i < places * rounds; i++)
        ts_mapping_touch(&mapping, (1 + i % places) * chunk, 1);
    size_t held = mapping.resident_count;
    ts_mapping_close(&mapping);
    ts_residency_close(residency);
    fclose(file);
    return held;
}

Test(mapping, a_few_sweeps_stay_within_the_budget) {
    cr_expect_eq(held_after(90, 3), 10);
}

Test(mapping, places_read_in_turn_come_to_stay_up_to_twice_the_budget) {
    cr_expect_eq(held_after(15, 100), 15);
    cr_expect_eq(held_after(90, 100), 20);
}
