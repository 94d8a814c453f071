#include "input/options/option.h"

#include "base/suggest.h"
#include "input/options/aim_text.h"
#include "input/options/attribute.h"
#include "input/options/surface_text.h"

// An option's effect, variant and range.
#define FIELD(effect, field, range) effect, offsetof(Request, field), RANGE_##range
#define NUMBER(field, range) FIELD(SET_NUMBER, field, range)
#define MATERIAL(field, range) SET_MATERIAL, offsetof(Material, field), RANGE_##range

// clang-format off
const Option options[] = {
    {GROUP_BALL, 0, "pos", "P", SET_POSITION, 0, 0, "centre at t = 0 (0,1,0)"},
    {GROUP_BALL, 0, "position", "P", SET_POSITION, 0, 0, NULL},
    {GROUP_BALL, 0, "vel", "V", SET_VELOCITY, 0, 0, "velocity (0,0,0)"},
    {GROUP_BALL, 0, "velocity", "V", SET_VELOCITY, 0, 0, NULL},
    {GROUP_BALL, 0, "angle", "A", FIELD(SET_RANKED, launch.angle, ANY), "turn the velocity to A degrees from +x towards +y"},
    {GROUP_BALL, 0, "speed", "S", FIELD(SET_RANKED, launch.speed, NOT_NEGATIVE), "then scale it to this length"},
    {GROUP_BALL, 0, "heading", "A", FIELD(SET_RANKED, launch.heading, ANY), "then turn it and the spin from +x towards +z (0)"},
    {GROUP_BALL, 'r', "radius", "R", NUMBER(shot.ball.radius, NOT_NEGATIVE), "0 is a point, or a ray of light (0)"},
    {GROUP_BALL, 0, "spin", "W", SET_SPIN, 0, 0, "rad/s: X,Y,Z, or one number about +z (0)"},
    {GROUP_BALL, 0, "inertia", "K", FIELD(SET_NUMBER_OR_INFINITY, shot.ball.inertia, POSITIVE), "I = K m R^2: 2/3 is hollow, inf a puck (0.4)"},
    {GROUP_BALL, 0, "mass", "M", NUMBER(shot.ball.mass, POSITIVE), "counts only where balls meet (1)"},

    {GROUP_WORLD, 'g', "gravity", "G", SET_GRAVITY, 0, 0, "a vector, or one number towards -y (0)"},
    {GROUP_WORLD, 'e', "restitution", "E", SET_RESTITUTION, 0, 0, "share of the normal speed kept, 0 to 1 (1)"},
    {GROUP_WORLD, 0, "friction", "MU", MATERIAL(friction, NOT_NEGATIVE), "Coulomb's coefficient (0)"},
    {GROUP_WORLD, 0, "rolling", "MU", MATERIAL(rolling, NOT_NEGATIVE), "rolling resistance (0)"},
    {GROUP_WORLD, 0, "tangential", "ET", MATERIAL(tangential, SHARE), "share of the slip that a grip reverses, 0 to 1 (0)"},
    {GROUP_WORLD, 0, "spin-friction", "B", MATERIAL(spin_friction, NOT_NEGATIVE), "slows the spin about the normal (0)"},
    {GROUP_WORLD, 0, "drag", "K", FIELD(SET_AIR_COEFFICIENT, shot.world.air.drag, NOT_NEGATIVE), "a = -K |u| u, where u = velocity - wind (0)"},
    {GROUP_WORLD, 0, "damping", "C", NUMBER(shot.world.air.damping, NOT_NEGATIVE), "a = -C u (0)"},
    {GROUP_WORLD, 0, "magnus", "M", FIELD(SET_AIR_COEFFICIENT, shot.world.air.magnus, NOT_NEGATIVE), "a = M spin x u (0)"},
    {GROUP_WORLD, 0, "wind", "V", FIELD(SET_VECTOR, shot.world.air.wind, ANY), "velocity of the air (0,0,0)"},
    {GROUP_WORLD, 0, "bounds", "MIN:MAX", FIELD(SET_BOX, shot.world.bounds, ANY), "end the run when the centre leaves this box"},
    {GROUP_WORLD, 0, "periodic", "LX,LY[,LZ]", SET_PERIOD, 0, 0, "the scene repeats; 0 is an axis that does not"},

    {GROUP_SURFACES, 0, "plane", "N[:at=P]", ADD_SURFACE, SURFACE_PLANE, 0, "normal N through P; or A,B,C,D for Ax+By+Cz = D"},
    {GROUP_SURFACES, 0, "bar", "C:ANGLE:LENGTH", ADD_SURFACE, SURFACE_BAR, 0, "2D: a straight bar centred on C"},
    {GROUP_SURFACES, 0, "wall", "P1:P2[:P3...]", ADD_SURFACE, SURFACE_WALL, 0, "2D: a chain of segments; :closed joins its ends"},
    {GROUP_SURFACES, 0, "circle", "C:R", ADD_SURFACE, SURFACE_CIRCLE, 0, "2D"},
    {GROUP_SURFACES, 0, "arc", "C:R:FROM:TO", ADD_SURFACE, SURFACE_ARC, 0, "2D: counter-clockwise, in degrees"},
    {GROUP_SURFACES, 0, "ellipse", "C:A:B", ADD_SURFACE, SURFACE_ELLIPSE, 0, "2D: half-axes A along x and B along y"},
    {GROUP_SURFACES, 0, "curve", "X,Y:FROM:TO", ADD_SURFACE, SURFACE_CURVE, 0, "2D: formulas of s, such as s,s^2:-1:1"},
    {GROUP_SURFACES, 0, "box", "MIN:MAX", ADD_SURFACE, SURFACE_BOX, 0, "2D or 3D, by its corners"},
    {GROUP_SURFACES, 0, "sphere", "C:R", ADD_SURFACE, SURFACE_SPHERE, 0, "3D"},
    {GROUP_SURFACES, 0, "rod", "P1:P2:R", ADD_SURFACE, SURFACE_ROD, 0, "3D: a solid capsule"},
    {GROUP_SURFACES, 0, "polygon", "P1:P2:P3[:P4...]", ADD_SURFACE, SURFACE_POLYGON, 0, "3D: a flat plate, convex or not"},
    {GROUP_SURFACES, 0, "mesh", "FILE", ADD_SURFACE, SURFACE_MESH, 0, "3D: OBJ or STL; takes :scale=S and :at=P"},
    {GROUP_SURFACES, 0, "random-bars", "N", ADD_SURFACE, SURFACE_RANDOM_BARS, 0, "bars in --bounds; takes :length=L (2), :seed=S (1)"},

    {GROUP_BALLS, 0, "ball", "P", ADD_BALL, 0, 0, "one more ball, at rest"},
    {GROUP_BALLS, 0, "random-balls", "N:MIN:MAX", ADD_RANDOM_BALLS, 0, 0, "N more in a box; takes :speed=S (0), :seed=S (1)"},
    {GROUP_BALLS, 0, "ball-restitution", "E", SET_BALL_RESTITUTION, 0, 0, "between balls (as --restitution)"},
    {GROUP_BALLS, 0, "ball-friction", "MU", NUMBER(shot.world.ball_friction, NOT_NEGATIVE), "between balls (as --friction)"},

    {GROUP_RUN, 't', "time", "T", FIELD(SET_NUMBER_OR_INFINITY, shot.schedule.time, NOT_NEGATIVE), "when to end, or inf (10; inf with --bounces)"},
    {GROUP_RUN, 'n', "bounces", "N", SET_BOUNCES, 0, 0, "end at bounce N, or inf; with --aim, allow N (0)"},
    {GROUP_RUN, 0, "dt", "DT", NUMBER(shot.schedule.dt, POSITIVE), "time between samples; the path is the same (0.1)"},
    {GROUP_RUN, 0, "settle", "S", NUMBER(shot.schedule.settle, NOT_NEGATIVE), "a slower rebound ends the bouncing"},
    {GROUP_RUN, 0, "stepped", NULL, FIELD(SET_FLAG, shot.schedule.stepped, ANY), "move in frames of DT, as a simple game does"},

    {GROUP_PICTURE, 0, "view", "V", SET_VIEW, 0, 0, "top, front or side; or AZ,EL in degrees, for 3D"},
    {GROUP_PICTURE, 0, "window", "MIN:MAX", FIELD(SET_BOX, framing.window, ANY), "show this box only"},

    {GROUP_OUTPUT, 0, "events", NULL, SET_ROWS, ROWS_EVENTS, 0, "leave the samples out"},
    {GROUP_OUTPUT, 0, "samples", NULL, SET_ROWS, ROWS_SAMPLES, 0, "only the samples"},
    {GROUP_OUTPUT, 0, "last", NULL, SET_ROWS, ROWS_LAST, 0, "only the row that ends the run"},
    {GROUP_OUTPUT, 0, "apex", NULL, FIELD(SET_FLAG, apex, ANY), "add a row at the top of each flight"},
    {GROUP_OUTPUT, 'c', "columns", "LIST", FIELD(SET_TEXT, columns, ANY), "which columns, in order; see below"},
    {GROUP_OUTPUT, 'p', "precision", "N", SET_PRECISION, 0, 0, "significant digits, 1 to " BY_WIDTH("17 (12)", "36 (30)")},
    {GROUP_OUTPUT, 0, "no-header", NULL, FIELD(SET_FLAG, no_header, ANY), "leave out the line of column names"},
    {GROUP_OUTPUT, 0, "format", "F", FIELD(SET_TEXT, format, ANY), "csv, tsv, jsonl; a picture: gnuplot, svg (csv)"},
    {GROUP_OUTPUT, 0, "plot", "X,Y", FIELD(SET_TEXT, plot, ANY), "a picture of one column against another"},
    {GROUP_OUTPUT, 0, "print-scene", NULL, SET_ACTION, ACTION_PRINT_SCENE, 0, "print the scene as a file, and do not run"},

    {GROUP_SHOTS, 0, "sweep", "NAME:FROM:TO:COUNT", ADD_SWEEP, 0, 0, "even steps, or NAME:list:V1,V2...; several: a grid"},
    {GROUP_SHOTS, 0, "vary", "NAME:LAW:A:B", ADD_DRAW, 0, 0, "at random: uniform:FROM:TO or normal:MEAN:SD"},
    {GROUP_SHOTS, 0, "count", "N", NUMBER(sweeps.repeats, COUNT), "how many random shots (1000)"},
    {GROUP_SHOTS, 0, "seed", "S", NUMBER(sweeps.seed, WHOLE), "which random shots (1)"},
    {GROUP_SHOTS, 0, "shots", "FILE", FIELD(SET_TEXT, shots, ANY), "a CSV with a shot in each row; - is standard input"},
    {GROUP_SHOTS, 0, "aim", "P[:flat|:rest]", SET_AIM, 0, 0, "find the shots that pass through P, or stop there"},
    {GROUP_SHOTS, 'j', "jobs", "N", SET_JOBS, 0, 0, "threads; the output is the same (all cores)"},

    {GROUP_OTHER, 'f', "file", "FILE", READ_FILE, 0, 0, "read a scene file; - is standard input"},
    {GROUP_OTHER, 'h', "help", NULL, SET_ACTION, ACTION_HELP, 0, "print this help"},
    {GROUP_OTHER, 0, "version", NULL, SET_ACTION, ACTION_VERSION, 0, "print the version"},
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

// The value of --view: top, front, side or AZ,EL.
static bool view_read(Slice text, Framing *framing, Problem *problem) {
    for (framing->view = VIEW_TOP; framing->view < VIEW_ANGLES; framing->view++)
        if (slice_is(text, view_kind_name(framing->view)))
            return true;
    Numbers numbers;
    const bool ok = numbers_parse(text, &numbers, problem) && numbers.values.count == 2;
    if (ok) {
        framing->azimuth = numbers.values.items[0];
        framing->elevation = numbers.values.items[1];
    }
    numbers_free(&numbers);
    if (!ok)
        return REFUSE(problem, "'%.*s' is not a view; write top, front, side, or AZ,EL in degrees",
                      SHOWN(text));
    return fabs(framing->elevation) <= 90 ||
           REFUSE(problem, "the elevation must be from -90 to 90 degrees, not %g",
                  (double)framing->elevation);
}

// The values of --ball and --random-balls.
typedef struct {
    Ball ball;
    char *name;
    real speed, seed;
} BallTarget;

#define BALL_UNSET ((BallTarget){{.position.x = NAN, .radius = NAN, .inertia = NAN, .mass = NAN}, .seed = 1})

static bool set_attribute(Attribute attribute, Slice value, void *context, Problem *problem) {
    BallTarget *target = context;
    switch (attribute) {
    case ATTRIBUTE_NAME:
        return name_read(value, &target->name, problem);
    case ATTRIBUTE_VEL:
        return value_vector(value, &target->ball.velocity, problem);
    case ATTRIBUTE_SPIN:
        return value_spin(value, &target->ball.spin, problem);
    case ATTRIBUTE_RADIUS:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &target->ball.radius, problem);
    case ATTRIBUTE_MASS:
        return value_scalar(value, RANGE_POSITIVE, &target->ball.mass, problem);
    case ATTRIBUTE_INERTIA:
        return value_or_infinite(value, RANGE_POSITIVE, &target->ball.inertia, problem);
    case ATTRIBUTE_SPEED:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &target->speed, problem);
    default:
        return value_scalar(value, RANGE_WHOLE, &target->seed, problem);
    }
}

