// Every surface but a mesh, a solid box and a plane is drawn from a profile: a polyline that is drawn as it
// is, or run along z, or revolved.
#include "picture/outline.h"

#include "base/random.h"
#include "collide/primitive.h"

enum {
    POINTS_MIN = 8,             // of a profile, however little the detail
    REVOLVED_POINTS_MAX = 1024, // each may cost a whole ring
    BANDS_MAX = 64,
    DOUBLINGS_MAX = 30, // of the error: enough for any profile to fit
    SECTORS = 4,        // of a flat band
};

// The cosine of the least bend that is a crease: 10 degrees.
#define PROFILE_CREASE 0.985

// In errors: how far the edges of facets may stray.
#define FACET_ERRORS 10

// The widths of facets, in degrees.
#define FINE_FACET 7.5
#define COARSE_FACET 22.5

// Radii, as shares of the view: a smaller surface has no facets, and a larger one has fine ones.
#define FACETED_RADIUS 0.012
#define LARGE_RADIUS 0.1

// The profile of each kind of surface. A function that traces one returns whether it is closed.

static bool is_capsule(const Surface *surface) {
    return surface->kind == SURFACE_SPHERE || surface->kind == SURFACE_ROD;
}

static void add_corner(Tracer *tracer, Vec3 point) {
    tracer_add(tracer, (Waypoint){.at = point, .corner = true});
}

static Waypoint point_of_piece(const void *context, real u) {
    const CurvePiece *piece = context;
    return (Waypoint){.at = vec3_add(piece->anchor, shape_point(&piece->shape, u).position)};
}

// The sides of a box are kept in the order of their numbers, and not in that in which they join.
static const CurvePiece *piece_in_chain(const Surface *surface, const Curve *curve, size_t place) {
    static const size_t sides[] = {0, 2, 1, 3};
    return &curve->pieces.items[surface->kind == SURFACE_BOX ? sides[place] : place];
}

static bool is_smooth(const CurvePiece *before, const CurvePiece *after) {
    return vec3_dot(shape_point(&before->shape, before->span.end).tangent,
                    shape_point(&after->shape, after->span.begin).tangent) >= PROFILE_CREASE;
}

// A piece with no chord lies along the axis of revolution, or has no length. The next one takes up from it.
static bool trace_curve(Tracer *tracer, const Surface *surface, const Curve *curve) {
    const CurvePiece *first = NULL, *last = NULL;
    for (size_t i = 0; i < curve->pieces.count; i++) {
        const CurvePiece *piece = piece_in_chain(surface, curve, i);
        if (piece->chord == 0)
            continue;
        if (!last || vec3_distance(piece_end(last, 1), piece_end(piece, 0)) > tracer->error.x) {
            if (last)
                polyline_last(tracer->line)->corner = true;
            add_corner(tracer, piece_end(piece, 0));
        } else {
            polyline_last(tracer->line)->corner = !is_smooth(last, piece);
        }
        tracer_sample(tracer, point_of_piece, piece, piece->span, piece_end(piece, 0),
                      (Waypoint){.at = piece_end(piece, 1)});
        first = first ? first : piece;
        last = piece;
    }
    if (first == last || vec3_distance(piece_end(last, 1), piece_end(first, 0)) > tracer->error.x)
        return false;
    tracer->line->items->corner = !is_smooth(last, first);
    *polyline_last(tracer->line) = *tracer->line->items;
    return true;
}

static bool trace_chain(Tracer *tracer, const Vec3 *points, size_t count, bool is_closed) {
    for (size_t i = 0; i < count + is_closed; i++)
        add_corner(tracer, points[i % count]);
    return is_closed;
}

static void trace_arc(Tracer *tracer, Vec3 centre, real radius, Interval degrees) {
    tracer->error = vec3_scale(tracer->error, 2); // as in pen_add_arc
    ring_trace(tracer, (Ring){centre, {radius, 0, 0}, {0, radius, 0}}, degrees);
    tracer->error = vec3_scale(tracer->error, 0.5);
}

