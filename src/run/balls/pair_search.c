// Gravity is the same for all, so two balls in free fall move in a straight line as seen from each other, and
// meet at the root of a quadratic. For any other pair the difference of the paths is the path of a point,
// which hits a sphere as a ball hits a surface.
#include "run/balls/pair_search.h"

#include "collide/time_of_impact.h"
#include "run/balls/crossing.h"
#include "run/balls/tolerance.h"
#include "scene/period.h"

// More neighbours than cells of the right size would hold.
enum { CROWDED_2D = 24, CROWDED_3D = 72 };

// The bits of a uint64_t.
enum { MARKS = 64 };

// So many candidates are kept, and solved soonest first.
enum { CANDIDATES_MAX = 16 };

typedef struct {
    const System *system;
    uint32_t ball;
    real now;
    Vec3 gravity;
    Vec3 position, velocity; // now
    real soonest;            // from now
    uint32_t partner;
    bool may_tie;
} Search;

// As with a surface, a hit is an approach that would go on to penetrate by more than the tolerance.
static inline void try_line(Search *search, uint32_t other, Vec3 offset, Vec3 velocity) {
    const Particle *a = &search->system->particles[search->ball], *b = &search->system->particles[other];
    const real touch = a->radius + b->radius, square = vec3_dot(velocity, velocity),
               closing = -vec3_dot(offset, velocity);
    const real excess = vec3_dot(offset, offset) - touch * touch;
    const Vec3 moment = vec3_cross(offset, velocity);
    const real discriminant = square * (touch * touch + smaller(excess, 0)) - vec3_dot(moment, moment);
    const real band = 2 * touch * gap_tolerance(search->system, a, b, velocity),
               slowest =
                   2 * touch *
                   closing_tolerance(search->system, search->velocity, vec3_sub(search->velocity, velocity));
    if (closing <= 0 || discriminant <= larger(band * square, slowest * slowest) || other == search->ball)
        return;
    const real time = excess <= band ? 0 : excess / (closing + sqrt(discriminant));
    if (fabs(time - search->soonest) <= tie_window(search->system, a, time, closing / touch))
        search->may_tie = true;
    else if (time < search->soonest)
        search->may_tie = false;
    if (time < search->soonest)
        search->soonest = time, search->partner = other;
}

// Without gravity, `falls` is false and saves a third of the sums.
IN_LINE static inline Vec3 offset_in_free_fall(const Search *search, const Particle *other, Vec3 shift,
                                               bool falls, Vec3 *velocity) {
    const real elapsed = search->now - other->time;
    const Vec3 half_gain = vec3_scale(search->gravity, elapsed / 2),
               mean = falls ? vec3_add(other->velocity, half_gain) : other->velocity;
    *velocity = vec3_sub(search->velocity, falls ? vec3_add(mean, half_gain) : mean);
    return vec3_sub(vec3_sub(search->position, shift), vec3_madd(other->position, mean, elapsed));
}

// Most neighbours miss, and which do cannot be foreseen. So the others are marked with no branch, a bit for
// each.
IN_LINE static inline uint64_t mark_on_course(const Search *search, const Neighbour *found, size_t count,
                                              bool falls) {
    const Vec3 *const shifts = search->system->cells.shifts;
    const Particle *const particles = search->system->particles;
    const real radius = particles[search->ball].radius;
    uint64_t marks = 0;
    for (size_t i = count; i-- > 0;) {
        const Particle *other = &particles[found[i].ball];
        Vec3 velocity;
        const Vec3 offset = offset_in_free_fall(search, other, shifts[found[i].image], falls, &velocity);
        const real touch = radius + other->radius, along = vec3_dot(offset, velocity);
        const real excess = (1 - ROUNDING) * vec3_dot(offset, offset) - touch * touch;
        marks = 2 * marks + ((along < 0) & (along * along > vec3_dot(velocity, velocity) * excess));
    }
    return marks;
}

static void search_free_fall(Search *search, const Neighbour *found, size_t count) {
    const System *system = search->system;
    for (size_t batch; count > 0; found += batch, count -= batch) {
        batch = count < MARKS ? count : MARKS;
        uint64_t marks = vec3_is_zero(search->gravity) ? mark_on_course(search, found, batch, false)
                                                       : mark_on_course(search, found, batch, true);
        for (; marks; marks &= marks - 1) {
            const Neighbour other = found[cpu_lowest_bit(marks)];
            Vec3 velocity;
            const Vec3 offset = offset_in_free_fall(search, &system->particles[other.ball],
                                                    system->cells.shifts[other.image], true, &velocity);
            try_line(search, other.ball, offset, velocity);
        }
    }
}

