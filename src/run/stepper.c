#include "run/stepper.h"

#include "scene/period.h"

// The factor on how far a perturbed run follows chatter and a funnel's turns.
#define PERTURBED_ZENO_FACTOR 1.5

// The error of a fit, relative to the change of the velocity, or to that which air keeps gravity from making.
// In air a fit is as long as its tolerance allows. The turn of its normals keeps any other well within that.
#define AIR_FIT_ERROR FIT_ERROR
#define CONTACT_FIT_ERROR RESIDUE

// The error of each brief segment, as a share of the slop: it takes a dozen or so such segments until a slip
// within the slop is dropped.
#define SLOP_ERROR 0x1p-4

// Periodic scenes. In any other, each shift is zero.

static void move_origin(Stepper *stepper, Vec3 shift) {
    Shot *shot = &stepper->shot;
    stepper->origin = period_shift(stepper->driver->setup.geometry->period, vec3_add(stepper->origin, shift));
    shot->ball.position = vec3_sub(shot->ball.position, shift);
    shot->world.bounds =
        (Aabb){vec3_sub(shot->world.bounds.min, shift), vec3_sub(shot->world.bounds.max, shift)};
}

// The ball stays at its true position.
static void move_back(Stepper *stepper, Vec3 shift) {
    move_origin(stepper, shift);
    ball_translate(&stepper->ball, vec3_scale(shift, -1));
}

// A ball is moved once it is halfway from the side of the unit cell to that of the roaming box.
static void return_to_unit_cell(Stepper *stepper) {
    const Vec3 period = stepper->driver->setup.geometry->period, position = stepper->ball.body.position;
    if (!vec3_is_zero(period) &&
        !aabb_contains(period_box(period, (ROAMING_PERIODS + REAL(0.5)) / 2), position))
        move_back(stepper, period_shift(period, position));
}

static void to_true_coordinates(const Stepper *stepper, Event *event) {
    event->position = vec3_add(event->position, stepper->origin);
    if (event->has_contact)
        event->contact.point = vec3_add(event->contact.point, stepper->origin);
}

// The periods along which a path may meet copies of what is in a box, which is 2D unless it `is_deep`. There
// are none if the path stays beyond one of its sides, along an axis that does not repeat.
static Vec3 periods_of_box(const Collider *collider, const Trajectory *path, Aabb box, bool is_deep) {
    const Vec3 period = collider->geometry->period;
    box = aabb_grown(box, 2 * collider->shape.radius);
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const real coordinate = vec3_get(side % 2 ? box.max : box.min, axis);
        if (vec3_get(period, axis) > 0 || isinf(coordinate))
            continue;
        Poly outside;
        trajectory_above_plane(path, vec3_scale(vec3_axis(axis), coordinate),
                               vec3_scale(vec3_axis(axis), side % 2 ? 1 : -1), &outside);
        if (outside.c[0] > 0 && isinf(poly_first_dip(&outside, 0, path->end).begin))
            return VEC3_ZERO;
    }
    return is_deep ? period : vec3_with(period, 2, 0);
}

// The periods along which there is something to meet again, on this path.
static Vec3 periods_that_matter(const Collider *collider, const Trajectory *path) {
    Vec3 period = VEC3_ZERO;
    for (int sensors = 0; sensors < 2; sensors++) {
        const Layer *layer = sensors ? &collider->geometry->sensors : &collider->geometry->solids;
        for (int i = 0; i < LAYER_BVHS; i++)
            if (layer->bvhs[i].cells)
                period = vec3_larger(
                    period, periods_of_box(collider, path, layer->bvhs[i].box, i % BVH_KINDS == BVH_3D));
        if (layer->movers.size > 0)
            period =
                vec3_larger(period, periods_of_box(collider, path, layer->movers.box, layer->movers.is_deep));
    }
    return period;
}

// The prediction knows only the stored copies. So the segment ends where it leaves the roaming box, unless by
// then it has left the surfaces for good. True if it was cut.
static bool cut_at_roaming_box(Stepper *stepper) {
    const Collider *collider = &stepper->model.collider;
    Prediction *prediction = &stepper->resolution.prediction;
    Trajectory *path = &prediction->segment.motion.path, beyond;
    const real s = bounds_exit(period_box(periods_that_matter(collider, path), ROAMING_PERIODS), path, 0).s;
    if (s >= smaller(path->end, prediction->hit.s))
        return false;
    trajectory_copy(&beyond, path);
    trajectory_start_at(&beyond, s);
    if (vec3_is_zero(periods_that_matter(collider, &beyond)))
        return false;
    BallState end = stepper->ball;
    advance(&stepper->model, &end, prediction, s * path->unit);
    prediction->end = end;
    path->end = s;
    return true;
}

// Opening and closing.

