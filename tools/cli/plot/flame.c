/* Draws a call tree as a flame graph, a box as its row arrives. As in the timeline, callers lie
 * above their callees, so the first screen of a deep graph shows its widest boxes. */
#include "tools/cli/plot/flame.h"

#include "tools/cli/plot/document.h"
#include "tools/cli/plot/layout.h"
#include "tools/cli/print/call_node.h"

#include <inttypes.h>
#include <math.h>

enum { TOP = 66, LEVEL_HEIGHT = 17, FOOT_HEIGHT = 34, LABEL_INSET = 3 };
enum { MOST_LEVELS = 256 }; /* which bounds the size of the file */

typedef struct {
    answer *reply;
    name_hashes hashes;
    int128 whole;
    size_t levels;                      /* of the tree, with its root */
    int128 next_start[MOST_LEVELS + 1]; /* for each depth, where its next box begins */
} flame;

static size_t levels_drawn(const flame *graph) {
    return graph->levels < MOST_LEVELS ? graph->levels : MOST_LEVELS;
}

static void begin(flame *graph, const call_node *root) {
    sink *out = graph->reply->out;
    graph->whole = root ? root->total : 0;
    graph->levels = root ? root->levels + 1 + 1 : 0; /* the deepest may have small branches */
    begin_document(out, -MARGIN, TOP + (int)levels_drawn(graph) * LEVEL_HEIGHT + FOOT_HEIGHT);
    const flame_title *title = graph->reply->collector;
    begin_title(out, 0, title->path, title->traces);
    if (!graph->whole) {
        put_string(out, "No time is selected.");
    } else {
        put_duration(out, graph->whole);
        put_string(out, root->self.type == CELL_NULL
                            ? " of self time · each box lies above its callers"
                            : " in all · each box lies above what it calls");
    }
    put_string(out, "</text>\n");
}

static int pixel_of(const flame *graph, int128 time) {
    return (int)lround((double)time / (double)graph->whole * PLOT_PIXELS);
}

/* The scratch text is its name. A hue below 0 is grey. */
static void draw_box(const flame *graph, size_t depth, int128 start, int128 total, int hue) {
    sink *out = graph->reply->out;
    int left = pixel_of(graph, start), width = pixel_of(graph, start + total) - left;
    int top = TOP + (int)depth * LEVEL_HEIGHT;
    if (!width)
        return;
    tseek_text name = sink_text(&graph->reply->scratch);
    put_string(out, "<g><title>");
    put_tooltip(out, name);
    put_string(out, ": ");
    put_duration(out, total);
    put_printf(
        out, ", %.1f%%</title><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"2\" fill=\"",
        100 * (double)total / (double)graph->whole, left, top, width - (width > 2),
        LEVEL_HEIGHT - 1);
    if (hue < 0)
        put_string(out, "#e4e7ee");
    else
        put_colour(out, hue, SHADE_SINGLE);
    put_string(out, "\"/>");
    put_label(out,
              (text_place){left + LABEL_INSET, top + 12, width - 2 * LABEL_INSET,
                           hue < 0 ? "many" : "box", 11},
              name);
    put_string(out, "</g>\n");
}

/* Its small children come first, then the others, and its own time is the gap after those. */
static void draw_node(flame *graph, const call_node *node) {
    sink *name = &graph->reply->scratch;
    int128 start = graph->next_start[node->depth];
    graph->next_start[node->depth] += node->total;
    graph->next_start[node->depth + 1] = start + node->folded_total;
    name->size = 0;
    put_text(name, node->name);
    draw_box(graph, node->depth, start, node->total,
             node->depth ? hue_of_hash(cached_hash_of(&graph->hashes, node->name)) : -1);
    if (!node->folded || node->depth + 1 == MOST_LEVELS)
        return;
    name->size = 0;
    put_printf(name, "%" PRIu64 " small branch%s", node->folded, node->folded == 1 ? "" : "es");
    draw_box(graph, node->depth + 1, start, node->folded_total, -1);
}

static void end(const flame *graph) {
    sink *out = graph->reply->out;
    if (graph->levels > MOST_LEVELS + 1)
        put_printf(out,
                   "<text y=\"%d\" class=\"note\">This picture has left out %zu deep levels; "
                   "one drawn from the bottom up starts from the deepest.</text>\n",
                   TOP + MOST_LEVELS * LEVEL_HEIGHT + 20, graph->levels - 1 - MOST_LEVELS);
    put_string(out, "</svg>\n");
}

static void draw_flame(answer *reply) {
    flame graph = {.reply = reply};
    for (size_t rows; (rows = answer_next(reply));) {
        graph.hashes = (name_hashes){0};
        for (size_t row = 0; row < rows; row++) {
            call_node node = call_node_at(reply->result, row);
            if (!node.depth)
                begin(&graph, &node);
            if (graph.whole && node.depth < MOST_LEVELS)
                draw_node(&graph, &node);
        }
    }
    if (reply->failed)
        return;
    if (!reply->rows)
        begin(&graph, NULL);
    end(&graph);
}

const format format_flame = {"svg", draw_flame};
