// Farthest-point sampling: each ghost is in the pose that is furthest from those before it. So the ends of a
// stroke come first, however brief or fast it is.
#include "picture/motion/ghosts.h"

#include "picture/surfaces/placement.h"

#include <stdlib.h>

// With the start. In 3D each has more lines, and they soon make a tangle.
enum { GHOSTS_MAX = 8, DEEP_GHOSTS_MAX = 5 };

// As shares of the view: the least gap between ghosts, and that for the two ends of a stroke, a pixel.
#define GAP_MIN 0.04
#define END_GAP_MIN 0.0015

enum { STROKE_ENDS = 2 };

// A plane may slide within itself unseen.
static real gap_between(const ModelSheet *sheet, const Pose *a, const Pose *b) {
    const Tour *tour = sheet->tour;
    real gap = hull_gap(&tour->hull, a, b);
    Vec3 normal;
    for (int bits = 0; tour->surface->kind == SURFACE_PLANE && bits < BOX_CORNERS; bits++) {
        const Vec3 corner = box_corner(sheet->view->box, bits);
        gap =
            larger(gap, fabs(tour_height(tour, a, corner, &normal) - tour_height(tour, b, corner, &normal)));
    }
    return gap;
}

static bool is_in_view(const ModelSheet *sheet, const Pose *pose) {
    const Aabb view = sheet->view->box;
    if (sheet->tour->surface->kind != SURFACE_PLANE) {
        const Aabb box = hull_box(&sheet->tour->hull, pose);
        return !vec3_is_zero(sheet->period) ||
               aabb_overlaps(sheet->tour->surface->planar ? aabb_along_z(box) : box, view);
    }
    Vec3 normal;
    const real height = tour_height(sheet->tour, pose, aabb_centre(view), &normal);
    return fabs(height) <= vec3_dot_terms(normal, view_sides(sheet->view)) / 2;
}

// Brings each sample's gap from the ghosts up to date with this one, which then becomes the furthest of them.
// Returns its gap.
static real take_furthest(const ModelSheet *sheet, real *gaps, Pose *ghost) {
    const Pose latest = *ghost;
    real widest = 0;
    for (size_t i = 0; i < sheet->tour->samples; i++) {
        Pose pose;
        const bool counts = gaps[i] > 0 && tour_sample(sheet->tour, i, &pose) && is_in_view(sheet, &pose);
        gaps[i] = counts ? smaller(gaps[i], gap_between(sheet, &latest, &pose)) : 0;
        if (counts && gaps[i] > widest)
            widest = gaps[i], *ghost = pose;
    }
    return widest;
}

// Returns how many there are. The first is the start.
static int choose_poses(ModelSheet *sheet, Pose *poses) {
    real *gaps = memory_resize(NULL, sheet->tour->samples, sizeof *gaps);
    for (size_t i = 0; i < sheet->tour->samples; i++)
        gaps[i] = INFINITY;
    Pose pose = poses[0] = surface_pose(sheet->tour->surface, 0);
    int count = 1;
    while (count < (sheet->view->deep ? DEEP_GHOSTS_MAX : GHOSTS_MAX) &&
           take_furthest(sheet, gaps, &pose) >
               (count <= STROKE_ENDS ? END_GAP_MIN : GAP_MIN) * view_extent(sheet->view))
        poses[count++] = pose;
    free(gaps);
    return count;
}

static bool add_ghost(Outline *ghosts, ModelSheet *sheet, Pose pose, size_t most) {
    const size_t points = ghosts->points.count, figures = ghosts->figures.count;
    const Tiling copies = model_sheet_copies(sheet, (Aabb){pose.shift, pose.shift});
    if (model_sheet_draw_all(sheet, ghosts, pose, &copies, AABB_EMPTY, most))
        return true;
    ghosts->points.count = points, ghosts->figures.count = figures;
    return false;
}

// That of the start comes last, for it only shows once the surface has left.
void ghosts_add(Outline *ghosts, ModelSheet *sheet, size_t allowance) {
    Pose poses[GHOSTS_MAX];
    const int count = choose_poses(sheet, poses);
    if (count == 1)
        return;
    const size_t most = drawing_cost(ghosts) + allowance;
    model_sheet_simplify(sheet);
    sheet->sketch.pen.lines_only = true;
    for (int i = 1; i <= count && add_ghost(ghosts, sheet, poses[i % count], most);)
        i++;
    sheet->sketch.pen.lines_only = false;
}
