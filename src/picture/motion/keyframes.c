// The run is cut into windows. A span of them is halved until it is a chord, and so is a single one unless
// the surface turns back in it too often. Chords that are too short are then joined.
#include "picture/motion/keyframes.h"

#include "math/angle.h"

#include <stdint.h>

// In seconds. With the counts below, a shake is held from about 22 Hz, where a screen of 60 Hz has fewer than
// three frames for a cycle.
#define WINDOW_MIN 0.1

// In degrees a second: 45 for each frame of such a screen, beyond which a square seems to turn backwards.
#define SPIN_MAX 2700

// A browser may keep its numbers as floats.
#define VALUE_MAX 1e24

// Of a window. In less than this, the envelope is not asked, for it may be far too wide.
#define PULSE_MIN 0.1

enum {
    // Reversals in a window. The gap keeps a shake at the limit from being held and shown by turns.
    SHAKE_BEGINS = 5,
    SHAKE_LASTS = 3,
    SHAKE_SAMPLES = 32,
    CHORD_PROBES = 4,
    HALVINGS_MAX = 10, // of a window
    UNJOINED_EACH = 4, // keyframes for each that may be kept, before the search gives up
    ERROR_DOUBLINGS = 3,
    CHANNELS = 4, // the shift's three, and the turn
};

typedef struct {
    KeyframeRequest request;
    Keyframes *keyframes;
    size_t windows, room;
    real degrees; // the true ones at the last keyframe
    real spun;    // since the turn has been held
    bool shaking, ended;
} Search;

static bool is_drawable(Keyframe key) {
    return fabs(key.shift.x) + fabs(key.shift.y) + fabs(key.shift.z) + fabs(key.degrees) < VALUE_MAX;
}

bool keyframe_at(const Movement *movement, real time, Keyframe *key) {
    const Coefficient *shift = movement->shift;
    *key = (Keyframe){
        time,
        {movement_value(shift[0], time), movement_value(shift[1], time), movement_value(shift[2], time)},
        movement_value(movement->turn, time)};
    return is_drawable(*key);
}

Keyframe keyframe_between(Keyframe from, Keyframe to, real time) {
    const real share = to.time > from.time ? (time - from.time) / (to.time - from.time) : 1;
    return (Keyframe){time, vec3_madd(from.shift, vec3_sub(to.shift, from.shift), share),
                      from.degrees + (to.degrees - from.degrees) * share};
}

// It may have no value.
static Keyframe true_at(const Search *search, real time) {
    Keyframe key;
    keyframe_at(search->request.movement, time, &key);
    return key;
}

static real gap(Keyframe a, Keyframe b, real arm) {
    return vec3_distance(a.shift, b.shift) + arm * RADIANS_PER_DEGREE * fabs(a.degrees - b.degrees);
}

static real window_length(const Search *search) {
    return search->request.until / (real)search->windows;
}

static bool is_over(const Search *search) {
    return search->ended || search->keyframes->list.count > search->room;
}

static Keyframe last_key(const Search *search) {
    return search->keyframes->list.items[search->keyframes->list.count - 1];
}

static void add(Search *search, Keyframe key) {
    Keyframe last = last_key(search);
    search->ended |= !is_drawable(key);
    if (search->ended || key.time <= last.time)
        return;
    const real turn = fabs(key.degrees - search->degrees), degrees = key.degrees;
    const bool is_fast = turn > SPIN_MAX * (key.time - last.time);
    search->spun = is_fast ? search->spun + turn : 0;
    search->keyframes->blurred |= search->spun > 360;
    if (is_fast) {
        key.degrees = last.degrees;
    } else if (last.degrees != search->degrees) {
        last.degrees = search->degrees;
        ARRAY_PUSH(search->keyframes->list, last);
    }
    search->degrees = degrees;
    ARRAY_PUSH(search->keyframes->list, key);
}

// How far the envelope reaches beyond the two poses.
static real overshoot(Envelope envelope, Keyframe from, Keyframe to, real arm) {
    const Vec3 shifts = vec3_sub(vec3_sub(envelope.shifts.max, envelope.shifts.min),
                                 vec3_abs(vec3_sub(to.shift, from.shift)));
    const real degrees = envelope.degrees.end - envelope.degrees.begin - fabs(to.degrees - from.degrees);
    return vec3_length(shifts) + arm * RADIANS_PER_DEGREE * degrees;
}

// The envelope finds a brief pulse, and the probes a bend. Out of view, anything will do.
static bool is_chord(const Search *search, Keyframe from, Keyframe to) {
    const KeyframeRequest *request = &search->request;
    const real length = to.time - from.time, windows = length / window_length(search);
    const bool is_held = windows < 2 && fabs(to.degrees - from.degrees) > SPIN_MAX * length;
    const real arm = is_held ? 0 : request->arm;
    if (!is_drawable(from) || !is_drawable(to))
        return false;
    const Envelope envelope = movement_envelope(request->movement, (Interval){from.time, to.time});
    if (envelope.is_known && !request->is_seen(request->context, envelope.shifts))
        return true;
    if (windows > PULSE_MIN && !(envelope.is_known && overshoot(envelope, from, to, arm) <= request->error))
        return false;
    for (int i = 1; i <= CHORD_PROBES; i++) {
        const real time = from.time + length * fmod(i * GOLDEN_SHARE, 1);
        if (!(gap(true_at(search, time), keyframe_between(from, to, time), arm) <= request->error))
            return false;
    }
    return true;
}

