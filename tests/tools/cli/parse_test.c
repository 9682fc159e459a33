/* Parsing words, options and their values. */
#include "tools/cli/command.h"

#include <criterion/criterion.h>

static request asked;
static problem why;

static void release(void) {
    request_release(&asked);
    problem_clear(&why);
}

TestSuite(parse, .fini = release);

static bool parse(const char *line) {
    release();
    return request_parse_line(&asked, NULL, ts_text_of(line), &why);
}

Test(parse, words_are_quoted_as_in_a_shell) {
    cr_assert(parse("query --name 'a\\' --name=\"b \\\"$\\x\"'' --name '' --name c\\ d#e # f\r"));
    const char *const names[] = {"a\\", "b \"$\\x", "", "c d#e"};
    cr_assert_eq(asked.query.names.count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_str_eq(asked.query.names.items[i], names[i]);
}

Test(parse, shorthands_become_the_query_they_stand_for) {
    cr_assert(parse("query --at 2ms --max-depth 0"));
    cr_expect(asked.query.from.ns == 2000000 && asked.query.length == 1 && asked.query.levels == 1);
    cr_assert(parse("top --during x --nth -2 --by track,name --by cat"));
    cr_expect(asked.query.nth == -2 && asked.query.limit == 20 && asked.query.by.count == 3);
    cr_assert(parse("top --during x --nth longest --limit 0"));
    cr_expect(asked.query.nth == TSEEK_LONGEST && asked.query.limit == 0);
}

Test(parse, a_repeated_bound_takes_the_loosest) {
    cr_assert(parse("query --min-dur 0 --min-dur 1s --max-depth 4 --max-depth 2"));
    cr_expect(asked.query.min_dur == 0 && asked.query.levels == 5);
}

Test(parse, a_long_list_keeps_every_item) {
    cr_assert(parse("top --percentiles 0,1,2,3,4,5,6,7,8,9,a,b,c,d,e,f,g,h"));
    cr_assert_eq(asked.query.percentiles.count, 18);
    for (size_t i = 0; i < 18; i++)
        cr_expect_eq(asked.query.percentiles.items[i][0], "0123456789abcdefgh"[i]);
}

Test(parse, sizes_take_binary_units) {
    const char *const texts[] = {"1024", "64k", "256M", "1.5GiB", "2 GB",
                                 "",     "M",   "-1G",  "0",      "1X"};
    const uint64_t bytes[COUNT_OF(texts)] = {1024, 64 << 10, 256 << 20, 3ULL << 29, 2ULL << 30};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *words[] = {"--memory", texts[i]};
        cr_expect_eq(request_parse(&asked, &command_info, 2, words, &why), bytes[i] != 0);
        cr_expect_eq(asked.open.memory, bytes[i], "%s", texts[i]);
        release();
    }
}

Test(parse, each_mistake_is_named) {
    static const char *const mistakes[][2] = {
        {"qeury", "did you mean 'query'?"},
        {"query --form 1s", "did you mean '--from'?"},
        {"query -limit 1", "did you mean '--limit'?"},
        {"tracks --limit=1", "--limit does not apply to tracks"},
        {"tracks -i", "-i does not apply to tracks"},
        {"query --threads 2", "--threads belongs on the command line"},
        {"query -o x", "-o belongs on the command line"},
        {"slice", "not available in batch"},
        {"query game.prof", "names no trace"},
        {"query --format csv", "jsonl"},
        {"query --format folded", "table|jsonl|csv|tree"},
        {"query --limit", "--limit: missing argument"},
        {"query --limit -1", "--limit: '-1' is not a whole number"},
        {"query --limit 99999999999999999999", "is above"},
        {"query --sort self", "start|dur"},
        {"query --from 3", "--from: "},
        {"query --from 1s --from 2s", "twice"},
        {"counters --every 0", "at least 1ns"},
        {"query --for end-1s", "not a length"},
        {"query --at 1s --to 2s", "--at is the whole window"},
        {"query --during x --at 1s", "--during is the whole window"},
        {"query --from 0 --to 1s --for 1s", "at most two"},
        {"query --nth 2", "needs --during"},
        {"query --during x --nth 0", "or longest"},
        {"query --name 'x", "quotation"},
        {"query --name x\\", "backslash"},
        {"query --name '!#:+'", "no word may hold"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        cr_expect(!parse(mistakes[i][0]) && why.status == TSEEK_E_USAGE, "%s", mistakes[i][0]);
        cr_expect(strstr(problem_message(&why), mistakes[i][1]), "%s: %s", mistakes[i][0],
                  problem_message(&why));
    }
}
