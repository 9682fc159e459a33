/* `traceseek bench`: its measures, and what it leaves alone. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(bench);

Test(bench, gives_every_measure_and_leaves_no_index, .disabled = SANITIZED) {
    expect_output(
        "echo old > out; traceseek bench game.prof --threads 2 --index-dir scratch "
        "--format jsonl -o out; sed -E 's/..measure.:.([^\"]*)...threads.:(.).*/\\1 \\2/' out;"
        "grep -c events_per_second out; grep -c '\"cpu_seconds\"' out; "
        "grep -c look_ups_per_second out; grep -c serial_share out; ls . scratch",
        "plain sum 1\nplain sum 2\nindex 1\nindex 2\ndecode 1\ndecode 2\n"
        "deliver 1\ndeliver 2\nserial part 1\nbulk look-ups 1\nbulk look-ups 2\n"
        "shared look-ups 1\nshared look-ups 2\nlook-up by time 1\nlook-up by track 1\n"
        "look-up by name 1\nlook-up nearby 1\n"
        "6\n17\n4\n1\n.:\ngame.prof\nout\nscratch\n\nscratch:\n");
}

Test(bench, takes_only_the_measures_that_are_named) {
    expect_output("TMPDIR=. traceseek bench game.prof --threads 1 --cold --measure deliver "
                  "--measure 'look-up by name' --format jsonl | cut -d '\"' -f 4; ls",
                  "deliver\nlook-up by name\ngame.prof\n");
    expect_failure("traceseek bench game.prof --measure decod", 2, "did you mean 'decode'");
}

Test(bench, leaves_the_users_index_as_it_was) {
    expect_output("traceseek index -q game.prof >/dev/null; was=$(stat -c '%i %y' *.tseek); "
                  "TMPDIR=. traceseek bench game.prof --threads 1 --measure index --measure decode "
                  "| grep -c '^decode  *1 '; "
                  "[[ $was == $(stat -c '%i %y' *.tseek) ]] && ls",
                  "1\ngame.prof\ngame.prof.tseek\n");
}

Test(bench, takes_the_options_of_every_command) {
    expect_output("traceseek bench game.prof --threads 1 --index-dir new/deep "
                  "--measure decode --stats 2>&1 >out |"
                  "grep -cE '^.\"blocks_decoded\":([0-9]+),\"blocks\":\\1,'",
                  "1\n");
}

Test(bench, takes_one_trace) {
    expect_failure("traceseek bench game.prof game.prof", 2, "one trace");
    expect_failure("TMPDIR=. traceseek bench absent.prof", 1, "absent.prof");
}
