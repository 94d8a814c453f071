#include "input/options/command.h"

#include "input/options/option_value.h"
#include "input/options/scene_file.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

// What getopt_long returns for the first option of the table.
enum { FIRST_LONG = 256 };

typedef struct {
    const Option *option;
    const char *value;
} Call;

typedef ARRAY(Call) Calls;

// The table, as getopt_long wants it.
typedef struct {
    struct option names[OPTIONS_MAX];
    char letters[2 * OPTIONS_MAX + 3];
} Grammar;

static void grammar_build(Grammar *grammar) {
    *grammar = (Grammar){.letters = "+:"}; // keep the order, and leave the messages to us
    size_t length = 2;
    for (int i = 0; options[i].name; i++) {
        grammar->names[i] = (struct option){
            options[i].name, options[i].value ? required_argument : no_argument, NULL, FIRST_LONG + i};
        if (options[i].letter)
            grammar->letters[length++] = options[i].letter;
        if (options[i].letter && options[i].value)
            grammar->letters[length++] = ':';
    }
}

// getopt_long also takes abbreviations, which a new option could make ambiguous.
static const Option *identify(int code, const char *word, Problem *problem) {
    const bool is_long = word[1] == '-', complaint = code == '?' || code == ':';
    const char *start = word + 1 + is_long;
    const Slice name = {start, start + strcspn(start, "=")};
    const Option *option = is_long ? option_by_name(name) : option_by_letter(complaint ? optopt : code);
    const Option *one_dash_short = is_long || slice_length(name) < 2 ? NULL : option_by_name(name);
    if (one_dash_short)
        problem_set(problem, STATUS_WRONG, "'%.60s' needs two dashes: --%s", word, one_dash_short->name);
    else if (!option && !is_long)
        problem_set(problem, STATUS_WRONG, "unknown option '%.60s'; %s", word,
                    strchr("0123456789.", word[1]) ? "join a vector's numbers with commas, as in 1,-2"
                                                   : "'bounce --help' lists them");
    else if (!option || (is_long && strncmp(start, option->name, strlen(option->name)) != 0))
        option_refuse_unknown(name, "--", problem);
    else if (option->value && (complaint || strncmp(optarg, "--", 2) == 0))
        problem_set(problem, STATUS_WRONG, "--%s needs a value: %s", option->name, option->value);
    else if (complaint)
        problem_set(problem, STATUS_WRONG, "--%s takes no value", option->name);
    else
        return option;
    return NULL;
}

// Operands are taken here, since C libraries differ on options that follow a lone "-".
static bool list_calls(int argc, char **argv, Calls *calls, Problem *problem) {
    Grammar grammar;
    grammar_build(&grammar);
    for (bool only_files = false; optind < argc;) {
        const char *word = argv[optind];
        Call call = {option_by_letter('f'), word};
        if (!only_files && strcmp(word, "--") == 0) {
            only_files = true;
            optind++;
            continue;
        }
        if (only_files || word[0] != '-' || word[1] == '\0') {
            optind++;
        } else {
            call.option =
                identify(getopt_long(argc, argv, grammar.letters, grammar.names, NULL), word, problem);
            if (!call.option)
                return false;
            call.value = call.option->value ? optarg : "";
        }
        ARRAY_PUSH(*calls, call);
    }
    return true;
}

static bool apply_calls(const Calls *calls, Request *request, Problem *problem) {
    const Call *items = calls->items;
    for (size_t i = 0; i < calls->count; i++)
        if (items[i].option->group == GROUP_OTHER &&
            items[i].option->effect == SET_ACTION) // --help, --version
            return option_apply(items[i].option, slice_of(""), request, problem);
    for (size_t i = 0; i < calls->count; i++)
        request->aims |= items[i].option->effect == SET_AIM; // which changes what --bounces may be
    for (size_t i = 0; i < calls->count; i++)
        if (items[i].option->effect == READ_FILE && !scene_file_load(items[i].value, request, problem))
            return false;
    for (size_t i = 0; i < calls->count; i++)
        request->framing.window_is_typed |= items[i].option->effect == SET_WINDOW;
    request->launch.precedence++;
    for (size_t i = 0; i < calls->count; i++)
        if (!option_apply(items[i].option, slice_trimmed(slice_of(items[i].value)), request, problem))
            return LOCATE(problem, "--%s", items[i].option->name);
    return request_finish(request, problem);
}

bool command_read(int argc, char **argv, Request *request, Problem *problem) {
    Calls calls = {0};
    request->warnings = stderr;
    const bool ok = list_calls(argc, argv, &calls, problem) && apply_calls(&calls, request, problem);
    free(calls.items);
    return ok;
}
