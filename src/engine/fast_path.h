// From one clean hit (see collide/sphere_cast.h) in straight flight to the next. There the three steps of the
// event loop come to a few formulas.
#ifndef ENGINE_FAST_PATH_H
#define ENGINE_FAST_PATH_H

#include "collide/collider.h"
#include "observe/report.h"

// What holds for the whole way.
typedef struct {
    const Space *space;
    const Layer *solids;
    real speed;              // at first, and so at most
    real slowest;            // the least rebound that is sure not to settle or to graze
    real deadline;           // on the clock
    bool bounded;            // there are --bounds
    Branch near[LAYER_BVHS]; // see bvh_cast
} Course;

// The planes, as seen from a point of the path.
typedef struct {
    const Front *first; // that the ball will meet, or NULL
    real time;          // until then
    int touched;        // how many are within the margin
} Survey;

// The true centre, just after a bounce.
typedef struct {
    Vec3 position, velocity;
    const Primitive *primitive;
    Vec3 normal;
    bool convex;  // the piece is convex from this side, so the ball cannot meet it next
    real rebound; // its speed off the piece
    real time;    // since the bounce before
    Survey planes;
} Bounce;

Survey clean_survey(const Course *course, Vec3 position, Vec3 velocity);

// False unless there is a next bounce, and it is clean and in time.
bool clean_next(Course *course, const Bounce *from, real clock, Bounce *next);

// The same for up to `most` bounces that no one watches. Returns how many there were. Among planes alone,
// `last` is left without its piece, which nothing then needs.
uint64_t clean_skip(Course *course, Bounce *last, Sum *clock, uint64_t most);

#endif
