// A surface, a ball or an aim from its text: fields, and then attributes such as name=floor, stop and at=0,2.
#ifndef INPUT_ITEM_H
#define INPUT_ITEM_H

#include "input/setting.h"
#include "scene/shot.h"

// All that attributes can set.
typedef struct {
    char *name;
    Surface surface;
    Movement movement;
    Ball ball;
    real length, speed, seed; // of random bars and balls
    bool flat, rest;          // of an aim
} Item;

// A mesh's path is relative to the scene file, which may be NULL. Formulas join the list.
bool surface_read(const Setting *option, Slice text, const char *file, Formula **formulas, Surfaces *surfaces,
                  Problem *problem);

bool ball_read(Slice text, Balls *balls, Problem *problem);
bool random_balls_read(Slice text, Balls *balls, Problem *problem);

// `ball` is replaced by the name of the ball that must get there, or by NULL. The caller frees it.
bool aim_read(Slice text, Goal *goal, char **ball, Problem *problem);

#endif
