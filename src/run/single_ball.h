// The driver for one ball. It calls the stepper, and feeds the timeline.
#ifndef RUN_SINGLE_BALL_H
#define RUN_SINGLE_BALL_H

#include "run/driver.h"

extern const DriverKind single_ball_driver;

#endif
