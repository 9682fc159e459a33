/* Writes the files of each form of database. */
#include "tests/formats/hpctoolkit/files.h"

static void pad(ts_buffer *file, size_t size) {
    while (file->size < size)
        ts_put_byte(file, 0);
}

void hpc_poke(ts_buffer *file, size_t at, uint64_t value, size_t width, bool big_endian) {
    pad(file, at + width);
    for (size_t i = 0; i < width; i++)
        file->data[at + (big_endian ? width - 1 - i : i)] = (uint8_t)(value >> 8 * i);
}

static void le(ts_buffer *file, size_t at, uint64_t value, size_t width) {
    hpc_poke(file, at, value, width, false);
}

static void be(ts_buffer *file, size_t at, uint64_t value, size_t width) {
    hpc_poke(file, at, value, width, true);
}

static ts_buffer starting_with(const char *signature) {
    ts_buffer file = {0};
    ts_put_string(&file, signature);
    return file;
}

static void put_records(ts_buffer *file, hpc_line line, size_t time_bytes, size_t id_bytes,
                        bool big_endian) {
    for (size_t i = 0; i < line.count; i++) {
        hpc_poke(file, file->size, line.records[i].time, time_bytes, big_endian);
        hpc_poke(file, file->size, line.records[i].context, id_bytes, big_endian);
    }
}

static void v4_section(ts_buffer *file, size_t position, size_t start, size_t end) {
    le(file, 16 + 16 * position, end - start, 8);
    le(file, 24 + 16 * position, start, 8);
}

static void v4_table(ts_buffer *file, size_t at, size_t start, size_t count, size_t stride) {
    le(file, at, start, 8);
    le(file, at + 8, count, 4);
    le(file, at + 12, stride, 4);
}

/* As from a later minor version, with longer entries. */
ts_buffer hpc_v4_trace(const hpc_line *lines, size_t count) {
    ts_buffer file = starting_with("HPCTOOLKITtrce\4\7");
    v4_section(&file, 0, 32, V4_TABLE_AT + 32 * count);
    v4_table(&file, 32, V4_TABLE_AT, count, 32);
    pad(&file, V4_TABLE_AT + 32 * count);
    for (size_t i = 0; i < count; i++) {
        le(&file, V4_TABLE_AT + 32 * i, i + 1, 4);
        le(&file, V4_TABLE_AT + 32 * i + 8, file.size, 8);
        put_records(&file, lines[i], 8, 4, false);
        le(&file, V4_TABLE_AT + 32 * i + 16, file.size, 8);
        pad(&file, file.size + 4);
    }
    ts_put_string(&file, "trace.db");
    return file;
}

ts_buffer hpc_prof2_trace(const hpc_line *lines, size_t count) {
    ts_buffer file = starting_with("HPCPROF-tracedb_\1");
    be(&file, 18, count, 4);
    be(&file, 24, 22 * count, 8);
    be(&file, 32, 48, 8);
    pad(&file, 48 + 22 * count);
    for (size_t i = 0; i < count; i++) {
        be(&file, 48 + 22 * i, i + 1, 4);
        be(&file, 48 + 22 * i + 6, file.size, 8);
        put_records(&file, lines[i], 8, 4, true);
        be(&file, 48 + 22 * i + 14, file.size, 8);
    }
    return file;
}

static ts_buffer legacy_header(const char *signature, size_t count) {
    ts_buffer file = starting_with(signature);
    be(&file, 32, 0x06870630, 8);
    be(&file, 40, 3, 8);
    be(&file, 80, count, 8);
    return file;
}

ts_buffer hpc_legacy_trace(const hpc_line *lines, size_t count, const uint8_t widths[static 5]) {
    ts_buffer file = legacy_header("hpctoolkit trace metrics", count);
    size_t entry = (size_t)widths[0] + widths[1] + widths[2], table = 328;
    size_t records = table + entry * (count + 1);
    be(&file, 256, table, 8);
    be(&file, 264, records - table, 8);
    be(&file, 272, records, 8);
    for (size_t i = 0; i < 5; i++)
        be(&file, 304 + 4 * i, widths[i], 4);
    pad(&file, records);
    for (size_t i = 0, at = table; i < count; i++, at += entry) {
        be(&file, at, file.size, widths[0]);
        be(&file, at + widths[0], lines[i].count * (widths[3] + widths[4]), widths[1]);
        be(&file, at + widths[0] + widths[1], i + 1, widths[2]);
        put_records(&file, lines[i], widths[3], widths[4], true);
    }
    be(&file, 280, file.size - records, 8);
    return file;
}

