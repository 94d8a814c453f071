#include "input/shots/header.h"

#include "input/shots/wording.h"

#include <string.h>
#include <strings.h>

// A bit for each role that a shot takes something from.
#define USEFUL ((1U << (ROLE_LABEL + 1)) - 1)

bool header_locate(const HeadedFile *file, size_t column, Problem *problem) {
    const int role = header_role(file, column);
    if (role < PARAMETERS)
        return LOCATE(problem, "%s:%zu: column %zu (%s)", file->text.name, file->row.line_number, column + 1,
                      parameter_names[role]);
    return LOCATE(problem, "%s:%zu: column %zu", file->text.name, file->row.line_number, column + 1);
}

int role_of(const HeadedFile *file, const CsvRow *row, size_t column) {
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
    if (slice_is(name, "part") || slice_is(name, "ball"))
        return ROLE_UNUSED; // columns of the output, but newer, and common in titles
    if (row->filled == 1 && (slice_is(name, "path") || slice_is(name, "miss")))
        return ROLE_UNKNOWN; // by itself, either is a title
    for (size_t i = 0; i < file->passed_over.count; i++)
        if (strlen(file->passed_over.names[i]) == length &&
            strncasecmp(name.start, file->passed_over.names[i], length) == 0)
            return ROLE_PASSED_OVER;
    return ROLE_UNKNOWN;
}

// The known name that an unknown one was meant as, or NULL. `present` and `excluded` have a bit for each
// role. Beside speed, "Club speed" is something else.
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
        if (header_role(file, i) != ROLE_UNKNOWN)
            continue;
        first = first < i ? first : i;
        const Slice name = slice_trimmed(row->cells.items[i]);
        if (!is_undivided(row) && near_miss(name, present, file->lenient ? ROLES_NEWER : 0)) {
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
    for (size_t i = 0; i < file->roles.count; i++) {
        if (header_role(file, i) != ROLE_UNKNOWN)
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
    if (!file->lenient || !role_is_newer(header_role(file, column)))
        return false;
    if (outcome && file->text.warnings)
        fprintf(file->text.warnings, "bounce: warning: %s; %s\n", problem->text, outcome);
    return true;
}

static bool check_repeats(HeadedFile *file, Problem *problem) {
    unsigned seen = 0;
    for (size_t i = 0; i < file->roles.count; i++) {
        const int role = header_role(file, i);
        if ((seen & USEFUL) >> role & 1) {
            problem_set(problem, STATUS_WRONG, "there are two columns '%.*s'; leave one out",
                        SHOWN(file->row.cells.items[i]));
            if (!header_forgive(file, i, "this one is passed over", problem))
                return false;
            file->roles.items[i] = ROLE_UNUSED;
        }
        seen |= 1U << role;
    }
    return true;
}

bool header_take(HeadedFile *file, Problem *problem) {
    unsigned present = 0;
    file->roles.count = 0;
    for (size_t i = 0; i < file->row.cells.count; i++) {
        const int role = role_of(file, &file->row, i);
        ARRAY_PUSH(file->roles, role);
        present |= 1U << role;
    }
    file->lenient = present & USEFUL & ~ROLES_NEWER;
    if (!check_repeats(file, problem) || !check_unknown(file, present, problem))
        return false;
    warn_of_unknown(file);
    file->parameters = present & ((1U << PARAMETERS) - 1);
    return true;
}
