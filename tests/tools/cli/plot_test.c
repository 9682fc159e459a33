/* `traceseek plot`: what is drawn, and where. */
#include "tests/tools/cli/shell.h"
#include "tools/cli/plot/svg.h"

#include <expat.h>
#include <stdio.h>

SHELL_SUITE(plot);

/* What a parser finds in a picture: "<name" for each element, and its text. */
static sink parsed;

static void on_element(void *context, const char *name, const char **attributes) {
    (void)context, (void)attributes;
    cr_assert(strstr(" svg style rect text path g title ", name), "an element %s", name);
    put_printf(&parsed, "\n<%s ", name);
}

static void on_text(void *context, const char *text, int size) {
    (void)context;
    put_bytes(&parsed, text, (size_t)size);
}

static void parse(const char *path) {
    FILE *file = fopen(path, "rb");
    XML_Parser parser = XML_ParserCreate(NULL);
    cr_assert(file && parser);
    XML_SetStartElementHandler(parser, on_element);
    XML_SetCharacterDataHandler(parser, on_text);
    parsed.size = 0;
    char bytes[4096];
    for (int size = 1; size;) {
        size = (int)fread(bytes, 1, sizeof bytes, file);
        cr_assert(XML_Parse(parser, bytes, size, !size) == XML_STATUS_OK, "%s: %s", path,
                  XML_ErrorString(XML_GetErrorCode(parser)));
    }
    put_byte(&parsed, '\0');
    XML_ParserFree(parser);
    fclose(file);
}

#define expect_text(text)                                                                          \
    cr_expect(strstr(parsed.bytes, text), "no %s in %.3000s", text, parsed.bytes)

static void write_trace(const char *json) {
    FILE *file = fopen("t.json", "wb");
    cr_assert(file && fputs(json, file) >= 0 && fclose(file) == 0);
}

Test(plot, draws_boxes_lines_an_axis_and_a_legend_where_they_belong) {
    write_trace("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1200,\"pid\":1,\"tid\":2},"
                "{\"ph\":\"X\",\"name\":\"foobar\",\"ts\":300,\"dur\":400,\"pid\":1,\"tid\":2},"
                "{\"ph\":\"X\",\"name\":\"blip\",\"ts\":900,\"dur\":0.001,\"pid\":1,\"tid\":2},"
                "{\"ph\":\"C\",\"name\":\"c\",\"ts\":100,\"pid\":1,\"args\":{\"v\":2}},"
                "{\"ph\":\"C\",\"name\":\"c\",\"ts\":600,\"pid\":1,\"args\":{\"v\":250000}}]");
    expect_output(
        "traceseek plot t.json -o t.svg; grep -oE '<rect x=\"300\" y=\"[0-9]+\" width=\"399\"|m900 "
        "0h1|M100 35V35h500v-31H1200\"' t.svg | sed 's/ y=[^ ]*//' | sort",
        "<rect x=\"300\" width=\"399\"\nM100 35V35h500v-31H1200\"\nm900 0h1\n");
    parse("t.svg");
    expect_text("0ms to 1.200ms · 2 tracks");
    expect_text("<text 0.7ms");
    expect_text("<text 1/2");
    expect_text("<title foobar: 400.000us");
    expect_text("<text 2 to 250k");
    expect_text("<text 799.999us\n<text a");
}

Test(plot, makes_room_for_gpu_work_that_runs_after_the_window) {
    write_trace("[{\"ph\":\"X\",\"name\":\"launch\",\"cat\":\"cuda_runtime\",\"ts\":0,\"dur\":50,"
                "\"tid\":1,\"args\":{\"correlation\":7}},"
                "{\"ph\":\"X\",\"name\":\"gemm\",\"cat\":\"kernel\",\"ts\":300,\"dur\":100,\"tid\":"
                "2,\"args\":{\"correlation\":7}},"
                "{\"ph\":\"i\",\"name\":\"end\",\"ts\":900,\"tid\":1}]");
    expect_output("traceseek plot t.json --to 100us --follow -o t.svg", "");
    parse("t.svg");
    expect_text("0us to 400.0us · 2 tracks");
    expect_text("<title gemm: 100.000us");
}

Test(plot, counters_come_by_name_and_not_as_the_build_met_them) {
    write_trace("[{\"ph\":\"C\",\"name\":\"c10\",\"ts\":1,\"args\":{\"v\":1}},"
                "{\"ph\":\"C\",\"name\":\"c9\",\"ts\":2,\"args\":{\"v\":1}},"
                "{\"ph\":\"C\",\"name\":\"b\",\"ts\":3,\"args\":{\"v\":1}}]");
    expect_output("traceseek plot t.json -o - | grep -oP 'class=\"series\">\\K\\w+'",
                  "b\nc9\nc10\n");
}

Test(plot, a_counter_crosses_a_window_that_has_no_record) {
    write_trace("[{\"ph\":\"C\",\"name\":\"c\",\"ts\":0,\"args\":{\"v\":7}},"
                "{\"ph\":\"C\",\"name\":\"c\",\"ts\":100,\"args\":{\"v\":9}}]");
    expect_output("traceseek plot t.json --from 40us --to 60us -o - |"
                  "grep -oP 'class=\"range\">\\K[^<]+|class=\"line\" d=\"\\KM0 |H1200(?=\")'",
                  "7\nM0 \nH1200\n");
}

