// The table of settings. --print-scene and each section of the help follow its order.
#include "input/request.h"

// The type.
#define NUMBER(limits) .type = TYPE_NUMBER, .range = RANGE_##limits
#define FORMULA(limits, letters) .type = TYPE_FORMULA, .range = RANGE_##limits, .arguments = (letters)
#define TYPE(kind) .type = TYPE_##kind
#define VARIANT(kind, which) .type = TYPE_##kind, .variant = (which)

// The uses and the place.
#define SCENE (AS_OPTION | IN_SCENE)
#define AT(where, field) .uses = (where), .place = offsetof(Request, field)
#define OWN(where, field) .uses = (where), .item_place = offsetof(Item, field)
#define BALL(where, field) AT(SCENE | (where), shot.ball.field), .item_place = offsetof(Item, ball.field)
#define WORLD(where, field) AT(SCENE | (where), shot.world.field)
#define MATERIAL(field)                                                                                      \
    WORLD(OF_SURFACES | IN_SHOTS, material.field), .item_place = offsetof(Item, surface.material.field)
#define SURFACE(kind) VARIANT(SURFACE, SURFACE_##kind), .uses = SCENE
#define OF(kind) (1 << SURFACE_##kind)
#define OF_BALLS (OF_BALL | OF_RANDOM_BALLS)
#define OF_PROFILES (OF(BAR) | OF(WALL) | OF(CIRCLE) | OF(ARC) | OF(ELLIPSE) | OF(CURVE) | OF(PATH) | OF(BOX))

// The section of the help, the letter, the form of the value, and the help.
#define HELP(section, ...) .group = GROUP_##section, __VA_ARGS__

const Parameters own_parameters = {PARAMETERS, {EACH_PARAMETER_NAME(AS_STRING)}};

