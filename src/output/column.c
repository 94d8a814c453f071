#include "output/column.h"

#include <stddef.h>
#include <stdio.h>

ColumnNames column_names_new(const Parameters *parameters) {
#define AS_NAME(constant, name, value) name,
    ColumnNames names = {{EACH_COLUMN(AS_NAME, AS_NAME)}};
    for (Parameter parameter = 0; parameter < parameters->count; parameter++) {
        const size_t size = sizeof "sweep_" + strlen(parameters->names[parameter]);
        char *name = memory_new(size, 1);
        snprintf(name, size, "sweep_%s", parameters->names[parameter]);
        names.at[COLUMN_SWEEP + parameter] = name;
    }
    return names;
}

void column_names_free(ColumnNames *names) {
    for (Column column = COLUMN_SWEEP; column < COLUMN_KINDS; column++)
        free((char *)names->at[column]);
}

const char *const event_names[EVENT_KINDS] = {
    [EVENT_START] = "start", [EVENT_SAMPLE] = "sample", [EVENT_BOUNCE] = "bounce", [EVENT_SLIDE] = "slide",
    [EVENT_ROLL] = "roll",   [EVENT_LEAVE] = "leave",   [EVENT_CROSS] = "cross",   [EVENT_APEX] = "apex",
    [EVENT_REST] = "rest",   [EVENT_STOP] = "stop",     [EVENT_CRUSH] = "crush",   [EVENT_EXIT] = "exit",
    [EVENT_END] = "end",     [EVENT_ESCAPE] = "escape", [EVENT_ERROR] = "error",
};

bool column_is_text(Column column) {
    return column == COLUMN_EVENT || column == COLUMN_SURFACE || column == COLUMN_PART ||
           column == COLUMN_BALL || column == COLUMN_PATH;
}

bool columns_include(const Column *columns, size_t count, Column column) {
    for (size_t i = 0; i < count; i++)
        if (columns[i] == column)
            return true;
    return false;
}

Sink columns_sink(const Column *columns, size_t count, RowChoice rows, bool apex) {
    return (Sink){rows, apex, columns_include(columns, count, COLUMN_DISTANCE),
                  .estimates = {.force = columns_include(columns, count, COLUMN_FORCE),
                                .lyapunov = columns_include(columns, count, COLUMN_LYAPUNOV),
                                .uncertainty = columns_include(columns, count, COLUMN_UNCERTAINTY)}};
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
