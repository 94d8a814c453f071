// All the surfaces of a picture, within its limits. One that moves or breaks has a group of its own, with
// keyframes, and has ghosts: faint drawings of a few poses, for a picture that stands still.
//
// A pose is a turn and then a shift, and each has its channel of keyframes. A shift always moves the drawing
// as a whole, and so does a turn about the line of sight. Any other turn changes the drawing, which is then
// made for each of many angles, and faded in and out.
#include "base/random.h"
#include "collide/primitive.h"
#include "picture/hull.h"
#include "picture/outline.h"
#include "picture/picture.h"

// How far a surface on its way may stray, relative to the view. The eye cannot follow it so closely as a
// line.
#define MOTION_ERROR (2 * PICTURE_ERROR)

// In seconds: a frame of a screen.
#define SCREEN_FRAME (1.0 / 60)

// In degrees, from one drawing of a surface to the next: any more, and a cube may seem to turn backwards.
#define ANGLE_STEP_MAX 35

// A browser may keep its numbers as floats.
#define VALUE_MAX 1e24

// In sizes of the view. It makes room for a surface that stays so near, as for a fixed plane. And a surface
// is drawn so far out, so that it can move in.
#define ROOM_REACH 2
#define DRAWN_REACH 100

// As shares of the view: the least gap between ghosts, and that for the two ends of a stroke, a pixel.
#define GHOST_GAP_MIN 0.04
#define END_GAP_MIN 0.0015

#define BROKEN_OPACITY 0.35

// The surface itself, and no others.
#define NO_COPIES ((Tiling){.count = {1, 1, 1}})

enum {
    DETAIL_MAX = 1 << 14, // the most lines in one surface, and the most fixed surfaces of one kind
    ANIMATED_MAX = 5000,
    KEYFRAMES_MAX = 80000,      // in all: two megabytes of animation
    KEYFRAMES_EACH_MAX = 20000, // enough for a few minutes of a small shake at 10 Hz
    DOUBLINGS_MAX = 3,          // of their error
    SPREAD_SAMPLES_MAX = 256,   // of true poses, beside those at the keyframes
    ANGLES_MAX = 360,           // drawings of one surface
    GHOSTS_MAX = 8,             // with the start
    DEEP_GHOSTS_MAX = 5,        // each has more lines, and they soon make a tangle
    STROKE_ENDS = 2,
    OTHER_SHOTS_MAX = 50,                // whose own surfaces are drawn
    SIMPLE_DETAIL = 3 * SIMPLE_MESH / 2, // the edges of a closed mesh that is drawn with all of them
};

// Costs in all: of the fixed surfaces; and of the others as they start, at their other angles, and as ghosts.
enum { FIXED_COST_MAX = 80000, STARTS_COST_MAX = 120000, ANGLES_COST_MAX = 80000, GHOSTS_COST_MAX = 40000 };
enum { GROUP_COST = 12 }; // its markup is as long as so many points

// In pixels. A flat view of at most so many surfaces has bold lines.
#define BOLD_WIDTH 2
#define FINE_WIDTH 1.1
enum { BOLD_SURFACES_MAX = 500 };

// True of a plane, and of a 2D surface that is tilted: the view cuts them, and they have no copies.
static bool is_endless(const Surface *surface) {
    return surface->kind == SURFACE_PLANE || (surface->planar && !runs_along_z(surface));
}

// Keyframes.

// One surface in a run.
typedef struct {
    const Surface *surface;
    Hull hull;
    Pose start;
    real radius; // of a sphere round the pivot that holds the surface, or what the view shows of it
    Vec3 normal; // of a plane that keeps its normal, and so shows no motion within itself; or zero
    real since, until;
    size_t most;          // keyframes in a channel
    Polyline shift, turn; // since the start; x of the turn is in degrees
    bool is_held;         // there were too many keyframes, so the surface stops early
} Keyframes;

typedef struct {
    Keyframes *keys;
    bool is_turn;
    Tracer tracer;
    Vec3 first; // its value at the start
} Channel;

