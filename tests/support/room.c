#include "support/room.h"

#include "support/maker.h"
#include <string.h>

// A vector that is not zero.
static Vec3 draw_step(Maker *maker, int reach, bool planar) {
    const Vec3 step = draw_point(maker, reach, planar);
    return vec3_is_zero(step) ? (Vec3){1, 0, 0} : step;
}

static double draw_restitution(Maker *maker) {
    const int choice = pick(maker, 6);
    const double restitution = choice < 3 ? choice / 2.0 : random_between(&maker->random, 0, 1);
    return maker->room->kind == ROOM_DAMPED ? 0.9 * restitution : restitution;
}

// From 0 to `most`; in a damped room, from a quarter of that.
static double draw_loss(Maker *maker, double most) {
    return most * draw(maker, maker->room->kind == ROOM_DAMPED, 4) / 4;
}

// From a stream of their own, so that a seed's room is otherwise the same with them and without.
static void say_real_ball(Room *room, uint64_t seed) {
    Maker maker = {room, {~seed}, seed % 2 == 0};
    if (pick(&maker, 3) == 0)
        say(&maker, "tangential %.17g\n", draw_loss(&maker, 1));
    if (pick(&maker, 3) == 0)
        say(&maker, "spin-friction %.17g\n", draw_loss(&maker, 0.2));
    if (!room->planar && pick(&maker, 3) == 0)
        say(&maker, "heading %.17g\n", 45 * draw(&maker, -4, 4));
    if (pick(&maker, 6) == 0)
        say(&maker, "restitution 0.9-%.17g*v\n", draw_loss(&maker, 0.2));
    if (pick(&maker, 10) == 0)
        say(&maker, "drag %.17g*(1+r*w/u)\nmagnus 0.01*r/(0.1+r*w/u)\n", draw_loss(&maker, 0.1));
}

static void say_losses(Maker *maker) {
    static const char *const inertias[] = {"0.4", "0.4", "2/3", "inf"};
    const Vec3 spin = vec3_scale(draw_point(maker, 4, false), 10 * pick(maker, 2));
    say(maker, "spin");
    say_point(maker, maker->room->planar && pick(maker, 4) ? (Vec3){0, 0, spin.z} : spin, false);
    say(maker, "\ninertia %s\n", inertias[pick(maker, 4)]);
    say(maker, "friction %.17g\n", draw_loss(maker, 1));
    if (maker->room->kind == ROOM_DAMPED || pick(maker, 2))
        say(maker, "rolling %.17g\n", draw_loss(maker, 0.1));
    if (pick(maker, 2))
        say(maker, "drag %.17g\n", draw_loss(maker, 0.2));
    if (pick(maker, 5) == 0)
        say(maker, "damping %.17g\n", draw_loss(maker, 1));
    if (pick(maker, 5) == 0)
        say(maker, "magnus %.17g\n", draw_loss(maker, 0.01));
    if (maker->room->kind == ROOM_DAMPED)
        say(maker, "gravity 10\ntime 1000\n");
}

static void say_fields(Maker *maker, SurfaceKind kind, Vec3 first, bool planar) {
    const Vec3 step = draw_step(maker, 3, planar);
    say_point(maker, kind == SURFACE_PLANE ? step : first, planar);
    if (kind == SURFACE_PLANE) {
        say(maker, " at=");
        say_point(maker, first, planar);
    } else if (kind == SURFACE_BAR) {
        say_number(maker, 45 * draw(maker, 0, 4));
        say_number(maker, draw(maker, 1, 6));
    } else if (kind == SURFACE_WALL) {
        say_point(maker, vec3_add(first, step), true);
        for (int more = pick(maker, 4); more > 0; more--)
            say_point(maker, draw_point(maker, 4, true), true);
    } else if (kind == SURFACE_BOX) {
        say_point(maker, vec3_add(vec3_add(first, vec3_abs(step)), (Vec3){1, 1, 1}), planar);
    } else if (kind == SURFACE_ROD) {
        say_point(maker, vec3_add(first, step), false);
        say_number(maker, draw(maker, 1, 2) / 2);
    } else if (kind == SURFACE_POLYGON) {
        const Vec3 other = draw_step(maker, 4, false);
        say_point(maker, vec3_add(first, step), false);
        if (pick(maker, 2))
            say_point(maker, vec3_add(vec3_add(first, step), other), false);
        say_point(maker, vec3_add(first, other), false);
    } else {
        say_number(maker, draw(maker, 1, 3));
    }
    if (kind == SURFACE_ARC) {
        const double from = 45 * draw(maker, 0, 7);
        say(maker, " %.17g %.17g", from, from + 45 * draw(maker, 1, 7));
    }
}

