#include "picture/motion/flipbook.h"

#include "math/angle.h"
#include "picture/surfaces/outline.h"

#include <stdlib.h>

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

typedef struct {
    Flipbook *book;
    ModelSheet *sheet;
    const FlipbookRequest *request;
    real gap;
    size_t cost;
} Plan;

// With the shift that a cel would have.
static Keyframe key_at(const Plan *plan, size_t index) {
    const Keyframe *keys = plan->request->keyframes->list.items;
    return (Keyframe){keys[index].time, keys[plan->request->slides ? 0 : index].shift, keys[index].degrees};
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
    return book->cels.count <= CELS_MAX && plan->cost <= plan->request->most;
}

// A pose is shown from half a step before its time.
static bool plan_showings(Plan *plan) {
    bool fits = show(plan, key_at(plan, 0), 0);
    for (size_t i = 1; fits && i < plan->request->keyframes->list.count; i++) {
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
    const FlipbookRequest *request = plan->request;
    model_sheet_simplify(plan->sheet);
    for (Cel *cel = plan->book->cels.items; cel < plan->book->cels.items + plan->book->cels.count; cel++) {
        if (!model_sheet_draw_all(plan->sheet, &cel->drawing,
                                  keyframe_pose(plan->sheet->tour->movement, cel->pose), &request->copies,
                                  request->range, request->most - plan->cost))
            return false;
        outline_sort(&cel->drawing);
        plan->cost += drawing_cost(&cel->drawing);
    }
    return true;
}

bool flipbook_build(Flipbook *book, ModelSheet *sheet, const FlipbookRequest *request) {
    const real widest = GAP_MAX * sheet->tour->radius;
    *book = (Flipbook){0};
    real gap = smaller(GAP_MIN * view_extent(sheet->view), widest);
    while (gap > 0 && gap <= widest) {
        Plan plan = {book, sheet, request, gap, 0};
        const bool is_planned = plan_showings(&plan), is_still = is_planned && book->cels.count == 1;
        if (is_planned && !is_still && draw_cels(&plan))
            return true;
        flipbook_free(book);
        if (is_still)
            return true;
        gap *= GAP_GROWTH;
    }
    return false;
}

void flipbook_free(Flipbook *book) {
    for (size_t i = 0; i < book->cels.count; i++)
        outline_free(&book->cels.items[i].drawing);
    free(book->cels.items);
    free(book->showings.items);
    *book = (Flipbook){0};
}
