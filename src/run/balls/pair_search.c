// Gravity is the same for all, so two balls in free fall move in a straight line as seen from each other, and
// meet at the root of a quadratic. For any other pair the difference of the paths is the path of a point,
// which hits a sphere as a ball hits a surface.
#include "run/balls/pair_search.h"

#include "collide/time_of_impact.h"
#include "scene/period.h"

// More neighbours than cells of the right size would hold.
enum { CROWDED_2D = 24, CROWDED_3D = 72 };

// As a share of a cell's width: a ball that leaves by less has only touched the face.
#define CROSSING_DEPTH 0x1p-30

#define TIE_ROUNDINGS 1024

// The bits of a uint64_t.
enum { MARKS = 64 };

// So many candidates are kept, and solved soonest first.
enum { CANDIDATES_MAX = 16 };

// The rounding in the gap of two balls. A time is rounded too, and they move meanwhile.
static inline real gap_tolerance(const System *system, const Particle *a, const Particle *b,
                                 Vec3 relative_velocity) {
    return ROUNDING * (vec3_largest(a->position) + vec3_largest(b->position) + a->radius + b->radius) +
           (SAME_TIME * system->now) * (vec3_largest(relative_velocity) +
                                        RESIDUE * (vec3_largest(a->velocity) + vec3_largest(b->velocity)));
}

// Hits that are further apart than this are surely not at one instant, even if one closes far slower.
static inline real tie_window(const System *system, const Particle *particle, real time, real closing) {
    return TIE_ROUNDINGS * ROUNDING *
           (system->now + time + (vec3_largest(particle->position) + particle->radius) / closing);
}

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
                            false};
    TimeOfImpact impact;
    if (!time_of_impact(&sphere, &query, &impact))
        return;
    const bool closes_now =
        -vec3_dot(path->c[0], velocity) >
        2 * touch * closing_tolerance(search->system, search->velocity, vec3_sub(search->velocity, velocity));
    const real time = impact.penetrating && closes_now ? 0 : impact.s * path->unit;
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

// When the path passes this coordinate of a face, by more than the depth.
static real time_to_face(const Trajectory *path, CellFace face, real coordinate, real depth) {
    if (isinf(coordinate))
        return INFINITY;
    Poly inside = {.degree = path->degree};
    for (int k = 0; k <= path->degree; k++)
        inside.c[k] = -face.direction * (vec3_get(path->c[k], face.axis) - (k == 0 ? coordinate : 0));
    poly_trim(&inside);
    return poly_first_dip(&inside, depth, path->end).begin * path->unit;
}

static CellFace face_by_number(int number) {
    return (CellFace){(int8_t)(number / 2), number % 2 ? 1 : -1};
}

static real time_to_leave_on_curve(const System *system, uint32_t ball, CellFace *first) {
    const CellList *cells = &system->cells;
    Trajectory path;
    system_path_ahead(system, ball, &path);
    real soonest = INFINITY;
    for (int i = 0; i < 6; i++) {
        const CellFace face = face_by_number(i);
        const real time = time_to_face(&path, face, cell_list_face(cells, system->records[ball].cell, face),
                                       CROSSING_DEPTH * cells->width[face.axis]);
        if (time < soonest)
            soonest = time, *first = face;
    }
    return soonest;
}

static real time_to_leave_on_line(const CellList *cells, CellPlace cell, Kinematics state, CellFace *first) {
    const real position[3] = {state.position.x, state.position.y, state.position.z},
               velocity[3] = {state.twist.linear.x, state.twist.linear.y, state.twist.linear.z};
    real soonest = INFINITY;
    int axis = 0;
    for (int i = 0; i < 3; i++) {
        const CellFace face = {(int8_t)i, (int8_t)(2 * (velocity[i] > 0) - 1)};
        const real time =
            velocity[i] != 0 ? (cell_list_face(cells, cell, face) - position[i]) / velocity[i] : INFINITY;
        axis = time < soonest ? i : axis;
        soonest = smaller(time, soonest);
    }
    *first = (CellFace){(int8_t)axis, (int8_t)(2 * (velocity[axis] > 0) - 1)};
    return larger(soonest, 0);
}

