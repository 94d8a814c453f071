#include "picture/motion/animation.h"

#include "math/angle.h"
#include "picture/motion/tour.h"
#include "picture/surfaces/outline.h"
#include "picture/surfaces/placement.h"

enum {
    FIGURE_COST = 8,                     // its markup is as long as so many points
    SIMPLE_DETAIL = 3 * SIMPLE_MESH / 2, // the edges of a closed mesh that is drawn with all of them
};

// As shares of the view. A belt that would need wider gaps has no marks.
#define SPACING_MIN 0.04
#define SPACING_MAX 0.5

// In seconds: four frames of a screen. Marks that pass more often may seem to run backwards.
#define PASSING_MIN (4.0 / 60)

// In seconds: a frame of a screen. No cel is shown for less, but at a keyframe.
#define SHOWING_MIN (1.0 / 60)

// The gap between cels is at first a pixel or two, as a share of the view, and grows until they fit. At its
// widest, it is a turn in radians that a cube can make without seeming to go backwards.
#define GAP_MIN 0.002
#define GAP_GROWTH 1.3
#define GAP_MAX 0.6

enum {
    CELS_MAX = 400,
    CEL_COST = 12,    // its markup is as long as so many points
    SHOWING_COST = 3, // likewise
};

// In views: how far from the view a surface is drawn, so that it can slide in.
#define RANGE_MAX_VIEWS 100

enum { POSTER_COST = 16 }; // the markup that moves it is as long as so many points

// With the start. In 3D each has more lines, and they soon make a tangle.
enum { GHOSTS_MAX = 8, DEEP_GHOSTS_MAX = 5 };

// As shares of the view: the least gap between ghosts, and that for the two ends of a stroke, a pixel.
#define GHOST_GAP_MIN 0.04
#define END_GAP_MIN 0.0015

enum { STROKE_ENDS = 2 };

// Costs, of about 15 bytes each. Posters take the place of figures in the outline, so they add little.
enum { POSTERS_COST_MAX = 400000, FLIPBOOKS_COST_MAX = 160000, GHOSTS_COST_MAX = 60000 };

// Draws one surface again and again, in different poses. It has few lines, so that many drawings fit in a
// picture, and a large mesh is thinned only once.
typedef struct {
    const Tour *tour;
    const View *view;
    Vec3 period;
    Sketch sketch;
    Wireframe wireframe;
} ModelSheet;

// What a drawing adds to a file, in points.
static size_t drawing_cost(const Outline *drawing) {
    return drawing->points.count + FIGURE_COST * drawing->figures.count;
}

// Until this is called, it has `sketch.detail`.
static void model_sheet_simplify(ModelSheet *sheet) {
    const Surface *surface = sheet->tour->surface;
    sheet->sketch.detail = SIMPLE_DETAIL;
    if (sheet->sketch.wireframe || surface->kind != SURFACE_MESH ||
        surface_primitive_count(surface) <= SIMPLE_MESH)
        return;
    View whole = *sheet->view;
    whole.box = surface_own_box(surface);
    wireframe_build(&sheet->wireframe, surface, &whole, SIMPLE_DETAIL);
    sheet->sketch.wireframe = &sheet->wireframe;
}

// The copies that may come into view with these shifts.
static Tiling model_sheet_copies(const ModelSheet *sheet, Aabb shifts) {
    return tiling_of(sheet->period, tour_swept(sheet->tour, shifts), sheet->view->box);
}

// Adds that part of a copy to the drawing which is in the view or in `range`.
// The view grows no more than it must, for its error grows with it. Its z gives the ends of a 2D surface.
static void model_sheet_draw(ModelSheet *sheet, Outline *drawing, Pose pose, Vec3 offset, Aabb range) {
    const Surface *surface = sheet->tour->surface;
    const Aabb reach = tour_reach(sheet->tour, vec3_add(pose.shift, offset));
    View view = *sheet->view;
    if (aabb_overlaps(range, reach))
        view.box = aabb_union(view.box, aabb_intersection(range, reach));
    if (!view.spatial || placement_runs_along_z(surface))
        view.box.min.z = sheet->view->box.min.z, view.box.max.z = sheet->view->box.max.z;
    sheet->sketch.pen.outline = drawing;
    sheet->sketch.pen.view = &view;
    sketch_copy(&sheet->sketch, surface, pose, offset);
    sheet->sketch.pen.view = sheet->view;
}

