#include "run/balls/island/planner.h"

#include "collide/first_hit.h"
#include "dynamics/air.h"

#include <stdlib.h>

// A step lasts no longer than this share of sqrt(d / g), nor than this share of the time in which air or a
// surface's motion changes by as much as it is.
#define FALL_SHARE 0.1
#define CHANGE_SHARE 0.25

// A step is no shorter than this, nor than this share of the time so far.
#define SHORTEST_STEP 1e-7
#define SHORTEST_SHARE (0x1p12 * CORNER_MARGIN)

// In a long step, a ball whose radius is so many times its travel cannot pass a surface.
#define SAFE_RADIUS 1.5

void planner_save_start(Planner *planner) {
    ARRAY_COPY(planner->start, planner->island.bodies);
    ARRAY_COPY(planner->start_contacts, planner->island.contacts);
}

void planner_back_to_start(Planner *planner) {
    Island *island = &planner->island;
    ARRAY_COPY(island->bodies, planner->start);
    ARRAY_COPY(island->contacts, planner->start_contacts);
    island->time = island->system->now;
}

void planner_free(Planner *planner) {
    island_free(&planner->island);
    free(planner->start.items);
    free(planner->trial.items);
    free(planner->halfway.items);
    free(planner->start_contacts.items);
    free(planner->graph.bodies.items);
    free(planner->graph.pairs.items);
}

typedef struct {
    Island *island;
    Vec3 centre;
    real reach; // of the island from there
    real longest;
    const Surface *driver;
    MoverFault fault;
} StepBound;

static real time_to_travel(const Island *island, real speed, real acceleration) {
    const real way = TRAVEL_MAX * island->diameter;
    return 2 * way / (speed + sqrt(speed * speed + 2 * acceleration * way));
}

static void bound_by_mover(void *context, const Mover *mover) {
    StepBound *bound = context;
    Island *island = bound->island;
    if (breakage_is_gone(&island->system->breakage, mover->plane.surface))
        return;
    const Frame *frame = island_frame(island, mover);
    if (frame->status != FRAME_HOLDS) {
        bound->fault = (MoverFault){mover, frame->status};
        return;
    }
    const RigidMotion whole = frame_motion(frame, 0), motion = rigid_motion_at(&whole, bound->centre);
    const real travel =
        time_to_travel(island, vec3_length(motion.velocity) + bound->reach * vec3_length(motion.spin),
                       vec3_length(motion.acceleration) + bound->reach * vec3_length(motion.spin_rate));
    const real longest =
        smaller(travel, smaller(island_frame_end(island, frame), CHANGE_SHARE / frame->rate));
    if (longest < bound->longest)
        bound->longest = longest, bound->driver = mover->surface;
}

bool longest_step_for_movers(Planner *planner, real *longest, Problem *problem) {
    Island *island = &planner->island;
    Aabb box = AABB_EMPTY;
    real radius = island->diameter;
    EACH_BODY(body, island)
        box = aabb_including(box, body->state.position), radius = larger(radius, 2 * body->radius);
    StepBound bound = {island, vec3_scale(vec3_add(box.min, box.max), 0.5),
                       vec3_distance(box.min, box.max) / 2 + radius, .longest = INFINITY};
    movers_query_point(&island->system->geometry->solids.movers, bound.centre, bound.reach, bound_by_mover,
                       &bound);
    *longest = bound.longest, planner->driver = bound.driver;
    if (island->speed == 0)
        island->speed = isfinite(bound.longest) ? island->diameter / bound.longest : island->diameter;
    return !bound.fault.mover || mover_fail(bound.fault, problem);
}

real longest_step_for_balls(const Island *island) {
    const World *world = &island->system->shot->world;
    real speed = 0, acceleration = 0, air_rate = 0;
    EACH_BODY(body, island) {
        const Twist twist = body->state.twist;
        speed = larger(speed, vec3_length(twist.linear));
        acceleration = larger(acceleration, vec3_length(body_free_acceleration(island, body, twist)));
        if (air_is_absent(&world->air))
            continue;
        const AirCoefficients air =
            air_coefficients(&island->system->records[body->ball].stepper->shot, twist);
        air_rate = larger(air_rate, world->air.damping +
                                        2 * air.drag * vec3_distance(twist.linear, world->air.wind) +
                                        air.magnus * vec3_length(twist.angular));
    }
    const real fall =
        acceleration > 0 ? FALL_SHARE * sqrt(island->diameter / acceleration) : unit_time(island);
    return smaller(smaller(time_to_travel(island, speed, acceleration), fall), CHANGE_SHARE / air_rate);
}

real shortest_step(const Island *island) {
    return larger(SHORTEST_STEP * unit_time(island), SHORTEST_SHARE * island->system->now);
}

void interpolate_over_step(Trajectory *curve, Vec3 first, Vec3 middle, Vec3 last, real duration) {
    const Vec3 rise = vec3_sub(last, first),
               bulge = vec3_scale(vec3_madd(vec3_sub(middle, first), rise, -0.5), 4);
    trajectory_parabola(curve, first, vec3_add(rise, bulge), vec3_scale(bulge, -2));
    curve->end = 1, curve->unit = duration;
}

void note_surface_forces(const Island *island, int which) {
    EACH_BODY(body, island)
        member_of(island, body)->force.c[which] = VEC3_ZERO;
    EACH_CONTACT(contact, island)
        if (!is_between_balls(contact)) {
            Vec3 *sum = &member_of(island, &island->bodies.items[contact->first])->force.c[which];
            *sum = vec3_madd(*sum, contact->touch.normal, normal_force(contact));
        }
}

// Ends the step where a path would go this deep into a surface. If that is within the slop, the step ends
// where the path first touches.
static bool cut_path(Planner *planner, const IslandBody *body, real depth, Problem *problem) {
    Island *island = &planner->island;
    Collider *collider = island_collider(island, body);
    const Trajectory *path = &member_of(island, body)->path;
    const Sum now = {island->system->now, 0};
    const real size = larger(collider_size(collider), vec3_largest(path->c[0]));
    collider->shape.radius -= depth;
    const Hit hit = first_hit(collider, &(HitQuery){path, now, .size = size});
    real time = hit.s * path->unit;
    if (hit.fault.mover && time == 0)
        return mover_fail(hit.fault, problem);
    if (hit_has_surface(hit.kind) && depth <= island->slop) {
        Contact contact;
        contact_from_id(&contact, collider, hit.contact,
                        &(Place){trajectory_position(path, hit.s), sum_plus(now, time), size});
        const real closing = -contact_separating_speed(&contact, trajectory_velocity(path, hit.s));
        time -= closing * time > 2 * depth ? depth / closing : 0;
    }
    planner->duration = smaller(planner->duration, larger(time, shortest_step(island)));
    return true;
}

bool planner_cut_at_surfaces(Planner *planner, bool is_long, Problem *problem) {
    Island *island = &planner->island;
    const real movers = island->system->geometry->moves ? TRAVEL_MAX * island->diameter : 0;
    EACH_BODY(body, island) {
        const Trajectory *path = &member_of(island, body)->path;
        const real radius = island_radius(island, body);
        if (is_long && radius > SAFE_RADIUS * larger(vec3_length(trajectory_displacement(path, 1)), movers))
            continue;
        if (!cut_path(planner, body, is_long ? radius / 2 : LEAST_SLOP * island->diameter, problem))
            return false;
    }
    return true;
}
