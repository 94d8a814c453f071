// Searches the level launches and then the others, and shares the work between them.
#include "aim/aim.h"

#include "aim/distinct.h"
#include "aim/search.h"

#include <stdlib.h>

// In a Tally's units.
enum {
    WORK = 9000000,        // of a whole search
    LEVEL_WORK = 8000000,  // the most of it for the level launches
    NEAREST_WORK = 400000, // besides, for each of the two steps from the nearest miss
    ATTEMPT_WORK = 50000,  // of one attempt in those
};

#define LINK_CELLS (3 * PATCH_CELLS) // each patch that a family crosses gives a member

Aim aim_at(const Geometry *geometry, const Shot *shot, Vec3 target) {
    real size =
        larger(geometry->solids.size, larger(vec3_largest(shot->ball.position), vec3_largest(target)));
    for (size_t i = 0; i < geometry->solids.planes.count; i++)
        size = larger(size, vec3_largest(geometry->solids.planes.items[i].flat.corner[0]));
    const real speed = vec3_length(shot->ball.velocity);
    const Floor floor = floor_find(geometry, shot);
    return (Aim){geometry, *shot, speed, target, shot->schedule.bounces, size, floor, ATTEMPT_WORK};
}

static void keep_distinct_findings(Findings *findings) {
    findings->tally.out_of_memory |= !keep_distinct(&findings->solutions, LINK_CELLS * findings->spacing);
}

static void follow_nearest_miss(const Aim *aim, Findings *findings) {
    Tally *tally = &findings->tally;
    compass_search(aim, findings->axis, findings->spacing, NEAREST_WORK, tally);
    newton_refine(aim, &(Guess){tally->nearest, findings->axis, findings->spacing}, NEAREST_WORK,
                  &findings->solutions, tally);
}

bool aim_search(const Aim *aim, size_t threads, Answer *answer, Problem *problem) {
    Findings level = {.tally = TALLY_EMPTY};
    const Directions images = images_find(aim, &level.tally);
    if (floor_exists(&aim->floor))
        search_launches(&(SearchContext){aim, threads, &images, &(Solutions){0}}, LAUNCHES_LEVEL,
                        work_left(level.tally.work, LEVEL_WORK), &level);
    keep_distinct_findings(&level);
    Findings all = {.tally = level.tally};
    const uint64_t work = work_left(all.tally.work, WORK), least = WORK - LEVEL_WORK;
    search_launches(&(SearchContext){aim, threads, &images, &level.solutions}, LAUNCHES_OTHER,
                    work > least ? work : least, &all);
    all.tally.out_of_memory |= !ARRAY_APPEND(all.solutions, level.solutions);
    if (all.solutions.count == 0 && isfinite(all.tally.nearest.miss))
        follow_nearest_miss(aim, &all);
    keep_distinct_findings(&all);
    free(images.items);
    free(level.solutions.items);
    *answer = (Answer){all.solutions, all.tally.nearest, all.tally.cut_short};
    return !all.tally.out_of_memory || OUT_OF_MEMORY(problem);
}
