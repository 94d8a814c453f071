// The header of a table of shots: the first row in which every name is known. What stands above it is a
// title, unless it turns out to have been meant as the header itself.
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
    CsvRow row; // the last that was read
    Names passed_over;
    char divider[2]; // empty until it is known
    ARRAY(int) headings;
    unsigned parameters; // a bit for each that has a column
    bool may_be_title;
} HeadedFile;

// Reads up to the header, and fills in the fields from the divider on.
bool header_find(HeadedFile *file, Problem *problem);

// A title may be a lone name, such as "Speed". Then the row below it is the header.
bool header_retake(HeadedFile *file, Problem *problem, bool *taken);

static inline int header_heading(const HeadedFile *file, size_t column) {
    return column < file->headings.count ? file->headings.items[column] : HEADING_NONE;
}

// Puts the place of a cell in the current row before the problem, and is false.
bool header_locate(const HeadedFile *file, size_t column, Problem *problem);

#endif
