// The shots of a request, one after another: each row of --shots with each point of the sweeps.
#ifndef APP_SOURCE_H
#define APP_SOURCE_H

#include "app/app.h"
#include "input/shots_file.h"

// Shots that share a row of --shots, and follow each other through the sweeps. It owns the row's label.
typedef struct {
    ShotRow row;
    uint64_t number, count; // the number is of the first, from 1
} ShotRange;

void shot_range_free(ShotRange *range);

// Makes one of them, from 0, and checks its start. Random values are drawn again until it can start.
// `swept` is set even if that fails.
bool shot_range_shot(const ShotRange *range, uint64_t index, const App *app, Variation *swept, Shot *shot,
                     Problem *problem);

// Puts that shot's place before the problem.
void shot_range_locate(const ShotRange *range, uint64_t index, const App *app, Problem *problem);

typedef struct {
    const Request *request;
    FILE *file; // NULL without --shots
    ShotsReader shots;
    ARRAY(ShotRange) ahead; // read, but not all taken
    size_t next;            // among them
    uint64_t shots_read;
    bool ended;  // nothing is left to read
    bool failed; // by this problem:
    Problem problem;
} Source;

// Reads the first rows too, so that a short table with a fault in it prints nothing.
// Close it whether or not this succeeds.
bool source_open(Source *source, const Request *request, Problem *problem);
void source_close(Source *source);

// Takes up to `most` shots. False at the end, or if there is none yet and it may not wait.
bool source_take(Source *source, uint64_t most, bool may_wait, ShotRange *range);

// An estimate of how many shots there are in all, or 0.
double source_size(const Source *source);

// At the end: false if it failed, or so many of its shots did.
bool source_verdict(const Source *source, uint64_t failures, Problem *problem);

#endif
