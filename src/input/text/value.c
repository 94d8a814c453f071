#include "input/text/value.h"

#include <ctype.h>

#define DECIMAL_COMMA "a comma divides numbers, so write a decimal comma as a point"

typedef struct {
    Slice rest;
    Numbers *numbers;
    const Variables *variables;
    uint32_t closer;     // of the bracket that is open, or 0
    bool joined;         // the next number belongs to the last group
    bool commas, blanks; // what has joined the last group
    bool by_colons;      // only colons divide groups, as in "0 0:4 3"
    bool bracketed;      // a group has been in brackets
    bool after_colon;    // one has divided the groups
} ListParser;

// A round bracket is a formula's, unless it holds several numbers, or a whole group like one before it:
// (3,0),(45),(2). Where colons divide the groups, that group is a plain number: (0,0):(1+2),7 has two.
static bool opens_group(const ListParser *parser) {
    Slice rest = parser->rest;
    if (parser->closer || !scan_take(&rest, '('))
        return false;
    const Slice inside = scan_outside_brackets(&rest, " ,:;)");
    if (!scan_take(&rest, ')'))
        return !slice_is_empty(rest);
    const Slice after = scan_until(&rest, " ,:;(");
    return parser->bracketed && slice_is_empty(after) &&
           (!parser->after_colon || number_parse(inside, &(real){0}, &(Problem){0}));
}

static bool add_number(ListParser *parser, Problem *problem) {
    Numbers *numbers = parser->numbers;
    Slice ahead = parser->rest;
    Coefficient read;
    if (slice_is_empty(ahead))
        return REFUSE(problem, "a number is missing");
    if (scan_take_any(&ahead, " ,:;)[]{}\""))
        return REFUSE(problem, "a number is missing before '%.*s'", SHOWN(parser->rest));
    if (!formula_scan(&parser->rest, parser->variables, &read, problem))
        return false;
    if (scan_peek(parser->rest) == '(' && !opens_group(parser))
        return REFUSE(problem, "a * is missing before '%.*s'", SHOWN(parser->rest));
    if (numbers->values.count < 3)
        numbers->first[numbers->values.count] = read;
    ARRAY_PUSH(numbers->values, read.value);
    if (!parser->joined) {
        ARRAY_PUSH(numbers->group_sizes, 0);
        parser->commas = parser->blanks = false;
    }
    numbers->group_sizes.items[numbers->group_sizes.count - 1]++;
    return !(parser->commas && parser->blanks) ||
           REFUSE(problem, "commas and blanks are mixed in one vector; " DECIMAL_COMMA);
}

static void open_bracket(ListParser *parser) {
    static const char pairs[] = "()[]{}\"\"";
    scan_blanks(&parser->rest);
    for (int i = opens_group(parser) ? 0 : 2; pairs[i] && !parser->closer; i += 2)
        if (scan_take(&parser->rest, pairs[i]))
            parser->closer = (uint32_t)pairs[i + 1];
    scan_blanks(&parser->rest);
}

// Reads what follows a number. False at the end of the list.
static bool read_divider(ListParser *parser) {
    Slice *rest = &parser->rest;
    scan_blanks(rest);
    const bool closes = parser->closer && scan_take(rest, (char)parser->closer);
    if (closes)
        parser->closer = 0;
    parser->bracketed |= closes;
    scan_blanks(rest);
    if (scan_take(rest, ',')) {
        parser->numbers->has_comma = parser->commas = true;
        parser->joined = !closes;
        return true;
    }
    const bool divided = scan_take_any(rest, ":;");
    parser->after_colon |= divided;
    parser->joined = !divided && !closes && (parser->closer || parser->by_colons);
    parser->blanks |= parser->joined;
    scan_blanks(rest);
    return !slice_is_empty(*rest);
}

// A comma in a function's brackets does not count.
static bool has_dividing_comma(Slice text) {
    for (;;) {
        const Slice before = scan_until(&text, ",(");
        if (!scan_take(&text, '('))
            return !slice_is_empty(text);
        if (!slice_is_empty(before) && isalpha((unsigned char)before.end[-1]))
            scan_outside_brackets(&text, ")");
    }
}

static bool parse_list(Slice text, const Variables *variables, Numbers *numbers, Problem *problem) {
    *numbers = (Numbers){0};
    Slice from_colon = text;
    scan_until(&from_colon, ":");
    ListParser parser = {text, numbers, variables,
                         .by_colons = !slice_is_empty(from_colon) && !has_dividing_comma(text)};
    do {
        open_bracket(&parser);
        if (!add_number(&parser, problem))
            return false;
    } while (read_divider(&parser));
    return !parser.closer || REFUSE(problem, "a closing %c is missing", (char)parser.closer);
}

