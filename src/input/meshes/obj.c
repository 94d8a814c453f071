// Wavefront OBJ. Only vertices, faces and the names of objects and groups are read.
#include "input/meshes/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Mesh *mesh;
    ARRAY(uint32_t) face;
    ARRAY(char) continued; // the lines so far that ended in a backslash
    bool in_doubt;         // that backslash is kept, since it may be the end of a name
    bool has_numbers;      // the record is a vertex or a face
    const Text *text;
    uint32_t object; // the place of its name in the mesh
    unsigned warned; // a bit for each of `unread`
} Obj;

#define FREE_FORM "free-form geometry is left out; convert it to a mesh before you export it"

// Statements that hold a part of the shape. Those from bsp on are of the format's version 2.
static const struct {
    const char *keyword, *warning;
} unread[] = {{"call", "the file that it names is left out; give that a --mesh of its own"},
              {"surf", FREE_FORM},
              {"curv", FREE_FORM},
              {"bsp", FREE_FORM},
              {"bzp", FREE_FORM},
              {"cdp", FREE_FORM},
              {"cdc", FREE_FORM}};

// fo, for "face outline", is the older word.
static bool is_face(Slice keyword) {
    return slice_is(keyword, "f") || slice_is(keyword, "fo");
}

static void warn_if_unread(Obj *obj, Slice keyword) {
    for (size_t i = 0; i < sizeof unread / sizeof *unread; i++)
        if (slice_is(keyword, unread[i].keyword) && !(obj->warned >> i & 1)) {
            obj->warned |= 1U << i;
            text_warn(obj->text, obj->text->line_number, "%s: %s", unread[i].keyword, unread[i].warning);
        }
}

// The first number of v, v/vt, v//vn or v/vt/vn. A negative one counts back from the last vertex.
static bool read_corner(Obj *obj, Slice word, Problem *problem) {
    const size_t known = obj->mesh->vertices.count;
    Slice rest = word;
    const bool backwards = scan_take(&rest, '-');
    if (!backwards)
        scan_take(&rest, '+');
    const char *digits = rest.start;
    size_t index = 0;
    for (; !slice_is_empty(rest) && *rest.start >= '0' && *rest.start <= '9'; rest.start++)
        index = index > known ? index : 10 * index + (size_t)(*rest.start - '0');
    if (rest.start == digits || (!slice_is_empty(rest) && *rest.start != '/'))
        return REFUSE(problem, "'%.*s' is not a vertex index; write it like 7, -1 or 7/2/3", SHOWN(word));
    if (index == 0 || index > known)
        return REFUSE(
            problem,
            "index '%.*s' is out of range; vertices count from 1, and %zu are given before this line",
            SHOWN(word), known);
    ARRAY_PUSH(obj->face, (uint32_t)(backwards ? known - index : index - 1));
    return true;
}

static bool read_face(Obj *obj, Slice line, Problem *problem) {
    obj->face.count = 0;
    for (Slice word = mesh_word(&line); !slice_is_empty(word); word = mesh_word(&line))
        if (!read_corner(obj, word, problem))
            return false;
    if (obj->face.count < 3)
        return REFUSE(problem, "a face needs three vertices, and this has %zu; is the file cut short?",
                      obj->face.count);
    const bool was_tangled = obj->mesh->tangled;
    if (!mesh_add_face(obj->mesh, obj->face.items, obj->face.count, problem))
        return false;
    if (obj->mesh->tangled && !was_tangled)
        text_warn(obj->text, obj->text->line_number,
                  "the sides of this face cross, so its shape is a guess; export the mesh as triangles");
    return true;
}

// A weight or a colour may follow the three coordinates.
static bool read_vertex(Obj *obj, Slice line, Problem *problem) {
    if (!mesh_read_vertex(obj->mesh, &line, problem))
        return false;
    for (Slice word = mesh_word(&line); !slice_is_empty(word); word = mesh_word(&line))
        if (slice_is(word, "v") || is_face(word))
            return REFUSE(problem, "two records share this line; put each on its own");
    return true;
}

static bool read_object(Obj *obj, Slice name, Problem *problem) {
    return mesh_begin_new_part(obj->mesh, name.start, slice_length(name), &obj->object, problem);
}

// The format's default group says nothing of a face, so the object's name holds there.
static bool read_group(Obj *obj, Slice name, Problem *problem) {
    if (!slice_is_empty(name) && !slice_is(name, "default"))
        return mesh_begin_new_part(obj->mesh, name.start, slice_length(name), &(uint32_t){0}, problem);
    mesh_begin_part(obj->mesh, obj->object);
    return true;
}

