// --aim: runs each launch that the search finds as the user will, and writes it as a row or draws it.
#include "aim/aim.h"
#include "app/app.h"
#include "output/decimal.h"

#include <inttypes.h>

// A ball that is within 25 degrees of the floor's normal, seen from the target, is over it.
#define OVERHEAD_COSINE 0.9

// Relative to the scene. A smaller miss would read as a hit.
#define PROMISED_MISS 1e-9

// How near a printed row must bring the ball, on the same scale. What is left of the promise is for the
// reader's own idea of the size.
#define REPLAY_MISS 2e-10

// What --aim says when it has found nothing.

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

// A flat shot may hop after a cushion, or a crease of a mesh.
static bool hops_over(const Aim *aim, const Approach *approach) {
    return aim->goal.flat && !approach->in_contact &&
           vec3_dot(approach->offset, aim->floor.normal) > OVERHEAD_COSINE * approach->miss;
}

static Phrase advice_for(const Aim *aim, const Approach *nearest) {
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
    const Approach *nearest = &answer->tally.nearest;
    const Vec3 velocity = polar_velocity(nearest->launch);
    Phrase launch;
    snprintf(launch.text, sizeof launch.text, "--vel %.6g,%.6g,%.6g", PLACE(velocity));
    const bool runs_away = !aim->goal.rest && nearest->launch.speed > speed_at_rung(aim, RUNG_RUNAWAY);
    if (aim->goal.rest && aim->bounces == 0 && aim_distance(aim) <= AIM_HIT * aim->size)
        problem_set(problem, STATUS_MISSED,
                    "the ball starts on the target; to bring it back there, allow --bounces");
    else if (isinf(nearest->miss) || (!aim->goal.finds_direction && nearest->time == 0))
        problem_set(problem, STATUS_MISSED, "%s",
                    aim->goal.ball > 0        ? "no launch hits the ball that is to get there"
                    : !aim->goal.rest         ? "the ball never comes towards it"
                    : answer->tally.cut_short ? "the ball did not come to rest on any path that was followed"
                                              : NEVER_RESTS ", or more --bounces");
    else if (runs_away && nearest->miss <= PROMISED_MISS * aim->size)
        problem_set(problem, STATUS_MISSED, "only an infinite speed would keep the path that straight");
    else if (runs_away)
        problem_set(problem, STATUS_MISSED, "the nearest miss is %.3g, however fast the ball goes%s",
                    (double)nearest->miss, advice_for(aim, nearest).text);
    else if (approach_hits(nearest, aim) && nearest->time <= aim->deadline && aim->opened)
        problem_set(problem, STATUS_MISSED, "%s would, but the stop round the target takes a ball too soon",
                    launch.text);
    else if (approach_hits(nearest, aim) && nearest->time > aim->deadline)
        problem_set(problem, STATUS_MISSED, "%s does at t = %.4g; give a longer --time", launch.text,
                    (double)nearest->time);
    else
        problem_set(problem, STATUS_MISSED, "the nearest miss is %.3g, at t = %.4g with %s%s",
                    (double)nearest->miss, (double)nearest->time, launch.text, advice_for(aim, nearest).text);
}

// Always false.
static bool report_no_shot(const Aim *aim, const Answer *answer, Problem *problem) {
    const Goal *goal = &aim->goal;
    Phrase given = {"with"};
    if (!goal->finds_speed)
        snprintf(given.text, sizeof given.text, "with --speed %g,", (double)aim->speed);
    else if (!goal->finds_direction)
        given = (Phrase){"in that direction, with"};
    Phrase bounces = {"inf"};
    if ((real)aim->bounces < WHOLE_MAX)
        snprintf(bounces.text, sizeof bounces.text, "%" PRIu64, aim->bounces);
    Problem failure; // a formula with no value, say, may be why nothing was found
    if (answer->tally.failure.speed > 0 &&
        attempt_ending(aim, answer->tally.failure, &TALLY_EMPTY, &failure).failed)
        stream_say("warning: some runs of the search failed, one of them %s", failure.text);
    tell_nearest(aim, answer, problem);
    return LOCATE(problem, "no %sshot was found that %s the target %s --bounces %s and --time %g",
                  goal->flat ? "flat " : "", goal->rest ? "comes to rest at" : "reaches", given.text,
                  bounces.text, (double)aim->deadline);
}

// What it writes of the launches that it has found.

typedef struct {
    const Aim *aim;
    ARRAY(SurfaceSet) path;
    Vec3 end;
    bool struck;
} Replay;

