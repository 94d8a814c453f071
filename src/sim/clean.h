// From one clean hit (see geom/ray.h) in straight flight to the next. There the three steps of the event loop
// come to a few formulas.
#ifndef SIM_CLEAN_H
#define SIM_CLEAN_H

#include "sim/report.h"
#include "sim/space.h"

// What holds for the whole way.
typedef struct {
    const Space *space;
    const Layer *solids;
    double speed;             // at first, and so at most
    double slowest;           // the least rebound that is sure not to settle or to graze
    double deadline;          // on the clock
    bool bounded;             // there are --bounds
    Branch near[LAYER_TREES]; // see tree_cast
} Course;

// The planes, as seen from a point of the path.
typedef struct {
    const Front *first; // that the ball will meet, or NULL
    double time;        // until then
    int touched;        // how many are within the margin
} Survey;

// The true centre, just after a bounce.
typedef struct {
    Vec3 position, velocity;
    const Piece *piece;
    Vec3 normal;
    bool convex;    // the piece is convex from this side, so the ball cannot meet it next
    double rebound; // its speed off the piece
    double time;    // since the bounce before
    Survey planes;
} Bounce;

Survey clean_survey(const Course *course, Vec3 position, Vec3 velocity);

// False unless there is a next bounce, and it is clean and in time.
bool clean_next(Course *course, const Bounce *from, double clock, Bounce *next);

// The same for up to `most` bounces that no one watches. Returns how many there were. Among planes alone,
// `last` is left without its piece, which nothing then needs.
uint64_t clean_skip(Course *course, Bounce *last, Sum *clock, uint64_t most);

#endif
