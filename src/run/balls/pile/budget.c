#include "run/balls/pile/budget.h"

// Of the energy at the start. It is under half of the promised bound, since a loss is noted only when a path
// ends.
#define BUDGET_SHARE 4e-4

// Whatever the budget, a kick is this share of its full size, or hits would come without end.
#define KICK_SHARE_MIN 0.03

// Where the origin lies may make the total 0.
Budget budget_of(const Shot *shot) {
    const Vec3 gravity = shot->world.gravity;
    real total = 0, kinetic = 0, on_the_ground = 0;
    for (uint32_t i = 0; i < shot_ball_count(shot); i++) {
        const Ball *ball = shot_ball(shot, i);
        total += ball->mass * ball_energy(ball, ball->position, ball->velocity, ball->spin, gravity);
        kinetic += ball->mass * ball_energy(ball, ball->position, ball->velocity, ball->spin, VEC3_ZERO);
        on_the_ground += ball->mass * vec3_length(gravity) * ball->radius;
    }
    return (Budget){.most = BUDGET_SHARE *
                            (fabs(total) > on_the_ground / 2 ? fabs(total) : larger(kinetic, on_the_ground))};
}

// A kick takes half of what is left at most.
real budget_allow_kick(Budget *budget, real wanted, real inverse_mass) {
    const real affordable = sqrt(larger(budget->most - budget->excess, 0) * inverse_mass);
    const real kick = larger(smaller(wanted, affordable), KICK_SHARE_MIN * wanted);
    budget->kicks += kick * kick / inverse_mass;
    return kick;
}

void budget_note_state(Budget *budget, const System *system, uint32_t ball, Kinematics state) {
    const Ball *own = system_ball(system, ball);
    const Particle *particle = &system->particles[ball];
    const Vec3 gravity = system->shot->world.gravity, way = vec3_sub(state.position, particle->position);
    budget->change +=
        own->mass * (ball_energy(own, way, state.twist.linear, state.twist.angular, gravity) -
                     ball_energy(own, VEC3_ZERO, particle->velocity, system->records[ball].spin, gravity));
}

// Any gain beyond that of the kicks is the wind's.
void budget_update(Budget *budget) {
    budget->excess = larger(budget->excess + smaller(budget->change, budget->kicks), 0);
    budget->change = budget->kicks = 0;
}