// The engine judges a loss of energy against the shot's ball.
static void set_launch(Stepper *stepper, Kinematics state) {
    stepper->shot.ball.position = state.position;
    stepper->shot.ball.velocity = state.twist.linear;
    stepper->shot.ball.spin = state.twist.angular;
}

// The large members are written before they are read, and so are not zeroed.
void stepper_open(Stepper *stepper, Driver *driver, uint32_t ball, real time, Kinematics state) {
    const DriverSetup *setup = &driver->setup;
    const Geometry *geometry = setup->geometry;
    const bool is_alone = shot_ball_count(setup->shot) == 1;
    stepper->driver = driver;
    stepper->shot = shot_alone(setup->shot, ball);

    BallShape shape = proxy_shape(geometry, &stepper->shot.ball);
    if (setup->varies_approximations && shape.radius > stepper->shot.ball.radius)
        shape = (BallShape){2 * shape.radius, 2 * shape.hop_margin};
    model_open(&stepper->model, geometry, &stepper->shot, shape);
    stepper->model.zeno_factor = setup->varies_approximations ? PERTURBED_ZENO_FACTOR : 1;
    stepper->model.collider.breakage = driver->breakage;

    set_launch(stepper, state);
    stepper->origin = stepper->next.shift = VEC3_ZERO;
    move_origin(stepper, period_shift(geometry->period, state.position));
    stepper->ball = ball_start(&stepper->model, time, &driver->scratch);
    stepper->stage = AT_INSTANT;
    stepper->end = time;
    stepper->is_first_segment = true;
    stepper->is_cut = stepper->is_led = false;
    stepper->truncation = 0;
    stepper->close_bounces = 0;
    stepper->watchdog = (Watchdog){.since = time};
    timeline_open(&stepper->timeline, &stepper->model, &driver->scratch.solver.manifold, setup->sink->apex,
                  is_alone);
    if (is_alone)
        fast_path_open(&stepper->fast_path, &stepper->model, &stepper->ball);
}

void stepper_close(Stepper *stepper) {
    if (stepper->timeline.is_alone)
        fast_path_close(&stepper->fast_path);
    timeline_close(&stepper->timeline);
    model_close(&stepper->model);
}

// From one instant to the next.

// A segment that was cut is part of a flight that the fast path has declined, so the fast path is not tried.
bool stepper_resolve(Stepper *stepper, Problem *problem) {
    BallState *ball = &stepper->ball;
    Resolution *resolution = &stepper->resolution;
    const Sink *sink = stepper->driver->setup.sink;
    timeline_drop_events(&stepper->timeline);
    return_to_unit_cell(stepper);
    if ((!stepper->is_first_segment &&
         !watchdog_check(&stepper->watchdog, ball, stepper->shot.schedule.time, problem)) ||
        !resolve(&stepper->model, ball, &stepper->driver->scratch, resolution, problem))
        return false;
    stepper->truncation += resolution->speed_error;
    if (resolution->has_event)
        to_true_coordinates(stepper, &resolution->event);
    // Twice the speed of a hop is sure to end it, even if that is rounded to one digit.
    if (resolution->has_event && resolution->endless_hop > 0 && sink->hint &&
        isnan(stepper->shot.schedule.settle))
        sink->hint(HINT_SETTLE, 2 * resolution->endless_hop);
    stepper->has_landed = false;
    if (resolution->is_clear && stepper->timeline.is_alone && !stepper->is_cut &&
        timeline_is_in_flight(&stepper->timeline) &&
        fast_path_enter(&stepper->fast_path, ball, &stepper->driver->scratch.solver.manifold, &stepper->last))
        stepper->stage = ON_FLIGHT;
    return true;
}

// Brings the BallState up to the latest bounce on the fast path of `flier`: this stepper, or one that it
// copies.
static void leave_fast_path(Stepper *stepper, const Stepper *flier) {
    if (flier->stage == ON_FLIGHT && flier->has_landed) {
        move_back(stepper, flier->last.shift);
        fast_path_leave(&flier->fast_path, &flier->last, &stepper->ball);
    }
    stepper->stage = AT_INSTANT;
}

// About how far the fit, or the slop of friction, puts the velocity off. It is 0 for an exact parabola.
static real truncation_error(const Model *model, const BallState *ball, const Segment *segment) {
    const Motion *motion = &segment->motion;
    const Trajectory *path = &motion->path;
    if (isinf(path->end))
        return 0;
    const World *world = &model->shot->world;
    const real change = vec3_distance(trajectory_velocity(path, path->end), trajectory_velocity(path, 0));
    const real of_fit =
        air_is_absent(&world->air)
            ? CONTACT_FIT_ERROR * change
            : AIR_FIT_ERROR * larger(change, vec3_length(world->gravity) * segment_duration(segment));
    const bool has_slop = motion->is_frozen || (segment->is_brief && motion->slop > SLIP_ERROR);
    return (motion->is_fitted ? of_fit + motion->error : 0) +
           (has_slop ? smaller(SLOP_ERROR * motion->slop * ball->scale.speed, change) : 0);
}

