#include "math/chebyshev.h"

// 1 + 2 / pi x log(FIT_NODES), rounded up.
#define LEBESGUE_BOUND BY_WIDTH(2.6, 3)

#ifdef QUAD_REAL
#include "math/chebyshev_quad.inc"
#else
const real chebyshev_node[FIT_NODES] = {
    0.0, 0.02447174185242321, 0.09549150281252627, 0.2061073738537634, 0.3454915028125263,
    0.5, 0.6545084971874737,  0.7938926261462365,  0.9045084971874736, 0.9755282581475768,
    1.0};

const real chebyshev_integral[FIT_NODES][FIT_NODES] = {
    {0},
    {0.00992691039468473, 0.015789661887554835, -0.0017256801410180142, 0.0007427487035826933,
     -0.0004326519076973109, 0.00029579526615605716, -0.00022471844493179036, 0.0001846856820037117,
     -0.00016180976419547, 0.00014988978159903883, -7.308960531526867e-05},
    {0.00048228031723498017, 0.05900257710160435, 0.04046155964956938, -0.006467547850943416,
     0.003230978442288663, -0.002078369265413997, 0.0015318226024487493, -0.0012380838955729167,
     0.0010745497602513963, -0.0009905443661758942, 0.00048228031723498077},
    {0.009009558717910286, 0.03838916645868026, 0.10650573647652024, 0.058868337554666604,
     -0.009795799676405514, 0.005110005859543968, -0.003440262632916311, 0.002653317931335126,
     -0.0022446633940475546, 0.0020424178405660113, -0.0009904412820897135},
    {0.0017449065798612366, 0.05437537049931515, 0.08388453442786128, 0.14159912709750438,
     0.07249739760339069, -0.012857590044634786, 0.007068721047406026, -0.005005976085604317,
     0.0040603785880214014, -0.003620273480456035, 0.0017449065798612448},
    {0.0075252525252525225, 0.04209418262964909, 0.09888428956022192, 0.1186103772891257, 0.16394547022688596,
     0.07844155844155845, -0.014338835014767412, 0.008183789352717612, -0.006066682348098055,
     0.005195344812201674, -0.0024747474747474733},
    {0.003305598470643802, 0.05090980092230682, 0.08875722862410246, 0.1318001427274476, 0.14253791416471256,
     0.16974070692775167, 0.0771092376087279, -0.014804960455661079, 0.008933072784262546,
     -0.007085843057464351, 0.0033055984706438055},
    {0.006040946332594755, 0.04524710960128478, 0.09506227060617141, 0.12414084871050819, 0.15304689784503486,
     0.15177311102357297, 0.15940243488852401, 0.06792582908717656, -0.013688129264396288,
     0.008900360983170446, -0.003959053667405213},
    {0.004568224733270058, 0.048280071808026695, 0.09174305745187245, 0.12803225053741624, 0.1480748126096698,
     0.15896148614853092, 0.1463756567698298, 0.13326171449278665, 0.05235604756255452, -0.011713049659753593,
     0.004568224733270089},
    {0.005123594655820311, 0.04713963766025175, 0.09297941697631933, 0.1266094809598396, 0.14983135365705033,
     0.15658732161696087, 0.1500392871198158, 0.1260514179382605, 0.09454328735314202, 0.03149986555429604,
     -0.004876405344179715},
    {0.005050505050505042, 0.04728952744185079, 0.09281760721212386, 0.12679416664184331, 0.14960663521211856,
     0.15688311688311693, 0.14960663521211848, 0.12679416664184318, 0.09281760721212402, 0.047289527441850845,
     0.005050505050505006}};

const real chebyshev_highest[FIT_NODES] = {0.05, -0.1, 0.1, -0.1, 0.1, -0.1, 0.1, -0.1, 0.1, -0.1, 0.05};
#endif