// The most that any channel makes by more than the error. The samples are uneven, so that they seem random
// in a shake that is too fast for them, and never slow.
static int count_reversals(const Search *search, real begin, real end) {
    real extreme[CHANNELS] = {0}, sense[CHANNELS] = {0};
    int reversals[CHANNELS] = {0}, most = 0;
    for (int i = 0; i < SHAKE_SAMPLES; i++) {
        const Keyframe key = true_at(search, begin + (end - begin) * (i + fmod(i * i * GOLDEN_SHARE, 1)) /
                                                         (real)SHAKE_SAMPLES);
        for (int k = 0; k < CHANNELS; k++) {
            const real value =
                k < 3 ? vec3_get(key.shift, k) : search->request.arm * RADIANS_PER_DEGREE * key.degrees;
            const real change = value - extreme[k];
            if (i > 0 && !(sense[k] * change > 0 || fabs(change) > search->request.error / 2))
                continue;
            reversals[k] += sense[k] * change < 0;
            most = reversals[k] > most ? reversals[k] : most;
            extreme[k] = value;
            sense[k] = i > 0 ? copysign(1, change) : 0;
        }
    }
    return most;
}

static void hold_shake(Search *search, real begin, real end) {
    const Envelope envelope = movement_envelope(search->request.movement, (Interval){begin, end});
    Keyframe key = last_key(search);
    if (envelope.is_known)
        key =
            (Keyframe){0, aabb_centre(envelope.shifts), (envelope.degrees.begin + envelope.degrees.end) / 2};
    key.time = (begin + end) / 2;
    search->keyframes->blurred = true;
    add(search, key);
}

static void follow_window(Search *search, Keyframe from, Keyframe to, int halvings) {
    if (is_over(search))
        return;
    if (halvings == HALVINGS_MAX || is_chord(search, from, to)) {
        add(search, from);
        add(search, to);
        return;
    }
    const Keyframe middle = true_at(search, (from.time + to.time) / 2);
    follow_window(search, from, middle, halvings + 1);
    follow_window(search, middle, to, halvings + 1);
}

static void follow_windows(Search *search, size_t first, size_t end) {
    if (is_over(search))
        return;
    const real until = search->request.until, windows = (real)search->windows;
    const Keyframe from = true_at(search, until * ((real)first / windows)),
                   to = true_at(search, until * ((real)end / windows));
    const bool is_even = is_chord(search, from, to);
    if (!is_even && end - first > 1) {
        follow_windows(search, first, (first + end) / 2);
        follow_windows(search, (first + end) / 2, end);
        return;
    }
    search->shaking = !is_even && count_reversals(search, from.time, to.time) >=
                                      (search->shaking ? SHAKE_LASTS : SHAKE_BEGINS);
    if (search->shaking)
        hold_shake(search, from.time, to.time);
    else
        follow_window(search, from, to, 0);
}

static bool can_join(const Keyframe *first, const Keyframe *last, const KeyframeRequest *request) {
    for (const Keyframe *key = first + 1; key < last; key++)
        if (gap(*key, keyframe_between(*first, *last, key->time), request->arm) > request->error)
            return false;
    return true;
}

// Each chord is found by doubling, and then by halving.
static void join(Keyframes *keyframes, const KeyframeRequest *request) {
    Keyframe *keys = keyframes->list.items;
    const size_t count = keyframes->list.count;
    size_t kept = 0;
    for (size_t from = 0, to; from + 1 < count; from = to) {
        size_t step = 1;
        for (to = from + 1; to + step < count && can_join(&keys[from], &keys[to + step], request); step *= 2)
            to += step;
        while ((step /= 2) > 0)
            if (to + step < count && can_join(&keys[from], &keys[to + step], request))
                to += step;
        keys[++kept] = keys[to];
    }
    keyframes->list.count = kept + 1;
}

// Half of the error goes in finding chords, and half in joining them.
void keyframes_build(Keyframes *keyframes, KeyframeRequest request) {
    Keyframe start;
    if (!keyframe_at(request.movement, 0, &start))
        start = (Keyframe){0}, request.until = 0;
    *keyframes = (Keyframes){0};
    ARRAY_PUSH(keyframes->list, start);
    size_t windows = (size_t)larger(1, smaller(round(request.until / WINDOW_MIN), (real)request.most));
    request.error /= 2;
    for (int tries = 0; request.until > 0; tries++) {
        const bool is_last = windows == 1 && tries >= ERROR_DOUBLINGS;
        Search search = {request, keyframes, windows, is_last ? SIZE_MAX : UNJOINED_EACH * request.most,
                         .degrees = start.degrees};
        keyframes->list.count = 1, keyframes->blurred = false;
        follow_windows(&search, 0, windows);
        const bool is_whole = keyframes->list.count <= search.room;
        join(keyframes, &request);
        if (is_last || (is_whole && keyframes->list.count <= request.most))
            return;
        if (tries < ERROR_DOUBLINGS)
            request.error *= 2;
        else
            windows /= 2;
    }
}
