/* Each row of docs/limits.md that a small file can reach: what is at the limit is read, and what is
 * past it is refused. `tools/dev scale` tries the rest. */
#include "tests/tools/cli/shell.h"

#include <stdint.h>
#include <stdio.h>

/* Sanitizers reserve terabytes of addresses. */
#ifdef TOOLS_SANITIZED
#define BOUND_ADDRESSES ""
#else
#define BOUND_ADDRESSES "ulimit -v 524288; "
#endif

/* `ask` is the command within bounds, and `repeat N TEXT` prints a text N times. */
static const char prelude[] =
    "ask() ( " BOUND_ADDRESSES "timeout 100 traceseek \"$@\" --threads 2 ); "
    "repeat() { { yes \"$2\" || true; } | head -n \"$1\" | tr -d '\\n'; }; ";

static const char *script(const char *make, long size, const char *question) {
    static char text[2048];
    snprintf(text, sizeof text, "%s n=%ld; { %s; } >trace; ask %s", prelude, size, make, question);
    return text;
}

/* `make` prints a trace that has $n of something. */
static void expect_limit(const char *make, long most, const char *count, const char *message) {
    expect_output(script(make, most, "query trace --count -q"), count);
    expect_failure(script(make, most + 1, "query trace --count --strict"), 1, message);
}

SHELL_SUITE(limits);

#define INSTANT_WITH(member) "printf '{\"ph\":\"i\",\"ts\":1,\"" member "\":"

Test(limits, names_and_labels) {
    expect_limit(INSTANT_WITH("name") "\"%s\"}' \"$(repeat $n x)\"", 1 << 20, "1\n",
                 "past the limit of 1048576");
    expect_limit(INSTANT_WITH("cat") "\"%s\"}' \"$(repeat $n x)\"", 1 << 20, "1\n",
                 "past the limit of 1048576");
    expect_limit("printf '{\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}"
                 "{\"ph\":\"i\",\"ts\":1}' \"$(repeat $n x)\"",
                 1 << 20, "1\n", "longer than 1048576 bytes");
}

Test(limits, nested_spans) {
    expect_limit("traceseek-awkward nested json $n", 65536, "65536\n", "limit of 65536");
    expect_limit("traceseek-awkward nested prof $n", 65536, "65536\n", "limit of 65536");
}

/* A trace of one sample, and beside it a call tree with $n of these elements nested in a frame. */
#define CALL_TREE(opening, closing)                                                                \
    "traceseek-awkward plain hpctrace 1; {"                                                        \
    " echo '<HPCToolkitExperiment version=\"2.0\"><SecCallPathProfileData><PF n=\"f\">';"          \
    " repeat $n '" opening "'; echo '<S it=\"1\"/>'; repeat $n '" closing "';"                     \
    " echo '</PF></SecCallPathProfileData></HPCToolkitExperiment>'; } >experiment.xml"

Test(limits, frames_of_a_stack) {
    expect_limit(CALL_TREE("<PF n=\"f\">", "</PF>"), 65535, "1\n", "limit of 65536 frames");
}

Test(limits, contexts) {
    expect_failure(script(CALL_TREE("<L>", "</L>"), 262140, "index trace"), 1, "limit of 262140");
}

Test(limits, tracks, .disabled = SANITIZED) {
    expect_failure(script("traceseek-awkward tracks prof $n", 1000001, "index trace"), 1,
                   "limit of 1000000 tracks");
}

/* Every thread of a process bears its labels, so this file of 1 MiB stands for a gigabyte. */
Test(limits, tracks_that_do_not_fit_in_memory) {
    expect_failure(
        script("printf '{\"ph\":\"M\",\"name\":\"process_labels\",\"args\":"
               "{\"labels\":\"%s\"}}' $(repeat 1000000 x); traceseek-awkward tracks json $n",
               1000, "index trace --memory 32M"),
        1, "tracks do not fit the memory limit; raise --memory");
}

Test(limits, call_paths_that_do_not_fit_in_memory_go_to_disk) {
    expect_output(script("traceseek-generate symbian phone --events 9;"
                         "traceseek-generate symbian_symbols /dev/stdout --names $n",
                         110000, "query phone --opt symbols=trace --memory 8M --count"),
                  "9\n");
}

Test(limits, traces) {
    expect_failure(script("seq $n | sed s/.*/game.prof/", 10001, "info --files-from trace"), 1,
                   "10001 traces are past the limit of 10000");
}

Test(limits, time_range) {
    expect_limit("printf '{\"ph\":\"i\",\"ts\":%de-3}' -1000 $((n - 1000))", INT64_MAX - 1, "2\n",
                 "292 years");
}

