#include "bench/measure.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

extern char **environ;

enum { COMMAND_MAX = 1024, WORDS_MAX = 64 };

static double seconds_of(char **words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status;
    const double start = seconds_now();
    if (!*words || posix_spawnp(&child, *words, &actions, NULL, words, environ) != 0 ||
        waitpid(child, &status, 0) < 0 || status != 0) {
        fputs("bench: a command failed\n", stderr);
        exit(1);
    }
    const double seconds = seconds_now() - start;
    posix_spawn_file_actions_destroy(&actions);
    return seconds;
}

double best_seconds(int runs, const char *format, ...) {
    char command[COMMAND_MAX], *words[WORDS_MAX] = {0}, *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    for (int i = 0; i + 1 < WORDS_MAX && (words[i] = strtok_r(i ? NULL : command, " ", &rest));)
        i++;
    double best = INFINITY;
    for (int run = 0; run < runs; run++)
        best = fmin(best, seconds_of(words));
    return best;
}

// The system keeps the greatest memory of all a process's children, so a new process starts this one.
Usage usage_of(const char *command) {
    Usage usage = {NAN, NAN};
    int ends[2];
    if (pipe(ends) != 0)
        return usage;
    if (fork() == 0) {
        struct rusage children;
        usage.seconds = best_seconds(1, "%s", command);
        getrusage(RUSAGE_CHILDREN, &children);
        usage.megabytes = (double)children.ru_maxrss / 1024;
        _exit(write(ends[1], &usage, sizeof usage) < 0);
    }
    close(ends[1]);
    if (wait(NULL) < 0 || read(ends[0], &usage, sizeof usage) != sizeof usage)
        exit(1);
    close(ends[0]);
    return usage;
}

Printed numbers_printed(const char *format, ...) {
    char command[COMMAND_MAX] = "exec 2>/dev/null; ", line[COMMAND_MAX] = "", *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + strlen(command), sizeof command - strlen(command), format, arguments);
    va_end(arguments);
    FILE *output = popen(command, "r");
    while (output && fgets(line, sizeof line, output))
        continue;
    const bool ran = output && pclose(output) == 0;
    Printed printed;
    for (size_t i = 0; i < sizeof printed.at / sizeof *printed.at; i++) {
        const char *word = strtok_r(i ? NULL : line, " ,\n", &rest);
        printed.at[i] = ran && word ? strtod(word, NULL) : NAN;
    }
    return printed;
}