// The same for each copy. False, and unfinished, if the drawing then costs more than `most`.
static bool model_sheet_draw_all(ModelSheet *sheet, Outline *drawing, Pose pose, const Tiling *copies,
                                 Aabb range, size_t most) {
    if (tiling_count(copies) > (real)most)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(copies) && drawing_cost(drawing) <= most; copy++)
        model_sheet_draw(sheet, drawing, pose, tiling_shift(copies, (real)copy), range);
    return drawing_cost(drawing) <= most;
}

// The greatest costs of its drawings.
typedef struct {
    size_t posters, flipbook;
} Allowance;

static void belt_build(Belt *belt, const Tour *tour, const View *view) {
    const Vec3 normal = tour_fixed_normal(tour->surface);
    const Keyframe *keys = tour->keyframes.list.items;
    const size_t count = tour->keyframes.list.count;
    *belt = (Belt){.direction = {-normal.y, normal.x, 0}};
    real speed = 0;
    for (size_t i = 1; i < count; i++) {
        const real way = fabs(vec3_dot_or_zero(belt->direction, vec3_sub(keys[i].shift, keys[i - 1].shift)));
        if (way > view_error(view).x)
            speed = larger(speed, way / (keys[i].time - keys[i - 1].time));
    }
    belt->spacing = larger(SPACING_MIN * view_extent(view), PASSING_MIN * speed);
    if (view->spatial || speed == 0 || belt->spacing > SPACING_MAX * view_extent(view))
        return;
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(belt->travel, vec3_dot(belt->direction, vec3_sub(keys[i].shift, keys->shift)));
}

typedef struct {
    Flipbook *book;
    ModelSheet *sheet;
    const Keyframes *keyframes;
    bool slides; // the cels all have the first shift
    Tiling copies;
    Aabb range;
    size_t most, cost;
    real gap;
} Plan;

// With the shift that a cel would have.
static Keyframe key_at(const Plan *plan, size_t index) {
    const Keyframe *keys = plan->keyframes->list.items;
    return (Keyframe){keys[index].time, keys[plan->slides ? 0 : index].shift, keys[index].degrees};
}

static real length_of(const Plan *plan, Vec3 shift, real degrees) {
    return vec3_length(shift) + plan->sheet->tour->radius * RADIANS_PER_DEGREE * fabs(degrees);
}

// The nearest within the gap; else the place of the next to be made.
static size_t find_cel(const Plan *plan, Keyframe pose) {
    size_t best = plan->book->cels.count;
    real least = plan->gap;
    for (size_t i = 0; i < plan->book->cels.count; i++) {
        const Keyframe drawn = plan->book->cels.items[i].pose;
        const real gap =
            length_of(plan, vec3_sub(drawn.shift, pose.shift), remainder(drawn.degrees - pose.degrees, 360));
        if (gap < least)
            least = gap, best = i;
    }
    return best;
}

// False if it does not fit.
static bool show(Plan *plan, Keyframe pose, real time) {
    Flipbook *book = plan->book;
    const size_t cel = find_cel(plan, pose), shown = book->showings.count;
    if (cel == book->cels.count) {
        ARRAY_PUSH(book->cels, ((Cel){.pose = pose}));
        plan->cost += CEL_COST;
    }
    if (shown == 0 || book->showings.items[shown - 1].cel != cel) {
        ARRAY_PUSH(book->showings, ((Showing){time, cel}));
        plan->cost += SHOWING_COST;
    }
    return book->cels.count <= CELS_MAX && plan->cost <= plan->most;
}

