// When two balls meet. A cell list gives a ball's neighbours, and the first to be hit is found among those.
//
// Gravity is the same for all, so two balls in free fall move in a straight line as seen from each other, and
// meet at the root of a quadratic. For any other pair the difference of the paths is the path of a point,
// which hits a sphere as a ball hits a surface.
#ifndef RUN_BALLS_PAIR_SEARCH_H
#define RUN_BALLS_PAIR_SEARCH_H

#include "run/balls/system.h"

// Sets the ball's first hit, and when it leaves its cell.
void pair_search_predict(System *system, uint32_t ball);

// Moves the ball into the cell that it has reached. Its hit stands, unless a new neighbour is hit sooner.
void pair_search_change_cell(System *system, uint32_t ball);

// True if every path is endless, and no two balls ever meet on them, in any copy. It tries all pairs.
bool pair_search_have_parted(const System *system);

// Makes a cell list that suits where the balls are now.
void pair_search_file_balls(System *system);

// For a ball that leaves the run.
void pair_search_unfile(System *system, uint32_t ball);

// Lists in the cell list's `found` the balls that may be within reach of this one, and returns how many.
size_t pair_search_neighbours(const System *system, uint32_t ball);

// An empty list for so many balls, most of which are in the box. `reach` is the furthest that two centres may
// be apart and still count as neighbours. With `lists_all`, `found` has room for every image of every ball.
void cell_list_open(CellList *list, Aabb box, Vec3 period, real reach, size_t balls, bool lists_all);

// For a point in the unit cell.
CellPlace cell_list_place(const CellList *list, Vec3 point);

void cell_list_insert(CellList *list, CellPlace place, uint32_t ball);

// Lists in `found` the balls in this cell and those around it, and returns how many.
size_t cell_list_around(const CellList *list, CellPlace place);

#endif
