/* `total` counts no moment twice, and `sum` is the plain sum. */
#include "tests/support/listing.h"

/* On thread 1, f calls g, which calls f twice, one inside the other. */
#define RECURSION                                                                                  \
    ts_text_of("[{\"ph\":\"X\",\"name\":\"f\",\"cat\":\"a\",\"tid\":1,\"ts\":0,\"dur\":100},"      \
               "{\"ph\":\"X\",\"name\":\"g\",\"cat\":\"b\",\"tid\":1,\"ts\":5,\"dur\":90},"        \
               "{\"ph\":\"X\",\"name\":\"f\",\"cat\":\"b\",\"tid\":1,\"ts\":10,\"dur\":80},"       \
               "{\"ph\":\"X\",\"name\":\"f\",\"cat\":\"a\",\"tid\":1,\"ts\":20,\"dur\":60},"       \
               "{\"ph\":\"X\",\"name\":\"h\",\"cat\":\"a\",\"tid\":2,\"ts\":0,\"dur\":110}]")
#define TOP(columns, ...)                                                                          \
    LIST(RECURSION, columns, .question = TSEEK_TOP, .query.sort = "total", __VA_ARGS__)

Test(total, a_recursive_call_counts_once) {
    expect_rows(TOP("name total sum", .query.limit = 0),
                "h 110000 110000\nf 100000 240000\ng 90000 90000\n");
    expect_rows(TOP("total sum", .query.names = ONLY("f"), .from = {50000, TSEEK_FROM_START}),
                "50000 120000\n");
}

Test(total, a_deep_track_does_not_outweigh_a_busier_one) {
    expect_rows(TOP("track total sum", .query.by = ONLY("track")),
                "0/2 110000 110000\n0/1 100000 330000\n");
}

Test(total, only_a_span_that_the_row_adds_up_hides_those_below_it) {
    expect_rows(TOP("name total", .query.cats = ONLY("b")), "g 90000\nf 80000\n");
    expect_rows(TOP("cat total sum", .query.by = ONLY("cat")), "a 210000 270000\nb 90000 170000\n");
}

Test(total, a_note_counts_the_rows_past_the_limit) {
    cr_expect_not_null(
        strstr(TOP("name", .query.limit = 1).notes, "2 more rows were left out, of 3"));
    cr_expect_null(strstr(TOP("name", .query.limit = 3).notes, "left out"));
}

Test(total, the_threads_of_a_process_share_its_row) {
    expect_rows(TOP("process count total p100", .query.by = ONLY("process"),
                    .query.percentiles = ONLY("100")),
                "0 5 210000 110000\n");
    expect_rows(TOP("process count total", .query.by = ONLY("process")), "0 5 210000\n");
}
