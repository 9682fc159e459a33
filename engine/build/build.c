/* Runs a reader's scan beside the summariser, and completes the index's sections. */
#include "engine/build/build.h"

#include "engine/base/files/lost_pages.h"
#include "engine/base/text.h"
#include "engine/base/threads.h"
#include "engine/build/scan.h"
#include "engine/build/unpacking.h"
#include "engine/trace/access.h"
#include "engine/trace/saved_layers.h"

static tseek_status declare_blocks(ts_scan *scan, tseek_error *error) {
    TS_TRY(scan->job.recording->reader->scan(scan, ts_scan_reading(scan, 0)));
    TS_TRY(ts_unpacking_finish(scan->source, ts_scan_reading(scan, 0)));
    scan->scanned_bytes = scan->source ? ts_source_size(scan->source) : scan->inputs.bytes;
    ts_summariser_start(&scan->summariser, scan->inputs.bytes);
    TS_TRY(ts_pack_loose_events(scan, error));
    return ts_summariser_close(&scan->summariser, error);
}

static tseek_status read_trace(void *shared, unsigned worker, tseek_error *error) {
    ts_scan *scan = shared;
    tseek_status status = worker ? TSEEK_OK : declare_blocks(scan, error);
    if (status >= 0)
        return ts_summariser_work(&scan->summariser, worker, error);
    ts_summariser_abort(&scan->summariser);
    return status;
}

static int compare_warnings(const void *a, const void *b) {
    const ts_counted_warning *x = a, *y = b;
    if (x->file != y->file)
        return x->file < y->file ? -1 : 1;
    if (x->offset != y->offset)
        return x->offset < y->offset ? -1 : 1;
    return strcmp(x->warning->text, y->warning->text);
}

static void merge_warnings(ts_decoder *all, const ts_decoder *more) {
    all->warning_lost |= more->warning_lost;
    for (size_t i = 0; i < more->warnings.count; i++) {
        const ts_counted_warning *found = &more->warnings.items[i];
        ts_warn(&all->reading, found->warning, found->file, found->offset, found->count);
    }
}

static void encode_warnings(ts_scan *scan, ts_buffer *out) {
    ts_decoder *all = &scan->decoders[0];
    for (unsigned i = 0; i < scan->workers; i++) {
        merge_warnings(all, &scan->summariser.states[i].decoder);
        if (i)
            merge_warnings(all, &scan->decoders[i]);
    }
    ts_put(out, scan->worded_warnings.data, scan->worded_warnings.size);
    out->failed |= all->warning_lost | scan->worded_warnings.failed;
    if (all->warnings.count)
        qsort(all->warnings.items, all->warnings.count, sizeof *all->warnings.items,
              compare_warnings);
    for (size_t i = 0; i < all->warnings.count; i++) {
        const ts_counted_warning *found = &all->warnings.items[i];
        ts_warning_encode(
            &(ts_stored_warning){ts_text_of(found->warning->code), ts_text_of(found->warning->text),
                                 found->warning->damage, found->file, found->offset, found->count},
            out);
    }
}

/* Moves a buffer into its section. */
static tseek_status fill_section(ts_scan *scan, ts_section_id section, ts_buffer *bytes,
                                 tseek_error *error) {
    tseek_status status = ts_buffer_status(bytes, error);
    if (status >= 0)
        status = ts_store_append(&scan->sections[section], bytes->data, bytes->size, error);
    ts_buffer_release(bytes);
    return status;
}

static tseek_status write_facts(ts_scan *scan, tseek_error *error) {
    ts_facts *facts = &scan->facts;
    ts_buffer warnings = {0}, encoded = {0};
    encode_warnings(scan, &warnings);
    ts_put_string(&scan->header, scan->header.size ? "}" : "{}");
    facts->extent = scan->summariser.tree.extent;
    facts->flags |= scan->summariser.catalog.series_dropped ? 0 : TS_FACT_ALL_SERIES;
    for (unsigned i = 0; i < scan->summariser.workers; i++)
        if (scan->summariser.states[i].met_sub_microsecond)
            facts->flags |= TS_FACT_SUB_MICROSECOND;
    facts->flags |= scan->summariser.catalog.cats_dropped ? 0 : TS_FACT_ALL_CATS;
    facts->packed_events = scan->loose_count;
    facts->names_in_use = scan->summariser.catalog.names_in_use;
    facts->name_seed = scan->names.dictionary.seed;
    facts->memory = scan->job.memory;
    facts->version = ts_buffer_text(&scan->version);
    facts->header = ts_buffer_text(&scan->header);
    facts->warnings = ts_buffer_text(&warnings);
    ts_facts_encode(facts, &encoded);
    encoded.failed |= warnings.failed | scan->version.failed | scan->header.failed;
    ts_buffer_release(&warnings);
    return fill_section(scan, TS_SECTION_FACTS, &encoded, error);
}

static tseek_status write_identity(ts_scan *scan, tseek_error *error) {
    const ts_reader *reader = scan->job.recording->reader;
    ts_buffer identity = {0};
    ts_put_text(&identity, ts_text_of(reader->name));
    ts_put_varint(&identity, reader->revision);
    ts_put_text(&identity, ts_text_of(scan->job.trace->settings.reading));
    ts_put(&identity, scan->inputs.record.data, scan->inputs.record.size);
    return fill_section(scan, TS_SECTION_IDENTITY, &identity, error);
}

