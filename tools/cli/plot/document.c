/* Writes the start of an SVG document, and its title. */
#include "tools/cli/plot/document.h"

#include "tools/cli/plot/layout.h"

#include <inttypes.h>

static const char style_sheet[] =
    "<style>text{font-family:Helvetica,Arial,\"Liberation Sans\",sans-serif;font-size:11px;"
    "fill:#1d2433}"
    ".title{font-size:17px;font-weight:bold}.heading{font-size:12px;font-weight:bold}"
    ".plain,.note{font-size:12px}.thin,.range{font-size:9px}"
    ".note,.key,.tick,.range,.time{fill:#667085}"
    ".tick{text-anchor:middle}.series,.range,.time{text-anchor:end}"
    ".many{font-style:italic;fill:#3d465a}.area{fill:currentColor;opacity:.14}.line{fill:none;"
    "stroke:currentColor}"
    ".grid{stroke:#dfe2e9}</style>\n";

void begin_document(sink *out, int left, int height) {
    int width = PICTURE_RIGHT - left;
    put_printf(out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"%d "
               "0 %d %d\">\n",
               width, height, left, width, height);
    put_string(out, style_sheet);
    put_printf(out, "<rect x=\"%d\" y=\"0\" width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n", left,
               width, height);
}

void begin_title(sink *out, int x, const char *path, uint64_t traces) {
    tseek_text name = ts_text_of(path);
    while (name.size > 1 && name.bytes[name.size - 1] == '/')
        name.size--;
    if (name.size > 1)
        name = ts_text_after_last(name, '/');
    put_label(out, (text_place){x, 32, PLOT_PIXELS, "title", 18}, name);
    put_printf(out, "<text x=\"%d\" y=\"51\" class=\"note\">", x);
    uint64_t others = traces - 1;
    if (others)
        put_printf(out, "and %" PRIu64 " more trace%s · ", others, plural(others));
}
