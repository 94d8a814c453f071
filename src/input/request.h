// Everything that the user asked for. It is read in ranks, each of which overrules those below: the defaults
// (rank 0), each scene file, the command line, and then for each shot a row of --shots and the sweeps.
#ifndef INPUT_REQUEST_H
#define INPUT_REQUEST_H

#include "base/random.h"
#include "collide/geometry.h"
#include "input/setting.h"
#include "observe/row.h"
#include "scene/shot.h"

// --sweep and --vary: a grid of values, and random shots at each of its points (sweep.c).

typedef enum { SWEEP_GRID, SWEEP_UNIFORM, SWEEP_NORMAL } SweepKind;

// The values of one parameter.
typedef struct {
    Parameter parameter;
    const char *name;
    SweepKind kind;
    real from, to;  // the range of the values, leaving out infinity and the tails of a normal distribution
    uint64_t count; // if they are random, at each point of the grid
    real *list;     // NULL for even steps
    real law[2];    // of a distribution: FROM and TO, or MEAN and SD
    Random random;  // from which each shot's draws are split
} Sweep;

typedef struct {
    int count;
    Sweep at[PARAMETERS_MAX];
    uint64_t points;             // in the grid
    real repeats, seed;          // --count and --seed
    ParameterSet varied, random; // those that are swept or drawn, and those that are drawn
    bool draws_place;            // one of those is the ball's position or radius
} Sweeps;

typedef struct Request Request;

// Reads the value of --sweep, or of --vary if it is `random`. Its name must be among the request's
// parameters.
bool sweeps_add(Request *request, Slice text, bool random, Problem *problem);

// Once all options are read, and before any call below.
bool sweeps_finish(Sweeps *sweeps, Problem *problem);

void sweeps_free(Sweeps *sweeps);

// How many shots they make of one: 1 without any sweep.
static inline uint64_t sweeps_size(const Sweeps *sweeps) {
    return sweeps->points * (uint64_t)sweeps->repeats;
}

// The values of a shot, which is numbered from 1. The repeats vary fastest, then the last sweep, and after
// sweeps_size shots the grid begins again. A random value depends only on the seed, its name, the shot and
// the attempt. False if one is out of range, though all are set.
bool sweeps_values(const Sweeps *sweeps, uint64_t shot, unsigned attempt, Variation *values,
                   Problem *problem);

// The request.

typedef enum { ACTION_RUN, ACTION_PRINT_SCENE, ACTION_SUMMARY, ACTION_HELP, ACTION_VERSION } Action;

enum { JOBS_MAX = 1024 };

// A value, and the rank that gave it.
typedef struct {
    real value;
    int rank;
} Ranked;

// What is folded into the ball's velocity and spin once all ranks are read.
typedef struct {
    int rank;          // of the statement that is being read, and else of the command line
    int velocity_rank; // the last that gave a velocity, which cancels what lower ranks gave of these:
    Ranked angle, speed, heading;
} Launch;

// One option with its value: a line of a scene file, or a part of the command line.
typedef struct Statement {
    const Setting *option;
    char *text;
    const char *file; // NULL for the command line
    size_t line;
    int rank;
    bool has_folder; // from which a mesh's path starts; a pipe or a redirection has none
    Mesh *mesh;      // NULL, or that of its surface, which is loaded once however often it is read
} Statement;

struct Request {
    ARRAY(Statement) script;
    const Statement *statement; // being read
    Scope scope;                // its formulas join `formulas`
    Parameters parameters;

    Action action;
    Shot shot, usual; // the second has the defaults
    Launch launch;    // request_finish_scene folds it into the shot, unless there are many or it is fitted
    Surfaces surfaces;
    Balls balls;             // empty, unless some were added
    Formula *formulas;       // that the shot and the surfaces refer to
    int ranks[SETTINGS_MAX]; // the last that gave each setting

    RowChoice rows;
    real from; // no row before this time is written or drawn
    bool apex, no_header;
    int precision; // 0 for the default
    // As typed, since the writers know what they may be. Each is NULL if it was not given.
    const char *columns, *format, *plot;
    Framing framing;

    Sweeps sweeps;
    const char *shots;        // the file, or NULL
    ParameterSet not_stepped; // those that --stepped may refuse
    int jobs;                 // 0 for all cores
    bool aims; // then the shot's bounces are the most allowed, and the goal says what its velocity is
    Goal goal;
    char *aimed_ball;          // its name, or NULL
    const char *measurements;  // the file of --fit, or NULL
    ARRAY(Parameter) unknowns; // of --free, in its order

    bool has_read_input; // standard input was a scene
    bool warns;          // about scene files
};

void request_init(Request *request);
void request_free(Request *request);

// Reads an option's value, at the current rank.
bool request_set(Request *request, const Setting *option, Slice value, Problem *problem);

// Forgets all that a scene file can give, but for the variables.
void request_clear_scene(Request *request);

// These settle what depends on more than one option. The first is for those of the command line alone.
bool request_finish_command(Request *request, Problem *problem);
bool request_finish_scene(Request *request, Problem *problem);

// The two steps of the scene that a shot with its own variables takes again. The geometry is of all its
// surfaces.
bool request_place_bars(Request *request, Problem *problem);
bool request_place_balls(Request *request, const Geometry *geometry, Problem *problem);

static inline bool request_has_many_shots(const Request *request) {
    return request->sweeps.count > 0 || request->shots;
}

// One of many shots. It has the values of the row and the sweeps even if its launch is refused.
bool request_vary(const Request *request, const Variation *row, const Variation *swept, Shot *shot,
                  Problem *problem);

// The scene's own value. `launched` is the shot that has no other values.
real request_parameter(const Request *request, const Shot *launched, Parameter parameter);

// Surfaces, balls and aims, which have attributes (item.c).

// All that attributes can set.
typedef struct {
    char *name;
    Surface surface;
    Movement movement;
    Ball ball;
    real length, speed, seed; // of random bars and balls
    bool flat, rest;          // of an aim
} Item;

// Each reads the value of an option into the request.
bool surface_read(Request *request, const Setting *option, Slice text, Problem *problem);
bool ball_read(Request *request, Slice text, Problem *problem);
bool random_balls_read(Request *request, Slice text, Problem *problem);
bool aim_read(Request *request, Slice text, Problem *problem);

// The text of a surface, without the file of a mesh or the data of a path.
Slice surface_formulas(SurfaceKind kind, Slice text);

// Settings that the rest of the scene leaves without effect (effect.c).

// Refuses what the game loop of --stepped does not have, such as friction, spin and air.
bool effect_check_stepped(const Shot *shot, const Surfaces *surfaces, Problem *problem);

// Warns of each such setting in one of the request's shots. The shots set the `varied` parameters.
void effect_warn(const Request *request, const Shot *shot, ParameterSet varied);

#endif
