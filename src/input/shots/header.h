// The header of a table of shots: where it is, and what each column holds.
#ifndef INPUT_SHOTS_HEADER_H
#define INPUT_SHOTS_HEADER_H

#include "input/shots/csv.h"
#include "input/shots/launch.h"

#include <limits.h>

// A column's role: a Parameter, or one of these.
enum { ROLE_LABEL = PARAMETERS, ROLE_EVENT, ROLE_PASSED_OVER, ROLE_NONE, ROLE_UNKNOWN };

_Static_assert(ROLE_UNKNOWN < sizeof(unsigned) * CHAR_BIT, "a set of roles needs a wider type");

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
    ARRAY(int) roles;
    unsigned parameters; // a bit for each that has a column
    bool may_be_title;
} HeadedFile;

static inline int header_role(const HeadedFile *file, size_t column) {
    return column < file->roles.count ? file->roles.items[column] : ROLE_NONE;
}

// Puts the place of a cell in the current row before the problem, and is false.
bool header_locate(const HeadedFile *file, size_t column, Problem *problem);

// As a spreadsheet labels a row that sums up the others: "Total", "Grand total", "Mean (n = 5)".
bool wording_is_summary(const char *label);

// Finds the header, and from it the divider, the comment mark and the roles of the columns.
bool header_find(HeadedFile *file, Problem *problem);

// A title may be a lone name, such as "Speed". Then the header is the current row, or below it.
bool header_retake(HeadedFile *file, Problem *problem, bool *taken);

// The search may have read past the header. This gives those rows first.
ReadResult header_read_row(HeadedFile *file, Problem *problem);

#endif
