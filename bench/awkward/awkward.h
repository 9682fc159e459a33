/* Traces of shapes that no profiler should write, for finding what does not scale. */
#ifndef AWKWARD_H
#define AWKWARD_H

#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint64_t start, end; /* ns */
    uint32_t track;      /* never below that of the event before */
    uint32_t name;
    const char *stem; /* what comes before that number in the name */
} awkward_event;

/* Event `i` of `count`. Children come before their parents. */
typedef awkward_event awkward_shape(uint64_t i, uint64_t count);

typedef void awkward_writer(FILE *file, awkward_shape *shape, uint64_t count);

awkward_writer write_json;     /* a complete record for each event */
awkward_writer write_async;    /* JSON again: all the beginnings, and then all the ends */
awkward_writer write_prof;     /* easy_profiler, with runtime names */
awkward_writer write_hpctrace; /* one line of samples, with the names as context ids */

#endif
