/* Selecting by flows and launches. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(links);

#define SPAN(name, cat, tid, ts, dur, args)                                                        \
    "{\"ph\":\"X\",\"name\":\"" name "\",\"cat\":\"" cat "\",\"pid\":1,\"tid\":" #tid              \
    ",\"ts\":" #ts ",\"dur\":" #dur ",\"args\":{" args "}},"
#define FLOW(phase, tid, ts)                                                                       \
    "{\"ph\":\"" phase "\",\"name\":\"f\",\"cat\":\"f\",\"id\":1,\"bp\":\"e\",\"pid\":1,"          \
    "\"tid\":" #tid ",\"ts\":" #ts "},"

/* clang-format off */
#define TRACE                                                                                      \
    "echo '["                                                                                      \
    SPAN("forward", "cpu_op", 1, 0, 100, "")                                                       \
    SPAN("mm", "cpu_op", 1, 10, 20, "")                                                            \
    SPAN("graph", "cuda_runtime", 1, 12, 5, "\"correlation\":1")                                   \
    SPAN("launch", "cuda_runtime", 1, 200, 5, "\"correlation\":2")                                 \
    SPAN("gemm", "kernel", 7, 300, 10, "\"correlation\":1")                                        \
    SPAN("relu", "kernel", 7, 310, 20, "\"correlation\":1")                                        \
    SPAN("fill", "kernel", 7, 330, 30, "\"correlation\":2")                                        \
    SPAN("wait", "cpu_op", 2, 400, 30, "")                                                         \
    FLOW("s", 1, 201) FLOW("t", 2, 401) FLOW("f", 2, 402)                                          \
    "{\"ph\":\"i\",\"name\":\"end\",\"pid\":2,\"ts\":500}]' >t.json;"                              \
    "id() { traceseek query t.json --name $1 --columns ${2:-id} --format csv | tail -1; };"        \
    "names() { traceseek query t.json \"$@\" --columns name --format csv -q | tail -n +2 | xargs; };" \
    "why() { traceseek query t.json \"$@\" 2>&1 | sed -n 's/.* is selected: //p'; };"
/* clang-format on */

Test(links, linked_gives_the_other_events_of_launches_and_flows_once) {
    expect_output(TRACE
                  "for name in graph gemm launch wait mm; do names --linked $(id $name); done;"
                  "names --linked $(id relu launch) --min-dur 15us; names --linked 99999",
                  "gemm relu\ngraph relu\nfill wait\nlaunch\n\nrelu\n\n");
}

Test(links, linked_needs_one_trace) {
    expect_failure(TRACE "cp t.json u.json; traceseek query t.json u.json --linked 1", 2,
                   "with --linked, --trace must name one");
}

Test(links, launched_under_looks_at_the_launch_and_all_spans_around_it) {
    expect_output(TRACE "names --launched-under forward; names --launched-under '^LAUNCH$' -i;"
                        "names --launched-under gemm; names --launched-under mm --from 315us;"
                        "traceseek top t.json --launched-under mm --by cat --columns self"
                        " --format csv; traceseek query game.prof --launched-under . --count",
                  "gemm relu\nfill\n\nrelu\nself\n30000\n0\n");
}

Test(links, each_filter_by_identity_can_be_to_blame_for_an_empty_answer) {
    expect_output(TRACE "why --linked $(id mm); why --launched-under x; why --id 99999;"
                        "why --cat kernel --max-dur 1us; why --process 2 --kind span;"
                        "why game.prof --align start --trace t.json --name ThreadMain",
                  "--linked leaves none\n--launched-under leaves none\n--id leaves none\n"
                  "--max-dur leaves none of those selected by --cat\n"
                  "--kind leaves none of those selected by --process\n"
                  "--name leaves none of those selected by --trace\n");
}

/* Each rank numbers its launches from 1, and writes its work beside them. */
Test(links, in_a_file_of_two_ranks_work_follows_the_launch_of_its_own) {
    expect_output("span() { echo '{\"ph\":\"X\",\"name\":\"'$1'\",\"cat\":\"'$2'\",\"pid\":'$3',"
                  "\"ts\":'$4',\"dur\":5,\"args\":{\"correlation\":1}}'; };"
                  "{ span launch cuda_runtime 100 0; span first kernel 0 50;"
                  " span second kernel 1 60; span launch cuda_runtime 200 20; } >t.json;"
                  "for at in 0 20us; do traceseek query t.json --at $at --follow --cat kernel |"
                  " grep -oE 'first|second' | xargs; done",
                  "first\nsecond\n");
}
