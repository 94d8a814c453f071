#include "support/trial.h"

#include "input/command.h"
#include "input/script.h"

#include <string.h>

bool trial_read(Trial *trial, const char *text) {
    *trial = (Trial){0};
    request_init(&trial->request);
    FILE *file = fmemopen((char *)text, strlen(text), "r");
    if (!file)
        return FAIL(&trial->problem, "cannot open the text");
    const bool ok = scene_file_read(file, "text", &trial->request, &trial->problem);
    fclose(file);
    return ok && script_read(&trial->request, &trial->problem);
}

bool trial_build(Trial *trial) {
    return geometry_build(&trial->geometry, &trial->request.surfaces, &trial->problem) &&
           run_check_other_balls(&trial->geometry, &trial->request.shot, &trial->problem) &&
           run_check_start(&trial->geometry, &trial->request.shot, &trial->problem);
}

bool trial_open(Trial *trial, const char *text) {
    return trial_read(trial, text) && trial_build(trial);
}

void trial_close(Trial *trial) {
    geometry_free(&trial->geometry);
    request_free(&trial->request);
}

static bool keep(void *context, const Row *row) {
    Records *records = context;
    Record record = {.row = *row};
    if (row->surfaces)
        record.surfaces = *row->surfaces;
    if (row->contact)
        record.contact = *row->contact;
    record.row.surfaces = NULL;
    record.row.contact = NULL;
    ARRAY_PUSH(*records, record);
    return true;
}

bool trial_record(Trial *trial, RowChoice rows, Records *records) {
    return trial_record_estimates(trial, rows, (Estimates){0}, records);
}

bool trial_record_estimates(Trial *trial, RowChoice rows, Estimates estimates, Records *records) {
    *records = (Records){0};
    const Sink sink = {rows, trial->request.apex, true, keep, .context = records, .estimates = estimates};
    return run_shot(&trial->geometry, &trial->request.shot, &sink, &trial->problem);
}

bool trial_ignore_row(void *context, const Row *row) {
    (void)context, (void)row;
    return true;
}
