#include "output/column.h"

#include "base/words.h"
#include "math/vec3.h"

#include <ctype.h>
#include <stddef.h>

#define AS_NAME(constant, name, value) name,
const char *const column_names[COLUMN_KINDS] = {EACH_COLUMN(AS_NAME, AS_NAME)
                                                    EACH_PARAMETER_NAME(AS_SWEEP_COLUMN)};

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

size_t column_offset(Column column) {
#define AS_OFFSET(constant, name, field) offsetof(Row, field),
#define AS_ZERO(constant, name, cell) 0,
    static const size_t offsets[COLUMN_KINDS] = {EACH_COLUMN(AS_OFFSET, AS_ZERO)};
    return offsets[column];
}

#define EMPTY ((Cell){.kind = CELL_EMPTY})

static Cell number(real value) {
    return (Cell){CELL_NUMBER, .number = value};
}

static Cell number_if_any(real value) {
    return isnan(value) ? EMPTY : number(value);
}

static Cell count(uint64_t value) {
    return (Cell){CELL_COUNT, .count = value};
}

static Cell label(const char *text) {
    return (Cell){CELL_LABEL, .label = text};
}

static Cell names(bool any) {
    return (Cell){.kind = any ? CELL_NAMES : CELL_EMPTY};
}

static bool is_hit(const ContactPoint *contact) {
    return contact && contact->has_incoming;
}

// In degrees from the normal, on either side of the surface.
static real incidence(const ContactPoint *contact) {
    const real angle = angle_between(vec3_scale(contact->normal, -1), contact->incoming);
    return smaller(angle, 180 - angle);
}

#define AS_FIELD(constant, name, field) AS_CELL(constant, name, number(row->field))
#define AS_CELL(constant, name, cell)                                                                        \
    case COLUMN_##constant:                                                                                  \
        return cell;

// An error row has no state of a ball. JSON has no number for infinity, so a swept one is a word.
Cell column_cell(Column column, const Row *row, const ShotTag *tag) {
    if (row->event == EVENT_ERROR && column < COLUMN_SWEEP && column != COLUMN_EVENT &&
        column != COLUMN_SURFACE && column != COLUMN_SHOT)
        return EMPTY;
    const ContactPoint *contact = row->contact;
    switch (column) {
        EACH_COLUMN(AS_FIELD, AS_CELL)
    default:
        break;
    }
    const real swept = tag->swept->value[column - COLUMN_SWEEP];
    return isinf(swept) ? label("inf") : number(swept);
}
