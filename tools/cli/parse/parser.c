/* Reads options with popt, by the table of options, and checks that they go together. */
#include "tools/cli/parse/parser.h"

#include "tools/cli/parse/options.h"
#include "tools/cli/parse/setters.h"
#include "tools/cli/parse/suggest.h"
#include "tools/cli/parse/words.h"

#include <limits.h>
#include <popt.h>
#include <stdlib.h>

static bool refuse_option(const char *word, const command *verb, uint32_t groups, problem *why) {
    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t length = strcspn(name, "=");
    suggestion guess = {.typed = {name, length}};
    const option *elsewhere = NULL;
    for (const option *each = options; each->name; each++) {
        bool named = is_long ? strlen(each->name) == length && !memcmp(each->name, name, length)
                             : length == 1 && each->letter == *name;
        if (each->group & groups)
            suggestion_consider(&guess, each->name);
        else if (named)
            elsewhere = each;
    }
    int shown = (int)(name + length - word);
    if (elsewhere && groups == OPTIONS_FILTERS_ALONE)
        return FAIL_USAGE(why, "%.*s is not a filter", shown, word);
    if (elsewhere && elsewhere->group & (verb->options | OPTIONS_COMMON))
        return FAIL_USAGE(why, "%.*s belongs on the command line", shown, word);
    if (elsewhere)
        return FAIL_USAGE(why, "%.*s does not apply to %s", shown, word, verb->name);
    if (guess.nearest)
        return FAIL_USAGE(why, "no option '%.*s'; did you mean '--%s'?", shown, word,
                          guess.nearest);
    return FAIL_USAGE(why, "no option '%.*s'", shown, word);
}

static bool add_to_shape(request *asked, const option *which, const char *value, problem *why) {
    if (which->set == set_time || which->set == set_length)
        return true;
    return request_append(asked, &asked->shape, which->name, why) &&
           request_append(asked, &asked->shape, value ? value : "", why);
}

/* Takes an option, or with none an operand, together with the value that popt holds. */
static bool take(request *asked, const option *which, poptContext parser, problem *why) {
    const char *value = NULL;
    if (!which || which->value) {
        char *held = poptGetOptArg(parser);
        value = held ? request_copy(asked, ts_text_of(held), why) : NULL;
        free(held);
        if (!value)
            return FAIL_MEMORY(why);
    }
    if (!which)
        return request_append(asked, &asked->traces, value, why);
    if (!add_to_shape(asked, which, value, why))
        return false;
    if (which->set(&(setting){asked, which, value, (char *)asked + which->field, why}))
        return true;
    return FAIL(why, why->status, "--%s: %s", which->name, problem_message(why));
}

static bool take_all(request *asked, poptContext parser, uint32_t groups, problem *why) {
    int code;
    while ((code = poptGetNextOpt(parser)) >= 0)
        if (!take(asked, code ? &options[code - 1] : NULL, parser, why))
            return false;
    if (code == -1)
        return true;
    const char *word = poptBadOption(parser, POPT_BADOPTION_NOALIAS);
    if (code == POPT_ERROR_BADOPT && word[0] == '-')
        return refuse_option(word, asked->command, groups, why);
    return FAIL_USAGE(why, "%s: %s", word, poptStrerror(code));
}

static bool read_options(request *asked, uint32_t groups, size_t count, const char **words,
                         problem *why) {
    if (count > INT_MAX)
        return FAIL_USAGE(why, "too many words");
    for (size_t i = 0; i < count; i++)
        if (strstr(words[i], "!#:+")) /* popt would put the next operand in its place */
            return FAIL_USAGE(why, "no word may hold '!#:+'; --grep finds it as '!#:[+]'");

    struct poptOption table[MAX_OPTIONS], *row = table;
    for (const option *each = options; each->name; each++)
        if (each->group & groups)
            *row++ = (struct poptOption){.longName = each->name,
                                         .shortName = each->letter,
                                         .argInfo = each->value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                         .val = (int)(each - options) + 1};
    *row = (struct poptOption){0};
    poptContext parser = poptGetContext(NULL, (int)count, words, table,
                                        POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_ARG_OPTS);
    if (!parser)
        return FAIL_MEMORY(why);
    bool read = take_all(asked, parser, groups, why);
    poptFreeContext(parser);
    return read;
}