bool stepper_predict_segment(Stepper *stepper, Problem *problem) {
    const Segment *segment = stepper_segment(stepper);
    leave_fast_path(stepper, stepper);
    if (!air_check(&stepper->shot, stepper->ball.body.twist, problem))
        return false;
    if (!stepper->resolution.has_prediction &&
        !predict(&stepper->model, &stepper->ball, &stepper->driver->scratch, &stepper->resolution.prediction))
        return FAIL(problem, "the forces on the ball change too fast for the solver to follow");
    stepper->is_cut = geometry_repeats(stepper->driver->setup.geometry) && cut_at_roaming_box(stepper);
    stepper->stage = ON_SEGMENT;
    stepper->end = time_after(stepper->ball.clock, segment_duration(segment));
    if (stepper->driver->setup.is_perturbed)
        stepper->truncation += truncation_error(&stepper->model, &stepper->ball, segment);
    return true;
}

static void follow_on_timeline(Stepper *stepper) {
    timeline_follow(&stepper->timeline, stepper_segment(stepper));
    ARRAY_EACH(TimedEvent, timed, stepper->timeline.events)
        to_true_coordinates(stepper, &timed->event);
}

bool stepper_observe_segment(Stepper *stepper, uint64_t bounces, Problem *problem) {
    watchdog_note(&stepper->watchdog, bounces, stepper->ball.clock.value);
    if (!watchdog_check_endless(&stepper->model, stepper_segment(stepper), problem))
        return false;
    const Geometry *geometry = stepper->driver->setup.geometry;
    if (geometry->moves || geometry->has_kicks)
        pace_note(&stepper->driver->pace, geometry, &stepper->resolution.prediction);
    follow_on_timeline(stepper);
    return true;
}

// For a path from the present clock on that the engine has not predicted, and that starts here in the
// stepper's coordinates. The timeline gets it as a segment with no contact and no travel, which has no change
// of contact to tell.
static void observe_path(Stepper *stepper, const Trajectory *path, const Trajectory *spin, Vec3 start,
                         real size) {
    Segment *segment = &stepper->resolution.prediction.segment;
    trajectory_copy(&segment->motion.path, path);
    trajectory_copy(&segment->motion.spin, spin);
    segment->motion.path.c[0] = start;
    segment->clock = stepper->ball.clock;
    segment->size = size;
    segment->active.count = 0;
    segment->travel = 0;
    segment->at_rest = false;
    follow_on_timeline(stepper);
}

void stepper_advance(Stepper *stepper, real time) {
    if (stepper->stage != ON_SEGMENT)
        return;
    const Segment *segment = stepper_segment(stepper);
    const Sum clock = stepper->ball.clock;
    const real duration = segment_duration(segment), elapsed = larger(time_since(clock, time), 0);
    const bool is_whole = elapsed >= duration || same_time(time, time_after(clock, duration));
    if (!is_whole) {
        Trajectory path;
        trajectory_copy(&path, &segment->motion.path);
        path.end = elapsed / path.unit;
        sensors_follow_instead(&stepper->timeline.sensors, &path, clock, segment->size);
    }
    if (!stepper->is_led)
        advance(&stepper->model, &stepper->ball, &stepper->resolution.prediction,
                is_whole ? duration : elapsed);
    timeline_drop_events(&stepper->timeline);
    stepper->stage = AT_INSTANT;
    stepper->is_first_segment = false;
}

// The fast path.

static Vec3 true_position(const Stepper *stepper, const Bounce *bounce) {
    return vec3_add(bounce->position, vec3_add(bounce->shift, stepper->origin));
}

uint64_t stepper_skip(Stepper *stepper, uint64_t most, real until, Kinematics *after) {
    const uint64_t count =
        fast_path_skip(&stepper->fast_path, &stepper->last, &stepper->ball.clock, most, until);
    stepper->has_landed |= count > 0;
    *after = (Kinematics){true_position(stepper, &stepper->last), stepper->last.twist};
    if (count < most && isinf(until)) // the next flight is in doubt, and need not be cast again
        leave_fast_path(stepper, stepper);
    return count;
}

void stepper_observe_flight(Stepper *stepper, SampledPath *part) {
    const Bounce *from = &stepper->last;
    trajectory_parabola(&part->path, true_position(stepper, from), from->twist.linear,
                        stepper->shot.world.gravity);
    trajectory_parabola(&part->spin, from->twist.angular, VEC3_ZERO, VEC3_ZERO);
    part->path.end = stepper->next.time;
    part->clock = stepper->ball.clock;
    if (stepper->timeline.has_apexes || !layer_is_empty(&stepper->driver->setup.geometry->sensors))
        observe_path(stepper, &part->path, &part->spin, vec3_add(from->position, from->shift),
                     stepper->next.memory.size);
}

