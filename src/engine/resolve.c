#include "engine/resolve.h"

#include "engine/lasting_contact.h"

// The margin of an arrival is an estimate, so this many of them are no fault.
#define PENETRATION_MARGINS 2

// The segments between ever smaller bounces are brief too, and would raise the slop. So until those bounces
// are chatter, the slop stays below this share of their speed.
#define BOUNCE_SLOP 0x1p-10

// Three normals whose cosines are all below this are far from lying in one plane.
#define APART_COSINE 0.4

// The check behind the promise that the ball never passes a surface.
static bool check_penetration(const ContactSolver *solver, const BallState *ball, Problem *problem) {
    for (int i = 0; i < solver->manifold.count; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        const Surface *surface = geometry_surface(solver->model->collider.geometry, contact->primitive);
        if (contact->feature.two_sided &&
            HOP_TOLERANCES * ROUNDING * contact->feature.terms > solver->model->collider.shape.radius)
            return FAIL(
                problem,
                "%s has moved so far that rounding could put the ball on its other side; use a larger --radius",
                surface_name(surface, &(NameBuffer){0}));
        if (-contact->gap > PENETRATION_TOLERANCES * contact->tolerance +
                                proxy_start_depth(solver->model, contact, ball->scale.size) +
                                PENETRATION_MARGINS * ball->arrival.margin)
            return FAIL(problem, "the ball is squeezed %.3g deep into %s, and the solver cannot go on",
                        (double)-contact->gap, surface_name(surface, &(NameBuffer){0}));
    }
    return true;
}

// Seats the ball on its active contacts, and on those that it struck at a wide angle to them. Solving for a
// shallow angle would magnify the rounding, and a meridian would push the ball off the axis.
static void seat_after_impact(BallState *ball, ContactSolver *solver, const ActiveSet *active) {
    Contact exact[ACTIVE_MAX];
    int count = 0;
    for (; count < active->count; count++)
        exact[count] = active->contacts[count];
    for (int i = 0; i < solver->manifold.count && count < ACTIVE_MAX; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        bool counts = contact->struck && !primitive_is_meridian(contact->primitive, contact->feature.index);
        for (int j = 0; j < count; j++)
            counts &= fabs(vec3_dot(contact->normal, exact[j].normal)) <= APART_COSINE;
        if (counts)
            exact[count++] = *contact;
    }
    ball_seat(ball, solver, exact, count);
}

// The event gets the point of contact, which the ball has run into with this velocity.
static void touch(Event *event, const ContactSolver *solver, const Contact *contact, Vec3 velocity) {
    const Vec3 incoming = contact_relative_velocity(contact, velocity);
    event_touch(event, contact->primitive, contact->normal, solver->model->shot->ball.radius, &incoming);
}

static bool is_leaving(const ContactSolver *solver, const Contact *contact, Twist twist) {
    const Vec3 free = free_acceleration(solver->model->shot, twist);
    const HalfSpace acceleration = contact_acceleration_bound(contact, twist.linear, free);
    const real speed = contact_separating_speed(contact, twist.linear);
    const real lift = vec3_dot(contact->normal, free) - acceleration.offset;
    if (fabs(speed) <= contact_velocity_bound(contact, vec3_length(twist.linear)).tolerance)
        return lift > acceleration.tolerance;
    // A hop too low to follow would begin a slide.
    return speed > (lift < -acceleration.tolerance ? unresolved_rebound_bound(solver, twist) : 0);
}

// True if a `stop` surface ends the run: the ball has hit one, or is not leaving one in the solver's
// manifold. A ball that is crushed can leave none.
static bool stop(BallState *ball, ContactSolver *solver, bool is_crushed, Event *event) {
    const Collider *collider = &solver->model->collider;
    const Arrival *arrival = &ball->arrival;
    SurfaceSet surfaces;
    Contact contact; // for the row
    surfaces.count = 0;
    // A graze counts, and rounding may have left it out of the manifold.
    if (hit_has_surface(arrival->kind) && geometry_is_stop(collider->geometry, arrival->contact.primitive)) {
        const Place place = ball_place(ball);
        contact_from_id(&contact, collider, arrival->contact, &place);
        surface_set_add(&surfaces, contact.primitive->surface);
    }
    for (int i = solver->manifold.count - 1; i >= 0; i--) {
        const Contact *touched = &solver->manifold.contacts[i];
        if (geometry_is_stop(collider->geometry, touched->primitive) &&
            (is_crushed || !is_leaving(solver, touched, ball->body.twist))) {
            contact = *touched;
            surface_set_add(&surfaces, contact.primitive->surface);
        }
    }
    if (surfaces.count == 0)
        return false;
    ball_seat(ball, solver, &contact, 1);
    event_begin(event, EVENT_STOP, proxy_centre(&ball->body), ball->body.twist);
    event->surfaces = surfaces;
    touch(event, solver, &contact, ball->body.twist.linear);
    return true;
}

