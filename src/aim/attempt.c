#include "aim/attempt.h"

#include "base/random.h"

// In one attempt. The first is some 1,800 fitted arcs.
enum { WORK_MAX = 1 << 15, PASSES_MAX = 500 };

typedef struct {
    Attempt *attempt;
    const Aim *aim;
    Tally *tally;
    uint64_t work;
    Pass latest;   // the ball where the last arc ended, and its leg
    bool in_leg;   // there has been an arc since the last bounce
    bool receding; // from the target
} Watch;

// The arc is seen from the target.
static void move_to(Watch *watch, const Arc *arc, double s, double time) {
    watch->latest.time = time + s * arc->unit;
    watch->latest.offset = arc_position(arc, s);
    watch->latest.along = arc_slope(arc, s);
}

static void note_pass(Watch *watch) {
    Pass pass = watch->latest;
    pass.miss = vec3_length(pass.offset);
    pass.along = vec3_unit_or_zero(pass.along);
    if (pass.time == 0 && pass_hits(&pass, watch->aim))
        return; // a ball that starts on the target has yet to arrive
    watch->tally->out_of_memory |= !ARRAY_PUSH(watch->attempt->passes, pass);
    if (pass.miss < watch->tally->nearest.miss)
        watch->tally->nearest = pass;
}

static void end_leg(Watch *watch) {
    if (watch->in_leg && !watch->receding)
        note_pass(watch);
    watch->in_leg = watch->receding = false;
}

// An s after which a line or a parabola only moves away from the origin.
static double gone_by(const Arc *arc) {
    if (arc->degree == 0)
        return 1;
    const double distance = vec3_length(arc->c[0]), speed = vec3_length(arc->c[1]);
    if (arc->degree == 1)
        return 2 * distance / speed;
    const double bend = vec3_length(arc->c[2]);
    return 2 * (speed / bend + sqrt(distance / bend));
}

static bool watch_arc(void *context, const Arc *path, double time) {
    Watch *watch = context;
    Arc arc;
    arc_copy(&arc, path);
    arc.c[0] = vec3_sub(arc.c[0], watch->aim->target);
    Stretches stretches;
    arc_stretches_from_origin(&arc, arc.degree <= 2 ? smaller(arc.end, gone_by(&arc)) : arc.end, &stretches);
    for (int i = 0; i < stretches.count; i++) {
        const Span span = stretch_span(&stretches, i);
        const double middle = (span.begin + span.end) / 2;
        const bool receding = vec3_dot(arc_position(&arc, middle), arc_slope(&arc, middle)) >= 0;
        move_to(watch, &arc, span.begin, time);
        if (receding && !watch->receding)
            note_pass(watch);
        watch->receding = receding;
    }
    move_to(watch, &arc, stretches.end[stretches.count - 1], time);
    watch->in_leg = true;
    watch->work += (uint64_t)(arc.degree < 2 ? 2 : 6 + arc.degree);
    const bool enough = watch->work >= WORK_MAX || watch->attempt->passes.count >= PASSES_MAX;
    watch->tally->cut_short |= enough;
    return !enough;
}

static uint64_t hash_in(uint64_t hash, uint64_t value) {
    return random_next(&(Random){hash ^ value});
}

static bool watch_row(void *context, const Row *row) {
    Watch *watch = context;
    if (row->event != EVENT_BOUNCE)
        return true;
    end_leg(watch);
    Pass *leg = &watch->latest;
    for (int i = 0; i < row->surfaces->count; i++)
        leg->route = hash_in(leg->route, row->surfaces->index[i]);
    if (!watch->aim->scene->surfaces[row->surfaces->index[0]].mesh)
        leg->route = hash_in(leg->route, row->meeting->face);
    leg->faces = hash_in(hash_in(leg->faces, leg->route), row->meeting->face);
    leg->bounces = row->bounces;
    leg->heading = vec3_unit_or_zero(row->velocity);
    if (row->time == 0 && row->bounces == 1)
        watch->attempt->floor = row->meeting->normal;
    return true;
}

// So that a level shot has a vy of 0, and not of 1e-17.
static Vec3 without_rounding(Vec3 direction) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(vec3_get(direction, axis)) <= RESIDUE)
            direction = vec3_with(direction, axis, 0);
    return direction;
}

void attempt_run(Attempt *attempt, const Aim *aim, Vec3 direction, uint64_t bounces, Tally *tally) {
    direction = without_rounding(vec3_unit(direction));
    Shot shot = aim->shot;
    shot.ball.velocity = vec3_scale(direction, aim->speed);
    shot.schedule.bounces = bounces + 1;
    attempt->passes.count = 0;
    attempt->floor = VEC3_ZERO;
    Watch watch = {attempt, aim, tally, .latest = {direction, .heading = direction}};
    Problem ignored;
    run_shot(aim->scene, &shot, &(Sink){ROWS_EVENTS, .write = watch_row, &watch, watch_arc}, &ignored);
    end_leg(&watch);
    tally->work += watch.work;
}

const Pass *attempt_match(const Attempt *attempt, const Pass *pass) {
    const Pass *all = attempt->passes.items, *best = NULL;
    size_t first = 0;
    for (size_t end = attempt->passes.count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (all[middle].bounces < pass->bounces)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < attempt->passes.count && all[i].bounces == pass->bounces; i++)
        if (!best || fabs(all[i].time - pass->time) < fabs(best->time - pass->time))
            best = &all[i];
    return best;
}

void tally_add(Tally *sum, const Tally *part) {
    sum->work += part->work;
    if (part->nearest.miss < sum->nearest.miss)
        sum->nearest = part->nearest;
    sum->cut_short |= part->cut_short;
    sum->out_of_memory |= part->out_of_memory;
}
