#include "output/scene_text.h"

#include "base/utf8.h"
#include "output/decimal.h"

#include <ctype.h>
#include <inttypes.h>

// With the fewest digits that read back exactly.
static void write_number(FILE *out, const char *before, real value) {
    char text[DECIMAL_ROOM];
    for (int digits = REAL_DIGITS - BY_WIDTH(2, 3); digits <= REAL_DIGITS; digits++) {
        *decimal_write(text, value, digits) = '\0';
        if (real_from_text(text, NULL) == value)
            break;
    }
    fprintf(out, "%s%s", before, text);
}

// Leaves out a default, which may be NAN.
static void write_unless(FILE *out, const char *before, real value, real usual) {
    if (!isnan(value) && value != usual)
        write_number(out, before, value);
}

static void write_coefficient(FILE *out, const char *before, Coefficient coefficient, real usual) {
    if (coefficient.formula && coefficient_varies(coefficient))
        fprintf(out, "%s%s", before, coefficient.formula->text);
    else
        write_unless(out, before, coefficient.value, usual);
}

static void write_point(FILE *out, const char *before, Vec3 point, bool planar) {
    write_number(out, before, point.x);
    write_number(out, ",", point.y);
    if (!planar)
        write_number(out, ",", point.z);
}

// Leaves out a vector that is zero.
static void write_vector(FILE *out, const char *before, Vec3 vector) {
    if (!vec3_is_zero(vector))
        write_point(out, before, vector, false);
}

static void write_quoted(FILE *out, const char *before, const char *text) {
    fprintf(out, "%s\"", before);
    for (; *text; text++)
        fprintf(out, *text == '"' ? "%c\"" : "%c", *text);
    fputc('"', out);
}

// Some joiners between letters would be read as blanks.
static bool needs_quotes(const char *name) {
    while (*name > ' ' && *name < 0x7f)
        name++;
    return *name != '\0';
}

static void write_name(FILE *out, const char *name) {
    if (name && needs_quotes(name))
        write_quoted(out, " name=", name);
    else if (name)
        fprintf(out, " name=%s", name);
}

static void write_movement(FILE *out, const Movement *movement) {
    const Coefficient *shift = movement->shift;
    if (!coefficient_is_zero(shift[0]) || !coefficient_is_zero(shift[1]) || !coefficient_is_zero(shift[2]))
        for (int axis = 0; axis < 3; axis++)
            write_coefficient(out, axis == 0 ? " move=" : ",", shift[axis], NAN);
    if (coefficient_is_zero(movement->turn))
        return;
    write_coefficient(out, " turn=", movement->turn, NAN);
    if (movement->has_pivot)
        write_point(out, " pivot=", movement->pivot, false);
    if (!vec3_equal(movement->axis, MOVEMENT_NONE.axis))
        write_point(out, " axis=", movement->axis, false);
}

static void write_attributes(FILE *out, const Surface *surface) {
    write_unless(out, " scale=", surface->scale, 1);
    write_vector(out, " at=", surface->at);
    if (surface->closed)
        fputs(" closed", out);
    if (surface->revolved)
        fputs(" revolve", out);
    write_name(out, surface->name);
    write_coefficient(out, " restitution=", surface->material.restitution, NAN);
    write_unless(out, " friction=", surface->material.friction, NAN);
    write_unless(out, " rolling=", surface->material.rolling, NAN);
    write_unless(out, " tangential=", surface->material.tangential, NAN);
    write_unless(out, " spin-friction=", surface->material.spin_friction, NAN);
    if (surface->movement)
        write_movement(out, surface->movement);
    write_unless(out, " kick=", surface->kick, 0);
    write_unless(out, " breaks=", (real)surface->breaks, 0);
    if (surface->stop)
        fputs(" stop", out);
    if (surface->sensor)
        fputs(" sensor", out);
}

static void write_surface(FILE *out, const Surface *surface) {
    const SurfaceForm *form = &surface_forms[surface->kind];
    fputs(form->name, out);
    if (surface->kind == SURFACE_MESH)
        write_quoted(out, " ", surface->mesh->path);
    for (int axis = 0; surface->kind == SURFACE_CURVE && axis < 2; axis++)
        write_coefficient(out, axis == 0 ? " " : ",", surface->curve->formulas[axis], NAN);
    for (size_t i = 0; i < surface->point_count; i++)
        write_point(out, " ", surface->points[i], surface->planar || surface->revolved);
    for (int i = 0; i < form->numbers; i++)
        write_number(out, " ", surface->numbers[i]);
    if (surface->kind == SURFACE_PLANE && surface->numbers[PLANE_OFFSET] != 0)
        write_number(out, ",", surface->numbers[PLANE_OFFSET]);
    write_attributes(out, surface);
    fputc('\n', out);
}

