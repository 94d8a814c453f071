// The event loop.
#include "run/single_ball.h"

#include "collide/manifold.h"
#include "engine/proxy.h"

// Legs without a bounce, before asking if there is an end in sight: a second's work.
enum { QUIET_LEGS = 50000 };

// Legs still to come, beyond which no end is in sight: hours of work.
#define LEGS_AHEAD_MAX 1e9

// The run since its last bounce.
typedef struct {
    uint64_t legs;
    real since;
} Quiet;

static bool has_no_end_in_sight(const Flight *flight, Quiet quiet) {
    const real now = flight->report->now.clock.value;
    return quiet.legs > QUIET_LEGS &&
           (flight->shot->schedule.time - now) * (real)quiet.legs > LEGS_AHEAD_MAX * (now - quiet.since);
}

static bool check_progress(Flight *flight, const Leg *leg, Quiet quiet, Problem *problem) {
    const bool stalled = leg_reach(leg, flight->space) <= START_TOUCH * flight->space->size;
    flight->stalls = stalled ? flight->stalls + 1 : 0;
    if (flight->stalls > STALLS_MAX)
        return FAIL(problem, "the ball is caught where the solver makes no headway");
    if (!(vec3_length(leg->after.position) + vec3_length(leg->after.twist.linear) +
              flight->report->now.clock.value <
          RANGE_MAX))
        return FAIL(problem, "the run has gone beyond the range of numbers; end it sooner with --time");
    if (has_no_end_in_sight(flight, quiet))
        return FAIL(problem, "the ball goes on and on without a bounce; end the run sooner with --time");
    return true;
}

static bool run_legs(Flight *flight, Leg *leg, Problem *problem) {
    const Report *report = flight->report;
    for (Quiet quiet = {0};; quiet.legs++) {
        const uint64_t bounces = report->bounces;
        if (!flight_respond(flight, leg, problem) || !flight_shortcut(flight, problem))
            return false;
        if (report->finished)
            return true;
        if (report->bounces > bounces)
            quiet = (Quiet){0, report->now.clock.value};
        if (!flight_plan(flight, leg, problem) || !flight_follow(flight, leg, problem))
            return false;
        if (report->finished)
            return true;
        if (!check_progress(flight, leg, quiet, problem))
            return false;
        flight->body = leg->after;
    }
}

bool flight_run(Flight *flight, Problem *problem) {
    Leg leg = {.hit.kind = HIT_NOTHING,
               .margin = space_start_margin(flight->space, flight->shot->ball.position)};
    flight->body = ghost_at_start(flight->space, flight->shot, leg.margin);
    flight->stride = INFINITY;
    leg.landed = !vec3_is_zero(flight->body.lift);
    const bool ok = run_legs(flight, &leg, problem);
    contacts_free(&flight->contacts);
    return ok || LOCATE(problem, "at t = %.12g", flight->report->now.clock.value);
}
