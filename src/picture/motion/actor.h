// A surface that moves or breaks, as a page can play it. The part of its motion that is rigid on the page is
// played from keyframes. For the rest, such as a tumble in 3D, it has a flipbook of drawings.
#ifndef PICTURE_MOTION_ACTOR_H
#define PICTURE_MOTION_ACTOR_H

#include "picture/motion/belt.h"
#include "picture/motion/flipbook.h"

// The times at which a surface breaks; infinite for never.
typedef struct {
    real first, last; // in any of the shots, and in all of them
} Fate;

// A drawing of it as it starts.
typedef struct {
    Outline drawing;
    Vec3 pivot;
} Poster;

typedef struct {
    const Surface *surface;
    Fate fate;
    Keyframes keyframes;
    bool slides; // on the page, by the keyframes' shifts since the start
    real spin;   // 0, or +1 or -1 if it turns anticlockwise or clockwise on the page by their degrees
    ARRAY(Poster) posters; // one; or if it spins, one for each copy
    Flipbook flipbook;     // if it has any cels, they play in place of the poster
    Belt belt;
    real depth;
} Actor;

// The greatest costs of its drawings.
typedef struct {
    size_t posters, flipbook;
} Allowance;

// Whether it will need a flipbook, if it moves at all.
bool actor_may_flip(const Surface *surface, const View *view, Vec3 period);

// False if its posters would cost too much. Free it either way.
bool actor_build(Actor *actor, ModelSheet *sheet, Fate fate, Allowance allowance);
void actor_free(Actor *actor);

// Of its posters.
size_t actor_cost(const Actor *actor);

#endif