static bool settle_window(request *asked, problem *why) {
    tseek_query *query = &asked->query;
    int bounds = !!query->from.anchor + !!query->to.anchor + asked->has_length;
    if (query->during && (bounds || asked->at.anchor))
        return FAIL_USAGE(why, "--during is the whole window: leave out --from, --to, --for, --at");
    if (asked->at.anchor && bounds)
        return FAIL_USAGE(why, "--at is the whole window: leave out --from, --to and --for");
    if (asked->at_from && (bounds || asked->at.anchor || query->during))
        return FAIL_USAGE(why, "--at-from gives the windows: leave out --from, --to, --for, --at "
                               "and --during");
    if (query->flags & TSEEK_QUERY_INNERMOST && !asked->at.anchor && !asked->at_from)
        return FAIL_USAGE(why, "--innermost needs --at or --at-from");
    if (bounds == 3)
        return FAIL_USAGE(why, "give at most two of --from, --to and --for");
    if (query->nth && !query->during)
        return FAIL_USAGE(why, "--nth needs --during");
    if (asked->at.anchor) {
        query->from = asked->at;
        query->length = 1;
    } else if (asked->has_length && !query->length) { /* to the library, a length of 0 is none */
        tseek_time instant = query->to.anchor ? query->to : query->from;
        query->from = query->to = instant.anchor ? instant : (tseek_time){0, TSEEK_FROM_START};
    }
    return true;
}

static bool settle(request *asked, problem *why) {
    const command *verb = asked->command;
    asked->question = verb->question;
    if (!asked->format)
        asked->format = verb->formats[0];
    return settle_window(asked, why) && (!verb->prepare || verb->prepare(asked, why));
}

static request request_for(const command *verb) {
    return (request){
        .command = verb, .open.size = sizeof(tseek_options), .query.size = sizeof(tseek_query)};
}

bool request_parse(request *asked, const command *verb, size_t count, const char **words,
                   problem *why) {
    *asked = request_for(verb);
    return read_options(asked, verb->options | OPTIONS_COMMON, count, words, why) &&
           (asked->help || settle(asked, why));
}

static bool split_line(request *asked, tseek_text line, tseek_strings *words, problem *why) {
    if (memchr(line.bytes, '\0', line.size))
        return FAIL_USAGE(why, "the line holds a NUL byte");
    char *rest = request_copy(asked, line, why), *word;
    if (!rest)
        return false;
    word_status found;
    while ((found = next_word(&rest, &word)) == WORD_FOUND)
        if (!request_append(asked, words, word, why))
            return false;
    return found == WORD_END || FAIL_USAGE(why, "the line ends in a quotation or a backslash");
}

bool request_parse_line(request *asked, const command *verb, tseek_text line, problem *why) {
    *asked = request_for(verb);
    tseek_strings words = {0};
    if (!split_line(asked, line, &words, why))
        return false;
    if (!verb) {
        if (!words.count)
            return true;
        asked->command = verb = command_named(words.items[0], why);
        if (!verb)
            return false;
        if (!verb->answers_lines)
            return FAIL_USAGE(why, "%s is not available in batch", verb->name);
        words = (tseek_strings){words.items + 1, words.count - 1};
    }
    uint32_t groups = (verb->options | OPTIONS_REPORTING) & ~OPTIONS_OUTPUT_FILE;
    if (words.count && !read_options(asked, groups, words.count, (const char **)words.items, why))
        return false;
    if (asked->traces.count)
        return FAIL_USAGE(why, "unexpected '%s': a line names no trace", asked->traces.items[0]);
    if (asked->at_from)
        return FAIL_USAGE(why,
                          "a line names no file: in place of --at-from, ask with --at for each");
    if (asked->format && asked->format != &format_jsonl && !asked->count)
        return FAIL_USAGE(why, "a line is always answered in jsonl");
    asked->format = &format_jsonl;
    return settle(asked, why);
}

static bool read_selection(request *second, const char *text, problem *why) {
    tseek_strings words = {0};
    if (!split_line(second, ts_text_of(text), &words, why))
        return false;
    if (!words.count)
        return FAIL_USAGE(why, "it is empty");
    if (!read_options(second, OPTIONS_FILTERS_ALONE, words.count, (const char **)words.items, why))
        return false;
    if (second->traces.count)
        return FAIL_USAGE(why, "unexpected '%s'", second->traces.items[0]);
    return settle_window(second, why);
}

bool request_parse_selection(request *asked, const char *flag, const char *example,
                             const tseek_query **selection, problem *why) {
    if (!asked->second_selection)
        return true;
    tseek_query *kept = request_allocate(asked, sizeof *kept, why);
    if (!kept)
        return false;
    request second = request_for(asked->command);
    second.allocations = asked->allocations;
    bool is_read = read_selection(&second, asked->second_selection, why);
    asked->allocations = second.allocations;
    *kept = second.query;
    *selection = kept;
    return is_read ||
           FAIL(why, why->status, "%s: %s; give filters in one quoted word, as in %s '%s'", flag,
                problem_message(why), flag, example);
}
