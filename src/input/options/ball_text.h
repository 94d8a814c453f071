// The values of --ball and --random-balls.
#ifndef INPUT_OPTIONS_BALL_TEXT_H
#define INPUT_OPTIONS_BALL_TEXT_H

#include "input/text/scan.h"
#include "scene/balls.h"

bool ball_read(Slice text, Balls *balls, Problem *problem);
bool random_balls_read(Slice text, Balls *balls, Problem *problem);

#endif
