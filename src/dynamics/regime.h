// The kind of motion on a segment. It is decided here, once, from the initial state.
#ifndef DYNAMICS_REGIME_H
#define DYNAMICS_REGIME_H

#include "dynamics/initial_state.h"

// A parabola is exact, for forces that are constant. A fit follows forces that change, to rounding.
typedef enum {
    REGIME_FLIGHT_PARABOLA,
    REGIME_FLIGHT_FITTED,
    REGIME_CONTACT_PARABOLA,
    REGIME_CONTACT_FITTED,
    REGIME_STEPWISE_PARABOLA, // with friction on several surfaces: see active_set_is_stepwise
    REGIME_STEPWISE_FITTED,
} Regime;

static inline bool regime_is_flight(Regime regime) {
    return regime == REGIME_FLIGHT_PARABOLA || regime == REGIME_FLIGHT_FITTED;
}

static inline bool regime_is_stepwise(Regime regime) {
    return regime == REGIME_STEPWISE_PARABOLA || regime == REGIME_STEPWISE_FITTED;
}

static inline bool regime_is_fitted(Regime regime) {
    return regime == REGIME_FLIGHT_FITTED || regime == REGIME_CONTACT_FITTED ||
           regime == REGIME_STEPWISE_FITTED;
}

// For a fit, also sets the longest time that is worth trying.
Regime regime_choose(const InitialState *initial, Twist acceleration, real *fit_time);

#endif
