// Chooses the searches that a question needs, and shares the work between them.
#include "aim/aim.h"

#include "aim/distinct.h"
#include "aim/search.h"
#include "aim/slowest.h"
#include "aim/speeds.h"

#include <stdlib.h>

// In a Tally's units.
enum {
    WORK = 9000000,         // of a whole search
    LEVEL_WORK = 8000000,   // the most of it for the level launches
    AHEAD_WORK = 30000000,  // besides, for the putt straight at the target: on a mesh, one attempt is long
    NEAREST_WORK = 400000,  // besides, for each of the two steps from the nearest miss
    SLOWEST_WORK = 2000000, // besides, for the ends of families
};

enum { FEW_BOUNCES = 2 }; // as in the bank shots that people play

#define LINK_CELLS (3 * PATCH_CELLS) // each patch that a family crosses gives a member

static void keep_distinct_findings(Findings *findings) {
    keep_distinct(&findings->solutions, LINK_CELLS * findings->spacing);
}

static void follow_nearest_miss(Aim aim, Findings *findings) {
    Tally *tally = &findings->tally;
    aim.space = findings->space;
    compass_search(&aim, findings->spacing, NEAREST_WORK, tally);
    newton_refine(&aim, &(Guess){tally->nearest, findings->spacing}, NEAREST_WORK, &(Solutions){0},
                  &findings->solutions, tally);
}

// The level launches, and then the others unless only those are wanted.
static void search_all_round(const Aim *aim, size_t threads, Findings *all) {
    Findings level = {.tally = all->tally};
    level.tally.work = 0;
    const Directions images = images_find(aim, &level.tally);
    if (floor_exists(&aim->floor))
        search_launches(&(SearchContext){aim, threads, &images, &(Solutions){0}}, LAUNCHES_LEVEL,
                        work_left(level.tally.work, LEVEL_WORK), &level);
    *all = (Findings){all->solutions, level.tally, level.space, level.spacing};
    if (!aim->goal.flat) {
        keep_distinct_findings(&level);
        const uint64_t work = work_left(all->tally.work, WORK), least = WORK - LEVEL_WORK;
        search_launches(&(SearchContext){aim, threads, &images, &level.solutions}, LAUNCHES_OTHER,
                        work > least ? work : least, all);
    }
    ARRAY_APPEND(all->solutions, level.solutions);
    free(images.items);
    free(level.solutions.items);
}

// Where each attempt is long, the grid all round is too coarse to be sure of the plainest putt.
static void search_ahead(const Aim *aim, size_t threads, Findings *all) {
    Aim direct = *aim;
    direct.bounces = 0;
    search_launches(&(SearchContext){&direct, threads, &(Directions){0}, &(Solutions){0}}, LAUNCHES_AHEAD,
                    AHEAD_WORK, all);
}

// Each bounce that is allowed makes the grid of directions and speeds coarser, which must not cost the shots
// of few.
static void search_few_bounces(const Aim *aim, size_t threads, Findings *all) {
    Aim plain = *aim;
    plain.bounces = FEW_BOUNCES;
    search_all_round(&plain, threads, all);
}

// On a bare plane there is one putt to each place, unless the spin outdoes the launch.
static bool has_the_only_putt(const Aim *aim, const Solutions *found) {
    const Ball *ball = &aim->shot.ball;
    return found->count > 0 && shot_ball_count(&aim->shot) == 1 && aim_is_on_a_bare_plane(aim) &&
           ball->radius * vec3_length(vec3_across(ball->spin, aim->floor.normal)) <
               found->items[0].pass.launch.speed;
}

static Findings search(const Aim *aim, size_t threads) {
    Findings all = {.tally = TALLY_EMPTY};
    const Space level = grid_space(aim, LAUNCHES_LEVEL);
    if (space_unknowns(&level) == 2)
        search_ahead(aim, threads, &all);
    if (!aim->goal.finds_direction)
        search_launches(&(SearchContext){aim, threads, &(Directions){0}, &(Solutions){0}}, LAUNCHES_OTHER,
                        WORK, &all);
    else if (!has_the_only_putt(aim, &all.solutions)) {
        if (space_unknowns(&level) == 2 && aim->bounces > FEW_BOUNCES)
            search_few_bounces(aim, threads, &all);
        search_all_round(aim, threads, &all);
    }
    if (all.solutions.count == 0 && isfinite(all.tally.nearest.miss))
        follow_nearest_miss(*aim, &all);
    if (aim->goal.finds_speed)
        keep_slowest(aim, SLOWEST_WORK, &all.solutions, &all.tally);
    keep_distinct_findings(&all);
    return all;
}

// They are soonest first.
static void drop_the_late(const Aim *aim, Answer *answer) {
    Solutions *solutions = &answer->solutions;
    while (solutions->count > 0 && solutions->items[solutions->count - 1].pass.time > aim->deadline)
        answer->nearest = solutions->items[--solutions->count].pass;
}

// A throw that is cut off by the time limit gives no hint of how near it would have come.
static void look_past_the_deadline(const Aim *aim, size_t threads, Answer *answer) {
    Aim patient = *aim;
    patient.deadline = patient.shot.schedule.time = INFINITY;
    const Findings late = search(&patient, threads);
    if (late.solutions.count > 0 && late.solutions.items[0].pass.time > aim->deadline)
        answer->nearest = late.solutions.items[0].pass;
    free(late.solutions.items);
}

Answer aim_search(const Aim *aim, size_t threads) {
    const Findings all = search(aim, threads);
    Answer answer = {all.solutions, all.tally.cut_short, .nearest = all.tally.nearest,
                     .failure = all.tally.failure};
    drop_the_late(aim, &answer);
    if (answer.solutions.count == 0 && aim->goal.finds_speed && isfinite(aim->shot.schedule.time) &&
        !answer.cut_short)
        look_past_the_deadline(aim, threads, &answer);
    answer.runs_away = !aim->goal.rest && answer.nearest.launch.speed > speed_at_octave(aim, RUNAWAY_OCTAVE);
    return answer;
}
