#include "input/options/movement_text.h"

#include "collide/decompose.h"
#include "collide/moving/frame.h"
#include "input/text/value.h"

bool movement_text_set(MovementText *text, Attribute attribute, Slice value, Formula **formulas,
                       Problem *problem) {
    const Variables time = {MOVEMENT_VARIABLES, formulas};
    Movement *movement = &text->movement;
    switch (attribute) {
    case ATTRIBUTE_MOVE:
        text->has_shift = true;
        return value_coefficient_vector(value, &time, movement->shift, problem);
    case ATTRIBUTE_TURN:
        text->has_turn = true;
        return value_coefficient(value, RANGE_ANY, &time, &movement->turn, problem);
    case ATTRIBUTE_PIVOT:
        movement->has_pivot = true;
        return value_vector(value, &movement->pivot, problem);
    default:
        text->has_axis = true;
        return value_vector(value, &movement->axis, problem) &&
               (!vec3_is_zero(movement->axis) ||
                REFUSE(problem, "it is zero; give the direction to turn about, such as 0,0,1"));
    }
}

bool movement_text_finish(const MovementText *text, Surface *surface, Problem *problem) {
    Movement movement = text->movement;
    if (!text->has_turn && (movement.has_pivot || text->has_axis))
        return REFUSE(problem, "%s belongs to a rotation; add turn=", text->has_axis ? "axis=" : "pivot=");
    if (!text->has_turn && !text->has_shift)
        return true;
    if (!movement.has_pivot && surface->kind != SURFACE_RANDOM_BARS)
        movement.pivot = default_pivot(surface);
    Frame start;
    frame_make(&start, &movement, (Sum){0, 0});
    if (start.status == FRAME_NOT_FINITE)
        return REFUSE(problem, "its move= or turn= has no finite value or speed at t = 0");
    surface->movement = memory_resize(NULL, 1, sizeof movement);
    *surface->movement = movement;
    return true;
}
