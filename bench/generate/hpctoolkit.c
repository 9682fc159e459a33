/* An HPCToolkit database of version 4: trace.db, meta.db and profile.db, without metrics. */
#include "bench/generate/hpctoolkit_model.h"

#include <stdlib.h>
#include <string.h>

enum { TITLE, KINDS, METRICS, TREE, STRINGS, MODULES, SOURCES, FUNCTIONS, META_SECTIONS };
enum { KIND_NODE = 1, KIND_RANK, KIND_THREAD, KIND_COUNT };
enum { KIND_NAME_BYTES = 8, TABLE_HEADER_BYTES = 16, FUNCTION_BYTES = 40, PATH_HOLDER_BYTES = 16 };
enum { ENTRY_POINT_BYTES = 32, CALL_BYTES = 40, LINE_BYTES = 48 };
enum { PROFILE_BYTES = 48, TUPLE_BYTES = 56, RANKS_PER_NODE = 8 };

typedef struct {
    uint64_t start, size;
} section;

static void put(FILE *file, uint64_t value, size_t width) {
    fwrite_unlocked(&value, width, 1, file);
}

static void put_zeros(FILE *file, size_t words) {
    while (words--)
        put(file, 0, 8);
}

/* Lays the sections end to end, and writes the header that lists them. */
static FILE *begin(const char *folder, const char *name, const char *tag, section *sections,
                   size_t count) {
    FILE *file = mpi_create(folder, name);
    if (!file)
        return NULL;
    fprintf(file, "HPCTOOLKIT%s", tag);
    put(file, 4, 2);
    uint64_t next = 16 + 16 * count;
    for (size_t i = 0; i < count; next += sections[i++].size) {
        sections[i].start = next;
        put(file, sections[i].size, 8);
        put(file, next, 8);
    }
    return file;
}

static bool finish(FILE *file, const char *tag) {
    fputs(tag, file);
    return close_written(file);
}

static void put_table_header(FILE *file, uint64_t start, uint64_t count, uint64_t stride) {
    put(file, start, 8);
    put(file, count, 4);
    put(file, stride, 4);
}

static bool write_trace(const mpi_model *model, const char *folder) {
    section lines = {.size = 32 + 24 * (uint64_t)model->ranks};
    FILE *file = begin(folder, "trace.db", "trce", &lines, 1);
    if (!file)
        return false;
    put_table_header(file, lines.start + 32, model->ranks, 24);
    put(file, mpi_first_time(), 8);
    put(file, mpi_last_time(model), 8);
    uint64_t next = lines.start + lines.size;
    for (uint32_t rank = 0; rank < model->ranks; rank++) {
        put(file, rank + 1, 8);
        put(file, next, 8);
        put(file, next += 12 * model->samples, 8);
    }
    for (uint32_t rank = 0; rank < model->ranks; rank++)
        mpi_put_samples(model, rank, false, file);
    return finish(file, "trace.db");
}

static void put_identifier(FILE *file, unsigned kind, bool physical, uint32_t id) {
    put(file, kind, 2);
    put(file, physical, 2);
    put(file, id, 4);
    put(file, id, 8);
}

static bool write_profiles(const mpi_model *model, const char *folder) {
    uint64_t ranks = model->ranks;
    section sections[] = {{.size = TABLE_HEADER_BYTES + PROFILE_BYTES * (ranks + 1)},
                          {.size = TUPLE_BYTES * ranks}};
    FILE *file = begin(folder, "profile.db", "prof", sections, 2);
    if (!file)
        return false;
    put_table_header(file, sections[0].start + TABLE_HEADER_BYTES, ranks + 1, PROFILE_BYTES);
    for (uint64_t i = 0; i <= ranks; i++) { /* the first is the summary */
        put_zeros(file, 4);
        put(file, i ? sections[1].start + TUPLE_BYTES * (i - 1) : 0, 8);
        put(file, !i, 8);
    }
    for (uint32_t rank = 0; rank < ranks; rank++) {
        put(file, 3, 8);
        put_identifier(file, KIND_NODE, true, rank / RANKS_PER_NODE);
        put_identifier(file, KIND_RANK, false, rank);
        put_identifier(file, KIND_THREAD, false, 0);
    }
    return finish(file, "_prof.db");
}

/* Each node's children form a block. Gives where each block starts, and then where the last ends.
 */
static uint64_t *place_children(const mpi_model *model) {
    uint64_t *starts = calloc((size_t)model->node_count + 1, sizeof *starts);
    for (uint32_t i = 0; starts && i < model->node_count; i++) {
        starts[i + 1] = starts[i];
        for (uint32_t at = model->nodes[i].first_child; at; at = model->nodes[at].next_sibling)
            starts[i + 1] += model->nodes[at].is_call ? CALL_BYTES : LINE_BYTES;
    }
    return starts;
}

