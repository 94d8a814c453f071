// Each name tries a few places on and beside its figures, and takes the one that costs least. All the
// geometry is on the page, in pixels.
#include "picture/labels.h"

#include "picture/canvas.h"

// In pixels.
#define TEXT_HEIGHT 12
#define ASIDE 6     // from a line to the text beside it
#define BELOW 11    // from a line to the middle of the text below it
#define CLEARANCE 3 // round the text, which lines should keep out of

enum { FIGURES_TRIED = 4 }; // of a name's faces, and of its lines

// What it costs to cover a pixel's length of a line, and of a path; to be beside a line rather than on a
// face; and to lie on a face of another name. A worse place than the last is none.
#define COST_LINE 1
#define COST_PATH 2
#define COST_BESIDE 3
#define COST_FOREIGN_FACE 30
#define COST_MAX 250

// Of the way from the middle of a face to a corner, where a label may also go.
#define TOWARDS_CORNER 0.6

typedef struct {
    Canvas canvas;
    const Group *still;
    Polyline *lines; // of its figures, on the page
    Aabb *boxes;     // round those
    Labels *placed;
    const char *name; // being placed
    Label best;
    real least;
} Sheet;

static Vec3 on_page(const Sheet *sheet, Vec3 point) {
    const Spot spot = canvas_spot(&sheet->canvas, point);
    return (Vec3){spot.x, spot.y, 0};
}

static Aabb text_box(const Sheet *sheet, const Label *label) {
    const Vec3 half = {label->text.width * LETTER_WIDTH / 2.0, TEXT_HEIGHT / 2.0, 0},
               centre = vec3_add(on_page(sheet, label->at),
                                 (Vec3){label->offset.x + label->side * half.x, label->offset.y, 0});
    return (Aabb){vec3_sub(centre, half), vec3_add(centre, half)};
}

// True if the box is within the frame, and clear of the other labels.
static bool is_free(const Sheet *sheet, Aabb box) {
    const Canvas *canvas = &sheet->canvas;
    const Labels *lists[] = {sheet->placed, &canvas->axes.labels};
    for (int i = 0; i < 2; i++)
        ARRAY_EACH(const Label, other, *lists[i])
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
    for (size_t i = sheet->still->figures.count; cost < sheet->least && i-- > 0;) {
        const Figure *figure = &sheet->still->figures.items[i];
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
    if (cost < sheet->least && is_free(sheet, box))
        sheet->least = cost, sheet->best = *label;
}

// In the middle, or else towards a corner.
static void try_face(Sheet *sheet, Label label, const Polyline *face) {
    const size_t corners = face->count - 1;
    Waypoint middle = {0};
    for (size_t i = 0; i < corners; i++)
        middle.at = vec3_madd(middle.at, face->items[i].at, 1 / (real)corners);
    for (size_t i = 0; i <= 4; i++) {
        label.at = waypoint_between(middle, face->items[i % 4 * corners / 4], i > 0 ? TOWARDS_CORNER : 0).at;
        try_place(sheet, &label, i > 0, false);
    }
}

// The point of a figure's line that the page shows nearest to a spot.
static Vec3 nearest_on_line(const Sheet *sheet, size_t figure, Vec3 spot) {
    const Waypoint *page = sheet->lines[figure].items,
                   *world = sheet->still->figures.items[figure].line.items;
    Vec3 nearest = world->at;
    real least = INFINITY;
    for (size_t i = 1; i < sheet->lines[figure].count; i++) {
        const real share = chord_nearest(page[i - 1].at, page[i].at, spot),
                   distance = vec3_distance(waypoint_between(page[i - 1], page[i], share).at, spot);
        if (distance < least && !page[i].after_gap)
            least = distance, nearest = waypoint_between(world[i - 1], world[i], share).at;
    }
    return nearest;
}

// Beside the points that are nearest to the sides and corners of the line's box, and best to its centre.
// Outwards is better than inwards, and straight better than aslant. In a tie, the first side wins.
static void try_line(Sheet *sheet, Label label, size_t figure) {
    static const int sides[][2] = {{0, 0}, {0, 1},  {1, 0},  {-1, 0}, {0, -1},
                                   {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const Aabb box = sheet->boxes[figure];
    const Vec3 centre = aabb_centre(box), half = vec3_sub(box.max, centre);
    for (size_t place = 0; place < sizeof sides / sizeof *sides; place++) {
        label.at = nearest_on_line(
            sheet, figure, vec3_add(centre, vec3_times(half, (Vec3){sides[place][0], sides[place][1], 0})));
        const Vec3 spot = on_page(sheet, label.at);
        const real off_centre =
            round(2 * COST_BESIDE * vec3_distance(spot, centre) / larger(vec3_length(half), 1));
        for (size_t side = 1; side < sizeof sides / sizeof *sides; side++) {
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
    const Group *still = sheet->still;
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
            try_line(sheet, label, (size_t)(figure - still->figures.items));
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

void labels_place(Labels *labels, const Group *still, const View *view) {
    const char *names[LABELS_MAX];
    const int count = find_names(still, names);
    Sheet sheet = {canvas_for(view), still, memory_new(still->figures.count, sizeof(Polyline)),
                   memory_new(still->figures.count, sizeof(Aabb)), .placed = labels};
    for (size_t i = 0; count > 0 && i < still->figures.count; i++) {
        ARRAY_APPEND(sheet.lines[i], still->figures.items[i].line);
        ARRAY_EACH(Waypoint, point, sheet.lines[i])
            point->at = on_page(&sheet, point->at);
        sheet.boxes[i] = polyline_box(&sheet.lines[i]);
    }
    for (int i = 0; i < count; i++) {
        sheet.name = names[i];
        sheet.least = COST_MAX;
        if (view->spatial) // in 2D a face is only the inside of a line
            try_figures(&sheet, true);
        try_figures(&sheet, false);
        if (sheet.least < COST_MAX)
            ARRAY_PUSH(*labels, sheet.best);
    }
    for (size_t i = 0; i < still->figures.count; i++)
        free(sheet.lines[i].items);
    free(sheet.lines);
    free(sheet.boxes);
    axes_free(&sheet.canvas.axes);
}
