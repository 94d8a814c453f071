// The room by SUNDIALS CVODE: Adams' method at a tolerance of 1e-12, started afresh at each root of a gap.
#include "workload.h"

#if __has_include(<cvode/cvode.h>)
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunnonlinsol/sunnonlinsol_fixedpoint.h>

enum { WALLS = 6, STATE_SIZE = 6, RUNS = 300 };

static int rates(double time, N_Vector state, N_Vector rate, void *gravity) {
    (void)time;
    for (int i = 0; i < STATE_SIZE; i++)
        NV_Ith_S(rate, i) = i < 3 ? NV_Ith_S(state, i + 3) : 0;
    NV_Ith_S(rate, 4) = -*(const double *)gravity;
    return 0;
}

static int gaps(double time, N_Vector state, double *gap, void *context) {
    (void)time, (void)context;
    for (int i = 0; i < WALLS; i++)
        gap[i] = (i % 2 ? ROOM_SIDE(i >> 1) - NV_Ith_S(state, i / 2) : NV_Ith_S(state, i / 2)) - BALL_RADIUS;
    return 0;
}

static long count_bounces(void *solver, N_Vector state) {
    for (int axis = 0; axis < 3; axis++) {
        NV_Ith_S(state, axis) = ROOM_START;
        NV_Ith_S(state, axis + 3) = ROOM_SPEED(axis);
    }
    double time = 0;
    for (long bounces = 0;; bounces++) {
        int met[WALLS];
        CVodeReInit(solver, time, state);
        if (CVode(solver, ROOM_SECONDS, state, &time, CV_NORMAL) != CV_ROOT_RETURN)
            return bounces;
        CVodeGetRootInfo(solver, met);
        for (int i = 0; i < WALLS; i++)
            NV_Ith_S(state, 3 + i / 2) *= met[i] ? -1 : 1;
    }
}

int main(int argc, char **argv) {
    (void)argv;
    double gravity = argc > 1 ? ROOM_GRAVITY : 0;
    SUNContext context;
    SUNContext_Create(0, &context);
    N_Vector state = N_VNew_Serial(STATE_SIZE, context);
    void *solver = CVodeCreate(CV_ADAMS, context);
    N_VConst(0, state);
    CVodeInit(solver, rates, 0, state);
    CVodeSetUserData(solver, &gravity);
    CVodeSStolerances(solver, 1e-12, 1e-12);
    CVodeSetNonlinearSolver(solver, SUNNonlinSol_FixedPoint(state, 0, context));
    CVodeRootInit(solver, WALLS, gaps);
    CVodeSetRootDirection(solver, (int[WALLS]){-1, -1, -1, -1, -1, -1});
    double bounces = 0, error = 0;
    const double start = seconds_used();
    for (int run = 0; run < RUNS; run++)
        bounces += (double)count_bounces(solver, state);
    for (int axis = 0; axis < 3; axis++)
        error = hypot(error,
                      (argc > 1 ? heavy_room_error : room_error)(axis, ROOM_SECONDS, NV_Ith_S(state, axis)));
    printf("%g %g\n", bounces / (seconds_used() - start), error);
}
#endif
