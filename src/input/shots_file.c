#include "input/shots_file.h"

#include "base/words.h"
#include "input/script.h"

#include <ctype.h>
#include <limits.h>
#include <strings.h>

// A column's role is a Parameter, or one of these. A variable becomes a parameter once the header is found.
enum { ROLE_LABEL = PARAMETERS_MAX, ROLE_VARIABLE, ROLE_EVENT, ROLE_PASSED_OVER, ROLE_NONE, ROLE_UNKNOWN };

_Static_assert(ROLE_UNKNOWN < sizeof(ParameterSet) * CHAR_BIT, "a set of roles needs a wider type");

#define PARAMETER_ROLES (parameter_bit(PARAMETERS_MAX) - 1)

// That a shot takes something from.
#define USEFUL_ROLES (PARAMETER_ROLES | parameter_bit(ROLE_LABEL) | parameter_bit(ROLE_VARIABLE))

// In letters. Up to the first, a name is a symbol such as vx; from the second, it is long.
enum { SYMBOL_MAX = 2, LONG_NAME = 8 };

#define DIVIDERS ",;\t"
#define COMMENT_MARKS "#%/"
#define DIGITS "0123456789"

enum { TITLE_ROWS_MAX = 100 };

// What the words in a table suggest that its author meant.

// Any two letters are close to a symbol, so only a slip within the symbols' own alphabet counts.
static bool is_like_symbol(Slice name, const char *symbol) {
    const char initials[] = {*symbol, (char)toupper((unsigned char)*symbol), '\0'};
    return strspn(name.start, "vwxyzVWXYZ0123456789_") >= slice_length(name) && strpbrk(name.start, initials);
}

// One slip away from the known name, or two from a long one; or short for it. A suggestion may be bolder,
// but this decides between an error and a warning: Range is two slips from angle.
static bool misspells(Slice name, const char *known) {
    const size_t length = slice_length(name);
    if (strlen(known) <= SYMBOL_MAX ? !is_like_symbol(name, known) : length <= SYMBOL_MAX)
        return false;
    Suggestion suggestion = suggestion_for(name.start, length);
    return suggestion_consider(&suggestion, known) && suggestion.distance <= (length < LONG_NAME ? 1 : 2);
}

// Beyond ASCII, all is a letter but what looks like a blank or a mark of ASCII.
static bool is_letter(uint32_t code) {
    return code >= 0x80 || isalpha((int)code);
}

// Steps past the next run of letters, which a capital after a small letter ends too. Empty at the end.
static Slice next_word(Slice *text) {
    while (!slice_is_empty(*text) && !is_letter(scan_peek(*text)))
        scan_next(text);
    const char *start = text->start;
    bool after_small = false;
    for (Slice rest = *text;; *text = rest) {
        const uint32_t code = scan_next(&rest);
        if (!is_letter(code) || (code < 0x80 && isupper((int)code) && after_small))
            return (Slice){start, text->start};
        after_small = code >= 0x80 || islower((int)code);
    }
}

// The known name with a unit or another word, as in "speed (m/s)", "x0" and "LaunchAngle".
// Among other words, a symbol may be a word itself: "Fecha y hora".
static bool qualifies(Slice name, const char *known) {
    bool first = true;
    for (Slice word = next_word(&name), after; !slice_is_empty(word); word = after, first = false) {
        after = next_word(&name);
        if (slice_is(word, known) && (first || slice_is_empty(after) || strlen(known) > SYMBOL_MAX))
            return true;
    }
    return false;
}

// As a spreadsheet labels a row that sums up the others: "Total", "Grand total", "Mean (n = 5)". The word
// comes last, or before "of". Elsewhere it describes a shot: "average serve".
static bool is_summary(const char *label) {
    static const char *const words[] = {"total",    "totals", "subtotal", "sum",   "sums",  "average",
                                        "averages", "avg",    "mean",     "means", "median"};
    Slice rest = {label, label + strcspn(label, "([:")};
    for (Slice word = next_word(&rest), after; !slice_is_empty(word); word = after) {
        after = next_word(&rest);
        const int initial = tolower((unsigned char)*word.start); // a table may have millions of labels
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            if (initial == *words[i] && slice_is(word, words[i]) &&
                (slice_is_empty(after) || slice_is(after, "of")))
                return true;
    }
    return false;
}

