#include "picture/motion/tour.h"

#include "math/angle.h"
#include "picture/surfaces/placement.h"
#include "scene/period.h"

// Its multiples, modulo 1, are evenly spread and keep step with no period.
#define GOLDEN_SHARE 0.6180339887498949

// In seconds. With the counts below, a shake is held from about 22 Hz, where a screen of 60 Hz has fewer than
// three frames for a cycle.
#define WINDOW_MIN 0.1

// In degrees a second: 45 for each frame of such a screen, beyond which a square seems to turn backwards.
#define SPIN_MAX 2700

// A browser may keep its numbers as floats.
#define VALUE_MAX 1e24

// Of a window. In less than this, the envelope is not asked, for it may be far too wide.
#define PULSE_MIN 0.1

enum {
    // Reversals in a window. The gap keeps a shake at the limit from being held and shown by turns.
    SHAKE_BEGINS = 5,
    SHAKE_LASTS = 3,
    SHAKE_SAMPLES = 32,
    CHORD_PROBES = 4,
    HALVINGS_MAX = 10, // of a window
    UNJOINED_EACH = 4, // keyframes for each that may be kept, before the search gives up
    ERROR_DOUBLINGS = 3,
    CHANNELS = 4, // the shift's three, and the turn
};

enum { ARC_CHORDS = 4 }; // of a quarter circle: they stray by 2% of the radius

enum { PIECE_CHORDS = 2 }; // of a piece of a curve: they stray by 1% of its radius of curvature
enum { MERIDIANS = 8 };    // of a revolved one: those in which the directions lie

enum {
    KEYFRAMES_MAX = 80000,      // in all: two megabytes of animation
    KEYFRAMES_EACH_MAX = 20000, // enough for a few minutes of a small shake at 10 Hz
    SPREAD_SAMPLES_MAX = 256,   // beside those at the keyframes
};

// A view makes room for a whole tour that stays within this many of its own sizes, as for a fixed plane.
// Any other surface runs out of it.
#define TOUR_REACH 2

// Keyframes. The run is cut into windows. A span of them is halved until it is a chord, and so is a single
// one unless the surface turns back in it too often. Chords that are too short are then joined.

typedef struct {
    const Tour *tour;
    Keyframes *keyframes;
    real error; // how far a point may stray
    size_t windows, room;
    real degrees; // the true ones at the last keyframe
    real spun;    // since the turn has been held
    bool shaking, ended;
} Search;

static bool is_drawable(Keyframe key) {
    return fabs(key.shift.x) + fabs(key.shift.y) + fabs(key.shift.z) + fabs(key.degrees) < VALUE_MAX;
}

// It may have no value, or one too large to draw.
static Keyframe keyframe_at(const Tour *tour, real time) {
    return (Keyframe){time, movement_shift(tour->movement, time), coefficient_at(tour->movement->turn, time)};
}

Keyframe keyframe_between(Keyframe from, Keyframe to, real time) {
    const real share = to.time > from.time ? (time - from.time) / (to.time - from.time) : 1;
    return (Keyframe){time, vec3_madd(from.shift, vec3_sub(to.shift, from.shift), share),
                      from.degrees + (to.degrees - from.degrees) * share};
}

static real gap(Keyframe a, Keyframe b, real arm) {
    return vec3_distance(a.shift, b.shift) + arm * RADIANS_PER_DEGREE * fabs(a.degrees - b.degrees);
}

static real window_length(const Search *search) {
    return search->tour->until / (real)search->windows;
}

static bool is_over(const Search *search) {
    return search->ended || search->keyframes->list.count > search->room;
}

static Keyframe last_key(const Search *search) {
    return search->keyframes->list.items[search->keyframes->list.count - 1];
}

