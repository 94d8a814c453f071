#include "picture/motion/belt.h"

// As shares of the view. A belt that would need wider gaps has no marks.
#define SPACING_MIN 0.04
#define SPACING_MAX 0.5

// In seconds: four frames of a screen. Marks that pass more often may seem to run backwards.
#define PASSING_MIN (4.0 / 60)

void belt_build(Belt *belt, const Tour *tour, const View *view) {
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
