#include "input/options/surface_text.h"

#include "collide/decompose.h"
#include "input/meshes/mesh_file.h"
#include "input/options/attribute.h"
#include "input/options/curve_text.h"
#include "input/options/movement_text.h"
#include "input/text/number.h"
#include "input/text/value.h"
#include "scene/tolerance.h"

#include <stdlib.h>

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

typedef struct {
    Surface *surface;
    Formula **formulas;
    MovementText movement;
} SurfaceTarget;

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
        return movement_text_set(&target->movement, attribute, value, target->formulas, problem);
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
    SurfaceTarget target = {&surface, source->formulas, {.movement = MOVEMENT_NONE}};
    const bool ok =
        attributes_parse(text, (int)source->kind, set_attribute, &target, problem) &&
        (source->kind == SURFACE_CURVE ? curve_text_read(fields, &surface, source->formulas, problem)
         : source->kind == SURFACE_MESH
             ? read_mesh(fields, source->file, &surface, surfaces->primitive_count, problem)
             : read_fields(fields, source->syntax, &surface, problem)) &&
        curve_text_finish(&surface, problem) && check_extent(&surface, problem) &&
        movement_text_finish(&target.movement, &surface, problem) &&
        surfaces_add(surfaces, &surface, problem);
    surface_free(&surface);
    return ok;
}
