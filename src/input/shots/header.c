#include "input/shots/header.h"

#include "base/suggest.h"

#include <ctype.h>
#include <strings.h>

// In letters. Up to the first, a name is a symbol such as vx; from the second, it is long.
enum { SYMBOL_MAX = 2, LONG_NAME = 8 };

// A bit for each role that a shot takes something from.
#define USEFUL ((1U << (ROLE_LABEL + 1)) - 1)

#define DIVIDERS ",;\t"
#define COMMENT_MARKS "#%/"

enum { TITLE_ROWS_MAX = 100 };

// What the words in a table suggest that its author meant.

// Any two letters are close to a symbol, so only a slip within the symbols' own alphabet counts.
static bool is_like_symbol(Slice name, const char *symbol) {
    const char initials[] = {*symbol, (char)toupper((unsigned char)*symbol), '\0'};
    return strspn(name.start, "vwxyzVWXYZ0123456789_") >= slice_length(name) && strpbrk(name.start, initials);
}

// One slip away from the known name, or two from a long one; or short for it. A suggestion may be bolder,
// but this decides between an error and a warning: Range is two slips from angle.
static bool wording_misspells(Slice name, const char *known) {
    const size_t length = slice_length(name);
    if (strlen(known) <= SYMBOL_MAX ? !is_like_symbol(name, known) : length <= SYMBOL_MAX)
        return false;
    Suggestion suggestion = suggestion_for(name.start, length);
    suggestion_consider(&suggestion, known);
    return suggestion.best && suggestion.distance <= (length < LONG_NAME ? 1 : 2);
}

// Beyond ASCII, all is a letter but what looks like a blank or a mark of ASCII.
static bool is_letter(uint32_t code) {
    return code >= 0x80 || isalpha((int)code);
}

static bool is_capital(uint32_t code) {
    return code >= 'A' && code <= 'Z';
}

// Steps past the next run of letters, which a capital after a small letter ends too. Empty at the end.
static Slice next_word(Slice *text) {
    while (!slice_is_empty(*text) && !is_letter(scan_peek(*text)))
        scan_next(text);
    const char *start = text->start;
    uint32_t before = 'A';
    for (Slice rest = *text;; *text = rest) {
        const uint32_t code = scan_next(&rest);
        if (!is_letter(code) || (is_capital(code) && !is_capital(before)))
            return (Slice){start, text->start};
        before = code;
    }
}

// The known name with a unit or another word, as in "speed (m/s)", "x0" and "LaunchAngle".
// Among other words, a symbol may be a word itself: "Fecha y hora".
static bool wording_qualifies(Slice name, const char *known) {
    bool first = true;
    for (Slice word = next_word(&name), after; !slice_is_empty(word); word = after, first = false) {
        after = next_word(&name);
        if (slice_is(word, known) && (first || slice_is_empty(after) || strlen(known) > SYMBOL_MAX))
            return true;
    }
    return false;
}

static bool is_summary_word(Slice word) {
    static const char *const words[] = {"total",    "totals", "subtotal", "sum",   "sums",  "average",
                                        "averages", "avg",    "mean",     "means", "median"};
    const int initial = tolower((unsigned char)*word.start); // a table may have millions of labels
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (initial == *words[i] && slice_is(word, words[i]))
            return true;
    return false;
}

// The word comes last, or before "of". Elsewhere it describes a shot: "average serve".
bool wording_is_summary(const char *label) {
    Slice rest = {label, label + strcspn(label, "([:")};
    for (Slice word = next_word(&rest), after; !slice_is_empty(word); word = after) {
        after = next_word(&rest);
        if (is_summary_word(word) && (slice_is_empty(after) || slice_is(after, "of")))
            return true;
    }
    return false;
}

// What each column holds.

bool header_locate(const HeadedFile *file, size_t column, Problem *problem) {
    const int role = header_role(file, column);
    if (role < PARAMETERS)
        return LOCATE(problem, "%s:%zu: column %zu (%s)", file->text.name, file->row.line_number, column + 1,
                      parameter_names[role]);
    return LOCATE(problem, "%s:%zu: column %zu", file->text.name, file->row.line_number, column + 1);
}

