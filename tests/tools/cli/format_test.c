/* The output formats, as the command prints them. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(format);

Test(format, jsonl_has_the_promised_keys_in_order) {
    expect_output("for verb in query tracks names; do traceseek $verb game.prof --format jsonl |"
                  "sed -nE '1s/:(\"[^\"]*\"|[0-9]+|null)//gp'; done",
                  "{\"start\",\"dur\",\"track\",\"track_name\",\"kind\",\"depth\",\"name\"}\n"
                  "{\"track\",\"track_name\",\"events\",\"start\",\"end\",\"process\",\"process_"
                  "name\",\"display_order\"}\n"
                  "{\"name\",\"events\",\"start\",\"end\"}\n");
}

Test(format, every_format_has_every_event) {
    expect_output("list() { traceseek query game.prof \"$@\"; };"
                  "list --format jsonl | sed -E 's/\"[a-z_]+\"://g; s/[{}\"]//g' >rows;"
                  "list --format csv | sed 1d | cut -d, -f1-7 | cmp - rows; count=$(list --count);"
                  "echo $(($(wc -l <rows) - count)) $(($(list | grep -vc ' track_name ') - count))"
                  "  $(($(list --format tree | grep -vc ^track) - count))",
                  "0 0 0\n");
}

Test(format, a_table_lines_up_its_columns_and_hides_the_empty_ones) {
    expect_output("traceseek query game.prof --limit 500 >table; sed -n 1p table | xargs;"
                  "awk '{ print length($0) - length($NF) }' table | uniq | wc -l",
                  "start dur track track_name kind depth name\n1\n");
}

Test(format, a_start_in_a_table_finds_its_event_again) {
    expect_output(
        "for clock in '' --absolute; do"
        " at=$(traceseek query game.prof --name Frame $clock | awk 'END { print $1 }');"
        " traceseek query game.prof --at $at --name Frame $clock | grep -c \"^ *$at\"; done",
        "1\n1\n");
}

Test(format, a_tree_gathers_each_track_and_indents_by_depth) {
    expect_output("traceseek query game.prof --grep '^(ThreadMain|Frame)$' --format tree >tree;"
                  "grep -c ^track tree; grep -v ^track tree | cut -c28- | sort -u",
                  "3\n  Frame\nThreadMain\n");
}

Test(format, text_stays_text) {
    rename_thread_main("=1;\033[\"\xc2\x9b\xff\n");
    expect_output("for format in table tree csv jsonl; do"
                  " traceseek query game.prof --max-depth 0 --limit 1 --format $format |"
                  " grep -o '.=1.*'; done",
                  " =1;\\x1b[\"\\u009b\\xff\\n\n"
                  " =1;\\x1b[\"\\u009b\\xff\\n\n"
                  "'=1;\\x1b[\"\"\\u009b\\xff\n"
                  "\"=1;\\u001b[\\\"\\u009b\\\\xff\\n\"}\n");
}

Test(format, messages_stay_text) {
    expect_failure("traceseek info $'\\e[2J\\xff\\xe2\\x80\\xae'", 1, "\\x1b[2J\\xff\\u202e");
}