static bool read_record(Obj *obj, Slice line, Problem *problem) {
    const Slice keyword = mesh_word(&line);
    if (slice_is(keyword, "v"))
        return read_vertex(obj, line, problem);
    if (is_face(keyword))
        return read_face(obj, line, problem);
    if (slice_is(keyword, "o"))
        return read_object(obj, slice_trimmed(line), problem);
    if (slice_is(keyword, "g"))
        return read_group(obj, slice_trimmed(line), problem);
    warn_if_unread(obj, keyword);
    // Passing over "f1 2 3" would leave a hole.
    const Slice letters = {keyword.start, keyword.start + strspn(keyword.start, "vVfFoO")};
    const bool run_together = letters.end < keyword.end && strchr("+-.0123456789", *letters.end) &&
                              (slice_is(letters, "v") || is_face(letters));
    return !run_together ||
           REFUSE(problem, "'%.*s' lacks a blank after '%.*s'", SHOWN(keyword), SHOWN(letters));
}

static Slice keyword_of(Slice line) {
    scan_blanks(&line);
    return scan_until(&line, " \\");
}

// Or is empty. These are the keywords that exporters write.
static bool begins_a_record(const char *text) {
    static const char *const keywords[] = {"", "v", "vt", "vn", "o", "g", "s", "l", "usemtl", "mtllib"};
    const Slice keyword = keyword_of(slice_of(text));
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (slice_is(keyword, keywords[i]))
            return true;
    return *keyword.start == '#' || is_face(keyword);
}

// Among numbers a # begins a comment, except in 1.#INF, which is how some programs write infinity. Among
// names it does so only at the start of a word, and not in Group#1.
static Slice before_comment(const char *text, bool has_numbers) {
    const char *end = text + strcspn(text, "#");
    while (*end && end > text && (has_numbers ? end[-1] == '.' : end[-1] != ' ' && end[-1] != '\t'))
        end += 1 + strcspn(end + 1, "#");
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (Slice){text, end};
}

static bool read_continued(Obj *obj, Problem *problem) {
    obj->continued.count = 0;
    obj->in_doubt = false;
    return read_record(obj, slice_of(obj->continued.items), problem);
}

// A name or a path may end in a backslash, as in C:\parts\, and must not swallow the record below it.
static bool read_line(void *context, char *text, Problem *problem) {
    Obj *obj = context;
    if (obj->in_doubt && begins_a_record(text) && !read_continued(obj, problem))
        return false;
    if (obj->continued.count == 0) {
        const Slice keyword = keyword_of(slice_of(text));
        obj->has_numbers = slice_is(keyword, "v") || is_face(keyword);
    }
    const Slice line = before_comment(text, obj->has_numbers);
    const bool goes_on = !slice_is_empty(line) && line.end[-1] == '\\';
    if (!goes_on && obj->continued.count == 0)
        return read_record(obj, line, problem);
    if (obj->in_doubt)
        obj->continued.items[obj->continued.count - 1] = ' ';
    const Slice words = slice_trimmed((Slice){line.start, line.end - goes_on});
    if (goes_on && slice_is_empty(words))
        return true;
    const size_t total = obj->continued.count + slice_length(words) + 1;
    if (total > LINE_BYTES_MAX)
        return REFUSE(problem, "the continued line is longer than the limit of 16 MiB; break it up");
    ARRAY_RESERVE(obj->continued, total + 1);
    char *joined = obj->continued.items;
    memcpy(joined + obj->continued.count, words.start, slice_length(words));
    joined[total - 1] = ' ', joined[total] = '\0';
    obj->continued.count = total;
    obj->in_doubt = goes_on && words.end + 1 == line.end && !obj->has_numbers;
    if (obj->in_doubt)
        joined[total - 1] = '\\';
    return goes_on || read_continued(obj, problem);
}

bool obj_read(Mesh *mesh, Text *text, Problem *problem) {
    Obj obj = {.mesh = mesh, .text = text, .object = PART_UNNAMED};
    bool ok = text_read_lines(text, read_line, &obj, problem);
    if (ok && obj.continued.count > 0)
        ok = obj.in_doubt ? read_continued(&obj, problem)
                          : REFUSE(problem, "%s:%zu: the file is cut short after a backslash", text->name,
                                   text->line_number);
    free(obj.face.items);
    free(obj.continued.items);
    return ok;
}
