/* A block is kept as the columns that it has, with the extent in time of each stretch of its rows.
 * A window looks only at the stretches that it meets, and gets a batch of just its own rows. So all
 * later work on that batch costs what the window holds, and not what the block does.
 *
 * Windows mostly move forward. A full cache takes no more blocks, and is emptied once the windows
 * have left half of it behind. */
#include "engine/query/block_cache.h"

#include "engine/base/table.h"

#include <pthread.h>

enum { STRETCH_ROWS = 64, MOST_COLUMNS = 15 };

typedef struct {
    int64_t start, end;
} stretch;

typedef struct {
    ts_block_key key;
    ts_batch batch;     /* only the columns that it has are set */
    stretch *stretches; /* the columns follow, in the same allocation */
    size_t size;
    uint64_t last_window;
} kept_block;

struct ts_block_cache {
    pthread_mutex_t lock;
    TS_TABLE(kept_block) blocks;
    size_t budget, size, size_in_window;
    uint64_t window;
    bool is_full;
    TS_ARRAY(uint64_t) marks; /* a bit for each row that is taken */
    TS_ARRAY(uint32_t) taken, new_rows;
};

typedef struct {
    void *field; /* the batch's pointer to it */
    size_t width;
} column;

static size_t list_columns(ts_batch *batch, column columns[MOST_COLUMNS]) {
    size_t count = 0;
#define COLUMN(name, is_there)                                                                     \
    if (is_there)                                                                                  \
    columns[count++] = (column){(void *)&batch->name, sizeof *batch->name}
    /* The widest come first, which keeps all of them aligned when they lie end to end. */
    COLUMN(start, true);
    COLUMN(end, true);
    COLUMN(place, batch->columns & TS_HAS_PLACE);
    COLUMN(extra, batch->columns & TS_HAS_EXTRA);
    COLUMN(value, batch->columns & TS_HAS_VALUE);
    COLUMN(id, batch->columns & TS_HAS_ID);
    COLUMN(name, true);
    COLUMN(track, batch->columns & TS_HAS_TRACK);
    COLUMN(parent, batch->columns & TS_HAS_TREE);
    COLUMN(cat, batch->columns & TS_HAS_CAT);
    COLUMN(repeat, batch->columns & TS_HAS_REPEAT);
    COLUMN(callers, batch->columns & TS_HAS_CALLERS);
    COLUMN(depth, batch->columns & TS_HAS_TREE);
    COLUMN(kind, true);
    COLUMN(traits, batch->columns & (TS_HAS_VALUE | TS_HAS_SPAN_TRAITS));
#undef COLUMN
    return count;
}

static uint8_t *cells_of(column of) {
    uint8_t *cells;
    memcpy((void *)&cells, of.field, sizeof cells);
    return cells;
}

ts_block_cache *ts_block_cache_open(size_t budget) {
    ts_block_cache *cache = calloc(1, sizeof *cache);
    if (cache) {
        pthread_mutex_init(&cache->lock, NULL);
        cache->budget = budget;
    }
    return cache;
}

static void empty(ts_block_cache *cache) {
    for (size_t i = 0; i < cache->blocks.count; i++)
        free(cache->blocks.items[i].stretches);
    TS_TABLE_RELEASE(&cache->blocks);
    cache->size = 0;
    cache->is_full = false;
}

