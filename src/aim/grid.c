#include "aim/grid.h"

#include "base/random.h"
#include "collide/decompose.h"

#define SHORT_SHARE 0.5 // of the way to the target
#define FAR_SIZES 4     // of the scene: a ball that rests further from the target has left it
#define RUNG_MARGIN 0.5 // for the directions between those that were tried

// The rung up to which all are tried, since a ball that is lost at one speed may clear the obstacle at the
// next.
enum { SURE_RUNG = 1 };

#define MIRRORS_MAX 256
#define SURE_DEPTH 3 // is searched whatever it takes, which is a third of a second at most
#define DEPTH_MAX 16 // or as far as keeps to so many images:
#define IMAGES_MAX (1 << 19)
#define IMAGES_PER_WORK 10

// Relative to the size of the scene: no path that would count as a hit is ruled out.
#define IMAGE_MARGIN (2 * AIM_HIT)

// On the same scale, and far more than a run needs: mirrors that are met further apart make two bounces.
#define CORNER_SIZE 1e-6

// The attempts for a grid, times the root of the work in each. So dearer paths get a coarser grid and more
// time, by equal factors, up to the work that is allowed.
#define BUDGET 1.5e5

#define RING_EDGE_MIN 4   // in patches: a direction every six degrees
#define RING_EDGE_MAX 256 // and every tenth of a degree
#define BARE_RING_EDGE 2  // for flat launches on a bare plane, which has no narrow windows
// In grids. Refining a sphere takes all that it is given, and a ring only as much as its chaos needs.
#define SPHERE_SPARE 2
#define RING_SPARE 6
#define RING_SHARE 3 // a divisor of the work, since a ring is fine with far fewer directions
#define WORK_MIN 36  // of an attempt, however short its path
#define PROBES 16    // to learn what an attempt costs
#define RING_SIDES 4
#define SPHERE_SIDES 6
#define SIDE (PATCH_CELLS + 1) // of a patch, in launches

// A divisor of the attempts, for a narrow search.
#define NARROW_SHARE 4
#define NARROW_PROBES_WORK 60000 // after which it has learnt enough: the grid will be the coarsest

// In patches for each rung of speed: alone, and along with each side of a ring.
#define RAY_DENSITY_MIN 0.5
#define RAY_DENSITY_MAX 8
#define DISC_DENSITY_MAX 6

// The tangent of the widest angle to the target, among the launches ahead.
#define AHEAD_TANGENT 1.0

// Where to look for a speed that is unknown.

typedef bool (*Verdict)(const Aim *aim, const Ending *ending);

static bool stops_short(const Aim *aim, const Ending *ending) {
    return ending->length < SHORT_SHARE * vec3_distance(aim->goal.target, aim_ball(aim)->position);
}

static bool is_lost(const Aim *aim, const Ending *ending) {
    return ending->cut_short ||
           (aim->goal.rest &&
            (!ending->at_rest || vec3_distance(ending->position, aim->goal.target) > FAR_SIZES * aim->size));
}

typedef struct {
    const Aim *aim;
    const Vec3 *directions;
    int count;
    Tally tally;
} Probes;

static bool holds_for_all(Probes *probes, int rung, Verdict verdict) {
    const real speed = speed_at_octave(probes->aim, octave_of_rung(rung));
    for (int i = 0; i < probes->count; i++) {
        const Ending ending =
            attempt_ending(probes->aim, (Polar){probes->directions[i], speed}, &probes->tally);
        if (!verdict(probes->aim, &ending))
            return false;
    }
    return true;
}

// The lowest from which the ball is lost, as far up as is sure.
static int highest_rung(Probes *probes, int low) {
    int rung = SURE_RUNG;
    while (rung < RUNG_MAX && !holds_for_all(probes, rung, is_lost))
        rung++;
    if (rung > SURE_RUNG)
        return rung;
    while (rung > low && holds_for_all(probes, rung - 1, is_lost))
        rung--;
    return rung > low ? rung : SURE_RUNG;
}

