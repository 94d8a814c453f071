#include "support/maker.h"

#include <stdarg.h>
#include <stdio.h>

void say(Maker *maker, const char *format, ...) {
    Room *room = maker->room;
    va_list arguments;
    va_start(arguments, format);
    room->length +=
        (size_t)vsnprintf(room->text + room->length, sizeof room->text - room->length, format, arguments);
    va_end(arguments);
}

int pick(Maker *maker, int count) {
    return (int)(random_next(&maker->random) % (uint64_t)count);
}

double draw(Maker *maker, int low, int high) {
    return maker->whole ? low + pick(maker, high - low + 1) : random_between(&maker->random, low, high);
}

Vec3 draw_point(Maker *maker, int reach, bool planar) {
    Vec3 point = VEC3_ZERO;
    for (int axis = 0; axis < (planar ? 2 : 3); axis++)
        point = vec3_with(point, axis, draw(maker, -reach, reach));
    return point;
}

void say_point(Maker *maker, Vec3 point, bool planar) {
    say(maker, " %.17g,%.17g", point.x, point.y);
    if (!planar)
        say(maker, ",%.17g", point.z);
}

void say_number(Maker *maker, double number) {
    say(maker, " %.17g", number);
}
