#include "dynamics/initial_state.h"

bool initial_state_make(InitialState *initial, const Model *model, Scale scale, const ActiveSet *active,
                        Vec3 position, Twist twist) {
    ActiveSet *local = &initial->active;
    initial->model = model;
    initial->scale = scale;
    initial->twist = twist;
    local->count = active->count;
    local->friction = active->friction;
    for (int i = 0; i < active->count; i++) {
        local->contacts[i] = active->contacts[i];
        Feature *feature = &local->contacts[i].feature;
        feature->origin = vec3_sub(feature->origin, position);
        if (feature->shape == FEATURE_CYLINDER)
            feature->origin = vec3_across(vec3_across(feature->origin, feature->axis), feature->axis);
        contact_measure(&local->contacts[i], &model->collider, scale.size, VEC3_ZERO);
    }
    return forces_at(model, local, twist, &initial->forces);
}

int initial_followed_resistance(const InitialState *initial) {
    const FrictionState *friction = &initial->active.friction;
    if (!friction->present || active_set_is_stepwise(&initial->active))
        return -1;
    return friction->resistances[0].on                    ? 0
           : friction->resistances[ROLLING_RESISTANCE].on ? ROLLING_RESISTANCE
                                                          : -1;
}
