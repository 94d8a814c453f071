// Lasting contact between balls, inside the calendar. A step of an island is one event, which gives each of
// its balls a path. When the step ends, or a hit cuts it short, the balls wait until all else that is due at
// that instant has been taken. Then they are gathered into islands anew, or go on by themselves.
#ifndef RUN_BALLS_ISLANDS_H
#define RUN_BALLS_ISLANDS_H

#include "run/balls/steps.h"

typedef struct {
    Calendar *calendar;
    Planner planner;
    ARRAY(uint32_t) waiting;
    bool has_begun; // the cell list has been given the reach of islands
    real instant;
    uint64_t repeats; // of steps at that instant
} Islands;

// For zeroed ones. A perturbed twin takes other steps than its run.
void islands_open(Islands *islands, Calendar *calendar, bool is_perturbed);
void islands_free(Islands *islands);

// True if the ball is in an island, or waits for one.
static inline bool islands_have(const System *system, uint32_t ball) {
    return system->records[ball].path == PATH_STEP || system->records[ball].path == PATH_FIXED;
}

// Halts the ball, with any island that it is in. They then wait.
void islands_enlist(Islands *islands, uint32_t ball);

// The same for a ball that presses on another. Its hits at this instant have no rebound up to this speed.
void islands_press(Islands *islands, uint32_t ball, real slow);

// As calendar_follow, for any ball.
bool islands_follow(Islands *islands, uint32_t ball, Problem *problem);

// Sets all the waiting balls on their way.
bool islands_step(Islands *islands, Problem *problem);

// For twins, after the calendar has done the same for the other balls.
bool islands_displace(Islands *islands, const Kinematics *offsets, Problem *problem);
bool islands_copy(Islands *islands, const System *other, const Kinematics *offsets, Problem *problem);

#endif
