/* Handles SIGBUS, so that a trace or index that is cut short fails the call and not the
 * interpreter. Any other SIGBUS goes to the handler that was there before.
 *
 * Ours has to come first, so it is put back in front of one that came later, such as
 * faulthandler's. That one may pass the signal on to the handler that it replaced, which is ours
 * again. So each handler that we replace gets a function of its own, and no signal goes round in a
 * circle. */
#include "native.h"

#include "engine/answers/lost_rows.h"

#include <errno.h>
#include <signal.h>

enum { MOST_REPLACED = 4 };

static struct sigaction replaced[MOST_REPLACED];
static size_t replaced_count;

static void pass_on(const struct sigaction *earlier, int number, siginfo_t *info, void *context) {
    bool was_sent = info->si_code <= 0;
    if (earlier->sa_handler == SIG_IGN && was_sent)
        return;
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, context);
    } else {
        earlier->sa_handler(number);
    }
}

static void handle(const struct sigaction *earlier, int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    if (info->si_code != BUS_ADRERR || !ts_lost_pages_replace(info->si_addr))
        pass_on(earlier, number, info, context);
    errno = saved_errno;
}

#define DEFINE_HANDLER(position)                                                                   \
    static void handle_##position(int number, siginfo_t *info, void *context) {                    \
        handle(&replaced[position], number, info, context);                                        \
    }
DEFINE_HANDLER(0)
DEFINE_HANDLER(1)
DEFINE_HANDLER(2)
DEFINE_HANDLER(3)

static void (*const handlers[MOST_REPLACED])(int, siginfo_t *, void *) = {handle_0, handle_1,
                                                                          handle_2, handle_3};

static void step_in_front(void) {
    struct sigaction current;
    sigaction(SIGBUS, NULL, &current);
    size_t position = replaced_count;
    for (size_t i = 0; i < replaced_count; i++) {
        if (current.sa_sigaction == handlers[i])
            return;
        if (current.sa_handler == replaced[i].sa_handler)
            position = i;
    }
    if (position == MOST_REPLACED)
        return;
    if (position == replaced_count)
        replaced[replaced_count++] = current;
    current.sa_sigaction = handlers[position];
    current.sa_flags = (current.sa_flags & (SA_ONSTACK | SA_NODEFER | SA_RESTART)) | SA_SIGINFO;
    sigaction(SIGBUS, &current, NULL);
}

void catch_bus_errors(void) {
    static atomic_flag is_busy = ATOMIC_FLAG_INIT; /* a free-threaded Python has no GIL for this */
    ts_lost_pages_enable();
    if (atomic_flag_test_and_set(&is_busy))
        return;
    step_in_front();
    atomic_flag_clear(&is_busy);
}
