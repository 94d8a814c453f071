#include "input/options/surface_text.h"

#include "collide/decompose.h"
#include "collide/moving/frame.h"
#include "input/meshes/mesh_file.h"
#include "input/options/attribute.h"
#include "input/text/value.h"
#include "scene/curve/trace.h"

// The surfaces that are stored as a curve: --curve, --ellipse, and any that is revolved.

// Steps past one field and its divider. True if that is a comma.
static bool scan_field(Slice *text, Slice *field) {
    field->end = scan_outside_brackets(text, " :;,").end;
    scan_blanks(text);
    const bool has_comma = scan_take(text, ',');
    if (!has_comma && !scan_take(text, ':'))
        scan_take(text, ';');
    scan_blanks(text);
    return has_comma;
}

// The fields of --curve. Its formulas join the list.
static bool read_curve(Slice text, Surface *surface, Formula **formulas, Problem *problem) {
    Slice pair = text, ends[2];
    if (scan_field(&text, &pair))
        scan_field(&text, &pair);
    for (int i = 0; i < 2; i++)
        ends[i] = text, scan_field(&text, &ends[i]);
    if (slice_is_empty(ends[1]) || !slice_is_empty(text))
        return REFUSE(
            problem,
            "expected X,Y:FROM:TO, with X and Y as formulas of s that hold no blanks, such as s,s^2:-1:1");
    Coefficient point[3];
    real *range = surface->numbers;
    if (!value_coefficient_vector(pair, &(Variables){CURVE_VARIABLES, formulas}, point, problem) ||
        !(value_scalar(ends[0], RANGE_ANY, &range[CURVE_FROM], problem) || LOCATE(problem, "FROM")) ||
        !(value_scalar(ends[1], RANGE_ANY, &range[CURVE_TO], problem) || LOCATE(problem, "TO")))
        return false;
    surface->curve = memory_new(1, sizeof *surface->curve);
    surface->curve->formulas[0] = point[0];
    surface->curve->formulas[1] = point[1];
    if (range[CURVE_FROM] == range[CURVE_TO])
        return REFUSE(problem, "FROM and TO are the same; give the range of s");
    return coefficient_is_zero(point[2]) || REFUSE(problem, "a curve is 2D, so it has only X and Y");
}

// One piece for each line segment, so that they keep their numbers.
static void trace_line_segments(Surface *surface) {
    const Surface given = *surface;
    surface->curve = memory_new(1, sizeof *surface->curve);
    for (uint32_t i = 0; i < surface_primitive_count(&given); i++) {
        Primitive side;
        const bool exists = decompose_surface(&given, 0, i, &side);
        curve_append(surface->curve, exists ? piece_line(side.flat.corner[0], side.flat.corner[1])
                                            : piece_line(VEC3_ZERO, VEC3_ZERO));
    }
}

static bool trace_round(Surface *surface, Problem *problem) {
    const real *number = surface->numbers;
    const Vec3 radii = {number[ROUND_RADIUS],
                        number[surface->kind == SURFACE_ELLIPSE ? ELLIPSE_HALF_HEIGHT : ROUND_RADIUS], 0};
    surface->curve = memory_new(1, sizeof *surface->curve);
    return trace_ellipse(surface->curve, surface->points[0], radii, surface_degrees(surface), problem);
}

static bool trace_surface(Surface *surface, Problem *problem) {
    if (surface->kind == SURFACE_CURVE)
        return trace_formulas(surface->curve,
                              (Interval){surface->numbers[CURVE_FROM], surface->numbers[CURVE_TO]}, problem);
    if (surface->kind == SURFACE_ELLIPSE || surface->kind == SURFACE_CIRCLE || surface->kind == SURFACE_ARC)
        return trace_round(surface, problem);
    trace_line_segments(surface);
    return true;
}

static bool revolve(Surface *surface, Problem *problem) {
    const Aabb box = curve_box(surface->curve);
    const real least = box.min.x, tolerance = ROUNDING * aabb_largest(box);
    if (least < -tolerance)
        return REFUSE(
            problem,
            "revolve: it reaches x = %.6g, across the y axis that it is turned about; give only the part with x >= 0",
            (double)least);
    curve_snap_to_axis(surface->curve, tolerance);
    surface->planar = false;
    return true;
}

// Gives its curve to a surface that has all its fields and attributes, if it needs one.
static bool finish_curve(Surface *surface, Problem *problem) {
    if (!surface->revolved)
        return (surface->kind != SURFACE_CURVE && surface->kind != SURFACE_ELLIPSE) ||
               trace_surface(surface, problem);
    if (!surface->planar)
        return REFUSE(problem, "revolve: only a 2D surface can be revolved; give the corners as X,Y");
    return trace_surface(surface, problem) && revolve(surface, problem);
}

