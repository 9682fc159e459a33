/* Packed blocks give back their rows, and survive a changed byte. */
#include "index/packed.h"

#include "bench/generate/generate.h"
#include "engine/base/cpu.h"

#include <criterion/criterion.h>

enum { ROWS = 300, ANCESTORS = 3, TOTAL = ROWS + ANCESTORS };
enum { EVERYTHING = TS_HAS_TREE | TS_HAS_PLACE | TS_HAS_EXTRA | TS_HAS_VALUE | TS_HAS_ID };
enum { FIRST_ORDINAL = 70000 };

static ts_packed_row rows[TOTAL]; /* as in a batch: the events, and then the ancestors */
static ts_buffer scratch, packed;
static ts_batch batch;
static tseek_error error;

static uint64_t of_any_size(uint64_t *random) {
    uint64_t bits = random_next(random);
    return bits >> random_below(random, 64);
}

/* Mostly the row before, as on a thread, but sometimes any earlier one, as on an async track. */
static void choose_parent(unsigned step, uint64_t *random) {
    ts_packed_row *row = &rows[(step + ROWS) % TOTAL];
    row->parent = TS_NONE;
    if (!step || !random_below(random, 10))
        return;
    uint32_t earlier = step - 1 - (uint32_t)random_skewed(random, step);
    row->parent = earlier < ANCESTORS ? TS_PACKED_ANCESTOR + earlier : earlier - ANCESTORS;
    row->event.depth = rows[(earlier + ROWS) % TOTAL].event.depth + 1;
}

static void pack_random_rows(uint64_t *random) {
    for (unsigned i = 0; i < TOTAL; i++) {
        rows[i].ordinal = i < ROWS ? FIRST_ORDINAL + i : random_below(random, FIRST_ORDINAL);
        ts_event *row = &rows[i].event;
        *row = (ts_event){.kind = TS_SPAN, .repeat = 1};
        row->callers = (uint32_t)of_any_size(random) - 1;
        row->start = i % ROWS ? rows[i - 1].event.start : -INT64_MAX;
        row->start += (int64_t)(of_any_size(random) / 2 / TOTAL);
        row->end = row->start + (int64_t)(of_any_size(random) >> 1);
        row->place = of_any_size(random);
        row->extra = of_any_size(random) >> 1;
        row->name = (uint32_t)of_any_size(random);
        row->cat = (uint32_t)of_any_size(random) - 1;
        row->traits = (uint8_t)random_below(random, TS_VALUE_OTHER + 1);
        row->value = row->traits ? of_any_size(random) : 0;
        row->traits |= random_below(random, 2) ? TS_UNFINISHED : 0;
        row->traits |= random_below(random, 2) ? TS_ASYNC_SPAN | TS_READER_TRAIT : 0;
    }
    for (unsigned step = 0; step < TOTAL; step++)
        choose_parent(step, random);
    ts_packed_draft draft = {rows, rows + ROWS, ROWS, ANCESTORS};
    cr_assert_eq(ts_packed_encode(&draft, &scratch, &packed, &error), TSEEK_OK);
}

static tseek_status unpack_as(ts_packed_request request, size_t size, uint32_t count) {
    ts_block block = {.file = TS_NONE,
                      .rows = count,
                      .offset = FIRST_ORDINAL,
                      .state = packed.data,
                      .state_size = size};
    return ts_packed_decode(&block, request, &scratch, &batch, &error);
}

static tseek_status unpack(size_t size, uint32_t count) {
    return unpack_as((ts_packed_request){EVERYTHING, {INT64_MIN, INT64_MAX}, false}, size, count);
}

static uint32_t parent_of(uint32_t row) {
    uint32_t parent = rows[row].parent;
    return parent == TS_NONE || parent < ROWS ? parent : parent - TS_PACKED_ANCESTOR + ROWS;
}

static bool has_fields_of(size_t row, const ts_packed_row *stored) {
    ts_event got = ts_batch_event(&batch, row);
    const ts_event *want = &stored->event;
    return got.start == want->start && got.end == want->end && got.place == want->place &&
           got.extra == want->extra && got.value == want->value && got.name == want->name &&
           got.cat == want->cat && got.depth == want->depth && got.kind == want->kind &&
           got.traits == want->traits && got.callers == want->callers &&
           batch.id[row] == stored->ordinal;
}

Test(packed, every_field_comes_back_and_each_row_finds_its_parent) {
    for (uint64_t seed = 0, random = 1; seed < 20; seed++) {
        pack_random_rows(&random);
        cr_assert_eq(unpack(packed.size, ROWS), TSEEK_OK);
        cr_assert(batch.count == ROWS && batch.ancestors == ANCESTORS);
        for (uint32_t i = 0; i < TOTAL; i++)
            if (!has_fields_of(i, &rows[i]) || batch.parent[i] != parent_of(i))
                cr_assert_fail("row %u differs", i);
    }
}

Test(packed, a_window_leaves_out_only_the_rows_before_and_after_it) {
    size_t rounds_that_skip = 0;
    for (uint64_t round = 0, random = 1; round < 200; round++) {
        pack_random_rows(&random);
        bool with_parents = round % 2;
        ts_block_cut cut = {rows[random_below(&random, 20)].event.end,
                            rows[random_below(&random, ROWS)].event.start - (round % 3 == 0)};
        ts_packed_request request = {with_parents ? EVERYTHING : EVERYTHING | TS_DEPTHS_ALONE, cut,
                                     round % 4 < 2 && ts_cpu_has_avx2()};
        cr_assert_eq(unpack_as(request, packed.size, ROWS), TSEEK_OK);

        uint32_t first = 0, end = 0;
        while (end < ROWS && rows[end].event.start <= cut.last_start)
            end++;
        while (!with_parents && first < end && rows[first].event.end < cut.first_end)
            first++;
        rounds_that_skip += first && first < end;
        cr_assert(batch.count == end - first && batch.ancestors == ANCESTORS);
        for (uint32_t row = 0; row < batch.count + ANCESTORS; row++) {
            uint32_t stored = row < batch.count ? first + row : ROWS + row - (end - first);
            uint32_t parent = parent_of(stored);
            if (parent != TS_NONE && parent >= ROWS)
                parent -= ROWS - end;
            if (!has_fields_of(row, &rows[stored]) || (with_parents && batch.parent[row] != parent))
                cr_assert_fail("round %d: row %u differs", (int)round, row);
        }
    }
    cr_expect_geq(rounds_that_skip, 20);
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
