/* libmicrohttpd, loaded on demand: it and its TLS library would slow every command's start. */
#ifndef CLI_MICROHTTPD_H
#define CLI_MICROHTTPD_H

#include "tools/cli/problem.h"

#include <microhttpd.h>

#define MICROHTTPD_FUNCTIONS(X)                                                                    \
    X(start_daemon)                                                                                \
    X(stop_daemon)                                                                                 \
    X(get_connection_info)                                                                         \
    X(get_connection_values_n)                                                                     \
    X(lookup_connection_value)                                                                     \
    X(create_response_from_buffer)                                                                 \
    X(create_response_from_callback)                                                               \
    X(add_response_header)                                                                         \
    X(queue_response)                                                                              \
    X(destroy_response)

#define MICROHTTPD_POINTER(name) __typeof__(MHD_##name) *(name);

/* mhd.NAME is MHD_NAME, once microhttpd_load() has succeeded. */
extern struct microhttpd { MICROHTTPD_FUNCTIONS(MICROHTTPD_POINTER) } mhd;

bool microhttpd_load(problem *why);

#endif
