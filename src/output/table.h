// Rows as CSV, TSV or JSON Lines.
#ifndef OUTPUT_TABLE_H
#define OUTPUT_TABLE_H

#include "output/column.h"
#include "scene/surface.h"

#include <stdio.h>

// All that tells one table format from another.
typedef struct {
    const char *name;
    const char *divider, *empty;
    bool json; // each row is an object that names its values, and text is in quotes
} TableFormat;

typedef struct {
    FILE *out;
    const Surface *surfaces;
    int precision;
    const TableFormat *format;
    Columns columns;
} Table;

// Fills in the last two fields. Free the table whether or not this succeeds.
bool table_choose(Table *table, const char *format, const char *columns, Problem *problem);
void table_free(Table *table);

void table_write_header(const Table *table);

// A Sink's `write`, with the table for its context. False once the file has failed.
bool table_write_row(void *context, const Row *row);

#endif
