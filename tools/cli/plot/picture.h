/* The whole SVG document. */
#ifndef PLOT_PICTURE_H
#define PLOT_PICTURE_H

#include "tools/cli/parse/request.h"
#include "tools/cli/plot/scene.h"

/* What it leaves out it says at its foot, and on standard error unless the request is quiet. A
 * failure is left in the sink. */
void draw_picture(sink *out, const scene *view, const request *asked);

#endif