// The part of its change since the start that shows. It is NaN where a formula has no value, or one too large
// to draw.
static Waypoint keyframe_at(const void *context, real time) {
    const Channel *channel = context;
    const Surface *surface = channel->keys->surface;
    const Vec3 normal = channel->keys->normal;
    Vec3 change = vec3_sub(channel->is_turn ? (Vec3){coefficient_at(surface->movement->turn, time), 0, 0}
                                            : movement_shift(surface->movement, time),
                           channel->first);
    if (runs_along_z(surface))
        change.z = 0;
    if (!vec3_is_zero(normal))
        change = vec3_scale(normal, vec3_dot(normal, change));
    return (Waypoint){time, .at = vec3_length(change) < VALUE_MAX ? change : (Vec3){NAN, NAN, NAN}};
}

// A span is halved until interval arithmetic shows that the motion in it goes one way, and is then sampled.
// So a pulse is found though it is too brief for any probe. No span is halved below `least`.
static void follow(Channel *channel, Interval span, real least) {
    const Envelope envelope = movement_envelope(channel->keys->surface->movement, span);
    const Vec3 width = channel->is_turn ? (Vec3){envelope.degrees.end - envelope.degrees.begin, 0, 0}
                                        : vec3_sub(envelope.shifts.max, envelope.shifts.min);
    const Waypoint from = keyframe_at(channel, span.begin), to = keyframe_at(channel, span.end);
    const bool goes_one_way = envelope.is_known && vec3_distance(width, vec3_abs(vec3_sub(to.at, from.at))) <=
                                                       channel->tracer.error.x;
    const real middle = (span.begin + span.end) / 2;
    if (!goes_one_way && span.end - span.begin > least && !channel->tracer.is_full) {
        follow(channel, (Interval){span.begin, middle}, least);
        follow(channel, (Interval){middle, span.end}, least);
    } else if (!isnan(from.at.x + to.at.x)) {
        tracer_sample(&channel->tracer, keyframe_at, channel, span, from.at, to);
    }
}

// It is left empty if nothing moves. Once it is full, the surface stays where it is.
static void find_channel(Keyframes *keys, bool is_turn, real error) {
    Polyline *line = is_turn ? &keys->turn : &keys->shift;
    Channel channel = {
        keys,
        is_turn,
        {line, {error, error, error}, AABB_EVERYWHERE, keys->most, DOUBLINGS_MAX, .is_timed = true},
        is_turn ? (Vec3){coefficient_at(keys->surface->movement->turn, keys->since), 0, 0}
                : keys->start.shift};
    tracer_add(&channel.tracer, (Waypoint){.time = keys->since});
    follow(&channel, (Interval){keys->since, keys->until},
           larger(SCREEN_FRAME, (keys->until - keys->since) / (real)keys->most));
    keys->is_held |= channel.tracer.is_full;
    if (aabb_extent(polyline_box(line)) == 0)
        line->count = 0;
}

static bool is_parallel(Vec3 a, Vec3 b) {
    return vec3_length(vec3_cross(vec3_unit(a), vec3_unit(b))) <= PICTURE_ERROR;
}

static bool turns(const Surface *surface) {
    return turn_varies(surface) &&
           !(surface->kind == SURFACE_PLANE && is_parallel(surface->movement->axis, surface->points[0]));
}

// For a view of this box, in which so many surfaces share the keyframes.
static Keyframes keyframes_of(const Surface *surface, Aabb box, real since, real until, real shares) {
    Keyframes keys = {surface,
                      hull_of(surface),
                      surface_pose(surface, since),
                      .since = since,
                      larger(since, until),
                      .most = (size_t)smaller((real)KEYFRAMES_MAX / larger(1, smaller(shares, ANIMATED_MAX)),
                                              KEYFRAMES_EACH_MAX)};
    const Hull reach = hull_in_pose(surface, keys.hull, keys.start, box);
    const Vec3 pivot = vec3_add(keys.start.pivot, keys.start.shift);
    for (int i = 0; i < reach.count; i++)
        keys.radius = larger(keys.radius, vec3_distance(reach.centres[i], pivot) + reach.radius);
    if (is_endless(surface))
        keys.radius = larger(keys.radius, aabb_extent(box));
    if (surface->kind == SURFACE_PLANE && !turns(surface))
        keys.normal = pose_direction(&keys.start, vec3_unit(surface->points[0]));
    const real error = MOTION_ERROR / 2 * aabb_extent(box);
    if (surface_moves(surface) && until > since)
        find_channel(&keys, false, error);
    if (turns(surface) && until > since && keys.radius > 0)
        find_channel(&keys, true, error / (keys.radius * RADIANS_PER_DEGREE));
    return keys;
}

