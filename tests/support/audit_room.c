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
    return check_surfaces(audit, row);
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
