#include "sim/parameter.h"

const char *const parameter_names[PARAMETERS] = {"x",     "y",      "z",           "vx",       "vy",
                                                 "vz",    "wx",     "wy",          "wz",       "speed",
                                                 "angle", "radius", "restitution", "friction", "drag"};