// A flat shot is on the floor all the time, so that is no part of its path.
static SurfaceSet surfaces_met(const Aim *aim, const SurfaceSet *all) {
    SurfaceSet banks = {0};
    for (int i = 0; aim->goal.flat && i < all->count; i++)
        if (!surface_set_has(&aim->floor.surfaces, all->index[i]))
            surface_set_add(&banks, all->index[i]);
    return banks.count > 0 ? banks : *all;
}

static bool note_row(void *context, const Row *row) {
    Replay *replay = context;
    if (row->ball == replay->aim->goal.ball)
        replay->end = row->position;
    if (aim_counts_bounce(replay->aim, row, &replay->struck))
        ARRAY_PUSH(replay->path, surfaces_met(replay->aim, row->surfaces));
    return true;
}

static real as_printed(real value, int digits) {
    char text[DECIMAL_ROOM];
    *decimal_write(text, value, digits) = '\0';
    return real_from_text(text, NULL);
}

static Shot shot_of(const Aim *aim, const Approach *approach, int digits) {
    const Vec3 velocity = polar_velocity(approach->launch);
    Shot shot = aim->shot;
    shot.ball.velocity = (Vec3){as_printed(velocity.x, digits), as_printed(velocity.y, digits),
                                as_printed(velocity.z, digits)};
    ball_turn_spin(&shot.ball, shot.world.gravity);
    shot.schedule.time = as_printed(approach->time, digits);
    shot.schedule.bounces = 0;
    return shot;
}

// Returns the miss, which is infinite if the run fails or takes another way.
static real replay_miss(Replay *replay, const Approach *approach, int digits) {
    const Aim *aim = replay->aim;
    const Shot shot = shot_of(aim, approach, digits);
    replay->path.count = 0;
    replay->struck = false;
    return run_shot(aim->geometry, &shot, &(Sink){ROWS_EVENTS, .write = note_row, replay}, NULL) &&
                   replay->path.count >= approach->bounces
               ? vec3_distance(replay->end, aim->goal.target)
               : INFINITY;
}

static bool is_near_enough(real miss, const Aim *aim, const Approach *approach) {
    return miss <= REPLAY_MISS * aim->size + approach_noise(approach, aim);
}

static Vec3 before_heading(Vec3 vector, real heading) {
    const Vec3 turn = angle_direction(heading);
    return (Vec3){sum_or_zero(vector.x * turn.x, vector.z * turn.y), vector.y,
                  sum_or_zero(vector.z * turn.x, -vector.x * turn.y)};
}

// True if the table has all three columns of the vector whose x is this column.
static bool has_vector(const Table *table, Column x) {
    unsigned axes = 0;
    ARRAY_EACH(const TableColumn, field, table->columns)
        if (field->column >= x && field->column < x + 3)
            axes |= 1U << (field->column - x);
    return axes == (1U << 3) - 1;
}

// Finds the angle, the heading and the spin from which --shots makes this launch again. The given heading
// stays if it can, so a throw to the left in 2D has none. --shots ignores the heading in a row with the whole
// velocity. In any other row it turns the spin, so the row has the spin before that turn.
static void split_off_heading(const Table *table, const Aim *aim, Ball *ball, ShotTag *tag) {
    const real given = aim->goal.heading;
    const Vec3 velocity = ball->velocity;
    const bool fits = fabs(before_heading(velocity, given).z) <= ROUNDING * vec3_length(velocity);
    tag->heading = fits ? given : angle_of((Vec3){velocity.x, velocity.z, 0});
    tag->angle = angle_of(before_heading(velocity, tag->heading));
    if (!has_vector(table, COLUMN_VX))
        ball->spin =
            aim->shot.ball.spin_is_relative ? aim->shot.ball.spin : before_heading(ball->spin, tag->heading);
}

// Also sets the angle and the heading of the tag.
static Row launch_row(const App *app, const Aim *aim, const Approach *approach, ShotTag *tag) {
    Ball ball = shot_of(aim, approach, REAL_DIGITS).ball;
    tag->angle = angle_of(ball.velocity);
    if (app->heading)
        split_off_heading(&app->table, aim, &ball, tag);
    return (Row){EVENT_START,       approach->time, ball.position,
                 ball.velocity,     ball.spin,      .bounces = approach->bounces,
                 .shot = &aim->shot};
}

