// The lines are inked into a coarse grid. Each name then tries some points of its figures, on each side, and
// takes the place that costs least.
#include "picture/labels.h"

#include "picture/canvas.h"

// In pixels.
#define CELL 3
#define TEXT_HEIGHT 12

enum { COLUMNS = FRAME_WIDTH / CELL + 1, ROWS = FRAME_HEIGHT / CELL + 1, FIGURES_TRIED = 8 };

#define PLACES_ALONG 16

enum { CLEARANCE = 2 }; // cells between a label and a path

// What it costs to cover a cell of each, to lie on a face of another name, and to be at the end of a line.
#define COST_SURFACE 3
#define COST_PATH 6
#define COST_LABEL 250
#define COST_FOREIGN_FACE 30
#define COST_AT_END 8

// A worse place than this is none.
#define COST_MAX 249

// Of the way from the middle of a face to a corner, where a label may also go.
#define TOWARDS_CORNER 0.6

typedef struct {
    Canvas canvas; // with the corner of its frame at 0,0
    const Outline *outline;
    unsigned char cost[ROWS][COLUMNS];
    const char *name; // being placed
    Label best;
    double least;
} Sheet;

typedef struct {
    int left, right, top, bottom;
} Cells;

static bool is_cell(int row, int column) {
    return row >= 0 && row < ROWS && column >= 0 && column < COLUMNS;
}

static void ink_between(Sheet *sheet, Spot a, Spot b, unsigned char cost) {
    const int steps = 1 + (int)(larger(fabs(b.x - a.x), fabs(b.y - a.y)) / CELL);
    for (int i = 0; i <= steps; i++) {
        const int column = (int)((a.x + (b.x - a.x) * i / steps) / CELL),
                  row = (int)((a.y + (b.y - a.y) * i / steps) / CELL);
        if (is_cell(row, column))
            sheet->cost[row][column] = cost;
    }
}

static void ink_line(Sheet *sheet, Vec3 from, Vec3 to, unsigned char cost) {
    ink_between(sheet, canvas_spot(&sheet->canvas, from), canvas_spot(&sheet->canvas, to), cost);
}

// The strip in which an axis has its numbers. That of a deep view reaches into the frame.
static void ink_axis(Sheet *sheet, int direction) {
    const View *view = sheet->canvas.view;
    const Edge edge = edge_labelled(view, direction);
    const Spot away = edge_outwards(view, edge),
               a = canvas_spot(&sheet->canvas, edge_point(view, edge, view_end(view, direction, 0))),
               b = canvas_spot(&sheet->canvas, edge_point(view, edge, view_end(view, direction, 1)));
    for (int out = 2 * CELL; out < 2 * LINE_HEIGHT; out += CELL)
        ink_between(sheet, (Spot){a.x + out * away.x, a.y + out * away.y},
                    (Spot){b.x + out * away.x, b.y + out * away.y}, COST_PATH);
}

static void ink_lines(Sheet *sheet, const Track *tracks, size_t count) {
    const Outline *outline = sheet->outline;
    for (int direction = 0; direction < 3; direction++)
        if (ticks_are_shown(sheet->canvas.view, direction))
            ink_axis(sheet, direction);
    ARRAY_EACH(const Figure, figure, outline->figures)
        for (size_t i = figure->first + 1; figure->stroke != STROKE_NONE && i < figure->first + figure->count;
             i++)
            ink_line(sheet, outline->points.items[i - 1], outline->points.items[i], COST_SURFACE);
    for (const Track *track = tracks; track < tracks + count; track++)
        for (size_t i = 1; !track->in_crowd && i < track->line.count; i++)
            if (!track->line.items[i].after_gap)
                ink_line(sheet, track->line.items[i - 1].at, track->line.items[i].at, COST_PATH);
}

static Spot text_centre(const Sheet *sheet, const Label *label) {
    const Spot spot = canvas_spot(&sheet->canvas, label->at);
    return (Spot){spot.x + label->right * (label->name.width * LETTER_WIDTH / 2.0 + LABEL_ASIDE),
                  spot.y + label->down * LABEL_BELOW};
}

