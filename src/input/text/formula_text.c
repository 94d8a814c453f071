//     sum     = product { ("+" | "-") product }
//     product = signed { ("*" | "/") signed }
//     signed  = { "+" | "-" } operand [ ("^" | "**") signed ]
//     operand = numeral | name | "(" sum ")" | name "(" sum { "," sum } ")"
#include "input/text/formula_text.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "scene/movement.h"

#include <ctype.h>

// Of brackets, and of powers. It bounds the recursion.
enum { NESTING_MAX = 100 };

// Each bracket can leave four operands waiting, and each power one.
_Static_assert(5 * NESTING_MAX + 4 <= FORMULA_STACK_MAX, "a formula's stack must hold the deepest nesting");

typedef struct {
    Slice whole, rest;
    const char *letters;
    Problem *problem;
    int brackets, powers; // that are open
    int count;
    Instruction *instructions;
} Parser;

// The whole formula, for a message.
static Slice quoted(const Parser *parser) {
    Slice rest = parser->whole;
    return scan_outside_brackets(&rest, " ,:;)]}\"");
}

#define NOT_A_NUMBER(parser, format, ...)                                                                    \
    REFUSE((parser)->problem, "'%.*s' is not a number; " format, SHOWN(quoted(parser)), __VA_ARGS__)

static bool refuse_as_number(const Parser *parser) {
    if (*parser->letters)
        return NOT_A_NUMBER(parser, "%s%c", NUMBER_ADVICE ", or a formula like 2*", *parser->letters);
    return NOT_A_NUMBER(parser, "%s", NUMBER_ADVICE ", or a formula like 2*pi");
}

static Slice scan_name(Slice *text) {
    const char *start = text->start;
    for (uint32_t code; (code = scan_peek(*text)) < 0x80 && (isalnum((int)code) || code == '_');)
        scan_next(text);
    return (Slice){start, text->start};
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
    if (!*parser->letters && slice_length(name) == slice_length(quoted(parser)))
        return refuse_as_number(parser);
    char known[128] = "pi, but no variable", *end = known;
    for (const char *letter = parser->letters; *letter; letter++)
        end += snprintf(end, (size_t)(known + sizeof known - end), letter[1] ? "%c, " : "%c and pi", *letter);
    return NOT_A_NUMBER(parser, "'%.*s' is unknown; a formula here can have %s", SHOWN(name), known);
}

static bool read_name(Parser *parser) {
    const Slice name = scan_name(&parser->rest);
    if (slice_is(name, "pi"))
        return push_constant(parser, PI);
    for (int i = 0; parser->letters[i]; i++)
        if (slice_is(name, (char[]){parser->letters[i], '\0'}))
            return push(parser, (Instruction){OPERATION_VARIABLE, .variable = i});
    for (int i = 0; i < OPERATIONS; i++)
        if (slice_is(name, operation_forms[i].name))
            return scan_take(&parser->rest, '(') ? read_arguments(parser, (Operation)i)
                                                 : refuse_missing(parser, "an opening (");
    return scan_peek(parser->rest) == '(' ? refuse_function(parser, name) : refuse_variable(parser, name);
}

static bool read_operand(Parser *parser) {
    if (scan_take(&parser->rest, '('))
        return enter(parser, &parser->brackets) && read_sum(parser) && close_bracket(parser);
    if (scan_peek(parser->rest) < 0x80 && isalpha((int)scan_peek(parser->rest)))
        return read_name(parser);
    real value;
    return (number_scan(&parser->rest, &value) || refuse_missing(parser, "a number")) &&
           number_check_size(value, parser->problem) && push_constant(parser, value);
}

static bool take_power_sign(Slice *text) {
    Slice rest = *text;
    const uint32_t sign = scan_next(&rest);
    if (sign != '^' && !(sign == '*' && scan_take(&rest, '*')))
        return false;
    *text = rest;
    return true;
}

static bool read_signed(Parser *parser) {
    bool negative = false;
    for (char sign; (sign = scan_take_any(&parser->rest, "+-"));)
        negative ^= sign == '-';
    if (!read_operand(parser))
        return false;
    if (take_power_sign(&parser->rest)) {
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

static Formula *formula_of(const Parser *parser) {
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
    return formula;
}

bool formula_scan(Slice *text, const Variables *variables, Coefficient *result, Problem *problem) {
    Instruction instructions[FORMULA_INSTRUCTIONS_MAX];
    Parser parser = {*text, *text, variables ? variables->letters : "", problem,
                     .instructions = instructions};
    if (!read_sum(&parser))
        return false;
    *text = parser.rest;
    if (!slice_is_empty(*text) && !scan_take_any(&(Slice){text->start, text->end}, " ,:;()[]{}\""))
        return refuse_as_number(&parser);
    if (!variables || (parser.count == 1 && instructions->operation == OPERATION_CONSTANT)) {
        *result = (Coefficient){instructions->constant + 0.0, NULL}; // never -0
        return number_check_size(result->value, problem);
    }
    Formula *formula = formula_of(&parser);
    formula->next = *variables->owner;
    *variables->owner = formula;
    *result = (Coefficient){NAN, formula};
    return true;
}

bool formula_begins(Slice text) {
    const Slice name = scan_name(&text);
    return slice_is(name, "pi") || slice_is(name, MOVEMENT_VARIABLES) || slice_is(name, "nan") ||
           slice_is(name, "inf") || scan_take_any(&text, "(*/^+");
}