static bool ball_read(Slice text, Balls *balls, Problem *problem) {
    BallTarget target = BALL_UNSET;
    const Slice fields = attributes_skip_fields(&text, OWNER_BALL);
    if (value_vector(fields, &target.ball.position, problem) &&
        attributes_parse(text, OWNER_BALL, set_attribute, &target, problem))
        return balls_add(balls, &target.ball, 1, target.name, problem);
    free(target.name);
    return false;
}

// N and then the corners.
static bool read_count_and_box(Slice text, real *count, Aabb *box, Problem *problem) {
    const Slice first = scan_outside_brackets(&text, " :;,");
    skip_dividers(&text);
    if (slice_is_empty(text))
        return REFUSE(problem, "write a count and the corners of a box, N:MIN:MAX, such as 50:0,0:10,10");
    if (!value_scalar(first, RANGE_COUNT, count, problem) || !value_bounds(text, box, problem))
        return false;
    if (isinf(box->max.z))
        box->min.z = box->max.z = 0;
    return true;
}

static bool random_balls_read(Slice text, Balls *balls, Problem *problem) {
    BallTarget target = BALL_UNSET;
    const Slice fields = attributes_skip_fields(&text, OWNER_RANDOM_BALLS);
    const uint32_t first = (uint32_t)balls->list.count;
    real count;
    Aabb box;
    if (!read_count_and_box(fields, &count, &box, problem) ||
        !attributes_parse(text, OWNER_RANDOM_BALLS, set_attribute, &target, problem) ||
        !balls_add(balls, &target.ball, count, NULL, problem))
        return false;
    ARRAY_PUSH(balls->random,
               ((RandomBalls){first, (uint32_t)count, box, target.speed, (uint64_t)target.seed}));
    return true;
}

