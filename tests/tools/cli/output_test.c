/* `-o`: what it writes, and what it never replaces. */
#include "tests/tools/cli/shell.h"

#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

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
        "traceseek-generate hpctoolkit folder --events 2k; ln folder/meta.db outside;"
        "echo HPCTOOLKITctxt >folder/cct.db; cp -r folder folder.copy;"
        "echo x >symbols",
        "");
    static const char *const attempts[] = {
        "traceseek tracks game.prof -o ./game.prof",
        "traceseek tracks game.prof -o hard",
        "traceseek tracks game.prof -o soft",
        "traceseek tracks soft -o game.prof",
        "traceseek tracks --files-from list -o game.prof",
        "traceseek tracks --files-from list -o list",
        "traceseek tracks folder -o folder/cct.db",
        "traceseek tracks folder/meta.db -o folder/trace.db",
        "traceseek tracks folder -o folder/traceseek.tseek",
        "traceseek tracks folder -o outside",
        "traceseek tracks game.prof --opt symbols=symbols -o symbols",
        "traceseek batch game.prof -o list <list",
    };
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++) {
        char forced[256];
        snprintf(forced, sizeof forced, "%s --force", attempts[i]);
        expect_failure(attempts[i], 2, "will not write to");
        expect_failure(forced, 2, "it is an input");
    }
    expect_output("cmp game.prof copy; diff -r -x '*.tseek' folder folder.copy; cat list symbols",
                  "game.prof\nx\n");
}

Test(output, a_trace_is_replaced_only_by_force) {
    expect_output(
        "mkdir t; cp -r \"$SOURCE\"/tests/compat/traces/* t; cd t; mv ranks/* .; rmdir ranks;"
        "gzip -k game.prof; head -c 60 game.prof >cut.prof; head -c 30 job.json.gz >cut.gz;"
        "echo '[{\"name\":\"a\",\"ph\":\"X\",\"ts' >list; tr -d '[' <list >lines;"
        "{ printf '\\xef\\xbb\\xbf'; cat job.json; } >marked; iconv -f L1 -t UTF-16 job.json >wide;"
        "printf '{\"big\":\"%03000000d\",\"traceEvents\":[]}' 0 >late; gzip -k late;"
        "printf '\\x28\\xb5\\x2f\\xfd...' >zstd; tar cf tar job.json; gzip <job.json.gz >twice;"
        "cp -r . ../before; for file in *; do"
        " traceseek top ../game.prof -o $file 2>../err && echo $file; grep -q -e --force ../err;"
        " traceseek slice ../game.prof -o $file 2>../err && echo $file; done;"
        "diff -r . ../before; test ! -e ../game.prof.tseek;"
        "traceseek query ../game.prof --name ThreadMain --count --force -o job.json; cat job.json",
        "3\n");
}

Test(output, only_a_slice_replaces_a_slice) {
    expect_output("cut() { traceseek slice game.prof --to 1ms -qo $1; }; cut a.json; cut a.gz;"
                  "sed 's/^{\"traceseek\":/{\\r\\n  \"traceseek\" : /' a.json >b.json;"
                  "for file in a.json a.gz b.json; do cut $file; done; cmp a.json b.json;"
                  "echo '{\"x\":{\"traceseek\":{}},\"traceEvents\":[]}' >other.json",
                  "");
    expect_failure("traceseek top game.prof -o a.gz", 2, "it is a slice");
    expect_failure("traceseek slice game.prof -o other.json", 2, "it is a trace");
}

Test(output, our_own_answers_are_replaced_with_no_flag) {
    expect_output(
        "echo '[{\"ph\":\"X\",\"name\":\"[\\\"ph\\\":\",\"ts\":1,\"dur\":2,"
        "\"args\":{\"ph\":1,\"traceEvents\":[],\"traceseek\":{}}}]' >odd.json;"
        "traceseek-generate hpctoolkit db --events 2k; for trace in odd.json db; do"
        " for to in db/out out.gz; do for line in 'query --args --format '{table,jsonl,csv,tree}"
        " 'top --by stack --format folded' 'info --format jsonl' plot info; do"
        " traceseek $line $trace -qo $to; done; done; done",
        "");
}

Test(output, a_link_to_nothing_yet_is_followed) {
    expect_output("mkdir sub; ln -s real sub/link;"
                  "traceseek query game.prof --name ThreadMain --count -o sub/link; cat sub/real",
                  "3\n");
}

Test(output, a_replaced_file_keeps_its_group) {
    if (geteuid() != 0)
        cr_skip_test("only root is sure of a second group");
    expect_output("echo old >out; chown 12:34 out; chmod 660 out;"
                  "traceseek info game.prof -o out; stat -c '%u %g %a' out",
                  "12 34 660\n");
}

Test(output, a_default_acl_applies_to_a_new_file_and_not_to_a_replaced_one) {
    expect_output("mkdir team; echo old >team/old; chmod 640 team/old", "");
    /* The kernel's form of u::rw,u:12:rw,g::r,m::rw,o::- */
    static const char acl[] = "\2\0\0\0\1\0\6\0\377\377\377\377\2\0\6\0\14\0\0\0"
                              "\4\0\4\0\377\377\377\377\20\0\6\0\377\377\377\377"
                              "\40\0\0\0\377\377\377\377";
    if (setxattr("team", "system.posix_acl_default", acl, sizeof acl - 1, 0) != 0)
        cr_skip_test("this file system has no ACLs");
    expect_output("umask 022; cd team; : >shell; for to in new new old; do"
                  " traceseek info ../game.prof -o $to; done; stat -c %a shell new old",
                  "660\n660\n640\n");
    cr_expect_eq(getxattr("team/new", "system.posix_acl_access", NULL, 0), (ssize_t)sizeof acl - 1);
    cr_expect_lt(getxattr("team/old", "system.posix_acl_access", NULL, 0), 0);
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
