/* Finds the track of a record, and takes in the `M` records that name tracks. A key is PID/TID,
 * PID/TID//samples, PID//counters or PID//async/CAT.
 *
 * Making a key and looking it up takes a lock. So each worker has a cache, which goes by the bytes
 * of the pid and tid as they are written, and nearly every record is found there. */
#include "formats/chrome_json/scan.h"

#include "engine/base/text.h"
#include "formats/shared/track_key.h"

void ts_chrome_put_unescaped(ts_buffer *text, tseek_text part) {
    for (size_t i = 0; i < part.size; i++) {
        char byte = part.bytes[i];
        if (byte == '%' && part.size - i > 2) {
            i += 2;
            byte = part.bytes[i] == 'F' ? '/' : '%';
        }
        ts_put_byte(text, (uint8_t)byte);
    }
}

static void put_id(ts_buffer *key, ts_buffer *spare, tseek_text id) {
    spare->size = 0;
    ts_chrome_put_identifier(spare, id);
    ts_put_track_key_part(key, ts_buffer_text(spare));
}

void ts_chrome_put_pid(ts_buffer *key, ts_buffer *spare, const chrome_record *record) {
    put_id(key, spare, chrome_pid(record));
}

tseek_text ts_chrome_track_key(ts_buffer *key, ts_buffer *spare, const chrome_record *record,
                               chrome_track_kind kind) {
    key->size = 0;
    ts_chrome_put_pid(key, spare, record);
    ts_put_byte(key, '/');
    if (kind == CHROME_COUNTERS) {
        ts_put_string(key, "/counters");
    } else if (kind == CHROME_ASYNC) {
        ts_put_string(key, "/async/");
        ts_put_track_key_part(key, chrome_string(record, CHROME_CAT, spare));
    } else {
        put_id(key, spare, chrome_tid(record));
    }
    if (kind == CHROME_SAMPLES)
        ts_put_string(key, CHROME_SAMPLES_SUFFIX);
    return ts_buffer_text(key);
}

static tseek_status look_up(chrome_worker *worker, const chrome_record *record,
                            chrome_track_kind kind, uint32_t *track) {
    static const unsigned flags[] = {[CHROME_THREAD] = TS_TRACK_NESTS,
                                     [CHROME_COUNTERS] = 0,
                                     [CHROME_ASYNC] = TS_TRACK_ASYNC,
                                     [CHROME_SAMPLES] = 0};
    tseek_text key = ts_chrome_track_key(&worker->text, &worker->spare, record, kind);
    TS_TRY(chrome_text_status(worker));
    TS_TRY(ts_scan_track(worker->shared->scan, worker->reading, key, flags[kind], track));
    if (atomic_fetch_or(&worker->shared->track_marks[*track], CHROME_TRACK_LISTED) &
        CHROME_TRACK_LISTED)
        return TSEEK_OK;
    chrome_inventory_item item = {.kind = CHROME_ITEM_COMING_TRACK, .track = *track};
    TS_TRY(ts_chrome_add_to_inventory(worker, item, key));
    item.kind = CHROME_ITEM_TRACK;
    return ts_chrome_add_to_inventory(worker, item, key);
}

/* Loads a pid or tid by words from its end. The last word may reach back into the key, as at least
 * the seven bytes `{"pid":` come before the value. Gives a hash. */