static void write_box(FILE *out, const char *before, Aabb box) {
    if (aabb_is_everywhere(box))
        return;
    write_point(out, before, box.min, isinf(box.max.z));
    write_point(out, " ", box.max, isinf(box.max.z));
}

static void write_framing(FILE *out, const Framing *framing) {
    if (framing->view == VIEW_ANGLES)
        write_point(out, "\nview ", (Vec3){framing->azimuth, framing->elevation, 0}, true);
    else if (framing->view != VIEW_CHOSEN)
        fprintf(out, "\nview %s", view_kind_name(framing->view));
    write_box(out, "\nwindow ", framing->window);
}

// With a list of balls, the shot's is the first of them, since only there can it have a name.
static void write_shot(FILE *out, const Shot *shot) {
    if (!shot->balls) {
        write_point(out, "pos ", shot->ball.position, false);
        write_point(out, "\nvel ", shot->ball.velocity, false);
    }
    write_number(out, shot->balls ? "radius " : "\nradius ", shot->ball.radius);
    if (!shot->balls && !vec3_is_zero(shot->ball.spin))
        write_point(out, "\nspin ", shot->ball.spin, false);
    write_unless(out, "\ninertia ", shot->ball.inertia, SOLID_BALL);
    write_unless(out, "\nmass ", shot->ball.mass, 1);
    write_point(out, "\ngravity ", shot->world.gravity, false);
    write_coefficient(out, "\nrestitution ", shot->world.material.restitution, NAN);
    write_unless(out, "\nfriction ", shot->world.material.friction, 0);
    write_unless(out, "\nrolling ", shot->world.material.rolling, 0);
    write_unless(out, "\ntangential ", shot->world.material.tangential, 0);
    write_unless(out, "\nspin-friction ", shot->world.material.spin_friction, 0);
    write_coefficient(out, "\nball-restitution ", shot->world.ball_restitution, NAN);
    write_unless(out, "\nball-friction ", shot->world.ball_friction, NAN);
    write_coefficient(out, "\ndrag ", shot->world.air.drag, 0);
    write_unless(out, "\ndamping ", shot->world.air.damping, 0);
    write_coefficient(out, "\nmagnus ", shot->world.air.magnus, 0);
    write_vector(out, "\nwind ", shot->world.air.wind);
    write_box(out, "\nbounds ", shot->world.bounds);
    write_number(out, "\ntime ", shot->schedule.time);
    if (shot->schedule.bounces > 0)
        fprintf(out, "\nbounces %" PRIu64, shot->schedule.bounces);
    write_number(out, "\ndt ", shot->schedule.dt);
    write_unless(out, "\nsettle ", shot->schedule.settle, NAN);
    if (shot->schedule.stepped)
        fputs("\nstepped", out);
}

static void write_ball(FILE *out, const Shot *shot, uint32_t index) {
    const Ball *ball = shot_ball(shot, index);
    write_point(out, "ball ", ball->position, false);
    write_vector(out, " vel=", ball->velocity);
    write_vector(out, " spin=", ball->spin);
    write_unless(out, " radius=", ball->radius, shot->ball.radius);
    write_unless(out, " mass=", ball->mass, shot->ball.mass);
    write_unless(out, " inertia=", ball->inertia, shot->ball.inertia);
    write_name(out, ball_given_name(shot->balls, index));
    fputc('\n', out);
}

static bool fits_a_line(const char *path) {
    for (const char *at = path; *at; at++)
        if (iscntrl((unsigned char)*at))
            return false;
    return utf8_is_valid(path);
}

bool scene_text_write(FILE *out, const Shot *shot, const Surfaces *surfaces, const Framing *framing,
                      Problem *problem) {
    const Surface *list = surfaces->list.items;
    for (size_t i = 0; i < surfaces->list.count; i++)
        if (list[i].kind == SURFACE_MESH && !fits_a_line(list[i].mesh->path))
            return REFUSE(problem,
                          "--print-scene: the path %s holds a control character or is not UTF-8; rename it",
                          list[i].mesh->path);
    write_shot(out, shot);
    write_vector(out, "\nperiodic ", surfaces->period);
    write_framing(out, framing);
    fputc('\n', out);
    for (size_t i = 0; i < surfaces->list.count; i++)
        write_surface(out, &list[i]);
    for (uint32_t i = 0; shot->balls && i < shot_ball_count(shot); i++)
        write_ball(out, shot, i);
    return true;
}
