// --aim: runs each launch that the search finds as the user will, and writes it as a row or draws it.
#include "aim/aim.h"
#include "app/app.h"
#include "math/angle.h"
#include "output/decimal.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    ARRAY(SurfaceSet) path;
    Vec3 end;
    bool out_of_memory;
} Replay;

static bool note_row(void *context, const Row *row) {
    Replay *replay = context;
    replay->end = row->position;
    replay->out_of_memory |= row->event == EVENT_BOUNCE && !ARRAY_PUSH(replay->path, *row->surfaces);
    return true;
}

static real as_printed(real value, int digits) {
    char text[DECIMAL_ROOM];
    *decimal_write(text, value, digits) = '\0';
    return real_from_text(text, NULL);
}

static Shot shot_of(const Aim *aim, const Pass *pass, int digits) {
    const Vec3 velocity = vec3_scale(pass->direction, aim->speed);
    Shot shot = aim->shot;
    shot.ball.velocity = (Vec3){as_printed(velocity.x, digits), as_printed(velocity.y, digits),
                                as_printed(velocity.z, digits)};
    shot.schedule.time = as_printed(pass->time, digits);
    shot.schedule.bounces = 0;
    return shot;
}

// Returns the miss, which is infinite if the run fails or takes another way.
static real replay_miss(Replay *replay, const Aim *aim, const Pass *pass, int digits) {
    const Shot shot = shot_of(aim, pass, digits);
    Problem ignored;
    replay->path.count = 0;
    return run_shot(aim->geometry, &shot, &(Sink){ROWS_EVENTS, .write = note_row, replay}, &ignored) &&
                   replay->path.count >= pass->bounces
               ? vec3_distance(replay->end, aim->target)
               : INFINITY;
}

static bool is_near_enough(real miss, const Aim *aim, const Pass *pass) {
    return miss <= AIM_REPLAY * aim->size + pass_noise(pass, aim);
}

// Gives the tag its angles too.
static Row launch_row(const Aim *aim, const Pass *pass, ShotTag *tag) {
    const Ball ball = shot_of(aim, pass, REAL_DIGITS).ball;
    tag->angle = angle_of(ball.velocity);
    tag->heading = angle_of((Vec3){ball.velocity.x, ball.velocity.z, 0});
    return (Row){EVENT_START, pass->time, ball.position, ball.velocity, ball.spin, .bounces = pass->bounces};
}

// Unless the user has chosen the digits, a launch too delicate for the usual ones gets them all.
static void write_row(const App *app, const Aim *aim, const Pass *pass, ShotTag tag) {
    Table table = app->table;
    Replay rounded = {0};
    if (!app->request->precision &&
        !is_near_enough(replay_miss(&rounded, aim, pass, table.precision), aim, pass))
        table.precision = REAL_DIGITS;
    free(rounded.path.items);
    char text[1024];
    Buffer out = buffer_on(text, sizeof text, drain_to_file, stdout);
    const Row row = launch_row(aim, pass, &tag);
    if (tag.number == 1)
        app_write_header(app);
    table_write_row(&(RowWriter){&table, &out, tag, true}, &row);
}

static bool draw_path(Picture *picture, const Aim *aim, const Pass *pass, ShotTag tag, Problem *problem) {
    if (picture_next_shot(picture, tag.number) != tag.number)
        return true;
    const Shot shot = shot_of(aim, pass, REAL_DIGITS);
    Caption caption = {0};
    caption_add(&caption, "%" PRIu64 ": t = %.3g%s", tag.number, (double)pass->time,
                pass->bounces > 0 ? ", " : "");
    caption_add_surfaces(&caption, aim->geometry->surfaces, tag.path, pass->bounces);
    const Row row = launch_row(aim, pass, &tag);
    return picture->plot ? picture_plot_row(picture, &row, tag, &caption, problem)
                         : picture_add(picture, &shot, tag.number, &caption, problem);
}

static bool report_nothing(const Aim *aim, const Pass *nearest, Problem *problem) {
    const Vec3 velocity = vec3_add(vec3_scale(nearest->direction, aim->speed), VEC3_ZERO);
    if (isinf(nearest->miss))
        problem_set(problem, STATUS_MISSED, "the ball never comes towards it");
    else
        problem_set(
            problem, STATUS_MISSED, "the nearest miss is %.3g, at t = %.4g with --vel %.6g,%.6g,%.6g%s",
            (double)nearest->miss, (double)nearest->time, (double)velocity.x, (double)velocity.y,
            (double)velocity.z,
            nearest->time >= aim->shot.schedule.time * (1 - SAME_TIME) ? "; a longer --time may help" : "");
    return LOCATE(problem,
                  "no shot was found that reaches the target with --speed %g, --bounces %" PRIu64
                  " and --time %g",
                  (double)aim->speed, aim->bounces, (double)aim->shot.schedule.time);
}

static bool write_answer(const App *app, const Aim *aim, const Answer *answer, Picture *picture,
                         Problem *problem) {
    Replay replay = {0};
    uint64_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < answer->solutions.count; i++) {
        const Pass *pass = &answer->solutions.items[i].pass;
        const real miss = replay_miss(&replay, aim, pass, REAL_DIGITS);
        ok = !replay.out_of_memory || OUT_OF_MEMORY(problem);
        if (!ok || !is_near_enough(miss, aim, pass))
            continue;
        const ShotTag tag = {++count, .path = replay.path.items, miss};
        if (app->draw)
            ok = draw_path(picture, aim, pass, tag, problem);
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
        return report_nothing(aim, &answer->nearest, problem);
    return ok && (!app->draw || app_show(app, picture, problem));
}

bool app_aim(const App *app, Problem *problem) {
    const Request *request = app->request;
    if (!run_check_target(&app->geometry, &request->shot, request->goal.target, problem))
        return LOCATE(problem, "--aim");
    const Aim aim = aim_at(&app->geometry, &request->shot, request->goal.target);
    Picture picture = app_picture(app, &request->goal.target);
    Answer answer;
    const bool ok = aim_search(&aim, app_threads(app), &answer, problem) &&
                    write_answer(app, &aim, &answer, &picture, problem);
    free(answer.solutions.items);
    picture_free(&picture);
    return ok;
}
