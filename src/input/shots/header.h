// The header of a table of shots: where it is, and what each column holds.
#ifndef INPUT_SHOTS_HEADER_H
#define INPUT_SHOTS_HEADER_H

#include "input/shots/csv.h"
#include "input/shots/launch.h"

#include <limits.h>

// A column's role: a Parameter, or one of these. An unused one is like an unknown one, but for the
// warning.
enum { ROLE_LABEL = PARAMETERS, ROLE_EVENT, ROLE_PASSED_OVER, ROLE_NONE, ROLE_UNUSED, ROLE_UNKNOWN };

_Static_assert(ROLE_UNKNOWN < sizeof(unsigned) * CHAR_BIT, "a set of roles needs a wider type");

// A bit for each name that release 0.1.0 passed over as unknown. A table that it read must still be read, and
// may use such a name for anything: a title, a note, a value with a unit. So these names find the header only
// where no other does, and beside an older name a fault under them is a warning.
#define ROLES_NEWER ((1U << PARAMETERS) - (1U << PARAMETER_HEADING))

static inline bool role_is_newer(int role) {
    return ROLES_NEWER >> role & 1;
}

// The table reads as if it did not have such a column.
static inline bool role_is_ignored(int role) {
    return role > ROLE_NONE;
}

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
    bool lenient;        // it has an older name, so a fault under a newer one is a warning
    bool may_be_title;
} HeadedFile;

static inline int header_role(const HeadedFile *file, size_t column) {
    return column < file->roles.count ? file->roles.items[column] : ROLE_NONE;
}

// Puts the place of a cell in the current row before the problem, and is false.
bool header_locate(const HeadedFile *file, size_t column, Problem *problem);

// The same, but true if the table is lenient about that column. The problem is then a warning that ends with
// the outcome, unless that is NULL.
bool header_forgive(const HeadedFile *file, size_t column, const char *outcome, Problem *problem);

// As a spreadsheet labels a row that sums up the others: "Total", "Grand total", "Mean (n = 5)".
bool wording_is_summary(const char *label);

// Finds the header, and from it the divider, the comment mark and the roles of the columns.
bool header_find(HeadedFile *file, Problem *problem);

// A title may be a lone name, such as "Speed". Then the header is the current row, or below it.
bool header_retake(HeadedFile *file, Problem *problem, bool *taken);

// The search may have read past the header. This gives those rows first.
ReadResult header_read_row(HeadedFile *file, Problem *problem);

#endif
