/* Naming addresses from a .symbol file. */
#include "bench/generate/generate.h"
#include "tests/formats/symbian_pi/files.h"

static const char *symbols_option(tseek_text symbols) {
    ts_buffer option = {0};
    ts_put_format(&option, "symbols=%s", scratch_file("rom.symbol", symbols));
    return keep(option).bytes;
}

/* A sample at each address, with an lr of 0. */
static listing names_at(tseek_text symbols, const uint32_t *addresses, size_t count) {
    ts_buffer file = {0};
    ts_put_string(&file, GFC_HEADER);
    for (size_t i = 0; i < count; i++)
        put_gfc_delta(&file, (int64_t)addresses[i] - (i ? addresses[i - 1] : 0), 0, 1, 0);
    return LIST(keep(file), "name", .option = symbols_option(symbols));
}

#define NAMES_AT(symbols, ...)                                                                     \
    names_at(symbols, (uint32_t[]){__VA_ARGS__}, TS_COUNT_OF(((uint32_t[]){__VA_ARGS__})))

#define TWO_FUNCTIONS(end)                                                                         \
    "From    \\epoc32\\a.dll" end "80000000    0010    RHeap::Open(int, void*)   a.in(.text)" end  \
    "80000020    10000    memcpy                    a.in(.text)"

Test(symbian_symbols, an_address_is_named_from_the_start_of_a_function_to_before_its_end) {
    expect_rows(NAMES_AT(BYTES(TWO_FUNCTIONS("\n") "\n"), 0, 0x7fffffff, 0x80000000, 0x8000000f,
                         0x80000010, 0x8001001f, 0x80010020, 0xffffffff),
                "<unknown>\n<unknown>\nRHeap::Open(int, void*)\nRHeap::Open(int, void*)\n"
                "<unknown>\nmemcpy\n<unknown>\n<unknown>\n");
}

Test(symbian_symbols, line_ends_a_byte_order_mark_and_blank_lines_change_nothing) {
    const tseek_text files[] = {
        BYTES(TWO_FUNCTIONS("\n")),
        BYTES("\xef\xbb\xbf" TWO_FUNCTIONS("\r\n") "\r\n"),
        BYTES(TWO_FUNCTIONS("\r") "\r"),
        BYTES("\n \n" TWO_FUNCTIONS("  \n\t\n") "\n\n"),
    };
    for (size_t i = 0; i < TS_COUNT_OF(files); i++)
        expect_rows(NAMES_AT(files[i], 0x80000000, 0x80000020),
                    "RHeap::Open(int, void*)\nmemcpy\n");
}

Test(symbian_symbols, data_marks_aliases_and_inner_labels_are_left_out) {
    tseek_text symbols = BYTES("From    a.dll\n"
                               "70000000    0000    Image$$Base  a.o(linker$$defined$$symbols)\n"
                               "80000000    0000    label        a.o(.emb_text)\n"
                               "80000008    0000    array        a.o(.init_array)\n"
                               "80000010    0010    outer        a.o(.text)\n"
                               "80000010    0010    alias        a.o(.text)\n"
                               "80000014    0002    inner        a.o(.text)\n"
                               "80000020    0004    global       a.o(.data)\n"
                               "80000024    0004    zeroed       a.o(.bss)\n"
                               "80000028    0004    table        a.o(.data_x)\n"
                               "8000002c    0004    1numbered    a.o(.text)\n"
                               "90000000    0004    too_far      a.o(.text)\n"
                               "80000030    0004    gcc(int, char)\n"
                               "80000040    0000    last         a.o(.text)\n");
    expect_rows(NAMES_AT(symbols, 0x8000000f, 0x80000014, 0x80000020, 0x80000024, 0x80000028,
                         0x8000002c, 0x90000000, 0x80000030, 0x80000040),
                "label\nouter\n<unknown>\n<unknown>\n<unknown>\n<unknown>\n<unknown>\n"
                "gcc(int, char)\n<unknown>\n");
}

Test(symbian_symbols, collapsed_spaces_change_nothing) {
    tseek_text symbols = BYTES("From a.dll\n"
                               "80000000 0010 RHeap::Open(int, void*) a.in(.text)\n"
                               "80000010 0004 global a.o(.data)\n"
                               "From gcc.dll\n"
                               "80000020 0004 operator new(unsigned)\n"
                               "80000030 0004 void log(...)\n");
    expect_rows(NAMES_AT(symbols, 0x80000000, 0x80000010, 0x80000020, 0x80000030),
                "RHeap::Open(int, void*)\n<unknown>\noperator new(unsigned)\nvoid log(...)\n");
}

Test(symbian_symbols, the_limit_counts_functions_and_not_binaries) {
    ts_buffer symbols = {0}, message = {0};
    ts_put_string(&symbols, "70000000 0004 f\nFrom b.dll\n");
    for (int i = 1; i < 4000000; i++)
        ts_put_string(&symbols, "80000000 0004 f\n");
    ts_put_format(&message, "byte %zu: the symbol file has more functions than the limit of %s",
                  symbols.size, "4,000,000");
    ts_put_string(&symbols, "80000000 0004 f\n");
    expect_message(NAMES_AT(keep(symbols), 0), TSEEK_E_LIMIT, keep(message).bytes);
}

