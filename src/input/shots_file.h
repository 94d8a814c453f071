// The table of --shots, with a shot in each row, or that of --fit. It is read as a stream.
#ifndef INPUT_SHOTS_FILE_H
#define INPUT_SHOTS_FILE_H

#include "input/csv.h"
#include "input/setting.h"

// What a table's columns may be called.
typedef struct {
    Parameters parameters; // each variable that has a column joins them
    Variables variables;
    const char *const *passed_over; // columns that get no warning, up to a NULL
    bool is_measured;               // the parameters are those of `measured_form`
} TableForm;

// Of --fit: a position, a velocity and the time, in this order. Its names may have units and other words.
enum { MEASURED_VX = 3, MEASURED_TIME = 6 };
TableForm measured_form(const char *const *passed_over);

typedef struct {
    Text text;
    TableForm form;
    CsvRow row;         // the last that was read
    ARRAY(CsvRow) held; // read in the search for the header
    size_t next_held;   // those from here on are still to be read as shots
    // What the header says.
    char divider[2];
    char comment_mark[2];    // empty unless the header is a comment
    ARRAY(unsigned) roles;   // of the columns
    ParameterSet parameters; // those that have a column
    bool has_unknown_columns;
    bool has_values; // a row has had one
    // For the decimal point and the comma: whether a number has had it, and the first line where it is in
    // doubt.
    bool mark_used[2];
    size_t mark_doubtful[2];
} ShotsReader;

typedef struct {
    Variation values;
    const char *label; // NULL for none; valid until the next row is read
    size_t line_number;
    bool failed; // it is an `error` row of an earlier run
} ShotRow;

// Reads up to the header. Close it whether or not this succeeds; the file stays the caller's.
bool shots_open(ShotsReader *shots, FILE *file, const char *name, const TableForm *form, bool warns,
                Problem *problem);
void shots_close(ShotsReader *shots);

// False if reading a row would surely have to wait for a writer.
bool shots_are_ready(ShotsReader *shots);

// A row that is empty has no line number.
ReadResult shots_read(ShotsReader *shots, ShotRow *row, Problem *problem);

#endif
