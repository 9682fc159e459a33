/* The tables behind producers.h. */
#include "formats/chrome_json/producers.h"

#include "engine/base/text.h"
#include "formats/chrome_json/members.h"
#include "formats/chrome_json/number.h"

static const chrome_summary_rule summary_rules[] = {
    {"gpu_user_annotation", {NULL}},     /* Kineto's copies of annotations on the GPU */
    {"Trace", {"Spans", "Traces"}},      /* Kineto's span over the whole trace */
    {"critical path component", {NULL}}, /* Bazel's copies of the actions that it waited for */
    {"nvtx-kernel", {NULL}},             /* nsys2json's copies of NVTX ranges */
};

#define CLANG_ORIGIN "beginningOfTime"

static const struct {
    const char *member, *inner_member; /* the second may be NULL */
    int digits_to_ns;
} origins[] = {
    {"baseTimeNanoseconds", NULL, 0}, /* Kineto */
    {"viztracer_metadata", "baseTimeNanoseconds", 0},
    {CLANG_ORIGIN, NULL, 3},
};

const chrome_summary_rule *ts_chrome_summary_rule(tseek_text cat) {
    for (size_t i = 0; i < TS_COUNT_OF(summary_rules); i++)
        if (ts_text_equal(cat, ts_text_of(summary_rules[i].cat)))
            return &summary_rules[i];
    return NULL;
}

bool ts_chrome_is_summary(const chrome_summary_rule *rule, const chrome_record *record) {
    if (!rule->pids[0])
        return true;
    tseek_text pid = chrome_unquoted(chrome_value(record, CHROME_PID));
    return ts_text_equal(pid, ts_text_of(rule->pids[0])) ||
           ts_text_equal(pid, ts_text_of(rule->pids[1]));
}

bool ts_chrome_may_be_clang_total(tseek_text name) {
    return ts_text_starts_with(name, "Total ");
}

bool ts_chrome_is_clang_member(tseek_text name) {
    return ts_text_equal(name, ts_text_of(CLANG_ORIGIN));
}

bool ts_chrome_find_origin(tseek_text name, tseek_text value, int64_t *origin) {
    for (size_t i = 0; i < TS_COUNT_OF(origins); i++) {
        if (!ts_text_equal(name, ts_text_of(origins[i].member)))
            continue;
        if (origins[i].inner_member)
            value = ts_chrome_member(value, origins[i].inner_member);
        return ts_chrome_scaled(chrome_unquoted(value), origins[i].digits_to_ns, origin);
    }
    return false;
}
