#include "engine/predict.h"

// The rounding in a position on a trajectory, relative to its terms.
#define POSITION_ROUNDING (2 * RESIDUE)

// Of the time in which the motion changes: a shorter segment is brief. On one surface, a slip that turns as
// it halts is followed further before the slop grows.
#define BRIEF_SHARE BY_WIDTH(0x1p-20, 0x1p-48)
#define COUPLED_BRIEF_SHARE BY_WIDTH(0x1p-5, 0x1p-8)

// The slop is multiplied by the first after a brief segment, and divided by the second after one that lasts
// as long as the motion takes to change.
#define SLOP_GROWTH 1.125
#define SLOP_DECAY 0x1p10

// The slop grows from so far below rounding that a slip which turns as it halts is over before it counts.
#define SLOP_SEED (SLIP_ERROR * 0x1p-20)

// A bound on how far any point of the ball gets by s, in space or over the surfaces.
static real travel_bound(const Segment *segment, Inertia inertia, real s) {
    const Motion *motion = &segment->motion;
    if (isinf(s))
        return INFINITY;
    real travel = vec3_largest(trajectory_displacement_bound(&motion->path, s));
    for (int i = 0; i < segment->active.count; i++)
        travel += vec3_largest(segment->active.contacts[i].motion.velocity) * s * motion->path.unit;
    if (motion->spin.degree == 0)
        return travel;
    return travel + inertia.arm * (vec3_largest(trajectory_terms(&motion->spin, s)) * s * motion->path.unit);
}

// Under drag alone the distance grows without bound, as ln t. Damping does stop the ball, but if that is
// outside the box of all surfaces, it has escaped.
static bool halts_among_surfaces(const Model *model, const Segment *segment) {
    const Bvh *bvhs = model->collider.geometry->solids.bvhs;
    bool among = segment->active.count > 0;
    for (int i = 0; i < LAYER_BVHS; i++)
        among |= bvhs[i].cells && aabb_contains(bvhs[i].box, segment->start.position);
    return among && (!segment->motion.faded || model->shot->world.air.damping > 0);
}

// True if the ball spins on the spot over a contact that bears a force, with friction or without.
static bool spins_on_the_spot(const ActiveSet *active, Inertia inertia, Scale scale, Vec3 spin) {
    const Vec3 forces = active->friction.normal_forces;
    for (int i = 0; i < active->count; i++)
        if (vec3_get(forces, i) >= COUPLED_SLOP * vec3_largest(forces) &&
            contact_slips(&active->contacts[i], inertia, scale.speed, (Twist){VEC3_ZERO, spin}))
            return true;
    return false;
}

// A ball that spins on the spot without friction is not at rest, and neither is one that only air has slowed:
// each goes on to the time limit. If there is none, this is where it ends.
static bool is_at_rest(const Model *model, const BallState *ball, const Segment *segment) {
    const Motion *motion = &segment->motion;
    if (motion->path.degree > 0 || !motion->is_steady)
        return false;
    for (int i = 0; i < segment->active.count; i++)
        if (!contact_is_still(&segment->active.contacts[i]))
            return false;
    if (isinf(model->shot->schedule.time) && halts_among_surfaces(model, segment))
        return true;
    return !motion->faded &&
           !spins_on_the_spot(&segment->active, model->inertia, ball->scale, motion->spin.c[0]);
}

// For a segment that ends without a hit. Among planes alone, the size must keep up with the path's rounding
// if the ball is then on a plane, as it is in a slide. `terms` are those of the position.
static void arrive_in_the_open(const Model *model, BallState *ball, HitKind kind, Vec3 terms) {
    const Collider *collider = &model->collider;
    ball->arrival.kind = kind;
    ball->arrival.margin = 0;
    for (size_t i = 0; collider_size_grows(collider) && i < collider->geometry->solids.planes.count; i++) {
        const real along_normal = vec3_dot_terms(collider->planes[i].axis, terms);
        if (feature_distance(&collider->planes[i], ball->body.position).value - collider->shape.radius <=
            HOP_TOLERANCES * ROUNDING * along_normal)
            ball->scale.size = larger(ball->scale.size, along_normal);
    }
}

// For a point, this moves the end of the segment.
static void arrive_on_surface(const Model *model, Prediction *prediction, Scratch *scratch, Vec3 terms) {
    BallState *end = &prediction->end;
    Trajectory *path = &prediction->segment.motion.path;
    Contact contact;
    const Place place = ball_place(end);
    contact_from_id(&contact, &model->collider, prediction->hit.contact, &place);
    const real along_normal = vec3_dot_terms(contact.normal, terms);
    end->scale.size = collider_grown_size(&model->collider, end->scale.size, along_normal);
    ProxyHit hit = {&contact, &prediction->segment.active, path, prediction->segment.clock, path->end};
    end->arrival.kind =
        proxy_complete_hit(&end->body, model, &hit, &scratch->placement) ? HIT_SURFACE : HIT_NOTHING;
    end->last_hit = contact.primitive;
    // A surface moves on during the rounding of the time.
    end->arrival.margin =
        POSITION_ROUNDING *
        (along_normal + vec3_dot_terms(contact.normal, contact.motion.velocity) * path->end * path->unit);
    if (hit.s != path->end)
        end->clock = sum_plus(prediction->segment.clock, hit.s * path->unit);
    path->end = hit.s;
}

