#include "input/value.h"

#include "base/words.h"
#include "scene/shot.h"

#include <ctype.h>

// A formula is read by recursive descent. Whatever is constant in it is worked out at once.
//     sum     = product { ("+" | "-") product }
//     product = signed { ("*" | "/") signed }
//     signed  = { "+" | "-" } operand [ ("^" | "**") signed ]
//     operand = numeral | name | "(" sum ")" | name "(" sum { "," sum } ")"

// The limit on open brackets, and on powers of powers. It bounds the recursion.
enum { NESTING_MAX = 100 };

// Each bracket can leave four operands waiting, and each power one.
_Static_assert(5 * NESTING_MAX + 4 <= FORMULA_STACK_MAX, "a formula's stack must hold the deepest nesting");

typedef struct {
    Slice whole, rest;
    Scope scope;
    Problem *problem;
    int brackets, powers; // that are open
    int count;
    Instruction *instructions;
} Parser;

Variable *variable_find(const Variables *variables, Slice name) {
    ARRAY_EACH(Variable, variable, *variables)
        if (slice_is(name, variable->name))
            return variable;
    return NULL;
}

// The whole formula, for a message.
static Slice quoted(const Parser *parser) {
    Slice rest = parser->whole;
    return scan_outside_brackets(&rest, " ,:;)]}\"");
}

#define NOT_A_NUMBER(parser, format, ...)                                                                    \
    REFUSE((parser)->problem, "'%.*s' is not a number; " format, SHOWN(quoted(parser)), __VA_ARGS__)

static bool refuse_as_number(const Parser *parser) {
    const char variable[] = {*parser->scope.letters, '\0'};
    return NOT_A_NUMBER(parser, NUMBER_ADVICE ", or a formula like 2*%s", *variable ? variable : "pi");
}

static bool refuse_missing(const Parser *parser, const char *what) {
    if (scan_peek(parser->rest) == ' ' || parser->rest.start == parser->whole.start)
        return NOT_A_NUMBER(parser, "%s", NUMBER_ADVICE ", or a formula without blanks");
    if (slice_is_empty(parser->rest))
        return NOT_A_NUMBER(parser, "%s is missing at its end", what);
    return NOT_A_NUMBER(parser, "%s is missing before '%.*s'", what, SHOWN(parser->rest));
}

static bool push(Parser *parser, Instruction instruction) {
    if (parser->count == FORMULA_INSTRUCTIONS_MAX)
        return REFUSE(parser->problem,
                      "the formula has more than the limit of %d numbers, names and operators",
                      FORMULA_INSTRUCTIONS_MAX);
    parser->instructions[parser->count++] = instruction;
    return true;
}

static bool push_constant(Parser *parser, real value) {
    return push(parser, (Instruction){OPERATION_CONSTANT, .constant = value});
}

// Adds an operation on the operands that have just been read, or its value if they are constants.
static bool emit(Parser *parser, Operation operation) {
    const int arity = operation_forms[operation].arity;
    Instruction *first = &parser->instructions[parser->count - arity], *last = first + arity - 1;
    const bool constant = last->operation == OPERATION_CONSTANT;
    if (operation == OPERATION_POWER && constant && last->constant == 2) {
        parser->count--;
        return emit(parser, OPERATION_SQUARE);
    }
    if (operation == OPERATION_DIVIDE && constant && last->constant == 0)
        return REFUSE(parser->problem, "'%.*s' divides by zero", SHOWN(quoted(parser)));
    if (!constant || first->operation != OPERATION_CONSTANT)
        return push(parser, (Instruction){.operation = operation});
    const real value = operation_apply(operation, first->constant, last->constant);
    parser->count -= arity;
    if (isfinite(value))
        return push_constant(parser, value);
    const Slice read = {parser->whole.start, parser->rest.start};
    return NOT_A_NUMBER(parser, "there is no finite value in '%.*s'", SHOWN(read));
}

static bool enter(Parser *parser, int *depth) {
    return ++*depth <= NESTING_MAX ||
           REFUSE(parser->problem, "the formula nests deeper than the limit of %d", NESTING_MAX);
}

static bool read_sum(Parser *parser);

