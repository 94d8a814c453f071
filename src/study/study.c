#include "study/study.h"

#include "sim/run.h"

#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_COLUMNS "t,x,y,z,vx,vy,vz,event,surface"

static bool is_swept(const Sweeps *sweeps, Column column) {
    for (int i = 0; i < sweeps->count; i++)
        if (COLUMN_SWEEP + sweeps->at[i].parameter == column)
            return true;
    return false;
}

static bool choose_columns(const Request *request, Columns *columns, Problem *problem) {
    if (!columns_parse(request->columns ? request->columns : DEFAULT_COLUMNS, columns, problem))
        return false;
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i] >= COLUMN_SWEEP && !is_swept(&request->sweeps, columns->items[i]))
            return REFUSE(problem, "%s needs --sweep %s:FROM:TO:COUNT", column_names[columns->items[i]],
                          parameter_names[columns->items[i] - COLUMN_SWEEP]);
    if (request->columns || !request_has_many_shots(request))
        return true;
    bool ok = ARRAY_PUSH(*columns, COLUMN_SHOT);
    for (int i = 0; ok && i < request->sweeps.count; i++)
        ok = ARRAY_PUSH(*columns, (Column)(COLUMN_SWEEP + request->sweeps.at[i].parameter));
    return ok || OUT_OF_MEMORY(problem);
}

bool study_open(Study *study, const Request *request, Problem *problem) {
    *study = (Study){request, .table = {request->surfaces.list.items, .precision = request->precision}};
    Columns columns = {0};
    const bool ok = (choose_columns(request, &columns, problem) || LOCATE(problem, "--columns")) &&
                    table_choose(&study->table, request->format, &columns, problem) &&
                    scene_build(&study->scene, &request->surfaces, problem);
    study->distance = columns_include(&columns, COLUMN_DISTANCE);
    free(columns.items);
    return ok;
}

void study_close(Study *study) {
    scene_free(&study->scene);
    table_free(&study->table);
}

void study_write_header(const Study *study) {
    if (!study->request->no_header)
        table_write_header(&study->table, stdout);
}

bool study_run_shot(const Study *study, const Shot *shot, Pen *pen, Problem *problem) {
    const Sink sink = {study->request->rows, study->request->apex, study->distance, table_write_row, pen};
    return run_shot(&study->scene, shot, &sink, problem);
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
