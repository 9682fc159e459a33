/* Workers draw pieces of the file in order, and parse them side by side. Then each waits for its
 * turn at the state, passes the turn on, and does what the turn left over. So the work is shared
 * even where a single sequence wrote the whole trace, as ftrace does. */
#include "formats/perfetto/scan.h"

#include "formats/perfetto/inflate.h"
#include "formats/perfetto/lookup.h"
#include "formats/shared/workers.h"

/* More is inflated only by the worker whose turn it is, so that one alone holds so much. */
#define MOST_INFLATED_EARLY (4 * TS_MIB)

enum { BATCH_PACKETS = PERFETTO_PIECE_PACKETS, PIECES_PER_REPORT = 16 };

typedef struct {
    perfetto_scan *shared;
    ts_turns turns; /* they are over once a worker has failed */

    pthread_mutex_t drawing;
    uint64_t offset, pieces_drawn;
} schedule;

/* One worker's way through its pieces. */
typedef struct {
    schedule *plan;
    perfetto_worker *worker;
    uint64_t piece_number;
    bool has_turn;
    ts_buffer inflated;
    size_t count;
    perfetto_packet packets[BATCH_PACKETS];
} piece_reader;

/* Where the packets of a batch lie. */
typedef struct {
    const uint8_t *first;
    uint64_t offset; /* of `first` in the file, or of the packet that it was inflated from */
    bool is_inflated;
    uint64_t place; /* of `first`; in the file, it is known only in the turn */
} packet_run;

static tseek_status await_turn(piece_reader *reader) {
    if (!reader->has_turn)
        reader->has_turn = ts_turns_await(&reader->plan->turns, reader->piece_number);
    return reader->has_turn ? TSEEK_OK : ts_fail_cancelled(reader->worker->reading->error);
}

static void pass_turn(piece_reader *reader) {
    ts_turns_pass(&reader->plan->turns);
    reader->has_turn = false;
}

/* The dropped bytes may have belonged to any sequence, so all lose their state. */
static void drop(perfetto_worker *worker, const ts_warning *damage, uint64_t offset) {
    ts_warn(worker->reading, damage, 0, offset, 1);
    worker->shared->damages++;
}

static tseek_status drop_in_turn(piece_reader *reader, const ts_warning *damage, uint64_t offset,
                                 bool ends_piece) {
    TS_TRY(await_turn(reader));
    drop(reader->worker, damage, offset);
    if (ends_piece)
        pass_turn(reader);
    return TSEEK_OK;
}

/* Fills the batch from the walk. It stops at a fault in the framing, and after a compressed packet,
 * which is left out of the batch but stays in the slot after its last. */
static perfetto_frame_outcome parse_batch(piece_reader *reader, pb_walk *walk,
                                          bool *met_compressed) {
    *met_compressed = false;
    for (reader->count = 0; reader->count < BATCH_PACKETS && walk->at < walk->end;
         reader->count++) {
        perfetto_packet *packet = &reader->packets[reader->count];
        packet->frame = walk->at;
        tseek_text body;
        perfetto_frame_outcome outcome = perfetto_take_frame(walk, &body);
        if (outcome != PERFETTO_WHOLE)
            return outcome;
        ts_perfetto_parse_packet(body, packet);
        if ((*met_compressed = packet->has & PACKET_IS_COMPRESSED))
            break;
    }
    return PERFETTO_WHOLE;
}

static void enter_packet(perfetto_worker *worker, const packet_run *run,
                         const perfetto_packet *packet) {
    uint64_t distance = (uint64_t)(packet->frame - run->first);
    worker->frame = packet->frame;
    worker->place = run->place + distance;
    worker->offset = run->offset + (run->is_inflated ? 0 : distance);
}

static tseek_status take_batch(piece_reader *reader, packet_run run, bool ends_piece) {
    perfetto_worker *worker = reader->worker;
    perfetto_packet *end = reader->packets + reader->count;
    TS_TRY(await_turn(reader));
    if (!run.is_inflated)
        run.place = run.offset + worker->shared->inflated_bytes;
    for (perfetto_packet *packet = reader->packets; packet < end; packet++) {
        enter_packet(worker, &run, packet);
        if (packet->has & PACKET_IS_MALFORMED)
            drop(worker, &ts_perfetto_damaged, worker->offset);
        else
            TS_TRY(ts_perfetto_take_packet(worker, packet));
    }
    TS_TRY(ts_perfetto_state_status(worker));
    if (ends_piece)
        pass_turn(reader);
    for (const perfetto_packet *packet = reader->packets; packet < end; packet++) {
        if (!(packet->has &
              (PACKET_HAS_UNREAD_FIELD | PACKET_HAS_UNREAD_EVENT_FIELD | PACKET_HAS_FTRACE)))
            continue;
        enter_packet(worker, &run, packet);
        TS_TRY(ts_perfetto_finish_packet(worker, packet));
    }
    return ts_perfetto_flush(worker);
}

/* Args are read from a copy of the inflated bytes. In the order of places, these come just before
 * the packet that held them. */
static tseek_status keep_inflated(piece_reader *reader, packet_run *run) {
    perfetto_worker *worker = reader->worker;
    perfetto_scan *shared = worker->shared;
    tseek_text bytes = ts_buffer_text(&reader->inflated);
    uint64_t copy;
    TS_TRY(ts_scan_append(worker->reading, PERFETTO_INFLATED_FILE, bytes.bytes, bytes.size, &copy));
    TS_ASSERT(copy == shared->inflated_bytes);
    run->place = run->offset + copy;
    shared->inflated_bytes += bytes.size;
    return perfetto_note(shared->notes,
                         (perfetto_row){PERFETTO_INFLATED_RUNS, run->place, copy, bytes.size},
                         worker->reading->error);
}

