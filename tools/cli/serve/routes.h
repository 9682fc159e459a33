/* The routes that answer questions. docs/timeline.md describes them. */
#ifndef CLI_ROUTES_H
#define CLI_ROUTES_H

#include "tools/cli/serve/pool.h"
#include "tools/cli/serve/reply.h"

typedef struct route route;

const route *route_named(const char *name); /* NULL if there is none */
enum MHD_Result route_answer(const route *which, http_connection *client, pool *sessions);

#endif
