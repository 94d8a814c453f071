#include "geom/touch.h"

#include "geom/height.h"

// A stretch on which the ball closes in on one side of the feature.
typedef struct {
    const Height *height;
    Span span;
    double side;
    double contact;     // side x height when the ball touches
    double top, bottom; // the gap at the two ends
    bool from_start;    // the gap has been the same, to rounding, since the arc began
} Fall;

static double fall_solve(const Fall *fall, double gap) {
    return height_solve(fall->height, fall->side * (fall->contact + gap), fall->span);
}

static bool covers(const Feature *feature, const Probe *probe, double s) {
    return feature->fence_count == 0 || feature_covers(feature, arc_position(probe->arc, s), probe->slack);
}

static bool fall_grazes(const Fall *fall, const Feature *feature, const Probe *probe, Touch *touch) {
    *touch = (Touch){fall->span.end, fall->side, false};
    return fall->top > TOUCH_SLACKS * probe->slack && fall->bottom <= probe->slack &&
           touch->s <= probe->until && covers(feature, probe, touch->s);
}

static bool fall_touches(const Fall *fall, const Feature *feature, const Probe *probe, Touch *touch) {
    // A ball that is past a face's depth when it enters the face's fences has already passed the
    // lesser depth of an edge; and likewise from an edge to a corner.
    const double deep = smaller(fall->top, 0) - (1 + (int)feature->rank) * probe->slack;
    if (!(fall->bottom < deep))
        return probe->grazes && fall_grazes(fall, feature, probe, touch);
    // Where the gap only just reaches zero, the top is a simple root and the zero a double one.
    const bool from_top = fall->top <= probe->slack;
    *touch =
        (Touch){from_top ? fall->span.begin : fall_solve(fall, 0), fall->side, from_top && fall->from_start};
    if (touch->s > probe->until)
        return false;
    if (feature->fence_count == 0 && !touch->sinking)
        return true;
    const double sunk = fall_solve(fall, deep);
    if (!covers(feature, probe, sunk))
        return false;
    if (touch->sinking || !covers(feature, probe, touch->s))
        touch->s = sunk;
    return touch->s <= probe->until;
}

static bool can_touch_from(const Feature *feature, const Probe *probe, double side, double height) {
    if (!feature->two_sided)
        return side > 0;
    return side * height > 0 && (side > 0 || !touch_is_snug(feature, probe->radius, probe->slack));
}

bool touch_first(const Feature *feature, const Probe *probe, Touch *touch) {
    Height height;
    height_along(&height, feature, probe->arc);
    Stretches stretches;
    height_stretches(&height, probe->horizon, &stretches);
    const double start = height_at(&height, 0);
    Fall fall = {.height = &height, .from_start = true};
    double before = start;
    for (int i = 0; i < stretches.count && fall.span.end <= probe->until; i++) {
        fall.span = (Span){fall.span.end, stretches.end[i]};
        const double after = height_at(&height, fall.span.end);
        fall.side = after < before ? 1 : -1;
        if (can_touch_from(feature, probe, fall.side, before)) {
            // A hop ends at the height where it began, even a hop smaller than that height's rounding.
            bool hops = fabs(fall.side * start - probe->radius) <= probe->slack;
            fall.contact = hops ? fall.side * start : probe->radius;
            fall.top = fall.side * before - fall.contact;
            fall.bottom = fall.side * after - fall.contact;
            if (fall_touches(&fall, feature, probe, touch))
                return true;
        }
        fall.from_start = fall.from_start && fabs(after - start) <= probe->slack;
        before = after;
    }
    return false;
}
