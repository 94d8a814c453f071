#include "support/audit.h"
#include "support/plain.h"

// In rooms of size 5 with energies of about 100.
#define DEPTH_ALLOWED 1e-10
#define ENERGY_ALLOWED 1e-9

enum { SURFACES_MAX = 32 };

typedef struct {
    Trial *trial;
    bool broken;
    bool planar; // spin can carry the ball along z for ever
    EventKind last;
    double time, least_energy;
    int side[SURFACES_MAX]; // 0 until the ball is clear of the surface
} Audit;

static bool check_surfaces(Audit *audit, const Row *row) {
    const Request *request = &audit->trial->request;
    const Point at = plain_point(row->position);
    for (size_t i = 0; i < request->surfaces.list.count && i < SURFACES_MAX; i++) {
        const Surface *surface = &request->surfaces.list.items[i];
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
        vec3_largest(vec3_with(row->position, 2, audit->planar ? 0 : row->position.z)) > 9)
        return FAIL(problem, "out of the room");
    if (!(row->time >= audit->time))
        return FAIL(problem, "time runs back from %.17g", audit->time);
    if (!(row->energy <= audit->least_energy + ENERGY_ALLOWED))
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

bool audit_room(Trial *trial, RoomKind kind) {
    Audit audit = {trial, .planar = !layer_is_deep(&trial->geometry.solids), .least_energy = INFINITY};
    const Sink sink = {ROWS_ALL, .write = watch, .context = &audit};
    return run_shot(&trial->geometry, &trial->request.shot, &sink, &trial->problem) && !audit.broken &&
           (kind != ROOM_DAMPED || audit.last == EVENT_REST || FAIL(&trial->problem, "no rest"));
}
