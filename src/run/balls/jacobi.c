// The contact solver of an island: the impulses of all its contacts over one step, by projected Jacobi
// iteration with mass splitting (Tonge, Benevolenski and Voroshilov 2012) and Nesterov's momentum. It treats
// all contacts alike, so it keeps any symmetry, and a sweep runs in vector instructions.
//
// A contact has six rows. With n its normal, s the slip, w the relative spin and L the lever, they measure
//
//     the normal      n.s             pushes with P >= 0
//     slip            s across n      is resisted with at most friction x P
//     rolling         L w x n + c s   likewise, with rolling x P
//     spin            L w.n           likewise, with spin_friction x P
//
// The coupling c is such that an impulse against rolling changes no slip, and so draws on no friction. Then
// no row affects another, and one contact is solved by a step and a clip in each. In a plane, three will do.
#include "run/balls/island.h"

// So many contacts are solved side by side.
enum { LANES = 4 };
typedef real Lanes[LANES];

// Those of a plane come first.
enum { NORMAL, SLIP, ROLL, CROSS_SLIP, CROSS_ROLL, SPIN, ROWS, PLANAR_ROWS = CROSS_SLIP };
enum { VX, VY, WZ, VZ, WX, WY, FREEDOMS, PLANAR_FREEDOMS = WX };

// A small problem gets so many sweeps of a block whatever the tolerance, unless it is solved to rounding.
enum { LEAST_WORK = 128 };

typedef struct {
    Lanes step, bias;
    Lanes bound; // of the normal, the least impulse; of the others, a coefficient
    Lanes impulse, previous;
} BlockRow;

typedef struct ConstraintBlock {
    uint32_t bodies[2][LANES];
    Lanes normal[3], weight; // the velocity that a unit of impulse makes
    Lanes arms[2], lever, coupling;
    BlockRow rows[ROWS];
    Lanes tangents[2][3];
} Block;

// It is constant in each copy of the sweep.
typedef struct {
    bool is_planar, has_friction, is_associated;
} Layout;

// Each array has the freedoms of all the bodies.
typedef struct {
    real *free, *inverse_mass;
    real *velocity; // with the impulses so far
    real *ahead;    // that, plus the momentum
    real *impulse;  // as a sweep sums it
    size_t length;
} Freedoms;

typedef struct {
    Lanes residual;
    Lanes alignment; // of the step with the momentum
} Progress;

IN_LINE static inline int row_count(Layout layout) {
    return !layout.has_friction ? 1 : layout.is_planar ? PLANAR_ROWS : ROWS;
}

IN_LINE static inline size_t freedom_count(Layout layout) {
    return layout.is_planar || !layout.has_friction ? PLANAR_FREEDOMS : FREEDOMS;
}

IN_LINE static inline Vec3 in_lane(Lanes vector[3], int lane) {
    return (Vec3){vector[0][lane], vector[1][lane], vector[2][lane]};
}

static void set_lane(Lanes vector[3], int lane, Vec3 value) {
    vector[0][lane] = value.x, vector[1][lane] = value.y, vector[2][lane] = value.z;
}

IN_LINE static inline Twist twist_in_lane(Lanes freedoms[FREEDOMS], int lane, Layout layout) {
    return (Twist){{freedoms[VX][lane], freedoms[VY][lane], layout.is_planar ? 0 : freedoms[VZ][lane]},
                   {freedom_count(layout) == FREEDOMS ? freedoms[WX][lane] : 0,
                    freedom_count(layout) == FREEDOMS ? freedoms[WY][lane] : 0, freedoms[WZ][lane]}};
}