static void add(Search *search, Keyframe key) {
    Keyframe last = last_key(search);
    search->ended |= !is_drawable(key);
    if (search->ended || key.time <= last.time)
        return;
    const real turn = fabs(key.degrees - search->degrees), degrees = key.degrees;
    const bool is_fast = turn > SPIN_MAX * (key.time - last.time);
    search->spun = is_fast ? search->spun + turn : 0;
    search->keyframes->blurred |= search->spun > 360;
    if (is_fast) {
        key.degrees = last.degrees;
    } else if (last.degrees != search->degrees) {
        last.degrees = search->degrees;
        ARRAY_PUSH(search->keyframes->list, last);
    }
    search->degrees = degrees;
    ARRAY_PUSH(search->keyframes->list, key);
}

// How far the envelope reaches beyond the two poses.
static real overshoot(Envelope envelope, Keyframe from, Keyframe to, real arm) {
    const Vec3 shifts = vec3_sub(vec3_sub(envelope.shifts.max, envelope.shifts.min),
                                 vec3_abs(vec3_sub(to.shift, from.shift)));
    const real degrees = envelope.degrees.end - envelope.degrees.begin - fabs(to.degrees - from.degrees);
    return vec3_length(shifts) + arm * RADIANS_PER_DEGREE * degrees;
}

// False if the surface is out of view at all these shifts, however it is turned.
static bool is_seen(const Tour *tour, Aabb shifts) {
    const Aabb box = tour->stage->box;
    Vec3 normal = tour_fixed_normal(tour->surface);
    if (vec3_is_zero(normal))
        return geometry_repeats(tour->stage->geometry) || !isfinite(aabb_extent(shifts)) ||
               aabb_overlaps(tour_swept(tour, shifts), box);
    Pose middle = surface_pose(tour->surface, 0);
    middle.shift = aabb_centre(shifts);
    const real height = tour_height(tour, &middle, aabb_centre(box), &normal);
    const Vec3 sides = vec3_add(vec3_sub(box.max, box.min), vec3_sub(shifts.max, shifts.min));
    return !(fabs(height) > vec3_dot_terms(normal, sides) / 2 + tour->stage->error);
}

// The envelope finds a brief pulse, and the probes a bend. Out of view, anything will do.
static bool is_chord(const Search *search, Keyframe from, Keyframe to) {
    const real length = to.time - from.time, windows = length / window_length(search);
    const bool is_held = windows < 2 && fabs(to.degrees - from.degrees) > SPIN_MAX * length;
    const real arm = is_held ? 0 : search->tour->radius;
    if (!is_drawable(from) || !is_drawable(to))
        return false;
    const Envelope envelope = movement_envelope(search->tour->movement, (Interval){from.time, to.time});
    if (envelope.is_known && !is_seen(search->tour, envelope.shifts))
        return true;
    if (windows > PULSE_MIN && !(envelope.is_known && overshoot(envelope, from, to, arm) <= search->error))
        return false;
    for (int i = 1; i <= CHORD_PROBES; i++) {
        const real time = from.time + length * fmod(i * GOLDEN_SHARE, 1);
        if (!(gap(keyframe_at(search->tour, time), keyframe_between(from, to, time), arm) <= search->error))
            return false;
    }
    return true;
}

// The most that any channel makes by more than the error. The samples are uneven, so that they seem random
// in a shake that is too fast for them, and never slow.
static int count_reversals(const Search *search, real begin, real end) {
    real extreme[CHANNELS] = {0}, sense[CHANNELS] = {0};
    int reversals[CHANNELS] = {0}, most = 0;
    for (int i = 0; i < SHAKE_SAMPLES; i++) {
        const Keyframe key = keyframe_at(
            search->tour, begin + (end - begin) * (i + fmod(i * i * GOLDEN_SHARE, 1)) / (real)SHAKE_SAMPLES);
        for (int k = 0; k < CHANNELS; k++) {
            const real value =
                k < 3 ? vec3_get(key.shift, k) : search->tour->radius * RADIANS_PER_DEGREE * key.degrees;
            const real change = value - extreme[k];
            if (i > 0 && !(sense[k] * change > 0 || fabs(change) > search->error / 2))
                continue;
            reversals[k] += sense[k] * change < 0;
            most = reversals[k] > most ? reversals[k] : most;
            extreme[k] = value;
            sense[k] = i > 0 ? copysign(1, change) : 0;
        }
    }
    return most;
}

