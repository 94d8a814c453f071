#include "harness/shell.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/bounce-test-XXXXXX";
static Outcome outcome;

void scratch_enter(void) {
    static char root[PATH_MAX], path[2 * PATH_MAX];
    cr_assert(getenv("BOUNCE"), "set BOUNCE to the program's absolute path, as 'make test' does");
    cr_assert(getcwd(root, sizeof root) && mkdtemp(folder) && chdir(folder) == 0);
    snprintf(path, sizeof path, "%s:%s", folder, getenv("PATH"));
    setenv("PATH", path, 1);
    setenv("PROJECT", root, 1);
    shell_prints("ln -s \"$BOUNCE\" bounce && ln -s \"$PROJECT/man\" man", "");
}

void scratch_leave(void) {
    char command[64];
    snprintf(command, sizeof command, "rm -rf %s", folder);
    cr_expect(system(command) == 0);
}

void write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", name);
}

char *read_file(const char *name) {
    FILE *file = fopen(name, "rb");
    cr_assert(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", name);
    const size_t size = (size_t)ftell(file);
    char *text = calloc(size + 1, 1);
    rewind(file);
    cr_assert(text && fread(text, 1, size, file) == size);
    fclose(file);
    return text;
}

const Outcome *shell(const char *command) {
    write_file(".command", command, strlen(command));
    const int status = system("bash .command </dev/null >.out 2>.err");
    free(outcome.out);
    free(outcome.err);
    outcome = (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".out"), read_file(".err")};
    return &outcome;
}

void shell_prints(const char *command, const char *want) {
    shell(command);
    cr_assert(outcome.status == 0 && !*outcome.err, "%s\nended with %d: %s", command, outcome.status,
              outcome.err);
    cr_assert(strcmp(outcome.out, want) == 0, "%s\nprinted:\n%.2000s\nbut should print:\n%.2000s", command,
              outcome.out, want);
}

void shell_refuses(const char *command, int status, const char *word, const char *other_word) {
    if (strstr(command, "/dev/full") && access("/dev/full", W_OK) != 0) // macOS has none
        return;
    shell(command);
    cr_assert(outcome.status == status && !*outcome.out, "%s\nended with %d and printed: %.200s", command,
              outcome.status, outcome.out);
    HOLDS(outcome.err, word);
    HOLDS(outcome.err, other_word);
}
