/* Turns the parts of a row's key into the numbered names of a path. */
#include "engine/top/call_paths.h"

#include "engine/base/text/json.h"

static tseek_status add_name(ts_call_paths *paths, tseek_text name, tseek_error *error) {
    uint32_t id;
    TS_TRY(ts_buffer_status(&paths->part, error));
    TS_TRY(ts_dictionary_add(&paths->names, name.bytes ? name : ts_text_of("-"), &id, error));
    return TS_PUSH(&paths->path, id) ? TSEEK_OK : ts_fail_memory(error);
}

/* A string loses its quotes. */
static tseek_status add_json(ts_call_paths *paths, tseek_text value, tseek_error *error) {
    if (!value.bytes || ts_json_type_of(value) != TS_JSON_STRING)
        return add_name(paths, value, error);
    paths->unescaped.size = 0;
    ts_put(&paths->unescaped, value.bytes, value.size); /* for the room */
    TS_TRY(ts_buffer_status(&paths->unescaped, error));
    paths->unescaped.size = ts_json_unescape(ts_json_contents(value), paths->unescaped.data);
    return add_name(paths, ts_buffer_text(&paths->unescaped), error);
}

static tseek_status add_launcher_frames(ts_call_paths *paths, tseek_text array,
                                        tseek_error *error) {
    if (!array.bytes)
        return add_name(paths, array, error);
    ts_json_iterator frames = ts_json_elements(array);
    for (tseek_text frame; ts_json_next_element(&frames, &frame);)
        TS_TRY(add_json(paths, frame, error));
    return TSEEK_OK;
}

static tseek_status add_ranked_frames(ts_call_paths *paths, ts_cursor *key, tseek_error *error) {
    const ts_name_ranks *ranks = paths->ranks;
    if (!TS_RESERVE(&paths->ids_by_rank, ranks->texts.count) ||
        !TS_RESERVE(&paths->path, paths->path.count + ts_cursor_left(key)))
        return ts_fail_memory(error);
    while (paths->ids_by_rank.count < ranks->texts.count)
        paths->ids_by_rank.items[paths->ids_by_rank.count++] = TS_NONE;
    for (uint64_t rank; (rank = ts_take_be(key, ranks->width));) {
        uint32_t *id = &paths->ids_by_rank.items[rank];
        if (TS_UNLIKELY(*id == TS_NONE))
            TS_TRY(ts_dictionary_add(&paths->names, ranks->texts.items[rank], id, error));
        paths->path.items[paths->path.count++] = *id;
    }
    return TSEEK_OK;
}

static tseek_status add_part(ts_call_paths *paths, ts_part_kind kind, ts_cursor *key,
                             tseek_error *error) {
    switch (kind) {
    case TS_PART_TRACE: {
        const ts_recording *recording = paths->plan->selections[ts_key_take_number(key)].recording;
        return add_name(paths, ts_text_of(ts_path_shown(recording->given)), error);
    }
    case TS_PART_TRACK:
        return add_name(paths, ts_key_take_track(key, &paths->part), error);
    case TS_PART_ARG:
    case TS_PART_LAUNCHER_ARG:
        return add_json(paths, ts_key_take_text(key, &paths->part), error);
    case TS_PART_LAUNCHER_STACK:
        return add_launcher_frames(paths, ts_key_take_text(key, &paths->part), error);
    case TS_PART_STACK:
        if (paths->ranks->width)
            return add_ranked_frames(paths, key, error);
        for (tseek_text name; (name = ts_key_take_text(key, &paths->part)).bytes;)
            TS_TRY(add_name(paths, name, error));
        return ts_buffer_status(&paths->part, error);
    default:
        return add_name(paths, ts_key_take_text(key, &paths->part), error);
    }
}

static void reverse(uint32_t *names, size_t first, size_t end) {
    for (; first + 1 < end; first++, end--) {
        uint32_t held = names[first];
        names[first] = names[end - 1];
        names[end - 1] = held;
    }
}

tseek_status ts_call_path_of(ts_call_paths *paths, tseek_text key, tseek_error *error) {
    const ts_grouping *grouping = paths->grouping;
    ts_cursor parts = ts_cursor_over(key);
    size_t first_frame = 0; /* a launcher is a caller, but a track or an arg is a heading */
    paths->path.count = 0;
    for (size_t i = 0; i < grouping->parts.count && ts_cursor_left(&parts); i++) {
        ts_part_kind kind = grouping->parts.items[i].kind;
        TS_TRY(add_part(paths, kind, &parts, error));
        if (kind != TS_PART_STACK && kind != TS_PART_LAUNCHER && kind != TS_PART_LAUNCHER_STACK)
            first_frame = paths->path.count;
    }
    if (paths->is_bottom_up)
        reverse(paths->path.items, first_frame, paths->path.count);
    return TSEEK_OK;
}

void ts_call_paths_release(ts_call_paths *paths) {
    ts_dictionary_release(&paths->names);
    free(paths->path.items);
    free(paths->ids_by_rank.items);
    ts_buffer_release(&paths->part);
    ts_buffer_release(&paths->unescaped);
}
