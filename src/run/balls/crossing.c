#include "run/balls/crossing.h"

// As a share of a cell's width: a ball that leaves by less has only touched the face.
#define CROSSING_DEPTH 0x1p-30

// When the path passes this coordinate of a face, by more than the depth.
static real time_to_face(const Trajectory *path, CellFace face, real coordinate, real depth) {
    if (isinf(coordinate))
        return INFINITY;
    Poly inside = {.degree = path->degree};
    for (int k = 0; k <= path->degree; k++)
        inside.c[k] = -face.direction * (vec3_get(path->c[k], face.axis) - (k == 0 ? coordinate : 0));
    poly_trim(&inside);
    return poly_first_dip(&inside, depth, path->end).begin * path->unit;
}

static CellFace face_by_number(int number) {
    return (CellFace){(int8_t)(number / 2), number % 2 ? 1 : -1};
}

static real time_to_leave_on_curve(const System *system, uint32_t ball, CellFace *first) {
    const CellList *cells = &system->cells;
    Trajectory path;
    system_path_ahead(system, ball, &path);
    const Vec3 travel = trajectory_displacement_bound(&path, smaller(path.end, RANGE_MAX));
    real soonest = INFINITY;
    for (int i = 0; i < 6; i++) {
        const CellFace face = face_by_number(i);
        const real coordinate = cell_list_face(cells, system->records[ball].cell, face);
        if (face.direction * (coordinate - vec3_get(path.c[0], face.axis)) > vec3_get(travel, face.axis))
            continue;
        const real time = time_to_face(&path, face, coordinate, CROSSING_DEPTH * cells->width[face.axis]);
        if (time < soonest)
            soonest = time, *first = face;
    }
    return soonest;
}

static real time_to_leave_on_line(const CellList *cells, CellPlace cell, Kinematics state, CellFace *first) {
    const real position[3] = {state.position.x, state.position.y, state.position.z},
               velocity[3] = {state.twist.linear.x, state.twist.linear.y, state.twist.linear.z};
    real soonest = INFINITY;
    int axis = 0;
    for (int i = 0; i < 3; i++) {
        const CellFace face = {(int8_t)i, (int8_t)(2 * (velocity[i] > 0) - 1)};
        const real time =
            velocity[i] != 0 ? (cell_list_face(cells, cell, face) - position[i]) / velocity[i] : INFINITY;
        axis = time < soonest ? i : axis;
        soonest = smaller(time, soonest);
    }
    *first = (CellFace){(int8_t)axis, (int8_t)(2 * (velocity[axis] > 0) - 1)};
    return larger(soonest, 0);
}

void crossing_find(System *system, uint32_t ball, Kinematics state) {
    BallRecord *record = &system->records[ball];
    record->crossing =
        system->now + (record->path == PATH_FREE_FALL && vec3_is_zero(system->shot->world.gravity)
                           ? time_to_leave_on_line(&system->cells, record->cell, state, &record->face)
                           : time_to_leave_on_curve(system, ball, &record->face));
}
