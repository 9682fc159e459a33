/* What the checks of every question share. */
#include "tests/engine/model/check.h"

#define fail(got, format, ...)                                                                     \
    cr_assert_fail("question %d, row %zu: " format "\n%s", (got)->question, (got)->rows_read,      \
                   __VA_ARGS__, describe_query((got)->query))

bool answer_open(answer *got, const session *opened, tseek_question question,
                 const tseek_query *query, tseek_status expected) {
    *got = (answer){.query = query, .question = question};
    tseek_error *error;
    tseek_status status = tseek_ask(opened->library, question, query, &got->result, &error);
    if (status != expected)
        fail(got, "status %d, not %d: %s", status, expected,
             error ? tseek_error_message(error) : "");
    tseek_error_free(error);
    return status == TSEEK_OK;
}

static bool advance(answer *got) {
    got->rows_read++;
    if (++got->row < got->rows)
        return true;
    tseek_error *error;
    got->row = 0;
    tseek_status status = tseek_next(got->result, &got->rows, &error);
    if (status < 0)
        fail(got, "%s", tseek_error_message(error));
    return status == TSEEK_OK;
}

bool answer_next(answer *got) {
    if (got->query->limit && got->rows_read == got->query->limit)
        return false;
    if (!advance(got))
        fail(got, "%s", "the answer ends early");
    return true;
}

void answer_again(answer *got) {
    got->row = got->rows = got->rows_read = 0;
    tseek_error *error;
    if (tseek_ask_again(got->result, got->query, &error) != TSEEK_OK)
        fail(got, "%s", tseek_error_message(error));
}

void answer_expect_end(answer *got) {
    if (advance(got))
        fail(got, "%s", "the answer has too many rows");
}

tseek_stats answer_close(answer *got) {
    answer_expect_end(got);
    tseek_stats stats = {.size = sizeof stats};
    tseek_result_stats(got->result, &stats);
    tseek_result_close(got->result);
    return stats;
}

const tseek_column *column(const answer *got, const char *name) {
    const tseek_column *found = tseek_column_named(got->result, name);
    if (!found && strcmp(name, "trace") != 0)
        fail(got, "there is no column %s", name);
    return found;
}

static bool is_present(const answer *got, const tseek_column *held) {
    return !held->present || held->present[got->row];
}

static ts_int128 number_in(const tseek_column *held, size_t row) {
    if (held->type == TSEEK_INT64)
        return ((const int64_t *)held->values)[row];
    if (held->type == TSEEK_BOOL)
        return ((const bool *)held->values)[row];
    tseek_int128 wide = held->type == TSEEK_MIXED
                            ? ((const tseek_mixed *)held->values)[row].as.integer
                            : ((const tseek_int128 *)held->values)[row];
    return (ts_int128)((ts_uint128)wide.high << 64 | wide.low);
}

void expect_number(const answer *got, const tseek_column *held, ts_int128 expected) {
    if (!is_present(got, held))
        fail(got, "%s is missing", held->name);
    if (number_in(held, got->row) != expected)
        fail(got, "%s is %lld, not %lld", held->name, (long long)number_in(held, got->row),
             (long long)expected);
}

void expect_text(const answer *got, const tseek_column *held, const char *expected) {
    if (!held)
        return;
    if (is_present(got, held) != (expected != NULL))
        fail(got, "%s is %s", held->name, expected ? "missing" : "there");
    if (!expected)
        return;
    tseek_text text = ((const tseek_text *)held->values)[got->row];
    if (!ts_text_equal(text, ts_text_of(expected)))
        fail(got, "%s is '%.*s', not '%s'", held->name, (int)text.size, text.bytes, expected);
}
