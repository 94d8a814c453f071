#include "picture/motion/room.h"

#include "picture/motion/tour.h"
#include "picture/surfaces/placement.h"

// A view makes room for a whole tour that stays within this many of its own sizes, as for a fixed plane.
// Any other surface runs out of it.
#define TOUR_REACH 2

// Copies have no end, and are drawn wherever the view is. Nor has a 2D surface along z.
static Aabb finite_part(Aabb box, const Surface *surface, Vec3 period) {
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(period, axis) > 0 || (axis == 2 && placement_runs_along_z(surface)))
            box = (Aabb){vec3_with(box.min, axis, INFINITY), vec3_with(box.max, axis, -INFINITY)};
    return box;
}

// Of a plane, that is its point nearest the content, unless it runs through that.
static Aabb box_in_pose(const Tour *tour, const Pose *pose, Aabb content) {
    if (tour->surface->kind != SURFACE_PLANE)
        return hull_box(&tour->hull, pose);
    Vec3 normal;
    const Vec3 centre = aabb_centre(content);
    const real height = tour_height(tour, pose, centre, &normal);
    const Vec3 foot = vec3_madd(centre, normal, -height);
    return fabs(height) > vec3_dot_terms(normal, vec3_sub(content.max, centre)) ? (Aabb){foot, foot}
                                                                                : AABB_EMPTY;
}

static bool is_near(Aabb box, Aabb content) {
    const Aabb limit = aabb_grown(content, TOUR_REACH * aabb_extent(content)), both = aabb_union(box, limit);
    return aabb_extent(content) == 0 || (vec3_equal(both.min, limit.min) && vec3_equal(both.max, limit.max));
}

// All of it, or else its start; empty if even that is far away.
static Aabb tour_box(const Tour *tour, Aabb content, Vec3 period) {
    Aabb all = AABB_EMPTY, start = AABB_EMPTY;
    Pose pose;
    for (size_t i = 0; i < tour->samples; i++) {
        if (tour_sample(tour, i, &pose))
            all = aabb_union(all, finite_part(box_in_pose(tour, &pose, content), tour->surface, period));
        start = i == 0 ? all : start;
    }
    return is_near(all, content) ? all : is_near(start, content) ? start : AABB_EMPTY;
}

static Aabb box_of_starts(const Geometry *geometry) {
    Aabb box = AABB_EMPTY;
    for (const Surface *surface = geometry->surfaces; surface < geometry->surfaces + geometry->surface_count;
         surface++)
        if (surface_has_own_frame(surface)) {
            const Hull hull = hull_of(surface);
            const Pose start = surface_pose(surface, 0);
            box = aabb_union(box, finite_part(hull_box(&hull, &start), surface, geometry->period));
        }
    return box;
}

void room_for_movers(Aabb *box, const Geometry *geometry, real duration) {
    *box = aabb_union(*box, box_of_starts(geometry));
    const Aabb content = aabb_union(*box, view_surfaces_box(geometry));
    const real extent = aabb_extent(content) > 0 ? aabb_extent(content) : 1;
    const Stage stage = stage_of(geometry, aabb_grown(content, TOUR_REACH * extent), TOUR_ERROR * extent);
    for (size_t i = 0, count = 0; count < stage.movers; i++) {
        if (!surface_moves(&geometry->surfaces[i]))
            continue;
        Tour tour;
        tour_build(&tour, &stage, &geometry->surfaces[i], duration);
        *box = aabb_union(*box, tour_box(&tour, content, geometry->period));
        tour_free(&tour);
        count++;
    }
}
