/* A query's filters, resolved against the index of each trace. */
#ifndef TS_PLAN_H
#define TS_PLAN_H

#include "engine/base/budget.h"
#include "engine/base/pattern/pattern.h"
#include "engine/naming/naming.h"
#include "engine/query/arg_key.h"
#include "engine/query/idle.h"
#include "engine/query/notes.h"
#include "engine/trace/trace.h"
#include "index/arg_column.h"
#include "index/links.h"

#define TS_FOREVER ((ts_int128)1 << 100) /* the end of a window that has none */

/* The filters that a plan may have, besides its window and its kinds. A fast path names those that
 * it serves, and stands aside for any other; so a new filter is right before it is fast. */
enum {
    TS_FILTER_TRACK = 1 << 0,
    TS_FILTER_NAME = 1 << 1,
    TS_FILTER_CAT = 1 << 2,
    TS_FILTER_UNDER = 1 << 3,
    TS_FILTER_DURATION = 1 << 4,
    TS_FILTER_DEPTH = 1 << 5,
    TS_FILTER_FOLLOW = 1 << 6,
    TS_FILTER_ROLE = 1 << 7,
    TS_FILTER_START = 1 << 8,
    TS_FILTER_ARG = 1 << 9,
    TS_FILTER_MAX_DUR = 1 << 10,
    TS_FILTER_ID = 1 << 11,
    TS_FILTER_LAUNCHED_UNDER = 1 << 12,
    /* These two select nothing, but what the index says of names no longer holds as it stands. */
    TS_FILTER_RENAMED = 1 << 13,
    TS_FILTER_NAME_FROM = 1 << 14, /* with the one before */
    TS_FILTER_IDLE = 1 << 15,
};

/* What a listing works out for each event, besides the event itself. */
enum {
    TS_LIST_IDS = 1 << 0, /* its own and its parent's */
    TS_LIST_SELF = 1 << 1,
    TS_LIST_LAUNCH = 1 << 2,
};

/* Whether a name or a frame matches is worked out when first needed, by any thread. */
typedef _Atomic uint8_t ts_match_cache;
enum { TS_MATCH_UNKNOWN, TS_NO, TS_YES };

/* For a trace whose GPU work goes by its launches. */
typedef struct {
    ts_block_set inside, outside; /* with work that may have been launched in the window, or not */
} ts_follow;

enum { TS_KINDS_OF_ARGS_WARNING = 4 }; /* that one reader may have */

/* See engine/query/args_warnings.h. */
typedef struct {
    _Atomic(const ts_warning *) warning;
    _Atomic uint64_t offset_plus_one;
} ts_args_warning;

typedef struct {
    ts_recording *recording;
    uint32_t position; /* of the recording */
    bool is_empty;
    bool is_left_out; /* by the query's `traces`: it is empty in any window, and has no tracks */
    /* The window on the file's own clock, cut to the trace, with `last` as its last nanosecond. */
    int64_t from, last;
    ts_int128 asked_from, asked_to;  /* before it was cut */
    int64_t first_start, last_start; /* events start within these, on the same clock */
    bool *tracks;                    /* by id; NULL: all */
    ts_match_cache *names, *cats, *under_names, *under_frames; /* by id; NULL without that filter */
    ts_match_cache *launcher_names, *original_names;
    ts_naming *naming; /* NULL if names stay as they are */
    uint64_t *ids;     /* in ascending order; NULL: all */
    size_t id_count;
    uint32_t names_passing;                /* 0 if they were not counted */
    ts_block_set blocks;                   /* that can hold the tracks and names */
    ts_block_set blocks_below;             /* that can have a selected span among their ancestors */
    TS_ARRAY(ts_arg_column *) arg_columns; /* for each of the plan's `arg_keys` */
    bool *cat_has_no_ordinary_span;        /* for each of the plan's `cats` */
    _Atomic unsigned
        roles_left_out; /* a bit for each ts_role of which the role filter dropped a span */
    ts_idle idle;       /* with TS_FILTER_IDLE */
    ts_links *links;    /* NULL until they are needed */
    ts_follow *follow;  /* or NULL */
    ts_args_warning args_warnings[TS_KINDS_OF_ARGS_WARNING];
} ts_selection;

typedef struct {
    _Atomic uint64_t blocks_decoded, bytes_decoded;
} ts_work_stats;

typedef struct ts_progress ts_progress;       /* see engine/query/progress.h */
typedef struct ts_block_cache ts_block_cache; /* see engine/query/block_cache.h */

