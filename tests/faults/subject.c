/* Sets a specimen up, and records its right answers. */
#include "tests/faults/subject.h"

#include <stdio.h>

subject *subject_make(const specimen *kind, uint64_t events) {
    static subject made;
    cr_assert(question_count <= MOST_QUESTIONS && specimen_write(kind, events, 1));
    made = (subject){.kind = kind, .words = specimen_words(kind)};
    outcome info = succeed("info --format jsonl --threads 1 %s", made.words.text);
    static const char key[] = "\"index\":\"";
    const char *path = strstr(info.out, key);
    cr_assert_not_null(path);
    path += sizeof key - 1;
    ts_buffer copy = {0};
    ts_put(&copy, path, strcspn(path, "\""));
    made.index = keep(copy).bytes;
    made.sound_index = read_file(made.index);
    return &made;
}

const outcome *right_answer(subject *trace, uint64_t question) {
    question %= question_count;
    outcome *answer = &trace->answers[question];
    if (!*answer->line)
        *answer = succeed("%s", question_about(trace->kind, question).text);
    return answer;
}

ts_section section_of(const subject *trace, ts_section_id section) {
    const uint8_t *entry = (const uint8_t *)trace->sound_index.bytes + TS_CONTAINER_HEADER +
                           (size_t)TS_CONTAINER_ENTRY * section;
    return (ts_section){ts_le64(entry + 8), ts_le64(entry + 16)};
}

bool has_no_leftovers(const subject *trace) {
    char pattern[512];
    snprintf(pattern, sizeof pattern, "{%s*.tmp*,.[!.]*,*/.[!.]*}", trace->index);
    return !count_files(pattern);
}

tseek_trace *open_trace(const char *path) {
    tseek_trace *trace;
    cr_assert_eq(tseek_open(&path, 1, NULL, &trace, NULL), TSEEK_OK, "%s", path);
    return trace;
}

tseek_status read_rest(tseek_result *result) {
    tseek_status status;
    for (size_t rows; (status = tseek_next(result, &rows, NULL)) == TSEEK_OK;)
        continue;
    tseek_result_close(result);
    return status;
}

tseek_status ask_and_read(const tseek_trace *trace, tseek_question question) {
    tseek_result *result;
    TS_TRY(tseek_ask(trace, question, NULL, &result, NULL));
    return read_rest(result);
}
