/* Lends sessions to the server's threads.
 *
 * A question keeps its session for as long as it works, or as its client takes to read. So one
 * session is set aside. When all others are taken, a question is tried there, for a moment and into
 * a small buffer. If that is not enough, it waits for one of the others and starts over. */
#include "tools/cli/serve/pool.h"

#include "tools/cli/progress.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <time.h>

enum {
    GOOD_SESSION_MEMORY = 12 << 20, /* below this, fewer sessions are better */
    BRIEF_BYTES = 512 << 10,
};

#define BRIEF_SECONDS 0.5

void pool_init(pool *self, const request *given) {
    *self = (pool){
        .given = *given, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    uint64_t memory = request_memory(given);
    memory -= memory / 4; /* for the connections, and the answers on their way out */
    uint64_t fitting = memory / GOOD_SESSION_MEMORY;
    self->count = fitting < 2 ? 2 : fitting < MOST_SESSIONS ? fitting : MOST_SESSIONS;
    self->given.open.memory = (memory + self->count - 1) / self->count;
    self->given.quiet = true;
    for (size_t i = 0; i < self->count; i++)
        self->sessions[i].given = &self->given;
#ifdef __GLIBC__
    /* Each question has new threads. With an arena for each, every arena would come to keep as much
     * freed memory as the largest question needs. */
    mallopt(M_ARENA_MAX, 1);
#endif
}

static void give_back(pool *self, size_t place) {
    pthread_mutex_lock(&self->lock);
    self->idle[place] = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void pool_start(pool *self, tseek_trace *shared) {
    self->shares_trace = shared;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->count; i++) {
        self->sessions[i].trace = shared;
        self->idle[i] = true;
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void pool_release(pool *self) {
    for (size_t i = 0; i < self->count && !self->shares_trace; i++)
        session_close(&self->sessions[i]);
}

/* Waits for one of the first `among` sessions, which is then the caller's. False if the query was
 * cancelled. */
static bool take(pool *self, size_t among, const tseek_query *query, size_t *place, problem *why) {
    pthread_mutex_lock(&self->lock);
    const bool *idle;
    while (!(idle = memchr(self->idle, true, among)) && !query->cancelled(query->context))
        pthread_cond_timedwait(&self->changed, &self->lock, &(struct timespec){time(NULL) + 2, 0});
    if (idle) {
        *place = (size_t)(idle - self->idle);
        self->idle[*place] = false;
    }
    pthread_mutex_unlock(&self->lock);
    return idle || FAIL(why, TSEEK_E_CANCELLED, "cancelled");
}

/* Gives the session back. */
static bool answer_in(pool *self, size_t place, const request *asked, sink *out,
                      damage_report *damage, problem *why) {
    session *lent = &self->sessions[place];
    lent->out = out;
    lent->damage = damage;
    bool answered = session_catch_up(lent, why) && session_answer(lent, asked, NULL, why);
    give_back(self, place);
    return answered;
}

typedef struct {
    const tseek_query *query;
    double deadline;
} attempt;

static bool is_over(void *context) {
    const attempt *brief = context;
    return monotonic_seconds() > brief->deadline || brief->query->cancelled(brief->query->context);
}

static int refuse_to_drain(void *context, const char *bytes, size_t size) {
    (void)context, (void)bytes, (void)size;
    return EFBIG;
}

/* False, with nothing written, if the answer is not brief. Otherwise *answered tells how it went.
 */
static bool try_briefly(pool *self, const request *asked, sink *out, damage_report *damage,
                        bool *answered, problem *why) {
    char *room = malloc(BRIEF_BYTES);
    if (!room) {
        give_back(self, self->count - 1);
        return false;
    }
    attempt brief = {&asked->query, monotonic_seconds() + BRIEF_SECONDS};
    request hurried = *asked;
    hurried.query.cancelled = is_over;
    hurried.query.context = &brief;
    sink held = sink_over(room, BRIEF_BYTES, refuse_to_drain, NULL);
    *answered = answer_in(self, self->count - 1, &hurried, &held, damage, why);
    bool is_brief = !held.error && (*answered || why->status != TSEEK_E_CANCELLED);
    if (is_brief)
        put_text(out, sink_text(&held));
    else
        problem_clear(why);
    free(room);
    return is_brief;
}

bool pool_answer(pool *self, const request *asked, sink *out, damage_report *damage, problem *why) {
    size_t place, set_aside = self->count - 1;
    if (!take(self, self->count, &asked->query, &place, why))
        return false;
    bool answered;
    if (place == set_aside && try_briefly(self, asked, out, damage, &answered, why))
        return answered;
    if (place == set_aside && !take(self, set_aside, &asked->query, &place, why))
        return false;
    return answer_in(self, place, asked, out, damage, why);
}
