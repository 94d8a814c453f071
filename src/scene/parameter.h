// The numbers that may change from one shot to the next. The program's own have only their names here, and
// each has a row in the table of settings (input/setting_table.c). After them come those of the user's
// variables that change.
#ifndef SCENE_PARAMETER_H
#define SCENE_PARAMETER_H

#include "math/real.h"

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define EACH_PARAMETER_NAME(AS)                                                                              \
    AS(x) AS(y) AS(z) AS(vx) AS(vy) AS(vz) AS(wx) AS(wy) AS(wz) AS(speed) AS(angle) AS(radius)               \
    AS(restitution) AS(friction) AS(drag) AS(heading) AS(gravity) AS(inertia) AS(damping) AS(magnus)         \
    AS(rolling) AS(tangential) AS(mass) AS(spin_friction)
// clang-format on

#define AS_STRING(name) #name,
#define AS_PARAMETER(name) PARAMETER_##name,
#define AS_WORD(name) " " #name
#define PARAMETER_LIST EACH_PARAMETER_NAME(AS_WORD)

enum {
    EACH_PARAMETER_NAME(AS_PARAMETER) PARAMETERS, // how many are the program's own
    CHANGING_MAX = 32,
    PARAMETERS_MAX = PARAMETERS + CHANGING_MAX,
    PARAMETER_NONE = PARAMETERS_MAX
};

// A place among the Parameters, and a bit for each of some places.
typedef unsigned Parameter;
typedef uint64_t ParameterSet;

typedef struct {
    Parameter count;
    const char *names[PARAMETERS_MAX];
} Parameters;

extern const Parameters own_parameters;

static inline ParameterSet parameter_bit(Parameter parameter) {
    return (ParameterSet)1 << parameter;
}

#define VELOCITY_PARAMETERS                                                                                  \
    (parameter_bit(PARAMETER_vx) | parameter_bit(PARAMETER_vy) | parameter_bit(PARAMETER_vz))
#define SPIN_PARAMETERS                                                                                      \
    (parameter_bit(PARAMETER_wx) | parameter_bit(PARAMETER_wy) | parameter_bit(PARAMETER_wz))
#define RANKED_PARAMETERS                                                                                    \
    (parameter_bit(PARAMETER_speed) | parameter_bit(PARAMETER_angle) | parameter_bit(PARAMETER_heading))
#define VARIABLE_PARAMETERS (~(parameter_bit(PARAMETERS) - 1))

// Values for some of them.
typedef struct {
    ParameterSet given;
    real value[PARAMETERS_MAX];
} Variation;

static inline bool variation_has(const Variation *variation, Parameter parameter) {
    return variation->given >> parameter & 1;
}

static inline void variation_set(Variation *variation, Parameter parameter, real value) {
    variation->given |= parameter_bit(parameter);
    variation->value[parameter] = value;
}

#endif
