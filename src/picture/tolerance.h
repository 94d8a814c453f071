// The tolerances of pictures.
#ifndef PICTURE_TOLERANCE_H
#define PICTURE_TOLERANCE_H

// How far a line in a picture may stray from its curve, relative to the view: a fifth of a pixel.
#define PICTURE_ERROR 2.5e-4

// The same for a surface on its way, which the eye cannot follow so closely.
#define TOUR_ERROR (2 * PICTURE_ERROR)

// The least size of a view, relative to its coordinates, in which that is still well above rounding.
#define PICTURE_SIZE_MIN 1e-9

#endif
