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

#endif
