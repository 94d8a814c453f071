#include "sim/ghost.h"

// Newton's method starts within a few ghost radii.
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
    Feature face[CONTACTS_MAX];
} Footing;

// False if the faces leave the ghost no room near the point.
static bool find_lift(const Footing *footing, Vec3 *lift) {
    *lift = limits_nearest(VEC3_ZERO, footing->lift, footing->count).point;
    for (int i = 0; i < footing->count; i++)
        if (vec3_dot(footing->lift[i].normal, *lift) < footing->lift[i].least - 2 * footing->lift[i].slack)
            return false;
    const bool weighs = !footing->shot && !vec3_is_zero(footing->space->world->gravity);
    return vec3_length(*lift) <= (weighs ? WEIGHED_LIFT_MAX : LIFT_MAX) * footing->space->radius;
}

static void consider_face(void *context, const Piece *piece, const Feature *feature) {
    Footing *footing = context;
    if (feature_is_sharp(feature) || footing->count == CONTACTS_MAX)
        return;
    const Space *space = footing->space;
    const Elevation elevation = feature_elevation(feature, footing->point);
    const double slack = space_slack(space, feature, footing->point);
    const double margin = larger(footing->margin, TOUCH_SLACKS * slack);
    if (fabs(elevation.height) > space->true_radius + margin ||
        !feature_covers(feature, footing->point, margin))
        return;
    const double side = footing->shot
                            ? side_at_start(piece, feature, footing->shot)
                            : feature_side(feature, feature_elevation(feature, footing->ghost).height);
    Limit *limit = &footing->lift[footing->count];
    *limit = (Limit){vec3_scale(elevation.normal, side), space->padding, slack / 4, ROUNDING};
    footing->face[footing->count++] = *feature;
    // Where walls coincide, the rules can ask for opposite sides. The first one wins.
    if (footing->shot && feature->two_sided && !find_lift(footing, &VEC3_ZERO))
        limit->normal = vec3_scale(limit->normal, -1);
}

static void find_footing(Footing *footing) {
    const Space *space = footing->space;
    footing->count = 0;
    space_near(space, footing->point, space->radius + footing->margin + HOP_SLACKS * ROUNDING * space->size,
               consider_face, footing);
}

// False if there are no faces, or no room.
static bool set_down(const Footing *footing, Body *body) {
    if (footing->count == 0 || !find_lift(footing, &body->lift))
        return false;
    // The point itself is only on the faces to rounding.
    Limit offset[CONTACTS_MAX];
    for (int i = 0; i < footing->count; i++) {
        const Elevation elevation = feature_elevation(&footing->face[i], footing->point);
        offset[i] = footing->lift[i];
        offset[i].least =
            footing->space->radius - elevation.height * vec3_dot(elevation.normal, offset[i].normal);
    }
    body->position = vec3_add(footing->point, limits_nearest(body->lift, offset, footing->count).point);
    body->first_lift = body->lift;
    return true;
}

Body ghost_at_start(const Space *space, const Shot *shot, double margin) {
    const Body given = {.position = shot->ball.position, .velocity = shot->ball.velocity};
    if (shot->ball.radius > margin + space->padding || space->radius == 0)
        return given;
    Body body = given;
    Footing footing = {space, given.position, margin + space->padding, .shot = shot};
    find_footing(&footing);
    return set_down(&footing, &body) ? body : given;
}