// The nodes are symmetric about the middle one, so from there the rates' even and odd parts are integrated
// apart, in half the work.
void chebyshev_integrate(const Vec3 rates[FIT_NODES], Vec3 start, real time, Vec3 values[FIT_NODES]) {
    enum { MIDDLE = FIT_DEGREE / 2 };
    Vec3 even[MIDDLE], odd[MIDDLE], middle = VEC3_ZERO;
    UNROLLED
    for (int j = 0; j < MIDDLE; j++) {
        even[j] = vec3_add(rates[j], rates[FIT_DEGREE - j]);
        odd[j] = vec3_sub(rates[j], rates[FIT_DEGREE - j]);
    }
    UNROLLED
    for (int k = 0; k < MIDDLE; k++) {
        const real *from = chebyshev_integral[k], *to = chebyshev_integral[MIDDLE];
        Vec3 alike = vec3_scale(rates[MIDDLE], to[MIDDLE] - from[MIDDLE]), opposite = VEC3_ZERO;
        UNROLLED
        for (int j = 0; j < MIDDLE; j++) {
            const real near = to[j] - from[j], far = to[FIT_DEGREE - j] - from[FIT_DEGREE - j];
            alike = vec3_madd(alike, even[j], (near + far) / 2);
            opposite = vec3_madd(opposite, odd[j], (near - far) / 2);
        }
        const Vec3 before = vec3_add(alike, opposite);
        if (k == 0)
            middle = before;
        values[k] = vec3_madd(start, vec3_sub(middle, before), time);
        values[FIT_DEGREE - k] = vec3_madd(start, vec3_add(middle, vec3_sub(alike, opposite)), time);
    }
    values[MIDDLE] = vec3_madd(start, middle, time);
}

real chebyshev_error(const Vec3 values[FIT_NODES]) {
    Vec3 highest = VEC3_ZERO, next = VEC3_ZERO;
    UNROLLED
    for (int k = 1; k < FIT_NODES; k++) {
        const Vec3 term = vec3_scale(vec3_sub(values[k], values[0]), chebyshev_highest[k]);
        highest = vec3_add(highest, term);
        next = vec3_madd(next, term, 0.5 - chebyshev_node[k]);
    }
    return vec3_largest(highest) + vec3_largest(next);
}

// max |p - middle| <= the Lebesgue constant of the nodes x max |value - middle|.
Aabb chebyshev_range(Aabb values) {
    const Vec3 middle = aabb_centre(values), swing = vec3_scale(vec3_sub(values.max, middle), LEBESGUE_BOUND);
    return (Aabb){vec3_sub(middle, swing), vec3_add(middle, swing)};
}

// By Newton's divided differences: their rounding amounts to a tiny change of the values, so the
// polynomial is accurate on [0, 1] even though its single coefficients are not.
void chebyshev_interpolate(Vec3 values[FIT_NODES]) {
    UNROLLED
    for (int order = 1; order < FIT_NODES; order++) {
        UNROLLED
        for (int i = FIT_DEGREE; i >= order; i--)
            values[i] = vec3_scale(vec3_sub(values[i], values[i - 1]),
                                   1 / (chebyshev_node[i] - chebyshev_node[i - order]));
    }
    UNROLLED
    for (int i = FIT_DEGREE - 1; i >= 0; i--) {
        UNROLLED
        for (int k = i; k < FIT_DEGREE; k++)
            values[k] = vec3_madd(values[k], values[k + 1], -chebyshev_node[i]);
    }
}

// A corner takes a halving for each bit. This bounds the work on a function that is all noise.
enum { HALVINGS_MAX = 64 * REAL_BITS };

// No fit is needed where the slope is at least the first share of its bound, and at both ends is that of the
// middle to within the second.
#define STEEP_SHARE 0.125
#define STEADY_SHARE 0.0625

typedef struct {
    const TurningQuery *query;
    Partition *partition;
    real direction;        // +1 while it rises, -1 while it falls, and 0 at first
    real extreme, reached; // the furthest that it has gone that way, and where
    int halvings;
} Walk;

static bool is_full(const Walk *walk) {
    return walk->partition->count == POLY_DEGREE_MAX + 1;
}

