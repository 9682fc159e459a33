/* Spells the names of inlined functions and bare instructions as hpcviewer does. */
#include "formats/hpctoolkit/frame_names.h"

#include "engine/base/text.h"

#include <inttypes.h>

/* Puts `prefix` in place of the first `dropped` bytes. */
static void replace_start(ts_buffer *text, size_t dropped, const char *prefix) {
    tseek_text added = ts_text_of(prefix);
    if (!ts_buffer_reserve(text, added.size))
        return;
    memmove(text->data + added.size, text->data + dropped, text->size - dropped);
    memcpy(text->data, added.bytes, added.size);
    text->size = text->size - dropped + added.size;
}

static void replace_folder(ts_buffer *path, const char *prefix) {
    tseek_text name = ts_text_after_last(ts_buffer_text(path), '/');
    replace_start(path, path->size - name.size, prefix);
}

bool ts_hpc_is_placeholder(const ts_buffer *name) {
    tseek_text text = ts_buffer_text(name);
    return ts_text_equal(text, ts_text_of("-")) || ts_text_equal(text, ts_text_of("<inline>"));
}

void ts_hpc_spell_inlined(ts_buffer *name) {
    static const char mark[] = "[I] ";
    if (!ts_text_starts_with(ts_buffer_text(name), mark))
        replace_start(name, 0, mark);
}

void ts_hpc_spell_origin(ts_buffer *source_path, uint64_t line) {
    replace_folder(source_path, "inlined from ");
    ts_put_format(source_path, ": %" PRIu64, line);
}

void ts_hpc_spell_instruction(ts_buffer *module_path, uint64_t offset) {
    replace_folder(module_path, "");
    ts_put_format(module_path, "@0x%" PRIx64, offset);
}
