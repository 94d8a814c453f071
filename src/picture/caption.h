// A short line of the user's text, without controls or faulty UTF-8. Each format still escapes it.
#ifndef PICTURE_CAPTION_H
#define PICTURE_CAPTION_H

#include "base/words.h"
#include "output/table.h"

enum { CAPTION_MAX = 48 }; // columns, after which it ends in dots

// A zeroed one is empty.
typedef struct {
    int width; // in columns
    bool full;
    size_t detail; // how many bytes at its end a key of many shots can do without
    char text[UTF8_LENGTH_MAX * (size_t)CAPTION_MAX + sizeof "..."];
} Caption;

void caption_add(Caption *caption, const char *format, ...) PRINTF_LIKE(2);

Caption caption_without_detail(const Caption *caption);

// As label_write_surfaces has them.
void caption_add_surfaces(Caption *caption, const SceneNames *names, const SurfaceSet *sets, uint64_t count);

#endif
