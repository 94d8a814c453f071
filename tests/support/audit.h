// The promises that hold in every run, checked on runs that are made to strain them.
#ifndef SUPPORT_AUDIT_H
#define SUPPORT_AUDIT_H

#include "support/room.h"

// In a closed room: the run does not fail, the ball is never inside a surface or on its other side, time
// does not run back, no energy is gained, and in a damped room the ball comes to rest. Surfaces that move may
// give it energy, and crush it unless they move as one. A broken promise is in trial->problem.
bool audit_room(Trial *trial, RoomKind kind);

// How many kinds of closed shell there are, each with and without gravity and a radius.
enum { SHELL_CASES = 48, FIRST_CURVED_SHELL = 24 };

// Fires elastic shots inside a closed mesh, chain of arcs, curve or shell of revolution, `bounces` in all and
// most of them aimed exactly at a corner or an edge. False, with the shot in the problem, if one leaks or
// changes its energy.
bool audit_shell(int shell_case, uint64_t bounces, Problem *problem);

// A round takes this many values.
enum { DECIMALS_A_ROUND = 17 * 6 * 3 };

// Compares the number formatter with snprintf, for this many rounds. Each has, at every precision,
// any bits, a usual size, a tie, a near tie, a short decimal and a power of ten, each with its two
// neighbours.
bool audit_decimal(uint64_t count, Problem *problem);

#endif