static void put_node_start(FILE *file, const section *sections, const uint64_t *starts,
                           uint32_t node) {
    uint64_t first_block = sections[TREE].start + TABLE_HEADER_BYTES + ENTRY_POINT_BYTES;
    put(file, starts[node + 1] - starts[node], 8);
    put(file, first_block + starts[node], 8);
    put(file, mpi_context_id(node), 4);
}

static void put_context(FILE *file, const section *sections, const mpi_node *node, uint32_t line) {
    /* Flags, relation, lexical type, and the number of words that follow. */
    static const uint8_t call_shape[] = {1, 1, 0, 1}, line_shape[] = {2, 0, 2, 2};
    fwrite_unlocked(node->is_call ? call_shape : line_shape, sizeof call_shape, 1, file);
    put_zeros(file, 1);
    if (node->is_call) {
        uint64_t functions = sections[FUNCTIONS].start + TABLE_HEADER_BYTES;
        put(file, functions + FUNCTION_BYTES * (uint64_t)node->function, 8);
    } else {
        put(file, sections[SOURCES].start + TABLE_HEADER_BYTES, 8);
        put(file, line, 8);
    }
}

static void put_tree(FILE *file, const mpi_model *model, const section *sections,
                     const uint64_t *starts) {
    put(file, sections[TREE].start + TABLE_HEADER_BYTES, 8);
    put(file, 1, 2);
    put(file, ENTRY_POINT_BYTES, 6);
    put_node_start(file, sections, starts, 0);
    put(file, 1, 4); /* the main thread */
    put(file, sections[STRINGS].start, 8);
    for (uint32_t i = 0; i < model->node_count; i++) {
        for (uint32_t at = model->nodes[i].first_child; at; at = model->nodes[at].next_sibling) {
            put_node_start(file, sections, starts, at);
            put_context(file, sections, &model->nodes[at], at);
        }
    }
}

static void put_kinds(FILE *file, section kinds) {
    static const char names[KIND_COUNT][KIND_NAME_BYTES] = {"SUMMARY", "NODE", "RANK", "THREAD"};
    put_table_header(file, kinds.start + TABLE_HEADER_BYTES, KIND_COUNT, 0);
    for (uint64_t i = 0; i < KIND_COUNT; i++)
        put(file, kinds.start + kinds.size - sizeof names + i * KIND_NAME_BYTES, 8);
    fwrite_unlocked(names, sizeof names, 1, file);
}

/* The strings have one size, and the last is the path of the only source file. */
static void put_names(FILE *file, const mpi_model *model, const section *sections) {
    for (uint32_t i = 0; i <= model->functions; i++) {
        char name[MPI_NAME_BYTES] = "src/solver.cpp";
        if (i < model->functions)
            mpi_function_name(i, name);
        fwrite_unlocked(name, sizeof name, 1, file);
    }
    put_table_header(file, 0, 0, PATH_HOLDER_BYTES);
    put_table_header(file, sections[SOURCES].start + TABLE_HEADER_BYTES, 1, PATH_HOLDER_BYTES);
    put_zeros(file, 1);
    put(file, sections[STRINGS].start + MPI_NAME_BYTES * (uint64_t)model->functions, 8);
    put_table_header(file, sections[FUNCTIONS].start + TABLE_HEADER_BYTES, model->functions,
                     FUNCTION_BYTES);
    for (uint64_t i = 0; i < model->functions; i++) {
        put(file, sections[STRINGS].start + MPI_NAME_BYTES * i, 8);
        put_zeros(file, 4);
    }
}

static bool write_meta(const mpi_model *model, const char *folder, const uint64_t *starts) {
    section sections[META_SECTIONS] = {
        [KINDS].size = TABLE_HEADER_BYTES + KIND_COUNT * (8 + KIND_NAME_BYTES),
        [TREE].size = TABLE_HEADER_BYTES + ENTRY_POINT_BYTES + starts[model->node_count],
        [STRINGS].size = MPI_NAME_BYTES * ((uint64_t)model->functions + 1),
        [MODULES].size = TABLE_HEADER_BYTES,
        [SOURCES].size = TABLE_HEADER_BYTES + PATH_HOLDER_BYTES,
        [FUNCTIONS].size = TABLE_HEADER_BYTES + FUNCTION_BYTES * (uint64_t)model->functions,
    };
    FILE *file = begin(folder, "meta.db", "meta", sections, META_SECTIONS);
    if (!file)
        return false;
    put_kinds(file, sections[KINDS]);
    put_tree(file, model, sections, starts);
    put_names(file, model, sections);
    return finish(file, "_meta.db");
}

static bool write_database(const mpi_model *model, const char *folder) {
    uint64_t *starts = place_children(model);
    bool written = starts && write_meta(model, folder, starts) && write_profiles(model, folder) &&
                   write_trace(model, folder);
    free(starts);
    return written;
}

bool generate_hpctoolkit(const generate_request *request) {
    return mpi_generate(request, write_database);
}