static bool trace(Tracer *tracer, const Surface *surface, const View *view) {
    const Vec3 first = surface->points[0], last = surface->points[surface->point_count - 1];
    const real radius = surface->numbers[ROUND_RADIUS];
    Primitive bar;
    switch (surface->kind) {
    case SURFACE_BAR:
        return surface_primitive(surface, 0, &bar) && trace_chain(tracer, bar.flat.corner, 2, false);
    case SURFACE_WALL:
    case SURFACE_POLYGON:
        return trace_chain(tracer, surface->points, surface->point_count,
                           surface->closed || !surface->planar);
    case SURFACE_BOX: {
        const Vec3 corners[] = {
            {first.x, first.y, 0}, {last.x, first.y, 0}, {last.x, last.y, 0}, {first.x, last.y, 0}};
        return trace_chain(tracer, corners, 4, true);
    }
    case SURFACE_CIRCLE:
    case SURFACE_ARC:
        trace_arc(tracer, first, radius, surface_degrees(surface));
        return surface->kind == SURFACE_CIRCLE || surface_arc_extent(surface) == 360;
    case SURFACE_SPHERE:
    case SURFACE_ROD: // The equator of a large one is drawn as a crease is, so that a bowl has a rim.
        trace_arc(tracer, VEC3_ZERO, radius, (Interval){-90, 0});
        polyline_last(tracer->line)->corner = view->deep && radius > LARGE_RADIUS * view_extent(view);
        trace_arc(tracer, (Vec3){0, vec3_distance(first, last), 0}, radius, (Interval){0, 90});
        break;
    case SURFACE_ELLIPSE: // These three have a curve, and the rest no profile.
    case SURFACE_CURVE:
    case SURFACE_PATH:
    case SURFACE_PLANE:
    case SURFACE_MESH:
    case SURFACE_RANDOM_BARS:
        break;
    }
    return false;
}

// Holds the part of the profile's plane that is revolved into a box.
static Aabb revolved_range(const Outline *outline, Aabb box) {
    const Vec3 way = vec3_sub(aabb_centre(box), outline->origin),
               centre = {vec3_length(vec3_across(way, outline->axis)), vec3_dot(way, outline->axis), 0};
    return aabb_is_everywhere(box) ? box
                                   : aabb_grown((Aabb){centre, centre}, vec3_distance(box.min, box.max) / 2);
}

static void choose_facets(Outline *outline, const View *view, size_t detail) {
    Tracer tracer = {&outline->rough, vec3_scale(view_error(view), FACET_ERRORS), AABB_EVERYWHERE,
                     POINTS_MIN + detail, .doublings_max = DOUBLINGS_MAX};
    if (!vec3_is_zero(outline->axis))
        tracer.most = POINTS_MIN + (size_t)smaller((real)detail * COARSE_FACET / 360, BANDS_MAX);
    ARRAY_EACH(const Waypoint, point, outline->fine)
        tracer_add(&tracer, *point);
    const real radius = polyline_box(&outline->fine).max.x / view_extent(view);
    const bool has_room = (real)outline->rough.count * 360 / FINE_FACET <= (real)detail;
    outline->facet = radius > LARGE_RADIUS && has_room ? FINE_FACET
                     : radius > FACETED_RADIUS         ? COARSE_FACET
                                                       : 0;
}

// The curve is the surface's, a part of that, or NULL if it has none.
static void find_profile(Outline *outline, const Curve *curve, const View *view, Aabb range, size_t detail) {
    const Surface *surface = outline->surface;
    outline->axis = (Vec3){0, surface->revolved, 0};
    if (is_capsule(surface)) {
        outline->origin = surface->points[0];
        outline->axis =
            vec3_unit_or_zero(vec3_sub(surface->points[surface->point_count - 1], outline->origin));
        if (vec3_is_zero(outline->axis))
            outline->axis = vec3_axis(view->axis[VIEW_UP]);
    }
    Tracer tracer = {&outline->fine, vec3_scale(view_error(view), 0.5),
                     surface->planar ? aabb_along_z(range) : range, POINTS_MIN + detail,
                     .doublings_max = DOUBLINGS_MAX};
    if (!vec3_is_zero(outline->axis)) {
        tracer.range = revolved_range(outline, range);
        tracer.most = tracer.most < REVOLVED_POINTS_MAX ? tracer.most : REVOLVED_POINTS_MAX;
    }
    outline->is_closed = curve ? trace_curve(&tracer, surface, curve) : trace(&tracer, surface, view);
    if (outline->fine.count > 0 && !outline->is_closed)
        outline->fine.items->corner = polyline_last(&outline->fine)->corner = true;
    outline->is_coarse = tracer.doublings > 0;
    if (view->spatial)
        choose_facets(outline, view, detail);
}

