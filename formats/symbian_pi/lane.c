#include "formats/symbian_pi/lane.h"

#include "formats/symbian_pi/packed_avx2.h"

/* What changes with each record. It is a copy, as stores to the batch could alias the original. */
typedef struct {
    pi_window window;
    pi_run run;
} hot_feed;

static TS_ALWAYS_INLINE pi_outcome take_gpp(pi_lane *lane, pi_stream *stream, hot_feed *hot) {
    hot_feed next = *hot;
    uint64_t id;
    pi_outcome outcome = pi_take_gpp(&next.window, lane->interval, &next.run, &id);
    if (outcome != PI_WHOLE)
        return outcome;
    if (id != PI_SAME_THREAD) {
        pi_threads *threads = lane->threads;
        if (TS_UNLIKELY(threads->recent[id % PI_RECENT_THREADS].key != id + 1)) {
            stream->window = next.window;
            outcome = ts_pi_threads_meet(threads, stream, id);
            if (outcome != PI_WHOLE)
                return outcome;
            next.window = stream->window;
        }
        lane->track = threads->recent[id % PI_RECENT_THREADS].track;
    }
    *hot = next;
    return PI_WHOLE;
}

static TS_ALWAYS_INLINE bool take_record(pi_lane *lane, pi_encoding encoding, uint32_t interval,
                                         pi_feed *feed, hot_feed *hot) {
    size_t longest = encoding == PI_GPP ? PI_LONGEST_GPP : PI_LONGEST_GFC;
    hot->window = pi_stream_need(&feed->stream, hot->window, longest);
    pi_outcome outcome;
    if (encoding == PI_GPP)
        outcome = take_gpp(lane, &feed->stream, hot);
    else if (encoding == PI_PACKED_GFC)
        outcome = pi_take_packed(&hot->window, interval, &hot->run);
    else
        outcome = pi_take_raw(&hot->window, &hot->run);
    if (TS_UNLIKELY(outcome != PI_WHOLE))
        feed->outcome = outcome;
    return outcome == PI_WHOLE;
}

/* The track of the GPP sample at `time`, or TS_NONE. Lowers *count to the samples that share that
 * GPP record. GPP has a sample at each multiple of the interval above 0, until it ends. */
static TS_ALWAYS_INLINE uint32_t join_thread(pi_lane *lane, hot_feed *gpp, uint64_t time,
                                             uint64_t *count) {
    uint32_t interval = lane->interval;
    while (gpp->run.time < time)
        if (lane->join->outcome != PI_WHOLE ||
            !take_record(lane, PI_GPP, interval, lane->join, gpp))
            return TS_NONE;
    uint64_t later = gpp->run.time - time;
    if (interval > 1) {
        if (later % interval)
            return TS_NONE;
        later /= interval;
    }
    *count = TS_MIN(*count, later + 1);
    return lane->track;
}

static TS_ALWAYS_INLINE hot_feed warm(const pi_feed *feed) {
    return (hot_feed){feed->stream.window, feed->run};
}

static TS_ALWAYS_INLINE void cool(pi_feed *feed, hot_feed hot) {
    feed->stream.window = hot.window;
    feed->run = hot.run;
}

/* Gives the next row, which is `row` itself if there is no vector code for what comes next. */
static TS_ALWAYS_INLINE size_t take_in_bulk(const pi_lane *lane, hot_feed *samples, size_t row,
                                            size_t most, const ts_batch *batch) {
#if TS_HAVE_AVX2
    if (lane->avx2) {
        hot_feed copy = *samples;
        row = ts_pi_take_plain_records(&copy.window, lane->interval, &copy.run, row, most, batch);
        *samples = copy;
    }
#else
    (void)lane, (void)samples, (void)most, (void)batch;
#endif
    return row;
}

/* `encoding`, `joined` and whether `batch` is NULL are constants wherever this is inlined. */
static TS_ALWAYS_INLINE size_t walk(pi_lane *lane, pi_encoding encoding, bool joined, size_t most,
                                    const ts_batch *batch) {
    pi_feed *feed = lane->samples;
    hot_feed samples = warm(feed), gpp = joined ? warm(lane->join) : samples;
    const uint32_t interval = lane->interval;
    const bool has_threads = joined || encoding == PI_GPP;
    size_t rows = 0;
    for (;;) {
        if (encoding == PI_PACKED_GFC && !joined)
            rows = take_in_bulk(lane, &samples, rows, most, batch);
        if (rows == most)
            break;
        if (TS_LIKELY(!samples.run.count) && !take_record(lane, encoding, interval, feed, &samples))
            break;
        if (TS_UNLIKELY(!samples.run.count))
            continue;
        uint64_t time = samples.run.time - (samples.run.count - 1) * interval;
        uint64_t count = has_threads ? TS_MIN(samples.run.count, UINT32_MAX) : samples.run.count;
        uint32_t track = joined ? join_thread(lane, &gpp, time, &count) : lane->track;
        samples.run.count -= count;
        if (batch) {
            batch->start[rows] = (int64_t)(time * PI_NS_PER_MS);
            batch->repeat[rows] = (uint32_t)count;
            batch->extra[rows] = (uint64_t)samples.run.lr << 32 | samples.run.pc;
            if (has_threads)
                batch->track[rows] = track == TS_NONE ? lane->no_track : track;
        } else if (has_threads) {
            lane->threadless += track == TS_NONE;
            if (joined && track != TS_NONE && gpp.run.pc != (samples.run.pc & ~1U))
                lane->disagreements += count;
        }
        rows++;
    }
    cool(feed, samples);
    if (joined)
        cool(lane->join, gpp);
    if (!has_threads)
        lane->threadless += rows;
    return rows;
}

static TS_ALWAYS_INLINE size_t walk_any(pi_lane *lane, size_t most, const ts_batch *batch) {
    if (lane->encoding == PI_GPP)
        return walk(lane, PI_GPP, false, most, batch);
    if (lane->encoding == PI_RAW_GFC)
        return walk(lane, PI_RAW_GFC, false, most, batch);
    return lane->join ? walk(lane, PI_PACKED_GFC, true, most, batch)
                      : walk(lane, PI_PACKED_GFC, false, most, batch);
}

size_t ts_pi_lane_skip(pi_lane *lane, size_t most) {
    return walk_any(lane, most, NULL);
}

size_t ts_pi_lane_list(pi_lane *lane, size_t most, ts_batch *batch) {
    const ts_batch columns = *batch;
    return walk_any(lane, most, &columns);
}
