// --shots: a table with a shot in each row, read as a stream.
#ifndef INPUT_SHOTS_SHOTS_FILE_H
#define INPUT_SHOTS_SHOTS_FILE_H

#include "input/shots/csv.h"
#include "input/shots/launch.h"

// What a column holds: a Parameter, or one of these.
enum { HEADING_LABEL = PARAMETERS, HEADING_EVENT, HEADING_PASSED_OVER, HEADING_NONE, HEADING_UNKNOWN };

typedef struct {
    const char *const *names;
    size_t count;
} Names;

typedef struct {
    Text text;
    Names passed_over;
    Cells cells;
    char divider[2]; // empty until it is known
    ARRAY(int) headings;
    unsigned parameters; // a bit for each that has a column
    bool may_be_title;
    // For the point and the comma: whether a number has had it, and the first line where it is in doubt.
    bool used[2];
    size_t doubtful[2];
} Shots;

typedef struct {
    Variation values;
    const char *label; // NULL for none; valid until the next row is read
    size_t line_number;
    bool failed; // it is an `error` row of an earlier run
} ShotRow;

// Reads up to the header. Close it whether or not this succeeds; the file stays the caller's.
bool shots_open(Shots *shots, FILE *file, const char *name, Names passed_over, Problem *problem);
void shots_close(Shots *shots);

// A row that is empty has no line number.
ReadResult shots_read(Shots *shots, ShotRow *row, Problem *problem);

// For shots.c: fills in the divider and the headings.
bool shots_find_header(Shots *shots, Problem *problem);

// For shots.c: a title may be a lone name, such as "Speed". Then the row below it is the header.
bool shots_retake_header(Shots *shots, Problem *problem, bool *taken);

// Puts the place of a cell in the current row before the problem, and is false.
bool shots_locate(const Shots *shots, size_t column, Problem *problem);

#endif
