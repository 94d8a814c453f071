#include "engine/proxy_placement.h"

#include "math/half_space.h"

#include <stdlib.h>

typedef struct {
    Feature feature;
    real error; // how far off it rounding has left the point
} Foothold;

typedef struct {
    const Space *space;
    Vec3 point;
    real margin;
    const Shot *shot; // at the start, when the rules choose each side
    Vec3 ghost;       // later, when the ghost's side is the point's
    ARRAY(Foothold) footholds;
    ARRAY(HalfSpace) limits; // on the lift, one for each foothold
    bool out_of_memory;
} Footing;

// False if the faces leave the ghost no room near the point.
static bool find_lift(const Footing *footing, Vec3 *lift) {
    const HalfSpace *limits = footing->limits.items;
    *lift = half_spaces_project(VEC3_ZERO, limits, (int)footing->limits.count).point;
    for (size_t i = 0; i < footing->limits.count; i++)
        if (vec3_dot(limits[i].normal, *lift) < limits[i].least - 2 * limits[i].tolerance)
            return false;
    const bool weighs = !footing->shot && !vec3_is_zero(footing->space->world->gravity);
    return vec3_length(*lift) <= (weighs ? WEIGHED_LIFT_MAX : LIFT_MAX) * footing->space->radius;
}

static void add_foothold(Footing *footing, const Feature *feature, Vec3 normal, real error) {
    const HalfSpace limit = {normal, footing->space->padding,
                             space_slack(footing->space, feature, footing->point) / 4, ROUNDING};
    footing->out_of_memory |=
        !ARRAY_PUSH(footing->footholds, ((Foothold){*feature, error})) || !ARRAY_PUSH(footing->limits, limit);
}

static void consider_face(void *context, const Primitive *primitive, const Feature *feature) {
    Footing *footing = context;
    if (feature_is_sharp(feature) || footing->out_of_memory)
        return;
    const Space *space = footing->space;
    const SignedDistance distance = feature_distance(feature, footing->point);
    const real margin = larger(space_margin_for(space, primitive, footing->margin),
                               TOUCH_TOLERANCES * space_slack(space, feature, footing->point));
    if (fabs(distance.height) > space->true_radius + margin ||
        !feature_region_contains(feature, footing->point, margin))
        return;
    const real side = footing->shot ? side_at_start(primitive, feature, footing->shot)
                                    : feature_side_of(feature, footing->ghost);
    add_foothold(footing, feature, vec3_scale(distance.normal, side),
                 side * distance.height - space->true_radius);
    // Where walls coincide, the rules can ask for opposite sides. The first one wins.
    if (footing->shot && feature->two_sided && !footing->out_of_memory && !find_lift(footing, &VEC3_ZERO)) {
        footing->footholds.count--, footing->limits.count--;
        add_foothold(footing, feature, vec3_scale(distance.normal, -side),
                     -side * distance.height - space->true_radius);
    }
}

static void find_faces(Footing *footing) {
    const Space *space = footing->space;
    space_near(space, footing->point,
               space->radius + footing->margin + HOP_TOLERANCES * ROUNDING * space->size, consider_face,
               footing);
}

static bool set_down(Footing *footing, Body *body) {
    if (footing->out_of_memory || footing->footholds.count == 0 || !find_lift(footing, &body->lift))
        return false;
    HalfSpace *limits = footing->limits.items;
    for (size_t i = 0; i < footing->footholds.count; i++)
        limits[i].least -= footing->footholds.items[i].error;
    body->position = vec3_add(footing->point,
                              half_spaces_project(body->lift, limits, (int)footing->footholds.count).point);
    for (size_t i = 0; i < footing->footholds.count; i++)
        limits[i].least = footing->space->padding;
    body->first_lift = body->lift;
    return true;
}

static void footing_free(Footing *footing) {
    free(footing->footholds.items);
    free(footing->limits.items);
}

void footing_start(Body *body, const Space *space, const Shot *shot, real margin) {
    Footing footing = {space, body->position, margin, .shot = shot};
    Body placed = *body;
    find_faces(&footing);
    if (set_down(&footing, &placed))
        *body = placed;
    footing_free(&footing);
}

// Round a convex edge, a face that the point is on may not be under the ghost. True if there was one.
static bool drop_those_not_under(Footing *footing, Vec3 ghost) {
    const size_t before = footing->footholds.count;
    size_t kept = 0;
    for (size_t i = 0; i < before; i++)
        if (feature_region_contains(&footing->footholds.items[i].feature, ghost,
                                    2 * footing->limits.items[i].tolerance)) {
            footing->footholds.items[kept] = footing->footholds.items[i];
            footing->limits.items[kept++] = footing->limits.items[i];
        }
    footing->footholds.count = footing->limits.count = kept;
    return kept < before;
}

static bool runs_into_a_foothold(const Footing *footing, const Body *body) {
    for (size_t i = 0; i < footing->footholds.count; i++) {
        const HalfSpace *limit = &footing->limits.items[i];
        const Feature *feature = &footing->footholds.items[i].feature;
        const real gap = fabs(feature_distance(feature, body->position).height) - footing->space->radius;
        if (gap <= 4 * limit->tolerance && vec3_dot(limit->normal, body->twist.linear) <
                                               -ANGLE_TOLERANCE_MAX * vec3_length(body->twist.linear))
            return true;
    }
    return false;
}

bool footing_land(Body *body, const Space *space, Vec3 ghost, const Feature *edge) {
    Footing footing = {space, body->position, .ghost = ghost};
    Body placed = *body;
    find_faces(&footing);
    if (edge) {
        // The faces that the edge borders are beside the ghost, not under it.
        drop_those_not_under(&footing, ghost);
        add_foothold(&footing, edge,
                     vec3_unit(space->true_radius > 0
                                   ? feature_distance(edge, ghost).normal
                                   : vec3_scale(vec3_across(body->twist.linear, edge->axis), -1)),
                     0);
    }
    bool ok;
    do
        ok = set_down(&footing, &placed);
    while (ok && drop_those_not_under(&footing, placed.position));
    ok = ok && runs_into_a_foothold(&footing, &placed);
    if (ok)
        *body = placed;
    footing_free(&footing);
    return ok;
}
