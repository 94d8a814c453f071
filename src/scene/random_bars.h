// --random-bars: bars scattered over the bounds.
#ifndef SCENE_RANDOM_BARS_H
#define SCENE_RANDOM_BARS_H

#include "scene/shot.h"

// Replaces each SURFACE_RANDOM_BARS by its bars, in its place in the list. They have their centres in the
// shot's bounds, keep clear of its balls, and are the same for a seed on every machine.
bool random_bars_scatter(Surfaces *surfaces, const Shot *shot, Problem *problem);

#endif
