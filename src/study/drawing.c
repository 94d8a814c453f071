// A picture of the request's shots. It holds so few that one thread runs them.
#include "study/source.h"

#include <inttypes.h>

static int sweep_digits(const Sweep *sweep) {
    const double step = fabs(sweep->to - sweep->from) / (double)sweep->count;
    return step > 0 ? digits_for(larger(fabs(sweep->from), fabs(sweep->to)), step, 4) : 4;
}

static Caption caption_of(const Request *request, const Series *series, uint64_t number,
                          const Variation *swept) {
    Caption caption = {0};
    if (series->row.label)
        caption_add(&caption, "%s", series->row.label);
    else if (request->shots)
        caption_add(&caption, "shot %" PRIu64, number);
    for (const Sweep *sweep = request->sweeps.at; sweep < request->sweeps.at + request->sweeps.count; sweep++)
        caption_add(&caption, "%s%s = %.*g", caption.width > 0 ? ", " : "", parameter_names[sweep->parameter],
                    request->precision ? request->precision : sweep_digits(sweep),
                    swept->value[sweep->parameter] + 0.0);
    return caption;
}

// Returns how many failed.
static uint64_t draw_series(const Study *study, const Series *series, Picture *picture) {
    uint64_t failures = 0;
    for (uint64_t number = series->number;
         (number = picture_next_shot(picture, number)) < series->number + series->count; number++) {
        Variation swept;
        Shot shot;
        Problem problem;
        if (series_shot(series, number - series->number, study, &swept, &shot, &problem)) {
            const Caption caption = caption_of(study->request, series, number, &swept);
            if (picture_add(picture, &shot, number, &caption, &problem))
                continue;
        }
        series_locate(series, number - series->number, study, &problem);
        fprintf(stderr, "bounce: %s\n", problem.text);
        failures++;
    }
    return failures;
}

static bool draw_many(const Study *study, Picture *picture, Problem *problem) {
    Source source;
    uint64_t failures = 0;
    const Sweeps *sweeps = &study->request->sweeps;
    picture->period = sweeps_size(sweeps) / (study->request->shots ? 1 : sweeps->at[0].count);
    bool ok = source_open(&source, study->request, problem);
    for (Series series; ok && source_take(&source, UINT64_MAX, true, &series); series_free(&series))
        failures += draw_series(study, &series, picture);
    ok = ok && (source.failed || study_show(study, picture, problem)) &&
         source_verdict(&source, failures, problem);
    source_close(&source);
    return ok;
}

static bool draw_one(const Study *study, Picture *picture, Problem *problem) {
    const bool ran = picture_add(picture, &study->request->shot, 1, &(Caption){0}, problem);
    return study_show(study, picture, problem) && ran;
}

bool study_draw(const Study *study, Problem *problem) {
    const Request *request = study->request;
    Picture picture = picture_of(&study->scene, &request->shot, NULL);
    const bool ok = (request_has_many_shots(request) ? draw_many : draw_one)(study, &picture, problem);
    picture_free(&picture);
    return ok;
}
