#include "index/packed.h"

#include "bench/generate/generate.h"

#include <criterion/criterion.h>

enum { ROWS = 300, ANCESTORS = 3, TOTAL = ROWS + ANCESTORS };
enum { EVERYTHING = TS_HAS_TREE | TS_HAS_PLACE | TS_HAS_EXTRA | TS_HAS_VALUE };

static ts_event rows[TOTAL];
static ts_buffer scratch, packed;
static ts_batch batch;
static tseek_error error;

static uint64_t of_any_size(uint64_t *random) {
    uint64_t bits = random_next(random);
    return bits >> random_below(random, 64);
}

static void pack_random_rows(uint64_t *random) {
    for (unsigned i = 0, open = ANCESTORS; i < TOTAL; i++) {
        ts_event *row = &rows[i];
        *row = (ts_event){.kind = TS_SPAN, .repeat = 1, .callers = TS_NONE};
        row->start = (int64_t)(of_any_size(random) >> 1) - INT64_MAX;
        row->end = row->start + (int64_t)(of_any_size(random) >> 1);
        row->place = of_any_size(random);
        row->extra = of_any_size(random) >> 1;
        row->name = (uint32_t)of_any_size(random);
        row->cat = (uint32_t)of_any_size(random) - 1;
        row->traits = (uint8_t)random_below(random, TS_VALUE_OTHER + 1);
        row->value = row->traits ? of_any_size(random) : 0;
        row->traits |= random_below(random, 2) ? TS_UNFINISHED : 0;
        row->depth = (uint16_t)(i < ROWS ? open - random_skewed(random, open + 1) : i - ROWS);
        open = row->depth + 1U;
    }
    ts_event ancestors_first[TOTAL];
    for (unsigned i = 0; i < TOTAL; i++)
        ancestors_first[i] = rows[(i + ROWS) % TOTAL];
    cr_assert_eq(ts_packed_encode(ancestors_first, ANCESTORS, ROWS, &scratch, &packed, &error),
                 TSEEK_OK);
}

static tseek_status unpack(size_t size, uint32_t count) {
    ts_block block = {.file = TS_NONE, .rows = count, .state = packed.data, .state_size = size};
    return ts_packed_decode(&block, EVERYTHING, &scratch, &batch, &error);
}

static uint32_t parent_of(uint32_t row) {
    if (!rows[row].depth)
        return TS_NONE;
    for (uint32_t earlier = row < ROWS ? row : 0; earlier--;)
        if (rows[earlier].depth == rows[row].depth - 1)
            return earlier;
    return ROWS + rows[row].depth - 1U;
}

Test(packed, every_field_comes_back_and_each_row_finds_its_parent) {
    for (uint64_t seed = 0, random = 1; seed < 20; seed++) {
        pack_random_rows(&random);
        cr_assert_eq(unpack(packed.size, ROWS), TSEEK_OK);
        cr_assert(batch.count == ROWS && batch.ancestors == ANCESTORS);
        for (uint32_t i = 0; i < TOTAL; i++) {
            ts_event got = ts_batch_event(&batch, i), *want = &rows[i];
            if (got.start != want->start || got.end != want->end || got.place != want->place ||
                got.extra != want->extra || got.value != want->value || got.name != want->name ||
                got.cat != want->cat || got.depth != want->depth || got.kind != want->kind ||
                got.traits != want->traits || batch.parent[i] != parent_of(i))
                cr_assert_fail("row %u differs", i);
        }
    }
}

Test(packed, a_cut_block_or_one_with_too_many_rows_is_damage) {
    pack_random_rows(&(uint64_t){1});
    for (size_t size = 0; size < packed.size; size += 1 + size / 16)
        cr_expect_eq(unpack(size, ROWS), TSEEK_E_INDEX, "size %zu", size);
    cr_expect_eq(unpack(packed.size, ROWS + 1), TSEEK_E_INDEX);
}

Test(packed, a_changed_byte_never_gives_a_parent_outside_the_block_or_a_cycle) {
    uint64_t random = 1;
    pack_random_rows(&random);
    for (int round = 0; round < 1500; round++) {
        uint8_t *byte = &packed.data[random_below(&random, packed.size)], before = *byte;
        *byte = (uint8_t)random_next(&random);
        for (uint32_t i = unpack(packed.size, ROWS) == TSEEK_OK ? ROWS : 0; i--;) {
            uint32_t parent = batch.parent[i];
            if (parent != TS_NONE && parent >= i && parent - ROWS >= batch.ancestors)
                cr_assert_fail("row %u has the parent %u", i, parent);
        }
        *byte = before;
    }
}
