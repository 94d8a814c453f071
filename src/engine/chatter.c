#include "engine/chatter.h"

#include "dynamics/force.h"
#include "dynamics/tolerance.h"

enum {
    CONTACT_WEIGHT = 8, // the count for a bounce out of lasting contact, which brings more rows and more work
    DOUBLING_COUNT = 16,                // in which the settling speed doubles
    RISING_COUNT = 16 * DOUBLING_COUNT, // after which it has stopped rising
};

// The height that tiny hops are relative to is at most so many times the ball and the feature that it meets.
#define FEATURE_SCALES 16

// A surface whose motion changes by this many radians during a hop drives it, so that it need not dwindle.
#define DRIVING_TURN 0x1p-4

real chatter_greatest_speed(const Model *model, real top_speed) {
    return larger(DWINDLING_SHARE * top_speed, chatter_least_speed(model));
}

// The acceleration that would close the gap.
static real pressing_on(const Model *model, const ChatterBounce *bounce) {
    const Twist twist = bounce->body->twist;
    return contact_pressing(bounce->contact, twist.linear, free_acceleration(model->shot, twist));
}

// In lasting contact another surface may turn the ball back, so there the bounce need be no hop. But a swing
// across a shallow crease is far faster than its bounce, so the lesser share applies even in air.
static bool is_tiny(const Chatter *chatter, const Model *model, const ChatterBounce *bounce) {
    const real greatest = chatter_greatest_speed(model, bounce->top_speed);
    if (bounce->in_contact)
        return bounce->speed < TINY_SHARE / DWINDLING_SHARE * greatest;
    return bounce->speed < (air_slows(&model->shot->world.air)
                                ? greatest
                                : larger(TINY_SHARE * bounce->top_speed, chatter_least_speed(model))) &&
           chatter_is_hop(bounce->speed, chatter->time, pressing_on(model, bounce), model->shot->ball.radius);
}

// A ball that trickles through pegs, or rolls over the edges of a mesh, makes tiny bounces too. But it gets
// somewhere: it meets features that are further from the anchor than a tiny hop is high. Along a crease it
// may travel any way, and so may its hops over a flat mesh.
static bool has_moved_on(const Chatter *chatter, const Model *model, const ChatterBounce *bounce) {
    const Contact *contact = bounce->contact;
    const real gap = contact->side * feature_distance(&contact->feature, chatter->anchor).value -
                     model->collider.shape.radius;
    const real force = larger(pressing_on(model, bounce), vec3_largest(model->shot->world.gravity)),
               square = bounce->top_speed * bounce->top_speed;
    const real own = FEATURE_SCALES * (model->shot->ball.radius +
                                       1 / (contact->curvature_scale + 1 / contact->feature.length)),
               scale = square < force * own ? square / force : own;
    return fabs(gap) > DWINDLING_SHARE * DWINDLING_SHARE * scale + contact->hop_height ||
           (bounce->in_contact &&
            !feature_region_contains(&contact->feature, chatter->anchor, DWINDLING_SHARE * scale));
}

// The threshold is far above what rounding can add up to.
bool chatter_has_lost_energy(const Model *model, const ChatterBounce *bounce) {
    const World *world = &model->shot->world;
    const Ball *start = &model->shot->ball;
    const real loss = twist_energy((Twist){start->velocity, start->spin}, model->inertia) -
                      twist_energy(bounce->body->twist, model->inertia) +
                      vec3_dot(world->gravity, vec3_sub(bounce->body->position, start->position));
    return air_slows(&world->air) || loss > SETTLE_DEFAULT * bounce->top_speed * bounce->top_speed +
                                                START_TOUCH * vec3_length(world->gravity) * bounce->size;
}

static int onset_of(const Model *model) {
    return (int)(model->leeway * (real)CHATTER_ONSET);
}

real chatter_note(Chatter *chatter, const Model *model, const ChatterBounce *bounce) {
    const bool tiny = is_tiny(chatter, model, bounce) && bounce->contact->rate * chatter->time < DRIVING_TURN;
    chatter->anchor = vec3_madd(chatter->anchor, bounce->contact->motion.velocity, chatter->time);
    chatter->time = 0;
    chatter->is_seated &= bounce->speed <= SETTLE_DEFAULT * bounce->top_speed;
    if (tiny && has_moved_on(chatter, model, bounce))
        *chatter = (Chatter){.anchor = bounce->body->position};
    chatter->count = tiny && bounce->in_contact ? chatter->count + CONTACT_WEIGHT
                                                : chatter_count_hop(chatter->count, tiny);
    chatter->lossless = chatter->count >= CHATTER_ONSET && !chatter_has_lost_energy(model, bounce);
    const int most = chatter->lossless ? CHATTER_ONSET : onset_of(model) + RISING_COUNT;
    chatter->count = chatter->count < most ? chatter->count : most;
    return chatter->lossless && tiny && (bounce->in_contact || pressing_on(model, bounce) > 0) ? bounce->speed
                                                                                               : 0;
}

real chatter_settle_speed(const Chatter *chatter, const Model *model, real top_speed) {
    const int excess = chatter->count - onset_of(model);
    if (excess <= 0)
        return SETTLE_DEFAULT * top_speed;
    const real greatest = chatter_greatest_speed(model, top_speed);
    return smaller(ldexp(SETTLE_DEFAULT / DWINDLING_SHARE * greatest, excess / DOUBLING_COUNT), greatest);
}

bool chatter_has_outlasted(const Chatter *chatter, const Model *model) {
    return chatter->count == onset_of(model) + RISING_COUNT;
}
