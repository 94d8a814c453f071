// The pieces that each kind of surface is made of.
#ifndef SCENE_SHAPE_H
#define SCENE_SHAPE_H

#include "geom/piece.h"
#include "scene/surface.h"

// In degrees, above 0 and up to 360.
double shape_arc_sweep(const Surface *arc);

size_t shape_piece_count(const Surface *surface);

// False for a segment without length or a triangle without area, which are left out of the scene.
bool shape_piece(const Surface *surfaces, uint32_t surface, uint32_t part, Piece *piece);

#endif
