#include "collide/time_of_impact.h"

#include "math/chebyshev.h"

// The distance along a trajectory. The expanded square of a round one only finds the intervals. Values come
// from the position, since the square's rounding would swallow a small sphere seen from far away.

void distance_along(DistanceCurve *distance, const Feature *feature, const Trajectory *path) {
    distance->shape = feature->shape;
    if (feature->shape == FEATURE_PROFILE) {
        distance->profile = (ProfilePath){&feature->profile, path};
        distance->function = profile_path_distance;
        return;
    }
    if (feature->shape == FEATURE_PLANE) {
        trajectory_above_plane(path, feature->origin, feature->axis, &distance->poly);
        return;
    }
    Trajectory *offset = &distance->offset;
    distance->radius = feature->radius;
    offset->degree = path->degree;
    offset->c[0] = vec3_across(vec3_sub(path->c[0], feature->origin), feature->axis);
    for (int k = 1; k <= path->degree; k++)
        offset->c[k] = vec3_across(path->c[k], feature->axis);
    trajectory_trim(offset);
}

real distance_value(const DistanceCurve *distance, real s) {
    if (distance->shape == FEATURE_PLANE)
        return poly_at(&distance->poly, s);
    if (distance->shape == FEATURE_PROFILE)
        return distance->function(&distance->profile, s).value;
    return vec3_length(trajectory_position(&distance->offset, s)) - distance->radius;
}

static void cut_before(Partition *partition, real s, real end) {
    if (s < end)
        partition->end[partition->count++] = s;
}

// A parabola that tops out by the centre is there so slowly that rounding in terms as large as its start
// would misplace the closest approach by more than the RESOLUTION. From the apex, all the terms are small.
static bool partition_from_apex(const Trajectory *offset, real end, Partition *partition) {
    const real apex = trajectory_apex(offset);
    if (!(apex > 0))
        return false;
    const Vec3 top = trajectory_position(offset, apex), slope = trajectory_derivative(offset, apex);
    if (!(vec3_largest(top) * FAR_AWAY < vec3_largest(offset->c[0])))
        return false;
    const Vec3 acceleration = vec3_scale(offset->c[2], 2);
    Trajectory half;
    Partition before, after;
    trajectory_parabola(&half, top, vec3_scale(slope, -1), acceleration);
    trajectory_partition_by_distance(&half, apex, &before);
    trajectory_parabola(&half, top, slope, acceleration);
    trajectory_partition_by_distance(&half, larger(end - apex, 0), &after);
    partition->count = 0;
    for (int i = before.count - 1; i >= 0; i--)
        cut_before(partition, apex - partition_interval(&before, i).begin, end);
    for (int i = 0; i < after.count; i++)
        cut_before(partition, apex + after.end[i], end);
    partition->end[partition->count++] = end;
    return true;
}

void distance_partition(const DistanceCurve *distance, const DistanceSpan *span, Partition *partition) {
    const real end = span->interval.end;
    if (distance->shape == FEATURE_PLANE)
        poly_partition(&distance->poly, end, partition);
    else if (distance->shape == FEATURE_PROFILE)
        turning_points(&(TurningQuery){distance->function, &distance->profile, span->interval,
                                       TURN_SHARE * span->tolerance,
                                       profile_path_slope_bound(&distance->profile, span->interval),
                                       span->reach},
                       partition);
    else if (!partition_from_apex(&distance->offset, end, partition))
        trajectory_partition_by_distance(&distance->offset, end, partition);
}

static Evaluation evaluate_distance(const void *context, real s) {
    const Trajectory *offset = context;
    Vec3 position = trajectory_position(offset, s);
    real distance = vec3_length(position);
    return (Evaluation){distance, vec3_dot(position, trajectory_derivative(offset, s)) / distance,
                        REAL_EPSILON * vec3_largest(trajectory_terms(offset, s))};
}

