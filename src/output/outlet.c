#include "output/outlet.h"

#include "base/memory.h"
#include "base/stream.h"
#include "base/thread.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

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

static void write_all(Outlet *outlet, const char *text, size_t length) {
    if (outlet->error == 0)
        outlet->error = stream_write(STDOUT_FILENO, text, length);
}

// A file is never slow to take text, so an interrupt can wait for it.
static void write_to_file(Outlet *outlet, const char *text, size_t length) {
    const sigset_t before = interrupts_hold();
    write_all(outlet, text, length);
    interrupts_restore(&before);
}

static bool ends_in_quotes(const char *text, const char *end) {
    bool inside = false;
    for (; (text = memchr(text, '"', (size_t)(end - text))); text++)
        inside = !inside;
    return inside;
}

// The length of the whole rows in the first `most` bytes. The text begins with a row.
static size_t rows_within(const Outlet *outlet, const char *text, size_t most) {
    bool quoted = outlet->quoted_breaks && ends_in_quotes(text, text + most);
    for (; most > 0 && (quoted || text[most - 1] != '\n'); most--)
        quoted ^= outlet->quoted_breaks && text[most - 1] == '"';
    return most;
}

// A pipe may be full for ever, so an interrupt cannot wait. But it takes up to PIPE_BUF bytes whole or not at
// all. Nothing keeps a longer row whole.
static void write_to_pipe(Outlet *outlet, const char *text, size_t length) {
    for (size_t piece; length > PIPE_BUF && (piece = rows_within(outlet, text, PIPE_BUF)) > 0;
         text += piece, length -= piece)
        write_all(outlet, text, piece);
    write_all(outlet, text, length);
}

static void send_up_to(Outlet *outlet, const char *text, size_t length) {
    const size_t sent = outlet->sent;
    if (length <= sent)
        return;
    (outlet->is_file   ? write_to_file
     : outlet->is_pipe ? write_to_pipe
                       : write_all)(outlet, text + sent, length - sent);
    outlet->sent = length;
}

bool outlet_drain(void *context, const char *text, size_t length) {
    Outlet *outlet = context;
    send_up_to(outlet, text, length);
    outlet->sent = 0;
    return outlet->error == 0;
}

bool outlet_catch_up(Outlet *outlet, const Buffer *buffer) {
    send_up_to(outlet, buffer->start, buffer->whole);
    return outlet->error == 0;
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

// It counts the processor's time, since only a busy solver holds rows back, and so leaves alarm() to the
// caller.
static void set_timer(int microseconds) {
    const struct timeval period = {0, microseconds};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

void outlet_start_timer(const Buffer *buffer) {
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = on_timer;
    sigemptyset(&action.sa_mask);
    sigaction(SIGVTALRM, &action, NULL);
    timed_buffer = buffer;
    set_timer(ROW_DELAY_MICROSECONDS);
}

void outlet_stop_timer(void) {
    set_timer(0);
    timed_buffer = NULL;
}

FILE *draft_open(Draft *draft) {
    *draft = (Draft){0};
    return draft->file = memory_or_stop(open_memstream(&draft->text, &draft->length));
}

// Returns an error number. glibc does not flag a stream that could not grow, so one more byte is put to see.
static int draft_write(Draft *draft, int descriptor) {
    const bool whole = fputc('\0', draft->file) != EOF && !ferror(draft->file);
    char *text = memory_or_stop(fclose(draft->file) == 0 && whole ? draft->text : NULL);
    const int error = stream_write(descriptor, text, draft->length - 1);
    free(text);
    return error;
}

bool draft_send(Draft *draft, Problem *problem) {
    return outlet_verdict(&(Outlet){.error = draft_write(draft, STDOUT_FILENO)}, problem);
}

void draft_say(Draft *draft) {
    draft_write(draft, STDERR_FILENO);
}
