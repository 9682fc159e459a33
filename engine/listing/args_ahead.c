/* A listing is in order of time, and a file need not be. To read each row's args in its turn would
 * jump about the file, and map or inflate a page for every row. So as many rows as are worth it are
 * held in memory, and one sweep over the file reads their args.
 *
 * If the file is in no order at all, every sweep crosses the whole of it, and to inflate it each
 * time would take quadratic time. Once that shows, the rows go on a long haul instead: the external
 * sorter orders them by place, they are swept in that order, and it puts them back. Each haul is
 * many times as long as the listing before it, since the caller may stop at any time. */
#include "engine/listing/args_ahead.h"

#include "engine/query/progress.h"

/* Inflating starts from points that lie a MiB apart. */
enum { MAPPED_PAGE_BITS = 16, PACKED_PAGE_BITS = 20 };
enum { HAUL_GROWTH = 32 };

typedef struct {
    uint64_t trace, place; /* the key */
    ts_held_row row;
} placed_row;

static void end_haul(ts_args_ahead *ahead) {
    ts_sorter_close(ahead->by_place);
    ts_sorter_close(ahead->by_position);
    ahead->by_place = ahead->by_position = NULL;
}

void ts_args_ahead_release(ts_args_ahead *ahead) {
    end_haul(ahead);
    ts_args_sweep_release(&ahead->sweep);
}

static uint64_t count_packed_bytes(const ts_plan *plan) {
    uint64_t bytes = 0;
    for (const ts_selection *each = plan->selections; each < plan->selections + plan->count;
         each++) {
        const ts_inputs *inputs = &each->recording->inputs;
        for (uint32_t file = 0; file < inputs->count && !each->is_empty; file++)
            if (ts_source_layer_kinds(ts_inputs_file(inputs, file))->count)
                bytes += ts_source_size(ts_inputs_file(inputs, file));
    }
    return bytes;
}

void ts_args_ahead_begin(ts_args_ahead *ahead, ts_row_source *source, void *context, uint64_t limit,
                         size_t budget) {
    end_haul(ahead);
    ts_args_sweep_restart(&ahead->sweep);
    *ahead = (ts_args_ahead){.sweep = ahead->sweep,
                             .source = source,
                             .context = context,
                             .limit = limit,
                             .budget = budget,
                             .packed_bytes = count_packed_bytes(ahead->sweep.plan)};
    ahead->sweep.budget = budget;
    ahead->sweep.page_bits = ahead->packed_bytes ? PACKED_PAGE_BITS : MAPPED_PAGE_BITS;
}

/* Fills in *held, or gives TSEEK_END. */
static tseek_status take_row(ts_args_ahead *ahead, ts_held_row *held, tseek_error *error) {
    const ts_listed *row;
    tseek_status status = ahead->rows_taken < ahead->limit
                              ? ahead->source(ahead->context, &row, &held->line, error)
                              : TSEEK_END;
    if (status != TSEEK_OK) {
        ahead->limit = ahead->rows_taken;
        return status;
    }
    held->position = ahead->rows_taken++;
    held->listed = *row;
    held->reader = TS_NONE;
    return TSEEK_OK;
}

static tseek_status take_row_by_place(ts_args_ahead *ahead, ts_held_row *held, tseek_error *error) {
    const void *record;
    tseek_status status = ts_sorter_next(ahead->by_place, &record, NULL, error);
    if (status == TSEEK_OK)
        *held = ((const placed_row *)record)->row;
    return status;
}

/* Leaves the sweep without rows if none is left. */
static tseek_status sweep_next_rows(ts_args_ahead *ahead, tseek_error *error) {
    ts_args_sweep *sweep = &ahead->sweep;
    ahead->next = sweep->rows.count = 0;
    for (tseek_status status = TSEEK_OK;
         status == TSEEK_OK && sweep->rows.count < sweep->rows_wanted;) {
        if (!TS_RESERVE(&sweep->rows, sweep->rows.count + 1))
            return ts_fail_memory(error);
        ts_held_row *held = &sweep->rows.items[sweep->rows.count];
        status =
            ahead->by_place ? take_row_by_place(ahead, held, error) : take_row(ahead, held, error);
        TS_TRY(status);
        sweep->rows.count += status == TSEEK_OK;
    }
    TS_TRY(ts_args_sweep_read(sweep, error));
    ahead->swept_bytes += (uint64_t)sweep->pages << sweep->page_bits;
    return TSEEK_OK;
}

