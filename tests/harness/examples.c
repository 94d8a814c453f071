#include "harness/examples.h"

#include "harness/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUAD_NAME "bounce-quad "

typedef struct {
    char command[1024], output[2048];
    int count;
} Example;

static void finish(Example *example) {
    char *command = example->command;
    const bool is_for_quad = strncmp(command, QUAD_NAME, strlen(QUAD_NAME)) == 0;
    if (is_for_quad) // the harness calls either build `bounce`
        memset(command + strlen("bounce"), ' ', strlen("-quad"));
    if (*command && is_for_quad == BY_WIDTH(false, true)) {
        shell_prints(command, example->output);
        example->count++;
    }
    *example->command = *example->output = '\0';
}

static void append_line(char *text, size_t size, const char *line) {
    const size_t length = strlen(text);
    snprintf(text + length, size - length, "%s\n", line);
}

static bool is_in_quotes(const char *command) {
    char open = '\0';
    for (; *command; command++)
        if (open ? *command == open : *command == '\'' || *command == '"')
            open = (char)(open ? '\0' : *command);
    return open;
}

int run_examples(const char *source) {
    char *text = strdup(shell(source)->out), *rest;
    Example example = {0};
    bool continued = false;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const bool prompt = strncmp(line, "$ ", 2) == 0;
        if (prompt || strcmp(line, "```") == 0 || strcmp(line, ".Ed") == 0)
            finish(&example);
        if (prompt || continued)
            append_line(example.command, sizeof example.command, prompt ? line + 2 : line);
        else if (*example.command)
            append_line(example.output, sizeof example.output, line);
        continued =
            (prompt || continued) && (strchr("\\|", line[strlen(line) - 1]) || is_in_quotes(example.command));
    }
    free(text);
    return example.count;
}