// They share the detail by their counts of pieces. Of more subpaths than that, an even sample is drawn.
static void find_subpaths(Outline *outline, const View *view, Aabb range, size_t detail) {
    CurvePiece *pieces = outline->surface->curve->pieces.items;
    const size_t count = outline->surface->curve->pieces.count,
                 stride = 1 + pieces[count - 1].place.subpath / (POINTS_MIN + detail);
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && pieces[next].place.subpath == pieces[first].place.subpath)
            next++;
        Outline subpath = {outline->surface, .is_coarse = true};
        if ((pieces[first].place.subpath - 1) % stride == 0)
            find_profile(&subpath, &(Curve){.pieces = {pieces + first, .count = next - first}}, view, range,
                         (size_t)((uint64_t)detail * (next - first) / count));
        outline->is_coarse |= subpath.is_coarse;
        if (subpath.fine.items)
            ARRAY_PUSH(outline->subpaths, subpath);
    }
}

// A 2D surface in 3D: a sheet from one end of z to the other.

static void add_strut(Pen *pen, Vec3 point, bool forwards) {
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own_box.min.z : pen->own_box.max.z));
    pen_add(pen, vec3_with(point, 2, forwards ? pen->own_box.max.z : pen->own_box.min.z));
}

static bool shows_front(const Pen *pen, const Waypoint *chord) {
    return vec3_dot(turn_left(vec3_sub(chord[1].at, chord[0].at)), pen->near) > 0;
}

// Its lines are its two ends, and struts along z at its corners and where it turns away from the viewer. A
// single face has all those as its edges.
static void extrude(const Outline *outline, Pen *pen) {
    const Waypoint *points = outline->fine.items;
    const size_t last = outline->fine.count - 1;
    for (size_t i = 1; i < outline->rough.count; i++) {
        add_strut(pen, outline->rough.items[i - 1].at, true);
        add_strut(pen, outline->rough.items[i].at, false);
        pen_polygon(pen, last == 1 ? STROKE_SOLID : STROKE_NONE, true);
    }
    for (size_t i = outline->is_closed; last > 1 && i <= last; i++)
        if (i == 0 || points[i].corner ||
            shows_front(pen, &points[i - 1]) != shows_front(pen, &points[i % last])) {
            add_strut(pen, points[i].at, true);
            pen_line(pen, STROKE_SOLID);
        }
    for (int end = 0; last > 1 && end < 2; end++) {
        ARRAY_EACH(const Waypoint, point, outline->fine)
            pen_add(pen, vec3_with(point->at, 2, end ? pen->own_box.max.z : pen->own_box.min.z));
        pen_line(pen, STROKE_SOLID);
    }
}

// A surface of revolution: shaded, with its rims and its silhouette. The chords of the profile sweep a stack
// of frustums, whose silhouette has a closed form: straight along each, and round the parallels between them.

typedef struct {
    Pen *pen;
    const Outline *outline;
    Vec3 towards; // the viewer, square to the axis
    Vec3 sight;   // the parts of the way to the viewer that lie along that (x) and along the axis (y)
    bool edge_on; // its parallels are. It is then shown cut open, so that the profile stands out.
    real facing;  // only faces whose left (1) or right (-1) side is seen are shaded; or all (0)
} Lathe;

// Its angle 0 lies towards the viewer.
static Ring parallel(const Lathe *lathe, Vec3 point) {
    const Vec3 u = vec3_scale(lathe->towards, point.x), axis = lathe->outline->axis;
    return (Ring){vec3_madd(lathe->outline->origin, axis, point.y), u, vec3_cross(axis, u)};
}

// As where a profile leaves along the axis, and comes back elsewhere.
static bool is_on_axis(const Waypoint *chord) {
    return chord[0].at.x == 0 && chord[1].at.x == 0;
}

