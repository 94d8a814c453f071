#include "run/balls/pair_search.h"

#include "collide/time_of_impact.h"
#include "scene/period.h"

// The cell list.

// More cells would be mostly empty, and cost more to cross than they save.
#define CELLS_PER_BALL 2.0

// Up to a limit there may be more, since some hundreds of balls often lie in heaps, with much room between
// them.
#define SPARSE_CELLS_PER_BALL 16.0
#define SPARSE_CELLS_MAX 4096.0

// For so few balls it is quickest to try all pairs.
enum { FEW_BALLS = 16 };

// The steps in which the cells widen until there are few enough.
#define WIDENING 1.02

static real cells_across(real extent, real width) {
    return extent > width ? floor(extent / width) : 1;
}

static real choose_width(Vec3 extent, real reach, size_t balls) {
    const real most = balls <= FEW_BALLS
                          ? 1
                          : larger(CELLS_PER_BALL * (real)balls,
                                   smaller(SPARSE_CELLS_PER_BALL * (real)balls, SPARSE_CELLS_MAX));
    real width = larger(larger(reach, 1 / RANGE_MAX), vec3_largest(extent) / most);
    while (cells_across(extent.x, width) * cells_across(extent.y, width) * cells_across(extent.z, width) >
           most)
        width *= WIDENING;
    return width;
}

// Beyond either end of an axis lies the cell at its other end, in the next image. If the axis does not
// repeat, it is a spare layer of cells after the last, which stays empty.
static CellTerm *make_terms(int32_t count, bool repeats, size_t cell_stride, int32_t image_stride) {
    CellTerm *terms = memory_new((size_t)count + 2, sizeof *terms);
    for (int32_t i = -1; i <= count; i++) {
        const int32_t wrap = (i == count) - (i < 0), cell = wrap == 0 || repeats ? i - wrap * count : count;
        terms[i + 1] =
            (CellTerm){(uint32_t)cell * (uint32_t)cell_stride, (uint32_t)((wrap + 1) * image_stride)};
    }
    return terms;
}

void cell_list_open(CellList *list, Aabb box, Vec3 period, real reach, size_t balls, bool lists_all) {
    *list = (CellList){.reach = reach};
    Vec3 extent = vec3_sub(box.max, box.min);
    for (int axis = 0; axis < 3; axis++) {
        list->period[axis] = vec3_get(period, axis);
        list->origin[axis] = list->period[axis] > 0 ? -list->period[axis] / 2 : vec3_get(box.min, axis);
        extent = list->period[axis] > 0 ? vec3_with(extent, axis, list->period[axis]) : extent;
    }
    const real width = choose_width(extent, reach, balls);
    size_t cells = 1, images = 1;
    for (int axis = 0, image_stride = 9; axis < 3; axis++, image_stride /= 3) {
        list->count[axis] = (int32_t)cells_across(vec3_get(extent, axis), width);
        list->width[axis] = vec3_get(extent, axis) / (real)list->count[axis];
        list->terms[axis] = make_terms(list->count[axis], list->period[axis] > 0, cells, image_stride);
        cells *= (size_t)list->count[axis] + 1;
        images *= list->period[axis] > 0 && (list->count[axis] < 3 || lists_all) ? 3 : 1;
    }
    for (int image = 0; image < CELLS_AROUND; image++) {
        const int x = image / 9 - 1, y = image / 3 % 3 - 1, z = image % 3 - 1;
        list->shifts[image] = vec3_times(period, (Vec3){x, y, z});
        if (vec3_zeros(list->shifts[image]) == vec3_zeros((Vec3){x, y, z}))
            list->images[list->image_count++] = (uint32_t)image;
    }
    list->head = memory_resize(NULL, cells, sizeof *list->head);
    list->next = memory_resize(NULL, balls, sizeof *list->next);
    list->found = memory_resize(NULL, images * balls + 1, sizeof *list->found);
    memset(list->head, 0xff, cells * sizeof *list->head); // NO_BALL
}

CellPlace cell_list_place(const CellList *list, Vec3 point) {
    CellPlace place = {{0}};
    for (int axis = 0; axis < 3; axis++)
        if (list->count[axis] > 1) {
            const real cells = (vec3_get(point, axis) - list->origin[axis]) / list->width[axis];
            place.along[axis] = (int32_t)larger(0, smaller(cells, (real)(list->count[axis] - 1)));
        }
    return place;
}

static inline const CellTerm *term_of(const CellList *list, CellPlace place, int axis) {
    return &list->terms[axis][place.along[axis] + 1];
}

