/* regcomp() writes out every repetition, takes memory as the square of the operators, and recurses
 * on groups. So "a{999}{999}{999}" would exhaust any machine. */
#include "engine/query/plan/pattern_cost.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OPERATORS = 1000 };
enum { OPERATOR = 64, MOST_COST = MOST_OPERATORS * OPERATOR }; /* a character costs 1 */

typedef struct {
    const char *at;
    bool refers_back, has_perl_digits;
} pattern_walk;

/* From just inside a bracket expression to just past it. */
static const char *skip_brackets(const char *at) {
    at += *at == '^';
    for (at += *at == ']'; *at && *at != ']'; at++) {
        if (*at != '[' || !at[1] || !strchr(":.=", at[1]))
            continue;
        const char *close = strstr(at + 2, (char[]){at[1], ']', '\0'});
        if (!close)
            return at + strlen(at);
        at = close + 1;
    }
    return at + (*at == ']');
}

/* How many copies "{m}", "{m,}" or "{m,n}" makes; `at` is just inside it. */
static uint64_t copies_in_braces(const char *at) {
    char *end;
    uint64_t copies = strtoull(at, &end, 10);
    if (*end == ',')
        copies = TS_MAX(copies + 1, strtoull(end + 1, NULL, 10));
    return TS_MAX(TS_MIN(copies, MOST_COST), 1);
}

static uint64_t cost_of_escape(pattern_walk *walk) {
    char escaped = *walk->at;
    walk->at += escaped != '\0';
    walk->refers_back |= escaped >= '1' && escaped <= '9';
    walk->has_perl_digits |= escaped == 'd' || escaped == 'D';
    return strchr("bB<>`'", escaped) ? OPERATOR : 1;
}

/* Up to the end of the group, or until the cost is past the limit. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_OPERATORS deep */
static uint64_t cost_of_group(pattern_walk *walk, unsigned depth) {
    uint64_t earlier = 0, latest = 0; /* a repetition applies to the latest item alone */
    while (*walk->at && earlier + latest <= MOST_COST && depth <= MOST_OPERATORS) {
        char next = *walk->at++;
        if (next == ')' && depth)
            break;
        if (strchr("*?+{", next)) {
            uint64_t copies = next == '{' ? copies_in_braces(walk->at) : next == '+' ? 2 : 1;
            latest = (latest + OPERATOR) * copies;
            if (next == '{') {
                walk->at += strspn(walk->at, "0123456789,");
                walk->at += *walk->at == '}';
            }
            continue;
        }
        earlier += latest;
        if (next == '(')
            latest = OPERATOR + cost_of_group(walk, depth + 1);
        else if (next == '\\')
            latest = cost_of_escape(walk);
        else
            latest = strchr("|^$", next) ? OPERATOR : 1;
        if (next == '[')
            walk->at = skip_brackets(walk->at);
    }
    return earlier + latest;
}

tseek_status ts_pattern_check_cost(const char *source, tseek_error *error) {
    pattern_walk walk = {.at = source};
    if (cost_of_group(&walk, 0) > MOST_COST)
        return ts_fail(error, TSEEK_E_LIMIT,
                       "with its repetitions written out, \"%.60s\" is past the limit of %d "
                       "operators; give several shorter expressions",
                       source, MOST_OPERATORS);
    if (walk.refers_back)
        return ts_fail(error, TSEEK_E_USAGE,
                       "\"%s\" has a back-reference, which POSIX extended expressions lack",
                       source);
    if (walk.has_perl_digits) /* regcomp() would take it for the letter */
        return ts_fail(
            error, TSEEK_E_USAGE,
            "\"%s\": POSIX extended expressions have no \\d or \\D; write [0-9] or [^0-9]", source);
    return TSEEK_OK;
}