static bool set_up_to(Slice value, int most, int *count, Problem *problem) {
    real number;
    if (!value_scalar(value, RANGE_ANY, &number, problem))
        return false;
    if (number < 1 || number > most || number != floor(number))
        return REFUSE(problem, "%g is out of range; it must be a whole number from 1 to %d", (double)number,
                      most);
    *count = (int)number;
    return true;
}

// A run takes 0 for no limit. To an aim, 0 is a limit like any other.
static bool set_bounces(Slice value, Request *request, Problem *problem) {
    real count;
    if (!value_or_infinite(value, request->aims ? RANGE_WHOLE : RANGE_COUNT, &count, problem))
        return false;
    if (isinf(count))
        count = request->aims ? WHOLE_MAX : 0;
    request->shot.schedule.bounces = (uint64_t)count;
    return true;
}

static bool read_restitution(Slice value, Request *request, Coefficient *restitution, Problem *problem) {
    return value_coefficient(value, RANGE_SHARE, &(Variables){RESTITUTION_VARIABLES, &request->formulas},
                             restitution, problem);
}

// The world's material, and the record of what was given.
static bool set_material(const Option *option, Slice value, Request *request, Problem *problem) {
    real *coefficient = (real *)((char *)&request->shot.world.material + option->variant);
    if (!value_scalar(value, option->range, coefficient, problem))
        return false;
    *(real *)((char *)&request->given + option->variant) = *coefficient;
    return true;
}

