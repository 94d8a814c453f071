// Balls in random closed paths, held to a dense polygon that is made apart from the program's curves.
#include "harness/check.h"
#include "support/trial.h"

#include "base/random.h"

#include <stdarg.h>

#ifndef PATH_SEEDS
#define PATH_SEEDS 24
#endif

enum { CHORDS = 400, SEGMENTS_MAX = 8, TEXT_BYTES = 4096 };

// How far a chord may stray from its curve.
#define SAG 1e-3

typedef struct {
    Random random;
    double grid; // that the numbers are rounded to
    char text[TEXT_BYTES];
    ARRAY(Vec3) polygon;
    Vec3 heading; // at the end of the last segment
} Drawing;

static double draw(Drawing *drawing, double low, double high) {
    return random_between(&drawing->random, low, high);
}

static void PRINTF_LIKE(2) say(Drawing *drawing, const char *format, ...) {
    const size_t length = strlen(drawing->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(drawing->text + length, TEXT_BYTES - length, format, arguments);
    va_end(arguments);
}

static Vec3 rounded(const Drawing *drawing, Vec3 point) {
    return (Vec3){round(point.x / drawing->grid) * drawing->grid,
                  round(point.y / drawing->grid) * drawing->grid, 0};
}

static Vec3 any_point(Drawing *drawing, double reach) {
    const double x = draw(drawing, -reach, reach);
    return (Vec3){x, draw(drawing, -reach, reach), 0};
}

static void add_cubic(Drawing *drawing, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    b = rounded(drawing, b), c = rounded(drawing, c);
    say(drawing, "c%.15g,%.15g %.15g,%.15g %.15g,%.15g", b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y,
        d.x - a.x, d.y - a.y);
    for (int i = 1; i <= CHORDS; i++) {
        const double t = (double)i / CHORDS, u = 1 - t;
        const Vec3 ends = vec3_madd(vec3_scale(a, u * u * u), d, t * t * t);
        ARRAY_PUSH(drawing->polygon, vec3_madd(vec3_madd(ends, b, 3 * u * u * t), c, 3 * u * t * t));
    }
    drawing->heading = vec3_unit_or_zero(vec3_sub(d, c));
}

// The ellipse is chosen first, as an image of the unit circle on which the arc runs from -half to half.
static void add_arc(Drawing *drawing, Vec3 from, Vec3 to) {
    const double half = draw(drawing, -2, 2), tilt = draw(drawing, -PI, PI),
                 ratio = draw(drawing, 0, 1) < 0.5 ? 1 : draw(drawing, 0.4, 1);
    const Vec3 x = {cos(tilt), sin(tilt), 0}, y = {-x.y, x.x, 0}, chord = vec3_sub(to, from);
    const Vec3 round = {vec3_dot(chord, x), vec3_dot(chord, y) / ratio, 0};
    const double radius = vec3_length(round) / 2 / fabs(sin(half)),
                 middle = atan2(round.y, round.x) - copysign(PI / 2, half);
    say(drawing, "A%.17g %.17g %.17g %d%d%.15g,%.15g", radius, ratio * radius, tilt * 180 / PI,
        fabs(half) > PI / 2, half > 0, to.x, to.y);
    for (int i = 1; i <= CHORDS; i++) {
        const double angle = middle - half + 2 * half * i / CHORDS;
        ARRAY_PUSH(drawing->polygon, vec3_madd(vec3_madd(from, x, radius * (cos(angle) - cos(middle - half))),
                                               y, ratio * radius * (sin(angle) - sin(middle - half))));
    }
    drawing->heading = vec3_unit_or_zero(vec3_sub(to, drawing->polygon.items[drawing->polygon.count - 2]));
}

static void add_segment(Drawing *drawing, Vec3 from, Vec3 to) {
    const Vec3 chord = vec3_sub(to, from), first = vec3_add(from, any_point(drawing, 2)),
               second = vec3_add(to, any_point(drawing, 2));
    const double along = draw(drawing, -0.5, 1.5);
    switch ((int)draw(drawing, 0, 12)) {
    case 0:
        say(drawing, "l%.15g,%.15g l0,0", chord.x, chord.y);
        ARRAY_PUSH(drawing->polygon, to);
        drawing->heading = vec3_unit_or_zero(chord);
        break;
    case 1:
    case 2:
        add_arc(drawing, from, to);
        break;
    case 3: // control points on the ends
        add_cubic(drawing, from, from, along < 0 ? to : second, to);
        break;
    case 4:
        add_cubic(drawing, from, first, to, to);
        break;
    case 5: // straight but for rounding, and maybe doubled back
        add_cubic(drawing, from, vec3_madd(from, chord, along),
                  vec3_madd(from, chord, draw(drawing, -0.5, 1.5)), to);
        break;
    case 6: // a cusp at t = 1/2
        add_cubic(drawing, from, first, vec3_sub(first, chord), to);
        break;
    case 7: // mostly a loop
        add_cubic(drawing, from, second, first, to);
        break;
    default: // smooth but for rounding
        add_cubic(drawing, from, vec3_madd(from, drawing->heading, 1 + along), second, to);
    }
}

static void add_outline(Drawing *drawing) {
    const int count = (int)draw(drawing, 3, SEGMENTS_MAX + 1);
    const double sense = draw(drawing, 0, 1) < 0.5 ? 1 : -1;
    const Vec3 start = rounded(drawing, vec3_add((Vec3){4, 0, 0}, any_point(drawing, 1)));
    say(drawing, "path \"M%.15g,%.15g", start.x, start.y);
    ARRAY_PUSH(drawing->polygon, start);
    Vec3 from = start;
    for (int i = 1; i <= count; i++) {
        const Vec3 spoke = {4 * cos(2 * PI * i / count), sense * 4 * sin(2 * PI * i / count), 0},
                   to = i < count ? rounded(drawing, vec3_add(spoke, any_point(drawing, 1))) : start;
        add_segment(drawing, from, to);
        from = to;
    }
    say(drawing, "z\"\n");
}

typedef struct {
    double distance;
    int winding;
} Whereabouts;

static Whereabouts whereabouts(const Drawing *drawing, Vec3 point) {
    Whereabouts found = {INFINITY, 0};
    for (size_t i = 1; i < drawing->polygon.count; i++) {
        const Vec3 a = vec3_sub(drawing->polygon.items[i - 1], point),
                   b = vec3_sub(drawing->polygon.items[i], point), side = vec3_sub(b, a);
        const double share = smaller(larger(-vec3_dot(a, side) / (vec3_dot(side, side) + 1e-300), 0), 1);
        found.distance = smaller(found.distance, vec3_length(vec3_madd(a, side, share)));
        if ((a.y > 0) != (b.y > 0) && (vec3_cross(a, b).z > 0) == (b.y > 0))
            found.winding += b.y > 0 ? 1 : -1;
    }
    return found;
}

// What went wrong, or NULL. The seed's remainders choose the ball and the world.
static const char *audit(Drawing *drawing, Trial *trial, unsigned seed) {
    static const char *const worlds[] = {"", "gravity 10\nrestitution 0.6\n",
                                         "gravity 10\nrestitution 0.3\nfriction 0.5\n",
                                         "gravity 10\nrestitution 0\nfriction 0.05\n"};
    const double radius = seed % 3 == 0 ? 0 : seed % 3 == 1 ? 0.02 : 0.4;
    add_outline(drawing);
    Vec3 start = any_point(drawing, 2);
    while (whereabouts(drawing, start).distance < radius + 2 * SAG)
        start = any_point(drawing, 4);
    const Vec3 velocity = any_point(drawing, 10);
    say(drawing, "radius %g\npos %.17g,%.17g\nvel %.17g,%.17g\n%stime 8\nbounces 300\ndt 0.1\n", radius,
        start.x, start.y, velocity.x, velocity.y, worlds[seed % 4]);
    Records records = {0};
    const char *fault = trial_open(trial, drawing->text) && trial_record(trial, ROWS_ALL, &records)
                            ? NULL
                            : trial->problem.text;
    const int winding = whereabouts(drawing, start).winding;
    ARRAY_EACH(const Record, record, records) {
        const Whereabouts ball = whereabouts(drawing, record->row.position);
        if (ball.distance > SAG && ball.winding != winding)
            fault = "it got out";
        else if (ball.distance < radius - SAG)
            fault = "it overlaps the path";
        else if (record->surfaces.count > 0 && ball.distance > radius + SAG)
            fault = "it touches nothing";
    }
    free(records.items);
    return fault;
}

static void check_seed(unsigned seed) {
    static const double grids[] = {0.25, 1e-2, 1e-4, 1e-6, 1e-9};
    Drawing drawing = {{seed}, .grid = grids[seed % COUNT_OF(grids)]};
    Trial trial;
    const char *fault = audit(&drawing, &trial, seed);
    cr_expect_null(fault, "seed %u: %s\n%s", seed, fault, drawing.text);
    trial_close(&trial);
    free(drawing.polygon.items);
}

Test(closed_path, no_ball_gets_out) {
    for (unsigned seed = 0; seed < PATH_SEEDS; seed++)
        check_seed(seed);
}

Test(closed_path, a_ball_whose_centre_crosses_the_evolute) {
    check_seed(46);
    check_seed(2858);
    check_seed(3527);
}

Test(closed_path, a_ball_that_slides_round_the_tip_of_a_hairpin) {
    check_seed(7157);
}

Test(closed_path, a_fit_that_was_first_tried_past_the_evolute) {
    check_seed(1670);
    check_seed(3197);
}
