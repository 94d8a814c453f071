// No text here needs escaping, since a surface's name holds no quote, comma, backslash or control.
#include "output/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const TableFormat formats[] = {
    {"csv", ",", "", false},
    {"tsv", "\t", "NaN", false}, // gnuplot and the shell's read would run two tabs together
    {"jsonl", ",", "null", true},
};

bool table_choose(Table *table, const char *format, const char *columns, Problem *problem) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(format, formats[i].name) == 0)
            table->format = &formats[i];
    if (!table->format)
        return REFUSE(problem, "--format: unknown format '%.60s'; use csv, tsv or jsonl", format);
    return columns_parse(columns, &table->columns, problem) || LOCATE(problem, "--columns");
}

void table_free(Table *table) {
    free(table->columns.items);
}

void table_write_header(const Table *table) {
    if (table->format->json)
        return;
    for (size_t i = 0; i < table->columns.count; i++)
        fprintf(table->out, "%s%s", i ? table->format->divider : "", column_names[table->columns.items[i]]);
    fputc('\n', table->out);
}

// Surfaces that share a name are one thing to the user.
static void write_surfaces(const Table *table, const SurfaceSet *set) {
    for (int i = 0; i < set->count; i++) {
        NameBuffer buffer, other;
        const char *name = surface_name(&table->surfaces[set->index[i]], &buffer);
        bool written = false;
        for (int j = 0; j < i; j++)
            written |= strcmp(name, surface_name(&table->surfaces[set->index[j]], &other)) == 0;
        if (!written)
            fprintf(table->out, "%s%s", i ? "+" : "", name);
    }
}

static void write_cell(const Table *table, Cell cell) {
    const char *quote = table->format->json ? "\"" : "";
    switch (cell.kind) {
    case CELL_EMPTY:
        fputs(table->format->empty, table->out);
        break;
    case CELL_NUMBER:
        fprintf(table->out, "%.*g", table->precision, cell.number + 0.0); // never -0
        break;
    case CELL_COUNT:
        fprintf(table->out, "%" PRIu64, cell.count);
        break;
    case CELL_WORD:
        fprintf(table->out, "%s%s%s", quote, cell.word, quote);
        break;
    case CELL_SURFACES:
        fputs(quote, table->out);
        write_surfaces(table, cell.surfaces);
        fputs(quote, table->out);
    }
}

bool table_write_row(void *context, const Row *row) {
    const Table *table = context;
    const bool json = table->format->json;
    for (size_t i = 0; i < table->columns.count; i++) {
        const Column column = table->columns.items[i];
        fputs(i ? table->format->divider : json ? "{" : "", table->out);
        if (json)
            fprintf(table->out, "\"%s\":", column_names[column]);
        write_cell(table, column_cell(column, row));
    }
    fputs(json ? "}\n" : "\n", table->out);
    return !ferror(table->out);
}
