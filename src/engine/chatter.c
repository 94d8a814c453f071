#include "engine/chatter.h"

#include "dynamics/force.h"
#include "dynamics/tolerance.h"

enum {
    CONTACT_WEIGHT = 8, // the count for a bounce out of lasting contact, which brings more rows and more work
    DOUBLING_COUNT = 16,                              // in which the settling speed doubles
    SPIN_ONSET = CHATTER_ONSET + 16 * DOUBLING_COUNT, // by then it has long been the TINY_SPEED
};

// The acceleration that would close the gap.
static real pressing_on(const Model *model, const ChatterBounce *bounce) {
    const Twist twist = bounce->body->twist;
    return contact_pressing(bounce->contact, twist.linear, free_acceleration(&model->shot->world, twist));
}

static bool is_tiny(const Chatter *chatter, const Model *model, const ChatterBounce *bounce) {
    const real weight = -vec3_dot(model->shot->world.gravity, bounce->contact->normal);
    return bounce->speed < TINY_SPEED * chatter_reference_speed(model, bounce->top_speed) &&
           chatter_is_hop(bounce->speed, chatter->time, weight, bounce->size) &&
           pressing_on(model, bounce) > 0;
}

// A ball that rolls over a mesh bounces a little at every edge, but it gets somewhere: it meets features that
// are further from the anchor than a tiny hop is high. In a crease, it may travel any way along.
static bool has_moved_on(const Chatter *chatter, const Model *model, const ChatterBounce *bounce) {
    const Contact *contact = bounce->contact;
    const real gap = contact->side * feature_distance(&contact->feature, chatter->anchor).value -
                     model->collider.shape.radius;
    const real scale =
        smaller(bounce->size, bounce->top_speed * bounce->top_speed / pressing_on(model, bounce));
    return fabs(gap) > TINY_SPEED * TINY_SPEED * scale ||
           !feature_region_contains(&contact->feature, chatter->anchor, TINY_SPEED * scale);
}

// The threshold is far above what rounding can add up to.
static bool has_lost_energy(const Model *model, const ChatterBounce *bounce) {
    const World *world = &model->shot->world;
    const Ball *start = &model->shot->ball;
    const real loss = twist_energy((Twist){start->velocity, start->spin}, model->inertia) -
                      twist_energy(bounce->body->twist, model->inertia) +
                      vec3_dot(world->gravity, vec3_sub(bounce->body->position, start->position));
    return world->air.drag > 0 || world->air.damping > 0 ||
           loss > SETTLE_DEFAULT * bounce->top_speed * bounce->top_speed +
                      START_TOUCH * vec3_length(world->gravity) * bounce->size;
}

void chatter_note(Chatter *chatter, const Model *model, const ChatterBounce *bounce) {
    const bool tiny = is_tiny(chatter, model, bounce);
    chatter->time = 0;
    if (tiny && bounce->in_contact) {
        if (has_moved_on(chatter, model, bounce))
            *chatter = (Chatter){.anchor = bounce->body->position};
        chatter->count += CONTACT_WEIGHT;
    } else {
        chatter->count = chatter_count_hop(chatter->count, tiny);
    }
    chatter->lossless = chatter->count >= CHATTER_ONSET && !has_lost_energy(model, bounce);
    const int most = chatter->lossless ? CHATTER_ONSET : SPIN_ONSET;
    chatter->count = chatter->count < most ? chatter->count : most;
}

real chatter_settle_speed(const Chatter *chatter, const Model *model, real top_speed) {
    if (chatter->count <= CHATTER_ONSET)
        return SETTLE_DEFAULT * top_speed;
    const real share = ldexp((real)SETTLE_DEFAULT, (chatter->count - CHATTER_ONSET) / DOUBLING_COUNT);
    return smaller(share, TINY_SPEED) * chatter_reference_speed(model, top_speed);
}

bool chatter_is_driven_by_spin(const Chatter *chatter) {
    return chatter->count == SPIN_ONSET;
}
