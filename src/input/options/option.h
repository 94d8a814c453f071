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
    // These set the field of the request that the option names.
    SET_NUMBER,
    SET_NUMBER_OR_INFINITY,
    SET_RANKED,
    SET_AIR_COEFFICIENT,
    SET_VECTOR,
    SET_BOX,
    SET_FLAG,
    SET_TEXT,
    // Each of these has a rule of its own.
    SET_POSITION,
    SET_VELOCITY,
    SET_SPIN,
    SET_GRAVITY,
    SET_RESTITUTION,
    SET_MATERIAL,
    SET_PERIOD,
    ADD_SURFACE,
    ADD_BALL,
    ADD_RANDOM_BALLS,
    SET_BALL_RESTITUTION,
    SET_BOUNCES,
    SET_VIEW,
    SET_ROWS,
    SET_PRECISION,
    ADD_SWEEP,
    ADD_DRAW,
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
    int variant; // the SurfaceKind, RowChoice or Action; or the offset of a field in a Request or a Material
    Range range; // of a number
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