// Of a size and a place that whole numbers often make touch the rest.
static void say_curve(Maker *maker, Vec3 at) {
    const double size = draw(maker, 1, 2);
    switch (pick(maker, 6)) {
    case 0:
        say(maker, "ellipse %.17g,%.17g %.17g %.17g", at.x, at.y, size, size * draw(maker, 1, 3) / 4);
        break;
    case 1:
        say(maker, "curve %.17g+s,%.17g+%.17g*s^2 -1 1", at.x, at.y, 2 * size);
        break;
    case 2:
        say(maker, "curve %.17g+s,%.17g+sin(%.17g*s)/2 -1 3", at.x, at.y, 2 * size);
        break;
    case 3:
        say(maker, "curve %.17g+(s-sin(s))/4,%.17g+%.17g*cos(s) -pi pi", at.x, at.y, size / 2);
        break;
    case 4:
        say(maker, "curve %.17g+s,%.17g-sqrt(1-s^2)*%.17g -1 1", at.x, at.y, size);
        break;
    default:
        say(maker, "curve %.17g+s,%.17g+abs(s^2-1)/%.17g -1 2", at.x, at.y, size);
    }
}

static void say_revolved(Maker *maker) {
    const double size = draw(maker, 1, 2), y = draw(maker, -3, 1);
    switch (pick(maker, 6)) {
    case 0:
        say(maker, "wall 0,%.17g %.17g,%.17g", y, size, y + draw(maker, -1, 2));
        break;
    case 1:
        say(maker, "wall 0,%.17g 1,%.17g 1,%.17g 3,%.17g", y - 1, y - 1, y, y);
        break;
    case 2:
        say(maker, "circle %.17g,%.17g 0.25", size / 2, y);
        break;
    case 3:
        say(maker, "arc 0,%.17g %.17g -90 %.17g", y + 1, size, 45 * draw(maker, -1, 1));
        break;
    case 4:
        say(maker, "box %.17g,%.17g 2,%.17g", size - 1, y, y + 1);
        break;
    default:
        say_curve(maker, (Vec3){size + (pick(maker, 2) ? 0 : 1), y, 0});
    }
    say(maker, " revolve");
    if (maker->room->is_still && pick(maker, 2))
        say(maker, " move=%.17g,0,%.17g turn=%.17g", draw(maker, -2, 2), draw(maker, -2, 2),
            45 * draw(maker, 0, 2));
}

static void say_curved_clutter(Maker *maker) {
    if (maker->room->planar || pick(maker, 3) == 0)
        say_curve(maker, draw_point(maker, 3, true));
    else
        say_revolved(maker);
    say(maker, "\n");
}

static void say_clutter(Maker *maker) {
    static const SurfaceKind kinds[] = {SURFACE_PLANE,  SURFACE_BAR, SURFACE_WALL,
                                        SURFACE_CIRCLE, SURFACE_ARC, SURFACE_BOX,
                                        SURFACE_SPHERE, SURFACE_ROD, SURFACE_POLYGON};
    const SurfaceKind kind = kinds[pick(maker, maker->room->planar ? 6 : 9)];
    const bool planar = maker->room->planar || surface_forms[kind].planar;
    say(maker, "%s", surface_forms[kind].name);
    say_fields(maker, kind, draw_point(maker, 4, planar), planar);
    if (pick(maker, 5) == 0)
        say(maker, " restitution=%.17g", draw_restitution(maker));
    if (maker->room->kind != ROOM_IDEAL && pick(maker, 5) == 0)
        say(maker, " friction=%.17g", draw_loss(maker, 1));
    say(maker, "\n");
}

