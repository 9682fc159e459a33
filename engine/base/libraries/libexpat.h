/* The functions of expat, loaded on demand. */
#ifndef TS_LIBEXPAT_H
#define TS_LIBEXPAT_H

#include "engine/base/error.h"

#include <expat.h>

#define TS_LIBEXPAT_FUNCTIONS(X)                                                                   \
    X(ParserCreate_MM)                                                                             \
    X(ParserFree)                                                                                  \
    X(SetUserData)                                                                                 \
    X(SetElementHandler)                                                                           \
    X(SetEntityDeclHandler)                                                                        \
    X(SetUnknownEncodingHandler)                                                                   \
    X(Parse)                                                                                       \
    X(StopParser)                                                                                  \
    X(GetCurrentByteIndex)                                                                         \
    X(GetErrorCode)                                                                                \
    /* end of the list */

#define TS_LIBEXPAT_POINTER(name) __typeof__(XML_##name) *(name);

/* The member NAME is XML_NAME. */
typedef struct {
    TS_LIBEXPAT_FUNCTIONS(TS_LIBEXPAT_POINTER)
} ts_libexpat;

/* From any thread. A failure names the package to install. */
tseek_status ts_libexpat_load(const ts_libexpat **expat, tseek_error *error);

#endif