// A pose is shown from half a step before its time.
static bool plan_showings(Plan *plan) {
    bool fits = show(plan, key_at(plan, 0), 0);
    for (size_t i = 1; fits && i < plan->keyframes->list.count; i++) {
        const Keyframe from = key_at(plan, i - 1), to = key_at(plan, i);
        const real way = length_of(plan, vec3_sub(to.shift, from.shift), to.degrees - from.degrees);
        const real steps = larger(1, ceil(smaller(2 * way / plan->gap, (to.time - from.time) / SHOWING_MIN))),
                   step = (to.time - from.time) / steps;
        for (size_t k = 1; fits && (real)k <= steps; k++) {
            const real time = from.time + (real)k * step;
            fits = show(plan, keyframe_between(from, to, time), time - step / 2);
        }
    }
    return fits;
}

static bool draw_cels(Plan *plan) {
    model_sheet_simplify(plan->sheet);
    ARRAY_EACH(Cel, cel, plan->book->cels) {
        if (!model_sheet_draw_all(plan->sheet, &cel->drawing,
                                  keyframe_pose(plan->sheet->tour->movement, cel->pose), &plan->copies,
                                  plan->range, plan->most - plan->cost))
            return false;
        outline_sort(&cel->drawing);
        plan->cost += drawing_cost(&cel->drawing);
    }
    return true;
}

static void flipbook_free(Flipbook *book) {
    for (size_t i = 0; i < book->cels.count; i++)
        outline_free(&book->cels.items[i].drawing);
    free(book->cels.items);
    free(book->showings.items);
    *book = (Flipbook){0};
}

// It is empty if one cel would do. False, and empty, if the cels that fit are too few to follow the motion.
static bool flipbook_build(Plan plan) {
    Flipbook *book = plan.book;
    const real widest = GAP_MAX * plan.sheet->tour->radius;
    plan.gap = smaller(GAP_MIN * view_extent(plan.sheet->view), widest);
    while (plan.gap > 0 && plan.gap <= widest) {
        plan.cost = 0;
        const bool is_planned = plan_showings(&plan), is_still = is_planned && book->cels.count == 1;
        if (is_planned && !is_still && draw_cels(&plan))
            return true;
        flipbook_free(book);
        if (is_still)
            return true;
        plan.gap *= GAP_GROWTH;
    }
    return false;
}

// Actors.

static bool turns(const Surface *surface) {
    return surface->movement && coefficient_varies(surface->movement->turn) &&
           vec3_is_zero(tour_fixed_normal(surface));
}

// In 3D the view's box cuts what has no end, and only a plane that is square to it keeps its shape.
static bool can_slide(const Surface *surface, const View *view, Vec3 period) {
    return tour_is_endless(surface) ? !view->spatial || vec3_zeros(tour_fixed_normal(surface)) == 2
                                    : !view->deep || vec3_is_zero(period);
}

static bool can_spin(const Surface *surface, const View *view, Vec3 period) {
    return turns(surface) && can_slide(surface, view, period) &&
           tour_is_parallel(surface->movement->axis, view->near);
}

// Whether it will need a flipbook, if it moves at all.
static bool actor_may_flip(const Surface *surface, const View *view, Vec3 period) {
    return surface_moves(surface) &&
           (!can_slide(surface, view, period) || (turns(surface) && !can_spin(surface, view, period)));
}

// Takes out the motion of a surface within itself, which changes nothing that is drawn.
static void drop_unseen_motion(Actor *actor) {
    Keyframe *keys = actor->keyframes.list.items;
    const Vec3 normal = tour_fixed_normal(actor->surface);
    for (size_t i = 1; i < actor->keyframes.list.count; i++)
        if (placement_runs_along_z(actor->surface))
            keys[i].shift.z = keys->shift.z;
        else if (!vec3_is_zero(normal))
            keys[i] = (Keyframe){
                keys[i].time,
                vec3_madd(keys->shift, normal, vec3_dot(normal, vec3_sub(keys[i].shift, keys->shift))),
                keys->degrees};
}

static Aabb shifts_of(const Keyframes *keyframes) {
    Aabb shifts = AABB_EMPTY;
    for (size_t i = 0; i < keyframes->list.count; i++)
        shifts = aabb_including(shifts, keyframes->list.items[i].shift);
    return shifts;
}

