// The one table of options, which drives the command line, scene files and the help.
#ifndef INPUT_OPTIONS_OPTION_H
#define INPUT_OPTIONS_OPTION_H

#include "input/options/request.h"

// Those before GROUP_OUTPUT may stand in a scene file.
typedef enum {
    GROUP_BALL,
    GROUP_WORLD,
    GROUP_SURFACES,
    GROUP_BALLS,
    GROUP_RUN,
    GROUP_PICTURE,
    GROUP_OUTPUT,
    GROUP_SHOTS,
    GROUP_OTHER,
    GROUP_COUNT
} OptionGroup;

typedef enum {
    SET_POSITION,
    SET_VELOCITY,
    SET_ANGLE,
    SET_SPEED,
    SET_HEADING,
    SET_SPIN,
    SET_INERTIA,
    SET_MASS,
    ADD_BALL,
    ADD_RANDOM_BALLS,
    SET_BALL_RESTITUTION,
    SET_GRAVITY,
    SET_RESTITUTION,
    SET_FRICTION,
    SET_ROLLING,
    SET_TANGENTIAL,
    SET_SPIN_FRICTION,
    SET_AMOUNT,
    SET_AIR_COEFFICIENT,
    SET_WIND,
    SET_BOUNDS,
    SET_PERIOD,
    ADD_SURFACE,
    SET_TIME,
    SET_BOUNCES,
    SET_DT,
    SET_STEPPED,
    SET_VIEW,
    SET_WINDOW,
    SET_ROWS,
    SET_APEX,
    SET_COLUMNS,
    SET_PRECISION,
    SET_NO_HEADER,
    SET_FORMAT,
    SET_PLOT,
    ADD_SWEEP,
    ADD_DRAW,
    SET_COUNT,
    SET_SEED,
    SET_SHOTS,
    SET_AIM,
    SET_JOBS,
    SET_ACTION,
    READ_FILE, // left to the command line, which reads all files before any option
} OptionEffect;

typedef struct {
    OptionGroup group;
    char letter;
    const char *name;
    const char *value; // its form, or NULL if it takes none
    OptionEffect effect;
    int variant; // the SurfaceKind, RowChoice or Action; of an amount or a coefficient, its offset in a Shot
    const char *help; // NULL for a second name
} Option;

enum { OPTIONS_MAX = 80 };

// Ends with one that has no name.
extern const Option options[];

const Option *option_by_name(Slice name);
const Option *option_by_letter(int letter);

// `dashes` go before the names in the message.
void option_refuse_unknown(Slice name, const char *dashes, Problem *problem);

// Reads an option's value into the request.
bool option_apply(const Option *option, Slice value, Request *request, Problem *problem);

#endif
