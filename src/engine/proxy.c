#include "engine/proxy.h"

#include "collide/time_of_impact.h"

// The longest offset, in the proxy's radii: in a wedge of a ninth of a degree.
#define OFFSET_MAX 1024.0

// The longest under gravity, where a change of the offset would show in the rows as a step in the energy.
#define OFFSET_MAX_UNDER_GRAVITY 3.0

// A placement is checked against this many of the tolerances that it was solved to.
#define CHECK_TOLERANCES 2

// Newton's method finds where the point hits. It starts within a few radii of the proxy, and takes so many
// steps.
enum { STEPS_MAX = 4 };

// It ends within this share of the length tolerance, which leaves room for the placement's own error.
#define NEWTON_ACCURACY (CORRECTION_ACCURACY / 2)

// The least hop, in the proxy's radii, after which it is placed anew. From there up, the way along a curved
// surface to where the point lands is straight to within the length tolerance.
#define LANDING_HOP 128.0

// In the proxy's radii: how far the offset can change, from one side of the point to the other.
#define JUMP_MAX 2.0

// A ball may start inside a surface by the start margin. Relative to the scene's size, twice that is no
// fault.
#define START_DEPTH_MAX (2 * MARGIN_MAX)

// Rounding grows as surfaces move away. The proxy grows for that by this factor at most, since a point that
// slides is off by as much.
#define GROWTH_MAX 256

// A move that takes no time is tried as one that takes this much.
#define INSTANT 1e-40

// How much of the collider's radius is the proxy's own.
static inline real proxy_padding(const Model *model) {
    return model->collider.shape.radius - model->shot->ball.radius;
}

// Placing the proxy beside a point that lies on one or more faces. It takes a body that is at the point, and
// changes nothing if there is no face under the point or no room for the proxy.

typedef struct {
    const Model *model;
    PlacementScratch *scratch;
    Vec3 point;
    Sum time;
    real margin;
    const Place *old; // of the proxy before the hit, which tells the point's side; NULL at the start
} Placement;

// The shortest offset d with n.d >= padding for every face. False if the faces leave no room near the point.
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
    PlacementFace face = {*feature, .old_position = old ? old->position : placement->point};
    if (!primitive->mover)
        return face;
    if (old)
        face.old_position =
            pose_point_back(&collider_frame(collider, primitive, old->time)->pose, old->position);
    const Frame *frame = collider_frame(collider, primitive, placement->time);
    const RigidMotion motion = frame_motion(frame, 0);
    face.velocity = rigid_velocity(&motion, placement->point);
    face.old_position = old ? pose_point(&frame->pose, face.old_position) : face.old_position;
    return face;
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
        placement->scratch->faces.count--;
        placement->scratch->bounds.count--;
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
    Vec3 offset;
    if (count == 0 || !find_offset(placement, &offset))
        return false;
    HalfSpace *bounds = placement->scratch->bounds.items;
    for (size_t i = 0; i < count; i++)
        bounds[i].offset -= placement->scratch->faces.items[i].error;
    body->position = vec3_add(placement->point, half_spaces_project(offset, bounds, (int)count).point);
    body->proxy.first_offset = body->proxy.offset = offset;
    for (size_t i = 0; i < count; i++)
        bounds[i].offset = proxy_padding(placement->model);
    return true;
}

// Round a convex edge, a face that the point is on may not be under the proxy at this position; or, for NULL,
// at its position before the hit. True if one was dropped.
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
                                                  feature_distance(&edge->feature, placement->point).axis),
                                      -1));
}

// Places the proxy on the sides that it had before the hit on this contact. False, with a body that is of no
// use, unless it then heads into something that it touches.
static bool place_at_hit(Placement *placement, Body *body, const Contact *hit) {
    find_faces(placement);
    if (feature_is_sharp(&hit->feature)) {
        // The faces that the edge borders are beside the proxy, not under it.
        const PlacementFace edge = face_of(placement, hit->primitive, &hit->feature);
        drop_faces_not_under(placement->scratch, NULL);
        add_face(placement, &edge, normal_on_edge(placement, &edge, body->twist.linear));
    }
    do
        if (!place(placement, body))
            return false;
    while (drop_faces_not_under(placement->scratch, &body->position));
    return runs_into_a_face(placement, body);
}

// The interface.

// The proxy's radius is a power of two, so that adding it to a coordinate and taking it off again is exact.
BallShape proxy_shape(const Geometry *geometry, const Ball *ball) {
    const Layer *solids = &geometry->solids;
    const real radius = ball->radius,
               travel = smaller(solids->movers.travel,
                                2 * larger(GROWTH_MAX * solids->size, vec3_largest(ball->position)));
    const real size = larger(solids->size, travel / 2);
    int exponent;
    frexp(size, &exponent);
    const real least = size > 0 ? ldexp(RESOLUTION, exponent) : 0;
    return radius < least ? (BallShape){least, RESOLUTION * size} : (BallShape){radius, 0};
}