// Holds all that sliding and spinning may bring into view, of the copy that has this pivot.
static Aabb range_of(const Actor *actor, const View *view, Aabb shifts, Vec3 pivot) {
    const Vec3 start = actor->keyframes.list.items->shift;
    const Aabb limit = aabb_grown(view->box, RANGE_MAX_VIEWS * view_extent(view));
    Aabb range = view->box;
    if (actor->slides)
        range = (Aabb){vec3_sub(range.min, vec3_sub(shifts.max, start)),
                       vec3_sub(range.max, vec3_sub(shifts.min, start))};
    if (actor->spin != 0)
        range = aabb_grown((Aabb){pivot, pivot},
                           vec3_length(vec3_larger(vec3_sub(range.max, pivot), vec3_sub(pivot, range.min))));
    return aabb_intersection(range, limit);
}

// Of its posters.
static size_t actor_cost(const Actor *actor) {
    size_t cost = 0;
    for (size_t i = 0; i < actor->posters.count; i++)
        cost += POSTER_COST + drawing_cost(&actor->posters.items[i].drawing);
    return cost;
}

static bool draw_posters(Actor *actor, ModelSheet *sheet, size_t most) {
    const Pose start = keyframe_pose(sheet->tour->movement, *actor->keyframes.list.items);
    const Aabb shifts = shifts_of(&actor->keyframes);
    const Tiling copies = model_sheet_copies(sheet, shifts);
    const real count = actor->spin != 0 ? tiling_count(&copies) : 1;
    size_t cost = 0;
    for (size_t copy = 0; (real)copy < count; copy++) {
        const Vec3 offset = actor->spin != 0 ? tiling_shift(&copies, (real)copy) : VEC3_ZERO;
        const Vec3 pivot = vec3_add(pose_point(&start, start.pivot), offset);
        ARRAY_PUSH(actor->posters, ((Poster){.pivot = pivot}));
        Outline *drawing = &actor->posters.items[copy].drawing;
        const Aabb range = range_of(actor, sheet->view, shifts, pivot);
        if (actor->spin != 0)
            model_sheet_draw(sheet, drawing, start, offset, range);
        else if (!model_sheet_draw_all(sheet, drawing, start, &copies, range, most))
            return false;
        outline_sort(drawing);
        if ((cost += POSTER_COST + drawing_cost(drawing)) > most)
            return false;
    }
    return true;
}

// False if its posters would cost too much. Free it either way.
static bool actor_build(Actor *actor, ModelSheet *sheet, Fate fate, Allowance allowance) {
    const Surface *surface = sheet->tour->surface;
    const View *view = sheet->view;
    const Pose start = surface_pose(surface, 0);
    *actor = (Actor){
        surface, fate, .slides = can_slide(surface, view, sheet->period),
        .spin = can_spin(surface, view, sheet->period) ? copysign(1, vec3_dot(start.axis, view->near)) : 0,
        .depth = sheet->tour->hull.count == 0
                     ? -INFINITY
                     : vec3_dot(aabb_centre(hull_box(&sheet->tour->hull, &start)), view->near)};
    actor->keyframes.blurred = sheet->tour->keyframes.blurred;
    ARRAY_APPEND(actor->keyframes.list, sheet->tour->keyframes.list);
    belt_build(&actor->belt, sheet->tour, view);
    drop_unseen_motion(actor);
    if (!draw_posters(actor, sheet, allowance.posters))
        return false;
    if (actor_may_flip(surface, view, sheet->period)) {
        const Aabb shifts = shifts_of(&actor->keyframes);
        actor->keyframes.blurred |= !flipbook_build((Plan){
            &actor->flipbook, sheet, &actor->keyframes, actor->slides, model_sheet_copies(sheet, shifts),
            range_of(actor, view, shifts, VEC3_ZERO), .most = allowance.flipbook});
    }
    return true;
}

static void actor_free(Actor *actor) {
    for (size_t i = 0; i < actor->posters.count; i++)
        outline_free(&actor->posters.items[i].drawing);
    free(actor->posters.items);
    free(actor->keyframes.list.items);
    free(actor->belt.travel.items);
    flipbook_free(&actor->flipbook);
}

// Where a surface goes, for a picture that stands still: its lines in a few poses that are far apart.
//
// Farthest-point sampling: each ghost is in the pose that is furthest from those before it. So the ends of a
// stroke come first, however brief or fast it is.

