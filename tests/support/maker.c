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

// From 0 at the start, up to about this amplitude.
static void say_course(Maker *maker, double amplitude) {
    const double size = amplitude * (pick(maker, 2) ? 1 : -1), rate = draw(maker, 1, 4);
    switch (pick(maker, 6)) {
    case 0:
        say(maker, "%.17g*sin(%.17g*t)", size, rate);
        break;
    case 1:
        say(maker, "%.17g*(1-cos(%.17g*t))", size / 2, rate);
        break;
    case 2:
        say(maker, "%.17g*sin(%.17g*t)", size / 64, 8 * rate);
        break;
    case 3:
        say(maker, "%.17g*min(1,max(0,t-%.17g))", size, rate);
        break;
    case 4:
        say(maker, "%.17g*abs(sin(%.17g*t))", size, rate / 2);
        break;
    default:
        say(maker, "%.17g*t^%.17g", size / 32, pick(maker, 2) + 1.0);
    }
}

void say_motion(Maker *maker, bool as_a_whole) {
    const int kinds = 1 + pick(maker, 3); // a bit for a shift, and one for a turn
    for (int axis = 0; kinds & 1 && axis < (maker->room->planar ? 2 : 3); axis++) {
        say(maker, axis == 0 ? " move=" : ",");
        if (pick(maker, 3) == 0)
            say(maker, "0");
        else
            say_course(maker, 1);
    }
    if (!(kinds & 2))
        return;
    say(maker, " turn=");
    if (pick(maker, 2))
        say(maker, "%.17g*t", 30 * draw(maker, -3, 3));
    else
        say_course(maker, 90);
    if (!maker->room->planar)
        say(maker, " axis=%.17g,%.17g,1", draw(maker, -2, 2), draw(maker, -2, 2));
    if (as_a_whole)
        say(maker, " pivot=0,0,0");
}