// The rows' velocities, without their bias and coupling.
IN_LINE static inline void measure(Block *block, int lane, Twist a, Twist b, real rows[ROWS], Layout layout) {
    const Vec3 n = in_lane(block->normal, lane), v = vec3_sub(a.linear, b.linear),
               rims = vec3_madd(vec3_scale(a.angular, block->arms[0][lane]), b.angular, block->arms[1][lane]),
               w = vec3_scale(vec3_sub(a.angular, b.angular), block->lever[lane]);
    if (layout.is_planar) {
        rows[NORMAL] = n.x * v.x + n.y * v.y;
        rows[SLIP] = (n.x * v.y - n.y * v.x) - rims.z;
        rows[ROLL] = w.z;
        return;
    }
    const Vec3 tangent = in_lane(block->tangents[0], lane), cross = in_lane(block->tangents[1], lane);
    rows[NORMAL] = vec3_dot(n, v);
    rows[SLIP] = vec3_dot(tangent, v) - vec3_dot(cross, rims);
    rows[CROSS_SLIP] = vec3_dot(cross, v) + vec3_dot(tangent, rims);
    rows[ROLL] = vec3_dot(cross, w);
    rows[CROSS_ROLL] = -vec3_dot(tangent, w);
    rows[SPIN] = vec3_dot(n, w);
}

// The transpose of that: the impulse on the first body, and the angular impulse on each.
IN_LINE static inline Vec3 exert(Block *block, int lane, const real rows[ROWS], Vec3 angular[2],
                                 Layout layout) {
    const Vec3 n = in_lane(block->normal, lane), tangent = in_lane(block->tangents[0], lane),
               cross = in_lane(block->tangents[1], lane);
    if (!layout.has_friction)
        return vec3_scale(n, rows[NORMAL]);
    const real along = rows[SLIP] + block->coupling[lane] * rows[ROLL],
               across = rows[CROSS_SLIP] + block->coupling[lane] * rows[CROSS_ROLL];
    if (layout.is_planar) {
        angular[0].z = block->lever[lane] * rows[ROLL] - block->arms[0][lane] * along;
        angular[1].z = -(block->lever[lane] * rows[ROLL]) - block->arms[1][lane] * along;
        return (Vec3){rows[NORMAL] * n.x - along * n.y, rows[NORMAL] * n.y + along * n.x, 0};
    }
    const Vec3 moment = vec3_madd(vec3_scale(tangent, across), cross, -along),
               turning = vec3_madd(vec3_madd(vec3_scale(n, rows[SPIN]), cross, rows[ROLL]), tangent,
                                   -rows[CROSS_ROLL]);
    angular[0] = vec3_madd(vec3_scale(moment, block->arms[0][lane]), turning, block->lever[lane]);
    angular[1] = vec3_madd(vec3_scale(moment, block->arms[1][lane]), turning, -block->lever[lane]);
    return vec3_madd(vec3_madd(vec3_scale(n, rows[NORMAL]), tangent, along), cross, across);
}

IN_LINE static inline real clip(real value, real bound) {
    return larger(smaller(value, bound), -bound);
}

IN_LINE static inline void clip_to_disc(real *along, real *across, real bound, Layout layout) {
    if (layout.is_planar) {
        *along = clip(*along, bound);
        return;
    }
    const real share = bound / larger(sqrt(*along * *along + *across * *across), bound + DBL_MIN);
    *along *= share, *across *= share;
}

// Projects the impulses on the friction cone, and gives the normal one: a resistance that is over its bound
// raises it. This is one step of Newton's method, in a metric that weights each row by its inverse step.
IN_LINE static inline real project_on_cone(const BlockRow *row, int lane, const real rows[ROWS],
                                           Layout layout) {
    const int resisted[] = {SLIP, ROLL, SPIN};
    const real sizes[] = {sqrt(rows[SLIP] * rows[SLIP] + rows[CROSS_SLIP] * rows[CROSS_SLIP]),
                          sqrt(rows[ROLL] * rows[ROLL] + rows[CROSS_ROLL] * rows[CROSS_ROLL]),
                          fabs(rows[SPIN])};
    real pull = 0, stiffness = 1;
    for (int i = 0; i < (layout.is_planar ? 2 : 3); i++) {
        const real bound = row[resisted[i]].bound[lane], step = row[resisted[i]].step[lane],
                   excess = sizes[i] - bound * rows[NORMAL],
                   weight = excess > 0 && step > 0 ? bound * row[NORMAL].step[lane] / step : 0;
        pull += weight * excess, stiffness += weight * bound;
    }
    return rows[NORMAL] + pull / stiffness;
}