static bool close_bracket(Parser *parser) {
    parser->brackets--;
    return scan_take(&parser->rest, ')') || refuse_missing(parser, "a closing )");
}

// After the opening bracket. min and max take any number of arguments from two up.
static bool read_arguments(Parser *parser, Operation operation) {
    if (!enter(parser, &parser->brackets) || !read_sum(parser))
        return false;
    const bool several = operation_forms[operation].arity > 1;
    if (scan_peek(parser->rest) == (several ? ')' : ','))
        return NOT_A_NUMBER(parser, "%s takes %s", operation_forms[operation].name,
                            several ? "two arguments or more" : "one argument");
    while (scan_take(&parser->rest, ','))
        if (!read_sum(parser) || !emit(parser, operation))
            return false;
    return close_bracket(parser) && (several || emit(parser, operation));
}

static bool refuse_function(const Parser *parser, Slice name) {
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    char known[8 * OPERATIONS] = "", *end = known;
    for (const OperationForm *form = operation_forms; form < operation_forms + OPERATIONS; form++)
        if (*form->name) {
            suggestion_consider(&suggestion, form->name);
            end += snprintf(end, (size_t)(known + sizeof known - end), " %s", form->name);
        }
    return suggestion.best ? NOT_A_NUMBER(parser, "'%.*s' is no function; did you mean '%s'?", SHOWN(name),
                                          suggestion.best)
                           : NOT_A_NUMBER(parser, "'%.*s' is no function; they are%s", SHOWN(name), known);
}

static bool refuse_variable(const Parser *parser, Slice name) {
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    ARRAY_EACH(const Variable, variable, parser->scope.variables)
        suggestion_consider(&suggestion, variable->name);
    if (suggestion.best && slice_length(name) > 1) // one letter is near to any other
        return NOT_A_NUMBER(parser, "'%.*s' is unknown; did you mean '%s'?", SHOWN(name), suggestion.best);
    if (!*parser->scope.letters && slice_length(name) == slice_length(quoted(parser)))
        return NOT_A_NUMBER(parser, "%s", NUMBER_ADVICE ", or a formula like 2*pi; or name it with --set");
    char known[128] = "", *end = known;
    for (const char *letter = parser->scope.letters; *letter; letter++)
        end += snprintf(end, (size_t)(known + sizeof known - end), "%c, ", *letter);
    return NOT_A_NUMBER(parser, "'%.*s' is unknown; a formula here can have %spi and the names of --set",
                        SHOWN(name), known);
}

static bool read_name(Parser *parser) {
    const Slice name = scan_name(&parser->rest);
    if (slice_is(name, "pi"))
        return push_constant(parser, PI);
    for (int i = 0; parser->scope.letters[i]; i++)
        if (slice_is(name, (char[]){parser->scope.letters[i], '\0'}))
            return push(parser, (Instruction){OPERATION_VARIABLE, .variable = i});
    const Variable *variable = variable_find(&parser->scope.variables, name);
    if (variable && isnan(variable->value))
        return NOT_A_NUMBER(parser, "%s changes from shot to shot, so only the scene can use it",
                            variable->name);
    if (variable)
        return push_constant(parser, variable->value);
    for (int i = 0; i < OPERATIONS; i++)
        if (slice_is(name, operation_forms[i].name))
            return scan_take(&parser->rest, '(') ? read_arguments(parser, (Operation)i)
                                                 : refuse_missing(parser, "an opening (");
    return scan_peek(parser->rest) == '(' ? refuse_function(parser, name) : refuse_variable(parser, name);
}

static bool read_operand(Parser *parser) {
    if (scan_take(&parser->rest, '('))
        return enter(parser, &parser->brackets) && read_sum(parser) && close_bracket(parser);
    if (scan_begins_name(parser->rest))
        return read_name(parser);
    real value;
    return (number_scan(&parser->rest, &value) || refuse_missing(parser, "a number")) &&
           number_check_size(value, parser->problem) && push_constant(parser, value);
}

