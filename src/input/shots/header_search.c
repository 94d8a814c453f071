#include "input/shots/header_search.h"

#include "input/text/number.h"

#include <string.h>

#define DIVIDERS ",;\t"
#define COMMENT_MARKS "#%/"

enum { TITLE_ROWS_MAX = 100 };

// A row, if it were the header. These count its cells.
typedef struct {
    size_t known, useful, unknown, numbers; // a useful name is a known one that is not passed over
    size_t newer;                           // among the unknown, as ROLES_NEWER explains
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
        const bool newer = role_is_newer(role);
        score.known += role < ROLE_NONE && !newer;
        score.useful += role <= ROLE_LABEL && !newer;
        score.unknown += role_is_ignored(role) || newer;
        score.newer += newer;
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
        if (sense > most ||
            (sense == most && (other.unknown + other.known == 0 || (most == 0 && other.newer > best.newer))))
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

// Of two with as many useful names, the lower is the header. With none, newer names decide in the same way.
// With none of those, the longer is the one to complain of.
static void keep_likelier(Reading *best, const Reading *other) {
    const HeaderScore *new = &other->score, *old = &best->score;
    const bool any_useful = new->useful + old->useful > 0;
    const size_t names = any_useful ? new->useful : new->newer, most = any_useful ? old->useful : old->newer;
    if (new->numbers > 0 || names < most)
        return;
    if (names > most || (names > 0 ? other->row > best->row : new->unknown > old->unknown))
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
    return reading.mark && reading.score.unknown == reading.score.newer &&
           score_with(file, last, reading.shot_divider).numbers == last->cells.count && last->cells.count > 1;
}

// A title may hold numbers too: "Date;2026", or a year by itself. `named` if a row above has a known name.
static bool begins_the_shots(HeadedFile *file, HeaderScore score, bool named) {
    const size_t titles = file->held.count - 1;
    if (csv_is_comment(&file->held.items[titles], COMMENT_MARKS))
        return false;
    return (score.numbers > 0 && (named || (score.numbers == score.unknown && titles + score.numbers > 1))) ||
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
        file->may_be_title = score.unknown == 0 && score.known == 1;
        if (score.unknown == 0)
            return take_plain_row(file, score, problem);
        ARRAY_PUSH(file->held, file->row);
        file->row = (CsvRow){0};
        if (file->held.count == TITLE_ROWS_MAX || begins_the_shots(file, score, named))
            break;
        named |= score.known > 0 && score.numbers == 0;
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
        *taken = !labels && score.useful + score.newer > 0 && score.numbers == 0;
    if (!*taken) {
        *file->divider = divider;
        return true;
    }
    while (file->held.count > 0)
        csv_free(&file->held.items[--file->held.count]);
    return search_from(file, READ_ONE, problem);
}