// One step of projected gradient descent from the impulses plus their momentum. Gives the new impulses.
IN_LINE static inline void descend(Block *block, int lane, real rows[ROWS], real momentum, Progress *progress,
                                   Layout layout) {
    BlockRow *const row = block->rows;
    real from[ROWS];
    UNROLLED
    for (int i = 0; i < row_count(layout); i++)
        rows[i] += row[i].bias[lane];
    rows[ROLL] += block->coupling[lane] * rows[SLIP];
    rows[CROSS_ROLL] += block->coupling[lane] * rows[CROSS_SLIP];
    UNROLLED
    for (int i = 0; i < row_count(layout); i++) {
        from[i] = row[i].impulse[lane] + momentum * (row[i].impulse[lane] - row[i].previous[lane]);
        rows[i] = from[i] - row[i].step[lane] * rows[i];
    }
    if (layout.is_associated)
        rows[NORMAL] = project_on_cone(row, lane, rows, layout);
    rows[NORMAL] = larger(rows[NORMAL], row[NORMAL].bound[lane]);
    const real pressure = larger(rows[NORMAL], -row[NORMAL].bound[lane]);
    clip_to_disc(&rows[SLIP], &rows[CROSS_SLIP], row[SLIP].bound[lane] * pressure, layout);
    clip_to_disc(&rows[ROLL], &rows[CROSS_ROLL], row[ROLL].bound[lane] * pressure, layout);
    rows[SPIN] = clip(rows[SPIN], row[SPIN].bound[lane] * pressure);
    UNROLLED
    for (int i = 0; i < row_count(layout); i++) {
        const real change = block->weight[lane] * (rows[i] - from[i]);
        progress->residual[lane] = larger(progress->residual[lane], fabs(change));
        progress->alignment[lane] += change * (rows[i] - row[i].impulse[lane]);
        row[i].previous[lane] = row[i].impulse[lane];
        row[i].impulse[lane] = rows[i];
    }
}

// Adds the block's impulses to the bodies' sums. Without `progress`, they stay as they are.
IN_LINE static inline void sweep_block(Block *restrict block, const real *restrict ahead, real *restrict sums,
                                       real momentum, Progress *restrict progress, Layout layout) {
    const size_t stride = freedom_count(layout);
    Lanes linear[3], angular[2][3];
    Lanes twists[2][FREEDOMS];
    const int gathered = progress ? 2 * (int)stride : 0;
    UNROLLED
    for (int i = 0; i < gathered; i++) {
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            twists[i % 2][i / 2][lane] = ahead[stride * block->bodies[i % 2][lane] + (size_t)i / 2];
    }
    for (int lane = 0; lane < LANES; lane++) {
        real rows[ROWS] = {0};
        Vec3 turns[2] = {VEC3_ZERO, VEC3_ZERO};
        if (progress) {
            measure(block, lane, twist_in_lane(twists[0], lane, layout),
                    twist_in_lane(twists[1], lane, layout), rows, layout);
            descend(block, lane, rows, momentum, progress, layout);
        }
        UNROLLED
        for (int i = 0; i < row_count(layout); i++)
            rows[i] = block->rows[i].impulse[lane];
        set_lane(linear, lane, exert(block, lane, rows, turns, layout));
        set_lane(angular[0], lane, turns[0]);
        set_lane(angular[1], lane, turns[1]);
    }
    UNROLLED
    for (int i = 0; i < 2 * LANES; i++) {
        const int lane = i / 2, side = i % 2;
        real *sum = sums + stride * block->bodies[side][lane];
        sum[VX] += side ? -linear[0][lane] : linear[0][lane];
        sum[VY] += side ? -linear[1][lane] : linear[1][lane];
        if (!layout.is_planar)
            sum[VZ] += side ? -linear[2][lane] : linear[2][lane];
        if (layout.has_friction)
            sum[WZ] += angular[side][2][lane];
        if (stride == FREEDOMS)
            sum[WX] += angular[side][0][lane], sum[WY] += angular[side][1][lane];
    }
}