/* ---- A long haul ---- */

static bool needs_haul(const ts_args_ahead *ahead) {
    size_t memory = ahead->sweep.plan->trace->settings.memory;
    return ahead->packed_bytes > ts_share_of(memory, TS_SHARE_INFLATED_PAGES) &&
           ahead->swept_bytes > ahead->packed_bytes / 2 * 3;
}

static tseek_status sort_by_place(ts_args_ahead *ahead, tseek_error *error) {
    for (uint64_t most = ahead->rows_taken * HAUL_GROWTH; ahead->rows_taken < most;) {
        placed_row placed = {0};
        tseek_status status = take_row(ahead, &placed.row, error);
        if (status != TSEEK_OK)
            return status;
        TS_TRY(ts_plan_poll(ahead->sweep.plan, ahead->rows_taken, error));
        placed.trace = placed.row.listed.where >> TS_WHERE_SELECTION;
        placed.place = placed.row.listed.event.place;
        TS_TRY(ts_sorter_add(ahead->by_place, 0, &placed, error));
    }
    return TSEEK_OK;
}

static tseek_status sort_by_position(ts_args_ahead *ahead, ts_progress *progress,
                                     tseek_error *error) {
    ts_args_sweep *sweep = &ahead->sweep;
    do {
        TS_TRY(sweep_next_rows(ahead, error));
        for (size_t row = 0; row < sweep->rows.count; row++) {
            tseek_text texts;
            TS_TRY(ts_args_sweep_texts(sweep, row, &texts, error));
            TS_TRY(
                ts_sorter_add_text(ahead->by_position, 0, &sweep->rows.items[row], texts, error));
        }
        ts_progress_advance(progress, sweep->rows.count);
    } while (sweep->rows.count);
    return TSEEK_OK;
}

static tseek_status haul(ts_args_ahead *ahead, tseek_error *error) {
    const ts_plan *plan = ahead->sweep.plan;
    ts_args_sweep_restart(&ahead->sweep);
    ahead->sweep.budget = ahead->budget / 4;
    ts_sorter_shape shape = {.record_size = sizeof(placed_row),
                             .key_words = 2,
                             .budget = (ahead->budget - ahead->sweep.budget) / 2,
                             .folder = ts_plan_spill_folder(plan)};
    TS_TRY(ts_sorter_open(shape, &ahead->by_place, error));
    shape.record_size = sizeof(ts_held_row);
    shape.key_words = 1;
    shape.has_text = true;
    TS_TRY(ts_sorter_open(shape, &ahead->by_position, error));
    uint64_t first = ahead->rows_taken;
    TS_TRY(sort_by_place(ahead, error));
    ts_progress progress;
    ts_progress_begin(&progress, plan, ahead->rows_taken - first, "reading args");
    tseek_status status = sort_by_position(ahead, &progress, error);
    ts_progress_end(&progress);
    ts_sorter_close(ahead->by_place);
    ahead->by_place = NULL;
    return status;
}

tseek_status ts_args_ahead_next(ts_args_ahead *ahead, const ts_held_row **row, tseek_text *texts,
                                tseek_error *error) {
    while (ahead->next == ahead->sweep.rows.count) {
        if (ahead->by_position) {
            const void *record = NULL;
            tseek_status status = ts_sorter_next(ahead->by_position, &record, texts, error);
            *row = record;
            if (status != TSEEK_END)
                return status;
            end_haul(ahead);
        }
        if (ahead->rows_taken == ahead->limit)
            return TSEEK_END;
        TS_TRY(needs_haul(ahead) ? haul(ahead, error) : sweep_next_rows(ahead, error));
    }
    *row = &ahead->sweep.rows.items[ahead->next];
    return ts_args_sweep_texts(&ahead->sweep, ahead->next++, texts, error);
}