static size_t sample_count(const Keyframes *keys) {
    return keys->shift.count + keys->turn.count +
           (keys->most < SPREAD_SAMPLES_MAX ? keys->most : SPREAD_SAMPLES_MAX);
}

// Poses at the keyframes, and then spread over the run, since the keyframes may end early. The first is the
// start, which also stands in for one that cannot be drawn.
static Pose sample_pose(const Keyframes *keys, size_t index) {
    const size_t shifts = keys->shift.count, both = shifts + keys->turn.count;
    const real time = index < shifts ? keys->shift.items[index].time
                      : index < both ? keys->turn.items[index - shifts].time
                                     : keys->since + (keys->until - keys->since) *
                                                         fmod((real)(index - both) * GOLDEN_SHARE, 1);
    const Pose pose = surface_pose(keys->surface, time);
    return vec3_length(pose.shift) + fabs(pose.sine) < VALUE_MAX ? pose : keys->start;
}

static size_t count_movers(const Geometry *geometry) {
    size_t count = 0;
    for (size_t i = 0; i < geometry->surface_count && count < ANIMATED_MAX; i++)
        count += surface_moves(&geometry->surfaces[i]);
    return count;
}

// The room in the view.

static bool is_near(Aabb box, Aabb content) {
    return aabb_extent(content) == 0 ||
           box_holds(aabb_grown(content, ROOM_REACH * aabb_extent(content)), box);
}

// Round all its poses, or else its start; empty if even that is far away. Of a plane, that is its point
// nearest the middle of the content.
static Aabb room_for(const Keyframes *keys, Aabb content, Vec3 period) {
    const Aabb middle = {aabb_centre(content), aabb_centre(content)};
    Aabb all = AABB_EMPTY, start = AABB_EMPTY;
    for (size_t i = 0; i < sample_count(keys); i++) {
        const Hull hull = hull_in_pose(keys->surface, keys->hull, sample_pose(keys, i), middle);
        all = aabb_union(all, hull_box(&hull, keys->surface, period));
        start = i == 0 ? all : start;
    }
    return is_near(all, content) ? all : is_near(start, content) ? start : AABB_EMPTY;
}

Aabb scenery_box(const Geometry *geometry, real time) {
    const Surface *surfaces = geometry->surfaces;
    Aabb box = geometry_box(geometry);
    for (size_t i = 0; i < geometry->surface_count; i++)
        if (surface_has_own_frame(&surfaces[i]) && surfaces[i].kind != SURFACE_PLANE)
            box = aabb_union(box, hull_box_at(&surfaces[i], time, geometry->period));
    return box;
}

Aabb scenery_room(const Picture *picture, Aabb paths) {
    const Geometry *geometry = picture->geometry;
    const Surface *surfaces = geometry->surfaces;
    const Aabb content = aabb_union(paths, scenery_box(geometry, picture->display.start)),
               box = aabb_extent(content) > 0 ? content : aabb_grown(content, 0.5);
    const size_t movers = count_movers(geometry);
    Aabb room = content;
    for (size_t i = 0, count = 0; count < movers; i++)
        if (surface_moves(&surfaces[i])) {
            Keyframes keys =
                keyframes_of(&surfaces[i], box, picture->display.start, picture->display.end, (real)movers);
            room = aabb_union(room, room_for(&keys, content, geometry->period));
            free(keys.shift.items);
            free(keys.turn.items);
            count++;
        }
    return room;
}

// Drawing.

typedef enum { RANK_NOT_DRAWN, RANK_IN_VIEW, RANK_TOUCHED, RANKS } Rank;

typedef struct {
    Picture *picture;
    const Geometry *geometry;
    const View *view;
    Pen pen;
    Rank *ranks; // by surface, among the fixed ones: those that a ball met are the last to be left out
    real cells;  // of a periodic scene, in the view
    size_t movers, tumblers; // how many surfaces move, and how many need drawings at other angles
    size_t detail, cost;     // of each animated surface, and of all of them as they start
    // What has been left out.
    size_t animated, frozen;           // surfaces that move or break, and do so in the picture or not
    size_t omitted;                    // fixed surfaces
    bool is_coarse, is_coarse_in_play; // a surface has lost lines, or does so while it tumbles
    bool is_held;                      // a surface has lost a part of its motion
} Scenery;

