/* Searches the saved notes, and reads the packets and entries that they lead to. Every search is
 * for the last row that is not after a wanted one. The events of a listing share most of their
 * entries, so an answer is kept with the range of places for which it holds. */
#include "formats/perfetto/lookup.h"

#include "engine/base/spill/dictionary.h"

#include <stdlib.h>

enum { USUAL_RECORD_BYTES = 512, ENTRY_SLOT = 2 };
enum { CACHED_ANSWER_BITS = 12, CACHED_ENTRY_BYTES = 200 };

/* It holds where `last` of the wanted row is from `row.last` and below `until`. */
typedef struct {
    perfetto_row row;
    uint64_t until;
    bool is_found, has_entry;
    uint16_t entry_size;
    char entry[CACHED_ENTRY_BYTES];
} cached_answer;

typedef struct {
    perfetto_trailer trailer;
    uint64_t directory; /* its offset */
    perfetto_row
        run; /* the latest answer among the inflated runs, which holds before `run_until` */
    uint64_t run_until;
    cached_answer answers[1 << CACHED_ANSWER_BITS];
} lookup;

tseek_status ts_perfetto_open_lookup(ts_reading *reading, void **state) {
    perfetto_trailer trailer;
    uint64_t end = ts_saved_size(reading) - sizeof trailer;
    ts_cursor view;
    TS_TRY(ts_saved(reading, end, sizeof trailer, &view));
    memcpy(&trailer, view.base, sizeof trailer);
    if (trailer.pages > end / sizeof(perfetto_page_entry))
        return ts_fail_index(reading->error);
    lookup *opened = *state = calloc(1, sizeof *opened);
    if (!opened)
        return ts_fail_memory(reading->error);
    opened->trailer = trailer;
    opened->directory = end - trailer.pages * sizeof(perfetto_page_entry);
    return TSEEK_OK;
}

tseek_status ts_perfetto_has_flows(ts_reading *reading, bool *has_flows) {
    TS_TRY(ts_reader_state(reading));
    *has_flows = ((const lookup *)reading->state)->trailer.has_flows;
    return TSEEK_OK;
}

static bool is_after(const perfetto_row *a, const perfetto_row *b) {
    if (a->section != b->section)
        return a->section > b->section;
    if (a->subject != b->subject)
        return a->subject > b->subject;
    return a->detail != b->detail ? a->detail > b->detail : a->last > b->last;
}

/* The rows on either side of a wanted one. Where there is none, the section is UINT64_MAX. */
typedef struct {
    perfetto_row before, after;
} neighbours;

static tseek_status search_page(ts_reading *reading, const perfetto_page_entry *page,
                                const perfetto_row *wanted, neighbours *found) {
    ts_cursor rows;
    TS_TRY(ts_saved(reading, page->offset, page->size, &rows));
    for (perfetto_row row = {0}; ts_cursor_left(&rows); found->before = row) {
        row.section += (uint64_t)ts_take_signed_varint(&rows);
        row.subject += (uint64_t)ts_take_signed_varint(&rows);
        row.detail += (uint64_t)ts_take_signed_varint(&rows);
        row.last += (uint64_t)ts_take_signed_varint(&rows);
        if (rows.overrun)
            return ts_fail_index(reading->error);
        if (is_after(&row, wanted)) {
            found->after = row;
            break;
        }
    }
    return TSEEK_OK;
}

static tseek_status search(ts_reading *reading, const perfetto_row *wanted, neighbours *found) {
    const lookup *state = reading->state;
    *found = (neighbours){{.section = UINT64_MAX}, {.section = UINT64_MAX}};
    perfetto_page_entry page = {0}, middle_page;
    for (uint64_t low = 0, high = state->trailer.pages; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        ts_cursor view;
        TS_TRY(ts_saved(reading, state->directory + middle * sizeof page, sizeof page, &view));
        memcpy(&middle_page, view.base, sizeof middle_page);
        if (is_after(&middle_page.first, wanted)) {
            found->after = middle_page.first;
            high = middle;
        } else {
            page = middle_page;
            low = middle + 1;
        }
    }
    return page.size ? search_page(reading, &page, wanted, found) : TSEEK_OK;
}

static bool has_same_subject(const perfetto_row *a, const perfetto_row *b) {
    return a->section == b->section && a->subject == b->subject && a->detail == b->detail;
}

/* The last row that differs from the wanted one only by a `last` that is no greater. */
static tseek_status find_latest(ts_reading *reading, perfetto_row wanted, cached_answer **out) {
    TS_TRY(ts_reader_state(reading));
    uint64_t hash = ts_hash((tseek_text){(const char *)&wanted, offsetof(perfetto_row, last)}, 0);
    cached_answer *answer = *out =
        &((lookup *)reading->state)->answers[hash >> (64 - CACHED_ANSWER_BITS)];
    if (has_same_subject(&answer->row, &wanted) && answer->row.last <= wanted.last &&
        wanted.last < answer->until)
        return TSEEK_OK;
    neighbours found;
    TS_TRY(search(reading, &wanted, &found));
    answer->is_found = has_same_subject(&found.before, &wanted);
    answer->has_entry = false;
    answer->row = wanted;
    answer->row.last = answer->is_found ? found.before.last : 0;
    answer->until = has_same_subject(&found.after, &wanted) ? found.after.last : UINT64_MAX;
    return TSEEK_OK;
}

