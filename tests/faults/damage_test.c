/* A damaged index is never believed. */
#include "tests/faults/subject.h"

#include <inttypes.h>
#include <unistd.h>

WORKSHOP_SUITE(damage);

/* Gives the exit status of the first run. */
static int require_recovery(const outcome *right, const char *damage, uint64_t place) {
    outcome got = run(CALM, "%s", right->line);
    int status = got.status;
    if (is_refusal(&got))
        got = run(CALM, "%s", right->line);
    require(&got, is_right(&got, right), "%s %" PRIu64, damage, place);
    return status;
}

/* Without a process for each case, this is quick enough to try every bit and every cut. */
static bool is_noticed(const subject *trace) {
    tseek_trace *open;
    tseek_status status =
        specimen_open(trace->kind, (tseek_options){.flags = TSEEK_OPEN_NO_BUILD}, &open, NULL);
    bool noticed =
        status == TSEEK_E_IO || (open && ask_and_read(open, TSEEK_VERIFY) == TSEEK_E_INDEX);
    tseek_close(open);
    return noticed;
}

Test(damage, every_flipped_bit_and_every_cut_is_noticed) {
    FOR_EACH_SPECIMEN (kind) {
        subject *trace = subject_make(kind, SMALL);
        size_t size = trace->sound_index.size;
        cr_assert_not(is_noticed(trace));
        sample cases = sample_of(8 * size + size, 200, ALL);
        for (uint64_t number; sample_next(&cases, &number);) {
            bool cut = number >= 8 * size;
            write_file(trace->index,
                       (tseek_text){trace->sound_index.bytes, cut ? number - 8 * size : size});
            if (!cut)
                flip_bit(trace->index, number);
            if (!is_noticed(trace))
                cr_assert_fail("%s: case %" PRIu64, kind->path, number);
        }
    }
}

Test(damage, after_a_flipped_bit_the_answer_is_right) {
    FOR_EACH_SPECIMEN (kind) {
        subject *trace = subject_make(kind, SMALL);
        sample bits = sample_of(8 * trace->sound_index.size, 8, 1000);
        for (uint64_t bit; sample_next(&bits, &bit);) {
            write_file(trace->index, trace->sound_index);
            const outcome *right = right_answer(trace, bit);
            flip_bit(trace->index, bit);
            require_recovery(right, "flipped bit", bit);
        }
    }
}

Test(damage, after_a_cut_the_answer_is_right_at_once) {
    FOR_EACH_SPECIMEN (kind) {
        subject *trace = subject_make(kind, SMALL);
        sample cuts = sample_of(trace->sound_index.size, 3, 200);
        for (uint64_t size; sample_next(&cuts, &size);) {
            const outcome *right = right_answer(trace, size);
            write_file(trace->index, (tseek_text){trace->sound_index.bytes, size});
            cr_assert_eq(require_recovery(right, "cut at", size), 0);
        }
    }
}

/* With every byte of the page wrong, any use of it that skips the checksum shows. */
static void recover_from_spoilt_page(const subject *trace, const outcome *right, size_t page) {
    tseek_text sound = trace->sound_index;
    ts_buffer index = {0};
    ts_put(&index, sound.bytes, sound.size);
    for (size_t at = page * TS_PAGE_SIZE; at < sound.size && at / TS_PAGE_SIZE == page; at++)
        index.data[at] ^= 1;
    write_file(trace->index, ts_buffer_text(&index));
    ts_buffer_release(&index);
    require_recovery(right, "spoilt page", page);
}

Test(damage, no_question_believes_any_damaged_page) {
    FOR_EACH_SPECIMEN (kind) {
        subject *trace = subject_make(kind, 8000);
        tseek_text sound = trace->sound_index;
        sample cases = sample_of(question_count * (sound.size / TS_PAGE_SIZE), 4, ALL);
        for (uint64_t number; sample_next(&cases, &number);) {
            write_file(trace->index, sound);
            recover_from_spoilt_page(trace, right_answer(trace, number),
                                     number / question_count + 1);
        }
    }
}

/* It reads names from the index by itself, between the result's batches. */
Test(damage, that_an_arrow_export_finds_is_mended_too) {
    subject *trace = subject_make(JSON, 8000);
    outcome right = succeed("library arrow --args job.json");
    for (size_t page = 1; page <= trace->sound_index.size / TS_PAGE_SIZE; page++)
        recover_from_spoilt_page(trace, &right, page);
}

Test(damage, in_the_baseline_of_a_diff_of_stacks_is_mended_there) {
    subject_make(GAME, SMALL);
    subject *baseline = subject_make(JSON, 8000);
    outcome right = succeed("diff job.json game.prof --by stack");
    for (size_t page = 1; page <= baseline->sound_index.size / TS_PAGE_SIZE; page++)
        recover_from_spoilt_page(baseline, &right, page);
}

Test(damage, found_after_rows_were_printed_it_fails_once) {
    subject *trace = subject_make(JSON, LARGE);
    const outcome *right = right_answer(trace, LISTING_QUESTION);
    ts_section blocks = section_of(trace, TS_SECTION_BLOCK_DATA);
    int refusals = 0;
    for (uint64_t eighth = 1; eighth < 8 && !refusals; eighth++) {
        write_file(trace->index, trace->sound_index);
        flip_bit(trace->index, 8 * blocks.offset + blocks.size * eighth);
        refusals += require_recovery(right, "eighth", eighth);
    }
    cr_expect_gt(refusals, 0);
}