// Sets the pen to draw into the group, within the view.
static Pen *take_pen(Scenery *scenery, Group *group) {
    const bool is_fine = scenery->view->deep ||
                         (real)scenery->geometry->surface_count * scenery->cells > (real)BOLD_SURFACES_MAX;
    scenery->pen = (Pen){group,
                         scenery->view,
                         scenery->picture->shot->ball.position,
                         scenery->view->box,
                         is_fine ? FINE_WIDTH : BOLD_WIDTH,
                         .draft = scenery->pen.draft};
    return &scenery->pen;
}

// Those that may reach into the pen's box, of a surface that is within `reach`.
static Tiling copies_of(const Scenery *scenery, const Surface *surface, Aabb reach) {
    return tiling_of(is_endless(surface) ? VEC3_ZERO : scenery->geometry->period,
                     surface->planar ? aabb_along_z(reach) : reach, scenery->pen.box);
}

// Holds the surface at any turn, when it has this shift.
static Aabb turning_box(const Keyframes *keys, Vec3 shift) {
    const Vec3 pivot = vec3_add(keys->start.pivot, shift);
    return aabb_grown((Aabb){pivot, pivot}, keys->radius);
}

static bool tumbles(const Surface *surface, const View *view) {
    return turns(surface) && !is_parallel(surface->movement->axis, view->near);
}

// Widens the box in which a pen draws, but not along z where that gives the ends of a 2D surface.
static void widen_pen(Pen *pen, const Surface *surface, Aabb box) {
    const View *view = pen->view;
    box = aabb_intersection(box, aabb_grown(view->box, DRAWN_REACH * view_extent(view)));
    if (!view->spatial || runs_along_z(surface))
        box = box_with(box, 2, view->box.min.z, view->box.max.z);
    pen->box = aabb_union(pen->box, box);
}

// Adds a group within another, for the pen to draw into.
static Group *open_group(Pen *pen, Group *outer, double opacity) {
    ARRAY_PUSH(outer->groups, (Group){.opacity = opacity});
    return pen->group = &outer->groups.items[outer->groups.count - 1];
}

// Each copy has a group of its own, which turns on the page about its pivot. False if they cost too much.
static bool draw_spinning(Pen *pen, const Keyframes *keys, const Outline *outline, Tiling copies,
                          size_t most) {
    Group *outer = pen->group;
    const Aabb box = pen->box;
    for (size_t copy = 0; (real)copy < tiling_count(&copies) && outer->cost <= most; copy++) {
        Pose pose = keys->start;
        pose.shift = vec3_add(pose.shift, tiling_shift(&copies, (real)copy));
        Group *group = open_group(pen, outer, 1);
        const Vec3 pivot = group->pivot = vec3_add(pose.pivot, pose.shift);
        const real sense = copysign(1, vec3_dot(pose.axis, pen->view->near));
        ARRAY_EACH(const Waypoint, key, keys->turn)
            channel_add(&group->turn, key->time, sense * key->at.x);
        const real reach = vec3_length(vec3_larger(vec3_sub(box.max, pivot), vec3_sub(pivot, box.min)));
        widen_pen(pen, keys->surface, aabb_grown((Aabb){pivot, pivot}, reach));
        outline_draw(outline, pen, pose, NO_COPIES, most);
        outer->cost += GROUP_COST + group->cost;
    }
    return outer->cost <= most;
}

// Fades in each of the drawings, which are `step` degrees apart from `least` on, while it is the nearest.
// None is shown for less than a frame of the screen, but at a keyframe. False if it stops at the limit.
static bool fade_by_angle(Group *drawings, size_t count, real least, real step, const Keyframes *keys) {
    Group *shown = NULL;
    size_t changes = 0;
    ARRAY_EACH(const Waypoint, to, keys->turn) {
        const Waypoint *from = to - (to > keys->turn.items);
        const real duration = to->time - from->time,
                   parts = larger(
                       1, ceil(smaller(2 * fabs(to->at.x - from->at.x) / step, duration / SCREEN_FRAME)));
        for (size_t part = 1; (real)part <= parts; part++) {
            const Waypoint key = waypoint_between(*from, *to, (real)part / parts);
            const size_t index = (size_t)fmod(round((key.at.x - least) / step), (real)count);
            if (&drawings[index] == shown)
                continue;
            const real time = key.time - duration / parts / 2;
            if (shown)
                channel_add(&shown->fade, time, 0);
            channel_add(&drawings[index].fade, time, 1);
            shown = &drawings[index];
            if (2 * ++changes > keys->most)
                return false;
        }
    }
    return true;
}