Test(symbian_symbols, where_claims_overlap_the_first_in_the_file_wins) {
    tseek_text symbols = BYTES("From    a.dll\n"
                               "80000100    0010    first\n"
                               "80000120    0010    second\n"
                               "80000000    0140    wide\n"
                               "80000150    0010    third\n"
                               "From    b.dll\n"
                               "80000080    1000    other\n");
    expect_rows(NAMES_AT(symbols, 0x80000000, 0x800000ff, 0x80000100, 0x80000110, 0x80000120,
                         0x80000130, 0x80000140, 0x80000150, 0x80000160),
                "<unknown>\nother\nfirst\nwide\nsecond\nwide\n<unknown>\nthird\nother\n");
}

Test(symbian_symbols, every_edge_of_a_table_of_many_pages_is_found) {
    enum { FUNCTIONS = 30000, PROBES = 3000 }; /* the file takes more than one view */
    ts_buffer symbols = {0}, expected = {0};
    ts_put_string(&symbols, "From    a.dll\n");
    for (uint32_t i = 0; i < FUNCTIONS; i++)
        ts_put_format(&symbols, "%08x    000c    f%-20u  a.o(.text)\n", 0x80000000 + 16 * i, i);
    uint32_t addresses[PROBES];
    for (uint64_t i = 0, random = 1; i < PROBES; i++) {
        uint32_t offset = (uint32_t)(i < PROBES / 2 ? i : random_below(&random, 16ULL * FUNCTIONS));
        addresses[i] = 0x80000000 + offset;
        if (offset % 16 < 12)
            ts_put_format(&expected, "f%u\n", offset / 16);
        else
            ts_put_string(&expected, "<unknown>\n");
    }
    expect_rows(names_at(keep(symbols), addresses, PROBES), keep(expected).bytes);
}

Test(symbian_symbols, the_function_that_holds_lr_is_the_caller) {
    ts_buffer file = {0};
    ts_put_string(&file, GFC_HEADER);
    put_gfc_delta(&file, 0x80000020, 0x80000001, 1, 0);
    put_gfc_delta(&file, -2, 0, 1, 0);
    put_gfc_delta(&file, 2, 0x10, 1, 0);
    expect_rows(LIST(keep(file), "stack", .option = symbols_option(BYTES(TWO_FUNCTIONS("\n")))),
                "[\"RHeap::Open(int, void*)\",\"memcpy\"]\n"
                "[\"RHeap::Open(int, void*)\",\"<unknown>\"]\n[\"memcpy\"]\n");
}

Test(symbian_symbols, a_changed_symbol_file_renames_the_samples) {
    const char *trace = scratch_file("run.dat", BYTES(GFC_HEADER "\x84\x81\1\0\0\0\x80\0"));
    listing_request request = {"name", .option = symbols_option(BYTES("80000000 0004 old\n"))};
    expect_rows(list_file(trace, request), "old\n");
    symbols_option(BYTES("80000000 0004 new\n"));
    expect_rows(list_file(trace, request), "new\n");
}

Test(symbian_symbols, lines_that_cannot_be_used_are_reported) {
    listing stray = NAMES_AT(BYTES("\nnot a symbol\n" TWO_FUNCTIONS("\n")), 0x80000020);
    expect_message(stray, TSEEK_OK, "rom.symbol: byte 1");
    cr_expect_str_eq(stray.rows, "memcpy\n");
    listing cut = NAMES_AT(BYTES(TWO_FUNCTIONS("\n") "\n80020000    0004    memm"), 0x80020000);
    expect_message(cut, TSEEK_OK, "ends inside a line");
    cr_expect_str_eq(cut.rows, "<unknown>\n");
    expect_message(NAMES_AT(BYTES("From    a.dll\n00008000    0004    f\n"), 0), TSEEK_OK, "ROFS");
}

Test(symbian_symbols, a_file_without_symbols_is_refused_with_the_cause) {
    expect_message(NAMES_AT(BYTES(""), 0), TSEEK_E_FORMAT, "ADDRESS LENGTH NAME");
    expect_message(NAMES_AT(BYTES("\xff\xfe\n\0F\0r\0"), 0), TSEEK_E_FORMAT, "UTF-16");
    expect_message(NAMES_AT(BYTES("\x1f\x8b\x08\0"), 0), TSEEK_E_FORMAT, "gunzip");
    static const char endless[2 << 20];
    expect_message(NAMES_AT(BYTES(endless), 0), TSEEK_E_LIMIT, "longer than 1 MiB");
    expect_message(LIST(BYTES(GFC_HEADER), NULL, .option = "symbols=/no/such.symbol"), TSEEK_E_IO,
                   "/no/such.symbol");
}

Test(symbian_symbols, a_symbol_file_given_as_the_trace_is_explained) {
    expect_message(LIST(BYTES("\r\n" TWO_FUNCTIONS("\r\n\r\n")), NULL), TSEEK_E_FORMAT,
                   "the reader option symbols=FILE");
}

Test(symbian_symbols, a_generated_run_is_whole_and_every_sample_has_a_function) {
    generate_request request = {scratch_file("rom.symbol", BYTES("")), .seed = 3, .events = 20000};
    ts_buffer option = {0};
    ts_put_format(&option, "symbols=%s", request.path);
    cr_assert(generate_symbian_symbols(&request));
    listing_request names = {"name", .option = keep(option).bytes};
    request.path = scratch_file("run.dat", BYTES(""));
    cr_assert(generate_symbian(&request));
    listing container = list_file(request.path, names);
    cr_expect_str_eq(container.messages, "");
    cr_expect_eq(container.count, request.events);
    cr_expect_null(strstr(container.rows, "<unknown>"));
    cr_assert(generate_symbian_gfc(&request));
    cr_expect(strcmp(list_file(request.path, names).rows, container.rows) == 0);
}