static void hold_shake(Search *search, real begin, real end) {
    const Envelope envelope = movement_envelope(search->tour->movement, (Interval){begin, end});
    Keyframe key = last_key(search);
    if (envelope.is_known)
        key =
            (Keyframe){0, aabb_centre(envelope.shifts), (envelope.degrees.begin + envelope.degrees.end) / 2};
    key.time = (begin + end) / 2;
    search->keyframes->blurred = true;
    add(search, key);
}

static void follow_window(Search *search, Keyframe from, Keyframe to, int halvings) {
    if (is_over(search))
        return;
    if (halvings == HALVINGS_MAX || is_chord(search, from, to)) {
        add(search, from);
        add(search, to);
        return;
    }
    const Keyframe middle = keyframe_at(search->tour, (from.time + to.time) / 2);
    follow_window(search, from, middle, halvings + 1);
    follow_window(search, middle, to, halvings + 1);
}

static void follow_windows(Search *search, size_t first, size_t end) {
    if (is_over(search))
        return;
    const real until = search->tour->until, windows = (real)search->windows;
    const Keyframe from = keyframe_at(search->tour, until * ((real)first / windows)),
                   to = keyframe_at(search->tour, until * ((real)end / windows));
    const bool is_even = is_chord(search, from, to);
    if (!is_even && end - first > 1) {
        follow_windows(search, first, (first + end) / 2);
        follow_windows(search, (first + end) / 2, end);
        return;
    }
    search->shaking = !is_even && count_reversals(search, from.time, to.time) >=
                                      (search->shaking ? SHAKE_LASTS : SHAKE_BEGINS);
    if (search->shaking)
        hold_shake(search, from.time, to.time);
    else
        follow_window(search, from, to, 0);
}

static bool can_join(const Search *search, const Keyframe *first, const Keyframe *last) {
    for (const Keyframe *key = first + 1; key < last; key++)
        if (gap(*key, keyframe_between(*first, *last, key->time), search->tour->radius) > search->error)
            return false;
    return true;
}

// Each chord is found by doubling, and then by halving.
static void join(const Search *search) {
    Keyframes *keyframes = search->keyframes;
    Keyframe *keys = keyframes->list.items;
    const size_t count = keyframes->list.count;
    size_t kept = 0;
    for (size_t from = 0, to; from + 1 < count; from = to) {
        size_t step = 1;
        for (to = from + 1; to + step < count && can_join(search, &keys[from], &keys[to + step]); step *= 2)
            to += step;
        while ((step /= 2) > 0)
            if (to + step < count && can_join(search, &keys[from], &keys[to + step]))
                to += step;
        keys[++kept] = keys[to];
    }
    keyframes->list.count = kept + 1;
}

// Half of the error goes in finding chords, and half in joining them. To keep to `most`, the error grows, and
// then slower and slower shakes are left out. A turn of one radian counts as the length of the radius.
static void find_keyframes(Tour *tour, size_t most) {
    Keyframes *keyframes = &tour->keyframes;
    const bool can_start = is_drawable(keyframe_at(tour, 0));
    const Keyframe start = can_start ? keyframe_at(tour, 0) : (Keyframe){0};
    ARRAY_PUSH(keyframes->list, start);
    size_t windows = (size_t)larger(1, smaller(round(tour->until / WINDOW_MIN), (real)most));
    real error = tour->stage->error / 2;
    for (int tries = 0; can_start && tour->until > 0; tries++) {
        const bool is_last = windows == 1 && tries >= ERROR_DOUBLINGS;
        Search search = {tour,
                         keyframes,
                         error,
                         windows,
                         is_last ? SIZE_MAX : UNJOINED_EACH * most,
                         .degrees = start.degrees};
        keyframes->list.count = 1, keyframes->blurred = false;
        follow_windows(&search, 0, windows);
        const bool is_whole = keyframes->list.count <= search.room;
        join(&search);
        if (is_last || (is_whole && keyframes->list.count <= most))
            return;
        if (tries < ERROR_DOUBLINGS)
            error *= 2;
        else
            windows /= 2;
    }
}

