/* A filtered slice holds the `M` records of its own threads and processes only. It writes a name
 * itself wherever a thread or process would otherwise lose its label: when it gets a new id, or
 * when the label came from a thread that is left out.
 *
 * Perfetto reads tid 0 as the pid. So a thread 0 that lies beside a thread whose tid is the pid
 * gets the lowest tid that its process does not use. */
#include "formats/chrome_json/cut_threads.h"

#include "engine/base/text.h"
#include "formats/chrome_json/args.h"
#include "formats/chrome_json/scan.h"

#include <inttypes.h>

typedef struct {
    bool in_slice, is_named, is_introduced;
    uint32_t new_tid;     /* or 0 */
    uint64_t name_offset; /* of the last record that names it */
} subject_facts;

void ts_chrome_threads_open(chrome_cut_threads *threads, const ts_cut_job *job, size_t budget) {
    *threads = (chrome_cut_threads){.job = job,
                                    .error = job->reading->error,
                                    .keys = ts_dictionary_make(job->spill_folder, budget / 4 * 3),
                                    .facts = ts_store_make(job->spill_folder, budget / 4),
                                    .last_track = TS_NONE};
}

void ts_chrome_threads_close(chrome_cut_threads *threads) {
    ts_dictionary_release(&threads->keys);
    ts_store_release(&threads->facts);
    ts_buffer_release(&threads->key);
    ts_buffer_release(&threads->spare);
    ts_buffer_release(&threads->last_key);
}

/* ---- Records ---- */

static bool is_named(const chrome_record *record, const char *name, ts_buffer *spare) {
    return ts_text_equal(chrome_string(record, CHROME_NAME, spare), ts_text_of(name));
}

static tseek_text given_name(const chrome_record *record) {
    tseek_text name = ts_chrome_member(chrome_value(record, CHROME_ARGS), "name");
    return ts_chrome_is_scalar(name) ? name : ts_text_of("");
}

tseek_text ts_chrome_process_name(const chrome_record *record, ts_buffer *spare) {
    bool names_process =
        chrome_phase(record, spare) == 'M' && is_named(record, "process_name", spare);
    return names_process ? given_name(record) : ts_text_of("");
}

/* A number that JSON would spell otherwise, such as 007, stays itself as a string. */
void ts_chrome_put_id_value(ts_buffer *json, tseek_text value, ts_buffer *spare) {
    size_t start = json->size;
    ts_chrome_repair(json, value, spare);
    if (chrome_is_string(value) || !ts_chrome_is_scalar(value) || json->size - start == value.size)
        return;
    json->size = start;
    spare->size = 0;
    ts_chrome_put_identifier(spare, value);
    ts_put_json_string(json, ts_buffer_text(spare));
}

void ts_chrome_put_new_id(ts_buffer *json, uint64_t new_id, tseek_text own, ts_buffer *spare) {
    if (new_id)
        ts_put_json_integer(json, new_id);
    else
        ts_chrome_put_id_value(json, own, spare);
}

/* Counters, async records and most `M` records belong to their process, whatever their tid. */
static bool belongs_to_thread(const chrome_record *record, int phase, ts_buffer *spare) {
    if (phase != 'M')
        return phase != 'C' && !chrome_is_async(phase);
    return ts_text_starts_with(chrome_string(record, CHROME_NAME, spare), "thread_");
}

/* ---- Keys and facts ---- */

static tseek_text thread_key(chrome_cut_threads *threads, const chrome_record *record) {
    return ts_chrome_track_key(&threads->key, &threads->spare, record, CHROME_THREAD);
}

static tseek_text pid_part(tseek_text key) {
    return ts_text_before(key, '/');
}

static tseek_text tid_part(tseek_text key) {
    size_t start = TS_MIN(pid_part(key).size + 1, key.size);
    return ts_text_before(ts_text_after(key, start), '/');
}

/* All false for a key that has never been stored. */
static tseek_status load(chrome_cut_threads *threads, tseek_text key, subject_facts *facts) {
    if (threads->key.failed || threads->spare.failed || threads->last_key.failed)
        return ts_fail_memory(threads->error);
    uint32_t id;
    *facts = (subject_facts){0};
    TS_TRY(ts_dictionary_find(&threads->keys, key, &id, threads->error));
    if (id == TS_NONE)
        return TSEEK_OK;
    return ts_store_read(&threads->facts, id * sizeof *facts, facts, sizeof *facts, threads->error);
}

