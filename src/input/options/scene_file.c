#include "input/options/scene_file.h"

#include "input/text/foreign.h"
#include "input/text/number.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define NOT_TEXT "this is a binary file, not text; a scene file has one option a line"

typedef struct {
    Request *request;
    bool has_option;
} SceneReader;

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

static bool read_line(void *context, char *text, Problem *problem) {
    SceneReader *reader = context;
    Slice line = slice_of(text);
    if (!strip_comment(&line, problem))
        return false;
    if (slice_is_empty(line))
        return true;
    reader->has_option = true;
    const bool dash = scan_take(&line, '-'), dashes = dash && scan_take(&line, '-');
    const Slice name = scan_until(&line, " =:([");
    const Setting *option = dash && !dashes && slice_length(name) == 1 ? setting_by_letter(*name.start)
                                                                       : setting_by_name(name, AS_OPTION);
    if (!option)
        return setting_refuse_option(name, "", problem);
    if (!(option->uses & IN_SCENE))
        return REFUSE(problem, "'%s' is not part of a scene; give --%s on the command line", option->name,
                      option->name);
    scan_blanks(&line);
    if (scan_take(&line, '=') || scan_take(&line, ':'))
        scan_blanks(&line);
    if (option->form && slice_is_empty(line))
        return REFUSE(problem, "%s needs a value: %s", option->name, option->form);
    return request_set(reader->request, option, line, problem) || LOCATE(problem, "%s", option->name);
}

bool scene_file_read(FILE *file, const char *name, Request *request, Problem *problem) {
    Text text;
    text_open(&text, file, name, request->warns);
    request->launch.source++;
    SceneReader reader = {request, false};
    const char *foreign = foreign_format(&text);
    const bool ok = text_is_binary(&text) ? REFUSE(problem, "%s:1: " NOT_TEXT, name)
                                          : text_read_lines(&text, read_line, &reader, problem);
    if (ok && !reader.has_option)
        text_warn(&text, 0, "the scene file is empty, or has only comments");
    text_close(&text);
    return ok ||
           (foreign &&
            REFUSE(problem,
                   "%s is %s, not a scene file; that has one option a line, and --mesh takes OBJ or STL",
                   name, foreign));
}

// A number or an attribute that the shell has split off an option's value.
static bool is_stray_value(const char *path) {
    Slice text = slice_of(path);
    Problem ignored;
    return strchr(path, '=') || number_parse(scan_until(&text, ",:"), &(real){0}, &ignored);
}

// A pipe or a redirection has no folder for a mesh's path to start from.
static bool has_folder(FILE *file, const char *path) {
    struct stat status;
    return strcmp(path, "/dev/stdin") != 0 && fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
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
    request->file = has_folder(file, path) ? path : NULL;
    const bool ok = scene_file_read(file, path, request, problem);
    request->file = NULL;
    fclose(file);
    return ok;
}
