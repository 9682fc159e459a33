/* Asks a fuzzed trace many questions, and prints them in each format. */
#include "tests/fuzz/fuzz.h"

#include "tools/cli/command.h"

/* Some name what the generators write. */
static const char *const questions[][12] = {
    {"info"},
    {"info", "--format", "jsonl"},
    {"tracks"},
    {"names", "--grep", "a", "--format", "csv"},
    {"query", "--args", "--limit", "30"},
    {"query", "--args", "--limit", "100", "--format", "jsonl"},
    {"query", "--at", "50us", "--format", "tree", "--limit", "50"},
    {"query", "--sort", "dur", "--limit", "5", "--format", "csv", "--absolute"},
    {"query", "--count", "--from", "20us", "--track", "*0"},
    {"query", "--count", "--name", "Frame", "--name", "<unknown>", "--name", "rx_bytes"},
    {"query", "--count", "--under", "a", "--exclude", "^R"},
    {"query", "--count", "--during", "Frame", "--nth", "longest"},
    {"top"},
    {"top", "--from", "20us", "--by", "track,caller,arg:line", "--percentiles", "50", "--format",
     "jsonl"},
    {"top", "--format", "folded"},
    {"top", "--follow", "--from", "20us", "--by", "cat"},
    {"top", "--tree"},
    {"top", "--across", "track"},
    {"busy", "--by", "track"},
    {"gaps"},
    {"histogram"},
    {"diff", "--from", "20us", "--against", "--to 20us", "--by", "stack"},
    {"counters", "--every", "20ms"},
    {"counters", "--by", "name"},
};

/* What no command prints as rows, or would print without end. */
static const struct {
    tseek_question question;
    tseek_query query;
} raw_questions[] = {
    {TSEEK_OVERVIEW, {.size = sizeof(tseek_query), .pixels = 16}},
    {TSEEK_SLICE, {.size = sizeof(tseek_query), .from = {20000, TSEEK_FROM_START}, .length = 9000}},
    {TSEEK_VERIFY, {.size = sizeof(tseek_query)}},
};

static void print(const tseek_trace *trace, tseek_question question, const tseek_query *query,
                  const format *layout) {
    sink out = {0};
    problem why = {0};
    answer reply = {.question = question, .query = query, .out = &out, .why = &why};
    if (tseek_ask(trace, question, query, &reply.result, NULL) == TSEEK_OK)
        answer_print(&reply, layout);
    if (layout == &format_jsonl)
        fuzz_require_json_lines(sink_text(&out));
    sink_release(&out);
    tseek_result_close(reply.result);
    problem_clear(&why);
}

void fuzz_print_answers(const tseek_trace *trace) {
    for (size_t i = 0; i < TS_COUNT_OF(questions); i++) {
        const char *const *words = questions[i];
        size_t count = 0;
        while (words[count + 1])
            count++;
        request asked;
        problem why = {0};
        fuzz_require(request_parse(&asked, command_named(words[0], &why), count,
                                   (const char **)words + 1, &why),
                     "%s", problem_message(&why));
        print(trace, asked.question, &asked.query, asked.format);
        request_release(&asked);
    }
    for (size_t i = 0; i < TS_COUNT_OF(raw_questions); i++)
        print(trace, raw_questions[i].question, &raw_questions[i].query, &format_jsonl);
}