TableForm measured_form(const char *const *passed_over) {
    return (TableForm){
        {MEASURED_TIME + 1, {"x", "y", "z", "vx", "vy", "vz", "t"}}, .passed_over = passed_over, true};
}

// In any letter case. Blanks divide the words of the list.
static bool is_among(Slice word, const char *list) {
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (length == slice_length(word) && strncasecmp(word.start, list, length) == 0)
            return true;
    }
    return false;
}

// As instruments name their columns: "Event time (s)", "Position x [m]", "x_cm", "v_{y}" and "Video: X
// Velocity".
static Parameter measured_parameter(const Parameters *parameters, Slice name) {
    // Split at commas, the header "t (s);y (m)" is one cell, which must not count as t with a long unit.
    if (memchr(name.start, ';', slice_length(name)) || memchr(name.start, '\t', slice_length(name)))
        return PARAMETER_NONE;
    name = scan_until(&name, "([/");
    for (Slice rest = name; scan_until(&rest, ":"), scan_take(&rest, ':');)
        name = rest;
    Parameter parameter = PARAMETER_NONE, offset = 0;
    int others = 0;
    for (Slice word; !slice_is_empty(word = next_word(&name));) {
        const Parameter named =
            parameter_by_name(parameters, slice_is(word, "height") ? slice_of("y") : word);
        others = slice_is(word, "time") ? 0 : others; // any words may come before that one
        if (slice_is(word, "time"))
            parameter = MEASURED_TIME;
        else if (is_among(word, "v vel velocity"))
            offset = MEASURED_VX;
        else if (parameter == PARAMETER_NONE && named != PARAMETER_NONE)
            parameter = named;
        else
            others += !is_among(word, "pos position s ms m cm mm px ft in");
    }
    return others > 0 || (offset > 0 && parameter >= MEASURED_VX) ? PARAMETER_NONE : parameter + offset;
}

// What each column holds.

static unsigned role_at(const ShotsReader *shots, size_t column) {
    return column < shots->roles.count ? shots->roles.items[column] : ROLE_NONE;
}

// Puts the place of a cell in the current row before the problem, and is false.
static bool locate_cell(const ShotsReader *shots, size_t column, Problem *problem) {
    const unsigned role = role_at(shots, column);
    if (role < PARAMETERS_MAX)
        return LOCATE(problem, "%s:%zu: column %zu (%s)", shots->text.name, shots->row.line_number,
                      column + 1, shots->form.parameters.names[role]);
    return LOCATE(problem, "%s:%zu: column %zu", shots->text.name, shots->row.line_number, column + 1);
}

static unsigned role_of(const ShotsReader *shots, Slice name) {
    const Parameter parameter =
        (shots->form.is_measured ? measured_parameter : parameter_by_name)(&shots->form.parameters, name);
    if (parameter != PARAMETER_NONE)
        return parameter;
    if (variable_find(&shots->form.variables, name))
        return ROLE_VARIABLE;
    if (slice_is_empty(name))
        return ROLE_NONE;
    if (slice_is(name, "shot"))
        return ROLE_LABEL;
    if (slice_is(name, "event"))
        return ROLE_EVENT;
    for (const char *const *known = shots->form.passed_over; *known; known++)
        if (slice_is(name, *known))
            return ROLE_PASSED_OVER;
    return ROLE_UNKNOWN;
}

// The known name that an unknown one was meant as, or NULL. `present` has a bit for each role. Beside speed,
// "Club speed" is something else.
static const char *near_miss(const TableForm *form, Slice name, ParameterSet present) {
    const char *const *names = form->parameters.names;
    if (form->is_measured)
        return NULL;
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (misspells(name, names[parameter]))
            return names[parameter];
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (!(present >> parameter & 1) && qualifies(name, names[parameter]))
            return names[parameter];
    ARRAY_EACH(const Variable, variable, form->variables) {
        const bool has_column = present & PARAMETER_ROLES &
                                parameter_bit(parameter_by_name(&form->parameters, slice_of(variable->name)));
        if (!has_column && strlen(variable->name) > SYMBOL_MAX &&
            (misspells(name, variable->name) || qualifies(name, variable->name)))
            return variable->name;
    }
    return misspells(name, "shot") ? "shot" : NULL;
}

typedef struct {
    char text[1024];
    size_t count;
} NameList;