Test(plot, a_name_has_the_hue_of_its_hash) {
    cr_expect_eq(hash_of(ts_text_of("foobar")), 0xbf9cf968);
    cr_expect_eq(hue_of(ts_text_of("\xff")), 0x7a0b824e % 360);
    sink colours = {0};
    for (int hue = 0; hue < HUES; hue += 120)
        put_colour(&colours, hue, SHADE_SINGLE);
    put_byte(&colours, '\0');
    cr_expect_str_eq(colours.bytes, "#e48b8b#8be48b#8b8be4");
    sink_release(&colours);
}

#define HOSTILE "</script><img src=x onerror=alert(1)>&amp;]]>\\u0001\\u001b\xff\xef\xbf\xbf"

Test(plot, text_stays_text) {
    write_trace("[{\"ph\":\"X\",\"name\":\"" HOSTILE "\",\"ts\":0,\"dur\":9,\"tid\":\"" HOSTILE
                "\"},"
                "{\"ph\":\"C\",\"name\":\"" HOSTILE "\",\"ts\":1,\"args\":{\"v\":1}}]");
    expect_output("cp t.json '<b>&.json'; traceseek plot '<b>&.json' t.json -qo t.svg", "");
    parse("t.svg");
    expect_text("<text </script><img src=x onerror=alert(1)>&amp;]]>\\x01\\x1b\\xff\xef\xbf\xbd\n");
    expect_text("<text <b>&.json");
    expect_text("and 1 more trace");
}

Test(plot, a_label_is_cut_between_characters) {
    for (int room = 0; room < 85; room++) {
        sink label = {0};
        put_label(&label, (text_place){.room = room, .style = "", .size = 10},
                  ts_text_of("é日本語𝄞é日本語"));
        put_byte(&label, '\0');
        const char *cut = strstr(label.bytes, "…");
        cr_expect(!cut || strchr("\xa9\xa5\xac\x9e", cut[-1]), "%s", label.bytes);
        cr_expect(room < 30 || cut);
        sink_release(&label);
    }
}

Test(plot, says_what_it_leaves_out) {
    expect_output("traceseek-generate easy many.prof --events 30k --tracks 3000;"
                  "traceseek plot many.prof -o many.svg 2>&1 | cut -d';' -f1;"
                  "traceseek plot many.prof --track '42[0-4]?' -o few.svg 2>&1 | cut -d';' -f1;"
                  "traceseek-generate prox wide --events 10k --tracks 40;"
                  "traceseek plot wide -o wide.svg 2>&1 | cut -d';' -f1",
                  "traceseek: left out 2952 tracks\ntraceseek: left out 2 tracks\ntraceseek: left "
                  "out 120 counters\n");
    parse("many.svg");
    expect_text("3000 tracks");
    expect_text("left out 2952 tracks");
}

Test(plot, takes_filters_and_every_format) {
    expect_output(
        "for shape in easy_mixed hpctoolkit kineto symbian prox; do traceseek-generate $shape "
        "$shape --events 5k; done;"
        "traceseek plot easy_mixed hpctoolkit kineto symbian prox --align start -qo all.svg;"
        "traceseek plot game.prof --at 1ms --absolute -o at.svg;"
        "traceseek plot game.prof --from 100s -o none.svg; traceseek plot game.prof --stats -o - "
        "2>&1 >/dev/null | wc -l",
        "1\n");
    parse("all.svg");
    expect_text("and 4 more traces");
    parse("at.svg");
    expect_text("(1ns) · 3 tracks");
    parse("none.svg");
    expect_text("No events are selected.");
    expect_failure("traceseek plot game.prof", 2, "needs -o");
    expect_failure("traceseek plot game.prof -o x.PNG", 2, "writes SVG");
    expect_failure("traceseek plot game.prof --track nope -o x.svg", 1, "no track");
}

#define SPAN_ON(pid, tid, name)                                                                    \
    "{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":9,\"pid\":" #pid ",\"tid\":" #tid "},"          \
    "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":" #pid ",\"tid\":" #tid                        \
    ",\"args\":{\"name\":\"" name "\"}},"

Test(plot, sort_indices_order_the_processes_and_their_threads) {
    write_trace("[" SPAN_ON(1, 1, "third") SPAN_ON(2, 1, "second") SPAN_ON(
        2, 2, "first") "{\"ph\":\"M\",\"name\":\"process_sort_index\",\"pid\":1,\"args\":{\"sort_"
                       "index\":5}},"
                       "{\"ph\":\"M\",\"name\":\"thread_sort_index\",\"pid\":2,\"tid\":2,"
                       "\"args\":{\"sort_index\":-1}}]");
    expect_output("traceseek plot t.json -o - | grep -oE 'first|second|third' | uniq | xargs",
                  "first second third\n");
}
