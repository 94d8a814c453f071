// The numbers that may change from one shot to the next. Only their names are here, for the output's columns;
// each has a row in the table of settings (input/setting_table.c), which says all the rest.
#ifndef SCENE_PARAMETER_H
#define SCENE_PARAMETER_H

#include "math/real.h"

#include <stdbool.h>

// clang-format off
#define EACH_PARAMETER_NAME(AS)                                                                              \
    AS(x) AS(y) AS(z) AS(vx) AS(vy) AS(vz) AS(wx) AS(wy) AS(wz) AS(speed) AS(angle) AS(radius)               \
    AS(restitution) AS(friction) AS(drag) AS(heading) AS(gravity) AS(inertia) AS(damping) AS(magnus)         \
    AS(rolling) AS(tangential) AS(mass) AS(spin_friction)
// clang-format on

#define AS_STRING(name) #name,
#define AS_WORD(name) " " #name
#define AS_SWEEP_COLUMN(name) "sweep_" #name,
#define PARAMETER_LIST EACH_PARAMETER_NAME(AS_WORD)

// A place in that list.
typedef unsigned Parameter;

enum { PARAMETERS = sizeof(const char *[]){EACH_PARAMETER_NAME(AS_STRING)} / sizeof(const char *) };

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
