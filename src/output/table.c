#include "output/table.h"

#include "output/decimal.h"

#include <ctype.h>
#include <strings.h>

// True if a spreadsheet would run the label as a formula. Some pass over blanks to find its first character.
static bool is_formula(const char *label) {
    const char first = label[strspn(label, " \t\r\n")];
    if (!first || !strchr("=+-@", first))
        return false;
    // A number is harmless. strtod alone would take "-inf" and "+0x1" for one.
    char *end;
    (void)strtod(label, &end);
    return *end != '\0' || label[strspn(label, "+-.0123456789eE")] != '\0';
}

// As RFC 4180 says. `flat` makes a space of each tab and line break.
static void write_field(Buffer *out, const char *label, bool quoted, bool flat) {
    if (quoted)
        buffer_put(out, '"');
    if (is_formula(label))
        buffer_put(out, '\'');
    for (const char *at = label; *at; at++) {
        if (*at == '"')
            buffer_put(out, '"');
        buffer_put(out, (char)(flat && strchr("\t\r\n", *at) ? ' ' : *at));
    }
    if (quoted)
        buffer_put(out, '"');
}

// Blanks at the ends would be lost without quotes when the table is read back.
static bool has_blank_end(const char *label) {
    return *label && (isspace((unsigned char)*label) || isspace((unsigned char)strchr(label, '\0')[-1]));
}

void label_write_csv(Buffer *out, const char *label) {
    write_field(out, label, strpbrk(label, ",\"\r\n") || has_blank_end(label), false);
}

// Those who read TSV split it at every tab and line break, whatever the quotes.
static void label_write_tsv(Buffer *out, const char *label) {
    write_field(out, label, strchr(label, '"') || has_blank_end(label), true);
}

static void label_write_json(Buffer *out, const char *label) {
    buffer_put(out, '"');
    for (const char *at = label; *at; at++) {
        char escaped[8] = {*at};
        if (*at == '"' || *at == '\\')
            snprintf(escaped, sizeof escaped, "\\%c", *at);
        else if ((unsigned char)*at < ' ')
            snprintf(escaped, sizeof escaped, "\\u%04x", (unsigned char)*at);
        buffer_write(out, escaped);
    }
    buffer_put(out, '"');
}

static const char *name_of(const SceneNames *names, uint32_t index, NameBuffer *buffer) {
    return index < FIRST_BALL_INDEX ? surface_name(&names->surfaces[index], buffer)
                                    : ball_name(names->balls, index - FIRST_BALL_INDEX, buffer);
}

// Surfaces that share a name are one thing to the user.
static void write_set(Buffer *out, const SceneNames *names, const SurfaceSet *set) {
    for (int i = 0; i < set->count; i++) {
        NameBuffer buffer, other;
        const char *name = name_of(names, set->index[i], &buffer);
        bool written = false;
        for (int j = 0; j < i; j++)
            written |= strcmp(name, name_of(names, set->index[j], &other)) == 0;
        if (written)
            continue;
        buffer_write(out, i ? "+" : "");
        buffer_write(out, name);
    }
}

void label_write_surfaces(Buffer *out, const SceneNames *names, const SurfaceSet *sets, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        buffer_write(out, i ? ">" : "");
        write_set(out, names, &sets[i]);
    }
}

static const TableFormat formats[] = {
    {"csv", ",", "", "", "\"\"", false, label_write_csv},
    // gnuplot and the shell's read would run two tabs together.
    {"tsv", "\t", "", "NaN", "NaN", false, label_write_tsv},
    {"jsonl", ",", "\"", "null", "null", true, label_write_json},
};

static Snippet snippet_of(const char *first, const char *second, const char *third) {
    Snippet snippet = {0};
    snippet.length = (uint8_t)snprintf(snippet.text, sizeof snippet.text, "%s%s%s", first, second, third);
    return snippet;
}

