/* For a question that is asked only for its count of rows, or for the work that it takes. */
#include "tools/cli/print/answer.h"

static void skip_rows(answer *reply) {
    while (answer_next(reply))
        continue;
}

const format format_nothing = {"nothing", skip_rows};