// The names of the columns that have one of these roles, which are a bit each.
static NameList names_with(const ShotsReader *shots, ParameterSet roles) {
    NameList list = {"", 0};
    size_t length = 0, unlisted = 0;
    for (size_t i = 0; i < shots->roles.count; i++) {
        if (!(roles >> role_at(shots, i) & 1))
            continue;
        const Slice name = slice_trimmed(shots->row.cells.items[i]);
        if (length + (size_t)slice_shown(name) + sizeof ", '' and more" > sizeof list.text)
            unlisted++;
        else
            length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s'%.*s'",
                                       list.count ? ", " : "", SHOWN(name));
        list.count++;
    }
    snprintf(list.text + length, sizeof list.text - length, "%s", unlisted > 0 ? " and more" : "");
    return list;
}

// Takes the cells of the current row as the names. Refuses a repeat, a near miss and a header that sets
// nothing, and warns of unknown names.
static bool take_names(ShotsReader *shots, Problem *problem) {
    const CsvRow *row = &shots->row;
    const bool undivided = row->cells.count == 1 && strpbrk(row->cells.items->start, " |:");
    ParameterSet present = 0, seen = 0;
    ARRAY_EACH(const Slice, cell, row->cells) {
        const Slice name = slice_trimmed(*cell);
        if (role_of(shots, name) == ROLE_VARIABLE &&
            !variable_vary(variable_find(&shots->form.variables, name), &shots->form.parameters, problem))
            return locate_cell(shots, shots->roles.count, problem);
        const unsigned role = role_of(shots, name);
        ARRAY_PUSH(shots->roles, role);
        present |= parameter_bit(role);
    }
    for (size_t i = 0; i < row->cells.count; seen |= parameter_bit(role_at(shots, i++))) {
        const Slice name = slice_trimmed(row->cells.items[i]);
        const char *meant =
            role_at(shots, i) == ROLE_UNKNOWN && !undivided ? near_miss(&shots->form, name, present) : NULL;
        if ((seen & USEFUL_ROLES) >> role_at(shots, i) & 1)
            return REFUSE(problem, "there are two columns '%.*s'; leave one out", SHOWN(name)) ||
                   locate_cell(shots, i, problem);
        if (meant)
            return REFUSE(problem,
                          "unknown column '%.*s'; did you mean '%s'? If not, give it a name less like that",
                          SHOWN(name), meant) ||
                   locate_cell(shots, i, problem);
    }
    shots->parameters = present & PARAMETER_ROLES;
    if (shots->form.is_measured && !(present >> MEASURED_TIME & 1))
        return REFUSE(
            problem,
            "%s:%zu: no column is the time: the table has %s; name that one t, and others x, y, z, vx, vy or vz",
            shots->text.name, row->line_number, names_with(shots, ~parameter_bit(ROLE_NONE)).text);
    // Labels with nothing beside them are allowed, since they name the shots of a sweep or of --vary.
    const bool useful =
        shots->parameters || (present & ~(parameter_bit(ROLE_NONE))) == parameter_bit(ROLE_LABEL);
    if (!useful && undivided)
        return REFUSE(
                   problem,
                   "'%.*s' is not a header; that has a name for each column, such as shot, angle and speed, divided by commas, semicolons or tabs",
                   SHOWN(*row->cells.items)) ||
               locate_cell(shots, 0, problem);
    if (!useful)
        return REFUSE(
                   problem,
                   "no column sets anything in a shot: the table has only %s; add or rename one, to have any of" PARAMETER_LIST
                   " or a name of --set",
                   names_with(shots, ~(parameter_bit(ROLE_NONE))).text) ||
               locate_cell(shots, 0, problem);
    const NameList unknown = names_with(shots, parameter_bit(ROLE_UNKNOWN));
    shots->has_unknown_columns = unknown.count > 0;
    if (unknown.count > 0)
        text_warn(&shots->text, row->line_number, "passing over the unknown column%s %s",
                  unknown.count > 1 ? "s" : "", unknown.text);
    return true;
}

// The search for the header among titles and comments, in one pass that keeps the likeliest row so far. A row
// of known names, of which one is useful, is the header at once. Otherwise the search ends where the numbers
// begin, and the header is the row above them with the most useful names.

// One way to take a row as the header.
typedef struct {
    size_t row;                             // among those that are held
    char divider;                           // of the names
    char shot_divider;                      // which under a comment may be another
    char mark;                              // that makes it a comment, or 0
    size_t known, useful, unknown, numbers; // counts of its cells; a number is an unknown name too
    bool has_labels;                        // in its first column
} Reading;

