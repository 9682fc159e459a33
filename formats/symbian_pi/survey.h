/* Finds a file's streams of samples, and reads their headers. */
#ifndef TS_PI_SURVEY_H
#define TS_PI_SURVEY_H

#include "formats/symbian_pi/header.h"
#include "formats/symbian_pi/lane.h"

typedef struct {
    pi_header header;
    pi_feed feed; /* at its first record */
} pi_sampler;

enum { PI_MOST_SAMPLERS = 1 + PI_CPUS };

typedef struct {
    pi_sampler samplers[PI_MOST_SAMPLERS]; /* in order of id */
    size_t count;                          /* at least 1 */
    uint64_t cut_chunk; /* the offset of a chunk that the file ends in, or TS_NO_OFFSET */
} pi_survey;

/* Fails unless some stream can be read, and warns of any other. `file` must outlive the survey. */
tseek_status ts_pi_survey(ts_scan *scan, ts_reading *reading, const pi_file *file,
                          pi_survey *survey);

#endif