typedef struct {
    Vec3 directions[HULL_DIRECTIONS];
    real reach[HULL_DIRECTIONS];
    HullBall furthest[HULL_DIRECTIONS];
} Support;

static void offer(Support *support, Vec3 centre, real radius) {
    for (int i = 0; i < HULL_DIRECTIONS; i++) {
        const real reach = vec3_dot(support->directions[i], centre) + radius;
        if (reach > support->reach[i])
            support->reach[i] = reach, support->furthest[i] = (HullBall){centre, radius};
    }
}

static void offer_piece(Support *support, const CurvePiece *piece, bool revolved) {
    for (int i = 0; i <= PIECE_CHORDS; i++) {
        const real u = piece->span.begin + (piece->span.end - piece->span.begin) * i / (real)PIECE_CHORDS;
        const Vec3 point = vec3_add(piece->anchor, shape_point(&piece->shape, u).position);
        for (int meridian = 0; meridian < (revolved ? MERIDIANS : 1); meridian++) {
            const Vec3 out = vec3_scale(angle_direction((real)360 * meridian / (real)MERIDIANS), point.x);
            offer(support, (Vec3){out.x, point.y, out.y}, 0);
        }
    }
}

static void offer_primitive(Support *support, const Primitive *primitive) {
    switch (primitive->kind) {
    case PRIMITIVE_PLANE:
        break;
    case PRIMITIVE_LINE_SEGMENT:
    case PRIMITIVE_TRIANGLE:
        for (int i = 0; i < (primitive->kind == PRIMITIVE_TRIANGLE ? 3 : 2); i++)
            offer(support, primitive->flat.corner[i], 0);
        break;
    case PRIMITIVE_CIRCLE:
    case PRIMITIVE_SPHERE:
        offer(support, primitive->round.centre, primitive->round.radius);
        break;
    case PRIMITIVE_ARC:
        for (int i = 0; i <= ARC_CHORDS; i++) {
            const Vec3 between =
                vec3_madd(vec3_scale(primitive->round.from, ARC_CHORDS - i), primitive->round.to, i);
            offer(support, primitive_arc_end(primitive, vec3_unit(between)), 0);
        }
        break;
    case PRIMITIVE_CAPSULE:
        for (int i = 0; i < 2; i++)
            offer(support, primitive->capsule.end[i], primitive->capsule.radius);
        break;
    case PRIMITIVE_CURVE:
        offer_piece(support, primitive->curve.piece, primitive->curve.revolved);
        break;
    }
}

static void add_once(Hull *hull, HullBall ball) {
    for (int i = 0; i < hull->count; i++)
        if (vec3_equal(hull->balls[i].centre, ball.centre))
            return;
    hull->balls[hull->count++] = ball;
}

// The directions are those from the middle of a block of 3 by 3 by 3 cells to the others.
Hull hull_of(const Surface *surface) {
    Support support;
    for (int i = 0; i < HULL_DIRECTIONS; i++) {
        const int cell = i + (i >= HULL_DIRECTIONS / 2), x = cell % 3, y = cell / 3 % 3, z = cell / 9;
        support.directions[i] = vec3_unit((Vec3){x - 1, y - 1, z - 1});
        support.reach[i] = -INFINITY;
    }
    Primitive primitive;
    const size_t count = surface_primitive_count(surface);
    for (size_t part = 0; part < count; part++)
        if (surface_primitive(surface, part, &primitive))
            offer_primitive(&support, &primitive);
    Hull hull = {0};
    for (int i = 0; i < HULL_DIRECTIONS; i++)
        if (isfinite(support.reach[i]))
            add_once(&hull, support.furthest[i]);
    return hull;
}

