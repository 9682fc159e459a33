/* Finds expat's functions. */
#include "engine/base/libraries/libexpat.h"

#include "engine/base/libraries/library.h"

#define SYMBOL(name) {"XML_" #name, (void **)&functions.name},

static ts_libexpat functions;
static const ts_symbol symbols[] = {TS_LIBEXPAT_FUNCTIONS(SYMBOL){0}};
static ts_library library = {.soname = "libexpat.so.1",
                             .debian_package = "libexpat1",
                             .fedora_package = "expat",
                             .symbols = symbols};

tseek_status ts_libexpat_load(const ts_libexpat **expat, tseek_error *error) {
    *expat = &functions;
    return ts_library_load(&library, "XML", error);
}
