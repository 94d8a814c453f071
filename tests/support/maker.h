// Writes the text of a random scene.
#ifndef SUPPORT_MAKER_H
#define SUPPORT_MAKER_H

#include "base/random.h"
#include "support/room.h"

typedef struct {
    Room *room;
    Random random;
    bool whole; // all that is drawn is a whole number
} Maker;

void say(Maker *maker, const char *format, ...) PRINTF_LIKE(2);
void say_point(Maker *maker, Vec3 point, bool planar);
void say_number(Maker *maker, double number);

// From 0 up to, but not with, the count.
int pick(Maker *maker, int count);

double draw(Maker *maker, int low, int high);
Vec3 draw_point(Maker *maker, int reach, bool planar);

// The attributes of a motion that starts from where the surface is given, and keeps within 1 of there but for
// its turn. With `as_a_whole`, that is about the origin.
void say_motion(Maker *maker, bool as_a_whole);

#endif
