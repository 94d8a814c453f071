#include "picture/edge.h"

#include "math/angle.h"

// In widths of a letter: a label must be further than this from a corner that is another axis's.
#define CORNER_ASIDE 2.6
#define CORNER_BELOW 1.3

// A label is centred unless it lies more than this far to one side of its edge, as a sine.
#define SIDEWAYS 0.6

static real along(const View *view, Vec3 v, int direction) {
    return view->sign[direction] * vec3_get(v, view->axis[direction]);
}

Edge edge_far(const View *view, int direction) {
    Edge edge = {.direction = direction};
    for (int other = 0; other < 3; other++)
        edge.end[other] = along(view, view->near, other) < 0;
    return edge;
}

Edge edge_across(Edge edge, int other) {
    edge.end[other] = !edge.end[other];
    return edge;
}

Edge edge_labelled(const View *view, int direction) {
    const Vec3 turn = angle_direction(view->azimuth);
    const real tilt = view->elevation < 0 ? -1 : 1;
    if (direction == VIEW_UP)
        return (Edge){direction, {[VIEW_RIGHT] = turn.x<0, [VIEW_NEAR] = turn.y> 0}};
    return (Edge){direction, {[VIEW_RIGHT] = tilt * turn.y >= 0, [VIEW_NEAR] = tilt * turn.x >= 0}};
}

Vec3 edge_point(const View *view, Edge edge, real value) {
    Vec3 point = VEC3_ZERO;
    for (int other = 0; other < 3; other++)
        point = vec3_with(point, view->axis[other],
                          other == edge.direction ? value : view_end(view, other, edge.end[other]));
    return point;
}

Vec3 edge_middle(const View *view, Edge edge) {
    return edge_point(view, edge, vec3_get(aabb_centre(view->box), view->axis[edge.direction]));
}

Spot edge_outwards(const View *view, Edge edge) {
    const Vec3 way = vec3_unit(
        (Vec3){along(view, view->down, edge.direction), -along(view, view->right, edge.direction), 0});
    const Vec3 out = vec3_sub(edge_middle(view, edge), aabb_centre(view->box));
    const real side = way.x * vec3_dot(out, view->right) + way.y * vec3_dot(out, view->down) < 0 ? -1 : 1;
    return (Spot){(double)(side * way.x), (double)(side * way.y)};
}

int edge_side(Spot outwards) {
    return (outwards.x > SIDEWAYS) - (outwards.x < -SIDEWAYS);
}

bool edge_yields_label(const View *view, Edge edge, real value, real letter) {
    for (int other = 0; edge.direction == VIEW_NEAR && other < VIEW_NEAR; other++)
        for (int end = 0; ticks_are_shown(view, other) && end < 2; end++) {
            const Vec3 way =
                vec3_sub(edge_point(view, edge, value),
                         edge_point(view, edge_labelled(view, other), view_end(view, other, end)));
            if (fabs(vec3_dot(way, view->right)) < CORNER_ASIDE * letter &&
                fabs(vec3_dot(way, view->down)) < CORNER_BELOW * letter)
                return true;
        }
    return false;
}