// On a line, s = closest -+ sqrt(distance^2 - miss^2) / speed: half a chord from the closest approach.
static real solve_straight(const Trajectory *offset, real distance, Interval interval) {
    real speed_squared = vec3_dot(offset->c[1], offset->c[1]);
    real closest = -vec3_dot(offset->c[0], offset->c[1]) / speed_squared;
    real miss = vec3_length(trajectory_position(offset, closest));
    real half_chord = sqrt(larger((distance - miss) * (distance + miss), 0) / speed_squared);
    real root = interval.begin + interval.end < 2 * closest ? closest - half_chord : closest + half_chord;
    return smaller(larger(root, interval.begin), interval.end);
}

real distance_solve(const DistanceCurve *distance, real level, Interval interval) {
    if (distance->shape == FEATURE_PLANE)
        return poly_solve(&distance->poly, level, interval);
    if (distance->shape == FEATURE_PROFILE)
        return root_find(distance->function, &distance->profile, level, interval);
    if (distance->offset.degree == 1)
        return solve_straight(&distance->offset, distance->radius + level, interval);
    return root_find(evaluate_distance, &distance->offset, distance->radius + level, interval);
}

// The time of impact with one feature, from that distance.

// An interval on which the ball closes in on one side of the feature.
typedef struct {
    const DistanceCurve *distance;
    Interval interval;
    real side;
    real touch_distance;      // side x distance when the ball touches
    real first_gap, last_gap; // the gap at the two ends
    bool from_start;          // the gap has been the same, to rounding, since the trajectory began
} Approach;

static real solve_for_gap(const Approach *approach, real gap) {
    return distance_solve(approach->distance, approach->side * (approach->touch_distance + gap),
                          approach->interval);
}

static bool is_in_region(const Feature *feature, const ToiQuery *query, real s) {
    return !feature_is_bounded(feature) ||
           feature_region_contains(feature, trajectory_position(query->path, s), query->tolerance);
}

static bool find_graze(const Approach *approach, const Feature *feature, const ToiQuery *query,
                       TimeOfImpact *impact) {
    *impact = (TimeOfImpact){approach->interval.end, approach->side, false};
    return approach->first_gap > TOUCH_TOLERANCES * query->tolerance &&
           approach->last_gap <= query->tolerance && impact->s <= query->until &&
           is_in_region(feature, query, impact->s);
}

static bool find_impact(const Approach *approach, const Feature *feature, const ToiQuery *query,
                        TimeOfImpact *impact) {
    // The depth that counts grows with the rank. So a ball that is too deep when it enters a face's region
    // has already hit the edge, and likewise from an edge to a vertex.
    const real deep = smaller(approach->first_gap, 0) - (1 + (int)feature->rank) * query->tolerance;
    if (!(approach->last_gap < deep))
        return query->grazes && find_graze(approach, feature, query, impact);
    // Where the gap only just reaches zero, the start of the approach is a simple root, and the zero a double
    // one.
    const bool from_first = approach->first_gap <= query->tolerance;
    *impact = (TimeOfImpact){from_first ? approach->interval.begin : solve_for_gap(approach, 0),
                             approach->side, from_first && approach->from_start};
    if (impact->s > query->until)
        return false;
    if (!feature_is_bounded(feature) && !impact->penetrating)
        return true;
    const real penetrated = solve_for_gap(approach, deep);
    if (!is_in_region(feature, query, penetrated))
        return false;
    if (impact->penetrating || !is_in_region(feature, query, impact->s))
        impact->s = penetrated;
    return impact->s <= query->until;
}

static bool can_touch_from(const Feature *feature, const ToiQuery *query, real side, real distance) {
    if (!feature->two_sided)
        return side > 0;
    return side * distance > 0 && !feature_is_filled(feature, side, query->radius, query->tolerance);
}

