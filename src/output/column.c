#include "output/column.h"

#include "base/suggest.h"
#include "math/angle.h"

#include <ctype.h>
#include <string.h>

#define AS_SWEEP(constant, name, range, place) "sweep_" #name,

// clang-format off
const char *const column_names[COLUMN_KINDS] = {
    "t", "x", "y", "z", "vx", "vy", "vz", "event", "surface",
    "nx", "ny", "nz", "px", "py", "pz", "incidence", "impact", "arclength", "sine", "face", "part",
    "wx", "wy", "wz", "speed", "energy", "distance", "force", "lyapunov", "uncertainty",
    "mass", "radius", "bounces", "ball", "shot",
    "angle", "heading", "path", "miss",
    EACH_PARAMETER(AS_SWEEP)
};
// clang-format on

const char *const event_names[EVENT_KINDS] = {
    [EVENT_START] = "start", [EVENT_SAMPLE] = "sample", [EVENT_BOUNCE] = "bounce", [EVENT_SLIDE] = "slide",
    [EVENT_ROLL] = "roll",   [EVENT_LEAVE] = "leave",   [EVENT_CROSS] = "cross",   [EVENT_APEX] = "apex",
    [EVENT_REST] = "rest",   [EVENT_STOP] = "stop",     [EVENT_CRUSH] = "crush",   [EVENT_EXIT] = "exit",
    [EVENT_END] = "end",     [EVENT_ESCAPE] = "escape", [EVENT_ERROR] = "error",
};

// In a tie the first wins, so a swept angle comes before the angle of --aim.
static const char *likely_column(const char *name, size_t length, unsigned swept) {
    Suggestion suggestion = suggestion_for(name, length);
    for (Column column = 0; column < COLUMN_ANGLE; column++)
        suggestion_consider(&suggestion, column_names[column]);
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (swept >> parameter & 1)
            suggestion_consider_alias(&suggestion, parameter_names[parameter],
                                      column_names[COLUMN_SWEEP + (unsigned)parameter]);
    for (Column column = COLUMN_ANGLE; column < COLUMN_KINDS; column++)
        suggestion_consider(&suggestion, column_names[column]);
    return suggestion.best;
}

// In any letter case, and with a dash for _.
static bool is_named(const char *name, size_t length, const char *known) {
    for (size_t i = 0; i < length; i++)
        if ((name[i] == '-' ? '_' : tolower((unsigned char)name[i])) != known[i])
            return false;
    return known[length] == '\0';
}

static bool add_column(const char *name, size_t length, unsigned swept, Columns *columns, Problem *problem) {
    for (Column column = 0; column < COLUMN_KINDS; column++)
        if (is_named(name, length, column_names[column])) {
            ARRAY_PUSH(*columns, column);
            return true;
        }
    const char *likely = likely_column(name, length, swept);
    if (likely)
        return REFUSE(problem, "unknown column '%.*s'; did you mean '%s'?", (int)length, name, likely);
    return REFUSE(problem, "unknown column '%.*s'; 'bounce --help' lists them", (int)length, name);
}

bool columns_parse(const char *list, unsigned swept, Columns *columns, Problem *problem) {
    for (size_t length; *(list += strspn(list, ", ")); list += length)
        if (!add_column(list, length = strcspn(list, ", "), swept, columns, problem))
            return false;
    return columns->count > 0 || REFUSE(problem, "the list is empty; write one like t,x,y");
}

bool columns_include(const Column *columns, size_t count, Column column) {
    for (size_t i = 0; i < count; i++)
        if (columns[i] == column)
            return true;
    return false;
}

Estimates columns_estimates(const Column *columns, size_t count) {
    return (Estimates){.force = columns_include(columns, count, COLUMN_FORCE),
                       .lyapunov = columns_include(columns, count, COLUMN_LYAPUNOV),
                       .uncertainty = columns_include(columns, count, COLUMN_UNCERTAINTY)};
}

static Cell number(real value) {
    return (Cell){CELL_NUMBER, .number = value};
}

// JSON has no number for infinity, so it is a word.
static Cell swept_value(real value) {
    return isinf(value) ? (Cell){CELL_LABEL, .label = "inf"} : number(value);
}