// Takes the next point at which the function may turn. A turn counts once it is deeper than the tolerance.
static void pass(Walk *walk, real s, real value) {
    const real change = value - walk->extreme;
    if (is_full(walk) || (change * walk->direction <= 0 && fabs(change) <= walk->query->tolerance))
        return;
    if (change * walk->direction < 0)
        walk->partition->end[walk->partition->count++] = walk->reached;
    walk->direction = copysign(1, change);
    walk->extreme = value;
    walk->reached = s;
}

static Evaluation evaluate(const Walk *walk, real s) {
    return walk->query->function(walk->query->context, s);
}

static void pass_turns_of_fit(Walk *walk, Interval interval, Vec3 values[FIT_NODES]) {
    chebyshev_interpolate(values);
    Poly fit = {.degree = FIT_DEGREE};
    for (int k = 1; k <= FIT_DEGREE; k++)
        fit.c[k] = values[k].x;
    poly_trim(&fit);
    Partition turns;
    poly_partition(&fit, 1, &turns);
    for (int i = 0; i + 1 < turns.count; i++) {
        const real s = interval.begin + turns.end[i] * (interval.end - interval.begin);
        pass(walk, s, evaluate(walk, s).value);
    }
}

static bool is_steady(const Walk *walk, real first, real middle, real last) {
    const real least = smaller(smaller(first, middle), last), most = larger(larger(first, middle), last);
    return fabs(middle) > STEEP_SHARE * walk->query->slope_bound &&
           most - least < STEADY_SHARE * fabs(middle);
}

// Passes any turns between the ends. False if the interval is too long to tell.
static bool look_within(Walk *walk, Interval interval, Evaluation first, Evaluation middle, Evaluation last) {
    if (is_steady(walk, first.slope, middle.slope, last.slope))
        return true;
    const real length = interval.end - interval.begin;
    Evaluation at[FIT_NODES] = {first, [FIT_DEGREE / 2] = middle, [FIT_DEGREE] = last};
    Vec3 values[FIT_NODES];
    Aabb range = AABB_EMPTY; // of the values and of the slopes
    for (int k = 0; k < FIT_NODES; k++) {
        if (k % (FIT_DEGREE / 2) != 0)
            at[k] = evaluate(walk, interval.begin + chebyshev_node[k] * length);
        values[k] = (Vec3){at[k].value - first.value, 0, 0};
        range = aabb_including(range, (Vec3){values[k].x, at[k].slope, 0});
    }
    const bool is_level = range.max.x - range.min.x <= walk->query->tolerance;
    range = chebyshev_range(range);
    if (is_level || range.min.y > 0 || range.max.y < 0)
        return true;
    if (chebyshev_error(values) > walk->query->tolerance + last.noise)
        return false;
    pass_turns_of_fit(walk, interval, values);
    return true;
}

static void walk_along(Walk *walk, Interval interval, Evaluation first, Evaluation last) {
    const TurningQuery *query = walk->query;
    const real half = (interval.end - interval.begin) / 2, middle = interval.begin + half;
    const real swing = query->slope_bound * half;
    const bool is_far = fabs(first.value + last.value) / 2 - swing > query->band;
    if (!is_far && swing > query->tolerance && middle > interval.begin && middle < interval.end) {
        const Evaluation between = evaluate(walk, middle);
        if (!look_within(walk, interval, first, between, last) && walk->halvings++ < HALVINGS_MAX) {
            walk_along(walk, (Interval){interval.begin, middle}, first, between);
            walk_along(walk, (Interval){middle, interval.end}, between, last);
            return;
        }
    }
    pass(walk, interval.end, last.value);
}

void turning_points(const TurningQuery *query, Partition *partition) {
    Walk walk = {query, partition, .reached = query->interval.begin};
    const Evaluation first = evaluate(&walk, query->interval.begin);
    walk.extreme = first.value;
    partition->count = 0;
    walk_along(&walk, query->interval, first, evaluate(&walk, query->interval.end));
    if (!is_full(&walk))
        partition->end[partition->count++] = query->interval.end;
}
