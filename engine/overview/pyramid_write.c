/* Sketches groups of blocks from their events, and each level above from the one below.
 *
 * Space is shared out by the work that a sketch saves and not by time, and a sketch is as fine as
 * its share allows. So where one is too coarse for the pixels, the work below it is at most a fixed
 * multiple of its marks, and those are a few for each pixel: that is why cost follows the pixels.
 */
#include "engine/overview/pyramid.h"

#include "engine/base/threads.h"
#include "engine/overview/sketcher.h"
#include "engine/query/sidecar.h"
#include "engine/query/sweep.h"

enum { WORK_PER_BYTE = 12, CHILD_BYTES_PER_BYTE = 4, FREE_BYTES = 256 };
enum { FIRST_GRAINS_PER_BLOCK = 12, MOST_MARKS = 1 << 16, LEAST_MARKS = 1 << 11 };
/* A mark is held about four times over while it is sorted. */
enum { BYTES_PER_MARK = 4 * sizeof(ts_mark), USUAL_WORKERS = 4 };

typedef struct {
    ts_plan whole;
    ts_index *index;
    size_t most_marks; /* of a sketcher */
    ts_pyramid_entry *entries;
    uint32_t *weights; /* of each entry's sketch */
    uint8_t level;     /* being sketched */
    _Atomic uint32_t taken;
    pthread_mutex_t lock; /* over the sketches */
    ts_store sections[TS_PYRAMID_SECTIONS];
} builder;

static int by_length(const void *left, const void *right) {
    const ts_extent *a = &((const ts_node *)left)->extent, *b = &((const ts_node *)right)->extent;
    ts_int128 longer = ((ts_int128)a->end - a->start) - ((ts_int128)b->end - b->start);
    return (longer > 0) - (longer < 0);
}

/* It goes by the median block, since one long span can stretch a block over the whole trace. */
static unsigned first_shift(ts_node *blocks, size_t count) {
    qsort(blocks, count, sizeof *blocks, by_length);
    const ts_extent *median = &blocks[count / 2].extent;
    uint64_t grain = ((uint64_t)median->end - (uint64_t)median->start) / FIRST_GRAINS_PER_BLOCK;
    return ts_log2(grain);
}

static tseek_status sketch_group(ts_sketcher *sketcher, const ts_node *group, ts_node *blocks,
                                 size_t count) {
    sketcher->painter->work = 0;
    ts_sketcher_begin(sketcher, first_shift(blocks, count));
    TS_TRY(ts_paint_group(sketcher->painter, group));
    return ts_sketcher_end(sketcher, TS_MAX(sketcher->painter->work / WORK_PER_BYTE, FREE_BYTES));
}

static tseek_status paint_stored(builder *state, ts_sketcher *sketcher, ts_pyramid_entry entry,
                                 tseek_error *error) {
    if (!ts_buffer_reserve(&sketcher->bytes, entry.size))
        return ts_fail_memory(error);
    ts_sketch sketch = {{.base = sketcher->bytes.data, .size = entry.size}, entry.shift, NULL};
    pthread_mutex_lock(&state->lock);
    tseek_status status = ts_store_read(&state->sections[TS_PYRAMID_SKETCHES], entry.offset,
                                        sketcher->bytes.data, entry.size, error);
    pthread_mutex_unlock(&state->lock);
    return status < 0 ? status : ts_sketcher_add(sketcher, sketch);
}

static tseek_status sketch_parent(builder *state, ts_sketcher *sketcher, const ts_node *children,
                                  size_t count, tseek_error *error) {
    size_t first = ts_pyramid_place(state->index, children);
    const ts_pyramid_entry *below = &state->entries[first];
    uint64_t weight = 0;
    unsigned shift = 0;
    for (size_t i = 0; i < count; i++) {
        if (!below[i].size && children[i].extent.events)
            return TSEEK_OK;
        weight += state->weights[first + i];
        shift = TS_MAX(shift, below[i].shift);
    }
    ts_sketcher_begin(sketcher, shift);
    for (size_t i = 0; i < count; i++)
        TS_TRY(paint_stored(state, sketcher, below[i], error));
    return ts_sketcher_end(sketcher, TS_MAX(weight / CHILD_BYTES_PER_BYTE, FREE_BYTES));
}

