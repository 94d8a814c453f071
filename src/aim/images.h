// The method of images: the directions of the straight paths off flat faces, however narrow their windows.
#ifndef AIM_IMAGES_H
#define AIM_IMAGES_H

#include "aim/attempt.h"

typedef ARRAY(Vec3) Directions;

// They are not of unit length. The caller frees them.
Directions images_find(const Aim *aim, Tally *tally);

#endif
