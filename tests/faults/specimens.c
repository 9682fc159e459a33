/* Writes the specimens, and lists their questions. */
#include "tests/faults/specimens.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

/* A step of a training job, with a record of each kind that the engine treats in its own way. */
static void put_step(gzFile file, uint64_t step, uint64_t *random) {
    static const char *const records[] = {
        "\"ph\":\"B\",\"tid\":1,\"name\":\"Frame\"",
        "\"ph\":\"X\",\"tid\":1,\"dur\":5,\"cat\":\"cuda_runtime\",\"name\":\"launch\"",
        "\"ph\":\"s\",\"tid\":1,\"cat\":\"ac2g\",\"name\":\"flow\"",
        "\"ph\":\"b\",\"tid\":1,\"cat\":\"net\",\"name\":\"fetch\"",
        "\"ph\":\"X\",\"tid\":7,\"dur\":90,\"cat\":\"kernel\",\"name\":\"g\\u00e9mm\"",
        "\"ph\":\"f\",\"tid\":7,\"bp\":\"e\",\"cat\":\"ac2g\",\"name\":\"flow\"",
        "\"ph\":\"C\",\"name\":\"memory\"",
        "\"ph\":\"e\",\"tid\":1,\"cat\":\"net\",\"name\":\"fetch\"",
        "\"ph\":\"i\",\"tid\":2,\"name\":\"tick\"",
        "\"ph\":\"E\",\"tid\":1",
    };
    for (size_t i = 0; i < sizeof records / sizeof *records; i++)
        gzprintf(file,
                 ",\n{%s,\"pid\":1,\"id\":%" PRIu64 ",\"ts\":%" PRIu64 ".%03d,"
                 "\"args\":{\"correlation\":%" PRIu64 "}}",
                 records[i], step, 100 * step + 2 * i, (int)random_below(random, 1000), step);
}

static bool write_json(const generate_request *request, const char *mode) {
    gzFile file = gzopen(request->path, mode);
    if (!file)
        return false;
    gzputs(file, "{\"schemaVersion\":1,\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"tid\":1,"
                 "\"name\":\"thread_name\",\"args\":{\"name\":\"Main\"}}");
    uint64_t random = request->seed;
    for (uint64_t step = 0; step < request->events / 15; step++)
        put_step(file, step, &random);
    gzputs(file, "\n]}\n");
    return gzclose(file) == Z_OK;
}

static bool generate_plain_json(const generate_request *request) {
    return write_json(request, "wT");
}

static bool generate_gzipped_json(const generate_request *request) {
    return write_json(request, "w1");
}

const specimen specimens[] = {
    {"game.prof", generate_easy_mixed, "game.prof", NULL, "Frame", true},
    {"job.json", generate_plain_json, "job.json", NULL, "Frame", true},
    {"ranks", generate_hpctoolkit, "ranks/*.db", NULL, "compute_forces", false},
    {"raw", generate_hpctoolkit_raw, "raw/*.{xml,hpctrace}", NULL, "compute_forces", false},
    {"phone.dat", generate_symbian, "phone.{symbol,dat}", "phone.symbol", "<unknown>", false},
    {"stats.bin", generate_prox, "stats.bin", NULL, "rx_bytes", false},
    {"job.json.gz", generate_gzipped_json, "job.json.gz", NULL, "Frame", true},
    {"perf.data", generate_perf, "perf.data", NULL, "[kernel.kallsyms]", false},
    {"chrome.pftrace", generate_perfetto_chrome, "chrome.pftrace", NULL, "Frame", true},
    {"android.pftrace", generate_perfetto_android, "android.pftrace", NULL, "Frame", true},
};
const size_t specimen_count = sizeof specimens / sizeof *specimens;

static bool generate_crowd(const generate_request *request) {
    return generate_easy(&(generate_request){request->path, request->seed, 1500, 150, 12});
}

const specimen crowd = {"crowd.prof", generate_crowd, "crowd.prof", NULL, "Frame", true};

const sidecar sidecars[SIDECARS] = {
    {&crowd, "library overview crowd.prof", "crowd.prof.tseek-overview"},
    {JSON, "query job.json --follow --from 50us --for 300us", "job.json.tseek-links"},
};

bool specimen_write(const specimen *kind, uint64_t events, uint64_t seed) {
    generate_request request = {kind->path, seed, events, .tracks = 3, .names = 12};
    if (!kind->generate(&request))
        return false;
    request.path = kind->symbols;
    return !kind->symbols || generate_symbian_symbols(&request);
}

tseek_status specimen_open(const specimen *kind, tseek_options options, tseek_trace **trace,
                           tseek_error **error) {
    phrase words = specimen_words(kind);
    const char *option = strrchr(words.text, ' ');
    option = option ? option + 1 : NULL;
    options.size = sizeof options;
    options.reader_options = (tseek_strings){&option, option != NULL};
    return tseek_open(&kind->path, 1, &options, trace, error);
}

phrase specimen_words(const specimen *kind) {
    phrase words;
    snprintf(words.text, sizeof words.text, "%s%s%s", kind->path,
             kind->symbols ? " --opt symbols=" : "", kind->symbols ? kind->symbols : "");
    return words;
}

typedef enum { NOTHING, A_NAME, A_SPAN } ending;

static const struct {
    const char *words;
    ending ends_with;
} questions[] = {
    {"query --args --format jsonl", NOTHING},
    {"tracks", NOTHING},
    {"names --grep 'e|a' -i --format csv", NOTHING},
    {"query --count --from 20us --to end-20us", NOTHING},
    {"query --at end-50us --track '*' --format tree", NOTHING},
    {"query --sort dur --exclude ^x --format csv", NOTHING},
    {"query --count --name no-such-name", NOTHING},
    {"query --limit 2000 --under", A_NAME},
    {"query --limit 2000 --format jsonl", A_SPAN},
    {"top", NOTHING},
    {"top --from 20us --by track,caller --percentiles 50,99 --format jsonl", NOTHING},
    {"top --by cat,arg:correlation,arg:line --format csv --name", A_NAME},
    {"top --format folded", NOTHING},
    {"counters --format jsonl", NOTHING},
    {"counters --from 20us --every 1ms --by name", NOTHING},
    {"slice -o - --from 105us --for 30ms", NOTHING},
    {"top --follow --from 50us --for 300us", NOTHING},
    {"slice -o - --follow --from 50us --for 300us", NOTHING},
    {"plot -o -", NOTHING},
    {"library overview", NOTHING},
    {"library decode", NOTHING},
    {"library arrow --args", NOTHING},
};
const size_t question_count = sizeof questions / sizeof *questions;

phrase question_about(const specimen *kind, size_t question) {
    ending ends_with = questions[question].ends_with;
    const char *option = ends_with != A_SPAN ? ""
                         : kind->has_spans   ? "--nth longest --during"
                                             : "--name";
    phrase whole;
    snprintf(whole.text, sizeof whole.text, "%s %s %s %.100s", questions[question].words, option,
             ends_with ? kind->name : "", specimen_words(kind).text);
    return whole;
}
