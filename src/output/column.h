// The columns of the table, and their values in a row.
#ifndef OUTPUT_COLUMN_H
#define OUTPUT_COLUMN_H

#include "base/memory.h"
#include "observe/birkhoff.h"
#include "scene/parameter.h"

// The columns, each with its constant and its name. A STORED one is a number in the Row. A DERIVED one is a
// Cell that column.c finds from the row, its contact and its tag. Each vector's three components are in a
// row, and the last four belong to --aim.
// clang-format off
#define EACH_COLUMN(STORED, DERIVED) \
    STORED(T,           "t",           time) \
    STORED(X,           "x",           position.x) \
    STORED(Y,           "y",           position.y) \
    STORED(Z,           "z",           position.z) \
    STORED(VX,          "vx",          velocity.x) \
    STORED(VY,          "vy",          velocity.y) \
    STORED(VZ,          "vz",          velocity.z) \
    DERIVED(EVENT,      "event",       label(event_names[row->event])) \
    DERIVED(SURFACE,    "surface",     names(row->surfaces)) \
    DERIVED(NX,         "nx",          contact ? number(contact->normal.x) : EMPTY) \
    DERIVED(NY,         "ny",          contact ? number(contact->normal.y) : EMPTY) \
    DERIVED(NZ,         "nz",          contact ? number(contact->normal.z) : EMPTY) \
    DERIVED(PX,         "px",          contact ? number(contact->point.x) : EMPTY) \
    DERIVED(PY,         "py",          contact ? number(contact->point.y) : EMPTY) \
    DERIVED(PZ,         "pz",          contact ? number(contact->point.z) : EMPTY) \
    DERIVED(INCIDENCE,  "incidence",   is_hit(contact) ? number(incidence(contact)) : EMPTY) \
    DERIVED(IMPACT,     "impact",      is_hit(contact) ? number(contact_point_impact_speed(contact)) : EMPTY) \
    DERIVED(ARCLENGTH,  "arclength",   number_if_any(birkhoff_of(tag->boundary, row).arclength)) \
    DERIVED(SINE,       "sine",        number_if_any(birkhoff_of(tag->boundary, row).sine)) \
    DERIVED(FACE,       "face",        contact && contact->face > 0 ? count(contact->face) : EMPTY) \
    DERIVED(PART,       "part",        names(contact && contact->face > 0)) \
    STORED(WX,          "wx",          spin.x) \
    STORED(WY,          "wy",          spin.y) \
    STORED(WZ,          "wz",          spin.z) \
    DERIVED(SPEED,      "speed",       number(vec3_length(row->velocity))) \
    STORED(ENERGY,      "energy",      energy) \
    STORED(DISTANCE,    "distance",    distance) \
    STORED(FORCE,       "force",       force) \
    STORED(LYAPUNOV,    "lyapunov",    lyapunov) \
    STORED(UNCERTAINTY, "uncertainty", uncertainty) \
    DERIVED(MASS,       "mass",        number(shot_ball(row->shot, row->ball)->mass)) \
    DERIVED(RADIUS,     "radius",      number(shot_ball(row->shot, row->ball)->radius)) \
    DERIVED(BOUNCES,    "bounces",     count(row->bounces)) \
    DERIVED(BALL,       "ball",        names(true)) \
    DERIVED(SHOT,       "shot",        tag->label ? label(tag->label) : count(tag->number)) \
    DERIVED(ANGLE,      "angle",       number(tag->angle)) \
    DERIVED(HEADING,    "heading",     number(tag->heading)) \
    DERIVED(PATH,       "path",        names(row->bounces > 0)) \
    DERIVED(MISS,       "miss",        number(tag->miss))
// clang-format on

// COLUMN_SWEEP is the first of one for each Parameter.
#define AS_COLUMN(constant, ...) COLUMN_##constant,
typedef enum {
    EACH_COLUMN(AS_COLUMN, AS_COLUMN) COLUMN_SWEEP,
    COLUMN_KINDS = COLUMN_SWEEP + PARAMETERS_MAX
} Column;

typedef ARRAY(Column) Columns;

// CELL_NAMES is of surfaces, a part or a ball, whose names the table looks up in the scene.
typedef enum { CELL_EMPTY, CELL_NUMBER, CELL_COUNT, CELL_LABEL, CELL_NAMES } CellKind;

typedef struct {
    CellKind kind;
    union {
        real number;
        uint64_t count; // never rounded to the precision
        const char *label;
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

// The name of each column, up to a NULL.
typedef struct {
    const char *at[COLUMN_KINDS + 1];
} ColumnNames;

ColumnNames column_names_new(const Parameters *parameters);
void column_names_free(ColumnNames *names);

extern const char *const event_names[EVENT_KINDS];

bool column_is_text(Column column);

bool columns_include(const Column *columns, size_t count, Column column);

// One that asks a run for all that these columns need. It has no functions yet.
Sink columns_sink(const Column *columns, size_t count, RowChoice rows, bool apex);

// Where in a Row a stored column's number stands, which is quicker than its Cell; 0 for a derived one.
size_t column_offset(Column column);

static inline real row_number(const Row *row, size_t offset) {
    return *(const real *)((const char *)row + offset);
}

Cell column_cell(Column column, const Row *row, const ShotTag *tag);

#endif
