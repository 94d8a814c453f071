#include "engine/proxy_placement.h"

#include <stdlib.h>

// A placement is checked against this many of the tolerances that it was solved to.
#define CHECK_TOLERANCES 2

typedef struct {
    const Model *model;
    PlacementScratch *scratch;
    Vec3 point;
    Sum time;
    real margin;
    const Place *old; // the proxy's side there is the point's. NULL at the start, where the rules choose.
} Placement;

// False if the faces leave the proxy no room near the point.
static bool find_offset(const Placement *placement, Vec3 *offset) {
    const HalfSpace *bounds = placement->scratch->bounds.items;
    const size_t count = placement->scratch->bounds.count;
    *offset = half_spaces_project(VEC3_ZERO, bounds, (int)count).point;
    for (size_t i = 0; i < count; i++)
        if (vec3_dot(bounds[i].normal, *offset) < bounds[i].offset - CHECK_TOLERANCES * bounds[i].tolerance)
            return false;
    const bool weighs = placement->old && !vec3_is_zero(placement->model->shot->world.gravity);
    return vec3_length(*offset) <=
           (weighs ? OFFSET_MAX_UNDER_GRAVITY : OFFSET_MAX) * placement->model->collider.shape.radius;
}

// The scene's size never grows where there is a proxy.
static real tolerance_of(const Placement *placement, const Feature *feature) {
    return feature_tolerance(feature, collider_size(&placement->model->collider), placement->point);
}

static PlacementFace face_of(const Placement *placement, const Primitive *primitive, const Feature *feature) {
    const Collider *collider = &placement->model->collider;
    const Place *old = placement->old;
    return (PlacementFace){
        *feature, collider_velocity(collider, primitive, placement->time, placement->point),
        old ? collider_carry(collider, primitive, old->position, old->time, placement->time)
            : placement->point,
        0};
}

static void add_face(Placement *placement, const PlacementFace *face, Vec3 normal) {
    const HalfSpace bound = {normal, proxy_padding(placement->model),
                             CORRECTION_ACCURACY * tolerance_of(placement, &face->feature), ROUNDING};
    ARRAY_PUSH(placement->scratch->faces, *face);
    ARRAY_PUSH(placement->scratch->bounds, bound);
}

static void add_side(Placement *placement, PlacementFace *face, SignedDistance distance, real side) {
    face->error = side * distance.value - placement->model->shot->ball.radius;
    add_face(placement, face, vec3_scale(distance.normal, side));
}

static void consider_face(void *context, const Primitive *primitive, const Feature *feature) {
    Placement *placement = context;
    if (feature_is_sharp(feature))
        return;
    const Model *model = placement->model;
    const SignedDistance distance = feature_distance(feature, placement->point);
    const real margin = larger(margin_for(primitive, collider_size(&model->collider), placement->margin),
                               TOUCH_TOLERANCES * tolerance_of(placement, feature));
    if (fabs(distance.value) > model->shot->ball.radius + margin ||
        !feature_region_contains(feature, placement->point, margin))
        return;
    PlacementFace face = face_of(placement, primitive, feature);
    const real side = placement->old ? feature_side_of(feature, face.old_position)
                                     : side_at_start(primitive, feature, &model->shot->ball,
                                                     model->shot->world.gravity, face.velocity);
    add_side(placement, &face, distance, side);
    // Where walls coincide, the rules can ask for opposite sides. The first one wins.
    Vec3 offset;
    if (!placement->old && feature->two_sided && !find_offset(placement, &offset)) {
        placement->scratch->faces.count--, placement->scratch->bounds.count--;
        add_side(placement, &face, distance, -side);
    }
}

static void find_faces(Placement *placement) {
    const Collider *collider = &placement->model->collider;
    const real reach =
        collider->shape.radius + placement->margin + HOP_TOLERANCES * ROUNDING * collider_size(collider);
    placement->scratch->faces.count = placement->scratch->bounds.count = 0;
    collider_query_point(collider, placement->time, placement->point, reach, consider_face, placement);
}

