// The numbers that may change from one shot to the next. Only their names are here, for the output's columns;
// each has a row in the table of settings (input/options/settings.c), which says all the rest.
#ifndef SCENE_PARAMETER_H
#define SCENE_PARAMETER_H

#include "math/real.h"

#include <stdbool.h>

// clang-format off
#define PARAMETER_NAMES(prefix)                                                                              \
    prefix "x", prefix "y", prefix "z", prefix "vx", prefix "vy", prefix "vz",                               \
    prefix "wx", prefix "wy", prefix "wz", prefix "speed", prefix "angle", prefix "radius",                  \
    prefix "restitution", prefix "friction", prefix "drag", prefix "heading", prefix "gravity",              \
    prefix "inertia", prefix "damping", prefix "magnus", prefix "rolling", prefix "tangential",              \
    prefix "mass", prefix "spin_friction"
// clang-format on

#define EACH_PARAMETER(unused) PARAMETER_NAMES("sweep_")

// A place in that list.
typedef unsigned Parameter;

enum { PARAMETERS = sizeof(const char *[]){PARAMETER_NAMES("")} / sizeof(const char *) };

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
