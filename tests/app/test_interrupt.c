// Each test waits for a state of the output, never for a time, and then sends its signal.
#include "harness/shell.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(interrupt, .init = scratch_enter, .fini = scratch_leave);

#define ENDLESS "--box 0,0:2,2 --pos 1,1 --vel 1,2 -t inf --no-header "

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

// Every row ends with a mark, which in the last command follows a line break in a label.
static const struct {
    const char *arguments, *row_end;
} floods[] = {
    {ENDLESS "-c t,x,y,shot", ",1\n"},
    {ENDLESS "--format jsonl", "}\n"},
    {ENDLESS "-c t,x,y,shot --sweep vx:1:2:3 -j 2", ",1\n"},
    {"-c x,y,sweep_vy --sweep x:0:1:1e9 --sweep vy:7:7:1 --last --no-header -j 2", ",7\n"},
    {ENDLESS "-c t,shot --shots labels.csv", "\nand a long second line\"\n"},
};

static void write_labels(void) {
    const char table[] = "shot,x\n\"a \"\"first\"\"\nand a long second line\",1\n";
    write_file("labels.csv", table, strlen(table));
}

// The limit ends it if the test does not.
static pid_t start(const char *arguments, int out) {
    char command[256];
    snprintf(command, sizeof command, "ulimit -t 20; exec bounce %s", arguments);
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child > 0)
        return child;
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        signal(interrupts[i], SIG_DFL);
    dup2(out, STDOUT_FILENO);
    execlp("bash", "bash", "-c", command, (char *)NULL);
    _exit(127);
}

static void pause_while_it_runs(pid_t child) {
    cr_assert_eq(waitpid(child, NULL, WNOHANG), 0, "it ended without the output that was awaited");
    poll(NULL, 0, 1);
}

static void await_bytes(pid_t child, int file, size_t size) {
    for (struct stat status; fstat(file, &status) == 0 && (size_t)status.st_size < size;)
        pause_while_it_runs(child);
}

static void dies_of(pid_t child, int number) {
    int status;
    cr_assert(kill(child, number) == 0 && waitpid(child, &status, 0) == child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == number, "status %#x for signal %d", status, number);
}

static int new_file(void) {
    return open("rows", O_WRONLY | O_CREAT | O_TRUNC, 0600);
}

static void ends_with(const char *text, const char *end) {
    cr_assert_gt(strlen(text), strlen(end));
    cr_assert_str_eq(text + strlen(text) - strlen(end), end);
}

Test(interrupt, leaves_whole_rows_in_a_file) {
    write_labels();
    for (size_t i = 0; i < COUNT_OF(floods) * COUNT_OF(interrupts); i++) {
        const int file = new_file();
        const pid_t child = start(floods[i / COUNT_OF(interrupts)].arguments, file);
        await_bytes(child, file, 100000);
        dies_of(child, interrupts[i % COUNT_OF(interrupts)]);
        close(file);
        char *text = read_file("rows");
        ends_with(text, floods[i / COUNT_OF(interrupts)].row_end);
        free(text);
    }
}

Test(interrupt, does_not_wait_for_a_full_pipe_and_leaves_whole_rows_in_it) {
    static char text[2 << 20];
    write_labels();
    for (size_t i = 0; i < COUNT_OF(floods); i++) {
        int ends[2];
        cr_assert_eq(pipe(ends), 0);
        const pid_t child = start(floods[i].arguments, ends[1]);
        while (poll(&(struct pollfd){ends[1], POLLOUT, 0}, 1, 0) > 0)
            pause_while_it_runs(child);
        dies_of(child, interrupts[i % COUNT_OF(interrupts)]);
        close(ends[1]);
        FILE *left = fdopen(ends[0], "r");
        text[fread(text, 1, sizeof text - 1, left)] = '\0';
        fclose(left);
        ends_with(text, floods[i].row_end);
    }
}

// The second sample is 10^12 bounces away.
#define SILENT ENDLESS "--samples --dt 1e12 -c t,vx "

Test(interrupt, rows_arrive_while_the_solver_is_busy_and_silent) {
    const char *const runs[] = {SILENT, SILENT "--sweep vx:1:2:9 -j 1", SILENT "--sweep vx:1:2:9 -j 3"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const int file = new_file();
        const pid_t child = start(runs[i], file);
        await_bytes(child, file, 1);
        dies_of(child, interrupts[i]);
        close(file);
        shell_prints("cat rows", "0,1\n");
    }
}

// Some are written ahead of their buffer, and the rest with it.
Test(interrupt, rows_of_a_slow_run_come_once_and_in_order) {
    shell_prints("run='bounce " ENDLESS "--samples --dt 200 -t 1e6 -c t,x,y,vx,vy,energy'\n"
                 "seq 0 200 1000000 >times; $run | cut -d, -f1 | cmp - times\n"
                 "$run --sweep vx:1:1:2 -j 2 | cut -d, -f1 | cmp - <(cat times times)",
                 "");
}
