#include "support/ball_box.h"

#include "support/maker.h"

enum { BALLS_IN_A_BOX_MAX = 50, FRAMES = 500 };

#define DURATION 5.0
#define PEG_RADIUS 0.5

// The manual's promises.
#define OVERLAP_SHARE 1e-9
#define ENERGY_SHARE 1e-3

static double draw_share(Maker *maker) {
    const int choice = pick(maker, 6);
    return choice < 3 ? choice / 2.0 : random_between(&maker->random, 0, 1);
}

static void say_sometimes(Maker *maker, int odds, const char *name, double most) {
    if (pick(maker, odds) == 0)
        say(maker, "%s %.17g\n", name, most * draw_share(maker));
}

static void say_physics(Maker *maker) {
    const int gravity = pick(maker, 6);
    if (gravity > 0)
        say(maker, "gravity %d,-9.81\n", gravity == 1);
    say(maker, "restitution %.17g\n", draw_share(maker));
    say_sometimes(maker, 3, "ball-restitution", 1);
    if (pick(maker, 3) > 0)
        say(maker, "friction %.17g\n", draw_share(maker));
    say_sometimes(maker, 3, "ball-friction", 1);
    say_sometimes(maker, 2, "rolling", 0.1);
    say_sometimes(maker, 5, "tangential", 1);
    say_sometimes(maker, 5, "spin-friction", 0.1);
    say_sometimes(maker, 8, "drag", 0.5);
    say_sometimes(maker, 8, "damping", 1);
    say_sometimes(maker, 12, "magnus", 0.05);
    say(maker, "time %g\ndt %g\n", DURATION, DURATION / FRAMES);
}

static void say_walls(Maker *maker, const BallBox *box) {
    const bool planar = box->room.planar;
    if (box->periodic) {
        say(maker, "periodic %.17g,0\nplane 0,1\nplane 0,1,0,%.17g\n", box->size.x, box->size.y);
        if (!planar)
            say(maker, "plane 0,0,1\nplane 0,0,1,%.17g\n", box->size.z);
    } else {
        say(maker, "box");
        say_point(maker, VEC3_ZERO, planar);
        say_point(maker, box->size, planar);
        if (box->moves && (!box->has_peg || pick(maker, 2)))
            say_motion(maker, false);
        say(maker, "\n");
    }
    if (box->has_peg) {
        say(maker, planar ? "circle" : "sphere");
        say_point(maker, box->peg, planar);
        say(maker, " %g", PEG_RADIUS);
        if (box->moves)
            say_motion(maker, false);
        say(maker, "\n");
    }
    if (box->moves && pick(maker, 6) == 0)
        say(maker, "plane 0,1,0,%.17g move=0,-%.17g*t\n", box->size.y, box->size.y / (DURATION + 1));
}

static Vec3 draw_place(Maker *maker, const BallBox *box, double radius) {
    Vec3 place = VEC3_ZERO;
    for (int axis = 0; axis < (box->room.planar ? 2 : 3); axis++) {
        const double side = vec3_get(box->size, axis);
        place = vec3_with(place, axis,
                          maker->whole ? 0.5 + pick(maker, (int)side)
                                       : random_between(&maker->random, radius, side - radius));
    }
    return place;
}

static Vec3 offset_in(const BallBox *box, Vec3 a, Vec3 b) {
    const Vec3 offset = vec3_sub(a, b);
    return box->periodic ? vec3_with(offset, 0, remainder(offset.x, box->size.x)) : offset;
}

static void say_ball(Maker *maker, const Ball *ball, bool has_own_mass) {
    const bool planar = maker->room->planar;
    say(maker, "ball");
    say_point(maker, ball->position, planar);
    say(maker, " radius=%.17g", ball->radius);
    if (has_own_mass)
        say(maker, " mass=%.17g", pow(10, draw(maker, 0, 2)));
    if (pick(maker, 2) == 0) {
        say(maker, " vel=");
        say_point(maker, draw_point(maker, 3, planar), planar);
    }
    if (pick(maker, 6) == 0)
        say(maker, " spin=%.17g", draw(maker, -9, 9));
    say(maker, "\n");
}

// The peg stands among them as one more ball, so that they keep clear of it.
static void say_balls(Maker *maker, const BallBox *box) {
    Ball balls[BALLS_IN_A_BOX_MAX + 1] = {{box->peg, .radius = PEG_RADIUS}};
    const bool has_own_masses = pick(maker, 2), has_own_radii = !maker->whole && pick(maker, 2);
    const int wanted = 2 + pick(maker, BALLS_IN_A_BOX_MAX - 1);
    int count = box->has_peg;
    for (int tries = 0; tries < 4 * wanted && count < wanted; tries++) {
        Ball ball = {.radius = has_own_radii ? random_between(&maker->random, 0.1, 0.5) : 0.5};
        ball.position = draw_place(maker, box, ball.radius);
        bool clear = true;
        for (int i = 0; i < count; i++)
            clear &= vec3_length(offset_in(box, ball.position, balls[i].position)) >=
                     ball.radius + balls[i].radius;
        if (clear)
            say_ball(maker, &ball, has_own_masses), balls[count++] = ball;
    }
}