static tseek_status complete_sections(ts_scan *scan, tseek_error *error) {
    const ts_extent *extent = &scan->summariser.tree.extent;
    if ((ts_int128)extent->end - extent->start >= INT64_MAX)
        return ts_fail(error, TSEEK_E_LIMIT,
                       "its events lie more than the limit of 292 years apart");
    ts_catalog_writer *catalog = &scan->summariser.catalog;
    ts_dictionary *names = &scan->names.dictionary;
    TS_TRY(ts_tree_writer_finish(&scan->summariser.tree, error));
    TS_TRY(ts_write_tracks(catalog, &scan->drafts, error));
    TS_TRY(ts_store_move(&scan->sections[TS_SECTION_FRAMES], &scan->frames.frames.texts, error));
    TS_TRY(ts_catalog_writer_finish(catalog, names->count, error));
    TS_TRY(ts_store_move(&scan->sections[TS_SECTION_NAME_SLOTS], &names->slots, error));
    TS_TRY(ts_store_move(&scan->sections[TS_SECTION_NAME_ENDS], &names->ends, error));
    TS_TRY(ts_store_move(&scan->sections[TS_SECTION_NAME_TEXTS], &names->texts, error));
    TS_TRY(fill_section(scan, TS_SECTION_READER, &scan->saved.bytes, error));
    TS_TRY(ts_layers_save(&scan->inputs, &scan->sections[TS_SECTION_SOURCE], error));
    TS_TRY(write_facts(scan, error));
    return write_identity(scan, error);
}

/* Gives names, tracks, processes and frames the ids that they have in an index. */
static tseek_status adopt_ids(ts_scan *scan, ts_index *index, tseek_error *error) {
    scan->names.dictionary.seed = index->facts.name_seed;
    uint32_t id;
    for (uint32_t name = 0; name < index->names; name++) {
        tseek_text text;
        TS_TRY(ts_index_name(index, name, &text, error));
        TS_TRY(ts_dictionary_add(&scan->names.dictionary, text, &id, error));
    }
    for (uint32_t position = 0; position < index->tracks; position++) {
        ts_track track;
        TS_TRY(ts_index_track(index, position, &track, error));
        TS_TRY(ts_scan_track(scan, ts_scan_reading(scan, 0), track.key, track.flags, &id));
    }
    for (uint32_t position = 0; position < index->processes; position++) {
        ts_process process;
        TS_TRY(ts_index_process(index, position, &process, error));
        TS_TRY(ts_scan_find_process(scan, process.key, &id));
    }
    for (uint32_t position = 0; position < index->frames; position++) {
        ts_frame frame;
        TS_TRY(ts_index_frame(index, position, &frame, error));
        if (frame.parent != TS_NONE && frame.parent >= scan->frames.frames.count)
            return ts_fail_index(error);
        TS_TRY(ts_scan_frame(scan, ts_scan_reading(scan, 0), frame.parent, frame.name, &id));
    }
    return TSEEK_OK;
}

/* `hindsight` is NULL on the first try. */
static tseek_status try_once(ts_scan *scan, ts_build_job job, const ts_hindsight *hindsight,
                             ts_index *ids, tseek_error *error) {
    TS_TRY(ts_scan_init(scan, job, hindsight != NULL, error));
    if (hindsight)
        scan->hindsight = *hindsight;
    if (ids)
        TS_TRY(adopt_ids(scan, ids, error));
    tseek_status status = ts_parallel(scan->workers, read_trace, scan, error);
    if (scan->wants_second_try)
        return TSEEK_OK;
    /* Whatever went wrong, a change to the trace is the likelier cause. */
    TS_TRY(ts_inputs_check(&scan->inputs, error));
    if (status == TSEEK_E_FORMAT) {
        TS_TRY(ts_unpacking_blame(scan->source, error));
        if (!ids)
            job.recording->is_other_file = job.recording->is_doubtful;
    }
    if (status == TSEEK_E_INDEX)
        return ts_fail(error, TSEEK_E_CHANGED, "it gave other bytes when it was read again");
    TS_TRY(status);
    return complete_sections(scan, error);
}

tseek_status ts_scan_run(ts_scan *scan, ts_build_job job, ts_index *ids, tseek_error *error) {
    TS_TRY(try_once(scan, job, NULL, ids, error));
    if (!scan->wants_second_try)
        return TSEEK_OK;
    ts_hindsight hindsight = scan->hindsight;
    ts_scan_close(scan);
    return try_once(scan, job, &hindsight, ids, error);
}

tseek_status ts_build_index(ts_build_job job, int file, const char *path, tseek_error *error) {
    ts_scan scan;
    tseek_status status = ts_scan_run(&scan, job, NULL, error);
    ts_section_draft sections[TS_SECTIONS];
    for (size_t i = 0; i < TS_SECTIONS; i++)
        sections[i] = (ts_section_draft){ts_section_tags[i], &scan.sections[i]};
    if (status >= 0)
        status = ts_container_write(file, path, sections, TS_SECTIONS, error);
    if (status >= 0)
        status = ts_lost_pages_check(job.trace->residency, error);
    if (status >= 0 && !scan.inputs.pipe)
        ts_access_grant(file, &job.recording->index_path, &scan.inputs);
    ts_scan_close(&scan);
    return status;
}
