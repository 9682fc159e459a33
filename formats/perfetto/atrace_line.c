/* Splits an atrace line at its bars. The forms are those of Android's libcutils, trace-dev.cpp. */
#include "formats/perfetto/atrace_line.h"

#include "engine/base/text/bytes.h"

/* Takes the text up to the next bar. rest->bytes is NULL once the last part has been taken. */
static bool take_part(tseek_text *rest, tseek_text *part) {
    if (!rest->bytes)
        return false;
    *part = ts_text_before(*rest, '|');
    *rest = part->size < rest->size ? ts_text_after(*rest, part->size + 1) : (tseek_text){0};
    return true;
}

static bool parse_integer(tseek_text digits, int64_t *number) {
    int sign = ts_text_take_prefix(&digits, ts_text_of("-")) ? -1 : 1;
    *number = 0;
    for (size_t i = 0; i < digits.size; i++)
        if (!ts_is_digit(digits.bytes[i]) || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, sign * (digits.bytes[i] - '0'), number))
            return false;
    return digits.size;
}

static bool take_integer(tseek_text *rest, int64_t *number) {
    tseek_text digits;
    return take_part(rest, &digits) && parse_integer(digits, number);
}

/* Android 13 repeats the span's name before the id. */
static bool take_id_of_end(tseek_text *rest, int64_t *id) {
    tseek_text digits;
    if (!take_part(rest, &digits))
        return false;
    take_part(rest, &digits);
    return parse_integer(digits, id);
}

bool ts_perfetto_parse_atrace(tseek_text text, atrace_line *line) {
    while (text.size && (text.bytes[text.size - 1] == '\n' || !text.bytes[text.size - 1]))
        text.size--;
    if (!text.size || (text.size > 1 && text.bytes[1] != '|'))
        return false;
    *line = (atrace_line){.letter = text.bytes[0], .name = {"", 0}};
    if (line->letter == 'E')
        return true;
    tseek_text rest = ts_text_after(text, TS_MIN(text.size, 2));
    int64_t pid;
    if (!take_integer(&rest, &pid) || pid != (int32_t)pid || !rest.bytes)
        return false;
    line->pid = (int32_t)pid;
    switch (line->letter) {
    case 'B':
    case 'I':
        line->name = rest;
        return true;
    case 'C':
    case 'S':
    case 'F':
        return take_part(&rest, &line->name) && take_integer(&rest, &line->number);
    case 'G':
        return take_part(&rest, &line->track) && take_part(&rest, &line->name) &&
               take_integer(&rest, &line->number);
    case 'H':
        return take_part(&rest, &line->track) && take_id_of_end(&rest, &line->number);
    case 'N':
        return take_part(&rest, &line->track) && take_part(&rest, &line->name);
    default:
        return false;
    }
}