// What is left to do for a ball that has arrived after this much of the segment.
static void finish_move(const Model *model, BallState *ball, const Segment *segment, real time) {
    ball_stabilize(ball, &model->collider, &segment->active);
    ball->settling.time = larger(segment->settling_time - time, 0);
    ball->chatter.time += time;
}

// True if the segment goes next to nowhere, unless the ball spends it waiting for a moving surface.
static bool is_stall(const Prediction *prediction) {
    const Segment *segment = &prediction->segment;
    return segment->travel <= STALL_TRAVEL * prediction->end.scale.size &&
           !(prediction->hit.fastest && 2 * segment_duration(segment) >= prediction->hit.shortest);
}

// What counts is how many surfaces the ball touches, not how many are active: it may pass from one to another
// in brief segments, and never press on both.
static bool is_brief(const Motion *motion, bool touches_several) {
    return motion->is_frozen ||
           motion->guarded_time < (touches_several ? COUPLED_BRIEF_SHARE : BRIEF_SHARE) * motion->time_scale;
}

// After a segment that is not brief, slop' = slop / (1 + SLOP_DECAY h^2). The headway h is the duration over
// the motion's time scale, or without friction the travel in radii.
static real next_slop(const Model *model, const BallState *ball, const Segment *segment,
                      bool touches_several) {
    const Motion *motion = &segment->motion;
    if (segment->is_brief)
        return smaller(SLOP_GROWTH * larger(friction_slop(ball->scale, touches_several), SLOP_SEED),
                       SLOP_MAX);
    if (ball->scale.slop == 0)
        return 0;
    const real headway = segment->active.friction.present ? segment_duration(segment) / motion->time_scale
                                                          : segment->travel / model->collider.shape.radius,
               slop = ball->scale.slop / (1 + SLOP_DECAY * headway * headway);
    return slop > SLOP_SEED ? slop : 0;
}

// Sets the ball at the segment's end. The path comes as that of the body, and leaves as that of the true
// centre.
static void find_end(const Model *model, const BallState *ball, Scratch *scratch, Prediction *prediction) {
    Segment *segment = &prediction->segment;
    Motion *motion = &segment->motion;
    BallState *end = &prediction->end;
    const Hit *hit = &prediction->hit;
    const Vec3 position = trajectory_position(&motion->path, hit->s),
               terms = trajectory_terms(&motion->path, hit->s);
    motion->path.c[0] = proxy_centre(&ball->body);
    motion->path.end = hit->s;
    *end = *ball;
    if (isinf(hit->s))
        return;
    proxy_move(&end->body, position, motion_twist(motion, hit->s));
    sum_add(&end->clock, segment_duration(segment));
    end->arrival.contact = hit->contact;
    end->arrival.fault = hit->fault;
    if (hit->kind == HIT_SURFACE)
        arrive_on_surface(model, prediction, scratch, terms);
    else
        arrive_in_the_open(model, end, hit->kind, terms);
    // In contact, a fit that a guard or a hit has cut short says nothing of the next.
    end->fit_time = segment->active.count == 0 || hit->s == 1 ? motion->next_fit_time : INFINITY;
    end->scale.slop = next_slop(model, ball, segment, scratch->solver.manifold.count > 1);
    finish_move(model, end, segment, segment_duration(segment));
    end->stalls = is_stall(prediction) ? ball->stalls + 1 : 0;
    crush_note_flight(&end->crush, segment->travel);
}

bool predict(const Model *model, const BallState *ball, Scratch *scratch, Prediction *prediction) {
    Segment *segment = &prediction->segment;
    const ActiveSet *active = &segment->active;
    const Body *body = &ball->body;
    const Place place = ball_place(ball);
    active_set_unpack(&segment->active, &ball->active, &model->collider, &place);
    if (!motion_solve(&segment->motion, model, ball->scale, active, body->position, body->twist,
                      ball->fit_time))
        return false;
    prediction->hit = first_hit(
        &model->collider, &(HitQuery){&segment->motion.path, ball->clock, ball->scale.size, active->contacts,
                                      active->count, active->count == 0 ? ball->last_hit : NULL});
    scratch->effort.force_samples += (uint64_t)segment->motion.force_samples;
    scratch->effort.features += (uint64_t)prediction->hit.features;
    segment->start = *body;
    segment->clock = ball->clock;
    segment->settling_time = ball->settling.time;
    segment->travel = travel_bound(segment, model->inertia, prediction->hit.s);
    segment->is_brief = is_brief(&segment->motion, scratch->solver.manifold.count > 1);
    segment->at_rest = is_at_rest(model, ball, segment);
    find_end(model, ball, scratch, prediction);
    segment->size = prediction->end.scale.size;
    return true;
}

real advance(const Model *model, BallState *ball, const Prediction *prediction, real time) {
    const Segment *segment = &prediction->segment;
    const Motion *motion = &segment->motion;
    // Between the proxy's hit and the point's, the proxy would be inside the surface.
    if (time >= smaller(motion->path.end, prediction->hit.s) * motion->path.unit) {
        *ball = prediction->end;
        return segment_duration(segment);
    }
    const real s = time / motion->path.unit;
    proxy_move(&ball->body, proxy_position(&segment->start, trajectory_position(&motion->path, s)),
               motion_twist(motion, s));
    sum_add(&ball->clock, time);
    arrive_in_the_open(model, ball, HIT_NOTHING, trajectory_terms(&motion->path, s));
    finish_move(model, ball, segment, time);
    return time;
}
