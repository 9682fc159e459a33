/* Going back from an event to its records. An event's `place` is the offset of its record. Its
 * `extra` is the offset of the record that ends it, or a counter's number among the args. */
#ifndef TS_CHROME_ARGS_H
#define TS_CHROME_ARGS_H

#include "formats/chrome_json/record.h"
#include "formats/reader.h"

/* The record is valid until the view's `slot` is used again. */
tseek_status ts_chrome_record_at(ts_reading *reading, unsigned slot, uint64_t offset,
                                 chrome_record *record);
tseek_status ts_chrome_args(ts_reading *reading, const ts_event *event, ts_buffer *json);

#endif
