#include "input/command.h"

#include "input/lines.h"
#include "input/script.h"

#include <errno.h>
#include <getopt.h>

static const Setting *option_by_letter(int letter) {
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->letter && setting->letter == letter)
            return setting;
    return NULL;
}

// `dashes` go before the names in the message.
static bool refuse_option(Slice name, const char *dashes, Problem *problem) {
    const char *meant = setting_suggest(name, AS_OPTION);
    if (meant)
        return REFUSE(problem, "unknown option '%s%.*s'; did you mean '%s%s'?", dashes, SHOWN(name), dashes,
                      meant);
    return REFUSE(problem, "unknown option '%s%.*s'; 'bounce --help' lists them", dashes, SHOWN(name));
}

// Scene files.

#define NOT_TEXT "this is a binary file, not text; a scene file has one option a line"

// A comment begins with a # that is first on the line or after a blank, and outside quotes.
static bool strip_comment(Slice *line, Problem *problem) {
    bool quoted = false;
    uint32_t before = ' ';
    for (Slice rest = *line; !slice_is_empty(rest);) {
        const char *at = rest.start;
        const uint32_t code = scan_next(&rest);
        if (code == '#' && before == ' ' && !quoted) {
            line->end = at;
            break;
        }
        if (code < ' ' || code == 0x7f)
            return REFUSE(problem, NOT_TEXT);
        quoted ^= code == '"';
        before = code;
    }
    *line = slice_trimmed(*line);
    return true;
}

typedef struct {
    Request *request;
    Text text;
    bool has_folder;
    size_t first_line; // of the statement that is being read
    ARRAY(char) path;  // the lines so far of a path that has several
} SceneFile;

// True of the first line of a path whose quoted data goes on in the next, as drawing programs break it.
static bool opens_path(Slice line) {
    scan_span(&line, " -");
    if (!slice_is(scan_name(&line), "path"))
        return false;
    scan_span(&line, " =:");
    return scan_take(&line, '"') && scan_until(&line, "\"").end == line.end;
}

static bool read_line(void *context, char *text, Problem *problem) {
    SceneFile *file = context;
    Slice line = slice_of(text);
    if (file->path.count == 0)
        file->first_line = file->text.line_number;
    if (file->path.count > 0 || opens_path(line)) {
        const bool is_last = file->path.count > 0 && strchr(text, '"');
        ARRAY_APPEND(file->path, file->text.line);
        ARRAY_PUSH(file->path, is_last ? '\0' : ' ');
        if (!is_last)
            return true;
        line = slice_of(file->path.items);
        file->path.count = 0;
    }
    if (!strip_comment(&line, problem))
        return false;
    if (slice_is_empty(line))
        return true;
    const bool dash = scan_take(&line, '-'), dashes = dash && scan_take(&line, '-');
    const Slice name = scan_until(&line, " =:([");
    const Setting *option = dash && !dashes && slice_length(name) == 1 ? option_by_letter(*name.start)
                                                                       : setting_by_name(name, AS_OPTION);
    if (!option)
        return refuse_option(name, "", problem);
    if (!(option->uses & IN_SCENE))
        return REFUSE(problem, "'%s' is not part of a scene; give --%s on the command line", option->name,
                      option->name);
    scan_blanks(&line);
    if (scan_take(&line, '=') || scan_take(&line, ':'))
        scan_blanks(&line);
    if (option->form && slice_is_empty(line))
        return REFUSE(problem, "%s needs a value: %s", option->name, option->form);
    const Statement statement = {option, .file = file->text.name, file->first_line,
                                 .has_folder = file->has_folder};
    return script_add(file->request, statement, line, problem);
}

bool scene_file_read(FILE *file, const char *name, Request *request, Problem *problem) {
    SceneFile scene = {.request = request};
    Text *text = &scene.text;
    text_open(text, file, name, request->warns);
    scene.has_folder = text->size >= 0 && file != stdin && strcmp(name, "/dev/stdin") != 0;
    request->launch.rank++;
    const size_t statements_before = request->script.count;
    bool ok = text->is_binary ? REFUSE(problem, "%s:1: " NOT_TEXT, name)
                              : text_read_lines(text, read_line, &scene, problem);
    if (ok && scene.path.count > 0)
        ok = REFUSE(problem, "%s:%zu: path: a closing double quote is missing", name, scene.first_line);
    free(scene.path.items);
    if (ok && request->script.count == statements_before)
        text_warn(text, 0, "the scene file is empty, or has only comments");
    if (!ok && text->foreign)
        problem_set(problem, STATUS_WRONG, "%s is %s, not a scene file; %s", name, text->foreign,
                    text->recipe ? text->recipe : "that has one option a line, and --mesh takes OBJ or STL");
    text_close(text);
    return ok;
}

// A number or an attribute that the shell has split off an option's value.
static bool is_stray_value(const char *path) {
    Slice text = slice_of(path);
    return strchr(path, '=') || number_parse(scan_until(&text, ",:"), &(real){0}, &(Problem){0});
}

