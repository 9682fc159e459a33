/* Printers push bytes, and the HTTP library pulls them. A stream joins the two: it runs the
 * printing on a thread of its own, a pipe's length ahead of the reader. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include "tools/cli/print/sink.h"
#include "tools/cli/problem.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

typedef struct stream stream;

/* The caller sets the first two fields and zeroes the rest. */
struct stream {
    bool (*produce)(stream *self, sink *out); /* on failure, it sets `why` */
    int client;                               /* the socket whose closing abandons the stream */

    problem why;
    atomic_bool abandoned, failed;
    int read_end, write_end;
    pthread_t thread;
};

/* Waits for the first bytes. False, with `why` set, if it fails or is abandoned before them.
 * Close the stream either way. */
bool stream_open(stream *self);
/* The number of bytes read; 0 at the end; -1 if the stream failed or was abandoned. */
ssize_t stream_read(stream *self, char *bytes, size_t size);
/* Stops the work, and waits until it has stopped. */
void stream_close(stream *self);

/* For tseek_query.cancelled, with the stream as its context. */
bool stream_is_abandoned(void *self);

#endif