static tseek_status sketch_node(builder *state, ts_sketcher *sketcher, const ts_node *node,
                                tseek_error *error) {
    ts_node children[TS_GROUP_BLOCKS];
    size_t count;
    TS_TRY(ts_index_children(state->index, node, children, &count, error));
    ts_buffer *bytes = &sketcher->bytes;
    bytes->size = 0;
    TS_TRY(node->level == 1 ? sketch_group(sketcher, node, children, count)
                            : sketch_parent(state, sketcher, children, count, error));
    if (!bytes->size)
        return TSEEK_OK;
    ts_store *sketches = &state->sections[TS_PYRAMID_SKETCHES];
    size_t place = ts_pyramid_place(state->index, node);
    state->weights[place] = (uint32_t)sketcher->weight;
    pthread_mutex_lock(&state->lock);
    state->entries[place] =
        (ts_pyramid_entry){sketches->size, (uint32_t)bytes->size, sketcher->shift};
    tseek_status status = ts_store_append(sketches, bytes->data, bytes->size, error);
    pthread_mutex_unlock(&state->lock);
    return status;
}

static tseek_status sketch_level(void *shared, unsigned worker, tseek_error *error) {
    builder *state = shared;
    ts_sketcher sketcher = {
        .painter = ts_painter_open(&state->whole, state->whole.selections, worker, error),
        .most_marks = state->most_marks};
    tseek_status status = sketcher.painter ? TSEEK_OK : ts_fail_memory(error);
    uint32_t count = state->index->level_size[state->level];
    for (ts_node node = {.level = state->level};
         status >= 0 && (node.position = state->taken++) < count;)
        status = sketch_node(state, &sketcher, &node, error);
    state->taken = count;
    ts_painter_close(sketcher.painter);
    ts_sketcher_release(&sketcher);
    return status;
}

static size_t count_nodes(const ts_index *index) {
    return (size_t)index->level_first[index->top_level] + 1;
}

static tseek_status write_all(builder *state, int file, const char *path, tseek_error *error) {
    const ts_index *index = state->index;
    /* A sketcher's room shapes its sketches, so the room sets the threads and not the reverse. */
    size_t room = ts_plan_share(&state->whole, TS_SHARE_OVERVIEW_MARKS) / BYTES_PER_MARK;
    state->most_marks = TS_MAX(TS_MIN(room / USUAL_WORKERS, MOST_MARKS), LEAST_MARKS);
    for (state->level = 1; state->level <= index->top_level; state->level++) {
        state->taken = 0;
        size_t held = state->most_marks * (state->level == 1 ? 1 : 2);
        unsigned workers =
            (unsigned)TS_MIN(ts_sweep_workers(&state->whole), TS_MAX(room / held, 1));
        TS_TRY(ts_parallel(TS_MIN(workers, index->level_size[state->level]), sketch_level, state,
                           error));
    }

    TS_TRY(ts_store_append(&state->sections[TS_PYRAMID_NODES], state->entries,
                           count_nodes(index) * sizeof *state->entries, error));
    ts_sidecar_contents contents = {TS_PYRAMID_REVISION, ts_pyramid_tags, state->sections,
                                    TS_PYRAMID_SECTIONS};
    return ts_sidecar_store(state->whole.selections->recording, contents, file, path, error);
}

tseek_status ts_pyramid_write(const ts_plan *plan, const ts_selection *selection, int file,
                              const char *path, tseek_error *error) {
    builder state = {.whole = ts_plan_helper(plan), .index = &selection->recording->index};
    pthread_mutex_init(&state.lock, NULL);
    for (size_t i = 0; i < TS_PYRAMID_SECTIONS; i++)
        state.sections[i] = ts_store_make(selection->recording->spill_folder,
                                          ts_plan_share(plan, TS_SHARE_PYRAMID_SECTION));
    ts_pyramid_entry *entries = state.entries = calloc(count_nodes(state.index), sizeof *entries);
    uint32_t *weights = state.weights = calloc(count_nodes(state.index), sizeof *weights);
    tseek_status status = entries && weights
                              ? ts_plan_open(&state.whole, selection->position, 1, error)
                              : ts_fail_memory(error);
    if (status == TSEEK_OK)
        status = write_all(&state, file, path, error);
    for (size_t i = 0; i < TS_PYRAMID_SECTIONS; i++)
        ts_store_release(&state.sections[i]);
    free(entries);
    free(weights);
    ts_plan_release(&state.whole);
    pthread_mutex_destroy(&state.lock);
    return status;
}
