// A picture of the request's shots. It holds so few that one thread runs them.
#include "app/app.h"
#include "picture/canvas.h"

#include <inttypes.h>

Picture app_picture(const App *app, const Vec3 *target) {
    const Request *request = app->request;
    Picture picture = picture_of(&app->geometry, &request->shot, target);
    picture.plays = app->draw == svg_write;
    picture.plot = request->plot ? &app->plot : NULL;
    if (!request->plot || request->framing.window_is_typed)
        picture.framing = request->framing;
    return picture;
}

bool app_show(const App *app, Picture *picture, Problem *problem) {
    if (!picture_finish(picture, problem))
        return false;
    Draft draft;
    app->draw(&picture->display, draft_open(&draft));
    return draft_send(&draft, problem);
}

static int sweep_digits(const Sweep *sweep) {
    const real step = fabs(sweep->to - sweep->from) / (real)sweep->count;
    return step > 0 ? digits_for(larger(fabs(sweep->from), fabs(sweep->to)), step, 4) : 4;
}

// The colours need not tell a random value, nor one that an axis does.
static bool is_detail(const App *app, Parameter parameter) {
    const Column column = (Column)(COLUMN_SWEEP + (unsigned)parameter), *plotted = app->plot.columns;
    return app->request->sweeps.random >> parameter & 1 ||
           (app->request->plot && (plotted[0] == column || plotted[1] == column));
}

static void add_values(Caption *caption, const App *app, const Variation *swept, bool details) {
    const Request *request = app->request;
    for (const Sweep *sweep = request->sweeps.at; sweep < request->sweeps.at + request->sweeps.count; sweep++)
        if (is_detail(app, sweep->parameter) == details)
            caption_add(caption, "%s%s = %.*g", caption->width > 0 ? ", " : "",
                        parameter_names[sweep->parameter],
                        request->precision ? request->precision : sweep_digits(sweep),
                        (double)(swept->value[sweep->parameter] + 0.0));
}

static Caption caption_of(const App *app, const ShotRange *range, uint64_t number, const Variation *swept) {
    Caption caption = {0};
    if (range->row.label)
        caption_add(&caption, "%s", range->row.label);
    else if (app->request->shots)
        caption_add(&caption, "shot %" PRIu64, number);
    add_values(&caption, app, swept, false);
    const size_t before = strlen(caption.text);
    add_values(&caption, app, swept, true);
    caption.detail = strlen(caption.text) - before;
    return caption;
}

static void draw_range(const App *app, Source *source, const ShotRange *range, Picture *picture) {
    for (uint64_t number = range->number;
         (number = picture_next_shot(picture, number)) < range->number + range->count; number++) {
        Variation swept;
        Shot shot;
        Problem problem;
        if (shot_range_shot(range, number - range->number, app, &swept, &shot, &problem)) {
            const Caption caption = caption_of(app, range, number, &swept);
            if (picture_add(picture, &shot, (ShotTag){number, .swept = &swept, .boundary = &app->boundary},
                            &caption, &problem))
                continue;
        }
        shot_range_locate(range, number - range->number, app, &problem);
        stream_say("%s", problem.text);
        source->failures++;
    }
}

static bool draw_many(const App *app, Picture *picture, Problem *problem) {
    Source source;
    const Sweeps *sweeps = &app->request->sweeps;
    picture->period = sweeps_size(sweeps) / (app->request->shots ? 1 : sweeps->at[0].count);
    picture_expect(picture, sweeps_size(sweeps));
    bool ok = source_open(&source, app->request, problem);
    for (ShotRange range; ok && source_take(&source, UINT64_MAX, true, &range); shot_range_free(&range))
        draw_range(app, &source, &range, picture);
    ok = ok && (source.failed || app_show(app, picture, problem)) && source_verdict(&source, problem);
    source_close(&source);
    return ok;
}

static bool draw_one(const App *app, Picture *picture, Problem *problem) {
    const bool ran = picture_add(picture, &app->request->shot,
                                 (ShotTag){.number = 1, .boundary = &app->boundary}, &(Caption){0}, problem);
    return app_show(app, picture, problem) && ran;
}

bool app_draw(const App *app, Problem *problem) {
    const Request *request = app->request;
    Picture picture = app_picture(app, NULL);
    const bool ok = (request_has_many_shots(request) ? draw_many : draw_one)(app, &picture, problem);
    picture_free(&picture);
    return ok;
}
