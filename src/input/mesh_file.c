#include "input/mesh_file.h"

#include "input/scan.h"

#include <errno.h>
#include <inttypes.h>

// The next word of a line, which is empty at the end.
static Slice next_word(Slice *line) {
    scan_blanks(line);
    return scan_until(line, " ");
}

// Steps past three numbers, and adds them as a vertex.
static bool read_vertex(Mesh *mesh, Slice *line, Problem *problem) {
    real value[3];
    for (int axis = 0; axis < 3; axis++) {
        Slice word = next_word(line);
        if (slice_is_empty(word))
            return REFUSE(problem, "a vertex needs three numbers, and this has %d; is the file cut short?",
                          axis);
        if (memchr(word.start, ',', slice_length(word)))
            return REFUSE(
                problem, "'%.*s' has a comma; divide numbers by blanks, and write a decimal comma as a point",
                SHOWN(word));
        if (!number_parse(word, &value[axis], problem))
            return false;
    }
    return mesh_add_vertex(mesh, (Vec3){value[0], value[1], value[2]}, problem);
}

// Gives the place of the name in the mesh.
static bool begin_part(Mesh *mesh, Slice words, uint32_t *place, Problem *problem) {
    const Slice name = slice_trimmed(words);
    return mesh_begin_new_part(mesh, name.start, slice_length(name), place, problem);
}

// Wavefront OBJ. Only vertices, faces and the names of objects and groups are read.

typedef struct {
    Mesh *mesh;
    ARRAY(uint32_t) face;
    ARRAY(char) continued; // the lines so far that ended in a backslash
    bool in_doubt;         // the last backslash is kept, since it may be the end of a name
    bool has_numbers;      // the record is a vertex or a face
    const Text *text;
    uint32_t object; // the place of its name in the mesh
    unsigned warned; // a bit for each of `unread`
} Obj;

// Statements that hold a part of the shape. Those from bsp on are of the format's version 2.
static const char *const unread[] = {"call", "surf", "curv", "bsp", "bzp", "cdp", "cdc"};

// fo, for "face outline", is the older word.
static bool is_face(Slice keyword) {
    return slice_is(keyword, "f") || slice_is(keyword, "fo");
}

