/* The remarks that a result has for people, which tseek_note() gives. */
#ifndef TS_NOTES_H
#define TS_NOTES_H

#include "engine/base/arena.h"
#include "engine/base/array.h"
#include "engine/base/error.h"

/* A zeroed one is empty. */
typedef struct {
    ts_arena texts;
    TS_ARRAY(const char *) lines;
} ts_notes;

tseek_status ts_note(ts_notes *notes, tseek_error *error, const char *format, ...) TS_PRINTF(3);
void ts_notes_release(ts_notes *notes);

#endif