bool numbers_parse(Slice text, Numbers *numbers, Problem *problem) {
    return parse_list(text, NULL, numbers, problem);
}

void numbers_free(Numbers *numbers) {
    free(numbers->values.items);
    free(numbers->group_sizes.items);
}

static bool groups_match(const Numbers *numbers, const FieldForm *fields) {
    const size_t groups = numbers->group_sizes.count, least = fields->points + fields->scalars;
    if (groups < least || (groups > least && !fields->more_points))
        return false;
    for (size_t i = 0; i < groups; i++) {
        const size_t size = numbers->group_sizes.items[i];
        if (i < groups - fields->scalars ? size < 2 || size > 3 : size != 1)
            return false;
    }
    return true;
}

// The size of each point if the numbers are the fields as a flat list, else 0.
static size_t flat_dimensions(const Numbers *numbers, const FieldForm *fields) {
    if (fields->more_points || fields->points == 0 || (numbers->group_sizes.count > 1 && numbers->has_comma))
        return 0;
    for (int size = 2; size <= 3; size++)
        if ((fields->dimensions == 0 || fields->dimensions == size) &&
            numbers->values.count == fields->points * (size_t)size + fields->scalars)
            return (size_t)size;
    return 0;
}

bool numbers_match(Numbers *numbers, const FieldForm *fields, Problem *problem) {
    if (groups_match(numbers, fields))
        return true;
    const size_t size = flat_dimensions(numbers, fields), count = numbers->values.count;
    if (size == 0) {
        const bool surplus = count > 2 * fields->points + fields->scalars;
        return REFUSE(problem, "expected %s, but found %zu number%s%s%s", fields->syntax, count,
                      count == 1 ? "" : "s",
                      numbers->group_sizes.count > 1 && numbers->has_comma ? " grouped otherwise" : "",
                      numbers->has_comma && surplus ? "; " DECIMAL_COMMA : "");
    }
    ARRAY_RESERVE(numbers->group_sizes, fields->points + fields->scalars);
    numbers->group_sizes.count = fields->points + fields->scalars;
    for (size_t i = 0; i < numbers->group_sizes.count; i++)
        numbers->group_sizes.items[i] = i < fields->points ? size : 1;
    return true;
}

size_t numbers_unpack(const Numbers *numbers, size_t point_count, Vec3 *points, real *scalars) {
    const real *value = numbers->values.items;
    size_t with_z = 0;
    for (size_t i = 0; i < numbers->group_sizes.count; i++) {
        const size_t size = numbers->group_sizes.items[i];
        if (i < point_count)
            points[i] = (Vec3){value[0], value[1], size == 3 ? value[2] : 0};
        else if (scalars)
            scalars[i - point_count] = *value;
        with_z += size == 3;
        value += size;
    }
    return with_z;
}

bool value_fields(Slice text, const FieldForm *fields, Vec3 *points, real *scalars, size_t *with_z,
                  Problem *problem) {
    Numbers numbers;
    const bool ok = numbers_parse(text, &numbers, problem) && numbers_match(&numbers, fields, problem);
    if (ok)
        *with_z = numbers_unpack(&numbers, fields->points, points, scalars);
    numbers_free(&numbers);
    return ok;
}

bool value_check(real value, Range range, Problem *problem) {
    const bool whole = value == floor(value) && value <= WHOLE_MAX;
    const struct {
        bool holds;
        const char *wanted;
    } ranges[] = {
        [RANGE_ANY] = {true, ""},
        [RANGE_NOT_NEGATIVE] = {value >= 0, "0 or more"},
        [RANGE_POSITIVE] = {value > 0, "more than 0"},
        [RANGE_SHARE] = {value >= 0 && value <= 1, "from 0 to 1"},
        [RANGE_WHOLE] = {value >= 0 && whole, "a whole number from 0 to 9e15"},
        [RANGE_COUNT] = {value >= 1 && whole, "a whole number from 1 to 9e15"},
    };
    // Where rounding is all that is wrong, as with sqrt(2)^2, the message must show it.
    const int digits = fabs(value - round(value)) < ROUNDING * fabs(round(value)) ? 17 : 15;
    return ranges[range].holds || REFUSE(problem, "%.*g is out of range; it must be %s", digits,
                                         (double)value, ranges[range].wanted);
}

// For a caller that needs only `first` and the counts: the lists are freed. The form may be NULL, for any.
static bool parse_few(Slice text, const Variables *variables, const FieldForm *form, Numbers *numbers,
                      Problem *problem) {
    const bool ok =
        parse_list(text, variables, numbers, problem) && (!form || numbers_match(numbers, form, problem));
    numbers_free(numbers);
    return ok;
}

