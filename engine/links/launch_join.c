/* Joins GPU work to its launches. The ends of one key come together: first the launches by start,
 * and then the work.
 *
 * Ranks that are merged into one file count their keys each by itself. So a key whose launches are
 * in several processes is set aside, and sorted again by place. Each piece of work then takes the
 * process of the nearest launch, the process becomes a part of the key, and the join runs again. */
#include "engine/links/build.h"

typedef struct {
    ts_hashed_key key;
    uint64_t place; /* these are the sorter's key */
    ts_launch_end end;
} placed_end;

typedef struct {
    ts_links_build *build;
    tseek_error *error;
    ts_group_writer groups;
    ts_sorter *set_aside; /* placed_end */
    ts_store held;        /* ts_launch_end; its room is used again and again */
    uint64_t held_count;

    /* Of the current key. */
    ts_launch_end first, last; /* of its launches */
    bool has_several_processes, has_work;
    ts_work_row work; /* all but its id */
} launch_join;

static tseek_status hold(launch_join *join, const ts_launch_end *end) {
    uint64_t offset = join->held_count++ * sizeof *end;
    return offset < join->held.size
               ? ts_store_write(&join->held, offset, end, sizeof *end, join->error)
               : ts_store_append(&join->held, end, sizeof *end, join->error);
}

static tseek_status read_held(launch_join *join, uint64_t position, ts_launch_end *end) {
    return ts_store_read(&join->held, position * sizeof *end, end, sizeof *end, join->error);
}

/* ---- Joining ---- */

static tseek_status set_aside(launch_join *join, const ts_launch_end *end) {
    return ts_sorter_add(join->set_aside, 0, &(placed_end){end->key, end->place, *end},
                         join->error);
}

static tseek_status add_member(launch_join *join, const ts_launch_end *end) {
    TS_TRY(ts_group_add(&join->groups, (ts_linked_event){end->id, end->block}, join->error));
    return ts_links_add_row(join->build, TS_LAUNCH_MEMBERS, 0, end->block,
                            &(ts_launch_member){end->id, join->groups.offset}, join->error);
}

static tseek_status add_launch(launch_join *join, const ts_launch_end *launch) {
    int64_t start = ts_signed_of_key(launch->start);
    int64_t last_ns = start + (int64_t)(launch->length ? launch->length - 1 : 0);
    ts_launch_times *times = &join->work.times;
    times->last_ns = TS_MAX(times->last_ns, last_ns);
    if (join->work.launches > 1)
        TS_TRY(ts_store_append(&join->build->sections[TS_LINKS_LAUNCH_TIMES],
                               &(ts_launch_times){start, times->last_ns}, sizeof *times,
                               join->error));
    return add_member(join, launch);
}

/* Launches are stored only once they prove to have work. */
static tseek_status release_launches(launch_join *join) {
    join->work = (ts_work_row){.launches = join->held_count,
                               .launch = {join->last.id, join->last.block},
                               .launcher = join->last.parent_name,
                               .times = {ts_signed_of_key(join->first.start), INT64_MIN},
                               .first_times = join->build->sections[TS_LINKS_LAUNCH_TIMES].size /
                                              sizeof(ts_launch_times)};
    for (uint64_t i = 0; i < join->held_count; i++) {
        ts_launch_end launch;
        TS_TRY(read_held(join, i, &launch));
        TS_TRY(join->has_several_processes ? set_aside(join, &launch) : add_launch(join, &launch));
    }
    return TSEEK_OK;
}

static tseek_status take_work(launch_join *join, const ts_launch_end *work) {
    if (!join->has_work)
        TS_TRY(release_launches(join));
    join->has_work = true;
    if (join->has_several_processes)
        return set_aside(join, work);
    join->work.id = work->id;
    TS_TRY(ts_links_add_row(join->build, TS_WORK_ROWS, 0, work->block, &join->work, join->error));
    if (work->is_ancestor)
        return TSEEK_OK;
    join->build->counts.launched_work++;
    return add_member(join, work);
}

