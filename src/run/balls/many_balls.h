// The driver for several balls, and for one in a periodic scene: an event calendar in place of a plain loop.
#ifndef RUN_BALLS_MANY_BALLS_H
#define RUN_BALLS_MANY_BALLS_H

#include "run/driver.h"

extern const DriverKind many_balls_driver;

#endif
