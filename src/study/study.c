#include "study/study.h"

#include "sim/run.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define DEFAULT_COLUMNS "t,x,y,z,vx,vy,vz,event,surface"
#define AIM_COLUMNS "shot,vx,vy,vz,angle,t,bounces,path,miss"

enum { DEFAULT_PRECISION = 12 };

static bool is_swept(const Sweeps *sweeps, Column column) {
    for (int i = 0; i < sweeps->count; i++)
        if (COLUMN_SWEEP + sweeps->at[i].parameter == column)
            return true;
    return false;
}

static bool check_column(const Request *request, Column column, Problem *problem) {
    const char *name = column_names[column];
    if (column >= COLUMN_SWEEP)
        return is_swept(&request->sweeps, column) || REFUSE(problem, "%s needs --sweep %s:FROM:TO:COUNT",
                                                            name, parameter_names[column - COLUMN_SWEEP]);
    if (!request->aims)
        return column < COLUMN_ANGLE || REFUSE(problem, "%s needs --aim", name);
    return column <= COLUMN_VZ || (column >= COLUMN_WX && column <= COLUMN_SPEED) ||
           column >= COLUMN_BOUNCES ||
           REFUSE(problem, "%s does not apply to --aim; it has " AIM_COLUMNS ",x,y,z,wx,wy,wz,speed", name);
}

static bool choose_columns(const Request *request, Columns *columns, Problem *problem) {
    const char *usual = request->aims ? AIM_COLUMNS : DEFAULT_COLUMNS;
    if (!columns_parse(request->columns ? request->columns : usual, columns, problem))
        return false;
    for (size_t i = 0; i < columns->count; i++)
        if (!check_column(request, columns->items[i], problem))
            return false;
    if (request->columns || !request_has_many_shots(request))
        return true;
    bool ok = ARRAY_PUSH(*columns, COLUMN_SHOT);
    for (int i = 0; ok && i < request->sweeps.count; i++)
        ok = ARRAY_PUSH(*columns, (Column)(COLUMN_SWEEP + request->sweeps.at[i].parameter));
    return ok || OUT_OF_MEMORY(problem);
}

static PictureWriter picture_writer(const char *format) {
    return strcasecmp(format, "gnuplot") == 0 ? gnuplot_write
           : strcasecmp(format, "svg") == 0   ? svg_write
                                              : NULL;
}

bool study_open(Study *study, const Request *request, Problem *problem) {
    *study = (Study){request, .draw = picture_writer(request->format),
                     .table = {request->surfaces.list.items,
                               .precision = request->precision ? request->precision : DEFAULT_PRECISION}};
    Columns columns = {0};
    const bool ok = (choose_columns(request, &columns, problem) || LOCATE(problem, "--columns")) &&
                    (study->draw || table_choose(&study->table, request->format, &columns, problem)) &&
                    scene_build(&study->scene, &request->surfaces, problem);
    study->distance = columns_include(&columns, COLUMN_DISTANCE);
    free(columns.items);
    return ok;
}

void study_close(Study *study) {
    scene_free(&study->scene);
    table_free(&study->table);
}

size_t study_threads(const Study *study) {
    const long cores = study->request->jobs > 0 ? study->request->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : cores < JOBS_MAX ? (size_t)cores : JOBS_MAX;
}

void study_write_header(const Study *study) {
    if (!study->request->no_header)
        table_write_header(&study->table, stdout);
}

bool study_run_shot(const Study *study, const Shot *shot, Pen *pen, Problem *problem) {
    const Sink sink = {
        study->request->rows, study->request->apex, study->distance, table_write_row, pen, NULL};
    return run_shot(&study->scene, shot, &sink, problem);
}

bool study_show(const Study *study, Picture *picture, Problem *problem) {
    if (!picture_finish(picture, stderr, problem))
        return false;
    study->draw(picture, stdout);
    return true;
}

bool study_run_one(const Study *study, Problem *problem) {
    char text[1 << 15];
    Buffer out = {text, text, text + sizeof text, drain_to_file, stdout, false};
    study_write_header(study);
    Pen pen = {&study->table, &out, {.number = 1}, isatty(STDOUT_FILENO)};
    const bool ok = study_run_shot(study, &study->request->shot, &pen, problem);
    buffer_flush(&out);
    return ok;
}
