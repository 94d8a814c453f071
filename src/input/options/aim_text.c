#include "input/options/aim_text.h"

#include "base/suggest.h"
#include "input/options/attribute.h"

#include <ctype.h>
#include <stdlib.h>

// What follows the last colon; empty if there is none.
static Slice last_field(Slice text, Slice *before) {
    Slice field = {text.end, text.end};
    for (Slice rest = text; scan_until(&rest, ":"), !slice_is_empty(rest); field = rest) {
        *before = (Slice){text.start, rest.start};
        scan_next(&rest);
    }
    return slice_trimmed(field);
}

// A point holds a digit or a divider somewhere, even if its numbers are formulas.
static bool is_word(Slice text) {
    for (const char *at = text.start; at < text.end; at++)
        if (!isalpha((unsigned char)*at))
            return false;
    return !slice_is_empty(text);
}

static bool read_target(Slice text, Goal *goal, Problem *problem) {
    size_t with_z = 0;
    const bool ok = value_fields(text, &VECTOR_FORM, &goal->target, NULL, &with_z, problem);
    goal->has_z = with_z > 0;
    return ok;
}

// Steps past `ball=`, if the field begins so.
static bool names_a_ball(Slice *field) {
    Slice rest = *field;
    if (!slice_is(slice_trimmed(scan_until(&rest, "=")), "ball") || !scan_take(&rest, '='))
        return false;
    *field = rest;
    return true;
}

bool aim_read(Slice text, Goal *goal, char **ball, Problem *problem) {
    *goal = (Goal){0};
    free(*ball);
    *ball = NULL;
    for (Slice before = text;; text = before) {
        Slice word = last_field(text, &before);
        if (names_a_ball(&word)) {
            if (!name_read(word, ball, problem))
                return LOCATE(problem, "ball");
        } else if (slice_is(word, "rest"))
            goal->rest = goal->flat = true;
        else if (slice_is(word, "flat"))
            goal->flat = true;
        else
            return read_target(text, goal, problem) ||
                   (is_word(word) &&
                    REFUSE(problem,
                           "unknown word '%.*s'; the target may be followed by :flat, :rest or :ball=NAME",
                           SHOWN(word)));
    }
}

bool aim_find_ball(Goal *goal, const char *name, const Shot *shot, Problem *problem) {
    uint32_t found = 0;
    for (uint32_t ball = 0; ball < shot_ball_count(shot); ball++)
        if (strcmp(ball_name(shot->balls, ball, &(NameBuffer){0}), name) == 0)
            goal->ball = ball, found++;
    if (found > 0)
        return found == 1 ||
               REFUSE(problem, "%u balls are named '%.60s'; give the one that is meant a name of its own",
                      (unsigned)found, name);
    Suggestion suggestion = suggestion_for(name, strlen(name));
    for (size_t i = 0; shot->balls && i < shot->balls->names.count; i++)
        suggestion_consider(&suggestion, shot->balls->names.items[i].name);
    if (suggestion.best)
        return REFUSE(problem, "no ball is named '%.60s'; did you mean '%s'?", name, suggestion.best);
    return REFUSE(problem, "no ball is named '%.60s'; add one with --ball P:name=%.60s", name, name);
}

// By a source of this precedence or a later one, and not cancelled by a velocity.
static bool is_given(Ranked setting, const Launch *launch, int since) {
    return setting.precedence >= since && setting.precedence >= launch->velocity_precedence;
}

static bool has_direction(const Goal *goal, const Launch *launch, const Shot *shot, int since) {
    return is_given(launch->angle, launch, since) ||
           (launch->velocity_precedence >= since && !vec3_is_zero(shot->ball.velocity)) ||
           (goal->flat && is_given(launch->heading, launch, since));
}

// As in a run at a speed of 1.
static bool take_direction(Goal *goal, Launch launch, Shot *shot, Problem *problem) {
    if (vec3_is_zero(shot->ball.velocity))
        shot->ball.velocity = vec3_axis(0);
    launch.speed = (Ranked){1, launch.precedence};
    goal->heading = is_given(launch.heading, &launch, 1) ? launch.heading.value : 0;
    return launch_finish(&launch, shot, problem);
}

bool aim_finish(Goal *goal, const Launch *launch, Shot *shot, Problem *problem) {
    // A putt needs neither a speed nor a direction, so a scene's own must not narrow the search.
    const int command_line = launch->precedence, since = goal->rest ? command_line : 1;
    if (shot->schedule.stepped)
        return REFUSE(problem, "--aim needs a path, and with --stepped the ball jumps; leave one out");
    if (goal->rest && isnan(shot->schedule.time))
        shot->schedule.time = INFINITY;
    goal->finds_speed = !is_given(launch->speed, launch, since);
    goal->finds_direction = !goal->finds_speed || !has_direction(goal, launch, shot, since);
    if (!goal->finds_direction)
        return take_direction(goal, *launch, shot, problem);
    if (goal->finds_speed)
        return goal->rest || REFUSE(problem, "--aim needs a --speed to find the direction, or an --angle or "
                                             "--vel to find the speed");
    goal->speed_overrules =
        launch->speed.precedence < command_line &&
        (is_given(launch->angle, launch, command_line) || is_given(launch->heading, launch, command_line));
    shot->ball.velocity = (Vec3){launch_speed(launch), 0, 0};
    return launch_speed(launch) > 0 || REFUSE(problem, "--aim needs a --speed above 0");
}