/* ---- Places ---- */

/* The last contents of a compressed packet that begin at or before a place; all 0 if none do. */
typedef struct {
    uint64_t place, offset, size;
} inflated_run;

static tseek_status find_run(ts_reading *reading, uint64_t place, inflated_run *run) {
    TS_TRY(ts_reader_state(reading));
    lookup *state = reading->state;
    if (place < state->run.subject || place >= state->run_until) {
        neighbours found;
        TS_TRY(search(reading,
                      &(perfetto_row){PERFETTO_INFLATED_RUNS, place, UINT64_MAX, UINT64_MAX},
                      &found));
        state->run =
            found.before.section == PERFETTO_INFLATED_RUNS ? found.before : (perfetto_row){0};
        state->run_until =
            found.after.section == PERFETTO_INFLATED_RUNS ? found.after.subject : UINT64_MAX;
    }
    *run = (inflated_run){state->run.subject, state->run.detail, state->run.last};
    return TSEEK_OK;
}

tseek_status ts_perfetto_offset_of_place(ts_reading *reading, uint64_t place, uint64_t *offset) {
    inflated_run run;
    TS_TRY(find_run(reading, place, &run));
    *offset = place - run.offset - TS_MIN(place - run.place, run.size);
    return TSEEK_OK;
}

tseek_status ts_perfetto_record_at(ts_reading *reading, unsigned slot, uint64_t place,
                                   perfetto_record *record) {
    inflated_run run;
    TS_TRY(find_run(reading, place, &run));
    bool is_inflated = place - run.place < run.size;
    uint32_t file = is_inflated ? PERFETTO_INFLATED_FILE : 0;
    uint64_t offset =
        is_inflated ? run.offset + (place - run.place) : place - run.offset - run.size;
    ts_cursor view;
    TS_TRY(ts_view(reading, slot, file, offset, USUAL_RECORD_BYTES, &view));
    pb_walk walk = pb_walk_over(ts_cursor_text(view));
    uint64_t size;
    if (!pb_take_varint(&walk, &record->tag) || !pb_take_varint(&walk, &size) ||
        size > PERFETTO_MAX_PACKET_BYTES)
        return ts_fail_index(reading->error);
    size_t head = (size_t)(walk.at - view.base);
    if (head + size > view.size)
        TS_TRY(ts_view(reading, slot, file, offset, head + size, &view));
    if (head + size > view.size)
        return ts_fail_index(reading->error);
    record->body = (tseek_text){(const char *)view.base + head, size};
    record->end = place + head + size;
    return TSEEK_OK;
}

/* ---- The state of a sequence ---- */

/* *place is TS_NO_OFFSET if the sequence has no such packet so far. */
static tseek_status find_packet(ts_reading *reading, uint64_t section, uint64_t sequence,
                                uint64_t packet_end, uint64_t *place) {
    cached_answer *answer;
    TS_TRY(find_latest(reading, (perfetto_row){section, sequence, 0, packet_end - 1}, &answer));
    *place = answer->is_found ? answer->row.last : TS_NO_OFFSET;
    return TSEEK_OK;
}

tseek_status ts_perfetto_find_entry(ts_reading *reading, uint64_t sequence, uint64_t packet_end,
                                    perfetto_table table, uint64_t iid, tseek_text *entry) {
    *entry = (tseek_text){"", 0};
    uint64_t clearing;
    TS_TRY(find_packet(reading, PERFETTO_CLEARINGS, sequence, packet_end, &clearing));
    if (clearing == TS_NO_OFFSET)
        return TSEEK_OK;
    cached_answer *answer;
    TS_TRY(find_latest(
        reading, (perfetto_row){PERFETTO_ENTRIES + clearing, table, iid, packet_end - 1}, &answer));
    if (answer->has_entry)
        *entry = (tseek_text){answer->entry, answer->entry_size};
    if (answer->has_entry || !answer->is_found)
        return TSEEK_OK;
    perfetto_record record;
    TS_TRY(ts_perfetto_record_at(reading, ENTRY_SLOT, answer->row.last, &record));
    *entry = record.body;
    if (entry->size <= CACHED_ENTRY_BYTES) {
        memcpy(answer->entry, entry->bytes, entry->size);
        answer->entry_size = (uint16_t)entry->size;
        answer->has_entry = true;
    }
    return TSEEK_OK;
}

tseek_status ts_perfetto_find_default_track(ts_reading *reading, uint64_t sequence,
                                            uint64_t packet_end, uint64_t *uuid) {
    *uuid = 0;
    uint64_t place;
    TS_TRY(find_packet(reading, PERFETTO_DEFAULTS, sequence, packet_end, &place));
    if (place == TS_NO_OFFSET)
        return TSEEK_OK;
    perfetto_record record;
    TS_TRY(ts_perfetto_record_at(reading, ENTRY_SLOT, place, &record));
    pb_message of_events;
    ts_pb_decode(
        ts_pb_last_bytes(ts_pb_last_bytes(record.body, PACKET_DEFAULTS), DEFAULTS_OF_EVENTS),
        &of_events);
    *uuid = pb_unsigned(&of_events, EVENT_TRACK);
    return TSEEK_OK;
}
