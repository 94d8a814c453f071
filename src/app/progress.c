#include "app/progress.h"

#include "base/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// In seconds.
#define FIRST_DELAY 1.0
#define REDRAW_DELAY 0.1

#define BAR_WIDTH 24
#define LINE_WIDTH 72

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// /dev/tty is another name for the terminal that controls the process, which is what tcgetpgrp works on.
static bool share_a_terminal(void) {
    struct stat out, error;
    if (!isatty(STDOUT_FILENO) || fstat(STDOUT_FILENO, &out) != 0 || fstat(STDERR_FILENO, &error) != 0)
        return false;
    return out.st_rdev == error.st_rdev ||
           (tcgetpgrp(STDOUT_FILENO) > 0 && tcgetpgrp(STDOUT_FILENO) == tcgetpgrp(STDERR_FILENO));
}

static void show_line(const char *line) {
    char text[LINE_WIDTH + sizeof "\r\r"];
    stream_write(STDERR_FILENO, text, (size_t)snprintf(text, sizeof text, "\r%-*s\r", LINE_WIDTH, line));
}

Progress progress_begin(void) {
    const double now = seconds_now();
    return (Progress){isatty(STDERR_FILENO) && !share_a_terminal(), false, now, now + FIRST_DELAY};
}

void progress_show(Progress *progress, uint64_t done, double total) {
    const double now = seconds_now(), share = (double)done < total ? (double)done / total : 1;
    if (!progress->wanted || now < progress->due)
        return;
    char bar[BAR_WIDTH + 1] = "", line[LINE_WIDTH + 1];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '-';
    if (total > 0 && done > 0)
        snprintf(line, sizeof line, "[%s] %3d%%  %" PRIu64 " shots, %.0f s left", bar, (int)(100 * share),
                 done, (now - progress->start) * (1 / share - 1));
    else
        snprintf(line, sizeof line, "%" PRIu64 " shots in %.0f s", done, now - progress->start);
    show_line(line);
    progress->shown = true;
    progress->due = now + REDRAW_DELAY;
}

void progress_clear(Progress *progress) {
    if (progress->shown)
        show_line("");
    progress->shown = false;
}