static bool read_signed(Parser *parser) {
    bool negative = false;
    for (char sign; (sign = scan_take_any(&parser->rest, "+-"));)
        negative ^= sign == '-';
    if (!read_operand(parser))
        return false;
    Slice exponent = parser->rest;
    if (scan_take(&exponent, '*') ? scan_take(&exponent, '*') : scan_take(&exponent, '^')) {
        parser->rest = exponent;
        if (!enter(parser, &parser->powers) || !read_signed(parser) || !emit(parser, OPERATION_POWER))
            return false;
        parser->powers--;
    }
    return !negative || emit(parser, OPERATION_NEGATE);
}

static bool read_product(Parser *parser) {
    bool ok = read_signed(parser);
    for (char sign; ok && (sign = scan_take_any(&parser->rest, "*/"));)
        ok = read_signed(parser) && emit(parser, sign == '*' ? OPERATION_MULTIPLY : OPERATION_DIVIDE);
    return ok;
}

static bool read_sum(Parser *parser) {
    bool ok = read_product(parser);
    for (char sign; ok && (sign = scan_take_any(&parser->rest, "+-"));)
        ok = read_product(parser) && emit(parser, sign == '+' ? OPERATION_ADD : OPERATION_SUBTRACT);
    return ok;
}

// What has been read, as the new head of the list.
static Formula *formula_of(const Parser *parser, Formula **list) {
    Slice text = {parser->whole.start, parser->rest.start};
    const size_t program = (size_t)parser->count * sizeof(Instruction);
    Formula *formula = memory_new(1, sizeof *formula + program + slice_length(text) + 1);
    char *ascii = (char *)formula->instructions + program;
    formula->text = ascii;
    while (!slice_is_empty(text))
        *ascii++ = (char)scan_next(&text);
    for (int height = 0; formula->count < parser->count; formula->count++) {
        formula->instructions[formula->count] = parser->instructions[formula->count];
        height += 1 - operation_forms[parser->instructions[formula->count].operation].arity;
        formula->stack_size = height > formula->stack_size ? height : formula->stack_size;
    }
    formula->next = *list;
    return *list = formula;
}

// Steps past one formula. It is a plain value unless it holds an argument.
static bool formula_scan(Slice *text, const Scope *scope, Coefficient *result, Problem *problem) {
    Instruction instructions[FORMULA_INSTRUCTIONS_MAX];
    Parser parser = {*text, *text, scope ? *scope : (Scope){.letters = ""}, problem,
                     .instructions = instructions};
    parser.scope.letters = parser.scope.letters ? parser.scope.letters : "";
    if (!read_sum(&parser))
        return false;
    Slice after = *text = parser.rest;
    if (!slice_is_empty(after) && !scan_take_any(&after, " ,:;()[]{}\""))
        return refuse_as_number(&parser);
    if (!parser.scope.owner || (parser.count == 1 && instructions->operation == OPERATION_CONSTANT)) {
        *result = (Coefficient){instructions->constant + 0.0, NULL}; // never -0
        return number_check_size(result->value, problem);
    }
    *result = (Coefficient){NAN, formula_of(&parser, parser.scope.owner)};
    return true;
}

bool formula_reserves(Slice name) {
    bool found =
        slice_is(name, "pi") || slice_is(name, "nan") || slice_is(name, "inf") || slice_is(name, "infinity");
    for (const char *letter = MOVEMENT_ARGUMENTS CURVE_ARGUMENTS RESTITUTION_ARGUMENTS AIR_ARGUMENTS; *letter;
         letter++)
        found |= slice_is(name, (char[]){*letter, '\0'});
    for (int i = 0; i < OPERATIONS; i++)
        found |= slice_is(name, operation_forms[i].name);
    return found;
}

bool formula_begins(Slice text, const Scope *scope) {
    const Slice name = scan_name(&text);
    return variable_find(&scope->variables, name) || slice_is(name, "pi") ||
           slice_is(name, MOVEMENT_ARGUMENTS) || slice_is(name, "nan") || slice_is(name, "inf") ||
           scan_take_any(&text, "(*/^+");
}

// Lists of numbers.

#define DECIMAL_COMMA "a comma divides numbers, so write a decimal comma as a point"

typedef struct {
    Slice rest;
    Numbers *numbers;
    const Scope *scope;
    uint32_t closer;     // of the bracket that is open, or 0
    bool joined;         // the next number belongs to the last group
    bool commas, blanks; // what has joined the last group
    bool by_colons;      // only colons divide groups, as in "0 0:4 3"
    bool bracketed;      // a group has been in brackets
    bool after_colon;    // one has divided the groups
} ListParser;

