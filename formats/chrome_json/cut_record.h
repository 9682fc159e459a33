/* Copies records into a slice. */
#ifndef TS_CHROME_CUT_RECORD_H
#define TS_CHROME_CUT_RECORD_H

#include "formats/chrome_json/cut_frames.h"
#include "formats/chrome_json/cut_threads.h"

/* Set the first three, and zero the rest. */
typedef struct {
    const ts_cut_job *job;
    chrome_cut_threads *threads;
    chrome_cut_frames *frames;

    TS_ARRAY(uint64_t) series; /* for a counter: the selected members of its args, in order */
    chrome_members members, args;
    ts_buffer text, spare;
} chrome_copier;

/* Whether a span that is two records in its trace becomes one `X` in the slice. */
bool ts_chrome_is_copied_whole(const ts_cut_job *job, uint64_t traits);
/* Perfetto wants args to be an object, so any other value goes under the key "args". */
void ts_chrome_put_args_object(ts_buffer *json, tseek_text args, ts_buffer *spare);
/* Writes the record, with what else it needs to be read as it was. */
tseek_status ts_chrome_copy_record(chrome_copier *copier, const chrome_copy_order *order);
void ts_chrome_copier_release(chrome_copier *copier);

#endif
