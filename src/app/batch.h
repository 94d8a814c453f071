// Some shots in a row, which one thread runs.
#ifndef APP_BATCH_H
#define APP_BATCH_H

#include "app/app.h"
#include "app/source.h"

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

void batch_run(Batch *batch, const App *app);

// Of what it has allocated itself, which is not the buffer.
void batch_free(Batch *batch);

#endif
