// What follows the fields of a surface or a ball: name=floor, stop, at=0,2.
#ifndef INPUT_OPTIONS_ATTRIBUTE_H
#define INPUT_OPTIONS_ATTRIBUTE_H

#include "input/text/scan.h"
#include "scene/surface.h"

typedef enum {
    ATTRIBUTE_NAME,
    ATTRIBUTE_RESTITUTION,
    ATTRIBUTE_FRICTION,
    ATTRIBUTE_ROLLING,
    ATTRIBUTE_TANGENTIAL,
    ATTRIBUTE_SPIN_FRICTION,
    ATTRIBUTE_MOVE,
    ATTRIBUTE_TURN,
    ATTRIBUTE_PIVOT,
    ATTRIBUTE_AXIS,
    ATTRIBUTE_KICK,
    ATTRIBUTE_BREAKS,
    ATTRIBUTE_STOP,
    ATTRIBUTE_SENSOR,
    ATTRIBUTE_AT,
    ATTRIBUTE_SCALE,
    ATTRIBUTE_CLOSED,
    ATTRIBUTE_REVOLVE,
    ATTRIBUTE_LENGTH,
    ATTRIBUTE_SEED,
    ATTRIBUTE_VEL,
    ATTRIBUTE_SPIN,
    ATTRIBUTE_SPEED,
    ATTRIBUTE_RADIUS,
    ATTRIBUTE_MASS,
    ATTRIBUTE_INERTIA,
    ATTRIBUTE_COUNT
} Attribute;

// What has attributes: a SurfaceKind, or one of these.
enum { OWNER_BALL = SURFACE_KINDS, OWNER_RANDOM_BALLS };

void skip_dividers(Slice *text);

// Steps past the fields, up to the first attribute, and returns them.
Slice attributes_skip_fields(Slice *text, int owner);

// It gets only attributes that the owner has.
typedef bool (*AttributeSetter)(Attribute attribute, Slice value, void *target, Problem *problem);
bool attributes_parse(Slice text, int owner, AttributeSetter set, void *target, Problem *problem);

// As unquote, and refuses a name that some output format would have to escape.
bool name_read(Slice text, char **name, Problem *problem);

// Replaces *copy by the text, without its double quotes if it has them; inside these, two stand for one.
// The caller frees it, also when this fails.
bool unquote(Slice text, char **copy, Problem *problem);

#endif