static tseek_status take_launch(launch_join *join, const ts_launch_end *launch) {
    if (!join->held_count)
        join->first = join->last = *launch;
    join->has_several_processes |= launch->process != join->first.process;
    if (launch->start > join->last.start || launch->id > join->last.id)
        join->last = *launch;
    return hold(join, launch);
}

static void finish_key(launch_join *join) {
    ts_group_end(&join->groups);
    join->held_count = 0;
    join->has_several_processes = join->has_work = false;
}

static tseek_status join_ends(launch_join *join) {
    const void *next;
    tseek_status status;
    for (uint64_t taken = 0;
         !(status = ts_sorter_next(join->build->launch_ends, &next, NULL, join->error)); taken++) {
        const ts_launch_end *end = next;
        TS_TRY(ts_plan_poll(&join->build->plan, taken, join->error));
        if (!ts_same_key(end->key, join->first.key))
            finish_key(join);
        if (!end->is_work)
            TS_TRY(take_launch(join, end));
        else if (join->held_count)
            TS_TRY(take_work(join, end));
    }
    finish_key(join);
    return status;
}

/* ---- Parting merged ranks ---- */

static tseek_status add_to_process(launch_join *join, ts_launch_end end, uint32_t process) {
    end.key.high += process;
    return ts_sorter_add(join->build->launch_ends, 0, &end, join->error);
}

/* The held work lies between these two launches in the file. At most one of them is NULL. */
static tseek_status assign_held_work(launch_join *join, const ts_launch_end *before,
                                     const ts_launch_end *after) {
    for (uint64_t i = 0; i < join->held_count && (before || after); i++) {
        ts_launch_end work;
        TS_TRY(read_held(join, i, &work));
        bool before_is_nearer =
            !after || (before && work.place - before->place <= after->place - work.place);
        TS_TRY(add_to_process(join, work, before_is_nearer ? before->process : after->process));
    }
    join->held_count = 0;
    return TSEEK_OK;
}

static tseek_status part_ranks(launch_join *join) {
    ts_hashed_key key = {0};
    const ts_launch_end *before = NULL;
    const void *next;
    tseek_status status;
    for (uint64_t taken = 0; !(status = ts_sorter_next(join->set_aside, &next, NULL, join->error));
         taken++) {
        const ts_launch_end *end = &((const placed_end *)next)->end;
        TS_TRY(ts_plan_poll(&join->build->plan, taken, join->error));
        if (!ts_same_key(end->key, key)) {
            TS_TRY(assign_held_work(join, before, NULL));
            before = NULL;
            key = end->key;
        }
        if (end->is_work) {
            TS_TRY(hold(join, end));
            continue;
        }
        TS_TRY(assign_held_work(join, before, end));
        TS_TRY(add_to_process(join, *end, end->process));
        join->last = *end;
        before = &join->last;
    }
    TS_TRY(status);
    return assign_held_work(join, before, NULL);
}

static tseek_status join_twice(launch_join *join) {
    ts_links_build *build = join->build;
    TS_TRY(ts_links_open_sorter(build, sizeof(placed_end), 3, &join->set_aside, join->error));
    TS_TRY(join_ends(join));
    ts_sorter_close(build->launch_ends);
    TS_TRY(ts_links_open_sorter(build, sizeof(ts_launch_end), TS_LAUNCH_END_KEY_WORDS,
                                &build->launch_ends, join->error));
    TS_TRY(part_ranks(join));
    return join_ends(join);
}

tseek_status ts_links_join_launches(ts_links_build *build, tseek_error *error) {
    launch_join join = {.build = build,
                        .error = error,
                        .groups.section = &build->sections[TS_LINKS_GROUPS + TS_LAUNCH_MEMBERS],
                        .held = ts_links_make_store(build)};
    tseek_status status = ts_group_writer_close(&join.groups, join_twice(&join), error);
    ts_sorter_close(join.set_aside);
    ts_store_release(&join.held);
    TS_TRY(status);
    TS_TRY(ts_links_store_table(build, TS_LAUNCH_MEMBERS, error));
    return ts_links_store_table(build, TS_WORK_ROWS, error);
}