// At an angle a from the viewer, a frustum's left normal has the part x cos(a) + y along the line of sight.
static Vec3 facing_terms(const Lathe *lathe, const Waypoint *chord) {
    return vec3_times(turn_left(vec3_sub(chord[1].at, chord[0].at)), lathe->sight);
}

// A flat band has one shade, and needs no more pieces than a label does.
static void draw_band(const Lathe *lathe, const Waypoint *chord) {
    Pen *pen = lathe->pen;
    const Ring low = parallel(lathe, chord[0].at), high = parallel(lathe, chord[1].at);
    const Vec3 terms = facing_terms(lathe, chord);
    const bool is_flat = chord[0].at.y == chord[1].at.y;
    const int count = is_flat ? SECTORS : (int)(360 / lathe->outline->facet);
    for (int i = 0; i < count; i++) {
        const real from = (real)360 * i / count, to = (real)360 * (i + 1) / count,
                   cosine = angle_direction((from + to) / 2).x;
        if (lathe->facing != 0 ? lathe->facing * (terms.x * cosine + terms.y) <= 0
                               : lathe->edge_on && cosine > 0)
            continue;
        if (is_flat) {
            pen_add_arc(pen, low, from, to);
            pen_add_arc(pen, high, to, from);
        } else {
            for (int k = 0; k < 4; k++)
                pen_add(pen, ring_point(k < 2 ? low : high, k == 0 || k == 3 ? from : to));
        }
        pen_polygon(pen, STROKE_NONE, true);
    }
}

// The side of a frustum that the viewer sees changes at this angle each way from the viewer's.
typedef struct {
    real degrees;
    bool exists;  // or else it is the same all round, and the angle is 0 or 180
    bool falling; // whether the chord falls along the axis, which says which side is seen within that angle
} Horizon;

static Horizon horizon_of(const Lathe *lathe, const Waypoint *chord) {
    const Vec3 terms = facing_terms(lathe, chord);
    const real cosine = terms.y == 0 ? 0 : -terms.y / terms.x;
    return (Horizon){acos(larger(-1, smaller(cosine, 1))) / RADIANS_PER_DEGREE,
                     fabs(cosine) < 1 && !is_on_axis(chord), !signbit(terms.x)};
}

static void draw_arc(const Lathe *lathe, Vec3 point, real from, real to) {
    if (from != to && point.x > 0)
        pen_add_arc(lathe->pen, parallel(lathe, point), from, to);
    pen_line(lathe->pen, lathe->edge_on ? STROKE_WIRE : STROKE_SOLID);
}

// The part of a parallel where the frustums that meet at it show different sides.
static void add_fold(const Lathe *lathe, Vec3 point, Horizon before, Horizon after, real side) {
    if (before.falling != after.falling) {
        pen_line(lathe->pen, STROKE_SOLID);
        draw_arc(lathe, point, 0, side * smaller(before.degrees, after.degrees));
        draw_arc(lathe, point, side * larger(before.degrees, after.degrees), side * 180);
    } else if (before.degrees != after.degrees) {
        pen_add_arc(lathe->pen, parallel(lathe, point), side * before.degrees, side * after.degrees);
    }
}

// The half on one side of the axis. A corner has its whole ring already.
static void draw_silhouette(const Lathe *lathe, real side) {
    Pen *pen = lathe->pen;
    const Waypoint *first = lathe->outline->fine.items, *last = polyline_last(&lathe->outline->fine);
    for (const Waypoint *chord = first; chord < last; chord++) {
        const Horizon horizon = horizon_of(lathe, chord);
        for (int end = pen->draft.count > 0; horizon.exists && end < 2; end++)
            pen_add(pen, ring_point(parallel(lathe, chord[end].at), side * horizon.degrees));
        if (!horizon.exists || chord[1].corner)
            pen_line(pen, STROKE_SOLID);
        if (!chord[1].corner)
            add_fold(lathe, chord[1].at, horizon, horizon_of(lathe, chord + 1 < last ? chord + 1 : first),
                     side);
    }
    pen_line(pen, STROKE_SOLID);
}