static Cell surfaces(const SurfaceSet *sets, uint64_t count) {
    return (Cell){count > 0 ? CELL_SURFACES : CELL_EMPTY, .surfaces = {sets, count}};
}

static Cell contact_cell(Column column, const ContactPoint *contact) {
    if (column <= COLUMN_NZ)
        return number(vec3_get(contact->normal, (int)(column - COLUMN_NX)));
    if (column <= COLUMN_PZ)
        return number(vec3_get(contact->point, (int)(column - COLUMN_PX)));
    if (column == COLUMN_FACE)
        return (Cell){contact->face > 0 ? CELL_COUNT : CELL_EMPTY, .count = contact->face};
    if (column == COLUMN_PART)
        return (Cell){contact->face > 0 ? CELL_PART : CELL_EMPTY, .part = {contact->surface, contact->face}};
    if (!contact->has_incoming)
        return (Cell){.kind = CELL_EMPTY};
    if (column == COLUMN_IMPACT)
        return number(contact_point_impact_speed(contact));
    const real angle = angle_between(vec3_scale(contact->normal, -1), contact->incoming);
    return number(smaller(angle, 180 - angle));
}

static Cell birkhoff_cell(Column column, Birkhoff birkhoff) {
    const real value = column == COLUMN_ARCLENGTH ? birkhoff.arclength : birkhoff.sine;
    return isnan(value) ? (Cell){.kind = CELL_EMPTY} : number(value);
}

size_t column_offset(Column column) {
    static const size_t offsets[COLUMN_KINDS] = {[COLUMN_T] = offsetof(Row, time),
                                                 [COLUMN_X] = offsetof(Row, position.x),
                                                 [COLUMN_Y] = offsetof(Row, position.y),
                                                 [COLUMN_Z] = offsetof(Row, position.z),
                                                 [COLUMN_VX] = offsetof(Row, velocity.x),
                                                 [COLUMN_VY] = offsetof(Row, velocity.y),
                                                 [COLUMN_VZ] = offsetof(Row, velocity.z),
                                                 [COLUMN_WX] = offsetof(Row, spin.x),
                                                 [COLUMN_WY] = offsetof(Row, spin.y),
                                                 [COLUMN_WZ] = offsetof(Row, spin.z),
                                                 [COLUMN_ENERGY] = offsetof(Row, energy),
                                                 [COLUMN_DISTANCE] = offsetof(Row, distance),
                                                 [COLUMN_FORCE] = offsetof(Row, force),
                                                 [COLUMN_LYAPUNOV] = offsetof(Row, lyapunov),
                                                 [COLUMN_UNCERTAINTY] = offsetof(Row, uncertainty)};
    return offsets[column];
}

Cell column_cell(Column column, const Row *row, const ShotTag *tag) {
    if (column == COLUMN_SURFACE)
        return surfaces(row->surfaces, row->surfaces != NULL);
    if (column == COLUMN_SHOT)
        return tag->label ? (Cell){CELL_LABEL, .label = tag->label}
                          : (Cell){CELL_COUNT, .count = tag->number};
    if (column >= COLUMN_SWEEP)
        return swept_value(tag->swept->value[column - COLUMN_SWEEP]);
    if (row->event == EVENT_ERROR)
        return (Cell){.kind = CELL_EMPTY};
    if (column == COLUMN_SPEED)
        return number(vec3_length(row->velocity));
    if (column == COLUMN_BALL)
        return (Cell){CELL_BALL, .ball = row->ball};
    if (column == COLUMN_MASS)
        return number(shot_ball(row->shot, row->ball)->mass);
    if (column == COLUMN_RADIUS)
        return number(shot_ball(row->shot, row->ball)->radius);
    if (column == COLUMN_BOUNCES)
        return (Cell){CELL_COUNT, .count = row->bounces};
    if (column == COLUMN_ANGLE)
        return number(tag->angle);
    if (column == COLUMN_HEADING)
        return number(tag->heading);
    if (column == COLUMN_PATH)
        return surfaces(tag->path, row->bounces);
    if (column == COLUMN_MISS)
        return number(tag->miss);
    if (column == COLUMN_ARCLENGTH || column == COLUMN_SINE)
        return birkhoff_cell(column, birkhoff_of(tag->boundary, row));
    return row->contact ? contact_cell(column, row->contact) : (Cell){.kind = CELL_EMPTY};
}