bool time_of_impact(const Feature *feature, const ToiQuery *query, TimeOfImpact *impact) {
    DistanceCurve distance;
    distance_along(&distance, feature, query->path);
    const CurvePiece *piece = feature_is_curve(feature) ? feature->profile.piece : NULL;
    if (piece && piece_is_tight(piece, query->radius))
        distance.function = profile_path_clamped_distance;
    Partition partition;
    const DistanceSpan span = {
        {query->from, query->horizon}, query->radius + HOP_TOLERANCES * query->tolerance, query->tolerance};
    distance_partition(&distance, &span, &partition);
    const real start = distance_value(&distance, query->from);
    Approach approach = {.distance = &distance, .interval.end = query->from, .from_start = query->from == 0};
    real before = start;
    for (int i = 0; i < partition.count && approach.interval.end <= query->until; i++) {
        approach.interval = (Interval){approach.interval.end, partition.end[i]};
        const real after = distance_value(&distance, approach.interval.end);
        approach.side = after < before ? 1 : -1;
        if (can_touch_from(feature, query, approach.side, before)) {
            // A hop ends at the distance where it began, even a hop smaller than that distance's rounding.
            bool hops = fabs(approach.side * start - query->radius) <= query->tolerance;
            approach.touch_distance = hops ? approach.side * start : query->radius;
            approach.first_gap = approach.side * before - approach.touch_distance;
            approach.last_gap = approach.side * after - approach.touch_distance;
            if (find_impact(&approach, feature, query, impact))
                return true;
        }
        approach.from_start = approach.from_start && fabs(after - start) <= query->tolerance;
        before = after;
    }
    if (approach.interval.end >= smaller(query->horizon, query->until))
        return false;
    ToiQuery rest = *query;
    rest.from = approach.interval.end;
    return time_of_impact(feature, &rest, impact);
}

// The first hit in a scene. The BVH and thick lines rule out most features, and the rest are timed.

// A restart must make the terms of the trajectory, and so their rounding, this many times smaller.
#define RESTART_GAIN 4

// A segment ends after so many frames of one mover, so that none takes long to search.
enum { FRAMES_MAX = 16 };

typedef struct {
    const Collider *collider;
    const HitQuery *query;
    Hit *first; // in all the frames so far, in the s of the query's path
    // The rest is for the frame that is being searched, in its coordinates and its s.
    const Trajectory *path;
    real size, reach;
    const Primitive *likely; // the query's, if it is among these surfaces
    real horizon;            // see ToiQuery
    Hit hit;
    int features;
} HitSearch;

static bool is_active(const HitSearch *search, const Primitive *primitive, const Feature *feature) {
    for (int i = 0; i < search->query->active_count; i++) {
        const Contact *active = &search->query->active[i];
        if (active->primitive->mover != primitive->mover)
            continue;
        const Feature *given = &active->feature; // where it was given, as the other is
        Feature own;
        if (active->primitive->kind == PRIMITIVE_PLANE)
            given = collider_plane(search->collider, active->primitive);
        else if (primitive->mover)
            primitive_feature(active->primitive, active->feature.index, &own), given = &own;
        if (feature_same_surface(given, feature))
            return true;
    }
    return false;
}

// A rougher patch that lies flush on an active contact is never run into, yet the segment must end where it
// begins.
static void restart_on_rougher_patch(HitSearch *search, const Primitive *primitive, const Feature *feature,
                                     Interval near) {
    const HitQuery *query = search->query;
    const ContactId id = {primitive, feature->index, (int)feature_side_of(feature, search->path->c[0])};
    Contact patch;
    contact_from_id(&patch, search->collider, id, &(Place){query->path->c[0], query->time, query->size});
    bool overlays = false;
    for (int i = 0; i < query->active_count && fabs(patch.gap) <= TOUCH_TOLERANCES * patch.tolerance; i++)
        overlays |= contact_overlays(&patch, &query->active[i]);
    real entry =
        overlays && feature_is_curve(feature)
            ? profile_path_entry(&(ProfilePath){&feature->profile, search->path}, near, patch.tolerance)
            : 0;
    for (int i = 0; overlays && i < feature->voronoi_count; i++) {
        const Plane *plane = &feature->voronoi[i];
        Poly outside;
        trajectory_above_plane(search->path, plane->origin, vec3_scale(plane->normal, -1), &outside);
        if (outside.c[0] > patch.tolerance)
            entry = larger(entry, poly_first_dip(&outside, 0, search->hit.s).begin);
    }
    if (entry > 0 && entry < search->hit.s)
        search->hit = (Hit){HIT_RESTART, .s = entry};
}