// True if moving surfaces crush the ball.
static bool crush(BallState *ball, ContactSolver *solver, Event *event) {
    if (!layer_has_movers(&solver->model->collider.geometry->solids))
        return false;
    const Place place = ball_place(ball);
    event_begin(event, EVENT_CRUSH, proxy_centre(&ball->body), ball->body.twist);
    if (crush_may_lock(solver) && lasting_contact_is_jammed(solver, ball->body.twist)) {
        manifold_surfaces(&solver->manifold, false, &event->surfaces);
        return true;
    }
    return crush_find(&ball->crush, solver, &place, ball->body.twist.linear, &event->surfaces);
}

static const Contact *brittle_contact(const ContactSolver *solver, const SurfaceSet *surfaces) {
    for (int i = 0; i < solver->manifold.count; i++) {
        const uint32_t surface = solver->manifold.contacts[i].primitive->surface;
        if (surface_set_has(surfaces, surface) &&
            breakage_is_brittle(&solver->model->collider.breakage, surface))
            return &solver->manifold.contacts[i];
    }
    return NULL;
}

// A crush counts as a bounce on the surfaces that break. If that frees the ball, the event becomes the
// bounce.
static bool break_out(BallState *ball, ContactSolver *solver, Event *event) {
    const Collider *collider = &solver->model->collider;
    Event bounce;
    event_begin(&bounce, EVENT_BOUNCE, event->position, event->twist);
    do {
        const Contact *contact = brittle_contact(solver, &event->surfaces);
        if (!contact)
            return false;
        surface_set_add(&bounce.surfaces, contact->primitive->surface);
        touch(&bounce, solver, contact, event->twist.linear);
        breakage_strike(&collider->breakage, contact->primitive->surface);
        manifold_drop_broken(&solver->manifold, collider);
    } while (crush(ball, solver, event));
    *event = bounce;
    return true;
}

// True if a stop or a crush ends the run.
static bool ends_the_run(BallState *ball, ContactSolver *solver, Resolution *resolution) {
    Event *event = &resolution->event;
    if (stop(ball, solver, false, event))
        return true;
    if (!crush(ball, solver, event))
        return false;
    resolution->has_broken = !stop(ball, solver, true, event) && break_out(ball, solver, event);
    return !resolution->has_broken;
}

// True if the ball enters no contact faster than a hop that is lost in rounding.
static bool is_only_pressed_in(const ContactSolver *solver, Twist twist) {
    const real slow = unresolved_rebound_bound(solver, twist);
    for (int i = 0; i < solver->manifold.count; i++)
        if (contact_separating_speed(&solver->manifold.contacts[i], twist.linear) < -slow)
            return false;
    return true;
}

// In a gap that leaves it no room, a ball that rebounds would rattle for ever.
static bool must_not_rebound(const BallState *ball, const ContactSolver *solver) {
    return ball->stalls > RATTLE_STALLS || ball->crush.is_dead || chatter_is_driven_by_spin(ball, solver) ||
           (ball->arrival.kind == HIT_PENETRATING && is_only_pressed_in(solver, ball->body.twist));
}

