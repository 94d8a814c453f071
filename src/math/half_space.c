#include "math/half_space.h"

#include "base/cpu.h"

// A dual active-set method. The active half-spaces, three at most, are those on
// whose boundaries the point so far lies. Each iteration adds the one that is violated most. Only half-spaces
// with no point in common use up all the iterations.
enum { ITERATIONS_MAX = 32 };

// Gram-Schmidt: normal j = the sum over i <= j of part[j][i] x axis[i]. Unlike the normal equations,
// this does not square the loss of digits in a thin wedge.
typedef struct {
    Vec3 axis[3];
    real part[3][3];
} Orthonormal;

IN_LINE static inline bool orthonormalise(Orthonormal *frame, const HalfSpace *half_spaces,
                                          const Projection *active, int count) {
    real angle_tolerance = 0;
    for (int j = 0; j < count; j++) {
        const HalfSpace *half_space = &half_spaces[active->index[j]];
        Vec3 rest = half_space->normal;
        for (int pass = 0; pass < 2; pass++)
            for (int i = 0; i < j; i++)
                rest = vec3_across(rest, frame->axis[i]);
        real length = j > 0 ? vec3_length(rest) : 1;
        // An axis made of nearly parallel normals is that much more uncertain than they are.
        angle_tolerance = (angle_tolerance + half_space->angle_tolerance) / length;
        if (!(angle_tolerance < 1))
            return false;
        frame->axis[j] = j > 0 ? vec3_divide(rest, length) : rest;
        frame->part[j][j] = length;
        for (int i = 0; i < j; i++)
            frame->part[j][i] = vec3_dot(half_space->normal, frame->axis[i]);
    }
    return true;
}

// Zero for each component that is no more than the rounding of a move along this axis.
static Vec3 without_residue(Vec3 point, Vec3 axis, Vec3 target) {
    const Vec3 residue = vec3_scale(vec3_abs(axis), RESIDUE * vec3_dot_terms(axis, target));
    return (Vec3){fabs(point.x) > residue.x ? point.x : 0, fabs(point.y) > residue.y ? point.y : 0,
                  fabs(point.z) > residue.z ? point.z : 0};
}

// Fills in the point and the multipliers, given which half-spaces are active.
IN_LINE static inline bool solve_for(Vec3 target, const HalfSpace *half_spaces, Projection *active,
                                     int count) {
    Orthonormal frame;
    if (!orthonormalise(&frame, half_spaces, active, count))
        return false;
    active->point = target;
    for (int j = 0; j < count; j++) {
        real wanted = half_spaces[active->index[j]].offset;
        for (int i = 0; i < j; i++)
            wanted -= frame.part[j][i] * vec3_dot(frame.axis[i], active->point);
        wanted /= frame.part[j][j];
        active->multiplier[j] = wanted - vec3_dot(frame.axis[j], target);
        // Twice, so that the miss is small beside the result and not just beside the target.
        for (int pass = 0; pass < 2; pass++)
            active->point =
                vec3_madd(active->point, frame.axis[j], wanted - vec3_dot(frame.axis[j], active->point));
    }
    for (int j = 0; j < count; j++)
        active->point = without_residue(active->point, frame.axis[j], target);
    for (int j = count; j-- > 0;) {
        for (int later = j + 1; later < count; later++)
            active->multiplier[j] -= frame.part[later][j] * active->multiplier[later];
        active->multiplier[j] /= frame.part[j][j];
    }
    return true;
}

// One is by far the commonest count, and as a constant it leaves no loop.
static bool solve(Vec3 target, const HalfSpace *half_spaces, Projection *active) {
    return active->count == 1 ? solve_for(target, half_spaces, active, 1)
                              : solve_for(target, half_spaces, active, active->count);
}

bool half_spaces_project_on_boundaries(Vec3 target, const HalfSpace *half_spaces, int count,
                                       Projection *projection) {
    *projection = (Projection){.point = target, .count = count, .index = {0, 1, 2}};
    return solve(target, half_spaces, projection);
}

static real violation(const HalfSpace *half_space, Vec3 point) {
    return half_space->offset - half_space->tolerance - vec3_dot(half_space->normal, point);
}

static bool is_dual_feasible(const Projection *active) {
    for (int i = 0; i < active->count; i++)
        if (active->multiplier[i] < 0)
            return false;
    return true;
}

// The best active set made of the newcomer and some of the old one: it has no negative multiplier, and it
// violates those that it drops least. Small ones are tried first.
static Projection add_to_active(Vec3 target, const HalfSpace *half_spaces, const Projection *old,
                                int newcomer) {
    static const unsigned subsets[] = {0, 1, 2, 4, 3, 5, 6}; // a bit for each old one that is kept
    Projection best = *old;
    real best_miss = INFINITY;
    for (int k = 0; k < 7 && best_miss > 0; k++) {
        if (subsets[k] >> old->count)
            continue;
        Projection active = {.count = 1, .index = {newcomer}};
        for (int i = 0; i < old->count; i++)
            if (subsets[k] >> i & 1)
                active.index[active.count++] = old->index[i];
        if (!solve(target, half_spaces, &active) || !is_dual_feasible(&active))
            continue;
        real miss = 0;
        for (int i = 0; i < old->count; i++)
            if (!(subsets[k] >> i & 1))
                miss = larger(miss, violation(&half_spaces[old->index[i]], active.point));
        if (miss < best_miss)
            best = active, best_miss = miss;
    }
    return best;
}

static int most_violated(const HalfSpace *half_spaces, int count, const Projection *active) {
    int worst = -1;
    real worst_miss = 0;
    for (int i = 0; i < count; i++) {
        real miss = violation(&half_spaces[i], active->point);
        for (int j = 0; j < active->count; j++)
            if (active->index[j] == i)
                miss = 0;
        if (miss > worst_miss)
            worst = i, worst_miss = miss;
    }
    return worst;
}

Projection half_spaces_project(Vec3 target, const HalfSpace *half_spaces, int count) {
    Projection projection = {.point = target};
    for (int iteration = 0; iteration < ITERATIONS_MAX; iteration++) {
        int worst = most_violated(half_spaces, count, &projection);
        if (worst < 0)
            break;
        projection = add_to_active(target, half_spaces, &projection, worst);
    }
    return projection;
}

void half_spaces_reproject(Vec3 target, const HalfSpace *half_spaces, int count, Projection *projection) {
    if (!solve(target, half_spaces, projection) || !is_dual_feasible(projection) ||
        most_violated(half_spaces, count, projection) >= 0)
        *projection = half_spaces_project(target, half_spaces, count);
}
