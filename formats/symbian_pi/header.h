/* The text that opens a GFC or GPP stream. */
#ifndef TS_PI_HEADER_H
#define TS_PI_HEADER_H

#include "formats/symbian_pi/records.h"

typedef struct {
    pi_encoding encoding;
    char version[5];
    uint8_t cpu;
    uint32_t interval; /* in ms; only GPP records one */
    uint8_t text_size;
    char text[UINT8_MAX];
} pi_header;

/* Whether a stream that begins with these bytes comes from any of the profiler's samplers. */
bool ts_pi_has_signature(pi_window start);
/* Moves the stream past its header. Gives NULL, or what is wrong with it, as a predicate. */
const char *ts_pi_read_header(pi_stream *stream, pi_header *header);

#endif