// False if it would leave the frame.
static bool find_cells(const Sheet *sheet, const Label *label, Cells *cells) {
    const double half = label->name.width * LETTER_WIDTH / 2.0, x = text_centre(sheet, label).x,
                 y = text_centre(sheet, label).y;
    const double top = y - TEXT_HEIGHT / 2.0, bottom = y + TEXT_HEIGHT / 2.0;
    *cells =
        (Cells){(int)((x - half) / CELL), (int)((x + half) / CELL), (int)(top / CELL), (int)(bottom / CELL)};
    return x >= half && x + half <= sheet->canvas.frame.x && top >= 0 && bottom <= sheet->canvas.frame.y;
}

static bool is_named(const Figure *figure, const char *name) {
    return figure->surface && figure->surface->name && strcmp(figure->surface->name, name) == 0;
}

// By the even-odd rule.
static bool covers(const Sheet *sheet, const Figure *face, Spot spot) {
    const Vec3 *points = sheet->outline->points.items + face->first;
    bool inside = false;
    Spot a = canvas_spot(&sheet->canvas, points[0]);
    for (size_t i = 1; i < face->count; i++) {
        const Spot b = canvas_spot(&sheet->canvas, points[i]);
        inside ^=
            (a.y > spot.y) != (b.y > spot.y) && spot.x < a.x + (b.x - a.x) * (spot.y - a.y) / (b.y - a.y);
        a = b;
    }
    return inside;
}

// Of the faces there, the nearest is the one that a reader takes to be meant. Beside a line, a backdrop
// does not count.
static bool is_on_foreign_face(const Sheet *sheet, const Label *label) {
    const Spot spot = text_centre(sheet, label);
    const bool beside = label->right || label->down;
    for (size_t i = sheet->outline->figures.count; sheet->canvas.view->spatial && i-- > 0;) {
        const Figure *figure = &sheet->outline->figures.items[i];
        if (figure->filled && covers(sheet, figure, spot))
            return !is_named(figure, sheet->name) && !(beside && figure->backdrop);
    }
    return false;
}

// A path has width and dots, so it also costs a little to be near one.
static int cost_under(const Sheet *sheet, Cells cells) {
    int cost = 0;
    for (int row = cells.top - CLEARANCE; row <= cells.bottom + CLEARANCE; row++)
        for (int column = cells.left - CLEARANCE; column <= cells.right + CLEARANCE; column++)
            if (row >= cells.top && row <= cells.bottom && column >= cells.left && column <= cells.right)
                cost += sheet->cost[row][column];
            else if (is_cell(row, column))
                cost += sheet->cost[row][column] == COST_PATH;
    return cost;
}

static void try_place(Sheet *sheet, const Label *label, double cost) {
    Cells cells;
    if (!find_cells(sheet, label, &cells))
        return;
    cost += cost_under(sheet, cells);
    if (cost < sheet->least && is_on_foreign_face(sheet, label))
        cost += COST_FOREIGN_FACE;
    if (cost < sheet->least) {
        sheet->least = cost;
        sheet->best = *label;
    }
}

// In the middle, or else towards a corner.
static void try_face(Sheet *sheet, Label label, const Figure *face) {
    const Vec3 *points = sheet->outline->points.items + face->first;
    const size_t corners = face->count - 1;
    Vec3 middle = VEC3_ZERO;
    for (size_t i = 0; i < corners; i++)
        middle = vec3_madd(middle, points[i], 1 / (real)corners);
    for (size_t i = 0; i <= 4; i++) {
        label.at = i == 0
                       ? middle
                       : vec3_madd(middle, vec3_sub(points[(i - 1) * corners / 4], middle), TOWARDS_CORNER);
        try_place(sheet, &label, i > 0);
    }
}

static Vec3 along_figure(const Outline *outline, const Figure *figure, real share) {
    const Vec3 *points = outline->points.items + figure->first;
    real left = 0;
    for (size_t i = 1; i < figure->count; i++)
        left += share * vec3_distance(points[i - 1], points[i]);
    for (size_t i = 1; i < figure->count; i++) {
        const real length = vec3_distance(points[i - 1], points[i]);
        if (left < length)
            return vec3_madd(points[i - 1], vec3_sub(points[i], points[i - 1]), left / length);
        left -= length;
    }
    return points[figure->count - 1];
}