Test(damage, of_several_indexes_only_the_damaged_one_is_rebuilt) {
    subject_make(GAME, SMALL);
    subject *trace = subject_make(JSON, LARGE);
    outcome right = succeed("query game.prof job.json --count --min-dur 1ns");
    ts_section blocks = section_of(trace, TS_SECTION_BLOCK_DATA);
    flip_bit(trace->index, 8 * blocks.offset + 4 * blocks.size);
    outcome got = run(CALM, "%s", right.line);
    expect_right(got, &right);
    cr_expect_eq(got.indexes_published, 1);
}

/* As a power cut or a bad copy can leave them: each page is sound, but not where it lies. */
Test(damage, a_page_and_its_checksum_from_elsewhere) {
    subject *trace = subject_make(GAME, 4000);
    succeed("index --force game.prof");
    tseek_text sound = trace->sound_index, donors[] = {read_file(trace->index), sound};
    uint64_t content = ts_le64((const uint8_t *)sound.bytes + 24);
    for (size_t page = 0; page < 2; page++) {
        ts_buffer mixed = copy_of(sound);
        const char *donor = donors[page].bytes;
        memcpy(mixed.data + TS_PAGE_SIZE, donor + (1 - page) * TS_PAGE_SIZE, TS_PAGE_SIZE);
        memcpy(mixed.data + content + 8, donor + content + 8 * (1 - page), 8);
        write_file(trace->index, keep(mixed));
        expect_refusal(run(CALM, "verify game.prof"), "damaged");
    }
}

static void write_with_valid_checksum(const subject *trace, uint64_t offset, uint8_t byte) {
    const uint8_t *sound = (const uint8_t *)trace->sound_index.bytes;
    uint64_t content = ts_le64(sound + 24), page = offset / TS_PAGE_SIZE,
             first = page * TS_PAGE_SIZE;
    ts_buffer index = copy_of(trace->sound_index);
    index.data[offset] = byte;
    uint64_t sum = ts_page_checksum(index.data + first, TS_MIN(TS_PAGE_SIZE, content - first),
                                    ts_le64(sound + 16), page);
    memcpy(index.data + content + 8 * page, &sum, sizeof sum);
    write_file(trace->index, ts_buffer_text(&index));
    ts_buffer_release(&index);
}

Test(damage, impossible_contents_with_valid_checksums_crash_nothing) {
    long believed = 0;
    FOR_EACH_SPECIMEN (kind) {
        subject *trace = subject_make(kind, SMALL);
        const uint8_t *sound = (const uint8_t *)trace->sound_index.bytes;
        sample changes = sample_of(2 * ts_le64(sound + 24), 10, 3000);
        for (uint64_t change; sample_next(&changes, &change);) {
            uint64_t offset = change / 2;
            write_with_valid_checksum(trace, offset, change % 2 ? 0xff : sound[offset] + 1);
            outcome got =
                run(CALM, "%s", question_about(kind, changes.taken % question_count).text);
            require(&got, (!got.status && got.tidy) || is_refusal(&got), "change %" PRIu64, change);
            believed += !got.status && !got.indexes_published;
        }
    }
    cr_expect_gt(believed, 0, "every change was caught by a checksum, so none was tested");
}

Test(damage, flipped_bits_of_a_sidecar) {
    for (const sidecar *each = sidecars; each < sidecars + SIDECARS; each++) {
        subject_make(each->kind, 8000);
        outcome right = succeed("%s", each->line);
        sample bits = sample_of(8 * read_file(each->path).size, 4, 200);
        for (uint64_t bit; sample_next(&bits, &bit);) {
            flip_bit(each->path, bit);
            require_recovery(&right, "flipped bit", bit);
        }
    }
}

Test(damage, an_index_written_to_or_cut_while_open_is_discarded) {
    subject *trace = subject_make(GAME, SMALL);
    for (int cut = 0; cut < 2; cut++) {
        tseek_trace *open = open_trace("game.prof");
        cr_expect_eq(ask_and_read(open, TSEEK_EVENTS), TSEEK_END);
        usleep(20000); /* the file system's clock must move on */
        if (cut)
            write_file(trace->index, BYTES(""));
        else
            flip_bit(trace->index, 8 * section_of(trace, TS_SECTION_NAME_TEXTS).offset);
        cr_expect_eq(ask_and_read(open, TSEEK_EVENTS), TSEEK_E_INDEX);
        cr_expect(!exists(trace->index));
        tseek_close(open);
    }
}

Test(damage, an_index_replaced_or_removed_while_open_still_serves) {
    subject *trace = subject_make(GAME, SMALL);
    tseek_trace *open = open_trace("game.prof");
    succeed("index --force game.prof");
    cr_expect_eq(ask_and_read(open, TSEEK_EVENTS), TSEEK_END);
    unlink(trace->index);
    cr_expect_eq(ask_and_read(open, TSEEK_EVENTS), TSEEK_END);
    tseek_close(open);
}