// A surface that turns is drawn with a meridian, or it might seem to stand still.
static void draw_meridian(const Lathe *lathe) {
    const Vec3 out = vec3_any_across(lathe->outline->axis);
    ARRAY_EACH(const Waypoint, point, lathe->outline->fine) {
        pen_add(lathe->pen, vec3_madd(parallel(lathe, point->at).centre, out, point->at.x));
        if (point == polyline_last(&lathe->outline->fine) || is_on_axis(point))
            pen_line(lathe->pen, STROKE_WIRE);
    }
}

static void revolve(const Outline *outline, Pen *pen, Vec3 ball) {
    const Surface *surface = pen->surface;
    const Vec3 across = vec3_across(pen->near, outline->axis);
    const Vec3 sight = {vec3_length(across), vec3_dot(pen->near, outline->axis), 0};
    Lathe lathe = {pen, outline,
                   sight.x <= PICTURE_ERROR ? vec3_any_across(outline->axis) : vec3_unit(across), sight,
                   .edge_on = fabs(sight.y) <= PICTURE_ERROR};
    if (is_capsule(surface)) { // its inside is on the left of its profile
        const Vec3 top = surface->points[surface->point_count - 1], way = vec3_sub(top, outline->origin),
                   nearest = vec3_madd(outline->origin, way, chord_nearest(outline->origin, top, ball));
        lathe.facing = vec3_distance(ball, nearest) <= surface->numbers[ROUND_RADIUS] ? 1 : -1;
    }
    for (size_t i = 0; outline->facet > 0 && i + 1 < outline->rough.count; i++)
        draw_band(&lathe, &outline->rough.items[i]);
    if (turn_varies(surface))
        draw_meridian(&lathe);
    // The rims. Edge on, a whole ring would go over its own line again, and fill the gaps in a sensor's.
    for (size_t i = outline->is_closed; i < outline->fine.count; i++)
        if (outline->fine.items[i].corner)
            draw_arc(&lathe, outline->fine.items[i].at, 90, lathe.edge_on ? 270 : 450);
    draw_silhouette(&lathe, 1);
    draw_silhouette(&lathe, -1);
}

static void draw_profile(const Outline *outline, Pen *pen, Vec3 ball) {
    ARRAY_EACH(const Outline, subpath, outline->subpaths)
        draw_profile(subpath, pen, ball);
    if (outline->fine.count < 2)
        return;
    if (pen->surface->kind == SURFACE_SPHERE && outline->facet == 0) { // a disc will do, and takes few points
        const Vec3 u = vec3_scale(vec3_any_across(pen->near), pen->surface->numbers[ROUND_RADIUS]);
        pen_add_arc(pen, (Ring){outline->origin, u, vec3_cross(pen->near, u)}, 0, 360);
        pen_polygon(pen, STROKE_SOLID, true);
    } else if (!vec3_is_zero(outline->axis)) {
        revolve(outline, pen, ball);
    } else if (pen->surface->planar && pen->view->spatial) {
        extrude(outline, pen);
    } else {
        ARRAY_APPEND(pen->draft, outline->fine);
        if (outline->is_closed)
            pen_polygon(pen, STROKE_SOLID, true);
        else
            pen_line(pen, STROKE_SOLID);
    }
}

// A mesh is simplified by vertex clustering: the first vertex in each cell of a grid stands for them all. The
// grid begins finer than the picture, where it only joins the copies of one vertex, and grows coarser until
// few enough edges are left.

enum { AXIS_BITS = 16 };

// The length of a wire's `off_sum` when its two triangles meet at 30 degrees from flat: 2 sin 15.
#define MESH_CREASE 0.5176

#define COARSENING 1.25

// Along the longest side, once the finest grid has failed. More would not show.
#define COARSE_CELLS_MAX (0.5 / PICTURE_ERROR)

// Of a hash table. A cell's key is a hash of its place, and that of an edge or a triangle is the sum of the
// keys of its cells.
typedef struct {
    uint64_t key; // 0 if the slot is free
    size_t index; // of the cell's vertex, the edge's wire, or the triangle's first vertex
} Slot;

typedef struct {
    Outline *outline;
    ARRAY(Vec3) vertices; // three for each triangle that reaches into the range
    Aabb box;             // round those
    real cells_per_length;
    ARRAY(Slot) table; // its count is that of the slots in use
} Sieve;

