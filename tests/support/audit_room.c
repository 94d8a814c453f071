#include "support/audit.h"
#include "support/plain.h"

// In rooms of size 5 with energies of about 100.
#define DEPTH_ALLOWED 1e-10
#define ENERGY_ALLOWED 1e-9

enum { SURFACES_MAX = 32 };

typedef struct {
    Trial *trial;
    bool broken;
    bool moves;
    bool planar; // spin can carry the ball along z for ever
    EventKind last;
    double time, least_energy;
    int side[SURFACES_MAX]; // 0 until the ball is clear of the surface
} Audit;

static bool check_surfaces(Audit *audit, const Row *row) {
    const Request *request = &audit->trial->request;

    for (size_t i = 0; i < request->surfaces.list.count && i < SURFACES_MAX; i++) {
        const Surface *surface = &request->surfaces.list.items[i];
        const Pose pose = surface_pose(surface, row->time);
        const Point at = plain_point(pose_point_back(&pose, row->position));
        const double distance = (double)plain_distance(surface, at);
        if (distance < request->shot.ball.radius - DEPTH_ALLOWED)
            return FAIL(&audit->trial->problem, "%g deep in surface %zu",
                        request->shot.ball.radius - distance, i + 1);
        if (distance <= DEPTH_ALLOWED)
            continue;
        const int side = plain_side(surface, at);
        if (side * audit->side[i] < 0)
            return FAIL(&audit->trial->problem, "through surface %zu", i + 1);
        audit->side[i] = side;
    }
    return true;
}

// A crush may be told this share of the time ahead. Meanwhile the normals turn with their surfaces, and as
// the ball slides along curves, whose radii are about 1. The speed of a rattle counts only up to an angle.
#define CRUSH_AHEAD 1e-3
#define SLIDE_ANGLE_MAX 0.1
#define CRUSH_ANGLE 0.01

enum { PROBES = 27, NORMALS_MAX = SURFACES_MAX * PROBES, HULL_ROUNDS = 20000 };

// How far the surfaces may close on the ball before the true time of a crush.
static double crush_reach(const Surfaces *surfaces, const Row *row) {
    double reach = 0;
    for (size_t i = 0; i < surfaces->list.count; i++) {
        const Pose now = surface_pose(&surfaces->list.items[i], row->time),
                   later = surface_pose(&surfaces->list.items[i], row->time * (1 + CRUSH_AHEAD));
        reach = larger(
            reach, vec3_distance(pose_point(&later, pose_point_back(&now, row->position)), row->position));
    }
    return 4 * reach + DEPTH_ALLOWED;
}

static double turn_ahead(const Surface *surface, double time) {
    if (!surface->movement)
        return 0;
    const Coefficient turn = surface->movement->turn;
    return fabs(coefficient_at(turn, time * (1 + CRUSH_AHEAD)) - coefficient_at(turn, time)) * M_PI / 180;
}

// Of all the sides of a surface that are within reach, found from points round the ball. Returns how many.
static int probe_normals(const Surface *surface, const Row *row, double reach, Vec3 *normals) {
    const Pose pose = surface_pose(surface, row->time);
    int count = 0;
    for (int i = 0; i < PROBES; i++) {
        const int x = i % 3, y = i / 3 % 3, z = i / 9;
        const Vec3 probe = vec3_madd(row->position, (Vec3){x - 1, y - 1, z - 1}, reach);
        const Point at = plain_point(pose_point_back(&pose, probe)), offset = plain_offset(surface, at);
        const Vec3 away = pose_direction(&pose, (Vec3){(double)offset.x, (double)offset.y, (double)offset.z});
        if (plain_distance(surface, at) - row->shot->ball.radius <= 3 * reach && !vec3_is_zero(away))
            normals[count++] = vec3_unit(away);
    }
    return count;
}

