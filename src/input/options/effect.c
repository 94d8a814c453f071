#include "input/options/effect.h"

#include "base/stream.h"
#include "dynamics/air.h"

// What the solid surfaces are made of; or what they would be, if there are none.
typedef struct {
    bool friction, rolling, both, tangential, springy_grip, spin_friction;
    const Surface *too_smooth; // the first with a rolling resistance of its own, and no friction
} Materials;

static void note_material(Materials *found, Material material) {
    found->friction |= material.friction > 0;
    found->rolling |= material.rolling > 0;
    found->both |= material.friction > 0 && material.rolling > 0;
    found->tangential |= material.tangential > 0;
    found->springy_grip |= material.friction > 0 && material.tangential > 0;
    found->spin_friction |= material.spin_friction > 0;
}

static Materials find_materials(const Shot *shot, const Surfaces *surfaces) {
    Materials found = {0};
    bool any = false;
    ARRAY_EACH(const Surface, surface, surfaces->list) {
        if (surface->sensor)
            continue;
        const Material material = surface_material(surface, &shot->world.material);
        any = true;
        note_material(&found, material);
        if (!found.too_smooth && surface->material.rolling > 0 && material.friction == 0)
            found.too_smooth = surface;
    }
    if (!any)
        note_material(&found, shot->world.material);
    if (shot_ball_count(shot) > 1)
        note_material(&found, material_between_balls(&shot->world));
    return found;
}

static bool check_inert(const Surfaces *surfaces, Problem *problem) {
    ARRAY_EACH(const Surface, surface, surfaces->list)
        if (surface_has_own_frame(surface) || surface->kick > 0 || surface->breaks > 0)
            return REFUSE(
                problem,
                "--stepped has no surfaces that move, tilt, kick or break; leave it out, or change %s",
                surface_name(surface, &(NameBuffer){0}));
    return true;
}

bool effect_check_stepped(const Shot *shot, const Surfaces *surfaces, Problem *problem) {
    if (!shot->schedule.stepped)
        return true;
    if (shot_ball_count(shot) > 1 || !vec3_is_zero(surfaces->period))
        return REFUSE(
            problem,
            "--stepped moves one ball in a scene that does not repeat; leave it out, or leave out %s",
            shot_ball_count(shot) > 1 ? "the other balls" : "--periodic");
    const Air *air = &shot->world.air;
    const Materials found = find_materials(shot, surfaces);
    const struct {
        bool given;
        const char *name;
    } settings[] = {{found.friction, "friction"},
                    {found.rolling, "rolling"},
                    {found.tangential, "tangential"},
                    {found.spin_friction, "spin-friction"},
                    {!vec3_is_zero(shot->ball.spin), "spin"},
                    {!coefficient_is_zero(air->drag), "drag"},
                    {air->damping > 0, "damping"},
                    {!coefficient_is_zero(air->magnus), "magnus"},
                    {!vec3_is_zero(air->wind), "wind"}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        if (settings[i].given)
            return REFUSE(problem, "--stepped has no friction, spin or air; leave it out, or leave out %s",
                          settings[i].name);
    return check_inert(surfaces, problem);
}

static void warn(const char *setting, const char *why) {
    stream_say("warning: %s has no effect %s", setting, why);
}

static void warn_of_materials(Materials found, bool turns) {
    NameBuffer buffer;
    if (found.too_smooth)
        stream_say("warning: rolling= has no effect on %s without friction; add friction=",
                   surface_name(found.too_smooth, &buffer));
    else if (found.rolling && !found.both)
        warn("--rolling", "without friction; add --friction");
    else if (found.rolling && !turns)
        warn("--rolling", "on a point or a puck; a ball needs a --radius and a finite --inertia to roll");
    if (found.tangential && !found.springy_grip)
        warn("--tangential", "without friction; add --friction");
    if (found.spin_friction && !turns)
        warn("--spin-friction", "on a point or a puck; a ball needs a --radius and a finite --inertia");
}

static void warn_of_idle_actions(const Surfaces *surfaces) {
    ARRAY_EACH(const Surface, surface, surfaces->list) {
        if ((surface->sensor || surface->stop) && (surface->kick > 0 || surface->breaks > 0)) {
            stream_say("warning: %s has no effect on %s, since nothing bounces off a %s",
                       surface->kick > 0 ? "kick=" : "breaks", surface_name(surface, &(NameBuffer){0}),
                       surface->sensor ? "sensor" : "stop");
            return;
        }
    }
}

void effect_warn(const Shot *shot, const Surfaces *surfaces) {
    const Air *air = &shot->world.air;
    const Materials found = find_materials(shot, surfaces);
    const bool lifts = !coefficient_is_zero(air->magnus);
    bool has_radius = false, turns = false, spins = false;
    for (uint32_t i = 0; i < shot_ball_count(shot); i++) {
        has_radius |= shot_ball(shot, i)->radius > 0;
        turns |= ball_turns(shot_ball(shot, i));
        spins |= !vec3_is_zero(shot_ball(shot, i)->spin) || (found.friction && turns);
    }
    if (shot_ball_count(shot) > 1 && !has_radius)
        stream_say("warning: the balls are points, which never meet; add a --radius");
    warn_of_materials(found, turns);
    warn_of_idle_actions(surfaces);
    if (lifts && !spins)
        warn("--magnus", "without spin; add --spin, or --friction and a --radius");
    if (!vec3_is_zero(air->wind) && !air_slows(air) && !(lifts && spins))
        warn("--wind", "without air; add --drag or --damping");
}

static bool is_given(const Material *material, size_t offset) {
    return offset == offsetof(Material, restitution)
               ? coefficient_is_given(material->restitution)
               : !isnan(*(const real *)((const char *)material + offset));
}

// The first surface with its own, unless another takes the world's. A stop takes nothing: it ends the run.
static const Surface *overriding_surface(const Surfaces *surfaces, size_t offset) {
    const Surface *first = NULL;
    ARRAY_EACH(const Surface, surface, surfaces->list) {
        if (surface->sensor)
            continue;
        const bool has_own = is_given(&surface->material, offset);
        if (!has_own && !surface->stop)
            return NULL;
        if (has_own && !first)
            first = surface;
    }
    return first;
}

// Between balls, as material_between_balls has it.
static Material given_only_to_surfaces(Material given, const Shot *shot) {
    if (shot_ball_count(shot) == 1)
        return given;
    if (!coefficient_is_given(shot->world.ball_restitution))
        given.restitution = MATERIAL_UNSET.restitution;
    if (isnan(shot->world.ball_friction))
        given.friction = NAN;
    given.tangential = NAN;
    return given;
}

void effect_warn_overridden(const Material *given, const Shot *shot, const Surfaces *surfaces) {
    const Material to_surfaces = given_only_to_surfaces(*given, shot);
    static const struct {
        const char *name;
        size_t offset;
    } coefficients[] = {{"restitution", offsetof(Material, restitution)},
                        {"friction", offsetof(Material, friction)},
                        {"rolling", offsetof(Material, rolling)},
                        {"tangential", offsetof(Material, tangential)},
                        {"spin-friction", offsetof(Material, spin_friction)}};
    for (size_t i = 0; i < sizeof coefficients / sizeof *coefficients; i++) {
        const char *name = coefficients[i].name;
        const size_t offset = coefficients[i].offset;
        const Surface *own = is_given(&to_surfaces, offset) ? overriding_surface(surfaces, offset) : NULL;
        NameBuffer buffer;
        if (own)
            stream_say("warning: %s has no effect, since every surface has its own; take %s= off %s", name,
                       name, surface_name(own, &buffer));
    }
}