// The length is a multiple of the LANES.
IN_LINE static inline void apply_sums(const real *restrict free, const real *restrict inverse_mass,
                                      real *restrict velocity, real *restrict ahead, real *restrict sums,
                                      size_t length, real momentum) {
    for (size_t first = 0; first < length; first += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t i = first + lane;
            const real next = free[i] + inverse_mass[i] * sums[i];
            ahead[i] = next + momentum * (next - velocity[i]);
            velocity[i] = next;
            sums[i] = 0;
        }
}

// The momentum starts anew whenever the step opposes it (O'Donoghue and Candes 2015).
IN_LINE static inline real iterate_in(Island *island, Freedoms all, JacobiQuery query, real rounding,
                                      Layout layout) {
    Block *const blocks = island->blocks.items;
    const size_t count = island->blocks.count;
    for (size_t i = 0; i < count; i++)
        sweep_block(&blocks[i], all.ahead, all.impulse, 0, NULL, layout);
    real momentum = 0, residual = INFINITY;
    for (int sweeps = 0, age = 0;; sweeps++) {
        apply_sums(all.free, all.inverse_mass, all.velocity, all.ahead, all.impulse, all.length, momentum);
        if (sweeps == query.sweeps_max ||
            residual <=
                ((size_t)sweeps * count < LEAST_WORK ? smaller(rounding, query.tolerance) : query.tolerance))
            return residual;
        Progress progress = {{0}, {0}};
        for (size_t i = 0; i < count; i++)
            sweep_block(&blocks[i], all.ahead, all.impulse, momentum, &progress, layout);
        real alignment = residual = 0;
        for (int lane = 0; lane < LANES; lane++) {
            residual = larger(residual, progress.residual[lane]);
            alignment += progress.alignment[lane];
        }
        age = alignment < 0 ? 0 : age + 1;
        momentum = age > 0 ? (real)(age - 1) / (real)(age + 2) : 0;
        island->solver_work += count;
    }
}

IN_LINE static inline real iterate(Island *island, Freedoms all, JacobiQuery query, real rounding,
                                   Layout layout) {
    if (layout.has_friction && query.is_associated)
        return layout.is_planar ? iterate_in(island, all, query, rounding, (Layout){true, true, true})
                                : iterate_in(island, all, query, rounding, (Layout){false, true, true});
    if (layout.is_planar)
        return layout.has_friction ? iterate_in(island, all, query, rounding, (Layout){true, true, false})
                                   : iterate_in(island, all, query, rounding, (Layout){true, false, false});
    return layout.has_friction ? iterate_in(island, all, query, rounding, (Layout){false, true, false})
                               : iterate_in(island, all, query, rounding, (Layout){false, false, false});
}

WIDE_VECTORS static real iterate_widely(Island *island, Freedoms all, JacobiQuery query, real rounding,
                                        Layout layout) {
    return iterate(island, all, query, rounding, layout);
}

static bool is_planar(Twist twist) {
    return twist.linear.z == 0 && twist.angular.x == 0 && twist.angular.y == 0;
}

// Also counts each body's contacts.
static Layout choose_layout(Island *island, bool may_have_friction) {
    Layout layout = {.is_planar = true};
    ARRAY_EACH(RigidBody, body, island->bodies) {
        layout.is_planar &= is_planar(body->state.twist);
        body->contacts = 0;
    }
    EACH_CONTACT(contact, island) {
        if (contact->kind == CONSTRAINT_OFF)
            continue;
        layout.is_planar &= contact->touch.normal.z == 0 && is_planar(contact->bias);
        layout.has_friction |= may_have_friction && contact->friction + contact->spin_friction > 0;
        contact->first->contacts++;
        contact->second->contacts++;
    }
    return layout;
}

