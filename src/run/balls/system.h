// The state of a run with several balls. A ball is not moved until something happens to it: it has a path,
// which gives its place at any time.
#ifndef RUN_BALLS_SYSTEM_H
#define RUN_BALLS_SYSTEM_H

#include "base/cpu.h"
#include "run/balls/ball_stepper.h"
#include "run/balls/calendar.h"
#include "run/balls/cell_list.h"

// Centres this many diameters apart are still neighbours; and once there are islands, whose steps must see
// further, so many.
#define REACH_DIAMETERS 1.05
#define ISLAND_REACH_DIAMETERS 1.5

// What a search for hits reads of each neighbour: one cache line. The position is that of the image in the
// cell list.
typedef struct {
    Vec3 position, velocity; // at the start of its path
    real time;               // of that start
    real radius;
} Particle;

typedef enum {
    PATH_FREE_FALL, // under gravity alone, so that the Particle says all
    PATH_SEGMENT,   // any other segment of its stepper
    PATH_STEP,      // of its island
    PATH_FIXED,     // between two paths
    PATH_NONE,      // it has left the run
} PathKind;

// The first hit that a ball foresees. It is stale once the partner's path has changed.
typedef struct {
    real time;
    uint32_t partner, version;
} PairEvent;

// The rest of a ball's state: a cache line that every event reads, and one that only a hit does.
typedef struct {
    PairEvent hit;
    real crossing; // the time at which it leaves its cell
    real due;      // that of its stepper's next event
    // NULL while it flies clear of everything. A stepper is large, and one with no history can be made again.
    BallStepper *stepper;
    uint32_t version; // counts its paths
    CellPlace cell;
    CellFace face;      // that it leaves its cell by
    uint16_t stalls;    // see chatter.h
    uint8_t path;       // a PathKind
    bool hit_may_tie;   // with another of its own
    bool has_changed;   // and its next events are yet to be found
    bool at_rest : 1;   // as the rows have it
    bool is_driven : 1; // it has touched a moving surface

    Vec3 spin; // at the start of its path
    real last_hit;
    uint64_t bounces;
    uint32_t member;  // its place in the round or the island that is being gathered, or NO_BALL
    uint32_t bounced; // its place among those with a bounce at this instant, if it has one
    uint32_t streak;  // see chatter.h
    int32_t image[3]; // the periods from the Particle's position to the true one
} BallRecord;

// A closed contact of a ball in an island, and its latest force.
typedef struct {
    uint32_t partner; // as in a SurfaceSet
    Vec3 normal;
    Twist force;
} Load;

typedef enum { STEP_CAREFUL, STEP_LONG, STEP_CARRIED } StepKind; // see island/step.h

// What a ball keeps from one step of an island to the next.
typedef struct {
    uint32_t island, next; // its first ball, and the next round the ring of them
    StepKind kind;
    bool is_pressed;   // the island's balls press on each other
    bool is_coarse;    // it has taken a long step, so that its path is right only in its statistics
    real diameter;     // typical of the island
    real step, slop;   // for the next step
    real work;         // of its careful steps, less the allowance
    real slow;         // a hit at this instant has no rebound up to this speed
    real error;        // of its velocity, summed over its steps
    ARRAY(Load) loads; // with surfaces, and with balls of higher numbers
    real shown_at;     // the time of the rows in which this offset keeps it from overlapping
    Vec3 shown_offset;
    bool has_rested;              // in its latest step
    Vec3 rested_at;               // where its latest `rest` row had it
    uint64_t rested_after;        // and after how many bounces
    Vec3 acceleration;            // in a long step
    Trajectory path, spin, force; // of its step, the last from the surfaces
} Member;

typedef struct {
    const Geometry *geometry;
    const Shot *shot;
    uint32_t count;
    Particle *particles;
    BallRecord *records;
    Member **members;       // NULL until there is an island; and for each ball, until it is in one
    uint32_t off_free_fall; // how many have another path
    bool is_perturbed;      // see DriverSetup
    bool are_alike;         // in mass, radius and inertia
    real now;
    real top_speed;
    real reach;  // the furthest apart that two centres are neighbours; 0 if no two balls can meet
    Vec3 period; // of the cell list
    CellList cells;
    real small_radius;               // that the cells are made for
    ARRAY(uint32_t) large;           // the few balls that are larger, and so are neighbours of all
    uint64_t crowding, crowding_max; // balls found in overfull cells, and how many call for a new cell list
    Calendar calendar;
    Scratch scratch;
    Breakage breakage;
    ARRAY(uint32_t) breaking; // surfaces that have a bounce to count at the end of this instant
} System;

