/* Times in a picture. */
#ifndef PLOT_AXIS_H
#define PLOT_AXIS_H

#include "tools/cli/plot/scene.h"

/* Round times above the tracks, each as --from reads it, with lines down to `bottom`. */
void draw_axis(sink *out, const scene *view, bool absolute, int bottom);
/* As "1.5s to 1.75s (250.000ms)". */
void put_window(sink *out, const scene *view, bool absolute);

#endif
