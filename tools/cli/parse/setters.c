/* Parses an option's value into its field of the request. */
#include "tools/cli/parse/setters.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const char second_window[] = "given twice, but there is only one window";

bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number, problem *why) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (!isdigit((uint8_t)*text) || *end || *number < least)
        return FAIL_USAGE(why, "'%s' is not a whole number of %" PRIu64 " or more", text, least);
    return (!errno && *number <= most) || FAIL_USAGE(why, "%s is above %" PRIu64, text, most);
}

static bool parse_time(const char *text, tseek_time *time, problem *why) {
    tseek_error *error;
    tseek_status status = tseek_parse_time(text, time, &error);
    return library_succeeded(status, error, why);
}

static bool parse_duration(const char *text, int64_t *ns, problem *why) {
    tseek_time time;
    if (!parse_time(text, &time, why))
        return false;
    *ns = time.ns;
    return (time.anchor == TSEEK_FROM_START && time.ns >= 0) ||
           FAIL_USAGE(why, "'%s' is not a length of time, such as 250ms", text);
}

static bool is_one_of(const char *choices, const char *value, problem *why) {
    for (const char *choice = choices; *choice; choice += *choice == '|') {
        size_t length = strcspn(choice, "|");
        if (strlen(value) == length && memcmp(choice, value, length) == 0)
            return true;
        choice += length;
    }
    return FAIL_USAGE(why, "'%s' is not one of %s", value, choices);
}

bool set_true(const setting *given) {
    *(bool *)given->field = true;
    return true;
}

bool set_flag(const setting *given) {
    *(uint32_t *)given->field |= given->option->flag;
    return true;
}

bool set_align(const setting *given) {
    uint32_t *flags = given->field;
    *flags &= ~(uint32_t)TSEEK_OPEN_ALIGN_START;
    if (strcmp(given->value, "start") == 0)
        *flags |= TSEEK_OPEN_ALIGN_START;
    return is_one_of(given->option->value, given->value, given->why);
}

bool set_threads(const setting *given) {
    uint64_t threads;
    if (!parse_number(given->value, 1, UINT32_MAX, &threads, given->why))
        return false;
    *(uint32_t *)given->field = (uint32_t)threads;
    return true;
}

bool set_port(const setting *given) {
    uint64_t port;
    if (!parse_number(given->value, 0, UINT16_MAX, &port, given->why))
        return false;
    *(uint16_t *)given->field = (uint16_t)port;
    return true;
}

bool set_limit(const setting *given) {
    given->request->has_limit = true;
    return parse_number(given->value, 0, UINT64_MAX, given->field, given->why);
}

bool set_frames(const setting *given) {
    return parse_number(given->value, 1, UINT64_MAX, given->field, given->why);
}

/* A repeated filter means any of its values, so here and for durations the loosest holds. */
bool set_max_depth(const setting *given) {
    uint64_t depth, *levels = given->field;
    if (!parse_number(given->value, 0, INT64_MAX, &depth, given->why))
        return false;
    if (depth >= *levels)
        *levels = depth + 1;
    return true;
}

bool set_min_dur(const setting *given) {
    int64_t ns, *least = given->field;
    if (!parse_duration(given->value, &ns, given->why))
        return false;
    if (!given->request->has_min_dur || ns < *least)
        *least = ns;
    given->request->has_min_dur = true;
    return true;
}

bool set_max_dur(const setting *given) {
    int64_t ns;
    tseek_optional *most = given->field;
    if (!parse_duration(given->value, &ns, given->why))
        return false;
    if (ns >= most->value)
        *most = (tseek_optional){ns, true};
    return true;
}

bool set_id(const setting *given) {
    uint64_t number;
    tseek_optional *id = given->field;
    if (id->is_set)
        return FAIL_USAGE(given->why, "given twice");
    if (!parse_number(given->value, 0, INT64_MAX, &number, given->why))
        return false;
    *id = (tseek_optional){(int64_t)number, true};
    return true;
}