// A plane may slide within itself unseen.
static real gap_between(const ModelSheet *sheet, const Pose *a, const Pose *b) {
    const Tour *tour = sheet->tour;
    real gap = hull_gap(&tour->hull, a, b);
    Vec3 normal;
    for (int bits = 0; tour->surface->kind == SURFACE_PLANE && bits < AABB_CORNERS; bits++) {
        const Vec3 corner = aabb_corner(sheet->view->box, bits);
        gap =
            larger(gap, fabs(tour_height(tour, a, corner, &normal) - tour_height(tour, b, corner, &normal)));
    }
    return gap;
}

static bool is_in_view(const ModelSheet *sheet, const Pose *pose) {
    const Aabb view = sheet->view->box;
    if (sheet->tour->surface->kind != SURFACE_PLANE) {
        const Aabb box = hull_box(&sheet->tour->hull, pose);
        return !vec3_is_zero(sheet->period) ||
               aabb_overlaps(sheet->tour->surface->planar ? aabb_along_z(box) : box, view);
    }
    Vec3 normal;
    const real height = tour_height(sheet->tour, pose, aabb_centre(view), &normal);
    return fabs(height) <= vec3_dot_terms(normal, view_sides(sheet->view)) / 2;
}

// Brings each sample's gap from the ghosts up to date with this one, which then becomes the furthest of them.
// Returns its gap.
static real take_furthest(const ModelSheet *sheet, real *gaps, Pose *ghost) {
    const Pose latest = *ghost;
    real widest = 0;
    for (size_t i = 0; i < sheet->tour->samples; i++) {
        Pose pose;
        const bool counts = gaps[i] > 0 && tour_sample(sheet->tour, i, &pose) && is_in_view(sheet, &pose);
        gaps[i] = counts ? smaller(gaps[i], gap_between(sheet, &latest, &pose)) : 0;
        if (counts && gaps[i] > widest)
            widest = gaps[i], *ghost = pose;
    }
    return widest;
}

// Returns how many there are. The first is the start.
static int choose_poses(ModelSheet *sheet, Pose *poses) {
    real *gaps = memory_resize(NULL, sheet->tour->samples, sizeof *gaps);
    for (size_t i = 0; i < sheet->tour->samples; i++)
        gaps[i] = INFINITY;
    Pose pose = poses[0] = surface_pose(sheet->tour->surface, 0);
    int count = 1;
    while (count < (sheet->view->deep ? DEEP_GHOSTS_MAX : GHOSTS_MAX) &&
           take_furthest(sheet, gaps, &pose) >
               (count <= STROKE_ENDS ? END_GAP_MIN : GHOST_GAP_MIN) * view_extent(sheet->view))
        poses[count++] = pose;
    free(gaps);
    return count;
}

static bool add_ghost(Outline *ghosts, ModelSheet *sheet, Pose pose, size_t most) {
    const size_t points = ghosts->points.count, figures = ghosts->figures.count;
    const Tiling copies = model_sheet_copies(sheet, (Aabb){pose.shift, pose.shift});
    if (model_sheet_draw_all(sheet, ghosts, pose, &copies, AABB_EMPTY, most))
        return true;
    ghosts->points.count = points, ghosts->figures.count = figures;
    return false;
}

// They add no more than `allowance` to the cost of the drawing.
// That of the start comes last, for it only shows once the surface has left.
static void ghosts_add(Outline *ghosts, ModelSheet *sheet, size_t allowance) {
    Pose poses[GHOSTS_MAX];
    const int count = choose_poses(sheet, poses);
    if (count == 1)
        return;
    const size_t most = drawing_cost(ghosts) + allowance;
    model_sheet_simplify(sheet);
    sheet->sketch.pen.lines_only = true;
    for (int i = 1; i <= count && add_ghost(ghosts, sheet, poses[i % count], most);)
        i++;
    sheet->sketch.pen.lines_only = false;
}

// All the surfaces that move or break.

typedef struct {
    Fate fate;
    size_t shots; // in which it breaks
} Record;

typedef struct {
    Animation *animation;
    const AnimationRequest *request;
    Stage stage;
    Allowance allowance; // what is left for posters, and each flipbook's share
    size_t tours;
} Director;

