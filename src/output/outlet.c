#include "output/outlet.h"

#include "base/memory.h"
#include "base/thread.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/time.h>

// Keeps the text after the first `length` bytes. No row counts as whole meanwhile, so none is read twice.
static void drain_first(Buffer *buffer, size_t length) {
    const size_t rest = (size_t)(buffer->at - buffer->start) - length;
    buffer->whole = 0;
    if (!buffer->closed && length > 0)
        buffer->closed = !buffer->drain(buffer->context, buffer->start, length);
    memmove(buffer->start, buffer->start + length, rest);
    buffer->at = buffer->start + rest;
}

void buffer_flush(Buffer *buffer) {
    drain_first(buffer, (size_t)(buffer->at - buffer->start));
}

void buffer_make_room(Buffer *buffer, size_t length) {
    drain_first(buffer, buffer->whole);
    if ((size_t)(buffer->end - buffer->at) < length)
        buffer_flush(buffer);
}

void outlet_open(Outlet *outlet, bool quoted_breaks) {
    struct stat status = {0};
    fstat(STDOUT_FILENO, &status);
    *outlet = (Outlet){S_ISREG(status.st_mode), S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode),
                       quoted_breaks, 0, 0};
}

bool outlet_verdict(const Outlet *outlet, Problem *problem) {
    return outlet->error == 0 || outlet->error == EPIPE ||
           FAIL(problem, "cannot write to standard output: %s", strerror(outlet->error));
}

// The length of the whole rows in the first `most` bytes. The text begins with a row.
static size_t rows_within(const Outlet *outlet, const char *text, size_t most) {
    bool quoted = false;
    for (const char *at = text; outlet->quoted_breaks && (at = memchr(at, '"', most - (size_t)(at - text)));
         at++)
        quoted = !quoted;
    for (; most > 0 && (quoted || text[most - 1] != '\n'); most--)
        quoted ^= outlet->quoted_breaks && text[most - 1] == '"';
    return most;
}

// A pipe may be full for ever, so an interrupt cannot wait for it. But it takes up to PIPE_BUF bytes whole or
// not at all. Nothing keeps a longer row whole.
static size_t next_piece(const Outlet *outlet, const char *text, size_t length) {
    const size_t rows = outlet->is_pipe && length > PIPE_BUF ? rows_within(outlet, text, PIPE_BUF) : 0;
    return rows > 0 ? rows : length;
}

// A file is never slow to take text, so an interrupt can wait for it.
static bool send_up_to(Outlet *outlet, const char *text, size_t length) {
    for (size_t sent; outlet->error == 0 && (sent = outlet->sent) < length;) {
        const size_t piece = next_piece(outlet, text + sent, length - sent);
        sigset_t before;
        if (outlet->is_file)
            before = interrupts_hold();
        outlet->error = stream_write(STDOUT_FILENO, text + sent, piece);
        if (outlet->is_file)
            interrupts_restore(&before);
        outlet->sent = sent + piece;
    }
    return outlet->error == 0;
}

bool outlet_drain(void *context, const char *text, size_t length) {
    Outlet *outlet = context;
    const bool ok = send_up_to(outlet, text, length);
    outlet->sent = 0;
    return ok;
}

bool outlet_catch_up(Outlet *outlet, const Buffer *buffer) {
    return send_up_to(outlet, buffer->start, buffer->whole);
}

static const Buffer *_Atomic timed_buffer;

static void on_timer(int number) {
    (void)number;
    const int error = errno;
    const Buffer *buffer = timed_buffer;
    if (buffer)
        outlet_catch_up(buffer->context, buffer);
    errno = error;
}

// The timer counts the processor's time, since only a busy solver holds rows back, and so leaves alarm() to
// the caller.
void outlet_watch(const Buffer *buffer) {
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = on_timer;
    sigemptyset(&action.sa_mask);
    sigaction(SIGVTALRM, &action, NULL);
    timed_buffer = buffer;
    const struct timeval period = {0, buffer ? ROW_DELAY_MICROSECONDS : 0};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

FILE *draft_open(Draft *draft) {
    *draft = (Draft){0};
    return draft->file = memory_or_stop(open_memstream(&draft->text, &draft->length));
}

// glibc does not flag a stream that could not grow, so one more byte is put to see.
void draft_close(Draft *draft) {
    const bool whole = fputc('\0', draft->file) != EOF && !ferror(draft->file);
    memory_or_stop(fclose(draft->file) == 0 && whole ? draft->text : NULL);
}

bool draft_send(Draft *draft, Problem *problem) {
    draft_close(draft);
    const int error = stream_write(STDOUT_FILENO, draft->text, draft->length - 1);
    free(draft->text);
    return outlet_verdict(&(Outlet){.error = error}, problem);
}