bool set_share(const setting *given) {
    char *unit;
    double percent = strtod(given->value, &unit);
    bool decimal = unit == given->value + strspn(given->value, "0123456789.");
    if (!decimal || strcmp(unit, "%") != 0 || percent <= 0)
        return FAIL_USAGE(given->why, "'%s' is not a percentage above 0, such as 0.5%%",
                          given->value);
    *(double *)given->field = percent / 100;
    return true;
}

bool set_size(const setting *given) {
    static const char prefixes[] = "KMGT";
    char *unit;
    double bytes = strtod(given->value, &unit);
    bool decimal = unit == given->value + strspn(given->value, "0123456789.");
    unit += *unit == ' ';
    const char *prefix = *unit ? strchr(prefixes, toupper((uint8_t)*unit)) : NULL;
    if (prefix) {
        bytes *= (double)(1ULL << 10 * (prefix - prefixes + 1));
        unit += 1 + (unit[1] == 'i');
    }
    if (!decimal || (*unit && strcasecmp(unit, "B") != 0) || bytes < 1 || bytes >= 0x1p63)
        return FAIL_USAGE(given->why, "'%s' is not a size, such as 256M or 2G", given->value);
    *(uint64_t *)given->field = (uint64_t)bytes;
    return true;
}

bool set_length(const setting *given) {
    if (given->request->has_length)
        return FAIL_USAGE(given->why, "%s", second_window);
    given->request->has_length = true;
    return parse_duration(given->value, given->field, given->why);
}

bool set_interval(const setting *given) {
    int64_t *ns = given->field;
    if (*ns)
        return FAIL_USAGE(given->why, "given twice");
    return parse_duration(given->value, ns, given->why) &&
           (*ns > 0 || FAIL_USAGE(given->why, "must be at least 1ns"));
}

bool set_nth(const setting *given) {
    int64_t *nth = given->field;
    bool from_end = given->value[0] == '-';
    uint64_t place;
    if (*nth)
        return FAIL_USAGE(given->why, "%s", second_window);
    if (strcmp(given->value, "longest") == 0)
        *nth = TSEEK_LONGEST;
    else if (parse_number(given->value + from_end, 1, TSEEK_LONGEST - 1, &place, given->why))
        *nth = from_end ? -(int64_t)place : (int64_t)place;
    return *nth ||
           FAIL_USAGE(given->why, "'%s' is not 1, 2, ..., -1, -2, ... or longest", given->value);
}

bool set_time(const setting *given) {
    tseek_time *time = given->field;
    if (time->anchor)
        return FAIL_USAGE(given->why, "%s", second_window);
    return parse_time(given->value, time, given->why);
}

bool set_string(const setting *given) {
    *(const char **)given->field = given->value;
    return true;
}

bool set_window(const setting *given) {
    if (*(const char **)given->field)
        return FAIL_USAGE(given->why, "%s", second_window);
    return set_string(given);
}

bool set_once(const setting *given) {
    return *(const char **)given->field ? FAIL_USAGE(given->why, "given twice") : set_string(given);
}

bool set_path(const setting *given) {
    return *given->value ? set_string(given) : FAIL_USAGE(given->why, "the path is empty");
}

bool set_choice(const setting *given) {
    return is_one_of(given->option->value, given->value, given->why) && set_string(given);
}

bool set_list(const setting *given) {
    return request_append(given->request, given->field, given->value, given->why);
}

bool set_comma_list(const setting *given) {
    char *rest = request_copy(given->request, ts_text_of(given->value), given->why);
    if (!rest)
        return false;
    while (rest)
        if (!request_append(given->request, given->field, strsep(&rest, ","), given->why))
            return false;
    return true;
}

bool set_format(const setting *given) {
    const command *verb = given->request->command;
    for (size_t i = 0; i < MAX_FORMATS && verb->formats[i]; i++) {
        if (strcmp(verb->formats[i]->name, given->value) == 0) {
            *(const format **)given->field = verb->formats[i];
            return true;
        }
    }
    char names[FORMAT_NAMES_SIZE];
    return FAIL_USAGE(given->why, "'%s' is not one of %s", given->value,
                      command_format_names(verb, names));
}
