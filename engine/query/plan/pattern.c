#include "engine/query/plan/pattern.h"

#include "engine/base/text.h"
#include "engine/query/plan/pattern_cost.h"

#include <errno.h>
#include <stdlib.h>

static tseek_status compile_all(ts_patterns *patterns, tseek_strings sources, int flags,
                                tseek_error *error) {
    for (; patterns->count < sources.count; patterns->count++) {
        const char *source = sources.items[patterns->count];
        regex_t *expression = &patterns->expressions[patterns->count];
        TS_TRY(ts_pattern_check_cost(source, error));
        int failure = regcomp(expression, source, flags);
        if (failure == REG_ESPACE)
            return ts_fail_memory(error);
        if (failure) {
            char cause[128];
            regerror(failure, expression, cause, sizeof cause);
            return ts_fail(error, TSEEK_E_USAGE, "\"%s\" is not a regular expression: %s", source,
                           cause);
        }
    }
    return TSEEK_OK;
}

tseek_status ts_patterns_compile(ts_patterns *patterns, tseek_strings sources, bool ignore_case,
                                 tseek_error *error) {
    if (!sources.count)
        return TSEEK_OK;
    patterns->expressions = calloc(sources.count, sizeof *patterns->expressions);
    if (!patterns->expressions)
        return ts_fail_memory(error);
    /* If there is no such locale this is NULL, with which uselocale() changes nothing. */
    patterns->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!patterns->locale && errno != ENOENT)
        return ts_fail_errno(error, "C.UTF-8", "load this locale");
    locale_t before = uselocale(patterns->locale);
    tseek_status status = compile_all(
        patterns, sources, REG_EXTENDED | REG_NOSUB | (ignore_case ? REG_ICASE : 0), error);
    uselocale(before);
    return status;
}

tseek_status ts_patterns_match(const ts_patterns *patterns, tseek_text text, ts_buffer *scratch,
                               bool *found, tseek_error *error) {
    *found = false;
    if (!patterns->count)
        return TSEEK_OK;
    scratch->size = 0;
    ts_put_utf8(scratch, text);
    ts_put_byte(scratch, 0);
    TS_TRY(ts_buffer_status(scratch, error));
    locale_t before = uselocale(patterns->locale);
    bool starved = false;
    for (size_t i = 0; i < patterns->count && !*found && !starved; i++) {
        regmatch_t range = {0, (regoff_t)scratch->size - 1};
        errno = 0;
        int outcome = regexec(&patterns->expressions[i], (const char *)scratch->data, 1, &range,
                              REG_STARTEND);
        *found = !outcome;
        /* glibc says REG_NOMATCH for every failure, and only errno tells them apart. */
        starved = outcome && (outcome != REG_NOMATCH || errno == ENOMEM);
    }
    uselocale(before);
    return starved ? ts_fail_memory(error) : TSEEK_OK;
}

void ts_patterns_release(ts_patterns *patterns) {
    for (size_t i = 0; i < patterns->count; i++)
        regfree(&patterns->expressions[i]);
    free(patterns->expressions);
    if (patterns->locale)
        freelocale(patterns->locale);
    *patterns = (ts_patterns){0};
}
