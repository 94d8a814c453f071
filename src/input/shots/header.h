// The header of a table of shots: what each column holds.
#ifndef INPUT_SHOTS_HEADER_H
#define INPUT_SHOTS_HEADER_H

#include "input/shots/csv.h"
#include "input/shots/launch.h"

// What a column holds: a Parameter, or one of these.
enum { HEADING_LABEL = PARAMETERS, HEADING_EVENT, HEADING_PASSED_OVER, HEADING_NONE, HEADING_UNKNOWN };

typedef struct {
    const char *const *names;
    size_t count;
} Names;

// A file that is being read, and what its header says.
typedef struct {
    Text text;
    CsvRow row;         // the last that was read
    ARRAY(CsvRow) held; // read in the search for the header
    size_t next_held;   // those from here on are still to be read as shots
    Names passed_over;
    char divider[2];      // empty until it is known
    char comment_mark[2]; // empty unless the header is a comment
    ARRAY(int) headings;
    unsigned parameters; // a bit for each that has a column
    bool may_be_title;
} HeadedFile;

// What a cell of this row would head.
int heading_of(const HeadedFile *file, const CsvRow *row, size_t column);

// Takes the cells of the current row as the names, and warns of those that are unknown.
bool header_take(HeadedFile *file, Problem *problem);

static inline int header_heading(const HeadedFile *file, size_t column) {
    return column < file->headings.count ? file->headings.items[column] : HEADING_NONE;
}

// Puts the place of a cell in the current row before the problem, and is false.
bool header_locate(const HeadedFile *file, size_t column, Problem *problem);

#endif
