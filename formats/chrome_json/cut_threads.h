/* The processes and threads of a slice: which of them it holds, and what it must call them. */
#ifndef TS_CHROME_CUT_THREADS_H
#define TS_CHROME_CUT_THREADS_H

#include "engine/base/spill/dictionary.h"
#include "formats/chrome_json/cut_source.h"

typedef struct {
    const ts_cut_job *job;
    tseek_error *error;
    ts_dictionary keys; /* PID and PID/TID, as in the keys of tracks */
    ts_store facts;     /* what is known of each */
    uint32_t last_track;
    ts_buffer key, spare;

    /* The thread that was last introduced, and the tid that it is written with. */
    ts_buffer last_key;
    uint32_t last_new_tid;
} chrome_cut_threads;

void ts_chrome_threads_open(chrome_cut_threads *threads, const ts_cut_job *job, size_t budget);
void ts_chrome_threads_close(chrome_cut_threads *threads);

/* First tell it of the tracks of the selected events, and of the other records to be copied. */
tseek_status ts_chrome_threads_add_track(chrome_cut_threads *threads, uint32_t track);
tseek_status ts_chrome_threads_add_record(chrome_cut_threads *threads, const chrome_record *record);
/* Then show it every `M` record, in order. It says which ones belong in the slice. */
tseek_status ts_chrome_threads_take_metadata(chrome_cut_threads *threads,
                                             const chrome_record *record, uint64_t offset,
                                             bool *is_copied);

/* The ids that a record is written with. Each is 0 if the record keeps its own. */
typedef struct {
    uint64_t pid;
    uint32_t tid;
} chrome_new_ids;

/* Call it before writing each record. It may first name the record's process and thread. */
tseek_status ts_chrome_threads_introduce(chrome_cut_threads *threads, const chrome_record *record,
                                         int phase, chrome_new_ids *ids);

/* The name that the record gives to its process, as written, or an empty text. */
tseek_text ts_chrome_process_name(const chrome_record *record, ts_buffer *spare);
/* Appends a pid, tid or id as a JSON value that reads as the same one. */
void ts_chrome_put_id_value(ts_buffer *json, tseek_text value, ts_buffer *spare);
/* Appends a member of chrome_new_ids, or the record's own pid or tid if that is 0. */
void ts_chrome_put_new_id(ts_buffer *json, uint64_t new_id, tseek_text own, ts_buffer *spare);

#endif