// The index that a key has. A new key gets this one.
static size_t index_of(Sieve *sieve, uint64_t key, size_t index) {
    Slot *slots = sieve->table.items;
    size_t place = (size_t)(key % sieve->table.capacity);
    while (slots[place].key != key && slots[place].key != 0)
        place = (place + 1) % sieve->table.capacity;
    if (slots[place].key == 0) {
        slots[place] = (Slot){key, index};
        sieve->table.count++;
    }
    return slots[place].index;
}

static uint64_t cell_key(const Sieve *sieve, Vec3 vertex) {
    const Vec3 cell = vec3_scale(vec3_sub(vertex, sieve->box.min), sieve->cells_per_length);
    return random_next(
        &(Random){((uint64_t)cell.x << AXIS_BITS | (uint64_t)cell.y) << AXIS_BITS | (uint64_t)cell.z});
}

// Of a triangle with this third corner. One that has collapsed leaves only the wire.
static void add_edge(Sieve *sieve, uint64_t key, Vec3 from, Vec3 to, Vec3 third) {
    Outline *outline = sieve->outline;
    const size_t index = index_of(sieve, key, outline->wires.count);
    if (index == outline->wires.count)
        ARRAY_PUSH(outline->wires, ((Wire){from, .to = to}));
    if (vec3_equal(third, from) || vec3_equal(third, to))
        return;
    Wire *wire = &outline->wires.items[index];
    const Vec3 off = vec3_unit_or_zero(vec3_across(vec3_sub(third, from), vec3_unit(vec3_sub(to, from))));
    wire->off_sum = vec3_add(wire->off_sum, off);
    if (wire->triangles < 2)
        wire->off[wire->triangles] = off;
    wire->triangles++;
}

// From this vertex on. A triangle that the outline has already is left out.
static void add_triangle(Sieve *sieve, size_t first) {
    uint64_t keys[3];
    Vec3 corners[3];
    for (size_t k = 0; k < 3; k++) {
        keys[k] = cell_key(sieve, sieve->vertices.items[first + k]);
        corners[k] = sieve->vertices.items[index_of(sieve, keys[k], first + k)];
    }
    const bool has_area = keys[0] != keys[1] && keys[1] != keys[2] && keys[2] != keys[0];
    if (has_area && index_of(sieve, keys[0] + keys[1] + keys[2], first) != first)
        return;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        if (has_area)
            ARRAY_PUSH(sieve->outline->corners, corners[k]);
        if (keys[k] != keys[next])
            add_edge(sieve, keys[k] + keys[next], corners[k], corners[next], corners[(k + 2) % 3]);
    }
}

// False if there are too many edges, or the table is half full.
static bool add_triangles(Sieve *sieve, size_t most) {
    memset(sieve->table.items, 0, sieve->table.capacity * sizeof(Slot));
    sieve->table.count = sieve->outline->wires.count = sieve->outline->corners.count = 0;
    for (size_t i = 0; i < sieve->vertices.count; i += 3) {
        add_triangle(sieve, i);
        if (sieve->outline->wires.count > most || 2 * sieve->table.count > sieve->table.capacity)
            return false;
    }
    return true;
}

static void simplify_mesh(Outline *outline, Aabb range, size_t most) {
    Sieve sieve = {outline, .box = AABB_EMPTY};
    Primitive triangle;
    for (size_t i = 0; i < surface_primitive_count(outline->surface); i++)
        if (surface_primitive(outline->surface, i, &triangle) &&
            aabb_overlaps(primitive_aabb(&triangle), range))
            for (int k = 0; k < 3; k++) {
                ARRAY_PUSH(sieve.vertices, triangle.flat.corner[k]);
                sieve.box = aabb_including(sieve.box, triangle.flat.corner[k]);
            }
    // There are seldom more cells or triangles than edges, and the last triangle may bring three of each.
    const size_t edges = sieve.vertices.count < most ? sieve.vertices.count : most;
    ARRAY_RESERVE(sieve.table, 2 * (3 * (edges + 3)));
    sieve.cells_per_length = ((1 << AXIS_BITS) - 1) / larger(aabb_extent(sieve.box), 1 / RANGE_MAX);
    for (; !add_triangles(&sieve, most); outline->is_coarse = true)
        sieve.cells_per_length =
            smaller(sieve.cells_per_length / COARSENING, COARSE_CELLS_MAX / aabb_extent(sieve.box));
    free(sieve.vertices.items);
    free(sieve.table.items);
}

