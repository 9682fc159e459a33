/* Samples with recursive stacks, on lines that may go back in time: a folder of raw files. */
#include "tests/engine/model/model.h"

#include <stdio.h>
#include <sys/stat.h>

enum { MOST_FRAMES = 60 };

static const char *write_in(const char *folder, const char *name, ts_buffer content) {
    char path[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return scratch_file(path, keep(content));
}

/* A frame's context is its position + 1. */
static void put_frames(ts_buffer *xml, model_trace *trace, const model_shape *shape,
                       uint64_t *random) {
    for (uint32_t top = TS_NONE; top != TS_NONE || trace->frames.count < MOST_FRAMES;) {
        if (top != TS_NONE && (trace->frames.count >= MOST_FRAMES || random_below(random, 9) < 4)) {
            top = trace->frames.items[top].parent;
            ts_put_string(xml, top == TS_NONE ? "</PF>" : "</PF></C>");
            continue;
        }
        model_frame frame = {top, random_name(shape, random)};
        top = (uint32_t)trace->frames.count;
        MUST_PUSH(&trace->frames, frame);
        ts_put_format(xml, "%s<PF n='%u'><S it='%u'/>", frame.parent == TS_NONE ? "" : "<C>",
                      frame.name + 1, top + 1);
    }
}

static ts_buffer experiment_xml(model_trace *trace, const model_shape *shape, uint64_t *random) {
    ts_buffer xml = {0};
    ts_put_string(&xml, "<?xml version='1.0'?><HPCToolkitExperiment version='4.0'><SecHeader>");
    for (uint32_t name = 0; name < FIRST_USUAL_NAME + shape->names; name++)
        ts_put_format(&xml, "<Procedure i='%u' n='%s'/>", name + 1, name_text(name));
    ts_put_string(&xml, "</SecHeader><SecCallPathProfileData>");
    put_frames(&xml, trace, shape, random);
    ts_put_string(&xml, "</SecCallPathProfileData></HPCToolkitExperiment>");
    return xml;
}

static ts_buffer line(model_trace *trace, const model_shape *shape, uint32_t track, int64_t start,
                      uint64_t *random) {
    ts_buffer file = {0};
    ts_put_string(&file, "HPCRUN-trace______01.00b");
    int64_t now = start;
    for (uint32_t i = 0; track != 1 && i < shape->events; i++) {
        now += (int64_t)random_below(random, one_in(random, 500) ? 900 : 4) * shape->tick;
        if (one_in(random, shape->disorder))
            now = start + (int64_t)random_below(random, 2 * shape->events) * shape->tick;
        /* Some frames are only ever callers. */
        uint32_t frame = (uint32_t)random_below(random, MOST_FRAMES / 2) * 2 + 1;
        ts_put_le64(&file, __builtin_bswap64((uint64_t)now));
        ts_put_le32(&file, __builtin_bswap32(frame + 1));
        if (i) {
            model_event *before = &trace->events.items[trace->events.count - 1];
            before->end = TS_MAX(before->start, now);
        }
        model_event sample =
            make_event(TS_SAMPLE, track, now, now, trace->frames.items[frame].name);
        sample.callers = trace->frames.items[frame].parent;
        sample.place = i;
        sample.value = frame + 1;
        MUST_PUSH(&trace->events, sample);
    }
    return file;
}

void write_hpctoolkit(model_trace *trace, const model_shape *shape, const char *name,
                      uint64_t *random) {
    trace->path = scratch_file(name, BYTES(""));
    cr_assert(remove(trace->path) == 0 && mkdir(trace->path, 0700) == 0);
    write_in(name, "experiment.xml", experiment_xml(trace, shape, random));
    int64_t start = (int64_t)random_below(random, 50) * shape->tick;
    for (uint32_t rank = 0; rank <= shape->tracks; rank++) {
        char label[32], file[64];
        snprintf(label, sizeof label, "RANK %u THREAD 0", rank);
        snprintf(file, sizeof file, "app-%06u-000-a8c0-77-0.hpctrace", rank);
        uint32_t track = add_track(trace, label, "%u", rank);
        set_process(trace, track, rank);
        write_in(name, file, line(trace, shape, track, start, random));
    }
}