// The highest from which the ball stops short. A ball that gets far when it is only let go may need any
// speed.
static int lowest_rung(Probes *probes) {
    const Ending let_go = attempt_ending(probes->aim, (Polar){probes->directions[0], 0}, &probes->tally);
    int rung = stops_short(probes->aim, &let_go) ? 0 : RUNG_MIN;
    while (rung > RUNG_MIN && !holds_for_all(probes, rung, stops_short))
        rung--;
    return rung;
}

// Leaves out those that are too slow or too fast in all of these directions.
static Interval rungs_worth_trying(const Aim *aim, const Vec3 *directions, int count, Tally *tally) {
    Probes probes = {aim, directions, count, TALLY_EMPTY};
    const int low = lowest_rung(&probes), high = highest_rung(&probes, low);
    tally->work += probes.tally.work;
    return (Interval){low, high + RUNG_MARGIN};
}

// Images. A bounce scales the distance from the face by E, so a point at a height h is seen at a depth of
// h / E.

typedef struct {
    Vec3 origin, normal;
    real restitution; // NAN for a formula: the depth of an image would depend on the launch
    Aabb box;         // that the centre is in when the ball touches it
    bool endless;     // then the ball is always in front
} Mirror;

// The image of the target, and the bounce that turns the ball from it towards the next.
typedef struct Image {
    Vec3 point;
    const Mirror *mirror; // NULL for the target itself
    real side;
    const struct Image *next;
} Image;

typedef struct {
    const Aim *aim;
    Mirror mirrors[MIRRORS_MAX];
    int count;
    real margin;
    Directions found;
    uint64_t tried;
} Mirrors;

static void add_mirror(Mirrors *all, const Primitive *primitive, real restitution) {
    const Ball *ball = &all->aim->shot.ball;
    Mirror mirror = {primitive->flat.corner[0], primitive->flat.normal, restitution,
                     aabb_grown(primitive_aabb(primitive), ball->radius + all->margin),
                     primitive->kind == PRIMITIVE_PLANE &&
                         geometry_surface(all->aim->geometry, primitive)->breaks == 0};
    if (vec3_dot(mirror.normal, vec3_sub(ball->position, mirror.origin)) < -all->margin)
        mirror.normal = vec3_scale(mirror.normal, -1);
    all->mirrors[all->count++] = mirror;
}

// Each of these kinds that there is room for.
static void add_surfaces(Mirrors *all, bool planes_and_boxes) {
    const Geometry *geometry = all->aim->geometry;
    for (uint32_t i = 0; i < geometry->surface_count; i++) {
        const Surface *surface = &geometry->surfaces[i];
        const size_t count = surface_primitive_count(surface);
        if (surface->sensor || surface->stop || surface_has_own_frame(surface) ||
            (size_t)all->count + count > MIRRORS_MAX ||
            (surface->kind == SURFACE_PLANE || surface->kind == SURFACE_BOX) != planes_and_boxes)
            continue;
        Primitive primitive;
        for (uint32_t part = 0; part < count; part++)
            if (decompose_surface(geometry->surfaces, i, part, &primitive) &&
                (primitive.kind == PRIMITIVE_PLANE || primitive.kind == PRIMITIVE_LINE_SEGMENT ||
                 primitive.kind == PRIMITIVE_TRIANGLE))
                add_mirror(all, &primitive,
                           surface_material(surface, &all->aim->shot.world.material).restitution.value);
    }
}

// Of a ball whose centre is at this point.
static real gap_to(const Mirrors *all, const Mirror *mirror, real side, Vec3 point) {
    return side * vec3_dot(mirror->normal, vec3_sub(point, mirror->origin)) - all->aim->shot.ball.radius;
}

static bool is_behind_a_plane(const Mirrors *all, Vec3 point) {
    for (const Mirror *mirror = all->mirrors; mirror < all->mirrors + all->count; mirror++)
        if (mirror->endless && gap_to(all, mirror, 1, point) < -all->margin)
            return true;
    return false;
}

