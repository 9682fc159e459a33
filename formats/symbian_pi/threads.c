/* Reads GPP's definitions of threads and processes, and gives each thread its track. */
#include "formats/symbian_pi/threads.h"

#include "engine/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

struct pi_thread {
    uint32_t track;
    uint32_t block; /* the last one that used it */
};

enum { NAME_SLOT = 1 + UINT8_MAX }; /* a length byte and the longest text */

void ts_pi_threads_for_scan(pi_threads *threads, ts_scan *scan, ts_reading *reading,
                            size_t budget) {
    const char *folder = ts_scan_spill_folder(scan);
    *threads = (pi_threads){.ids = ts_dictionary_make(folder, budget / 3),
                            .reading = reading,
                            .scan = scan,
                            .process_ids = ts_dictionary_make(folder, budget / 3),
                            .process_names = ts_store_make(folder, budget / 3)};
}

void ts_pi_threads_for_block(pi_threads *threads, ts_reading *reading, ts_cursor uses) {
    *threads = (pi_threads){.reading = reading, .stored_uses = uses};
    if (ts_cursor_left(&uses))
        threads->ids = ts_dictionary_make(NULL, SIZE_MAX);
}

void ts_pi_threads_release(pi_threads *threads) {
    ts_dictionary_release(&threads->ids);
    free(threads->by_id.items);
    ts_buffer_release(&threads->uses);
    ts_dictionary_release(&threads->process_ids);
    ts_store_release(&threads->process_names);
}

void ts_pi_threads_next_block(pi_threads *threads) {
    memset(threads->recent, 0, sizeof threads->recent);
    threads->uses.size = 0;
    threads->block++;
}

static tseek_status number_id(ts_dictionary *ids, uint64_t id, uint32_t *position,
                              tseek_error *error) {
    return ts_dictionary_add(ids, (tseek_text){(const char *)&id, sizeof id}, position, error);
}

static tseek_text take_name(ts_cursor *bytes) {
    return ts_cursor_text(ts_take_part(bytes, ts_take_le(bytes, 1)));
}

/* Takes the name from the stream if the process is new. */
static tseek_status name_process(pi_threads *threads, uint64_t id, ts_cursor *bytes,
                                 uint8_t slot[NAME_SLOT]) {
    tseek_error *error = threads->reading->error;
    uint32_t known = threads->process_ids.count, position;
    TS_TRY(number_id(&threads->process_ids, id, &position, error));
    if (position < known)
        return ts_store_read(&threads->process_names, (uint64_t)position * NAME_SLOT, slot,
                             NAME_SLOT, error);
    tseek_text name = take_name(bytes);
    slot[0] = (uint8_t)name.size;
    memcpy(slot + 1, name.bytes, name.size);
    return ts_store_append(&threads->process_names, slot, NAME_SLOT, error);
}

/* The profiler appends the thread's kernel address, as in "Main[c8a1f3d0]". */
static tseek_text without_address(tseek_text name) {
    if (!name.size || name.bytes[name.size - 1] != ']')
        return name;
    size_t first = name.size - 1;
    while (first && isxdigit((unsigned char)name.bytes[first - 1]))
        first--;
    if (first && first < name.size - 1 && name.bytes[first - 1] == '[')
        name.size = first - 1;
    return name;
}

static tseek_status add_track(pi_threads *threads, uint64_t id, uint64_t process_id,
                              const uint8_t *process, tseek_text thread, uint32_t *track) {
    char key[24], process_key[24];
    snprintf(process_key, sizeof process_key, "%" PRIu64, process_id);
    snprintf(key, sizeof key, "%" PRIu64, id);
    TS_TRY(ts_scan_track(threads->scan, threads->reading, ts_text_of(key), 0, track));
    ts_process_facts owner = {ts_text_of(process_key), {(const char *)process + 1, process[0]}, 0};
    TS_TRY(ts_scan_process(threads->scan, *track, 0, &owner));
    ts_buffer label = {0};
    ts_put(&label, process + 1, process[0]);
    ts_put_string(&label, "::");
    ts_put(&label, thread.bytes, thread.size);
    ts_put_format(&label, "_%s", key);
    tseek_status status = ts_buffer_status(&label, threads->reading->error);
    if (status == TSEEK_OK)
        status = ts_scan_label(threads->scan, *track, ts_buffer_text(&label));
    ts_buffer_release(&label);
    return status;
}

static tseek_status read_definition(pi_threads *threads, uint64_t id, pi_window *window,
                                    uint32_t *track, pi_outcome *outcome) {
    uint64_t process_id;
    ts_cursor bytes = {.base = window->next,
                       .size = pi_window_size(*window),
                       .pos = pi_load_number(window->next, &process_id)};
    if (!bytes.pos) {
        *outcome = pi_number_fault(window->next, *window);
        return TSEEK_OK;
    }
    uint8_t process[NAME_SLOT] = {0};
    TS_TRY(name_process(threads, process_id, &bytes, process));
    tseek_text thread = take_name(&bytes);
    if (bytes.overrun) {
        *outcome = PI_CUT;
        return TSEEK_OK;
    }
    window->next += bytes.pos;
    return add_track(threads, id, process_id, process, without_address(thread), track);
}

static tseek_status record_first_use(pi_threads *threads, uint64_t id, struct pi_thread *thread,
                                     pi_window *window, pi_outcome *outcome) {
    const uint8_t *definition = window->next;
    if (thread->track == TS_NONE)
        TS_TRY(read_definition(threads, id, window, &thread->track, outcome));
    if (*outcome == PI_RECORD_OK) {
        ts_put_varint(&threads->uses, thread->track);
        ts_put_varint(&threads->uses, (uint64_t)(window->next - definition));
    }
    return ts_buffer_status(&threads->uses, threads->reading->error);
}

static tseek_status replay_first_use(pi_threads *threads, struct pi_thread *thread,
                                     pi_window *window) {
    thread->track = (uint32_t)ts_take_varint(&threads->stored_uses);
    uint64_t definition_size = ts_take_varint(&threads->stored_uses);
    if (threads->stored_uses.overrun || definition_size > pi_window_size(*window))
        return ts_fail_index(threads->reading->error);
    window->next += definition_size;
    return TSEEK_OK;
}

static tseek_status look_up(pi_threads *threads, uint64_t id, pi_window *window,
                            pi_outcome *outcome) {
    tseek_error *error = threads->reading->error;
    if (!threads->scan && !threads->ids.count && !ts_cursor_left(&threads->stored_uses))
        return ts_fail_index(error);
    uint32_t position;
    TS_TRY(number_id(&threads->ids, id, &position, error));
    if (position == threads->by_id.count &&
        !TS_PUSH(&threads->by_id, (struct pi_thread){.track = TS_NONE, .block = TS_NONE}))
        return ts_fail_memory(error);
    struct pi_thread *thread = &threads->by_id.items[position];
    if (thread->block != threads->block)
        TS_TRY(threads->scan ? record_first_use(threads, id, thread, window, outcome)
                             : replay_first_use(threads, thread, window));
    thread->block = threads->block;
    threads->recent[id % PI_RECENT_THREADS].key = id + 1;
    threads->recent[id % PI_RECENT_THREADS].track = thread->track;
    return TSEEK_OK;
}

pi_outcome ts_pi_threads_look_up(pi_threads *threads, pi_stream *stream, uint64_t id) {
    pi_outcome outcome = PI_RECORD_OK;
    tseek_status status = look_up(threads, id, &stream->window, &outcome);
    if (status == TSEEK_OK)
        return outcome;
    stream->status = status;
    return PI_FAILED;
}
