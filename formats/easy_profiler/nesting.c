/* Upstream's rule, read backwards: if the next record starts before this one ends, it is the
 * parent. Otherwise it is closed, and so is each ancestor that starts after this one. */
#include "formats/easy_profiler/nesting.h"

int64_t ts_easy_nesting_add(easy_nesting *nesting, uint64_t offset, int64_t start, int64_t end) {
    easy_block_note *note = &nesting->note;
    uint64_t spine_size = note->spine_size;
    if (spine_size && start >= note->last_end) {
        note->pops_above = TS_MIN(note->pops_above, note->last_start);
    } else if (!note->spine_size || start <= note->pops_above) {
        /* Nothing since the spine's last record closes this one, and that record shields it from
         * all before. */
        nesting->spine[note->spine_size++] = (easy_ancestor){offset, start};
        note->pops_above = INT64_MAX;
    }
    if (!spine_size)
        note->least_off_spine = INT64_MAX;
    else if (spine_size == note->spine_size)
        note->least_off_spine = TS_MIN(note->least_off_spine, start);
    note->last_start = start;
    note->last_end = end;
    return start <= note->pops_above ? INT64_MAX : note->pops_above;
}

tseek_status ts_easy_nesting_end_block(easy_nesting *nesting, tseek_error *error) {
    TS_TRY(ts_store_append(&nesting->notes, nesting->spine,
                           nesting->note.spine_size * sizeof *nesting->spine, error));
    TS_TRY(ts_store_append(&nesting->notes, &nesting->note, sizeof nesting->note, error));
    nesting->note.spine_size = 0;
    return TSEEK_OK;
}

static void pop_above(easy_stack *stack, int64_t start) {
    while (stack->count && stack->items[stack->count - 1].start > start)
        stack->count--;
}

/* `closed` ancestors of the block's last record do not enclose its spine. */
static void put_early_records(easy_nesting *nesting, const easy_block_note *note, size_t closed) {
    const easy_ancestor *spine = nesting->spine;
    int64_t long_before = spine->start - TS_MAX(note->last_end - spine->start, 0) / 2;
    size_t first = note->spine_size;
    while (first && spine[first - 1].start < long_before)
        first--;
    ts_put_byte(&nesting->state, first < note->spine_size ? EASY_WITH_EARLY_RECORDS : EASY_RECORDS);
    if (first == note->spine_size)
        return;
    int64_t least_other = note->least_off_spine;
    for (size_t i = 0; i < first; i++)
        least_other = TS_MIN(least_other, spine[i].start);
    nesting->steps.size = 0;
    for (uint64_t i = first, offset = note->offset; i < note->spine_size;
         offset = spine[i++].offset)
        ts_put_varint(&nesting->steps, spine[i].offset - offset);
    ts_put_varint(&nesting->state, (uint64_t)least_other);
    ts_put_varint(&nesting->state, closed);
    ts_put_text(&nesting->state, ts_buffer_text(&nesting->steps));
    nesting->state.failed |= nesting->steps.failed;
}

static tseek_status declare_block(easy_nesting *nesting, const easy_block_note *note,
                                  easy_stack *stack, ts_scan *scan, ts_reading *reading) {
    if (stack->count && stack->items[stack->count - 1].start >= note->last_end) {
        stack->count--;
        pop_above(stack, note->last_start);
    }
    if (stack->count > TS_MAX_DEPTH)
        return ts_fail_at(reading, TSEEK_E_LIMIT, 0, note->offset,
                          "blocks nest deeper than the limit of %d", TS_MAX_DEPTH);
    ts_buffer *state = &nesting->state;
    state->size = 0;
    size_t ancestors = stack->count;
    pop_above(stack, note->pops_above);
    put_early_records(nesting, note, ancestors - stack->count);
    uint64_t offset = note->offset;
    for (size_t i = ancestors; i--; offset = stack->items[i].offset)
        ts_put_varint(state, stack->items[i].offset - offset);
    TS_TRY(ts_buffer_status(state, reading->error));

    for (size_t i = note->spine_size; i--;)
        if (!TS_PUSH(stack, nesting->spine[i]))
            return ts_fail_memory(reading->error);
    return ts_scan_block(scan, &(ts_block){.track = note->track,
                                           .rows = note->rows,
                                           .offset = note->offset,
                                           .size = note->size,
                                           .state = state->data,
                                           .state_size = state->size});
}

static void forget_stacks(easy_nesting *nesting) {
    for (size_t i = 0; i < nesting->stacks.count; i++)
        free(nesting->stacks.items[i].items);
    nesting->stacks.count = 0;
}

tseek_status ts_easy_nesting_declare(easy_nesting *nesting, ts_scan *scan, ts_reading *reading) {
    /* The notes are of one thread, except on a second try. */
    bool several = ts_scan_is_second_try(scan);
    for (uint64_t end = nesting->notes.size; end;) {
        easy_block_note note;
        end -= sizeof note;
        TS_TRY(ts_store_read(&nesting->notes, end, &note, sizeof note, reading->error));
        size_t spine_bytes = note.spine_size * sizeof *nesting->spine;
        end -= spine_bytes;
        TS_TRY(ts_store_read(&nesting->notes, end, nesting->spine, spine_bytes, reading->error));
        size_t stack = several ? note.track : 0;
        while (nesting->stacks.count <= stack)
            if (!TS_PUSH(&nesting->stacks, (easy_stack){0}))
                return ts_fail_memory(reading->error);
        TS_TRY(declare_block(nesting, &note, &nesting->stacks.items[stack], scan, reading));
    }
    ts_store_release(&nesting->notes);
    forget_stacks(nesting);
    return TSEEK_OK;
}

void ts_easy_nesting_release(easy_nesting *nesting) {
    forget_stacks(nesting);
    free(nesting->stacks.items);
    ts_store_release(&nesting->notes);
    ts_buffer_release(&nesting->state);
    ts_buffer_release(&nesting->steps);
}
