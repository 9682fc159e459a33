/* What the commands share: usage, exit status, warnings and flags. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(command);

Test(command, wrong_usage_exits_with_2) {
    expect_failure("traceseek", 2, "Commands:\n  summary ");
    expect_failure("traceseek tpo game.prof", 2, "did you mean 'top'?");
    expect_failure("traceseek --count game.prof", 2, "must come first");
    expect_failure("traceseek query", 2, "query needs a trace");
    expect_failure("traceseek info game.prof --at 1s", 2, "--at does not apply to info");
    expect_failure("traceseek query game.prof --grep '('", 2, "Try 'traceseek query --help'");
    expect_failure("traceseek query game.prof --grep 'a\\d+'", 2, "write [0-9]");
    expect_output("traceseek query game.prof --grep 'a\\\\d|[\\d]!' --count", "0\n");
    expect_failure("traceseek info game.prof --opt symbols=", 2, "KEY=VALUE");
    expect_failure("traceseek query game.prof --count --columns nonsense", 2,
                   "leave out --columns");
    expect_failure("traceseek slice game.prof", 2, "needs -o");
}

Test(command, count_can_be_added_to_a_sorted_listing) {
    expect_output("traceseek query game.prof --sort dur --count >sorted &&"
                  " traceseek query game.prof --count | cmp - sorted && echo same",
                  "same\n");
}

Test(command, what_cannot_be_answered_exits_with_1) {
    expect_failure("traceseek info game.prof absent.prof", 1, "absent.prof");
    expect_failure("tar czf a.tgz game.prof; traceseek info a.tgz", 1, "tar archive");
    expect_failure("traceseek query game.prof --track Mian --format csv", 1, "Main");
}

Test(command, options_may_follow_the_trace_in_any_environment) {
    expect_output("POSIXLY_CORRECT=1 traceseek query game.prof --name ThreadMain --count", "3\n");
    expect_output("POSIX_ME_HARDER=1 traceseek query game.prof --name ThreadMain --count", "3\n");
}

Test(command, verify_builds_nothing) {
    expect_failure("traceseek verify game.prof", 1, "game.prof");
    expect_output("ls; traceseek index game.prof | grep -o '3 tracks'; "
                  "traceseek verify game.prof --format csv | sed -n 1p",
                  "game.prof\n3 tracks\nevents,blocks\n");
}

Test(command, a_list_of_traces_is_read_as_editors_save_it) {
    expect_output("cp game.prof 'b é.prof'; printf '\\xef\\xbb\\xbfgame.prof\\r\\n\\r\\nb é.prof' |"
                  "traceseek tracks --files-from - --format csv | cut -d, -f1 | sort -u",
                  "b é.prof\ngame.prof\ntrace\n");
    expect_failure("printf 'g\\0a\\0' >list; traceseek info --files-from list", 1, "UTF-8");
}

Test(command, damage_is_a_warning_even_if_quiet_and_an_error_if_strict) {
    expect_output("truncate -s -1000 game.prof; traceseek tracks game.prof 2>&1 >/dev/null |"
                  "grep -o '^traceseek: warning' | uniq; traceseek tracks game.prof -q 2>&1 >out |"
                  "grep -o '^traceseek: warning' | uniq",
                  "traceseek: warning\ntraceseek: warning\n");
    expect_failure("traceseek tracks game.prof --strict", 1, "byte");
}

Test(command, a_window_may_have_no_length) {
    expect_output("for window in '--from 9us --to 9us' '--from 9us --for 0' '--to 9us --for 0'"
                  " '--for 0'; do traceseek query game.prof $window --count; done | uniq -c |"
                  " awk '{ print $1, ($2 > 0) }'",
                  "3 1\n1 0\n");
}

Test(command, a_count_is_the_same_in_every_format_of_batch_too) {
    expect_output("printf 'query --name ThreadMain --count --format %s\\n' table jsonl csv tree |"
                  "traceseek batch game.prof | sort -u",
                  "3\n{\"done\":1}\n");
}

Test(command, statistics_are_one_json_line) {
    expect_output("traceseek query game.prof --at 1ms --stats 2>&1 >out | tr -d '0-9'",
                  "{\"blocks_decoded\":,\"blocks\":,\"bytes_decoded\":,\"seconds\":.}\n");
}

Test(command, a_damaged_index_is_rebuilt_without_a_stray_row) {
    expect_output("ask() { traceseek query game.prof --name ThreadMain --format csv; }; ask >right;"
                  "size=$(stat -c %s game.prof.tseek); for eighth in 1 2 3 4 5 6 7; do "
                  "printf XXXX | dd of=game.prof.tseek bs=1 seek=$((size * eighth / 8)) "
                  "conv=notrunc status=none; ask | cmp - right; done",
                  "");
}

Test(command, batch_answers_each_line_and_survives_bad_ones) {
    expect_output("{ printf '\\xef\\xbb\\xbfquery --name ThreadMain --count\\r\\n\\n# note\\n';"
                  "printf 'nonsense\\nquery\\0\\n'; head -c 1100000 /dev/zero; echo;"
                  "printf 'query --name none'; } | traceseek batch game.prof",
                  "3\n{\"done\":1}\n{\"error\":\"no command 'nonsense'\"}\n"
                  "{\"error\":\"the line holds a NUL byte\"}\n"
                  "{\"error\":\"the line is longer than 1 MiB\"}\n{\"done\":0}\n");
}

Test(command, batch_holds_a_conversation_and_notices_a_changed_trace) {
    expect_output("coproc traceseek batch game.prof; ask() {"
                  " echo 'query --name ThreadMain --count' >&${COPROC[1]};"
                  " read -r count <&${COPROC[0]}; read -r end <&${COPROC[0]}; echo $count $end; };"
                  "ask; traceseek-generate easy game.prof --events 9k --tracks 2; ask",
                  "3 {\"done\":1}\n2 {\"done\":1}\n");
}

Test(command, a_bus_error_gives_a_message_and_leaves_no_output) {
    expect_failure("mkfifo in; traceseek batch game.prof -o out <in & exec 3>in;"
                   "until [ -e game.prof.tseek ]; do sleep 0.01; done; kill -BUS $!; wait $!",
                   1, "changed while it was being read");
    expect_output("ls -A | grep -v tseek", "game.prof\nin\n");
}

Test(command, a_long_listing_is_the_same_on_any_number_of_threads) {
    expect_output("traceseek-generate easy_mixed long.prof --events 300k; for threads in 1 3; do "
                  "traceseek query long.prof --threads $threads --format jsonl | cksum; "
                  "done | uniq | wc -l; traceseek query long.prof --threads 3 --format csv | "
                  "sed 1d | cut -d, -f1 | sort -nc",
                  "1\n");
}

Test(command, info_gives_the_length) {
    expect_output("echo '[{\"ph\":\"X\",\"name\":\"a\",\"ts\":7,\"dur\":1500}]' >t.json;"
                  "traceseek info t.json | grep ^length | xargs;"
                  "traceseek info t.json --format jsonl | grep -o '\"length\":[0-9]*'",
                  "length 1.500ms\n\"length\":1500000\n");
}

Test(command, tracks_takes_the_filters_that_choose_tracks) {
    expect_output("printf '{\"ph\":\"i\",\"ts\":1,\"pid\":%s,\"tid\":%s}' 1 5 1 6 2 7 >t.json;"
                  "for filter in '--trace t.json' '--process 1' '--track */7'; do set -f;"
                  " traceseek tracks t.json game.prof $filter --columns track --format csv | xargs;"
                  "done",
                  "track 1/5 1/6 2/7\ntrack 1/5 1/6\ntrack 2/7\n");
    expect_failure("traceseek tracks t.json --name a", 2, "--name does not apply to tracks");
}

Test(command, only_a_second_window_is_called_one) {
    expect_output("for flag in --name-from --during; do traceseek top game.prof $flag a $flag b"
                  " 2>&1 | grep -o 'given.*' || true; done",
                  "given twice\ngiven twice, but there is only one window\n");
}

Test(command, advice_from_a_reader_names_the_flag) {
    expect_output("cp \"$SOURCE/tests/fixtures/perf/dwarf.data.gz\" .;"
                  "traceseek index dwarf.data.gz 2>&1 | grep -om1 -e '--opt symfs='",
                  "--opt symfs=\n");
}