// A surface whose attributes are being read.
typedef struct {
    Surface *surface;
    Formula **formulas; // the list that its formulas join
    Movement movement;  // starts as MOVEMENT_NONE
    bool has_shift, has_turn, has_axis;
} SurfaceTarget;

// The attributes move=, turn=, pivot= and axis=.
static bool set_movement(SurfaceTarget *target, Attribute attribute, Slice value, Problem *problem) {
    const Variables time = {MOVEMENT_VARIABLES, target->formulas};
    Movement *movement = &target->movement;
    switch (attribute) {
    case ATTRIBUTE_MOVE:
        target->has_shift = true;
        return value_coefficient_vector(value, &time, movement->shift, problem);
    case ATTRIBUTE_TURN:
        target->has_turn = true;
        return value_coefficient(value, RANGE_ANY, &time, &movement->turn, problem);
    case ATTRIBUTE_PIVOT:
        movement->has_pivot = true;
        return value_vector(value, &movement->pivot, problem);
    default:
        target->has_axis = true;
        return value_vector(value, &movement->axis, problem) &&
               (!vec3_is_zero(movement->axis) ||
                REFUSE(problem, "it is zero; give the direction to turn about, such as 0,0,1"));
    }
}

// Gives the movement, if there is one, to a surface that has its fields.
static bool finish_movement(const SurfaceTarget *target, Surface *surface, Problem *problem) {
    Movement movement = target->movement;
    if (!target->has_turn && (movement.has_pivot || target->has_axis))
        return REFUSE(problem, "%s belongs to a rotation; add turn=", target->has_axis ? "axis=" : "pivot=");
    if (!target->has_turn && !target->has_shift)
        return true;
    if (!movement.has_pivot && surface->kind != SURFACE_RANDOM_BARS)
        movement.pivot = default_pivot(surface);
    Frame start;
    frame_make(&start, &movement, (Sum){0, 0});
    if (start.status == FRAME_NOT_FINITE)
        return REFUSE(problem, "its move= or turn= has no finite value or speed at t = 0");
    surface->movement = memory_resize(NULL, 1, sizeof movement);
    *surface->movement = movement;
    return true;
}

// The fields and attributes of every kind.

static bool check_named(const char *what, real value, Range range, Problem *problem) {
    return value_check(value, range, problem) || LOCATE(problem, "%s", what);
}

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

static bool check_fields(Surface *surface, size_t with_z, Problem *problem) {
    const real *number = surface->numbers;
    for (size_t i = 0; surface->planar && i < surface->point_count; i++)
        if (surface->points[i].z != 0)
            return REFUSE(
                problem,
                "this surface is 2D and runs without end along z, so its points are X,Y (and a decimal comma must be a point)");
    switch (surface->kind) {
    case SURFACE_PLANE:
        if (vec3_is_zero(surface->points[0]))
            return REFUSE(
                problem,
                "the normal is zero; give a direction at right angles to the plane, such as 0,1,0 for a floor");
        return number_check_size(number[0] / vec3_largest(surface->points[0]), problem);
    case SURFACE_BAR:
        return check_named("the length", number[1], RANGE_POSITIVE, problem);
    case SURFACE_ARC:
        return check_named("the radius", number[0], RANGE_POSITIVE, problem) &&
               (number[1] != number[2] || REFUSE(problem, "FROM and TO are the same; a whole turn is 0:360"));
    case SURFACE_CIRCLE:
    case SURFACE_SPHERE:
    case SURFACE_ROD:
        return check_named("the radius", number[0], RANGE_POSITIVE, problem);
    case SURFACE_ELLIPSE:
        return check_named("the half-axis A", number[0], RANGE_POSITIVE, problem) &&
               check_named("the half-axis B", number[1], RANGE_POSITIVE, problem);

    case SURFACE_BOX:
        surface->planar = with_z == 0;
        return value_check_corners(surface->points, with_z, problem);
    case SURFACE_POLYGON:
        return check_flat(surface, problem) && cut_polygon(surface, problem);
    case SURFACE_RANDOM_BARS:
        return primitives_fit((double)number[0], problem) &&
               check_named("the count", number[0], RANGE_WHOLE, problem);
    case SURFACE_WALL:
    case SURFACE_CURVE:
    case SURFACE_MESH:
        break;
    }
    return true;
}

static bool take_fields(Numbers *numbers, const char *syntax, Surface *surface, Problem *problem) {
    const SurfaceForm *form = &surface_forms[surface->kind];
    FieldForm fields = {(size_t)form->points, (size_t)form->numbers, form->more_points, form->planar ? 2 : 3,
                        syntax};
    if (surface->kind == SURFACE_PLANE || surface->kind == SURFACE_BOX)
        fields.dimensions = 0;
    if (surface->kind == SURFACE_PLANE && numbers->values.count == 4) // A,B,C,D
        fields.scalars = 1;
    if (!numbers_match(numbers, &fields, problem))
        return false;
    surface->point_count = numbers->group_sizes.count - fields.scalars;
    surface->points = memory_new(surface->point_count, sizeof *surface->points);
    return check_fields(
        surface, numbers_unpack(numbers, surface->point_count, surface->points, surface->numbers), problem);
}

