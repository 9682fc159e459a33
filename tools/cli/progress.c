/* Draws the progress bar, and estimates the time left. */
#include "tools/cli/progress.h"

#include "engine/base/text/utf8.h"
#include "tools/cli/print/number.h"
#include "tools/cli/print/text.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define SILENT_SECONDS 0.3 /* a trace that reports nothing for so long gives way to another */

#define PATIENT_SECONDS 0.5 /* work that reports nothing for so long is shown as such */

enum { BAR_CELLS = 20 };

/* The bar shares one terminal with the rows, which another thread may be writing. */
static struct {
    pthread_mutex_t lock; /* also over each bar's own fields */
    atomic_bool has_bar;
    bool has_open_line;
} terminal = {.lock = PTHREAD_MUTEX_INITIALIZER};

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void show(tseek_text line) {
    if (terminal.has_open_line || (!line.size && !terminal.has_bar))
        return;
    char room[SINK_RESERVE_MAX];
    int descriptor = STDERR_FILENO;
    sink out = sink_over(room, sizeof room, drain_to_descriptor, &descriptor);
    put_byte(&out, '\r');
    put_text(&out, line);
    put_string(&out, "\033[K");
    sink_flush(&out);
    terminal.has_bar = line.size;
}

/* A line that wrapped could not be drawn over. */
static tseek_text fitted(tseek_text line) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t room = window.ws_col ? window.ws_col - 1U : 79;
    if (line.size > room) { /* no character is wider than its bytes are many */
        line.size = room;
        while (line.size && ts_utf8_continues(line.bytes[line.size]))
            line.size--;
    }
    return line;
}

static void put_bar(sink *line, const progress *bar, uint64_t done, uint64_t total) {
    double share = done < total ? (double)done / (double)total : 1;
    double speed = (double)(done - bar->first_done) / (bar->last_seen - bar->first_seen);
    put_printf(line, "%3d%% [", (int)(share * 100));
    for (int cell = 0; cell < BAR_CELLS; cell++)
        put_byte(line, cell < (int)(share * BAR_CELLS) ? '#' : '.');
    put_string(line, "] ");
    if (speed > 0 && bar->is_indexing) {
        put_size(line, speed);
        put_string(line, "/s, ");
    }
    if (speed > 0)
        put_printf(line, "%.1fs left, ", (1 - share) * (double)total / speed);
}

static void draw(const progress *bar, uint64_t done, uint64_t total) {
    sink line = {0};
    if (total && total != TSEEK_UNKNOWN_TOTAL)
        put_bar(&line, bar, done, total);
    if (total == TSEEK_UNKNOWN_TOTAL && done) {
        put_size(&line, (double)done);
        put_string(&line, ", ");
    }
    if (total == TSEEK_UNKNOWN_TOTAL)
        put_string(&line, "reading ");
    else if (bar->is_indexing)
        put_string(&line, total ? "indexing " : "waiting for another process to index ");
    else if (!total)
        put_string(&line, "waiting for another process that is ");
    bool has_short_name = bar->is_indexing && *basename(bar->subject); /* "run/" has none */
    put_escaped(&line, ts_text_of(has_short_name ? basename(bar->subject) : bar->subject),
                ESCAPE_DISPLAY);
    show(fitted(sink_text(&line)));
    sink_release(&line);
}

static bool is_followed(const progress *bar, const char *subject) {
    return strncmp(bar->subject, subject, sizeof bar->subject - 1) == 0;
}

static void update(progress *bar, const char *subject, uint64_t done, uint64_t total) {
    double now = monotonic_seconds();
    bool followed = is_followed(bar, subject);
    if (!followed && bar->subject[0] && now - bar->last_seen < SILENT_SECONDS)
        return;
    if (!followed || done < bar->first_done) {
        snprintf(bar->subject, sizeof bar->subject, "%s", subject);
        bar->first_done = done;
        bar->first_seen = now;
    }
    bar->last_seen = now;
    if (bar->next_draw == 0) /* a quick build shows nothing */
        bar->next_draw = now + REDRAW_SECONDS;
    if (now >= bar->next_draw) {
        draw(bar, done, total);
        bar->next_draw = now + REDRAW_SECONDS;
    }
    if (done >= total)
        bar->subject[0] = '\0';
}

void progress_update(progress *bar, const char *path, uint64_t done, uint64_t total) {
    if (!bar->enabled)
        return;
    pthread_mutex_lock(&terminal.lock);
    bar->is_indexing = true;
    update(bar, path, done, total);
    pthread_mutex_unlock(&terminal.lock);
}

void progress_update_task(progress *bar, const char *task, uint64_t done, uint64_t total) {
    if (!bar->enabled)
        return;
    pthread_mutex_lock(&terminal.lock);
    if (!total || done != total) {
        update(bar, task, done, total);
    } else if (is_followed(bar, task)) {
        show(ts_text_of(""));
        bar->subject[0] = '\0';
    }
    pthread_mutex_unlock(&terminal.lock);
}

void progress_show_life(progress *bar) {
    if (!bar->enabled || pthread_mutex_trylock(&terminal.lock))
        return;
    double now = monotonic_seconds();
    bar->began = bar->began > 0 ? bar->began : now;
    if (now - fmax(bar->began, bar->last_seen) >= PATIENT_SECONDS && now >= bar->next_draw) {
        char line[64];
        snprintf(line, sizeof line, "working for %.1fs", now - bar->began);
        show(fitted(ts_text_of(line)));
        bar->next_draw = now + REDRAW_SECONDS;
    }
    pthread_mutex_unlock(&terminal.lock);
}

void progress_erase(progress *bar) {
    if (!bar->enabled)
        return;
    pthread_mutex_lock(&terminal.lock);
    show(ts_text_of(""));
    pthread_mutex_unlock(&terminal.lock);
}

int drain_to_terminal(void *context, const char *bytes, size_t size) {
    pthread_mutex_lock(&terminal.lock);
    show(ts_text_of(""));
    int error = drain_to_descriptor(context, bytes, size);
    terminal.has_open_line = bytes[size - 1] != '\n';
    pthread_mutex_unlock(&terminal.lock);
    return error;
}

void progress_erase_at_exit(void) {
    if (terminal.has_bar)
        (void)!write(STDERR_FILENO, "\r\033[K", strlen("\r\033[K"));
}
