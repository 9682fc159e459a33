#include "engine/trace/watch.h"

#include <time.h>

/* A look at a file takes a microsecond or two, so this keeps looking below a tenth of the time. */
enum { FEW_FILES = 32, REST_NS_PER_FILE = 20000 };

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void ts_watch_start(tseek_trace *trace) {
    int64_t files = 0;
    for (uint32_t i = 0; i < trace->count; i++)
        files += (int64_t)trace->members[i].inputs.dependencies + 1;
    trace->rest_ns = files > FEW_FILES ? files * REST_NS_PER_FILE : 0;
    trace->watched_ns = now_ns();
}

static tseek_status discard(ts_member *member, tseek_error *error) {
    tseek_error cause = *error;
    bool gone = ts_home_discard(&member->home, member->index.container.stamp.inode);
    return ts_fail(error, TSEEK_E_INDEX, "%s: %s; %s", member->home.read, cause.message,
                   gone ? "it has been discarded, and will be built again"
                        : "remove it, or name another folder with --index-dir");
}

typedef tseek_status inputs_check(const ts_inputs *inputs, tseek_error *error);

static tseek_status check_members(const tseek_trace *trace, inputs_check *check,
                                  tseek_error *error) {
    for (ts_member *member = trace->members; member < trace->members + trace->count; member++) {
        TS_TRY(check(&member->inputs, error));
        if (ts_container_was_overwritten(&member->index.container, member->home.read)) {
            ts_error_set(error, TSEEK_E_INDEX, "the index was written to while it was open");
            return discard(member, error);
        }
    }
    return TSEEK_OK;
}

tseek_status ts_watch_before_reading(const tseek_trace *trace, tseek_error *error) {
    if (trace->rest_ns && now_ns() - trace->watched_ns < trace->rest_ns)
        return TSEEK_OK;
    TS_TRY(check_members(trace, ts_inputs_check, error));
    if (trace->rest_ns)
        ((tseek_trace *)trace)->watched_ns = now_ns();
    return TSEEK_OK;
}

tseek_status ts_watch_after_reading(const tseek_trace *trace, tseek_error *error) {
    return check_members(trace, ts_inputs_check_quickly, error);
}

/* A failed checksum tells which index is at fault; impossible contents do not, so then all go. */
static tseek_status discard_damaged(const tseek_trace *trace, tseek_error *error) {
    bool known = false;
    for (uint32_t i = 0; i < trace->count; i++)
        known |= trace->members[i].index.container.damaged;
    tseek_error cause = *error;
    for (ts_member *member = trace->members; member < trace->members + trace->count; member++) {
        if (known && !member->index.container.damaged)
            continue;
        *error = cause;
        discard(member, error);
    }
    if (!known && trace->count > 1)
        ts_error_set(error, TSEEK_E_INDEX, "one of the indexes: %s; all will be built again",
                     cause.message);
    return TSEEK_E_INDEX;
}

tseek_status ts_watch_diagnose(const tseek_trace *trace, tseek_status status, tseek_error *error) {
    if (status == TSEEK_E_USAGE || status == TSEEK_E_CANCELLED || status == TSEEK_E_MEMORY)
        return status;
    TS_TRY(ts_watch_after_reading(trace, error));
    /* A trace that could be indexed, and has not changed, is not malformed. */
    bool disagrees = status == TSEEK_E_INDEX || status == TSEEK_E_FORMAT;
    return disagrees ? discard_damaged(trace, error) : status;
}