static bool reach_feature(const Space *space, const Contact *contact, const Arc *path, double *s) {
    const Feature *feature = &contact->feature;
    for (int step = 0; step < STEPS_MAX; step++) {
        const Vec3 point = arc_position(path, *s);
        const Elevation elevation = feature_elevation(feature, point);
        const double gap = contact->side * elevation.height - space->true_radius;
        const double closing = -contact->side * vec3_dot(elevation.normal, arc_slope(path, *s));
        if (step > 0 && fabs(gap) <= space_slack(space, feature, point) / 8)
            return *s >= 0;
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

// Round a convex edge, a face that the point is on may not be under the ghost. True if there was one.
static bool drop_faces_not_under(Footing *footing, Vec3 ghost) {
    const int before = footing->count;
    for (int i = before - 1; i >= 0; i--)
        if (!feature_covers(&footing->face[i], ghost,
                            space_slack(footing->space, &footing->face[i], ghost) / 2)) {
            footing->count--;
            footing->face[i] = footing->face[footing->count];
            footing->lift[i] = footing->lift[footing->count];
        }
    return footing->count < before;
}

static bool runs_into_footing(const Footing *footing, const Body *body) {
    for (int i = 0; i < footing->count; i++) {
        const Limit *limit = &footing->lift[i];
        if (vec3_dot(limit->normal, body->lift) <= limit->least + limit->slack &&
            vec3_dot(limit->normal, body->velocity) < -BLUR_MAX * vec3_length(body->velocity))
            return true;
    }
    return false;
}

static bool land_on_faces(Body *landed, const Space *space, Vec3 point, Vec3 ghost) {
    Footing footing;
    footing.space = space;
    footing.point = point;
    footing.margin = 0;
    footing.shot = NULL;
    footing.ghost = ghost;
    find_footing(&footing);
    do {
        if (!set_down(&footing, landed))
            return false;
    } while (drop_faces_not_under(&footing, landed->position));
    return runs_into_footing(&footing, landed) && way_is_clear(space, ghost, landed->position);
}

static bool stays_on(const Support *support, const Space *space, Vec3 ghost) {
    for (int i = 0; i < support->count; i++) {
        Contact held = support->held[i];
        contact_measure(&held, space, ghost);
        if (fabs(held.gap) > held.slack)
            return false;
    }
    return true;
}

// Gives the ghost the same gap as the point, so that it hits if and when the point does.
static bool raise_from(Body *body, const Space *space, const Support *support, const Contact *contact) {
    const Vec3 normal = contact->normal;
    const double missing = space->padding - vec3_dot(normal, body->lift);
    const Vec3 raised = vec3_step(body->position, normal, missing);
    if (missing <= HOP_SLACKS * contact->slack || !stays_on(support, space, raised) ||
        !way_is_clear(space, body->position, raised))
        return false;
    body->position = raised;
    body->lift = vec3_step(body->lift, normal, missing);
    body->first_lift = vec3_step(body->first_lift, normal, missing);
    return true;
}

// Each change of the lift alone has moved the true centre for free. This takes back any height so gained.
static Vec3 with_energy_repaid(Vec3 velocity, const Body *body, const World *world) {
    const double owed = vec3_dot(world->gravity, vec3_sub(body->first_lift, body->lift));
    return owed >= 0 ? velocity : vec3_scale(velocity, sqrt(1 + 2 * owed / vec3_dot(velocity, velocity)));
}

Landing ghost_land(Body *body, double *s, const Space *space, const Support *support, const Hit *hit,
                   const Arc *path) {
    Contact contact = hit->contact;
    contact_measure(&contact, space, body->position);
    const bool sharp = feature_is_sharp(&contact.feature);
    const Vec3 acceleration = arc_acceleration(path, hit->s);
    const double speed = vec3_dot(contact.normal, body->velocity);
    const double swing = sharp ? 0 : contact_acceleration_limit(&contact, body->velocity, acceleration).least;
    // In hops of a few ghost radii, moving the ghost would feed the bouncing as fast as it dies away.
    if (speed * speed <= 4 * (vec3_length(space->world->gravity) + vec3_length(acceleration) + fabs(swing)) *
                             LIFT_MAX * space->padding) {
        const bool opens = !sharp && vec3_dot(contact.normal, acceleration) > swing;
        return opens && raise_from(body, space, support, &contact) ? GHOST_RAISED : GHOST_STAYED;
    }
    double arrival = hit->s;
    if (!reach_feature(space, &contact, path, &arrival))
        return GHOST_STAYED;
    const Vec3 point = arc_position(path, arrival);
    // Aimed at an edge, the ghost is already where it should be.
    const Vec3 lift = vec3_sub(body->position, point);
    Body landed = {body->position, with_energy_repaid(arc_velocity(path, arrival), body, space->world), lift,
                   lift};
    if (!sharp &&
        !(land_on_faces(&landed, space, point, body->position) && stays_on(support, space, landed.position)))
        return GHOST_STAYED;
    *body = landed;
    *s = arrival;
    return GHOST_LANDED;
}

void ghost_rest_on(Body *body, const Space *space, const Contact *contacts, int count) {
    Limit limits[3];
    for (int i = 0; i < count; i++) {
        limits[i] = (Limit){contacts[i].normal, space->padding, 0, contacts[i].blur};
        if (contacts[i].curvature != 0)
            body->lift = VEC3_ZERO; // what it has along the surface would pile up as the normal turns
    }
    Nearest lift;
    bool near = limits_meet(body->lift, limits, count, &lift) &&
                vec3_length(lift.point) <= WEIGHED_LIFT_MAX * space->padding;
    body->lift = near ? lift.point : vec3_scale(contacts[0].normal, space->padding);
}
