/* A selection has a slot for each kind of warning, with the least offset at which it was met. There
 * is no count, since a question may decode an event's args more than once. */
#include "engine/query/args_warnings.h"

#include "engine/base/text.h"

#include <inttypes.h>
#include <stdatomic.h>

static bool claim_slot(ts_args_warning *slot, const ts_warning *warning) {
    const ts_warning *holder = NULL;
    return atomic_compare_exchange_strong(&slot->warning, &holder, warning) || holder == warning;
}

static void lower_offset(ts_args_warning *slot, uint64_t offset) {
    uint64_t known = slot->offset_plus_one;
    while ((!known || offset + 1 < known) &&
           !atomic_compare_exchange_weak(&slot->offset_plus_one, &known, offset + 1))
        continue;
}

tseek_status ts_keep_args_warnings(ts_decoder *decoder, const ts_selection *selection) {
    ts_args_warning *slots = (ts_args_warning *)selection->args_warnings;
    for (size_t i = 0; i < decoder->warnings.count; i++) {
        const ts_counted_warning *met = &decoder->warnings.items[i];
        size_t slot = 0;
        while (!claim_slot(&slots[slot], met->warning)) {
            slot++;
            TS_ASSERT(slot < TS_KINDS_OF_ARGS_WARNING);
        }
        lower_offset(&slots[slot], met->offset);
    }
    decoder->warnings.count = 0;
    return decoder->warning_lost ? ts_fail_memory(decoder->reading.error) : TSEEK_OK;
}

void ts_store_args_warnings(const ts_selection *selection, ts_buffer *out) {
    for (size_t i = 0; i < TS_KINDS_OF_ARGS_WARNING; i++) {
        const ts_warning *warning = selection->args_warnings[i].warning;
        uint64_t offset_plus_one = selection->args_warnings[i].offset_plus_one;
        if (offset_plus_one)
            ts_warning_encode(&(ts_stored_warning){.code = ts_text_of(warning->code),
                                                   .text = ts_text_of(warning->text),
                                                   .offset = offset_plus_one - 1},
                              out);
    }
}

/* One warning of each kind. They are in order of code, so no race of threads orders the notes. */
typedef struct {
    ts_stored_warning items[TS_KINDS_OF_ARGS_WARNING];
    size_t count;
} warning_set;

static void merge(warning_set *set, ts_cursor *stored) {
    while (ts_cursor_left(stored) && !stored->overrun) {
        ts_stored_warning warning = ts_warning_take(stored);
        size_t at = 0;
        while (at < set->count && ts_text_compare(set->items[at].code, warning.code) < 0)
            at++;
        if (at < set->count && ts_text_equal(set->items[at].code, warning.code)) {
            set->items[at].offset = TS_MIN(set->items[at].offset, warning.offset);
        } else if (!stored->overrun && set->count < TS_KINDS_OF_ARGS_WARNING) {
            memmove(&set->items[at + 1], &set->items[at], (set->count++ - at) * sizeof warning);
            set->items[at] = warning;
        }
    }
}

/* Notes the warnings of the selection and of its columns of args. `met` is a scratch buffer. */
static tseek_status note_for(const ts_plan *plan, ts_selection *selection, ts_buffer *met,
                             tseek_error *error) {
    met->size = 0;
    ts_store_args_warnings(selection, met);
    TS_TRY(ts_buffer_status(met, error));
    for (size_t i = 0; i < TS_KINDS_OF_ARGS_WARNING; i++)
        selection->args_warnings[i].offset_plus_one = 0;
    warning_set set;
    set.count = 0;
    merge(&set, &(ts_cursor){.base = met->data, .size = met->size});
    for (size_t key = 0; key < selection->arg_columns.count; key++)
        merge(&set, &selection->arg_columns.items[key]->warnings);
    for (const ts_stored_warning *each = set.items; each < set.items + set.count; each++)
        TS_TRY(ts_note(plan->notes, error, "%s: byte %" PRIu64 ": %.*s (%.*s)",
                       ts_path_shown(selection->recording->given), each->offset,
                       (int)each->text.size, each->text.bytes, (int)each->code.size,
                       each->code.bytes));
    return TSEEK_OK;
}

tseek_status ts_note_args_warnings(const ts_plan *plan, tseek_error *error) {
    ts_buffer met = {0};
    tseek_status status = TSEEK_OK;
    for (uint32_t position = 0; status >= 0 && position < plan->count; position++)
        status = note_for(plan, &plan->selections[position], &met, error);
    ts_buffer_release(&met);
    return status;
}
