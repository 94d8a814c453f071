// A surface, a ball or an aim from its text: fields, and then attributes such as name=floor, stop and at=0,2.
#include "base/words.h"
#include "collide/mover.h"
#include "collide/primitive.h"
#include "input/mesh_file.h"
#include "input/path_data.h"
#include "input/request.h"
#include "scene/curve.h"

#include <ctype.h>
#include <stdio.h>

#define DIVIDERS " :;,"

// Attributes. Their `owner` is one of a setting's uses, such as OF_BALL.

// NAN marks what was not given: the world, the shot's ball or finish_movement supplies it.
static Item item_new(SurfaceKind kind) {
    return (Item){.surface = surface_new(kind),
                  .movement = {.shift[0].value = NAN, .turn.value = NAN, .pivot.x = NAN, .axis.x = NAN},
                  .ball = {.position.x = NAN, .radius = NAN, .inertia = NAN, .mass = NAN},
                  .length = 2,
                  .seed = 1};
}

// Steps past one word, with any quotes in it; and, unless it is a path, any brackets.
static void skip_word(Slice *text, bool in_path) {
    Slice (*const scan)(Slice *, const char *) = in_path ? scan_until : scan_outside_brackets;
    for (scan(text, DIVIDERS "\""); scan_take(text, '"'); scan(text, DIVIDERS "\"")) {
        scan_until(text, "\"");
        scan_take(text, '"');
    }
}

// Among numbers, any word of letters but a formula is meant as an attribute. A path may hold blanks, as in
// `mesh green rolling hills.obj`, so there most words must be followed by = to be one.
static bool begins_attribute(Slice text, const Scope *scope, bool in_path) {
    const uint32_t first = scan_peek(text);
    if (first >= 0x80 || !isalpha((int)first))
        return false;
    if (!in_path)
        return !formula_begins(text, scope);
    const Setting *attribute = setting_by_name(scan_until(&text, DIVIDERS "="), 1 << SURFACE_MESH);
    if (!attribute)
        return scan_peek(text) == '=';
    scan_blanks(&text);
    if (attribute->flags & ENDS_PATH || scan_peek(text) == '=')
        return true;
    scan_span(&text, DIVIDERS);
    return attribute->type == TYPE_TALLY && (slice_is_empty(text) || begins_attribute(text, scope, true));
}

// Steps past the first word and those after it up to the next attribute, and returns them.
static Slice scan_value(Slice *text, const Scope *scope, bool in_path) {
    Slice value = {text->start, text->start};
    do {
        skip_word(text, in_path);
        value.end = text->start;
        scan_span(text, DIVIDERS);
    } while (!slice_is_empty(*text) && !begins_attribute(*text, scope, in_path));
    if (slice_is_empty(*text) && !in_path)
        value.end = text->end; // a comma at the end is a number left out
    return value;
}

// The data of a path is in double quotes, or else runs up to a colon or an attribute. Returns it with its
// quotes.
static Slice scan_path_data(Slice *text) {
    Slice data = {text->start, text->start};
    if (scan_take(text, '"')) {
        scan_until(text, "\"");
        scan_take(text, '"');
    } else {
        for (Slice rest = *text; !setting_by_name(scan_name(&rest), 1 << SURFACE_PATH); rest = *text) {
            scan_until(text, " :");
            if (!scan_take(text, ' '))
                break;
        }
    }
    data.end = text->start;
    scan_span(text, DIVIDERS);
    return data;
}

// After a comma in a vector of formulas, a word that is no attribute is a formula with a wrong name.
static Slice scan_formulas(Slice *text, const Scope *scope) {
    Slice value = scan_value(text, scope, false);
    for (Slice rest = *text; !slice_is_empty(rest) && *value.end == ',' &&
                             !setting_by_name(scan_until(&rest, DIVIDERS "="), AS_ATTRIBUTE);
         rest = *text)
        value.end = scan_value(text, scope, false).end;
    return value;
}

