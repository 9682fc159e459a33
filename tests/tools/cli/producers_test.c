/* The answers that depend on knowing how producers write JSON: summary spans, nesting, pairing,
 * async spans, processes and origins. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(producers);

/* `span NAME TS DUR [MEMBERS]` and `record PHASE NAME TS [MEMBERS]` print a record, in which '
 * stands for ". `save [MEMBERS]` makes t.json of them. `show COLUMNS VERB...` prints columns of an
 * answer. */
#define TOOLS                                                                                      \
    "record() { echo \"{'ph':'$1','name':'$2','ts':$3${4:+,$4}},\"; };"                            \
    "span() { record X \"$1\" $2 \"'dur':$3${4:+,$4}\"; };"                                        \
    "save() { echo \"{'traceEvents':[$(cat){}]${1:+,$1}}\" | tr \\' '\"' > t.json; };"             \
    "show() { traceseek $2 t.json \"${@:3}\" --format csv | tr -d '\\r' | awk -F, -v want=\"$1\" " \
    "'NR == 1 { n = split(want, w, \" \"); for (i = 1; i <= NF; i++) at[$i] = i; next }"           \
    " { for (i = 1; i <= n; i++) printf \"%s%s\", $at[w[i]], i < n ? \" \" : \"\\n\" }'; };"

#define CLANG "\"'beginningOfTime':1\""

Test(producers, copies_of_time_are_added_up_only_when_asked_for) {
    expect_output(TOOLS "for cat in gpu_user_annotation 'critical path component' nvtx-kernel; do"
                        " { span work 0 10; span work 0 90 \"'tid':7,'cat':'$cat'\"; } | save;"
                        " show 'count total' top; show total top --cat \"$cat\"; done",
                  "1 10000\n90000\n1 10000\n90000\n1 10000\n90000\n");
}

Test(producers, kinetos_span_over_the_trace_is_known_by_its_pid) {
    expect_output(
        TOOLS
        "{ span a 0 9 \"'cat':'Trace','pid':'Spans'\"; span b 0 8 \"'cat':'Trace','pid':'Traces'\";"
        " span c 0 7 \"'cat':'Trace','pid':1\"; } | save; show name top; show name query",
        "c\nc\na\nb\n");
}

Test(producers, clangs_totals_are_those_alone_on_a_thread_of_its_file) {
    expect_output(TOOLS "all() { span 'Total A' 0 9 \"'tid':1\"; span 'Total B' 0 8; span c 8 1; };"
                        "all | save " CLANG "; show name top; show total top --name 'Total A';"
                        "all | save; show name top",
                  "Total B\nc\n9000\nTotal A\nTotal B\nc\n");
}

Test(producers, during_takes_a_copy_only_on_its_track) {
    expect_output(TOOLS "{ span step 0 20 \"'tid':7,'cat':'gpu_user_annotation'\"; span step 30 10;"
                        " record i early 5; record i late 35; } | save;"
                        "show name query --kind instant --during step;"
                        "show name query --kind instant --during step --on 0/7",
                  "late\nearly\n");
}

Test(producers, a_child_may_overrun_its_parent_by_rounding) {
    expect_output(TOOLS "for times in '1 9.001' '1 10' '1 9.002' '1.5 9.5' '9 2'; do"
                        " { span parent 0 10; span child $times; } | save;"
                        " show 'depth dur' query --name child; done",
                  "1 9001\n1 10000\n0 9002\n0 9500\n0 2000\n");
}

Test(producers, a_span_whose_end_is_lost_ends_with_the_one_around_it) {
    expect_output(TOOLS "{ record B frame 0; record B lost 2; record E frame 10; record B next 20;"
                        " record E next 30; } | save; show 'name dur depth' query",
                  "frame 10000 0\nlost 8000 1\nnext 10000 0\n");
}

Test(producers, top_says_how_much_of_its_time_is_in_unfinished_spans) {
    expect_output(
        TOOLS
        "{ span done 0 75; record B open 75; record i end 100; } | save;"
        "traceseek top t.json 2>&1 >/dev/null | grep -v 'byte [0-9]' | grep -c '25.*unfinished'",
        "1\n");
}

Test(producers, clangs_async_source_spans_belong_to_their_thread) {
    expect_output(TOOLS "pair() { record b Source $1 \"'id':0\"; record e Source $2 \"'id':0\"; };"
                        "{ pair 2 4; pair 4 8; pair 1 8; span Frontend 0 10; } | save " CLANG ";"
                        "show 'track dur depth' query",
                  "0/0 10000 0\n0/0 7000 1\n0/0 2000 2\n0/0 4000 2\n");
}

