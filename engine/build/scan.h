/* An index being built. */
#ifndef TS_SCAN_H
#define TS_SCAN_H

#include "engine/build/frame_table.h"
#include "engine/build/job.h"
#include "engine/build/summariser.h"
#include "index/track_writer.h"

typedef struct {
    _Alignas(max_align_t) uint8_t bytes[TS_HINDSIGHT_BYTES];
} ts_hindsight;

struct ts_scan {
    ts_build_job job;
    bool second_try, wants_second_try;
    ts_hindsight hindsight;
    ts_inputs inputs;
    ts_source *source; /* the trace, unless that is a folder */
    ts_store sections[TS_SECTIONS];
    unsigned workers;
    ts_decoder *decoders; /* per worker; the summariser has decoders of its own */
    tseek_error *errors;  /* per worker */
    ts_summariser summariser;

    ts_name_table names;
    pthread_mutex_t track_lock;
    ts_dictionary track_keys, process_keys;
    ts_track_drafts drafts;
    size_t track_bytes;
    tseek_error track_failure; /* final, since it may leave the keys and the drafts out of step */
    ts_pool pool;              /* for the names, keys, tracks, frames and sections */
    ts_frame_table frames;
    ts_frame_cache *frame_caches; /* per worker */
    TS_ARRAY(const char *const *) listings;
    ts_arena texts;
    ts_saved_data saved;
    ts_buffer version, header;
    ts_buffer worded_warnings; /* those whose text is not static; encoded, end to end */
    ts_facts facts;

    ts_sorter *loose;
    _Atomic uint64_t loose_count;
    _Atomic uint64_t total_bytes, scanned_bytes, summarised_bytes;
};

/* Close it even after a failure. */
tseek_status ts_scan_init(ts_scan *scan, ts_build_job job, bool second_try, tseek_error *error);
void ts_scan_close(ts_scan *scan);
/* That of the thread which runs the reader's `scan`. */
static inline tseek_error *ts_scan_error(const ts_scan *scan) {
    return scan->decoders[0].reading.error;
}

/* Adds the process if it is new. */
tseek_status ts_scan_find_process(ts_scan *scan, tseek_text key, uint32_t *process);

/* Initialises the scan and fills its sections. With `ids`, names, tracks, processes and frames are
 * numbered as there. Close it even after a failure. */
tseek_status ts_scan_run(ts_scan *scan, ts_build_job job, ts_index *ids, tseek_error *error);

/* Turns the loose events into packed blocks, and adds those to the summariser. */
tseek_status ts_pack_loose_events(ts_scan *scan, tseek_error *error);

#endif
