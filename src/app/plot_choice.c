#include "app/plot_choice.h"

#include "app/column_choice.h"

#include <stdlib.h>

static bool is_text(Column column) {
    return column == COLUMN_EVENT || column == COLUMN_SURFACE || column == COLUMN_PART ||
           column == COLUMN_BALL || column == COLUMN_PATH;
}

static bool check_plotted(const Columns *columns, Problem *problem) {
    if (columns->count != 2)
        return REFUSE(problem, "it takes two columns, not %zu; write X,Y, such as t,y", columns->count);
    for (size_t i = 0; i < columns->count; i++)
        if (is_text(columns->items[i]))
            return REFUSE(problem, "the column %s is text; only numbers can be plotted",
                          column_names[columns->items[i]]);
    return true;
}

// An aimed shot has one row.
bool choose_plot(const Request *request, bool drawn, Plot *plot, Problem *problem) {
    if (!drawn)
        return REFUSE(
            problem,
            "a plot is a picture, and %s is a table; use --format gnuplot or svg, or --columns for a table",
            request->format);
    Columns columns = {0};
    const bool ok =
        choose_columns(request, request->plot, &columns, problem) && check_plotted(&columns, problem);
    if (ok)
        *plot = (Plot){
            {columns.items[0], columns.items[1]}, request->aims ? ROWS_LAST : request->rows, request->apex};
    free(columns.items);
    return ok;
}
