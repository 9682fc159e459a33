/* The options of `slice`, and how the command reports on a slice that it reads. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(slicing);

#define TRACE                                                                                      \
    "echo '{\"file_info\":[\"SECRET\"],\"traceEvents\":[{\"ph\":\"i\",\"ts\":-3}]}' > a.json;"

Test(slicing, metadata_is_withheld_with_a_note_unless_it_is_asked_for) {
    expect_output(TRACE "for flag in '' --keep-metadata; do"
                        " traceseek slice a.json --kind instant $flag -o - 2>&1 |"
                        " grep -oE 'SECRET|selection: file_info'; done",
                  "selection: file_info\nSECRET\n");
}

Test(slicing, the_clock_is_shifted_unless_it_is_to_be_kept) {
    expect_output(TRACE "for flag in '' --keep-clock; do"
                        " traceseek slice a.json $flag -o - | grep -o '\"ts\":[-0-9]*'; done",
                  "\"ts\":0\n\"ts\":-3\n");
}

Test(slicing, a_slice_of_a_damaged_capture_is_damaged) {
    expect_failure("head -c 30000 game.prof > cut.prof; traceseek slice cut.prof -o a.json 2>log;"
                   "traceseek query a.json --strict --count",
                   1, "cut from the damaged trace cut.prof: ");
}

Test(slicing, every_thread_adds_the_shift_back) {
    expect_output("seq -f '{\"ph\":\"i\",\"ts\":%.0f}' -50000 50000 > a.json;"
                  "traceseek slice a.json -o b.json; for trace in a.json b.json; do"
                  " traceseek query $trace --threads 4 --absolute --format csv | cksum; done |"
                  " uniq | wc -l",
                  "1\n");
}

Test(slicing, time_off_the_cpu_is_no_work_in_a_slice) {
    expect_output("cp \"$SOURCE/tests/fixtures/easy-profiler/v1.3.0-values.prof\" a.prof;"
                  "traceseek slice a.prof -o a.json; for trace in a.prof a.json; do"
                  " traceseek top $trace -q --limit 0 --columns name,self --format csv | cksum;"
                  "done | uniq | wc -l; traceseek top a.json --cat switch --columns name,self"
                  " --format csv | grep ^sh,",
                  "1\nsh,5056402\n");
}

Test(slicing, a_slice_is_the_same_whichever_threads_built_the_index) {
    expect_output("traceseek-generate perfetto_android phone.pftrace --events 100k;"
                  "for threads in 1 3 4 5; do"
                  " traceseek index phone.pftrace -q --force --threads $threads >/dev/null;"
                  " traceseek slice phone.pftrace -q --from 200ms --for 1us -o cut$threads.json;"
                  " cmp cut1.json cut$threads.json; done;"
                  "test $(grep -c '\"ph\":\"C\"' cut1.json) -gt 20 && echo has counters",
                  "has counters\n");
}
