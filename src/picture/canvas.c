#include "picture/canvas.h"

// An axis that the page shows at less than this share of its length is seen end on.
#define END_ON 0.08

// In widths of a letter: the room that a label needs down the page.
#define LABEL_HEIGHT 2.5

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

real round_step(real least) {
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
static Ticks ticks_from(const View *view, int axis, real least_step) {
    Ticks ticks = {.step = round_step(least_step)};
    ticks.first = ceil(vec3_get(view->box.min, axis) / ticks.step - PICTURE_ERROR);
    ticks.count = (int)(floor(vec3_get(view->box.max, axis) / ticks.step + PICTURE_ERROR) - ticks.first) + 1;
    ticks.digits = digits_for(largest_along(view, axis), ticks.step, LABEL_DIGITS_MIN);
    for (int i = 0; i < ticks.count; i++) {
        const int letters = snprintf(NULL, 0, "%.*g", ticks.digits, (double)((ticks.first + i) * ticks.step));
        ticks.letters = letters > ticks.letters ? letters : ticks.letters;
    }
    return ticks;
}

// Two labels are clear of each other if they are so either across the page or down it.
static real least_step(const View *view, int axis, real across, real down, int gap) {
    const real wide = fabs(vec3_get(view->right, axis)) / across,
               high = fabs(vec3_get(view->down, axis)) / down;
    const real even = gap * (wide > high ? across : down);
    const int letters = ticks_from(view, axis, even).letters;
    return larger(even, 1 / larger(wide / (letters + 2), high / LABEL_HEIGHT));
}

static bool is_shown(const View *view, int axis) {
    return vec3_length(vec3_across(vec3_axis(axis), view->near)) >= END_ON;
}

static Ticks ticks_along(const View *view, int axis, real across, real down, int gap) {
    real step = least_step(view, axis, across, down, gap);
    if (!view->deep && !view->stretched) // the grid is of squares
        step = larger(step, least_step(view, 3 - view->axis[VIEW_NEAR] - axis, across, down, gap));
    const Ticks ticks = ticks_from(view, axis, step);
    // One tick tells no scale, so then they are as close as their labels let them be.
    return ticks.count >= 2 ? ticks : ticks_from(view, axis, least_step(view, axis, across, down, 1));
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

// The point of a coordinate on the edge that has an axis's numbers: the edge of the base that is lowest on
// the page, or the upright one that is furthest left.
static Vec3 on_edge(const View *view, int axis, real value) {
    const Vec3 turn = angle_direction(view->azimuth);
    const real tilt = view->elevation < 0 ? -1 : 1;
    const bool is_up = axis == view->axis[VIEW_UP];
    const bool ends[3] = {[VIEW_RIGHT] = is_up ? turn.x < 0 : tilt * turn.y >= 0,
                          [VIEW_NEAR] = is_up ? turn.y > 0 : tilt * turn.x >= 0};
    Vec3 corner = VEC3_ZERO;
    for (int direction = 0; direction < 3; direction++)
        corner = vec3_with(corner, view->axis[direction], view_end(view, direction, ends[direction]));
    return vec3_with(corner, axis, value);
}

// True if a number at this point would meet that of another axis, at a corner of a deep view.
static bool is_at_corner(const View *view, Vec3 point, real letter) {
    for (int other = 0; other < VIEW_NEAR; other++)
        for (int end = 0; is_shown(view, view->axis[other]) && end < 2; end++) {
            const Vec3 way = vec3_sub(point, on_edge(view, view->axis[other], view_end(view, other, end)));
            if (fabs(vec3_dot(way, view->right)) < CORNER_ASIDE * letter &&
                fabs(vec3_dot(way, view->down)) < CORNER_BELOW * letter)
                return true;
        }
    return false;
}

// They lie off the edge, at right angles to it on the page, and away from the box.
static void add_labels(Axes *axes, const View *view, int axis, real letter) {
    const Ticks ticks = axes->ticks[axis];
    const Vec3 centre = aabb_centre(view->box), middle = on_edge(view, axis, vec3_get(centre, axis));
    Vec3 out = vec3_unit(vec3_cross(view->near, vec3_axis(axis)));
    out = vec3_scale(out, vec3_dot(out, vec3_sub(middle, centre)) < 0 ? -1 : 1);
    const Spot away = {(double)vec3_dot(out, view->right), (double)vec3_dot(out, view->down)},
               offset = {NUMBER_ASIDE * away.x, NUMBER_BELOW * away.y};
    for (int i = 0; i < ticks.count; i++) {
        const real value = (ticks.first + i) * ticks.step;
        Label number = {LABEL_NUMBER, on_edge(view, axis, value), offset,
                        (away.x > SIDEWAYS) - (away.x < -SIDEWAYS), .colour = TEXT_COLOUR};
        caption_add(&number.text, "%.*g", ticks.digits, (double)value);
        if (axis != view->axis[VIEW_NEAR] || !is_at_corner(view, number.at, letter))
            ARRAY_PUSH(axes->labels, number);
    }
    const double beyond = ticks.letters * LETTER_WIDTH * fabs(away.x) + LINE_HEIGHT;
    Label name = {
        LABEL_AXIS, middle, {offset.x + beyond * away.x, offset.y + beyond * away.y}, .colour = TEXT_COLOUR};
    caption_add(&name.text, "%s", view->names[axis]);
    name.is_upright = axis == view->axis[VIEW_UP] && name.text.width > 1;
    ARRAY_PUSH(axes->labels, name);
}

// It runs across two far sides of the box. The corners are bits, as for aabb_corner.
static void add_grid_line(Axes *axes, const View *view, int axis, real value) {
    const int far = (view->near.x < 0) | (view->near.y < 0) << 1 | (view->near.z < 0) << 2,
              corners[3] = {far ^ 1 << (axis + 1) % 3, far, far ^ 1 << (axis + 2) % 3};
    for (int i = 0; i < 3; i++) {
        const Vec3 point = vec3_with(aabb_corner(view->box, corners[i]), axis, value);
        ARRAY_PUSH(axes->grid, ((Waypoint){.at = point, .after_gap = i == 0}));
    }
}

Axes axes_of(const View *view, real across, real down, int gap) {
    Axes axes = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (!is_shown(view, axis))
            continue;
        const Ticks ticks = axes.ticks[axis] = ticks_along(view, axis, across, down, gap);
        add_labels(&axes, view, axis, across);
        add_grid_line(&axes, view, axis, vec3_get(view->box.min, axis));
        add_grid_line(&axes, view, axis, vec3_get(view->box.max, axis));
        for (int i = 0; i < ticks.count; i++)
            add_grid_line(&axes, view, axis, (ticks.first + i) * ticks.step);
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

// The names of the surfaces. Each tries a few places on and beside its figures, and takes the one that costs
// least. Lengths are on the page, in pixels.

// In pixels.
#define TEXT_HEIGHT 12
#define ASIDE 6     // from a line to the text beside it
#define BELOW 11    // from a line to the middle of the text below it
#define CLEARANCE 3 // round the text, which lines should keep out of

enum { FIGURES_TRIED = 4 }; // of a name's faces, and of its lines
enum { ANCHORS = 8 };       // along each, after its first point

// What it costs to cover a pixel's length of a line, and of a path; to cover a ball, a start or an end; to be
// beside a line rather than on a face; and to lie on a face of another name. A worse place than the last is
// none.
#define COST_LINE 1
#define COST_PATH 2
#define COST_MARK 20
#define COST_BESIDE 3
#define COST_FOREIGN_FACE 30
#define COST_MAX 250

// Of the way from the middle of a face to its edge, where a label may also go.
#define TOWARDS_EDGE 0.6

typedef struct {
    Canvas canvas;
    Group still;
    Polyline *lines;  // of its figures, on the page
    Aabb *boxes;      // round those
    const char *name; // being placed
    Label best;
    real least; // cost
} Sheet;

static Vec3 on_page(const Sheet *sheet, Vec3 point) {
    const Spot spot = canvas_spot(&sheet->canvas, point);
    return (Vec3){spot.x, spot.y, 0};
}

static Aabb text_box(const Sheet *sheet, const Label *label) {
    const Vec3 half = {label->text.width * LETTER_WIDTH / 2.0, TEXT_HEIGHT / 2.0, 0},
               centre = vec3_add(on_page(sheet, label->at),
                                 (Vec3){label->offset.x + label->side * half.x, label->offset.y, 0});
    return box_padded((Aabb){centre, centre}, half);
}

// True if the box is within the frame, and clear of the other labels.
static bool is_free(const Sheet *sheet, Aabb box) {
    const Canvas *canvas = &sheet->canvas;
    ARRAY_EACH(const Label, other, canvas->axes.labels)
        if (aabb_overlaps(text_box(sheet, other), box))
            return false;
    return larger(box.max.x - canvas->centre.x, canvas->centre.x - box.min.x) <= canvas->frame.x / 2 &&
           larger(box.max.y - canvas->centre.y, canvas->centre.y - box.min.y) <= canvas->frame.y / 2;
}

static bool is_named(const Figure *figure, const char *name) {
    return figure->surface && figure->surface->name && strcmp(figure->surface->name, name) == 0;
}

// By the even-odd rule.
static bool covers(const Polyline *face, Vec3 point) {
    bool inside = false;
    for (size_t i = 1; i < face->count; i++) {
        const Vec3 a = face->items[i - 1].at, b = face->items[i].at;
        inside ^=
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
    }
    return inside;
}

static real length_within(const Polyline *line, Aabb box) {
    real length = 0;
    Interval part;
    for (const Waypoint *to = line->items + 1; to < line->items + line->count; to++)
        if (!to->after_gap && chord_clip(to[-1].at, to->at, box, &part))
            length += (part.end - part.begin) * vec3_distance(to[-1].at, to->at);
    return length;
}

// Of the faces under a label in 3D, the nearest is the one that a reader takes to be meant. For a label
// beside a line, a backdrop does not count.
static void try_place(Sheet *sheet, const Label *label, real cost, bool is_beside) {
    const Aabb box = text_box(sheet, label), room = aabb_grown(box, CLEARANCE);
    bool seeks_face = sheet->canvas.view->spatial;
    for (size_t i = sheet->still.figures.count; cost < sheet->least && i-- > 0;) {
        const Figure *figure = &sheet->still.figures.items[i];
        if (!aabb_overlaps(sheet->boxes[i], room))
            continue;
        if (!figure->is_face) {
            cost += (figure->stroke == STROKE_PATH ? COST_PATH : COST_LINE) *
                    length_within(&sheet->lines[i], room);
        } else if (seeks_face && covers(&sheet->lines[i], aabb_centre(box))) {
            seeks_face = false;
            cost +=
                is_named(figure, sheet->name) || (is_beside && figure->is_backdrop) ? 0 : COST_FOREIGN_FACE;
        }
    }
    for (size_t i = 0; cost < sheet->least && i < sheet->still.marks.count; i++) {
        const Mark *mark = &sheet->still.marks.items[i];
        cost += mark->kind != MARK_DOT && aabb_contains(room, on_page(sheet, mark->point.at)) ? COST_MARK : 0;
    }
    if (cost < sheet->least && is_free(sheet, box)) {
        sheet->least = cost;
        sheet->best = *label;
    }
}

// The anchors are spread evenly over the points of a line.
static Waypoint anchor_on(const Polyline *line, size_t anchor) {
    const size_t place = anchor * (line->count - 1), share = place % ANCHORS;
    const Waypoint *from = &line->items[place / ANCHORS];
    return share == 0 || from[1].after_gap ? *from
                                           : waypoint_between(from[0], from[1], (real)share / (real)ANCHORS);
}

// In the middle, or else towards the edge.
static void try_face(Sheet *sheet, Label label, const Polyline *face) {
    Waypoint middle = {0};
    for (size_t i = 0; i < ANCHORS; i++)
        middle.at = vec3_madd(middle.at, anchor_on(face, i).at, 1.0 / (real)ANCHORS);
    for (size_t i = 0; i <= ANCHORS; i++) {
        label.at = waypoint_between(middle, anchor_on(face, i), i > 0 ? TOWARDS_EDGE : 0).at;
        try_place(sheet, &label, i > 0, false);
    }
}

// Beside a line that has this box on the page, and best near its centre. Outwards is better than inwards, and
// straight better than aslant. In a tie, the first side wins.
static void try_line(Sheet *sheet, Label label, const Polyline *line, Aabb box) {
    static const int sides[][2] = {{0, 1}, {1, 0}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const real size = larger(vec3_distance(box.min, box.max) / 2, 1);
    for (size_t i = 0; i <= ANCHORS; i++) {
        label.at = anchor_on(line, (ANCHORS / 2 + i) % (ANCHORS + 1)).at; // the middle is likely to be best
        const Vec3 spot = on_page(sheet, label.at);
        const real off_centre = round(2 * COST_BESIDE * vec3_distance(spot, aabb_centre(box)) / size);
        for (size_t side = 0; side < sizeof sides / sizeof *sides; side++) {
            const int right = sides[side][0], down = sides[side][1];
            const bool inwards =
                right * (spot.x - sheet->canvas.centre.x) + down * (spot.y - sheet->canvas.centre.y) < 0;
            label.side = right;
            label.offset = (Spot){ASIDE * right, BELOW * down};
            try_place(sheet, &label, COST_BESIDE + off_centre + inwards + (right && down), true);
        }
    }
}

// Tries an even choice of the name's faces, or of its lines.
static void try_figures(Sheet *sheet, bool faces) {
    const Group *still = &sheet->still;
    size_t total = 0, passed = 0;
    ARRAY_EACH(const Figure, figure, still->figures)
        total += figure->is_face == faces && is_named(figure, sheet->name);
    ARRAY_EACH(const Figure, figure, still->figures) {
        if (figure->is_face != faces || !is_named(figure, sheet->name) ||
            passed++ % (1 + (total - 1) / FIGURES_TRIED) != 0)
            continue;
        Label label = {LABEL_SURFACE, .colour = figure->surface->stop ? STOP_COLOUR : INK_COLOUR};
        caption_add(&label.text, "%s", sheet->name);
        if (faces)
            try_face(sheet, label, &figure->line);
        else
            try_line(sheet, label, &figure->line, sheet->boxes[figure - still->figures.items]);
    }
}

// Returns how many there are, or 0 if too many.
static int find_names(const Group *still, const char **names) {
    int count = 0;
    ARRAY_EACH(const Figure, figure, still->figures) {
        bool known = !figure->surface || !figure->surface->name;
        for (int i = 0; !known && i < count; i++)
            known = is_named(figure, names[i]);
        if (!known && count == LABELS_MAX)
            return 0;
        if (!known)
            names[count++] = figure->surface->name;
    }
    return count;
}

void labels_place(Display *display) {
    Sheet sheet = {canvas_for(&display->view), .still = display_still(display, false)};
    const size_t figures = sheet.still.figures.count;
    const char *names[LABELS_MAX];
    const int count = find_names(&sheet.still, names);
    sheet.lines = memory_new(figures, sizeof(Polyline));
    sheet.boxes = memory_new(figures, sizeof(Aabb));
    for (size_t i = 0; count > 0 && i < figures; i++) {
        ARRAY_APPEND(sheet.lines[i], sheet.still.figures.items[i].line);
        ARRAY_EACH(Waypoint, point, sheet.lines[i])
            point->at = on_page(&sheet, point->at);
        sheet.boxes[i] = polyline_box(&sheet.lines[i]);
    }
    for (int i = 0; i < count; i++) {
        sheet.name = names[i];
        sheet.least = COST_MAX;
        if (display->view.spatial) // in 2D a face is only the inside of a line
            try_figures(&sheet, true);
        try_figures(&sheet, false);
        if (sheet.least < COST_MAX) {
            ARRAY_PUSH(display->labels, sheet.best);
            ARRAY_PUSH(sheet.canvas.axes.labels, sheet.best); // for the next names to keep clear of
        }
    }
    for (size_t i = 0; i < figures; i++)
        free(sheet.lines[i].items);
    free(sheet.lines);
    free(sheet.boxes);
    group_clear(&sheet.still);
    axes_free(&sheet.canvas.axes);
}
