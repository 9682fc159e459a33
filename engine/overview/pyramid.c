#include "engine/overview/pyramid.h"

#include "index/draft_file.h"

const char ts_pyramid_tags[TS_PYRAMID_SECTIONS][5] = {"OWNR", "NODE", "SKCH"};

static ts_section section(const ts_pyramid *pyramid, unsigned id) {
    return ts_container_section(&pyramid->container, ts_pyramid_tags[id]);
}

void ts_pyramid_close(ts_pyramid *pyramid) {
    ts_container_close(&pyramid->container);
    memset(pyramid, 0, sizeof *pyramid);
}

/* False if it is missing, damaged, or was made for another index. */
static bool try_open(ts_pyramid *pyramid, const ts_plan *plan, const ts_member *member,
                     const char *path) {
    tseek_error reason;
    ts_cursor owner;
    if (ts_container_open(&pyramid->container, path, plan->trace->residency, &reason) < 0 ||
        ts_container_view(&pyramid->container, section(pyramid, TS_PYRAMID_OWNER), 0, 16, &owner,
                          &reason) < 0 ||
        ts_take_le(&owner, 8) != member->index.container.build ||
        ts_take_le(&owner, 8) != TS_PYRAMID_REVISION) {
        ts_pyramid_close(pyramid);
        return false;
    }
    pyramid->nodes = section(pyramid, TS_PYRAMID_NODES);
    pyramid->sketches = section(pyramid, TS_PYRAMID_SKETCHES);
    return true;
}

static bool is_still_wanted(void *context) {
    const ts_plan *plan = context;
    return !plan->cancelled || !plan->cancelled(plan->context);
}

static tseek_status build(ts_pyramid *pyramid, const ts_plan *plan, const ts_selection *selection,
                          const char *path, tseek_error *error) {
    const ts_member *member = selection->member;
    ts_draft_file draft;
    TS_TRY(ts_home_prepare(&member->home, error));
    TS_TRY(ts_draft_file_open(&draft, path, member->index_mode,
                              (ts_patience){is_still_wanted, (void *)plan}, error));
    bool built_meanwhile = try_open(pyramid, plan, member, path);
    tseek_status status =
        built_meanwhile ? TSEEK_OK : ts_pyramid_write(plan, selection, draft.file, path, error);
    if (built_meanwhile || status < 0) {
        ts_draft_file_abandon(&draft);
        return status;
    }
    TS_TRY(ts_draft_file_publish(&draft, error));
    try_open(pyramid, plan, member, path);
    return TSEEK_OK;
}

tseek_status ts_pyramid_open(ts_pyramid *pyramid, const ts_plan *plan,
                             const ts_selection *selection, tseek_error *error) {
    const ts_home *home = &selection->member->home;
    ts_buffer name = {0};
    ts_put_format(&name, "%s-overview", home->write ? home->write : home->read);
    const char *path = (const char *)name.data;
    tseek_status status = ts_buffer_status(&name, error);
    if (status == TSEEK_OK && !try_open(pyramid, plan, selection->member, path) &&
        !(plan->trace->request.flags & TSEEK_OPEN_NO_BUILD))
        status = build(pyramid, plan, selection, path, error);
    ts_buffer_release(&name);
    if (status != TSEEK_E_IO)
        return status;
    return ts_note(plan->notes, error, "%s; until then, each overview decodes its whole window",
                   error->message);
}

tseek_status ts_pyramid_find(ts_pyramid *pyramid, const ts_index *index, const ts_node *node,
                             int64_t grain, ts_sketch *sketch, tseek_error *error) {
    *sketch = (ts_sketch){0};
    if (!pyramid->nodes.size)
        return TSEEK_OK;
    ts_cursor entry;
    TS_TRY(ts_container_view(&pyramid->container, pyramid->nodes,
                             ts_pyramid_place(index, node) * sizeof(ts_pyramid_entry),
                             sizeof(ts_pyramid_entry), &entry, error));
    uint64_t offset = ts_take_le(&entry, 8), size = ts_take_le(&entry, 4);
    sketch->shift = (unsigned)ts_take_le(&entry, 4);
    if (sketch->shift > TS_COARSEST_SKETCH || (int64_t)1 << sketch->shift > grain)
        return TSEEK_OK;
    return ts_container_view(&pyramid->container, pyramid->sketches, offset, size, &sketch->bytes,
                             error);
}