// One for each surface.
static Record *record_breaks(const AnimationRequest *request) {
    Record *records = memory_new(request->geometry->surface_count, sizeof *records);
    for (size_t i = 0; i < request->track_count; i++)
        for (size_t k = 0; k < request->tracks[i].breaks.count; k++) {
            const Break broken = request->tracks[i].breaks.items[k];
            Record *record = &records[broken.surface];
            record->fate.first = record->shots++ > 0 ? smaller(record->fate.first, broken.time) : broken.time;
            record->fate.last = larger(record->fate.last, broken.time);
        }
    return records;
}

static Fate fate_of(Record record, size_t shots) {
    return (Fate){record.shots > 0 ? record.fate.first : INFINITY,
                  record.shots > 0 && record.shots == shots ? record.fate.last : INFINITY};
}

static void add_actor(Director *director, ModelSheet *sheet, Fate fate) {
    Animation *animation = director->animation;
    Actor actor;
    if (!actor_build(&actor, sheet, fate, director->allowance)) {
        actor_free(&actor);
        animation->frozen++;
        return;
    }
    ARRAY_PUSH(animation->actors, actor);
    animation->acts[actor.surface - director->request->geometry->surfaces] = true;
    animation->blurred += actor.keyframes.blurred;
    animation->coarsened += actor.flipbook.cels.count > 0 && actor.flipbook.cels.items->drawing.coarsened > 0;
    director->allowance.posters -= actor_cost(&actor);
}

static void add_surface(Director *director, const Surface *surface, Fate fate) {
    const AnimationRequest *request = director->request;
    if (!surface_moves(surface) && isinf(fate.first))
        return;
    if (director->tours++ >= TOURS_MAX) {
        director->animation->frozen++;
        return;
    }
    Tour tour;
    tour_build(&tour, &director->stage, surface, smaller(request->duration, fate.last));
    ModelSheet sheet = {&tour, request->view,
                        tour_is_endless(surface) ? VEC3_ZERO : request->geometry->period,
                        .sketch = {.ball = request->ball, .detail = request->detail}};
    add_actor(director, &sheet, fate);
    if (surface_moves(surface))
        ghosts_add(&director->animation->ghosts, &sheet, GHOSTS_COST_MAX / director->stage.movers);
    sketch_free(&sheet.sketch);
    wireframe_free(&sheet.wireframe);
    free(tour.keyframes.list.items);
}

static size_t flipbook_share(const AnimationRequest *request) {
    const Geometry *geometry = request->geometry;
    size_t count = 0;
    for (size_t i = 0; i < geometry->surface_count; i++)
        count += actor_may_flip(&geometry->surfaces[i], request->view, geometry->period);
    return FLIPBOOKS_COST_MAX / (count > 0 ? count : 1);
}

// The painter's order at the start; in a tie, that of the scene.
static int compare_actors(const void *first, const void *second) {
    const Actor *a = first, *b = second;
    return COMPARE_OR(a->depth, b->depth, COMPARE(a->surface, b->surface));
}

void animation_build(Animation *animation, const AnimationRequest *request) {
    const Geometry *geometry = request->geometry;
    *animation = (Animation){0};
    if (!geometry->moves && !geometry->has_breaks)
        return;
    Director director = {animation,
                         request,
                         stage_of(geometry, request->view->box, TOUR_ERROR * view_extent(request->view)),
                         {POSTERS_COST_MAX, flipbook_share(request)},
                         0};
    Record *records = record_breaks(request);
    animation->acts = memory_new(geometry->surface_count, sizeof(bool));
    for (int touched = 1; touched >= 0; touched--)
        for (size_t i = 0; i < geometry->surface_count; i++)
            if ((request->touched && request->touched[i]) == touched)
                add_surface(&director, &geometry->surfaces[i], fate_of(records[i], request->shots));
    free(records);
    ARRAY_SORT(animation->actors, compare_actors);
}

void animation_free(Animation *animation) {
    for (size_t i = 0; i < animation->actors.count; i++)
        actor_free(&animation->actors.items[i]);
    free(animation->actors.items);
    free(animation->acts);
    outline_free(&animation->ghosts);
}