ts_buffer hpc_raw_trace(hpc_line line, int minor, uint64_t flags) {
    ts_buffer file = {0};
    ts_put_format(&file, "HPCRUN-trace______01.0%db", minor);
    if (minor)
        be(&file, file.size, flags, 8);
    for (size_t i = 0; i < line.count; i++) {
        put_records(&file, (hpc_line){&line.records[i], 1}, 8, 4, true);
        if (flags & 1)
            be(&file, file.size, 0x7fffffff, 4);
    }
    return file;
}

ts_buffer hpc_merged_trace(const hpc_line *lines, size_t count) {
    ts_buffer file = {0};
    be(&file, 0, 1, 4);
    be(&file, 4, count, 4);
    pad(&file, 8 + 16 * count);
    for (size_t i = 0; i < count; i++) {
        be(&file, 8 + 16 * i, i + 1, 4);
        be(&file, 8 + 16 * i + 8, file.size, 8);
        ts_buffer raw = hpc_raw_trace(lines[i], i % 2 == 0, 0);
        ts_put(&file, raw.data, raw.size);
        ts_buffer_release(&raw);
    }
    be(&file, file.size, 0xffffffffdeadf00d, 8);
    return file;
}

/* ---- meta.db ---- */

enum { KINDS_AT = 144, MODULES_AT = 184, SOURCES_AT = 216, FUNCTIONS_AT = 248, STRINGS_AT = 1024 };
enum { MODULE = MODULES_AT + 16, SOURCE = SOURCES_AT + 16, FUNCTION = FUNCTIONS_AT + 16 };

static void point_to_string(ts_buffer *file, size_t at, const char *string) {
    le(file, at, file->size, 8);
    ts_put(file, string, strlen(string) + 1);
}

typedef struct {
    uint32_t id;
    uint8_t flags, relation, type, word_count;
    uint64_t words[2];
} context;

/* Writes the children of the node at `parent` from `at`, and gives where they end. */
static size_t put_children(ts_buffer *file, size_t parent, size_t at, const context *children,
                           size_t count) {
    size_t start = at;
    for (const context *child = children; child < children + count; child++) {
        le(file, at + 16, child->id, 4);
        le(file, at + 20, child->flags, 1);
        le(file, at + 21, child->relation, 1);
        le(file, at + 22, child->type, 1);
        le(file, at + 23, child->word_count, 1);
        at += 32;
        for (size_t i = 0; i < child->word_count; i++, at += 8)
            le(file, at, child->words[i], 8);
    }
    le(file, parent, at - start, 8);
    le(file, parent + 8, start, 8);
    return at;
}

static void put_tree(ts_buffer *file) {
    static const context in_root[] = {{2, 1, 1, 0, 1, {FUNCTION}}};
    static const context in_main[] = {
        {IN_MAIN, 2, 0, 2, 2, {SOURCE, 5}},
        {AT_INSTRUCTION, 4, 1, 3, 2, {MODULE, 0xbeef}},
        {IN_UNKNOWN, 0, 1, 0, 0, {0}},
        {IN_FAR_MAIN, 0x80, 9, 99, 1, {0}}, /* its fields are of some later version */
    };
    static const context in_line[] = {{IN_SOLVE, 1, 1, 0, 1, {FUNCTION + 40}}};
    static const context in_solve[] = {{IN_INLINED, 1, 2, 0, 1, {FUNCTION + 80}},
                                       {IN_NAMELESS, 1, 2, 0, 1, {FUNCTION + 120}}};
    size_t root = META_TREE_AT + 16;
    le(file, META_TREE_AT, root, 8);
    le(file, META_TREE_AT + 8, 1, 2);
    le(file, META_TREE_AT + 10, 32, 1);
    le(file, root + 16, 1, 4);
    le(file, root + 20, 1, 2);
    size_t line = put_children(file, root, META_MAIN_AT, in_root, 1);
    size_t solve = put_children(file, META_MAIN_AT, line, in_main, 4);
    size_t inlined = put_children(file, line, solve, in_line, 1);
    v4_section(file, 3, META_TREE_AT, put_children(file, solve, inlined, in_solve, 2));
}

ts_buffer hpc_meta_db(void) {
    static const char *const kinds[] = {"SUMMARY", "RANK", "THREAD"};
    static const char *const functions[] = {"main", "solve<int>", "dot", "<inline>"};
    ts_buffer file = starting_with("HPCTOOLKITmeta\4");
    pad(&file, STRINGS_AT);
    v4_section(&file, 1, KINDS_AT, MODULES_AT);
    v4_table(&file, KINDS_AT, KINDS_AT + 16, 3, 0);
    for (size_t i = 0; i < 3; i++)
        point_to_string(&file, KINDS_AT + 16 + 8 * i, kinds[i]);
    v4_section(&file, 5, MODULES_AT, SOURCES_AT);
    v4_table(&file, MODULES_AT, MODULE, 1, 16);
    point_to_string(&file, MODULE + 8, "/usr/lib/libm.so");
    v4_section(&file, 6, SOURCES_AT, FUNCTIONS_AT);
    v4_table(&file, SOURCES_AT, SOURCE, 1, 16);
    point_to_string(&file, SOURCE + 8, "src/a.c");
    v4_section(&file, 7, FUNCTIONS_AT, META_TREE_AT);
    v4_table(&file, FUNCTIONS_AT, FUNCTION, 4, 40);
    for (size_t i = 0; i < 4; i++) {
        point_to_string(&file, FUNCTION + 40 * i, functions[i]);
        le(&file, FUNCTION + 40 * i + 24, SOURCE, 8);
        le(&file, FUNCTION + 40 * i + 32, 12, 4);
    }
    put_tree(&file);
    v4_section(&file, 4, STRINGS_AT, file.size);
    ts_put_string(&file, "_meta.db");
    return file;
}