// True unless its triangles lie on opposite sides of it, when it is seen from the direction `near`.
static bool is_on_silhouette(const Wire *wire, Vec3 near) {
    const Vec3 across = vec3_cross(near, vec3_unit(vec3_sub(wire->to, wire->from)));
    const real first = vec3_dot(across, wire->off[0]), second = vec3_dot(across, wire->off[1]);
    return smaller(first, second) >= -PICTURE_ERROR || larger(first, second) <= PICTURE_ERROR;
}

// The shading shows the shape of a fine mesh, so its lines are its border, its creases and its silhouette. A
// sensor has no shading. Merged vertices make creases and folds that the mesh does not have.
static void draw_mesh(Pen *pen, const Outline *mesh) {
    for (size_t i = 0; i < mesh->corners.count; i++) {
        pen_add(pen, mesh->corners.items[i]);
        if (i % 3 == 2)
            pen_polygon(pen, STROKE_NONE, true);
    }
    const bool every_edge = mesh->corners.count / 3 <= SIMPLE_MESH || pen->surface->sensor;
    ARRAY_EACH(const Wire, wire, mesh->wires) {
        const real bend = vec3_length(wire->off_sum);
        if (wire->triangles > 0 && wire->triangles % 2 == 0 && bend <= PICTURE_ERROR) // within a flat face
            continue;
        if (!mesh->is_coarse &&
            (wire->triangles < 2 || bend > MESH_CREASE || is_on_silhouette(wire, pen->near)))
            pen_segment(pen, wire->from, wire->to, STROKE_SOLID);
        else if (wire->triangles < 2 || every_edge)
            pen_segment(pen, wire->from, wire->to, STROKE_WIRE);
    }
}

// Boxes and planes.

static bool is_solid_box(const Surface *surface) {
    return surface->kind == SURFACE_BOX && !surface->planar && !surface->revolved;
}

// The far sides are shaded if the box holds the ball, and else the near ones.
static void draw_box(Pen *pen, Vec3 min, Vec3 max, bool holds_ball) {
    for (int side = 0; side < 6; side++) {
        const int axis = (side + 2) % 3, u = (axis + 1) % 3;
        const real level = vec3_get(side < 3 ? min : max, axis);
        const Vec3 low = vec3_with(min, axis, level), high = vec3_with(max, axis, level);
        pen_add(pen, low);
        pen_add(pen, vec3_with(low, u, vec3_get(max, u)));
        pen_add(pen, high);
        pen_add(pen, vec3_with(high, u, vec3_get(min, u)));
        const bool is_far = (vec3_get(pen->near, axis) > 0) == (side < 3);
        pen_polygon(pen, STROKE_SOLID, is_far == holds_ball);
    }
}

// The part that is within a box, all in the world's frame. In 2D that is the edge of its cut at the front. In
// 3D it has no edges of its own, so they are faint unless they are all that shows of it.
static void draw_plane(Pen *pen, Vec3 origin, Vec3 normal, Aabb within, Vec3 ball) {
    pen_place(pen, (Pose){0});
    const Vec3 centre = aabb_centre(within),
               foot = vec3_madd(centre, normal, vec3_dot(normal, vec3_sub(origin, centre)));
    Vec3 out = vec3_scale(vec3_any_across(normal), 2 * aabb_extent(within));
    for (int k = 0; k < 4; k++, out = vec3_cross(normal, out))
        pen_add(pen, vec3_add(foot, out));
    pen_add(pen, pen->draft.items->at);
    // A plane that lies in a side of the box must not be lost to rounding.
    const Vec3 margin =
        vec3_zeros(normal) == 2 ? vec3_times(vec3_abs(normal), view_error(pen->view)) : VEC3_ZERO;
    const Polyline cut = polygon_clipped(&pen->draft, box_padded(within, margin));
    pen->draft.count = 0;
    for (size_t i = 1; i < cut.count; i++)
        if (pen->view->spatial || cut.items[i].at.z > centre.z)
            pen_add(pen, vec3_times(cut.items[i].at, (Vec3){1, 1, pen->view->spatial}));
    free(cut.items);
    const real facing = vec3_dot(normal, pen->view->near);
    if (pen->view->spatial)
        pen_polygon(pen, fabs(facing) > PICTURE_ERROR ? STROKE_WIRE : STROKE_SOLID,
                    facing * vec3_dot(normal, vec3_sub(ball, origin)) >= 0);
    else
        pen_line(pen, STROKE_SOLID);
}