static bool refuse_attribute(Slice word, unsigned owner, const Scope *scope, Problem *problem) {
    Suggestion variable = suggestion_for(word.start, slice_length(word));
    ARRAY_EACH(const Variable, known, scope->variables)
        suggestion_consider(&variable, known->name);
    const char *meant = variable.best ? variable.best : setting_suggest(word, owner);
    if (meant)
        return REFUSE(problem, "unknown attribute '%.*s'; did you mean '%s'?", SHOWN(word), meant);
    char known[512];
    int length = 0;
    for (const Setting *attribute = settings; attribute->name; attribute++)
        if (attribute->uses & owner)
            length += snprintf(known + length, sizeof known - (size_t)length, "%s:%s", length ? ", " : "",
                               attribute->name);
    return REFUSE(
        problem,
        "unknown attribute '%.*s'; this %s has %s (a name with spaces goes in double quotes, and a variable needs --set)",
        SHOWN(word), owner & OF_SURFACES ? "surface" : "option", known);
}

// Reads them into the item, and leaves only the fields in the text.
static bool read_attributes(Slice *fields, unsigned owner, const Scope *scope, Item *item, Problem *problem) {
    Slice text = *fields;
    scan_blanks(&text);
    *fields = owner == 1 << SURFACE_CURVE  ? scan_formulas(&text, scope)
              : owner == 1 << SURFACE_PATH ? scan_path_data(&text)
                                           : scan_value(&text, scope, owner == 1 << SURFACE_MESH);
    for (; !slice_is_empty(text); scan_span(&text, DIVIDERS)) {
        const Slice word = scan_until(&text, DIVIDERS "=");
        const Setting *attribute = setting_by_name(word, owner);
        if (!attribute)
            return refuse_attribute(word, owner, scope, problem);
        Slice value = {text.start, text.start};
        scan_blanks(&text);
        if (scan_take(&text, '=')) {
            scan_blanks(&text);
            value = attribute->type == TYPE_FORMULAS ? scan_formulas(&text, scope)
                                                     : scan_value(&text, scope, false);
        } else if (attribute->type != TYPE_FLAG && attribute->type != TYPE_TALLY) {
            return REFUSE(problem, "%s needs a value; write %s=...", attribute->name, attribute->name);
        }
        if (!setting_read(attribute, value, *scope, (char *)item + attribute->item_place, problem))
            return LOCATE(problem, "%s", attribute->name);
    }
    return true;
}

// Balls, and the target of --aim.

bool ball_read(Request *request, Slice text, Problem *problem) {
    Item item = item_new(0);
    if (read_attributes(&text, OF_BALL, &request->scope, &item, problem) &&
        value_vector(text, &request->scope, &item.ball.position, problem))
        return balls_add(&request->balls, &item.ball, 1, item.name, problem);
    free(item.name);
    return false;
}

bool random_balls_read(Request *request, Slice text, Problem *problem) {
    Balls *balls = &request->balls;
    Item item = item_new(0);
    if (!read_attributes(&text, OF_RANDOM_BALLS, &request->scope, &item, problem))
        return false;
    const Slice first_field = scan_outside_brackets(&text, DIVIDERS);
    scan_span(&text, DIVIDERS);
    if (slice_is_empty(text))
        return REFUSE(problem, "write a count and the corners of a box, N:MIN:MAX, such as 50:0,0:10,10");
    const uint32_t first = (uint32_t)balls->list.count;
    real count;
    Aabb box;
    if (!value_scalar(first_field, RANGE_COUNT, &request->scope, &count, problem) ||
        !value_bounds(text, &request->scope, &box, problem) ||
        !balls_add(balls, &item.ball, count, NULL, problem))
        return false;
    if (isinf(box.max.z))
        box.min.z = box.max.z = 0;
    ARRAY_PUSH(balls->random, ((RandomBalls){first, (uint32_t)count, box, item.speed, (uint64_t)item.seed}));
    return true;
}

