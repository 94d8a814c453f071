// --random-bars: bars scattered over the bounds, the same for a seed on every machine.
#ifndef SCENE_RANDOM_BARS_H
#define SCENE_RANDOM_BARS_H

#include "scene/shot.h"

// Replaces each SURFACE_RANDOM_BARS by its bars, in its place in the list. They have their centres in the
// shot's bounds, and keep clear of its balls.
bool random_bars_scatter(Surfaces *surfaces, const Shot *shot, Problem *problem);

#endif
