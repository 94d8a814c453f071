// STL, text and binary. The stored normals are often wrong, and are not read. Nor is a binary
// file's header, which holds the exporter's remarks more often than a name.
#include "input/meshes/reader.h"
#include "input/text/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEADER_BYTES 84
#define FACET_BYTES 50

// Where in the file a keyword may stand.
typedef enum { OUTSIDE, IN_SOLID, IN_FACET, IN_LOOP, AFTER_LOOP } Place;

typedef struct {
    Mesh *mesh;
    Place place;
    ARRAY(uint32_t) face;
} Stl;

static const struct {
    const char *word;
    Place from, to;
} keywords[] = {
    {"solid", OUTSIDE, IN_SOLID},       {"facet", IN_SOLID, IN_FACET}, {"endsolid", IN_SOLID, OUTSIDE},
    {"loop", IN_FACET, IN_LOOP},        {"vertex", IN_LOOP, IN_LOOP},  {"endloop", IN_LOOP, AFTER_LOOP},
    {"endfacet", AFTER_LOOP, IN_SOLID},
};

static const char *const expected[] = {[OUTSIDE] = "solid",
                                       [IN_SOLID] = "facet or endsolid",
                                       [IN_FACET] = "outer loop",
                                       [IN_LOOP] = "vertex or endloop",
                                       [AFTER_LOOP] = "endfacet"};

static bool read_vertex(Stl *stl, Slice *line, Problem *problem) {
    ARRAY_PUSH(stl->face, (uint32_t)stl->mesh->vertices.count);
    return mesh_read_vertex(stl->mesh, line, problem);
}

static bool end_loop(Stl *stl, Problem *problem) {
    const size_t count = stl->face.count;
    stl->face.count = 0;
    if (count < 3)
        return REFUSE(problem, "a facet needs three vertices, and this has %zu", count);
    return mesh_add_face(stl->mesh, stl->face.items, count, problem);
}

// A solid's name may hold any words, but in a file without line breaks a facet follows it.
static Slice take_name(Slice *line) {
    const char *start = line->start;
    while (!slice_is_empty(*line)) {
        Slice rest = *line;
        if (slice_is(mesh_word(&rest), "facet") && slice_is(mesh_word(&rest), "normal"))
            break;
        mesh_word(line);
    }
    return (Slice){start, line->start};
}

static bool begin_solid(Stl *stl, Slice words, Problem *problem) {
    const Slice name = slice_trimmed(words);
    stl->place = IN_SOLID;
    return mesh_begin_new_part(stl->mesh, name.start, slice_length(name), &(uint32_t){0}, problem);
}

// If a facet follows on this line, the next solid began among the words before it.
static bool end_solid(Stl *stl, Slice *line, Problem *problem) {
    Slice words = take_name(line);
    if (slice_is_empty(*line))
        return true;
    while (!slice_is_empty(words) && !slice_is(mesh_word(&words), "solid"))
        continue;
    return begin_solid(stl, words, problem);
}

// Some programs write "end loop" for "endloop".
static bool is_keyword(Slice word, Slice *line, const char *keyword) {
    Slice rest = *line;
    if (!slice_is(word, "end") || strncmp(keyword, "end", 3) != 0 || !slice_is(mesh_word(&rest), keyword + 3))
        return slice_is(word, keyword);
    *line = rest;
    return true;
}

static bool refuse_misplaced(Slice word, Place place, Problem *problem) {
    return REFUSE(problem, "found '%.*s' where %s should be", SHOWN(word), expected[place]);
}

static bool read_keyword(Stl *stl, Slice word, Slice *line, Problem *problem) {
    const Place place = stl->place;
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        if (!is_keyword(word, line, keywords[i].word))
            continue;
        if (keywords[i].from != place)
            return refuse_misplaced(word, place, problem);
        stl->place = keywords[i].to;
        if (place == OUTSIDE)
            return begin_solid(stl, take_name(line), problem);
        if (stl->place == OUTSIDE)
            return end_solid(stl, line, problem);
        return place != IN_LOOP ||
               (stl->place == IN_LOOP ? read_vertex(stl, line, problem) : end_loop(stl, problem));
    }
    // Between the keywords stand normals and colours, but nothing stands between vertices.
    return place != IN_LOOP || refuse_misplaced(word, place, problem);
}

static bool read_line(void *context, char *text, Problem *problem) {
    Slice line = slice_of(text);
    for (Slice word = mesh_word(&line); !slice_is_empty(word) && *word.start != '#'; word = mesh_word(&line))
        if (!read_keyword(context, word, &line, problem))
            return false;
    return true;
}

bool stl_read_text(Mesh *mesh, Text *text, Problem *problem) {
    Stl stl = {.mesh = mesh};
    bool ok = text_read_lines(text, read_line, &stl, problem);
    if (ok && stl.place != OUTSIDE)
        ok = REFUSE(problem, "%s:%zu: the file is cut short: %s should follow", text->name, text->line_number,
                    expected[stl.place]);
    free(stl.face.items);
    return ok;
}

static uint32_t little_endian(const unsigned char *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static double size_for(uint32_t facets) {
    return HEADER_BYTES + FACET_BYTES * (double)facets;
}

bool stl_fits_binary(const Text *text, double size) {
    if (text->head_length < HEADER_BYTES)
        return false;
    const double spare = size - size_for(little_endian(text->head + HEADER_BYTES - 4));
    return spare >= 0 && spare < FACET_BYTES;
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

static bool read_facets(Mesh *mesh, Text *text, double size, Problem *problem) {
    unsigned char bytes[HEADER_BYTES];
    if (text_read_bytes(text, bytes, HEADER_BYTES) < HEADER_BYTES)
        return REFUSE(problem, "the file is cut short inside the 84-byte header of a binary STL");
    const uint32_t count = little_endian(bytes + HEADER_BYTES - 4);
    if (size >= 0 && !stl_fits_binary(text, size))
        return REFUSE(problem,
                      "as a binary STL it declares %" PRIu32
                      " triangles, which take %.0f bytes, but it has %.0f; it is %s",
                      count, size_for(count), size,
                      size < size_for(count) ? "cut short, or no STL" : "damaged, or no STL");
    if (!primitives_fit((double)mesh->primitives_before + count, problem))
        return false;
    for (uint32_t i = 1; i <= count; i++) {
        if (text_read_bytes(text, bytes, FACET_BYTES) < FACET_BYTES)
            return REFUSE(problem, "the file is cut short in triangle %" PRIu32 " of %" PRIu32, i, count);
        if (!add_facet(mesh, bytes, problem))
            return LOCATE(problem, "triangle %" PRIu32, i);
    }
    return text_read_bytes(text, bytes, FACET_BYTES) < FACET_BYTES ||
           REFUSE(problem, "it holds more than the %" PRIu32 " triangles that it declares", count);
}

bool stl_read_binary(Mesh *mesh, Text *text, double size, Problem *problem) {
    return read_facets(mesh, text, size, problem) ||
           (text_check_error(text, problem) && LOCATE(problem, "%s", text->name));
}
