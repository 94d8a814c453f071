#include "output/column.h"

#include "base/suggest.h"
#include "geom/angle.h"

#include <string.h>
#include <strings.h>

const char *const column_names[COLUMN_KINDS] = {"t",     "x",         "y",        "z",      "vx", "vy", "vz",
                                                "event", "surface",   "nx",       "ny",     "nz", "px", "py",
                                                "pz",    "incidence", "impact",   "face",   "wx", "wy", "wz",
                                                "speed", "energy",    "distance", "bounces"};

const char *const event_names[EVENT_KINDS] = {
    [EVENT_START] = "start",   [EVENT_SAMPLE] = "sample", [EVENT_BOUNCE] = "bounce", [EVENT_SLIDE] = "slide",
    [EVENT_ROLL] = "roll",     [EVENT_LEAVE] = "leave",   [EVENT_CROSS] = "cross",   [EVENT_APEX] = "apex",
    [EVENT_REST] = "rest",     [EVENT_STOP] = "stop",     [EVENT_EXIT] = "exit",     [EVENT_END] = "end",
    [EVENT_ESCAPE] = "escape",
};

static bool add_column(const char *name, size_t length, Columns *columns, Problem *problem) {
    Suggestion suggestion = suggestion_for(name, length);
    for (Column column = 0; column < COLUMN_KINDS; column++) {
        if (strlen(column_names[column]) == length && strncasecmp(name, column_names[column], length) == 0)
            return ARRAY_PUSH(*columns, column) || OUT_OF_MEMORY(problem);
        suggestion_consider(&suggestion, column_names[column]);
    }
    if (suggestion.best)
        return REFUSE(problem, "unknown column '%.*s'; did you mean '%s'?", (int)length, name,
                      suggestion.best);
    return REFUSE(problem, "unknown column '%.*s'; 'bounce --help' lists them", (int)length, name);
}

bool columns_parse(const char *list, Columns *columns, Problem *problem) {
    for (size_t length; *(list += strspn(list, ", ")); list += length)
        if (!add_column(list, length = strcspn(list, ", "), columns, problem))
            return false;
    return columns->count > 0 || REFUSE(problem, "the list is empty; write one like t,x,y");
}

bool columns_include(const Columns *columns, Column column) {
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i] == column)
            return true;
    return false;
}

static Cell number(double value) {
    return (Cell){CELL_NUMBER, .number = value};
}

static Cell meeting_cell(Column column, const Meeting *meeting) {
    if (column <= COLUMN_NZ)
        return number(vec3_get(meeting->normal, (int)(column - COLUMN_NX)));
    if (column <= COLUMN_PZ)
        return number(vec3_get(meeting->point, (int)(column - COLUMN_PX)));
    if (column == COLUMN_FACE)
        return (Cell){meeting->face > 0 ? CELL_COUNT : CELL_EMPTY, .count = meeting->face};
    if (!meeting->on_arrival)
        return (Cell){.kind = CELL_EMPTY};
    if (column == COLUMN_IMPACT)
        return number(fabs(vec3_dot(meeting->normal, meeting->arrival)));
    const double angle = angle_between(vec3_scale(meeting->normal, -1), meeting->arrival);
    return number(smaller(angle, 180 - angle));
}

Cell column_cell(Column column, const Row *row) {
    switch (column) {
    case COLUMN_T:
        return number(row->time);
    case COLUMN_X:
    case COLUMN_Y:
    case COLUMN_Z:
        return number(vec3_get(row->position, (int)(column - COLUMN_X)));
    case COLUMN_VX:
    case COLUMN_VY:
    case COLUMN_VZ:
        return number(vec3_get(row->velocity, (int)(column - COLUMN_VX)));
    case COLUMN_WX:
    case COLUMN_WY:
    case COLUMN_WZ:
        return number(vec3_get(row->spin, (int)(column - COLUMN_WX)));
    case COLUMN_EVENT:
        return (Cell){CELL_WORD, .word = event_names[row->event]};
    case COLUMN_SURFACE:
        return (Cell){row->surfaces ? CELL_SURFACES : CELL_EMPTY, .surfaces = row->surfaces};
    case COLUMN_SPEED:
        return number(vec3_length(row->velocity));
    case COLUMN_ENERGY:
        return number(row->energy);
    case COLUMN_DISTANCE:
        return number(row->distance);
    case COLUMN_BOUNCES:
        return (Cell){CELL_COUNT, .count = row->bounces};
    default:
        return row->meeting ? meeting_cell(column, row->meeting) : (Cell){.kind = CELL_EMPTY};
    }
}
