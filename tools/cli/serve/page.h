/* The files of tools/page/, which the build embeds, and the one file that depends on the run. */
#ifndef CLI_PAGE_H
#define CLI_PAGE_H

#include "tools/cli/parse/request.h"

typedef struct {
    const char *name;
    tseek_text content;
} page_file;

extern const page_file page_files[]; /* ends with a row that has no name */

/* NULL if there is none. The empty name is that of the page itself. */
const page_file *page_file_named(const char *name);
const char *page_media_type(const char *name);

/* The JSON of the words that open these traces on a command line. */
void put_opening_words(sink *out, const request *given);

#endif
