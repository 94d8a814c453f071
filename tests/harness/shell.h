// Runs the real command, in a scratch folder of the test's own.
#ifndef HARNESS_SHELL_H
#define HARNESS_SHELL_H

#include "harness/check.h"

// For a suite's .init and .fini. In the folder, `bounce` is on the PATH, ./bounce and ./man are links,
// and $PROJECT is the project's root.
void scratch_enter(void);
void scratch_leave(void);

// Valid until the next command.
typedef struct {
    int status;
    char *out, *err;
} Outcome;

const Outcome *shell(const char *command);

// The command succeeds, prints exactly this and nothing on standard error.
void shell_prints(const char *command, const char *want);

// The command ends with this status, prints nothing, and its message holds each of the words.
void shell_refuses(const char *command, int status, const char *word, const char *other_word);

void write_file(const char *name, const void *bytes, size_t size);

// The caller frees it.
char *read_file(const char *name);

#endif
