// The columns of the table, and their values in a row.
#ifndef OUTPUT_COLUMN_H
#define OUTPUT_COLUMN_H

#include "base/array.h"
#include "base/problem.h"
#include "observe/birkhoff.h"
#include "scene/parameter.h"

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
    COLUMN_ARCLENGTH,
    COLUMN_SINE,
    COLUMN_FACE,
    COLUMN_PART,
    COLUMN_WX,
    COLUMN_WY,
    COLUMN_WZ,
    COLUMN_SPEED,
    COLUMN_ENERGY,
    COLUMN_DISTANCE,
    COLUMN_FORCE,
    COLUMN_LYAPUNOV,
    COLUMN_UNCERTAINTY,
    COLUMN_MASS,
    COLUMN_RADIUS,
    COLUMN_BOUNCES,
    COLUMN_BALL,
    COLUMN_SHOT,
    COLUMN_ANGLE, // these four belong to --aim
    COLUMN_HEADING,
    COLUMN_PATH,
    COLUMN_MISS,
    COLUMN_SWEEP, // the first of one for each Parameter
    COLUMN_KINDS = COLUMN_SWEEP + PARAMETERS
} Column;

typedef ARRAY(Column) Columns;

typedef enum {
    CELL_EMPTY,
    CELL_NUMBER,
    CELL_COUNT,
    CELL_SURFACES,
    CELL_LABEL,
    CELL_PART,
    CELL_BALL
} CellKind;

typedef struct {
    CellKind kind;
    union {
        real number;
        uint64_t count; // never rounded to the precision
        const char *label;
        uint32_t ball;
        struct {
            const SurfaceSet *sets;
            uint64_t count; // of a path, one for each bounce
        } surfaces;
        struct {
            uint32_t surface, face; // the scene has its name, if any
        } part;
    };
} Cell;

// Which shot a row belongs to.
typedef struct {
    uint64_t number;   // from 1
    const char *label; // or NULL
    const Variation *swept;
    const SurfaceSet *path;    // of an aimed shot: what it hits at each of the row's bounces
    real miss, angle, heading; // of an aimed shot
    const Boundary *boundary;  // of its scene, if a column needs that
} ShotTag;

extern const char *const column_names[COLUMN_KINDS];
extern const char *const event_names[EVENT_KINDS];

// Names divided by commas or blanks. `swept` has a bit for each Parameter that a sweep varies.
bool columns_parse(const char *list, unsigned swept, Columns *columns, Problem *problem);

bool columns_include(const Column *columns, size_t count, Column column);

// Those that are among so many columns.
Estimates columns_estimates(const Column *columns, size_t count);

// Where in a Row the column's number stands; 0 if it is not simply one of them.
size_t column_offset(Column column);

static inline real row_number(const Row *row, size_t offset) {
    return *(const real *)((const char *)row + offset);
}

// Of a column that has no offset and is not the event; in an error row, of one with an offset too.
Cell column_cell(Column column, const Row *row, const ShotTag *tag);

#endif
