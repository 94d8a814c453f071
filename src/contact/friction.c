// Gauss-Seidel: each pad in turn does the best that it can, and then the limits push back. With the loads
// fixed, every such step lowers the energy, so it is safe to stop at any of them.
#include "contact/friction.h"

enum {
    SWEEPS_MAX = 256,
    SLOW_SWEEPS_MAX = 8 * SWEEPS_MAX, // enough for rounding up to a coefficient of 4
};

typedef struct {
    Pad *pads;
    int pad_count;
    const HalfSpace *limits;
    int limit_count;
    Rotor rotor;
    Twist loose;     // with the pads' forces, but not the limits'
    Projection held; // its linear part, within the limits
} Rubbing;

Vec3 pad_press(Pad *pad, Twist twist, Rotor rotor) {
    const Vec3 before = pad->force;
    const real bound = pad->friction * pad->load;
    if (pad->slipping) {
        pad->wanted = vec3_scale(pad->bias, -1);
        pad->force = vec3_scale(pad->wanted, bound);
    } else {
        const Vec3 slip = vec3_add(twist_slip(twist, pad->normal, rotor), pad->bias);
        pad->wanted = vec3_sub(before, vec3_divide(slip, rotor_give(rotor)));
        pad->force =
            vec3_length(pad->wanted) > bound ? vec3_scale(vec3_unit(pad->wanted), bound) : pad->wanted;
    }
    return vec3_sub(pad->force, before);
}

// Returns how much the forces changed.
static real sweep(Rubbing *rubbing) {
    Twist now = {rubbing->held.point, rubbing->loose.angular};
    real change = 0;
    for (int i = 0; i < rubbing->pad_count; i++) {
        Pad *pad = &rubbing->pads[i];
        const Twist push = twist_of_push(pad_press(pad, now, rubbing->rotor), pad->normal, rubbing->rotor);
        now = twist_step(now, push, 1);
        rubbing->loose = twist_step(rubbing->loose, push, 1);
        change += vec3_largest(push.linear);
    }
    rubbing->held = half_spaces_project(rubbing->loose.linear, rubbing->limits, rubbing->limit_count);
    return change * rotor_give(rubbing->rotor);
}

Twist friction_impulse(Twist twist, Pad *pads, int pad_count, const HalfSpace *limits, int limit_count,
                       Rotor rotor) {
    Rubbing rubbing = {pads, pad_count, limits, limit_count, rotor, twist, {.point = twist.linear}};
    const real rounding = ROUNDING * twist_size(twist, rotor);
    for (int sweeps = 0; sweeps < SWEEPS_MAX && sweep(&rubbing) > rounding;)
        sweeps++;
    return (Twist){vec3_step_or_zero(twist.linear, vec3_sub(rubbing.held.point, twist.linear), 1),
                   vec3_step_or_zero(twist.angular, vec3_sub(rubbing.loose.angular, twist.angular), 1)};
}

// Moves each load this share of the way to its normal force. Returns how far off they were.
static real relax_loads(Rubbing *rubbing, real share) {
    real miss = 0;
    for (int i = 0; i < rubbing->pad_count; i++) {
        real way = -rubbing->pads[i].load;
        for (int j = 0; j < rubbing->held.count; j++)
            way += rubbing->held.index[j] == i ? rubbing->held.push[j] : 0;
        rubbing->pads[i].load += share * way;
        miss += fabs(way);
    }
    return miss;
}

// In a corner each surface's friction loads the other, and the loads circle their solution. They close in
// fastest with a share of 1 / (1 + MU^2), for the greatest MU that is in full use.
static real best_share(const Pad *pads, int count) {
    real friction = 1;
    for (const Pad *pad = pads; pad < pads + count; pad++)
        if (pad->friction > friction && pad->load > 0 && !vec3_equal(pad->force, pad->wanted))
            friction = pad->friction;
    return 1 / (1 + friction * friction);
}

Projection friction_balance(Vec3 free, Pad *pads, const HalfSpace *limits, int count, Rotor rotor) {
    Rubbing rubbing = {
        pads, count, limits, count, rotor, {free, VEC3_ZERO}, half_spaces_project(free, limits, count)};
    const real size = vec3_largest(free) + relax_loads(&rubbing, 1);
    real progress = 0;
    for (int sweeps = 0; progress < SWEEPS_MAX && sweeps < SLOW_SWEEPS_MAX; sweeps++) {
        const real change = sweep(&rubbing), share = best_share(pads, count),
                   miss = relax_loads(&rubbing, share);
        progress += 2 * share;
        if (change + miss <= ROUNDING * size || miss > JAM * size)
            break;
    }
    return rubbing.held;
}
