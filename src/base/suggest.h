// The known name that a misspelt one most likely meant.
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stddef.h>

typedef struct {
    const char *typed;
    size_t length;
    const char *best; // NULL while no name is close
    size_t distance;
} Suggestion;

Suggestion suggestion_for(const char *typed, size_t length);
void suggestion_consider(Suggestion *suggestion, const char *name);

// Suggests `name` if what was typed is close to `alias`.
void suggestion_consider_alias(Suggestion *suggestion, const char *alias, const char *name);

#endif