bool aim_read(Request *request, Slice text, Problem *problem) {
    Item item = {0};
    Numbers numbers = {0};
    const bool ok = read_attributes(&text, OF_AIM, &request->scope, &item, problem) &&
                    numbers_parse_few(text, &request->scope, &VECTOR_FORM, &numbers, problem);
    const Vec3 target = {numbers.first[0].value, numbers.first[1].value, numbers.first[2].value};
    request->goal =
        (Goal){target, .has_z = numbers.values.count == 3, .flat = item.flat || item.rest, .rest = item.rest};
    free(request->aimed_ball);
    request->aimed_ball = item.name;
    return ok;
}

// The surfaces that are stored as a curve: --curve, --ellipse, --path, and any that is revolved.

// Steps past one field and its divider, and returns the field.
static Slice scan_field(Slice *text) {
    const Slice field = scan_outside_brackets(text, DIVIDERS);
    scan_blanks(text);
    scan_take_any(text, ",:;");
    scan_blanks(text);
    return field;
}

// The fields of --curve.
static bool read_curve(Slice text, const Scope *scope, Surface *surface, Problem *problem) {
    Slice pair = scan_field(&text);
    if (scan_peek(slice_trimmed((Slice){pair.end, text.start})) == ',')
        pair.end = scan_field(&text).end;
    const Slice from = scan_field(&text), to = scan_field(&text);
    if (slice_is_empty(to) || !slice_is_empty(text))
        return REFUSE(
            problem,
            "expected X,Y:FROM:TO, with X and Y as formulas of s that hold no blanks, such as s,s^2:-1:1");
    Coefficient point[3];
    real *range = surface->numbers;
    if (!value_coefficient_vector(pair, &(Scope){scope->variables, CURVE_ARGUMENTS, scope->owner}, point,
                                  problem) ||
        !(value_scalar(from, RANGE_ANY, scope, &range[CURVE_FROM], problem) || LOCATE(problem, "FROM")) ||
        !(value_scalar(to, RANGE_ANY, scope, &range[CURVE_TO], problem) || LOCATE(problem, "TO")))
        return false;
    surface->curve = memory_new(1, sizeof *surface->curve);
    surface->curve->formulas[0] = point[0];
    surface->curve->formulas[1] = point[1];
    if (range[CURVE_FROM] == range[CURVE_TO])
        return REFUSE(problem, "FROM and TO are the same; give the range of s");
    return coefficient_is_zero(point[2]) || REFUSE(problem, "a curve is 2D, so it has only X and Y");
}

static bool read_path(Slice text, Surface *surface, Problem *problem) {
    if (surface->at.z != 0)
        return REFUSE(problem, "at: a path is 2D and runs without end along z; write at=X,Y");
    const bool is_quoted = scan_take(&text, '"');
    const Slice data = scan_until(&text, is_quoted ? "\"" : "");
    if (is_quoted && slice_is_empty(text))
        return REFUSE(problem, "a closing double quote is missing");
    surface->curve = memory_new(1, sizeof *surface->curve);
    return path_data_read(data, surface->at, surface->scale, surface->curve, problem);
}

// Explains a failure of --path, if it was given a level's file: by its name, or as the text in it.
static void explain_path(Slice text, Problem *problem) {
    Slice rest = text;
    scan_take(&rest, '"');
    const Slice name = scan_until(&rest, "\":");
    char *copy = memory_or_stop(strndup(name.start, slice_length(name)));
    const char *recipe = level_recipe(copy, text.start);
    if (recipe)
        problem_set(problem, STATUS_WRONG, "it takes the d of an SVG path, and not a file; %s", recipe);
    free(copy);
}

