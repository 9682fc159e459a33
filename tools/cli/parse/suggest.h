/* Finding the word that was meant. */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include "traceseek.h"

/* Set `typed` and zero the rest. */
typedef struct {
    tseek_text typed;
    const char *nearest; /* NULL while no candidate is near enough */
    size_t distance;
} suggestion;

void suggestion_consider(suggestion *guess, const char *candidate);

#endif
