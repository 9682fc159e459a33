/* Lays a database out in a folder, and lists it. */
#include "tests/formats/hpctoolkit/folder.h"

#include "tests/support/remove_tree.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *const files_of[FORMS][4] = {
    [V4] = {"trace.db", "meta.db", "profile.db"},
    [PROF2] = {"trace.db", "experiment.xml", "profile.db"},
    [LEGACY] = {"trace.db", "experiment.xml", "threads.db"},
    [MERGED] = {"experiment.mt", "experiment.xml"},
    [RAW] = {RAW_3, "experiment.xml"},
};
const hpc_line usual_lines[] = {
    HPC_LINE({1000, IN_MAIN}, {3000, IN_INLINED}, {3000, IN_SOLVE}),
    {0},
    HPC_LINE({2000, IN_NAMELESS}, {7000, IN_FAR_MAIN}),
};
#define IN_A_C ",\"file\":\"src/a.c\",\"line\":"
const char usual_listing[] =
    "1000 2000 0 RANK 1 THREAD 0 " MAIN "] {\"context\":3" IN_A_C "5}\n"
    "2000 5000 2 RANK 3 THREAD 0 " SOLVE ",\"[I] inlined from a.c: 12\"] {\"context\":11" IN_A_C
    "12}\n"
    "3000 0 0 RANK 1 THREAD 0 " SOLVE ",\"[I] dot\"] {\"context\":9" IN_A_C "12}\n"
    "3000 0 0 RANK 1 THREAD 0 " SOLVE "] {\"context\":7" IN_A_C "12}\n"
    "7000 0 2 RANK 3 THREAD 0 " MAIN "] {\"context\":4000000000}\n";
const uint8_t usual_widths[] = {8, 8, 8, 8, 4};

/* ---- Files ---- */

char folder[] = P_tmpdir "/traceseek-XXXXXX";
ts_buffer listing, messages;
uint64_t memory_limit;

void make_folder(void) {
    cr_assert_not_null(mkdtemp(folder));
}

void empty_folder(void) {
    cr_assert(remove_tree(folder) == 0 && mkdir(folder, 0700) == 0);
}

void clean_up(void) {
    remove_tree(folder);
    ts_buffer_release(&listing);
    ts_buffer_release(&messages);
}

