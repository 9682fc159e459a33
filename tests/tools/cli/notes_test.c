/* Notes say what happened, and only where it matters. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(notes);

#define TRACE                                                                                      \
    "echo '[{\"ph\":\"X\",\"name\":\"step\",\"cat\":\"cpu_op\",\"tid\":1,\"ts\":0,\"dur\":9000},"  \
    "{\"ph\":\"X\",\"name\":\"gemm\",\"cat\":\"gpu,Kernel\",\"tid\":2,\"ts\":1500.25,\"dur\":20,"  \
    "\"args\":{\"stream\":7}},"                                                                    \
    "{\"ph\":\"C\",\"name\":\"heap\",\"ts\":1,\"args\":{\"bytes\":5}}]' >t.json;"                  \
    "why() { traceseek \"$@\" t.json 2>&1 | sed 's/^traceseek: //; s/^no .* is selected: //'; };"

Test(notes, an_empty_answer_names_the_filter_that_emptied_it) {
    expect_output(TRACE "why query --at 1h; why query --min-dur 1s; why top --kind counter;"
                        "why query --name gemm --cat cpu_op --format jsonl;"
                        "why top --at 5ms --grep . --under gemm --max-depth 3;"
                        "why counters --at 5ms --grep x; why counters --at 0; why query --at 1h -q",
                  "no event is in the window; times count from the start, and the end is at 9ms\n"
                  "--min-dur leaves none\n"
                  "--kind leaves none\n"
                  "--name leaves none of those selected by --cat\n"
                  "--under leaves none of those selected by the window, --grep and --max-depth\n"
                  "--grep leaves none of those selected by the window\n"
                  "none lies in the window; the trace lasts 9ms\n");
}

Test(notes, or_says_that_the_trace_has_nothing_of_the_kind) {
    expect_output("traceseek-generate prox stats --events 100; traceseek top stats --at 0 2>&1",
                  "traceseek: no span or sample is selected: the trace has none\n");
}

Test(notes, filters_share_the_blame_where_a_few_blocks_do_not_tell) {
    expect_output("traceseek-generate easy_mixed long.prof --events 100k;"
                  "traceseek query long.prof --under nothing 2>&1;"
                  "awk 'BEGIN { print \"[\"; for (i = 0; i < 40000; i++) printf"
                  " \"{\\\"ph\\\":\\\"X\\\",\\\"name\\\":\\\"a\\\",\\\"ts\\\":%d,\\\"dur\\\":1},\","
                  " i; print \"]\" }' >flat.json;"
                  "traceseek query flat.json --min-dur 2us --under b 2>&1",
                  "traceseek: no event is selected: --under leaves none\n"
                  "traceseek: no event is selected: --min-dur and --under together leave none\n");
}

Test(notes, batch_spends_nothing_on_empty_answers) {
    expect_output("echo query --min-dur 1h | traceseek batch game.prof 2>&1", "{\"done\":0}\n");
}

Test(notes, an_unknown_category_gets_the_nearest) {
    expect_output(TRACE "why query --cat kernel --count | grep -v ^0;"
                        "why query --cat gpu --cat cpu-op --count | grep -v ^1",
                  "no event has the category \"kernel\"; did you mean \"Kernel\"?\n"
                  "no event has the category \"cpu-op\"; did you mean \"cpu_op\"?\n");
}

Test(notes, the_window_of_during_is_readable_and_exact) {
    expect_output(TRACE "why query --during gemm --count | grep -o 'from .*';"
                        "why query --during step --count --absolute | grep -o 'from .*'",
                  "from 1.50025ms for 20us\nfrom @0ns for 9ms\n");
}

Test(notes, a_condition_on_args_can_be_to_blame) {
    expect_output(TRACE "why query --cat gpu --arg stream=8",
                  "--arg leaves none of those selected by --cat\n");
}

Test(notes, grouping_by_an_unknown_arg_gets_the_nearest_key) {
    expect_output(TRACE "why top --by arg:strem --format csv | grep -o 'did you.*'",
                  "did you mean \"stream\"?\n");
}

Test(notes, follow_says_when_it_finds_no_launches) {
    expect_output(TRACE "why query --follow --to 1ms --count | sort",
                  "--follow found no launches of GPU work, so events are selected by when they "
                  "ran\n2\n");
}

Test(notes, traces_that_lie_apart_matter_only_to_questions_with_a_time_axis) {
    expect_output(
        TRACE "echo '[{\"ph\":\"X\",\"name\":\"step\",\"ts\":50000,\"dur\":1}]' >late.json;"
              "for line in index info names top 'top --during step' 'query --count' query"
              " 'query --align start' 'top --to 1ms' 'counters --every 1ms' 'plot -o -'"
              " 'slice -o -'; do why $line late.json >out;"
              " if grep -q 'ranges do not meet; .*--align start' out; then echo $line; fi; done",
        "query\ntop --to 1ms\ncounters --every 1ms\nplot -o -\nslice -o -\n");
    expect_output("source \"$SOURCE/tests/tools/cli/serve.sh\"; serve t.json late.json 2>err;"
                  "ask ask info >out; grep -c 'ranges do not meet' err",
                  "1\n");
}
