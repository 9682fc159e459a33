/* What a summary can tell of a trace. Each topic is a section, if the trace has such events. */
#ifndef CLI_TOPICS_H
#define CLI_TOPICS_H

#include "tools/cli/summary/survey.h"

/* `words` are a command and its options, quoted for the shell. In them, {steps} stands for an
 * expression that matches the steps, and {ranks} for rank_key(). Without steps, advice about them
 * is not given. */
typedef struct {
    const char *question, *words;
} advice;

typedef struct topic topic;
/* Adds the topic's lines, or none. */
typedef void topic_writer(survey *state, const topic *about);

enum { MOST_ADVICE = 3 };

struct topic {
    const char *section; /* of the topics that share one, the first to have lines is taken */
    topic_writer *write;
    const char *grep, *under, *cat, *track; /* the filters, each of which may be NULL */
    const char *key;                        /* what the writer says it is */
    bool is_last_resort;                    /* it is tried only if no topic before it had lines */
    advice next[MOST_ADVICE];
};

/* In the order of the screen, which is also that in which advice is taken. It ends with a zeroed
 * one. */
extern const topic topics[];

/* The topic's filters. The query points into the topic. */
tseek_query query_of(const topic *about);

/* How many steps there are, and how their lengths are spread. `key` is what one is called. */
topic_writer write_steps;
/* The same for the name that repeats and takes most of the trace, if there is one. */
topic_writer write_main_loop;
/* How busy each device was. `key`, if any, matches the names of its communication. */
topic_writer write_devices;
/* Which ranks spent least and most time in the events. */
topic_writer write_waiting;
/* The rows of `top` with the greatest total, grouped by `key`. */
topic_writer write_greatest;
/* These two leave out idle samples. */
topic_writer write_busiest_tracks, write_hottest_names;
/* Each counter's change per second, and its worst second. That is the lowest, unless its name
 * begins with `key`. */
topic_writer write_rates;
/* Each counter's range, in a trace that has no spans or samples. `key` matches those to skip. */
topic_writer write_ranges;

#endif
