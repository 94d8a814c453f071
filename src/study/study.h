// From a request and its scene to the table on standard output.
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "input/request.h"
#include "output/table.h"
#include "scene/scene.h"

// What all the shots share. It does not change once open.
typedef struct {
    const Request *request;
    Scene scene;
    Table table;
    bool distance; // is among the columns
} Study;

// Close it whether or not this succeeds.
bool study_open(Study *study, const Request *request, Problem *problem);
void study_close(Study *study);

void study_write_header(const Study *study);

// The shot must have passed the check of its start.
bool study_run_shot(const Study *study, const Shot *shot, Pen *pen, Problem *problem);

// The header and the rows of the request's only shot.
bool study_run_one(const Study *study, Problem *problem);

// Of all its shots, in their order.
bool study_run_many(const Study *study, Problem *problem);

#endif
