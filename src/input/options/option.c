#include "input/options/option.h"

#include "base/suggest.h"

// A number of 0 or more.
#define AMOUNT(field) SET_AMOUNT, offsetof(Shot, field)

// That, or a formula.
#define AIR_COEFFICIENT(field) SET_AIR_COEFFICIENT, offsetof(Shot, world.air.field)

// clang-format off
const Option options[] = {
    {GROUP_BALL, 0, "pos", "P", SET_POSITION, 0, "centre at t = 0 (0,1,0)"},
    {GROUP_BALL, 0, "position", "P", SET_POSITION, 0, NULL},
    {GROUP_BALL, 0, "vel", "V", SET_VELOCITY, 0, "velocity (0,0,0)"},
    {GROUP_BALL, 0, "velocity", "V", SET_VELOCITY, 0, NULL},
    {GROUP_BALL, 0, "angle", "A", SET_ANGLE, 0, "turn the velocity to A degrees from +x towards +y"},
    {GROUP_BALL, 0, "speed", "S", SET_SPEED, 0, "then scale it to this length"},
    {GROUP_BALL, 0, "heading", "A", SET_HEADING, 0, "then turn it and the spin from +x towards +z (0)"},
    {GROUP_BALL, 'r', "radius", "R", AMOUNT(ball.radius), "0 is a point, or a ray of light (0)"},
    {GROUP_BALL, 0, "spin", "W", SET_SPIN, 0, "rad/s: X,Y,Z, or one number about +z (0)"},
    {GROUP_BALL, 0, "inertia", "K", SET_INERTIA, 0, "I = K m R^2: 2/3 is hollow, inf a puck (0.4)"},
    {GROUP_BALL, 0, "mass", "M", SET_MASS, 0, "counts only where balls meet (1)"},

    {GROUP_WORLD, 'g', "gravity", "G", SET_GRAVITY, 0, "a vector, or one number towards -y (0)"},
    {GROUP_WORLD, 'e', "restitution", "E", SET_RESTITUTION, 0, "share of the normal speed kept, 0 to 1 (1)"},
    {GROUP_WORLD, 0, "friction", "MU", SET_FRICTION, 0, "Coulomb's coefficient (0)"},
    {GROUP_WORLD, 0, "rolling", "MU", SET_ROLLING, 0, "rolling resistance (0)"},
    {GROUP_WORLD, 0, "tangential", "ET", SET_TANGENTIAL, 0, "share of the slip that a grip reverses, 0 to 1 (0)"},
    {GROUP_WORLD, 0, "spin-friction", "B", SET_SPIN_FRICTION, 0, "slows the spin about the normal (0)"},
    {GROUP_WORLD, 0, "drag", "K", AIR_COEFFICIENT(drag), "a = -K |u| u, where u = velocity - wind (0)"},
    {GROUP_WORLD, 0, "damping", "C", AMOUNT(world.air.damping), "a = -C u (0)"},
    {GROUP_WORLD, 0, "magnus", "M", AIR_COEFFICIENT(magnus), "a = M spin x u (0)"},
    {GROUP_WORLD, 0, "wind", "V", SET_WIND, 0, "velocity of the air (0,0,0)"},
    {GROUP_WORLD, 0, "bounds", "MIN:MAX", SET_BOUNDS, 0, "end the run when the centre leaves this box"},
    {GROUP_WORLD, 0, "periodic", "LX,LY[,LZ]", SET_PERIOD, 0, "the scene repeats; 0 is an axis that does not"},

    {GROUP_SURFACES, 0, "plane", "N[:at=P]", ADD_SURFACE, SURFACE_PLANE, "normal N through P; or A,B,C,D for Ax+By+Cz = D"},
    {GROUP_SURFACES, 0, "bar", "C:ANGLE:LENGTH", ADD_SURFACE, SURFACE_BAR, "2D: a straight bar centred on C"},
    {GROUP_SURFACES, 0, "wall", "P1:P2[:P3...]", ADD_SURFACE, SURFACE_WALL, "2D: a chain of segments; :closed joins its ends"},
    {GROUP_SURFACES, 0, "circle", "C:R", ADD_SURFACE, SURFACE_CIRCLE, "2D"},
    {GROUP_SURFACES, 0, "arc", "C:R:FROM:TO", ADD_SURFACE, SURFACE_ARC, "2D: counter-clockwise, in degrees"},
    {GROUP_SURFACES, 0, "ellipse", "C:A:B", ADD_SURFACE, SURFACE_ELLIPSE, "2D: half-axes A along x and B along y"},
    {GROUP_SURFACES, 0, "curve", "X,Y:FROM:TO", ADD_SURFACE, SURFACE_CURVE, "2D: formulas of s, such as s,s^2:-1:1"},
    {GROUP_SURFACES, 0, "box", "MIN:MAX", ADD_SURFACE, SURFACE_BOX, "2D or 3D, by its corners"},
    {GROUP_SURFACES, 0, "sphere", "C:R", ADD_SURFACE, SURFACE_SPHERE, "3D"},
    {GROUP_SURFACES, 0, "rod", "P1:P2:R", ADD_SURFACE, SURFACE_ROD, "3D: a solid capsule"},
    {GROUP_SURFACES, 0, "polygon", "P1:P2:P3[:P4...]", ADD_SURFACE, SURFACE_POLYGON, "3D: a flat plate, convex or not"},
    {GROUP_SURFACES, 0, "mesh", "FILE", ADD_SURFACE, SURFACE_MESH, "3D: OBJ or STL; takes :scale=S and :at=P"},
    {GROUP_SURFACES, 0, "random-bars", "N", ADD_SURFACE, SURFACE_RANDOM_BARS, "bars in --bounds; takes :length=L (2), :seed=S (1)"},

    {GROUP_BALLS, 0, "ball", "P", ADD_BALL, 0, "one more ball, at rest"},
    {GROUP_BALLS, 0, "random-balls", "N:MIN:MAX", ADD_RANDOM_BALLS, 0, "N more in a box; takes :speed=S (0), :seed=S (1)"},
    {GROUP_BALLS, 0, "ball-restitution", "E", SET_BALL_RESTITUTION, 0, "between balls (as --restitution)"},
    {GROUP_BALLS, 0, "ball-friction", "MU", AMOUNT(world.ball_friction), "between balls (as --friction)"},

    {GROUP_RUN, 't', "time", "T", SET_TIME, 0, "when to end, or inf (10; inf with --bounces)"},
    {GROUP_RUN, 'n', "bounces", "N", SET_BOUNCES, 0, "end at bounce N, or inf; with --aim, allow N (0)"},
    {GROUP_RUN, 0, "dt", "DT", SET_DT, 0, "time between samples; the path is the same (0.1)"},
    {GROUP_RUN, 0, "settle", "S", AMOUNT(schedule.settle), "a slower rebound ends the bouncing"},
    {GROUP_RUN, 0, "stepped", NULL, SET_STEPPED, 0, "move in frames of DT, as a simple game does"},

    {GROUP_PICTURE, 0, "view", "V", SET_VIEW, 0, "top, front or side; or AZ,EL in degrees, for 3D"},
    {GROUP_PICTURE, 0, "window", "MIN:MAX", SET_WINDOW, 0, "show this box only"},

    {GROUP_OUTPUT, 0, "events", NULL, SET_ROWS, ROWS_EVENTS, "leave the samples out"},
    {GROUP_OUTPUT, 0, "samples", NULL, SET_ROWS, ROWS_SAMPLES, "only the samples"},
    {GROUP_OUTPUT, 0, "last", NULL, SET_ROWS, ROWS_LAST, "only the row that ends the run"},
    {GROUP_OUTPUT, 0, "apex", NULL, SET_APEX, 0, "add a row at the top of each flight"},
    {GROUP_OUTPUT, 'c', "columns", "LIST", SET_COLUMNS, 0, "which columns, in order; see below"},
    {GROUP_OUTPUT, 'p', "precision", "N", SET_PRECISION, 0, "significant digits, 1 to " BY_WIDTH("17 (12)", "36 (30)")},
    {GROUP_OUTPUT, 0, "no-header", NULL, SET_NO_HEADER, 0, "leave out the line of column names"},
    {GROUP_OUTPUT, 0, "format", "F", SET_FORMAT, 0, "csv, tsv, jsonl; a picture: gnuplot, svg (csv)"},
    {GROUP_OUTPUT, 0, "plot", "X,Y", SET_PLOT, 0, "a picture of one column against another"},
    {GROUP_OUTPUT, 0, "print-scene", NULL, SET_ACTION, ACTION_PRINT_SCENE, "print the scene as a file, and do not run"},

    {GROUP_SHOTS, 0, "sweep", "NAME:FROM:TO:COUNT", ADD_SWEEP, 0, "even steps, or NAME:list:V1,V2...; several: a grid"},
    {GROUP_SHOTS, 0, "vary", "NAME:LAW:A:B", ADD_DRAW, 0, "at random: uniform:FROM:TO or normal:MEAN:SD"},
    {GROUP_SHOTS, 0, "count", "N", SET_COUNT, 0, "how many random shots (1000)"},
    {GROUP_SHOTS, 0, "seed", "S", SET_SEED, 0, "which random shots (1)"},
    {GROUP_SHOTS, 0, "shots", "FILE", SET_SHOTS, 0, "a CSV with a shot in each row; - is standard input"},
    {GROUP_SHOTS, 0, "aim", "P[:flat|:rest]", SET_AIM, 0, "find the shots that pass through P, or stop there"},
    {GROUP_SHOTS, 'j', "jobs", "N", SET_JOBS, 0, "threads; the output is the same (all cores)"},

    {GROUP_OTHER, 'f', "file", "FILE", READ_FILE, 0, "read a scene file; - is standard input"},
    {GROUP_OTHER, 'h', "help", NULL, SET_ACTION, ACTION_HELP, "print this help"},
    {GROUP_OTHER, 0, "version", NULL, SET_ACTION, ACTION_VERSION, "print the version"},
    {0},
};
// clang-format on

_Static_assert(sizeof options / sizeof *options <= OPTIONS_MAX, "raise OPTIONS_MAX");

const Option *option_by_name(Slice name) {
    const uint32_t initial = scan_peek(name) | ('a' - 'A'); // a scene may have millions of lines
    for (const Option *option = options; option->name; option++)
        if (initial == (uint32_t)*option->name && slice_is(name, option->name))
            return option;
    return NULL;
}

const Option *option_by_letter(int letter) {
    for (const Option *option = options; option->name; option++)
        if (option->letter && option->letter == letter)
            return option;
    return NULL;
}

void option_refuse_unknown(Slice name, const char *dashes, Problem *problem) {
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    for (const Option *option = options; option->name; option++)
        suggestion_consider(&suggestion, option->name);
    if (suggestion.best)
        problem_set(problem, STATUS_WRONG, "unknown option '%s%.*s'; did you mean '%s%s'?", dashes,
                    SHOWN(name), dashes, suggestion.best);
    else
        problem_set(problem, STATUS_WRONG, "unknown option '%s%.*s'; 'bounce --help' lists them", dashes,
                    SHOWN(name));
}