/* ---- Labels: row r is "RANK r THREAD 0" ---- */

ts_buffer hpc_v4_profile_db(size_t ranks) {
    ts_buffer file = starting_with("HPCTOOLKITprof\4");
    size_t tuples = 64 + 48 * (ranks + 1);
    v4_section(&file, 0, 48, tuples);
    v4_section(&file, 1, tuples, tuples + 40 * ranks);
    v4_table(&file, 48, 64, ranks + 1, 48);
    for (size_t rank = 1, at = tuples; rank <= ranks; rank++, at += 40) {
        le(&file, 64 + 48 * rank + 32, at, 8);
        le(&file, at, 2, 2);
        le(&file, at + 8, 1, 1);
        le(&file, at + 10, 1, 2); /* physical */
        le(&file, at + 12, 77, 4);
        le(&file, at + 16, rank, 8);
        le(&file, at + 24, 2, 1);
        le(&file, at + 32, 77, 8);
    }
    ts_put_string(&file, "_prof.db");
    return file;
}

ts_buffer hpc_prof2_profile_db(size_t ranks) {
    ts_buffer file = starting_with("HPCPROF-profdb__\1");
    be(&file, 18, ranks + 1, 4);
    be(&file, 32, 40, 8);
    for (size_t rank = 1, at = 40 + 52 * (ranks + 1); rank <= ranks; rank++, at += 38) {
        be(&file, 40 + 52 * rank, at, 8);
        be(&file, at, 2, 2);
        be(&file, at + 2, 0xc001, 2);
        be(&file, at + 4, rank, 8);
        be(&file, at + 20, 0xc002, 2);
        be(&file, at + 30, 77, 8);
    }
    return file;
}

ts_buffer hpc_threads_db(size_t ranks) {
    ts_buffer file = legacy_header("hpctoolkit thread index", ranks + 1);
    be(&file, 256, 300, 8);
    be(&file, 272, 364, 8);
    be(&file, 280, 8 * (ranks + 1), 8);
    be(&file, 288, 2, 4);
    be(&file, 292, 32, 4);
    be(&file, 296, 4, 4);
    ts_put_string(&file, "Process");
    pad(&file, 332);
    ts_put_string(&file, "Thread");
    for (size_t rank = 0; rank <= ranks; rank++)
        be(&file, 364 + 8 * rank, (uint64_t)rank << 32, 8);
    return file;
}

ts_buffer hpc_experiment_xml(const char *version, const char *unit) {
    ts_buffer file = {0};
    ts_put_format(
        &file,
        "<?xml version='1.0'?>\n<!DOCTYPE HPCToolkitExperiment [\n<!-- <PF n='1'> -->\n"
        "<!ATTLIST Pr a (1|0) '0'>]>\n<HPCToolkitExperiment version='%s'><SecHeader>\n"
        "<Identifier i='1' n='RANK'/><Identifier n='THREAD' i='2'/><TraceDB %s/>\n"
        "<File i='1' n='src/a.c'/><Procedure i='1' n='&lt;program root&gt;'/>\n"
        "<Procedure i='2' n='main'/><Procedure i='3' n='solve&lt;int>'/><Procedure i='4' n='dot'/>"
        "<Procedure i='5' n='-'/><Procedure i='6' n=''/></SecHeader><SecCallPathProfileData>\n"
        "<PF n='1'><C i='7'><PF n='2' f='1'><S it='4000000000' l='0'/><C i='9' it='3' l='5'><M "
        "n='0' v='1'/>\n"
        "<PF n='3'><L><Pr n='6' a='1' f='1'><S it='7' l='12'/></Pr></L>"
        "<Pr a='1' n='4' f='1'><S it='9' l='12'/></Pr>\n"
        "<Pr n='5' a='1' f='1' l='12'><S it='11' l='12'/></Pr></PF></C></PF></C></PF>\n"
        "</SecCallPathProfileData></HPCToolkitExperiment>",
        version, unit);
    return file;
}
