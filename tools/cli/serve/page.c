/* Serves the embedded files of the page. */
#include "tools/cli/serve/page.h"

const page_file *page_file_named(const char *name) {
    for (const page_file *file = page_files; file->name; file++)
        if (strcmp(file->name, *name ? name : "index.html") == 0)
            return file;
    return NULL;
}

const char *page_media_type(const char *name) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(strrchr(name, '.'), types[i][0]) == 0)
            return types[i][1];
    return "application/json";
}

static void put_option(sink *out, const char *name, const char *value) {
    if (!value)
        return;
    put_printf(out, ",\"--%s\",", name);
    put_json_string(out, ts_text_of(value));
}

void put_opening_words(sink *out, const request *given) {
    for (size_t i = 0; i < given->traces.count; i++) {
        put_byte(out, i ? ',' : '[');
        put_json_string(out, ts_text_of(given->traces.items[i]));
    }
    put_option(out, "align", given->open.flags & TSEEK_OPEN_ALIGN_START ? "start" : NULL);
    put_option(out, "index-dir", given->open.index_dir);
    put_option(out, "reader", given->open.reader);
    for (size_t i = 0; i < given->open.reader_options.count; i++)
        put_option(out, "opt", given->open.reader_options.items[i]);
    put_string(out, "]\n");
}
