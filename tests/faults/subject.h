/* A specimen on disk, with its index and the right answers. */
#ifndef TESTS_FAULTS_SUBJECT_H
#define TESTS_FAULTS_SUBJECT_H

#include "index/index.h"
#include "tests/faults/specimens.h"
#include "tests/faults/workshop.h"

enum { MOST_QUESTIONS = 24 };

typedef struct {
    const specimen *kind;
    phrase words;
    const char *index; /* its path */
    tseek_text sound_index;
    outcome answers[MOST_QUESTIONS]; /* each is worked out when first wanted */
} subject;

/* Valid until the next call. */
subject *subject_make(const specimen *kind, uint64_t events);
/* Call it while trace and index are sound. Any number stands for some question. Its `line` asks
 * it. */
const outcome *right_answer(subject *trace, uint64_t question);

ts_section section_of(const subject *trace, ts_section_id section);
/* Whether no draft of the index, and no temporary file, has been left. */
bool has_no_leftovers(const subject *trace);

/* Opens one trace through the library, which must succeed. */
tseek_trace *open_trace(const char *path);
/* Reads to the end and closes the result. Gives TSEEK_END or the failure. */
tseek_status read_rest(tseek_result *result);
tseek_status ask_and_read(const tseek_trace *trace, tseek_question question);

#endif
