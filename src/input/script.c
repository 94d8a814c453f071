#include "input/script.h"

#include "base/words.h"

#include <ctype.h>
#include <stdio.h>

enum {
    STATEMENTS_MAX = PRIMITIVES_MAX + BALLS_MAX + 1000000, // more than any scene needs
    VARIABLES_MAX = 1000,                                  // bounds the depth of recursion
    TRIALS_MAX = 16, // so many shots are tried for values with which the scene can be read
};

bool script_add(Request *request, Statement statement, Slice text, Problem *problem) {
    if (request->script.count == STATEMENTS_MAX)
        return REFUSE(problem, "the scene has more than the limit of %d lines", STATEMENTS_MAX);
    statement.text = memory_or_stop(strndup(text.start, slice_length(text)));
    statement.rank = request->launch.rank;
    ARRAY_PUSH(request->script, statement);
    return true;
}

// Puts the statement's place before the problem, and is false.
static bool locate(const Statement *statement, Problem *problem) {
    return statement->file
               ? LOCATE(problem, "%s:%zu: %s", statement->file, statement->line, statement->option->name)
               : LOCATE(problem, "--%s", statement->option->name);
}

bool statement_read(Request *request, const Statement *statement, Problem *problem) {
    const int rank = request->launch.rank;
    request->statement = statement;
    request->launch.rank = statement->rank;
    const bool ok = request_set(request, statement->option, slice_of(statement->text), problem);
    request->launch.rank = rank;
    return ok || locate(statement, problem);
}

// What uses which variable.

// Steps past the next word that names a variable; NULL at the end. The value of name= is no formula, and the
// e5 of 1.e5 is no word.
static Variable *next_variable(Slice *text, const Variables *variables) {
    while (variables->count > 0 && !slice_is_empty(*text)) {
        Slice word = scan_name(text);
        while (scan_take(text, '.'))
            word.end = scan_name(text).end;
        if (slice_is(word, "name")) {
            scan_span(text, " =");
            scan_until(text, scan_take(text, '"') ? "\"" : " :;,");
        } else if (slice_is_empty(word)) {
            scan_next(text);
        } else if (variable_find(variables, word)) {
            return variable_find(variables, word);
        }
    }
    return NULL;
}

Slice statement_formulas(const Statement *statement) {
    const Slice text = slice_of(statement->text);
    return statement->option->type == TYPE_SURFACE
               ? surface_formulas((SurfaceKind)statement->option->variant, text)
               : text;
}

// Steps past the NAME and the = of --set, and returns the name.
static Slice scan_definition(Slice *text) {
    const Slice name = scan_until(text, " =:");
    scan_span(text, " =:");
    return name;
}

static Slice formula_of(const Variable *variable) {
    Slice text = slice_of(variable->statement ? variable->statement->text : "");
    scan_definition(&text);
    return text;
}

static void mark_used(Slice text, const Variables *variables) {
    for (Variable *variable; (variable = next_variable(&text, variables));)
        if (!variable->is_used) {
            variable->is_used = true;
            mark_used(formula_of(variable), variables);
        }
}

bool text_changes(Slice text, const Variables *variables) {
    for (const Variable *variable; (variable = next_variable(&text, variables));)
        if (variable->changes)
            return true;
    return false;
}

// Values.

// Evaluates first the variables that its formula uses. Its value is NAN if one of theirs is.
static bool evaluate(Variable *variable, const Variables *variables, Problem *problem) {
    if (variable->state == VALUE_KNOWN)
        return true;
    variable->state = VALUE_AWAITED;
    variable->value = NAN;
    bool has_value = variable->statement;
    Slice text = formula_of(variable);
    for (Variable *used; (used = next_variable(&text, variables));) {
        if (used->state == VALUE_AWAITED)
            return REFUSE(
                       problem, "%s is given by %s%s; give a number for one of the variables in this circle",
                       variable->name, used->name, used == variable ? " itself" : ", which depends on it") ||
                   locate(variable->statement, problem);
        if (!evaluate(used, variables, problem))
            return false;
        has_value &= !isnan(used->value);
        variable->changes |= used->changes;
    }
    variable->state = VALUE_KNOWN;
    return !has_value ||
           value_scalar(formula_of(variable), RANGE_ANY, &(Scope){.variables = *variables}, &variable->value,
                        problem) ||
           LOCATE(problem, "%s", variable->name) || locate(variable->statement, problem);
}

static Variable *variable_at(const Variables *variables, const Parameters *parameters, Parameter parameter) {
    return variable_find(variables, slice_of(parameters->names[parameter]));
}

bool variables_assign(Variables *variables, const Parameters *parameters, const Variation *values,
                      Problem *problem) {
    ARRAY_EACH(Variable, variable, *variables)
        variable->state = VALUE_STALE;
    for (Parameter parameter = PARAMETERS; parameter < parameters->count; parameter++)
        if (variation_has(values, parameter)) {
            Variable *variable = variable_at(variables, parameters, parameter);
            variable->value = values->value[parameter];
            variable->state = VALUE_KNOWN;
        }
    ARRAY_EACH(Variable, variable, *variables)
        if (!evaluate(variable, variables, problem))
            return false;
    return true;
}