// In a shallow crease, a point slides off the end of its face before it is measurably inside the next. So an
// approach to a face is followed on past the end of the slide, and the hit comes where both are touched.
static real horizon_for(const HitSearch *search, const Feature *feature) {
    const bool slides_as_point = search->query->active_count > 0 && search->collider->shape.hop_margin > 0;
    return slides_as_point && feature->shape == FEATURE_PLANE ? 2 * search->horizon : search->horizon;
}

// The path is out of reach outside `near`. Only a profile, which is costly to follow, makes use of that.
static void try_feature(HitSearch *search, const Primitive *primitive, const Feature *feature,
                        Interval near) {
    const Collider *collider = search->collider;
    if (collider->has_friction && search->query->active_count > 0 && feature_is_bounded(feature) &&
        feature->two_sided)
        restart_on_rougher_patch(search, primitive, feature, near);
    if (is_active(search, primitive, feature))
        return;
    const bool is_profile = feature->shape == FEATURE_PROFILE;
    const ToiQuery query = {.path = search->path,
                            .radius = collider->shape.radius,
                            .tolerance = feature_tolerance(feature, search->size, search->path->c[0]),
                            .until = search->hit.s,
                            .horizon = is_profile ? near.end : horizon_for(search, feature),
                            .grazes = geometry_is_stop(collider->geometry, primitive),
                            .from = is_profile ? near.begin : 0};
    TimeOfImpact impact;
    search->features++;
    if (time_of_impact(feature, &query, &impact) &&
        (impact.s < search->hit.s || search->hit.kind == HIT_NOTHING))
        search->hit = (Hit){impact.penetrating ? HIT_PENETRATING : HIT_SURFACE, impact.s,
                            .contact = {primitive, feature->index, (int)impact.side}};
}

// The line's point at the middle of the interval.
static Vec3 middle_of(const ThickLine *line, Interval interval) {
    return vec3_madd(line->point, line->slope, (interval.begin + interval.end) / 2 - line->middle);
}

// The part of the interval on which the line may be within reach of the primitive. Only a polygon narrows it.
static Interval clip_to_primitive(const HitSearch *search, const Primitive *primitive, const ThickLine *line,
                                  Interval interval) {
    if (!primitive_is_polygon(primitive))
        return interval;
    for (int side = -1; side <= 1; side += 2)
        interval = thick_line_clip_to_side(line, primitive->flat.corner[0],
                                           vec3_scale(primitive->flat.normal, side), search->reach, interval);
    if (interval_is_empty(interval))
        return interval;
    const Plane plane = separating_plane(primitive, middle_of(line, interval));
    return thick_line_clip_to_side(line, plane.origin, vec3_scale(plane.normal, -1), search->reach, interval);
}

static ThickLine line_along(const HitSearch *search, Interval interval) {
    return thick_line_along(search->path, trajectory_quadratic_bound(search->path), interval);
}

// False if a tangent plane of a cylinder or a sphere keeps the line out of reach.
static bool may_reach(const HitSearch *search, const Feature *feature, const ThickLine *line,
                      Interval interval) {
    const Vec3 normal = feature_distance(feature, middle_of(line, interval)).normal;
    return !interval_is_empty(thick_line_clip_to_side(line, feature->origin, vec3_scale(normal, -1),
                                                      search->reach + feature->radius, interval));
}

