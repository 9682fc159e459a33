/* What users type: times, and the lines of `batch`. */
#include "tests/fuzz/fuzz.h"

#include "engine/planner/iso_time.h"
#include "tools/cli/command.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool parse_time(const char *text, tseek_time *time) {
    tseek_error *error;
    tseek_status status = tseek_parse_time(text, time, &error);
    fuzz_require(status == TSEEK_OK || (status == TSEEK_E_USAGE && *tseek_error_message(error)),
                 "reading a time gave %d", status);
    tseek_error_free(error);
    return status == TSEEK_OK;
}

static void put_time(ts_buffer *out, tseek_time time) {
    if (time.anchor == TSEEK_ON_WALL_CLOCK)
        ts_put_iso_time(out, time.ns);
    else if (time.anchor == TSEEK_FROM_END)
        ts_put_format(out, "end%+" PRId64 "ns", time.ns);
    else
        ts_put_format(out, "%s%" PRId64 "ns", time.anchor == TSEEK_ON_CLOCK ? "@" : "", time.ns);
}

/* A time that is accepted means the same when it is written out to the nanosecond. */
static void run_time(tseek_text input) {
    char *text = strndup(input.bytes, input.size);
    tseek_time time, again;
    if (parse_time(text, &time)) {
        ts_buffer written = {0};
        put_time(&written, time);
        const char *plain = (const char *)written.data;
        fuzz_require(parse_time(plain, &again) && again.ns == time.ns &&
                         again.anchor == time.anchor,
                     "%s is not %s", text, plain);
        ts_buffer_release(&written);
    }
    free(text);
}

static void seed_time(fuzz_consumer *take) {
    static const char *const times[] = {
        "0",   "1.5s",  "250ms", "40µs",   "1h1m30s", "00:01:30.5",           "1.5 s",
        "end", "1e3ns", "1,5s",  "end-2s", "@-5us",   "@1712195495406752797", "@17121954.797us",
    };
    for (size_t i = 0; i < TS_COUNT_OF(times); i++)
        take(ts_text_of(times[i]));
    take(ts_text_of("2024-02-29T12:00:00.25Z"));
    take(ts_text_of("1969-12-31 23:59:60,5 +01:30"));
}

const fuzz_target fuzz_time_text = {"time_text", run_time, seed_time};

static void run_batch(tseek_text input) {
    static tseek_trace *trace;
    if (!trace) {
        fuzz_generate("game", generate_easy_mixed, (generate_request){NULL, 1, 60, 2, 8});
        trace = fuzz_open("game", NULL, NULL, 0);
    }
    sink out = {0};
    problem why = {0};
    const request given = {.quiet = true};
    session state = {.given = &given, .out = &out, .trace = trace};
    FILE *before = stdin;
    stdin = fmemopen((void *)input.bytes, input.size, "r");
    fuzz_require(command_batch.run(&state, &given, &why), "%s", problem_message(&why));
    fclose(stdin);
    stdin = before;
    fuzz_require(state.trace, "a line made a sound index look damaged");
    fuzz_require_json_lines(sink_text(&out));
    sink_release(&out);
}

static void seed_batch(fuzz_consumer *take) {
    static const char *const lines[] = {
        "\xef\xbb\xbfinfo\r\n\n# a remark\ntracks --absolute",
        "names --name Frame --grep '^(P|R).*[a-z]{2}$' -i",
        "query --at 20us --count --track \"Worker *\" --track 4200",
        "query --from=end-9us --for 1ms --args --sort dur --limit 3 --kind span --cat a\\ b",
        "query --during Frame --nth -1 --under Frame --exclude x --min-dur 1us --max-depth 3",
        "top --by name,track,caller,arg:line --percentiles 50,99.9 --sort total --follow --to 1s",
        "counters --every 10us --by name --from @0 --format jsonl -q",
    };
    for (size_t i = 0; i < TS_COUNT_OF(lines); i++)
        take(ts_text_of(lines[i]));
}

const fuzz_target fuzz_batch_lines = {"batch_lines", run_batch, seed_batch};