// `evaluate` passes the mark on to each variable whose formula uses a marked one.
bool variables_mark_changing(Variables *variables, const Parameters *parameters, Problem *problem) {
    Variation unknown = {0};
    for (Parameter parameter = PARAMETERS; parameter < parameters->count; parameter++) {
        variable_at(variables, parameters, parameter)->changes = true;
        variation_set(&unknown, parameter, NAN);
    }
    return variables_assign(variables, parameters, &unknown, problem);
}

// Declarations.

static bool is_name(Slice text) {
    return scan_begins_name(text) && scan_name(&(Slice){text.start, text.end}).end == text.end;
}

// What has this name already, or NULL.
static const char *owner_of(Slice name) {
    if (parameter_by_name(&own_parameters, name) != PARAMETER_NONE)
        return "--sweep";
    return formula_reserves(name) ? "formulas" : setting_by_name(name, AS_ATTRIBUTE) ? "an attribute" : NULL;
}

// `statement` is NULL if it gives the variable no value.
static bool declare(Variables *variables, Slice name, const Statement *statement, Problem *problem) {
    Variable *known = variable_find(variables, name);
    if (known) {
        known->statement = statement ? statement : known->statement;
        return true;
    }
    if (variables->count == VARIABLES_MAX)
        return REFUSE(problem, "a scene may have %d variables at most", VARIABLES_MAX);
    char *letter = memory_new(slice_length(name) + 1, 1);
    ARRAY_PUSH(*variables, ((Variable){letter, statement, .value = NAN}));
    while (!slice_is_empty(name))
        *letter++ = (char)tolower((int)scan_next(&name));
    return true;
}

static bool declare_set(Request *request, const Statement *statement, Problem *problem) {
    Slice value = slice_of(statement->text);
    const Slice name = scan_definition(&value);
    if (!is_name(name))
        return REFUSE(
            problem,
            "'%.*s' is not a name; write NAME=VALUE, with a name of A to Z, digits and _ that begins with no digit",
            SHOWN(name));
    if (owner_of(name))
        return REFUSE(problem, "the name '%.*s' belongs to %s; choose another, such as %.*s0", SHOWN(name),
                      owner_of(name), SHOWN(name));
    if (slice_is_empty(value))
        return REFUSE(problem, "%.*s needs a value; write %.*s=1", SHOWN(name), SHOWN(name));
    return declare(&request->scope.variables, name, statement, problem);
}

bool variable_vary(const Variable *variable, Parameters *parameters, Problem *problem) {
    return variable->is_used
               ? parameters_add(parameters, variable->name, problem)
               : REFUSE(
                     problem,
                     "no formula of the scene uses the variable '%s'; put it in place of a number, or leave it out",
                     variable->name);
}

// Sees that a name of --sweep, --vary or --free is among the request's parameters.
static bool name_parameter(Request *request, Slice name, Problem *problem) {
    const Variable *variable = variable_find(&request->scope.variables, name);
    if (parameter_by_name(&request->parameters, name) != PARAMETER_NONE)
        return true;
    if (variable && (variable->is_used || variable->statement))
        return variable_vary(variable, &request->parameters, problem);
    if (!slice_is_empty(name) && formula_reserves(name))
        return REFUSE(problem, "the name '%.*s' belongs to formulas; give the variable another", SHOWN(name));
    if (setting_by_name(name, AS_ATTRIBUTE))
        return REFUSE(
            problem,
            "'%.*s' is an attribute; put a variable in its value, as in %.*s=a, and give that name here",
            SHOWN(name), SHOWN(name));
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++)
        suggestion_consider(&suggestion, own_parameters.names[parameter]);
    ARRAY_EACH(const Variable, other, request->scope.variables)
        if (other != variable)
            suggestion_consider(&suggestion, other->name);
    if (suggestion.best && slice_length(name) > 2) // every shorter name is near to x
        return REFUSE(problem, "unknown name '%.*s'; did you mean '%s'?", SHOWN(name), suggestion.best);
    return REFUSE(problem,
                  "unknown name '%.*s'; a shot can have its own" PARAMETER_LIST
                  ", or a variable that a formula uses",
                  SHOWN(name));
}

// Steps past the next name of --free, or the only one of a sweep. It is empty at the end.
static Slice next_varied(Slice *text, SettingType type) {
    const Slice name = scan_until(text, " :=,");
    scan_span(text, " :=,");
    text->start = type == TYPE_FREE ? text->start : text->end;
    return name;
}

// A swept or varied variable needs no --set.
static bool declare_names(Request *request, const Statement *statement, Problem *problem) {
    Slice text = slice_of(statement->text);
    for (Slice name; !slice_is_empty(name = next_varied(&text, statement->option->type));)
        if (is_name(name) && !owner_of(name) && !declare(&request->scope.variables, name, NULL, problem))
            return false;
    return true;
}

