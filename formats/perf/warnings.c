/* The wording of the reader's warnings. */
#include "formats/perf/warnings.h"

#include "formats/perf/records.h"

static const ts_warning warnings[PERF_NO_WARNING] = {
    [PERF_KILLED] = {"killed",
                     "perf was killed before it finished the file; the whole records were kept",
                     true},
    [PERF_CUT_SHORT] = {"cut_short", "the file is cut short; the whole records were kept", true},
    [PERF_BAD_SIZE] = {"bad_size", "a record's size is below 8, so nothing after it could be read",
                       true},
    [PERF_SHORT_RECORD] = {"short_record", "a record is too short for its fields, and was left out",
                           true},
    [PERF_BAD_ZSTD] =
        {"bad_zstd",
         "the compressed records are corrupt or end within a record; those before were kept", true},
    [PERF_UNKNOWN_ID] = {"unknown_id", "a record belongs to no known event, and was left out",
                         true},
    [PERF_BAD_FEATURE] = {"bad_feature", "a part of the header is damaged, and was ignored", true},
    [PERF_BAD_TIME] = {"bad_time", "a record's time is past 2^63 ns, so it was left out", true},
    [PERF_BAD_COUNT] = {"bad_count", "a count rose by 2^61 or more at once, and was left out",
                        true},
    [PERF_NOT_SHOWN] = {"other_events",
                        "samples of other events are listed as instants or counters; the reader "
                        "option event=NAME chooses which event is added up",
                        false},
    [PERF_UNPLACED] = {"unplaced", "a record has no time or no thread, and was left out", false},
    [PERF_LOST_RECORDS] = {"lost_records",
                           "the kernel dropped records when a buffer was full; record with a "
                           "larger -m, or a lower rate",
                           false},
    [PERF_SAMPLES_LOST] = {"lost_samples", "the kernel or the hardware lost samples", false},
    [PERF_THROTTLED] =
        {"throttled", "the kernel paused sampling because it took too long; record at a lower rate",
         false},
    [PERF_LONE_SWITCH] = {"lone_switch", "a context switch has no partner, and was left out",
                          false},
    [PERF_ESTIMATED] =
        {"estimated",
         "the sampled event is no clock, so samples' lengths are estimates; their shares are exact",
         false},
    [PERF_NO_MAPPING] = {"no_mapping", "a sample has no name, since its address is in no mapping",
                         false},
    [PERF_NO_FILE] = {"no_file",
                      "a sample has no name, since its binary or list of symbols was not found",
                      false},
    [PERF_OTHER_BUILD] =
        {"other_build", "a sample has no name, since the binary that was found is of another build",
         false},
    [PERF_NO_SYMBOL] = {"no_symbol", "a sample has no name, since no symbol holds its address",
                        false},
    [PERF_UNVERIFIED] = {"unverified",
                         "no build id was recorded for a binary, so its names are right only if it "
                         "has not changed since; record with --buildid-mmap",
                         false},
    [PERF_NOT_UNWOUND] = {"not_unwound",
                          "a sample's copy of its stack was not unwound; that needs an x86-64 "
                          "recording and its binaries",
                          false},
    [PERF_DEFERRED] = {"deferred_chain",
                       "the user part of a call chain was deferred, and is left out", false},
    [PERF_BRANCHES] = {"branch_stack", "a sample's branch stack was ignored", false},
    [PERF_HARDWARE_TRACE] = {"hardware_trace", "a piece of hardware trace was ignored", false},
    [PERF_NO_FORMAT] =
        {"no_format", "the format of a tracepoint is missing, so its fields are not among the args",
         false},
    [PERF_UNKNOWN_RECORD] = {"unknown_record", "a record of an unknown type was ignored", false},
};

void ts_perf_warn(ts_reading *reading, perf_warning warning, uint64_t place, uint64_t count) {
    if (place == PERF_NOWHERE)
        ts_warn(reading, &warnings[warning], TS_NONE, TS_NO_OFFSET, count);
    else
        ts_warn(reading, &warnings[warning], perf_file_of(place), perf_offset_of(place), count);
}