static bool trace_surface(Surface *surface, Problem *problem) {
    const Surface given = *surface;
    const real *number = given.numbers;
    if (given.kind == SURFACE_PATH) // it was traced as it was read
        return true;
    if (given.kind == SURFACE_CURVE)
        return trace_formulas(surface->curve, (Interval){number[CURVE_FROM], number[CURVE_TO]}, problem);
    surface->curve = memory_new(1, sizeof *surface->curve);
    if (given.kind == SURFACE_ELLIPSE || given.kind == SURFACE_CIRCLE || given.kind == SURFACE_ARC) {
        const real a = number[ROUND_RADIUS],
                   b = given.kind == SURFACE_ELLIPSE ? number[ELLIPSE_HALF_HEIGHT] : a;
        return trace_ellipse(surface->curve, &(Ellipse){given.points[0], {a, 0, 0}, .tangent = {0, b, 0}},
                             surface_degrees(&given), vec3_largest(given.points[0]) + larger(a, b), problem);
    }
    // One piece for each line segment, even an empty one, so that they keep their numbers.
    for (uint32_t i = 0; i < surface_primitive_count(&given); i++) {
        Primitive side;
        const bool exists = decompose_surface(&given, 0, i, &side);
        curve_append(surface->curve, exists ? piece_line(side.flat.corner[0], side.flat.corner[1])
                                            : piece_line(VEC3_ZERO, VEC3_ZERO));
    }
    return true;
}

// Gives its curve to a surface that has all its fields and attributes, if it needs one.
static bool finish_curve(Surface *surface, Problem *problem) {
    if (!surface->revolved)
        return (surface->kind != SURFACE_CURVE && surface->kind != SURFACE_ELLIPSE) ||
               trace_surface(surface, problem);
    if (!surface->planar)
        return REFUSE(problem, "revolve: only a 2D surface can be revolved; give the corners as X,Y");
    if (!trace_surface(surface, problem))
        return false;
    const Aabb box = curve_box(surface->curve);
    const real tolerance = ROUNDING * aabb_largest(box);
    if (box.min.x < -tolerance)
        return REFUSE(
            problem,
            "revolve: it reaches x = %.6g, across the y axis that it is turned about; give only the part with x >= 0",
            (double)box.min.x);
    curve_snap_to_axis(surface->curve, tolerance);
    surface->planar = false;
    return true;
}

// The fields of the other surfaces.

static bool check_flat(const Surface *polygon, Problem *problem) {
    const Vec3 area = polygon_area(polygon->points, polygon->point_count);
    if (vec3_is_zero(area))
        return REFUSE(problem, "it encloses no area; give the corners in order round the edge");
    const Vec3 normal = vec3_unit(area);
    real size = 0, worst = 0;
    for (size_t i = 1; i < polygon->point_count; i++) {
        const Vec3 offset = vec3_sub(polygon->points[i], polygon->points[0]);
        size = larger(size, vec3_length(offset));
        worst = larger(worst, fabs(vec3_dot(normal, offset)));
    }
    return worst <= FLATNESS * size ||
           REFUSE(problem,
                  "it is not flat: its corners are up to %.3g off one plane; split it into triangles",
                  (double)worst);
}

static bool cut_polygon(Surface *polygon, Problem *problem) {
    const size_t count = polygon->point_count;
    uint32_t *face = memory_new(count, sizeof *face);
    polygon->mesh = memory_new(1, sizeof *polygon->mesh);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        face[i] = i;
        ok = mesh_add_vertex(polygon->mesh, polygon->points[i], problem);
    }
    ok = ok && mesh_add_face(polygon->mesh, face, count, problem);
    free(face);
    return ok && (!polygon->mesh->tangled ||
                  REFUSE(problem, "its sides cross; give the corners in order round the edge"));
}

// By their places among a surface's numbers: the names of those that must be above 0.
static const char *const lengths[SURFACE_KINDS][2] = {
    [SURFACE_BAR][BAR_LENGTH] = "the length", [SURFACE_CIRCLE] = {"the radius"},
    [SURFACE_ARC] = {"the radius"},           [SURFACE_SPHERE] = {"the radius"},
    [SURFACE_ROD] = {"the radius"},           [SURFACE_ELLIPSE] = {"the half-axis A", "the half-axis B"}};