// The role of the column that a cell of this row would head.
static int role_of(const HeadedFile *file, const CsvRow *row, size_t column) {
    const Slice name = slice_trimmed(row->cells.items[column]);
    const size_t length = slice_length(name);
    if (length == 0)
        return ROLE_NONE;
    if (slice_is(name, "shot"))
        return ROLE_LABEL;
    if (slice_is(name, "event"))
        return ROLE_EVENT;
    if (parameter_by_name(name) < PARAMETERS)
        return (int)parameter_by_name(name);
    for (size_t i = 0; i < file->passed_over.count; i++)
        if (strlen(file->passed_over.names[i]) == length &&
            strncasecmp(name.start, file->passed_over.names[i], length) == 0)
            return ROLE_PASSED_OVER;
    return ROLE_UNKNOWN;
}

// The known name that an unknown one was meant as, or NULL. `present` has a bit for each role. Beside speed,
// "Club speed" is something else.
static const char *near_miss(Slice name, unsigned present) {
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (wording_misspells(name, parameter_names[parameter]))
            return parameter_names[parameter];
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (!(present >> parameter & 1) && wording_qualifies(name, parameter_names[parameter]))
            return parameter_names[parameter];
    return wording_misspells(name, "shot") ? "shot" : NULL;
}

static bool is_undivided(const CsvRow *row) {
    return row->cells.count == 1 && strpbrk(row->cells.items->start, " |:");
}

typedef struct {
    char text[1024];
    size_t count;
} NameList;

