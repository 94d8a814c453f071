// Finds the values of some parameters with which the ball follows measurements best.
#ifndef APP_REGRESSION_H
#define APP_REGRESSION_H

#include "app/app.h"
#include "math/least_squares.h"

// One measured number.
typedef struct {
    real time, value;
    Parameter column; // of `measured_form`; MEASURED_TIME throughout a table of bounces
} Measurement;

static inline real *measured_field(Row *row, Parameter column) {
    real *const fields[] = {&row->position.x, &row->position.y, &row->position.z, &row->velocity.x,
                            &row->velocity.y, &row->velocity.z, &row->time};
    return fields[column];
}

// In the order of time.
typedef ARRAY(Measurement) Measurements;

typedef struct {
    // The question.
    Variant variant;
    Measurements measurements;
    int count;
    const Parameter *unknowns;
    ParameterSet freed; // the same, as a set
    // The answer.
    Estimate best;
    real errors[UNKNOWNS_MAX], rms; // an error is NAN if no measurement is left over to show the noise
    Row *states;                    // the fitted run's, at each measurement: time, position and velocity
} Regression;

static inline bool regression_is_of_bounces(const Regression *regression) {
    return regression->measurements.items->column == MEASURED_TIME;
}

// It starts from the scene's values. The caller frees the states, whether or not this succeeds.
bool regression_solve(Regression *regression, Problem *problem);

// The shot with these values of the unknowns, and the app to run it in; or NULL if it cannot start.
const App *regression_shot(Regression *regression, const real *values, Shot *shot, Problem *problem);

#endif