Aabb hull_box(const Hull *hull, const Pose *pose) {
    Aabb box = AABB_EMPTY;
    for (const HullBall *ball = hull->balls; ball < hull->balls + hull->count; ball++) {
        const Vec3 centre = pose_point(pose, ball->centre);
        box = aabb_union(box, aabb_grown((Aabb){centre, centre}, ball->radius));
    }
    return box;
}

real hull_gap(const Hull *hull, const Pose *from, const Pose *to) {
    real gap = 0;
    for (const HullBall *ball = hull->balls; ball < hull->balls + hull->count; ball++) {
        const Vec3 centre = pose_point_back(from, pose_point(to, ball->centre));
        real nearest = INFINITY;
        for (int i = 0; i < hull->count && nearest > gap; i++)
            nearest = smaller(nearest, vec3_distance(centre, hull->balls[i].centre));
        gap = larger(gap, nearest);
    }
    return gap;
}

// The tour itself.

Stage stage_of(const Geometry *geometry, Aabb box, real error) {
    Stage stage = {geometry, box, error, 0};
    for (size_t i = 0; i < geometry->surface_count && stage.movers < TOURS_MAX; i++)
        stage.movers += surface_moves(&geometry->surfaces[i]);
    return stage;
}

static real radius_of(const Stage *stage, const Surface *surface, Vec3 pivot) {
    const Pose start = surface_pose(surface, 0);
    Aabb box = tour_is_endless(surface) ? placement_box_back(stage->box, &start) : surface_own_box(surface);
    if (placement_runs_along_z(surface))
        box.min.z = box.max.z = pivot.z;
    const Vec3 furthest = vec3_larger(vec3_abs(vec3_sub(box.min, pivot)), vec3_abs(vec3_sub(box.max, pivot)));
    return aabb_extent(box) < 0 ? 0 : vec3_length(furthest);
}

Aabb tour_reach(const Tour *tour, Vec3 shift) {
    const Vec3 pivot = vec3_add(tour->movement->pivot, shift);
    const Aabb reach = aabb_grown((Aabb){pivot, pivot}, tour->radius);
    return tour_is_endless(tour->surface) ? AABB_EVERYWHERE
           : tour->surface->planar        ? aabb_along_z(reach)
                                          : reach;
}

Vec3 tour_fixed_normal(const Surface *surface) {
    const Pose start = surface_pose(surface, 0);
    const bool keeps = surface->kind == SURFACE_PLANE &&
                       (!surface->movement || !coefficient_varies(surface->movement->turn) ||
                        tour_is_parallel(start.axis, surface->points[0]));
    return keeps ? pose_direction(&start, vec3_unit(surface->points[0])) : VEC3_ZERO;
}

// Each copy of a surface that turns needs the keyframes again.
static size_t keyframes_allowed(const Tour *tour) {
    const Stage *stage = tour->stage;
    const Tiling copies = tiling_of(tour_is_endless(tour->surface) ? VEC3_ZERO : stage->geometry->period,
                                    tour_reach(tour, VEC3_ZERO), stage->box);
    const real shares =
        (real)stage->movers * (coefficient_varies(tour->movement->turn) ? tiling_count(&copies) : 1);
    return (size_t)smaller((real)KEYFRAMES_MAX / larger(1, smaller(shares, TOURS_MAX)), KEYFRAMES_EACH_MAX);
}

void tour_build(Tour *tour, const Stage *stage, const Surface *surface, real until) {
    static const Movement no_movement = {.axis = {0, 0, 1}};
    const Movement *movement = surface->movement ? surface->movement : &no_movement;
    *tour = (Tour){stage,
                   surface,
                   movement,
                   hull_of(surface),
                   radius_of(stage, surface, movement->pivot),
                   .until = surface_moves(surface) ? until : 0};
    const size_t most = keyframes_allowed(tour);
    find_keyframes(tour, most);
    tour->samples = tour->keyframes.list.count;
    if (tour->until > 0)
        tour->samples += most < SPREAD_SAMPLES_MAX ? most : SPREAD_SAMPLES_MAX;
}