// A piece of a curve has no plane to clip by, so the parts of the path that may be within reach of it are
// found by conservative advancement, from both ends. It is searched twice: for its face, with the ends at
// which it joins the next piece smoothly and which only seal the crack between their regions; and for its
// free ends.
typedef struct {
    const Primitive *primitive;
    ProfilePath face;
    bool free_ends;
} CurveSearch;

// The steps from each end. Each leaves 1 - sin(angle) of the way, for a path that closes in at that angle.
enum { ADVANCEMENTS = 6 };

// An interval is cut in two if the ball is clear for this share of it, to either side of the middle.
#define SPLIT_SHARE 0x1p-5

static void try_curve_features(HitSearch *search, const CurveSearch *curve, Interval near) {
    for (int i = 0; i < primitive_feature_count(curve->primitive); i++) {
        const bool is_free_end = i > 0 && !curve->face.profile->piece->is_joined[i - 1];
        near.end = smaller(near.end, search->hit.s);
        if (is_free_end != curve->free_ends || interval_is_empty(near))
            continue;
        Feature feature;
        primitive_feature(curve->primitive, i, &feature);
        if (feature.shape != FEATURE_PROFILE) {
            const ThickLine line = line_along(search, near);
            if (!may_reach(search, &feature, &line, near))
                continue;
        }
        try_feature(search, curve->primitive, &feature, near);
    }
}

// A lower bound on how far the ball is at s from coming within reach.
static real clearance_at(const HitSearch *search, const CurveSearch *curve, real s, real noise) {
    const CurvePiece *piece = curve->face.profile->piece;
    const real radius = search->collider->shape.radius;
    const Vec3 offset = profile_offset(curve->face.profile, trajectory_position(search->path, s));
    const real clearance = curve->free_ends ? piece_least_distance(piece, offset) - radius
                                            : piece_clearance(piece, offset, radius);
    return larger(clearance - (search->reach - radius) - noise, 0);
}

static void advance_to_curve(HitSearch *search, const CurveSearch *curve, Interval interval) {
    const real noise = FAR_AWAY * profile_path_noise(&curve->face, interval.end),
               speed = larger(profile_path_slope_bound(&curve->face, interval), 1 / RANGE_MAX);
    for (int i = 0; i < ADVANCEMENTS; i++) {
        const real first = clearance_at(search, curve, interval.begin, noise),
                   last = clearance_at(search, curve, interval.end, noise);
        interval = (Interval){interval.begin + first / speed, interval.end - last / speed};
        if (interval_is_empty(interval))
            return;
        if (first + last == 0)
            break;
    }
    const real length = interval.end - interval.begin, middle = interval.begin + length / 2;
    const real clear = clearance_at(search, curve, middle, noise) / speed;
    if (!(clear > SPLIT_SHARE * length) || middle - clear == middle) {
        try_curve_features(search, curve, interval);
    } else if (2 * clear < length) {
        advance_to_curve(search, curve, (Interval){interval.begin, middle - clear});
        advance_to_curve(search, curve, (Interval){middle + clear, interval.end});
    }
}

static void try_curve(HitSearch *search, const Primitive *primitive, Interval interval) {
    const bool *is_joined = primitive->curve.piece->is_joined;
    Feature face;
    primitive_feature(primitive, 0, &face);
    advance_to_curve(search, &(CurveSearch){primitive, {&face.profile, search->path}, false}, interval);
    if (!is_joined[0] || !is_joined[1])
        advance_to_curve(search, &(CurveSearch){primitive, {&face.profile, search->path}, true}, interval);
}