// Of a row with these terms for the velocity and the spin, if the body's mass is split among its contacts.
static real inverse_split_mass(const RigidBody *body, real linear, real angular) {
    return (real)body->contacts * body->inverse_mass *
           (linear * linear + body->inertia.inverse_moment * angular * angular);
}

static void set_row(BlockRow *row, int lane, real inverse_mass, real bias, real bound, real impulse) {
    row->step[lane] = inverse_mass > 0 ? 1 / inverse_mass : 0;
    row->bias[lane] = bias;
    row->bound[lane] = bound;
    row->impulse[lane] = row->previous[lane] = impulse;
}

static void pack_friction(Block *block, int lane, const IslandContact *contact, real duration,
                          bool is_planar) {
    const RigidBody *a = contact->first, *b = contact->second;
    const Vec3 n = contact->touch.normal, tangent = is_planar ? (Vec3){-n.y, n.x, 0} : vec3_any_across(n),
               axes[2] = {tangent, vec3_cross(n, tangent)};
    const real ra = a->inertia.arm, rb = b->inertia.arm, lever = smaller_inertia(a, b).arm;
    const real turn_a = a->inverse_mass * a->inertia.inverse_moment * ra,
               turn_b = b->inverse_mass * b->inertia.inverse_moment * rb,
               c = lever * (turn_a - turn_b) /
                   (a->inverse_mass + b->inverse_mass + turn_a * ra + turn_b * rb);
    const Vec3 spin = vec3_scale(contact->bias.angular, lever),
               couple = vec3_scale(contact->force.angular, lever > 0 ? duration / lever : 0);
    block->arms[0][lane] = ra, block->arms[1][lane] = rb;
    block->lever[lane] = lever, block->coupling[lane] = c;
    for (int i = 0; i < (is_planar ? 1 : 2); i++) {
        const Vec3 axis = vec3_cross(n, axes[i]);
        set_row(&block->rows[i ? CROSS_SLIP : SLIP], lane,
                inverse_split_mass(a, 1, ra) + inverse_split_mass(b, 1, rb),
                vec3_dot(axes[i], contact->bias.linear), contact->friction,
                duration * vec3_dot(axes[i], contact->force.linear));
        set_row(&block->rows[i ? CROSS_ROLL : ROLL], lane,
                inverse_split_mass(a, c, lever - c * ra) + inverse_split_mass(b, c, lever + c * rb),
                vec3_dot(axis, spin), contact->rolling, vec3_dot(axis, couple));
    }
    if (is_planar)
        return;
    set_lane(block->tangents[0], lane, axes[0]);
    set_lane(block->tangents[1], lane, axes[1]);
    set_row(&block->rows[SPIN], lane, inverse_split_mass(a, 0, lever) + inverse_split_mass(b, 0, lever),
            vec3_dot(n, spin), contact->spin_friction, vec3_dot(n, couple));
}

// The lanes that are left over join the ground to itself.
static void pack(Island *island, real duration, Layout layout) {
    size_t packed = 0;
    ARRAY_RESERVE(island->blocks, island->contacts.count / LANES + 1);
    EACH_CONTACT(contact, island) {
        if (contact->kind == CONSTRAINT_OFF)
            continue;
        Block *block = &island->blocks.items[packed / LANES];
        const int lane = (int)(packed++ % LANES);
        const RigidBody *a = contact->first, *b = contact->second;
        const Vec3 n = contact->touch.normal;
        if (lane == 0)
            memset(block, 0, sizeof *block);
        block->bodies[0][lane] = (uint32_t)(a - island->bodies.items);
        block->bodies[1][lane] = (uint32_t)(b - island->bodies.items);
        block->weight[lane] = inverse_split_mass(a, 1, 0) + inverse_split_mass(b, 1, 0);
        set_lane(block->normal, lane, n);
        set_row(&block->rows[NORMAL], lane, block->weight[lane], vec3_dot(n, contact->bias.linear),
                contact->kind == CONSTRAINT_BILATERAL ? -RANGE_MAX : 0,
                duration * vec3_dot(n, contact->force.linear));
        if (layout.has_friction)
            pack_friction(block, lane, contact, duration, layout.is_planar);
    }
    island->blocks.count = (packed + LANES - 1) / LANES;
}

