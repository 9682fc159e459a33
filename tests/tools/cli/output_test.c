#include "tests/tools/cli/shell.h"

SHELL_SUITE(output);

Test(output, a_file_holds_what_standard_output_would) {
    expect_output(
        "list() { traceseek query game.prof --format csv \"$@\"; }; list >right;"
        "list -o plain; cmp plain right; list -o packed.gz; gzip -dc packed.gz | cmp - right;"
        "list -o - | cmp - right; list -o >(cat) | cmp - right; list -o /dev/null",
        "");
}

Test(output, a_replaced_file_keeps_its_mode_and_its_links) {
    expect_output(
        "echo old >real; chmod 640 real; ln -s real link; umask 022;"
        "for to in link new; do traceseek query game.prof --name ThreadMain --count -o $to;"
        "done; cat real; stat -c '%a %F' real link new",
        "3\n640 regular file\n777 symbolic link\n644 regular file\n");
}

Test(output, an_input_is_never_overwritten) {
    expect_output(
        "cp game.prof copy; ln game.prof hard; ln -s game.prof soft; echo game.prof >list;"
        "mkdir -p folder/deep; echo x >folder/deep/part; ln folder/deep/part outside;"
        "echo x >symbols",
        "");
    static const char *const attempts[] = {
        "traceseek tracks game.prof -o ./game.prof",
        "traceseek tracks game.prof -o hard",
        "traceseek tracks game.prof -o soft",
        "traceseek tracks soft -o game.prof",
        "traceseek tracks --files-from list -o game.prof",
        "traceseek tracks --files-from list -o list",
        "traceseek tracks folder -o folder/deep/part",
        "traceseek tracks folder -o outside",
        "traceseek tracks game.prof --opt symbols=symbols -o symbols",
        "traceseek batch game.prof -o list <list",
    };
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++)
        expect_failure(attempts[i], 2, "will not write to");
    expect_output("cmp game.prof copy; cat list symbols outside", "game.prof\nx\nx\n");
}

Test(output, a_failure_leaves_the_old_file_and_nothing_else) {
    expect_output("echo old >out; traceseek index game.prof >/dev/null", "");
    expect_failure("traceseek query game.prof --track none -o out", 1, "none");
    expect_failure("ulimit -f 8; traceseek query game.prof -o out", 1, "File too large");
    expect_failure("traceseek query game.prof -o absent/out", 1, "cannot write absent/out");
    expect_output("cat out; ls -A | grep -v tseek", "old\ngame.prof\nout\n");
}

Test(output, a_full_disk_is_an_error) {
    expect_failure("traceseek query game.prof --count >/dev/full", 1, "No space left");
    expect_failure("traceseek --help >/dev/full", 1, "No space left");
}

Test(output, a_closed_pipe_ends_the_run_quietly) {
    expect_output("traceseek query game.prof --format csv 2>err | head -c 5; cat err", "start");
}

Test(output, an_interrupted_run_leaves_nothing) {
    expect_output("set -m; mkfifo in; for signal in INT TERM HUP; do"
                  " env --default-signal traceseek batch game.prof -o out <in & exec 3>in;"
                  " until test -e game.prof.tseek; do sleep 0.01; done;"
                  " trap : INT; kill -$signal $!; wait $! || echo $?; exec 3>&-; rm *.tseek; done;"
                  "ls -A | grep -v 'tseek$\\|lock$'",
                  "130\n143\n129\ngame.prof\nin\n");
}
