// The method of images: the directions of the straight paths off flat faces, however narrow their windows.
#ifndef AIM_IMAGES_H
#define AIM_IMAGES_H

#include "aim/patch.h"

// Adds a patch of one direction for each. False when memory runs out.
bool images_find(Patches *patches, const Aim *aim, Vec3 axis);

#endif
