/* Sorts the scan's notes and lays them out in pages. */
#include "formats/perfetto/lookup.h"

tseek_status ts_perfetto_notes_open(const char *folder, size_t budget, ts_sorter **notes,
                                    tseek_error *error) {
    return ts_sorter_open((ts_sorter_shape){.record_size = sizeof(perfetto_row),
                                            .key_words = PERFETTO_ROW_WORDS,
                                            .budget = budget,
                                            .folder = folder},
                          notes, error);
}

typedef struct {
    ts_store saved, directory;
    ts_buffer page;
    perfetto_trailer trailer;
    tseek_error *error;
} page_writer;

/* Gives TSEEK_END with the last page. */
static tseek_status write_page(page_writer *writer, ts_sorter *notes) {
    perfetto_page_entry entry = {.offset = writer->saved.size};
    uint64_t before[PERFETTO_ROW_WORDS] = {0};
    tseek_status status = TSEEK_OK;
    writer->page.size = 0;
    for (size_t i = 0; i < PERFETTO_PAGE_ROWS; i++) {
        const void *row;
        TS_TRY(status = ts_sorter_next(notes, &row, NULL, writer->error));
        if (status == TSEEK_END)
            break;
        if (!i)
            entry.first = *(const perfetto_row *)row;
        const uint64_t *words = row;
        for (size_t word = 0; word < PERFETTO_ROW_WORDS; word++)
            ts_put_signed_varint(&writer->page, (int64_t)(words[word] - before[word]));
        memcpy(before, words, sizeof before);
    }
    TS_TRY(ts_buffer_status(&writer->page, writer->error));
    entry.size = writer->page.size;
    if (entry.size) {
        writer->trailer.pages++;
        TS_TRY(ts_store_append(&writer->saved, writer->page.data, entry.size, writer->error));
        TS_TRY(ts_store_append(&writer->directory, &entry, sizeof entry, writer->error));
    }
    return status;
}

static tseek_status write_all(page_writer *writer, ts_sorter *notes) {
    tseek_status status;
    while ((status = write_page(writer, notes)) == TSEEK_OK)
        continue;
    TS_TRY(status);
    TS_TRY(ts_store_move(&writer->saved, &writer->directory, writer->error));
    return ts_store_append(&writer->saved, &writer->trailer, sizeof writer->trailer, writer->error);
}

tseek_status ts_perfetto_save_notes(ts_scan *scan, ts_reading *reading, ts_sorter *notes,
                                    bool has_flows, size_t budget) {
    const char *folder = ts_scan_spill_folder(scan);
    page_writer writer = {.saved = ts_store_make(folder, budget / 2),
                          .directory = ts_store_make(folder, budget / 2),
                          .trailer.has_flows = has_flows,
                          .error = reading->error};
    tseek_status status = write_all(&writer, notes);
    if (status >= 0)
        status = ts_scan_save_store(scan, &writer.saved);
    ts_store_release(&writer.saved);
    ts_store_release(&writer.directory);
    ts_buffer_release(&writer.page);
    return status;
}