typedef struct {
    const tseek_trace *trace;
    ts_selection *selections;
    uint32_t count;
    ts_notes *notes;
    ts_work_stats *work;

    uint32_t flags; /* TSEEK_QUERY_* */
    unsigned threads;
    unsigned filters; /* TS_FILTER_* */
    unsigned listed;  /* TS_LIST_* */
    bool has_window, exact_names, names_tracks;
    bool with_children; /* nodes count that hold only children of selected spans */
    uint8_t kinds;      /* a bit for each ts_kind */
    uint8_t roles;      /* with TS_FILTER_ROLE, a bit for each ts_role */
    /* Spans of other roles pass too, if the query names a category, track or name of theirs that no
     * ordinary span has. */
    bool takes_roles_by_name;
    bool names_spare_samples; /* the name filter is left to whoever walks their stacks */
    int64_t min_dur;
    int64_t max_dur;      /* with TS_FILTER_MAX_DUR */
    uint64_t depth_limit; /* depths are below it; 0: there is none */
    ts_patterns grep, exclude, under, launched_under;
    TS_ARRAY(tseek_text) cats;
    ts_naming_rules *naming_rules;    /* NULL in a helper, which borrows its selections' namings */
    size_t name_from_key;             /* with TS_FILTER_NAME_FROM, a position in `arg_keys` */
    TS_ARRAY(tseek_text) typed_names; /* the exact ones, if names are rewritten */
    bool takes_original_names;        /* a renamed event also passes by the name that it had */
    TS_ARRAY(ts_arg_key) arg_keys;
    ts_arena texts;
    bool (*cancelled)(void *context);
    void (*progress)(void *context, const char *task, uint64_t done, uint64_t total);
    void *context;
    ts_progress *task;           /* if not NULL, each block that is decoded advances it by one */
    ts_block_cache *block_cache; /* borrowed, or NULL */
} ts_plan;

enum { TS_ALL_KINDS = (1 << TS_KINDS) - 1 };
extern const tseek_text ts_kind_names[TS_KINDS];

/* Makes a plan whose `trace` is set select all of `count` traces from `first`. Release it even
 * after a failure. */
tseek_status ts_plan_open(ts_plan *plan, uint32_t first, uint32_t count, tseek_error *error);
void ts_plan_release(ts_plan *plan);

/* A plan, not yet open, for a question that this one needs answered. It has no notes. */
static inline ts_plan ts_plan_helper(const ts_plan *plan) {
    return (ts_plan){.trace = plan->trace,
                     .work = plan->work,
                     .threads = plan->threads,
                     .cancelled = plan->cancelled,
                     .progress = plan->progress,
                     .context = plan->context,
                     .task = plan->task};
}

/* A view of the plan for one selection and some of its kinds, a bit each. It is never released. */
static inline ts_plan ts_plan_part(const ts_plan *plan, ts_selection *selection, unsigned kinds) {
    ts_plan part = *plan;
    part.selections = selection;
    part.count = 1;
    part.kinds &= (uint8_t)kinds;
    return part;
}

/* Sets the window [from, to), on the file's own clock. */
void ts_selection_set_window(ts_selection *selection, ts_int128 from, ts_int128 to);

/* Narrows the range of starts to [first, last], on the same clock. */
void ts_selection_limit_starts(ts_selection *selection, ts_int128 first, ts_int128 last);
/* Lets events start at any time, and forgets what was worked out from the window. */
void ts_selection_reset_times(ts_selection *selection);

/* Whether an event overlaps the window, and starts within the range. It has no branches. */
static inline bool ts_selection_has_times(const ts_selection *selection, int64_t start,
                                          int64_t end) {
    return (start <= TS_MIN(selection->last, selection->last_start)) &
           (start >= selection->first_start) &
           ((end > selection->from) | (start >= selection->from));
}

/* All name ids of a selection, old and new, are below this. */
static inline uint32_t ts_selection_name_bound(const ts_selection *selection) {
    return selection->naming ? ts_naming_bound(selection->naming)
                             : selection->recording->index.names;
}

/* The name of an event or frame as the query has it rewritten, valid as long as the plan. The id
 * may be old or new. Categories are never rewritten, and come from the index. */
static inline tseek_status ts_selection_name(const ts_selection *selection, uint32_t name,
                                             tseek_text *text, tseek_error *error) {
    return selection->naming ? ts_naming_text(selection->naming, name, text, error)
                             : ts_index_name(&selection->recording->index, name, text, error);
}

/* Makes an id from the index a new one, as those of a selected batch are. */
static inline tseek_status ts_selection_rename(const ts_selection *selection, uint32_t *name,
                                               tseek_error *error) {
    return selection->naming ? ts_naming_map(selection->naming, name, 1, error) : TSEEK_OK;
}

/* A frame with its new name. Two frames may then spell the same stack. */
static inline tseek_status ts_selection_frame(const ts_selection *selection, uint32_t id,
                                              ts_frame *frame, tseek_error *error) {
    TS_TRY(ts_index_frame(&selection->recording->index, id, frame, error));
    return ts_selection_rename(selection, &frame->name, error);
}

int ts_compare_ids(const void *left, const void *right); /* for qsort() */
bool ts_selection_has_id(const ts_selection *selection, uint64_t id);

