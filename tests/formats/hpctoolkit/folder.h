/* A small database in each of its forms, in a folder of the test's own, and what it lists. */
#ifndef TESTS_HPCTOOLKIT_FOLDER_H
#define TESTS_HPCTOOLKIT_FOLDER_H

#include "engine/base/text.h"
#include "tests/formats/hpctoolkit/files.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define RAW_1 "my-app-000001-000-a8c0-77-0.hpctrace"
#define RAW_2 "my-app-000002-000-a8c0-78.hpctrace"
#define RAW_3 "my-app-000003-000-a8c0-79-0.hpctrace"
#define MAIN "[\"<program root>\",\"main\""
#define SOLVE MAIN ",\"solve<int>\""

typedef enum { V4, PROF2, LEGACY, MERGED, RAW, FORMS } form;

extern ts_buffer listing, messages;
extern uint64_t memory_limit; /* of ask(); 0 for the default */
extern char folder[];
extern const char *const files_of[FORMS][4];
extern const hpc_line usual_lines[3];
extern const char usual_listing[];
extern const uint8_t usual_widths[5];

void make_folder(void);
void empty_folder(void);
void clean_up(void);
const char *path_of(const char *name);
void write_start(const char *name, const ts_buffer *bytes, size_t size);
void save(const char *name, ts_buffer bytes);
ts_buffer load(const char *name);
void change(const char *name, size_t at, uint64_t value, size_t width, bool big_endian);
void save_usual_legacy(const uint8_t widths[static 5]);
void save_usual(form kind);
void save_v4_line(hpc_line line);
/* Fills `listing` and `messages`, and gives the number of events or a failure. */
int64_t ask(const char *name, uint32_t flags, tseek_query query);
int64_t list(const char *name);
const char *text(const ts_buffer *buffer);
void expect_usual(const char *name);
void expect_failure(tseek_status status, const char *cause);
void expect_no_names(const char *cause);

#define EXPECT_IN(buffer, part)                                                                    \
    cr_expect(strstr(text(&(buffer)), part), "no \"%s\" in: %s", part, text(&(buffer)))

#endif
