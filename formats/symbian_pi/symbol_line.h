/* The lines of a .symbol file, which the ROM build writes. */
#ifndef TS_PI_SYMBOL_LINE_H
#define TS_PI_SYMBOL_LINE_H

#include "engine/base/cursor.h"

typedef enum { PI_LINE_BLANK, PI_LINE_BINARY, PI_LINE_SYMBOL, PI_LINE_OTHER } pi_line_kind;

typedef struct {
    pi_line_kind kind;
    uint32_t address, length;
    tseek_text name, section; /* only the ARM linker gives a section */
} pi_line;

/* Takes the text up to the next LF or CR. False if the bytes ended first. */
bool ts_pi_take_line(ts_cursor *bytes, tseek_text *text);
pi_line ts_pi_parse_line(tseek_text text);
/* False for data and for the linker's own marks. */
bool ts_pi_is_code(const pi_line *symbol);

#endif
