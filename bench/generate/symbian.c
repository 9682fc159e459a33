/* Symbian PI traces of a phone whose threads take turns, and the .symbol file of its ROM. */
#include "bench/generate/generate.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { BARE, GPP, GFC }; /* the last two are sampler ids */
enum { PAYLOAD = 9996, MOST_THREADS = 4096, THREADS_PER_PROCESS = 3 };
enum { FUNCTION_SPACING = 256, FUNCTION_SIZE = 240, FUNCTIONS_PER_BINARY = 500, MOST_CALLERS = 4 };

static const uint32_t rom_base = 0x80008000;

typedef struct {
    FILE *file;
    uint32_t id, size;
    uint32_t pc, lr, thread, repeats; /* as of the last sample */
    uint8_t payload[PAYLOAD];
} sampler;

typedef struct {
    uint64_t random;
    uint32_t threads, functions;
    uint32_t thread, function, pc, lr;
    uint32_t idle; /* ticks for which nothing will change */
    bool thread_seen[MOST_THREADS], process_seen[MOST_THREADS];
} phone;

static void flush(sampler *out) {
    uint32_t header = out->id << 24 | out->size;
    if (out->id != BARE)
        fwrite(&header, sizeof header, 1, out->file);
    fwrite(out->payload, 1, out->size, out->file);
    out->size = 0;
}

static void put(sampler *out, uint32_t value, unsigned width) {
    for (; width; width--, value >>= 8) {
        out->payload[out->size++] = (uint8_t)value;
        if (out->size == PAYLOAD)
            flush(out);
    }
}

static void put_text(sampler *out, const char *text) {
    put(out, (uint32_t)strlen(text), 1);
    for (; *text; text++)
        put(out, (uint8_t)*text, 1);
}

static void end_gfc_run(sampler *out) {
    if (out->repeats)
        put(out, 0xff | (out->repeats & 0xff00) | out->repeats << 16, 3);
    out->repeats = 0;
}

static void put_gfc(sampler *out, const phone *now) {
    if (now->pc == out->pc && now->lr == out->lr && out->repeats < UINT16_MAX) {
        out->repeats++;
        return;
    }
    end_gfc_run(out);
    const uint32_t from[] = {out->pc, out->lr}, to[] = {now->pc, now->lr};
    uint32_t magnitudes[2];
    unsigned widths[2];
    for (size_t i = 0; i < 2; i++) {
        magnitudes[i] = to[i] >= from[i] ? to[i] - from[i] : from[i] - to[i];
        widths[i] = 4 - (unsigned)__builtin_clz(magnitudes[i] | 1) / 8;
        put(out, (to[i] >= from[i] ? 0x80 : 0) | widths[i], 1);
    }
    put(out, 1, 1);
    for (size_t i = 0; i < 2; i++)
        put(out, magnitudes[i], widths[i]);
    out->pc = now->pc;
    out->lr = now->lr;
}

/* Signed numbers keep a bit of their last byte for the sign. */
static void put_number(sampler *out, int64_t number, bool is_signed) {
    for (int64_t bound = is_signed ? 64 : 128; number >= bound || number < -bound; number >>= 7)
        put(out, number & 0x7f, 1);
    put(out, (number & 0x7f) | 0x80, 1);
}

static void put_thread(sampler *out, phone *now) {
    uint32_t process = now->thread / THREADS_PER_PROCESS;
    put_number(out, now->thread, false);
    if (now->thread_seen[now->thread])
        return;
    char name[48];
    put_number(out, 100 + process, false);
    snprintf(name, sizeof name, "server%" PRIu32 ".exe[%" PRIx32 "]", process, 100 + process);
    if (!now->process_seen[process])
        put_text(out, name);
    snprintf(name, sizeof name, "%s[%08" PRIx32 "]",
             now->thread % THREADS_PER_PROCESS ? "Worker" : "Main",
             0xc8000000 + now->thread * 0x400);
    put_text(out, name);
    now->thread_seen[now->thread] = now->process_seen[process] = true;
}

static void end_gpp_run(sampler *out) {
    if (out->repeats) {
        put_number(out, 0, true);
        put_number(out, out->repeats, false);
    }
    out->repeats = 0;
}