static bool name_parameters(Request *request, const Statement *statement, Problem *problem) {
    const SettingType type = statement->option->type;
    Slice text = slice_of(statement->text), name = next_varied(&text, type);
    do {
        const Variable *variable = variable_find(&request->scope.variables, name);
        if (!name_parameter(request, name, problem))
            return false;
        if (type == TYPE_FREE && variable && !variable->statement)
            return REFUSE(problem, "%s needs a first guess; add --set %s=VALUE", variable->name,
                          variable->name);
        if (type == TYPE_FREE)
            ARRAY_PUSH(request->unknowns, parameter_by_name(&request->parameters, name));
    } while (!slice_is_empty(name = next_varied(&text, type)));
    return true;
}

static bool varies(const Statement *statement) {
    return statement->option->type == TYPE_SWEEP || statement->option->type == TYPE_FREE;
}

static bool declare_all(Request *request, Problem *problem) {
    Variables *variables = &request->scope.variables;
    ARRAY_EACH(const Statement, statement, request->script)
        if ((statement->option->type == TYPE_SET && !declare_set(request, statement, problem)) ||
            (varies(statement) && !declare_names(request, statement, problem)))
            return locate(statement, problem);
    ARRAY_EACH(const Statement, statement, request->script)
        if (variables->count > 0 && statement_is_of_scene(statement))
            mark_used(statement_formulas(statement), variables);
    ARRAY_EACH(const Statement, statement, request->script)
        if (varies(statement) && !name_parameters(request, statement, problem))
            return locate(statement, problem);
    return variables_mark_changing(variables, &request->parameters, problem);
}

// Reading.

// Trial 0 has the values of --set, and those of the first shot where there are none. Trial 1 has those of the
// last shot, and later trials are spread over the shots by the golden ratio.
static bool try_values(Request *request, int trial, Problem *problem) {
    Variables *variables = &request->scope.variables;
    Variation values = {0};
    const uint64_t shots = sweeps_size(&request->sweeps);
    if (request->sweeps.count > 0)
        sweeps_values(&request->sweeps,
                      trial == 0 ? 1
                                 : shots - (uint64_t)(fmod((trial - 1) * GOLDEN_SHARE, 1) * (double)shots),
                      0, &values, problem);
    for (Parameter parameter = PARAMETERS; trial == 0 && parameter < request->parameters.count; parameter++)
        if (variable_at(variables, &request->parameters, parameter)->statement)
            values.given &= ~parameter_bit(parameter);
    return variables_assign(variables, &request->parameters, &values, problem);
}

// After a failure, `may_pass` tells whether other values of the variables could mend it.
static bool read_scene(Request *request, int trial, bool *may_pass, Problem *problem) {
    *may_pass = request->sweeps.varied & VARIABLE_PARAMETERS;
    request_clear_scene(request);
    if (!try_values(request, trial, problem))
        return false;
    ARRAY_EACH(const Statement, statement, request->script)
        if (statement_is_of_scene(statement) && !statement_read(request, statement, problem)) {
            *may_pass &= text_changes(statement_formulas(statement), &request->scope.variables);
            return false;
        }
    return request_finish_scene(request, problem);
}

// A sweep may begin with a value that makes a surface impossible, such as a length of 0. That is the fault of
// one shot, so the scene is refused only if several cannot read it.
static bool read_scene_of_any_shot(Request *request, Problem *problem) {
    bool may_pass;
    bool ok = read_scene(request, 0, &may_pass, problem);
    for (int trial = 1; !ok && may_pass && trial < TRIALS_MAX; trial++)
        ok = read_scene(request, trial, &may_pass, &(Problem){0});
    return ok;
}

static void warn_of_unused(const Request *request) {
    ARRAY_EACH(const Statement, statement, request->script)
        if (!(statement->option->uses & IN_SCENE) && statement->option->type != TYPE_TEXT)
            mark_used(slice_of(statement->text), &request->scope.variables);
    ARRAY_EACH(const Variable, variable, request->scope.variables)
        if (request->warns && !variable->is_used) {
            Problem warning;
            problem_set(&warning, STATUS_DONE, "no formula uses the variable '%s'", variable->name);
            locate(variable->statement, &warning);
            stream_say("warning: %s", warning.text);
        }
}

bool script_read(Request *request, Problem *problem) {
    if (!declare_all(request, problem))
        return false;
    ARRAY_EACH(const Statement, statement, request->script)
        if (!(statement->option->uses & IN_SCENE) && statement->option->type != TYPE_FREE &&
            !statement_read(request, statement, problem))
            return false;
    if (!request_finish_command(request, problem) || !read_scene_of_any_shot(request, problem))
        return false;
    ARRAY_EACH(const Surface, surface, request->surfaces.list)
        if (surface->kind == SURFACE_MESH)
            request->script.items[surface->statement - request->script.items].mesh = surface->mesh;
    warn_of_unused(request);
    return true;
}
