/* Builds of one trace may differ in their bytes, but never in what they answer. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(rebuild);

#define OTHER_LZ4                                                                                  \
    "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" TOOLS_BUILD_DIR "/libother_lz4.so "

Test(rebuild, verify_accepts_an_index_from_another_release_of_lz4) {
    expect_output("traceseek-generate kineto t.json --events 20k; gzip -1k t.json;"
                  "for trace in t.json t.json.gz; do"
                  " traceseek index $trace -q >out; usual=$(stat -c%s $trace.tseek);" OTHER_LZ4
                  " traceseek index $trace -q --force >out;"
                  " (($(stat -c%s $trace.tseek) > usual + 1000)) && echo differs;"
                  " traceseek verify $trace -q >out && echo verified; done",
                  "differs\nverified\ndiffers\nverified\n");
}

/* Tracks get their ids as threads meet them. Writing the tracks in the opposite order gives them
 * other ids for certain. */
Test(rebuild, a_picture_does_not_depend_on_the_ids_of_tracks) {
    expect_output(
        "write() { mkdir $1; awk -v tids=\"$2\" 'BEGIN { print \"[\"; count = split(tids, tid);"
        " for (t = 1; t <= count; t++) { x = tid[t]; ts = 0;"
        "  for (i = 0; i < 20000 + 3000 * tid[t]; i++) { x = (75 * x + 74) % 65537; dur = 1 + x % "
        "9;"
        "   printf "
        "\"{\\\"ph\\\":\\\"X\\\",\\\"pid\\\":1,\\\"tid\\\":%d,\\\"ts\\\":%d,\\\"dur\\\":%d,"
        "\\\"name\\\":\\\"f%d\\\"},\\n\", tid[t], ts, dur, x % 5; ts += dur } }"
        " print \"]\" }' >$1/t.json; (cd $1; traceseek plot t.json -q --threads 1 -o t.svg); };"
        "write forth '1 2 3 4 5 6'; write back '6 5 4 3 2 1'; cmp forth/t.svg back/t.svg; echo $?",
        "0\n");
}

/* These readers declare tracks, processes or frames on several threads. */
Test(rebuild, verify_accepts_an_index_that_other_threads_built) {
    expect_output("for shape in kineto perf perfetto_android; do"
                  " traceseek-generate $shape $shape --events 200k; for threads in 2 8; do"
                  " traceseek index $shape -q --force --threads $threads >out;"
                  " traceseek verify $shape -q --threads 2 >out && echo sound; done; done | wc -l",
                  "6\n");
}
