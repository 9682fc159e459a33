/* Warnings, failures, and the counts of what is left out. */
#include "formats/perfetto/scan.h"

#include "engine/base/text.h"

#include <inttypes.h>

enum { MAX_LEFT_OUT_KINDS = 10000 };

const ts_warning ts_perfetto_invalid = {
    "invalid", "an event lacks its time, its id, its counter track or a column, and was dropped",
    true};
const ts_warning ts_perfetto_no_state = {
    "no_state",
    "a packet depends on earlier ones that are missing, as at the start of a ring buffer, and was "
    "dropped",
    false};
const ts_warning ts_perfetto_missing_iid = {
    "missing_iid", "an event uses a name, category or stack that the trace does not define", false};

void ts_perfetto_warn(perfetto_worker *worker, const ts_warning *warning) {
    ts_warn(worker->reading, warning, 0, worker->offset, 1);
}

void ts_perfetto_decode(perfetto_worker *worker, tseek_text body, pb_message *message) {
    ts_pb_decode(body, message);
    if (message->is_malformed)
        ts_perfetto_warn(worker, &ts_perfetto_damaged);
}

tseek_status ts_perfetto_pass_on(perfetto_worker *worker, tseek_status status,
                                 const tseek_error *cause) {
    if (status >= 0)
        return TSEEK_OK;
    *worker->reading->error = *cause;
    return cause->status;
}

tseek_status ts_perfetto_state_status(perfetto_worker *worker) {
    const perfetto_scan *shared = worker->shared;
    const ts_map *maps[] = {&shared->sequences, &shared->own_clocks, &shared->entries,
                            &shared->sums, &shared->lane_sets};
    tseek_status status = perfetto_refs_status(&shared->refs);
    for (size_t i = 0; i < TS_COUNT_OF(maps); i++)
        status = TS_MIN(status, maps[i]->status);
    return ts_perfetto_pass_on(worker, status, &shared->state_error);
}

tseek_status ts_perfetto_locate(perfetto_worker *worker, tseek_status status) {
    const tseek_error *error = worker->reading->error;
    if (status != TSEEK_E_LIMIT || *error->path)
        return status;
    return ts_fail_at(worker->reading, status, 0, worker->offset, "%s", error->message);
}

/* ---- What is left out ---- */

static tseek_status find_count(perfetto_worker *worker, uint64_t kind, uint64_t number,
                               perfetto_left_out **found) {
    perfetto_left_out wanted = {.key = {kind, number}};
    uint32_t position = TS_TABLE_FIND(&worker->left_out, wanted.key);
    if (TS_UNLIKELY(position == TS_NONE)) {
        if (worker->left_out.count == MAX_LEFT_OUT_KINDS)
            return ts_fail_at(worker->reading, TSEEK_E_LIMIT, 0, TS_NO_OFFSET,
                              "it has more than the limit of %d kinds of unknown fields",
                              MAX_LEFT_OUT_KINDS);
        if (!TS_TABLE_RESERVE(&worker->left_out, 1))
            return ts_fail_memory(worker->reading->error);
        position = TS_TABLE_ADD(&worker->left_out, wanted.key, );
    }
    *found = &worker->left_out.items[position];
    return TSEEK_OK;
}

tseek_status ts_perfetto_leave_out(perfetto_worker *worker, perfetto_left_out_kind kind,
                                   uint64_t number) {
    perfetto_left_out *found;
    TS_TRY(find_count(worker, kind, number, &found));
    found->count++;
    return TSEEK_OK;
}

tseek_status ts_perfetto_leave_out_field(perfetto_worker *worker, perfetto_left_out_kind kind,
                                         uint64_t number) {
    perfetto_left_out *found;
    TS_TRY(find_count(worker, kind, number, &found));
    found->count += found->last_message != worker->messages;
    found->last_message = worker->messages;
    return TSEEK_OK;
}

tseek_status ts_perfetto_leave_out_unread(perfetto_worker *worker, perfetto_left_out_kind kind,
                                          tseek_text message, bool (*is_read)(uint64_t number)) {
    worker->messages++;
    pb_walk walk = pb_walk_over(message);
    for (pb_field field; pb_next(&walk, &field);)
        if (!is_read(pb_number_of(&field)))
            TS_TRY(ts_perfetto_leave_out_field(worker, kind, pb_number_of(&field)));
    return TSEEK_OK;
}

static int compare_counts(const void *a, const void *b) {
    const perfetto_left_out *x = a, *y = b;
    if (x->key.kind != y->key.kind)
        return x->key.kind < y->key.kind ? -1 : 1;
    return (x->key.number > y->key.number) - (x->key.number < y->key.number);
}

static void put_key(ts_buffer *key, const perfetto_left_out *count) {
    static const char *const words[] = {
        [PERFETTO_LEFT_EVENT_FIELD] = "event.",   [PERFETTO_LEFT_FTRACE_FIELD] = "ftrace.",
        [PERFETTO_LEFT_LEGACY_FIELD] = "legacy.", [PERFETTO_LEFT_PACKET_FIELD] = "packet.",
        [PERFETTO_LEFT_PERF_NOTE] = "perf_note",  [PERFETTO_LEFT_PHASE] = "phase.",
        [PERFETTO_LEFT_PRINT] = "print",          [PERFETTO_LEFT_TYPE] = "type.",
        [PERFETTO_LEFT_WAKING] = "waking",
    };
    uint64_t number = count->key.number;
    key->size = 0;
    ts_put_string(key, words[count->key.kind]);
    if (count->key.kind == PERFETTO_LEFT_PHASE && number >= ' ' && number <= '~')
        ts_put_byte(key, (uint8_t)number);
    else if (strchr(words[count->key.kind], '.'))
        ts_put_format(key, "%" PRIu64, number);
}

tseek_status ts_perfetto_report_left_out(perfetto_scan *shared) {
    static const ts_warning not_decoded = {
        "not_decoded",
        "some kinds of packets and fields are not decoded; `left_out` in the header counts them",
        false};
    perfetto_worker *all = shared->workers;
    for (unsigned i = 1; i < shared->worker_count; i++)
        for (size_t k = 0; k < shared->workers[i].left_out.count; k++) {
            perfetto_left_out *total, *part = &shared->workers[i].left_out.items[k];
            TS_TRY(find_count(all, part->key.kind, part->key.number, &total));
            total->count += part->count;
        }
    if (!all->left_out.count)
        return TSEEK_OK;
    qsort(all->left_out.items, all->left_out.count, sizeof *all->left_out.items, compare_counts);
    ts_buffer json = {0};
    for (size_t i = 0; i < all->left_out.count; i++) {
        const perfetto_left_out *count = &all->left_out.items[i];
        put_key(&all->text, count);
        ts_put_byte(&json, i ? ',' : '{');
        ts_put_json_string(&json, ts_buffer_text(&all->text));
        ts_put_format(&json, ":%" PRIu64, count->count);
        ts_warn(all->reading, &not_decoded, 0, TS_NO_OFFSET, count->count);
    }
    ts_put_byte(&json, '}');
    ts_scan_field(shared->scan, "left_out", ts_buffer_text(&json));
    json.failed |= all->text.failed;
    tseek_status status = ts_buffer_status(&json, all->reading->error);
    ts_buffer_release(&json);
    return status;
}