// clang-format off
const Setting settings[] = {
    {"plane", SURFACE(PLANE), HELP(SURFACES, 0, "N[:at=P]", "normal N through P; or A,B,C,D for Ax+By+Cz = D")},
    {"bar", SURFACE(BAR), HELP(SURFACES, 0, "C:ANGLE:LENGTH", "2D: a straight bar centred on C")},
    {"wall", SURFACE(WALL), HELP(SURFACES, 0, "P1:P2[:P3...]", "2D: a chain of segments; :closed joins its ends")},
    {"circle", SURFACE(CIRCLE), HELP(SURFACES, 0, "C:R", "2D")},
    {"arc", SURFACE(ARC), HELP(SURFACES, 0, "C:R:FROM:TO", "2D: counter-clockwise, in degrees")},
    {"ellipse", SURFACE(ELLIPSE), HELP(SURFACES, 0, "C:A:B", "2D: half-axes A along x and B along y")},
    {"curve", SURFACE(CURVE), HELP(SURFACES, 0, "X,Y:FROM:TO", "2D: formulas of s, such as s,s^2:-1:1")},
    {"path", SURFACE(PATH), HELP(SURFACES, 0, "DATA", "2D: the d of an SVG path; takes :scale=S, :at=P")},
    {"box", SURFACE(BOX), HELP(SURFACES, 0, "MIN:MAX", "2D or 3D, by its corners")},
    {"sphere", SURFACE(SPHERE), HELP(SURFACES, 0, "C:R", "3D")},
    {"rod", SURFACE(ROD), HELP(SURFACES, 0, "P1:P2:R", "3D: a solid capsule")},
    {"polygon", SURFACE(POLYGON), HELP(SURFACES, 0, "P1:P2:P3[:P4...]", "3D: a flat plate, convex or not")},
    {"mesh", SURFACE(MESH), HELP(SURFACES, 0, "FILE", "3D: OBJ or STL; takes :scale=S and :at=P")},
    {"random-bars", SURFACE(RANDOM_BARS), HELP(SURFACES, 0, "N", "bars in --bounds; takes :length=L (2), :seed=S (1)")},
    {"ball", NULL, MOVES_BARS, TYPE(BALL), .uses = SCENE, HELP(BALLS, 0, "P", "one more ball, at rest")},
    {"random-balls", TYPE(RANDOM_BALLS), .uses = SCENE,
     HELP(BALLS, 0, "N:MIN:MAX", "N more in a box; takes :speed=S (0), :seed=S (1)")},

    {"pos", "0,1,0", ALWAYS_PRINTED | MOVES_BARS, TYPE(VECTOR), BALL(0, position), HELP(BALL, 0, "P", "centre at t = 0")},
    {"position", NULL, MOVES_BARS, TYPE(VECTOR), BALL(0, position), .form = "P"},
    {"vel", "0,0,0", ALWAYS_PRINTED | IS_VELOCITY, TYPE(VECTOR), BALL(OF_BALL, velocity), HELP(BALL, 0, "V", "velocity")},
    {"velocity", NULL, IS_VELOCITY, TYPE(VECTOR), BALL(0, velocity), .form = "V"},
    {"angle", NULL, IS_RANKED, NUMBER(ANY), AT(SCENE | IN_SHOTS, launch.angle),
     HELP(BALL, 0, "A", "turn the velocity to A degrees from +x towards +y")},
    {"speed", NULL, IS_RANKED, NUMBER(NOT_NEGATIVE), AT(SCENE | IN_SHOTS, launch.speed),
     HELP(BALL, 0, "S", "then scale it to this length")},
    {"heading", "0", IS_RANKED, NUMBER(ANY), AT(SCENE | IN_SHOTS, launch.heading),
     HELP(BALL, 0, "A", "then turn it and the spin from +x towards +z")},
    {"radius", "0", ALWAYS_PRINTED | PLACES_BALL | MOVES_BARS, NUMBER(NOT_NEGATIVE), BALL(OF_BALLS | IN_SHOTS, radius),
     HELP(BALL, 'r', "R", "0 is a point, or a ray of light")},
    {"spin", "0", NOT_STEPPED, TYPE(SPIN), BALL(OF_BALL, spin),
     HELP(BALL, 0, "W[:relative]", "rad/s: X,Y,Z, or one number about +z")},
    {"relative", TYPE(FLAG), OWN(OF_BALL, ball.spin_is_relative)},
    {"inertia", "0.4", MAY_BE_INFINITE, NUMBER(POSITIVE), BALL(OF_BALLS | IN_SHOTS, inertia),
     HELP(BALL, 0, "K", "I = K m R^2: 2/3 is hollow, inf a puck")},
    {"mass", "1", NUMBER(POSITIVE), BALL(OF_BALLS | IN_SHOTS, mass), HELP(BALL, 0, "M", "counts only where balls meet")},

    {"scale", NULL, ENDS_PATH, NUMBER(POSITIVE), OWN(OF(MESH) | OF(PATH), surface.scale)},
    {"at", NULL, ENDS_PATH, TYPE(VECTOR), OWN(OF(PLANE) | OF(MESH) | OF(PATH), surface.at)},
    {"closed", NULL, ENDS_PATH, TYPE(FLAG), OWN(OF(WALL), surface.closed)},
    {"revolve", TYPE(FLAG), OWN(OF_PROFILES, surface.revolved)},
    {"name", NULL, ENDS_PATH, TYPE(NAME), OWN(OF_SURFACES | OF_BALL, name)},

    {"gravity", "0", ALWAYS_PRINTED, TYPE(GRAVITY), .range = RANGE_NOT_NEGATIVE, WORLD(IN_SHOTS, gravity),
     HELP(WORLD, 'g', "G", "a vector, or one number towards -y")},
    {"restitution", "1", IS_MATERIAL | ALWAYS_PRINTED | ENDS_PATH, FORMULA(SHARE, RESTITUTION_ARGUMENTS),
     MATERIAL(restitution), HELP(WORLD, 'e', "E", "share of the normal speed kept, 0 to 1")},
    {"friction", "0", IS_MATERIAL | NOT_STEPPED, NUMBER(NOT_NEGATIVE), MATERIAL(friction),
     HELP(WORLD, 0, "MU", "Coulomb's coefficient")},
    {"rolling", "0", IS_MATERIAL | NOT_STEPPED | NEEDS_ROLLING, NUMBER(NOT_NEGATIVE), MATERIAL(rolling),
     HELP(WORLD, 0, "MU", "rolling resistance")},
    {"tangential", "0", IS_MATERIAL | NOT_STEPPED | NEEDS_FRICTION, NUMBER(SHARE), MATERIAL(tangential),
     HELP(WORLD, 0, "ET", "share of the slip that a grip reverses, 0 to 1")},
    {"spin-friction", "0", IS_MATERIAL | NOT_STEPPED | NEEDS_TURNING, NUMBER(NOT_NEGATIVE), MATERIAL(spin_friction),
     HELP(WORLD, 0, "B", "slows the spin about the normal")},
    {"ball-restitution", FORMULA(SHARE, RESTITUTION_ARGUMENTS), WORLD(0, ball_restitution),
     HELP(BALLS, 0, "E", "between balls (as --restitution)")},
    {"ball-friction", FORMULA(NOT_NEGATIVE, FRICTION_ARGUMENTS), WORLD(0, ball_friction),
     HELP(BALLS, 0, "MU", "between balls, or a formula of slip v (--friction)")},
    {"drag", "0", NOT_STEPPED, FORMULA(NOT_NEGATIVE, AIR_ARGUMENTS), WORLD(IN_SHOTS, air.drag),
     HELP(WORLD, 0, "K", "a = -K |u| u, where u = velocity - wind")},
    {"damping", "0", NOT_STEPPED, NUMBER(NOT_NEGATIVE), WORLD(IN_SHOTS, air.damping), HELP(WORLD, 0, "C", "a = -C u")},
    {"magnus", "0", NOT_STEPPED, FORMULA(NOT_NEGATIVE, AIR_ARGUMENTS), WORLD(IN_SHOTS, air.magnus),
     HELP(WORLD, 0, "M", "a = M spin x u")},
    {"wind", "0,0,0", NOT_STEPPED, TYPE(VECTOR), WORLD(0, air.wind), HELP(WORLD, 0, "V", "velocity of the air")},
    {"bounds", NULL, MOVES_BARS, TYPE(BOX), WORLD(0, bounds), HELP(WORLD, 0, "MIN:MAX", "end the run when the centre leaves this box")},

    {"move", TYPE(FORMULAS), .arguments = MOVEMENT_ARGUMENTS, OWN(OF_SURFACES, movement.shift)},
    {"turn", FORMULA(ANY, MOVEMENT_ARGUMENTS), OWN(OF_SURFACES, movement.turn)},
    {"pivot", TYPE(VECTOR), OWN(OF_SURFACES, movement.pivot)},
    {"axis", TYPE(VECTOR), OWN(OF_SURFACES, movement.axis)},
    {"kick", NUMBER(NOT_NEGATIVE), OWN(OF_SURFACES, surface.kick)},
    {"breaks", TYPE(TALLY), OWN(OF_SURFACES, surface.breaks)},
    {"stop", NULL, ENDS_PATH, TYPE(FLAG), OWN(OF_SURFACES, surface.stop)},
    {"sensor", NULL, ENDS_PATH, TYPE(FLAG), OWN(OF_SURFACES, surface.sensor)},
    {"length", NUMBER(POSITIVE), OWN(OF(RANDOM_BARS), length)},
    {"seed", NUMBER(WHOLE), OWN(OF(RANDOM_BARS) | OF_RANDOM_BALLS, seed)},
    {"speed", NUMBER(NOT_NEGATIVE), OWN(OF_RANDOM_BALLS, speed)},
    {"flat", TYPE(FLAG), OWN(OF_AIM, flat)},
    {"rest", TYPE(FLAG), OWN(OF_AIM, rest)},
    {"ball", TYPE(NAME), OWN(OF_AIM, name)},

    {"time", NULL, ALWAYS_PRINTED | MAY_BE_INFINITE, NUMBER(NOT_NEGATIVE), AT(SCENE, shot.schedule.time),
     HELP(RUN, 't', "T", "when to end, or inf (10; inf with --bounces)")},
    {"bounces", NULL, MAY_BE_INFINITE, TYPE(BOUNCES), AT(SCENE, shot.schedule.bounces),
     HELP(RUN, 'n', "N", "end at bounce N, or inf; with --aim, allow N (0)")},
    {"dt", "0.1", ALWAYS_PRINTED, NUMBER(POSITIVE), AT(SCENE, shot.schedule.dt),
     HELP(RUN, 0, "DT", "time between samples; the path is the same")},
    {"settle", NUMBER(NOT_NEGATIVE), AT(SCENE, shot.schedule.settle), HELP(RUN, 0, "S", "a slower rebound ends the bouncing")},
    {"stepped", TYPE(FLAG), AT(SCENE, shot.schedule.stepped), HELP(RUN, 0, NULL, "move in frames of DT, as a simple game does")},
    {"periodic", TYPE(VECTOR), .range = RANGE_NOT_NEGATIVE, AT(SCENE, surfaces.period),
     HELP(WORLD, 0, "LX,LY[,LZ]", "the scene repeats; 0 is an axis that does not")},
    {"view", TYPE(VIEW), AT(SCENE, framing), HELP(PICTURE, 0, "V", "top, front, side, screen (y down); AZ,EL for 3D")},
    {"window", TYPE(BOX), AT(SCENE, framing.window), HELP(PICTURE, 0, "MIN:MAX", "show this box only")},

    {"events", VARIANT(CHOICE, ROWS_EVENTS), AT(AS_OPTION, rows), HELP(OUTPUT, 0, NULL, "leave the samples out")},
    {"samples", VARIANT(CHOICE, ROWS_SAMPLES), AT(AS_OPTION, rows), HELP(OUTPUT, 0, NULL, "only the samples")},
    {"last", VARIANT(CHOICE, ROWS_LAST), AT(AS_OPTION, rows), HELP(OUTPUT, 0, NULL, "only the row that ends the run")},
    {"from", "0", NUMBER(NOT_NEGATIVE), AT(SCENE, from), HELP(OUTPUT, 0, "T", "leave out the rows before this time")},
    {"apex", TYPE(FLAG), AT(AS_OPTION, apex), HELP(OUTPUT, 0, NULL, "add a row at the top of each flight")},
    {"columns", TYPE(TEXT), AT(AS_OPTION, columns), HELP(OUTPUT, 'c', "LIST", "which columns, in order; see below")},
    {"precision", VARIANT(UP_TO, REAL_DIGITS), AT(AS_OPTION, precision),
     HELP(OUTPUT, 'p', "N", "significant digits, 1 to " BY_WIDTH("17 (12)", "36 (30)"))},
    {"no-header", TYPE(FLAG), AT(AS_OPTION, no_header), HELP(OUTPUT, 0, NULL, "leave out the line of column names")},
    {"format", TYPE(TEXT), AT(AS_OPTION, format), HELP(OUTPUT, 0, "F", "csv, tsv, jsonl; a picture: gnuplot, svg (csv)")},
    {"plot", TYPE(TEXT), AT(AS_OPTION, plot), HELP(OUTPUT, 0, "X,Y[,C]", "one column against another, coloured by a third")},
    {"print-scene", VARIANT(CHOICE, ACTION_PRINT_SCENE), AT(AS_OPTION, action),
     HELP(OUTPUT, 0, NULL, "print the scene as a file, and do not run")},

    {"set", TYPE(SET), .uses = SCENE, HELP(SHOTS, 0, "NAME=VALUE", "a variable, which any formula may use")},
    {"sweep", TYPE(SWEEP), .uses = AS_OPTION,
     HELP(SHOTS, 0, "NAME:FROM:TO:COUNT", "even steps, or NAME:list:V1,V2...; several: a grid")},
    {"vary", VARIANT(SWEEP, true), .uses = AS_OPTION, HELP(SHOTS, 0, "NAME:LAW:A:B", "at random: uniform:FROM:TO or normal:MEAN:SD")},
    {"count", "1000", NUMBER(COUNT), AT(AS_OPTION, sweeps.repeats), HELP(SHOTS, 0, "N", "how many random shots")},
    {"seed", "1", NUMBER(WHOLE), AT(AS_OPTION, sweeps.seed), HELP(SHOTS, 0, "S", "which random shots")},
    {"shots", TYPE(TEXT), AT(AS_OPTION, shots), HELP(SHOTS, 0, "FILE", "a CSV with a shot in each row; - is standard input")},
    {"aim", TYPE(AIM), .uses = AS_OPTION, HELP(SHOTS, 0, "P[:flat|:rest]", "find the shots that pass through P, or stop there")},
    {"fit", TYPE(TEXT), AT(AS_OPTION, measurements), HELP(SHOTS, 0, "FILE", "fit to a CSV of t,x,y..., or of bounce times")},
    {"free", TYPE(FREE), .uses = AS_OPTION, HELP(SHOTS, 0, "NAME[,NAME...]", "what --fit is to find, with standard errors")},
    {"jobs", VARIANT(UP_TO, JOBS_MAX), AT(AS_OPTION, jobs), HELP(SHOTS, 'j', "N", "threads; the output is the same (all cores)")},

    {"file", TYPE(FILE), .uses = AS_OPTION, HELP(OTHER, 'f', "FILE", "read a scene file; - is standard input")},
    {"usage", NULL, STANDS_ALONE, VARIANT(CHOICE, ACTION_SUMMARY), AT(AS_OPTION, action),
     HELP(OTHER, 'h', NULL, "print examples and the commonest options")},
    {"help", NULL, STANDS_ALONE, VARIANT(CHOICE, ACTION_HELP), AT(AS_OPTION, action),
     HELP(OTHER, 0, NULL, "print this list")},
    {"version", NULL, STANDS_ALONE, VARIANT(CHOICE, ACTION_VERSION), AT(AS_OPTION, action),
     HELP(OTHER, 0, NULL, "print the version")},

    {"x", NULL, PLACES_BALL, NUMBER(ANY), AT(IN_SHOTS, shot.ball.position.x)},
    {"y", NULL, PLACES_BALL, NUMBER(ANY), AT(IN_SHOTS, shot.ball.position.y)},
    {"z", NULL, PLACES_BALL, NUMBER(ANY), AT(IN_SHOTS, shot.ball.position.z)},
    {"vx", NULL, IS_VELOCITY, NUMBER(ANY), AT(IN_SHOTS, shot.ball.velocity.x)},
    {"vy", NULL, IS_VELOCITY, NUMBER(ANY), AT(IN_SHOTS, shot.ball.velocity.y)},
    {"vz", NULL, IS_VELOCITY, NUMBER(ANY), AT(IN_SHOTS, shot.ball.velocity.z)},
    {"wx", NULL, NOT_STEPPED, NUMBER(ANY), AT(IN_SHOTS, shot.ball.spin.x)},
    {"wy", NULL, NOT_STEPPED, NUMBER(ANY), AT(IN_SHOTS, shot.ball.spin.y)},
    {"wz", NULL, NOT_STEPPED, NUMBER(ANY), AT(IN_SHOTS, shot.ball.spin.z)},
    {0},
};
// clang-format on

_Static_assert(sizeof settings / sizeof *settings <= SETTINGS_MAX, "raise SETTINGS_MAX");
_Static_assert(sizeof(Action) == sizeof(int) && sizeof(RowChoice) == sizeof(int),
               "a choice is set as an int");