static uint32_t *head_of(const CellList *list, CellPlace place) {
    return &list->head[term_of(list, place, 0)->cell + term_of(list, place, 1)->cell +
                       term_of(list, place, 2)->cell];
}

void cell_list_insert(CellList *list, CellPlace place, uint32_t ball) {
    uint32_t *head = head_of(list, place);
    list->next[ball] = *head;
    *head = ball;
}

static void cell_list_remove(CellList *list, CellPlace place, uint32_t ball) {
    uint32_t *link = head_of(list, place);
    while (*link != ball)
        link = &list->next[*link];
    *link = list->next[ball];
}

// Whether a cell is empty cannot be predicted, so each entry is written and then kept or not, with no branch.
static inline size_t add_if_any(Neighbour *found, size_t count, uint32_t ball, uint32_t image) {
    found[count] = (Neighbour){ball, image};
    return count + (ball != NO_BALL);
}

// Lists the balls in a block of cells, which reaches one cell each way from b, and `a_reach` and `c_reach`
// from a and c. After the first ball of each cell come the second ones, and so on.
IN_LINE static inline size_t gather(const CellList *list, const CellTerm *a, int a_reach, const CellTerm *b,
                                    const CellTerm *c, int c_reach) {
    Neighbour *restrict const found = list->found;
    const uint32_t *const head = list->head, *const next = list->next;
    size_t count = 0;
    UNROLLED
    for (int row = 0; row < 3 * (2 * a_reach + 1); row++) {
        const CellTerm first = a[row / 3 - a_reach], second = b[row % 3 - 1];
        const uint32_t *const heads = head + first.cell + second.cell;
        UNROLLED
        for (int k = -c_reach; k <= c_reach; k++)
            count = add_if_any(found, count, heads[c[k].cell], first.image + second.image + c[k].image);
    }
    for (size_t i = 0; i < count; i++)
        count = add_if_any(found, count, next[found[i].ball], found[i].image);
    return count;
}

size_t cell_list_around(const CellList *list, CellPlace place) {
    const CellTerm *x = term_of(list, place, 0), *y = term_of(list, place, 1), *z = term_of(list, place, 2);
    const bool is_flat = list->count[2] == 1 && list->period[2] == 0;
    return is_flat ? gather(list, x, 1, y, z, 0) : gather(list, x, 1, y, z, 1);
}

// As cell_list_around, for only those cells that lie beyond a face.
static size_t cell_list_beyond(const CellList *list, CellPlace place, CellFace face) {
    return gather(list, term_of(list, place, face.axis) + face.direction, 0,
                  term_of(list, place, (face.axis + 1) % 3), term_of(list, place, (face.axis + 2) % 3), 1);
}

// Filing the balls.

// The quartiles of the positions are taken from so many balls.
enum { SAMPLES_MAX = 256 };

// Tukey's fences: a ball this many interquartile ranges outside the quartiles has strayed from the rest.
#define FENCE 1.5

// The smallest balls that get cells of their own size are so many halvings below the largest.
enum { OCTAVES = 24 };

// A large ball costs as much as so many neighbours, since its own searches try all balls. Fewer than
// FEW_NEIGHBOURS cost no less.
#define LARGE_BALL_COST 2
#define FEW_NEIGHBOURS 16

static int by_size(const void *a, const void *b) {
    return COMPARE(*(const real *)a, *(const real *)b);
}

// The box around the balls, but for any that have strayed: they would make the cells wide for all.
static Aabb box_of_most(const System *system) {
    real samples[3][SAMPLES_MAX];
    size_t count = 0, present = 0;
    Aabb box = AABB_EMPTY;
    for (uint32_t i = 0; i < system->count; i++) {
        if (system->records[i].path == PATH_NONE)
            continue;
        const Vec3 position = system_state(system, i, system->now).position;
        box = aabb_including(box, position);
        if (present++ % (system->count / SAMPLES_MAX + 1) != 0)
            continue;
        for (int axis = 0; axis < 3; axis++)
            samples[axis][count] = vec3_get(position, axis);
        count++;
    }
    for (int axis = 0; count > 0 && axis < 3; axis++) {
        qsort(samples[axis], count, sizeof(real), by_size);
        const real low = samples[axis][count / 4], high = samples[axis][3 * count / 4],
                   fence = FENCE * (high - low);
        box.min = vec3_with(box.min, axis, larger(vec3_get(box.min, axis), low - fence));
        box.max = vec3_with(box.max, axis, smaller(vec3_get(box.max, axis), high + fence));
    }
    return count > 0 ? box : (Aabb){VEC3_ZERO, VEC3_ZERO};
}

