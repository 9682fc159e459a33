/* Turns an HTTP request into a question. */
#include "tools/cli/serve/routes.h"

#include "tools/cli/command.h"
#include "tools/cli/parse/setters.h"
#include "tools/cli/serve/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_LINE = 64 << 10, MAX_PIXELS = 16384, CHUNK = 64 << 10, MAX_WARNING_BYTES = 8 << 10 };

enum { MAX_EXCHANGES = 64 };

struct route {
    const char *name, *media_type;
    const command *verb;  /* NULL: the line names it */
    const format *format; /* NULL: the verb's choice */
};

static const command slicing = {.name = "slice",
                                .options = OPTIONS_SLICE | OPTIONS_FILTERS | OPTIONS_CLOCK,
                                .question = TSEEK_SLICE};
static const command drawing = {
    .name = "overview", .options = OPTIONS_FILTERS | OPTIONS_CLOCK, .question = TSEEK_OVERVIEW};

static const route routes[] = {
    {"ask", "application/x-ndjson", NULL, NULL},
    {"slice", "application/json", &slicing, &format_bare},
    {"overview", "application/x-ndjson", &drawing, &format_changes},
};

const route *route_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (strcmp(routes[i].name, name) == 0)
            return &routes[i];
    return NULL;
}

typedef struct {
    bool takes_pixels;
    tseek_text line, pixels;
    uint32_t flags; /* TSEEK_QUERY_* */
    const char *unexpected;
} parameters;

static enum MHD_Result note_parameter(void *context, enum MHD_ValueKind kind, const char *key,
                                      size_t key_size, const char *value, size_t value_size) {
    (void)kind, (void)key_size;
    parameters *given = context;
    tseek_text text = {value ? value : "", value_size};
    if (strcmp(key, "q") == 0 && !given->line.bytes)
        given->line = text;
    else if (strcmp(key, "pixels") == 0 && given->takes_pixels && !given->pixels.bytes)
        given->pixels = text;
    else if (strcmp(key, "lanes") == 0 && given->takes_pixels)
        given->flags |= TSEEK_QUERY_LANES;
    else if (strcmp(key, "rough") == 0 && given->takes_pixels)
        given->flags |= TSEEK_QUERY_ROUGH;
    else
        given->unexpected = key;
    return MHD_YES;
}

static bool read_pixels(tseek_text text, uint64_t *pixels, problem *why) {
    return parse_number(text.bytes ? text.bytes : "", 1, MAX_PIXELS, pixels, why) ||
           FAIL_USAGE(why, "pixels: %s", problem_message(why));
}

static bool read_request(const route *which, const parameters *given, request *asked,
                         problem *why) {
    if (given->unexpected)
        return FAIL_USAGE(why, "the parameter '%s' is unknown or given twice", given->unexpected);
    if (!request_parse_line(asked, which->verb, given->line.bytes ? given->line : ts_text_of(""),
                            why))
        return false;
    if (!asked->command)
        return FAIL_USAGE(why, "give a command in the parameter q, as in ask?q=tracks");
    if (which->format)
        asked->format = which->format;
    asked->query.flags |= given->flags;
    return !given->takes_pixels || read_pixels(given->pixels, &asked->query.pixels, why);
}

/* One question and its answer. The response owns it. */
typedef struct {
    stream body; /* first, so that the stream leads back to the exchange */
    request asked;
    pool *sessions;
    damage_report damage; /* complete before the first byte of the body */
} exchange;

static bool produce_answer(stream *body, sink *out) {
    exchange *self = (exchange *)body;
    self->asked.query.cancelled = stream_is_abandoned;
    self->asked.query.context = body;
    return pool_answer(self->sessions, &self->asked, out, &self->damage, &body->why);
}

static ssize_t read_answer(void *body, uint64_t position, char *bytes, size_t size) {
    (void)position;
    ssize_t got = stream_read(body, bytes, size);
    if (got < 0)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    return got ? got : MHD_CONTENT_READER_END_OF_STREAM;
}

static void end_exchange(void *context) {
    exchange *self = context;
    stream_close(&self->body);
    request_release(&self->asked);
    sink_release(&self->damage.texts);
    self->sessions->exchanges--;
    free(self);
}

/* The warnings go into headers, which leaves every body as the command would print it. */
static bool add_damage_headers(struct MHD_Response *response, const damage_report *damage) {
    if (!damage->count)
        return true;
    char count[24], list[MAX_WARNING_BYTES + sizeof "[]"];
    tseek_text texts = sink_text(&damage->texts);
    snprintf(count, sizeof count, "%zu", damage->count);
    snprintf(list, sizeof list, "[%.*s]", (int)texts.size, texts.bytes);
    return !damage->texts.error &&
           mhd.add_response_header(response, "Traceseek-Warning-Count", count) &&
           mhd.add_response_header(response, "Traceseek-Warnings", list);
}

static bool add_verdict_header(struct MHD_Response *response, const exchange *self) {
    char count[24];
    snprintf(count, sizeof count, "%" PRIu64, self->damage.regressions);
    return !self->asked.query.fail_above ||
           mhd.add_response_header(response, "Traceseek-Regressions", count);
}

static bool add_stamp_header(struct MHD_Response *response, uint64_t stamp) {
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, stamp);
    return mhd.add_response_header(response, "Traceseek-Stamp", digits);
}

/* Takes `asked`. */
static enum MHD_Result send_answer(const route *which, http_connection *client, pool *sessions,
                                   request *asked) {
    exchange *self = malloc(sizeof *self);
    if (!self) {
        request_release(asked);
        return MHD_NO;
    }
    int socket = mhd.get_connection_info(client, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *self = (exchange){{.produce = produce_answer, .client = socket, .read_end = -1},
                       *asked,
                       sessions,
                       {.most_bytes = MAX_WARNING_BYTES}};
    enum MHD_Result refused = MHD_NO;
    if (++sessions->exchanges > MAX_EXCHANGES) {
        refused = refuse(client, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "64 questions are open already; ask again when one has ended");
    } else if (stream_open(&self->body)) {
        struct MHD_Response *response = mhd.create_response_from_callback(
            MHD_SIZE_UNKNOWN, CHUNK, read_answer, self, end_exchange);
        if (response &&
            !(add_damage_headers(response, &self->damage) && add_verdict_header(response, self) &&
              add_stamp_header(response, self->damage.stamp))) {
            mhd.destroy_response(response); /* which ends the exchange */
            return MHD_NO;
        }
        if (response)
            return reply(client, MHD_HTTP_OK, which->media_type, response);
    } else {
        refused = refuse_for(client, &self->body.why);
    }
    end_exchange(self);
    return refused;
}

enum MHD_Result route_answer(const route *which, http_connection *client, pool *sessions) {
    parameters given = {.takes_pixels = which->verb == &drawing};
    mhd.get_connection_values_n(client, MHD_GET_ARGUMENT_KIND, note_parameter, &given);
    if (given.line.size > MAX_LINE)
        return refuse(client, MHD_HTTP_URI_TOO_LONG, "the parameter q is longer than 64 KiB");
    request asked = {0};
    problem why = {0};
    if (read_request(which, &given, &asked, &why))
        return send_answer(which, client, sessions, &asked);
    enum MHD_Result refused = refuse_for(client, &why);
    problem_clear(&why);
    request_release(&asked);
    return refused;
}