// Most images cannot be seen, and this tells far sooner than a run.
static bool may_be_seen(const Mirrors *all, const Image *image) {
    uint64_t bounces = 0;
    for (Vec3 at = all->aim->shot.ball.position; image->mirror; image = image->next) {
        const real gap = gap_to(all, image->mirror, image->side, at),
                   beyond = gap_to(all, image->mirror, image->side, image->point);
        if (gap < -all->margin || gap <= beyond)
            return false;
        const Vec3 last = at;
        at = vec3_madd(at, vec3_sub(image->point, at), gap / (gap - beyond));
        bounces += bounces == 0 || vec3_distance(at, last) > CORNER_SIZE * all->aim->size;
        if (bounces > all->aim->bounces || !aabb_contains(image->mirror->box, at) ||
            is_behind_a_plane(all, at))
            return false;
    }
    return true;
}

static void add_images(Mirrors *all, const Image *image, int depth) {
    all->tried++;
    const Vec3 way = vec3_sub(image->point, all->aim->shot.ball.position);
    if (may_be_seen(all, image) && !vec3_is_zero(way))
        ARRAY_PUSH(all->found, way);
    for (const Mirror *mirror = all->mirrors; depth > 0 && mirror < all->mirrors + all->count; mirror++) {
        const real side = mirror->endless || gap_to(all, mirror, 1, image->point) > 0 ? 1 : -1;
        const real gap = gap_to(all, mirror, side, image->point);
        if (mirror == image->mirror || gap <= 0 || !(mirror->restitution > 0))
            continue;
        const Vec3 point =
            vec3_madd(image->point, mirror->normal, -side * gap * (1 + 1 / mirror->restitution));
        add_images(all, &(Image){point, mirror, side, image}, depth - 1);
    }
}

// A corner is one bounce off two or three mirrors.
static int depth_for(uint64_t bounces, int mirrors) {
    uint64_t depth = 0;
    for (real images = mirrors; depth < 3 * bounces && depth < DEPTH_MAX &&
                                (images <= IMAGES_MAX || (depth < SURE_DEPTH && depth < bounces));
         images *= mirrors - 1)
        depth++;
    return (int)depth;
}

Directions images_find(const Aim *aim, Tally *tally) {
    Mirrors all = {aim, .margin = IMAGE_MARGIN * aim->size};
    add_surfaces(&all, true);
    add_surfaces(&all, false);
    add_images(&all, &(Image){.point = aim_first_target(aim)}, depth_for(aim->bounces, all.count));
    tally->work += all.tried / IMAGES_PER_WORK;
    return all.found;
}

// The grid itself.

Space grid_space(const Aim *aim, Launches launches) {
    const Goal *goal = &aim->goal;
    if (!goal->finds_direction || (goal->flat && aim->planar))
        return (Space){TURNS_NEVER, .scales = goal->finds_speed};
    if (aim->planar)
        return (Space){TURNS_IN_RING, .axis = vec3_axis(2)};
    return launches == LAUNCHES_OTHER ? (Space){.turning = TURNS_FREELY}
                                      : (Space){TURNS_IN_RING, aim->floor.normal, goal->finds_speed};
}

uint64_t grid_least_attempts(const Aim *aim) {
    if (space_unknowns(&aim->space) == 2)
        return (uint64_t)(aim->space.scales ? RING_SIDES : SPHERE_SIDES) * SIDE * SIDE;
    return (uint64_t)RING_SIDES * RING_EDGE_MIN * SIDE;
}

// What a grid is laid from.
typedef struct {
    const Aim *aim;
    Vec3 bearings[RING_SIDES]; // the directions that do not turn, or else some round the floor
    int bearing_count;
    Interval rungs;          // of speed; both are 0 if it is given
    real wanted, affordable; // attempts
    real density;            // patches for each rung
} Layout;

