/* Chrome JSON as one array, for the shapes whose records each follow from their number. */
#ifndef JSON_RECORDS_H
#define JSON_RECORDS_H

#include "bench/generate/generate.h"

#include <stdio.h>

/* Writes the record with that number, without a comma. */
typedef void record_writer(FILE *file, const generate_request *request, uint64_t number);

static inline bool write_records(const generate_request *request, uint64_t count,
                                 record_writer *write) {
    FILE *file = fopen(request->path, "w");
    if (!file)
        return false;
    fputs("[", file);
    for (uint64_t number = 0; number < count; number++) {
        fputs(number ? ",\n" : "\n", file);
        write(file, request, number);
    }
    fputs("\n]\n", file);
    return close_written(file);
}

#endif