const char *path_of(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void write_start(const char *name, const ts_buffer *bytes, size_t size) {
    remove(path_of(name));
    FILE *file = fopen(path_of(name), "wb");
    cr_assert(file && (!size || fwrite(bytes->data, size, 1, file) == 1) && fclose(file) == 0);
}

void save(const char *name, ts_buffer bytes) {
    write_start(name, &bytes, bytes.size);
    ts_buffer_release(&bytes);
}

ts_buffer load(const char *name) {
    ts_buffer bytes = {0};
    FILE *file = fopen(path_of(name), "rb");
    cr_assert_not_null(file);
    for (int byte; (byte = fgetc(file)) != EOF;)
        ts_put_byte(&bytes, (uint8_t)byte);
    fclose(file);
    return bytes;
}

void change(const char *name, size_t at, uint64_t value, size_t width, bool big_endian) {
    ts_buffer bytes = load(name);
    hpc_poke(&bytes, at, value, width, big_endian);
    save(name, bytes);
}

void save_usual_legacy(const uint8_t widths[static 5]) {
    const hpc_line lines[] = {HPC_LINE({1, IN_MAIN}, {3, IN_INLINED}, {3, IN_SOLVE}),
                              {0},
                              HPC_LINE({2, IN_NAMELESS}, {7, IN_FAR_MAIN})};
    save("trace.db", hpc_legacy_trace(lines, 3, widths));
    save("experiment.xml", hpc_experiment_xml("3.0", ""));
    save("threads.db", hpc_threads_db(3));
}

void save_usual(form kind) {
    empty_folder();
    if (kind == V4) {
        save("trace.db", hpc_v4_trace(usual_lines, 3));
        save("meta.db", hpc_meta_db());
        save("profile.db", hpc_v4_profile_db(3));
    } else if (kind == PROF2) {
        save("trace.db", hpc_prof2_trace(usual_lines, 3));
        save("experiment.xml", hpc_experiment_xml("4.0", ""));
        save("profile.db", hpc_prof2_profile_db(3));
    } else if (kind == LEGACY) {
        save_usual_legacy(usual_widths);
    } else if (kind == MERGED) {
        save("experiment.mt", hpc_merged_trace(usual_lines, 3));
        save("experiment.xml", hpc_experiment_xml("2.2", "u='1000000000'"));
    } else {
        save(RAW_1, hpc_raw_trace(usual_lines[0], 0, 0));
        save(RAW_2, hpc_raw_trace(usual_lines[1], 1, 4));
        save(RAW_3, hpc_raw_trace(usual_lines[2], 1, 1));
        save("experiment.xml", hpc_experiment_xml("2.2", ""));
    }
}

void save_v4_line(hpc_line line) {
    save_usual(V4);
    save("trace.db", hpc_v4_trace(&line, 1));
}

/* ---- Questions ---- */

static void put_row(const tseek_result *result, size_t row) {
    static const char *const names[] = {"start", "dur", "track", "track_name", "stack", "args"};
    for (size_t i = 0; i < TS_COUNT_OF(names); i++) {
        const tseek_column *column = tseek_column_named(result, names[i]);
        if (!column)
            break;
        ts_put_string(&listing, i ? " " : "");
        if (column->type == TSEEK_INT64) {
            ts_put_json_integer(&listing, ((const int64_t *)column->values)[row]);
        } else {
            tseek_text text = ((const tseek_text *)column->values)[row];
            ts_put(&listing, text.bytes, text.size);
        }
    }
    ts_put_format(&listing, "\n");
}

int64_t ask(const char *name, uint32_t flags, tseek_query query) {
    listing.size = messages.size = 0;
    ts_put_format(&listing, "%s", "");
    ts_put_format(&messages, "%s", "");
    query.size = sizeof query;
    query.flags |= TSEEK_QUERY_ABSOLUTE;
    tseek_options options = {
        .size = sizeof options, .flags = flags, .threads = 1, .memory = memory_limit};
    const char *path = path_of(name);
    tseek_trace *trace = NULL;
    tseek_result *result = NULL;
    tseek_error *error = NULL;
    int64_t events = 0;
    tseek_status status = tseek_open(&path, 1, &options, &trace, &error);
    for (size_t i = 0; trace && tseek_warning(trace, i); i++)
        ts_put_format(&messages, "%s\n", tseek_warning(trace, i));
    if (status == TSEEK_OK)
        status = tseek_ask(trace, TSEEK_EVENTS, &query, &result, &error);
    for (size_t rows; status == TSEEK_OK && !(status = tseek_next(result, &rows, &error));)
        for (size_t row = 0; row < rows; row++, events++)
            put_row(result, row);
    if (error)
        ts_put_format(&messages, "%s\n", tseek_error_message(error));
    tseek_error_free(error);
    tseek_result_close(result);
    tseek_close(trace);
    return status < 0 ? status : events;
}

int64_t list(const char *name) {
    return ask(name, 0, (tseek_query){.flags = TSEEK_QUERY_ARGS});
}

const char *text(const ts_buffer *buffer) {
    return (const char *)buffer->data;
}

void expect_usual(const char *name) {
    list(name);
    cr_expect_str_eq(text(&messages), "", "%s: %s", name, text(&messages));
    cr_expect_str_eq(text(&listing), usual_listing, "%s: %s", name, text(&listing));
}

void expect_failure(tseek_status status, const char *cause) {
    cr_expect_eq(list("."), status, "%s", cause);
    EXPECT_IN(messages, cause);
}

void expect_no_names(const char *cause) {
    cr_expect_eq(list("."), 5, "%s", text(&messages));
    EXPECT_IN(listing, "[\"<context 3>\"]");
    cr_expect_null(strstr(text(&listing), "main"));
    EXPECT_IN(messages, cause);
}
