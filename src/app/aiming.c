// --aim: runs each launch that the search finds as the user will, and writes it as a row or draws it.
#include "aim/aim.h"
#include "app/app.h"
#include "app/no_shot.h"
#include "math/angle.h"
#include "output/decimal.h"

#include <inttypes.h>
#include <stdlib.h>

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
        if (!floor_has_surface(&aim->floor, all->index[i]))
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

static Shot shot_of(const Aim *aim, const Pass *pass, int digits) {
    const Vec3 velocity = polar_velocity(pass->launch);
    Shot shot = aim->shot;
    shot.ball.velocity = (Vec3){as_printed(velocity.x, digits), as_printed(velocity.y, digits),
                                as_printed(velocity.z, digits)};
    shot.schedule.time = as_printed(pass->time, digits);
    shot.schedule.bounces = 0;
    return shot;
}

// Returns the miss, which is infinite if the run fails or takes another way.
static real replay_miss(Replay *replay, const Pass *pass, int digits) {
    const Aim *aim = replay->aim;
    const Shot shot = shot_of(aim, pass, digits);
    Problem ignored;
    replay->path.count = 0;
    replay->struck = false;
    return run_shot(aim->geometry, &shot, &(Sink){ROWS_EVENTS, .write = note_row, replay}, &ignored) &&
                   replay->path.count >= pass->bounces
               ? vec3_distance(replay->end, aim->goal.target)
               : INFINITY;
}

static bool is_near_enough(real miss, const Aim *aim, const Pass *pass) {
    return miss <= AIM_REPLAY * aim->size + pass_noise(pass, aim);
}

static Vec3 before_heading(Vec3 vector, real heading) {
    const Vec3 turn = angle_direction(heading);
    return (Vec3){sum_or_zero(vector.x * turn.x, vector.z * turn.y), vector.y,
                  sum_or_zero(vector.z * turn.x, -vector.x * turn.y)};
}

static bool has_velocity(const Table *table) {
    unsigned axes = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        const Column column = table->columns.items[i].column;
        if (column >= COLUMN_VX && column <= COLUMN_VZ)
            axes |= 1U << (column - COLUMN_VX);
    }
    return axes == (1U << 3) - 1;
}

// Makes the angle and the spin those that --heading turns into this launch. The given heading stays if it
// can, so a throw to the left in 2D has none. Beside a velocity, which replaces a heading, the spin is as it
// is.
static void split_off_heading(const Table *table, real given, Ball *ball, ShotTag *tag) {
    const Vec3 velocity = ball->velocity;
    const bool fits = fabs(before_heading(velocity, given).z) <= ROUNDING * vec3_length(velocity);
    tag->heading = fits ? given : angle_of((Vec3){velocity.x, velocity.z, 0});
    tag->angle = angle_of(before_heading(velocity, tag->heading));
    if (!has_velocity(table))
        ball->spin = before_heading(ball->spin, tag->heading);
}

// Gives the tag its angles too.
static Row launch_row(const App *app, const Aim *aim, const Pass *pass, ShotTag *tag) {
    Ball ball = shot_of(aim, pass, REAL_DIGITS).ball;
    tag->angle = angle_of(ball.velocity);
    if (app->heading)
        split_off_heading(&app->table, aim->goal.heading, &ball, tag);
    return (Row){EVENT_START,       pass->time, ball.position,
                 ball.velocity,     ball.spin,  .bounces = pass->bounces,
                 .shot = &aim->shot};
}

// Unless the user has chosen the digits, a launch too delicate for the usual ones gets them all.
static void write_row(const App *app, const Aim *aim, const Pass *pass, ShotTag tag) {
    Table table = app->table;
    Replay rounded = {.aim = aim};
    if (!app->request->precision && !is_near_enough(replay_miss(&rounded, pass, table.precision), aim, pass))
        table.precision = REAL_DIGITS;
    free(rounded.path.items);
    char text[1024];
    Buffer out = buffer_on(text, sizeof text, drain_to_file, stdout);
    const Row row = launch_row(app, aim, pass, &tag);
    if (tag.number == 1)
        app_write_header(app);
    table_write_row(&(RowWriter){&table, &out, tag, true}, &row);
}

static bool draw_path(const App *app, Picture *picture, const Aim *aim, const Pass *pass, ShotTag tag,
                      Problem *problem) {
    if (picture_next_shot(picture, tag.number) != tag.number)
        return true;
    const Shot shot = shot_of(aim, pass, REAL_DIGITS);
    Caption caption = {0};
    caption_add(&caption, "%" PRIu64 ": t = %.3g%s", tag.number, (double)pass->time,
                pass->bounces > 0 ? ", " : "");
    caption_add_surfaces(&caption, &app->table.names, tag.path, pass->bounces);
    if (!picture->plot)
        return picture_add(picture, &shot, tag.number, &caption, problem);
    const Row row = launch_row(app, aim, pass, &tag);
    picture_plot_row(picture, &row, tag, &caption);
    return true;
}

static bool write_answer(const App *app, const Aim *aim, const Answer *answer, Picture *picture,
                         Problem *problem) {
    Replay replay = {.aim = aim};
    uint64_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < answer->solutions.count; i++) {
        const Pass *pass = &answer->solutions.items[i].pass;
        const real miss = replay_miss(&replay, pass, REAL_DIGITS);
        if (!is_near_enough(miss, aim, pass))
            continue;
        const ShotTag tag = {++count, .path = replay.path.items, miss};
        if (app->draw)
            ok = draw_path(app, picture, aim, pass, tag, problem);
        else
            write_row(app, aim, pass, tag);
    }
    free(replay.path.items);
    if (answer->cut_short)
        fputs(
            "bounce: warning: the search was cut short, so shots that are late or bounce often may be missing; "
            "lower --time or --bounces\n",
            stderr);
    if (ok && count == 0)
        return report_no_shot(aim, answer, problem);
    return ok && (!app->draw || app_show(app, picture, problem));
}

bool app_aim(const App *app, Problem *problem) {
    const Request *request = app->request;
    Aim aim;
    if (!aim_set_up(&aim, &app->geometry, &request->shot, &request->goal, problem))
        return LOCATE(problem, "--aim");
    if (aim.goal.speed_overrules)
        fputs(
            "bounce: warning: --angle and --heading have no effect, since the scene gives a speed and --aim "
            "finds the direction; to find the speed, cancel the scene's with --vel 1,0\n",
            stderr);
    Picture picture = app_picture(app, &aim.goal.target);
    const Answer answer = aim_search(&aim, app_threads(app));
    const bool ok = write_answer(app, &aim, &answer, &picture, problem);
    free(answer.solutions.items);
    picture_free(&picture);
    return ok;
}
