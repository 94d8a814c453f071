#include "input/shots/header.h"

#include "input/text/number.h"

#include <string.h>
#include <strings.h>

#define DIVIDERS ",;\t"

enum { TITLE_ROWS_MAX = 100 };

// A row, if it were the header.
typedef struct {
    size_t known, unknown, numbers; // how many cells
    char divider;
} HeaderScore;

bool header_locate(const HeadedFile *file, size_t column, Problem *problem) {
    const int heading = header_heading(file, column);
    if (heading < PARAMETERS)
        return LOCATE(problem, "%s:%zu: column %zu (%s)", file->text.name, file->row.line_number, column + 1,
                      parameter_names[heading]);
    return LOCATE(problem, "%s:%zu: column %zu", file->text.name, file->row.line_number, column + 1);
}

static int heading_of(const HeadedFile *file, Slice cell) {
    const Slice name = slice_trimmed(cell);
    const size_t length = slice_length(name);
    if (length == 0)
        return HEADING_NONE;
    if (slice_is(name, "shot"))
        return HEADING_LABEL;
    if (slice_is(name, "event"))
        return HEADING_EVENT;
    if (parameter_by_name(name) < PARAMETERS)
        return (int)parameter_by_name(name);
    if (file->row.filled == 1 && (slice_is(name, "path") || slice_is(name, "miss")))
        return HEADING_UNKNOWN; // by itself, either is a title
    for (size_t i = 0; i < file->passed_over.count; i++)
        if (strlen(file->passed_over.names[i]) == length &&
            strncasecmp(name.start, file->passed_over.names[i], length) == 0)
            return HEADING_PASSED_OVER;
    return HEADING_UNKNOWN;
}

static HeaderScore score_with(HeadedFile *file, char divider) {
    Problem ignored;
    HeaderScore score = {.unknown = !csv_split(&file->row, divider, &ignored), .divider = divider};
    for (size_t i = 0; i < file->row.cells.count; i++) {
        const int heading = heading_of(file, file->row.cells.items[i]);
        score.known += heading < HEADING_NONE;
        score.unknown += heading == HEADING_UNKNOWN;
        score.numbers += number_parse(slice_trimmed(file->row.cells.items[i]), &(real){0}, &ignored);
    }
    return score;
}

static const char *dividers_of(const HeadedFile *file) {
    return *file->divider ? file->divider : DIVIDERS;
}

// With the divider that makes the most sense of it, and else leaves the least that makes none.
static HeaderScore score_row(HeadedFile *file) {
    const char *dividers = dividers_of(file);
    HeaderScore best = score_with(file, *dividers);
    while (*++dividers) {
        const HeaderScore other = score_with(file, *dividers);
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

static bool take_header(HeadedFile *file, char divider, Problem *problem) {
    unsigned seen = 0;
    file->headings.count = 0;
    if (!csv_split(&file->row, divider, problem))
        return header_locate(file, file->row.cells.count, problem);
    for (size_t i = 0; i < file->row.cells.count; i++) {
        const Slice name = file->row.cells.items[i];
        const int heading = heading_of(file, name);
        const bool twice = heading <= HEADING_LABEL && seen >> heading & 1;
        if (heading == HEADING_UNKNOWN && file->row.cells.count == 1 && strpbrk(name.start, " |:"))
            problem_set(
                problem, STATUS_WRONG,
                "'%.*s' is not a header; that has names such as shot, angle and speed, divided by commas, semicolons or tabs",
                SHOWN(name));
        else if (heading == HEADING_UNKNOWN)
            parameter_refuse_unknown(name, "column", problem);
        if (twice)
            problem_set(problem, STATUS_WRONG, "there are two columns '%.*s'; leave one out", SHOWN(name));
        if (heading == HEADING_UNKNOWN || twice)
            return header_locate(file, i, problem);
        if (!ARRAY_PUSH(file->headings, heading))
            return OUT_OF_MEMORY(problem);
        seen |= 1U << heading;
    }
    file->parameters = seen & ((1U << PARAMETERS) - 1);
    return true;
}

bool header_retake(HeadedFile *file, Problem *problem, bool *taken) {
    const char divider = *file->divider;
    *file->divider = '\0';
    const HeaderScore score = score_row(file);
    // Under "shot" alone, a lone name is a label.
    *taken = score.unknown == 0 && score.known > (*file->headings.items == HEADING_LABEL);
    *file->divider = (char)(*taken ? score.divider : divider);
    return !*taken || take_header(file, score.divider, problem);
}

bool header_find(HeadedFile *file, Problem *problem) {
    HeaderScore likeliest = {0};
    problem_set(problem, STATUS_WRONG,
                "%s has no header; its first row names the columns, as in shot,angle,speed", file->text.name);
    for (size_t titles = 0; titles < TITLE_ROWS_MAX;) {
        if (csv_read(&file->row, &file->text, dividers_of(file), problem) != READ_ONE)
            return false;
        if (note_divider(file))
            continue;
        const HeaderScore score = score_row(file);
        if (score.known + score.unknown == 0)
            continue;
        if (score.unknown == 0) {
            *file->divider = score.divider;
            file->may_be_title = score.known == 1;
            return take_header(file, score.divider, problem);
        }
        if (score.numbers > 0 &&
            (likeliest.known > 0 || (score.numbers == score.unknown && titles + score.numbers > 1)))
            return false;
        titles++;
        // This keeps the complaint about the likeliest header, in case no better one follows.
        if (score.numbers == 0 && (score.known != likeliest.known ? score.known > likeliest.known
                                                                  : score.unknown > likeliest.unknown)) {
            likeliest = score;
            take_header(file, score.divider, problem);
        }
    }
    return false;
}