bool table_choose(Table *table, const char *name, const Columns *columns, Problem *problem) {
    const TableFormat *format = formats;
    while (strcasecmp(name, format->name) != 0)
        if (++format == formats + sizeof formats / sizeof *formats)
            return REFUSE(problem, "--format: unknown format '%.60s'; use csv, tsv, jsonl, gnuplot or svg",
                          name);
    table->format = format;
    for (EventKind event = 0; event < EVENT_KINDS; event++)
        table->events[event] = snippet_of(format->quote, event_names[event], format->quote);
    table->empty = snippet_of(columns->count == 1 ? format->empty_alone : format->empty, "", "");
    table->row_end = snippet_of(format->json ? "}" : "", "\n", "");
    for (size_t i = 0; i < columns->count; i++) {
        const Column column = columns->items[i];
        const char *opening = !format->json ? (i == 0 ? "" : format->divider) : i == 0 ? "{\"" : ",\"";
        const Snippet before = format->json && column < COLUMN_SWEEP
                                   ? snippet_of(opening, table->column_names->at[column], "\":")
                                   : snippet_of(opening, "", "");
        ARRAY_PUSH(table->columns, ((TableColumn){column, column_offset(column), before}));
    }
    return true;
}

void table_write_header(const Table *table, Buffer *out) {
    if (table->format->json)
        return;
    ARRAY_EACH(const TableColumn, field, table->columns) {
        buffer_write(out, field->before.text);
        buffer_write(out, table->column_names->at[field->column]);
    }
    buffer_put(out, '\n');
}

static inline char *put(char *at, const Snippet *snippet) {
    memcpy(at, snippet, sizeof *snippet);
    return at + snippet->length;
}

Cell table_name_cell(Column column, const SceneNames *names, const Row *row, NameBuffer *buffer) {
    if (column == COLUMN_BALL)
        return (Cell){CELL_LABEL, .label = ball_name(names->balls, row->ball, buffer)};
    const Mesh *mesh = names->surfaces[row->contact->surface].mesh;
    const char *name = mesh ? mesh_part_name(mesh, row->contact->face - 1) : NULL;
    return (Cell){name ? CELL_LABEL : CELL_EMPTY, .label = name};
}

// There is room for a number at `at`. Returns the end.
static char *write_cell(const RowWriter *writer, Column column, const Row *row, char *at) {
    const Table *table = writer->table;
    Buffer *out = writer->out;
    if (column >= COLUMN_SWEEP && table->format->json) {
        out->at = at;
        buffer_write(out, table->column_names->at[column]);
        buffer_write(out, "\":");
        at = buffer_room(out, out->at, sizeof(Snippet) + DECIMAL_ROOM);
    }
    NameBuffer buffer;
    Cell cell = column_cell(column, row, &writer->tag);
    if (cell.kind == CELL_NAMES && (column == COLUMN_PART || column == COLUMN_BALL))
        cell = table_name_cell(column, &table->names, row, &buffer);
    if (cell.kind == CELL_NUMBER)
        return decimal_write(at, cell.number, table->precision);
    if (cell.kind == CELL_COUNT)
        return decimal_write_count(at, cell.count);
    if (cell.kind == CELL_EMPTY)
        return put(at, &table->empty);
    out->at = at;
    if (cell.kind == CELL_LABEL) {
        table->format->write_label(out, cell.label);
    } else {
        const bool path = column == COLUMN_PATH;
        buffer_write(out, table->format->quote);
        label_write_surfaces(out, &table->names, path ? writer->tag.path : row->surfaces,
                             path ? row->bounces : 1);
        buffer_write(out, table->format->quote);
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
            at = write_cell(writer, field->column, row, at);
    }
    out->at = put(buffer_room(out, at, sizeof(Snippet)), &table->row_end);
    buffer_end_row(out);
    if (writer->at_once)
        buffer_flush(out);
    return !out->closed;
}