// Whether a round bracket opens a group, and not a part of a formula. It does if it holds several numbers, or
// if it is a whole field after a group in brackets, as in (3,0),(45),(2). After a colon, such a field must be
// a plain number, so (0,0):(1+2),7 has two groups.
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
    Coefficient read = {0};
    if (slice_is_empty(ahead))
        return REFUSE(problem, "a number is missing");
    if (scan_take_any(&ahead, " ,:;)[]{}\""))
        return REFUSE(problem, "a number is missing before '%.*s'", SHOWN(parser->rest));
    if (!formula_scan(&parser->rest, parser->scope, &read, problem))
        return false;
    if (scan_peek(parser->rest) == '(' && !opens_group(parser))
        return REFUSE(problem, "a * is missing before '%.*s'", SHOWN(parser->rest));
    if (numbers->values.count < sizeof numbers->first / sizeof *numbers->first)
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

bool numbers_parse(Slice text, const Scope *scope, Numbers *numbers, Problem *problem) {
    *numbers = (Numbers){0};
    Slice from_colon = text;
    scan_until(&from_colon, ":");
    ListParser parser = {text, numbers, scope,
                         .by_colons = !slice_is_empty(from_colon) && !has_dividing_comma(text)};
    do {
        open_bracket(&parser);
        if (!add_number(&parser, problem))
            return false;
    } while (read_divider(&parser));
    return !parser.closer || REFUSE(problem, "a closing %c is missing", (char)parser.closer);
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

bool numbers_parse_few(Slice text, const Scope *scope, const FieldForm *form, Numbers *numbers,
                       Problem *problem) {
    const bool ok =
        numbers_parse(text, scope, numbers, problem) && (!form || numbers_match(numbers, form, problem));
    numbers_free(numbers);
    return ok;
}

// Scalars, vectors and boxes.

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

bool value_coefficient(Slice text, Range range, const Scope *scope, Coefficient *coefficient,
                       Problem *problem) {
    Numbers numbers;
    if (!numbers_parse_few(text, scope, &(FieldForm){.scalars = 1, .syntax = "one number"}, &numbers,
                           problem))
        return false;
    *coefficient = numbers.first[0];
    return coefficient->formula || value_check(coefficient->value, range, problem);
}

bool value_scalar(Slice text, Range range, const Scope *scope, real *value, Problem *problem) {
    Coefficient constant = {0};
    const bool ok = value_coefficient(text, range, scope, &constant, problem);
    *value = constant.value;
    return ok;
}

// The point whose two or three coordinates begin here.
static Vec3 point_at(const Coefficient *first, size_t size) {
    return (Vec3){first[0].value, first[1].value, size == 3 ? first[2].value : 0};
}

bool value_vector(Slice text, const Scope *scope, Vec3 *vector, Problem *problem) {
    Numbers numbers;
    const bool ok = numbers_parse_few(text, scope, &VECTOR_FORM, &numbers, problem);
    *vector = point_at(numbers.first, numbers.values.count);
    return ok;
}

bool value_coefficient_vector(Slice text, const Scope *scope, Coefficient vector[3], Problem *problem) {
    Numbers numbers;
    const bool ok = numbers_parse_few(text, scope, &VECTOR_FORM, &numbers, problem);
    memcpy(vector, numbers.first, 3 * sizeof *vector);
    return ok;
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

bool value_bounds(Slice text, const Scope *scope, Aabb *bounds, Problem *problem) {
    Numbers numbers;
    if (!numbers_parse_few(text, scope, &(FieldForm){.points = 2, .syntax = "MIN:MAX, such as -9,-5:9,5"},
                           &numbers, problem))
        return false;
    const size_t size = numbers.values.count / 2, with_z = numbers.values.count - 4;
    const Aabb box = {point_at(numbers.first, size), point_at(numbers.first + size, size)};
    *bounds = with_z > 0 ? box : aabb_along_z(box);
    return value_check_corners((Vec3[]){box.min, box.max}, with_z, problem);
}
