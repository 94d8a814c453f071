// Settings that the rest of the scene leaves without effect.
#ifndef INPUT_OPTIONS_EFFECT_H
#define INPUT_OPTIONS_EFFECT_H

#include "scene/shot.h"

// The game loop has no friction, spin or air, and refuses them.
bool effect_check_stepped(const Shot *shot, const Surfaces *surfaces, Problem *problem);

// A line for each such setting.
void effect_warn(const Shot *shot, const Surfaces *surfaces);

// A line for each of the world's coefficients that was given, but that no surface takes.
void effect_warn_overridden(const Material *given, const Shot *shot, const Surfaces *surfaces);

#endif
