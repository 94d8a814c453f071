// A surface or a ball from its text: fields, and then attributes such as name=floor, stop and at=0,2.
#ifndef INPUT_OPTIONS_SURFACE_TEXT_H
#define INPUT_OPTIONS_SURFACE_TEXT_H

#include "input/options/setting.h"
#include "scene/balls.h"

// All that attributes can set.
typedef struct {
    char *name;
    Surface surface;
    Movement movement;
    Ball ball;
    real length, speed, seed; // of random bars and balls
} Item;

// A mesh's path is relative to the scene file, which may be NULL. Formulas join the list.
bool surface_read(const Setting *option, Slice text, const char *file, Formula **formulas, Surfaces *surfaces,
                  Problem *problem);

bool ball_read(Slice text, Balls *balls, Problem *problem);
bool random_balls_read(Slice text, Balls *balls, Problem *problem);

#endif
