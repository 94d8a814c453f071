// Settings that the rest of the scene leaves without effect: --stepped refuses them, or they get a warning.
#include "dynamics/air.h"
#include "input/request.h"

// The setting's field in any material. A Coefficient begins with its value.
static const real *field_in(const Material *material, const Setting *setting) {
    return (const real *)((const char *)material + (setting->place - offsetof(Request, shot.world.material)));
}

// Where a coefficient is above 0.
typedef struct {
    bool anywhere, with_friction;
    const Surface *too_smooth; // the first that has its own, and no friction
} Presence;

static void note_material(Presence *found, Material material, const Setting *setting) {
    found->anywhere |= *field_in(&material, setting) > 0;
    found->with_friction |= *field_in(&material, setting) > 0 && material.friction > 0;
}

// Among the solid surfaces, or in the world if there are none; and between balls.
static Presence find_coefficient(const Shot *shot, const Surfaces *surfaces, const Setting *setting) {
    Presence found = {0};
    bool any_solid = false;
    ARRAY_EACH(const Surface, surface, surfaces->list) {
        if (surface->sensor)
            continue;
        const Material material = surface_material(surface, &shot->world.material);
        any_solid = true;
        note_material(&found, material, setting);
        if (!found.too_smooth && *field_in(&surface->material, setting) > 0 && material.friction == 0)
            found.too_smooth = surface;
    }
    if (!any_solid)
        note_material(&found, shot->world.material, setting);
    if (shot_ball_count(shot) > 1)
        note_material(&found, material_between_balls(&shot->world), setting);
    return found;
}

static bool is_zero(const Setting *setting, const Shot *shot, const Surfaces *surfaces) {
    const void *field = (const char *)shot + (setting->place - offsetof(Request, shot));
    if (setting->flags & IS_MATERIAL)
        return !find_coefficient(shot, surfaces, setting).anywhere;
    return setting->type == TYPE_VECTOR || setting->type == TYPE_SPIN ? vec3_is_zero(*(const Vec3 *)field)
                                                                      : *(const real *)field == 0;
}

bool effect_check_stepped(const Shot *shot, const Surfaces *surfaces, Problem *problem) {
    if (!shot->schedule.stepped)
        return true;
    if (shot_ball_count(shot) > 1 || !vec3_is_zero(surfaces->period))
        return REFUSE(
            problem,
            "--stepped moves one ball in a scene that does not repeat; leave it out, or leave out %s",
            shot_ball_count(shot) > 1 ? "the other balls" : "--periodic");
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->flags & NOT_STEPPED && !is_zero(setting, shot, surfaces))
            return REFUSE(problem, "--stepped has no friction, spin or air; leave it out, or leave out %s",
                          setting->name);
    ARRAY_EACH(const Surface, surface, surfaces->list)
        if (surface_has_own_frame(surface) || surface->kick > 0 || surface->breaks > 0)
            return REFUSE(
                problem,
                "--stepped has no surfaces that move, tilt, kick or break; leave it out, or change %s",
                surface_name(surface, &(NameBuffer){0}));
    return true;
}

// The first surface with its own, unless another takes the world's. A stop takes nothing: it ends the run.
static const Surface *overriding_surface(const Surfaces *surfaces, const Setting *setting) {
    const Surface *first = NULL;
    ARRAY_EACH(const Surface, surface, surfaces->list) {
        if (surface->sensor)
            continue;
        const void *own = field_in(&surface->material, setting);
        const bool has_own = setting->type == TYPE_FORMULA ? coefficient_is_given(*(const Coefficient *)own)
                                                           : !isnan(*(const real *)own);
        if (!has_own && !surface->stop)
            return NULL;
        if (has_own && !first)
            first = surface;
    }
    return first;
}

// A default in a scene file does not count if --print-scene writes it unasked.
static bool was_chosen(const Request *request, const Setting *setting, unsigned varied) {
    const int source = request->sources[setting - settings];
    const real value = *field_in(&request->shot.world.material, setting);
    const bool unasked = setting->flags & ALWAYS_PRINTED && source < request->launch.source &&
                         value == real_from_text(setting->usual, NULL);
    return (source > 0 && !unasked) || varied >> parameter_by_name(slice_of(setting->name)) & 1;
}

// Balls take the world's coefficient, unless --ball-NAME gives them another.
static bool acts_between_balls(const Request *request, const Setting *setting) {
    char name[64] = "ball-";
    const Setting *other =
        setting_by_name(slice_of(strncat(name, setting->name, sizeof name - sizeof "ball-")), AS_OPTION);
    return shot_ball_count(&request->shot) > 1 && !(other && request->sources[other - settings] > 0);
}

static void warn_if_overridden(const Request *request, const Setting *setting, unsigned varied) {
    const Surface *own = overriding_surface(&request->surfaces, setting);
    if (own && was_chosen(request, setting, varied) && !acts_between_balls(request, setting))
        stream_say("warning: %s has no effect, since every surface has its own; take %s= off %s",
                   setting->name, setting->name, surface_name(own, &(NameBuffer){0}));
}

static void warn_of_unmet_needs(const Setting *setting, Presence found, bool turns) {
    const bool rolls = setting->flags & NEEDS_ROLLING;
    if (rolls && found.too_smooth)
        stream_say("warning: %s= has no effect on %s without friction; add friction=", setting->name,
                   surface_name(found.too_smooth, &(NameBuffer){0}));
    else if ((rolls || setting->flags & NEEDS_FRICTION) && found.anywhere && !found.with_friction)
        stream_say("warning: --%s has no effect without friction; add --friction", setting->name);
    else if ((rolls || setting->flags & NEEDS_TURNING) && found.anywhere && !turns)
        stream_say(
            "warning: --%s has no effect on a point or a puck; a ball needs a --radius and a finite --inertia%s",
            setting->name, rolls ? " to roll" : "");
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

void effect_warn(const Request *request, const Shot *shot, unsigned varied) {
    const Surfaces *surfaces = &request->surfaces;
    const Air *air = &shot->world.air;
    bool has_radius = false, turns = false, spins = false;
    for (uint32_t i = 0; i < shot_ball_count(shot); i++) {
        has_radius |= shot_ball(shot, i)->radius > 0;
        turns |= ball_turns(shot_ball(shot, i));
        spins |= !vec3_is_zero(shot_ball(shot, i)->spin);
    }
    spins |=
        turns && find_coefficient(shot, surfaces, setting_by_name(slice_of("friction"), AS_OPTION)).anywhere;
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->flags & IS_MATERIAL)
            warn_if_overridden(request, setting, varied);
    if (shot_ball_count(shot) > 1 && !has_radius)
        stream_say("warning: the balls are points, which never meet; add a --radius");
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->flags & (NEEDS_FRICTION | NEEDS_TURNING | NEEDS_ROLLING))
            warn_of_unmet_needs(setting, find_coefficient(shot, surfaces, setting), turns);
    warn_of_idle_actions(surfaces);
    const bool lifts = !coefficient_is_zero(air->magnus);
    if (lifts && !spins)
        stream_say("warning: --magnus has no effect without spin; add --spin, or --friction and a --radius");
    if (!vec3_is_zero(air->wind) && !air_slows(air) && !(lifts && spins))
        stream_say("warning: --wind has no effect without air; add --drag or --damping");
}
