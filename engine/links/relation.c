/* A links file is built in two steps. First the reader is asked for all ends (ends.c). Then the
 * ends of launches and those of flows are joined by key, side by side, into groups and tables. */
#include "engine/links/relation.h"

#include "engine/base/text.h"
#include "engine/base/threads.h"
#include "engine/links/build.h"
#include "engine/query/sidecar.h"
#include "engine/query/sweep.h"

#include <inttypes.h>

enum { JOIN_OF_LAUNCHES, JOIN_OF_FLOWS, JOINS };

tseek_status ts_find_link_sources(const ts_plan *plan, const ts_selection *selection,
                                  ts_link_sources *sources, tseek_error *error) {
    const ts_linker *linker = selection->recording->reader->linker;
    *sources = (ts_link_sources){0};
    if (!linker)
        return TSEEK_OK;
    ts_block_loader loader;
    ts_loader_init(&loader, plan, 0);
    ts_loader_bind(&loader, selection, error);
    tseek_status status = linker->find_sources(&loader.decoder.reading, sources);
    ts_loader_release(&loader);
    return status;
}

tseek_status ts_has_launches(ts_recording *recording, bool *found, tseek_error *error) {
    const ts_linker *linker = recording->reader->linker;
    *found = false;
    for (const char *const *cat = linker ? linker->launch_cats : NULL; cat && *cat; cat++) {
        uint32_t name;
        unsigned uses = 0;
        TS_TRY(ts_index_find_name(&recording->index, ts_text_of(*cat), &name, error));
        if (name != TS_NONE)
            TS_TRY(ts_index_name_uses(&recording->index, name, &uses, error));
        *found |= (uses & TS_USED_AS_CAT) != 0;
    }
    return TSEEK_OK;
}

typedef struct {
    ts_links_build *build;
    atomic_uint taken;
} join_queue;

static tseek_status run_joins(void *context, unsigned worker, tseek_error *error) {
    (void)worker;
    join_queue *queue = context;
    for (unsigned join; (join = queue->taken++) < JOINS;)
        TS_TRY(join == JOIN_OF_LAUNCHES ? ts_links_join_launches(queue->build, error)
                                        : ts_links_join_flows(queue->build, error));
    return TSEEK_OK;
}

static tseek_status fill_sections(ts_links_build *build, tseek_error *error) {
    build->plan.kinds = 1 << TS_SPAN | 1 << TS_INSTANT;
    build->workers = ts_sweep_workers(&build->plan);
    TS_TRY(ts_find_link_sources(&build->plan, build->plan.selections, &build->sources, error));
    TS_TRY(ts_has_launches(build->recording, &build->has_launches, error));
    TS_TRY(ts_links_open_sorter(build, sizeof(ts_launch_end), TS_LAUNCH_END_KEY_WORDS,
                                &build->launch_ends, error));
    TS_TRY(ts_links_open_sorter(build, sizeof(ts_flow_end), TS_FLOW_END_KEY_WORDS,
                                &build->flow_ends, error));
    TS_TRY(ts_links_open_tables(build, error));
    TS_TRY(ts_links_gather_ends(build, error));
    TS_TRY(ts_parallel(TS_MIN(build->workers, JOINS), run_joins, &(join_queue){build, 0}, error));

    return ts_store_append(&build->sections[TS_LINKS_COUNTS], &build->counts, sizeof build->counts,
                           error);
}

static tseek_status write_links(const ts_plan *plan, const ts_selection *selection, int file,
                                const char *path, tseek_error *error) {
    ts_links_build build = {.plan = ts_plan_helper(plan),
                            .recording = selection->recording,
                            .linker = selection->recording->reader->linker};
    for (size_t i = 0; i < TS_LINKS_SECTIONS; i++)
        build.sections[i] = ts_links_make_store(&build);
    tseek_status status = ts_plan_open(&build.plan, selection->position, 1, error);
    if (status >= 0)
        status = fill_sections(&build, error);
    ts_sorter_close(build.launch_ends);
    ts_sorter_close(build.flow_ends);
    for (size_t i = 0; i < TS_LINK_TABLES; i++)
        ts_sorter_close(build.tables[i]);
    ts_sidecar_contents contents = {TS_LINKS_REVISION, ts_links_tags, build.sections,
                                    TS_LINKS_SECTIONS};
    if (status >= 0)
        status = ts_sidecar_store(build.recording, contents, file, path, error);
    for (size_t i = 0; i < TS_LINKS_SECTIONS; i++)
        ts_store_release(&build.sections[i]);
    free(build.sources.parts.items);
    ts_plan_release(&build.plan);
    return status;
}

tseek_status ts_plan_open_links(const ts_plan *plan, ts_selection *selection, tseek_error *error) {
    static const ts_sidecar sidecar = {.kind = TS_SIDECAR_LINKS,
                                       .revision = TS_LINKS_REVISION,
                                       .task = "linking the events of",
                                       .write = write_links};
    if (selection->links || !selection->recording->reader->linker)
        return TSEEK_OK;
    ts_links *links = calloc(1, sizeof *links);
    if (!links)
        return ts_fail_memory(error);
    tseek_status status =
        ts_sidecar_open(&sidecar, plan, selection, true, &links->container, error);
    if (status >= 0)
        status = ts_links_read_header(links, error);
    if (status >= 0)
        selection->links = links;
    else
        ts_links_close(links);
    return status;
}

tseek_status ts_plan_open_launches(const ts_plan *plan, tseek_error *error) {
    for (uint32_t i = 0; i < plan->count; i++) {
        bool found;
        TS_TRY(ts_has_launches(plan->selections[i].recording, &found, error));
        if (found)
            TS_TRY(ts_plan_open_links(plan, &plan->selections[i], error));
    }
    return TSEEK_OK;
}

tseek_status ts_note_loose_flows(const ts_plan *plan, const ts_selection *selection,
                                 tseek_error *error) {
    uint64_t count = selection->links ? selection->links->counts.loose_flows : 0;
    if (!count)
        return TSEEK_OK;
    return ts_note(plan->notes, error,
                   "%s: %" PRIu64 " flow%s a loose end, which has no partner or lies on no span, "
                   "and links nothing",
                   ts_path_shown(selection->recording->given), count,
                   count == 1 ? " has" : "s have");
}