static bool check_fields(Surface *surface, size_t with_z, Problem *problem) {
    const real *number = surface->numbers;
    for (size_t i = 0; surface->planar && i < surface->point_count; i++)
        if (surface->points[i].z != 0)
            return REFUSE(
                problem,
                "this surface is 2D and runs without end along z, so its points are X,Y (and a decimal comma must be a point)");
    for (int i = 0; i < 2; i++)
        if (lengths[surface->kind][i] && !value_check(number[i], RANGE_POSITIVE, problem))
            return LOCATE(problem, "%s", lengths[surface->kind][i]);
    switch (surface->kind) {
    case SURFACE_PLANE:
        if (vec3_is_zero(surface->points[0]))
            return REFUSE(
                problem,
                "the normal is zero; give a direction at right angles to the plane, such as 0,1,0 for a floor");
        return number_check_size(number[PLANE_OFFSET] / vec3_largest(surface->points[0]), problem);
    case SURFACE_ARC:
        return number[ARC_FROM] != number[ARC_TO] ||
               REFUSE(problem, "FROM and TO are the same; a whole turn is 0:360");
    case SURFACE_BOX:
        surface->planar = with_z == 0;
        return value_check_corners(surface->points, with_z, problem);
    case SURFACE_POLYGON:
        return check_flat(surface, problem) && cut_polygon(surface, problem);
    case SURFACE_RANDOM_BARS:
        return primitives_fit((double)number[BARS_COUNT], problem) &&
               (value_check(number[BARS_COUNT], RANGE_WHOLE, problem) || LOCATE(problem, "the count"));
    default:
        return true;
    }
}

// The groups are its points, and then so many scalars. Returns how many of the points have a z.
static size_t take_numbers(const Numbers *numbers, size_t scalars, Surface *surface) {
    surface->point_count = numbers->group_sizes.count - scalars;
    surface->points = memory_new(surface->point_count, sizeof *surface->points);
    const real *value = numbers->values.items;
    for (size_t i = 0; i < surface->point_count; value += numbers->group_sizes.items[i++])
        surface->points[i] = (Vec3){value[0], value[1], numbers->group_sizes.items[i] == 3 ? value[2] : 0};
    memcpy(surface->numbers, value, scalars * sizeof *value);
    return numbers->values.count - scalars - 2 * surface->point_count;
}

static bool read_fields(Slice text, const char *syntax, const Scope *scope, Surface *surface,
                        Problem *problem) {
    const SurfaceForm *form = &surface_forms[surface->kind];
    FieldForm fields = {(size_t)form->points, (size_t)form->numbers, form->more_points, form->planar ? 2 : 3,
                        syntax};
    Numbers numbers;
    bool ok = numbers_parse(text, scope, &numbers, problem);
    if (surface->kind == SURFACE_PLANE || surface->kind == SURFACE_BOX)
        fields.dimensions = 0;
    if (surface->kind == SURFACE_PLANE && numbers.values.count == 4) // A,B,C,D
        fields.scalars = 1;
    ok = ok && numbers_match(&numbers, &fields, problem) &&
         check_fields(surface, take_numbers(&numbers, fields.scalars, surface), problem);
    numbers_free(&numbers);
    return ok;
}

static bool load_mesh(const Request *request, Slice text, Surface *surface, Problem *problem) {
    const Statement *statement = request->statement;
    surface->borrows_mesh = statement->mesh;
    surface->mesh = statement->mesh ? statement->mesh : memory_new(1, sizeof *surface->mesh);
    if (surface->borrows_mesh)
        return true;
    surface->mesh->primitives_before = request->surfaces.primitive_count;
    char *path = NULL;
    const bool ok =
        unquote(text, &path, problem) &&
        (*path || REFUSE(problem, "the name of an OBJ or STL file is missing")) &&
        mesh_file_load(surface->mesh, path, statement->has_folder ? statement->file : NULL, problem);
    free(path);
    return ok;
}