static void say_room(Maker *maker) {
    static const char *const shells[2][3] = {
        {"box -4,-4,-4 4,4,4", "sphere 0,0,0 5", "circle 0,0 5\nplane 0,0,1,4\nplane 0,0,1,-4"},
        {"box -4,-4 4,4", "circle 0,0 5", "plane 0,1,0,4\nplane 1,1,0,-4\nplane -1,1,0,-4"},
    };
    static const char *const curved_shells[2][3] = {
        {"box 0,-4 4,4 revolve", "curve 5*cos(s),4.5*sin(s) -pi/2 pi/2 revolve",
         "wall 0,-7 6,-1 6,4 0,4 revolve"},
        {"box -4,-4 4,4", "ellipse 0,0 6 4", "curve (5+cos(5*s)/2)*cos(s),(5+cos(5*s)/2)*sin(s) 0 2*pi"},
    };
    const bool curved = maker->room->is_curved;
    say(maker, "%s\n",
        (curved ? curved_shells
                : shells)[maker->room->planar][maker->room->kind == ROOM_DAMPED ? 0 : pick(maker, 3)]);
    for (int count = curved ? 1 + pick(maker, 5) : 3 + pick(maker, 10); count > 0; count--)
        if (curved && pick(maker, 4) > 0)
            say_curved_clutter(maker);
        else
            say_clutter(maker);
    say(maker, "pos");
    say_point(maker, vec3_scale(draw_point(maker, 4, maker->room->planar), 0.5), maker->room->planar);
    say(maker, "\nvel");
    say_point(maker, draw_point(maker, pick(maker, 2) ? 6 : 1, maker->room->planar), maker->room->planar);
    const int gravity = pick(maker, 4);
    say(maker, "\ngravity");
    say_point(maker,
              gravity == 0   ? VEC3_ZERO
              : gravity == 1 ? draw_point(maker, 6, maker->room->planar)
                             : (Vec3){0, -10, 0},
              false);
    const double radius = pick(maker, 3) == 0 ? 0 : draw(maker, 1, 2) / (pick(maker, 2) ? 2 : 8);
    say(maker, "\nradius %.17g\nrestitution %.17g\ntime 20\n", radius, draw_restitution(maker));
    if (maker->room->kind != ROOM_IDEAL)
        say_losses(maker);
}

bool room_line_is_surface(const char *line) {
    for (int kind = 0; kind < SURFACE_KINDS; kind++)
        if (strncmp(line, surface_forms[kind].name, strlen(surface_forms[kind].name)) == 0)
            return true;
    return false;
}

static void say_action(Maker *maker) {
    if (pick(maker, 2))
        say_motion(maker, false);
    if (pick(maker, 16) == 0)
        say(maker, " kick=%.17g restitution=0.5", draw(maker, 1, 2));
}

// Writes the room again, with attributes added to its surfaces.
static void set_in_motion(Maker *maker) {
    Room *room = maker->room, still = *room;
    const Random shared = maker->random;
    room->length = 0;
    for (char *rest, *line = strtok_r(still.text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        say(maker, "%s", line);
        if (room_line_is_surface(line) && room->is_rigid)
            say_motion(&(Maker){room, shared, maker->whole}, true);
        else if (room_line_is_surface(line))
            say_action(maker);
        say(maker, "\n");
    }
    say(maker, "time 5\n");
}

// A point that starts on the shell may be taken to be outside it.
static bool starts_inside(const Trial *trial) {
    const Vec3 at = trial->request.shot.ball.position;
    return at.y - fabs(at.x) > -4;
}

static void open_room(Trial *trial, Room *room, RoomKind kind, bool is_curved, uint64_t seed) {
    Maker maker = {room, {seed}, seed % 2 == 0};
    room->is_curved = is_curved;
    room->is_still = kind != ROOM_MOVING;
    room->kind = kind != ROOM_MOVING ? kind : seed % 8 < 4 ? ROOM_IDEAL : ROOM_REAL;
    room->is_rigid = kind != ROOM_MOVING || seed % 16 < 8;
    room->planar = seed % 4 < 2;
    for (;; trial_close(trial)) {
        room->length = 0;
        say_room(&maker);
        if (room->kind != ROOM_IDEAL)
            say_real_ball(room, seed);
        if (kind == ROOM_MOVING)
            set_in_motion(&maker);
        if (trial_open(trial, room->text) && starts_inside(trial))
            return;
    }
}

void room_open(Trial *trial, Room *room, RoomKind kind, uint64_t seed) {
    open_room(trial, room, kind, false, seed);
}

void room_open_curved(Trial *trial, Room *room, RoomKind kind, uint64_t seed) {
    open_room(trial, room, kind, true, seed);
}
