#include "input/options/option.h"

#include "base/suggest.h"
#include "input/options/aim_text.h"
#include "input/options/attribute.h"
#include "input/options/surface_text.h"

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

static BallTarget target_new(void) {
    return (BallTarget){{.position.x = NAN, .radius = NAN, .inertia = NAN, .mass = NAN}, .seed = 1};
}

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
    BallTarget target = target_new();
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
    while (scan_take(&text, ' ') || scan_take(&text, ':') || scan_take(&text, ';') || scan_take(&text, ','))
        continue;
    if (slice_is_empty(text))
        return REFUSE(problem, "write a count and the corners of a box, N:MIN:MAX, such as 50:0,0:10,10");
    if (!value_scalar(first, RANGE_COUNT, count, problem) || !value_bounds(text, box, problem))
        return false;
    if (isinf(box->max.z))
        box->min.z = box->max.z = 0;
    return true;
}

static bool random_balls_read(Slice text, Balls *balls, Problem *problem) {
    BallTarget target = target_new();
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

static bool set_ranked(Slice value, Range range, Ranked *ranked, int precedence, Problem *problem) {
    ranked->precedence = precedence;
    return value_scalar(value, range, &ranked->value, problem);
}

static bool set_coefficient(Slice value, Range range, real *coefficient, real *given, Problem *problem) {
    if (!value_scalar(value, range, coefficient, problem))
        return false;
    *given = *coefficient;
    return true;
}

static bool set_restitution(Slice value, Request *request, Problem *problem) {
    if (!value_coefficient(value, RANGE_SHARE, &(Variables){RESTITUTION_VARIABLES, &request->formulas},
                           &request->given.restitution, problem))
        return false;
    request->shot.world.material.restitution = request->given.restitution;
    return true;
}

static bool set_amount(const Option *option, Slice value, Shot *shot, Problem *problem) {
    return value_scalar(value, RANGE_NOT_NEGATIVE, (real *)((char *)shot + option->variant), problem);
}

static bool set_ball(const Option *option, Slice value, Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    switch (option->effect) {
    case SET_POSITION:
        request->has_position = true;
        return value_vector(value, &shot->ball.position, problem);
    case SET_VELOCITY:
        request->launch.velocity_precedence = request->launch.precedence;
        return value_vector(value, &shot->ball.velocity, problem);
    case SET_ANGLE:
        return set_ranked(value, RANGE_ANY, &request->launch.angle, request->launch.precedence, problem);
    case SET_SPEED:
        return set_ranked(value, RANGE_NOT_NEGATIVE, &request->launch.speed, request->launch.precedence,
                          problem);
    case SET_HEADING:
        return set_ranked(value, RANGE_ANY, &request->launch.heading, request->launch.precedence, problem);
    case SET_SPIN:
        request->has_spin = true;
        return value_spin(value, &shot->ball.spin, problem);
    case SET_INERTIA:
        return value_or_infinite(value, RANGE_POSITIVE, &shot->ball.inertia, problem);
    case SET_MASS:
        return value_scalar(value, RANGE_POSITIVE, &shot->ball.mass, problem);
    default:
        return set_amount(option, value, shot, problem);
    }
}

static bool set_period(Slice value, Vec3 *period, Problem *problem) {
    bool ok = value_vector(value, period, problem);
    for (int axis = 0; ok && axis < 3; axis++)
        ok = value_check(vec3_get(*period, axis), RANGE_NOT_NEGATIVE, problem);
    return ok;
}

static bool set_world(const Option *option, Slice value, Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    Material *material = &shot->world.material, *given = &request->given;
    switch (option->effect) {
    case SET_GRAVITY:
        return value_gravity(value, &shot->world.gravity, problem);
    case SET_RESTITUTION:
        return set_restitution(value, request, problem);
    case SET_FRICTION:
        return set_coefficient(value, RANGE_NOT_NEGATIVE, &material->friction, &given->friction, problem);
    case SET_ROLLING:
        return set_coefficient(value, RANGE_NOT_NEGATIVE, &material->rolling, &given->rolling, problem);
    case SET_TANGENTIAL:
        return set_coefficient(value, RANGE_SHARE, &material->tangential, &given->tangential, problem);
    case SET_SPIN_FRICTION:
        return set_coefficient(value, RANGE_NOT_NEGATIVE, &material->spin_friction, &given->spin_friction,
                               problem);
    case SET_AIR_COEFFICIENT:
        return value_coefficient(value, RANGE_NOT_NEGATIVE, &(Variables){AIR_VARIABLES, &request->formulas},
                                 (Coefficient *)((char *)shot + option->variant), problem);
    case SET_WIND:
        return value_vector(value, &shot->world.air.wind, problem);
    case SET_BOUNDS:
        return value_bounds(value, &shot->world.bounds, problem);
    case SET_PERIOD:
        return set_period(value, &request->surfaces.period, problem);
    default:
        return set_amount(option, value, shot, problem);
    }
}

static bool add_surface(const Option *option, Slice value, Request *request, Problem *problem) {
    const SurfaceSource source = {(SurfaceKind)option->variant, option->value, request->file,
                                  &request->formulas};
    return surface_read(value, &source, &request->surfaces, problem);
}

static bool set_balls(const Option *option, Slice value, Request *request, Problem *problem) {
    switch (option->effect) {
    case ADD_BALL:
        return ball_read(value, &request->balls, problem);
    case ADD_RANDOM_BALLS:
        return random_balls_read(value, &request->balls, problem);
    case SET_BALL_RESTITUTION:
        return value_coefficient(value, RANGE_SHARE, &(Variables){RESTITUTION_VARIABLES, &request->formulas},
                                 &request->shot.world.ball_restitution, problem);
    default:
        return set_amount(option, value, &request->shot, problem);
    }
}

static bool set_run(const Option *option, Slice value, Request *request, Problem *problem) {
    Shot *shot = &request->shot;
    switch (option->effect) {
    case SET_TIME:
        return value_or_infinite(value, RANGE_NOT_NEGATIVE, &shot->schedule.time, problem);
    case SET_BOUNCES:
        return set_bounces(value, request, problem);
    case SET_DT:
        return value_scalar(value, RANGE_POSITIVE, &shot->schedule.dt, problem);
    case SET_STEPPED:
        return value_flag(value, &shot->schedule.stepped, problem);
    default:
        return set_amount(option, value, shot, problem);
    }
}

// What cannot go wrong.
static void choose(const Option *option, Slice value, Request *request) {
    if (option->effect == SET_ROWS)
        request->rows = (RowChoice)option->variant;
    else if (option->effect == SET_ACTION)
        request->action = (Action)option->variant;
    else if (option->effect == SET_COLUMNS)
        request->columns = value.start;
    else if (option->effect == SET_FORMAT)
        request->format = value.start;
    else if (option->effect == SET_PLOT)
        request->plot = value.start;
    else if (option->effect == SET_SHOTS)
        request->shots = value.start;
}

static bool set_other(const Option *option, Slice value, Request *request, Problem *problem) {
    switch (option->effect) {
    case SET_VIEW:
        return view_read(value, &request->framing, problem);
    case SET_WINDOW:
        return value_bounds(value, &request->framing.window, problem);
    case SET_APEX:
        return value_flag(value, &request->apex, problem);
    case SET_NO_HEADER:
        return value_flag(value, &request->no_header, problem);
    case SET_PRECISION:
        return set_up_to(value, REAL_DIGITS, &request->precision, problem);
    case SET_JOBS:
        return set_up_to(value, JOBS_MAX, &request->jobs, problem);
    case SET_AIM:
        return aim_read(value, &request->goal, &request->aimed_ball, problem);
    case ADD_SWEEP:
    case ADD_DRAW:
        return sweeps_add(&request->sweeps, value, option->effect == ADD_DRAW, problem);
    case SET_COUNT:
        return value_scalar(value, RANGE_COUNT, &request->sweeps.repeats, problem);
    case SET_SEED:
        return value_scalar(value, RANGE_WHOLE, &request->sweeps.seed, problem);
    default:
        choose(option, value, request);
        return true;
    }
}

bool option_apply(const Option *option, Slice value, Request *request, Problem *problem) {
    switch (option->group) {
    case GROUP_BALL:
        return set_ball(option, value, request, problem);
    case GROUP_WORLD:
        return set_world(option, value, request, problem);
    case GROUP_SURFACES:
        return add_surface(option, value, request, problem);
    case GROUP_BALLS:
        return set_balls(option, value, request, problem);
    case GROUP_RUN:
        return set_run(option, value, request, problem);
    default:
        return set_other(option, value, request, problem);
    }
}
