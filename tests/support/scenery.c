#include "support/scenery.h"

#include "support/maker.h"

// With three decimals, as a user would type it. A double cannot hold most of these.
static double typed(Maker *maker, double low, double high) {
    return round(1000 * random_between(&maker->random, low, high)) / 1000;
}

// Each # in the text is such a number, from the next pair of bounds.
static void say_typed(Maker *maker, const char *text, const double *bounds) {
    for (; *text; text++) {
        if (*text == '#') {
            say(maker, "%.3f", typed(maker, bounds[0], bounds[1]));
            bounds += 2;
        } else {
            say(maker, "%c", *text);
        }
    }
}

#define SAY(maker, text, ...) say_typed(maker, text, (const double[]){__VA_ARGS__})

// From near the origin, for a time that is spread evenly over so many decades.
static void say_launch(Maker *maker, double decades) {
    SAY(maker, "pos #,#\nangle #\nspeed #\n", -0.3, 0.3, -0.3, 0.3, 0, 360, 0.5, 3);
    say(maker, "time %.3g\n", 3 * pow(10, random_between(&maker->random, 0, decades)));
    if (pick(maker, 2))
        SAY(maker, "radius #\n", 0.01, 0.1);
}

static void say_polygon(Maker *maker) {
    if (pick(maker, 2))
        SAY(maker, "box #,# #,#\n", -2, -1, -2, -1, 1, 2, 1, 2);
    else
        SAY(maker, "wall #,# #,# #,# closed\n", -3, -2, -2, -1, 2, 3, -2, -1, -1, 1, 2, 3);
    say_launch(maker, 3);
}

static void say_circle(Maker *maker) {
    SAY(maker, "circle #,# #\n", -0.3, 0.3, -0.3, 0.3, 1.1, 2);
    say_launch(maker, 3);
}

static void say_chaotic_billiard(Maker *maker) {
    if (pick(maker, 2))
        say(maker, "wall -1,-1 1,-1\narc 1,0 1 -90 90\nwall 1,1 -1,1\narc -1,0 1 90 270\n");
    else
        SAY(maker, "box -1,-1 2,1.5\ncircle #,# #\n", 0.9, 1.2, 0, 0.8, 0.2, 0.5);
    say_launch(maker, 1.7);
}

static void say_lorentz_gas(Maker *maker) {
    SAY(maker, "periodic 2,2\ncircle 1,1 #\n", 0.3, 0.85);
    say_launch(maker, 1.2);
}

static void say_gravity(Maker *maker) {
    static const char *const floors[] = {"plane 0,1,0,-1\n", "plane 1,1.3,0,-2\nplane -1,0.8,0,-2\n",
                                         "circle 0,0.2 1.5\n", "box -1.1,-1.2 1.3,4\n"};
    say(maker, "%s", floors[pick(maker, 4)]);
    SAY(maker, "gravity #\n", 1, 10);
    if (pick(maker, 2))
        SAY(maker, "restitution #\n", 0.5, 0.99);
    say_launch(maker, 1.5);
}

static void say_air(Maker *maker) {
    SAY(maker, "plane 0,1\npos 0,#,0\nvel #,#,#\nspin #,#,#\nradius 0.033\ngravity 9.81\n", 0.5, 3, 5, 40, -5,
        20, -3, 3, -50, 50, -50, 50, -200, 200);
    SAY(maker, "drag #\nrestitution #\ntime #\n", 0.005, 0.1, 0.5, 0.9, 1, 10);
    if (pick(maker, 2))
        SAY(maker, "magnus #\nwind #,0,#\n", 0.001, 0.003, -5, 5, -5, 5);
    if (pick(maker, 2))
        SAY(maker, "friction #\n", 0.1, 0.8);
}

static void say_friction(Maker *maker) {
    if (pick(maker, 2))
        SAY(maker, "sphere 0,0,0 #\npos #,#,#\n", 1, 2, -0.4, 0.4, -0.4, 0.4, -0.4, 0.4);
    else
        SAY(maker, "plane #,1,#,-0.5\npos 0,0,0\n", -0.2, 0.2, -0.2, 0.2);
    SAY(maker, "vel #,#,#\nspin #,#,#\nradius #\ngravity 9.81\n", -2, 2, -2, 2, -2, 2, -20, 20, -20, 20, -20,
        20, 0.02, 0.2);
    SAY(maker, "restitution #\nfriction #\ntime #\n", 0, 0.6, 0.05, 0.6, 1, 8);
    if (pick(maker, 2))
        SAY(maker, "rolling #\n", 0.005, 0.05);
}

static void say_balls(Maker *maker) {
    say(maker, pick(maker, 2) ? "box -1,-1 1,1\n" : "periodic 2,2\n");
    say_launch(maker, 0.8);
    for (int count = 1 + pick(maker, 4); count > 0; count--)
        SAY(maker, "ball #,# vel=#,# radius=# mass=#\n", -0.8, 0.8, -0.8, 0.8, -1, 1, -1, 1, 0.1, 0.2, 0.5,
            2);
}

static void say_shaker(Maker *maker) {
    if (pick(maker, 2))
        SAY(maker, "plane 0,1,0,-1 move=0,#*sin(#*t)\ngravity 9.81\nrestitution #\n", 0.02, 0.2, 3, 12, 0.6,
            0.95);
    else
        SAY(maker, "box -1,-1 1,1 turn=#*t\n", 5, 40);
    say_launch(maker, 0.8);
}

static void say_curve(Maker *maker) {
    const int shape = pick(maker, 3);
    if (shape == 0)
        SAY(maker, "ellipse 0,0 # #\n", 1, 3, 1, 2);
    else if (shape == 1)
        say(maker, "curve (1.5+%.3f*cos(3*s))*cos(s),1.2*sin(s) 0 2*pi\n", typed(maker, 0.02, 0.3));
    else
        SAY(maker, "curve s,#*s^2-1 0 9 revolve\nheading #\n", 0.2, 1, 0, 90);
    if (shape == 2 || pick(maker, 2))
        SAY(maker, "gravity #\nrestitution #\n", 3, 10, 0.3, 1);
    say_launch(maker, 1);
}

static void say_room(Maker *maker, RoomKind kind) {
    Trial trial;
    room_open(&trial, maker->room, kind, random_next(&maker->random));
    trial_close(&trial);
    SAY(maker, "time #\n", 1, 8);
}

static void say_ideal_room(Maker *maker) {
    say_room(maker, ROOM_IDEAL);
}

static void say_real_room(Maker *maker) {
    say_room(maker, ROOM_REAL);
}

static const struct {
    const char *name;
    void (*say)(Maker *maker);
} kinds[] = {{"polygon", say_polygon},
             {"circle", say_circle},
             {"chaotic billiard", say_chaotic_billiard},
             {"Lorentz gas", say_lorentz_gas},
             {"gravity", say_gravity},
             {"air", say_air},
             {"friction", say_friction},
             {"several balls", say_balls},
             {"moving surface", say_shaker},
             {"curve", say_curve},
             {"ideal room", say_ideal_room},
             {"real room", say_real_room}};

unsigned scenery_kinds(void) {
    return sizeof kinds / sizeof *kinds;
}

const char *scenery_make(Room *room, uint64_t seed) {
    Maker maker = {room, random_split((Random){0}, seed), false};
    for (bool can_start = false; !can_start;) {
        Trial trial;
        room->length = 0;
        kinds[seed % scenery_kinds()].say(&maker);
        can_start = trial_open(&trial, room->text);
        trial_close(&trial);
    }
    return kinds[seed % scenery_kinds()].name;
}