bool scene_file_load(const char *path, Request *request, Problem *problem) {
    if (strcmp(path, "-") == 0) {
        request->has_read_input = true;
        return scene_file_read(stdin, text_name(path), request, problem);
    }
    if (has_extension(path, ".obj") || has_extension(path, ".stl"))
        return REFUSE(problem, "%s is a mesh, not a scene file; write --mesh before it", path);
    FILE *file = fopen(path, "rb");
    const int error = errno;
    if (!file && error == ENOENT && is_stray_value(path))
        return REFUSE(
            problem,
            "'%s' is not a file; an option's value is one word, joined by commas and colons, as in --bar 3,0:45:2:name=paddle",
            path);
    if (!file)
        return CANNOT_OPEN(problem, path, error);
    const bool ok = scene_file_read(file, path, request, problem);
    fclose(file);
    return ok;
}

// The command line.

// An option as it was typed. An operand is a value of --file.
typedef struct {
    const Setting *option;
    const char *value;
} Call;

typedef ARRAY(Call) Calls;

// Adds the options to both lists, as getopt_long wants them.
static void list_options(struct option *names, char *letters) {
    for (const Setting *option = settings; option->name; option++) {
        if (option->uses & AS_OPTION)
            *names++ = (struct option){option->name, option->form ? required_argument : no_argument, NULL, 0};
        if (option->letter)
            *letters++ = option->letter;
        if (option->letter && option->form)
            *letters++ = ':';
    }
}

// Reads the option that begins with this word. getopt_long also takes abbreviations, which a new option could
// make ambiguous, so they are refused.
static bool read_option(int code, const char *word, Call *call, Problem *problem) {
    const bool is_long = word[1] == '-', complaint = code == '?' || code == ':';
    const char *start = word + 1 + is_long;
    const Slice name = {start, start + strcspn(start, "=")};
    const Setting *named = setting_by_name(name, AS_OPTION);
    const Setting *option = is_long ? named : option_by_letter(complaint ? optopt : code);
    if (named && !is_long)
        return REFUSE(problem, "'%.60s' needs two dashes: --%s", word, named->name);
    if (!option && !is_long)
        return REFUSE(problem, "unknown option '%.60s'; %s", word,
                      strchr("0123456789.", word[1]) ? "join a vector's numbers with commas, as in 1,-2"
                                                     : "'bounce --help' lists them");
    if (!option || (is_long && strncmp(start, option->name, strlen(option->name)) != 0))
        return refuse_option(name, "--", problem);
    if (option->form && (complaint || strncmp(optarg, "--", 2) == 0))
        return REFUSE(problem, "--%s needs a value: %s", option->name, option->form);
    *call = (Call){option, option->form ? optarg : ""};
    return !complaint || REFUSE(problem, "--%s takes no value", option->name);
}

// Operands are taken here, since C libraries differ on options that follow a lone "-".
static bool list_calls(int argc, char **argv, Calls *calls, Problem *problem) {
    struct option names[SETTINGS_MAX] = {0};
    char letters[2 * SETTINGS_MAX + 3] = "+:"; // keep the order, and leave the messages to us
    list_options(names, letters + strlen(letters));
    for (bool only_files = false; optind < argc;) {
        const char *word = argv[optind];
        Call call = {option_by_letter('f'), word};
        if (!only_files && strcmp(word, "--") == 0) {
            only_files = true;
            optind++;
            continue;
        }
        if (only_files || word[0] != '-' || word[1] == '\0')
            optind++;
        else if (!read_option(getopt_long(argc, argv, letters, names, NULL), word, &call, problem))
            return false;
        ARRAY_PUSH(*calls, call);
    }
    return true;
}

static bool apply_calls(const Calls *calls, Request *request, Problem *problem) {
    ARRAY_EACH(const Call, call, *calls) {
        if (call->option->flags & STANDS_ALONE)
            return request_set(request, call->option, slice_of(""), problem);
        request->aims |= call->option->type == TYPE_AIM; // which changes what --bounces may be
        request->framing.window_is_typed |= call->option->place == offsetof(Request, framing.window);
    }
    ARRAY_EACH(const Call, call, *calls)
        if (call->option->type == TYPE_FILE && !scene_file_load(call->value, request, problem))
            return false;
    request->launch.rank++;
    ARRAY_EACH(const Call, call, *calls)
        if (call->option->type != TYPE_FILE && !script_add(request, (Statement){.option = call->option},
                                                           slice_trimmed(slice_of(call->value)), problem))
            return false;
    return script_read(request, problem);
}

bool command_read(int argc, char **argv, Request *request, Problem *problem) {
    Calls calls = {0};
    request->warns = true;
    const bool ok = list_calls(argc, argv, &calls, problem) && apply_calls(&calls, request, problem);
    free(calls.items);
    return ok;
}
