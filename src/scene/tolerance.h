// How exactly a user's typed numbers must fit.
#ifndef SCENE_TOLERANCE_H
#define SCENE_TOLERANCE_H

// A ball this close to a surface at the start touches it, so that rows of 12 digits read back.
#define START_TOUCH 1e-10

// How far a polygon's corner may be off its plane, relative to its size: six typed digits pass.
#define FLATNESS 1e-5

// A triangle flatter than this, height over length, is cut from a polygon only if nothing better is
// left: the rounding of its typed corners would tilt it out of the polygon's plane.
#define SLIVER 0x1p-7

#endif
