// The columns of the table, and their values in a row.
#ifndef OUTPUT_COLUMN_H
#define OUTPUT_COLUMN_H

#include "base/array.h"
#include "base/problem.h"
#include "sim/row.h"

// Each vector's three components are in a row.
typedef enum {
    COLUMN_T,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_VX,
    COLUMN_VY,
    COLUMN_VZ,
    COLUMN_EVENT,
    COLUMN_SURFACE,
    COLUMN_NX,
    COLUMN_NY,
    COLUMN_NZ,
    COLUMN_PX,
    COLUMN_PY,
    COLUMN_PZ,
    COLUMN_INCIDENCE,
    COLUMN_IMPACT,
    COLUMN_FACE,
    COLUMN_WX,
    COLUMN_WY,
    COLUMN_WZ,
    COLUMN_SPEED,
    COLUMN_ENERGY,
    COLUMN_DISTANCE,
    COLUMN_BOUNCES,
    COLUMN_KINDS
} Column;

typedef ARRAY(Column) Columns;

typedef enum { CELL_EMPTY, CELL_NUMBER, CELL_COUNT, CELL_WORD, CELL_SURFACES } CellKind;

typedef struct {
    CellKind kind;
    union {
        double number;
        uint64_t count; // never rounded to the precision
        const char *word;
        const SurfaceSet *surfaces;
    };
} Cell;

extern const char *const column_names[COLUMN_KINDS];
extern const char *const event_names[EVENT_KINDS];

// Names divided by commas or blanks.
bool columns_parse(const char *list, Columns *columns, Problem *problem);

bool columns_include(const Columns *columns, Column column);

Cell column_cell(Column column, const Row *row);

#endif
