// --print-scene: a scene file that gives the same run, bit for bit.
#include "app/app.h"
#include "base/words.h"
#include "input/script.h"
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

static void write_coefficient(FILE *out, const char *before, Coefficient coefficient) {
    if (coefficient_varies(coefficient))
        fprintf(out, "%s%s", before, coefficient.formula->text);
    else
        write_number(out, before, coefficient.value);
}

static void write_point(FILE *out, const char *before, Vec3 point, bool planar) {
    write_number(out, before, point.x);
    write_number(out, ",", point.y);
    if (!planar)
        write_number(out, ",", point.z);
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

// False if the field is unset, or equals `usual`, which is NULL for a setting that is always printed.
static bool is_worth_writing(SettingType type, const void *field, const void *usual) {
    const real *number = field; // a Coefficient and a Vec3 begin with one
    const Coefficient *formulas = field;
    switch (type) {
    case TYPE_FORMULA:
    case TYPE_NUMBER:
        return isnan(*number) ? type == TYPE_FORMULA && formulas->formula
                              : !usual || *number != *(const real *)usual;
    case TYPE_FORMULAS:
        return !coefficient_is_zero(formulas[0]) || !coefficient_is_zero(formulas[1]) ||
               !coefficient_is_zero(formulas[2]);
    case TYPE_VECTOR:
    case TYPE_SPIN:
    case TYPE_GRAVITY:
        return !isnan(*number) && (!usual || !vec3_equal(*(const Vec3 *)field, *(const Vec3 *)usual));
    case TYPE_BOX:
        return !aabb_is_everywhere(*(const Aabb *)field);
    case TYPE_FLAG:
        return *(const bool *)field;
    case TYPE_TALLY:
    case TYPE_BOUNCES:
        return *(const uint64_t *)field > 0;
    case TYPE_VIEW:
        return ((const Framing *)field)->view != VIEW_CHOSEN;
    default:
        return type == TYPE_NAME && *(char *const *)field;
    }
}

// A flag has no value, and so no `before`.
static void write_value(FILE *out, const char *before, SettingType type, const void *field) {
    if (type == TYPE_NUMBER) {
        write_number(out, before, *(const real *)field);
    } else if (type == TYPE_FORMULA || type == TYPE_FORMULAS) {
        for (int i = 0; i < (type == TYPE_FORMULA ? 1 : 3); i++)
            write_coefficient(out, i == 0 ? before : ",", ((const Coefficient *)field)[i]);
    } else if (type == TYPE_BOX) {
        const Aabb *box = field;
        write_point(out, before, box->min, isinf(box->max.z));
        write_point(out, " ", box->max, isinf(box->max.z));
    } else if (type == TYPE_TALLY || type == TYPE_BOUNCES) {
        fprintf(out, "%s%" PRIu64, before, *(const uint64_t *)field);
    } else if (type == TYPE_VIEW) {
        const Framing *framing = field;
        if (framing->view == VIEW_ANGLES)
            write_point(out, before, (Vec3){framing->azimuth, framing->elevation, 0}, true);
        else
            fprintf(out, "%s%s", before, view_kind_name(framing->view));
    } else if (type == TYPE_NAME) {
        const char *name = *(char *const *)field;
        if (needs_quotes(name))
            write_quoted(out, before, name);
        else
            fprintf(out, "%s%s", before, name);
    } else if (type != TYPE_FLAG) {
        write_point(out, before, *(const Vec3 *)field, false);
    }
}

// An alias gets no line in a scene file. Nor do the speed and the angles, which are in the velocity by now.
static bool has_line(const Setting *option) {
    return option->uses & IN_SCENE && option->help && !(option->flags & IS_RANKED);
}

// Writes nothing if the option has the same value in `defaults`, which may be NULL.
static void write_option(FILE *out, const Setting *option, const Request *request, const Request *defaults) {
    const char *field = (const char *)request + option->place;
    const bool is_relative = option->type == TYPE_SPIN && request->shot.ball.spin_is_relative,
               always = !defaults || option->flags & ALWAYS_PRINTED || is_relative;
    if (has_line(option) &&
        is_worth_writing(option->type, field, always ? NULL : (const char *)defaults + option->place)) {
        fputs(option->name, out);
        write_value(out, " ", option->type, field);
        fputs(is_relative ? " relative\n" : "\n", out);
    }
}

// With a list of balls, the shot's is written as the first of them, since only there can it have a name.
static void write_options(FILE *out, Request request) {
    Request defaults;
    request_init(&defaults);
    if (request.shot.balls)
        request.shot.ball.position.x = request.shot.ball.velocity.x = request.shot.ball.spin.x = NAN;
    for (const Setting *option = settings; option->name; option++)
        write_option(out, option, &request, &defaults);
}

// As it was typed, but on one line, and with a mesh's absolute path.
static void write_statement(FILE *out, const Statement *statement) {
    Slice text = statement->mesh ? statement_formulas(statement) : slice_of(statement->text);
    fputs(statement->option->name, out);
    if (statement->mesh)
        write_quoted(out, " ", statement->mesh->path);
    fputs(slice_is_empty(text) ? "" : " ", out);
    for (; !slice_is_empty(text); text.start++)
        fputc(iscntrl((unsigned char)*text.start) ? ' ' : *text.start, out);
    fputc('\n', out);
}

// Ends the line.
static void write_attributes(FILE *out, unsigned owner, const Item *item, const Item *usual) {
    for (const Setting *attribute = settings; attribute->name; attribute++) {
        const char *field = (const char *)item + attribute->item_place;
        if (attribute->uses & owner &&
            is_worth_writing(attribute->type, field, (const char *)usual + attribute->item_place)) {
            fprintf(out, " %s", attribute->name);
            write_value(out, "=", attribute->type, field);
        }
    }
    fputc('\n', out);
}

static void write_surface(FILE *out, const Surface *surface) {
    if (surface->kind == SURFACE_PATH) {
        write_statement(out, surface->statement);
        return;
    }
    const SurfaceForm *form = &surface_forms[surface->kind];
    fputs(form->name, out);
    if (surface->kind == SURFACE_MESH)
        write_quoted(out, " ", surface->mesh->path);
    for (int axis = 0; surface->kind == SURFACE_CURVE && axis < 2; axis++)
        write_coefficient(out, axis == 0 ? " " : ",", surface->curve->formulas[axis]);
    for (size_t i = 0; i < surface->point_count; i++)
        write_point(out, " ", surface->points[i], surface->planar || surface->revolved);
    for (int i = 0; i < form->numbers; i++)
        write_number(out, " ", surface->numbers[i]);
    if (surface->kind == SURFACE_PLANE && surface->numbers[PLANE_OFFSET] != 0)
        write_number(out, ",", surface->numbers[PLANE_OFFSET]);
    Item usual = {.surface = surface_new(surface->kind), MOVEMENT_NONE};
    usual.movement.pivot.x = NAN; // one that was given is written even if it is the origin
    Item item = {surface->name, *surface, .movement = surface->movement ? *surface->movement : MOVEMENT_NONE};
    if (coefficient_is_zero(item.movement.turn))
        item.movement.axis.x = item.movement.pivot.x = NAN;
    else if (!item.movement.has_pivot)
        item.movement.pivot.x = NAN;
    write_attributes(out, 1U << surface->kind, &item, &usual);
}

static void write_ball(FILE *out, const Shot *shot, uint32_t index) {
    const Item item = {(char *)ball_given_name(shot->balls, index), .ball = *shot_ball(shot, index)};
    Item usual = {.ball = shot->ball};
    usual.ball.velocity = usual.ball.spin = VEC3_ZERO;
    write_point(out, "ball ", item.ball.position, false);
    write_attributes(out, OF_BALL, &item, &usual);
}

static void write_variables(FILE *out, const Request *request, ParameterSet fitted) {
    ARRAY_EACH(const Variable, variable, request->scope.variables) {
        if (!(fitted >> parameter_by_name(&request->parameters, slice_of(variable->name)) & 1)) {
            write_statement(out, variable->statement);
            continue;
        }
        fprintf(out, "set %s", variable->name);
        write_number(out, "=", variable->value);
        fputc('\n', out);
    }
}

// Whether one of the parameters has its field among so many bytes of a Request.
static bool any_within(ParameterSet parameters, size_t place, size_t size) {
    for (Parameter parameter = 0; parameter < PARAMETERS; parameter++) {
        const size_t field = parameter_setting(parameter)->place;
        if (parameters >> parameter & 1 && field >= place && field < place + size)
            return true;
    }
    return false;
}

// The statements, and then the options that a fit has changed. All these lines will have one rank, so a speed
// or an angle that has been cancelled, or that is in a fitted velocity, is left out.
static void write_script(FILE *out, const Request *request, ParameterSet fitted) {
    const bool relaunched = fitted & (RANKED_PARAMETERS | VELOCITY_PARAMETERS | SPIN_PARAMETERS);
    ARRAY_EACH(const Statement, statement, request->script)
        if (statement_is_of_scene(statement) &&
            !(statement->option->flags & IS_RANKED &&
              (relaunched || statement->rank < request->launch.velocity_rank)))
            write_statement(out, statement);
    for (const Setting *option = settings; option->name; option++)
        if (any_within(fitted, option->place, option->type == TYPE_VECTOR ? sizeof(Vec3) : sizeof(real)) ||
            (relaunched && (option->flags & IS_VELOCITY || option->type == TYPE_SPIN)))
            write_option(out, option, request, NULL);
}

static bool fits_a_line(const char *path) {
    for (const char *at = path; *at; at++)
        if (iscntrl((unsigned char)*at))
            return false;
    return utf8_valid_length(path, strlen(path)) == strlen(path);
}

// A scene with variables is written as it was typed, so that they can still be set. But no option changes
// only the first in a list of balls, so where a fit has done that, all is written in numbers.
bool scene_text_write(FILE *out, const Request *request, ParameterSet fitted, Problem *problem) {
    ARRAY_EACH(const Statement, statement, request->script)
        if (statement->mesh && !fits_a_line(statement->mesh->path))
            return REFUSE(problem,
                          "--print-scene: the path %s holds a control character or is not UTF-8; rename it",
                          statement->mesh->path);
    write_variables(out, request, fitted);
    const bool fits_ball =
        fitted & RANKED_PARAMETERS || any_within(fitted, offsetof(Request, shot.ball), sizeof(Ball));
    if (request->scope.variables.count > 0 && !(request->shot.balls && fits_ball)) {
        write_script(out, request, fitted);
        return true;
    }
    write_options(out, *request);
    ARRAY_EACH(const Surface, surface, request->surfaces.list)
        write_surface(out, surface);
    for (uint32_t i = 0; i < request->balls.list.count; i++)
        write_ball(out, &request->shot, i);
    return true;
}
