// Cheap, cautious tests that spare most pieces the search for a touch.
#ifndef GEOM_CULL_H
#define GEOM_CULL_H

#include "geom/arc.h"
#include "geom/feature.h"

// Narrows a finite span to where the arc may be within reach of a face. False if that is nowhere.
bool cull_to_face(const Arc *arc, const Feature *face, double reach, Span *span);

// False if the arc is surely inside all of the face's fences by more than the reach.
bool cull_nears_border(const Arc *arc, const Feature *face, double reach, Span span);

#endif