// Takes the mark off the first cell, and drops that cell if it held no more. Returns the mark, or 0.
static char remove_mark(CsvRow *row) {
    if (row->cells.count == 0)
        return 0;
    Slice *first = row->cells.items;
    const char mark = *first->start;
    if (!mark || !strchr(COMMENT_MARKS, mark))
        return 0;
    first->start += strspn(first->start, COMMENT_MARKS);
    scan_blanks(first);
    if (slice_is_empty(*first))
        memmove(first, first + 1, --row->cells.count * sizeof *first);
    return mark;
}

static Reading count_cells(const ShotsReader *shots, size_t row, char divider) {
    Problem ignored;
    Reading reading = {row, divider, .shot_divider = divider};
    ARRAY_EACH(const Slice, cell, shots->held.items[row].cells) {
        const unsigned role = role_of(shots, slice_trimmed(*cell));
        reading.known += role != ROLE_NONE && role != ROLE_UNKNOWN;
        reading.useful += (USEFUL_ROLES & parameter_bit(role)) != 0;
        reading.has_labels |= role == ROLE_LABEL && cell == shots->held.items[row].cells.items;
        reading.unknown += role == ROLE_UNKNOWN;
        reading.numbers += number_parse(slice_trimmed(*cell), &(real){0}, &ignored);
    }
    return reading;
}

// Reads a held row as no comment. The divider is the one that gives the most known names and numbers; in a
// tie, one that leaves every cell empty.
static Reading read_plainly(ShotsReader *shots, size_t row, const char *dividers) {
    Reading best = {0};
    for (Problem ignored; *dividers; dividers++) {
        const bool broken = !csv_split(&shots->held.items[row], *dividers, &ignored);
        Reading other = count_cells(shots, row, *dividers);
        other.unknown += broken;
        const size_t sense = other.known + other.numbers, most = best.known + best.numbers;
        if (!best.divider || sense > most || (sense == most && other.unknown + other.known == 0))
            best = other;
    }
    return best;
}

static const char *dividers_of(const ShotsReader *shots) {
    return *shots->divider ? shots->divider : DIVIDERS;
}

// Of two rows with as many useful names, the later is the header. With none, the longer is complained of.
static void keep_likelier(Reading *best, Reading other) {
    const bool wins_a_tie =
        other.useful > 0 ? other.row > best->row : other.known + other.unknown > best->known + best->unknown;
    if (other.numbers == 0 && (other.useful > best->useful || (other.useful == best->useful && wins_a_tie)))
        *best = other;
}

// The divider that gives the last held row a number, and a cell for each name; or 0. NumPy writes its header
// as it was typed, and the numbers by another setting, whose default is a blank.
static char fitting_divider(ShotsReader *shots, char divider, size_t names) {
    const size_t last = shots->held.count - 1;
    const CsvRow *shot = &shots->held.items[last];
    const char own_or_blank[] = {divider, strchr(shot->raw.items, divider) ? '\0' : ' ', '\0'};
    for (const char *other = divider == ' ' ? "\t;, " : own_or_blank; *other; other++)
        if (read_plainly(shots, last, (char[]){*other, '\0'}).numbers > 0 && shot->cells.count == names)
            return *other;
    return 0;
}

// Tries a held row as a comment with each divider, and then as it stands. If `has_shot`, the last held row is
// the first shot under it.
static void try_as_header(ShotsReader *shots, size_t row, bool has_shot, Reading *best) {
    CsvRow *names = &shots->held.items[row];
    for (const char *divider = *shots->divider ? shots->divider : DIVIDERS " "; *divider; divider++) {
        Problem ignored;
        if ((*divider == ' ' && strpbrk(names->raw.items, DIVIDERS ":")) ||
            !csv_split(names, *divider, &ignored))
            continue;
        const size_t cells = names->cells.count;
        const char mark = remove_mark(names);
        if (!mark)
            continue;
        const char fitting =
            (char)(has_shot ? fitting_divider(shots, *divider, names->cells.count) : *divider);
        Reading reading = count_cells(shots, row, *divider);
        reading.mark = mark;
        reading.shot_divider = (char)(fitting ? fitting : *divider);
        // Words between blanks may be prose, and a "#" by itself may head a column of row numbers.
        const bool in_doubt = *divider == ' ' || strchr(names->raw.items, mark)[1] == '\t';
        if (in_doubt ? fitting != 0 : names->cells.count == cells)
            keep_likelier(best, reading);
    }
    keep_likelier(best, read_plainly(shots, row, dividers_of(shots)));
}