static tseek_status read_inflated(piece_reader *reader, uint64_t offset, bool ends_piece) {
    pb_walk walk = pb_walk_over(ts_buffer_text(&reader->inflated));
    packet_run run = {.first = walk.at, .offset = offset, .is_inflated = true};
    for (bool is_first = true;; is_first = false) {
        bool is_nested;
        perfetto_frame_outcome outcome = parse_batch(reader, &walk, &is_nested);
        bool is_last = walk.at == walk.end;
        TS_TRY(await_turn(reader));
        if (is_first)
            TS_TRY(keep_inflated(reader, &run));
        TS_TRY(take_batch(reader, run, ends_piece && is_last && !is_nested));
        if (outcome != PERFETTO_WHOLE)
            return drop_in_turn(reader, ts_perfetto_framing_damage(outcome), offset, ends_piece);
        if (is_nested)
            TS_TRY(drop_in_turn(reader, &ts_perfetto_damaged, offset, ends_piece && is_last));
        if (is_last)
            return TSEEK_OK;
    }
}

static tseek_status read_compressed(piece_reader *reader, tseek_text packet, uint64_t offset,
                                    bool ends_piece) {
    ts_reading *reading = reader->worker->reading;
    perfetto_inflation outcome = PERFETTO_TOO_LARGE;
    if (!reader->has_turn)
        TS_TRY(ts_perfetto_inflate(packet, MOST_INFLATED_EARLY, &reader->inflated, &outcome,
                                   reading->error));
    if (outcome == PERFETTO_TOO_LARGE) {
        TS_TRY(await_turn(reader));
        TS_TRY(ts_perfetto_inflate(packet, PERFETTO_MAX_PACKET_BYTES, &reader->inflated, &outcome,
                                   reading->error));
    }
    if (outcome == PERFETTO_TOO_LARGE)
        return ts_fail_at(reading, TSEEK_E_LIMIT, 0, offset,
                          "a compressed packet inflates past the limit of %zu MiB",
                          PERFETTO_MAX_PACKET_BYTES / TS_MIB);
    TS_TRY(outcome == PERFETTO_CORRUPT
               ? drop_in_turn(reader, &ts_perfetto_damaged, offset, ends_piece)
               : read_inflated(reader, offset, ends_piece));
    if (reader->inflated.capacity > 2 * MOST_INFLATED_EARLY)
        ts_buffer_release(&reader->inflated);
    return TSEEK_OK;
}

static tseek_status read_piece(piece_reader *reader, const perfetto_piece *piece) {
    if (piece->damage)
        return drop_in_turn(reader, piece->damage, piece->offset, true);
    pb_walk walk = piece->packets;
    packet_run run = {.first = walk.at, .offset = piece->offset};
    while (walk.at < walk.end) {
        bool met_compressed;
        if (parse_batch(reader, &walk, &met_compressed) != PERFETTO_WHOLE)
            return ts_fail_index(reader->worker->reading->error); /* the file has changed */
        bool is_last = walk.at == walk.end;
        if (reader->count)
            TS_TRY(take_batch(reader, run, is_last && !met_compressed));
        if (met_compressed) {
            const perfetto_packet *packet = &reader->packets[reader->count];
            TS_TRY(read_compressed(reader, packet->body,
                                   run.offset + (uint64_t)(packet->frame - run.first), is_last));
        }
    }
    return TSEEK_OK;
}

static tseek_status draw_piece(piece_reader *reader, perfetto_piece *piece) {
    schedule *plan = reader->plan;
    pthread_mutex_lock(&plan->drawing);
    reader->piece_number = plan->pieces_drawn++;
    tseek_status status = ts_perfetto_cut_piece(reader->worker->reading, &plan->offset, piece);
    pthread_mutex_unlock(&plan->drawing);
    return status;
}

static tseek_status read_pieces(piece_reader *reader) {
    perfetto_worker *worker = reader->worker;
    perfetto_piece piece;
    tseek_status status;
    while ((status = draw_piece(reader, &piece)) == TSEEK_OK) {
        TS_TRY(ts_perfetto_locate(worker, read_piece(reader, &piece)));
        if (reader->piece_number % PIECES_PER_REPORT == 0)
            TS_TRY(ts_scan_progress(worker->shared->scan, worker->reading, piece.offset));
    }
    return status < 0 ? status : ts_perfetto_flush_claims(worker);
}

static tseek_status work(void *context, unsigned number) {
    schedule *plan = context;
    perfetto_worker *worker = &plan->shared->workers[number];
    piece_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return ts_fail_memory(worker->reading->error);
    reader->plan = plan;
    reader->worker = worker;
    tseek_status status = read_pieces(reader);
    /* A worker that only learnt of another's failure has nothing to add to it. */
    if (status == TSEEK_E_CANCELLED && plan->turns.are_over)
        status = TSEEK_OK;
    if (status < 0)
        ts_turns_end(&plan->turns);
    ts_buffer_release(&reader->inflated);
    free(reader);
    return status;
}

tseek_status ts_perfetto_scan_pieces(perfetto_scan *shared) {
    schedule plan = {
        .shared = shared, .turns = TS_TURNS_INITIALIZER, .drawing = PTHREAD_MUTEX_INITIALIZER};
    return ts_scan_in_parallel(shared->scan, shared->worker_count, work, &plan);
}