static void warn_if_unread(Obj *obj, Slice keyword) {
    for (size_t i = 0; i < sizeof unread / sizeof *unread; i++)
        if (slice_is(keyword, unread[i]) && !(obj->warned >> i & 1)) {
            obj->warned |= 1U << i;
            text_warn(obj->text, obj->text->line_number, "%s: %s", unread[i],
                      slice_is(keyword, "call")
                          ? "the file that it names is left out; give that a --mesh of its own"
                          : "free-form geometry is left out; convert it to a mesh before you export it");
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
    for (Slice word = next_word(&line); !slice_is_empty(word); word = next_word(&line))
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
static bool read_obj_vertex(Obj *obj, Slice line, Problem *problem) {
    if (!read_vertex(obj->mesh, &line, problem))
        return false;
    for (Slice word = next_word(&line); !slice_is_empty(word); word = next_word(&line))
        if (slice_is(word, "v") || is_face(word))
            return REFUSE(problem, "two records share this line; put each on its own");
    return true;
}

static bool read_record(Obj *obj, Slice line, Problem *problem) {
    const Slice keyword = next_word(&line);
    if (slice_is(keyword, "v"))
        return read_obj_vertex(obj, line, problem);
    if (is_face(keyword))
        return read_face(obj, line, problem);
    if (slice_is(keyword, "o"))
        return begin_part(obj->mesh, line, &obj->object, problem);
    if (slice_is(keyword, "g")) {
        const Slice name = slice_trimmed(line);
        if (!slice_is_empty(name) && !slice_is(name, "default"))
            return begin_part(obj->mesh, name, &(uint32_t){0}, problem);
        mesh_begin_part(obj->mesh, obj->object); // the default group takes the object's name
    }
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

// True for an empty line and a comment too. These are the keywords that exporters write.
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
static bool read_obj_line(void *context, char *text, Problem *problem) {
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
    obj->continued.count = total;
    obj->in_doubt = goes_on && words.end + 1 == line.end && !obj->has_numbers;
    joined[total - 1] = obj->in_doubt ? '\\' : ' ';
    joined[total] = '\0';
    return goes_on || read_continued(obj, problem);
}

static bool read_obj(Mesh *mesh, Text *text, Problem *problem) {
    Obj obj = {.mesh = mesh, .text = text, .object = PART_UNNAMED};
    bool ok = text_read_lines(text, read_obj_line, &obj, problem);
    if (ok && obj.continued.count > 0)
        ok = obj.in_doubt ? read_continued(&obj, problem)
                          : REFUSE(problem, "%s:%zu: the file is cut short after a backslash", text->name,
                                   text->line_number);
    free(obj.face.items);
    free(obj.continued.items);
    return ok;
}

// STL as text. The stored normals are often wrong, and are not read.

// A place in the file, by the keywords that may come next.
typedef enum { OUTSIDE, IN_SOLID, IN_FACET, IN_LOOP, AFTER_LOOP } Place;
static const char *const expected[] = {"solid", "facet or endsolid", "outer loop", "vertex or endloop",
                                       "endfacet"};

typedef struct {
    Mesh *mesh;
    Place place;
    ARRAY(uint32_t) face;
} Stl;

// A solid's name may hold any words, but in a file without line breaks a facet follows it.
static Slice take_name(Slice *line) {
    const char *start = line->start;
    for (Slice rest = *line; !slice_is_empty(rest); *line = rest)
        if (slice_is(next_word(&rest), "facet") &&
            slice_is(next_word(&(Slice){rest.start, rest.end}), "normal"))
            break;
    return (Slice){start, line->start};
}

static bool read_solid(Stl *stl, Slice *line, Problem *problem) {
    return begin_part(stl->mesh, take_name(line), &(uint32_t){0}, problem);
}

// If a facet follows on this line, the next solid began among the words before it.
static bool read_endsolid(Stl *stl, Slice *line, Problem *problem) {
    Slice words = take_name(line);
    if (slice_is_empty(*line))
        return true;
    while (!slice_is_empty(words) && !slice_is(next_word(&words), "solid"))
        continue;
    stl->place = IN_SOLID;
    return read_solid(stl, &words, problem);
}

static bool read_stl_vertex(Stl *stl, Slice *line, Problem *problem) {
    ARRAY_PUSH(stl->face, (uint32_t)stl->mesh->vertices.count);
    return read_vertex(stl->mesh, line, problem);
}

static bool read_endloop(Stl *stl, Slice *line, Problem *problem) {
    (void)line;
    const size_t count = stl->face.count;
    stl->face.count = 0;
    return count >= 3 ? mesh_add_face(stl->mesh, stl->face.items, count, problem)
                      : REFUSE(problem, "a facet needs three vertices, and this has %zu", count);
}

static const struct {
    const char *word;
    Place from, to;
    bool (*read)(Stl *stl, Slice *line, Problem *problem); // or NULL
} stl_keywords[] = {{"vertex", IN_LOOP, IN_LOOP, read_stl_vertex},
                    {"facet", IN_SOLID, IN_FACET, NULL},
                    {"loop", IN_FACET, IN_LOOP, NULL},
                    {"endloop", IN_LOOP, AFTER_LOOP, read_endloop},
                    {"endfacet", AFTER_LOOP, IN_SOLID, NULL},
                    {"solid", OUTSIDE, IN_SOLID, read_solid},
                    {"endsolid", IN_SOLID, OUTSIDE, read_endsolid}};

// Some programs write "end loop" for "endloop".
static bool is_keyword(Slice word, Slice *line, const char *keyword) {
    Slice rest = *line;
    if (!slice_is(word, "end") || strncmp(keyword, "end", 3) != 0 || !slice_is(next_word(&rest), keyword + 3))
        return slice_is(word, keyword);
    *line = rest;
    return true;
}

// Between the keywords stand normals and colours, but nothing stands between vertices.
static bool read_stl_word(Stl *stl, Slice word, Slice *line, Problem *problem) {
    bool misplaced = stl->place == IN_LOOP;
    for (size_t i = 0; i < sizeof stl_keywords / sizeof *stl_keywords; i++) {
        if (!is_keyword(word, line, stl_keywords[i].word))
            continue;
        if ((misplaced = stl_keywords[i].from != stl->place))
            break;
        stl->place = stl_keywords[i].to;
        return !stl_keywords[i].read || stl_keywords[i].read(stl, line, problem);
    }
    return !misplaced ||
           REFUSE(problem, "found '%.*s' where %s should be", SHOWN(word), expected[stl->place]);
}

static bool read_stl_line(void *context, char *text, Problem *problem) {
    Slice line = slice_of(text);
    for (Slice word = next_word(&line); !slice_is_empty(word) && *word.start != '#'; word = next_word(&line))
        if (!read_stl_word(context, word, &line, problem))
            return false;
    return true;
}

static bool read_text_stl(Mesh *mesh, Text *text, Problem *problem) {
    Stl stl = {.mesh = mesh};
    bool ok = text_read_lines(text, read_stl_line, &stl, problem);
    if (ok && stl.place != OUTSIDE)
        ok = REFUSE(problem, "%s:%zu: the file is cut short: %s should follow", text->name, text->line_number,
                    expected[stl.place]);
    free(stl.face.items);
    return ok;
}

// Binary STL. Its header holds the exporter's remarks more often than a name, and is not read.

enum { HEADER_BYTES = 84, FACET_BYTES = 50 };

static uint32_t little_endian(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// The size in bytes of the file that a header declares.
static double declared_size(const unsigned char *header) {
    return (double)(HEADER_BYTES + FACET_BYTES * (uint64_t)little_endian(header + HEADER_BYTES - 4));
}

// Less than a facet may be to spare.
static bool fits_header(const unsigned char *header, double size) {
    return size >= declared_size(header) && size < declared_size(header) + (double)FACET_BYTES;
}

static bool add_facet(Mesh *mesh, const unsigned char *facet, Problem *problem) {
    const uint32_t first = (uint32_t)mesh->vertices.count;
    for (size_t corner = 1; corner <= 3; corner++) {
        float value[3];
        for (size_t axis = 0; axis < 3; axis++) {
            const uint32_t bits = little_endian(facet + 4 * (3 * corner + axis));
            memcpy(&value[axis], &bits, sizeof bits);
            if (!number_check_size(value[axis], problem))
                return false;
        }
        if (!mesh_add_vertex(mesh, (Vec3){value[0], value[1], value[2]}, problem))
            return false;
    }
    return mesh_add_face(mesh, (uint32_t[]){first, first + 1, first + 2}, 3, problem);
}

static bool read_binary_stl(Mesh *mesh, Text *text, Problem *problem) {
    const unsigned char *bytes = text_read_bytes(text, HEADER_BYTES);
    if (!bytes)
        return REFUSE(problem, "the file is cut short inside the 84-byte header of a binary STL");
    const uint32_t count = little_endian(bytes + HEADER_BYTES - 4);
    if (text->size >= 0 && !fits_header(bytes, text->size))
        return REFUSE(problem,
                      "as a binary STL it declares %" PRIu32
                      " triangles, which take %.0f bytes, but it has %.0f; it is %s",
                      count, declared_size(bytes), text->size,
                      text->size < declared_size(bytes) ? "cut short, or no STL" : "damaged, or no STL");
    if (!primitives_fit((double)mesh->primitives_before + count, problem))
        return false;
    for (uint32_t i = 1; i <= count; i++) {
        if (!(bytes = text_read_bytes(text, FACET_BYTES)))
            return REFUSE(problem, "the file is cut short in triangle %" PRIu32 " of %" PRIu32, i, count);
        if (!add_facet(mesh, bytes, problem))
            return LOCATE(problem, "triangle %" PRIu32, i);
    }
    return !text_read_bytes(text, FACET_BYTES) ||
           REFUSE(problem, "it holds more than the %" PRIu32 " triangles that it declares", count);
}

// The content decides where it can, since a binary STL may begin with "solid" too.
static bool read_obj_or_stl(Mesh *mesh, Text *text, Problem *problem) {
    if ((text->head_length >= HEADER_BYTES && fits_header(text->head, text->size)) ||
        (text->is_binary && !has_extension(text->name, ".obj")))
        return read_binary_stl(mesh, text, problem) ||
               (text_check_error(text, problem) && LOCATE(problem, "%s", text->name));
    return text_begins_with(text, "solid") || has_extension(text->name, ".stl")
               ? read_text_stl(mesh, text, problem)
               : read_obj(mesh, text, problem);
}

bool mesh_file_read(Mesh *mesh, Text *text, Problem *problem) {
    const bool read = read_obj_or_stl(mesh, text, problem);
    if (read && mesh->triangles.count > 0)
        return true;
    if (text->recipe)
        return REFUSE(problem, "%s is %s; export it as OBJ or STL, or %s", text->name, text->foreign,
                      text->recipe);
    if (text->foreign)
        return REFUSE(problem, "%s is %s; export it as OBJ or STL", text->name, text->foreign);
    return read &&
           REFUSE(problem,
                  "%s: it has no faces; a mesh is an OBJ file with f lines or an STL file with facets",
                  text->name);
}

bool mesh_file_load(Mesh *mesh, const char *path, const char *beside, Problem *problem) {
    const char *slash = beside && *path != '/' ? strrchr(beside, '/') : NULL;
    const int folder = slash ? (int)(slash + 1 - beside) : 0;
    const size_t size = (size_t)folder + strlen(path) + 1;
    snprintf(mesh->path = memory_new(size, 1), size, "%.*s%s", folder, slash ? beside : "", path);
    FILE *file = fopen(mesh->path, "rb");
    if (!file)
        return CANNOT_OPEN(problem, mesh->path, errno);
    Text text;
    text_open(&text, file, mesh->path, true);
    const bool ok = mesh_file_read(mesh, &text, problem);
    text_close(&text);
    fclose(file);
    char *absolute = realpath(mesh->path, NULL); // a pipe has none
    if (absolute) {
        free(mesh->path);
        mesh->path = absolute;
    }
    return ok;
}
