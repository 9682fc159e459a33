/* Reads an arg column. A search tries a group's bounds, then its signature, and then the bounds of
 * the blocks that are left, so it touches a page or two for each group that can match. */
#include "index/arg_column.h"

#include "engine/base/text/bytes.h"
#include "index/layout.h"

const char ts_arg_column_tags[TS_ARG_SECTIONS][5] = {"OWNR", "FACT", "GRUP",
                                                     "BLCK", "SIGN", "VALS"};

static tseek_status read_entry(ts_arg_column *column, unsigned section, uint64_t offset,
                               void *entry, size_t size, tseek_error *error) {
    return ts_container_read(&column->container, column->sections[section], offset, entry, size,
                             error);
}

tseek_status ts_arg_column_open(ts_arg_column *column, tseek_text key, tseek_error *error) {
    for (size_t i = 0; i < TS_ARG_SECTIONS; i++)
        column->sections[i] = ts_container_section(&column->container, ts_arg_column_tags[i]);
    ts_section section = column->sections[TS_ARG_FACTS];
    ts_cursor facts;
    TS_TRY(ts_container_view(&column->container, section, 0, section.size, &facts, error));
    column->types = (unsigned)ts_take_varint(&facts);
    column->is_open = ts_text_equal(ts_take_text(&facts), key);
    column->warnings = facts;
    if (!column->is_open)
        ts_arg_column_close(column);
    return TSEEK_OK;
}

void ts_arg_column_close(ts_arg_column *column) {
    ts_container_close(&column->container);
    memset(column, 0, sizeof *column);
}

static tseek_status read_block_entry(ts_arg_column *column, uint32_t position,
                                     ts_arg_block_entry *entry, tseek_error *error) {
    return read_entry(column, TS_ARG_BLOCKS, position * sizeof *entry, entry, sizeof *entry, error);
}

tseek_status ts_arg_column_block(ts_arg_column *column, uint32_t position, ts_arg_block *block,
                                 tseek_error *error) {
    ts_arg_block_entry entry;
    TS_TRY(read_block_entry(column, position, &entry, error));
    block->codes.count = block->ends.count = 0;
    if (!entry.size)
        return TSEEK_OK;
    ts_cursor stored;
    TS_TRY(ts_container_view(&column->container, column->sections[TS_ARG_VALUES], entry.offset,
                             entry.size, &stored, error));
    tseek_status status = ts_arg_block_decode(stored, block, error);
    return status == TSEEK_E_INDEX ? ts_fail_index_file(error, column->container.path) : status;
}

static bool bounds_meet(ts_arg_bounds a, ts_arg_bounds b) {
    return a.least <= b.greatest && a.greatest >= b.least;
}

/* Narrows *blocks to those whose signature has one of the hashes. */
static tseek_status try_signature(ts_arg_column *column, const ts_arg_group_entry *group,
                                  const ts_arg_search *search, ts_row_part part, uint32_t *blocks,
                                  tseek_error *error) {
    uint32_t with_any = 0;
    for (size_t i = 0; i < search->hashes.count; i++) {
        uint32_t with_this = *blocks, word;
        for (unsigned probe = 0; with_this && probe < TS_SIGNATURE_PROBES; probe++) {
            size_t at =
                ts_signature_word(search->hashes.items[i], part, probe, group->signature_words);
            TS_TRY(read_entry(column, TS_ARG_SIGNATURES, group->signature_offset + at * sizeof word,
                              &word, sizeof word, error));
            with_this &= word;
        }
        with_any |= with_this;
    }
    *blocks = with_any;
    return TSEEK_OK;
}

static tseek_status search_group(ts_arg_column *column, const ts_arg_search *search,
                                 uint32_t position, const ts_arg_group_entry *group,
                                 ts_row_part part, ts_block_set *found, tseek_error *error) {
    uint32_t blocks = bounds_meet(group->bounds, search->bounds) ? group->with_key[part] : 0;
    if (blocks && search->hashes.count)
        TS_TRY(try_signature(column, group, search, part, &blocks, error));
    uint32_t unknown = group->with_key[part] & group->with_values_not_stored;
    bool is_within = group->bounds.least >= search->bounds.least &&
                     group->bounds.greatest <= search->bounds.greatest;
    for (blocks |= unknown; blocks; blocks &= blocks - 1) {
        unsigned bit = (unsigned)__builtin_ctz(blocks);
        uint32_t block = position * TS_GROUP_BLOCKS + bit;
        ts_arg_block_entry entry = {.bounds = TS_ARG_ANY_VALUE};
        if (!is_within && !(unknown >> bit & 1))
            TS_TRY(read_block_entry(column, block, &entry, error));
        if (bounds_meet(entry.bounds, search->bounds))
            ts_block_set_put(found, block);
    }
    return TSEEK_OK;
}

tseek_status ts_arg_column_search(ts_arg_column *column, const ts_arg_search *search,
                                  ts_block_set found[static TS_ROW_PARTS], tseek_error *error) {
    for (uint32_t position = 0; position < found->groups; position++) {
        ts_arg_group_entry group;
        TS_TRY(read_entry(column, TS_ARG_GROUPS, position * sizeof group, &group, sizeof group,
                          error));
        for (ts_row_part part = 0; part < TS_ROW_PARTS; part++)
            TS_TRY(search_group(column, search, position, &group, part, &found[part], error));
    }
    return TSEEK_OK;
}
