/* Events under their track, indented by depth. They arrive by time with the tracks interleaved, so
 * a page of lines is held, each chained to the one before of its track. The tracks are then sorted
 * and their chains printed. A longer answer is several such pages. */
#include "tools/cli/print/chunk.h"

#include <errno.h>
#include <stdlib.h>

enum {
    PAGE_BYTES = 16 << 20,
    MOST_TRACKS = 1 << 15, /* of a page */
    SLOTS = 2 * MOST_TRACKS,
    START_WIDTH = 14,
    DURATION_WIDTH = 11,
    DEEPEST_INDENT = 64,
};

/* In the page, it comes before the bytes of its line. */
typedef struct {
    uint32_t next; /* the offset of the track's next line; 0 if there is none */
    uint32_t size;
} line_header;

typedef struct {
    uint32_t hash;
    uint32_t identity, identity_size; /* in the page: the trace, a NUL and the key */
    uint32_t heading;                 /* likewise, ended by a NUL */
    uint32_t first_line, last_line;
} held_track;

typedef struct {
    answer *reply;
    const tseek_column *trace, *track, *track_name, *start, *dur, *depth, *name;
    const tseek_column **details; /* the sparse columns that the batch has values in */
    size_t detail_count;
    sink page;
    held_track *tracks;
    size_t track_count;
    uint16_t *slots; /* a hash table of positions in `tracks`, from 1 */
} tree;

static void hold_heading(tree *view, size_t row) {
    sink *page = &view->page;
    put_readable(view->reply, page, view->trace, row);
    put_string(page, view->trace ? ": track " : "track ");
    put_readable(view->reply, page, view->track, row);
    cell label = cell_at(view->track_name, row);
    put_string(page, label.type == CELL_TEXT && label.text.size ? "  " : "");
    put_readable(view->reply, page, view->track_name, row);
    put_byte(page, '\0');
}

static tseek_text text_at(const tseek_column *column, size_t row) {
    return column ? ((const tseek_text *)column->values)[row] : ts_text_of("");
}

static bool is_track(const tree *view, const held_track *held, tseek_text trace, tseek_text key) {
    tseek_text identity = {view->page.bytes + held->identity, held->identity_size};
    return ts_text_take_prefix(&identity, trace) && identity.size && !identity.bytes[0] &&
           ts_text_equal(ts_text_after(identity, 1), key);
}

static held_track *track_of(tree *view, size_t row) {
    tseek_text trace = text_at(view->trace, row), key = text_at(view->track, row);
    uint32_t hash = 31 * hash_of(trace) + hash_of(key);
    size_t slot = (hash ^ hash >> 16) % SLOTS;
    for (; view->slots[slot]; slot = (slot + 1) % SLOTS) {
        held_track *held = &view->tracks[view->slots[slot] - 1];
        if (held->hash == hash && is_track(view, held, trace, key))
            return held;
    }
    sink *page = &view->page;
    held_track *held = &view->tracks[view->track_count++];
    view->slots[slot] = (uint16_t)view->track_count;
    *held =
        (held_track){hash, (uint32_t)page->size, (uint32_t)(trace.size + 1 + key.size), 0, 0, 0};
    put_text(page, trace);
    put_byte(page, '\0');
    put_text(page, key);
    held->heading = (uint32_t)page->size;
    hold_heading(view, row);
    return held;
}

static inline void hold_time(tree *view, const tseek_column *column, size_t row, size_t width) {
    char text[NUMBER_ROOM], *at = sink_reserve(&view->page, 2 * (size_t)NUMBER_ROOM);
    if (!at)
        return;
    int64_t value = ((const int64_t *)column->values)[row];
    size_t size =
        (size_t)(write_readable_int64(text, value, column->traits, view->reply->absolute) - text);
    memset(at, ' ', NUMBER_ROOM);
    at += size < width ? width - size : 1;
    memcpy(at, text, NUMBER_ROOM);
    sink_commit(&view->page, at + size);
}

static void find_details(tree *view, size_t rows) {
    view->detail_count = 0;
    for (size_t i = 0; i < view->reply->columns; i++) {
        const tseek_column *column = tseek_column_at(view->reply->result, i);
        if (column->traits & TSEEK_COLUMN_SPARSE && !is_absent_throughout(column, 0, rows))
            view->details[view->detail_count++] = column;
    }
}

