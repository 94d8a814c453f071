// The attributes move=, turn=, pivot= and axis=.
#ifndef INPUT_OPTIONS_MOVEMENT_TEXT_H
#define INPUT_OPTIONS_MOVEMENT_TEXT_H

#include "input/options/attribute.h"

// Its movement starts as MOVEMENT_NONE.
typedef struct {
    Movement movement;
    bool has_shift, has_turn, has_axis;
} MovementText;

// `formulas` is the list that its formulas join.
bool movement_text_set(MovementText *text, Attribute attribute, Slice value, Formula **formulas,
                       Problem *problem);

// Gives the movement, if there is one, to a surface that has its fields.
bool movement_text_finish(const MovementText *text, Surface *surface, Problem *problem);

#endif