// Of the columns that have one of these roles, which are a bit each.
static NameList names_with(const HeadedFile *file, unsigned roles) {
    NameList list = {"", 0};
    size_t length = 0, unlisted = 0;
    for (size_t i = 0; i < file->roles.count; i++) {
        if (!(roles >> header_role(file, i) & 1))
            continue;
        const Slice name = slice_trimmed(file->row.cells.items[i]);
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

// Labels with nothing beside them are allowed, since they name the shots of a sweep or of --vary.
static bool check_useful(const HeadedFile *file, unsigned present, Problem *problem) {
    if (file->parameters || (present & ~(1U << ROLE_NONE)) == 1U << ROLE_LABEL)
        return true;
    if (is_undivided(&file->row))
        problem_set(
            problem, STATUS_WRONG,
            "'%.*s' is not a header; that has a name for each column, such as shot, angle and speed, divided by commas, semicolons or tabs",
            SHOWN(*file->row.cells.items));
    else
        problem_set(
            problem, STATUS_WRONG,
            "no column sets anything in a shot: the table has only %s; add or rename one, to have any of" PARAMETER_LIST,
            names_with(file, ~(1U << ROLE_NONE)).text);
    return header_locate(file, 0, problem);
}

// Against a repeat and a near miss.
static bool check_names(const HeadedFile *file, unsigned present, Problem *problem) {
    unsigned seen = 0;
    for (size_t i = 0; i < file->roles.count; i++) {
        const int role = header_role(file, i);
        const Slice name = slice_trimmed(file->row.cells.items[i]);
        const char *meant =
            role == ROLE_UNKNOWN && !is_undivided(&file->row) ? near_miss(name, present) : NULL;
        if ((seen & USEFUL) >> role & 1)
            return REFUSE(problem, "there are two columns '%.*s'; leave one out", SHOWN(name)) ||
                   header_locate(file, i, problem);
        if (meant)
            return REFUSE(problem,
                          "unknown column '%.*s'; did you mean '%s'? If not, give it a name less like that",
                          SHOWN(name), meant) ||
                   header_locate(file, i, problem);
        seen |= 1U << role;
    }
    return true;
}

// Takes the cells of the current row as the names, and warns of those that are unknown.
static bool header_take(HeadedFile *file, Problem *problem) {
    unsigned present = 0;
    file->roles.count = 0;
    for (size_t i = 0; i < file->row.cells.count; i++) {
        const int role = role_of(file, &file->row, i);
        ARRAY_PUSH(file->roles, role);
        present |= 1U << role;
    }
    file->parameters = present & ((1U << PARAMETERS) - 1);
    if (!check_names(file, present, problem) || !check_useful(file, present, problem))
        return false;
    const NameList unknown = names_with(file, 1U << ROLE_UNKNOWN);
    if (unknown.count > 0)
        text_warn(&file->text, file->row.line_number, "passing over the unknown column%s %s",
                  unknown.count > 1 ? "s" : "", unknown.text);
    return true;
}

// The search for the header among titles and comments. It is the first row in which every name is known, and
// one is useful. If the numbers begin before there is one, it is the row above them with the most useful
// names.

// A row, if it were the header. These count its cells.
typedef struct {
    size_t known, useful, unknown, numbers; // a useful name is a known one that is not passed over
    char divider;
} HeaderScore;

// One way to take a held row as the header.
typedef struct {
    size_t row;
    HeaderScore score;
    char mark;         // that makes it a comment, or 0
    char shot_divider; // which under a comment may differ from the names'
} Reading;

static HeaderScore score_cells(const HeadedFile *file, const CsvRow *row, char divider) {
    Problem ignored;
    HeaderScore score = {.divider = divider};
    for (size_t i = 0; i < row->cells.count; i++) {
        const int role = role_of(file, row, i);
        score.known += role < ROLE_NONE;
        score.useful += role <= ROLE_LABEL;
        score.unknown += role == ROLE_UNKNOWN;
        score.numbers += number_parse(slice_trimmed(row->cells.items[i]), &(real){0}, &ignored);
    }
    return score;
}

static HeaderScore score_with(const HeadedFile *file, CsvRow *row, char divider) {
    Problem ignored;
    const bool broken = !csv_split(row, divider, &ignored);
    HeaderScore score = score_cells(file, row, divider);
    score.unknown += broken;
    return score;
}

static const char *dividers_of(const HeadedFile *file) {
    return *file->divider ? file->divider : DIVIDERS;
}

// With the divider that makes the most sense of it, and else leaves the least that makes none.
static HeaderScore score_row(const HeadedFile *file, CsvRow *row) {
    const char *dividers = dividers_of(file);
    HeaderScore best = score_with(file, row, *dividers);
    while (*++dividers) {
        const HeaderScore other = score_with(file, row, *dividers);
        const size_t sense = other.known + other.numbers, most = best.known + best.numbers;
        if (sense > most || (sense == most && other.unknown + other.known == 0))
            best = other;
    }
    return best;
}

// Excel's "sep=;". A spreadsheet that has saved it again may have quoted it or added empty cells.
static bool note_divider(HeadedFile *file) {
    Slice rest = slice_of(file->row.raw.items);
    scan_take(&rest, '"');
    if (!slice_is(scan_until(&rest, "="), "sep") || !scan_take(&rest, '='))
        return false;
    if (*rest.start && strchr(DIVIDERS "|", *rest.start))
        file->divider[0] = *rest.start;
    return true;
}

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

// The first held row below this one that is no comment, or NULL.
static CsvRow *first_shot_below(HeadedFile *file, size_t row) {
    while (++row < file->held.count)
        if (!csv_is_comment(&file->held.items[row], COMMENT_MARKS))
            return &file->held.items[row];
    return NULL;
}

// The divider that gives the shot a cell for each name, or 0. NumPy writes its header as it was typed, and
// the numbers by another setting, whose default is a blank.
static char fitting_divider(const HeadedFile *file, CsvRow *shot, char divider, size_t names) {
    const char own_or_blank[] = {divider, strchr(shot->raw.items, divider) ? '\0' : ' ', '\0'};
    for (const char *other = divider == ' ' ? "\t;, " : own_or_blank; *other; other++)
        if (score_with(file, shot, *other).numbers > 0 && shot->cells.count == names)
            return *other;
    return 0;
}

// False if the row is no comment with this divider.
static bool read_as_comment(HeadedFile *file, size_t row, char divider, Reading *reading) {
    CsvRow *names = &file->held.items[row], *shot = first_shot_below(file, row);
    Problem ignored;
    if ((divider == ' ' && strpbrk(names->raw.items, DIVIDERS ":")) || !csv_split(names, divider, &ignored))
        return false;
    const size_t cells = names->cells.count;
    const char mark = remove_mark(names);
    if (!mark)
        return false;
    const char fitting = (char)(shot ? fitting_divider(file, shot, divider, names->cells.count) : divider);
    *reading = (Reading){row, score_cells(file, names, divider), mark, (char)(fitting ? fitting : divider)};
    // Words between blanks may be prose, and a "#" by itself may head a column of row numbers.
    const bool in_doubt = divider == ' ' || strchr(names->raw.items, mark)[1] == '\t';
    return in_doubt ? fitting != 0 : names->cells.count == cells;
}

// Of two with as many useful names, the lower is the header. With none, the longer is the one to complain of.
static void keep_likelier(Reading *best, const Reading *other) {
    const HeaderScore *new = &other->score, *old = &best->score;
    if (new->numbers > 0 || new->useful < old->useful)
        return;
    if (new->useful > old->useful ||
        (new->useful > 0 ? other->row > best->row : new->known + new->unknown > old->known + old->unknown))
        *best = *other;
}

// Its divider is 0 if no held row could be a header.
static Reading likeliest_reading(HeadedFile *file) {
    Reading best = {0}, other;
    for (size_t row = 0; row < file->held.count; row++) {
        for (const char *divider = *file->divider ? file->divider : DIVIDERS " "; *divider; divider++)
            if (read_as_comment(file, row, *divider, &other))
                keep_likelier(&best, &other);
        const HeaderScore plain = score_row(file, &file->held.items[row]);
        keep_likelier(&best, &(Reading){row, plain, 0, plain.divider});
    }
    return best;
}

ReadResult header_read_row(HeadedFile *file, Problem *problem) {
    if (file->next_held == file->held.count)
        return csv_read(&file->row, &file->text, file->divider, problem);
    const CsvRow spent = file->row;
    file->row = file->held.items[file->next_held];
    file->held.items[file->next_held++] = spent;
    return READ_ONE;
}

static bool take_row(HeadedFile *file, const Reading *reading, Problem *problem) {
    file->roles.count = 0;
    *file->divider = reading->shot_divider;
    *file->comment_mark = reading->mark;
    if (!csv_split(&file->row, reading->score.divider, problem))
        return header_locate(file, file->row.cells.count, problem);
    if (reading->mark)
        remove_mark(&file->row);
    return header_take(file, problem);
}

static bool take_plain_row(HeadedFile *file, HeaderScore score, Problem *problem) {
    file->next_held = file->held.count;
    return take_row(file, &(Reading){.score = score, .shot_divider = score.divider}, problem);
}

static bool take_likeliest(HeadedFile *file, Problem *problem) {
    const Reading reading = likeliest_reading(file);
    if (!reading.score.divider)
        return REFUSE(problem, "%s has no header; its first row names the columns, as in shot,angle,speed",
                      file->text.name);
    file->next_held = reading.row;
    header_read_row(file, problem);
    return take_row(file, &reading, problem);
}

// Whether the last held row is the first shot under a comment that has only known names. Its numbers may be
// divided by blanks, and a pipe is waiting for its answer.
static bool follows_commented_header(HeadedFile *file) {
    const size_t count = file->held.count;
    if (count < 2 || !csv_is_comment(&file->held.items[count - 2], COMMENT_MARKS))
        return false;
    const Reading reading = likeliest_reading(file);
    CsvRow *last = &file->held.items[count - 1];
    return reading.mark && reading.score.unknown == 0 &&
           score_with(file, last, reading.shot_divider).numbers == last->cells.count && last->cells.count > 1;
}

// A title may hold numbers too: "Date;2026", "Mass;0,057", or a year by itself. `named` if a row above has a
// useful name.
static bool begins_the_shots(HeadedFile *file, HeaderScore score, bool named) {
    const size_t titles = file->held.count - 1;
    if (csv_is_comment(&file->held.items[titles], COMMENT_MARKS))
        return false;
    return (score.numbers > 0 &&
            (named || (score.known == 0 && score.numbers == score.unknown && titles + score.numbers > 1))) ||
           follows_commented_header(file);
}

// `result` is that of reading the current row.
static bool search_from(HeadedFile *file, ReadResult result, Problem *problem) {
    for (bool named = false; result == READ_ONE;
         result = csv_read(&file->row, &file->text, dividers_of(file), problem)) {
        if (note_divider(file))
            continue;
        const HeaderScore score = score_row(file, &file->row);
        if (score.known + score.unknown == 0)
            continue;
        file->may_be_title = score.unknown == 0 && score.known == 1 && score.useful == 1;
        if (score.unknown == 0 && score.useful > 0)
            return take_plain_row(file, score, problem);
        ARRAY_PUSH(file->held, file->row);
        file->row = (CsvRow){0};
        if (file->held.count == TITLE_ROWS_MAX || begins_the_shots(file, score, named))
            break;
        named |= score.useful > 0 && score.numbers == 0;
    }
    return result != READ_PROBLEM && take_likeliest(file, problem);
}

bool header_find(HeadedFile *file, Problem *problem) {
    return search_from(file, csv_read(&file->row, &file->text, DIVIDERS, problem), problem);
}

bool header_retake(HeadedFile *file, Problem *problem, bool *taken) {
    const char divider = *file->divider;
    *file->divider = '\0';
    const HeaderScore score = score_row(file, &file->row);
    // Under "shot" alone, any text is a label, a lone name too.
    const bool labels = *file->roles.items == ROLE_LABEL;
    if (score.unknown == 0)
        *taken = score.known > labels;
    else
        *taken = !labels && score.useful > 0 && score.numbers == 0;
    if (!*taken) {
        *file->divider = divider;
        return true;
    }
    while (file->held.count > 0)
        csv_free(&file->held.items[--file->held.count]);
    return search_from(file, READ_ONE, problem);
}
