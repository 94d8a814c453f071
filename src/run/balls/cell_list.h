// A cell list: a grid in which each ball is filed by its centre, so that all it can touch are in the cells
// round its own. Along a periodic axis it spans the unit cell; along any other the outermost cells are
// endless.
#ifndef RUN_BALLS_CELL_LIST_H
#define RUN_BALLS_CELL_LIST_H

#include "math/aabb.h"

#include <stddef.h>
#include <stdint.h>

#define NO_BALL UINT32_MAX

enum { CELLS_AROUND = 27 };

typedef struct {
    int32_t along[3];
} CellPlace;

// One of a cell's six faces.
typedef struct {
    int8_t axis, direction; // +1 or -1
} CellFace;

// A ball, and which of the list's shifts takes it to the image that is near.
typedef struct {
    uint32_t ball, image;
} Neighbour;

typedef struct {
    int32_t count[3];
    real origin[3], width[3], period[3];
    real reach;
    Vec3 shifts[CELLS_AROUND];
    uint32_t images[CELLS_AROUND]; // the shifts that are along periodic axes alone
    int image_count;
    uint32_t *head, *next; // the first ball of each cell, and the one after each ball
    Neighbour *found;      // by the latest search
} CellList;

// An empty list for so many balls, most of which are in the box. `reach` is the furthest that two centres may
// be apart and still count as neighbours. With `lists_all`, `found` has room for every image of every ball.
void cell_list_open(CellList *list, Aabb box, Vec3 period, real reach, size_t balls, bool lists_all);
void cell_list_close(CellList *list);

// For a point in the unit cell.
CellPlace cell_list_place(const CellList *list, Vec3 point);

void cell_list_insert(CellList *list, CellPlace place, uint32_t ball);
void cell_list_remove(CellList *list, CellPlace place, uint32_t ball);

// The coordinate of a face, which is infinite if there is no cell beyond.
static inline real cell_list_face(const CellList *list, CellPlace place, CellFace face) {
    const int32_t edge = place.along[face.axis] + (face.direction > 0);
    if (list->period[face.axis] == 0 && (edge == 0 || edge == list->count[face.axis]))
        return (real)face.direction * INFINITY;
    return list->origin[face.axis] + (real)edge * list->width[face.axis];
}

// Moves a ball through a face of its cell. True if it has left the unit cell, and come in on the other side.
bool cell_list_move(CellList *list, CellPlace *place, CellFace face, uint32_t ball);

// Lists in `found` the balls in this cell and those round it, and returns how many.
size_t cell_list_around(const CellList *list, CellPlace place);

// The same, for only those cells that lie beyond a face.
size_t cell_list_beyond(const CellList *list, CellPlace place, CellFace face);

#endif