static bool set_period(Slice value, Vec3 *period, Problem *problem) {
    bool ok = value_vector(value, period, problem);
    for (int axis = 0; ok && axis < 3; axis++)
        ok = value_check(vec3_get(*period, axis), RANGE_NOT_NEGATIVE, problem);
    return ok;
}

static bool set_field(const Option *option, Slice value, Request *request, Problem *problem) {
    void *field = (char *)request + option->variant;
    switch (option->effect) {
    case SET_NUMBER:
        return value_scalar(value, option->range, field, problem);
    case SET_NUMBER_OR_INFINITY:
        return value_or_infinite(value, option->range, field, problem);
    case SET_RANKED:
        ((Ranked *)field)->precedence = request->launch.precedence;
        return value_scalar(value, option->range, &((Ranked *)field)->value, problem);
    case SET_AIR_COEFFICIENT:
        return value_coefficient(value, option->range, &(Variables){AIR_VARIABLES, &request->formulas}, field,
                                 problem);
    case SET_VECTOR:
        return value_vector(value, field, problem);
    case SET_BOX:
        return value_bounds(value, field, problem);
    case SET_FLAG:
        return value_flag(value, field, problem);
    case SET_TEXT:
        *(const char **)field = value.start;
        return true;
    default: // READ_FILE
        return true;
    }
}