// Each round feature costs a polynomial of twice the path's degree, so cheaper tests tell if it is near.
static void try_features(HitSearch *search, const Primitive *primitive, Interval interval) {
    if (interval_is_empty(interval) || collider_is_gone(search->collider, primitive))
        return;
    if (primitive->kind == PRIMITIVE_CURVE) {
        try_curve(search, primitive, interval);
        return;
    }
    const ThickLine line = line_along(search, interval); // thinner than the BVH's
    interval = clip_to_primitive(search, primitive, &line, interval);
    for (int i = 0; i < primitive_feature_count(primitive) && !interval_is_empty(interval); i++) {
        Feature feature;
        primitive_feature(primitive, i, &feature);
        if (feature.shape == FEATURE_PLANE || may_reach(search, &feature, &line, interval))
            try_feature(search, primitive, &feature, interval);
        interval.end = smaller(interval.end, search->hit.s);
    }
}

// A whole circle or sphere has nothing more to hit while the ball slides on it.
static bool is_all_active(const HitQuery *query, const Primitive *primitive) {
    for (int i = 0; i < query->active_count; i++)
        if (query->active[i].primitive == primitive && query->active[i].feature.index == 0)
            return primitive_feature_count(primitive) == 1;
    return false;
}

static real try_primitive(void *context, const Primitive *primitive, Interval interval,
                          const ThickLine *line) {
    HitSearch *search = context;
    search->features++;
    interval.end = smaller(interval.end, search->hit.s);
    if (primitive != search->likely && !is_all_active(search->query, primitive))
        try_features(search, primitive, clip_to_primitive(search, primitive, line, interval));
    return search->hit.s;
}

static real largest_term(const Trajectory *path, real s, const Bvh *bvh) {
    const Vec3 terms = trajectory_terms(path, s);
    return vec3_largest(isinf(bvh->box.max.z) ? vec3_with(terms, 2, 0) : terms);
}

static void search_bvh(HitSearch *search, const Bvh *bvh);

static bool hits_anything(HitSearch search, const Bvh *bvh, const Trajectory *path) {
    search.path = path;
    search.hit = (Hit){HIT_NOTHING, .s = path->end};
    search_bvh(&search, bvh);
    return search.hit.kind != HIT_NOTHING;
}

// From far away, rounding in the path could hide a small target. So the search looks ahead from nearer by,
// and if the ball would hit anything, the segment ends there. False if nearer by is no better.
static bool restart_nearer(HitSearch *search, const Bvh *bvh, Interval interval) {
    const Trajectory *path = search->path;
    const real terms = largest_term(path, interval.end, bvh);
    if (terms <= FAR_AWAY * search->size)
        return false;
    const real begin = larger(interval.begin - (interval.end - interval.begin), interval.begin / 2);
    Trajectory nearer;
    trajectory_parabola(&nearer, trajectory_position(path, begin), trajectory_derivative(path, begin),
                        vec3_scale(trajectory_acceleration(path, begin), path->unit * path->unit));
    nearer.end = interval.end - begin;
    if (!(largest_term(&nearer, nearer.end, bvh) < terms / RESTART_GAIN))
        return false;
    // A fitted path is not that parabola, so it always restarts.
    if (path->degree > 2 || (search->hit.kind != HIT_NOTHING && search->hit.s <= interval.end) ||
        hits_anything(*search, bvh, &nearer))
        search->hit = (Hit){HIT_RESTART, .s = begin};
    return true;
}

static void search_bvh(HitSearch *search, const Bvh *bvh) {
    const BvhIntervals near = bvh_intervals(bvh, search->path, search->reach);
    for (int i = 0; i < near.count && near.interval[i].begin <= search->hit.s; i++) {
        Interval interval = near.interval[i];
        if (restart_nearer(search, bvh, interval))
            continue;
        search->horizon = interval.end;
        interval.end = smaller(interval.end, search->hit.s);
        if (search->likely && primitive_is_planar(search->likely) == (bvh->box.max.z == INFINITY))
            try_features(search, search->likely, interval);
        interval.end = smaller(interval.end, search->hit.s);
        if (!interval_is_empty(interval))
            bvh_query_trajectory(bvh, search->path, interval, search->reach, try_primitive, search);
    }
}

