#include "dynamics/initial_state.h"

// In radians: a fit can make up for a direction that is off by less.
#define SLIP_TURN_MAX 0.125

static real acceleration_in(const Frame *frame, real elapsed, real radius) {
    const RigidMotion motion = frame_motion(frame, elapsed);
    return vec3_largest(rigid_acceleration(&motion, VEC3_ZERO)) +
           radius * (vec3_dot(motion.spin, motion.spin) + vec3_largest(motion.spin_rate));
}

static void take_frame(InitialState *initial, int i, Vec3 position) {
    Contact *contact = &initial->active.contacts[i];
    Frame *frame = &initial->frames[i];
    *frame = *collider_frame(&initial->model->collider, contact->primitive, contact->time);
    frame_rebase(frame, position);
    contact->motion.centre = vec3_sub(contact->motion.centre, position);
    initial->features[i] = contact->feature;
    initial->frame_end = smaller(initial->frame_end, frame->end);
    initial->surface_acceleration =
        larger(initial->surface_acceleration,
               larger(acceleration_in(frame, 0, contact->radius),
                      frame->rate > 0 ? acceleration_in(frame, frame->end, contact->radius) : 0));
}

// The direction of a slip was chosen before the position was corrected. Very near the axis of a revolved
// surface, or on one that turns, that is enough to give a tiny slip another direction.
static bool turn_to_slip(InitialState *initial) {
    const int followed = initial_followed_resistance(initial);
    if (followed < 0)
        return false;
    const ResistanceForce *slip = &initial->forces.resistances[followed];
    if (fabs(slip->drift) <= larger(SLIP_TURN_MAX * fabs(slip->speed), ROUNDING * initial->scale.speed) ||
        (initial->active.contacts->axial_curvature == 0 && !initial->active.contacts->turns))
        return false;
    initial->active.friction.resistances[followed].direction =
        vec3_unit(vec3_madd(vec3_scale(slip->along, slip->speed), slip->aside, slip->drift));
    return true;
}

bool initial_state_make(InitialState *initial, const Model *model, Scale scale, const ActiveSet *active,
                        Vec3 position, Twist twist) {
    ActiveSet *local = &initial->active;
    initial->model = model;
    initial->scale = scale;
    initial->twist = twist;
    initial->surface_acceleration = 0;
    initial->frame_end = INFINITY;
    local->count = active->count;
    local->friction = active->friction;
    for (int i = 0; i < active->count; i++) {
        local->contacts[i] = active->contacts[i];
        feature_rebase(&local->contacts[i].feature, position);
        if (!contact_is_fixed(&local->contacts[i]))
            take_frame(initial, i, position);
        contact_measure(&local->contacts[i], &model->collider, scale.size, VEC3_ZERO);
    }
    if (!forces_at(model, local, twist, &initial->forces) ||
        (turn_to_slip(initial) && !forces_at(model, local, twist, &initial->forces)))
        return false;
    initial->forces.size += initial->surface_acceleration;
    initial->forces.net_size += initial->surface_acceleration;
    return true;
}

void initial_state_move_contacts(InitialState *initial, Vec3 displacement, real elapsed) {
    for (int i = 0; i < initial->active.count; i++) {
        Contact *contact = &initial->active.contacts[i];
        if (!contact_is_fixed(contact)) {
            const Pose change = frame_change(&initial->frames[i], elapsed);
            contact->feature = initial->features[i];
            feature_place(&contact->feature, &change);
            contact->motion = frame_motion(&initial->frames[i], elapsed);
        }
        contact_measure(contact, &initial->model->collider, initial->scale.size, displacement);
    }
}

int initial_followed_resistance(const InitialState *initial) {
    const FrictionState *friction = &initial->active.friction;
    if (!friction->present || active_set_is_stepwise(&initial->active))
        return -1;
    return friction->resistances[0].on                    ? 0
           : friction->resistances[ROLLING_RESISTANCE].on ? ROLLING_RESISTANCE
                                                          : -1;
}
