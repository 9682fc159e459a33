#include "formats/easy_profiler/walk.h"

#include "formats/easy_profiler/plain.h"

#define WINDOW_SIZE TS_MIB
#define MOST_BLOCK_BYTES (128 * TS_KIB)

static const ts_warning cut_short = {
    "cut_short", "the capture ends early; every whole event before this point was read", true};
static const ts_warning malformed = {
    "damaged", "a record's size or descriptor is impossible; nothing from here on was read", true};
static const ts_warning too_late = {
    "bad_time", "a record's time does not fit 64 bits of nanoseconds; it was left out", true};
static const ts_warning too_early = {"before_capture",
                                     "a record ended before the capture began, as when the "
                                     "profiler is enabled twice; it was left out",
                                     false};

tseek_status ts_easy_look_ahead(easy_walk *walk, size_t size) {
    bool holds_the_end = walk->window.base && walk->window.size < WINDOW_SIZE;
    if (holds_the_end || ts_cursor_left(&walk->window) >= size)
        return TSEEK_OK;
    walk->window_offset = easy_position(walk);
    TS_TRY(ts_scan_progress(walk->scan, walk->reading, walk->window_offset));
    return ts_view(walk->reading, 0, 0, walk->window_offset, WINDOW_SIZE, &walk->window);
}

tseek_status ts_easy_stop(easy_walk *walk, easy_verdict damage) {
    ts_warn(walk->reading, damage == EASY_CUT ? &cut_short : &malformed, 0, easy_position(walk), 1);
    return TSEEK_END;
}

/* Passes the plain records whose ticks are `after`, and so cannot matter to the nesting. */
static size_t skip_plain(easy_walk *walk, easy_tick_range after, size_t most) {
    ts_cursor *window = &walk->window;
    const uint8_t *first = window->base + window->pos;
    int64_t least;
    size_t run = ts_easy_skip_plain(&walk->capture, after, first,
                                    TS_MIN(most, ts_cursor_left(window) / EASY_PLAIN_SIZE), &least);
    if (run) {
        const uint8_t *last = first + (run - 1) * EASY_PLAIN_SIZE;
        easy_block_note *note = &walk->nesting.note;
        least = easy_nanoseconds(walk->capture.factor, (uint64_t)least);
        note->least_off_spine = TS_MIN(note->least_off_spine, least);
        note->last_start = easy_nanoseconds(walk->capture.factor, ts_le64(last + 2));
        note->last_end = easy_nanoseconds(walk->capture.factor, ts_le64(last + 10));
        window->pos += run * EASY_PLAIN_SIZE;
    }
    return run;
}

/* Walks one block's records, of which the window holds all. Gives the damage that ended it. */
static easy_verdict walk_block(easy_walk *walk, easy_list list, uint64_t *left, ts_block *block) {
    ts_cursor *window = &walk->window;
    int64_t matters_until = INT64_MAX, converted = INT64_MAX;
    easy_tick_range after = {0};
    while (*left && block->rows < EASY_BLOCK_ROWS &&
           easy_position(walk) - block->offset < MOST_BLOCK_BYTES) {
        easy_record record;
        easy_verdict verdict = ts_easy_read(&walk->capture, list, window->base + window->pos,
                                            ts_cursor_left(window), &record);
        if (verdict >= EASY_CUT)
            return verdict;
        if (verdict != EASY_KEPT)
            ts_warn(walk->reading, verdict == EASY_TOO_EARLY ? &too_early : &too_late, 0,
                    easy_position(walk), 1);
        else if (list == EASY_RECORDS)
            matters_until =
                ts_easy_nesting_add(&walk->nesting, easy_position(walk), record.start, record.end);
        block->rows += verdict == EASY_KEPT;
        window->pos += record.size;
        --*left;
        if (matters_until < INT64_MAX) {
            if (converted != matters_until)
                after = ts_easy_ticks_after(&walk->capture, converted = matters_until);
            size_t run = skip_plain(walk, after, TS_MIN(*left, EASY_BLOCK_ROWS - block->rows));
            block->rows += (uint32_t)run;
            *left -= run;
        }
    }
    return EASY_KEPT;
}

static tseek_status end_block(easy_walk *walk, easy_list list, ts_block block) {
    block.size = easy_position(walk) - block.offset;
    if (list != EASY_RECORDS) {
        block.state = &(uint8_t){(uint8_t)list};
        block.state_size = 1;
        return ts_scan_block(walk->scan, &block);
    }
    easy_block_note *note = &walk->nesting.note;
    note->offset = block.offset;
    note->size = block.size;
    note->track = block.track;
    note->rows = block.rows;
    return ts_easy_nesting_end_block(&walk->nesting, walk->reading->error);
}

tseek_status ts_easy_walk_list(easy_walk *walk, easy_list list, uint32_t track, uint64_t count) {
    for (uint64_t left = count; left;) {
        TS_TRY(ts_easy_look_ahead(walk, MOST_BLOCK_BYTES + EASY_MOST_SIZE));
        ts_block block = {.track = track, .offset = easy_position(walk)};
        easy_verdict verdict = walk_block(walk, list, &left, &block);
        if (block.rows)
            TS_TRY(end_block(walk, list, block));
        if (verdict != EASY_KEPT)
            return ts_easy_stop(walk, verdict);
    }
    walk->records += list == EASY_BOOKMARKS ? 0 : count;
    return TSEEK_OK;
}
