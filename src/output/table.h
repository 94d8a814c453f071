// Rows as CSV, TSV or JSON Lines.
#ifndef OUTPUT_TABLE_H
#define OUTPUT_TABLE_H

#include "output/column.h"
#include "output/outlet.h"
#include "scene/shot.h"

// Labels and names are the user's own text, and stay text in every format. A label is UTF-8.
void label_write_csv(Buffer *out, const char *label);

// Where the indices of a SurfaceSet have their names.
typedef struct {
    const Surface *surfaces;
    const Balls *balls; // may be NULL
} SceneNames;

// Their names, with + within a set and > between sets. A table need not escape them, since a name holds no
// quote, comma, backslash or control.
void label_write_surfaces(Buffer *out, const SceneNames *names, const SurfaceSet *sets, uint64_t count);

// The cell of the column `part` or `ball`, in a row that has one.
Cell table_name_cell(Column column, const SceneNames *names, const Row *row, NameBuffer *buffer);

// All that tells one table format from another.
typedef struct {
    const char *name, *divider, *quote; // the quote is for events and the names of surfaces
    const char *empty, *empty_alone; // the second in a table of one column, since readers skip a blank line
    bool json;                       // each row is an object that names its values
    void (*write_label)(Buffer *out, const char *label);
} TableFormat;

// A short text, which is copied whole and so in one or two moves.
typedef struct {
    char text[31];
    uint8_t length;
} Snippet;

// A column, made ready to write.
typedef struct {
    Column column;
    size_t offset;  // see column_offset
    Snippet before; // the divider, and in JSON the name, unless that is of a sweep and so of any length
} TableColumn;

// It does not change once chosen, so threads can share it.
typedef struct {
    SceneNames names;
    const ColumnNames *column_names;
    int precision;
    const TableFormat *format;
    ARRAY(TableColumn) columns;
    Snippet events[EVENT_KINDS], empty, row_end;
} Table;

// `name` is the format's. All the names and the precision must be set already. The caller frees the columns.
bool table_choose(Table *table, const char *name, const Columns *columns, Problem *problem);

void table_write_header(const Table *table, Buffer *out);

// Where one shot's rows go.
typedef struct {
    const Table *table;
    Buffer *out;
    ShotTag tag;
    bool at_once; // each row is flushed
} RowWriter;

// A Sink's `write`, with a RowWriter for its context. False once the buffer has closed.
bool table_write_row(void *context, const Row *row);

#endif
