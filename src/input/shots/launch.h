// A shot as layers of values build it up: files, options, a row of --shots, and the sweeps.
#ifndef INPUT_SHOTS_LAUNCH_H
#define INPUT_SHOTS_LAUNCH_H

#include "input/text/value.h"
#include "scene/parameter.h"
#include "scene/shot.h"

// A value, and the layer that gave it. Layer 0 is "not given".
typedef struct {
    real value;
    int layer;
} Layered;

// What is folded into the velocity once all layers are in.
typedef struct {
    int layer, velocity_layer;
    Layered angle, speed;
} Launch;

// Turns and scales the velocity.
bool launch_finish(const Launch *launch, Vec3 *velocity, Problem *problem);

// 0 if none was given, or a velocity has cancelled it.
real launch_speed(const Launch *launch);

// Adds a layer.
void launch_vary(Launch *launch, Shot *shot, const Variation *variation);

// PARAMETERS if there is none of this name.
Parameter parameter_by_name(Slice name);

// `what` is "column", or whatever else the name was meant as.
void parameter_refuse_unknown(Slice name, const char *what, Problem *problem);

Range parameter_range(Parameter parameter);

#endif
