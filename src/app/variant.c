// A variant is the scene with other values of its variables. It reads the script again, but for the surfaces
// that use no changing variable: those are built once, and all variants share them.
#include "app/app.h"
#include "input/script.h"

// What a change of the variables does to surfaces that use none of them.
typedef struct {
    bool numbers;  // all are built anew, since the number of random bars or the period changes
    bool places;   // random bars are drawn anew, since the bounds or the balls that they avoid change
    bool duration; // moving surfaces are built anew, since each has the box that it sweeps up to the time
                   // limit
} Reach;

static Reach reach_of(const App *app) {
    Reach reach = {0};
    ARRAY_EACH(const Statement, statement, app->request->script) {
        const Setting *option = statement->option;
        Slice text = statement_formulas(statement);
        if (!text_changes(text, &app->variables))
            continue;
        reach.numbers |= option->place == offsetof(Request, surfaces.period) ||
                         (option->type == TYPE_SURFACE && option->variant == SURFACE_RANDOM_BARS &&
                          text_changes(scan_outside_brackets(&text, " :;,"), &app->variables));
        reach.places |= option->flags & MOVES_BARS;
        reach.duration |= option->place == offsetof(Request, shot.schedule.time);
    }
    return reach;
}

// Lists what each variant reads again, and the surfaces that this gives. The others stay.
static void divide_scene(App *app, SurfaceIndices *staying) {
    const Request *request = app->request;
    const Reach reach = reach_of(app);
    const Surface *const first = request->surfaces.list.items;
    size_t index = 0; // the surfaces are in the order of their statements
    app->renumbers = reach.numbers;
    ARRAY_EACH(const Statement, statement, request->script) {
        const Setting *option = statement->option;
        const size_t begin = index;
        while (index < request->surfaces.list.count && first[index].statement == statement)
            index++;
        const bool changes = option->type != TYPE_SURFACE || reach.numbers ||
                             text_changes(statement_formulas(statement), &app->variables) ||
                             (reach.places && option->variant == SURFACE_RANDOM_BARS) ||
                             (reach.duration && index > begin && surface_moves(&first[begin]));
        if (changes && statement_is_of_scene(statement))
            ARRAY_PUSH(app->read_again, (size_t)(statement - request->script.items));
        SurfaceIndices *part = changes ? &app->changing : staying;
        for (size_t i = begin; i < index; i++)
            ARRAY_PUSH(*part, (uint32_t)i);
    }
}

// Sets up what needs the whole geometry, and checks where the other balls start.
static bool finish(App *app, Problem *problem) {
    app->table.names = (SceneNames){app->geometry.surfaces, app->request->shot.balls};
    app->sink.from = app->request->from;
    if (app->needs_boundary)
        boundary_build(&app->boundary, &app->geometry);
    return run_check_other_balls(&app->geometry, &app->request->shot, problem);
}

bool app_build(App *app, Problem *problem) {
    const Request *request = app->request;
    if (!app_has_variants(app))
        return geometry_build(&app->geometry, &request->surfaces, problem) && finish(app, problem);
    ARRAY_COPY(app->variables, request->scope.variables);
    if (!variables_mark_changing(&app->variables, app->parameters, problem))
        return false;
    SurfaceIndices staying = {0};
    divide_scene(app, &staying);
    const bool ok = geometry_extend(&app->geometry, NULL, &request->surfaces, &staying, problem);
    free(staying.items);
    return ok;
}

static void variant_open(Variant *variant) {
    const App *base = variant->base;
    Request *request = &variant->request;
    variant->app = *base;
    variant->app.request = request;
    variant->app.geometry = (Geometry){0};
    *request = *base->request;
    request->surfaces = (Surfaces){0};
    request->balls = (Balls){0};
    request->formulas = NULL;
    request->scope = (Scope){.owner = NULL};
    ARRAY_COPY(request->scope.variables, base->variables);
    ARRAY_COPY(variant->surfaces.list, base->request->surfaces.list);
}

static void variant_clear(Variant *variant) {
    geometry_free(&variant->app.geometry);
    boundary_free(&variant->app.boundary);
    variant->app.boundary = (Boundary){0};
    request_clear_scene(&variant->request);
}

void variant_close(Variant *variant) {
    if (!variant->app.request)
        return;
    variant_clear(variant);
    free(variant->request.scope.variables.items);
    free(variant->surfaces.list.items);
}

// Puts the surfaces that have just been read in their places among those that stay.
static bool build_geometry(Variant *variant, Problem *problem) {
    const App *base = variant->base;
    const Surfaces *read = &variant->request.surfaces;
    Surfaces *all = &variant->surfaces;
    if (base->renumbers)
        return geometry_build(&variant->app.geometry, read, problem);
    for (size_t i = 0; i < base->changing.count; i++) {
        Surface *surface = &all->list.items[base->changing.items[i]];
        const uint32_t ordinal = surface->ordinal;
        *surface = read->list.items[i];
        surface->ordinal = ordinal;
    }
    all->period = read->period;
    all->duration = read->duration;
    return geometry_extend(&variant->app.geometry, &base->geometry, all, &base->changing, problem);
}

static bool variant_build(Variant *variant, Problem *problem) {
    const App *base = variant->base;
    Request *request = &variant->request;
    variant_clear(variant);
    if (!variables_assign(&request->scope.variables, base->parameters, &variant->values, problem))
        return false;
    ARRAY_EACH(const size_t, place, base->read_again)
        if (!statement_read(request, &request->script.items[*place], problem))
            return false;
    return request_place_bars(request, problem) && build_geometry(variant, problem) &&
           request_place_balls(request, &variant->app.geometry, problem) &&
           effect_check_stepped(&request->shot, &request->surfaces, problem) &&
           finish(&variant->app, problem);
}

const App *variant_for(Variant *variant, const Variation *row, const Variation *swept, Problem *problem) {
    const App *base = variant->base;
    if (!app_has_variants(base))
        return base;
    if (!variant->app.request)
        variant_open(variant);
    Variation *values = &variant->values;
    const ParameterSet given = (row->given | swept->given) & VARIABLE_PARAMETERS;
    variant->is_built &= given == values->given;
    values->given = given;
    for (Parameter parameter = PARAMETERS; given >> parameter; parameter++)
        if (variation_has(values, parameter)) {
            const real value = (variation_has(swept, parameter) ? swept : row)->value[parameter];
            variant->is_built &= value == values->value[parameter];
            values->value[parameter] = value;
        }
    variant->is_built = variant->is_built || variant_build(variant, problem);
    return variant->is_built ? &variant->app : NULL;
}
