#include "harness/rig.h"

#include "engine/proxy.h"

#include <stdio.h>

void rig_begin(Rig *rig) {
    const Geometry *geometry = &rig->trial.geometry;
    const Shot *shot = &rig->trial.request.shot;
    model_open(&rig->model, geometry, shot, proxy_shape(geometry, &shot->ball));
    rig->scratch = (Scratch){0};
    rig->ball = ball_start(&rig->model, 0, &rig->scratch);
    rig->clock = 0;
}

void rig_open(Rig *rig, const char *scene) {
    static char text[1 << 16];
    snprintf(text, sizeof text, "%s", scene);
    for (char *bar = text; (bar = strchr(bar, '|'));)
        *bar = '\n';
    cr_assert(trial_open(&rig->trial, text), "%s: %s", scene, rig->trial.problem.text);
    rig_begin(rig);
}

void rig_close(Rig *rig) {
    scratch_free(&rig->scratch);
    model_close(&rig->model);
    trial_close(&rig->trial);
}

void rig_look_ahead(Rig *rig) {
    Problem *problem = &rig->trial.problem;
    if (!resolve(&rig->model, &rig->ball, &rig->scratch, &rig->resolution, problem) ||
        !(predict(&rig->model, &rig->ball, &rig->scratch, &rig->prediction) ||
          FAIL(problem, "no prediction")))
        cr_assert_fail("%s", problem->text);
}

void rig_advance(Rig *rig, double until) {
    const double left = (double)(until - rig->clock),
                 time = advance(&rig->model, &rig->ball, &rig->prediction, left);
    rig->clock = time == left ? until : rig->clock + time;
}

void rig_run(Rig *rig, double until) {
    while (rig->clock < until) {
        rig_look_ahead(rig);
        rig_advance(rig, until);
    }
}

ContactSolver *rig_touch(Rig *rig) {
    const BallState *ball = &rig->ball;
    const Scale scale = {ball->scale.size, twist_size(ball->body.twist, rig->model.inertia), 0};
    const ManifoldQuery query = {{ball->body.position, ball->clock, scale.size},
                                 .margin = ball->arrival.margin};
    contact_solver_begin(&rig->scratch.solver, &rig->model, scale, &query);
    return &rig->scratch.solver;
}