static void put_gpp(sampler *out, phone *now) {
    bool switched = now->thread != out->thread;
    if (now->pc == out->pc && !switched) {
        out->repeats++;
        return;
    }
    end_gpp_run(out);
    put_number(out, (int32_t)((now->pc - out->pc) | switched), true);
    if (switched)
        put_thread(out, now);
    out->pc = now->pc;
    out->thread = now->thread;
}

static uint32_t address_in(phone *now, uint32_t function) {
    uint32_t offset = 2 * (uint32_t)random_below(&now->random, FUNCTION_SIZE / 2);
    return rom_base + function * FUNCTION_SPACING + offset;
}

/* Hot functions are scattered over the ROM. */
static uint32_t any_function(phone *now) {
    return (uint32_t)((uint64_t)random_skewed(&now->random, now->functions) * 7919 %
                      now->functions);
}

static uint32_t caller_of(phone *now, uint32_t function) {
    uint64_t call_site =
        (uint64_t)function * MOST_CALLERS + random_skewed(&now->random, MOST_CALLERS);
    return (uint32_t)random_below(&call_site, now->functions);
}

/* Nearly every sample takes a record of its own, so that runs do not flatter a benchmark. */
static void tick(phone *now) {
    if (now->idle) {
        now->idle--;
        return;
    }
    uint64_t dice = now->pc ? random_below(&now->random, 100) : 0;
    if (dice < 10)
        now->thread = random_skewed(&now->random, now->threads);
    if (dice < 50) {
        now->function = any_function(now);
        now->lr = address_in(now, caller_of(now, now->function)) | 1;
    }
    if (dice >= 92)
        now->idle = 1 + (uint32_t)random_below(&now->random, 3);
    now->pc = address_in(now, now->function);
}

static uint32_t function_count(const generate_request *request) {
    return request->names ? request->names : 2000;
}

static bool generate(const generate_request *request, bool container) {
    FILE *file = fopen(request->path, "wb");
    if (!file)
        return false;
    uint32_t threads = request->tracks ? request->tracks : 40;
    phone now = {.random = request->seed,
                 .threads = threads < MOST_THREADS ? threads : MOST_THREADS,
                 .functions = function_count(request)};
    sampler gfc = {.file = file, .id = container ? GFC : BARE};
    sampler gpp = {.file = file, .id = GPP, .thread = UINT32_MAX};
    put_text(&gfc, "Bappea_V1.10_GFC");
    put_text(&gpp, "Bappea_GPP_V2.00#Prof#2.2.0#Samp#2.2.0");
    for (uint64_t i = 0; i < request->events; i++) {
        tick(&now);
        put_gfc(&gfc, &now);
        if (container)
            put_gpp(&gpp, &now);
    }
    end_gfc_run(&gfc);
    flush(&gfc);
    end_gpp_run(&gpp);
    if (container)
        flush(&gpp);
    return close_written(file);
}

bool generate_symbian(const generate_request *request) {
    return generate(request, true);
}

bool generate_symbian_gfc(const generate_request *request) {
    return generate(request, false);
}

bool generate_symbian_symbols(const generate_request *request) {
    static const char *const classes[] = {"CActive", "RHeap", "TParse", "CFbsBitmap", "RFile"};
    static const char *const verbs[] = {"Run", "Open", "Read", "Draw", "Find", "Close", "Wait"};
    FILE *file = fopen(request->path, "wb");
    if (!file)
        return false;
    for (uint32_t i = 0; i < function_count(request); i++) {
        uint32_t binary = i / FUNCTIONS_PER_BINARY;
        if (i % FUNCTIONS_PER_BINARY == 0)
            fprintf(file, "\nFrom    \\epoc32\\release\\armv5\\urel\\lib%" PRIu32 ".dll\n\n",
                    binary);
        char name[64];
        snprintf(name, sizeof name, "%s::%s%" PRIu32 "(int, void*)", classes[i % 5], verbs[i % 7],
                 i);
        fprintf(file, "%08" PRIx32 "    %04x    %-40s  lib%" PRIu32 ".in(.text)\n",
                rom_base + i * FUNCTION_SPACING, FUNCTION_SIZE, name, binary);
    }
    return close_written(file);
}