// Applies the impact, and chooses the lasting contact. True if that makes a bounce event. A ball that has
// just broken out of a crush has its event already.
static bool collide(BallState *ball, ContactSolver *solver, Impact impact, ContactSolution *choice,
                    Resolution *resolution) {
    Event *event = &resolution->event;
    const Vec3 velocity = ball->body.twist.linear;
    if (impact.struck) {
        resolution->endless_hop = chatter_note(ball, solver, &impact);
        if (ball->chatter.count <= CHATTER_ONSET && ball->scale.slop > 0)
            solver->scale.slop = ball->scale.slop =
                smaller(ball->scale.slop, BOUNCE_SLOP * impact.speed / ball->scale.speed);
    }
    const ContactOnset onset = lasting_contact_choose(choice, ball, &impact, solver);
    seat_after_impact(ball, solver, &choice->active);
    if (!impact.struck)
        return false;
    resolution->speed_error = settling_begin(ball, solver->model, &impact, &onset, &choice->active);
    const Contact *most_head_on = &solver->manifold.contacts[impact.most_head_on];
    // A ball that is laid on a surface more gently than can be resolved makes no bounce.
    const bool is_graze =
        impact.speed <= onset.least_rebound && active_set_is_flush_with(&choice->active, most_head_on);
    if (resolution->has_broken || is_graze)
        return false;
    event_begin(event, EVENT_BOUNCE, proxy_centre(&ball->body), ball->body.twist);
    manifold_surfaces(&solver->manifold, true, &event->surfaces);
    touch(event, solver, most_head_on, velocity);
    return true;
}

// Counts a bounce against the surfaces that break. True if one is gone: then the ball does without it.
static bool wear_down(BallState *ball, ContactSolver *solver, const Event *bounce, ContactSolution *choice) {
    const Collider *collider = &solver->model->collider;
    bool has_broken = false;
    for (int i = 0; i < bounce->surfaces.count; i++)
        has_broken |= breakage_strike(&collider->breakage, bounce->surfaces.index[i]);
    if (!has_broken)
        return false;
    manifold_drop_broken(&solver->manifold, collider);
    lasting_contact_choose(choice, ball, &(Impact){.twist = ball->body.twist}, solver);
    return true;
}

static Impact strike(const BallState *ball, ContactSolver *solver) {
    const ImpactLaw law = must_not_rebound(ball, solver) ? IMPACT_DEAD : IMPACT_WHOLE;
    Impact impact = impact_solve(solver, ball->body.twist, law);
    if (solver->model->collider.geometry->has_kicks && impact.struck && !impact.failed && law == IMPACT_WHOLE)
        kick_apply(&impact, solver, ball->body.twist);
    return impact;
}

static bool leaves_its_one_contact(const BallState *ball, const Manifold *manifold) {
    const Vec3 velocity = ball->body.twist.linear;
    return ball->active.count == 0 && manifold->count == 1 &&
           contact_separating_speed(manifold->contacts, velocity) > GRAZING_ANGLE * vec3_length(velocity);
}

bool resolve(const Model *model, BallState *ball, Scratch *scratch, Resolution *resolution,
             Problem *problem) {
    ContactSolver *solver = &scratch->solver;
    const Body *body = &ball->body;
    ball->top_speed = larger(ball->top_speed, vec3_length(body->twist.linear));
    ball->scale.speed = larger(ball->scale.speed, twist_size(body->twist, model->inertia));
    if (ball->arrival.fault.mover)
        return mover_fail(ball->arrival.fault, problem);
    ball_find_contacts(ball, model, solver);
    const real whirling_time = whirl_end(ball, solver);
    scratch->effort.contact_pairs += (uint64_t)solver->manifold.count * (uint64_t)solver->manifold.count;
    if (!check_penetration(solver, ball, problem))
        return false;
    resolution->endless_hop = resolution->speed_error = 0;
    resolution->is_untouched = resolution->is_clear = resolution->has_prediction = false;
    resolution->has_broken = false;
    resolution->has_event = ends_the_run(ball, solver, resolution);
    if (resolution->has_event)
        return true;
    const Impact impact = strike(ball, solver);
    if (impact.failed)
        return restitution_fail(impact.failed, impact.failed_speed, problem);
    ContactSolution choice;
    const bool bounces = collide(ball, solver, impact, &choice, resolution);
    if (bounces)
        resolution->has_broken = wear_down(ball, solver, &resolution->event, &choice);
    else if (resolution->has_broken)
        resolution->event.twist = ball->body.twist;
    resolution->has_event = bounces || resolution->has_broken;
    ball->settling.time = larger(ball->settling.time, whirling_time);
    scratch->effort.friction_iterations = solver->friction_iterations;
    ball->arrival = (Arrival){HIT_NOTHING, .margin = 0};
    resolution->is_untouched = solver->manifold.count == 0;
    resolution->is_clear = resolution->is_untouched || leaves_its_one_contact(ball, &solver->manifold);
    resolution->has_prediction =
        !resolution->is_clear && lasting_contact_confirm(&choice, ball, scratch, &resolution->prediction);
    return true;
}
