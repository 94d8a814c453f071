// Settings that the rest of the scene leaves without effect: --stepped refuses them, or they get a warning.
#include "dynamics/air.h"
#include "input/request.h"

// The setting's field in any material. A Coefficient begins with its value.
static const real *field_in(const Material *material, const Setting *setting) {
    return (const real *)((const char *)material + (setting->place - offsetof(Request, shot.world.material)));
}

// How a coefficient of the material is used among the solid surfaces, or by the world if there are none; and
// between balls.
typedef struct {
    bool anywhere, with_friction; // it is above 0
    bool inherited;               // a surface takes the world's. A stop does not, since it ends the run.
    const Surface *own;           // the first that has its own
    const Surface *too_smooth;    // the first that has its own above 0, and no friction
} Usage;

static void note_material(Usage *usage, Material material, const Setting *setting) {
    usage->anywhere |= *field_in(&material, setting) > 0;
    usage->with_friction |= *field_in(&material, setting) > 0 && material.friction > 0;
}

static Usage usage_of(const Setting *setting, const Shot *shot, const Surfaces *surfaces) {
    Usage usage = {0};
    bool any_solid = false;
    ARRAY_EACH(const Surface, surface, surfaces->list) {
        if (surface->sensor)
            continue;
        const Material material = surface_material(surface, &shot->world.material);
        const real *own = field_in(&surface->material, setting);
        const bool has_own =
            setting->type == TYPE_FORMULA ? coefficient_is_given(*(const Coefficient *)own) : !isnan(*own);
        any_solid = true;
        note_material(&usage, material, setting);
        usage.inherited |= !has_own && !surface->stop;
        if (!usage.own && has_own)
            usage.own = surface;
        if (!usage.too_smooth && *own > 0 && material.friction == 0)
            usage.too_smooth = surface;
    }
    if (!any_solid)
        note_material(&usage, shot->world.material, setting);
    Material between_balls = material_between_balls(&shot->world, 0);
    if (ball_friction_varies(&shot->world)) // it may be above 0 at another speed
        between_balls.friction = 1;
    if (shot_ball_count(shot) > 1)
        note_material(&usage, between_balls, setting);
    return usage;
}

static bool is_zero(const Setting *setting, const Shot *shot, const Surfaces *surfaces) {
    const void *field = (const char *)shot + (setting->place - offsetof(Request, shot));
    if (setting->flags & IS_MATERIAL)
        return !usage_of(setting, shot, surfaces).anywhere;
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

// Whether the user gave or varied it. The default in a scene file does not count if --print-scene writes that
// unasked.
static bool was_chosen(const Request *request, const Setting *setting, ParameterSet varied) {
    const int rank = request->ranks[setting - settings];
    const real value = *field_in(&request->shot.world.material, setting);
    const bool unasked = setting->flags & ALWAYS_PRINTED && rank < request->launch.rank &&
                         value == real_from_text(setting->usual, NULL);
    return (rank > 0 && !unasked) ||
           (varied && varied >> parameter_by_name(&own_parameters, slice_of(setting->name)) & 1);
}

// Balls take the world's coefficient, unless --ball-NAME gives them another.
static bool acts_between_balls(const Request *request, const Setting *setting) {
    char name[64] = "ball-";
    const Setting *other =
        setting_by_name(slice_of(strncat(name, setting->name, sizeof name - sizeof "ball-")), AS_OPTION);
    return shot_ball_count(&request->shot) > 1 && !(other && request->ranks[other - settings] > 0);
}

static void warn_if_overridden(const Request *request, const Setting *setting, ParameterSet varied) {
    if (!was_chosen(request, setting, varied) || acts_between_balls(request, setting))
        return;
    const Usage usage = usage_of(setting, &request->shot, &request->surfaces);
    if (usage.own && !usage.inherited)
        stream_say("warning: %s has no effect, since every surface has its own; take %s= off %s",
                   setting->name, setting->name, surface_name(usage.own, &(NameBuffer){0}));
}

static void warn_of_unmet_needs(const Setting *setting, Usage usage, bool turns) {
    const bool rolls = setting->flags & NEEDS_ROLLING;
    if (rolls && usage.too_smooth)
        stream_say("warning: %s= has no effect on %s without friction; add friction=", setting->name,
                   surface_name(usage.too_smooth, &(NameBuffer){0}));
    else if ((rolls || setting->flags & NEEDS_FRICTION) && usage.anywhere && !usage.with_friction)
        stream_say("warning: --%s has no effect without friction; add --friction", setting->name);
    else if ((rolls || setting->flags & NEEDS_TURNING) && usage.anywhere && !turns)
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

void effect_warn(const Request *request, const Shot *shot, ParameterSet varied) {
    const Surfaces *surfaces = &request->surfaces;
    const Air *air = &shot->world.air;
    bool has_radius = false, turns = false, spins = false;
    for (uint32_t i = 0; i < shot_ball_count(shot); i++) {
        has_radius |= shot_ball(shot, i)->radius > 0;
        turns |= ball_turns(shot_ball(shot, i));
        spins |= !vec3_is_zero(shot_ball(shot, i)->spin);
    }
    spins |= turns && usage_of(setting_by_name(slice_of("friction"), AS_OPTION), shot, surfaces).anywhere;
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->flags & IS_MATERIAL)
            warn_if_overridden(request, setting, varied);
    if (shot_ball_count(shot) > 1 && !has_radius)
        stream_say("warning: the balls are points, which never meet; add a --radius");
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->flags & (NEEDS_FRICTION | NEEDS_TURNING | NEEDS_ROLLING))
            warn_of_unmet_needs(setting, usage_of(setting, shot, surfaces), turns);
    warn_of_idle_actions(surfaces);
    const bool lifts = !coefficient_is_zero(air->magnus);
    if (lifts && !spins)
        stream_say("warning: --magnus has no effect without spin; add --spin, or --friction and a --radius");
    if (!vec3_is_zero(air->wind) && !air_slows(air) && !(lifts && spins))
        stream_say("warning: --wind has no effect without air; add --drag or --damping");
}