// The force leaves out the part that the coupling adds, so that it can be packed again.
static void unpack_forces(Island *island, real duration, Layout layout) {
    size_t packed = 0;
    EACH_CONTACT(contact, island) {
        contact->force = (Twist){0};
        if (contact->kind == CONSTRAINT_OFF)
            continue;
        Block *block = &island->blocks.items[packed / LANES];
        const int lane = (int)(packed++ % LANES);
        real rows[ROWS] = {0};
        Vec3 angular[2] = {VEC3_ZERO, VEC3_ZERO};
        for (int i = 0; i < row_count(layout); i++)
            rows[i] = block->rows[i].impulse[lane] / duration;
        block->coupling[lane] = block->arms[0][lane] = 0;
        contact->force.linear = exert(block, lane, rows, angular, layout);
        contact->force.angular = angular[0];
    }
}

static Freedoms lay_out_freedoms(Island *island, size_t stride) {
    const RigidBodies *bodies = &island->bodies;
    const size_t length = (stride * bodies->count + LANES - 1) / LANES * LANES, arrays = 5;
    ARRAY_RESERVE(island->freedoms, arrays * length);
    real *const first = memset(island->freedoms.items, 0, arrays * length * sizeof(real));
    const Freedoms all = {first, first + length, first + 2 * length, first + 3 * length, first + 4 * length,
                          length};
    for (size_t i = 0; i < bodies->count; i++) {
        const RigidBody *body = &bodies->items[i];
        const Vec3 v = body->state.twist.linear, w = body->state.twist.angular;
        const real linear = body->inverse_mass, angular = linear * body->inertia.inverse_moment;
        memcpy(all.free + stride * i, (real[]){v.x, v.y, w.z, v.z, w.x, w.y}, stride * sizeof(real));
        memcpy(all.inverse_mass + stride * i, (real[]){linear, linear, angular, linear, angular, angular},
               stride * sizeof(real));
    }
    return all;
}

real jacobi_solve(Island *island, JacobiQuery query) {
    RigidBodies *bodies = &island->bodies;
    const Layout layout = choose_layout(island, query.has_friction);
    const size_t stride = freedom_count(layout);
    const Freedoms all = lay_out_freedoms(island, stride);
    real fastest = 0;
    for (size_t i = 0; i < bodies->count; i++)
        fastest = larger(fastest, vec3_largest(bodies->items[i].state.twist.linear));
    pack(island, query.duration, layout);
    const real rounding = fastest > 0 ? ROUNDING * fastest : query.tolerance,
               residual = CPU_HAS_WIDE_VECTORS ? iterate_widely(island, all, query, rounding, layout)
                                               : iterate(island, all, query, rounding, layout);
    for (size_t i = 0; i < bodies->count; i++) {
        Twist *twist = &bodies->items[i].state.twist;
        const real *solved = all.velocity + stride * i;
        twist->linear = (Vec3){solved[VX], solved[VY], solved[VZ]};
        twist->angular = stride == FREEDOMS ? (Vec3){solved[WX], solved[WY], solved[WZ]}
                                            : vec3_with(twist->angular, 2, solved[WZ]);
    }
    if (query.duration > 0)
        unpack_forces(island, query.duration, layout);
    return residual;
}
