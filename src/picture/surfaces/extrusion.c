#include "picture/surfaces/extrusion.h"

static void draw_section(Pen *pen, const Polyline *line, real z) {
    for (size_t i = 0; i + line->closed < line->fine.line.count; i++)
        pen_add(pen, vec3_with(line->fine.line.items[i].at, 2, z));
    if (line->closed)
        pen_polygon(pen, STROKE_SOLID, !pen->view->spatial);
    else
        pen_line(pen, STROKE_SOLID);
}

static void add_strut(Pen *pen, Vec3 point, bool forwards) {
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own.box.min.z : pen->own.box.max.z));
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own.box.max.z : pen->own.box.min.z));
}

static bool shows_front(const Pen *pen, const Waypoint *chord) {
    return vec3_dot(turn_left(vec3_sub(chord[1].at, chord[0].at)), pen->own.near) > 0;
}

// Its lines along z are at its corners, and where it turns away from the viewer.
static void draw_struts(Pen *pen, const Polyline *line) {
    const Waypoint *points = line->fine.line.items;
    const size_t last = line->fine.line.count - 1;
    for (size_t i = line->closed; i <= last; i++)
        if (points[i].corner || i == 0 ||
            shows_front(pen, &points[i - 1]) != shows_front(pen, &points[i % last])) {
            add_strut(pen, points[i].at, true);
            pen_line(pen, STROKE_SOLID);
        }
}

void extrusion_draw(Pen *pen, Polyline *line, size_t detail) {
    const PolylineRequest request = {pen->surface, view_error(pen->view).x, detail, view_range(&pen->own, 1)};
    polyline_build(line, request, detail);
    if (line->fine.line.count < 2)
        return;
    pen->outline->coarsened += line->coarse;
    if (!pen->view->spatial) {
        draw_section(pen, line, 0);
        return;
    }
    for (size_t i = 1; i < line->rough.line.count; i++) {
        add_strut(pen, line->rough.line.items[i - 1].at, true);
        add_strut(pen, line->rough.line.items[i].at, false);
        pen_polygon(pen, STROKE_NONE, true);
    }
    draw_struts(pen, line);
    draw_section(pen, line, pen->own.box.min.z);
    draw_section(pen, line, pen->own.box.max.z);
}