static bool read_fields(Slice text, const char *syntax, Surface *surface, Problem *problem) {
    Numbers numbers;
    const bool ok = numbers_parse(text, &numbers, problem) && take_fields(&numbers, syntax, surface, problem);
    numbers_free(&numbers);
    return ok;
}

static bool read_mesh(Slice text, const char *file, Surface *surface, size_t primitives_before,
                      Problem *problem) {
    surface->mesh = memory_new(1, sizeof *surface->mesh);
    surface->mesh->primitives_before = primitives_before;
    char *path = NULL;
    bool ok = unquote(text, &path, problem) &&
              (*path || REFUSE(problem, "the name of an OBJ or STL file is missing")) &&
              mesh_file_load(surface->mesh, path, file, problem);
    free(path);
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

// Alone, it is 1.
static bool read_breaks(Slice text, uint64_t *breaks, Problem *problem) {
    real count = 1;
    if (!slice_is_empty(text) && !value_scalar(text, RANGE_COUNT, &count, problem))
        return false;
    *breaks = (uint64_t)count;
    return true;
}

static bool set_attribute(Attribute attribute, Slice value, void *context, Problem *problem) {
    SurfaceTarget *target = context;
    Surface *surface = target->surface;
    switch (attribute) {
    case ATTRIBUTE_NAME:
        return name_read(value, &surface->name, problem);
    case ATTRIBUTE_RESTITUTION:
        return value_coefficient(value, RANGE_SHARE, &(Variables){RESTITUTION_VARIABLES, target->formulas},
                                 &surface->material.restitution, problem);
    case ATTRIBUTE_FRICTION:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &surface->material.friction, problem);
    case ATTRIBUTE_ROLLING:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &surface->material.rolling, problem);
    case ATTRIBUTE_TANGENTIAL:
        return value_scalar(value, RANGE_SHARE, &surface->material.tangential, problem);
    case ATTRIBUTE_SPIN_FRICTION:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &surface->material.spin_friction, problem);
    case ATTRIBUTE_MOVE:
    case ATTRIBUTE_TURN:
    case ATTRIBUTE_PIVOT:
    case ATTRIBUTE_AXIS:
        return set_movement(target, attribute, value, problem);
    case ATTRIBUTE_KICK:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &surface->kick, problem);
    case ATTRIBUTE_BREAKS:
        return read_breaks(value, &surface->breaks, problem);
    case ATTRIBUTE_STOP:
        return value_flag(value, &surface->stop, problem);
    case ATTRIBUTE_SENSOR:
        return value_flag(value, &surface->sensor, problem);
    case ATTRIBUTE_AT:
        return value_vector(value, &surface->at, problem);
    case ATTRIBUTE_SCALE:
        return value_scalar(value, RANGE_POSITIVE, &surface->scale, problem);
    case ATTRIBUTE_CLOSED:
        return value_flag(value, &surface->closed, problem);
    case ATTRIBUTE_REVOLVE:
        return value_flag(value, &surface->revolved, problem);
    case ATTRIBUTE_LENGTH:
        return value_scalar(value, RANGE_POSITIVE, &surface->numbers[BARS_LENGTH], problem);
    default:
        return value_scalar(value, RANGE_WHOLE, &surface->numbers[BARS_SEED], problem);
    }
}

bool surface_read(Slice text, const SurfaceSource *source, Surfaces *surfaces, Problem *problem) {
    Surface surface = surface_new(source->kind);
    if (source->kind == SURFACE_RANDOM_BARS)
        surface.numbers[BARS_LENGTH] = 2, surface.numbers[BARS_SEED] = 1;
    const Slice fields = attributes_skip_fields(&text, (int)source->kind);
    SurfaceTarget target = {&surface, source->formulas, .movement = MOVEMENT_NONE};
    const bool ok = attributes_parse(text, (int)source->kind, set_attribute, &target, problem) &&
                    (source->kind == SURFACE_CURVE ? read_curve(fields, &surface, source->formulas, problem)
                     : source->kind == SURFACE_MESH
                         ? read_mesh(fields, source->file, &surface, surfaces->primitive_count, problem)
                         : read_fields(fields, source->syntax, &surface, problem)) &&
                    finish_curve(&surface, problem) && check_extent(&surface, problem) &&
                    finish_movement(&target, &surface, problem) && surfaces_add(surfaces, &surface, problem);
    surface_free(&surface);
    return ok;
}
