#include "math/half_space.h"

// The *basis* is the limits, three at most, that the point so far lies on. Each round adds the limit that is
// missed most. Only contradictory limits use up all the rounds.
enum { ROUNDS_MAX = 32 };

// Gram-Schmidt: normal j = the sum over i <= j of part[j][i] x axis[i]. Unlike the normal equations,
// this does not square the loss of digits in a thin wedge.
typedef struct {
    Vec3 axis[3];
    real part[3][3];
} Axes;

static bool axes_build(Axes *axes, const HalfSpace *limits, const Projection *basis) {
    real angle_tolerance = 0;
    for (int j = 0; j < basis->count; j++) {
        const HalfSpace *limit = &limits[basis->index[j]];
        Vec3 rest = limit->normal;
        for (int pass = 0; pass < 2; pass++)
            for (int i = 0; i < j; i++)
                rest = vec3_across(rest, axes->axis[i]);
        real length = j > 0 ? vec3_length(rest) : 1;
        // An axis made of nearly parallel normals is that much more uncertain than they are.
        angle_tolerance = (angle_tolerance + limit->angle_tolerance) / length;
        if (!(angle_tolerance < 1))
            return false;
        axes->axis[j] = j > 0 ? vec3_divide(rest, length) : rest;
        axes->part[j][j] = length;
        for (int i = 0; i < j; i++)
            axes->part[j][i] = vec3_dot(limit->normal, axes->axis[i]);
    }
    return true;
}

// Zero for each component that is no more than the rounding of a move along this axis.
static Vec3 without_residue(Vec3 point, Vec3 axis, Vec3 target) {
    const Vec3 residue = vec3_scale(vec3_abs(axis), RESIDUE * vec3_dot_terms(axis, target));
    return (Vec3){fabs(point.x) > residue.x ? point.x : 0, fabs(point.y) > residue.y ? point.y : 0,
                  fabs(point.z) > residue.z ? point.z : 0};
}

// Fills in the point and the pushes for the limits that the basis names.
static bool solve(Vec3 target, const HalfSpace *limits, Projection *basis) {
    Axes axes;
    if (!axes_build(&axes, limits, basis))
        return false;
    basis->point = target;
    for (int j = 0; j < basis->count; j++) {
        real wanted = limits[basis->index[j]].least;
        for (int i = 0; i < j; i++)
            wanted -= axes.part[j][i] * vec3_dot(axes.axis[i], basis->point);
        wanted /= axes.part[j][j];
        basis->push[j] = wanted - vec3_dot(axes.axis[j], target);
        // Twice, so that the miss is small beside the result and not just beside the target.
        for (int pass = 0; pass < 2; pass++)
            basis->point =
                vec3_step(basis->point, axes.axis[j], wanted - vec3_dot(axes.axis[j], basis->point));
    }
    for (int j = 0; j < basis->count; j++)
        basis->point = without_residue(basis->point, axes.axis[j], target);
    for (int j = basis->count - 1; j >= 0; j--) {
        for (int later = j + 1; later < basis->count; later++)
            basis->push[j] -= axes.part[later][j] * basis->push[later];
        basis->push[j] /= axes.part[j][j];
    }
    return true;
}

bool half_spaces_project_on_boundaries(Vec3 target, const HalfSpace *limits, int count, Projection *nearest) {
    *nearest = (Projection){.point = target, .count = count, .index = {0, 1, 2}};
    return solve(target, limits, nearest);
}

static real shortfall(const HalfSpace *limit, Vec3 point) {
    return limit->least - limit->tolerance - vec3_dot(limit->normal, point);
}

static bool only_pushes(const Projection *basis) {
    for (int i = 0; i < basis->count; i++)
        if (basis->push[i] < 0)
            return false;
    return true;
}

// The best basis made of the newcomer and some of the old one: it only pushes, and it leaves the
// limits that it drops best met. Small ones are tried first.
static Projection rebuild(Vec3 target, const HalfSpace *limits, const Projection *old, int newcomer) {
    static const unsigned subsets[] = {0, 1, 2, 4, 3, 5, 6}; // a bit for each old limit that is kept
    Projection best = *old;
    real best_miss = INFINITY;
    for (int k = 0; k < 7 && best_miss > 0; k++) {
        if (subsets[k] >> old->count)
            continue;
        Projection basis = {.count = 1, .index = {newcomer}};
        for (int i = 0; i < old->count; i++)
            if (subsets[k] >> i & 1)
                basis.index[basis.count++] = old->index[i];
        if (!solve(target, limits, &basis) || !only_pushes(&basis))
            continue;
        real miss = 0;
        for (int i = 0; i < old->count; i++)
            if (!(subsets[k] >> i & 1))
                miss = larger(miss, shortfall(&limits[old->index[i]], basis.point));
        if (miss < best_miss)
            best = basis, best_miss = miss;
    }
    return best;
}

static int most_missed(const HalfSpace *limits, int count, const Projection *basis) {
    int worst = -1;
    real worst_miss = 0;
    for (int i = 0; i < count; i++) {
        real miss = shortfall(&limits[i], basis->point);
        for (int j = 0; j < basis->count; j++)
            if (basis->index[j] == i)
                miss = 0;
        if (miss > worst_miss)
            worst = i, worst_miss = miss;
    }
    return worst;
}

Projection half_spaces_project(Vec3 target, const HalfSpace *limits, int count) {
    Projection nearest = {.point = target};
    for (int round = 0; round < ROUNDS_MAX; round++) {
        int worst = most_missed(limits, count, &nearest);
        if (worst < 0)
            break;
        nearest = rebuild(target, limits, &nearest, worst);
    }
    return nearest;
}