void ball_box_open(Trial *trial, BallBox *box, bool moves, uint64_t seed) {
    // Whole numbers pack a box with no room to spare.
    Maker maker = {&box->room, {seed}, seed % 2 == 0};
    box->room.planar = seed % 8 < 6;
    for (;; trial_close(trial)) {
        const int widest = box->room.planar ? 10 : 5;
        box->room.length = 0;
        box->size.x = draw(&maker, 2, widest);
        box->size.y = draw(&maker, 2, 12);
        box->size.z = box->room.planar ? 0 : draw(&maker, 2, widest);
        box->moves = moves;
        box->periodic = pick(&maker, 8) == 0 && !moves;
        box->has_peg = pick(&maker, 4) == 0;
        box->peg = draw_place(&maker, box, PEG_RADIUS);
        say_physics(&maker);
        say_walls(&maker, box);
        say_balls(&maker, box);
        if (trial_open(trial, box->room.text) && shot_ball_count(&trial->request.shot) > 1)
            return;
    }
}

typedef struct {
    const BallBox *box;
    const Surface *surfaces;
    Problem *problem;
    Vec3 places[BALLS_IN_A_BOX_MAX];
    double times[BALLS_IN_A_BOX_MAX]; // of those; a ball that is crushed has no more
    double energy, start, lowest;     // of this frame so far, of the first, and of any
    int frames;
    bool broken;
} Auditor;

// As that surface sees it, where it was given.
static Vec3 place_for(const Auditor *auditor, int surface, const Row *row) {
    const Pose pose = auditor->box->moves ? surface_pose(&auditor->surfaces[surface], row->time) : (Pose){0};
    return pose_point_back(&pose, row->position);
}

static bool check_place(Auditor *auditor, const Row *row) {
    const BallBox *box = auditor->box;
    const double radius = shot_ball(row->shot, row->ball)->radius,
                 slack = OVERLAP_SHARE * vec3_largest(box->size);
    for (int axis = box->periodic; axis < (box->room.planar ? 2 : 3); axis++)
        if (!(fabs(vec3_get(place_for(auditor, 0, row), axis) - vec3_get(box->size, axis) / 2) <=
              vec3_get(box->size, axis) / 2 - radius + slack))
            return FAIL(auditor->problem, "ball%u is out of the box", row->ball + 1);
    if (box->has_peg &&
        vec3_length(offset_in(box, place_for(auditor, 1, row), box->peg)) < radius + PEG_RADIUS - slack)
        return FAIL(auditor->problem, "ball%u is in the peg", row->ball + 1);
    for (uint32_t other = 0; other < row->ball; other++) {
        const double gap = vec3_length(offset_in(box, row->position, auditor->places[other])) - radius -
                           shot_ball(row->shot, other)->radius;
        if (gap < -slack && auditor->times[other] == row->time)
            return FAIL(auditor->problem, "ball%u is %g deep in ball%u", row->ball + 1, -gap, other + 1);
    }
    auditor->places[row->ball] = row->position;
    auditor->times[row->ball] = row->time;
    return true;
}

static bool check_energy(Auditor *auditor, const Row *row) {
    auditor->energy += shot_ball(row->shot, row->ball)->mass * row->energy;
    if (row->ball + 1 < shot_ball_count(row->shot))
        return true;
    const double energy = auditor->energy;
    if (auditor->frames++ == 0)
        auditor->start = auditor->lowest = energy;
    auditor->lowest = smaller(auditor->lowest, energy);
    auditor->energy = 0;
    return energy - auditor->lowest <= ENERGY_SHARE * fabs(auditor->start) ||
           FAIL(auditor->problem, "the energy has risen by %g of its start",
                (energy - auditor->lowest) / fabs(auditor->start));
}

static bool check_row(void *context, const Row *row) {
    Auditor *auditor = context;
    auditor->broken = !(check_place(auditor, row) && (auditor->box->moves || check_energy(auditor, row))) &&
                      !LOCATE(auditor->problem, "at t = %g", (double)row->time);
    return !auditor->broken;
}

bool ball_box_audit(Trial *trial, const BallBox *box) {
    Auditor auditor = {box, trial->geometry.surfaces, .problem = &trial->problem};
    return run_shot(&trial->geometry, &trial->request.shot,
                    &(Sink){ROWS_SAMPLES, .write = check_row, &auditor}, &trial->problem) &&
           !auditor.broken &&
           (box->moves || auditor.frames == FRAMES + 1 ||
            FAIL(&trial->problem, "there are %d frames", auditor.frames));
}
