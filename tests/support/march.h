// A second opinion on air, friction and rolling that shares nothing with the program: the equations of one
// kind of motion, written out, and Runge-Kutta's fourth-order method in long double.
#ifndef SUPPORT_MARCH_H
#define SUPPORT_MARCH_H

#include "observe/row.h"
#include "scene/shot.h"

typedef enum { MARCH_FLIGHT, MARCH_SLIDE, MARCH_ROLL } MarchKind;

typedef struct {
    MarchKind kind;
    Vec3 normal; // of a plane; or zero for a sphere round the origin
    double side; // of the sphere: +1 outside, -1 inside
} Ground;

// The row at this time, with its distance, of a ball that moves in the same way from the given row on.
Row march(const Shot *shot, Ground ground, const Row *from, double time);

#endif
