// Each flat piece of the scene votes, by its area, against the viewpoints from which it is edge on.
#include "picture/viewpoint.h"

#include "collide/decompose.h"

// A piece that is shown at less than this share of its area counts as edge on, the more so the less.
#define FORESHORTENED 0.3

// A viewpoint must halve the votes against the best before it, with this area to spare in a view of size 1.
#define WORTH_A_TURN 0.01

// A path is what the picture is for, though it sweeps little area.
#define PATH_WEIGHT 4

enum { VOTES_MAX = 1000 }; // of the surfaces, and of one surface's pieces

// Azimuth and elevation, the best first.
static const real viewpoints[][2] = {{28, 24}, {-28, 24}, {40, 30}, {-40, 30}, {58, 24}, {-58, 24},
                                     {18, 34}, {-18, 34}, {28, 45}, {-28, 45}, {62, 42}, {-62, 42}};

enum { VIEWPOINTS = sizeof viewpoints / sizeof *viewpoints };

typedef struct {
    real size; // of the view
    Vec3 near[VIEWPOINTS];
    real against[VIEWPOINTS];
} Ballot;

static void vote(Ballot *ballot, Vec3 normal, real area) {
    for (int i = 0; i < VIEWPOINTS; i++)
        ballot->against[i] += area * larger(0, 1 - fabs(vec3_dot(normal, ballot->near[i])) / FORESHORTENED);
}

static void vote_triangle(Ballot *ballot, Vec3 a, Vec3 b, Vec3 c, real weight) {
    const Vec3 twice =
        vec3_cross(vec3_divide(vec3_sub(b, a), ballot->size), vec3_divide(vec3_sub(c, a), ballot->size));
    vote(ballot, vec3_unit_or_zero(twice), weight * smaller(vec3_length(twice) / 2, 1));
}

// A 2D surface runs through the view.
static void vote_strip(Ballot *ballot, Vec3 from, Vec3 to, const Pose *pose, real weight) {
    vote_triangle(ballot, from, to, vec3_madd(from, pose_direction(pose, vec3_axis(2)), ballot->size),
                  weight);
}

// A revolved surface votes as the mean of the discs within its parallels, so that a hoop is seen to be round.
static void vote_curve(Ballot *ballot, const Primitive *primitive, const Pose *pose, real weight,
                       size_t pieces) {
    const Vec3 from = piece_end(primitive->curve.piece, 0), to = piece_end(primitive->curve.piece, 1);
    const real radius = larger(from.x, to.x) / ballot->size;
    if (primitive->curve.revolved)
        vote(ballot, primitive->curve.up, weight * smaller(PI * radius * radius, 1) / (real)pieces);
    else
        vote_strip(ballot, primitive_curve_point(primitive, from), primitive_curve_point(primitive, to), pose,
                   weight);
}

static void vote_surface(Ballot *ballot, const Surface *surfaces, uint32_t index, real weight) {
    const size_t count = surface_primitive_count(&surfaces[index]), stride = 1 + count / VOTES_MAX;
    const Pose start = surface_pose(&surfaces[index], 0);
    Primitive piece;
    for (size_t part = 0; part < count; part += stride) {
        if (!decompose_surface(surfaces, index, (uint32_t)part, &piece))
            continue;
        if (surface_has_own_frame(&surfaces[index]))
            primitive_place(&piece, start);
        const Vec3 *corner = piece.flat.corner;
        if (piece.kind == PRIMITIVE_PLANE)
            vote(ballot, piece.flat.normal, weight);
        else if (piece.kind == PRIMITIVE_TRIANGLE)
            vote_triangle(ballot, corner[0], corner[1], corner[2], weight * (real)stride);
        else if (piece.kind == PRIMITIVE_LINE_SEGMENT)
            vote_strip(ballot, corner[0], corner[1], &start, weight * (real)stride);
        else if (piece.kind == PRIMITIVE_CURVE)
            vote_curve(ballot, &piece, &start, weight * (real)stride, count);
    }
}

void viewpoint_choose(View *view, const Geometry *geometry, const Track *tracks, size_t count) {
    Ballot ballot = {.size = aabb_extent(view->box)};
    for (int i = 0; i < VIEWPOINTS; i++) {
        view_turn(view, viewpoints[i][0], viewpoints[i][1]);
        ballot.near[i] = view->near;
    }
    const size_t stride = 1 + geometry->surface_count / VOTES_MAX;
    for (size_t i = 0; i < geometry->surface_count; i += stride)
        vote_surface(&ballot, geometry->surfaces, (uint32_t)i, (real)stride);
    for (const Track *track = tracks; track < tracks + count; track++)
        for (size_t i = 2; i < track->line.count; i++)
            vote_triangle(&ballot, track->line.items[0].at, track->line.items[i - 1].at,
                          track->line.items[i].at, PATH_WEIGHT / (real)count);
    int best = 0;
    for (int i = 1; i < VIEWPOINTS; i++)
        if (ballot.against[i] + WORTH_A_TURN < ballot.against[best] / 2)
            best = i;
    view_turn(view, viewpoints[best][0], viewpoints[best][1]);
}
