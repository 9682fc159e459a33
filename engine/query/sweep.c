/* Walks down the time trees, and shares out their nodes among threads. */
#include "engine/query/sweep.h"

#include "engine/base/threads.h"
#include "engine/query/progress.h"

#define MEMORY_PER_WORKER (8 * TS_MIB)

/* Starting a thread costs about as much as decoding this many blocks. */
enum { VISITS_BEFORE_THREADS = 96 };

typedef struct {
    const ts_plan *plan;
    ts_sweeper sweeper;
    ts_block_loader *first; /* worker 0's, which outlasts its time alone */
    size_t visits_allowed;
    ts_progress *progress; /* in groups of blocks; NULL until the work proves long */

    pthread_mutex_t lock; /* over what follows */
    uint32_t next_selection;
    const ts_selection *selection;
    ts_node *pending; /* a depth-first walk */
    size_t pending_count;
    bool stopped;
    uint64_t groups_before, groups_reported; /* before the selection; given to `progress` */
} sweep;

typedef struct {
    const ts_selection *selection;
    ts_node node;
    bool whole;
} task;

unsigned ts_sweep_workers(const ts_plan *plan) {
    return (unsigned)TS_MIN(plan->threads, plan->trace->settings.memory / MEMORY_PER_WORKER + 1);
}

static tseek_status push_children(sweep *state, const ts_node *parent, tseek_error *error) {
    ts_node children[TS_GROUP_BLOCKS];
    size_t count;
    TS_TRY(ts_index_children(&state->selection->recording->index, parent, children, &count, error));
    while (count--)
        if (ts_selection_meets(state->plan, state->selection, &children[count]))
            state->pending[state->pending_count++] = children[count];
    return TSEEK_OK;
}

static uint64_t count_groups(const ts_selection *selection) {
    return selection->recording->index.level_size[1];
}

/* The walk takes groups in their order, so a group's position tells how far it has come. */
static void report_group(sweep *state, const ts_node *group) {
    uint64_t passed = state->groups_before + group->position;
    ts_progress_advance(state->progress, passed - state->groups_reported);
    state->groups_reported = passed;
}

/* A task is a node taken whole, or a group of blocks. */
static tseek_status take_task_locked(sweep *state, ts_block_loader *loader, task *next,
                                     tseek_error *error) {
    const ts_sweeper *sweeper = &state->sweeper;
    while (!state->stopped) {
        if (state->pending_count) {
            *next = (task){state->selection, state->pending[--state->pending_count], false};
            ts_loader_bind(loader, next->selection, error);
            next->whole =
                sweeper->takes_whole && sweeper->takes_whole(sweeper->context, loader, &next->node);
            if (state->progress && !next->whole && next->node.level == 1)
                report_group(state, &next->node);
            if (next->whole || next->node.level == 1)
                return TSEEK_OK;
            TS_TRY(push_children(state, &next->node, error));
        } else if (state->next_selection < state->plan->count) {
            state->groups_before += state->selection ? count_groups(state->selection) : 0;
            state->selection = &state->plan->selections[state->next_selection++];
            if (!state->selection->is_empty)
                TS_TRY(push_children(state, NULL, error));
        } else {
            state->stopped = true;
        }
    }
    return TSEEK_END;
}

void ts_put_earliest_first(ts_node *blocks, size_t count) {
    if (!count || blocks[count - 1].extent.end >= blocks[0].extent.end)
        return;
    for (ts_node *first = blocks, *last = blocks + count - 1; first < last; first++, last--) {
        ts_node held = *first;
        *first = *last;
        *last = held;
    }
}

static tseek_status run_task(const sweep *state, ts_block_loader *loader, const task *next,
                             size_t *visits, tseek_error *error) {
    ts_node nodes[TS_GROUP_BLOCKS];
    size_t count = 1;
    nodes[0] = next->node;
    if (!next->whole)
        TS_TRY(ts_index_children(ts_loader_index(loader), &next->node, nodes, &count, error));
    ts_put_earliest_first(nodes, count);
    for (const ts_node *node = nodes; node < nodes + count; node++) {
        if (!next->whole && !ts_selection_meets(state->plan, next->selection, node))
            continue;
        unsigned decoded = loader->blocks_decoded;
        TS_TRY(state->sweeper.visit(state->sweeper.context, loader, node));
        /* A block from the cache costs little, and threads would only queue for its lock. */
        *visits += !state->plan->block_cache || next->whole || loader->blocks_decoded != decoded;
    }
    return TSEEK_OK;
}

static tseek_status run_tasks(sweep *state, ts_block_loader *loader, tseek_error *error) {
    tseek_status status = TSEEK_OK;
    for (size_t visits = 0; status == TSEEK_OK && visits < state->visits_allowed;) {
        task next;
        pthread_mutex_lock(&state->lock);
        status = take_task_locked(state, loader, &next, error);
        pthread_mutex_unlock(&state->lock);
        if (status == TSEEK_OK)
            status = run_task(state, loader, &next, &visits, error);
    }
    if (status < 0) {
        pthread_mutex_lock(&state->lock);
        state->stopped = true;
        pthread_mutex_unlock(&state->lock);
    }
    return status < 0 ? status : TSEEK_OK;
}

static tseek_status work(void *shared, unsigned worker, tseek_error *error) {
    sweep *state = shared;
    if (!worker)
        return run_tasks(state, state->first, error);
    ts_block_loader own;
    ts_loader_init(&own, state->plan, worker);
    tseek_status status = run_tasks(state, &own, error);
    ts_loader_release(&own);
    return status;
}

static tseek_status finish_on_threads(sweep *state, tseek_error *error) {
    const ts_plan *plan = state->plan;
    if (plan->task) /* the sweep is a part of that task */
        return ts_parallel(ts_sweep_workers(plan), work, state, error);
    uint64_t groups = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        groups += count_groups(&plan->selections[i]);
    ts_progress progress;
    ts_progress_begin(&progress, plan, groups, "reading events");
    state->progress = &progress;
    tseek_status status = ts_parallel(ts_sweep_workers(plan), work, state, error);
    state->progress = NULL;
    ts_progress_end(&progress);
    return status;
}

tseek_status ts_sweep(const ts_plan *plan, ts_sweeper sweeper, tseek_error *error) {
    /* These lie apart, so that the sweep of a short window does not pay for zeroing them. */
    ts_node pending[TS_MAX_LEVELS * TS_FAN_OUT + TS_GROUP_BLOCKS];
    ts_block_loader first;
    sweep state = {.plan = plan,
                   .sweeper = sweeper,
                   .first = &first,
                   .pending = pending,
                   .visits_allowed = VISITS_BEFORE_THREADS};
    pthread_mutex_init(&state.lock, NULL);
    ts_loader_init(&first, plan, 0);
    tseek_status status = work(&state, 0, error);
    state.visits_allowed = SIZE_MAX;
    if (!state.stopped)
        status = finish_on_threads(&state, error);
    ts_loader_release(&first);
    pthread_mutex_destroy(&state.lock);
    return status;
}
