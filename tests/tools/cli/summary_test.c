/* summary: its figures on traces whose figures are known, and the commands that it suggests. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(summary);

/* `span NAME CAT PID START DUR [ARGS]` prints a record; times are in microseconds. */
#define SPAN                                                                                       \
    "span() { printf '{\"ph\":\"X\",\"name\":\"%s\",\"cat\":\"%s\",\"pid\":%s,\"tid\":\"%s\","     \
    "\"ts\":%s,\"dur\":%s,\"args\":{%s}}' \"$1\" $2 $3 \"${1::1}\" $4 $5 \"${6-}\"; };"            \
    "section() { sed -n \"/^$1/,/^[A-Z]/{/^ /p}\" | tr -cd ' -~\\n' | tr -s ' '; };"

Test(summary, steps_and_gpus_have_their_figures) {
    expect_output(SPAN "{ span ProfilerStep#1 user_annotation 9 0 100;"
                       " span ProfilerStep#2 user_annotation 9 100 600;"
                       " span ProfilerStep#3 user_annotation 9 700 300;"
                       " span gemm kernel 0 100 200; span ncclKernel kernel 0 250 200; } > t.json;"
                       "traceseek t.json | section Steps; traceseek t.json | section GPU",
                  " 3 steps: mean 333.333us, shortest 100.000us, median 300.000us\n"
                  " the longest takes 600.000us, at 100.000us: ProfilerStep#2\n"
                  " 350.000us 35.0% busy with kernels: GPU 0\n"
                  " 200.000us of communication; other kernels ran during 25.0% of it\n");
}

Test(summary, a_compile_shows_its_headers_and_a_job_its_late_rank) {
    expect_output(SPAN
                  "{ span Source c 1 0 50 '\"detail\":\"a.h\"';"
                  " span Source c 1 60 70 '\"detail\":\"b.h\"'; } > c.json;"
                  "traceseek c.json | section 'Costliest headers';"
                  "for rank in 0 1 2; do span MPI_Barrier c $rank 0 $((9 + rank % 2 * 20 - rank));"
                  " done > m.json; traceseek m.json | section 'Ranks in MPI'",
                  " 70.000us b.h\n 50.000us a.h\n 28.000us rank 1 waits longest\n"
                  " 7.000us rank 2 waits least, so it may be the one that is late\n");
}

Test(summary, every_format_fits_a_screen_and_its_commands_run_as_pasted) {
    expect_output(
        "for shape in easy kineto hpctoolkit prox symbian_gfc perf perfetto_android; do"
        " trace=\"it's \\$a $shape\"$'\\t'; traceseek-generate $shape \"$trace\" --events 9k;"
        " traceseek \"$trace\" -q --index-dir 'an index' > screen;"
        " [ $(wc -l <screen) -le 32 ]; grep -c '^  traceseek ' screen;"
        " sed '1,/^Try next/d; /traceseek serve/d' screen | bash -e >/dev/null; done | uniq",
        "3\n");
}

Test(summary, many_traces_are_named_by_a_glob_only_if_that_finds_no_other) {
    expect_output(SPAN "for i in 1 2 3 4 5; do span f c 1 0 5 > r$i.json; done;"
                       "for last in 5 4; do traceseek r[1-$last].json --index-dir i |"
                       " grep -o 'traceseek top.*json'; done",
                  "traceseek top r*.json\ntraceseek top r1.json r2.json r3.json r4.json\n");
}

Test(summary, a_name_stays_text) {
    expect_output(SPAN "span 'x\\u001b[2J\\n' c 1 0 5 > t.json; traceseek t.json | section Most",
                  " 5.000us 100.0% x\\x1b[2J\\n\n");
}

Test(summary, a_trace_may_stand_for_the_command_but_a_mistyped_command_may_not) {
    expect_output("cp game.prof game; traceseek game | cmp - <(traceseek summary game);"
                  "traceseek - <game | grep -c 'traceseek [a-z]* TRACE'",
                  "3\n");
    expect_failure("traceseek sumary game.prof", 2, "did you mean 'summary'");
    expect_failure("traceseek game.prof top", 2, "traceseek top game.prof");
    expect_failure("traceseek missing.json", 1, "missing.json");
}

Test(summary, batch_and_serve_give_its_lines_as_json) {
    expect_output("traceseek game.prof --format jsonl > lines; grep -c '\"command\":' lines;"
                  "traceseek batch game.prof <<<summary | head -n -1 | cmp - lines;"
                  "source \"$SOURCE/tests/tools/cli/serve.sh\"; serve game.prof;"
                  "ask ask summary | cmp - lines",
                  "3\n");
}

Test(summary, what_a_reader_calls_idle_has_no_self_time) {
    expect_output(SPAN "{ span work sample 1 0 5; span cpu_idle sample,idle 0 0 90; } >t.json;"
                       "traceseek t.json | section Most; traceseek t.json | section Busiest",
                  " 5.000us 100.0% work\n 5.000us 5.6% w [1/w]\n");
}
