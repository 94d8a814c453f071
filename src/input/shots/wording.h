// What the words in a table suggest that its author meant.
#ifndef INPUT_SHOTS_WORDING_H
#define INPUT_SHOTS_WORDING_H

#include "input/text/scan.h"

// One slip away from the known name, or two from a long one; or short for it. A suggestion may be bolder,
// but this decides between an error and a warning: Range is two slips from angle.
bool wording_misspells(Slice name, const char *known);

// The known name with a unit or another word, as in "speed (m/s)", "x0" and "LaunchAngle".
bool wording_qualifies(Slice name, const char *known);

// As a spreadsheet labels a row that sums up the others: "Total", "Grand total", "Mean (n = 5)".
bool wording_is_summary(const char *label);

#endif