static tseek_status store(chrome_cut_threads *threads, tseek_text key, const subject_facts *facts) {
    uint32_t id;
    TS_TRY(ts_dictionary_add(&threads->keys, key, &id, threads->error));
    if (id * sizeof *facts == threads->facts.size)
        TS_TRY(ts_store_append(&threads->facts, NULL, sizeof *facts, threads->error));
    return ts_store_write(&threads->facts, id * sizeof *facts, facts, sizeof *facts,
                          threads->error);
}

static tseek_status admit(chrome_cut_threads *threads, tseek_text key) {
    subject_facts facts;
    TS_TRY(load(threads, key, &facts));
    facts.in_slice = true;
    return store(threads, key, &facts);
}

/* ---- Choosing ---- */

tseek_status ts_chrome_threads_add_track(chrome_cut_threads *threads, uint32_t track) {
    if (track == threads->last_track)
        return TSEEK_OK;
    threads->last_track = track;
    tseek_text key;
    TS_TRY(ts_cut_track_key(threads->job, track, &key));
    tseek_text pid = pid_part(key);
    size_t thread_size = TS_MIN(pid.size + 1 + tid_part(key).size, key.size);
    bool is_of_process = !tid_part(key).size && thread_size < key.size;
    TS_TRY(admit(threads, pid));
    return is_of_process ? TSEEK_OK : admit(threads, (tseek_text){key.bytes, thread_size});
}

tseek_status ts_chrome_threads_add_record(chrome_cut_threads *threads,
                                          const chrome_record *record) {
    tseek_text key = thread_key(threads, record);
    TS_TRY(admit(threads, pid_part(key)));
    return admit(threads, key);
}

tseek_status ts_chrome_threads_take_metadata(chrome_cut_threads *threads,
                                             const chrome_record *record, uint64_t offset,
                                             bool *is_copied) {
    bool of_thread = belongs_to_thread(record, 'M', &threads->spare);
    bool gives_name =
        is_named(record, of_thread ? "thread_name" : "process_name", &threads->spare) &&
        given_name(record).size;
    tseek_text key = thread_key(threads, record);
    if (!of_thread)
        key = pid_part(key);
    subject_facts facts;
    TS_TRY(load(threads, key, &facts));
    facts.in_slice |= threads->job->keeps_metadata;
    if (gives_name) {
        facts.is_named = true;
        facts.name_offset = offset;
    }
    *is_copied = facts.in_slice;
    return store(threads, key, &facts);
}

/* ---- Introducing ---- */

static tseek_status introduce_process(chrome_cut_threads *threads, const chrome_record *record,
                                      tseek_text key, uint64_t *pid) {
    ts_document *document = threads->job->document;
    subject_facts facts;
    TS_TRY(load(threads, key, &facts));
    TS_TRY(ts_document_pid(document, key, pid, threads->error));
    if (facts.is_named || facts.is_introduced)
        return TSEEK_OK;
    threads->spare.size = 0;
    ts_chrome_put_identifier(&threads->spare, chrome_pid(record));
    ts_document_name_process(document, *pid, ts_buffer_text(&threads->spare));
    facts.is_introduced = true;
    return store(threads, key, &facts);
}

static tseek_status load_thread(chrome_cut_threads *threads, tseek_text pid, tseek_text tid,
                                subject_facts *facts) {
    threads->spare.size = 0;
    ts_put(&threads->spare, pid.bytes, pid.size);
    ts_put_byte(&threads->spare, '/');
    ts_put(&threads->spare, tid.bytes, tid.size);
    return load(threads, ts_buffer_text(&threads->spare), facts);
}

static tseek_status has_numbered_thread(chrome_cut_threads *threads, tseek_text pid, uint64_t tid,
                                        bool *in_slice) {
    threads->spare.size = 0;
    ts_put(&threads->spare, pid.bytes, pid.size);
    ts_put_format(&threads->spare, "/%" PRIu64, tid);
    subject_facts facts;
    TS_TRY(load(threads, ts_buffer_text(&threads->spare), &facts));
    *in_slice = facts.in_slice;
    return TSEEK_OK;
}

