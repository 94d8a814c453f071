// A setting is anything that the user can name: an option, an attribute of a surface or a ball, or a number
// that shots vary. One table (setting_table.c) describes them all, for every reader, --print-scene, the help
// and the warnings.
#ifndef INPUT_SETTING_H
#define INPUT_SETTING_H

#include "input/value.h"
#include "scene/parameter.h"
#include "scene/surface.h"

typedef enum {
    // These have a field of this type, and setting_read reads them.
    TYPE_NUMBER,   // real
    TYPE_FORMULA,  // Coefficient
    TYPE_FORMULAS, // Coefficient[3]
    TYPE_VECTOR,   // Vec3
    TYPE_SPIN,     // Vec3, or one number about +z
    TYPE_GRAVITY,  // Vec3, or one number towards -y
    TYPE_BOX,      // Aabb
    TYPE_FLAG,     // bool
    TYPE_TALLY,    // uint64_t; 1 if it is given no value
    TYPE_UP_TO,    // int, from 1 to the variant
    TYPE_VIEW,     // Framing
    TYPE_NAME,     // char *, which the field owns
    TYPE_TEXT,     // const char *, into the command line
    TYPE_CHOICE,   // an enum, which is set to the variant
    // Each of these has a rule in request_set.
    TYPE_BOUNCES,
    TYPE_SURFACE, // the variant is its SurfaceKind
    TYPE_BALL,
    TYPE_RANDOM_BALLS,
    TYPE_SWEEP, // the variant is true for random values
    TYPE_AIM,
    // These are read before any other.
    TYPE_FILE,
    TYPE_SET,
    TYPE_FREE,
} SettingType;

// Where a setting may be used. The low bits are 1 << SurfaceKind, for an attribute of that kind.
enum {
    OF_SURFACES = (1 << SURFACE_KINDS) - 1,
    OF_BALL = 1 << SURFACE_KINDS,
    OF_RANDOM_BALLS = OF_BALL << 1,
    OF_AIM = OF_BALL << 2,
    AS_ATTRIBUTE = OF_SURFACES | OF_BALL | OF_RANDOM_BALLS | OF_AIM,
    AS_OPTION = OF_BALL << 3,
    IN_SCENE = OF_BALL << 4,
    IN_SHOTS = OF_BALL << 5, // in a sweep, a draw or a column of --shots
};

// The flags.
enum {
    MAY_BE_INFINITE = 1 << 0,
    ALWAYS_PRINTED = 1 << 1, // by --print-scene, even at its default
    IS_MATERIAL = 1 << 2,    // a surface takes the world's, unless it has its own
    IS_VELOCITY = 1 << 3,    // it cancels the ranked settings of lower ranks
    IS_RANKED = 1 << 4,      // its field is a Ranked
    PLACES_BALL = 1 << 5,    // another value may clear a start that is inside a surface or out of bounds
    NOT_STEPPED = 1 << 6,    // --stepped refuses any value but 0
    NEEDS_FRICTION = 1 << 7, // it has no effect without friction
    NEEDS_TURNING = 1 << 8,  // it has no effect on a point or a puck
    NEEDS_ROLLING = 1 << 9,  // both; and a surface that has its own needs friction itself
    ENDS_PATH = 1 << 10,     // after a mesh's path, the bare word is this attribute
    STANDS_ALONE = 1 << 11,  // the other options and the files are then not read
    MOVES_BARS = 1 << 12,    // the places of random bars depend on it
};

// The sections of the help.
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
    GROUPS
} SettingGroup;

typedef struct {
    const char *name;
    const char *usual; // the default, as a user would type it; or NULL
    unsigned flags;
    SettingType type;
    Range range;
    int variant;           // see the type
    const char *arguments; // of a formula
    unsigned uses;
    size_t place;      // the offset of its field in a Request
    size_t item_place; // the same in an Item, for an attribute
    // Of an option.
    SettingGroup group;
    char letter;
    const char *form; // of its value, or NULL if it takes none
    const char *help; // NULL for a second name
} Setting;

enum { SETTINGS_MAX = 128 };

// Ends with one that has no name.
extern const Setting settings[];

// The first that has one of these uses, or NULL.
const Setting *setting_by_name(Slice name, unsigned uses);

// Of those with one of these uses, the name that was likely meant, or NULL.
const char *setting_suggest(Slice name, unsigned uses);

bool setting_read(const Setting *setting, Slice text, Scope scope, void *field, Problem *problem);

// Whether the text is a word for infinity, and the setting may be that.
bool setting_is_infinite(const Setting *setting, Slice text);

// Replaces *copy by the text, without its double quotes if it has them; inside these, two stand for one.
// The caller frees it, also when this fails.
bool unquote(Slice text, char **copy, Problem *problem);

// PARAMETER_NONE if there is none of this name.
Parameter parameter_by_name(const Parameters *parameters, Slice name);

// Keeps the pointer to the variable's name.
bool parameters_add(Parameters *parameters, const char *name, Problem *problem);

const Setting *parameter_setting(Parameter parameter);

#endif
