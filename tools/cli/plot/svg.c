/* Gives names their colours, and escapes text for SVG. */
#include "tools/cli/plot/svg.h"

#include "engine/base/text/utf8.h"
#include "tools/cli/print/fitting.h"

#include <math.h>

uint32_t cached_hash_of(name_hashes *known, tseek_text name) {
    size_t at = slot_by_address(name, NAME_SLOT_BITS);
    if (!name.size || known->slots[at].name.bytes != name.bytes ||
        known->slots[at].name.size != name.size) {
        known->slots[at].name = name;
        known->slots[at].hash = hash_of(name);
    }
    return known->slots[at].hash;
}

void put_colour(sink *out, int hue, shade tone) {
    static const struct {
        double saturation, lightness;
    } shades[] = {
        [SHADE_SINGLE] = {0.62, 0.72}, [SHADE_MERGED] = {0.44, 0.75}, [SHADE_LINE] = {0.6, 0.42}};
    double lightness = shades[tone].lightness;
    double swing = shades[tone].saturation * fmin(lightness, 1 - lightness);
    put_byte(out, '#');
    for (int peak = 0; peak < HUES; peak += HUES / 3) { /* of red, green and blue */
        double distance = fabs(remainder(hue - peak, HUES));
        double channel = lightness + swing * fmax(-1, fmin(1, (90 - distance) / 30));
        put_printf(out, "%02x", (unsigned)lround(channel * 255));
    }
}

/* The text is in ESCAPE_DISPLAY, which leaves only two characters that XML forbids. */
static void put_markup_free(sink *out, tseek_text text) {
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.bytes[i];
        bool forbidden =
            i >= 2 && !memcmp(text.bytes + i - 2, "\xef\xbf", 2) && (uint8_t)byte > 0xbd;
        if (byte == '<' || byte == '>' || byte == '&')
            put_string(out, byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;");
        else
            put_byte(out, (char)(forbidden ? '\xbd' : byte));
    }
}

static void release_into(sink *out, sink *memory) {
    if (!out->error)
        out->error = memory->error;
    sink_release(memory);
}

void put_tooltip(sink *out, tseek_text name) {
    enum { WIDEST = 240 };
    sink whole = {0}, shown = {0};
    put_escaped(&whole, name, ESCAPE_DISPLAY);
    put_shortened(&shown, sink_text(&whole), WIDEST);
    put_markup_free(out, sink_text(&shown));
    release_into(out, &whole);
    release_into(out, &shown);
}

/* In ems of DejaVu Sans, the widest of the usual fallbacks. A character counts at its first byte.
 */
static double width_of(uint8_t byte) {
    if (byte >= 0x80)
        return byte < 0xc0 ? 0 : byte < 0xe0 ? 0.68 : 1.05;
    if (strchr(" !'(),-./:;I[\\]fijlrt|", byte))
        return 0.36;
    return strchr("%@MWmw", byte) ? 0.95 : byte >= 'A' && byte <= 'Z' ? 0.71 : 0.62;
}

int text_width(tseek_text text, double size) {
    double width = 0;
    for (size_t i = 0; i < text.size; i++)
        width += width_of((uint8_t)text.bytes[i]);
    return (int)fmin(width * size + 1, INT16_MAX);
}

/* How many bytes of whole characters fit `room` ems, from the start of the text or from its end. */
static size_t bytes_within(tseek_text text, double room, bool from_end) {
    size_t fitting = 0;
    for (size_t taken = 1; taken <= text.size; taken++) {
        size_t at = from_end ? text.size - taken : taken - 1;
        if ((room -= width_of((uint8_t)text.bytes[at])) < 0)
            break;
        if (!from_end || !ts_utf8_continues(text.bytes[at]))
            fitting = taken;
    }
    return fitting;
}

void put_label(sink *out, text_place place, tseek_text text) {
    enum { LEAST_EMS_FOR_BOTH_ENDS = 12 };
    sink memory = {0};
    put_escaped(&memory, text, ESCAPE_DISPLAY);
    tseek_text shown = sink_text(&memory);
    double room = place.room / place.size;
    double tail_room = room < LEAST_EMS_FOR_BOTH_ENDS ? 0 : (room - 1) / 2;
    bool fits = bytes_within(shown, room, false) == shown.size;
    size_t head = fits ? shown.size : bytes_within(shown, room - 1 - tail_room, false);
    if (head > !fits) {
        put_printf(out, "<text x=\"%d\" y=\"%d\" class=\"%s\">", place.x, place.y, place.style);
        put_markup_free(out, (tseek_text){shown.bytes, head});
        if (!fits) {
            put_string(out, "…");
            put_markup_free(
                out, ts_text_after(shown, shown.size - bytes_within(shown, tail_room, true)));
        }
        put_string(out, "</text>\n");
    }
    release_into(out, &memory);
}