// From 0 in the middle of the figure, as the page shows it, to 1 at its ends.
static double off_centre(const Sheet *sheet, const Figure *figure, Spot spot) {
    Aabb box = AABB_EMPTY;
    for (size_t i = figure->first; i < figure->first + figure->count; i++) {
        const Spot corner = canvas_spot(&sheet->canvas, sheet->outline->points.items[i]);
        box = aabb_including(box, (Vec3){corner.x, corner.y, 0});
    }
    return (double)(2 * vec3_distance((Vec3){spot.x, spot.y, 0}, aabb_centre(box)) /
                    larger(vec3_distance(box.min, box.max), CELL));
}

// Best beside the middle of the line, and towards the edge of the page. In a tie, the first side wins.
static void try_line(Sheet *sheet, Label label, const Figure *line) {
    static const int sides[][2] = {{0, 1}, {1, 0}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    for (int place = 0; place <= PLACES_ALONG; place++) {
        label.at = along_figure(sheet->outline, line, (real)place / PLACES_ALONG);
        const Spot spot = canvas_spot(&sheet->canvas, label.at), centre = sheet->canvas.centre;
        const double cost = COST_SURFACE + round(COST_AT_END * off_centre(sheet, line, spot));
        for (size_t side = 0; side < sizeof sides / sizeof *sides; side++) {
            label.right = sides[side][0];
            label.down = sides[side][1];
            const bool inwards = label.right * (spot.x - centre.x) + label.down * (spot.y - centre.y) < 0;
            const bool aslant = label.right && label.down;
            try_place(sheet, &label, cost + inwards + aslant);
        }
    }
}

// Tries an even choice of its faces, and of its lines. In 2D a face is only the inside of a line.
static void try_figures(Sheet *sheet, bool faces) {
    const Figure *figures = sheet->outline->figures.items, *end = figures + sheet->outline->figures.count;
    size_t total = 0, passed = 0;
    for (int pass = 0; pass < 2; pass++)
        for (const Figure *figure = figures; figure < end; figure++) {
            if (!is_named(figure, sheet->name) || !(faces ? figure->filled : figure->stroke != STROKE_NONE))
                continue;
            total += pass == 0;
            if (pass == 0 || passed++ % (1 + total / FIGURES_TRIED) != 0)
                continue;
            Label label = {.stop = figure_is_stop(figure)};
            caption_add(&label.name, "%s", sheet->name);
            (faces ? try_face : try_line)(sheet, label, figure);
        }
}

static void place(Sheet *sheet, const char *name, Labels *labels) {
    sheet->name = name;
    sheet->least = COST_MAX;
    if (sheet->canvas.view->spatial)
        try_figures(sheet, true);
    try_figures(sheet, false);
    Cells cells;
    if (sheet->least == COST_MAX || !find_cells(sheet, &sheet->best, &cells))
        return;
    labels->items[labels->count++] = sheet->best;
    for (int row = cells.top; row <= cells.bottom; row++)
        for (int column = cells.left; column <= cells.right; column++)
            sheet->cost[row][column] = COST_LABEL;
}

// Returns how many there are, or 0 if too many.
static int find_names(const Outline *outline, const char **names) {
    int count = 0;
    ARRAY_EACH(const Figure, figure, outline->figures) {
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

void labels_place(Labels *labels, const View *view, const Outline *outline, const Track *tracks,
                  size_t count) {
    const char *names[LABELS_MAX];
    const int name_count = find_names(outline, names);
    Sheet sheet = {canvas_for(view), .outline = outline};
    sheet.canvas.centre = (Spot){sheet.canvas.frame.x / 2, sheet.canvas.frame.y / 2};
    labels->count = 0;
    if (name_count > 0)
        ink_lines(&sheet, tracks, count);
    for (int i = 0; i < name_count; i++)
        place(&sheet, names[i], labels);
}
