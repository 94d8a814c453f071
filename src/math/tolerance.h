// Every tolerance, with its reason. All are relative, so a scene is the same run in any unit.
#ifndef MATH_TOLERANCE_H
#define MATH_TOLERANCE_H

#include "math/real.h"

// What a few dozen roundings can leave of a zero, relative to the terms that went into it.
// Times the size of the scene it is the *slack*: the shortest length that the solver believes.
#define ROUNDING 0x1p-47

// What one sum can leave of a zero. Dropping it makes a ball off a 45-degree bar print 0, not 2e-16.
#define RESIDUE 0x1p-51

// Times closer than this, relative to the clock, are one time: a bounce's time holds the rounding
// of a position as well as its own.
#define SAME_TIME 0x1p-45

// The least radius of the ball, relative to the size of the scene. At 128 slacks, the side of a thin
// wall that the centre is on is never in doubt, and no joint has a crack to slip through.
#define PROXY_RADIUS 0x1p-40

// A ball this close to a surface at the start touches it, so that rows of 12 digits read back.
#define START_TOUCH 1e-10

// The widest angle, in radians, by which a normal counts as uncertain, however small its feature.
#define ANGLE_TOLERANCE_MAX 0x1p-30

// The last term of the polynomial fitted to an acceleration, relative to the forces. The terms left
// out are an order smaller again, which puts the error of one arc at rounding.
#define FIT_ERROR 0x1p-46

// In flight there is no surface to keep to within a slack, so a fit may be this much looser. The error of
// one arc is then about 1e-14.
#define FLIGHT_LEEWAY 256.0

// How far below zero a normal force must go, relative to the forces, to stand out from FIT_ERROR.
#define FORCE_ERROR 0x1p-44

// A slip slower than this, relative to the greatest speed so far, is what the arcs' errors have left of none.
// It is also how closely an arc follows the direction of a slip, which is known no better.
#define SLIP_ERROR 0x1p-42

// The air has done its work when the velocity is this close, relative to itself, to where it is heading.
#define TERMINAL 0x1p-44

// Air alone never quite stops a ball. Below this share of its greatest speed, it would not move by a
// rounding in the longest time that can be asked for.
#define FADED 1e-50

// The longest fitted arc, in time: longer than any limit, yet with squares that a double can hold.
#define FIT_TIME_MAX 1e70

// With friction on several surfaces, the forces are settled anew when a normal or a slip has turned by
// this many radians. The error is of the same order.
#define STEP_TURN 0x1p-7

// A slow slip swings to and fro in ever shorter steps. So, relative to the speed of the ball, a step allows
// this much drift whatever the slip, and a slip as slow as the second is taken out at once.
#define STEP_DRIFT 0x1p-12
#define STEP_SLIP 0x1p-16

// The step of a difference quotient, relative to the time in which things change: about half the digits each.
#define DIFFERENCE 0x1p-22

// Loads that friction has raised this many times over have no solution: the ball is jammed.
#define JAM 0x1p20

// A constraint with less than this that is new repeats the others: the square root of rounding.
#define REDUNDANT 0x1p-25

// Default of --settle, relative to the greatest speed so far.
#define SETTLE_DEFAULT 1e-6

// How far a polygon's corner may be off its plane, relative to its size: six typed digits pass.
#define FLATNESS 1e-5

// A triangle flatter than this, height over length, is cut from a polygon only if nothing better is
// left: the rounding of its typed corners would tilt it out of the polygon's plane.
#define SLIVER 0x1p-7

// Three normals whose cosines are all below this are far from lying in one plane.
#define APART_COSINE 0.4

// Times and lengths past this, and scenes smaller than its inverse, have squares that a double cannot hold.
#define RANGE_MAX 1e120

// A hit is clean if nothing else is this near, relative to the coordinates: far more than a ghost or a slack.
#define CAST_MARGIN 0x1p-34

// And if the ball rebounds at more than this angle, in radians: far more than a normal's blur.
#define GRAZING_ANGLE 0x1p-15

// What a few roundings in single precision can add up to.
#define FLOAT_ROUNDING 0x1p-20

// Sizes from its inverse up to this, times the inverse of ROUNDING, are well within the range of a float.
#define FLOAT_RANGE 1e20

// An aimed ball that passes this close, relative to the size of the scene, has hit: far more than a ghost or
// the error of a fitted flight, and a tenth of what is promised.
#define AIM_HIT 1e-10

// How near its printed row must bring it, on the same scale. What is left of the promise is for the reader's
// own idea of the size.
#define AIM_REPLAY 2e-10

// The turns, in radians, by which the slope of a miss is taken. The first suits a second difference. Near an
// edge it shrinks, down to where rounding would leave the slope only a few digits.
#define AIM_NUDGE 0x1p-17
#define AIM_NUDGE_MIN 0x1p-33

// How far a line in a picture may stray from its curve, relative to the view: a fifth of a pixel.
#define PICTURE_ERROR 2.5e-4

// The least size of a view, relative to its coordinates, in which that is still well above rounding.
#define PICTURE_SIZE_MIN 1e-9

// Lengths in slacks.
enum {
    TOUCH_TOLERANCES = 2,        // a gap this small is a touch: the errors of both the arrival and the gap
    HOP_TOLERANCES = 8,          // a lower hop cannot be told from touching, so searches also reach this far
    CORRECTION_TOLERANCES = 32,  // the most that rounding is corrected by: well short of crossing a thin wall
    PENETRATION_TOLERANCES = 64, // half a ghost: the solver has failed if the ball is deeper in than this
    FILLED_TOLERANCES = 256,     // a shell with less room inside than this has no normal worth the name
};

// How many times the size of the scene an arc's terms may be before their rounding exceeds a slack.
#define FAR_AWAY 32.0

// The farthest, in its own radii, that the ghost stands from the point: in a wedge of a ninth of a degree.
#define LIFT_MAX 1024.0

// The same where a change of that distance would show in the rows as a step in the energy.
#define WEIGHED_LIFT_MAX 3.0

// The least hop, in ghost radii, after which the ghost is set down anew. From there up, the way along
// a curved surface to where the point lands is straight to within a slack.
#define LANDING_HOP 128.0

#endif