static bool place(const Placement *placement, Body *body) {
    const size_t count = placement->scratch->faces.count;
    if (count == 0 || !find_offset(placement, &body->proxy.offset))
        return false;
    HalfSpace *bounds = placement->scratch->bounds.items;
    for (size_t i = 0; i < count; i++)
        bounds[i].offset -= placement->scratch->faces.items[i].error;
    body->position =
        vec3_add(placement->point, half_spaces_project(body->proxy.offset, bounds, (int)count).point);
    for (size_t i = 0; i < count; i++)
        bounds[i].offset = proxy_padding(placement->model);
    body->proxy.first_offset = body->proxy.offset;
    return true;
}

void place_at_start(Body *body, const Model *model, Sum time, real margin, PlacementScratch *scratch) {
    Placement placement = {model, scratch, body->position, time, .margin = margin};
    Body placed = *body;
    find_faces(&placement);
    if (place(&placement, &placed))
        *body = placed;
}

// Round a convex edge, a face that the point is on may not be under the proxy. True if there was one.
// The position is NULL for the old one.
static bool drop_faces_not_under(PlacementScratch *scratch, const Vec3 *position) {
    const size_t before = scratch->faces.count;
    size_t kept = 0;
    for (size_t i = 0; i < before; i++)
        if (feature_region_contains(&scratch->faces.items[i].feature,
                                    position ? *position : scratch->faces.items[i].old_position,
                                    CHECK_TOLERANCES * scratch->bounds.items[i].tolerance)) {
            scratch->faces.items[kept] = scratch->faces.items[i];
            scratch->bounds.items[kept++] = scratch->bounds.items[i];
        }
    scratch->faces.count = scratch->bounds.count = kept;
    return kept < before;
}

static bool runs_into_a_face(const Placement *placement, const Body *body) {
    const PlacementScratch *scratch = placement->scratch;
    for (size_t i = 0; i < scratch->faces.count; i++) {
        const Vec3 velocity = vec3_sub(body->twist.linear, scratch->faces.items[i].velocity);
        const Feature *feature = &scratch->faces.items[i].feature;
        const real gap =
            fabs(feature_distance(feature, body->position).value) - placement->model->collider.shape.radius;
        if (gap <= tolerance_of(placement, feature) && vec3_dot(scratch->bounds.items[i].normal, velocity) <
                                                           -ANGLE_TOLERANCE_MAX * vec3_length(velocity))
            return true;
    }
    return false;
}

// A true point has no normal on an edge, and meets it head-on.
static Vec3 normal_on_edge(const Placement *placement, const PlacementFace *edge, Vec3 velocity) {
    return vec3_unit(placement->model->shot->ball.radius > 0
                         ? feature_distance(&edge->feature, edge->old_position).normal
                         : vec3_scale(vec3_across(vec3_sub(velocity, edge->velocity),
                                                  feature_axis_at(&edge->feature, placement->point)),
                                      -1));
}

bool place_at_hit(Body *body, const Model *model, Sum time, const Place *old, const Contact *edge,
                  PlacementScratch *scratch) {
    Placement placement = {model, scratch, body->position, time, .old = old};
    Body placed = *body;
    find_faces(&placement);
    if (edge) {
        // The faces that the edge borders are beside the proxy, not under it.
        const PlacementFace face = face_of(&placement, edge->primitive, &edge->feature);
        drop_faces_not_under(scratch, NULL);
        add_face(&placement, &face, normal_on_edge(&placement, &face, body->twist.linear));
    }
    do
        if (!place(&placement, &placed))
            return false;
    while (drop_faces_not_under(scratch, &placed.position));
    if (!runs_into_a_face(&placement, &placed))
        return false;
    *body = placed;
    return true;
}

void placement_scratch_free(PlacementScratch *scratch) {
    free(scratch->faces.items);
    free(scratch->bounds.items);
}
