// --shots: a table with a shot in each row, read as a stream.
#ifndef INPUT_SHOTS_SHOTS_FILE_H
#define INPUT_SHOTS_SHOTS_FILE_H

#include "input/shots/header.h"

// For the point and the comma: whether a number has had it, and the first line where it is in doubt.
typedef struct {
    bool used[2];
    size_t doubtful[2];
} DecimalMarks;

typedef struct {
    HeadedFile file;
    DecimalMarks marks;
} ShotsReader;

typedef struct {
    Variation values;
    const char *label; // NULL for none; valid until the next row is read
    size_t line_number;
    bool failed; // it is an `error` row of an earlier run
} ShotRow;

// Reads up to the header. Close it whether or not this succeeds; the file stays the caller's.
bool shots_open(ShotsReader *shots, FILE *file, const char *name, Names passed_over, bool warns,
                Problem *problem);
void shots_close(ShotsReader *shots);

// False if reading a row would surely have to wait for a writer.
bool shots_are_ready(ShotsReader *shots);

// A row that is empty has no line number.
ReadResult shots_read(ShotsReader *shots, ShotRow *row, Problem *problem);

#endif