// The path of one ball as the other sees it. It ends where either does.
static void relative_path(const Trajectory *own, const System *system, Neighbour neighbour,
                          Trajectory *path) {
    Trajectory mine;
    trajectory_copy(&mine, own);
    system_path_ahead(system, neighbour.ball, path);
    path->c[0] = vec3_add(path->c[0], system->cells.shifts[neighbour.image]);
    if (mine.degree > 2 || path->degree > 2) {
        const real unit =
            smaller(mine.degree > 2 ? mine.unit : INFINITY, path->degree > 2 ? path->unit : INFINITY);
        trajectory_set_unit(&mine, unit);
        trajectory_set_unit(path, unit);
    }
    trajectory_subtract(&mine, path, path);
}

// No hit comes before the point gets to the plane that touches the sphere below it.
static real time_to_tangent_plane(const Trajectory *path, real touch) {
    const real distance = vec3_length(path->c[0]);
    if (distance <= touch)
        return 0;
    Poly gap = {.degree = path->degree};
    for (int k = 0; k <= path->degree; k++)
        gap.c[k] = vec3_dot(path->c[k], path->c[0]) / distance;
    gap.c[0] -= touch;
    poly_trim(&gap);
    return poly_first_dip(&gap, 0, path->end).begin * path->unit;
}

// After this s an endless parabola is outside the sphere for good.
static real horizon_of(const Trajectory *path, real touch) {
    if (path->degree > 2)
        return path->end;
    const real bend = vec3_length(path->c[2]);
    return smaller(path->end,
                   vec3_length(path->c[1]) / bend + sqrt((vec3_length(path->c[0]) + touch) / bend));
}

// Two that touch and are pressed together meet at once, though they are not closing yet.
static void try_curve(Search *search, uint32_t other, const Trajectory *path) {
    const Particle *a = &search->system->particles[search->ball], *b = &search->system->particles[other];
    const Vec3 velocity = vec3_divide(path->c[1], path->unit);
    const Feature sphere = {FEATURE_SPHERE, RANK_VERTEX, .radius = 0};
    const real touch = a->radius + b->radius;
    const ToiQuery query = {path,
                            touch,
                            gap_tolerance(search->system, a, b, velocity),
                            search->soonest / path->unit,
                            horizon_of(path, touch),
                            false,
                            0};
    TimeOfImpact impact;
    if (!time_of_impact(&sphere, &query, &impact))
        return;
    const real time = impact.penetrating ? 0 : impact.s * path->unit;
    if (time < search->soonest)
        search->soonest = time, search->partner = other;
}

typedef struct {
    real earliest;
    uint32_t ball;
    Trajectory path;
} Candidate;

static void try_soonest_first(Search *search, Candidate *candidates, int count) {
    for (int tried = 0; tried < count; tried++) {
        Candidate *first = candidates;
        for (int i = 1; i < count; i++)
            first = candidates[i].earliest < first->earliest ? &candidates[i] : first;
        if (first->earliest >= search->soonest)
            return;
        try_curve(search, first->ball, &first->path);
        first->earliest = INFINITY;
    }
}

// A fit is short, and the difference of two is dear to make. So first, can the two get to each other at all?
static bool is_out_of_reach(const Search *search, const Trajectory *own, Neighbour neighbour, real touch) {
    const System *system = search->system;
    if (own->degree <= 2)
        return false;
    Trajectory path, spin;
    system_path(system, neighbour.ball, &path, &spin);
    const real time = smaller(own->end * own->unit, search->soonest),
               from = (system->now - system->particles[neighbour.ball].time) / path.unit;
    const Vec3 offset = vec3_sub(vec3_sub(own->c[0], system->cells.shifts[neighbour.image]),
                                 trajectory_position(&path, from));
    const Vec3 travel =
        vec3_add(trajectory_displacement_bound(own, time / own->unit),
                 vec3_sub(trajectory_displacement_bound(&path, smaller(from + time / path.unit, path.end)),
                          trajectory_displacement_bound(&path, from)));
    return vec3_length(offset) > REACH_DIAMETERS * touch + vec3_length(travel);
}

// An island keeps its own balls apart, but a careful step leaves the pairs that are open to this search. In a
// periodic scene, a pair may be closed on one side and open on the other.
static bool is_kept_apart(const System *system, uint32_t ball, Neighbour neighbour) {
    const uint32_t other = neighbour.ball;
    if (!system_share_island(system, ball, other) || system->members[ball]->kind != STEP_CAREFUL)
        return system_share_island(system, ball, other);
    const Member *member = system->members[ball < other ? ball : other];
    const Vec3 offset =
        vec3_sub(vec3_sub(system->particles[ball].position, system->cells.shifts[neighbour.image]),
                 system->particles[other].position);
    ARRAY_EACH(const Load, load, member->loads)
        if (load->partner == FIRST_BALL_INDEX + (ball < other ? other : ball) &&
            (vec3_dot(load->normal, offset) > 0) == (ball < other))
            return true;
    return false;
}

