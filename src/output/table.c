// Only a label needs escaping, since a surface's name holds no quote, comma, backslash or control.
#include "output/table.h"

#include "output/decimal.h"
#include "output/label.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const TableFormat formats[] = {
    {"csv", ',', "", false, label_write_csv},
    {"tsv", '\t', "NaN", false, label_write_tsv}, // gnuplot and the shell's read would run two tabs together
    {"jsonl", ',', "null", true, label_write_json},
};

static Field field_of(const TableFormat *format, Column column, bool first) {
    Field field = {column, column_offset(column), {0}, 0};
    if (format->json)
        snprintf(field.before, sizeof field.before, "%c\"%s\":", first ? '{' : ',', column_names[column]);
    else if (!first)
        field.before[0] = format->divider;
    field.before_length = strlen(field.before);
    return field;
}

bool table_choose(Table *table, const char *format, const Columns *columns, Problem *problem) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(format, formats[i].name) == 0)
            table->format = &formats[i];
    if (!table->format)
        return REFUSE(problem, "--format: unknown format '%.60s'; use csv, tsv or jsonl", format);
    for (size_t i = 0; i < columns->count; i++)
        if (!ARRAY_PUSH(table->fields, field_of(table->format, columns->items[i], i == 0)))
            return OUT_OF_MEMORY(problem);
    return true;
}

void table_free(Table *table) {
    free(table->fields.items);
}

void table_write_header(const Table *table, FILE *out) {
    if (table->format->json)
        return;
    for (size_t i = 0; i < table->fields.count; i++)
        fprintf(out, "%s%s", table->fields.items[i].before, column_names[table->fields.items[i].column]);
    fputc('\n', out);
}

// Surfaces that share a name are one thing to the user.
static void write_surfaces(const Table *table, const SurfaceSet *set, Buffer *out) {
    for (int i = 0; i < set->count; i++) {
        NameBuffer buffer, other;
        const char *name = surface_name(&table->surfaces[set->index[i]], &buffer);
        bool written = false;
        for (int j = 0; j < i; j++)
            written |= strcmp(name, surface_name(&table->surfaces[set->index[j]], &other)) == 0;
        if (written)
            continue;
        buffer_write(out, i ? "+" : "");
        buffer_write(out, name);
    }
}

// There is room for a number.
static void write_cell(const Table *table, Cell cell, Buffer *out) {
    const char *quote = table->format->json ? "\"" : "";
    switch (cell.kind) {
    case CELL_EMPTY:
        buffer_write(out, table->format->empty);
        break;
    case CELL_NUMBER:
        out->at = decimal_write(out->at, cell.number, table->precision);
        break;
    case CELL_COUNT:
        out->at = decimal_write_count(out->at, cell.count);
        break;
    case CELL_LABEL:
        table->format->write_label(out, cell.word);
        break;
    default:
        buffer_write(out, quote);
        if (cell.kind == CELL_WORD)
            buffer_write(out, cell.word);
        else
            write_surfaces(table, cell.surfaces, out);
        buffer_write(out, quote);
    }
}

bool table_write_row(void *context, const Row *row) {
    const Pen *pen = context;
    const Table *table = pen->table;
    Buffer *out = pen->out;
    const Field *const end = table->fields.items + table->fields.count;
    for (const Field *field = table->fields.items; field < end; field++) {
        char *at = buffer_room(out, sizeof field->before + DECIMAL_ROOM);
        memcpy(at, field->before, sizeof field->before);
        at += field->before_length;
        if (field->offset > 0 && row->event != EVENT_ERROR) {
            out->at = decimal_write(at, row_number(row, field->offset), table->precision);
        } else {
            out->at = at;
            write_cell(table, column_cell(field->column, row, &pen->tag), out);
        }
    }
    buffer_write(out, table->format->json ? "}\n" : "\n");
    if (pen->at_once)
        buffer_flush(out);
    return !out->closed;
}
