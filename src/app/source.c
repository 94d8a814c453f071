// The shots of a request, one after another: each row of --shots with each point of the sweeps.
#include "app/app.h"

#include <errno.h>
#include <inttypes.h>

enum { REDRAWS_MAX = 1000 };

// How far the file is read ahead: at first, and later.
enum { FIRST_ROWS = 10000, LATER_ROWS = 64, LABEL_BYTES_AHEAD = 1 << 20 };

void shot_range_free(ShotRange *range) {
    free((char *)range->row.label);
}

const App *shot_range_shot(const ShotRange *range, uint64_t index, Variant *variant, Variation *swept,
                           Shot *shot, Problem *problem) {
    const Sweeps *sweeps = &variant->base->request->sweeps;
    // source_check has seen all but the values of the row.
    const bool may_be_refused = range->row.values.given & variant->base->request->not_stepped;
    for (unsigned attempt = 0; attempt <= REDRAWS_MAX; attempt++) {
        if (!sweeps_values(sweeps, range->number + index, attempt, swept, problem))
            continue;
        if (range->row.failed) {
            problem_set(problem, STATUS_FAILED, "its event is error, so it has no state to start from");
            return NULL;
        }
        const App *app = variant_for(variant, &range->row.values, swept, problem);
        if (app && request_vary(app->request, &range->row.values, swept, shot, problem) &&
            (!may_be_refused || effect_check_stepped(shot, &(Surfaces){0}, problem)) &&
            run_check_start(&app->geometry, shot, problem))
            return app;
        if (!app || problem->status != STATUS_WRONG || !sweeps->draws_place)
            return NULL;
    }
    problem_prefix(problem, "drawn again %d times in vain", REDRAWS_MAX);
    return NULL;
}

void shot_range_locate(const ShotRange *range, uint64_t index, const App *app, Problem *problem) {
    problem_prefix(problem, "shot %" PRIu64, range->number + index);
    if (app->request->shots)
        problem_prefix(problem, "%s:%zu", text_name(app->request->shots), range->row.line_number);
}

static void own_label(ShotRange *range) {
    if (range->row.label)
        range->row.label = memory_copy_text(range->row.label);
}

static void add_row(Source *source, const ShotRow *row) {
    ShotRange range = {*row, source->shots_read + 1, sweeps_size(&source->request->sweeps)};
    source->shots_read += range.count;
    own_label(&range);
    ARRAY_PUSH(source->ahead, range);
}

// Once there is a row, it waits for no more.
static void read_ahead(Source *source, size_t rows, bool may_wait) {
    source->ahead.count = source->next = 0;
    for (size_t bytes = 0; !source->ended && source->ahead.count < rows && bytes < LABEL_BYTES_AHEAD;) {
        if (!(may_wait && source->ahead.count == 0) && !shots_are_ready(&source->shots))
            return;
        ShotRow row;
        const ReadResult result = shots_read(&source->shots, &row, &source->problem);
        if (result == READ_ONE && row.line_number > 0)
            add_row(source, &row);
        source->failed = result == READ_PROBLEM;
        source->ended = source->failed || result == READ_END;
        bytes += row.label ? strlen(row.label) : 0;
    }
}

bool source_check(const Source *source, Problem *problem) {
    const Request *request = source->request;
    const ParameterSet columns = source->shots.parameters;
    Variation row = {.given = columns}, swept = {0};
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        row.value[parameter] = 1;
    for (const Sweep *sweep = request->sweeps.at; sweep < request->sweeps.at + request->sweeps.count; sweep++)
        variation_set(&swept, sweep->parameter, sweep->to != 0 ? sweep->to : sweep->from);
    Shot shot;
    request_vary(request, &(Variation){0}, &swept, &shot, problem); // its launch may still lack a column
    if (!effect_check_stepped(&shot, &request->surfaces, problem) ||
        !request_vary(request, &row, &swept, &shot, problem))
        return false;
    effect_warn(request, &shot, columns | swept.given);
    return true;
}

bool source_open(Source *source, const App *app, Problem *problem) {
    const Request *request = app->request;
    const TableForm form = {request->parameters, request->scope.variables,
                            .passed_over = app->column_names.at};
    const char *path = request->shots;
    *source = (Source){request, .ended = !path};
    if (!path)
        add_row(source, &(ShotRow){0});
    else if (!(source->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb")))
        return CANNOT_OPEN(problem, path, errno);
    else if (shots_open(&source->shots, source->file, text_name(path), &form, true, problem))
        read_ahead(source, FIRST_ROWS, true);
    else
        return false;
    return source_verdict(source, problem);
}

bool source_verdict(const Source *source, Problem *problem) {
    if (source->failed)
        *problem = source->problem;
    return !source->failed &&
           (source->failures == 0 || FAIL(problem, "%" PRIu64 " of %" PRIu64 " shots could not be run",
                                          source->failures, source->shots_read));
}

void source_close(Source *source) {
    for (size_t i = source->next; i < source->ahead.count; i++)
        shot_range_free(&source->ahead.items[i]);
    free(source->ahead.items);
    shots_close(&source->shots);
    if (source->file && source->file != stdin)
        fclose(source->file);
}

bool source_take(Source *source, uint64_t most, bool may_wait, ShotRange *range) {
    if (source->next == source->ahead.count)
        read_ahead(source, LATER_ROWS, may_wait);
    if (source->next == source->ahead.count)
        return false;
    ShotRange *rest = &source->ahead.items[source->next];
    *range = *rest;
    if (rest->count <= most) {
        source->next++;
    } else {
        own_label(range);
        range->count = most;
        rest->number += most;
        rest->count -= most;
    }
    return true;
}

double source_size(const Source *source) {
    if (source->ended)
        return (double)source->shots_read;
    const Text *text = &source->shots.text;
    const double bytes =
        (double)lseek(fileno(source->file), 0, SEEK_CUR) - (double)(text->head_length - text->head_used);
    return bytes > 0 && text->size > 0 ? (double)source->shots_read * text->size / bytes : 0;
}