// Excel's "sep=;". A spreadsheet that has saved it again may have quoted it or added empty cells.
static bool note_divider(ShotsReader *shots) {
    Slice rest = slice_of(shots->row.raw.items);
    scan_take(&rest, '"');
    if (!slice_is(scan_until(&rest, "="), "sep") || !scan_take(&rest, '='))
        return false;
    if (*rest.start && strchr(DIVIDERS "|", *rest.start))
        shots->divider[0] = *rest.start;
    return true;
}

// Whether the last held row, which is no comment, is a shot. A title may hold numbers too: "Date;2026",
// "Mass;0,057", or a year by itself. `named` if a row above has a useful name and no number.
static bool begins_the_shots(ShotsReader *shots, Reading last, Reading best, bool named) {
    const bool only_numbers = last.known == 0 && last.numbers == last.unknown;
    if (last.numbers > 0 && (named || (only_numbers && last.row + last.numbers > 1)))
        return true;
    // Under a comment of known names, blanks may divide the numbers.
    const CsvRow *row = &shots->held.items[last.row];
    return best.mark && best.unknown == 0 && csv_is_comment(row - 1, COMMENT_MARKS) &&
           read_plainly(shots, last.row, (char[]){best.shot_divider, '\0'}).numbers == row->cells.count &&
           row->cells.count > 1;
}

// A lone name, such as "Speed", is only a title if the next row has names too. But under "shot" alone, any
// text is a label, a lone name too.
static bool is_only_a_title(Reading lone, Reading next) {
    return next.unknown == 0 ? next.known > lone.has_labels
                             : !lone.has_labels && next.useful > 0 && next.numbers == 0;
}

// Reads the next row that is neither empty nor a sep= line, and holds it. Under a header of labels, which
// `above` may be, any text is a label.
static ReadResult hold_row(ShotsReader *shots, Reading above, Reading *plain, Problem *problem) {
    ReadResult result;
    while ((result = csv_read(&shots->row, &shots->text, dividers_of(shots), problem)) == READ_ONE) {
        if (!above.has_labels && note_divider(shots))
            continue;
        ARRAY_PUSH(shots->held, shots->row);
        shots->row = (CsvRow){0};
        *plain = read_plainly(shots, shots->held.count - 1, dividers_of(shots));
        if (plain->known + plain->unknown > 0 ||
            (above.has_labels && read_plainly(shots, plain->row, (char[]){above.divider, '\0'}).unknown > 0))
            break;
        shots->row = shots->held.items[--shots->held.count];
    }
    return result;
}

// The divider of `best` stays 0 if no row could be a header.
static bool find_header(ShotsReader *shots, Reading *best, Problem *problem) {
    size_t untried = 0; // rows from here on wait for the first shot under them, to be tried
    bool named = false, may_be_title = true;
    Reading row;
    ReadResult result = hold_row(shots, (Reading){0}, &row, problem);
    while (result == READ_ONE) {
        if (row.unknown == 0 && row.useful > 0) {
            *best = row;
            if (row.known > 1 || !may_be_title)
                return true;
            *shots->divider = '\0'; // a lone name does not show it
            result = hold_row(shots, *best, &row, problem);
            if (result != READ_ONE || !is_only_a_title(*best, row))
                return result != READ_PROBLEM;
            *best = (Reading){0};
            untried = row.row;
            named = may_be_title = false;
            continue;
        }
        if (!csv_is_comment(&shots->held.items[row.row], COMMENT_MARKS)) {
            while (untried < row.row)
                try_as_header(shots, untried++, true, best);
            if (begins_the_shots(shots, row, *best, named))
                break;
        }
        named |= row.useful > 0 && row.numbers == 0;
        result = shots->held.count < TITLE_ROWS_MAX ? hold_row(shots, (Reading){0}, &row, problem) : READ_END;
    }
    while (untried < shots->held.count)
        try_as_header(shots, untried++, false, best);
    return result != READ_PROBLEM;
}

// The search may have read past the header, so those rows come first.
static ReadResult next_row(ShotsReader *shots, Problem *problem) {
    if (shots->next_held == shots->held.count)
        return csv_read(&shots->row, &shots->text, shots->divider, problem);
    const CsvRow spent = shots->row;
    shots->row = shots->held.items[shots->next_held];
    shots->held.items[shots->next_held++] = spent;
    return READ_ONE;
}

