#include "run/balls/waking.h"

#include "run/balls/pile/drive.h"
#include "run/balls/pile/sleep.h"

// It is launched when its turn comes.
static void wake(Pile *pile, uint32_t sleeper) {
    pile_wake(pile, sleeper);
    pile->system->records[sleeper].due = pile->system->now;
    system_schedule(pile->system, sleeper);
}

void waking_note_move(Pile *pile, uint32_t ball, bool gone) {
    pile_find_unsupported(pile, ball, gone);
    for (size_t i = 0; i < pile->nearby.count; i++)
        wake(pile, pile->nearby.items[i].ball);
}

void waking_let_go(Pile *pile, uint32_t sleeper) {
    wake(pile, sleeper);
    pile->balls[sleeper].is_let_go = true;
}

void waking_pass_on(Pile *pile, uint32_t ball) {
    if (!pile->balls || !pile->balls[ball].is_let_go)
        return;
    pile->balls[ball].is_let_go = false;
    pile_find_leaning(pile, ball);
    for (size_t i = 0; i < pile->nearby.count; i++)
        waking_let_go(pile, pile->nearby.items[i].ball);
}

// Lets go of the balls that lay on a surface which has just broken.
static void drop_balls_from(Pile *pile, uint32_t surface) {
    System *system = pile->system;
    for (uint32_t ball = 0; ball < system->count; ball++) {
        BallRecord *record = &system->records[ball];
        if (pile_is_asleep(pile, ball) && record->path != PATH_NONE && pile_may_lie_on(pile, ball, surface)) {
            waking_let_go(pile, ball);
        } else if (record->stepper && ball_stepper_loses_support(record->stepper, system->now)) {
            if (pile->balls)
                pile->balls[ball].is_let_go = true;
            record->due = system->now;
            system_schedule(pile->system, ball);
        }
    }
}

void waking_put_off_breaking(Pile *pile, const SurfaceSet *struck) {
    const Breakage *breakage = &pile->system->breakage;
    for (const uint32_t *surface = struck->index; surface < struck->index + struck->count; surface++) {
        if (!breakage_is_gone(breakage, *surface))
            continue;
        breakage->bounces[*surface]--;
        ARRAY_PUSH(pile->system->breaking, *surface);
    }
}

void waking_end_instant(Pile *pile) {
    for (size_t i = 0; i < pile->system->breaking.count; i++) {
        breakage_strike(&pile->system->breakage, pile->system->breaking.items[i]);
        drop_balls_from(pile, pile->system->breaking.items[i]);
    }
    pile->system->breaking.count = 0;
}