static bool has_proxy(const Model *model) {
    return proxy_padding(model) > 0;
}

Body proxy_start(const Model *model, Sum time, real margin, PlacementScratch *scratch) {
    const Ball *ball = &model->shot->ball;
    Body body = {.position = ball->position, .twist = {ball->velocity, ball->spin}};
    margin += proxy_padding(model);
    if (ball->radius <= margin && model->collider.shape.radius > 0) {
        // The proxy goes beside each face within the margin, on the side that side_at_start chooses.
        Placement placement = {model, scratch, body.position, time, .margin = margin};
        find_faces(&placement);
        place(&placement, &body);
    }
    body.proxy.just_placed = !vec3_is_zero(body.proxy.offset);
    return body;
}

real proxy_jump(const Model *model) {
    return JUMP_MAX * proxy_padding(model);
}

bool proxy_is_close(const Body *body, const Model *model) {
    return vec3_largest(body->proxy.offset) <= proxy_jump(model);
}

// A point may start where its proxy has no room. That is harmless in a plane or a capsule, which have one
// side.
real proxy_start_depth(const Model *model, const Contact *contact, real size) {
    if (!has_proxy(model))
        return START_DEPTH_MAX * size;
    const PrimitiveKind kind = contact->primitive->kind;
    return kind == PRIMITIVE_PLANE || kind == PRIMITIVE_CAPSULE ? proxy_jump(model) : 0;
}

static Place place_on(const Model *model, const ProxyHit *hit, real s, Vec3 position) {
    return (Place){position, sum_plus(hit->clock, s * hit->path->unit), collider_size(&model->collider)};
}

// Moves s to where the true centre touches the feature, and the contact with it. False if it does not.
static bool find_true_hit(const Model *model, const ProxyHit *hit, Contact *contact, real *s) {
    for (int step = 0; step < STEPS_MAX; step++) {
        const Place place = place_on(model, hit, *s, trajectory_position(hit->path, *s));
        if (step > 0 && !contact_is_fixed(contact) && !contact_renew(contact, &model->collider, &place))
            return false;
        const SignedDistance distance = feature_distance(&contact->feature, place.position);
        const real gap = contact->side * distance.value - model->shot->ball.radius;
        const Vec3 slope =
            vec3_madd(trajectory_derivative(hit->path, *s), contact->motion.velocity, -hit->path->unit);
        const real closing = -contact->side * vec3_dot(distance.normal, slope);
        if (step > 0 &&
            fabs(gap) <= NEWTON_ACCURACY * feature_tolerance(&contact->feature, place.size, place.position))
            return *s >= 0;
        if (!(closing > 0))
            return false;
        *s += gap / closing;
    }
    return false;
}

static bool is_clear(const Collider *collider, Place place) {
    Manifold touched = {0};
    bool clear = true;
    manifold_find(&touched, collider, &(ManifoldQuery){.place = place});
    for (int i = 0; i < touched.count; i++)
        clear &= touched.contacts[i].gap >= -HOP_TOLERANCES * touched.contacts[i].tolerance;
    manifold_free(&touched);
    return clear;
}

// True if the body stays on its active contacts, and meets nothing on the way.
static bool can_move(const Model *model, const ActiveSet *active, Place from, Place to) {
    for (int i = 0; i < active->count; i++) {
        Contact contact = active->contacts[i];
        if (!contact_renew(&contact, &model->collider, &to) || fabs(contact.gap) > contact.tolerance)
            return false;
    }
    const real time = (to.time.value - from.time.value) + (to.time.dropped - from.time.dropped);
    const bool moves = model->collider.frames, is_backwards = moves && time < 0;
    if (is_backwards && !is_clear(&model->collider, to))
        return false; // the search runs forwards in time, and a way out of a surface is no hit
    Trajectory way;
    trajectory_line(&way, (is_backwards ? to : from).position, (is_backwards ? from : to).position);
    way.unit = moves ? larger(fabs(time), INSTANT) : 1;
    return first_hit(&model->collider, &(HitQuery){&way, (is_backwards ? to : from).time, .size = to.size})
               .kind == HIT_NOTHING;
}

// Gives the proxy the same gap as the point, so that it hits if and when the point does.
static bool move_aside(Body *body, const Model *model, const ProxyHit *hit) {
    for (int i = 0; i < hit->active->count; i++)
        if (contact_is_curved(&hit->active->contacts[i]))
            return false; // there the offset is made anew for each segment
    const Vec3 normal = hit->contact->normal;
    const real missing = proxy_padding(model) - vec3_dot(normal, body->proxy.offset);
    const Vec3 aside = vec3_madd(body->position, normal, missing);
    if (missing <= HOP_TOLERANCES * hit->contact->tolerance ||
        !can_move(model, hit->active, place_on(model, hit, hit->s, body->position),
                  place_on(model, hit, hit->s, aside)))
        return false;
    body->position = aside;
    body->proxy.offset = vec3_madd(body->proxy.offset, normal, missing);
    body->proxy.first_offset = vec3_madd(body->proxy.first_offset, normal, missing);
    return true;
}