static void search_curves(Search *search, const Neighbour *found, size_t count) {
    const System *system = search->system;
    Trajectory own;
    system_path_ahead(system, search->ball, &own);
    Candidate candidates[CANDIDATES_MAX];
    int kept = 0;
    for (size_t i = 0; i < count; i++) {
        Candidate *candidate = &candidates[kept];
        const real touch = system->particles[search->ball].radius + system->particles[found[i].ball].radius;
        if (found[i].ball == search->ball || touch == 0 || is_out_of_reach(search, &own, found[i], touch))
            continue;
        candidate->ball = found[i].ball;
        relative_path(&own, system, found[i], &candidate->path);
        if (candidate->path.degree == 1)
            try_line(search, found[i].ball, candidate->path.c[0],
                     vec3_divide(candidate->path.c[1], candidate->path.unit));
        if (candidate->path.degree <= 1)
            continue;
        candidate->earliest = time_to_tangent_plane(&candidate->path, touch);
        kept += candidate->earliest < search->soonest;
        if (kept == CANDIDATES_MAX)
            try_soonest_first(search, candidates, kept), kept = 0;
    }
    try_soonest_first(search, candidates, kept);
}

// Moves to the front the neighbours that fall freely, as the ball does, and counts them.
static size_t partition_by_path(const System *system, uint32_t ball, Neighbour *found, size_t count) {
    if (system->off_free_fall == 0)
        return count;
    size_t falling = 0;
    for (size_t i = 0; system->records[ball].path == PATH_FREE_FALL && i < count; i++)
        if (system->records[found[i].ball].path == PATH_FREE_FALL) {
            const Neighbour neighbour = found[i];
            found[i] = found[falling];
            found[falling++] = neighbour;
        }
    return falling;
}

static void find_hit(System *system, uint32_t ball, Kinematics state, size_t count) {
    PairEvent *hit = &system->records[ball].hit;
    Search search = {system,
                     ball,
                     system->now,
                     system->shot->world.gravity,
                     state.position,
                     state.twist.linear,
                     hit->time - system->now,
                     NO_BALL,
                     system->records[ball].hit_may_tie};
    Neighbour *found = system->cells.found;

    for (size_t i = 0; i < count; i++)
        cpu_prefetch(&system->particles[found[i].ball]);
    for (size_t i = count; system->records[ball].path == PATH_STEP && i-- > 0;)
        if (is_kept_apart(system, ball, found[i]))
            found[i] = found[--count];
    const size_t falling = partition_by_path(system, ball, found, count);
    search_free_fall(&search, found, falling);
    if (falling < count)
        search_curves(&search, found + falling, count - falling);
    if (search.partner != NO_BALL)
        *hit = (PairEvent){system->now + search.soonest, search.partner,
                           system->records[search.partner].version};
    system->records[ball].hit_may_tie = search.may_tie || falling < count;
    system->crowding += count > (system->cells.count[2] > 1 ? CROWDED_3D : CROWDED_2D) ? count : 0;
}

void pair_search_predict(System *system, uint32_t ball) {
    BallRecord *record = &system->records[ball];
    record->hit.time = record->crossing = INFINITY;
    record->hit_may_tie = false;
    if (system->reach == 0 || record->path == PATH_NONE)
        return;
    const Kinematics state = system_state(system, ball, system->now);
    find_hit(system, ball, state, system_neighbours(system, ball));
    crossing_find(system, ball, state);
}

void pair_search_after_crossing(System *system, uint32_t ball) {
    const BallRecord *record = &system->records[ball];
    const Kinematics state = system_state(system, ball, system->now);
    const size_t count = cell_list_beyond(&system->cells, record->cell, record->face);
    find_hit(system, ball, state, system->large.count > 0 ? system_add_large(system, ball, count) : count);
    crossing_find(system, ball, state);
}

// Along a periodic axis on which they move, they come by each other again and again. So it is left out.
static bool never_meet(const System *system, const Trajectory *own, uint32_t other, real touch) {
    Trajectory path;
    relative_path(own, system, (Neighbour){other, CELLS_AROUND / 2}, &path);
    if (path.degree > 1)
        return false;
    Vec3 offset = period_wrap(system->period, path.c[0]), velocity = path.degree > 0 ? path.c[1] : VEC3_ZERO;
    if (vec3_largest(velocity) <= closing_tolerance(system, VEC3_ZERO, VEC3_ZERO))
        return true;
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(system->period, axis) > 0 && vec3_get(velocity, axis) != 0)
            offset = vec3_with(offset, axis, 0), velocity = vec3_with(velocity, axis, 0);
    return vec3_length(vec3_dot(offset, velocity) < 0 ? vec3_across(offset, vec3_unit(velocity)) : offset) >=
           (1 - ROUNDING) * touch;
}

bool pair_search_have_parted(const System *system) {
    for (uint32_t ball = 0; ball < system->count; ball++)
        if (isfinite(system->records[ball].due))
            return false;
    for (uint32_t ball = 0; ball < system->count; ball++) {
        Trajectory own;
        system_path_ahead(system, ball, &own);
        for (uint32_t other = 0; system->records[ball].path != PATH_NONE && other < ball; other++)
            if (system->records[other].path != PATH_NONE &&
                !never_meet(system, &own, other,
                            system->particles[ball].radius + system->particles[other].radius))
                return false;
    }
    return true;
}
