/* Shortens names, and draws shares. */
#include "tools/cli/print/fitting.h"

#include "engine/base/text/utf8.h"
#include "tools/cli/print/number.h"

#include <math.h>
#include <sys/ioctl.h>

enum { USUAL_TERMINAL_WIDTH = 80 };

size_t terminal_width(int descriptor) {
    struct winsize window;
    if (ioctl(descriptor, TIOCGWINSZ, &window) != 0)
        return 0;
    return window.ws_col ? window.ws_col : USUAL_TERMINAL_WIDTH;
}

/* The longest beginning that is no wider than *room, which it then is taken from. */
static tseek_text head_of(tseek_text text, size_t *room) {
    size_t end = 0;
    while (end < text.size) {
        size_t next = end + 1;
        while (next < text.size && ts_utf8_continues(text.bytes[next]))
            next++;
        size_t width = display_width((tseek_text){text.bytes + end, next - end});
        if (width > *room)
            break;
        *room -= width;
        end = next;
    }
    return (tseek_text){text.bytes, end};
}

/* Likewise the longest end. It does not begin with an accent whose letter is gone. */
static tseek_text tail_of(tseek_text text, size_t *room) {
    size_t start = text.size;
    for (size_t at = text.size, end = at; at--;) {
        if (ts_utf8_continues(text.bytes[at]))
            continue;
        size_t width = display_width((tseek_text){text.bytes + at, end - at});
        if (width > *room)
            break;
        *room -= width;
        start = width ? at : start;
        end = at;
    }
    return ts_text_after(text, start);
}

size_t put_shortened(sink *out, tseek_text text, size_t room) {
    size_t unused = room;
    if (head_of(text, &unused).size == text.size) {
        put_text(out, text);
        return room - unused;
    }
    if (!room)
        return 0;
    unused = room / 2;
    put_text(out, head_of(text, &unused));
    put_string(out, "…");
    unused += room - room / 2 - 1;
    put_text(out, tail_of(text, &unused));
    return room - unused;
}

size_t put_bar(sink *out, double share, size_t room) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (!(share > 0) || !room)
        return 0;
    size_t length = (size_t)fmax(1, round(fmin(share, 1) * (double)room * 8));
    for (size_t i = 0; i < length / 8; i++)
        put_string(out, "█");
    put_string(out, eighths[length % 8]);
    return (length + 7) / 8;
}

void put_percentage(sink *out, double share) {
    if (!(share >= 0 && share <= 1)) {
        put_printf(out, "%.1f%%", 100 * share);
        return;
    }
    long tenths = lround(share * 1000);
    if (!tenths && share > 0) {
        put_string(out, "<0.1%");
    } else if (tenths == 1000 && share < 1) {
        put_string(out, ">99.9%");
    } else {
        put_integer(out, tenths / 10);
        put_bytes(out, (char[]){'.', (char)('0' + tenths % 10), '%'}, 3);
    }
}