static void find_crossing(System *system, uint32_t ball, Kinematics state) {
    BallRecord *record = &system->records[ball];
    record->crossing =
        system->now + (record->path == PATH_FREE_FALL && vec3_is_zero(system->shot->world.gravity)
                           ? time_to_leave_on_line(&system->cells, record->cell, state, &record->face)
                           : time_to_leave_on_curve(system, ball, &record->face));
}

void pair_search_predict(System *system, uint32_t ball) {
    BallRecord *record = &system->records[ball];
    record->hit.time = record->crossing = INFINITY;
    record->hit_may_tie = false;
    if (system->reach == 0 || record->path == PATH_NONE)
        return;
    const Kinematics state = system_state(system, ball, system->now);
    find_hit(system, ball, state, cell_list_around(&system->cells, record->cell));
    find_crossing(system, ball, state);
}

void pair_search_after_crossing(System *system, uint32_t ball) {
    const BallRecord *record = &system->records[ball];
    const Kinematics state = system_state(system, ball, system->now);
    find_hit(system, ball, state, cell_list_beyond(&system->cells, record->cell, record->face));
    find_crossing(system, ball, state);
}

real pair_search_time_to_stray(const System *system, uint32_t ball, Vec3 centre, real reach) {
    Trajectory path;
    system_path_ahead(system, ball, &path);
    if (vec3_largest(vec3_sub(path.c[0], centre)) >= reach)
        return 0;
    real soonest = INFINITY;
    for (int i = 0; i < 6; i++) {
        const CellFace face = face_by_number(i);
        soonest = smaller(soonest,
                          time_to_face(&path, face, vec3_get(centre, face.axis) + face.direction * reach, 0));
    }
    return soonest;
}

static Nearby nearby_of(const System *system, uint32_t ball, Vec3 velocity, uint32_t other, Vec3 offset,
                        Vec3 other_velocity) {
    const Particle *a = &system->particles[ball], *b = &system->particles[other];
    return (Nearby){other, offset, other_velocity, vec3_length(offset) - (a->radius + b->radius),
                    gap_tolerance(system, a, b, vec3_sub(velocity, other_velocity))};
}

// Any other pair that closed now would be due for one of its balls, or would have tied in a search.
bool pair_search_is_lone(const System *system, uint32_t ball, Kinematics state, Nearby *partner) {
    const BallRecord *record = &system->records[ball];
    const uint32_t other = record->hit.partner;
    const Kinematics far = system_state(system, other, system->now);
    Vec3 offset = vec3_sub(state.position, far.position);
    if (vec3_largest(offset) > system->reach)
        offset = period_wrap(system->period, offset);
    *partner = nearby_of(system, ball, state.twist.linear, other, offset, far.twist.linear);
    const real closing = vec3_dot(offset, vec3_sub(far.twist.linear, state.twist.linear)) / system->reach;
    return !record->hit_may_tie && !system->records[other].hit_may_tie && closing > 0 &&
           fabs(partner->gap) <= partner->tolerance &&
           calendar_next(&system->calendar).time - system->now >
               tie_window(system, &system->particles[ball], 0, closing);
}

bool pair_search_nearby(const System *system, uint32_t ball, Vec3 position, real margin, uint32_t partner,
                        Nearbys *found) {
    const Particle *own = &system->particles[ball];
    const Vec3 velocity = system_state(system, ball, system->now).twist.linear;
    const size_t count = cell_list_around(&system->cells, system->records[ball].cell);
    found->count = 0;
    for (const Neighbour *other = system->cells.found; other < system->cells.found + count; other++) {
        const Particle *particle = &system->particles[other->ball];
        const Kinematics state = system_state(system, other->ball, system->now);
        const Vec3 offset = vec3_sub(vec3_sub(position, system->cells.shifts[other->image]), state.position);
        const real touch = own->radius + particle->radius, near = REACH_DIAMETERS * touch + margin;
        if (vec3_dot(offset, offset) > near * near || other->ball == ball || touch == 0)
            continue;
        const Nearby nearby = nearby_of(system, ball, velocity, other->ball, offset, state.twist.linear);
        if ((nearby.gap <= margin + TOUCH_TOLERANCES * nearby.tolerance || other->ball == partner) &&
            !ARRAY_PUSH(*found, nearby))
            return false;
    }
    return true;
}