Test(producers, of_equal_spans_written_as_they_end_the_later_is_outside) {
    expect_output(TOOLS
                  "{ span first 1 5; span second 1 5; span main 0 9; } | save; show name query;"
                  "{ span main 0 9; span first 1 5; span second 1 5; } | save; show name query",
                  "main\nsecond\nfirst\nmain\nfirst\nsecond\n");
}

Test(producers, pairs_written_together_keep_their_lengths_in_any_order) {
    expect_output(TOOLS "{ record B b 20; record E '' 50; record B a 0; record E '' 25; } | save;"
                        "show 'name dur' query",
                  "a 25000\nb 30000\n");
}

#define ASYNC_SPANS                                                                                \
    "async() { record b request 0 \"'id':1\"; record b parse 10 \"'id':1\"; record b other 20 "    \
    "\"'id':2\";"                                                                                  \
    " record e other 25 \"'id':2\"; record e parse 90 \"'id':1\"; record e request 100 "           \
    "\"'id':1\"; };"

Test(producers, async_spans_of_one_id_nest) {
    expect_output(TOOLS ASYNC_SPANS "async | save; show 'name depth' query; show 'name self' top",
                  "request 0\nparse 1\nother 0\nparse 80000\nrequest 20000\nother 5000\n");
}

Test(producers, async_spans_beside_others_are_added_up_when_asked_for) {
    expect_output(TOOLS ASYNC_SPANS "{ async; span work 0 1; } | save; show name top;"
                                    "show total top --name parse; show name top --async",
                  "work\n80000\nparse\nrequest\nother\nwork\n");
}

Test(producers, an_async_end_prefers_a_begin_of_its_own_process) {
    expect_output(TOOLS
                  "{ record b a 0 \"'id':1,'pid':1\"; record b a 1 \"'id':1,'pid':2\";"
                  " record e a 3 \"'id':1,'pid':1\"; record e a 9 \"'id':1,'pid':2\"; } | save;"
                  "show 'dur depth' query",
                  "3000 0\n8000 0\n");
}

Test(producers, a_name_filter_changes_no_figure_of_a_row_of_samples) {
    expect_output(TOOLS "{ record P s 0 \"'stack':['a']\"; record P s 1 \"'stack':['a','b']\";"
                        " record P s 4 \"'stack':['c']\"; } | save;"
                        "show 'name total self' top | grep ^a; show 'name total self' top --name a",
                  "a 4000 1000\na 4000 1000\n");
    expect_output("cp -r \"$SOURCE/tests/compat/traces/ranks\" .;"
                  "for filter in '' '--name compute_forces'; do traceseek top ranks $filter"
                  " --format csv | grep ^compute_forces | cut -d, -f2-4; done",
                  "5,13972000,4928000\n5,13972000,4928000\n");
}

Test(producers, tracks_belong_to_their_processes) {
    expect_output(TOOLS "{ span a 0 1 \"'pid':1,'tid':5\"; span a 0 1 \"'pid':2\";"
                        " record M process_name 0 \"'pid':1,'args':{'name':'worker'}\"; } | save;"
                        "show 'track process process_name' tracks",
                  "1/5 1 worker\n2/2 2 \n");
}

Test(producers, sort_indexes_order_the_picture) {
    expect_output(TOOLS
                  "thread() { span a 0 1 \"'pid':$1,'tid':$2\"; record M thread_name 0 "
                  "\"'pid':$1,'tid':$2,'args':{'name':'lane$2'}\"; };"
                  "{ thread 1 1; thread 1 2; thread 3 3; record M thread_sort_index 0 "
                  "\"'pid':1,'tid':1,'args':{'sort_index':'4'}\";"
                  " record M process_sort_index 0 \"'pid':3,'args':{'sort_index':-1}\"; } | save;"
                  "traceseek plot t.json -o t.svg; grep -o 'lane[0-9]' t.svg | awk '!seen[$0]++'",
                  "lane3\nlane2\nlane1\n");
}

Test(producers, viztracers_origin_lines_it_up_with_pytorch) {
    expect_output(TOOLS
                  "span op 0 1 | save \"'baseTimeNanoseconds':7000\"; mv t.json torch.json;"
                  "span call 1 9 | save \"'viztracer_metadata':{'baseTimeNanoseconds':2000}\";"
                  "show 'name start' query torch.json",
                  "call 0\nop 4000\n");
}

Test(producers, a_counter_with_an_empty_key_has_just_its_name) {
    expect_output(TOOLS "record C busy 0 \"'args':{'':3}\" | save; show 'name value' query",
                  "busy 3\n");
}