Slice surface_formulas(SurfaceKind kind, Slice text) {
    if (kind == SURFACE_MESH)
        scan_value(&text, NULL, true);
    if (kind == SURFACE_PATH)
        scan_path_data(&text);
    return text;
}

static bool read_mesh(const Request *request, Slice text, Surface *surface, Problem *problem) {
    bool ok = load_mesh(request, text, surface, problem);
    for (size_t i = 0; ok && i < surface->mesh->vertices.count; i++)
        ok = number_check_size(
            vec3_largest(vec3_madd(surface->at, surface->mesh->vertices.items[i], surface->scale)), problem);
    return ok;
}

static bool check_extent(const Surface *surface, Problem *problem) {
    Primitive primitive;
    for (size_t i = 0; i < surface_primitive_count(surface); i++)
        if (decompose_surface(surface, 0, (uint32_t)i, &primitive))
            return true;
    if (surface->kind == SURFACE_MESH)
        return REFUSE(problem, "%s: none of its faces has any area", surface->mesh->path);
    return surface->kind == SURFACE_RANDOM_BARS ||
           REFUSE(problem, "it has no length or no area; move its points apart");
}

// Gives the movement, if any of it was set, to a surface that has its fields.
static bool finish_movement(const Movement *given, Surface *surface, Problem *problem) {
    const bool shifts = coefficient_is_given(given->shift[0]), turns = coefficient_is_given(given->turn);
    const bool has_pivot = !isnan(given->pivot.x), has_axis = !isnan(given->axis.x);
    if (has_axis && vec3_is_zero(given->axis))
        return REFUSE(problem, "axis: it is zero; give the direction to turn about, such as 0,0,1");
    if (!turns && (has_pivot || has_axis))
        return REFUSE(problem, "%s belongs to a rotation; add turn=", has_axis ? "axis=" : "pivot=");
    if (!turns && !shifts)
        return true;
    Movement *movement = surface->movement = memory_new(1, sizeof *movement);
    if (shifts)
        memcpy(movement->shift, given->shift, sizeof given->shift);
    if (turns)
        movement->turn = given->turn;
    movement->axis = has_axis ? given->axis : MOVEMENT_NONE.axis;
    movement->has_pivot = has_pivot;
    if (has_pivot || surface->kind != SURFACE_RANDOM_BARS) // a random bar turns about its own centre
        movement->pivot = has_pivot ? given->pivot : default_pivot(surface);
    Frame start;
    frame_make(&start, movement, (Sum){0, 0});
    return start.status != FRAME_NOT_FINITE ||
           REFUSE(problem, "its move= or turn= has no finite value or speed at t = 0");
}

bool surface_read(Request *request, const Setting *option, Slice text, Problem *problem) {
    const SurfaceKind kind = (SurfaceKind)option->variant;
    Item item = item_new(kind);
    Surface *surface = &item.surface;
    const Slice given = text;
    bool ok = read_attributes(&text, 1U << kind, &request->scope, &item, problem);
    surface->name = item.name;
    surface->statement = request->statement;
    if (kind == SURFACE_RANDOM_BARS) {
        surface->numbers[BARS_LENGTH] = item.length;
        surface->numbers[BARS_SEED] = item.seed;
    }
    ok = ok &&
         (kind == SURFACE_CURVE  ? read_curve(text, &request->scope, surface, problem)
          : kind == SURFACE_PATH ? read_path(text, surface, problem)
          : kind == SURFACE_MESH ? read_mesh(request, text, surface, problem)
                                 : read_fields(text, option->form, &request->scope, surface, problem)) &&
         finish_curve(surface, problem) && check_extent(surface, problem) &&
         finish_movement(&item.movement, surface, problem) &&
         surfaces_add(&request->surfaces, surface, problem);
    if (!ok && kind == SURFACE_PATH)
        explain_path(given, problem);
    surface_free(surface);
    return ok;
}
