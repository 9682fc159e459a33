/* Finds the fields of samples and trailers. */
#include "formats/perf/records.h"

enum { READ_ENABLED = 1, READ_RUNNING = 2, READ_ID = 4, READ_GROUP = 8, READ_LOST = 16 };
enum { BRANCH_HAS_INDEX = 1 << 17, BRANCH_HAS_COUNTERS = 1 << 19, ABI_64_BIT = 2 };

tseek_text ts_perf_take_string(ts_cursor *bytes) {
    if (bytes->overrun || !ts_cursor_left(bytes))
        return (tseek_text){"", 0};
    const char *start = (const char *)bytes->base + bytes->pos;
    size_t size = strnlen(start, ts_cursor_left(bytes));
    bytes->pos += TS_MIN(size + 1, ts_cursor_left(bytes));
    return (tseek_text){start, size};
}

static size_t bytes_of_words(uint64_t fields) {
    return 8 * (size_t)__builtin_popcountll(fields);
}

static TS_ALWAYS_INLINE uint64_t take_word_if(uint64_t is_there, ts_cursor *body) {
    const uint8_t *word = is_there ? ts_take(body, 8) : NULL;
    return word ? ts_le64(word) : 0;
}

static TS_ALWAYS_INLINE ts_cursor take_items(ts_cursor *body, uint64_t count, size_t size) {
    body->overrun |= count > PERF_MAX_RECORD;
    return ts_take_part(body, count * size);
}

static ts_cursor take_values(uint64_t format, ts_cursor *body) {
    size_t times = bytes_of_words(format & (READ_ENABLED | READ_RUNNING));
    size_t value = 8 + bytes_of_words(format & (READ_ID | READ_LOST));
    if (!(format & READ_GROUP))
        return take_items(body, 1, value + times);
    uint64_t count = ts_take_le(body, 8);
    ts_take(body, times);
    return take_items(body, count, value);
}

bool ts_perf_take_value(const perf_layout *layout, ts_cursor *values, uint64_t *value,
                        uint64_t *id) {
    uint64_t format = layout->read_format;
    *value = ts_take_le(values, 8);
    if (!(format & READ_GROUP))
        ts_take(values, bytes_of_words(format & (READ_ENABLED | READ_RUNNING)));
    *id = take_word_if(format & READ_ID, values);
    take_word_if(format & READ_LOST, values);
    return values->base && !values->overrun;
}

static void take_last_fields(const perf_layout *layout, ts_cursor *body, perf_sample *sample) {
    uint64_t type = layout->sample_type;
    if (type & PERF_HAS_RAW)
        sample->raw = take_items(body, ts_take_le(body, 4), 1);
    if (type & PERF_HAS_BRANCH_STACK) {
        uint64_t count = ts_take_le(body, 8);
        take_word_if(layout->branch_type & BRANCH_HAS_INDEX, body);
        take_items(body, count, layout->branch_type & BRANCH_HAS_COUNTERS ? 32 : 24);
    }
    uint64_t abi = take_word_if(type & PERF_HAS_REGS_USER, body);
    sample->has_64_bit_registers = abi == ABI_64_BIT;
    if (abi)
        sample->registers = take_items(body, 1, bytes_of_words(layout->user_registers));
    uint64_t size = take_word_if(type & PERF_HAS_STACK_USER, body);
    if (size) {
        sample->stack = take_items(body, size, 1);
        uint64_t valid = ts_take_le(body, 8);
        sample->stack.size = TS_MIN(sample->stack.size, valid);
    }
}

static uint8_t place_word(uint64_t is_there, uint8_t *next) {
    *next += is_there ? 8 : 0;
    return is_there ? *next - 8 : PERF_ABSENT;
}

void ts_perf_complete_layout(perf_layout *layout) {
    uint64_t type = layout->sample_type;
    uint8_t next = 0;
    place_word(type & PERF_HAS_IDENTIFIER, &next);
    layout->ip_at = place_word(type & PERF_HAS_IP, &next);
    layout->thread_at = place_word(type & PERF_HAS_TID, &next);
    layout->time_at = place_word(type & PERF_HAS_TIME, &next);
    layout->addr_at = place_word(type & PERF_HAS_ADDR, &next);
    place_word(type & PERF_HAS_ID, &next);
    place_word(type & PERF_HAS_STREAM_ID, &next);
    layout->cpu_at = place_word(type & PERF_HAS_CPU, &next);
    layout->period_at = place_word(type & PERF_HAS_PERIOD, &next);
    layout->fixed_bytes = next;
    layout->trailer_bytes =
        (uint8_t)bytes_of_words(type & (PERF_HAS_TID | PERF_HAS_TIME | PERF_HAS_ID |
                                        PERF_HAS_STREAM_ID | PERF_HAS_CPU | PERF_HAS_IDENTIFIER));
}

bool ts_perf_parse_rest(const perf_layout *layout, ts_cursor body, perf_sample *sample) {
    const uint64_t type = layout->sample_type;
    const ts_cursor none = {0};
    sample->values = type & PERF_HAS_READ ? take_values(layout->read_format, &body) : none;
    sample->chain =
        type & PERF_HAS_CALLCHAIN ? take_items(&body, take_word_if(true, &body), 8) : none;
    sample->raw = sample->registers = sample->stack = none;
    take_last_fields(layout, &body, sample);
    return !body.overrun;
}

bool ts_perf_take_trailer(const perf_layout *layout, ts_cursor *body, perf_sample *trailer) {
    uint64_t type = layout->sample_type;
    size_t size = layout->trailer_bytes;
    if (size > ts_cursor_left(body))
        return false;
    body->size -= size;
    ts_cursor fields = {.base = body->base + body->size, .size = size};
    uint64_t thread = take_word_if(type & PERF_HAS_TID, &fields);
    trailer->pid = (int32_t)thread;
    trailer->tid = (int32_t)(thread >> 32);
    trailer->time = take_word_if(type & PERF_HAS_TIME, &fields);
    return true;
}

uint64_t ts_perf_id_of(const perf_layout *first, const perf_record *record) {
    uint64_t type = first->sample_type;
    bool has_identifier = type & PERF_HAS_IDENTIFIER;
    if (!has_identifier && !(type & PERF_HAS_ID))
        return 0;
    ts_cursor body = record->body;
    uint64_t before = type & (PERF_HAS_IP | PERF_HAS_TID | PERF_HAS_TIME | PERF_HAS_ADDR);
    uint64_t after = type & (PERF_HAS_STREAM_ID | PERF_HAS_CPU);
    if (record->type == PERF_SAMPLE)
        ts_cursor_seek(&body, has_identifier ? 0 : bytes_of_words(before));
    else
        ts_cursor_seek(&body, body.size - 8 - (has_identifier ? 0 : bytes_of_words(after)));
    return ts_take_le(&body, 8);
}
