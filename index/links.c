/* Reads the links file, and encodes its rows. */
#include "index/links.h"

enum { MOST_VARINT_BYTES = 10 };

const char ts_links_tags[TS_LINKS_SECTIONS][5] = {
    [TS_LINKS_OWNER] = "OWNR",
    [TS_LINKS_COUNTS] = "CNTS",
    [TS_LINKS_WORK_BLOCKS] = "WBLK",
    [TS_LINKS_LAUNCH_TIMES] = "LTIM",
    [TS_LINKS_GROUPS + TS_LAUNCH_MEMBERS] = "LGRP",
    [TS_LINKS_GROUPS + TS_FLOW_MEMBERS] = "FGRP",
    [TS_LINKS_ROWS + TS_LAUNCH_MEMBERS] = "LROW",
    [TS_LINKS_ROWS + TS_FLOW_MEMBERS] = "FROW",
    [TS_LINKS_ROWS + TS_WORK_ROWS] = "WROW",
    [TS_LINKS_DIRECTORIES + TS_LAUNCH_MEMBERS] = "LDIR",
    [TS_LINKS_DIRECTORIES + TS_FLOW_MEMBERS] = "FDIR",
    [TS_LINKS_DIRECTORIES + TS_WORK_ROWS] = "WDIR",
};

void ts_link_row_put(ts_buffer *out, ts_previous_row *previous, const void *row, size_t size) {
    for (size_t i = 0; i < size / 8; i++) {
        uint64_t word = ts_le64((const uint8_t *)row + 8 * i);
        ts_put_signed_varint(out, (int64_t)(word - previous->words[i]));
        previous->words[i] = word;
    }
}

static void take_row(ts_cursor *bytes, ts_previous_row *previous, void *row, size_t size) {
    for (size_t i = 0; i < size / 8; i++)
        previous->words[i] += (uint64_t)ts_take_signed_varint(bytes);
    memcpy(row, previous->words, size);
}

static tseek_status read_bytes(ts_links *links, unsigned section, uint64_t offset, void *bytes,
                               size_t size, tseek_error *error) {
    return ts_container_read(&links->container, links->sections[section], offset, bytes, size,
                             error);
}

tseek_status ts_links_read_header(ts_links *links, tseek_error *error) {
    for (size_t i = 0; i < TS_LINKS_SECTIONS; i++)
        links->sections[i] = ts_container_section(&links->container, ts_links_tags[i]);
    return read_bytes(links, TS_LINKS_COUNTS, 0, &links->counts, sizeof links->counts, error);
}

void ts_links_close(ts_links *links) {
    if (links)
        ts_container_close(&links->container);
    free(links);
}

tseek_status ts_links_rows(ts_links *links, ts_link_table table, uint32_t block, ts_link_rows *rows,
                           tseek_error *error) {
    uint64_t bounds[2];
    *rows = (ts_link_rows){.links = links};
    TS_TRY(read_bytes(links, TS_LINKS_DIRECTORIES + table, 8 * (uint64_t)block, bounds,
                      sizeof bounds, error));
    return ts_container_view(&links->container, links->sections[TS_LINKS_ROWS + table], bounds[0],
                             bounds[1] - bounds[0], &rows->bytes, error);
}

tseek_status ts_link_rows_next(ts_link_rows *rows, void *row, size_t size, tseek_error *error) {
    if (!ts_cursor_left(&rows->bytes))
        return TSEEK_END;
    take_row(&rows->bytes, &rows->previous, row, size);
    return rows->bytes.overrun ? ts_fail_index_file(error, rows->links->container.path) : TSEEK_OK;
}

/* Each event follows a byte 1, and a byte 0 ends the group. */
tseek_status ts_link_group_next(ts_link_group *group, ts_linked_event *event, tseek_error *error) {
    ts_container *container = &group->links->container;
    ts_section section = group->links->sections[TS_LINKS_GROUPS + group->table];
    uint64_t size = TS_MIN(1 + sizeof *event / 8 * MOST_VARINT_BYTES, section.size - group->offset);
    ts_cursor bytes;
    TS_TRY(ts_container_view(container, section, group->offset, size, &bytes, error));
    bool goes_on = ts_take_le(&bytes, 1);
    if (goes_on)
        take_row(&bytes, &group->previous, event, sizeof *event);
    if (bytes.overrun)
        return ts_fail_index_file(error, container->path);
    group->offset += bytes.pos;
    return goes_on ? TSEEK_OK : TSEEK_END;
}

tseek_status ts_links_read_work(ts_links *links, uint32_t block, ts_block_work *work,
                                tseek_error *error) {
    ts_link_rows rows;
    ts_work_row row;
    tseek_status status;
    work->rows.count = 0;
    TS_TRY(ts_links_rows(links, TS_WORK_ROWS, block, &rows, error));
    while (!(status = ts_link_rows_next(&rows, &row, sizeof row, error)))
        if (!TS_PUSH(&work->rows, row))
            return ts_fail_memory(error);
    return status < 0 ? status : TSEEK_OK;
}

const ts_work_row *ts_find_work(const ts_block_work *work, uint64_t id) {
    const ts_work_row *rows = work->rows.items;
    /* The ids of a block of kernels have no gaps, so the first row tells where the others are. */
    uint64_t guess = work->rows.count ? id - rows->id : 0;
    if (guess < work->rows.count && rows[guess].id == id)
        return &rows[guess];
    for (size_t low = 0, high = work->rows.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rows[middle].id == id)
            return &rows[middle];
        if (rows[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

tseek_status ts_links_work_block(ts_links *links, uint64_t position, ts_work_block *block,
                                 tseek_error *error) {
    if (position >= links->sections[TS_LINKS_WORK_BLOCKS].size / sizeof *block)
        return TSEEK_END;
    return read_bytes(links, TS_LINKS_WORK_BLOCKS, position * sizeof *block, block, sizeof *block,
                      error);
}

tseek_status ts_links_launched_in(ts_links *links, const ts_work_row *work, int64_t from,
                                  int64_t last, bool *inside, tseek_error *error) {
    *inside = work->launches && work->times.start <= last && work->times.last_ns >= from;
    if (!*inside || work->launches == 1)
        return TSEEK_OK;
    for (uint64_t low = work->first_times, high = low + work->launches; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        ts_launch_times launch;
        TS_TRY(read_bytes(links, TS_LINKS_LAUNCH_TIMES, middle * sizeof launch, &launch,
                          sizeof launch, error));
        if (launch.start > last)
            high = middle;
        else if (launch.last_ns < from)
            low = middle + 1;
        else
            return TSEEK_OK;
    }
    *inside = false;
    return TSEEK_OK;
}
