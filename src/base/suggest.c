#include "base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum { WORD_MAX = 32 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool is_same(char typed, char lower_case) {
    return tolower((unsigned char)typed) == lower_case;
}

// Insertions, deletions, replacements and swaps of neighbours (Damerau 1964).
static size_t edit_distance(const char *typed, size_t rows, const char *name, size_t columns) {
    size_t cost[WORD_MAX + 1][WORD_MAX + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t differs = !is_same(typed[i - 1], name[j - 1]);
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && is_same(typed[i - 1], name[j - 2]) && is_same(typed[i - 2], name[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

Suggestion suggestion_for(const char *typed, size_t length) {
    return (Suggestion){.typed = typed, .length = length, .distance = 2 + length / 5};
}

void suggestion_consider(Suggestion *suggestion, const char *name) {
    suggestion_consider_alias(suggestion, name, name);
}

void suggestion_consider_alias(Suggestion *suggestion, const char *alias, const char *name) {
    size_t length = strlen(alias);
    if (suggestion->length > WORD_MAX || length > WORD_MAX)
        return;
    size_t distance = edit_distance(suggestion->typed, suggestion->length, alias, length);
    if (suggestion->length > 1 && strncasecmp(suggestion->typed, alias, suggestion->length) == 0)
        distance = least(distance, 1); // an abbreviation
    if (distance < suggestion->distance) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}
