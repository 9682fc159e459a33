#include "tests/tools/cli/shell.h"

SHELL_SUITE(bench);

Test(bench, gives_every_measure_and_leaves_no_index) {
    expect_output("echo old > out; traceseek bench game.prof --threads 2 --index-dir scratch "
                  "--format jsonl -o out; cut -d, -f1,2 out; grep -c events_per_second out; "
                  "ls . scratch",
                  "{\"measure\":\"plain sum\",\"threads\":1\n"
                  "{\"measure\":\"plain sum\",\"threads\":2\n"
                  "{\"measure\":\"index\",\"threads\":1\n"
                  "{\"measure\":\"index\",\"threads\":2\n"
                  "{\"measure\":\"decode\",\"threads\":1\n"
                  "{\"measure\":\"decode\",\"threads\":2\n"
                  "{\"measure\":\"look-up by time\",\"threads\":1\n"
                  "{\"measure\":\"look-up by track\",\"threads\":1\n"
                  "{\"measure\":\"look-up by name\",\"threads\":1\n"
                  "4\n.:\ngame.prof\nout\nscratch\n\nscratch:\n");
}

Test(bench, leaves_the_users_index_as_it_was) {
    expect_output("traceseek index -q game.prof >/dev/null; was=$(stat -c '%i %y' *.tseek); "
                  "TMPDIR=. traceseek bench game.prof --threads 1 | grep -c '^decode  *1 '; "
                  "[[ $was == $(stat -c '%i %y' *.tseek) ]] && ls",
                  "1\ngame.prof\ngame.prof.tseek\n");
}

Test(bench, takes_the_options_of_every_command) {
    expect_output("traceseek bench game.prof --threads 1 --index-dir new/deep --stats 2>&1 >out |"
                  "grep -cE '^.\"blocks_decoded\":([0-9]+),\"blocks\":\\1,'",
                  "1\n");
}

Test(bench, takes_one_trace) {
    expect_failure("traceseek bench game.prof game.prof", 2, "one trace");
    expect_failure("TMPDIR=. traceseek bench absent.prof", 1, "absent.prof");
}