void stepper_land(Stepper *stepper, Event *bounce) {
    const Bounce *next = &stepper->next;
    const Vec3 incoming = vec3_madd(stepper->last.twist.linear, stepper->shot.world.gravity, next->time);
    event_begin(bounce, EVENT_BOUNCE, true_position(stepper, next), next->twist);
    event_touch(bounce, next->primitive, next->normal, stepper->shot.ball.radius, &incoming);
    sum_add(&stepper->ball.clock, next->time);
    stepper->last = *next;
    stepper->has_landed = true;
}

// Among other balls.

void stepper_strike(Stepper *stepper, Twist twist) {
    ball_strike(&stepper->ball, twist);
    set_launch(stepper, (Kinematics){proxy_centre(&stepper->ball.body), twist});
    stepper->is_first_segment = true;
    stepper->watchdog = (Watchdog){.since = stepper->ball.clock.value};
}

void stepper_lead(Stepper *stepper, const Trajectory *path, const Trajectory *spin, Vec3 start, real time) {
    const Geometry *geometry = stepper->driver->setup.geometry;
    stepper->end = time + path->end * path->unit;
    if (layer_is_empty(&geometry->sensors) && aabb_is_everywhere(stepper->shot.world.bounds))
        return;
    move_origin(stepper, period_shift(geometry->period, vec3_sub(start, stepper->origin)));
    stepper->ball.clock = (Sum){time, 0};
    stepper->stage = ON_SEGMENT;
    stepper->timeline.has_apexes = false; // only a flight has one
    observe_path(stepper, path, spin, vec3_sub(start, stepper->origin),
                 collider_size(&stepper->model.collider));
}

bool stepper_has_no_history(const Stepper *stepper) {
    const Resolution *resolution = &stepper->resolution;
    return stepper->is_first_segment && !resolution->has_event && resolution->is_untouched &&
           timeline_is_in_flight(&stepper->timeline) && air_is_absent(&stepper->shot.world.air) &&
           !sensors_began_astride(&stepper->timeline.sensors);
}

// Perturbed runs.

// The state on the present path, in the stepper's coordinates less the shift of a flight.
static Kinematics local_state(const Stepper *stepper, real time) {
    const Motion *motion = &stepper_segment(stepper)->motion;
    real elapsed = time_since(stepper->ball.clock, time);
    Kinematics state = {proxy_centre(&stepper->ball.body), stepper->ball.body.twist};
    Vec3 gravity = VEC3_ZERO;
    if (stepper->stage == ON_SEGMENT) {
        const real s = smaller(larger(elapsed / motion->path.unit, 0), motion->path.end);
        state = (Kinematics){trajectory_position(&motion->path, s), motion_twist(motion, s)};
        elapsed -= s * motion->path.unit;
    } else if (stepper->stage == ON_FLIGHT) {
        state = (Kinematics){stepper->last.position, stepper->last.twist};
        gravity = stepper->shot.world.gravity;
    }
    state.position = parabola_position(state.position, state.twist.linear, gravity, elapsed);
    state.twist.linear = vec3_madd(state.twist.linear, gravity, elapsed);
    return state;
}

Kinematics stepper_state(const Stepper *stepper, real time) {
    Kinematics state = local_state(stepper, time);
    const Vec3 shift = stepper->stage == ON_FLIGHT ? stepper->last.shift : VEC3_ZERO;
    state.position = vec3_add(state.position, vec3_add(stepper->origin, shift));
    return state;
}

void stepper_displace(Stepper *stepper, const Kinematics *offset) {
    leave_fast_path(stepper, stepper);
    ball_displace(&stepper->ball, &stepper->model, &stepper->driver->scratch, offset);
}

void stepper_copy(Stepper *stepper, const Stepper *other, real time) {
    BallState *ball = &stepper->ball;
    *ball = other->ball;
    stepper->shot = other->shot;
    stepper->origin = other->origin;
    stepper->timeline.told = other->timeline.told;
    stepper->is_first_segment = other->is_first_segment;
    stepper->is_cut = other->is_cut;
    stepper->watchdog = (Watchdog){.since = time};
    leave_fast_path(stepper, other);
    if (other->stage == ON_SEGMENT) {
        advance(&stepper->model, ball, &other->resolution.prediction,
                larger(time_since(ball->clock, time), 0));
        return;
    }
    const Kinematics state = local_state(other, time);
    ball->chatter.time += time_since(ball->clock, time);
    ball->clock = (Sum){time, 0};
    proxy_move(&ball->body, proxy_position(&ball->body, state.position), state.twist);
    return_to_unit_cell(stepper);
}