// Any surface.

// The ball is in the surface's own frame.
static void draw_copy(const Outline *outline, Pen *pen, Pose pose, Vec3 ball) {
    const Surface *surface = pen->surface = outline->surface;
    const Vec3 *points = surface->points;
    const bool holds_ball = surface->kind == SURFACE_BOX && !surface->revolved &&
                            aabb_contains((Aabb){points[0], points[1]}, ball);
    pen->is_backdrop = holds_ball || surface->kind == SURFACE_PLANE;
    pen_place(pen, pose);
    Primitive plane;
    if (surface->kind == SURFACE_PLANE && surface_primitive(surface, 0, &plane))
        draw_plane(pen, pose_point(&pose, plane.flat.corner[0]), pose_direction(&pose, plane.flat.normal),
                   pen->box, pose_point(&pose, ball));
    else if (surface->kind == SURFACE_MESH)
        draw_mesh(pen, outline);
    else if (is_solid_box(surface))
        draw_box(pen, points[0], points[1], holds_ball);
    else
        draw_profile(outline, pen, ball);
    // A circle that turns has a spoke, or it would seem to stand still.
    if (surface->kind == SURFACE_CIRCLE && surface->planar && turn_varies(surface)) {
        const Vec3 hub = vec3_with(points[0], 2, pen->view->spatial ? pen->own_box.max.z : 0);
        pen_segment(pen, hub, vec3_madd(hub, vec3_axis(0), surface->numbers[ROUND_RADIUS]), STROKE_WIRE);
    }
}

Outline outline_of(const Surface *surface, const View *view, Aabb range, size_t detail) {
    Outline outline = {.surface = surface};
    if (surface->kind == SURFACE_MESH)
        simplify_mesh(&outline, range, detail);
    else if (surface->kind == SURFACE_PATH)
        find_subpaths(&outline, view, range, detail);
    else if (surface->kind != SURFACE_PLANE && !is_solid_box(surface))
        find_profile(&outline, surface->curve, view, range, detail);
    return outline;
}

void outline_free(Outline *outline) {
    ARRAY_EACH(Outline, subpath, outline->subpaths)
        outline_free(subpath);
    free(outline->subpaths.items);
    free(outline->fine.items);
    free(outline->rough.items);
    free(outline->wires.items);
    free(outline->corners.items);
}

// The same faces are shaded in every pose: those that face the ball at the start.
bool outline_draw(const Outline *outline, Pen *pen, Pose pose, Tiling copies, size_t most) {
    Pose start = surface_pose(outline->surface, 0);
    if (runs_along_z(outline->surface))
        pose.shift.z = start.shift.z = 0;
    if (tiling_count(&copies) > (real)most)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(&copies) && pen->group->cost <= most; copy++) {
        const Vec3 offset = tiling_shift(&copies, (real)copy);
        Pose placed = pose;
        placed.shift = vec3_add(pose.shift, offset);
        draw_copy(outline, pen, placed, pose_point_back(&start, vec3_sub(pen->ball, offset)));
    }
    return pen->group->cost <= most;
}

void outline_draw_sides(Pen *pen, Aabb bounds) {
    pen->surface = NULL;
    for (int side = 0; side < (pen->view->spatial ? 6 : 4) && aabb_overlaps(bounds, pen->box); side++) {
        const Vec3 normal = vec3_axis(side / 2);
        const real level = vec3_get(side % 2 ? bounds.max : bounds.min, side / 2);
        if (isfinite(level))
            draw_plane(pen, vec3_scale(normal, level), normal, aabb_intersection(bounds, pen->box),
                       VEC3_ZERO);
    }
}
