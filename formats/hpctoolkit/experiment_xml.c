/* Reads the call tree of every form before version 4 from experiment.xml.
 *
 * Tables of procedures and files come first. After them, nesting in the XML is nesting in the tree.
 * `PF` and `Pr` are frames, `L` is a loop, and `S` and `C` are the statements and call sites that
 * records refer to. */
#include "formats/hpctoolkit/experiment_xml.h"

#include "engine/base/array.h"
#include "engine/base/libraries/libexpat.h"
#include "engine/base/text.h"
#include "engine/base/text/utf8.h"
#include "formats/hpctoolkit/detect.h"
#include "formats/hpctoolkit/frame_names.h"

/* Expat takes lengths as int, and holds a whole tag in memory. */
enum { PIECE_BYTES = 1 << 18, MAX_BYTES_BETWEEN_TAGS = 8 * TS_MAX_NAME_BYTES };

static const ts_warning no_experiment_xml = {
    "no_names", "there is no experiment.xml beside the trace; samples are named <context N>",
    false};
static const ts_warning bad_experiment_xml = {
    "bad_names", "the XML is cut short, malformed or not hpcprof's; samples are named <context N>",
    true};

/* The `Procedure` or the `File` elements: from the text of `i` to that of `n`. */
typedef struct {
    ts_dictionary ids, names;
    ts_store name_of_id; /* a u32 for each of `ids` */
    ts_buffer added;     /* the name being added, as the file has it */
} name_table;

/* What an element hands down to those inside it. */
typedef struct {
    hpc_path path;
    uint32_t source_file;
} scope;

typedef struct {
    hpc_database *database;
    hpc_file file;
    const ts_libexpat *expat;
    XML_Parser parser;
    tseek_status status;
    uint64_t start; /* of the XML in the file */
    uint64_t last_tag_at;
    bool unit_is_in_trace_db;
    name_table procedures, sources;
    TS_ARRAY(scope) scopes; /* of each open element */
    ts_buffer name;
} experiment;

/* ---- Keeping the file's bytes ---- */

/* hpcprof copies paths and names into experiment.xml as they are, and declares no encoding. Expat
 * would refuse the whole file for one byte that is not UTF-8. So it is told that the file has an
 * encoding in which each byte above 127 is a private-use character, and those characters are turned
 * back into bytes. A character reference, such as &#233;, still gives UTF-8. */
enum { PRIVATE_PAGE = 0xf700, FIRST_HIGH_BYTE = 0x80 };

static int XMLCALL describe_encoding(void *context, const char *name, XML_Encoding *encoding) {
    (void)context, (void)name;
    *encoding = (XML_Encoding){0};
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        encoding->map[byte] = byte < FIRST_HIGH_BYTE ? byte : PRIVATE_PAGE + byte;
    return XML_STATUS_OK;
}

/* UTF-16 has no markup in single bytes, and expat reads it by its byte order mark. */
static XML_Parser create_parser(const ts_libexpat *expat, ts_cursor head) {
    /* Through these, the fault tests reach expat's allocations too. */
    static const XML_Memory_Handling_Suite memory = {malloc, realloc, free};
    XML_Parser parser =
        expat->ParserCreate_MM(ts_is_utf16(ts_cursor_text(head)) ? NULL : "bytes", &memory, NULL);
    if (parser)
        expat->SetUnknownEncodingHandler(parser, describe_encoding, NULL);
    return parser;
}

/* Appends a text from the parser as the file has it. In UTF-8, the characters U+F780 to U+F7FF are
 * EF 9E 80 to EF 9F BF. */
static void put_original_bytes(ts_buffer *out, const char *text) {
    for (const uint8_t *next = (const uint8_t *)text; *next;) {
        if (next[0] == 0xef && (next[1] == 0x9e || next[1] == 0x9f)) {
            ts_put_byte(out, (uint8_t)((next[1] & 0x03) << 6 | (next[2] & 0x3f)));
            next += 3;
        } else {
            ts_put_byte(out, *next++);
        }
    }
}

/* ---- Names ---- */

static name_table make_table(const ts_scan *scan) {
    const char *folder = ts_scan_spill_folder(scan);
    size_t budget = ts_scan_memory(scan) / 16;
    return (name_table){ts_dictionary_make(folder, budget),
                        ts_dictionary_make(folder, budget),
                        ts_store_make(folder, budget),
                        {0}};
}

static void release_table(name_table *table) {
    ts_dictionary_release(&table->ids);
    ts_dictionary_release(&table->names);
    ts_store_release(&table->name_of_id);
    ts_buffer_release(&table->added);
}