// Adds drawings at as many angles as there is room for, up to a pixel apart, which play in place of the
// group's first. False if some of the turn is left out.
static bool draw_tumbling(Scenery *scenery, Group *outer, const Keyframes *keys, const Outline *simple,
                          Tiling copies) {
    Pen *pen = &scenery->pen;
    const Movement *movement = keys->surface->movement;
    const size_t most = ANGLES_COST_MAX / scenery->tumblers;
    const Aabb angles = polyline_box(&keys->turn);
    const real span = smaller(angles.max.x - angles.min.x, 360),
               pixels = span * RADIANS_PER_DEGREE * keys->radius / (END_GAP_MIN * view_extent(pen->view));
    Group trial = {.cost = GROUP_COST};
    pen->group = &trial;
    outline_draw(simple, pen, keys->start, copies, most);
    const real steps = floor(smaller(smaller(pixels + 1, ANGLES_MAX), (real)most / (real)trial.cost));
    group_clear(&trial);
    if (!(span <= steps * ANGLE_STEP_MAX) || span == 0)
        return false;
    const size_t count = (size_t)steps + (span < 360); // a whole turn ends on its first drawing
    channel_add(&outer->groups.items->fade, 0, 0);
    for (size_t i = 0; i < count; i++) {
        const real degrees =
            coefficient_at(movement->turn, keys->since) + angles.min.x + span * (real)i / steps;
        channel_add(&open_group(pen, outer, 0)->fade, 0, 0);
        outline_draw(simple, pen, movement_pose_with(movement, keys->start.shift, degrees), copies, most);
    }
    scenery->is_coarse_in_play |= simple->is_coarse;
    return fade_by_angle(outer->groups.items + 1, count, angles.min.x, span / steps, keys);
}

// Draws the surface as it starts, with all that its shifts may bring into view. False if that costs too much.
static bool draw_animated(Scenery *scenery, Group *group, const Keyframes *keys, const Outline *simple) {
    Pen *pen = take_pen(scenery, group);
    const Aabb shifts = aabb_including(polyline_box(&keys->shift), VEC3_ZERO);
    widen_pen(pen, keys->surface,
              (Aabb){vec3_sub(pen->box.min, shifts.max), vec3_sub(pen->box.max, shifts.min)});
    const Tiling copies = copies_of(scenery, keys->surface, turning_box(keys, keys->start.shift));
    Outline outline = outline_of(keys->surface, pen->view, AABB_EVERYWHERE, scenery->detail);
    const size_t most = STARTS_COST_MAX - scenery->cost;
    const bool is_turning = keys->turn.count > 0,
               is_tumbling = is_turning && tumbles(keys->surface, pen->view);
    const Group *start = is_tumbling ? open_group(pen, group, 1) : group;
    const bool fits = is_turning && !is_tumbling ? draw_spinning(pen, keys, &outline, copies, most)
                                                 : outline_draw(&outline, pen, keys->start, copies, most);
    if (fits) {
        scenery->cost += start->cost;
        scenery->is_coarse |= outline.is_coarse;
        scenery->is_held |= is_tumbling && !draw_tumbling(scenery, group, keys, simple, copies);
        scenery->is_held |= keys->is_held;
    }
    outline_free(&outline);
    return fits;
}

