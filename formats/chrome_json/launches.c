#include "formats/chrome_json/launches.h"

#include "formats/chrome_json/args.h"
#include "formats/chrome_json/members.h"

const char *const ts_chrome_launch_cats[] = {"cuda_runtime", "cuda_driver", "Runtime", NULL};

static void put_correlation(ts_buffer *key, tseek_text args) {
    static const char name[] = "correlation";
    /* Most args have none, which a search tells sooner than a parse. */
    if (!memmem(args.bytes, args.size, name, strlen(name)) && !memchr(args.bytes, '\\', args.size))
        return;
    tseek_text value = ts_chrome_member(args, name);
    if (ts_chrome_is_scalar(value))
        ts_chrome_put_identifier(key, value);
}

tseek_status ts_chrome_launch_key(ts_reading *reading, const ts_event *event, ts_buffer *key) {
    chrome_record record;
    TS_TRY(ts_chrome_record_at(reading, 0, event->place, &record));
    tseek_text phase = chrome_unquoted(chrome_value(&record, CHROME_PH));
    if (phase.size == 1 && *phase.bytes == 'X') {
        put_correlation(key, chrome_value(&record, CHROME_ARGS));
        return TSEEK_OK;
    }
    ts_buffer args = {0};
    tseek_status status = ts_chrome_args(reading, event, &args);
    if (status >= 0)
        put_correlation(key, ts_buffer_text(&args));
    ts_buffer_release(&args);
    return status;
}
