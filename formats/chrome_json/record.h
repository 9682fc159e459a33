/* Finds the members of one record. It serves both indexing and later looks at the record. */
#ifndef TS_CHROME_RECORD_H
#define TS_CHROME_RECORD_H

#include "formats/chrome_json/lex.h"

#define CHROME_MAX_RECORD_BYTES (64 * TS_MIB)

typedef enum {
    CHROME_PH,
    CHROME_TS,
    CHROME_DUR,
    CHROME_PID,
    CHROME_TID,
    CHROME_NAME,
    CHROME_CAT,
    CHROME_ARGS,
    CHROME_ID,
    CHROME_ID2,
    CHROME_SCOPE,
    CHROME_UNFINISHED,
    CHROME_OTHER, /* any key without a field. A slice rewrites only the fields before this one */
    CHROME_SF,
    CHROME_STACK,
    CHROME_TRACE_EVENTS,
    CHROME_FIELDS,
} chrome_field;

typedef struct {
    const uint8_t *text;     /* from the `{` */
    uint32_t size;           /* to past the `}`, or else to where parsing stopped */
    uint16_t present;        /* a bit per field */
    uint16_t escaped;        /* likewise, for strings that may hold a backslash */
    uint32_t decimal_commas; /* how many of its own members have one */
    struct {
        uint32_t at, size;
    } values[CHROME_FIELDS];
} chrome_record;

_Static_assert(CHROME_FIELDS <= 16, "`present` has a bit for each field");

static inline bool chrome_has(const chrome_record *record, chrome_field field) {
    return record->present >> field & 1;
}

/* As written, with its quotes or brackets. Empty if the member is missing or has no value. */
static inline tseek_text chrome_value(const chrome_record *record, chrome_field field) {
    if (!chrome_has(record, field))
        return (tseek_text){"", 0};
    return (tseek_text){(const char *)record->text + record->values[field].at,
                        record->values[field].size};
}

/* A string's decoded contents, perhaps in `spare`, or a bare value as it is. */
static inline tseek_text chrome_contents(const chrome_record *record, chrome_field field,
                                         ts_buffer *spare) {
    tseek_text value = chrome_value(record, field);
    if (TS_UNLIKELY(record->escaped >> field & 1) && chrome_is_string(value))
        return ts_chrome_decoded(value, spare);
    return chrome_unquoted(value);
}

/* The same, but empty unless the member is a string. */
static inline tseek_text chrome_string(const chrome_record *record, chrome_field field,
                                       ts_buffer *spare) {
    return chrome_is_string(chrome_value(record, field)) ? chrome_contents(record, field, spare)
                                                         : (tseek_text){"", 0};
}

/* The byte of `ph`, or -1 if that is not a string of one byte. */
static inline int chrome_phase(const chrome_record *record, ts_buffer *spare) {
    tseek_text phase = chrome_string(record, CHROME_PH, spare);
    return phase.size == 1 ? (uint8_t)phase.bytes[0] : -1;
}

static inline bool chrome_is_async(int phase) {
    return phase > 0 && strchr("benSFTp", phase);
}

static inline bool chrome_is_flow(int phase) {
    return phase == 's' || phase == 't' || phase == 'f';
}

/* Objects, memory dumps, clock syncs and phases that are not known: no event, flow or metadata. */
static inline bool chrome_is_other(int phase) {
    return !(phase > 0 && strchr("XBEiIRPCM", phase)) && !chrome_is_async(phase) &&
           !chrome_is_flow(phase);
}

/* A pid or tid as written, or what stands for a missing one. */
static inline tseek_text chrome_pid(const chrome_record *record) {
    tseek_text pid = chrome_value(record, CHROME_PID);
    return ts_chrome_is_scalar(pid) ? pid : (tseek_text){"0", 1};
}

static inline tseek_text chrome_tid(const chrome_record *record) {
    tseek_text tid = chrome_value(record, CHROME_TID);
    return ts_chrome_is_scalar(tid) ? tid : chrome_pid(record);
}

/* Whether it names a frame of `stackFrames`, or lists frames. */
static inline bool chrome_has_stack(const chrome_record *record) {
    if (TS_LIKELY(!(record->present & (1 << CHROME_SF | 1 << CHROME_STACK))))
        return false;
    return ts_chrome_is_scalar(chrome_value(record, CHROME_SF)) ||
           chrome_is_array(chrome_value(record, CHROME_STACK));
}

/* A slice marks a span that never ended, since it has to give that an end. */
static inline bool chrome_is_unfinished(const chrome_record *record) {
    tseek_text mark = chrome_value(record, CHROME_UNFINISHED);
    return mark.size == strlen("true") && memcmp(mark.bytes, "true", mark.size) == 0;
}

enum { CHROME_GAP_BYTES = 32, CHROME_GAP_WAYS = 4 };

/* What stood between one value and the next: comma, key, colon and white space. */
typedef struct {
    uint8_t bytes[CHROME_GAP_BYTES];
    uint8_t size;  /* 0 if none has been learned */
    uint8_t field; /* CHROME_FIELDS if the gap closes the record */
} chrome_gap;

/* A producer writes the same few gaps over and over, so the parser remembers those that came after
 * each field, and one comparison usually takes it to the next value. Zero it before use. */
typedef struct {
    bool avx2;
    uint8_t oldest[CHROME_FIELDS + 1];
    chrome_gap gaps[CHROME_FIELDS + 1][CHROME_GAP_WAYS]; /* the last row is for first members */
} chrome_parser;

/* Parses the object that opens `size` bytes, at most CHROME_MAX_RECORD_BYTES of them. Only one that
 * is not `listed` as a record can be a CHROME_CONTAINER. */
chrome_outcome ts_chrome_parse(chrome_parser *parser, const uint8_t *text, size_t size, bool listed,
                               chrome_record *record);

/* Which field a key stands for, given with its quotes. */
chrome_field ts_chrome_field_of(tseek_text key);

#endif
