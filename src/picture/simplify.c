// Reumann and Witkam's strips. The points in one strip give way to the last of them and the two that are
// furthest along it, so a zigzag too dense to see becomes one stroke.
#include "picture/simplify.h"

enum { EXTREMES = 4 };

typedef struct {
    Waypoint *points;
    size_t count;
    Vec3 scale; // to errors
    bool keep_corners;
    size_t extremes[EXTREMES];
} Line;

typedef struct {
    size_t back, forth, last;
} Strip;

static void find_extremes(Line *line) {
    for (size_t i = 0; i < line->count; i++)
        for (int side = 0; side < EXTREMES; side++) {
            const Vec3 way = vec3_sub(line->points[i].at, line->points[line->extremes[side]].at);
            if ((side % 2 ? 1 : -1) * vec3_get(way, side / 2) > 0)
                line->extremes[side] = i;
        }
}

static bool must_stay(const Line *line, size_t index) {
    for (int side = 0; side < EXTREMES; side++)
        if (line->extremes[side] == index)
            return true;
    return line->keep_corners && line->points[index].corner;
}

// It runs towards the first point that is more than an error away.
static Strip strip_from(const Line *line, size_t from) {
    Strip strip = {from, from, from};
    Vec3 direction = VEC3_ZERO;
    real least = 0, most = 0;
    for (size_t i = from + 1; i < line->count; i++) {
        const Vec3 way = vec3_times(vec3_sub(line->points[i].at, line->points[from].at), line->scale);
        if (vec3_is_zero(direction) && vec3_length(way) > 1)
            direction = vec3_unit(way);
        if (i > from + 1 && fabs(vec3_cross(direction, way).z) > 1)
            break;
        const real along = vec3_dot(direction, way);
        if (along < least)
            least = along, strip.back = i;
        if (along > most)
            most = along, strip.forth = i;
        strip.last = i;
        if (must_stay(line, i))
            break;
    }
    return strip;
}

void simplify(Track *track, Vec3 error, bool keep_corners) {
    Line line = {
        track->line.items, track->line.count, {1 / error.x, 1 / error.y, 0}, .keep_corners = keep_corners};
    find_extremes(&line);
    size_t kept = line.count > 0;
    for (size_t from = 0; from + 1 < line.count;) {
        const Strip strip = strip_from(&line, from);
        for (size_t i = from + 1; i <= strip.last; i++)
            if (i == strip.back || i == strip.forth || i == strip.last)
                line.points[kept++] = line.points[i];
        from = strip.last;
    }
    track->line.count = kept;
}
