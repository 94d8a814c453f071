#include "math/trajectory.h"

void trajectory_line(Trajectory *trajectory, Vec3 from, Vec3 to) {
    trajectory_parabola(trajectory, from, vec3_sub(to, from), VEC3_ZERO);
    trajectory->end = 1;
}

void trajectory_above_plane(const Trajectory *trajectory, Vec3 origin, Vec3 normal, Poly *height) {
    height->degree = trajectory->degree;
    height->c[0] = vec3_dot(normal, vec3_sub(trajectory->c[0], origin));
    for (int k = 1; k <= trajectory->degree; k++)
        height->c[k] = vec3_dot_or_zero(normal, trajectory->c[k]);
    poly_trim(height);
}

void trajectory_partition_by_distance(const Trajectory *trajectory, real end, Partition *partition) {
    Poly rate; // position . slope
    rate.degree = trajectory->degree > 0 ? 2 * trajectory->degree - 1 : 0;
    for (int k = 0; k <= rate.degree; k++)
        rate.c[k] = 0;
    for (int i = 0; i <= trajectory->degree; i++)
        for (int j = 1; j <= trajectory->degree; j++)
            rate.c[i + j - 1] += j * vec3_dot(trajectory->c[i], trajectory->c[j]);
    poly_trim(&rate);
    poly_cut_at_roots(&rate, end, partition);
}

// Gauss-Legendre quadrature on [-1, 1].
static const struct {
    real node, weight;
} gauss[] = {
#ifdef QUAD_REAL
    {-REAL(0.981560634246719250690549090149280823), REAL(0.0471753363865118271946159614850170603)},
    {-REAL(0.904117256370474856678465866119096193), REAL(0.106939325995318430960254718193996224)},
    {-REAL(0.769902674194304687036893833212818076), REAL(0.160078328543346226334652529543359072)},
    {-REAL(0.58731795428661744729670241894053428), REAL(0.203167426723065921749064455809798377)},
    {-REAL(0.367831498998180193752691536643717561), REAL(0.233492536538354808760849898924878056)},
    {-REAL(0.12523340851146891547244136946385313), REAL(0.249147045813402785000562436042951211)},
    {REAL(0.12523340851146891547244136946385313), REAL(0.249147045813402785000562436042951211)},
    {REAL(0.367831498998180193752691536643717561), REAL(0.233492536538354808760849898924878056)},
    {REAL(0.58731795428661744729670241894053428), REAL(0.203167426723065921749064455809798377)},
    {REAL(0.769902674194304687036893833212818076), REAL(0.160078328543346226334652529543359072)},
    {REAL(0.904117256370474856678465866119096193), REAL(0.106939325995318430960254718193996224)},
    {REAL(0.981560634246719250690549090149280823), REAL(0.0471753363865118271946159614850170603)},
#else
    {-0.90617984593866399, 0.23692688505618909},
    {-0.53846931010568309, 0.47862867049936647},
    {0, 0.56888888888888889},
    {0.53846931010568309, 0.47862867049936647},
    {0.90617984593866399, 0.23692688505618909},
#endif
};

// The integral of |slope|.
static real estimate_length(const Trajectory *slope, Interval interval) {
    real half = (interval.end - interval.begin) / 2, sum = 0;
    for (size_t i = 0; i < sizeof gauss / sizeof *gauss; i++)
        sum += gauss[i].weight *
               vec3_length(trajectory_position(slope, interval.begin + half * (1 + gauss[i].node)));
    return half * sum;
}

static real refine_length(const Trajectory *slope, Interval interval, real estimate, real tolerance) {
    real middle = (interval.begin + interval.end) / 2;
    Interval first = {interval.begin, middle}, second = {middle, interval.end};
    real a = estimate_length(slope, first), b = estimate_length(slope, second);
    if (!(fabs(a + b - estimate) > tolerance))
        return a + b;
    return refine_length(slope, first, a, tolerance) + refine_length(slope, second, b, tolerance);
}

real trajectory_length(const Trajectory *trajectory, real s) {
    if (trajectory->degree < 2)
        return s * vec3_length(trajectory_derivative(trajectory, 0));
    Trajectory slope = {.degree = trajectory->degree - 1};
    for (int k = 0; k <= slope.degree; k++)
        slope.c[k] = vec3_scale(trajectory->c[k + 1], k + 1);
    // The speed has a kink where the ball turns back, so each interval is summed by itself.
    Partition partition;
    trajectory_partition_by_distance(&slope, s, &partition);
    real sum = 0, tolerance = ROUNDING * vec3_length(trajectory_displacement_bound(trajectory, s));
    for (int i = 0; i < partition.count; i++) {
        Interval interval = partition_interval(&partition, i);
        sum += refine_length(&slope, interval, estimate_length(&slope, interval), tolerance);
    }
    return sum;
}

void trajectory_start_at(Trajectory *trajectory, real s) {
    for (int done = 0; done < trajectory->degree; done++)
        for (int k = trajectory->degree - 1; k >= done; k--)
            trajectory->c[k] = vec3_madd(trajectory->c[k], trajectory->c[k + 1], s);
    trajectory->end = larger(trajectory->end - s, 0);
}

void trajectory_set_unit(Trajectory *trajectory, real unit) {
    if (unit == trajectory->unit)
        return;
    const real ratio = unit / trajectory->unit;
    real power = 1;
    for (int k = 1; k <= trajectory->degree; k++)
        trajectory->c[k] = vec3_scale(trajectory->c[k], power *= ratio);
    trajectory->end /= ratio;
    trajectory->unit = unit;
}

void trajectory_subtract(const Trajectory *from, const Trajectory *other, Trajectory *difference) {
    const int degree = from->degree > other->degree ? from->degree : other->degree;
    for (int k = 0; k <= degree; k++)
        difference->c[k] = vec3_madd_or_zero(k <= from->degree ? from->c[k] : VEC3_ZERO,
                                             k <= other->degree ? other->c[k] : VEC3_ZERO, -1);
    difference->degree = degree;
    difference->end = smaller(from->end, other->end);
    difference->unit = from->unit;
    trajectory_trim(difference);
}

void trajectory_move_back(Trajectory *trajectory, const Pose *pose) {
    trajectory->c[0] = pose_point_back(pose, trajectory->c[0]);
    for (int k = 1; pose_turns(pose) && k <= trajectory->degree; k++)
        trajectory->c[k] = pose_direction_back(pose, trajectory->c[k]);
}