// Farthest-point sampling: each ghost is in the pose that is furthest from those before it. So the ends of a
// stroke come first, however brief or fast it is. Returns how many there are, with the start as the first.
static int choose_ghosts(const Keyframes *keys, const View *view, Vec3 period, Pose *poses) {
    real *gaps = memory_new(sample_count(keys), sizeof *gaps); // of each sample, from the nearest ghost
    poses[0] = keys->start;
    int count = 1;
    for (; count < (view->deep ? DEEP_GHOSTS_MAX : GHOSTS_MAX); count++) {
        const Hull latest = hull_in_pose(keys->surface, keys->hull, poses[count - 1], view->box);
        real widest = 0;
        for (size_t i = 0; i < sample_count(keys); i++) {
            const Pose pose = sample_pose(keys, i);
            const Hull hull = hull_in_pose(keys->surface, keys->hull, pose, view->box);
            const Aabb box = hull_box(&hull, keys->surface, VEC3_ZERO);
            const bool is_seen = !vec3_is_zero(period) ||
                                 aabb_overlaps(keys->surface->planar ? aabb_along_z(box) : box, view->box);
            gaps[i] = is_seen ? smaller(hull_gap(&latest, &hull), count == 1 ? INFINITY : gaps[i]) : 0;
            if (gaps[i] > widest) {
                widest = gaps[i];
                poses[count] = pose;
            }
        }
        if (widest <= (count <= STROKE_ENDS ? END_GAP_MIN : GHOST_GAP_MIN) * view_extent(view))
            break;
    }
    free(gaps);
    return count;
}

// The ghost of the start comes last, for it only shows once the surface has left.
static void draw_ghosts(Scenery *scenery, const Keyframes *keys, const Outline *simple) {
    Pen *pen = take_pen(scenery, &scenery->picture->display.layers[LAYER_GHOSTS]);
    pen->lines_only = true;
    pen->width = 1;
    const real most = (real)pen->group->cost + (real)GHOSTS_COST_MAX / (real)scenery->movers;
    Pose poses[GHOSTS_MAX];
    const int count = choose_ghosts(keys, scenery->view, scenery->geometry->period, poses);
    for (int i = 1; count > 1 && i <= count && (real)pen->group->cost < most; i++) {
        const Tiling copies = copies_of(scenery, keys->surface, turning_box(keys, poses[i % count].shift));
        outline_draw(simple, pen, poses[i % count], copies, GHOSTS_COST_MAX);
    }
}

// When a surface breaks.
typedef struct {
    size_t shots; // in which it does
    real last;    // the latest time among those shots
} Breaking;

// False if there is no room for it. Each copy of a surface that turns needs the keyframes again. A surface
// that breaks is faint from the start, since the whole path is drawn, and may run through its place.
static bool animate(Scenery *scenery, const Surface *surface, Breaking breaking) {
    Picture *picture = scenery->picture;
    const bool vanishes =
        breaking.shots > 0 && breaking.shots == picture->tracks.count / picture->tracks_each;
    if (vanishes && breaking.last < first_time(picture->display.start))
        return true;
    const Keyframes keys = keyframes_of(surface, scenery->view->box, picture->display.start,
                                        vanishes ? breaking.last : picture->display.end,
                                        (real)scenery->movers * (turns(surface) ? scenery->cells : 1));
    Outline simple = outline_of(surface, scenery->view, AABB_EVERYWHERE, SIMPLE_DETAIL);
    if (surface_moves(surface))
        draw_ghosts(scenery, &keys, &simple);
    Group group = {.opacity = breaking.shots > 0 ? BROKEN_OPACITY : 1, .shift = keys.shift};
    if (vanishes) {
        channel_add(&group.fade, 0, (real)group.opacity);
        channel_add(&group.fade, breaking.last, 0);
    }
    const bool fits = draw_animated(scenery, &group, &keys, &simple);
    if (fits)
        ARRAY_PUSH(picture->display.layers[LAYER_ANIMATED].groups, group);
    else
        group_clear(&group);
    outline_free(&simple);
    free(keys.turn.items);
    return fits;
}