// Along the floor. Any will do for a target that is straight above the start.
static Vec3 towards_target(const Aim *aim) {
    const Vec3 way = vec3_sub(aim_first_target(aim), aim->shot.ball.position);
    const Vec3 level = vec3_across(way, aim->floor.normal);
    return vec3_length(level) > AIM_HIT * aim->size ? vec3_unit(level) : vec3_any_across(aim->floor.normal);
}

static void add_bearings(Layout *layout, Vec3 first, Vec3 axis, int count) {
    for (; layout->bearing_count < count;
         first = count == 2 ? vec3_scale(first, -1) : vec3_cross(axis, first))
        layout->bearings[layout->bearing_count++] = first;
}

static void find_bearings(Layout *layout, Launches launches) {
    const Aim *aim = layout->aim;
    const Vec3 up = aim->floor.normal;
    if (!aim->goal.finds_direction)
        add_bearings(layout, aim->shot.ball.velocity, up, 1);
    else if (launches != LAUNCHES_OTHER && aim->planar)
        add_bearings(layout, vec3_cross(vec3_axis(2), up), up, 2);
    else if (aim->space.scales)
        add_bearings(layout, towards_target(aim), up, launches == LAUNCHES_AHEAD ? 1 : RING_SIDES);
}

static Polar random_launch(const Layout *layout, Random *random) {
    const Aim *aim = layout->aim;
    Vec3 direction = VEC3_ZERO;
    for (int k = 0; k < 3; k++)
        direction = vec3_with(direction, k, random_between(random, -1, 1));
    const real rung = aim->space.scales
                          ? random_between(random, (double)layout->rungs.begin, (double)layout->rungs.end)
                          : 0;
    return (Polar){aim->space.turning == TURNS_NEVER ? layout->bearings[0]
                                                     : vec3_across(direction, aim->space.axis),
                   speed_at_octave(aim, octave_of_rung(rung))};
}

static void count_attempts(Layout *layout, uint64_t work, Tally *tally) {
    Tally probes = TALLY_EMPTY;
    Random random = {0};
    int count = 0;
    for (; count < PROBES && (!aim_is_narrow(layout->aim) || probes.work < NARROW_PROBES_WORK); count++)
        attempt_ending(layout->aim, random_launch(layout, &random), &probes);
    tally->work += probes.work;
    const real each = larger((real)probes.work / count, WORK_MIN);
    const real share = aim_is_narrow(layout->aim) ? NARROW_SHARE : 1;
    layout->wanted = BUDGET / sqrt(each) / share;
    layout->affordable = (real)work / each / share;
}

static real within(real value, real least, real most) {
    return smaller(larger(value, least), most);
}

static void cover_ring(Grid *grid, const Layout *layout) {
    const real attempts = smaller(layout->wanted, layout->affordable / RING_SHARE);
    const int least =
        layout->aim->goal.flat && aim_is_on_a_bare_plane(layout->aim) ? BARE_RING_EDGE : RING_EDGE_MIN;
    const int edge = (int)within(attempts / RING_SIDES / SIDE, least, RING_EDGE_MAX);
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)attempts * RING_SPARE;
    patches_cover_ring(&grid->patches, layout->aim->space.axis, edge);
}

static void cover_sphere(Grid *grid, const Layout *layout) {
    const int edge = (int)larger(smaller(ceil(sqrt(layout->wanted / SPHERE_SIDES) / SIDE),
                                         sqrt(layout->affordable / SPHERE_SIDES) / SIDE),
                                 1);
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)smaller(layout->wanted, layout->affordable) * SPHERE_SPARE;
    patches_cover_sphere(&grid->patches, edge);
}

static real rung_count(const Layout *layout) {
    return layout->rungs.end - layout->rungs.begin;
}

