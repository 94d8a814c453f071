#include "collide/primitive.h"
#include "support/audit.h"

#include "base/random.h"
#include "support/lumpy.h"

enum { BOUNCES_A_SHOT = 200 };

// Its place among the shells. Its cusps are 2 from the origin, and under 1e-9 wide for the last 1e-6 of that.
enum { ASTROID = 7 };

// After one shot, where energies are about 1.
#define ENERGY_ALLOWED 1e-10

typedef struct {
    const char *text;
    uint32_t rings; // of a lumpy mesh, if there is one
    double lump;
} Shell;

// Each is closed round the origin and lies within 4 of it.
static const Shell shells[SHELL_CASES / 4] = {
    {"# smooth", 12, 0.15},
    {"# spiky", 6, 0.6},
    {"box -1,-1,-1 1,2,1\npolygon 0.5,-1,-1 0.5,-1,1 1,0,0", 0, 0},
    {"wall -1,1 1,1\nwall -1,-1 1,-1\narc 1,0 1 -90 90\narc -1,0 1 90 270", 0, 0},      // a stadium
    {"arc 1,0 1 -90 90\narc 0,1 1 0 180\narc -1,0 1 90 270\narc 0,-1 1 180 360", 0, 0}, // a flower
    {"arc 0,0 2 0 180\narc -1,0 1 180 360\narc 1,0 1 180 360\nwall 0,-1 0,-0.5", 0, 0}, // with a spike
    {"ellipse 0,0 2 0.7", 0, 0},
    {"curve 2*cos(s)^3,2*sin(s)^3 0 2*pi", 0, 0},                       // an astroid, with four cusps
    {"curve (1+cos(5*s)/2)*cos(s),(1+cos(5*s)/2)*sin(s) 0 2*pi", 0, 0}, // with bends too tight for the ball
    {"curve 2*cos(s),sin(s)*(1+cos(s)/2) -pi/2 pi/2 revolve", 0, 0},    // dimpled at the poles
    {"wall 0,-1 1,0 1,0.5 0.5,0.5 0.5,1 0,1 revolve\ncircle 0.6,-0.1 0.1 revolve", 0,
     0}, // a cone, and a hoop
    {"arc 0,0 1 -90 90 revolve turn=30", 0, 0},
};

// A corner, the middle of an edge, or some other point on one.
static Vec3 target_on(const Primitive *primitive, Random *random) {
    const uint64_t choice = random_next(random);
    if (primitive->kind == PRIMITIVE_CURVE) {
        Primitive meridian = *primitive;
        if (primitive->curve.revolved && choice & 2)
            meridian.curve.across =
                vec3_unit(vec3_madd(primitive->curve.across, vec3_axis(2), random_between(random, -2, 2)));
        return primitive_curve_point(&meridian, piece_end(primitive->curve.piece, (int)(choice & 1)));
    }
    if (primitive->kind == PRIMITIVE_ARC)
        return vec3_madd(primitive->round.centre, choice & 1 ? primitive->round.from : primitive->round.to,
                         primitive->round.radius);
    const uint64_t corners = primitive->kind == PRIMITIVE_TRIANGLE ? 3 : 2, first = choice % corners,
                   where = choice / corners % 4;
    const Vec3 from = primitive->flat.corner[first], to = primitive->flat.corner[(first + 1) % corners];
    return vec3_madd(from, vec3_sub(to, from),
                     where < 2    ? 0
                     : where == 2 ? 0.5
                                  : random_between(random, 0, 1));
}

static void aim(Trial *trial, Random *random) {
    const Surfaces *surfaces = &trial->request.surfaces;
    Shot *shot = &trial->request.shot;
    Primitive primitive;
    uint32_t surface;
    do
        surface = (uint32_t)(random_next(random) % surfaces->list.count);
    while (!decompose_surface(
        surfaces->list.items, surface,
        (uint32_t)(random_next(random) % surface_primitive_count(&surfaces->list.items[surface])),
        &primitive));
    Vec3 from = {0, 0.125, 0};
    if (random_next(random) % 4 > 0)
        from = vec3_with(from, (int)(random_next(random) % 2), random_between(random, 0.07, 0.15));
    // It arrives at t = 1.
    shot->ball.position = from;
    shot->ball.velocity = vec3_madd(vec3_sub(target_on(&primitive, random), from), shot->world.gravity, -0.5);
}

typedef struct {
    Row first, last;
    bool outside, reaches_a_cusp;
} Ends;

static bool watch(void *context, const Row *row) {
    Ends *ends = context;
    if (row->event == EVENT_START)
        ends->first = *row;
    ends->last = *row;
    ends->outside = vec3_length(row->position) > 4;
    ends->reaches_a_cusp |= vec3_largest(row->position) > 2 - 1e-6;
    return !ends->outside;
}

static bool fire(Trial *trial, bool has_cusps) {
    Ends ends = {0};
    if (!run_shot(&trial->geometry, &trial->request.shot,
                  &(Sink){ROWS_EVENTS, .write = watch, .context = &ends}, &trial->problem))
        return false;
    // A point loses its speed where a cusp is narrower than the solver resolves, but it must stay inside.
    if (!ends.outside && ends.reaches_a_cusp && trial->request.shot.ball.radius == 0 && has_cusps)
        return true;
    if (ends.outside || ends.last.bounces != BOUNCES_A_SHOT)
        return FAIL(&trial->problem, "a leak after %d bounces", (int)ends.last.bounces);
    const double change = ends.last.energy - ends.first.energy;
    return fabs(change) <= ENERGY_ALLOWED || FAIL(&trial->problem, "the energy changed by %g", change);
}

bool audit_shell(int shell_case, uint64_t bounces, Problem *problem) {
    const Shell *shell = &shells[shell_case / 4];
    Trial trial;
    Shot *shot = &trial.request.shot;
    bool ok =
        trial_read(&trial, shell->text) &&
        (!shell->rings || lumpy_add(&trial.request.surfaces, shell->rings, shell->lump, &trial.problem));
    shot->ball = (Ball){.position = {0, 0.125, 0}, .radius = shell_case & 1 ? 0.05 : 0};
    shot->world.gravity = (Vec3){0, shell_case & 2 ? -2 : 0, 0};
    shot->schedule.time = INFINITY;
    shot->schedule.bounces = BOUNCES_A_SHOT;
    ok = ok && trial_build(&trial);
    Random random = {(uint64_t)shell_case};
    for (uint64_t done = 0; ok && done < bounces; done += BOUNCES_A_SHOT) {
        aim(&trial, &random);
        ok = fire(&trial, shell_case / 4 == ASTROID);
    }
    *problem = trial.problem;
    const Ball ball = shot->ball;
    trial_close(&trial);
    return ok || LOCATE(problem, "shell case %d, pos %.17g,%.17g,%.17g, vel %.17g,%.17g,%.17g", shell_case,
                        ball.position.x, ball.position.y, ball.position.z, ball.velocity.x, ball.velocity.y,
                        ball.velocity.z);
}