// A few large balls would make the cells wide for all. So the balls are split at the octave of radius that
// leaves each the fewest neighbours, in cells that are so many radii wide.
static void choose_large_balls(System *system, Aabb box, real reach_radii) {
    const real largest = system->reach / (2 * REACH_DIAMETERS);
    real counts[OCTAVES + 1] = {0}, radii[OCTAVES + 1] = {0}, larger_ones = 0, fewest = INFINITY;
    for (uint32_t i = 0; i < system->count; i++) {
        const real radius = system->particles[i].radius;
        const int octave =
            radius > ldexp(largest, -OCTAVES) ? -ilogb(smaller(radius / largest, REAL(0.75))) - 1 : OCTAVES;
        counts[octave]++, radii[octave] = larger(radii[octave], radius);
    }
    for (int octave = 0; octave <= OCTAVES; larger_ones += counts[octave++]) {
        real share = 1, images = 1;
        for (int axis = 0; axis < 3; axis++) {
            const real extent = vec3_get(box.max, axis) - vec3_get(box.min, axis),
                       around = 3 * reach_radii * radii[octave];
            share *= around < extent ? around / extent : 1;
            images *= vec3_get(system->period, axis) > 0 ? 3 : 1;
        }
        const real neighbours =
            LARGE_BALL_COST * images * larger_ones + larger(share * (real)system->count, FEW_NEIGHBOURS);
        if (counts[octave] > 0 && neighbours < fewest)
            fewest = neighbours, system->small_radius = radii[octave];
    }
    system->large.count = 0;
    for (uint32_t i = 0; i < system->count; i++)
        if (system->particles[i].radius > system->small_radius)
            ARRAY_PUSH(system->large, i);
}

static void move_to_image(System *system, uint32_t ball, int axis, int32_t periods) {
    Particle *particle = &system->particles[ball];
    particle->position =
        vec3_madd(particle->position, vec3_axis(axis), -(real)periods * vec3_get(system->period, axis));
    system->records[ball].image[axis] += periods;
}

void pair_search_file_balls(System *system) {
    const real reach_radii = 2 * (system->has_islands ? ISLAND_REACH_DIAMETERS : REACH_DIAMETERS);
    const Aabb box = box_of_most(system);
    choose_large_balls(system, box, reach_radii);
    cell_list_close(&system->cells);
    cell_list_open(&system->cells, box, system->period,
                   system->reach > 0 ? reach_radii * system->small_radius : INFINITY, system->count,
                   system->large.count > 0);
    for (uint32_t i = 0; system->reach > 0 && i < system->count; i++) {
        BallRecord *record = &system->records[i];
        if (record->path == PATH_NONE)
            continue;
        const Vec3 position = system_state(system, i, system->now).position;
        for (int axis = 0; axis < 3; axis++)
            if (vec3_get(system->period, axis) > 0)
                move_to_image(system, i, axis,
                              (int32_t)round(vec3_get(position, axis) / vec3_get(system->period, axis)));
        record->cell = cell_list_place(&system->cells, period_wrap(system->period, position));
        cell_list_insert(&system->cells, record->cell, i);
    }
}

void pair_search_unfile(System *system, uint32_t ball) {
    if (system->reach > 0)
        cell_list_remove(&system->cells, system->records[ball].cell, ball);
}

// Amends the `count` neighbours that the cells have just given: every image of a large ball is a neighbour of
// every ball. Returns the new count.
static size_t add_large(const System *system, uint32_t ball, size_t count) {
    const bool is_large = system->particles[ball].radius > system->small_radius;
    Neighbour *const found = system->cells.found;
    size_t kept = 0;
    for (size_t i = 0; !is_large && i < count; i++)
        if (system->particles[found[i].ball].radius <= system->small_radius)
            found[kept++] = found[i];
    for (uint32_t i = 0; i < (is_large ? system->count : system->large.count); i++) {
        const uint32_t other = is_large ? i : system->large.items[i];
        for (int image = 0; system->records[other].path != PATH_NONE && image < system->cells.image_count;
             image++)
            found[kept++] = (Neighbour){other, system->cells.images[image]};
    }
    return kept;
}

size_t pair_search_neighbours(const System *system, uint32_t ball) {
    const size_t count = cell_list_around(&system->cells, system->records[ball].cell);
    return system->large.count > 0 ? add_large(system, ball, count) : count;
}

