#include "aim/speeds.h"

#define SHORT_SHARE 0.5 // of the way to the target
#define FAR_SIZES 4     // of the scene: a ball that rests further from the target has left it
#define RUNG_MARGIN 0.5 // for the directions between those that were tried

// The rung up to which all are tried, since a ball that is lost at one speed may clear the obstacle at the
// next.
enum { SURE_RUNG = 1 };

typedef bool (*Verdict)(const Aim *aim, const Ending *ending);

real speed_at_octave(const Aim *aim, real octave) {
    const real whole = floor(octave);
    return ldexp(aim->speed * (1 + (octave - whole)), (int)whole);
}

static bool stops_short(const Aim *aim, const Ending *ending) {
    return ending->length < SHORT_SHARE * vec3_distance(aim->goal.target, aim_ball(aim)->position);
}

static bool is_lost(const Aim *aim, const Ending *ending) {
    return ending->cut_short ||
           (aim->goal.rest &&
            (!ending->at_rest || vec3_distance(ending->position, aim->goal.target) > FAR_SIZES * aim->size));
}

typedef struct {
    const Aim *aim;
    const Vec3 *directions;
    int count;
    Tally tally;
} Probes;

static bool holds_for_all(Probes *probes, int rung, Verdict verdict) {
    const real speed = speed_at_octave(probes->aim, octave_of_rung(rung));
    for (int i = 0; i < probes->count; i++) {
        const Ending ending =
            attempt_ending(probes->aim, (Polar){probes->directions[i], speed}, &probes->tally);
        if (!verdict(probes->aim, &ending))
            return false;
    }
    return true;
}

// The lowest from which the ball is lost, as far up as is sure.
static int highest_rung(Probes *probes, int low) {
    int rung = SURE_RUNG;
    while (rung < RUNG_MAX && !holds_for_all(probes, rung, is_lost))
        rung++;
    if (rung > SURE_RUNG)
        return rung;
    while (rung > low && holds_for_all(probes, rung - 1, is_lost))
        rung--;
    return rung > low ? rung : SURE_RUNG;
}

// The highest from which the ball stops short. A ball that gets far when it is only let go may need any
// speed.
static int lowest_rung(Probes *probes) {
    const Ending let_go = attempt_ending(probes->aim, (Polar){probes->directions[0], 0}, &probes->tally);
    int rung = stops_short(probes->aim, &let_go) ? 0 : RUNG_MIN;
    while (rung > RUNG_MIN && !holds_for_all(probes, rung, stops_short))
        rung--;
    return rung;
}

Interval rungs_worth_trying(const Aim *aim, const Vec3 *directions, int count, Tally *tally) {
    Probes probes = {aim, directions, count, TALLY_EMPTY};
    const int low = lowest_rung(&probes), high = highest_rung(&probes, low);
    tally->work += probes.tally.work;
    return (Interval){low, high + RUNG_MARGIN};
}
