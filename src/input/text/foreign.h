// Formats that no reader takes, but that people try.
#ifndef INPUT_TEXT_FOREIGN_H
#define INPUT_TEXT_FOREIGN_H

#include "input/text/lines.h"

// What the file seems to be, such as "a PLY mesh", or NULL. Nothing may have been read from it yet.
// This only explains why a reader failed, since a valid file may begin with anything.
const char *foreign_format(const Text *text);

// Passes over blanks, a byte-order mark and the zeros of UTF-16, and minds no letter case.
bool text_begins_with(const Text *text, const char *letters);

// In any letter case.
bool has_extension(const char *name, const char *extension);

#endif
