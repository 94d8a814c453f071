// The event loop.
#include "sim/flight.h"

#include "sim/gather.h"
#include "sim/ghost.h"

enum {
    STALLS_MAX = 1 << 17,   // twice what it takes to make every bounce dead
    QUIET_LEGS_MAX = 20000, // without a bounce or a time limit: about a second's work
};

static bool check_progress(Flight *flight, const Leg *leg, uint32_t quiet_legs, Problem *problem) {
    const bool stalled = vec3_largest(arc_reach(&leg->arc, leg->hit.s)) <= START_TOUCH * flight->space->size;
    flight->stalls = stalled ? flight->stalls + 1 : 0;
    if (flight->stalls > STALLS_MAX)
        return FAIL(problem, "the ball is caught where the solver makes no headway");
    if (!isfinite(vec3_length(leg->after.position) + vec3_length(leg->after.velocity) +
                  flight->report->clock.value))
        return FAIL(problem, "the ball has gone beyond the range of numbers");
    if (quiet_legs > QUIET_LEGS_MAX && isinf(flight->shot->schedule.time))
        return FAIL(problem, "the ball goes on and on without a bounce; end the run with --time");
    return true;
}

static bool run_legs(Flight *flight, Leg *leg, Problem *problem) {
    const Report *report = flight->report;
    for (uint32_t quiet_legs = 0;; quiet_legs++) {
        const uint64_t bounces = report->bounces;
        if (!flight_respond(flight, leg, problem))
            return false;
        if (report->finished)
            return true;
        if (report->bounces > bounces)
            quiet_legs = 0;
        if (!flight_plan(flight, leg, problem) || !flight_follow(flight, problem))
            return false;
        if (report->finished)
            return true;
        if (!check_progress(flight, leg, quiet_legs, problem))
            return false;
        flight->body = leg->after;
    }
}

bool flight_run(Flight *flight, Problem *problem) {
    Leg leg = {.hit.kind = HIT_NOTHING,
               .margin = space_start_margin(flight->space, flight->shot->ball.position)};
    flight->body = ghost_at_start(flight->space, flight->shot, leg.margin);
    leg.landed = !vec3_is_zero(flight->body.lift);
    const bool ok = run_legs(flight, &leg, problem);
    contacts_free(&flight->contacts);
    return ok || LOCATE(problem, "at t = %.12g", flight->report->clock.value);
}
