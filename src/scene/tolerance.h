// How exactly a user's typed numbers must fit.
#ifndef SCENE_TOLERANCE_H
#define SCENE_TOLERANCE_H

// A ball this close to a surface at the start touches it, so that rows of 12 digits read back.
#define START_TOUCH 1e-10

// How far a polygon's corner may be off its plane, relative to its size: six typed digits pass.
#define FLATNESS 1e-5

// The cosine of the steepest slope that is still floor, since one box or mesh may be both floor and walls.
#define FLOOR_COSINE_MIN 0.7

#endif
