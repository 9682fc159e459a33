/* The readers whose trace is one file. An input is that file, so the command opens a find too. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

static void run_easy(tseek_text input) {
    fuzz_examine_file(input, "easy-profiler", NULL);
}

static void seed_easy(fuzz_consumer *take) {
    for (uint64_t seed = 1; seed <= 4; seed++)
        fuzz_take_generated(take, generate_easy_mixed,
                            (generate_request){NULL, seed, 16 * seed, 1 + seed % 2, 5});
    fuzz_take_generated(take, generate_easy_mixed, (generate_request){NULL, 1, 420, 1, 5});
    fuzz_take_generated(take, generate_easy, (generate_request){NULL, 1, 1100, 1, 5});
}

const fuzz_target fuzz_easy_profiler = {"easy_profiler", run_easy, seed_easy};

static void run_prox(tseek_text input) {
    fuzz_examine_file(input, "prox-stats", NULL);
}

static void seed_prox(fuzz_consumer *take) {
    fuzz_take_generated(take, generate_prox, (generate_request){.events = 12, .tracks = 1});
    fuzz_take_generated(take, generate_prox, (generate_request){.events = 48, .tracks = 3});
    fuzz_take_generated(take, generate_prox, (generate_request){.events = 1100, .tracks = 2});
}

const fuzz_target fuzz_prox_stats = {"prox_stats", run_prox, seed_prox};

enum { FUNCTIONS = 12 };

static void examine_with_symbols(const char *trace) {
    char option[sizeof(fuzz_path) + 8];
    snprintf(option, sizeof option, "symbols=%s", fuzz_path_of("rom.symbol").text);
    fuzz_examine(trace, "symbian-pi", option);
}

/* The input's size chooses the options. */
static void run_symbian(tseek_text input) {
    static const char *const options[] = {NULL, "stream=gpp", "interval=7ms"};
    size_t choice = input.size % (TS_COUNT_OF(options) + 1);
    if (choice < TS_COUNT_OF(options)) {
        fuzz_examine_file(input, "symbian-pi", options[choice]);
        return;
    }
    fuzz_write("trace", input);
    fuzz_generate("rom.symbol", generate_symbian_symbols, (generate_request){.names = FUNCTIONS});
    examine_with_symbols("trace");
}

static void seed_symbian(fuzz_consumer *take) {
    for (uint64_t seed = 1; seed <= 8; seed++)
        fuzz_take_generated(
            take, seed % 2 ? generate_symbian : generate_symbian_gfc,
            (generate_request){NULL, seed, seed < 7 ? 12 * seed : 1400, 4, FUNCTIONS});
    take(FUZZ_TEXT("\020Bappea_V1.00_GFC\x84\x84\1\0\x80\0\x80\1\x81\0\x80\xff\0\3"));
    take(FUZZ_TEXT("\020Bappea_V0.91_GFC\x84\x84\1\0\x80\0\x80\1\x81\0\x80\xff\0\3"));
    take(FUZZ_TEXT("\026Bappea_GPP_V2.00#CPU#1\x83\x81\x82\1p\1t\x80\x85\x84"));
    take(FUZZ_TEXT("\0\x80\0\x80\1\x81\0\x80\1\0\0\0\4\x80\0\x80\1\x81\0\x80\2\0\0\0"));
}

const fuzz_target fuzz_symbian_pi = {"symbian_pi", run_symbian, seed_symbian};

static void run_symbols(tseek_text input) {
    fuzz_generate("phone", generate_symbian_gfc, (generate_request){NULL, 1, 24, 1, FUNCTIONS});
    fuzz_write("rom.symbol", input);
    examine_with_symbols("phone");
}

static void seed_symbols(fuzz_consumer *take) {
    fuzz_take_generated(take, generate_symbian_symbols, (generate_request){.names = FUNCTIONS});
    take(FUZZ_TEXT("\xef\xbb\xbf"
                   "From    \\a.dll\r\n\r\n80008000    0000    Image$$ER_RO$$Base  a.in(.text)\r\n"
                   "80008000    0400    outer(int)  a.in(.text)\r\n80008100    0010    inner\r\n"
                   "\r\n80008800    0200    \\b.dll\r\n"));
}

const fuzz_target fuzz_symbol_file = {"symbol_file", run_symbols, seed_symbols};