// True if --shots would turn the scene's spin by this row's heading, although the search did not.
static bool lacks_spin(const App *app, const Aim *aim, const Approach *approach) {
    const Ball *ball = &aim->shot.ball;
    ShotTag tag = {.heading = aim->goal.heading};
    launch_row(app, aim, approach, &tag);
    return tag.heading != aim->goal.heading && !ball->spin_is_relative &&
           (ball->spin.x != 0 || ball->spin.z != 0) && !has_vector(&app->table, COLUMN_VX) &&
           !has_vector(&app->table, COLUMN_WX);
}

// Unless the user has chosen the digits, a launch too delicate for the usual ones gets them all.
static void write_row(const App *app, const Aim *aim, const Approach *approach, ShotTag tag, Outlet *outlet) {
    Table table = app->table;
    Replay rounded = {.aim = aim};
    if (!app->request->precision &&
        !is_near_enough(replay_miss(&rounded, approach, table.precision), aim, approach))
        table.precision = REAL_DIGITS;
    free(rounded.path.items);
    char text[1024];
    Buffer out = buffer_on(text, sizeof text, outlet_drain, outlet);
    const Row row = launch_row(app, aim, approach, &tag);
    if (tag.number == 1)
        app_open_outlet(app, outlet);
    table_write_row(&(RowWriter){&table, &out, tag, true}, &row);
}

static bool draw_path(const App *app, Picture *picture, const Aim *aim, const Approach *approach, ShotTag tag,
                      Problem *problem) {
    if (picture_next_shot(picture, tag.number) != tag.number)
        return true;
    const Shot shot = shot_of(aim, approach, REAL_DIGITS);
    Caption caption = {0};
    caption_add(&caption, "%" PRIu64 ": t = %.3g%s", tag.number, (double)approach->time,
                approach->bounces > 0 ? ", " : "");
    caption_add_surfaces(&caption, &app->table.names, tag.path, approach->bounces);
    if (!picture->plot)
        return picture_add(picture, &app->geometry, &shot, tag, &caption, problem);
    const Row row = launch_row(app, aim, approach, &tag);
    picture_plot_row(picture, &row, tag, &caption);
    return true;
}

static bool write_answer(const App *app, const Aim *aim, const Answer *answer, Picture *picture,
                         Problem *problem) {
    Replay replay = {.aim = aim};
    Outlet outlet = {0};
    uint64_t count = 0;
    bool ok = true, needs_spin = false;
    for (size_t i = 0; ok && i < answer->solutions.count; i++) {
        const Approach *approach = &answer->solutions.items[i].approach;
        const real miss = replay_miss(&replay, approach, REAL_DIGITS);
        const Shot launch = shot_of(aim, approach, REAL_DIGITS);
        if (!is_near_enough(miss, aim, approach) ||
            (aim->opened && !aim_arrives(aim, &app->geometry, &launch)))
            continue;
        const ShotTag tag = {++count, .path = replay.path.items, miss};
        if (app->draw)
            ok = draw_path(app, picture, aim, approach, tag, problem);
        else
            write_row(app, aim, approach, tag, &outlet);
        needs_spin |= !app->draw && lacks_spin(app, aim, approach);
    }
    free(replay.path.items);
    if (needs_spin)
        stream_say(
            "warning: a heading also turns the spin, which this search did not; to run these shots again, add wx,wy,wz to --columns, or aim with a :relative spin");
    if (answer->tally.cut_short)
        stream_say(
            "warning: the search was cut short, so shots that are late or bounce often may be missing; "
            "lower --time or --bounces");
    if (ok && count == 0)
        return report_no_shot(aim, answer, problem);
    return ok && (app->draw ? app_show(app, picture, problem) : outlet_verdict(&outlet, problem));
}

static bool answer_aim(const App *app, const Aim *aim, Problem *problem) {
    if (aim->goal.speed_overrules)
        stream_say("warning: --angle and --heading have no effect, since the scene gives a speed and --aim "
                   "finds the direction; to find the speed, cancel the scene's with --vel 1,0");
    Picture picture = app_picture(app, &aim->goal.target);
    const Answer answer = aim_search(aim, app_threads(app), SEARCH_WORK);
    const bool ok = write_answer(app, aim, &answer, &picture, problem);
    free(answer.solutions.items);
    picture_free(&picture);
    return ok;
}

bool app_aim(const App *app, Problem *problem) {
    const Request *request = app->request;
    Aim aim;
    const bool ok =
        aim_set_up(&aim, &request->surfaces, &app->geometry, &request->shot, &request->goal, problem)
            ? answer_aim(app, &aim, problem)
            : LOCATE(problem, "--aim");
    aim_free(&aim);
    return ok;
}
