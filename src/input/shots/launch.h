// A shot as its sources build it up, each over those before: files, options, a row of --shots, and the
// sweeps.
#ifndef INPUT_SHOTS_LAUNCH_H
#define INPUT_SHOTS_LAUNCH_H

#include "input/text/value.h"
#include "scene/parameter.h"
#include "scene/shot.h"

// A value, and the precedence of the source that gave it, from 1; 0 if none did.
typedef struct {
    real value;
    int precedence;
} Ranked;

// What is folded into the shot once all sources are read.
typedef struct {
    int precedence, velocity_precedence;
    Ranked angle, speed, heading;
    Ranked gravity; // its size
} Launch;

// Turns and scales the velocity, and then turns it and the spin to the heading. Scales gravity.
bool launch_finish(const Launch *launch, Shot *shot, Problem *problem);

// 0 if none was given, or a velocity has cancelled it.
real launch_speed(const Launch *launch);

// Adds a source.
void launch_vary(Launch *launch, Shot *shot, const Variation *variation);

// PARAMETERS if there is none of this name. A dash may stand for _.
Parameter parameter_by_name(Slice name);

bool parameter_refuse_unknown(Slice name, Problem *problem);

Range parameter_range(Parameter parameter);

// Whether the text is a word for infinity, and the parameter may be that.
bool parameter_is_infinite(Parameter parameter, Slice text);

#endif
