/* Turns a plan into the job that one trace has in a slice. */
#include "engine/slice/part.h"

/* Whether there is a filter other than the window and the tracks. */
static bool filters_events(const ts_plan *plan) {
    return plan->kinds != TS_ALL_KINDS ||
           !ts_plan_has_only(plan, TS_FILTER_TRACK | TS_FILTER_FOLLOW | TS_FILTER_RENAMED |
                                       TS_FILTER_NAME_FROM);
}

void ts_slice_part_open(ts_slice_part *part, const ts_plan *plan, uint32_t position,
                        ts_document *document, tseek_error *error) {
    ts_selection *selection = &plan->selections[position];
    *part = (ts_slice_part){.plan = ts_plan_part(plan, selection, TS_ALL_KINDS),
                            .cutter = selection->recording->reader->cutter};
    ts_loader_init(&part->loader, &part->plan, 0);
    ts_loader_bind(&part->loader, selection, error);
    bool has_filter = plan->has_window || selection->tracks || filters_events(plan);
    part->job = (ts_cut_job){
        .reading = &part->loader.decoder.reading,
        .document = document,
        .from = plan->has_window ? ts_saturated(selection->asked_from) : INT64_MIN,
        .last = plan->has_window ? ts_saturated(selection->asked_to - 1) : INT64_MAX,
        .filters_tracks = selection->tracks != NULL,
        .filters_events = filters_events(plan),
        .keeps_metadata = !has_filter || plan->flags & TSEEK_QUERY_KEEP_METADATA,
        .renames = selection->naming != NULL,
        .merged = plan->count > 1,
        .memory = ts_plan_share(plan, TS_SHARE_SLICE_PART),
        .spill_folder = selection->recording->spill_folder,
        .host = part,
    };
}

void ts_slice_part_close(ts_slice_part *part) {
    ts_loader_release(&part->loader);
    *part = (ts_slice_part){0};
}
