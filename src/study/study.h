// From a request to the table or the picture on standard output.
#ifndef STUDY_STUDY_H
#define STUDY_STUDY_H

#include "input/request.h"
#include "output/table.h"
#include "picture/picture.h"

// What all the shots share. It does not change once open.
typedef struct {
    const Request *request;
    Scene scene;
    PictureWriter draw; // NULL for a table
    Table table;
    bool distance; // is among the columns
} Study;

// Close it whether or not this succeeds.
bool study_open(Study *study, const Request *request, Problem *problem);
void study_close(Study *study);

size_t study_threads(const Study *study);

void study_write_header(const Study *study);

// The shot must have passed the check of its start.
bool study_run_shot(const Study *study, const Shot *shot, Pen *pen, Problem *problem);

// Finishes the picture and writes it.
bool study_show(const Study *study, Picture *picture, Problem *problem);

// These do all that was asked. Unless there are many shots, the start must have passed its check.
bool study_run_one(const Study *study, Problem *problem);
bool study_run_many(const Study *study, Problem *problem); // many.c
bool study_draw(const Study *study, Problem *problem);     // drawing.c
bool study_aim(const Study *study, Problem *problem);      // aiming.c

#endif