bool value_coefficient(Slice text, Range range, const Variables *variables, Coefficient *coefficient,
                       Problem *problem) {
    Numbers numbers;
    if (!parse_few(text, variables, &(FieldForm){.scalars = 1, .syntax = "one number"}, &numbers, problem))
        return false;
    *coefficient = numbers.first[0];
    return coefficient->formula || value_check(coefficient->value, range, problem);
}

bool value_scalar(Slice text, Range range, real *value, Problem *problem) {
    Coefficient constant;
    if (!value_coefficient(text, range, NULL, &constant, problem))
        return false;
    *value = constant.value;
    return true;
}

bool value_or_infinite(Slice text, Range range, real *value, Problem *problem) {
    if (!slice_is(text, "inf") && !slice_is(text, "infinity"))
        return value_scalar(text, range, value, problem);
    *value = INFINITY;
    return true;
}

bool value_vector(Slice text, Vec3 *vector, Problem *problem) {
    return value_fields(text, &VECTOR_FORM, vector, NULL, &(size_t){0}, problem);
}

bool value_coefficient_vector(Slice text, const Variables *variables, Coefficient vector[3],
                              Problem *problem) {
    Numbers numbers;
    if (!parse_few(text, variables, &VECTOR_FORM, &numbers, problem))
        return false;
    memcpy(vector, numbers.first, sizeof numbers.first);
    return true;
}

// Like 9,81 or (-9,81): nothing but digits on either side of a comma.
static bool is_two_whole_numerals(Slice text) {
    scan_span(&text, " ([{\"+-");
    scan_span(&text, "0123456789 ");
    const bool comma = scan_take(&text, ',');
    scan_span(&text, "0123456789 ");
    return comma && (slice_is_empty(text) || scan_take_any(&text, ")]}\";"));
}

bool value_gravity(Slice text, Vec3 *gravity, Problem *problem) {
    Numbers numbers;
    if (!parse_few(text, NULL, NULL, &numbers, problem))
        return false;
    const real x = numbers.first[0].value, y = numbers.first[1].value;
    if (numbers.values.count == 2 && x != 0 && y != 0 && is_two_whole_numerals(text))
        return REFUSE(
            problem,
            "'%.*s' looks like a decimal comma; write it with a point, or write %g,%g,0 if you mean a vector",
            SHOWN(text), (double)x, (double)y);
    *gravity = (Vec3){0, 0 - fabs(x), 0};
    return numbers.values.count == 1 || value_vector(text, gravity, problem);
}

bool value_spin(Slice text, Vec3 *spin, Problem *problem) {
    Numbers numbers;
    if (!parse_few(text, NULL, NULL, &numbers, problem))
        return false;
    if (numbers.values.count == 3)
        return value_vector(text, spin, problem);
    *spin = (Vec3){0, 0, numbers.first[0].value};
    return numbers.values.count == 1 ||
           REFUSE(problem, "'%.*s' is not a spin; write X,Y,Z, or one number for a spin about +z%s",
                  SHOWN(text), numbers.has_comma ? " (with a point, not a decimal comma)" : "");
}

bool value_check_corners(const Vec3 corners[2], size_t with_z, Problem *problem) {
    if (with_z == 1)
        return REFUSE(problem,
                      "one corner has a z and the other has none; give both as X,Y or both as X,Y,Z");
    for (int axis = 0; axis < (with_z ? 3 : 2); axis++)
        if (vec3_get(corners[0], axis) >= vec3_get(corners[1], axis))
            return REFUSE(
                problem,
                "the first corner must be less than the second, and along %c it is not; write MIN:MAX",
                "xyz"[axis]);
    return true;
}

bool value_bounds(Slice text, Aabb *bounds, Problem *problem) {
    Vec3 corners[2] = {0};
    size_t with_z;
    if (!value_fields(text, &(FieldForm){.points = 2, .syntax = "MIN:MAX, such as -9,-5:9,5"}, corners, NULL,
                      &with_z, problem) ||
        !value_check_corners(corners, with_z, problem))
        return false;
    *bounds = (Aabb){corners[0], corners[1]};
    if (with_z == 0)
        *bounds = aabb_along_z(*bounds);
    return true;
}

bool value_flag(Slice text, bool *flag, Problem *problem) {
    static const char *const words[] = {"", "yes", "true", "on", "1", "no", "false", "off", "0"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (slice_is(text, words[i])) {
            *flag = i < 5;
            return true;
        }
    return REFUSE(problem, "'%.*s' is neither yes nor no; this needs no value", SHOWN(text));
}
