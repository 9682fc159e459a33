/* Fills in the header, and tells the user how to get the names that are missing. */
#include "formats/perf/report.h"

#include "engine/base/text.h"

#include <inttypes.h>

/* Advice is given for the worst few of the modules that leave one sample in so many unnamed. */
enum { MOST_ADVISED = 3, SAMPLES_PER_UNNAMED = 100 };

static tseek_status add_field(const perf_recording *recording, const char *key, ts_buffer *json) {
    tseek_status status = ts_buffer_status(json, recording->reading->error);
    if (status == TSEEK_OK)
        ts_scan_field(recording->scan, key, ts_buffer_text(json));
    ts_buffer_release(json);
    return status;
}

tseek_status ts_perf_describe_events(const perf_recording *recording, perf_rate rate) {
    const perf_events *events = &recording->events;
    ts_buffer json = {0};
    ts_put_byte(&json, '[');
    for (size_t i = 0; i < events->list.count; i++) {
        const perf_event *event = &events->list.items[i];
        ts_put_string(&json, i ? ",{\"name\":" : "{\"name\":");
        ts_put_json_string(&json, ts_text_of(event->name));
        ts_put_format(&json, ",\"samples\":%" PRIu64 "}", event->samples);
        if (i != events->shown)
            ts_perf_warn(recording->reading, PERF_NOT_SHOWN, PERF_NOWHERE, event->samples);
        if (event->type == PERF_TYPE_TRACEPOINT && !event->has_format)
            ts_perf_warn(recording->reading, PERF_NO_FORMAT, PERF_NOWHERE, event->samples);
    }
    ts_put_byte(&json, ']');
    TS_TRY(add_field(recording, "events", &json));
    if (events->shown == TS_NONE)
        return TSEEK_OK;
    json = (ts_buffer){0};
    ts_put_json_string(&json, ts_text_of(events->list.items[events->shown].name));
    TS_TRY(add_field(recording, "shown", &json));
    json = (ts_buffer){0};
    ts_put_json_double(&json, (double)rate.ns / (double)rate.counts);
    return add_field(recording, "ns_per_count", &json);
}

static const char *advice_for(const perf_module *module) {
    if (module->kind == PERF_KERNEL || module->kind == PERF_KERNEL_MODULE)
        return "give the reader option kallsyms=FILE, a copy of /proc/kallsyms that root made "
               "before the next reboot";
    if (module->kind == PERF_JIT_MAP)
        return "have the runtime write that map, as `node --perf-basic-prof` and `python -X perf` "
               "do";
    if (module->files.state == TS_BINARY_FOUND)
        return module->files.has_symtab
                   ? "its symbols do not cover them"
                   : "it is stripped; install its debug symbols (a package ending in -dbgsym, -dbg "
                     "or -debuginfo)";
    if (module->files.state == TS_BINARY_OF_OTHER_BUILD)
        return "it has been rebuilt since; put the recorded build under a folder, and give the "
               "reader option symfs=FOLDER";
    if (*module->path != '/' || module->path[1] == '/')
        return "no file was found for it; `perf archive` copies what perf has cached";
    return "it was not found; unpack `perf archive` into ~/.debug, or give the reader option "
           "symfs=FOLDER for a copy of that machine's files";
}

static bool is_worse(const perf_module *a, const perf_module *b) {
    return a->unnamed_samples != b->unnamed_samples ? a->unnamed_samples > b->unnamed_samples
                                                    : a < b;
}

static tseek_status advise(const perf_recording *recording) {
    const perf_modules *modules = &recording->modules;
    const perf_events *events = &recording->events;
    const perf_module *last = NULL;
    for (int advised = 0; events->shown != TS_NONE && advised < MOST_ADVISED; advised++) {
        const perf_module *worst = NULL;
        for (size_t i = 0; i < modules->list.count; i++) {
            const perf_module *each = &modules->list.items[i];
            if ((!last || is_worse(last, each)) && (!worst || is_worse(each, worst)))
                worst = each;
        }
        uint64_t samples = events->list.items[events->shown].samples;
        if (!worst || worst->unnamed_samples * SAMPLES_PER_UNNAMED <= samples)
            break;
        ts_buffer text = {0};
        ts_put_format(&text, "%" PRIu64 "%% of the samples have no name in %s: %s",
                      100 * worst->unnamed_samples / samples,
                      worst->kind == PERF_KERNEL ? "the kernel" : worst->path, advice_for(worst));
        tseek_status status = ts_buffer_status(&text, recording->reading->error);
        ts_scan_remark(recording->scan, "lacks_symbols", ts_buffer_text(&text));
        ts_buffer_release(&text);
        TS_TRY(status);
        last = worst;
    }
    return TSEEK_OK;
}

static tseek_status depend_on(const perf_recording *recording, const ts_buffer *paths) {
    for (ts_cursor rest = ts_cursor_over(ts_buffer_text(paths)); ts_cursor_left(&rest);)
        TS_TRY(ts_scan_depend(recording->scan, ts_perf_take_string(&rest).bytes));
    return TSEEK_OK;
}

tseek_status ts_perf_report_modules(const perf_recording *recording) {
    const perf_modules *modules = &recording->modules;
    for (size_t i = 0; i < modules->list.count; i++) {
        const perf_module *module = &modules->list.items[i];
        TS_TRY(depend_on(recording, &module->files.tried));
        ts_perf_warn(recording->reading, PERF_UNVERIFIED, PERF_NOWHERE,
                     module->files.path && !module->id.size);
    }
    TS_TRY(depend_on(recording, &modules->kallsyms_path));
    return advise(recording);
}
