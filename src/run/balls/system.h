// The state of a run with several balls. A ball is not moved until something happens to it: it has a path,
// which gives its place at any time.
#ifndef RUN_BALLS_SYSTEM_H
#define RUN_BALLS_SYSTEM_H

#include "base/cpu.h"
#include "run/stepper.h"

#define NO_BALL UINT32_MAX

// Centres this many diameters apart are still neighbours; and once there are islands, whose steps must see
// further, so many.
#define REACH_DIAMETERS 1.05
#define ISLAND_REACH_DIAMETERS 1.5

// Of sqrt(a d), for an acceleration a and a diameter d: outside a jam, no faster hit is taken for lasting
// contact.
#define SLOW_SHARE_MAX 0.1

enum { CELLS_AROUND = 27, OWN_IMAGE = CELLS_AROUND / 2 }; // the image that is not shifted

typedef struct {
    int32_t along[3];
} CellPlace;

// One of a cell's six faces.
typedef struct {
    int8_t axis, direction; // +1 or -1
} CellFace;

// A ball, and which of the list's shifts takes it to the image that is near.
typedef struct {
    uint32_t ball, image;
} Neighbour;

// What one coordinate of a cell adds to the index of the cell, and to that of its image.
typedef struct {
    uint32_t cell, image;
} CellTerm;

// A grid in which each ball is filed by its centre, so that all it can touch are in the cells around its own.
// Along a periodic axis it spans the unit cell; along any other the outermost cells are endless.
typedef struct {
    int32_t count[3];
    real origin[3], width[3], period[3];
    real reach;
    Vec3 shifts[CELLS_AROUND];
    uint32_t images[CELLS_AROUND]; // the shifts that are along periodic axes alone
    int image_count;
    CellTerm *terms[3];    // along each axis, for the coordinates from -1 to the count
    uint32_t *head, *next; // the first ball of each cell, and the one after each ball
    Neighbour *found;      // by the latest search
} CellList;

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

// The first hit that a ball predicts. It is stale once the partner's path has changed.
typedef struct {
    real time;
    uint32_t partner, version;
} PairEvent;

// A closed contact of a ball in an island, and its latest force.
typedef struct {
    uint32_t partner; // as in a SurfaceSet
    Vec3 normal;
    Twist force;
} Load;

typedef enum { STEP_CAREFUL, STEP_LONG, STEP_RIDE } StepKind; // see steps.h

// What a ball keeps from one step of an island to the next.
typedef struct {
    uint32_t island, next; // the island's first ball, and the next one in the ring of its balls
    StepKind kind;
    bool is_pressed;       // the island's balls press on each other
    bool is_coarse;        // it has taken a long step, so that its path is right only in its statistics
    real least_rebound;    // on a surface, once it is released: the steps leave it slower hops
    real step, slop;       // for the next step
    real work;             // of its careful steps, less the allowance
    bool has_slow_hit;     // at this instant
    real slow;             // the speed up to which that hit has no rebound
    real error;            // of its velocity, summed over its steps
    ARRAY(Load) loads;     // with surfaces, and with balls of higher numbers
    bool is_shown;         // a row of this step has had the offset:
    real shown_at;         // the time of that row
    Vec3 shown_offset;     // that keeps it from overlapping
    bool has_rested;       // in its latest step
    Vec3 rested_at;        // where its latest `rest` row had it
    uint64_t rested_after; // and after how many bounces
    Vec3 acceleration;     // in a long step
    Trajectory path, spin, force; // of its step; the force is that of the surfaces
} Member;

// The rest of a ball's state: one cache line that every event reads, and one that only a hit does.
typedef struct {
    PairEvent hit;
    real cell_exit; // the time at which it leaves its cell
    real due;       // that of its stepper's next event
    // NULL while it flies clear of everything. A stepper is large, and one with no history can be made again.
    Stepper *stepper;
    uint32_t version; // counts its paths
    CellPlace cell;
    CellFace face;       // that it leaves its cell by
    uint16_t tight_hits; // in a row: see pair_impact.c
    uint8_t path;        // a PathKind
    bool hit_may_tie;    // with another of its own
    bool has_changed;    // and its next events are yet to be found
    bool is_driven;      // it has touched a moving surface

    Vec3 spin; // at the start of its path
    real last_hit;
    Member *member;      // NULL until it has been in an island
    uint32_t slot;       // its place in the impact or the island that is being gathered, or NO_BALL
    uint32_t close_hits; // in a row: see pair_impact.c
    int32_t image[3];    // the periods from the Particle's position to the true one
} BallRecord;