// A ring of directions, with room for as many steps of speed.
static void cover_disc(Grid *grid, Layout *layout) {
    const real attempts = smaller(layout->wanted, layout->affordable);
    const int edge =
        (int)within(ceil(sqrt(attempts / RING_SIDES / rung_count(layout)) / SIDE), 1, DISC_DENSITY_MAX);
    layout->density = smaller(edge, attempts / (RING_SIDES * edge * SIDE * SIDE * rung_count(layout)));
    grid->spacing = 2.0 / (edge * PATCH_CELLS);
    grid->spare = (uint64_t)attempts * SPHERE_SPARE;
    patches_cover_ring(&grid->patches, layout->aim->space.axis, edge);
}

static void cover_ahead(Grid *grid, const Layout *layout) {
    const Vec3 ahead = layout->bearings[0], side = vec3_cross(layout->aim->floor.normal, ahead);
    grid->spacing = 2 * AHEAD_TANGENT / PATCH_CELLS;
    const Patch fan = {.corner.direction = vec3_madd(ahead, side, -AHEAD_TANGENT),
                       .step[0].direction = vec3_scale(side, grid->spacing)};
    ARRAY_PUSH(grid->patches, fan);
}

static void add_direction(Grid *grid, Vec3 direction) {
    ARRAY_PUSH(grid->patches, ((Patch){.corner.direction = direction}));
}

static void cover_bearings(Grid *grid, Layout *layout) {
    if (layout->aim->space.scales) {
        const real attempts = smaller(layout->wanted, layout->affordable / RING_SHARE);
        layout->density = within(attempts / layout->bearing_count / rung_count(layout) / SIDE,
                                 RAY_DENSITY_MIN, RAY_DENSITY_MAX);
        grid->spacing = 1 / (layout->density * PATCH_CELLS);
        grid->spare = (uint64_t)attempts * RING_SPARE;
    }
    for (int i = 0; i < layout->bearing_count; i++)
        add_direction(grid, layout->bearings[i]);
}

static void cover_directions(Grid *grid, Layout *layout, Launches launches, uint64_t work, Tally *tally) {
    const Space *space = &layout->aim->space;
    if (!space->scales && layout->bearing_count > 0) {
        cover_bearings(grid, layout);
    } else if (launches == LAUNCHES_AHEAD) {
        cover_ahead(grid, layout);
    } else {
        count_attempts(layout, work, tally);
        if (space->turning == TURNS_NEVER)
            cover_bearings(grid, layout);
        else if (space->turning == TURNS_FREELY)
            cover_sphere(grid, layout);
        else if (space->scales)
            cover_disc(grid, layout);
        else
            cover_ring(grid, layout);
    }
}

// Each patch gives way to a row of them, from slow to fast.
static void cover_speeds(Grid *grid, const Layout *layout) {
    const Patches directions = grid->patches;
    const int count = (int)larger(ceil(rung_count(layout) * layout->density), 1);
    const real width = rung_count(layout) / count;
    grid->patches = (Patches){0};
    for (size_t i = 0; i < directions.count; i++)
        for (int k = 0; k < count; k++)
            ARRAY_PUSH(grid->patches,
                       patch_over_octaves(directions.items[i],
                                          octave_of_rung(layout->rungs.begin + k * width),
                                          octave_of_rung(layout->rungs.begin + (k + 1) * width)));
    free(directions.items);
}

Grid grid_lay(const Aim *aim, Launches launches, const Directions *images, uint64_t work, Tally *tally) {
    Layout layout = {.aim = aim};
    find_bearings(&layout, launches);
    if (aim->space.scales)
        layout.rungs = rungs_worth_trying(aim, layout.bearings, layout.bearing_count, tally);
    Grid grid = {0};
    cover_directions(&grid, &layout, launches, work, tally);
    for (size_t i = 0; aim->space.turning != TURNS_NEVER && i < images->count; i++)
        if (aim_is_level(aim, images->items[i]) == (launches != LAUNCHES_OTHER))
            add_direction(&grid, images->items[i]);
    if (aim->space.scales)
        cover_speeds(&grid, &layout);
    return grid;
}
