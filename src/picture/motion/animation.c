#include "picture/motion/animation.h"

#include "picture/motion/ghosts.h"
#include "picture/surfaces/outline.h"

#include <stdlib.h>

// Costs, of about 15 bytes each. Posters take the place of figures in the outline, so they add little.
enum { POSTERS_COST_MAX = 400000, FLIPBOOKS_COST_MAX = 160000, GHOSTS_COST_MAX = 60000 };

typedef struct {
    Fate fate;
    size_t shots; // in which it breaks
} Record;

typedef struct {
    Animation *animation;
    const AnimationRequest *request;
    Stage stage;
    Allowance allowance; // what is left for posters, and each flipbook's share
    size_t tours;
} Director;

// One for each surface.
static Record *record_breaks(const AnimationRequest *request) {
    Record *records = memory_new(request->geometry->surface_count, sizeof *records);
    for (size_t i = 0; i < request->track_count; i++)
        for (size_t k = 0; k < request->tracks[i].breaks.count; k++) {
            const Break broken = request->tracks[i].breaks.items[k];
            Record *record = &records[broken.surface];
            record->fate.first = record->shots++ > 0 ? smaller(record->fate.first, broken.time) : broken.time;
            record->fate.last = larger(record->fate.last, broken.time);
        }
    return records;
}

static Fate fate_of(Record record, size_t shots) {
    return (Fate){record.shots > 0 ? record.fate.first : INFINITY,
                  record.shots > 0 && record.shots == shots ? record.fate.last : INFINITY};
}

static void add_actor(Director *director, ModelSheet *sheet, Fate fate) {
    Animation *animation = director->animation;
    Actor actor;
    sheet->sketch.detail = director->request->detail;
    if (!actor_build(&actor, sheet, fate, director->allowance)) {
        actor_free(&actor);
        animation->frozen++;
        return;
    }
    ARRAY_PUSH(animation->actors, actor);
    animation->acts[actor.surface - director->request->geometry->surfaces] = true;
    animation->blurred += actor.keyframes.blurred;
    animation->coarsened += actor.flipbook.cels.count > 0 && actor.flipbook.cels.items->drawing.coarsened > 0;
    director->allowance.posters -= actor_cost(&actor);
}

static void add_surface(Director *director, const Surface *surface, Fate fate) {
    const AnimationRequest *request = director->request;
    if (!surface_moves(surface) && isinf(fate.first))
        return;
    if (director->tours++ >= TOURS_MAX) {
        director->animation->frozen++;
        return;
    }
    Tour tour;
    tour_build(&tour, &director->stage, surface, smaller(request->duration, fate.last));
    ModelSheet sheet = model_sheet_of(&tour, request->view, request->geometry->period, request->ball);
    add_actor(director, &sheet, fate);
    if (surface_moves(surface))
        ghosts_add(&director->animation->ghosts, &sheet, GHOSTS_COST_MAX / director->stage.movers);
    model_sheet_close(&sheet);
    tour_free(&tour);
}

static size_t flipbook_share(const AnimationRequest *request) {
    const Geometry *geometry = request->geometry;
    size_t count = 0;
    for (size_t i = 0; i < geometry->surface_count; i++)
        count += actor_may_flip(&geometry->surfaces[i], request->view, geometry->period);
    return FLIPBOOKS_COST_MAX / (count > 0 ? count : 1);
}

// The painter's order at the start; in a tie, that of the scene.
static int compare_actors(const void *first, const void *second) {
    const Actor *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return (a->surface > b->surface) - (a->surface < b->surface);
}

void animation_build(Animation *animation, const AnimationRequest *request) {
    const Geometry *geometry = request->geometry;
    *animation = (Animation){0};
    if (!geometry->moves && !geometry->has_breaks)
        return;
    Director director = {animation,
                         request,
                         stage_of(geometry, request->view->box, TOUR_ERROR * view_extent(request->view)),
                         {POSTERS_COST_MAX, flipbook_share(request)},
                         0};
    Record *records = record_breaks(request);
    animation->acts = memory_new(geometry->surface_count, sizeof(bool));
    for (int touched = 1; touched >= 0; touched--)
        for (size_t i = 0; i < geometry->surface_count; i++)
            if ((request->touched && request->touched[i]) == touched)
                add_surface(&director, &geometry->surfaces[i], fate_of(records[i], request->shots));
    free(records);
    if (animation->actors.count > 0)
        qsort(animation->actors.items, animation->actors.count, sizeof(Actor), compare_actors);
}

void animation_free(Animation *animation) {
    for (size_t i = 0; i < animation->actors.count; i++)
        actor_free(&animation->actors.items[i]);
    free(animation->actors.items);
    free(animation->acts);
    outline_free(&animation->ghosts);
}
