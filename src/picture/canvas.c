#include "picture/canvas.h"

#include "math/vec3.h"

// An axis that the page shows at less than this share of its length is seen end on.
#define END_ON 0.08

// In widths of a letter: the room that a label needs down the page.
#define LABEL_HEIGHT 2.5

enum { LABEL_DIGITS_MIN = 6 }; // so that %g writes 100000 in full

// In widths of a letter: a label must be further than this from a corner that is another axis's.
#define CORNER_ASIDE 2.6
#define CORNER_BELOW 1.3

// A label is centred unless it lies more than this far to one side of its edge, as a sine.
#define SIDEWAYS 0.6

// In pixels.
#define FRAME_WIDTH 760 // the room for the view
#define FRAME_HEIGHT 540
#define PLOT_HEIGHT 420
#define PAGE_WIDTH_MIN 400
#define NUMBER_ASIDE 9 // from an edge to its numbers
#define NUMBER_BELOW 13

enum { TICK_GAP = 6 }; // letters

static real ticks_value(Ticks ticks, int index) {
    return (ticks.first + index) * ticks.step;
}

static real round_step(real least) {
    real power = 1;
    while (power > least)
        power /= 10;
    while (10 * power < least)
        power *= 10;
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static real largest_along(const View *view, int axis) {
    return larger(fabs(vec3_get(view->box.min, axis)), fabs(vec3_get(view->box.max, axis)));
}

// An end of the axis that rounding has moved keeps its tick.
static Ticks ticks_from(const View *view, int direction, real least_step) {
    const int axis = view->axis[direction];
    Ticks ticks = {.step = round_step(least_step)};
    ticks.first = ceil(vec3_get(view->box.min, axis) / ticks.step - PICTURE_ERROR);
    ticks.count = (int)(floor(vec3_get(view->box.max, axis) / ticks.step + PICTURE_ERROR) - ticks.first) + 1;
    ticks.digits = digits_for(largest_along(view, axis), ticks.step, LABEL_DIGITS_MIN);
    for (int i = 0; i < ticks.count; i++) {
        const int letters = snprintf(NULL, 0, "%.*g", ticks.digits, (double)ticks_value(ticks, i));
        ticks.letters = letters > ticks.letters ? letters : ticks.letters;
    }
    return ticks;
}

// Two labels are clear of each other if they are so either across the page or down it.
static real least_step(const View *view, int direction, real across, real down, int gap) {
    const real wide = fabs(vec3_get(view->right, view->axis[direction])) / across,
               high = fabs(vec3_get(view->down, view->axis[direction])) / down;
    const real even = gap * (wide > high ? across : down);
    const int letters = ticks_from(view, direction, even).letters;
    return larger(even, 1 / larger(wide / (letters + 2), high / LABEL_HEIGHT));
}

static bool is_shown(const View *view, int direction) {
    return vec3_length(vec3_across(vec3_axis(view->axis[direction]), view->near)) >= END_ON;
}

static Ticks ticks_along(const View *view, int direction, real across, real down, int gap) {
    real step = least_step(view, direction, across, down, gap);
    if (!view->deep && !view->stretched) // the grid is of squares
        step = larger(step, least_step(view, !direction, across, down, gap));
    const Ticks ticks = ticks_from(view, direction, step);
    // One tick tells no scale, so then they are as close as their labels let them be.
    return ticks.count >= 2 ? ticks
                            : ticks_from(view, direction, least_step(view, direction, across, down, 1));
}

int digits_for(real size, real step, int least) {
    int digits = 1;
    for (; step <= size && digits < REAL_DIGITS; step *= 10)
        digits++;
    return digits > least ? digits : least;
}

int digits_in_view(const View *view, int least) {
    for (int axis = 0; axis < 3; axis++)
        least = digits_for(largest_along(view, axis), vec3_get(view_error(view), axis), least);
    return least;
}

// The numbers and the grid.

// An edge of a view's box.
typedef struct {
    int direction; // of the view, in which it runs
    int end[3];    // as for view_end, in the other two
} Edge;

static real along(const View *view, Vec3 v, int direction) {
    return view->sign[direction] * vec3_get(v, view->axis[direction]);
}

// Where two far sides meet; or at the other end of `across`, if that is not the edge's own direction.
static Edge edge_far(const View *view, int direction, int across) {
    Edge edge = {.direction = direction};
    for (int other = 0; other < 3; other++)
        edge.end[other] = (along(view, view->near, other) < 0) != (other == across);
    return edge;
}

// The edge of the base that is lowest on the page, or the upright one that is furthest left.
static Edge edge_labelled(const View *view, int direction) {
    const Vec3 turn = angle_direction(view->azimuth);
    const real tilt = view->elevation < 0 ? -1 : 1;
    if (direction == VIEW_UP)
        return (Edge){direction, {[VIEW_RIGHT] = (turn.x < 0), [VIEW_NEAR] = (turn.y > 0)}};
    return (Edge){direction, {[VIEW_RIGHT] = tilt * turn.y >= 0, [VIEW_NEAR] = tilt * turn.x >= 0}};
}

// Where the coordinate along the edge has that value.
static Vec3 edge_point(const View *view, Edge edge, real value) {
    Vec3 point = VEC3_ZERO;
    for (int other = 0; other < 3; other++)
        point = vec3_with(point, view->axis[other],
                          other == edge.direction ? value : view_end(view, other, edge.end[other]));
    return point;
}

static Vec3 edge_middle(const View *view, Edge edge) {
    return edge_point(view, edge, vec3_get(aabb_centre(view->box), view->axis[edge.direction]));
}

// The unit vector at right angles to the edge on the page, away from the box.
static Spot edge_outwards(const View *view, Edge edge) {
    const Vec3 way = vec3_unit(
        (Vec3){along(view, view->down, edge.direction), -along(view, view->right, edge.direction), 0});
    const Vec3 out = vec3_sub(edge_middle(view, edge), aabb_centre(view->box));
    const real side = way.x * vec3_dot(out, view->right) + way.y * vec3_dot(out, view->down) < 0 ? -1 : 1;
    return (Spot){(double)(side * way.x), (double)(side * way.y)};
}

// True if this number would meet that of another axis, at a corner of a deep view.
static bool yields_label(const View *view, Edge edge, real value, real letter) {
    for (int other = 0; edge.direction == VIEW_NEAR && other < VIEW_NEAR; other++)
        for (int end = 0; is_shown(view, other) && end < 2; end++) {
            const Vec3 way =
                vec3_sub(edge_point(view, edge, value),
                         edge_point(view, edge_labelled(view, other), view_end(view, other, end)));
            if (fabs(vec3_dot(way, view->right)) < CORNER_ASIDE * letter &&
                fabs(vec3_dot(way, view->down)) < CORNER_BELOW * letter)
                return true;
        }
    return false;
}

static void add_labels(Axes *axes, const View *view, int direction, real letter) {
    const Ticks ticks = axes->ticks[direction];
    const Edge edge = edge_labelled(view, direction);
    const Spot away = edge_outwards(view, edge), offset = {NUMBER_ASIDE * away.x, NUMBER_BELOW * away.y};
    for (int i = 0; i < ticks.count; i++) {
        Label number = {LABEL_NUMBER, edge_point(view, edge, ticks_value(ticks, i)), offset,
                        (away.x > SIDEWAYS) - (away.x < -SIDEWAYS), .colour = TEXT_COLOUR};
        caption_add(&number.text, "%.*g", ticks.digits, (double)ticks_value(ticks, i));
        if (!yields_label(view, edge, ticks_value(ticks, i), letter))
            ARRAY_PUSH(axes->labels, number);
    }
    const double beyond = ticks.letters * LETTER_WIDTH * fabs(away.x) + LINE_HEIGHT;
    Label name = {LABEL_AXIS,
                  edge_middle(view, edge),
                  {offset.x + beyond * away.x, offset.y + beyond * away.y},
                  .colour = TEXT_COLOUR};
    caption_add(&name.text, "%s", view->names[view->axis[direction]]);
    name.is_upright = direction == VIEW_UP && name.text.width > 1;
    ARRAY_PUSH(axes->labels, name);
}

// It runs across two far sides of the box.
static void add_grid_line(Axes *axes, const View *view, int direction, real value) {
    const int across[3] = {(direction + 1) % 3, direction, (direction + 2) % 3};
    for (int i = 0; i < 3; i++) {
        const Vec3 point = edge_point(view, edge_far(view, direction, across[i]), value);
        ARRAY_PUSH(axes->grid, ((Waypoint){.at = point, .after_gap = i == 0}));
    }
}

Axes axes_of(const View *view, real across, real down, int gap) {
    Axes axes = {0};
    for (int direction = 0; direction < 3; direction++) {
        if (!is_shown(view, direction))
            continue;
        const Ticks ticks = axes.ticks[direction] = ticks_along(view, direction, across, down, gap);
        add_labels(&axes, view, direction, across);
        for (int end = 0; end < 2; end++)
            add_grid_line(&axes, view, direction, view_end(view, direction, end));
        for (int i = 0; i < ticks.count; i++)
            add_grid_line(&axes, view, direction, ticks_value(ticks, i));
    }
    return axes;
}

void axes_free(Axes *axes) {
    free(axes->labels.items);
    free(axes->grid.items);
}

Canvas canvas_for(const View *view) {
    const double width = (double)vec3_dot_terms(view->right, view_sides(view)),
                 height = (double)vec3_dot_terms(view->down, view_sides(view));
    const double equal = (double)smaller(FRAME_WIDTH / width, FRAME_HEIGHT / height);
    const Spot scale =
        view->stretched ? (Spot){FRAME_WIDTH / width, PLOT_HEIGHT / height} : (Spot){equal, equal};
    Canvas canvas = {view, scale, .frame = {width * scale.x, height * scale.y},
                     .axes = axes_of(view, LETTER_WIDTH / scale.x, LETTER_WIDTH / scale.y, TICK_GAP)};
    int letters = 0;
    for (const Ticks *ticks = canvas.axes.ticks; ticks < canvas.axes.ticks + 3; ticks++)
        letters = ticks->letters > letters ? ticks->letters : letters;
    const double label = letters * LETTER_WIDTH, left = PAGE_MARGIN + 4 * LETTER_WIDTH + label;
    const double used = left + canvas.frame.x + (view->deep ? left : PAGE_MARGIN + label / 2);
    canvas.size = (Spot){(double)ceil(larger(used, PAGE_WIDTH_MIN)),
                         ceil(canvas.frame.y) + 2 * PAGE_MARGIN + 2 * LINE_HEIGHT};
    canvas.centre =
        (Spot){left + (canvas.frame.x + canvas.size.x - used) / 2, PAGE_MARGIN + canvas.frame.y / 2};
    return canvas;
}

Spot canvas_spot(const Canvas *canvas, Vec3 point) {
    const Vec3 offset = vec3_sub(point, aabb_centre(canvas->view->box));
    return (Spot){canvas->centre.x + canvas->scale.x * (double)vec3_dot(offset, canvas->view->right),
                  canvas->centre.y + canvas->scale.y * (double)vec3_dot(offset, canvas->view->down)};
}
