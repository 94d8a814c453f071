// Runs a scene in this process and keeps its rows.
#ifndef SUPPORT_TRIAL_H
#define SUPPORT_TRIAL_H

#include "input/request.h"
#include "run/run.h"

typedef struct {
    Request request;
    Geometry geometry;
    Problem problem;
} Trial;

// Reads a scene file's text. Close the trial whether or not this succeeds.
bool trial_read(Trial *trial, const char *text);

// After trial_read: builds the scene and checks the start.
bool trial_build(Trial *trial);

// Both of these.
bool trial_open(Trial *trial, const char *text);

void trial_close(Trial *trial);

// A row that outlives its run.
typedef struct {
    Row row; // its pointers are NULL
    SurfaceSet surfaces;
    ContactPoint contact;
} Record;

typedef ARRAY(Record) Records;

// The caller frees records->items.
bool trial_record(Trial *trial, RowChoice rows, Records *records);
bool trial_record_estimates(Trial *trial, RowChoice rows, Estimates estimates, Records *records);

// For a Sink.
bool trial_ignore_row(void *context, const Row *row);

#endif