bool tour_sample(const Tour *tour, size_t index, Pose *pose) {
    const size_t keys = tour->keyframes.list.count;
    const real time = index < keys ? tour->keyframes.list.items[index].time
                                   : tour->until * fmod((real)(index - keys + 1) * GOLDEN_SHARE, 1);
    const Keyframe key = keyframe_at(tour, time);
    if (!is_drawable(key))
        return false;
    *pose = keyframe_pose(tour->movement, key);
    return true;
}

real tour_height(const Tour *tour, const Pose *pose, Vec3 point, Vec3 *normal) {
    Primitive plane;
    surface_primitive(tour->surface, 0, &plane);
    *normal = pose_direction(pose, plane.flat.normal);
    return vec3_dot(*normal, vec3_sub(point, pose_point(pose, plane.flat.corner[0])));
}

// Copies have no end, and are drawn wherever the view is. Nor has a 2D surface along z.
static Aabb finite_part(Aabb box, const Surface *surface, Vec3 period) {
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(period, axis) > 0 || (axis == 2 && placement_runs_along_z(surface)))
            box = (Aabb){vec3_with(box.min, axis, INFINITY), vec3_with(box.max, axis, -INFINITY)};
    return box;
}

// Of a plane, that is its point nearest the content, unless it runs through that.
static Aabb box_in_pose(const Tour *tour, const Pose *pose, Aabb content) {
    if (tour->surface->kind != SURFACE_PLANE)
        return hull_box(&tour->hull, pose);
    Vec3 normal;
    const Vec3 centre = aabb_centre(content);
    const real height = tour_height(tour, pose, centre, &normal);
    const Vec3 foot = vec3_madd(centre, normal, -height);
    return fabs(height) > vec3_dot_terms(normal, vec3_sub(content.max, centre)) ? (Aabb){foot, foot}
                                                                                : AABB_EMPTY;
}

static bool is_near(Aabb box, Aabb content) {
    const Aabb limit = aabb_grown(content, TOUR_REACH * aabb_extent(content)), both = aabb_union(box, limit);
    return aabb_extent(content) == 0 || (vec3_equal(both.min, limit.min) && vec3_equal(both.max, limit.max));
}

// All of it, or else its start; empty if even that is far away.
static Aabb tour_box(const Tour *tour, Aabb content, Vec3 period) {
    Aabb all = AABB_EMPTY, start = AABB_EMPTY;
    Pose pose;
    for (size_t i = 0; i < tour->samples; i++) {
        if (tour_sample(tour, i, &pose))
            all = aabb_union(all, finite_part(box_in_pose(tour, &pose, content), tour->surface, period));
        start = i == 0 ? all : start;
    }
    return is_near(all, content) ? all : is_near(start, content) ? start : AABB_EMPTY;
}

static Aabb box_of_starts(const Geometry *geometry) {
    Aabb box = AABB_EMPTY;
    for (const Surface *surface = geometry->surfaces; surface < geometry->surfaces + geometry->surface_count;
         surface++)
        if (surface_has_own_frame(surface)) {
            const Hull hull = hull_of(surface);
            const Pose start = surface_pose(surface, 0);
            box = aabb_union(box, finite_part(hull_box(&hull, &start), surface, geometry->period));
        }
    return box;
}

void room_for_movers(Aabb *box, const Geometry *geometry, real duration) {
    *box = aabb_union(*box, box_of_starts(geometry));
    const Aabb content = aabb_union(*box, geometry_box(geometry));
    const real extent = aabb_extent(content) > 0 ? aabb_extent(content) : 1;
    const Stage stage = stage_of(geometry, aabb_grown(content, TOUR_REACH * extent), TOUR_ERROR * extent);
    for (size_t i = 0, count = 0; count < stage.movers; i++) {
        if (!surface_moves(&geometry->surfaces[i]))
            continue;
        Tour tour;
        tour_build(&tour, &stage, &geometry->surfaces[i], duration);
        *box = aabb_union(*box, tour_box(&tour, content, geometry->period));
        free(tour.keyframes.list.items);
        count++;
    }
}