/* For the thread 0 of a process. Leaves ids->tid at 0 if Perfetto would merge it with no other. */
static tseek_status choose_new_tid(chrome_cut_threads *threads, tseek_text pid,
                                   chrome_new_ids *ids) {
    bool is_taken = false;
    if (ids->pid) {
        TS_TRY(has_numbered_thread(threads, pid, ids->pid, &is_taken));
    } else if (!ts_text_equal(pid, ts_text_of("0"))) {
        subject_facts main_thread;
        TS_TRY(load_thread(threads, pid, pid, &main_thread));
        is_taken = main_thread.in_slice;
    }
    while (is_taken)
        TS_TRY(has_numbered_thread(threads, pid, ++ids->tid, &is_taken));
    return TSEEK_OK;
}

static tseek_status put_thread_name(chrome_cut_threads *threads, const chrome_record *record,
                                    chrome_new_ids ids, tseek_text name) {
    ts_buffer text = {0};
    ts_chrome_put_new_id(&text, ids.pid, chrome_pid(record), &threads->spare);
    size_t pid_end = text.size;
    ts_chrome_put_new_id(&text, ids.tid, chrome_tid(record), &threads->spare);
    size_t tid_end = text.size;
    ts_chrome_put_identifier(&text, name);
    tseek_status status = ts_buffer_status(&text, threads->error);
    if (status >= 0)
        ts_document_name_thread(threads->job->document, chrome_text(text.data, text.data + pid_end),
                                chrome_text(text.data + pid_end, text.data + tid_end),
                                chrome_text(text.data + tid_end, text.data + text.size));
    ts_buffer_release(&text);
    return status;
}

/* A thread PID/TID with no name has that of TID/TID, or else its tid. */
static tseek_status keep_label(chrome_cut_threads *threads, const chrome_record *record,
                               tseek_text tid, chrome_new_ids ids) {
    subject_facts lender;
    TS_TRY(load_thread(threads, tid, tid, &lender));
    if (!lender.is_named)
        return ids.tid ? put_thread_name(threads, record, ids, ts_text_of("0")) : TSEEK_OK;
    if (lender.in_slice && !ids.pid && !ids.tid)
        return TSEEK_OK;
    chrome_record naming;
    TS_TRY(ts_chrome_record_at(threads->job->reading, 1, lender.name_offset, &naming));
    return put_thread_name(threads, record, ids, given_name(&naming));
}

static tseek_status introduce_thread(chrome_cut_threads *threads, const chrome_record *record,
                                     tseek_text key, chrome_new_ids *ids) {
    subject_facts facts;
    TS_TRY(load(threads, key, &facts));
    ids->tid = facts.new_tid;
    if (facts.is_introduced)
        return TSEEK_OK;
    if (ts_text_equal(tid_part(key), ts_text_of("0")))
        TS_TRY(choose_new_tid(threads, pid_part(key), ids));
    if (!facts.is_named)
        TS_TRY(keep_label(threads, record, tid_part(key), *ids));
    facts.is_introduced = true;
    facts.new_tid = ids->tid;
    return store(threads, key, &facts);
}

tseek_status ts_chrome_threads_introduce(chrome_cut_threads *threads, const chrome_record *record,
                                         int phase, chrome_new_ids *ids) {
    *ids = (chrome_new_ids){0};
    tseek_text key = thread_key(threads, record);
    if (threads->job->merged)
        TS_TRY(introduce_process(threads, record, pid_part(key), &ids->pid));
    if (!belongs_to_thread(record, phase, &threads->spare))
        return TSEEK_OK;
    if (ts_text_equal(key, ts_buffer_text(&threads->last_key))) {
        ids->tid = threads->last_new_tid;
        return TSEEK_OK;
    }
    TS_TRY(introduce_thread(threads, record, key, ids));
    threads->last_key.size = 0;
    ts_put(&threads->last_key, key.bytes, key.size);
    threads->last_new_tid = ids->tid;
    return TSEEK_OK;
}