// Every ball is in free fall from its start.
void system_open(System *system, const Geometry *geometry, const Shot *shot);
void system_close(System *system);

// Makes a cell list that suits where the balls are now.
void system_file_balls(System *system);

// Moves a ball into the cell that it has reached.
void system_cross(System *system, uint32_t ball);

// Stale hits are told by the version that this gives it.
void system_set_path(System *system, uint32_t ball, PathKind path);

// Makes it, if the ball has none yet.
Member *system_member(System *system, uint32_t ball);

// For the `count` balls that the cell list has just found round this one: takes account of the large balls.
size_t system_add_large(const System *system, uint32_t ball, size_t count);

// Lists in the cell list's `found` the balls that may be within reach of this one, and returns how many.
static inline size_t system_neighbours(const System *system, uint32_t ball) {
    const size_t count = cell_list_around(&system->cells, system->records[ball].cell);
    return system->large.count > 0 ? system_add_large(system, ball, count) : count;
}

static inline bool system_is_coarse(const System *system, uint32_t ball) {
    return system->members && system->members[ball] && system->members[ball]->is_coarse;
}

static inline bool system_share_island(const System *system, uint32_t ball, uint32_t other) {
    return system->records[ball].path == PATH_STEP && system->records[other].path == PATH_STEP &&
           system->members[ball]->island == system->members[other]->island;
}

// False while surfaces may yet come to a ball at rest.
static inline bool system_rest_is_final(const System *system) {
    return !geometry_moves_to_the_end(system->geometry, system->shot->schedule.time);
}

// For its mass, radius and inertia. Among many balls, each look at the list waits for memory.
static inline const Ball *system_ball(const System *system, uint32_t ball) {
    return shot_ball(system->shot, system->are_alike ? 0 : ball);
}

// Starts to load what an event of this ball will read.
static inline void system_prefetch(const System *system, uint32_t ball) {
    cpu_prefetch(&system->particles[ball]);
    cpu_prefetch(&system->records[ball]);
    cpu_prefetch(&system->records[ball].spin);
}

static inline bool system_has_come(const System *system, real time) {
    return time - system->now <= SAME_TIME * system->now;
}

// The size of the scene, as far as this ball's rounding goes.
static inline real system_size_at(const System *system, uint32_t ball) {
    return larger(larger(system->geometry->solids.size, system->reach),
                  vec3_largest(system->particles[ball].position));
}

static inline bool system_is_stale(const System *system, const PairEvent *hit) {
    return system->records[hit->partner].version != hit->version;
}

// From a Particle's position to the true one.
static inline Vec3 system_image_shift(const System *system, uint32_t ball) {
    const int32_t *image = system->records[ball].image;
    return vec3_times(system->period, (Vec3){image[0], image[1], image[2]});
}

// The whole of a ball's path, and its spin, from the Particle's time and position.
void system_path(const System *system, uint32_t ball, Trajectory *path, Trajectory *spin);

// What is left of the path now, with the time from now for its s if it is a parabola.
void system_path_ahead(const System *system, uint32_t ball, Trajectory *path);

// The position of a state is as in a Particle.
Kinematics system_state_off_free_fall(const System *system, uint32_t ball, real time);

static inline Kinematics system_state(const System *system, uint32_t ball, real time) {
    const Particle *particle = &system->particles[ball];
    const BallRecord *record = &system->records[ball];
    if (record->path != PATH_FREE_FALL)
        return system_state_off_free_fall(system, ball, time);
    const Vec3 gravity = system->shot->world.gravity;
    const real elapsed = time - particle->time;
    return (Kinematics){
        vec3_madd(particle->position, vec3_madd(particle->velocity, gravity, elapsed / 2), elapsed),
        {vec3_madd(particle->velocity, gravity, elapsed), record->spin}};
}

static inline Vec3 system_true_position(const System *system, uint32_t ball) {
    return vec3_add(system_state(system, ball, system->now).position, system_image_shift(system, ball));
}

// Puts the soonest of the ball's events in the calendar.
static inline void system_schedule(System *system, uint32_t ball) {
    const BallRecord *record = &system->records[ball];
    calendar_set(&system->calendar, ball, smaller(smaller(record->hit.time, record->crossing), record->due));
}

#endif
