// One shot through a scene, and the room that its balls need to start: random places, and checks.
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "base/problem.h"
#include "observe/row.h"

// For a message that names a place for the ball. It has the digits to touch a surface when it is typed back.
#define PLACE_FORMAT "%.12g,%.12g,%.12g"
#define PLACE(at) (double)(at).x + 0.0, (double)(at).y + 0.0, (double)(at).z + 0.0

// Gives each of the --random-balls a position and a velocity. Their radii must be known.
bool random_balls_place(Balls *balls, const Geometry *geometry, const World *world, Problem *problem);

// Refuses any ball but the shot's own that starts out of bounds, inside a surface or inside another of them.
// The shots share these, so once will do.
bool run_check_other_balls(const Geometry *geometry, const Shot *shot, Problem *problem);

// The same for the shot's own ball.
bool run_check_start(const Geometry *geometry, const Shot *shot, Problem *problem);

// The same, but takes the time to name the nearest start that is clear.
bool run_check_start_with_hint(const Geometry *geometry, const Shot *shot, Problem *problem);

// Refuses a place for the centre at which the ball would be inside a surface, and names the nearest one at
// which it would not.
bool run_check_target(const Geometry *geometry, const Shot *shot, Vec3 target, Problem *problem);

// The start must have passed its check. True too if the sink ended the run. `problem` may be NULL.
bool run_shot(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem);

#endif
