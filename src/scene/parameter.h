// The numbers that may change from one shot to the next.
#ifndef SCENE_PARAMETER_H
#define SCENE_PARAMETER_H

#include "math/real.h"

#include <stdbool.h>

// Each vector's three components are in a row.
typedef enum {
    PARAMETER_X,
    PARAMETER_Y,
    PARAMETER_Z,
    PARAMETER_VX,
    PARAMETER_VY,
    PARAMETER_VZ,
    PARAMETER_WX,
    PARAMETER_WY,
    PARAMETER_WZ,
    PARAMETER_SPEED,
    PARAMETER_ANGLE,
    PARAMETER_RADIUS,
    PARAMETER_RESTITUTION,
    PARAMETER_FRICTION,
    PARAMETER_DRAG,
    PARAMETERS
} Parameter;

// Their names, in the same order.
// clang-format off
#define EACH_PARAMETER(AS) AS(x) AS(y) AS(z) AS(vx) AS(vy) AS(vz) AS(wx) AS(wy) AS(wz) \
    AS(speed) AS(angle) AS(radius) AS(restitution) AS(friction) AS(drag)
// clang-format on

// One string, with a space before each name.
#define AS_WORD(name) " " #name
#define PARAMETER_LIST EACH_PARAMETER(AS_WORD)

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

extern const char *const parameter_names[PARAMETERS];

#endif
