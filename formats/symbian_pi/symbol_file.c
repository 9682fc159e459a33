/* Reads a .symbol file into ranges of addresses, one binary at a time.
 *
 * The rules are Carbide's. A symbol that ends before the last one kept is a label inside a
 * function, and is dropped. So is one that ends over 20 MiB past the start of its binary. A symbol
 * of length 0 reaches to the next one. */
#include "formats/symbian_pi/symbol_file.h"

#include "engine/base/array.h"
#include "engine/base/text/utf8.h"
#include "formats/symbian_pi/symbol_line.h"
#include "formats/symbian_pi/symbol_table.h"

enum {
    LARGEST_BINARY = 20 << 20,
    LOWEST_ROM_ADDRESS = 1 << 20,
    MOST_FUNCTIONS = 4000000,
    VIEW_BYTES = TS_MAX_NAME_BYTES,
};

static const ts_warning unreadable_line = {
    "symbol_line", "a line is neither `From BINARY` nor `ADDRESS LENGTH NAME`; it is left out",
    true};
static const ts_warning cut_line = {
    "symbol_file_cut", "the symbol file ends inside a line; later functions have no names", true};
static const ts_warning relative_addresses = {
    "symbols_relative",
    "a binary's addresses look relative, as in a ROFS symbol file; only ROM code can be named",
    false};

typedef struct {
    ts_scan *scan;
    ts_reading *reading;
    ts_sorter *symbol_ranges;
    uint32_t file;
    uint64_t offset; /* of the line */
    uint64_t ranges_added, symbols, functions;

    struct binary {
        bool has_code, has_sections;
        uint64_t low, high;
        bool has_label;
        pi_symbol_range label; /* a symbol of length 0, which reaches to the next one */
    } binary;
} symbol_parser;

static tseek_status add_symbol_range(symbol_parser *parser, pi_symbol_range symbol) {
    symbol.start = TS_MAX(symbol.start, parser->binary.low);
    if (symbol.start >= symbol.end)
        return TSEEK_OK;
    symbol.priority = parser->ranges_added++;
    return ts_sorter_add(parser->symbol_ranges, 0, &symbol, parser->reading->error);
}

/* Functions that share a name share a frame, so that their stacks are equal. */
static tseek_status name_function(symbol_parser *parser, tseek_text name, pi_function *function) {
    TS_TRY(ts_name(parser->reading, name, &function->name));
    return ts_scan_frame(parser->scan, parser->reading, TS_NONE, function->name, &function->frame);
}

static tseek_status add_symbol(symbol_parser *parser, const pi_line *line) {
    struct binary *binary = &parser->binary;
    if (!binary->has_code) {
        binary->has_code = true;
        binary->low = line->address;
        if (line->address < LOWEST_ROM_ADDRESS)
            ts_warn(parser->reading, &relative_addresses, parser->file, parser->offset, 1);
    }
    pi_symbol_range symbol = {.start = line->address,
                              .end = (uint64_t)line->address + line->length};
    bool inner_label = symbol.end < binary->high;
    if (inner_label || symbol.end > binary->low + LARGEST_BINARY || line->address == UINT32_MAX)
        return TSEEK_OK;
    if (++parser->functions > MOST_FUNCTIONS)
        return ts_fail_at(parser->reading, TSEEK_E_LIMIT, parser->file, parser->offset,
                          "the symbol file has more functions than the limit of 4,000,000");
    binary->high = symbol.end;
    if (binary->has_label) {
        binary->label.end = symbol.start;
        TS_TRY(add_symbol_range(parser, binary->label));
    }
    TS_TRY(name_function(parser, line->name, &symbol.function));
    binary->has_label = !line->length;
    binary->label = symbol;
    return add_symbol_range(parser, symbol);
}

