#include "input/path_data.h"

#include <ctype.h>

// The points are in the coordinates of the data.
typedef struct {
    Curve *curve;
    Vec3 origin;
    real scale;
    real size;          // the largest coordinate so far
    Vec3 start, pen;    // of the subpath, and of the next segment
    Bezier last;        // the segment before; an arc or a move has degree 1
    uint32_t segments;  // so far
    size_t first_piece; // of the subpath
} Path;

static Vec3 placed(const Path *path, Vec3 point) {
    return vec3_madd_or_zero(path->origin, point, path->scale);
}

// Relative coordinates add up to a point only to rounding, which must leave neither a gap nor a sliver.
static Vec3 snapped(const Path *path, Vec3 point) {
    const real tolerance = RESOLUTION * path->size;
    return vec3_distance(point, path->pen) <= tolerance     ? path->pen
           : vec3_distance(point, path->start) <= tolerance ? path->start
                                                            : point;
}

static bool draw_bezier(const Path *path, Bezier bezier, Problem *problem) {
    real size = 0;
    for (int i = 0; i <= bezier.degree; i++)
        size = larger(size, vec3_largest(bezier.points[i] = placed(path, bezier.points[i])));
    if (bezier.degree > 1)
        return trace_bezier(path->curve, &bezier, size, problem);
    if (!vec3_equal(bezier.points[0], bezier.points[1]))
        curve_append(path->curve, piece_line(bezier.points[0], bezier.points[1]));
    return true;
}

static Vec3 turned(Vec3 v, Vec3 direction) {
    return vec3_madd(vec3_scale(direction, v.x), turn_left(direction), v.y);
}

// Places among the numbers of an arc.
enum { RADIUS_X, RADIUS_Y, ROTATION, IS_LARGE, IS_POSITIVE, NUMBERS_MAX = 7 };

// As in SVG's implementation notes. Where the ellipse is the unit circle, half the chord is the sine of half
// the arc's angle, and the centre lies the cosine to one side of it. Radii that are too small grow until the
// sine is 1. Near 1, the root would turn a rounding of the sine into half the digits of the centre.
static bool draw_arc(const Path *path, const real *numbers, Vec3 to, Problem *problem) {
    const Vec3 radii = {fabs(numbers[RADIUS_X]), fabs(numbers[RADIUS_Y]), 0},
               axis = angle_direction(numbers[ROTATION]),
               chord = turned(vec3_sub(to, path->pen), (Vec3){axis.x, -axis.y, 0});
    if (smaller(radii.x, radii.y) < 1 / NUMBER_MAX || vec3_is_zero(chord))
        return draw_bezier(path, (Bezier){1, {path->pen, to}}, problem);
    const Vec3 half = {chord.x / radii.x / 2, chord.y / radii.y / 2, 0}, along = vec3_unit(half);
    const real reach = vec3_length(half), sense = numbers[IS_POSITIVE] != 0 ? 1 : -1;
    const real sine = reach < 1 - ROUNDING ? reach : 1,
               cosine = (numbers[IS_LARGE] != 0 ? -1 : 1) * sqrt((1 - sine) * (1 + sine));
    const Vec3 radius = turned((Vec3){-sine, -sense * cosine, 0}, along),
               axes = vec3_scale(radii, path->scale * reach / sine);
    const Ellipse arc = {placed(path, path->pen), turned(vec3_times(axes, radius), axis),
                         turned(vec3_times(axes, vec3_scale(turn_left(radius), sense)), axis),
                         .starts_at_origin = true};
    const real degrees = 2 * angle_of((Vec3){cosine, sine, 0}),
               size =
                   vec3_largest(arc.origin) + vec3_largest(axes) * smaller(degrees * RADIANS_PER_DEGREE, 2);
    return number_check_size(size, problem) &&
           trace_ellipse(path->curve, &arc, (Interval){0, degrees}, size, problem);
}

// Marks the pieces since the last subpath as one, which is not joined to those before.
static void end_subpath(Path *path) {
    CurvePiece *pieces = path->curve->pieces.items;
    const size_t first = path->first_piece, end = path->curve->pieces.count;
    const uint32_t subpath = first > 0 ? pieces[first - 1].place.subpath + 1 : 1;
    const bool is_closed = vec3_equal(path->pen, path->start);
    if (first > 0 && first < end)
        pieces[first - 1].is_joined[1] = pieces[first].is_joined[0] = false;
    real area = 0;
    for (size_t i = first; is_closed && i < end; i++)
        area += pieces[i].chord *
                vec3_cross(vec3_sub(piece_end(&pieces[i], 0), pieces[first].anchor), pieces[i].along).z;
    for (size_t i = first; i < end; i++)
        pieces[i].place = (PathPlace){pieces[i].place.face, subpath, is_closed, area < 0};
    path->first_piece = end;
}

// The grammar.

typedef struct {
    char letter;
    int count;  // of its numbers
    int degree; // of the Bezier curve through its points
    const char *form;
} Command;

static const Command commands[] = {
    {'M', 2, 1, "X,Y"},       {'L', 2, 1, "X,Y"},
    {'H', 1, 1, "X"},         {'V', 1, 1, "Y"},
    {'Q', 4, 2, "X1,Y1 X,Y"}, {'C', 6, 3, "X1,Y1 X2,Y2 X,Y"},
    {'T', 2, 2, "X,Y"},       {'S', 4, 3, "X2,Y2 X,Y"},
    {'Z', 0, 1, ""},          {'A', NUMBERS_MAX, 1, "RX,RY DEGREES LARGE SWEEP X,Y, with flags of 0 or 1"},
};

