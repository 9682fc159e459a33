/* Builds HTTP responses and their headers. */
#include "tools/cli/serve/reply.h"

#include "tools/cli/print/text.h"

#include <stdio.h>

static const char *const standing_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"}, /* the address holds the token */
    {"Cache-Control", "no-store"},
    {"Allow", "GET"},
};

enum MHD_Result reply(http_connection *to, unsigned status, const char *media_type,
                      struct MHD_Response *response) {
    if (!response)
        return MHD_NO;
    bool ready = mhd.add_response_header(response, "Content-Type", media_type);
    for (size_t i = 0; ready && i < COUNT_OF(standing_headers); i++)
        ready = mhd.add_response_header(response, standing_headers[i][0], standing_headers[i][1]);
    enum MHD_Result queued = ready ? mhd.queue_response(to, status, response) : MHD_NO;
    mhd.destroy_response(response);
    return queued;
}

enum MHD_Result reply_with_file(http_connection *to, const char *media_type, tseek_text content) {
    return reply(to, MHD_HTTP_OK, media_type,
                 mhd.create_response_from_buffer(content.size, (void *)content.bytes,
                                                 MHD_RESPMEM_PERSISTENT));
}

enum MHD_Result redirect_to_folder(http_connection *to, const char *name) {
    char location[128];
    snprintf(location, sizeof location, "/%s/", name);
    struct MHD_Response *response =
        mhd.create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (response && !mhd.add_response_header(response, "Location", location)) {
        mhd.destroy_response(response);
        return MHD_NO;
    }
    return reply(to, MHD_HTTP_TEMPORARY_REDIRECT, "text/plain; charset=utf-8", response);
}

enum MHD_Result refuse(http_connection *to, unsigned status, const char *cause) {
    sink line = {0};
    put_escaped(&line, ts_text_of(cause), ESCAPE_DISPLAY);
    put_byte(&line, '\n');
    struct MHD_Response *response =
        mhd.create_response_from_buffer(line.size, line.bytes, MHD_RESPMEM_MUST_COPY);
    sink_release(&line);
    return reply(to, status, "text/plain; charset=utf-8", response);
}

enum MHD_Result refuse_for(http_connection *to, const problem *why) {
    bool askers_fault = why->status == TSEEK_E_USAGE || why->status == TSEEK_E_NOT_FOUND ||
                        why->status == TSEEK_E_LIMIT || why->status == TSEEK_E_CANCELLED;
    return refuse(to, askers_fault ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR,
                  problem_message(why));
}