static bool read_header(ShotsReader *shots, Problem *problem) {
    Reading header = {0};
    if (!find_header(shots, &header, problem))
        return false;
    if (!header.divider)
        return REFUSE(problem, "%s has no header; its first row names the columns, as in %s",
                      shots->text.name, shots->form.is_measured ? "t,x,y" : "shot,angle,speed");
    shots->next_held = header.row;
    next_row(shots, problem);
    *shots->divider = header.shot_divider;
    *shots->comment_mark = header.mark;
    if (!csv_split(&shots->row, header.divider, problem))
        return locate_cell(shots, shots->row.cells.count, problem);
    if (header.mark)
        remove_mark(&shots->row);
    return take_names(shots, problem);
}

bool shots_open(ShotsReader *shots, FILE *file, const char *name, const TableForm *form, bool warns,
                Problem *problem) {
    *shots = (ShotsReader){.form = *form};
    text_open(&shots->text, file, name, warns);
    const char *foreign = shots->text.foreign;
    const bool ok =
        shots->text.is_binary
            ? REFUSE(problem, "%s:1: this is a binary file, not text; save the table as CSV", name)
            : read_header(shots, problem);
    return ok || (foreign && REFUSE(problem, "%s is %s; save the table as CSV", name, foreign));
}

void shots_close(ShotsReader *shots) {
    text_close(&shots->text);
    csv_free(&shots->row);
    ARRAY_EACH(CsvRow, row, shots->held)
        csv_free(row);
    free(shots->held.items);
    free(shots->roles.items);
}

bool shots_are_ready(ShotsReader *shots) {
    return shots->next_held < shots->held.count || text_is_ready(&shots->text);
}

// The shots.

// Like 1,500: it could be a thousand and a half.
static bool could_be_thousands(Slice cell, char mark) {
    scan_take_any(&cell, "+-");
    const size_t before = strspn(cell.start, DIGITS);
    return before >= 1 && before <= 3 && *cell.start != '0' && cell.start[before] == mark &&
           strspn(cell.start + before + 1, DIGITS) == 3 && cell.start + before + 4 == cell.end;
}

// A mark is taken as decimal unless the table also has the other one, or a comma is not to be expected.
static bool check_mark(ShotsReader *shots, Slice cell, bool comma, Problem *problem) {
    const bool doubtful = could_be_thousands(cell, comma ? ',' : '.');
    const bool expected = !comma || *shots->divider == ';' ||
                          (*shots->divider != ',' && (shots->mark_used[comma] || !doubtful));
    if (!expected || (doubtful && shots->mark_used[!comma]))
        return REFUSE(
            problem,
            "'%.*s' is ambiguous; write every number with a decimal point, and no mark for thousands",
            SHOWN(cell));
    if (shots->mark_doubtful[!comma] > 0)
        return REFUSE(
            problem,
            "'%.*s' makes the %s on line %zu ambiguous; write numbers with no mark for thousands, and all with one decimal mark",
            SHOWN(cell), comma ? "point" : "comma", shots->mark_doubtful[!comma]);
    shots->mark_used[comma] = true;
    if (doubtful && shots->mark_doubtful[comma] == 0)
        shots->mark_doubtful[comma] = shots->row.line_number;
    return true;
}

static bool read_number(ShotsReader *shots, Slice cell, real *value, Problem *problem) {
    const size_t length = slice_length(cell);
    char *comma = memchr(cell.start, ',', length);
    const bool point = memchr(cell.start, '.', length);
    if (comma && point)
        return REFUSE(problem, "'%.*s' is ambiguous; write it with no mark for thousands", SHOWN(cell));
    if ((comma || point) && !check_mark(shots, cell, comma, problem))
        return false;
    if (!comma)
        return number_parse(cell, value, problem);
    *comma = '.';
    const bool ok = number_parse(cell, value, problem);
    *comma = ',';
    return ok || number_parse(cell, value, problem); // for a message that quotes the cell as it is
}

static const char *advice_on_stray_cell(const ShotsReader *shots, size_t column) {
    if (column < shots->roles.count)
        return "name its column shot, or save the table without it (index=False, row.names=FALSE)";
    if (*shots->divider != ',')
        return "name its column, or leave it out";
    return "a comma divides cells, so put a label in quotes, and write a decimal comma as a point or put a line sep=; first";
}

