// Standard streams with O_NONBLOCK. Each run must give what it gives with files.
#include "harness/shell.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(streams, .init = scratch_enter, .fini = scratch_leave);

// A head start, in which a program that does not wait has failed. A right one passes however slow it is.
enum { HEAD_START_MILLISECONDS = 150 };

// With one end of the pipe, which does not block, as this descriptor.
static pid_t start(const char *command, const int ends[2], int descriptor) {
    const int own = descriptor != STDIN_FILENO;
    cr_assert_eq(fcntl(ends[own], F_SETFL, O_NONBLOCK), 0);
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0) {
        dup2(ends[own], descriptor);
        close(ends[!own]);
        execlp("bash", "bash", "-c", command, (char *)NULL);
        _exit(127);
    }
    poll(NULL, 0, HEAD_START_MILLISECONDS);
    cr_assert(fcntl(ends[own], F_GETFL) & O_NONBLOCK, "the flag is the caller's too");
    close(ends[own]);
    return child;
}

static int status_of(pid_t child) {
    int status;
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void gets_through_a_full_pipe(const char *command) {
    static char text[1 << 20];
    const Outcome *want = shell(command);
    int ends[2];
    size_t filling = 0;
    cr_assert(*want->out && pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    while (write(ends[1], "-", 1) == 1)
        filling++;
    const pid_t child = start(command, ends, STDOUT_FILENO);
    FILE *pipe_end = fdopen(ends[0], "r");
    cr_assert_eq(fread(text, 1, filling, pipe_end), filling);
    text[fread(text, 1, sizeof text - 1, pipe_end)] = '\0';
    fclose(pipe_end);
    cr_assert_eq(status_of(child), want->status, "%s", command);
    cr_assert(strcmp(text, want->out) == 0, "%s", command);
}

Test(streams, every_kind_of_output_waits) {
    const char *const commands[] = {
        "bounce --vel 1,0 --dt 1e-3",
        "bounce --sweep x:0:1:9000 --last -j 2",
        "bounce --speed 1 --aim 3,4",
        "bounce man/examples/stadium.scene --format svg",
        "bounce --vel 1,0 --plot t,x",
        "bounce --bounds -9,-9:9,9 --random-bars 3000 --print-scene",
        "bounce --help",
        "bounce --version",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        gets_through_a_full_pipe(commands[i]);
}

Test(streams, every_kind_of_message_waits) {
    const char *const commands[] = {
        "bounce 2>&1",
        "bounce --nothing 2>&1",
        "bounce --wind 1,0 2>&1",
        "echo x,Date | bounce --shots - 2>&1",
        "bounce --plane 0,1 -r 2 --sweep x:0:1:2000 2>&1 >/dev/null",
        "bounce --window 5,5:6,6 --format svg 2>&1",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        gets_through_a_full_pipe(commands[i]);
}

Test(streams, input_is_waited_for) {
    const char *const cases[][2] = {{"bounce - --last -c x >got", "pos 7,0\n"},
                                    {"bounce --shots - --last -c x >got", "x\n7\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int ends[2];
        cr_assert_eq(pipe(ends), 0);
        const pid_t child = start(cases[i][0], ends, STDIN_FILENO);
        cr_assert_gt(write(ends[1], cases[i][1], strlen(cases[i][1])), 0);
        close(ends[1]);
        cr_assert_eq(status_of(child), 0);
        shell_prints("cat got", "x\n7\n");
    }
}
