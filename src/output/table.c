#include "output/table.h"

#include "output/decimal.h"

#include <string.h>
#include <strings.h>

static const TableFormat formats[] = {
    {"csv", ",", "", "\"\"", false, label_write_csv},
    // gnuplot and the shell's read would run two tabs together.
    {"tsv", "\t", "NaN", "NaN", false, label_write_tsv},
    {"jsonl", ",", "null", "null", true, label_write_json},
};

static Snippet snippet_of(const char *first, const char *second, const char *third) {
    Snippet snippet = {0};
    snippet.length = (uint8_t)snprintf(snippet.text, sizeof snippet.text, "%s%s%s", first, second, third);
    return snippet;
}

static TableColumn field_of(const TableFormat *format, Column column, bool first) {
    return (TableColumn){column, column_offset(column),
                         format->json ? snippet_of(first ? "{\"" : ",\"", column_names[column], "\":")
                                      : snippet_of(first ? "" : format->divider, "", "")};
}

static const char *quote_of(const Table *table) {
    return table->format->json ? "\"" : "";
}

bool table_choose(Table *table, const char *format, const Columns *columns, Problem *problem) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(format, formats[i].name) == 0)
            table->format = &formats[i];
    if (!table->format)
        return REFUSE(problem, "--format: unknown format '%.60s'; use csv, tsv, jsonl, gnuplot or svg",
                      format);
    for (EventKind event = 0; event < EVENT_KINDS; event++)
        table->events[event] = snippet_of(quote_of(table), event_names[event], quote_of(table));
    table->empty =
        snippet_of(columns->count == 1 ? table->format->empty_alone : table->format->empty, "", "");
    table->row_end = snippet_of(table->format->json ? "}" : "", "\n", "");
    for (size_t i = 0; i < columns->count; i++)
        ARRAY_PUSH(table->columns, field_of(table->format, columns->items[i], i == 0));
    return true;
}

void table_write_header(const Table *table, Buffer *out) {
    if (table->format->json)
        return;
    ARRAY_EACH(const TableColumn, field, table->columns) {
        buffer_write(out, field->before.text);
        buffer_write(out, column_names[field->column]);
    }
    buffer_put(out, '\n');
}

static inline char *put(char *at, const Snippet *snippet) {
    memcpy(at, snippet, sizeof *snippet);
    return at + snippet->length;
}

static Cell part_name(const Surface *surface, uint32_t face) {
    const char *name = surface->kind == SURFACE_MESH ? mesh_part_name(surface->mesh, face - 1) : NULL;
    return (Cell){name ? CELL_LABEL : CELL_EMPTY, .label = name};
}

// There is room for a number at `at`. Returns the end.
static char *write_cell(const Table *table, Cell cell, Buffer *out, char *at) {
    if (cell.kind == CELL_NUMBER)
        return decimal_write(at, cell.number, table->precision);
    if (cell.kind == CELL_COUNT)
        return decimal_write_count(at, cell.count);
    if (cell.kind == CELL_PART)
        cell = part_name(&table->names.surfaces[cell.part.surface], cell.part.face);
    NameBuffer buffer;
    if (cell.kind == CELL_BALL)
        cell = (Cell){CELL_LABEL, .label = ball_name(table->names.balls, cell.ball, &buffer)};
    if (cell.kind == CELL_EMPTY)
        return put(at, &table->empty);
    out->at = at;
    if (cell.kind == CELL_LABEL) {
        table->format->write_label(out, cell.label);
    } else {
        buffer_write(out, quote_of(table));
        label_write_surfaces(out, &table->names, cell.surfaces.sets, cell.surfaces.count);
        buffer_write(out, quote_of(table));
    }
    return out->at;
}

// The cells of the default columns are written at once: asking column_cell would take longer.
bool table_write_row(void *context, const Row *row) {
    const RowWriter *writer = context;
    const Table *table = writer->table;
    Buffer *out = writer->out;
    const size_t least_offset = row->event == EVENT_ERROR ? SIZE_MAX : 1;
    const int precision = table->precision;
    const TableColumn *const end = table->columns.items + table->columns.count;
    char *at = out->at;
    for (const TableColumn *field = table->columns.items; field < end; field++) {
        at = put(buffer_room(out, at, sizeof(Snippet) + DECIMAL_ROOM), &field->before);
        if (field->offset >= least_offset)
            at = decimal_write(at, row_number(row, field->offset), precision);
        else if (field->column == COLUMN_EVENT)
            at = put(at, &table->events[row->event]);
        else if (field->column == COLUMN_SURFACE && !row->surfaces)
            at = put(at, &table->empty);
        else
            at = write_cell(table, column_cell(field->column, row, &writer->tag), out, at);
    }
    out->at = put(buffer_room(out, at, sizeof(Snippet)), &table->row_end);
    buffer_end_row(out);
    if (writer->at_once)
        buffer_flush(out);
    return !out->closed;
}
