/* Colours and text in SVG. */
#ifndef PLOT_SVG_H
#define PLOT_SVG_H

#include "tools/cli/print/text.h"

enum { HUES = 360 };

static inline int hue_of_hash(uint32_t hash) {
    return (int)(hash % HUES);
}

/* The timeline page gives a name the same. */
static inline int hue_of(tseek_text name) {
    return hue_of_hash(hash_of(name));
}

enum { NAME_SLOT_BITS = 8 };

/* The hashes of names, by their addresses: a template's name may take 50 KB, and recur in many
 * rows. Zero it for each batch of rows. */
typedef struct {
    struct {
        tseek_text name;
        uint32_t hash;
    } slots[1 << NAME_SLOT_BITS];
} name_hashes;

/* As hash_of(). */
uint32_t cached_hash_of(name_hashes *known, tseek_text name);

typedef enum { SHADE_MERGED, SHADE_SINGLE, SHADE_LINE, SHADES } shade;

/* As #rrggbb. */
void put_colour(sink *out, int hue, shade tone);

/* For the content of a title element, whatever the bytes. A very long name loses its middle. */
void put_tooltip(sink *out, tseek_text name);

typedef struct {
    int x, y;          /* of the baseline's anchor */
    int room;          /* pixels */
    const char *style; /* a class of the picture's style sheet */
    double size;       /* of that class's font */
} text_place;

/* About how many pixels a text takes in a font of this size. */
int text_width(tseek_text text, double size);
/* A text element, with an ellipsis for its middle if need be, or for its end where room is scarce.
 */
void put_label(sink *out, text_place place, tseek_text text);

#endif
