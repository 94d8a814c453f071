// The colours of the tracks, and the key that names them.
#ifndef PICTURE_KEY_H
#define PICTURE_KEY_H

#include "picture/track.h"

// So many colours can be told apart.
enum { KEY_ENTRIES_MAX = 8 };

typedef struct {
    Caption name;
    unsigned colour;
} KeyEntry;

typedef struct {
    KeyEntry entries[KEY_ENTRIES_MAX];
    int count;
} Key;

// Gives each track its colour. A few tracks are each named. Many are grouped by their captions without the
// detail, if that makes a few groups; or else each has its own hue, and an even choice is named.
void key_build(Key *key, Track *tracks, size_t count);

#endif
