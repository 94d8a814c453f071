// The pieces that each kind of surface is made of.
#ifndef SCENE_SHAPE_H
#define SCENE_SHAPE_H

#include "geom/piece.h"
#include "scene/surface.h"

size_t shape_piece_count(const Surface *surface);

// False for a segment without length or a triangle without area, which are left out of the scene.
// The piece's `surface` is for the caller to set.
bool shape_piece(const Surface *surface, size_t index, Piece *piece);

#endif
