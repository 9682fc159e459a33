/* A trace of every format, and a question of every kind. */
#ifndef TESTS_FAULTS_SPECIMENS_H
#define TESTS_FAULTS_SPECIMENS_H

#include "bench/generate/generate.h"
#include "traceseek.h"

typedef struct {
    const char *path;
    generator *generate;
    const char *files;   /* a shell pattern for all that it is read from; the last has the events */
    const char *symbols; /* a file for the reader's option, or NULL */
    const char *name;    /* of some of its events */
    bool has_spans;
} specimen;

extern const specimen specimens[];
extern const size_t specimen_count;
#define FOR_EACH_SPECIMEN(each)                                                                    \
    for (const specimen *(each) = specimens; (each) < specimens + specimen_count; (each)++)

#define GAME (&specimens[0]) /* game.prof, whose events stay in the trace */
#define JSON (&specimens[1]) /* job.json, whose events are packed into the index */

/* It has so many tracks, and so blocks, that its overview needs a pyramid. */
extern const specimen crowd;

/* A file beside the index that a question builds when it first needs it. */
typedef struct {
    const specimen *kind;
    const char *line, *path;
} sidecar;

enum { SIDECARS = 2 };
extern const sidecar sidecars[SIDECARS];

/* LARGE has many blocks and index pages, spills under --memory 1M, and is worth several threads. */
enum { SMALL = 100, LARGE = 40000 };

/* Writes it in the working folder. False if that failed. */
bool specimen_write(const specimen *kind, uint64_t events, uint64_t seed);

/* Fills in the `size` and the reader's options. */
tseek_status specimen_open(const specimen *kind, tseek_options options, tseek_trace **trace,
                           tseek_error **error);

typedef struct {
    char text[256];
} phrase;

/* The path and the options that it needs. */
phrase specimen_words(const specimen *kind);

extern const size_t question_count;
/* Some that tests pick out. */
enum { LISTING_QUESTION = 0, TRACKS_QUESTION = 1, COUNT_QUESTION = 3 };
/* A whole command line, whose answer is the same on every run. */
phrase question_about(const specimen *kind, size_t question);

#endif