bool option_apply(const Option *option, Slice value, Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    switch (option->effect) {
    case SET_POSITION:
        request->has_position = true;
        return value_vector(value, &shot->ball.position, problem);
    case SET_VELOCITY:
        request->launch.velocity_precedence = request->launch.precedence;
        return value_vector(value, &shot->ball.velocity, problem);
    case SET_SPIN:
        request->has_spin = true;
        return value_spin(value, &shot->ball.spin, problem);
    case SET_GRAVITY:
        return value_gravity(value, &shot->world.gravity, problem);
    case SET_RESTITUTION:
        if (!read_restitution(value, request, &request->given.restitution, problem))
            return false;
        shot->world.material.restitution = request->given.restitution;
        return true;
    case SET_MATERIAL:
        return set_material(option, value, request, problem);
    case SET_PERIOD:
        return set_period(value, &request->surfaces.period, problem);
    case ADD_SURFACE:
        return surface_read(
            value,
            &(SurfaceSource){(SurfaceKind)option->variant, option->value, request->file, &request->formulas},
            &request->surfaces, problem);
    case ADD_BALL:
        return ball_read(value, &request->balls, problem);
    case ADD_RANDOM_BALLS:
        return random_balls_read(value, &request->balls, problem);
    case SET_BALL_RESTITUTION:
        return read_restitution(value, request, &shot->world.ball_restitution, problem);
    case SET_BOUNCES:
        return set_bounces(value, request, problem);
    case SET_VIEW:
        return view_read(value, &request->framing, problem);
    case SET_ROWS:
        request->rows = (RowChoice)option->variant;
        return true;
    case SET_PRECISION:
        return set_up_to(value, REAL_DIGITS, &request->precision, problem);
    case ADD_SWEEP:
    case ADD_DRAW:
        return sweeps_add(&request->sweeps, value, option->effect == ADD_DRAW, problem);
    case SET_AIM:
        return aim_read(value, &request->goal, &request->aimed_ball, problem);
    case SET_JOBS:
        return set_up_to(value, JOBS_MAX, &request->jobs, problem);
    case SET_ACTION:
        request->action = (Action)option->variant;
        return true;
    default:
        return set_field(option, value, request, problem);
    }
}
