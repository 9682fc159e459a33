/* One CPU's samples, as rows. The scan and the decoding of a block take the same walk. */
#ifndef TS_PI_LANE_H
#define TS_PI_LANE_H

#include "formats/symbian_pi/threads.h"

/* A stream of records, and where its decoding stands. */
typedef struct {
    pi_run run;
    pi_outcome outcome; /* anything but PI_WHOLE has ended it */
    pi_stream stream;
} pi_feed;

typedef struct {
    pi_encoding encoding; /* of `samples` */
    pi_feed *samples;
    pi_feed *join; /* the GPP stream that gives GFC samples their threads, or NULL */
    pi_threads *threads;
    bool avx2;
    uint32_t interval;
    uint32_t track;    /* of the latest GPP record; TS_NONE before the first thread */
    uint32_t no_track; /* what a row without a thread is given */

    /* Counted only while scanning. */
    uint64_t threadless, disagreements;
} pi_lane;

/* Each takes up to `most` rows, and gives how many there were. A run is one row, unless the
 * thread changes within it or it overflows `repeat`. */
size_t ts_pi_lane_skip(pi_lane *lane, size_t most);
/* Fills start, repeat, track and extra, which is the pc below the lr. */
size_t ts_pi_lane_list(pi_lane *lane, size_t most, ts_batch *batch);

#endif