// A change of the offset alone moves the true centre, and may raise it. That energy is taken from the speed:
// v'^2 = v^2 + 2 g.(first offset - offset).
static Vec3 without_gained_energy(Vec3 velocity, const Proxy *proxy, Vec3 gravity) {
    const real work = vec3_dot(gravity, vec3_sub(proxy->first_offset, proxy->offset));
    return work >= 0 ? velocity : vec3_scale(velocity, sqrt(1 + 2 * work / vec3_dot(velocity, velocity)));
}

// Moves the body on to where the point hits, and places the proxy beside it. False if it cannot get there.
static bool land(Body *body, const Model *model, ProxyHit *hit, PlacementScratch *scratch) {
    real s = hit->s;
    Contact contact = *hit->contact;
    if (!find_true_hit(model, hit, &contact, &s))
        return false;
    const Vec3 relative = contact_relative_velocity(&contact, trajectory_velocity(hit->path, s));
    const Vec3 velocity = vec3_add(without_gained_energy(relative, &body->proxy, model->shot->world.gravity),
                                   contact.motion.velocity);
    Body landed = {trajectory_position(hit->path, s), {velocity, body->twist.angular}, {.just_placed = true}};
    const Place old = place_on(model, hit, hit->s, body->position);
    Placement placement = {model, scratch, landed.position, place_on(model, hit, s, landed.position).time,
                           .old = &old};
    if (!place_at_hit(&placement, &landed, &contact) ||
        !can_move(model, hit->active, old, place_on(model, hit, s, landed.position)))
        return false;
    *body = landed;
    hit->s = s;
    return true;
}

bool proxy_complete_hit(Body *body, const Model *model, ProxyHit *hit, PlacementScratch *scratch) {
    if (!has_proxy(model))
        return true;
    const Contact *contact = hit->contact;
    const bool sharp = feature_is_sharp(&contact->feature);
    const Vec3 acceleration = trajectory_acceleration(hit->path, hit->s);
    const real speed = contact_separating_speed(contact, body->twist.linear);
    const real least =
        sharp ? 0 : contact_acceleration_bound(contact, body->twist.linear, acceleration).offset;
    const real pressing = vec3_length(model->shot->world.gravity) + vec3_length(acceleration) + fabs(least) +
                          vec3_length(contact->motion.acceleration);
    // In hops of a few of its radii, moving the proxy would feed the bouncing as fast as it dies away.
    const bool low_hop = speed * speed <= 2 * pressing * LANDING_HOP * proxy_padding(model);
    if (low_hop && !sharp && vec3_dot(contact->normal, acceleration) > least && move_aside(body, model, hit))
        return false;
    if (low_hop || !land(body, model, hit, scratch))
        body->proxy.offset = VEC3_ZERO; // the proxy bounces where it is, and the point with it
    return true;
}

// The offset that puts the point on all the contacts; or on the first alone, if that is over `most` radii.
static Vec3 offset_onto(Vec3 offset, real padding, const Contact *contacts, int count, real most) {
    HalfSpace bounds[ACTIVE_MAX];
    for (int i = 0; i < count; i++) {
        bounds[i] = (HalfSpace){contacts[i].normal, padding, 0, contacts[i].angle_tolerance};
        if (contact_is_curved(&contacts[i]))
            offset = VEC3_ZERO; // what it has along the surface would pile up as the normal turns
    }
    Projection nearest;
    return half_spaces_project_on_boundaries(offset, bounds, count, &nearest) &&
                   vec3_length(nearest.point) <= most * padding
               ? nearest.point
               : vec3_scale(contacts[0].normal, padding);
}

void proxy_seat(Body *body, const Model *model, const Contact *contacts, int count) {
    if (has_proxy(model) && count > 0 && !body->proxy.just_placed)
        body->proxy.offset =
            offset_onto(body->proxy.offset, proxy_padding(model), contacts, count, OFFSET_MAX_UNDER_GRAVITY);
}

void proxy_place_beside(Body *body, const Model *model, Vec3 centre, Vec3 normal) {
    const Vec3 offset = vec3_scale(normal, proxy_padding(model));
    body->proxy = (Proxy){offset, offset, true};
    body->position = vec3_add(centre, offset);
}

Vec3 proxy_final_centre(Body *body, const Model *model, const ActiveSet *active, const Manifold *manifold) {
    const real padding = proxy_padding(model);
    const Vec3 offset = offset_onto(body->proxy.offset, padding, active->contacts, active->count, OFFSET_MAX);
    bool clear = true;
    for (int i = 0; i < manifold->count; i++)
        clear &= vec3_dot(manifold->contacts[i].normal, offset) <= OFFSET_MAX_UNDER_GRAVITY * padding;
    if (clear)
        body->proxy.offset = offset;
    return vec3_madd_or_zero(body->position, body->proxy.offset, -1);
}
