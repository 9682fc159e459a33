/* Entries are taken from a window of the file. An entry that crosses the window's end is read again
 * from a new window, which grows if one entry alone fills it. */
#include "formats/chrome_json/list_reader.h"

#include "formats/chrome_json/record.h"

#define WINDOW_BYTES (128 * TS_KIB)

void ts_chrome_list_start(chrome_list_reader *list, chrome_range range) {
    list->end = range.offset + range.size;
    list->pos = list->window_offset = TS_MIN(range.offset + 1, list->end);
    list->window = (ts_cursor){0};
}

/* Begins a new window at `pos`, and says whether that holds any further byte. */
static tseek_status move_window(chrome_list_reader *list, bool *has_more) {
    size_t unfinished = (size_t)(list->window_offset + list->window.size - list->pos);
    if (unfinished >= CHROME_MAX_RECORD_BYTES)
        return ts_fail_at(list->reading, TSEEK_E_LIMIT, 0, list->pos,
                          "a frame or sample is longer than the limit of 64 MiB");
    size_t size = TS_MIN(TS_MAX(4 * unfinished, WINDOW_BYTES), CHROME_MAX_RECORD_BYTES);
    size = (size_t)TS_MIN(size, list->end - list->pos);
    *has_more = false;
    if (size == unfinished)
        return TSEEK_OK;
    list->window_offset = list->pos;
    TS_TRY(ts_source_view(ts_file(list->reading, 0), list->pos, size, &list->spare, &list->window,
                          list->reading->error));
    *has_more = list->window.size > unfinished;
    return TSEEK_OK;
}

static chrome_outcome take_from_window(chrome_list_reader *list, tseek_text *entry,
                                       uint64_t *offset) {
    const uint8_t *base = list->window.base, *end = base + list->window.size;
    const uint8_t *start = base + (list->pos - list->window_offset);
    while (start < end && (*start == ',' || *start == ':' || chrome_is(*start, CHROME_SPACE)))
        start++;
    *offset = list->pos = list->window_offset + (uint64_t)(start - base);
    if (start < end && chrome_is(*start, CHROME_CLOSES))
        return CHROME_BROKEN;
    const uint8_t *past = start;
    chrome_outcome outcome = ts_chrome_skip_value(&(chrome_skip){0}, &past, end);
    if (outcome == CHROME_WHOLE) {
        *entry = chrome_text(start, past);
        list->pos += entry->size;
    }
    return outcome;
}

tseek_status ts_chrome_list_next(chrome_list_reader *list, tseek_text *entry, uint64_t *offset) {
    for (bool has_more = true; has_more;) {
        chrome_outcome outcome =
            list->window.size ? take_from_window(list, entry, offset) : CHROME_SHORT;
        if (outcome != CHROME_SHORT)
            return outcome == CHROME_WHOLE ? TSEEK_OK : TSEEK_END;
        TS_TRY(move_window(list, &has_more));
    }
    return TSEEK_END;
}

void ts_chrome_list_release(chrome_list_reader *list) {
    ts_buffer_release(&list->spare);
}