/* Version 1.3.0, with no events and $n empty descriptors. */
Test(limits, descriptors) {
    expect_limit(
        "printf 'ysaE\\0\\0\\3\\1'; head -c 44 /dev/zero; printf \"\\\\$((n % 8))\\0@\\0\";"
        "head -c $((8 + 2 * n)) /dev/zero",
        1 << 22, "0\n", "limit of 4194304 descriptors");
}

Test(limits, json_nesting) {
    expect_limit("printf '[{\"ph\":\"i\",\"ts\":1,\"args\":%s%s},{\"ph\":\"i\",\"ts\":2}]' "
                 "\"$(repeat $n [)\" \"$(repeat $n ])\"",
                 512, "2\n", "too_deep: 1");
}

Test(limits, json_record) {
    expect_limit(INSTANT_WITH("x") "\"'; head -c $((n - 24)) /dev/zero | tr '\\0' x;"
                                   "printf '\"}\\n{\"ph\":\"i\",\"ts\":2}'",
                 64 << 20, "2\n", "oversized: 1");
}

Test(limits, json_members) {
    expect_failure(
        script("printf '{\"ph\":\"C\",\"ts\":1,\"args\":{'; seq $n | sed 's/.*/\"&\":1,/';"
               "echo }}",
               (1 << 20) + 1, "index trace"),
        1, "more than 1048576 members");
}

Test(limits, a_line_of_symbols) {
    expect_failure(script("traceseek-generate symbian phone --events 9; echo 'From a'; repeat $n x",
                          1 << 20, "index phone --opt symbols=trace"),
                   1, "longer than 1 MiB");
}

/* 600 MiB of blanks would not fit in the address space that `ask` allows. */
Test(limits, gzip_expansion) {
    expect_output(script("head -c 1M /dev/zero | tr '\\0' ' ' | gzip >blanks; echo [ | gzip;"
                         "cat $(repeat $n 'blanks '); echo '{\"ph\":\"i\",\"ts\":1}]' | gzip",
                         SANITIZED ? 6 : 600, "query trace --count"),
                  "1\n");
    expect_failure(script("gzip <game.prof | gzip | gzip | gzip | gzip", 0, "index trace"), 1,
                   "layers of compression");
}

Test(limits, regular_expressions) {
    static const char *const costly[] = {
        "a{999}{999}{999}",     "'((a{1,99}){1,99}){1,99}'", "a$(repeat 40 +)",
        "$(repeat 100000 '(')", "$(repeat 50000 'a|')",      "'[[:alpha:](]{1001}'",
    };
    for (size_t i = 0; i < sizeof costly / sizeof *costly; i++) {
        char question[128];
        snprintf(question, sizeof question, "names game.prof --grep %s", costly[i]);
        expect_failure(script("true", 0, question), 1, "limit of 1000 operators");
    }
    expect_failure(script("true", 0, "names game.prof --grep '(|)(\\1\\1)*'"), 2, "back-reference");
    expect_output(script("true", 0,
                         "query game.prof --count --grep "
                         "\"^($(repeat 200 'no such name|')Thread[]\\\\1+[:alpha:]]{1,255})$\""),
                  "3\n");
}

Test(limits, a_counted_repetition_takes_little_memory) {
    if (SANITIZED)
        cr_skip_test("sanitizers reserve terabytes of addresses");
    expect_output("ulimit -v 131072; for pattern in '^(.*){1,330}$' '^(\\b.*){1,60}$'; do"
                  " traceseek query game.prof --threads 1 --memory 64M --grep \"$pattern\""
                  " --name ThreadMain --count; done",
                  "3\n3\n");
}

/* `tools/dev scale` does the same with 1,000. */
Test(limits, more_traces_than_files_that_may_be_open) {
    expect_output(
        "for rank in $(seq 40); do traceseek-awkward plain json 8 >rank$rank.json; done;"
        "ulimit -n 24; traceseek top *.json --by trace --limit 0 --threads 4 --format csv |"
        "cut -d , -f 2- | uniq -c",
        "      1 count,total,self,max,sum,share,mean\n     40 8,4000,4000,500,4000,0.025,500\n");
    expect_failure("echo 'no trace' >rank17.json; traceseek top *.json --by trace", 1,
                   "rank17.json: ");
}

Test(limits, many_unique_names_keep_their_events) {
    expect_output("traceseek-awkward unique prof 110000 >trace; seq -f f%.0f 0 109999 >names;"
                  "traceseek query trace --threads 2 --format csv | tail -n +2 | cut -d , -f 7 |"
                  "cmp - names",
                  "");
}
