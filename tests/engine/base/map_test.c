/* The map that spills to disk. */
#include "engine/base/files/nameless.h"
#include "engine/base/spill/map.h"

#include <criterion/criterion.h>

Test(map, entries_keep_their_ids_and_values_in_memory_and_on_disk) {
    enum { KEYS = 5000 };
    tseek_error error;
    ts_map map = ts_map_make(sizeof(uint64_t), ts_temporary_folder(), 16 * TS_KIB, &error);
    for (uint64_t round = 0; round < 2; round++)
        for (uint64_t i = 0; i < KEYS; i++) {
            cr_assert_eq(ts_map_add(&map, (ts_map_key){i % 3, i / 3}), i);
            *(uint64_t *)ts_map_value(&map, (uint32_t)i) += i + round;
        }
    cr_expect_gt(map.spilled_keys.count, KEYS / 2);
    for (uint32_t i = KEYS; i-- > 0;) {
        ts_map_key key = ts_map_key_at(&map, i);
        cr_assert(key.high == i % 3 && key.low == i / 3);
        cr_assert_eq(*(uint64_t *)ts_map_value_of(&map, key), 2 * i + 1);
    }
    cr_expect_eq(ts_map_find(&map, (ts_map_key){3, 0}), TS_NONE);
    cr_expect_eq(map.status, TSEEK_OK);
    ts_map_release(&map);
}
