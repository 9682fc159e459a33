/* `busy`, `gaps`, `histogram` and steps, on traces small enough to work out by hand. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(busy);

/* In microseconds: two steps on thread 1, with kernels on threads 2 and 3. */
#define JOB                                                                                        \
    "span() { echo \"{'ph':'X','pid':1,'tid':$1,'cat':'$2','name':'$3','ts':$4,'dur':$5},\"; }; "  \
    "{ echo [; span 1 cpu step 0 50; span 1 cpu wait 32 8; span 1 cpu step 50 50;"                 \
    " span 2 gpu gemm 10 10; span 3 gpu nccl 15 15; span 2 gpu gemm 40 20;"                        \
    " span 3 gpu nccl 90 0; echo '{}]'; } | tr \\' '\"' | sed 's/^{}]/]/' |"                       \
    " sed -z 's/,\\n]/]/' >job.json; "

Test(busy, time_in_several_events_counts_once) {
    expect_output(JOB "traceseek busy job.json --cat gpu --format csv; "
                      "traceseek busy job.json --name nccl --while '--cat gpu --exclude nccl'"
                      " --each '^step$' --columns nth,each_start,busy,overlap --format csv",
                  "busy,idle,share\n40000,60000,0.4\n"
                  "nth,each_start,busy,overlap\n1,0,15000,5000\n2,50000,0,0\n");
}

Test(busy, a_gap_names_its_neighbours_and_what_ran_meanwhile) {
    expect_output(
        JOB "traceseek gaps job.json --cat gpu --format csv; "
            "traceseek gaps job.json --cat gpu --from 20us --to 50us --columns meanwhile"
            " --while '--name wait' --format jsonl",
        "start,dur,before,after\n60000,40000,gemm,\n0,10000,,gemm\n30000,10000,nccl,gemm\n"
        "{\"meanwhile\":[{\"name\":\"wait\",\"count\":1,\"total\":8000,\"self\":8000,"
        "\"max\":8000,\"sum\":8000,\"share\":1,\"mean\":8000}]}\n");
}

Test(busy, a_terminal_shows_the_names_of_what_ran_meanwhile) {
    expect_output(JOB "script -qec \"stty cols 100; traceseek gaps job.json --cat gpu --from 20us"
                      " --to 50us --while '--cat cpu'\" /dev/null </dev/null | grep -o 'wait.*us'",
                  "wait 8.000us, step 2.000us\n");
}

Test(busy, a_terminal_shows_quotes_in_those_names_as_they_are) {
    expect_output(
        JOB
        "sed -i 's/wait/w\\\\\"t/' job.json; script -qec \"stty cols 100; traceseek gaps job.json"
        " --cat gpu --from 20us --to 50us --while '--cat cpu'\" /dev/null </dev/null"
        " | grep -o 'w[^h]*t 8'",
        "w\"t 8\n");
}

Test(busy, both_selections_and_each_see_rewritten_names) {
    expect_output(JOB "traceseek busy job.json --rename 'gemm|nccl=>work' --rename 'step=>frame'"
                      " --name work --while '--name work --track 1/3' --each frame --by name"
                      " --columns each,name,busy,overlap --format csv",
                  "each,name,busy,overlap\nframe,work,30000,15000\nframe,work,10000,0\n");
}

Test(busy, idle_samples_go_by_their_original_names) {
    expect_output("echo '{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},"
                  "\"children\":[2,3]},{\"id\":2,\"callFrame\":{\"functionName\":\"(idle)\"}},"
                  "{\"id\":3,\"callFrame\":{\"functionName\":\"f\"}}],\"startTime\":0,"
                  "\"endTime\":30,\"samples\":[3,2,3],\"timeDeltas\":[0,10,10]}' >v8.json; "
                  "for more in -q '--rename=.+=>x'; do"
                  " traceseek gaps v8.json \"$more\" --columns start,dur --format csv; done",
                  "start,dur\n10000,10000\nstart,dur\n10000,10000\n");
}

Test(busy, a_span_over_the_whole_window_is_named) {
    expect_output("traceseek busy game.prof --from 1ms --for 1ms 2>&1 |"
                  " grep -c '\"ThreadMain\" covers the whole window'",
                  "1\n");
}

Test(busy, steps_beyond_memory_are_one_answer) {
    expect_output("ask() { traceseek busy game.prof --exclude ThreadMain --by track --limit 2"
                  " --each . --while '--grep Physics' --format csv -q \"$@\"; }; "
                  "ask >wanted; ask --memory 1M | cmp - wanted; tail -1 wanted | cut -d, -f1",
                  "19998\n");
}

Test(busy, top_gives_its_limit_for_each_interval) {
    expect_output(JOB "traceseek top job.json --cat gpu --every 45us --limit 1 -q"
                      " --columns start,name,self --format csv",
                  "start,name,self\n0,gemm,15000\n45000,gemm,15000\n90000,nccl,0\n");
}

Test(busy, close_durations_get_buckets_that_tell_them_apart) {
    expect_output("for dur in 16000.001 16000.004; do echo"
                  " '{\"ph\":\"X\",\"name\":\"f\",\"ts\":0,\"dur\":'$dur'}'; done | paste -sd, |"
                  " sed 's/.*/[&]/' >close.json; traceseek histogram close.json --format csv",
                  "from,to,count,total\n16000001,16000002,1,16000001\n16000002,16000003,0,0\n"
                  "16000003,16000004,0,0\n16000004,16000005,1,16000004\n");
}

Test(busy, bad_input_is_shown_the_right_form) {
    const char *form = "as in --while '--cat";
    expect_failure("traceseek busy game.prof --while kernel", 2, form);
    expect_failure("traceseek busy game.prof --while ''", 2, form);
    expect_failure("traceseek gaps game.prof --while '--name \"a'", 2, form);
    expect_failure("traceseek gaps game.prof --while '--limit 3'", 2, "--limit is not a filter");
    expect_failure("traceseek busy game.prof --while '--from 1s'", 2, "leave out --from");
    expect_failure("traceseek busy game.prof --follow", 2, "leave out --follow");
    expect_failure("traceseek busy game.prof --by stack", 2, "track, process, name or cat");
    expect_failure("traceseek busy game.prof --each a --every 1s", 2, "not both");
    expect_failure("traceseek top game.prof --each nothing", 1, "matches \"nothing\"");
    expect_failure("traceseek top game.prof --every 1ns", 1, "more than 1000000 intervals");
    expect_failure("traceseek busy game.prof --every 1ns", 1, "as in --every ");
}