static void hold_details(tree *view, size_t row) {
    for (size_t i = 0; i < view->detail_count; i++) {
        const tseek_column *column = view->details[i];
        if (column->present && !column->present[row])
            continue;
        put_string(&view->page, "  ");
        put_string(&view->page, column->name);
        put_byte(&view->page, '=');
        put_readable(view->reply, &view->page, column, row);
    }
}

static void hold_indent(tree *view, size_t row) {
    sink *page = &view->page;
    size_t depth = (size_t)cell_at(view->depth, row).integer;
    put_spaces(page, 2 + 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT));
    if (depth > DEEPEST_INDENT)
        put_printf(page, "[%zu] ", depth);
}

static void hold_usual_columns(tree *view, size_t row) {
    hold_time(view, view->start, row, START_WIDTH);
    hold_time(view, view->dur, row, DURATION_WIDTH);
    hold_indent(view, row);
    put_escaped(&view->page, text_at(view->name, row), ESCAPE_DISPLAY);
    hold_details(view, row);
}

static void hold_chosen_columns(tree *view, size_t row) {
    hold_indent(view, row);
    for (size_t i = 0; i < view->reply->columns_shown; i++) {
        const tseek_column *column = tseek_column_at(view->reply->result, i);
        put_string(&view->page, i ? "  " : "");
        put_string(&view->page, cell_at(column, row).type == CELL_NULL ? "-" : "");
        put_readable(view->reply, &view->page, column, row);
    }
}

static void hold_event(tree *view, size_t row) {
    sink *page = &view->page;
    held_track *track = track_of(view, row);
    uint32_t offset = (uint32_t)page->size;
    line_header header = {0};
    put_bytes(page, (const char *)&header, sizeof header);
    if (view->reply->columns_shown)
        hold_chosen_columns(view, row);
    else
        hold_usual_columns(view, row);
    put_byte(page, '\n');
    if (page->error)
        return;
    header.size = (uint32_t)(page->size - offset - sizeof header);
    memcpy(page->bytes + offset, &header, sizeof header);
    if (track->last_line)
        memcpy(page->bytes + track->last_line + offsetof(line_header, next), &offset,
               sizeof offset);
    else
        track->first_line = offset;
    track->last_line = offset;
}

static int by_heading(const void *left, const void *right, void *page) {
    uint32_t a = ((const held_track *)left)->heading, b = ((const held_track *)right)->heading;
    int order = strverscmp((const char *)page + a, (const char *)page + b);
    return order ? order : (a > b) - (a < b);
}

static void put_page(tree *view) {
    if (!view->track_count || view->page.error)
        return;
    const char *page = view->page.bytes;
    sink *out = view->reply->out;
    qsort_r(view->tracks, view->track_count, sizeof *view->tracks, by_heading, view->page.bytes);
    for (const held_track *track = view->tracks; track < view->tracks + view->track_count;
         track++) {
        answer_bold(view->reply, true);
        put_string(out, page + track->heading);
        answer_bold(view->reply, false);
        put_byte(out, '\n');
        line_header header;
        for (uint32_t line = track->first_line; line; line = header.next) {
            memcpy(&header, page + line, sizeof header);
            put_bytes(out, page + line + sizeof header, header.size);
        }
    }
    view->page.size = view->track_count = 0;
    memset(view->slots, 0, SLOTS * sizeof *view->slots);
}

static void print_tree(answer *reply) {
    tree view = {
        .reply = reply,
        .trace = tseek_column_named(reply->result, "trace"),
        .track = tseek_column_named(reply->result, "track"),
        .track_name = tseek_column_named(reply->result, "track_name"),
        .start = tseek_column_named(reply->result, "start"),
        .dur = tseek_column_named(reply->result, "dur"),
        .depth = tseek_column_named(reply->result, "depth"),
        .name = tseek_column_named(reply->result, "name"),
        .details = answer_per_column(reply, sizeof(const tseek_column *)),
        .tracks = calloc(MOST_TRACKS, sizeof *view.tracks),
        .slots = calloc(SLOTS, sizeof *view.slots),
    };
    if (!view.tracks || !view.slots)
        view.page.error = ENOMEM;
    for (size_t rows; !view.page.error && (rows = answer_next(reply));) {
        find_details(&view, rows);
        for (size_t row = 0; row < rows && !view.page.error; row++) {
            hold_event(&view, row);
            if (view.page.size >= PAGE_BYTES || view.track_count == MOST_TRACKS)
                put_page(&view);
        }
    }
    if (!reply->failed)
        put_page(&view);
    answer_release(reply, &view.page);
    free(view.details);
    free(view.tracks);
    free(view.slots);
}

const format format_tree = {"tree", print_tree};
