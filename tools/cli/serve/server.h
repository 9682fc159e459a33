/* The HTTP server: whom it lets in, and where their requests go. */
#ifndef CLI_SERVER_H
#define CLI_SERVER_H

#include "tools/cli/serve/pool.h"

enum { TOKEN_DIGITS = 32 };

/* Its threads point into it, so it stays where it was started. */
typedef struct {
    struct MHD_Daemon *daemon;
    uint16_t port;
    char token[TOKEN_DIGITS + 1];
    sink opening_words;
    pool sessions; /* the caller starts it */
} server;

/* Listens on 127.0.0.1. Stop it even on failure. */
bool server_start(server *self, const request *given, problem *why);
/* Abandons every request. */
void server_stop(server *self);

#endif
