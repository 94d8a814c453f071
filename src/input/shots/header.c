#include "input/shots/header.h"

#include "input/shots/wording.h"

#include <string.h>
#include <strings.h>

// A bit for each heading that a shot takes something from.
#define USEFUL ((1U << (HEADING_LABEL + 1)) - 1)

bool header_locate(const HeadedFile *file, size_t column, Problem *problem) {
    const int heading = header_heading(file, column);
    if (heading < PARAMETERS)
        return LOCATE(problem, "%s:%zu: column %zu (%s)", file->text.name, file->row.line_number, column + 1,
                      parameter_names[heading]);
    return LOCATE(problem, "%s:%zu: column %zu", file->text.name, file->row.line_number, column + 1);
}

int heading_of(const HeadedFile *file, const CsvRow *row, size_t column) {
    const Slice name = slice_trimmed(row->cells.items[column]);
    const size_t length = slice_length(name);
    if (length == 0)
        return HEADING_NONE;
    if (slice_is(name, "shot"))
        return HEADING_LABEL;
    if (slice_is(name, "event"))
        return HEADING_EVENT;
    if (parameter_by_name(name) < PARAMETERS)
        return (int)parameter_by_name(name);
    if (slice_is(name, "part"))
        return HEADING_UNUSED; // a column of the output, but newer, and common in titles
    if (row->filled == 1 && (slice_is(name, "path") || slice_is(name, "miss")))
        return HEADING_UNKNOWN; // by itself, either is a title
    for (size_t i = 0; i < file->passed_over.count; i++)
        if (strlen(file->passed_over.names[i]) == length &&
            strncasecmp(name.start, file->passed_over.names[i], length) == 0)
            return HEADING_PASSED_OVER;
    return HEADING_UNKNOWN;
}

// The known name that an unknown one was meant as, or NULL. `present` and `excluded` have a bit for each
// heading. Beside speed, "Club speed" is something else.
static const char *near_miss(Slice name, unsigned present, unsigned excluded) {
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (!(excluded >> parameter & 1) && wording_misspells(name, parameter_names[parameter]))
            return parameter_names[parameter];
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        if (!((present | excluded) >> parameter & 1) && wording_qualifies(name, parameter_names[parameter]))
            return parameter_names[parameter];
    return wording_misspells(name, "shot") ? "shot" : NULL;
}

static bool is_undivided(const CsvRow *row) {
    return row->cells.count == 1 && strpbrk(row->cells.items->start, " |:");
}

static bool refuse_useless(const CsvRow *row, Slice name, Problem *problem) {
    if (is_undivided(row))
        return REFUSE(
            problem,
            "'%.*s' is not a header; that has a name for each column, such as shot, angle and speed, divided by commas, semicolons or tabs",
            SHOWN(name));
    return REFUSE(problem,
                  "unknown column '%.*s', and no other sets a shot; a shot can have its own" PARAMETER_LIST,
                  SHOWN(name));
}

static bool check_unknown(const HeadedFile *file, unsigned present, Problem *problem) {
    const CsvRow *row = &file->row;
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < row->cells.count; i++) {
        if (header_heading(file, i) != HEADING_UNKNOWN)
            continue;
        first = first < i ? first : i;
        const Slice name = slice_trimmed(row->cells.items[i]);
        if (!is_undivided(row) && near_miss(name, present, file->lenient ? HEADINGS_NEWER : 0)) {
            problem_set(problem, STATUS_WRONG,
                        "unknown column '%.*s'; did you mean '%s'? If not, give it a name less like that",
                        SHOWN(name), near_miss(name, present, 0));
            return header_locate(file, i, problem);
        }
    }
    return first == SIZE_MAX || (present & USEFUL) || refuse_useless(row, row->cells.items[first], problem) ||
           header_locate(file, first, problem);
}

static void warn_of_unknown(const HeadedFile *file) {
    char list[1024] = "";
    size_t length = 0, count = 0, unlisted = 0;
    for (size_t i = 0; i < file->headings.count; i++) {
        if (header_heading(file, i) != HEADING_UNKNOWN)
            continue;
        const Slice name = slice_trimmed(file->row.cells.items[i]);
        if (length + (size_t)slice_shown(name) + sizeof ", ''" > sizeof list)
            unlisted++;
        else
            length += (size_t)snprintf(list + length, sizeof list - length, "%s'%.*s'", count ? ", " : "",
                                       SHOWN(name));
        count++;
    }
    if (count > 0)
        text_warn(&file->text, file->row.line_number, "passing over the unknown column%s %s%s",
                  count > 1 ? "s" : "", list, unlisted > 0 ? " and more" : "");
}

bool header_forgive(const HeadedFile *file, size_t column, const char *outcome, Problem *problem) {
    header_locate(file, column, problem);
    if (!file->lenient || !heading_is_newer(header_heading(file, column)))
        return false;
    if (outcome && file->text.warnings)
        fprintf(file->text.warnings, "bounce: warning: %s; %s\n", problem->text, outcome);
    return true;
}

static bool check_repeats(HeadedFile *file, Problem *problem) {
    unsigned seen = 0;
    for (size_t i = 0; i < file->headings.count; i++) {
        const int heading = header_heading(file, i);
        if ((seen & USEFUL) >> heading & 1) {
            problem_set(problem, STATUS_WRONG, "there are two columns '%.*s'; leave one out",
                        SHOWN(file->row.cells.items[i]));
            if (!header_forgive(file, i, "this one is passed over", problem))
                return false;
            file->headings.items[i] = HEADING_UNUSED;
        }
        seen |= 1U << heading;
    }
    return true;
}

bool header_take(HeadedFile *file, Problem *problem) {
    unsigned present = 0;
    file->headings.count = 0;
    for (size_t i = 0; i < file->row.cells.count; i++) {
        const int heading = heading_of(file, &file->row, i);
        if (!ARRAY_PUSH(file->headings, heading))
            return OUT_OF_MEMORY(problem);
        present |= 1U << heading;
    }
    file->lenient = present & USEFUL & ~HEADINGS_NEWER;
    if (!check_repeats(file, problem) || !check_unknown(file, present, problem))
        return false;
    warn_of_unknown(file);
    file->parameters = present & ((1U << PARAMETERS) - 1);
    return true;
}