// Large surfaces share the detail. Those that a ball met come first, in case there are too many.
static void animate_all(Scenery *scenery) {
    const Surface *surfaces = scenery->geometry->surfaces;
    const size_t count = scenery->geometry->surface_count;
    Breaking *breaks = memory_new(count, sizeof *breaks);
    ARRAY_EACH(const Track, track, scenery->picture->tracks)
        ARRAY_EACH(const Break, broken, track->breaks) {
            Breaking *breaking = &breaks[broken->surface];
            breaking->shots++;
            breaking->last = larger(breaking->last, broken->time);
        }
    size_t large = 0;
    for (size_t i = 0; i < count; i++) {
        scenery->tumblers += tumbles(&surfaces[i], scenery->view);
        large += surface_primitive_count(&surfaces[i]) > SIMPLE_MESH;
    }
    scenery->detail = (size_t)larger((real)DETAIL_MAX / larger((real)large, 1), SIMPLE_DETAIL);
    for (int touched = 1; touched >= 0; touched--)
        for (size_t i = 0; i < count; i++) {
            if (scenery->picture->touched[i] != touched ||
                !(surface_moves(&surfaces[i]) || breaks[i].shots > 0))
                continue;
            if (scenery->animated + scenery->frozen < ANIMATED_MAX &&
                animate(scenery, &surfaces[i], breaks[i])) {
                scenery->animated++;
                scenery->ranks[i] = RANK_NOT_DRAWN;
            } else {
                scenery->frozen++;
            }
        }
    free(breaks);
}

// The surfaces that stand still. They are drawn with less and less detail until they fit.

static Pose start_pose(const Scenery *scenery, const Surface *surface) {
    return surface_pose(surface, scenery->picture->display.start);
}

// What the view holds of the surface's own frame.
static Aabb own_range(const Scenery *scenery, const Surface *surface) {
    if (geometry_repeats(scenery->geometry))
        return AABB_EVERYWHERE;
    return box_from_world(view_range(scenery->view, 1), start_pose(scenery, surface));
}

static bool is_in_view(const Scenery *scenery, const Surface *surface) {
    const Aabb range = own_range(scenery, surface);
    Primitive primitive;
    for (size_t part = 0; part < surface_primitive_count(surface); part++)
        if (surface_primitive(surface, part, &primitive) &&
            (primitive.kind == PRIMITIVE_PLANE || aabb_overlaps(primitive_aabb(&primitive), range)))
            return true;
    return false;
}

static Tiling fixed_copies(const Scenery *scenery, const Surface *surface) {
    return geometry_repeats(scenery->geometry) && !is_endless(surface)
               ? copies_of(scenery, surface, hull_box_at(surface, scenery->picture->display.start, VEC3_ZERO))
               : NO_COPIES;
}

// Every so many of each kind and rank. With more copies than the detail, a lattice is too fine to show. False
// if even that is too much.
static bool draw_fixed(Scenery *scenery, Group *group, size_t detail) {
    const Geometry *geometry = scenery->geometry;
    const Rank *ranks = scenery->ranks;
    Pen *pen = take_pen(scenery, group);
    size_t total[SURFACE_KINDS][RANKS] = {{0}}, passed[SURFACE_KINDS][RANKS] = {{0}};
    bool fits = true, is_coarse = false;
    scenery->omitted = 0;
    for (size_t i = 0; i < geometry->surface_count; i++)
        total[geometry->surfaces[i].kind][ranks[i]]++;
    for (size_t i = 0; fits && i < geometry->surface_count; i++) {
        if (ranks[i] == RANK_NOT_DRAWN)
            continue;
        const Surface *surface = &geometry->surfaces[i];
        const Tiling copies = fixed_copies(scenery, surface);
        const size_t stride = 1 + (total[surface->kind][ranks[i]] - 1) / detail;
        if (passed[surface->kind][ranks[i]]++ % stride != 0 || tiling_count(&copies) > (real)detail) {
            scenery->omitted++;
            continue;
        }
        Outline outline = outline_of(surface, pen->view, own_range(scenery, surface), detail);
        fits = outline_draw(&outline, pen, start_pose(scenery, surface), copies, FIXED_COST_MAX);
        is_coarse |= outline.is_coarse;
        outline_free(&outline);
    }
    scenery->is_coarse |= fits && is_coarse;
    return fits;
}

// The surfaces of the other shots, where variables make them differ. They are faint, and each is drawn once.

static bool lines_equal(const Polyline *a, const Polyline *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = vec3_equal(a->items[i].at, b->items[i].at);
    return equal;
}