typedef struct {
    const Geometry *geometry;
    const Shot *shot;
    uint32_t count;
    Particle *particles;
    BallRecord *records;
    uint32_t off_free_fall; // how many have another path
    bool has_islands;       // or has had
    bool are_alike;         // in mass, radius and inertia
    real now;
    real top_speed;
    real reach;  // the furthest apart that two centres are neighbours; 0 if no two balls can meet
    Vec3 period; // of the cell list
    CellList cells;
    real small_radius;               // that the cells are made for
    ARRAY(uint32_t) large;           // the few balls that are larger, and so are neighbours of all
    uint64_t crowding, crowding_max; // balls found in overfull cells, and how many call for a new cell list
} System;

// A ball at one instant, as the solvers of impacts and of islands work on it.
typedef struct {
    Kinematics state;
    real inverse_mass; // 0 if it cannot be moved
    Inertia inertia;
    real radius;
    uint32_t ball;
    uint32_t contacts; // among which a solver splits its mass
    Vec3 response;     // to the direction of search of an impact; zero in between
} RigidBody;

// Every ball is in free fall from its start, and is yet to be filed in the cell list.
void system_open(System *system, const Geometry *geometry, const Shot *shot);
void system_close(System *system);

// Stale hits are told by the version that this gives it.
void system_set_path(System *system, uint32_t ball, PathKind path);

// For a perturbed run: adds an offset to the start of the ball's path.
void system_displace(System *system, uint32_t ball, const Kinematics *offset);

// If it has one.
void system_drop_stepper(System *system, uint32_t ball);

// Makes it, if the ball has none yet.
Member *system_member(System *system, uint32_t ball);

static inline void cell_list_close(CellList *list) {
    for (int axis = 0; axis < 3; axis++)
        free(list->terms[axis]);
    free(list->head);
    free(list->next);
    free(list->found);
}

static inline bool system_is_coarse(const System *system, uint32_t ball) {
    return system->records[ball].member && system->records[ball].member->is_coarse;
}

static inline bool system_share_island(const System *system, uint32_t ball, uint32_t other) {
    return system->records[ball].path == PATH_STEP && system->records[other].path == PATH_STEP &&
           system->records[ball].member->island == system->records[other].member->island;
}

// For its mass, radius and inertia. If all are alike the first stands for each, which spares a miss in the
// cache.
static inline const Ball *system_ball(const System *system, uint32_t ball) {
    return shot_ball(system->shot, system->are_alike ? 0 : ball);
}

static inline bool system_has_come(const System *system, real time) {
    return time - system->now <= SAME_TIME * system->now;
}

// Of the two centres.
static inline real touching_distance(const System *system, uint32_t ball, uint32_t other) {
    return system->particles[ball].radius + system->particles[other].radius;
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

static inline RigidBody system_body(const System *system, uint32_t ball, real time) {
    const Ball *own = system_ball(system, ball);
    return (RigidBody){system_state(system, ball, time), 1 / own->mass, inertia_of(own), own->radius,
                       .ball = ball};
}

// sqrt(g d): the scale of the speeds in a pile of balls of this diameter.
static inline real fall_speed(const System *system, real diameter) {
    return sqrt(vec3_length(system->shot->world.gravity) * diameter);
}

// The t at which speed t + acceleration t^2 / 2 is the way.
static inline real time_to_cover(real way, real speed, real acceleration) {
    return 2 * way / (speed + sqrt(speed * speed + 2 * acceleration * way));
}

// A pair closes only if it does so faster than this, which is what rounding can leave of their speeds.
static inline real closing_tolerance(const System *system, Vec3 velocity, Vec3 other) {
    return ROUNDING * (vec3_largest(velocity) + vec3_largest(other)) + RESIDUE * system->top_speed;
}

// The rounding in the gap of two balls. A time is rounded too, and they move meanwhile.
static inline real gap_tolerance(const System *system, const Particle *a, const Particle *b,
                                 Vec3 relative_velocity) {
    return ROUNDING * (vec3_largest(a->position) + vec3_largest(b->position) + a->radius + b->radius) +
           (SAME_TIME * system->now) * (vec3_largest(relative_velocity) +
                                        RESIDUE * (vec3_largest(a->velocity) + vec3_largest(b->velocity)));
}

// A hit that closes so many times slower than another may still tie with it.
#define TIE_ROUNDINGS 1024

// Hits that are further apart than this are surely not at one instant.
static inline real tie_window(const System *system, const Particle *particle, real time, real closing) {
    return TIE_ROUNDINGS * ROUNDING *
           (system->now + time + (vec3_largest(particle->position) + particle->radius) / closing);
}

#endif