static uint64_t spell(tseek_text id, uint64_t words[CHROME_ID_WORDS]) {
    uint64_t hash = 0;
    for (size_t i = 0; 8 * i < id.size; i++) {
        size_t left = id.size - 8 * i;
        words[i] = ts_le64((const uint8_t *)id.bytes + left - 8) >> (left < 8 ? 64 - 8 * left : 0);
        hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

static bool same_spelling(const chrome_track_spelling *a, const chrome_track_spelling *b) {
    uint64_t difference = a->shape ^ b->shape;
    for (size_t i = 0; i < CHROME_ID_WORDS; i++)
        difference |= (a->pid[i] ^ b->pid[i]) | (a->tid[i] ^ b->tid[i]);
    return !difference;
}

tseek_status ts_chrome_track(chrome_worker *worker, const chrome_record *record,
                             chrome_track_kind kind, uint32_t cat, uint32_t *track) {
    tseek_text pid = chrome_value(record, CHROME_PID);
    bool has_thread = kind == CHROME_THREAD || kind == CHROME_SAMPLES;
    tseek_text tid = has_thread ? chrome_value(record, CHROME_TID) : ts_text_of("");
    chrome_track_spelling spelling = {0};
    if (pid.size > sizeof spelling.pid || tid.size > sizeof spelling.tid)
        return look_up(worker, record, kind, track);
    spelling.shape = (uint64_t)(kind == CHROME_ASYNC ? cat : 0) << 32 | pid.size << 16 |
                     tid.size << 8 | (kind + 1u);
    uint64_t hash = spell(pid, spelling.pid) * 3 + spell(tid, spelling.tid) +
                    spelling.shape * 0xbf58476d1ce4e5b9;
    chrome_known_track *known = &worker->tracks[hash >> (64 - CHROME_KNOWN_TRACK_BITS)];
    if (TS_UNLIKELY(!same_spelling(&known->spelling, &spelling))) {
        TS_TRY(look_up(worker, record, kind, &known->track));
        known->spelling = spelling;
    }
    *track = known->track;
    return TSEEK_OK;
}

tseek_status ts_chrome_take_metadata(chrome_worker *worker, const chrome_record *record,
                                     uint64_t offset) {
    static const struct {
        const char *name, *member;
        bool of_thread;     /* the subject begins with the thread's key, and not the pid */
        const char *suffix; /* and ends with this */
    } namers[] = {
        {"thread_name", "name", true, ""},
        {"thread_sort_index", "sort_index", true, CHROME_SORT_INDEX},
        {"process_name", "name", false, CHROME_PROCESS_NAME},
        {"process_labels", "labels", false, CHROME_PROCESS_LABELS},
        {"process_sort_index", "sort_index", false, CHROME_SORT_INDEX},
    };
    chrome_inventory_item item = {
        .kind = CHROME_OFFSET_OF_METADATA, .offset = offset, .size = record->size};
    TS_TRY(ts_chrome_add_to_inventory(worker, item, ts_text_of("")));
    tseek_text name = chrome_string(record, CHROME_NAME, &worker->spare);
    size_t i = 0;
    while (i < TS_COUNT_OF(namers) && !ts_text_equal(name, ts_text_of(namers[i].name)))
        i++;
    if (i == TS_COUNT_OF(namers))
        return TSEEK_OK;
    tseek_text given = ts_chrome_member(chrome_value(record, CHROME_ARGS), namers[i].member);
    if (!ts_chrome_is_scalar(given))
        return TSEEK_OK;
    worker->text.size = 0;
    if (namers[i].of_thread)
        ts_chrome_track_key(&worker->text, &worker->spare, record, CHROME_THREAD);
    else
        ts_chrome_put_pid(&worker->text, &worker->spare, record);
    ts_put_string(&worker->text, namers[i].suffix);
    item = (chrome_inventory_item){
        .kind = CHROME_ITEM_NAME, .offset = offset, .subject_size = worker->text.size};
    ts_chrome_put_identifier(&worker->text, given);
    TS_TRY(chrome_text_status(worker));
    if (item.subject_size > TS_MAX_NAME_BYTES ||
        worker->text.size - item.subject_size > TS_MAX_NAME_BYTES)
        return ts_fail_at(worker->reading, TSEEK_E_LIMIT, 0, offset,
                          "a track's key or name is longer than %d bytes", TS_MAX_NAME_BYTES);
    return ts_chrome_add_to_inventory(worker, item, ts_buffer_text(&worker->text));
}
