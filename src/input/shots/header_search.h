// Finds the header of a table of shots among titles and comments. It is the first row in which every name is
// known. If the numbers begin before there is one, it is the row above them with the most known names.
#ifndef INPUT_SHOTS_HEADER_SEARCH_H
#define INPUT_SHOTS_HEADER_SEARCH_H

#include "input/shots/header.h"

// Fills in the fields from the divider on.
bool header_find(HeadedFile *file, Problem *problem);

// A title may be a lone name, such as "Speed". Then the header is the current row, or below it.
bool header_retake(HeadedFile *file, Problem *problem, bool *taken);

// The search may have read past the header. This gives those rows first.
ReadResult header_read_row(HeadedFile *file, Problem *problem);

#endif
