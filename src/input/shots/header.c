// The header is the first row in which every name is known. What stands above it is a title, unless it
// turns out to have been meant as the header itself.
#include "input/shots/shots_file.h"
#include "input/text/number.h"

#include <string.h>
#include <strings.h>

#define DIVIDERS ",;\t"

enum { TITLE_ROWS_MAX = 100 };

// A row, if it were the header.
typedef struct {
    size_t known, unknown, numbers; // how many cells
    char divider;
} Tally;

static int heading_of(const Shots *shots, Slice cell) {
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
    if (shots->cells.filled == 1 && (slice_is(name, "path") || slice_is(name, "miss")))
        return HEADING_UNKNOWN; // by itself, either is a title
    for (size_t i = 0; i < shots->passed_over.count; i++)
        if (strlen(shots->passed_over.names[i]) == length &&
            strncasecmp(name.start, shots->passed_over.names[i], length) == 0)
            return HEADING_PASSED_OVER;
    return HEADING_UNKNOWN;
}

static Tally tally_with(Shots *shots, char divider) {
    Problem ignored;
    Tally tally = {.unknown = !cells_split(&shots->cells, divider, &ignored), .divider = divider};
    for (size_t i = 0; i < shots->cells.at.count; i++) {
        const int heading = heading_of(shots, shots->cells.at.items[i]);
        tally.known += heading < HEADING_NONE;
        tally.unknown += heading == HEADING_UNKNOWN;
        tally.numbers += number_parse(slice_trimmed(shots->cells.at.items[i]), &(real){0}, &ignored);
    }
    return tally;
}

static const char *dividers_of(const Shots *shots) {
    return *shots->divider ? shots->divider : DIVIDERS;
}

// With the divider that makes the most sense of it, and else leaves the least that makes none.
static Tally tally_row(Shots *shots) {
    const char *dividers = dividers_of(shots);
    Tally best = tally_with(shots, *dividers);
    while (*++dividers) {
        const Tally other = tally_with(shots, *dividers);
        const size_t sense = other.known + other.numbers, most = best.known + best.numbers;
        if (sense > most || (sense == most && other.unknown + other.known == 0))
            best = other;
    }
    return best;
}

// Excel's "sep=;". A spreadsheet that has saved it again may have quoted it or added empty cells.
static bool note_divider(Shots *shots) {
    Slice rest = slice_of(shots->cells.row.items);
    scan_take(&rest, '"');
    if (!slice_is(scan_until(&rest, "="), "sep") || !scan_take(&rest, '='))
        return false;
    if (*rest.start && strchr(DIVIDERS "|", *rest.start))
        shots->divider[0] = *rest.start;
    return true;
}

static bool take_header(Shots *shots, char divider, Problem *problem) {
    unsigned seen = 0;
    shots->headings.count = 0;
    if (!cells_split(&shots->cells, divider, problem))
        return shots_locate(shots, shots->cells.at.count, problem);
    for (size_t i = 0; i < shots->cells.at.count; i++) {
        const Slice name = shots->cells.at.items[i];
        const int heading = heading_of(shots, name);
        const bool twice = heading <= HEADING_LABEL && seen >> heading & 1;
        if (heading == HEADING_UNKNOWN && shots->cells.at.count == 1 && strpbrk(name.start, " |:"))
            problem_set(
                problem, STATUS_WRONG,
                "'%.*s' is not a header; that has names such as shot, angle and speed, divided by commas, semicolons or tabs",
                SHOWN(name));
        else if (heading == HEADING_UNKNOWN)
            parameter_refuse_unknown(name, "column", problem);
        if (twice)
            problem_set(problem, STATUS_WRONG, "there are two columns '%.*s'; leave one out", SHOWN(name));
        if (heading == HEADING_UNKNOWN || twice)
            return shots_locate(shots, i, problem);
        if (!ARRAY_PUSH(shots->headings, heading))
            return OUT_OF_MEMORY(problem);
        seen |= 1U << heading;
    }
    shots->parameters = seen & ((1U << PARAMETERS) - 1);
    return true;
}

bool shots_retake_header(Shots *shots, Problem *problem, bool *taken) {
    const char divider = *shots->divider;
    *shots->divider = '\0';
    const Tally tally = tally_row(shots);
    // Under "shot" alone, a lone name is a label.
    *taken = tally.unknown == 0 && tally.known > (*shots->headings.items == HEADING_LABEL);
    *shots->divider = (char)(*taken ? tally.divider : divider);
    return !*taken || take_header(shots, tally.divider, problem);
}

bool shots_find_header(Shots *shots, Problem *problem) {
    Tally likeliest = {0};
    problem_set(problem, STATUS_WRONG,
                "%s has no header; its first row names the columns, as in shot,angle,speed",
                shots->text.name);
    for (size_t titles = 0; titles < TITLE_ROWS_MAX;) {
        if (cells_read(&shots->cells, &shots->text, dividers_of(shots), problem) != READ_ONE)
            return false;
        if (note_divider(shots))
            continue;
        const Tally tally = tally_row(shots);
        if (tally.known + tally.unknown == 0)
            continue;
        if (tally.unknown == 0) {
            *shots->divider = tally.divider;
            shots->may_be_title = tally.known == 1;
            return take_header(shots, tally.divider, problem);
        }
        if (tally.numbers > 0 &&
            (likeliest.known > 0 || (tally.numbers == tally.unknown && titles + tally.numbers > 1)))
            return false;
        titles++;
        // This keeps the complaint about the likeliest header, in case no better one follows.
        if (tally.numbers == 0 && (tally.known != likeliest.known ? tally.known > likeliest.known
                                                                  : tally.unknown > likeliest.unknown)) {
            likeliest = tally;
            take_header(shots, tally.divider, problem);
        }
    }
    return false;
}
