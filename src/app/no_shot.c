#include "app/no_shot.h"

#include "input/text/value.h"
#include "math/angle.h"

#include <inttypes.h>
#include <stdio.h>

// A ball that is within 25 degrees of the floor's normal, seen from the target, is over it.
#define OVERHEAD_COSINE 0.9

// Relative to the scene. A smaller miss would read as a hit.
#define PROMISED_MISS 1e-9

typedef struct {
    char text[96];
} Phrase;

// For a given direction. Its vertical plane may not hold the target.
static Phrase direction_advice(const Aim *aim) {
    const Vec3 way = vec3_sub(aim->goal.target, aim->shot.ball.position), ahead = aim->shot.ball.velocity;
    const Vec3 gravity = aim->shot.world.gravity;
    Phrase advice = {"; with --speed, the direction is found instead"};
    if (gravity.x == 0 && gravity.z == 0 && fabs(vec3_cross(way, vec3_unit(ahead)).y) > AIM_HIT * aim->size)
        snprintf(advice.text, sizeof advice.text, "; the target lies at a heading of %.12g",
                 (double)angle_of((Vec3){way.x, way.z, 0}));
    return advice;
}

// As after a cushion, or a crease of a mesh.
static bool hops_over(const Aim *aim, const Pass *pass) {
    return aim->goal.flat && !pass->in_contact &&
           vec3_dot(pass->offset, aim->floor.normal) > OVERHEAD_COSINE * pass->miss;
}

static Phrase advice_for(const Aim *aim, const Pass *nearest) {
    const Goal *goal = &aim->goal;
    if (nearest->time >= aim->deadline * (1 - SAME_TIME))
        return (Phrase){"; a longer --time may help"};
    if (hops_over(aim, nearest))
        return (Phrase){"; the ball hops over the target"};
    if (goal->rest && !goal->finds_speed)
        return (Phrase){"; without --speed, that is found too"};
    if (goal->rest && !goal->finds_direction)
        return (Phrase){"; without --angle, --vel and --heading, the direction is found too"};
    return goal->finds_direction ? (Phrase){""} : direction_advice(aim);
}

static void tell_nearest(const Aim *aim, const Answer *answer, Problem *problem) {
    const Pass *nearest = &answer->nearest;
    const Vec3 velocity = vec3_add(polar_velocity(nearest->launch), VEC3_ZERO);
    if (aim->goal.rest && aim->bounces == 0 && aim_starts_on_target(aim))
        problem_set(problem, STATUS_MISSED,
                    "the ball starts on the target; to bring it back there, allow --bounces");
    else if (isinf(nearest->miss) || (!aim->goal.finds_direction && nearest->time == 0))
        problem_set(problem, STATUS_MISSED, "%s",
                    aim->goal.ball > 0  ? "no launch hits the ball that is to get there"
                    : !aim->goal.rest   ? "the ball never comes towards it"
                    : answer->cut_short ? "the ball did not come to rest on any path that was followed"
                                        : NEVER_RESTS ", or more --bounces");
    else if (answer->runs_away && nearest->miss <= PROMISED_MISS * aim->size)
        problem_set(problem, STATUS_MISSED, "only an infinite speed would keep the path that straight");
    else if (answer->runs_away)
        problem_set(problem, STATUS_MISSED, "the nearest miss is %.3g, however fast the ball goes%s",
                    (double)nearest->miss, advice_for(aim, nearest).text);
    else if (pass_hits(nearest, aim) && nearest->time > aim->deadline)
        problem_set(problem, STATUS_MISSED, "--vel %.6g,%.6g,%.6g does at t = %.4g; give a longer --time",
                    (double)velocity.x, (double)velocity.y, (double)velocity.z, (double)nearest->time);
    else
        problem_set(problem, STATUS_MISSED,
                    "the nearest miss is %.3g, at t = %.4g with --vel %.6g,%.6g,%.6g%s",
                    (double)nearest->miss, (double)nearest->time, (double)velocity.x, (double)velocity.y,
                    (double)velocity.z, advice_for(aim, nearest).text);
}

// A formula with no value, say, may be why nothing was found.
static void warn_of_failure(const Aim *aim, Polar launch) {
    Problem failure;
    if (launch.speed > 0 && !attempt_check(aim, launch, &failure))
        fprintf(stderr, "bounce: warning: some runs of the search failed, one of them %s\n", failure.text);
}

bool report_no_shot(const Aim *aim, const Answer *answer, Problem *problem) {
    const Goal *goal = &aim->goal;
    Phrase given = {"with"};
    if (!goal->finds_speed)
        snprintf(given.text, sizeof given.text, "with --speed %g,", (double)aim->speed);
    else if (!goal->finds_direction)
        given = (Phrase){"in that direction, with"};
    Phrase bounces = {"inf"};
    if ((real)aim->bounces < WHOLE_MAX)
        snprintf(bounces.text, sizeof bounces.text, "%" PRIu64, aim->bounces);
    warn_of_failure(aim, answer->failure);
    tell_nearest(aim, answer, problem);
    return LOCATE(problem, "no %sshot was found that %s the target %s --bounces %s and --time %g",
                  goal->flat ? "flat " : "", goal->rest ? "comes to rest at" : "reaches", given.text,
                  bounces.text, (double)aim->deadline);
}
