/* Hashes with xxHash, and takes seeds from the kernel. */
#include "engine/base/hash.h"

#include <sys/random.h>
#include <time.h>
#include <xxhash.h>

uint64_t ts_hash(tseek_text text, uint64_t seed) {
    return XXH3_64bits_withSeed(text.bytes, text.size, seed);
}

uint64_t ts_random_seed(void) {
    uint64_t seed;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) == sizeof seed)
        return seed;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return XXH3_64bits(&now, sizeof now);
}