// Draws the surface as it starts, in the colour of its shot if that has one ball. All its lines have the
// pen's full width, since a finer one would look like the grid.
static void draw_faint(Scenery *scenery, Group *group, const Surface *surface, const Track *track) {
    Pen *pen = take_pen(scenery, group);
    pen->lines_only = true;
    const size_t before = group->figures.count;
    Outline outline = outline_of(surface, pen->view, own_range(scenery, surface), SIMPLE_DETAIL);
    outline_draw(&outline, pen, start_pose(scenery, surface), fixed_copies(scenery, surface),
                 GHOSTS_COST_MAX);
    outline_free(&outline);
    for (size_t i = before; i < group->figures.count; i++) {
        Figure *figure = &group->figures.items[i];
        figure->colour = scenery->picture->tracks_each == 1 ? track->colour : figure->colour;
        figure->width = pen->width;
    }
}

static void draw_other_shots(Scenery *scenery) {
    Picture *picture = scenery->picture;
    Group *ghosts = &picture->display.layers[LAYER_GHOSTS], drawn = {0};
    const size_t shots = picture->tracks.count / picture->tracks_each, stride = 1 + shots / OTHER_SHOTS_MAX;
    size_t of_first = 0; // the figures of the first shot, which are drawn here only to be compared with
    for (size_t i = 0; i < shots; i += stride) {
        const Track *track = &picture->tracks.items[i * picture->tracks_each];
        const Geometry *geometry = picture->remake(picture->context, track->number, &(Shot){0});
        ARRAY_EACH(const uint32_t, index, picture->changing)
            if (drawn.cost < GHOSTS_COST_MAX && *index < geometry->surface_count) // a count may be a variable
                draw_faint(scenery, &drawn, &geometry->surfaces[*index], track);
        of_first = i == 0 ? drawn.figures.count : of_first;
    }
    for (size_t i = drawn.figures.count; i-- > of_first;) {
        Figure *figure = &drawn.figures.items[i], *same = drawn.figures.items;
        while (!lines_equal(&same->line, &figure->line))
            same++;
        if (same == figure) {
            figure->surface = NULL; // it is gone after the next remake
            group_add_figure(ghosts, *figure);
            figure->line = (Polyline){0};
        }
    }
    group_clear(&drawn);
}

#define COARSE_NOTE NOTE "shows a mesh, a wall or a curve with fewer lines than it has"

static void note_surfaces(const Scenery *scenery) {
    if (scenery->omitted > 0)
        stream_say(NOTE "leaves out %zu of the %zu surfaces", scenery->omitted,
                   scenery->geometry->surface_count);
    if (scenery->is_coarse)
        stream_say(COARSE_NOTE);
    if (scenery->frozen > 0)
        stream_say(NOTE "follows only %zu of the %zu surfaces that move or break", scenery->animated,
                   scenery->animated + scenery->frozen);
    if (scenery->picture->plays && scenery->is_coarse_in_play && !scenery->is_coarse)
        stream_say(COARSE_NOTE);
    if (scenery->picture->plays && scenery->is_held)
        stream_say(NOTE "holds a surface steady once it has too much motion to play");
}

void scenery_draw(Picture *picture) {
    const Geometry *geometry = picture->geometry;
    const View *view = &picture->display.view;
    const Tiling cells = tiling_of(geometry->period, (Aabb){VEC3_ZERO, VEC3_ZERO}, view->box);
    Scenery scenery = {picture,
                       geometry,
                       view,
                       .ranks = memory_new(geometry->surface_count, sizeof(Rank)),
                       larger(tiling_count(&cells), 1),
                       .movers = count_movers(geometry)};
    for (size_t i = 0; i < geometry->surface_count; i++)
        if (is_in_view(&scenery, &geometry->surfaces[i]))
            scenery.ranks[i] = picture->touched[i] ? RANK_TOUCHED : RANK_IN_VIEW;
    animate_all(&scenery);
    if (picture->remake)
        draw_other_shots(&scenery);
    Group *fixed = &picture->display.layers[LAYER_FIXED];
    for (size_t detail = DETAIL_MAX; !draw_fixed(&scenery, fixed, detail); detail /= 2)
        group_clear(fixed);
    outline_draw_sides(&scenery.pen, picture->shot->world.bounds);
    if (track_is_wrapped(picture->shot, geometry))
        outline_draw_sides(&scenery.pen, track_cell(picture->shot, geometry->period));
    group_sort(fixed);
    group_sort(&picture->display.layers[LAYER_ANIMATED]);
    note_surfaces(&scenery);
    free(scenery.pen.draft.items);
    free(scenery.ranks);
}
