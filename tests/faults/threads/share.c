/* Builds indexes on several threads, then asks every question of one open trace from several more.
 * It is a plain program, so that ThreadSanitizer sees no threads but the library's and its own. */
#include "tests/faults/specimens.h"
#include "traceseek.h"

#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ASKERS = 3, LAST_QUESTION = TSEEK_DECODE, SHORT_ANSWER = 2000 };

typedef struct {
    pthread_t thread;
    const tseek_trace *trace;
    unsigned first;
    uint64_t digests[LAST_QUESTION];
} asker;

static void require(tseek_status status, const tseek_error *error) {
    if (status >= 0)
        return;
    fprintf(stderr, "%s\n", tseek_error_message(error));
    exit(1);
}

/* Of the first column that holds numbers. */
static uint64_t digest_rows(const tseek_result *result, size_t rows, uint64_t digest) {
    const tseek_column *column;
    for (size_t i = 0; (column = tseek_column_at(result, i)); i++)
        if (column->type == TSEEK_INT64 && !column->present)
            break;
    for (size_t row = 0; row < rows; row++)
        digest = 31 * digest + 1 + (column ? ((const uint64_t *)column->values)[row] : 0);
    return digest;
}

static uint64_t ask(const tseek_trace *trace, tseek_question question) {
    static const char *const any = ".";
    tseek_query query = {.size = sizeof query, .pixels = 2};
    if (question == TSEEK_EVENTS || question == TSEEK_SLICE) {
        query.flags = TSEEK_QUERY_ARGS;
        query.limit = question == TSEEK_EVENTS ? SHORT_ANSWER : 0;
        query.length = question == TSEEK_SLICE ? 1000000 : 0;
        query.from.anchor = TSEEK_FROM_START;
    } else if (question == TSEEK_COUNT || question == TSEEK_TOP) {
        query.under = (tseek_strings){&any, 1};
    }
    tseek_result *result;
    tseek_error *error;
    tseek_status status = tseek_ask(trace, question, &query, &result, &error);
    uint64_t digest = 0;
    for (size_t rows;
         status == TSEEK_OK && (status = tseek_next(result, &rows, &error)) == TSEEK_OK;)
        digest = digest_rows(result, rows, digest);
    require(status, error);
    tseek_result_close(result);
    return digest;
}

/* Each thread starts together with the others on a question, or just after. */
static void *ask_everything(void *argument) {
    asker *self = argument;
    for (unsigned turn = 0; turn < LAST_QUESTION; turn++) {
        unsigned question = (self->first + turn) % LAST_QUESTION;
        if (question + 1 != TSEEK_VERIFY || self->first)
            self->digests[question] = ask(self->trace, (tseek_question)(question + 1));
    }
    self->digests[TSEEK_VERIFY - 1] = 0; /* it is slow, so one thread alone asks it */
    return NULL;
}

static bool count_progress(void *calls, const char *path, uint64_t done, uint64_t total) {
    (void)path, (void)done, (void)total;
    return ++*(long *)calls; /* unguarded, as the library promises one call at a time */
}

static bool share(const char *const *paths, size_t count, uint32_t flags, const char *symbols) {
    char option[256];
    snprintf(option, sizeof option, "symbols=%s", symbols ? symbols : "");
    tseek_options options = {.size = sizeof options,
                             .flags = flags,
                             .threads = 3,
                             .reader_options = {(const char *[]){option}, symbols != NULL},
                             .progress = count_progress,
                             .context = &(long){0}};
    tseek_trace *trace;
    tseek_error *error;
    tseek_status status = tseek_open(paths, count, &options, &trace, &error);
    require(status, error);
    asker askers[ASKERS];
    for (unsigned i = 0; i < ASKERS; i++) {
        askers[i] = (asker){.trace = trace, .first = i == ASKERS - 1 ? TSEEK_COUNT : 0};
        if (pthread_create(&askers[i].thread, NULL, ask_everything, &askers[i]) != 0)
            abort();
    }
    for (unsigned i = 0; i < ASKERS; i++)
        pthread_join(askers[i].thread, NULL);
    tseek_close(trace);
    for (unsigned i = 1; i < ASKERS; i++)
        for (unsigned question = 0; question < LAST_QUESTION; question++)
            if (askers[i].digests[question] != askers[0].digests[question]) {
                fprintf(stderr, "%s: threads disagree on question %u\n", paths[0], question + 1);
                return false;
            }
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(void) {
    char folder[] = "/tmp/traceseek-threads-XXXXXX";
    bool sound = mkdtemp(folder) && chdir(folder) == 0 && unsetenv("TRACESEEK_INDEX_DIR") == 0;
    FOR_EACH_SPECIMEN (kind)
        sound = sound && specimen_write(kind, LARGE, 1) && share(&kind->path, 1, 0, kind->symbols);
    /* Several are built at once, and one of them twice. */
    const char *const several[] = {GAME->path, JSON->path, GAME->path};
    sound = sound && specimen_write(GAME, SMALL, 1) && specimen_write(JSON, SMALL, 1) &&
            share(several, 3, TSEEK_OPEN_ALIGN_START, NULL);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return !sound;
}
