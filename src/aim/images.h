// The method of images: the straight paths to the target off flat faces, however narrow their windows.
#ifndef AIM_IMAGES_H
#define AIM_IMAGES_H

#include "aim/attempt.h"

typedef struct {
    Vec3 direction; // not of unit length
    uint64_t bounces;
} BankShot;

typedef ARRAY(BankShot) BankShots;

// The caller frees them.
BankShots images_find(const Aim *aim, Tally *tally);

#endif