void ts_block_cache_close(ts_block_cache *cache) {
    if (!cache)
        return;
    empty(cache);
    free(cache->marks.items);
    free(cache->taken.items);
    free(cache->new_rows.items);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

void ts_block_cache_next_window(ts_block_cache *cache) {
    if (cache->is_full && cache->size_in_window <= cache->size / 2)
        empty(cache);
    cache->size_in_window = 0;
    cache->window++;
}

/* ---- Keeping ---- */

static void measure_stretches(kept_block *kept) {
    const ts_batch batch = kept->batch;
    for (size_t first = 0; first < batch.count; first += STRETCH_ROWS) {
        stretch extent = {INT64_MAX, INT64_MIN};
        for (size_t row = first; row < TS_MIN(first + STRETCH_ROWS, batch.count); row++)
            extent = (stretch){TS_MIN(extent.start, batch.start[row]),
                               TS_MAX(extent.end, ts_batch_last_end(&batch, row))};
        kept->stretches[first / STRETCH_ROWS] = extent;
    }
}

static tseek_status put_locked(ts_block_cache *cache, ts_block_key key, const ts_batch *batch,
                               tseek_error *error) {
    kept_block kept = {.key = key, .batch = *batch};
    column columns[MOST_COLUMNS];
    size_t count = list_columns(&kept.batch, columns), rows = batch->count + batch->ancestors;
    size_t stretches = batch->count / STRETCH_ROWS + 1, bytes = stretches * sizeof(stretch);
    for (size_t i = 0; i < count; i++)
        bytes += rows * columns[i].width;
    kept.size = bytes + 2 * sizeof kept; /* the table grows by doubling */
    cache->is_full |= kept.size > cache->budget - cache->size;
    if (cache->is_full || TS_TABLE_FIND(&cache->blocks, key) != TS_NONE)
        return TSEEK_OK;
    if (!TS_TABLE_RESERVE(&cache->blocks, 1) || !(kept.stretches = malloc(bytes)))
        return ts_fail_memory(error);
    uint8_t *cells = (uint8_t *)(kept.stretches + stretches);
    for (size_t i = 0; i < count; cells += rows * columns[i++].width) {
        if (rows)
            memcpy(cells, cells_of(columns[i]), rows * columns[i].width);
        memcpy(columns[i].field, (const void *)&cells, sizeof cells);
    }
    measure_stretches(&kept);
    uint32_t position = TS_TABLE_ADD(&cache->blocks, key);
    cache->blocks.items[position] = kept;
    cache->size += kept.size;
    return TSEEK_OK;
}

tseek_status ts_block_cache_put(ts_block_cache *cache, ts_block_key key, const ts_batch *batch,
                                tseek_error *error) {
    pthread_mutex_lock(&cache->lock);
    tseek_status status = put_locked(cache, key, batch, error);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

/* ---- Cutting ---- */

static void mark_rows(const kept_block *kept, ts_block_cut cut, uint64_t *marks) {
    const ts_batch batch = kept->batch;
    for (size_t first = 0; first < batch.count; first += STRETCH_ROWS) {
        stretch extent = kept->stretches[first / STRETCH_ROWS];
        if (extent.start > cut.last_start || extent.end < cut.first_end)
            continue;
        uint64_t meeting = 0;
        for (size_t row = TS_MIN(first + STRETCH_ROWS, batch.count); row-- > first;)
            meeting = meeting << 1 | ((batch.start[row] <= cut.last_start) &
                                      (ts_batch_last_end(&batch, row) >= cut.first_end));
        marks[first / STRETCH_ROWS] |= meeting;
        for (; batch.columns & TS_HAS_TREE && meeting; meeting &= meeting - 1)
            for (uint32_t above = batch.parent[first + (size_t)__builtin_ctzll(meeting)];
                 above != TS_NONE && !(marks[above / STRETCH_ROWS] >> above % STRETCH_ROWS & 1);
                 above = batch.parent[above])
                marks[above / STRETCH_ROWS] |= (uint64_t)1 << above % STRETCH_ROWS;
    }
}

/* Lists them in `taken`, in their order, and gives how many are the block's own. */
static size_t choose_rows(ts_block_cache *cache, const kept_block *kept, ts_block_cut cut,
                          size_t words) {
    uint64_t *marks = memset(cache->marks.items, 0, words * sizeof *marks);
    size_t rows = kept->batch.count + kept->batch.ancestors;
    if (cut.first_end == INT64_MIN && cut.last_start == INT64_MAX) { /* rows keep their numbers */
        memset(marks, 0xff, rows / STRETCH_ROWS * sizeof *marks);
        marks[rows / STRETCH_ROWS] = ((uint64_t)1 << rows % STRETCH_ROWS) - 1;
    } else {
        mark_rows(kept, cut, marks);
    }
    uint32_t count = 0, own = 0;
    for (size_t word = 0; word < words; word++) {
        for (uint64_t left = marks[word]; left; left &= left - 1) {
            uint32_t row = (uint32_t)(word * STRETCH_ROWS) + (uint32_t)__builtin_ctzll(left);
            own += row < kept->batch.count;
            cache->new_rows.items[row] = count;
            cache->taken.items[count++] = row;
        }
    }
    cache->taken.count = count;
    return own;
}

static TS_ALWAYS_INLINE void gather_cells(uint8_t *restrict to, const uint8_t *from, size_t width,
                                          const uint32_t *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * width, from + rows[i] * width, width);
}

static void gather_column(column to, column from, const uint32_t *rows, size_t count) {
    if (to.width == 8)
        gather_cells(cells_of(to), cells_of(from), 8, rows, count);
    else if (to.width == 4)
        gather_cells(cells_of(to), cells_of(from), 4, rows, count);
    else if (to.width == 2)
        gather_cells(cells_of(to), cells_of(from), 2, rows, count);
    else
        gather_cells(cells_of(to), cells_of(from), 1, rows, count);
}

static tseek_status cut_block(ts_block_cache *cache, kept_block *kept, ts_block_cut cut,
                              ts_batch *batch, tseek_error *error) {
    size_t rows = kept->batch.count + kept->batch.ancestors, words = rows / STRETCH_ROWS + 1;
    if (!TS_RESERVE(&cache->marks, words) || !TS_RESERVE(&cache->taken, rows + 1) ||
        !TS_RESERVE(&cache->new_rows, rows + 1))
        return ts_fail_memory(error);
    size_t own = choose_rows(cache, kept, cut, words), taken = cache->taken.count;
    TS_TRY(ts_batch_reserve(batch, taken + 1, error));
    batch->count = own;
    batch->ancestors = taken - own;
    batch->columns = kept->batch.columns;
    batch->only_track = kept->batch.only_track;
    column to[MOST_COLUMNS], from[MOST_COLUMNS];
    size_t to_count = list_columns(batch, to), from_count = list_columns(&kept->batch, from);
    for (size_t i = 0; i < to_count && i < from_count; i++)
        gather_column(to[i], from[i], cache->taken.items, taken);
    for (size_t row = 0; batch->columns & TS_HAS_TREE && row < taken; row++)
        if (batch->parent[row] != TS_NONE)
            batch->parent[row] = cache->new_rows.items[batch->parent[row]];
    return TSEEK_OK;
}

tseek_status ts_block_cache_get(ts_block_cache *cache, ts_block_key key, ts_block_cut cut,
                                ts_batch *batch, tseek_error *error) {
    pthread_mutex_lock(&cache->lock);
    uint32_t position = TS_TABLE_FIND(&cache->blocks, key);
    tseek_status status = TSEEK_END;
    if (position != TS_NONE) {
        kept_block *kept = &cache->blocks.items[position];
        cache->size_in_window += kept->last_window == cache->window ? 0 : kept->size;
        kept->last_window = cache->window;
        status = cut_block(cache, kept, cut, batch, error);
    }
    pthread_mutex_unlock(&cache->lock);
    return status;
}