// When a ball leaves its cell.

// As a share of a cell's width: a ball that leaves by less has only touched the face.
#define EXIT_DEPTH 0x1p-30

// The coordinate of a face, which is infinite if there is no cell beyond.
static inline real face_coordinate(const CellList *list, CellPlace place, CellFace face) {
    const int32_t edge = place.along[face.axis] + (face.direction > 0);
    if (list->period[face.axis] == 0 && (edge == 0 || edge == list->count[face.axis]))
        return (real)face.direction * INFINITY;
    return list->origin[face.axis] + (real)edge * list->width[face.axis];
}

// When the path first goes more than this deep behind a plane.
static real time_to_plane(const Trajectory *path, Vec3 origin, Vec3 normal, real depth) {
    Poly height;
    trajectory_above_plane(path, origin, normal, &height);
    return poly_first_dip(&height, depth, path->end).begin * path->unit;
}

static real time_to_leave_on_curve(const System *system, uint32_t ball, CellFace *first) {
    const CellList *cells = &system->cells;
    Trajectory path;
    system_path_ahead(system, ball, &path);
    const Vec3 travel = trajectory_displacement_bound(&path, smaller(path.end, RANGE_MAX));
    real soonest = INFINITY;
    for (int i = 0; i < 6; i++) {
        const CellFace face = {(int8_t)(i / 2), i % 2 ? 1 : -1};
        const real coordinate = face_coordinate(cells, system->records[ball].cell, face);
        if (isinf(coordinate) ||
            face.direction * (coordinate - vec3_get(path.c[0], face.axis)) > vec3_get(travel, face.axis))
            continue;
        const Vec3 axis = vec3_axis(face.axis);
        const real time =
            time_to_plane(&path, vec3_scale(axis, coordinate), vec3_scale(axis, -face.direction),
                          EXIT_DEPTH * cells->width[face.axis]);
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
            velocity[i] != 0 ? (face_coordinate(cells, cell, face) - position[i]) / velocity[i] : INFINITY;
        axis = time < soonest ? i : axis;
        soonest = smaller(time, soonest);
    }
    *first = (CellFace){(int8_t)axis, (int8_t)(2 * (velocity[axis] > 0) - 1)};
    return larger(soonest, 0);
}

// When a ball hits a neighbour.

// More neighbours than cells of the right size would hold.
enum { CROWDED_2D = 24, CROWDED_3D = 72 };

// The bits of a uint64_t.
enum { MARKS = 64 };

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

// For the offset x and the relative velocity v, |x + v t| = r1 + r2 = R at
//
//     t = (x.x - R^2) / (-x.v + sqrt(D)),    D = v.v R^2 - |x cross v|^2
//
// in which nothing cancels. As with a surface, a hit must go on to penetrate by more than the tolerance.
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

