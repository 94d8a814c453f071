// Shots that share a row of --shots, and follow each other through the sweeps.
#ifndef APP_SERIES_H
#define APP_SERIES_H

#include "app/app.h"
#include "input/shots/shots_file.h"

// It owns the row's label.
typedef struct {
    ShotRow row;
    uint64_t number;       // of the first, from 1
    uint64_t point, count; // in the grid of the sweeps
} Series;

void series_free(Series *series);

// Makes one of them, from 0, and checks its start. Random values are drawn again until it can start.
// `swept` is set even if that fails.
bool series_shot(const Series *series, uint64_t index, const App *app, Variation *swept, Shot *shot,
                 Problem *problem);

// Puts that shot's place before the problem.
void series_locate(const Series *series, uint64_t index, const App *app, Problem *problem);

#endif