static bool read_value(ShotsReader *shots, Parameter parameter, Slice cell, Variation *values,
                       Problem *problem) {
    if (shots->form.is_measured ? is_among(cell, "nan na n/a #n/a")
                                : strchr("\t ", *shots->divider) && slice_is(cell, "nan"))
        return true; // an empty value of an instrument, or of --format tsv
    // A measurement may be any number, as a variable may; PARAMETERS is the first variable.
    const Setting *setting = parameter_setting(shots->form.is_measured ? PARAMETERS : parameter);
    real value = INFINITY;
    if (!setting_is_infinite(setting, cell) &&
        !(read_number(shots, cell, &value, problem) && value_check(value, setting->range, problem)))
        return false;
    variation_set(values, parameter, value);
    return true;
}

static bool read_cell(ShotsReader *shots, size_t column, ShotRow *row, Problem *problem) {
    const unsigned role = role_at(shots, column);
    const Slice cell = slice_trimmed(shots->row.cells.items[column]);
    row->failed |= role == ROLE_EVENT && slice_is(cell, "error");
    if (!slice_is_empty(cell) && role != ROLE_UNKNOWN)
        row->line_number = shots->row.line_number;
    if (slice_is_empty(cell) || role == ROLE_EVENT || role == ROLE_PASSED_OVER)
        return true;
    if (role < PARAMETERS_MAX)
        return read_value(shots, role, cell, &row->values, problem);
    if (role == ROLE_NONE)
        return REFUSE(problem, "'%.*s' has no name above it in the header; %s", SHOWN(cell),
                      advice_on_stray_cell(shots, column));
    if (role == ROLE_LABEL)
        row->label = shots->row.cells.items[column].start;
    return shots->row.cells.count > 1 || shots->roles.count == 1 ||
           REFUSE(problem,
                  "the row is one cell of text; divide it as the header is divided, or leave it out");
}

// Such a word may also stand first in the row, under a date or whatever else is there.
static void warn_if_summary(const ShotsReader *shots) {
    bool first = true;
    for (size_t column = 0; column < shots->row.cells.count; column++) {
        const unsigned role = role_at(shots, column);
        const Slice cell = shots->row.cells.items[column];
        if ((role == ROLE_LABEL || (first && role > ROLE_LABEL)) && is_summary(cell.start)) {
            text_warn(&shots->text, shots->row.line_number,
                      "the row '%.*s' is %s; if it sums up the others, leave it out", SHOWN(cell),
                      shots->form.is_measured ? "taken as a measurement" : "run as a shot");
            return;
        }
        first &= slice_is_empty(cell);
    }
}

// Such as "s,m,m/s", between the header and the first measurement.
static bool is_row_of_units(const ShotsReader *shots) {
    bool has_digit = false;
    for (size_t column = 0; column < shots->row.cells.count; column++)
        has_digit |=
            role_at(shots, column) < PARAMETERS_MAX && strpbrk(shots->row.cells.items[column].start, DIGITS);
    return !has_digit;
}

static bool read_row(ShotsReader *shots, ShotRow *row, Problem *problem) {
    CsvRow *csv = &shots->row;
    if (*shots->comment_mark && csv_is_comment(csv, shots->comment_mark))
        return true;
    if (!csv_split(csv, *shots->divider, problem))
        return locate_cell(shots, csv->cells.count, problem);
    if (shots->form.is_measured && !shots->has_values && is_row_of_units(shots))
        return true;
    // Blanks cannot show which cell is the empty one.
    if (*shots->divider == ' ' && csv->filled > 0 && csv->cells.count != shots->roles.count)
        return REFUSE(
            problem,
            "%s:%zu: the header has %zu names, but this row has %zu cells; between blanks, write NaN for an empty one",
            shots->text.name, csv->line_number, shots->roles.count, csv->cells.count);
    for (size_t column = 0; column < csv->cells.count; column++)
        if (!read_cell(shots, column, row, problem))
            return locate_cell(shots, column, problem);
    shots->has_values |= row->values.given != 0;
    if (row->line_number > 0)
        warn_if_summary(shots);
    return true;
}

ReadResult shots_read(ShotsReader *shots, ShotRow *row, Problem *problem) {
    *row = (ShotRow){0};
    const ReadResult result = next_row(shots, problem);
    return result == READ_ONE && !read_row(shots, row, problem) ? READ_PROBLEM : result;
}
