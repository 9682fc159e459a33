/* Goes through an array or object in the file, which may be larger than memory. */
#ifndef TS_CHROME_LIST_READER_H
#define TS_CHROME_LIST_READER_H

#include "formats/reader.h"

typedef struct {
    uint64_t offset, size;
} chrome_range;

/* Zero it, and set `reading`. */
typedef struct {
    ts_reading *reading;
    uint64_t pos, end;
    uint64_t window_offset;
    ts_cursor window;
    ts_buffer spare;
} chrome_list_reader;

/* The range begins with the opening bracket. An empty range has no entries. */
void ts_chrome_list_start(chrome_list_reader *list, chrome_range range);
/* The next element, or key or value, which is valid until the next call, and its offset. Gives
 * TSEEK_END at the closing bracket, or where the list breaks off. */
tseek_status ts_chrome_list_next(chrome_list_reader *list, tseek_text *entry, uint64_t *offset);
void ts_chrome_list_release(chrome_list_reader *list);

#endif
