#include "picture/motion/actor.h"

#include "picture/surfaces/outline.h"
#include "picture/surfaces/placement.h"

#include <stdlib.h>

// In views: how far from the view a surface is drawn, so that it can slide in.
#define RANGE_MAX_VIEWS 100

enum { POSTER_COST = 16 }; // the markup that moves it is as long as so many points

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

bool actor_may_flip(const Surface *surface, const View *view, Vec3 period) {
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
    return (Aabb){vec3_larger(range.min, limit.min), vec3_smaller(range.max, limit.max)};
}

size_t actor_cost(const Actor *actor) {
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

bool actor_build(Actor *actor, ModelSheet *sheet, Fate fate, Allowance allowance) {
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
        const FlipbookRequest request = {&actor->keyframes, actor->slides, model_sheet_copies(sheet, shifts),
                                         range_of(actor, view, shifts, VEC3_ZERO), allowance.flipbook};
        actor->keyframes.blurred |= !flipbook_build(&actor->flipbook, sheet, &request);
    }
    return true;
}

void actor_free(Actor *actor) {
    for (size_t i = 0; i < actor->posters.count; i++)
        outline_free(&actor->posters.items[i].drawing);
    free(actor->posters.items);
    free(actor->keyframes.list.items);
    free(actor->belt.travel.items);
    flipbook_free(&actor->flipbook);
}
