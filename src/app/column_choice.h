// The columns that a request asks for, and whether its kind of run has them.
#ifndef APP_COLUMN_CHOICE_H
#define APP_COLUMN_CHOICE_H

#include "input/options/request.h"
#include "output/column.h"

// `list` is as typed, or NULL for the default columns.
bool choose_columns(const Request *request, const char *list, Columns *columns, Problem *problem);

#endif
