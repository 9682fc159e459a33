/* The server's streamed replies. */
#include "tools/cli/serve/stream.h"

#include <criterion/criterion.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static int ends[2]; /* the server's, and the client's */

static void connect_ends(void) {
    signal(SIGPIPE, SIG_IGN);
    cr_assert_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
}

TestSuite(stream, .init = connect_ends, .timeout = 120);

static bool hang_up_and_work_on(stream *self, sink *out) {
    (void)out;
    close(ends[1]);
    while (!stream_is_abandoned(self))
        sched_yield();
    return FAIL(&self->why, TSEEK_E_CANCELLED, "cancelled");
}

Test(stream, work_that_has_written_nothing_stops_when_the_client_leaves) {
    stream body = {.produce = hang_up_and_work_on, .client = ends[0]};
    cr_expect_not(stream_open(&body));
    cr_expect_eq(body.why.status, TSEEK_E_CANCELLED);
    stream_close(&body);
}

static bool fail_halfway(stream *self, sink *out) {
    put_string(out, "half");
    sink_flush(out);
    return FAIL(&self->why, TSEEK_E_IO, "no more");
}

Test(stream, a_failure_after_the_first_bytes_does_not_pass_for_the_end) {
    stream body = {.produce = fail_halfway, .client = ends[0]};
    char bytes[16];
    cr_assert(stream_open(&body));
    cr_expect_eq(stream_read(&body, bytes, sizeof bytes), 4);
    cr_expect_eq(stream_read(&body, bytes, sizeof bytes), -1);
    stream_close(&body);
}
