// The numbers that may change from one shot to the next.
#ifndef SCENE_PARAMETER_H
#define SCENE_PARAMETER_H

#include "math/real.h"

#include <stdbool.h>

// The one table of them: the constant, the name, the range that it has on input, and its place in a Shot or
// a Launch. Each vector's three components are in a row.
// clang-format off
#define EACH_PARAMETER(AS)                                                                                 \
    AS(PARAMETER_X,             x,             RANGE_ANY,          shot->ball.position.x)                  \
    AS(PARAMETER_Y,             y,             RANGE_ANY,          shot->ball.position.y)                  \
    AS(PARAMETER_Z,             z,             RANGE_ANY,          shot->ball.position.z)                  \
    AS(PARAMETER_VX,            vx,            RANGE_ANY,          shot->ball.velocity.x)                  \
    AS(PARAMETER_VY,            vy,            RANGE_ANY,          shot->ball.velocity.y)                  \
    AS(PARAMETER_VZ,            vz,            RANGE_ANY,          shot->ball.velocity.z)                  \
    AS(PARAMETER_WX,            wx,            RANGE_ANY,          shot->ball.spin.x)                      \
    AS(PARAMETER_WY,            wy,            RANGE_ANY,          shot->ball.spin.y)                      \
    AS(PARAMETER_WZ,            wz,            RANGE_ANY,          shot->ball.spin.z)                      \
    AS(PARAMETER_SPEED,         speed,         RANGE_NOT_NEGATIVE, launch->speed.value)                    \
    AS(PARAMETER_ANGLE,         angle,         RANGE_ANY,          launch->angle.value)                    \
    AS(PARAMETER_RADIUS,        radius,        RANGE_NOT_NEGATIVE, shot->ball.radius)                      \
    AS(PARAMETER_RESTITUTION,   restitution,   RANGE_SHARE,        shot->world.material.restitution.value) \
    AS(PARAMETER_FRICTION,      friction,      RANGE_NOT_NEGATIVE, shot->world.material.friction)          \
    AS(PARAMETER_DRAG,          drag,          RANGE_NOT_NEGATIVE, shot->world.air.drag.value)             \
    AS(PARAMETER_HEADING,       heading,       RANGE_ANY,          launch->heading.value)                  \
    AS(PARAMETER_GRAVITY,       gravity,       RANGE_NOT_NEGATIVE, launch->gravity.value)                  \
    AS(PARAMETER_INERTIA,       inertia,       RANGE_POSITIVE,     shot->ball.inertia)                     \
    AS(PARAMETER_DAMPING,       damping,       RANGE_NOT_NEGATIVE, shot->world.air.damping)                \
    AS(PARAMETER_MAGNUS,        magnus,        RANGE_NOT_NEGATIVE, shot->world.air.magnus.value)           \
    AS(PARAMETER_ROLLING,       rolling,       RANGE_NOT_NEGATIVE, shot->world.material.rolling)           \
    AS(PARAMETER_TANGENTIAL,    tangential,    RANGE_SHARE,        shot->world.material.tangential)        \
    AS(PARAMETER_MASS,          mass,          RANGE_POSITIVE,     shot->ball.mass)                        \
    AS(PARAMETER_SPIN_FRICTION, spin_friction, RANGE_NOT_NEGATIVE, shot->world.material.spin_friction)
// clang-format on

#define AS_CONSTANT(constant, name, range, place) constant,
typedef enum { EACH_PARAMETER(AS_CONSTANT) PARAMETERS } Parameter;

// One string, with a space before each name.
#define AS_WORD(constant, name, range, place) " " #name
#define PARAMETER_LIST EACH_PARAMETER(AS_WORD)

extern const char *const parameter_names[PARAMETERS];

// Values for some of them.
typedef struct {
    unsigned given; // a bit for each
    real value[PARAMETERS];
} Variation;

static inline bool variation_has(const Variation *variation, Parameter parameter) {
    return variation->given >> parameter & 1;
}

static inline void variation_set(Variation *variation, Parameter parameter, real value) {
    variation->given |= 1U << parameter;
    variation->value[parameter] = value;
}

#endif
