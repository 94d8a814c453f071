// The script is all the statements of the scene files and the command line. The last value of a variable
// counts everywhere, so all are gathered before any is read. A shot that changes a variable reads some of
// them again.
#ifndef INPUT_SCRIPT_H
#define INPUT_SCRIPT_H

#include "input/request.h"

// With a copy of the text, at the request's present rank.
bool script_add(Request *request, Statement statement, Slice text, Problem *problem);

// Reads the whole script into the request.
bool script_read(Request *request, Problem *problem);

// True of what a scene file can hold, other than --set.
static inline bool statement_is_of_scene(const Statement *statement) {
    return statement->option->uses & IN_SCENE && statement->option->type != TYPE_SET;
}

// Reads one statement. A problem names its place.
bool statement_read(Request *request, const Statement *statement, Problem *problem);

// The part of its text that may hold variables.
Slice statement_formulas(const Statement *statement);

// True if the text names a variable that changes.
bool text_changes(Slice text, const Variables *variables);

// Marks the variables among the parameters as changing, and all whose formulas use those. It leaves them
// without values.
bool variables_mark_changing(Variables *variables, const Parameters *parameters, Problem *problem);

// Gives variables these values, and works out the others from their formulas.
bool variables_assign(Variables *variables, const Parameters *parameters, const Variation *values,
                      Problem *problem);

// Makes a parameter of a variable, unless no formula of the scene uses it.
bool variable_vary(const Variable *variable, Parameters *parameters, Problem *problem);

#endif
