// Some shots in a row, which one thread runs.
#ifndef STUDY_BATCH_H
#define STUDY_BATCH_H

#include "study/source.h"
#include "study/study.h"

typedef struct {
    ARRAY(Series) series;
    uint64_t size; // in shots
    // What running it leaves.
    Buffer out;
    ARRAY(char) messages; // whole lines
    uint64_t failures;
    double seconds;
} Batch;

// Takes up to `most` shots from the source. False if there were none.
bool batch_fill(Batch *batch, Source *source, uint64_t most, bool may_wait);

void batch_run(Batch *batch, const Study *study);

// Of what it has allocated itself, which is not the buffer.
void batch_free(Batch *batch);

#endif
