/* The sections of an index file, and their checksums. */
#include "index/container.h"

#include "tests/support/listing.h"

#include <fcntl.h>
#include <unistd.h>

enum { BIG = 600001 }; /* more than is written at once */

static const char *path;
static int file;
static ts_residency *residency;
static ts_container container;
static tseek_error error;
static uint8_t content[BIG];

static void write_container(void) {
    for (size_t i = 0; i < BIG; i++)
        content[i] = (uint8_t)(i % 251);
    ts_store stores[3] = {{.budget = BIG}, {.budget = BIG}, {.budget = BIG}};
    cr_assert_eq(ts_store_append(&stores[0], "abc", 3, &error), TSEEK_OK);
    cr_assert_eq(ts_store_append(&stores[2], content, BIG, &error), TSEEK_OK);
    ts_section_draft drafts[] = {{"TINY", &stores[0]}, {"NONE", &stores[1]}, {"HUGE", &stores[2]}};
    file = open(path = scratch_file("container", BYTES("")), O_RDWR);
    cr_assert_eq(ts_container_write(file, path, drafts, 3, &error), TSEEK_OK);
    for (size_t i = 0; i < 3; i++)
        ts_store_release(&stores[i]);
    residency = ts_residency_open(0);
}

static void close_all(void) {
    ts_container_close(&container);
    ts_residency_close(residency);
    close(file);
}

TestSuite(container, .init = write_container, .fini = close_all);

static tseek_status reopen(void) {
    ts_container_close(&container);
    return ts_container_open(&container, path, residency, &error);
}

static tseek_status view(const char *tag, uint64_t offset, uint64_t size, ts_cursor *bytes) {
    return ts_container_view(&container, ts_container_section(&container, tag), offset, size, bytes,
                             &error);
}

static void flip(off_t offset) {
    uint8_t byte = 0;
    cr_assert_eq(pread(file, &byte, 1, offset), 1);
    cr_assert_eq(pwrite(file, &(uint8_t){byte ^ 4}, 1, offset), 1);
}

Test(container, sections_come_back_aligned_and_nothing_outside_them_does) {
    ts_cursor bytes;
    cr_assert_eq(reopen(), TSEEK_OK);
    cr_assert_eq(view("HUGE", 0, BIG, &bytes), TSEEK_OK);
    cr_expect(!memcmp(bytes.base, content, BIG) && (uintptr_t)bytes.base % 8 == 0);
    cr_assert_eq(view("TINY", 1, 2, &bytes), TSEEK_OK);
    cr_expect_eq(memcmp(bytes.base, "bc", 2), 0);
    cr_expect_eq(view("NONE", 0, 0, &bytes), TSEEK_OK);
    cr_expect_eq(view("ELSE", 0, 1, &bytes), TSEEK_E_INDEX);
    cr_expect_eq(view("TINY", 1, 3, &bytes), TSEEK_E_INDEX);
    cr_expect_eq(view("TINY", 2, UINT64_MAX, &bytes), TSEEK_E_INDEX);
    cr_expect_eq(view("TINY", UINT64_MAX, 2, &bytes), TSEEK_E_INDEX);
}

Test(container, a_changed_bit_anywhere_is_found) {
    off_t size = lseek(file, 0, SEEK_END);
    for (off_t offset = 0; offset < size; offset += offset < 120 ? 1
                                                    : offset < size - 2 * TS_PAGE_SIZE
                                                        ? TS_PAGE_SIZE - 1
                                                        : 61) {
        flip(offset);
        cr_expect(reopen() == TSEEK_E_INDEX ||
                      ts_container_check_all(&container, &error) == TSEEK_E_INDEX,
                  "byte %ld", (long)offset);
        flip(offset);
    }
}

Test(container, only_the_pages_that_are_used_are_checked) {
    enum { DAMAGED = 10 * TS_PAGE_SIZE };
    ts_cursor bytes;
    flip(DAMAGED);
    cr_assert_eq(reopen(), TSEEK_OK);
    uint64_t before = DAMAGED - ts_container_section(&container, "HUGE").offset;
    cr_expect_eq(view("HUGE", 0, before, &bytes), TSEEK_OK);
    cr_expect_eq(view("HUGE", before + TS_PAGE_SIZE, 9, &bytes), TSEEK_OK);
    cr_expect_eq(view("HUGE", 0, before + 1, &bytes), TSEEK_E_INDEX);
    cr_expect_eq(view("HUGE", before + TS_PAGE_SIZE - 1, 9, &bytes), TSEEK_E_INDEX);
}

Test(container, a_file_of_another_size_is_refused_at_once) {
    off_t whole = lseek(file, 0, SEEK_END);
    const off_t sizes[] = {whole + 8, whole - 1, whole - 8, TS_PAGE_SIZE, 31, 0};
    for (size_t i = 0; i < TS_COUNT_OF(sizes); i++) {
        cr_assert_eq(ftruncate(file, sizes[i]), 0);
        cr_expect_eq(reopen(), TSEEK_E_INDEX, "size %ld", (long)sizes[i]);
    }
}
