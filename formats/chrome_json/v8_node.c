/* Names the nodes of V8 profiles, and gives their place in the source. */
#include "formats/chrome_json/v8_node.h"

#include "engine/base/text.h"
#include "formats/chrome_json/members.h"
#include "formats/chrome_json/number.h"

static tseek_text url_of(tseek_text call_frame, ts_buffer *spare) {
    tseek_text url = ts_chrome_member(call_frame, "url");
    return chrome_is_string(url) ? ts_chrome_decoded(url, spare) : ts_text_of("");
}

/* V8 counts lines from 0, and writes -1 or nothing for code that has none. That gives 0 here. */
static int64_t line_of(tseek_text call_frame) {
    int64_t number;
    bool is_known =
        ts_chrome_scaled(chrome_unquoted(ts_chrome_member(call_frame, "lineNumber")), 0, &number);
    return is_known && number >= 0 && number < INT64_MAX ? number + 1 : 0;
}

void ts_chrome_put_node_name(ts_buffer *name, tseek_text node, ts_buffer *spare) {
    tseek_text call_frame = ts_chrome_member(node, "callFrame");
    tseek_text function = ts_chrome_member(call_frame, "functionName");
    if (chrome_is_string(function) && chrome_unquoted(function).size) {
        ts_chrome_put_decoded(name, function);
        return;
    }
    tseek_text file = ts_text_after_last(url_of(call_frame, spare), '/');
    ts_put_string(name, "(anonymous ");
    ts_put(name, file.bytes, file.size);
    ts_put_byte(name, ':');
    ts_put_json_integer(name, line_of(call_frame));
    ts_put_byte(name, ')');
}

void ts_chrome_put_node_args(ts_buffer *json, tseek_text node, ts_buffer *spare) {
    tseek_text call_frame = ts_chrome_member(node, "callFrame"), url = url_of(call_frame, spare);
    int64_t line = line_of(call_frame);
    if (url.size) {
        ts_put_string(json, "{\"url\":");
        ts_put_json_string(json, url);
    }
    if (line) {
        ts_put_string(json, url.size ? ",\"line\":" : "{\"line\":");
        ts_put_json_integer(json, line);
    }
    if (url.size || line)
        ts_put_byte(json, '}');
}
