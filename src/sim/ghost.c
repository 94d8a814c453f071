#include "sim/ghost.h"

// Newton's method starts within a ghost's radius, so it needs more than this only on a near miss.
enum { STEPS_MAX = 4 };

// The faces that a point is on, as limits on the ghost's offset from it.
typedef struct {
    const Space *space;
    Vec3 point;
    double margin;
    const Shot *shot; // at the start, when the rules choose each side
    Vec3 ghost;       // later, when the ghost's side is the point's
    int count;
    Limit lift[CONTACTS_MAX];
    double error[CONTACTS_MAX]; // how far the point is off each face
} Footing;

// False if the faces leave the ghost no room near the point.
static bool find_lift(const Footing *footing, Vec3 *lift) {
    *lift = limits_nearest(VEC3_ZERO, footing->lift, footing->count).point;
    for (int i = 0; i < footing->count; i++)
        if (vec3_dot(footing->lift[i].normal, *lift) < footing->lift[i].least - 2 * footing->lift[i].slack)
            return false;
    return vec3_length(*lift) <= LIFT_MAX * footing->space->radius;
}

static void stand_on(Footing *footing, const Elevation *elevation, double side, double slack) {
    footing->lift[footing->count - 1] =
        (Limit){vec3_scale(elevation->normal, side), footing->space->padding, slack / 4, ROUNDING};
    footing->error[footing->count - 1] = side * elevation->height - footing->space->true_radius;
}

static void consider_face(void *context, const Piece *piece, const Feature *feature) {
    Footing *footing = context;
    if (feature_is_sharp(feature) || footing->count == CONTACTS_MAX)
        return;
    const Elevation elevation = feature_elevation(feature, footing->point);
    const double slack = space_slack(footing->space, feature, footing->point);
    const double margin = larger(footing->margin, TOUCH_SLACKS * slack);
    if (fabs(elevation.height) > footing->space->true_radius + margin ||
        !feature_covers(feature, footing->point, margin))
        return;
    footing->count++;
    if (!footing->shot) {
        bool behind = feature->two_sided && feature_elevation(feature, footing->ghost).height < 0;
        stand_on(footing, &elevation, behind ? -1 : 1, slack);
        return;
    }
    // Where walls coincide, the rules can ask for opposite sides. The first one wins.
    Vec3 lift;
    double side = side_at_start(piece, feature, footing->shot);
    stand_on(footing, &elevation, side, slack);
    if (feature->two_sided && !find_lift(footing, &lift))
        stand_on(footing, &elevation, -side, slack);
}

// Sets the ghost down on the faces that the point is on. False if there are none, or no room.
static bool set_down(Footing *footing, Body *body) {
    const Space *space = footing->space;
    footing->count = 0;
    space_near(space, footing->point, space->radius + footing->margin + SHIFT_SLACKS * ROUNDING * space->size,
               consider_face, footing);
    if (footing->count == 0 || !find_lift(footing, &body->lift))
        return false;
    for (int i = 0; i < footing->count; i++)
        footing->lift[i].least -= footing->error[i];
    body->position =
        vec3_add(footing->point, limits_nearest(body->lift, footing->lift, footing->count).point);
    return true;
}

Body ghost_at_start(const Space *space, const Shot *shot, double margin) {
    const Body given = {shot->ball.position, shot->ball.velocity, VEC3_ZERO};
    if (shot->ball.radius > margin + space->padding || space->radius == 0)
        return given;
    Body body = given;
    Footing footing = {space, given.position, margin + space->padding, .shot = shot};
    return set_down(&footing, &body) ? body : given;
}

static bool reach_feature(const Space *space, const Contact *contact, const Arc *path, double *s) {
    const Feature *feature = &contact->feature;
    for (int step = 0; step < STEPS_MAX; step++) {
        Vec3 point = arc_position(path, *s);
        Elevation elevation = feature_elevation(feature, point);
        double gap = contact->side * elevation.height - space->true_radius;
        if (step > 0 && fabs(gap) <= space_slack(space, feature, point))
            return *s >= 0;
        double closing = -contact->side * vec3_dot(elevation.normal, arc_slope(path, *s));
        if (!(closing > 0))
            return false;
        *s += gap / closing;
    }
    return false;
}

static bool way_is_clear(const Space *space, Vec3 from, Vec3 to) {
    Arc way;
    Hit hit;
    Support none;
    none.count = 0;
    arc_line(&way, from, to);
    search_first_hit(&hit, space, &none, &way);
    return hit.kind == HIT_NOTHING;
}

bool ghost_land(Body *body, double *s, const Space *space, const Hit *hit, const Arc *path) {
    double arrival = hit->s;
    if (!reach_feature(space, &hit->contact, path, &arrival))
        return false;
    Body landed = {body->position, arc_velocity(path, arrival), VEC3_ZERO};
    Footing footing;
    footing.space = space;
    footing.point = arc_position(path, arrival);
    footing.margin = 0;
    footing.shot = NULL;
    footing.ghost = body->position;
    // Aimed at an edge, the ghost is already where it should be.
    if (feature_is_sharp(&hit->contact.feature))
        landed.lift = vec3_sub(body->position, footing.point);
    else if (!set_down(&footing, &landed) || !way_is_clear(space, body->position, landed.position))
        return false;
    *body = landed;
    *s = arrival;
    return true;
}

void ghost_rest_on(Body *body, const Space *space, const Contact *contacts, int count) {
    Limit limits[3];
    for (int i = 0; i < count; i++) {
        limits[i] = (Limit){contacts[i].normal, space->padding, 0, contacts[i].blur};
        if (contacts[i].curvature != 0)
            body->lift = VEC3_ZERO; // what it has along the surface would pile up as the normal turns
    }
    Nearest lift;
    bool near =
        limits_meet(body->lift, limits, count, &lift) && vec3_length(lift.point) <= LIFT_MAX * space->padding;
    body->lift = near ? lift.point : vec3_scale(contacts[0].normal, space->padding);
}