// Most neighbours miss, and a branch on that would be mispredicted. So a bit is set for each that may be hit.
IN_LINE static inline uint64_t mark_approaching(const Search *search, const Neighbour *found, size_t count,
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
        uint64_t marks = vec3_is_zero(search->gravity) ? mark_approaching(search, found, batch, false)
                                                       : mark_approaching(search, found, batch, true);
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

// After this s an endless parabola is outside the sphere for good: |c2| s^2 > |c1| s + |c0| + touch.
static real horizon_of(const Trajectory *path, real touch) {
    if (path->degree > 2)
        return path->end;
    const real bend = vec3_length(path->c[2]);
    return smaller(path->end,
                   vec3_length(path->c[1]) / bend + sqrt((vec3_length(path->c[0]) + touch) / bend));
}

// For a relative path that is no line. It cannot reach the sphere before it has passed the nearest tangent
// plane, which is much quicker to tell. Two balls that touch and are pressed together meet at once, though
// not closing yet.
static void try_curve(Search *search, uint32_t other, const Trajectory *path) {
    const Particle *a = &search->system->particles[search->ball], *b = &search->system->particles[other];
    const real touch = a->radius + b->radius, distance = vec3_length(path->c[0]);
    const Vec3 velocity = vec3_divide(path->c[1], path->unit), normal = vec3_divide(path->c[0], distance);
    if ((distance > touch ? time_to_plane(path, vec3_scale(normal, touch), normal, 0) : 0) >= search->soonest)
        return;
    const Feature sphere = {FEATURE_SPHERE, RANK_VERTEX, .radius = 0};
    const ToiQuery query = {path, touch, gap_tolerance(search->system, a, b, velocity),
                            search->soonest / path->unit, .horizon = horizon_of(path, touch)};
    TimeOfImpact impact;
    if (!time_of_impact(&sphere, &query, &impact))
        return;
    const real time = impact.penetrating ? 0 : impact.s * path->unit;
    if (time < search->soonest)
        search->soonest = time, search->partner = other;
}

// An island keeps its own balls apart, but a careful step leaves the pairs that are open to this search. In a
// periodic scene, a pair may be closed on one side and open on the other.
static bool is_kept_apart(const System *system, uint32_t ball, Neighbour neighbour) {
    const uint32_t other = neighbour.ball;
    if (!system_share_island(system, ball, other) || system->records[ball].member->kind != STEP_CAREFUL)
        return system_share_island(system, ball, other);
    const Member *member = system->records[ball < other ? ball : other].member;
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
    Trajectory own, path;
    system_path_ahead(system, search->ball, &own);
    for (const Neighbour *other = found; other < found + count; other++) {
        if (other->ball == search->ball || touching_distance(system, search->ball, other->ball) == 0)
            continue;
        relative_path(&own, system, *other, &path);
        if (path.degree == 1)
            try_line(search, other->ball, path.c[0], vec3_divide(path.c[1], path.unit));
        else if (path.degree > 1)
            try_curve(search, other->ball, &path);
    }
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

// Lowers the ball's hit to the soonest on the neighbours that were just found, and sets its exit from its
// cell.
static void find_events(System *system, uint32_t ball, size_t count) {
    BallRecord *record = &system->records[ball];
    Neighbour *found = system->cells.found;
    const Kinematics state = system_state(system, ball, system->now);
    const Vec3 gravity = system->shot->world.gravity;
    Search search = {system,
                     ball,
                     system->now,
                     gravity,
                     state.position,
                     state.twist.linear,
                     .soonest = record->hit.time - system->now,
                     NO_BALL,
                     record->hit_may_tie};
    for (size_t i = 0; i < count; i++)
        cpu_prefetch(&system->particles[found[i].ball]);
    for (size_t i = count; record->path == PATH_STEP && i-- > 0;)
        if (is_kept_apart(system, ball, found[i]))
            found[i] = found[--count];
    const size_t falling = partition_by_path(system, ball, found, count);
    search_free_fall(&search, found, falling);
    if (falling < count)
        search_curves(&search, found + falling, count - falling);
    if (search.partner != NO_BALL)
        record->hit = (PairEvent){system->now + search.soonest, search.partner,
                                  system->records[search.partner].version};
    record->hit_may_tie = search.may_tie || falling < count;
    system->crowding += count > (system->cells.count[2] > 1 ? CROWDED_3D : CROWDED_2D) ? count : 0;
    record->cell_exit =
        system->now + (record->path == PATH_FREE_FALL && vec3_is_zero(gravity)
                           ? time_to_leave_on_line(&system->cells, record->cell, state, &record->face)
                           : time_to_leave_on_curve(system, ball, &record->face));
}

void pair_search_predict(System *system, uint32_t ball) {
    BallRecord *record = &system->records[ball];
    record->hit.time = record->cell_exit = INFINITY;
    record->hit_may_tie = false;
    if (system->reach > 0 && record->path != PATH_NONE)
        find_events(system, ball, pair_search_neighbours(system, ball));
}

void pair_search_change_cell(System *system, uint32_t ball) {
    CellList *cells = &system->cells;
    BallRecord *record = &system->records[ball];
    const CellFace face = record->face;
    const int32_t across = cells->count[face.axis], next = record->cell.along[face.axis] + face.direction;
    const bool wraps = next < 0 || next == across;
    cell_list_remove(cells, record->cell, ball);
    record->cell.along[face.axis] = wraps ? next - face.direction * across : next;
    cell_list_insert(cells, record->cell, ball);
    if (wraps)
        move_to_image(system, ball, face.axis, face.direction);
    const size_t count = cell_list_beyond(cells, record->cell, face);
    find_events(system, ball, system->large.count > 0 ? add_large(system, ball, count) : count);
}

// Along a periodic axis on which the two move apart, they pass each other again and again, so it is left out.
static bool never_meet(const System *system, const Trajectory *own, uint32_t other, real touch) {
    Trajectory path;
    relative_path(own, system, (Neighbour){other, OWN_IMAGE}, &path);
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
                !never_meet(system, &own, other, touching_distance(system, ball, other)))
                return false;
    }
    return true;
}