static const Command *command_of(uint32_t letter) {
    for (size_t i = 0; letter < 0x80 && i < sizeof commands / sizeof *commands; i++)
        if (commands[i].letter == toupper((int)letter))
            return &commands[i];
    return NULL;
}

// The pen, and then the points that a command gives or implies. `base` is what its numbers are relative to.
static Bezier points_of(const Path *path, const Command *command, const real *numbers, Vec3 base) {
    const char letter = command->letter;
    const Bezier *last = &path->last;
    Bezier bezier = {command->degree, {path->pen, letter == 'Z' ? path->start : path->pen}};
    if (letter == 'H' || letter == 'V')
        bezier.points[1] = vec3_with(path->pen, letter == 'V', vec3_get(base, letter == 'V') + numbers[0]);
    if ((letter == 'S' || letter == 'T') && last->degree == bezier.degree)
        bezier.points[1] = vec3_add(path->pen, vec3_sub(path->pen, last->points[last->degree - 1]));
    for (int i = bezier.degree, k = command->count - 2; i > 0 && k >= 0; i--, k -= 2)
        bezier.points[i] = vec3_add(base, (Vec3){numbers[k], numbers[k + 1], 0});
    return bezier;
}

static bool obey(Path *path, const Command *command, const real *numbers, Vec3 base, Problem *problem) {
    Bezier bezier = path->last = points_of(path, command, numbers, base);
    for (int i = 1; i <= bezier.degree; i++) {
        if (!number_check_size(vec3_largest(placed(path, bezier.points[i])), problem))
            return false;
        path->size = larger(path->size, vec3_largest(bezier.points[i]));
        bezier.points[i] = snapped(path, bezier.points[i]);
    }
    const Vec3 to = bezier.points[bezier.degree];
    if (command->letter == 'M') {
        end_subpath(path);
        path->start = path->pen = to;
        return true;
    }
    const size_t first = path->curve->pieces.count;
    if (!(command->letter == 'A' ? draw_arc(path, numbers, to, problem) : draw_bezier(path, bezier, problem)))
        return false;
    path->segments++;
    for (size_t i = first; i < path->curve->pieces.count; i++)
        path->curve->pieces.items[i].place.face = path->segments;
    path->pen = to;
    if (command->letter == 'Z')
        end_subpath(path);
    return path->curve->pieces.count <= PATH_PIECES_MAX ||
           REFUSE(problem, "the path needs more than %d smooth pieces; simplify it", PATH_PIECES_MAX);
}

// Steps past a command's numbers, and the divider after each. A flag is one digit, and needs no divider.
static bool scan_numbers(Slice *text, const Command *command, real *numbers, Problem *problem) {
    for (int i = 0; i < command->count; i++) {
        const bool is_flag = command->letter == 'A' && (i == IS_LARGE || i == IS_POSITIVE);
        numbers[i] = scan_peek(*text) == '1';
        Slice rest = *text;
        if (is_flag ? !scan_take_any(&rest, "01") : !number_scan(&rest, &numbers[i]))
            return REFUSE(problem, "expected a %s; write %c %s", is_flag ? "flag" : "number", command->letter,
                          command->form);
        if (!number_check_size(numbers[i], problem))
            return false;
        *text = rest;
        scan_blanks(text);
        scan_take(text, ',');
        scan_blanks(text);
    }
    return true;
}

// On a problem, the text is left at its place. More numbers repeat a command, and after a move draw lines.
static bool read_commands(Slice *text, Path *path, Problem *problem) {
    if (command_of(scan_peek(*text)) != command_of('M'))
        return REFUSE(problem, "expected M; give the d of an SVG path, such as \"M0,0 L4,0 Q4,3 0,3 Z\"");
    const Command *command = NULL;
    for (bool is_relative = false; !slice_is_empty(*text);) {
        const Slice start = *text;
        if (command_of(scan_peek(*text))) {
            command = command_of(scan_peek(*text));
            is_relative = islower((int)scan_next(text));
            scan_blanks(text);
        } else if (!command || command->count == 0 ||
                   !scan_take_any(&(Slice){start.start, start.end}, "+-.0123456789")) {
            return REFUSE(problem, "expected a command; write one of M L H V C S Q T A Z, in either case");
        } else if (command->letter == 'M') {
            command = command_of('L');
        }
        real numbers[NUMBERS_MAX] = {0};
        if (!scan_numbers(text, command, numbers, problem))
            return false;
        if (!obey(path, command, numbers, is_relative ? path->pen : VEC3_ZERO, problem)) {
            *text = start;
            return false;
        }
    }
    end_subpath(path);
    return true;
}

bool path_data_read(Slice data, Vec3 origin, real scale, Curve *curve, Problem *problem) {
    Slice rest = data;
    scan_blanks(&rest);
    if (read_commands(&rest, &(Path){curve, origin, scale, .size = 0}, problem))
        return true;
    size_t place = 1;
    for (Slice before = {data.start, rest.start}; !slice_is_empty(before); scan_next(&before))
        place++;
    const Slice word = scan_until(&rest, " ");
    return slice_is_empty(word) ? LOCATE(problem, "at character %zu, the end", place)
                                : LOCATE(problem, "at character %zu, '%.*s'", place, SHOWN(word));
}