/* How many of its traces are not left out. */
static inline uint32_t ts_plan_traces_selected(const ts_plan *plan) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        count += !plan->selections[i].is_left_out;
    return count;
}

/* The nanosecond after the window, unless no number is left for that. */
static inline int64_t ts_selection_end(const ts_selection *selection) {
    return selection->last + (selection->last < INT64_MAX);
}

/* In bytes. */
static inline size_t ts_plan_share(const ts_plan *plan, ts_share share) {
    return ts_share_of(plan->trace->settings.memory, share);
}

/* Where a question about all of the plan's traces keeps what does not fit in memory. */
static inline const char *ts_plan_spill_folder(const ts_plan *plan) {
    return plan->selections->recording->spill_folder;
}

static inline bool ts_plan_is_cancelled(const ts_plan *plan) {
    return plan->cancelled && plan->cancelled(plan->context);
}

static inline tseek_status ts_plan_check_cancelled(const ts_plan *plan, tseek_error *error) {
    return ts_plan_is_cancelled(plan) ? ts_fail_cancelled(error) : TSEEK_OK;
}

/* The same, but only now and then, for a loop that has been through `done` cheap rows. */
static inline tseek_status ts_plan_poll(const ts_plan *plan, uint64_t done, tseek_error *error) {
    return (done + 1) % 1024 ? TSEEK_OK : ts_plan_check_cancelled(plan, error);
}

/* As ts_decode_indexed(), and counts that as the plan's work. Fails if the query is cancelled. */
tseek_status ts_plan_decode(const ts_plan *plan, ts_decoder *decoder, uint32_t block,
                            unsigned wanted);

/* A time of the file's own clock as the query wants it given. */
static inline int64_t ts_shown_time(const ts_plan *plan, const ts_recording *recording,
                                    int64_t time) {
    return plan->flags & TSEEK_QUERY_ABSOLUTE ? time + recording->clock_origin
                                              : ts_axis_time(recording, time);
}

static inline bool ts_plan_has_only(const ts_plan *plan, unsigned served_filters) {
    return !(plan->filters & ~served_filters);
}

/* Whether a node of the time tree can hold a selected event. */
static inline bool ts_selection_meets(const ts_plan *plan, const ts_selection *selection,
                                      const ts_node *node) {
    const ts_extent *extent = &node->extent;
    bool meets_window = (extent->start <= selection->last && extent->end >= selection->from) ||
                        (selection->follow && ts_block_set_meets(&selection->follow->inside,
                                                                 node->level, node->position));
    unsigned kinds = extent->kinds & plan->kinds;
    if (!meets_window || !kinds ||
        (node->track != TS_NONE && selection->tracks && !selection->tracks[node->track]))
        return false;
    if (!plan->with_children &&
        (extent->start > selection->last_start || extent->end < selection->first_start))
        return false;
    /* A child is on its parent's track, but may fail any other filter that its parent passes. */
    enum {
        SHARED_BY_CHILDREN = TS_FILTER_TRACK | TS_FILTER_FOLLOW | TS_FILTER_ROLE |
                             TS_FILTER_RENAMED | TS_FILTER_NAME_FROM
    };
    if (plan->with_children && kinds & 1 << TS_SPAN &&
        !ts_plan_has_only(plan, SHARED_BY_CHILDREN) &&
        ts_block_set_meets(&selection->blocks_below, node->level, node->position))
        return true;
    if (plan->names_spare_samples && kinds & 1 << TS_SAMPLE)
        return true;
    return (uint64_t)extent->end - (uint64_t)extent->start >= (uint64_t)plan->min_dur &&
           ts_block_set_meets(&selection->blocks, node->level, node->position);
}

/* Whether the window holds all of the node's events, unclipped. */
static inline bool ts_selection_holds(const ts_selection *selection, const ts_node *node) {
    return node->extent.start >= selection->from && node->extent.end <= selection->last &&
           !(selection->follow &&
             ts_block_set_meets(&selection->follow->outside, node->level, node->position));
}

/* Whether it does, and all other filters can be told from a cell's key, so that the node's summary
 * can stand for its events. Cells have the names of the index, even if the plan renames them. */
static inline bool ts_selection_covers(const ts_plan *plan, const ts_selection *selection,
                                       const ts_node *node) {
    enum {
        BY_KEY = TS_FILTER_TRACK | TS_FILTER_NAME | TS_FILTER_CAT | TS_FILTER_FOLLOW |
                 TS_FILTER_ROLE | TS_FILTER_RENAMED | TS_FILTER_IDLE
    };
    /* A sample's cell has its stack, but not the spans around it. */
    bool has_spans = selection->recording->index.facts.extent.kinds & 1 << TS_SPAN;
    return ts_selection_holds(selection, node) &&
           ts_plan_has_only(plan, has_spans ? BY_KEY : BY_KEY | TS_FILTER_UNDER);
}

#endif
