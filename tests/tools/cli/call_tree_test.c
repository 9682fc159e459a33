/* The call tree, against sums of the folded stacks, and how it is printed and drawn. */
#include "tests/tools/cli/shell.h"

SHELL_SUITE(call_tree);

/* span NAME START DURATION, in microseconds. */
#define SPANS                                                                                      \
    "span() { printf '{\"ph\":\"X\",\"tid\":1,\"name\":\"%s\",\"ts\":%d,\"dur\":%d},' \"$@\"; };"

#define SMALL_TRACE                                                                                \
    SPANS "{ echo [; span main 0 1000; span run 0 900; span draw 0 600; span fill 0 300;"          \
          "span load 600 200; span fill 600 100; span a 800 4; span b 810 3; } >t.json;"

Test(call_tree, every_node_is_the_sum_of_the_stacks_below_it) {
    expect_output(
        "traceseek-generate perf samples.data --events 3k; for trace in game.prof samples.data; do"
        " traceseek top $trace --format folded -q >folded;"
        " for up in '' --bottom-up; do"
        "  awk -v up=$up '{ time = $NF; all += time; sub(/ [0-9]+$/, \"\"); n = split($0, f, "
        "\";\");"
        "   path = \"\"; for (i = 1; i <= n; i++) sum[path = path \";\" f[up ? n + 1 - i : i]] += "
        "time }"
        "   END { for (path in sum) if (sum[path] * 2000 >= all) printf \"%s %.0f\\n\", path, "
        "sum[path] }'"
        "   folded | sort >wanted;"
        "  tree() { traceseek top $trace --tree $up --min-share 0.05% --format jsonl -q \"$@\"; };"
        "  tree --columns depth,name,total | awk -F'[:,]' 'NR > 1 { depth = $2; total = $NF + 0;"
        "   sub(/^[^,]*,\"name\":\"/, \"\"); sub(/\",\"total\".*/, \"\");"
        "   printf \"%s %.0f\\n\", path[depth] = path[depth - 1] \";\" $0, total }' | sort | cmp - "
        "wanted;"
        "  cmp <(tree --threads 1 --memory 1M) <(tree --threads 3); echo $(($(wc -l <wanted) > "
        "20));"
        " done; done",
        "1\n1\n1\n1\n");
}

/* With little memory the stacks are spelled and sorted, and with more their trie is walked. */
Test(call_tree, headings_give_one_tree_with_any_memory) {
    expect_output(
        "for by in track process,track; do for up in '' --bottom-up; do"
        " tree() { traceseek top game.prof --tree --by $by $up --min-share 0.05% --format csv -q"
        " \"$@\"; };"
        " tree --threads 3 >walked; tree --threads 1 --memory 1M | cmp - walked;"
        " echo $(($(wc -l <walked) > 20)); done; done",
        "1\n1\n1\n1\n");
}

Test(call_tree, only_forks_indent_and_small_branches_share_a_line) {
    expect_output(SMALL_TRACE "traceseek top t.json --format tree -q",
                  "  share      total       self  depth  name\n"
                  " 100.0%    1.000ms                 0  all\n"
                  " 100.0%    1.000ms  100.000us      1  main\n"
                  "  90.0%  900.000us   93.000us      2  run\n"
                  "  60.0%  600.000us  300.000us      3  ├ draw\n"
                  "  30.0%  300.000us  300.000us      4  │ fill\n"
                  "  20.0%  200.000us  100.000us      3  ├ load\n"
                  "  10.0%  100.000us  100.000us      4  │ fill\n"
                  "   0.7%    7.000us                 3  └ (2 small branches)\n");
}

Test(call_tree, from_the_bottom_up_a_name_leads_to_its_callers) {
    expect_output(SMALL_TRACE "traceseek top t.json --bottom-up --min-share 10% -q | sed -n 3,6p",
                  "  40.0%  400.000us      1  ├ fill\n"
                  "  30.0%  300.000us      2  │ ├ draw\n"
                  "  30.0%  300.000us      3  │ │ run\n"
                  "  30.0%  300.000us      4  │ │ main\n");
}

Test(call_tree, equal_branches_go_by_name_however_the_tree_is_made) {
    expect_output(
        SPANS "{ echo [; span c 0 9; span b 10 9; span x 11 1; span a 20 9; span x 21 8; } >t.json;"
              "for up in '' --bottom-up; do for by in stack track launcher; do"
              " traceseek top t.json --tree $up --by $by --format csv --columns name -q |"
              " grep -x '[abcx]' | tr -d '\\n'; echo; done; done",
        "axbxc\naxbxc\naxbxc\ncxabba\ncxabba\ncxabba\n");
}

Test(call_tree, a_deep_tree_of_long_names_fits_a_terminal_and_a_picture) {
    expect_output(
        SPANS
        "export LC_ALL=C.UTF-8 NO_COLOR=1; filler=$(printf %05000d 0);"
        "{ echo [; for i in {0..99}; do span f$i\\<$filler\\>::end $((i * 10)) $((1000 - i * 10));"
        " span side $((i * 10)) 10; done; } >t.json; traceseek plot t.json --flame -qo t.svg;"
        "script -qec 'stty cols 100; traceseek top t.json --format tree -q' /dev/null </dev/null |"
        " tr -d '\\r' >shown; wc -L <shown; grep -c 'f[0-9]*<0*…0*>::end$' shown;"
        "grep -c '<title>f[0-9]*&lt;0*…0*&gt;::end: ' t.svg; echo $(($(wc -c <t.svg) < 100000))",
        "100\n100\n100\n1\n");
}

Test(call_tree, a_flame_graph_gives_each_box_its_share_of_the_width) {
    expect_output(SMALL_TRACE "traceseek plot t.json --flame -qo - | sed -En"
                              " 's/.*<title>([a-z]*): .*<rect x=\"([0-9]*)\" y=\"([0-9]*)\" "
                              "width=\"([0-9]*)\".*/\\1 \\2 \\3 \\4/p'",
                  "all 0 66 1199\nmain 0 83 1199\nrun 0 100 1079\ndraw 0 117 719\nfill 0 134 359\n"
                  "load 720 117 239\nfill 720 134 119\na 960 117 4\nb 965 117 2\n");
}

Test(call_tree, what_a_tree_has_no_place_for_is_refused) {
    expect_failure("traceseek top game.prof --format tree --sort count", 2, "no place for --sort");
    expect_failure("traceseek top game.prof --min-share 0.001%", 2, "--min-share is from 0.01%");
    expect_failure("traceseek top game.prof --min-share 5", 2, "such as 0.5%");
    expect_failure("traceseek plot game.prof --by track -o -", 2, "need --flame");
}
