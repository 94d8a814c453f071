#include "scene/movement.h"

bool movement_varies(const Movement *movement) {
    return coefficient_varies(movement->turn) || coefficient_varies(movement->shift[0]) ||
           coefficient_varies(movement->shift[1]) || coefficient_varies(movement->shift[2]);
}

bool movements_equal(const Movement *a, const Movement *b) {
    for (int axis = 0; axis < 3; axis++)
        if (!coefficients_equal(a->shift[axis], b->shift[axis]))
            return false;
    return coefficients_equal(a->turn, b->turn) &&
           (coefficient_is_zero(a->turn) || (vec3_equal(a->pivot, b->pivot) && vec3_equal(a->axis, b->axis)));
}

bool movement_tilts(const Movement *movement) {
    return !coefficient_is_zero(movement->turn) && (movement->axis.x != 0 || movement->axis.y != 0);
}

Pose movement_pose_with(const Movement *movement, Vec3 shift, real degrees) {
    if (degrees == 0) // the usual case, which then needs no sine
        return (Pose){movement->pivot, vec3_unit(movement->axis), .shift = shift};
    const Vec3 direction = isfinite(degrees) ? angle_direction(degrees) : (Vec3){NAN, NAN, 0};
    return (Pose){movement->pivot, vec3_unit(movement->axis), direction.y, 1 - direction.x, shift};
}

Vec3 movement_shift(const Movement *movement, real time) {
    const Coefficient *axes = movement->shift;
    return (Vec3){coefficient_at(axes[0], time), coefficient_at(axes[1], time),
                  coefficient_at(axes[2], time)};
}

Pose movement_pose(const Movement *movement, real time) {
    return movement_pose_with(movement, movement_shift(movement, time), coefficient_at(movement->turn, time));
}

static Interval range_of(Coefficient coefficient, Interval times) {
    return coefficient_varies(coefficient) ? formula_range(coefficient.formula, times)
                                           : (Interval){coefficient.value, coefficient.value};
}

// The times are widened by their own rounding, which a steep formula would magnify.
Envelope movement_envelope(const Movement *movement, Interval times) {
    times = (Interval){times.begin * (1 - ROUNDING), times.end * (1 + ROUNDING)};
    const Interval x = range_of(movement->shift[0], times), y = range_of(movement->shift[1], times),
                   z = range_of(movement->shift[2], times), degrees = range_of(movement->turn, times);
    return (Envelope){!interval_is_empty(x) && !interval_is_empty(y) && !interval_is_empty(z) &&
                          !interval_is_empty(degrees),
                      {{x.begin, y.begin, z.begin}, {x.end, y.end, z.end}},
                      degrees};
}

bool movement_is_endless(const Movement *movement) {
    const Envelope last = movement_envelope(movement, (Interval){sqrt(RANGE_MAX), INFINITY});
    return !last.is_known || !vec3_equal(last.shifts.min, last.shifts.max) ||
           last.degrees.begin != last.degrees.end;
}
