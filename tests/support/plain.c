#include "support/plain.h"

#define PRECISE_PI 3.14159265358979323846264338327950288L

// The slow method takes a gap below this for a touch.
#define TOUCHING 1e-15L

// A point's normal is taken from this far off, since rounding would turn that of so small a gap.
#define STAND_OFF 1e-6L

enum { CURVE_SAMPLES = 96, TERNARY_STEPS = 90 };

Point plain_point(Vec3 v) {
    return (Point){v.x, v.y, v.z};
}
static Point plus(Point a, Point b, Precise k) {
    return (Point){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
}
static Point minus(Point a, Point b) {
    return plus(a, b, -1);
}
static Precise dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static Precise norm(Point a) {
    return sqrtl(dot(a, a));
}
static Point cross(Point a, Point b) {
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static Point heading(Precise degrees) {
    return (Point){cosl(degrees * PRECISE_PI / 180), sinl(degrees * PRECISE_PI / 180), 0};
}
static Precise clamp(Precise value, Precise low, Precise high) {
    return value < low ? low : value > high ? high : value;
}
static Point nearer(Point p, Point a, Point b) {
    return norm(minus(p, a)) <= norm(minus(p, b)) ? a : b;
}

static Point on_segment(Point p, Point a, Point b) {
    const Point side = minus(b, a);
    return dot(side, side) == 0 ? a : plus(a, side, clamp(dot(minus(p, a), side) / dot(side, side), 0, 1));
}

static Point on_triangle(Point p, Point a, Point b, Point c) {
    const Point n = cross(minus(b, a), minus(c, a));
    if (dot(cross(minus(b, a), minus(p, a)), n) > 0 && dot(cross(minus(c, b), minus(p, b)), n) > 0 &&
        dot(cross(minus(a, c), minus(p, c)), n) > 0)
        return plus(p, n, -dot(minus(p, a), n) / dot(n, n));
    return nearer(p, on_segment(p, a, b), nearer(p, on_segment(p, b, c), on_segment(p, c, a)));
}

static Point on_shell(Point p, Point centre, Precise radius) {
    const Point offset = minus(p, centre);
    return norm(offset) == 0 ? plus(centre, heading(0), radius) : plus(centre, offset, radius / norm(offset));
}

static Point on_arc(Point p, Point centre, const double *numbers) {
    const Precise angle = atan2l(p.y - centre.y, p.x - centre.x) * 180 / PRECISE_PI;
    const Precise sweep = numbers[2] > numbers[1] ? numbers[2] - numbers[1] : numbers[2] - numbers[1] + 360;
    if (fmodl(angle - numbers[1] + 1080, 360) <= sweep && norm(minus(p, centre)) > 0)
        return on_shell(p, centre, numbers[0]);
    return nearer(p, plus(centre, heading(numbers[1]), numbers[0]),
                  plus(centre, heading(numbers[2]), numbers[0]));
}

static Point clamp_to_box(Point p, const Vec3 *corner) {
    return (Point){clamp(p.x, corner[0].x, corner[1].x), clamp(p.y, corner[0].y, corner[1].y),
                   clamp(p.z, corner[0].z, corner[1].z)};
}

static Point on_box(Point p, const Surface *box) {
    const Point q = clamp_to_box(p, box->points);
    Point best = {box->points[1].x, q.y, q.z};
    for (int i = 0; i < 2; i++) {
        best = nearer(p, best, (Point){q.x, box->points[i].y, q.z});
        if (!box->curve || box->points[i].x > 0) // a side on the axis sweeps no surface
            best = nearer(p, best, (Point){box->points[i].x, q.y, q.z});
        if (!box->planar)
            best = nearer(p, best, (Point){q.x, q.y, box->points[i].z});
    }
    return best;
}

static Point on_wall(Point p, const Surface *wall) {
    Point best = plain_point(wall->points[0]);
    for (size_t i = 0; i + !wall->closed < wall->point_count; i++)
        best = nearer(p, best,
                      on_segment(p, plain_point(wall->points[i]),
                                 plain_point(wall->points[(i + 1) % wall->point_count])));
    return best;
}

static Point on_mesh(Point p, const Mesh *mesh) {
    const Vec3 *vertex = mesh->vertices.items;
    Point best = plain_point(vertex[0]);
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const uint32_t *corner = mesh->triangles.items[i].corner;
        best = nearer(p, best,
                      on_triangle(p, plain_point(vertex[corner[0]]), plain_point(vertex[corner[1]]),
                                  plain_point(vertex[corner[2]])));
    }
    return best;
}

static Precise plane_value(const Surface *plane, Point p) {
    return dot(plain_point(plane->points[0]), minus(p, plain_point(plane->at))) - plane->numbers[0];
}

static Point curve_at(const Surface *curve, double s) {
    if (curve->kind == SURFACE_ELLIPSE)
        return plus(plain_point(curve->points[0]),
                    (Point){curve->numbers[0] * cosl(s), curve->numbers[1] * sinl(s), 0}, 1);
    double value[2];
    for (int axis = 0; axis < 2; axis++) {
        const Coefficient given = curve->curve->formulas[axis];
        value[axis] = given.value;
        if (coefficient_varies(given))
            formula_evaluate(given.formula, (const double *[]){&s}, 1, &value[axis]);
    }
    return (Point){value[0], value[1], 0};
}

// By ternary search.
static Point on_curve_between(Point p, const Surface *curve, double low, double high) {
    for (int i = 0; i < TERNARY_STEPS; i++) {
        const double first = low + (high - low) / 3, second = high - (high - low) / 3;
        if (norm(minus(p, curve_at(curve, first))) < norm(minus(p, curve_at(curve, second))))
            high = second;
        else
            low = first;
    }
    return curve_at(curve, low);
}

// From the formulas themselves, round each sample that is nearer than its neighbours.
static Point on_curve(Point p, const Surface *curve) {
    const bool is_ellipse = curve->kind == SURFACE_ELLIPSE;
    const double from = is_ellipse ? 0 : curve->numbers[0], to = is_ellipse ? 2 * M_PI : curve->numbers[1];
    double s[CURVE_SAMPLES + 1];
    Precise distance[CURVE_SAMPLES + 1];
    for (int i = 0; i <= CURVE_SAMPLES; i++) {
        s[i] = i < CURVE_SAMPLES ? from + (to - from) * i / CURVE_SAMPLES : to;
        distance[i] = norm(minus(p, curve_at(curve, s[i])));
    }
    Point best = curve_at(curve, from);
    for (int i = 0; i <= CURVE_SAMPLES; i++) {
        const int before = i > 0 ? i - 1 : i, after = i < CURVE_SAMPLES ? i + 1 : i;
        if (distance[i] <= distance[before] && distance[i] <= distance[after])
            best = nearer(p, best, on_curve_between(p, curve, s[before], s[after]));
    }
    return best;
}

static Point in_profile(Point p) {
    return (Point){hypotl(p.x, p.z), p.y, 0};
}

// The same surface, not revolved.
static Surface profile_of(const Surface *surface) {
    Surface profile = *surface;
    profile.revolved = false;
    profile.planar = true;
    return profile;
}

// From the nearest point of the surface, or of a rod's axis.
static Point offset_from(const Surface *surface, Point p) {
    if (surface->mesh)
        return minus(p, on_mesh(p, surface->mesh));
    if (surface->revolved) {
        const Surface profile = profile_of(surface);
        const Point flat = in_profile(p), offset = offset_from(&profile, flat);
        return flat.x > 0 ? (Point){offset.x * p.x / flat.x, offset.y, offset.x * p.z / flat.x} : offset;
    }
    const Point first = plain_point(surface->point_count > 0 ? surface->points[0] : VEC3_ZERO);
    const double *number = surface->numbers;
    if (surface->planar)
        p.z = 0;
    switch (surface->kind) {
    case SURFACE_PLANE:
        return plus((Point){0, 0, 0}, first, plane_value(surface, p) / dot(first, first));
    case SURFACE_BAR:
        return minus(p, on_segment(p, plus(first, heading(number[0]), -number[1] / 2),
                                   plus(first, heading(number[0]), number[1] / 2)));
    case SURFACE_WALL:
        return minus(p, on_wall(p, surface));
    case SURFACE_ARC:
        return minus(p, on_arc(p, first, number));
    case SURFACE_ELLIPSE:
    case SURFACE_CURVE:
        return minus(p, on_curve(p, surface));
    case SURFACE_BOX:
        return minus(p, on_box(p, surface));
    case SURFACE_ROD:
        return minus(p, on_segment(p, first, plain_point(surface->points[1])));
    default:
        return minus(p, on_shell(p, first, number[0]));
    }
}

Point plain_offset(const Surface *surface, Point point) {
    return offset_from(surface, point);
}

Precise plain_distance(const Surface *surface, Point point) {
    return norm(offset_from(surface, point)) - (surface->kind == SURFACE_ROD ? surface->numbers[0] : 0);
}

int plain_side(const Surface *surface, Point point) {
    if (surface->revolved) {
        const Surface profile = profile_of(surface);
        return plain_side(&profile, in_profile(point));
    }
    if (surface->planar)
        point.z = 0;
    switch (surface->kind) {
    case SURFACE_PLANE:
        return plane_value(surface, point) > 0 ? 1 : -1;
    case SURFACE_CIRCLE:
    case SURFACE_SPHERE:
        return norm(minus(point, plain_point(surface->points[0]))) > surface->numbers[0] ? 1 : -1;
    case SURFACE_ELLIPSE:
        point = minus(point, plain_point(surface->points[0]));
        return hypotl(point.x / surface->numbers[0], point.y / surface->numbers[1]) > 1 ? 1 : -1;
    case SURFACE_BOX:
        return norm(minus(point, clamp_to_box(point, surface->points))) > 0 ? 1 : -1;
    default:
        return 0;
    }
}

static Precise least_gap(PlainBall *ball, const Shot *shot, const Surfaces *surfaces) {
    Precise least = INFINITY;
    for (size_t i = 0; i < surfaces->list.count; i++) {
        const Precise gap = plain_distance(&surfaces->list.items[i], ball->position) - shot->ball.radius;
        if (gap < least)
            least = gap, ball->surface = i;
    }
    return least;
}

// Each round stands off in the direction that the one before found.
static Point away_from(const Surface *surface, Point position, Precise radius) {
    Point away = offset_from(surface, position);
    for (int round = 0; radius == 0 && round < 4; round++)
        away = offset_from(surface, plus(position, away, STAND_OFF / norm(away)));
    return away;
}

bool plain_bounce(PlainBall *ball, const Shot *shot, const Surfaces *surfaces) {
    const PlainBall start = *ball;
    const Point gravity = plain_point(shot->world.gravity);
    for (Precise flown = 0; ball->time < shot->schedule.time;) {
        const Precise gap = least_gap(ball, shot, surfaces), speed = norm(ball->velocity);
        const Surface *surface = &surfaces->list.items[ball->surface];
        const Point away =
            gap < TOUCHING ? away_from(surface, ball->position, shot->ball.radius) : (Point){0, 0, 0};
        if (dot(away, ball->velocity) < 0) {
            const Precise restitution = surface_material(surface, &shot->world.material).restitution.value;
            ball->velocity =
                plus(ball->velocity, away, -(1 + restitution) * dot(away, ball->velocity) / dot(away, away));
            return true;
        }
        // The longest time in which the ball cannot quite cover the gap.
        const Precise way = fmaxl(gap - TOUCHING / 2, TOUCHING / 4);
        flown += 2 * way / (speed + sqrtl(speed * speed + 2 * norm(gravity) * way));
        ball->time = start.time + flown;
        ball->position = plus(plus(start.position, start.velocity, flown), gravity, flown * flown / 2);
        ball->velocity = plus(start.velocity, gravity, flown);
    }
    return false;
}
