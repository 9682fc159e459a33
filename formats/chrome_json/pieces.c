/* Scans the file in parallel.
 *
 * A worker takes a piece of the file, guesses where its first record begins and parses on from
 * there. Then, in file order, it takes its turn at the walk. If that arrives exactly at the guess,
 * the records stand; the walk reads whatever else the piece has. A wrong guess leaves no trace. */
#include "formats/chrome_json/scan.h"
#include "formats/shared/workers.h"

#define OVERLAP_BYTES (16 * TS_KIB) /* for the record that crosses into the next piece */

enum { MOST_GUESSED = CHROME_PIECE_BYTES / 40, PIECES_PER_REPORT = 8 };

typedef struct {
    chrome_scan *shared;
    ts_turns turns;
    _Atomic uint64_t next_piece;
    _Atomic uint64_t walked; /* where the last turn left the walk */
} schedule;

/* Whole records with a phase, and nothing but separators between them. */
typedef struct {
    chrome_parser parser;
    const uint8_t *piece;
    uint64_t piece_offset;
    uint64_t end; /* of the separators after the last */
    size_t count;
    chrome_record records[MOST_GUESSED];
} guess;

static uint64_t offset_of(const guess *run, const uint8_t *at) {
    return run->piece_offset + (uint64_t)(at - run->piece);
}

/* Gives how far it read. */
static const uint8_t *parse_run(guess *run, const uint8_t *at, const uint8_t *limit,
                                const uint8_t *end) {
    for (run->count = 0; at < limit && *at == '{' && run->count < MOST_GUESSED; run->count++) {
        chrome_record *record = &run->records[run->count];
        if (ts_chrome_parse(&run->parser, at, (size_t)(end - at), false, record) != CHROME_WHOLE ||
            !chrome_has(record, CHROME_PH))
            return at + record->size;
        at = chrome_skip_separators(at + record->size, end);
        run->end = offset_of(run, at);
    }
    return at;
}

static tseek_status guess_records(chrome_worker *worker, guess *run, uint64_t offset) {
    ts_cursor view;
    TS_TRY(ts_view(worker->reading, 0, 0, offset, CHROME_PIECE_BYTES + OVERLAP_BYTES, &view));
    run->piece = view.base;
    run->piece_offset = offset;
    const uint8_t *at = view.base, *end = at + view.size;
    const uint8_t *limit = at + TS_MIN(view.size, CHROME_PIECE_BYTES);
    /* A single look-alike may lie inside a record; two in a row hardly do. */
    for (size_t read = 0; read < view.size && run->count < 2; at++) {
        at = memchr(at, '{', (size_t)(limit - at));
        if (!at)
            break;
        read += (size_t)(parse_run(run, at, limit, end) - at);
    }
    return TSEEK_OK;
}

static tseek_status take_item(chrome_worker *worker, const chrome_item *item) {
    chrome_scan *shared = worker->shared;
    if (item->find >= CHROME_DAMAGED) {
        TS_TRY(ts_chrome_report_damage(&shared->damage, worker->reading, item));
        if (item->find != CHROME_BAD_TRAILER || !item->size)
            return TSEEK_OK;
        return ts_chrome_broken_top_member(worker, item->offset, item->size);
    }
    TS_TRY(ts_chrome_end_damage(&shared->damage, worker->reading, item->offset));
    if (item->find == CHROME_MEMBER)
        return ts_chrome_top_member(worker, item->offset, item->size);
    shared->has_record = true;
    if (item->find == CHROME_RECORD)
        return ts_chrome_convert(worker, &item->record, item->offset);
    return ts_chrome_defer_profile_file(worker, item);
}

static tseek_status walk_to(chrome_worker *worker, uint64_t limit) {
    chrome_item item;
    tseek_status status;
    TS_TRY(ts_chrome_order_skip(&worker->order, worker->reading->error));
    while ((status = ts_chrome_walk_next(&worker->shared->walk, limit, &item)) == TSEEK_OK)
        TS_TRY(take_item(worker, &item));
    return status < 0 ? status : TSEEK_OK;
}

/* Leaves in `run` only records that are confirmed. */
static tseek_status take_turn(chrome_worker *worker, guess *run, uint64_t piece_end) {
    chrome_walk *walk = &worker->shared->walk;
    walk->error = worker->reading->error;
    if (run->count) {
        uint64_t first = offset_of(run, run->records[0].text);
        TS_TRY(walk_to(worker, first));
        if (ts_chrome_walk_expects(walk, first)) {
            TS_TRY(ts_chrome_end_damage(&worker->shared->damage, worker->reading, first));
            ts_chrome_walk_skip(walk, run->end);
            worker->shared->has_record = true;
        } else {
            run->count = 0;
        }
    }
    return walk_to(worker, piece_end);
}

static void pass_turn(schedule *plan) {
    const chrome_walk *walk = &plan->shared->walk;
    plan->walked = walk->pos;
    if (walk->level == CHROME_AT_END)
        ts_turns_end(&plan->turns);
    else
        ts_turns_pass(&plan->turns);
}

static tseek_status scan_pieces(schedule *plan, chrome_worker *worker, guess *run) {
    chrome_scan *shared = plan->shared;
    while (!plan->turns.are_over) {
        uint64_t piece = plan->next_piece++;
        uint64_t offset = piece * CHROME_PIECE_BYTES, end = offset + CHROME_PIECE_BYTES;
        run->count = 0;
        if (shared->worker_count > 1 && plan->walked < end)
            TS_TRY(guess_records(worker, run, offset));
        if (!ts_turns_await(&plan->turns, piece))
            break;
        TS_TRY(take_turn(worker, run, end));
        pass_turn(plan);
        TS_TRY(ts_chrome_order_skip(&worker->order, worker->reading->error));
        for (const chrome_record *record = run->records; run->count; run->count--, record++)
            TS_TRY(ts_chrome_convert(worker, record, offset_of(run, record->text)));
        if (piece % PIECES_PER_REPORT == 0)
            TS_TRY(ts_scan_progress(shared->scan, worker->reading, offset));
    }
    return ts_chrome_finish_worker(worker);
}

static tseek_status work(void *context, unsigned number) {
    schedule *plan = context;
    chrome_worker *worker = &plan->shared->workers[number];
    guess *run = calloc(1, sizeof *run);
    if (run)
        run->parser.avx2 = worker->reading->avx2;
    tseek_status status =
        run ? scan_pieces(plan, worker, run) : ts_fail_memory(worker->reading->error);
    if (status < 0)
        ts_turns_end(&plan->turns);
    free(run);
    return status;
}

tseek_status ts_chrome_scan_pieces(chrome_scan *shared) {
    schedule plan = {.shared = shared, .turns = TS_TURNS_INITIALIZER};
    return ts_scan_in_parallel(shared->scan, shared->worker_count, work, &plan);
}