/* Gives the name of `id`, which becomes `name` if it has none yet. Valid until the next call. */
static tseek_status name_of(name_table *table, const char *id, const char *name, tseek_text *found,
                            tseek_error *error) {
    uint32_t known = table->ids.count, row, number;
    TS_TRY(ts_dictionary_add(&table->ids, ts_text_of(id), &row, error));
    if (row == known) {
        table->added.size = 0;
        put_original_bytes(&table->added, name);
        TS_TRY(ts_buffer_status(&table->added, error));
        TS_TRY(ts_dictionary_add(&table->names, ts_buffer_text(&table->added), &number, error));
        TS_TRY(ts_store_append(&table->name_of_id, &number, sizeof number, error));
    }
    TS_TRY(ts_store_read(&table->name_of_id, row * sizeof number, &number, sizeof number, error));
    return ts_dictionary_text(&table->names, number, found, error);
}

/* ---- Elements ---- */

static bool equals(const char *text, const char *other) {
    return strcmp(text, other) == 0;
}

/* Empty if the element lacks it. */
static const char *attribute(const char **attributes, const char *key) {
    for (; *attributes; attributes += 2)
        if (equals(attributes[0], key))
            return attributes[1];
    return "";
}

static bool number_attribute(const char **attributes, const char *key, uint64_t *value) {
    const char *text = attribute(attributes, key);
    *value = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")];
}

/* Without a table, old files put the name itself where its id would be. */
static tseek_status look_up(experiment *xml, name_table *table, const char *id) {
    tseek_text name;
    TS_TRY(name_of(table, id, id, &name, xml->file.reading->error));
    xml->name.size = 0;
    ts_put(&xml->name, name.bytes, name.size);
    return TSEEK_OK;
}

static tseek_status enter_frame(experiment *xml, const char **attributes, hpc_path *path) {
    TS_TRY(look_up(xml, &xml->procedures, attribute(attributes, "n")));
    if (equals(attribute(attributes, "a"), "1")) {
        if (!xml->name.size)
            return TSEEK_OK;
        if (ts_hpc_is_placeholder(&xml->name)) {
            uint64_t line;
            number_attribute(attributes, "l", &line);
            TS_TRY(look_up(xml, &xml->sources, attribute(attributes, "f")));
            ts_hpc_spell_origin(&xml->name, line);
        }
        ts_hpc_spell_inlined(&xml->name);
    }
    return ts_hpc_call(&xml->database->contexts, path, &xml->name);
}

/* Leaves *source_file as it is if the element names none. */
static tseek_status read_source_file(experiment *xml, const char **attributes,
                                     uint32_t *source_file) {
    const char *id = attribute(attributes, "f");
    if (!*id)
        return TSEEK_OK;
    TS_TRY(look_up(xml, &xml->sources, id));
    return ts_hpc_source_file(&xml->database->contexts, &xml->name, source_file);
}

/* A statement or a call site is a context of the trace if it has an `it`. */
static tseek_status define_context(experiment *xml, const char **attributes, scope around) {
    uint64_t id, line;
    if (!number_attribute(attributes, "it", &id))
        return TSEEK_OK;
    number_attribute(attributes, "l", &line);
    hpc_location location = {around.source_file, line <= UINT32_MAX ? (uint32_t)line : 0};
    return ts_hpc_define(&xml->database->contexts, id, around.path, location);
}

static void read_version(experiment *xml, const char *version) {
    bool nanoseconds = strverscmp(version, "2.2") >= 0 && *version != '3';
    if (*version)
        xml->database->unit = nanoseconds ? HPC_UNIT_NANOSECONDS : HPC_UNIT_MICROSECONDS;
    xml->unit_is_in_trace_db = nanoseconds && *version == '2';
}

static tseek_status read_header_element(experiment *xml, const char *tag, const char **attributes) {
    uint64_t number;
    if (equals(tag, "Procedure") || equals(tag, "File")) {
        tseek_text name;
        return name_of(equals(tag, "File") ? &xml->sources : &xml->procedures,
                       attribute(attributes, "i"), attribute(attributes, "n"), &name,
                       xml->file.reading->error);
    }
    if (equals(tag, "Identifier") && number_attribute(attributes, "i", &number)) {
        xml->name.size = 0;
        put_original_bytes(&xml->name, attribute(attributes, "n"));
        TS_TRY(ts_buffer_status(&xml->name, xml->file.reading->error));
        ts_hpc_name_kind(xml->database, number, ts_buffer_text(&xml->name));
    }
    if (equals(tag, "TraceDB") && xml->unit_is_in_trace_db &&
        number_attribute(attributes, "u", &number) && number != 1000000000)
        xml->database->unit = HPC_UNIT_MICROSECONDS;
    return TSEEK_OK;
}