// The sine of the angle by which the best way out leaves all the surfaces. It is the distance from the
// origin to the convex hull of their normals, by Gilbert's algorithm.
static double way_out(const Vec3 *normals, int count) {
    Vec3 nearest = normals[0];
    for (int round = 0; round < HULL_ROUNDS; round++) {
        Vec3 support = normals[0];
        for (int i = 1; i < count; i++)
            support = vec3_dot(normals[i], nearest) < vec3_dot(support, nearest) ? normals[i] : support;
        const Vec3 step = vec3_sub(support, nearest);
        if (!(vec3_dot(step, nearest) < 0))
            break;
        nearest = vec3_madd(nearest, step, smaller(-vec3_dot(step, nearest) / vec3_dot(step, step), 1));
    }
    return vec3_length(nearest);
}

// Two surfaces must be at the ball, and leave it no way out that is wider than the angle of friction. The
// probes find both sides of a surface that a point lies on, so for a point only the first is checked.
static bool check_crush(const Audit *audit, const Row *row) {
    const Surfaces *surfaces = &audit->trial->request.surfaces;
    const double reach = crush_reach(surfaces, row);
    Vec3 normals[NORMALS_MAX];
    int count = 0, near = 0;
    double friction = 0, turn = 0;
    for (size_t i = 0; i < surfaces->list.count && i < SURFACES_MAX; i++) {
        const Surface *surface = &surfaces->list.items[i];
        const int found = probe_normals(surface, row, reach, normals + count);
        count += found, near += found > 0;
        if (found == 0)
            continue;
        turn = larger(turn, turn_ahead(surface, row->time));
        friction = larger(friction, isnan(surface->material.friction) ? row->shot->world.material.friction
                                                                      : surface->material.friction);
    }
    if (near < 2)
        return FAIL(&audit->trial->problem, "crushed by %d surfaces", near);
    const double sine = way_out(normals, count),
                 slide = smaller(vec3_length(row->velocity) * CRUSH_AHEAD * row->time, SLIDE_ANGLE_MAX);
    return sine <= sin(atan(friction)) + turn + slide + CRUSH_ANGLE ||
           FAIL(&audit->trial->problem, "crushed with a way out of %g, at a friction of %g", sine, friction);
}

static bool check_row(Audit *audit, const Row *row) {
    Problem *problem = &audit->trial->problem;
    if (row->event == EVENT_ESCAPE ||
        (!audit->moves && vec3_largest(vec3_with(row->position, 2, audit->planar ? 0 : row->position.z)) > 9))
        return FAIL(problem, "out of the room");
    if (!(row->time >= audit->time))
        return FAIL(problem, "time runs back from %.17g", audit->time);
    if (!audit->moves && !(row->energy <= audit->least_energy + ENERGY_ALLOWED))
        return FAIL(problem, "energy gained: %g", row->energy - audit->least_energy);
    audit->time = row->time;
    audit->last = row->event;
    audit->least_energy = smaller(audit->least_energy, row->energy);
    return check_surfaces(audit, row) && (row->event != EVENT_CRUSH || check_crush(audit, row));
}

static bool watch(void *context, const Row *row) {
    Audit *audit = context;
    audit->broken = !(check_row(audit, row) || LOCATE(&audit->trial->problem, "at t = %.12g", row->time));
    return !audit->broken;
}

static bool moves_as_one(const Trial *trial) {
    const Surface *surfaces = trial->geometry.surfaces;
    const Pose first = surface_pose(surfaces, M_E);
    for (size_t i = 1; i < trial->geometry.surface_count; i++) {
        const Pose pose = surface_pose(&surfaces[i], M_E);
        if (!surfaces[i].movement || !vec3_equal(pose.shift, first.shift) || pose.sine != first.sine ||
            (pose_turns(&pose) && !vec3_equal(pose.pivot, first.pivot)))
            return false;
    }
    return true;
}

bool audit_room(Trial *trial, RoomKind kind) {
    Audit audit = {trial, .moves = kind == ROOM_MOVING, .planar = !layer_is_deep(&trial->geometry.solids),
                   .least_energy = INFINITY};
    const Sink sink = {ROWS_ALL, .write = watch, .context = &audit};
    return run_shot(&trial->geometry, &trial->request.shot, &sink, &trial->problem) && !audit.broken &&
           (audit.last != EVENT_CRUSH || !moves_as_one(trial) ||
            FAIL(&trial->problem, "crushed in a rigid room")) &&
           (kind != ROOM_DAMPED || audit.last == EVENT_REST || FAIL(&trial->problem, "no rest"));
}
