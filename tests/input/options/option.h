// The settings that are options, for the test of the manual.
#ifndef INPUT_OPTIONS_OPTION_H
#define INPUT_OPTIONS_OPTION_H

#include "input/options/setting.h"

typedef Setting Option;

// Ends with one that has no name.
static inline const Option *list_options(void) {
    static Option list[SETTINGS_MAX];
    Option *end = list;
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->uses & AS_OPTION)
            *end++ = *setting;
    return list;
}

#define options list_options()

#endif