static tseek_status read_element(experiment *xml, const char *tag, const char **attributes) {
    size_t depth = xml->scopes.count;
    scope inner = depth ? xml->scopes.items[depth - 1] : (scope){HPC_NO_PATH, TS_NONE};
    if (depth == HPC_MAX_NESTING)
        return ts_hpc_fail_nesting(&xml->file, xml->last_tag_at);
    if (!depth) {
        if (ts_hpc_require(&xml->file, equals(tag, "HPCToolkitExperiment"), xml->last_tag_at))
            read_version(xml, attribute(attributes, "version"));
    } else if (equals(tag, "S") || equals(tag, "C")) {
        TS_TRY(define_context(xml, attributes, inner));
    } else if (equals(tag, "PF") || equals(tag, "Pr")) {
        TS_TRY(enter_frame(xml, attributes, &inner.path));
        inner.source_file = TS_NONE;
        TS_TRY(read_source_file(xml, attributes, &inner.source_file));
    } else if (equals(tag, "L")) {
        TS_TRY(read_source_file(xml, attributes, &inner.source_file));
    } else if (inner.path.name == TS_NONE) {
        TS_TRY(read_header_element(xml, tag, attributes));
    }
    return TS_PUSH(&xml->scopes, inner) ? TSEEK_OK : ts_fail_memory(xml->file.reading->error);
}

/* ---- Parsing ---- */

static uint64_t position(const experiment *xml) {
    return xml->start + (uint64_t)TS_MAX(xml->expat->GetCurrentByteIndex(xml->parser), 0);
}

static void XMLCALL on_start(void *context, const char *tag, const char **attributes) {
    experiment *xml = context;
    xml->last_tag_at = position(xml);
    xml->status = read_element(xml, tag, attributes);
    if (xml->status != TSEEK_OK || xml->file.damaged)
        xml->expat->StopParser(xml->parser, XML_FALSE);
}

static void XMLCALL on_end(void *context, const char *tag) {
    (void)tag;
    experiment *xml = context;
    xml->last_tag_at = position(xml);
    if (xml->status == TSEEK_OK) /* it is still called for an empty element that failed */
        xml->scopes.count--;
}

/* hpcprof declares no entities, so none is ever expanded or fetched. */
static void XMLCALL on_entity(void *context, const char *name, int is_parameter, const char *value,
                              int length, const char *base, const char *system_id,
                              const char *public_id, const char *notation) {
    (void)name, (void)is_parameter, (void)value, (void)length;
    (void)base, (void)system_id, (void)public_id, (void)notation;
    const experiment *xml = context;
    xml->expat->StopParser(xml->parser, XML_FALSE);
}

static tseek_status parse(experiment *xml) {
    hpc_file *file = &xml->file;
    xml->expat->SetUserData(xml->parser, xml);
    xml->expat->SetElementHandler(xml->parser, on_start, on_end);
    xml->expat->SetEntityDeclHandler(xml->parser, on_entity);
    for (uint64_t at = xml->start; at <= file->size && hpc_intact(file); at += PIECE_BYTES) {
        ts_cursor piece;
        TS_TRY(ts_view(file->reading, file->slot, file->id, at, PIECE_BYTES, &piece));
        bool last = file->size - at < PIECE_BYTES;
        bool parsed = xml->expat->Parse(xml->parser, (const char *)piece.base, (int)piece.size,
                                        last) == XML_STATUS_OK;
        TS_TRY(xml->status);
        if (xml->expat->GetErrorCode(xml->parser) == XML_ERROR_NO_MEMORY)
            return ts_fail_memory(file->reading->error);
        ts_hpc_require(file, parsed, position(xml));
        ts_hpc_require(file, at <= xml->last_tag_at + MAX_BYTES_BETWEEN_TAGS, xml->last_tag_at);
        TS_TRY(ts_scan_progress(xml->database->scan, file->reading, 0));
    }
    return TSEEK_OK;
}

tseek_status ts_hpc_read_experiment_xml(hpc_database *database) {
    experiment xml = {.database = database};
    TS_TRY(ts_hpc_open_sibling(database, "experiment.xml", HPC_SLOT_NAMES, &no_experiment_xml,
                               &xml.file));
    ts_cursor head = {0};
    if (xml.file.id != TS_NONE)
        TS_TRY(ts_view(database->reading, xml.file.slot, xml.file.id, 0, PIECE_BYTES, &head));
    xml.start = xml.last_tag_at = ts_hpc_xml_start(head);
    TS_TRY(ts_libexpat_load(&xml.expat, database->reading->error));
    xml.parser = create_parser(xml.expat, head);
    if (!xml.parser)
        return ts_fail_memory(database->reading->error);
    xml.procedures = make_table(database->scan);
    xml.sources = make_table(database->scan);
    tseek_status status = parse(&xml);
    xml.expat->ParserFree(xml.parser);
    release_table(&xml.procedures);
    release_table(&xml.sources);
    free(xml.scopes.items);
    ts_buffer_release(&xml.name);
    TS_TRY(status);
    TS_TRY(ts_hpc_end_tree(database, &xml.file, &bad_experiment_xml));
    if (!database->has_tree)
        database->unit = HPC_UNIT_UNSTATED;
    return ts_hpc_save(&database->contexts, database->has_tree ? xml.file.id : TS_NONE);
}