// The s of a hit that comes after a wait w is rounded by about epsilon x w. A surface that sets off then, at
// the speed v, covers epsilon w v in that error, and may pass through a small ball. So if w v is so many
// sizes of the scene, the segment ends this share short of the frame, and the next one times the hit from
// nearby.
#define LONG_WAIT_SIZES 16
#define SHORT_OF_FRAME 0x1p-20

// The wait must be a fair part of the whole run, so that the short one that is left does not end again.
static bool ends_a_long_wait(const HitSearch *search, const RelativePath *relative) {
    const Trajectory *path = &relative->path;
    const real wait = relative->begin * search->query->path->unit;
    return wait > sqrt(SHORT_OF_FRAME) * search->query->time.value &&
           wait * vec3_largest(trajectory_derivative(path, search->hit.s)) / path->unit >
               LONG_WAIT_SIZES * larger(collider_size(search->collider), vec3_largest(path->c[0]));
}

static real reach_in(const Collider *collider, real size) {
    return collider->shape.radius + HOP_TOLERANCES * ROUNDING * size;
}

static real search_frame(void *context, const RelativePath *relative) {
    HitSearch *search = context;
    const Collider *collider = search->collider;
    const Primitive *likely = search->query->likely;
    const Shapes *shapes = &relative->shapes;
    const uint32_t mover = relative->mover ? relative->mover->plane.mover : 0;
    Hit *first = search->first;
    if (relative->path.degree < 1)
        return first->s;
    search->path = &relative->path;
    search->size = larger(search->query->size, relative->terms);
    search->reach = reach_in(collider, search->size);
    search->likely = likely && likely->kind != PRIMITIVE_PLANE && likely->mover == mover ? likely : NULL;
    search->horizon = relative->path.end;
    search->hit.kind = HIT_NOTHING;
    search->hit.s = smaller((first->s - relative->begin) / relative->pace, search->horizon);
    search->features += mover != 0;
    for (size_t i = 0; i < shapes->plane_count; i++)
        if (!collider_is_gone(collider, &shapes->planes[i]))
            try_feature(search, &shapes->planes[i], collider_plane(collider, &shapes->planes[i]),
                        (Interval){0, search->horizon});
    for (size_t i = 0; i < shapes->bvh_count; i++)
        if (shapes->bvhs[i].cells)
            search_bvh(search, &shapes->bvhs[i]);
    search->path = NULL; // it lasts only as long as this visit
    if (search->hit.kind == HIT_NOTHING)
        return first->s;
    if (mover && ends_a_long_wait(search, relative))
        search->hit = (Hit){HIT_NOTHING, .s = (1 - SHORT_OF_FRAME) * relative->begin};
    else
        search->hit.s = smaller(relative_path_true_s(relative, search->hit.s), first->s);
    *first = search->hit;
    return first->s;
}

Hit first_hit(const Collider *collider, const HitQuery *query) {
    const Geometry *geometry = collider->geometry;
    Hit hit = {HIT_NOTHING, .s = query->path->end};
    HitSearch search = {collider, query, .first = &hit};
    RelativeQuery walk = {
        query->path,           query->time,       hit.s, reach_in(collider, query->size), FRAMES_MAX,
        .visit = search_frame, .context = &search};
    RelativeEnd end = collider_walk(collider, &geometry->solids, &walk);
    // Moving sensors are not searched here, but the segment must end where they can be followed no further.
    if (layer_has_movers(&geometry->sensors)) {
        walk.until = smaller(hit.s, end.s);
        walk.visit = NULL;
        const RelativeEnd other = collider_walk(collider, &geometry->sensors, &walk);
        end = other.s < end.s ? other : end;
    }
    if (end.s < hit.s || (end.s == hit.s && end.fault.mover))
        hit = (Hit){HIT_NOTHING, end.s, .fault = end.fault};
    hit.features = search.features;
    hit.fastest = end.fastest;
    hit.shortest = end.shortest;
    hit.frame_count = end.frame_count;
    return hit;
}