/* The binary takes its holes too, so that no later binary names them. */
static tseek_status end_binary(symbol_parser *parser) {
    TS_TRY(add_symbol_range(
        parser, (pi_symbol_range){.end = parser->binary.high, .function = PI_NO_FUNCTION}));
    parser->binary = (struct binary){0};
    return TSEEK_OK;
}

/* Without a line end, only a missing section shows that the name may be cut. */
static bool is_cut(const symbol_parser *parser, const pi_line *line) {
    if (line->kind != PI_LINE_SYMBOL)
        return line->kind != PI_LINE_BLANK;
    return parser->binary.has_sections && !ts_text_ends_with(line->section, ")");
}

static tseek_status add_line(symbol_parser *parser, tseek_text text, bool ended) {
    pi_line line = ts_pi_parse_line(text);
    if (!ended && is_cut(parser, &line)) {
        ts_warn(parser->reading, &cut_line, parser->file, parser->offset, 1);
    } else if (line.kind == PI_LINE_OTHER) {
        ts_warn(parser->reading, &unreadable_line, parser->file, parser->offset, 1);
    } else if (line.kind == PI_LINE_BINARY) {
        return end_binary(parser);
    } else if (line.kind == PI_LINE_SYMBOL) {
        parser->symbols++;
        parser->binary.has_sections |= line.section.size > 0;
        return ts_pi_is_code(&line) ? add_symbol(parser, &line) : TSEEK_OK;
    }
    return TSEEK_OK;
}

/* Moves `offset` past the whole lines of one view. */
static tseek_status read_some_lines(symbol_parser *parser) {
    uint64_t first = parser->offset;
    ts_cursor view;
    TS_TRY(ts_view(parser->reading, 0, parser->file, first, VIEW_BYTES, &view));
    while (ts_cursor_left(&view)) {
        tseek_text text;
        bool ended = ts_pi_take_line(&view, &text);
        if (text.size == VIEW_BYTES)
            return ts_fail_at(parser->reading, TSEEK_E_LIMIT, parser->file, first,
                              "a line is longer than 1 MiB; is this a .symbol file?");
        if (!ended && view.size == VIEW_BYTES)
            break; /* the next view begins with this line */
        TS_TRY(add_line(parser, text, ended));
        parser->offset = first + view.pos;
    }
    return ts_scan_progress(parser->scan, parser->reading, 0);
}

static tseek_status fail_no_symbols(const symbol_parser *parser) {
    ts_cursor head;
    TS_TRY(ts_view(parser->reading, 0, parser->file, 0, 2, &head));
    tseek_text opening = ts_cursor_text(head);
    const char *cause = "no line has the form `ADDRESS LENGTH NAME`; give the .symbol file of the "
                        "ROM build";
    if (ts_text_starts_with(opening, "\x1f\x8b"))
        cause = "the symbol file is compressed; unpack it with gunzip";
    else if (ts_is_utf16(opening))
        cause = TS_UTF16_ADVICE;
    return ts_fail_at(parser->reading, TSEEK_E_FORMAT, parser->file, TS_NO_OFFSET, "%s", cause);
}

static tseek_status read_lines(symbol_parser *parser) {
    ts_source *source = ts_file(parser->reading, parser->file);
    ts_source_expect_bulk(source);
    while (parser->offset < ts_source_size(source))
        TS_TRY(read_some_lines(parser));
    if (!parser->symbols)
        return fail_no_symbols(parser);
    ts_scan_number(parser->scan, "symbols", parser->symbols);
    return end_binary(parser);
}

tseek_status ts_pi_read_symbols(ts_scan *scan, ts_reading *reading, const char *path,
                                ts_sorter *symbol_ranges) {
    symbol_parser parser = {.scan = scan, .reading = reading, .symbol_ranges = symbol_ranges};
    TS_TRY(ts_scan_open(scan, path, &parser.file));
    if (parser.file == TS_NONE)
        return ts_fail(reading->error, TSEEK_E_IO, "%s: there is no such symbol file", path);
    return read_lines(&parser);
}
