// Curves and surfaces of revolution in pictures.
#include "picture/drawn.h"

TestSuite(drawn_curves, .fini = forget);

static Vec3 on_page(Vec3 point) {
    return vec3_across(point, view->near);
}

// On the page, from a point to the nearest line of this kind.
static double distance_to_lines(Vec3 point, Stroke stroke) {
    double least = INFINITY;
    EACH_POINT(to, *FIXED) {
        if (figure->stroke != stroke || to == figure->line.items || to->after_gap)
            continue;
        const Vec3 way = on_page(vec3_sub(to->at, to[-1].at)), off = on_page(vec3_sub(point, to[-1].at));
        const double share = fmin(fmax(vec3_dot(off, way) / vec3_dot(way, way), 0), 1);
        least = fmin(least, vec3_length(vec3_madd(off, way, -share)));
    }
    return least;
}

// The greatest value at the ends and the middles of the lines of this kind, of which there must be some.
static double worst_on_lines(Stroke stroke, double (*miss)(Vec3)) {
    double worst = -1;
    EACH_POINT(to, *FIXED) {
        const Waypoint *from = to == figure->line.items || to->after_gap ? to : to - 1;
        if (figure->stroke == stroke)
            worst = fmax(worst,
                         fmax(fabs(miss(to->at)), fabs(miss(vec3_scale(vec3_add(from->at, to->at), 0.5)))));
    }
    cr_assert_geq(worst, 0);
    return worst;
}

// On the page, of all the faces.
static double shaded_area(void) {
    double total = 0;
    ARRAY_EACH(const Figure, face, FIXED->figures) {
        Vec3 twice = VEC3_ZERO;
        for (size_t i = 1; face->is_face && i < face->line.count; i++)
            twice = vec3_add(twice, vec3_cross(face->line.items[i - 1].at, face->line.items[i].at));
        total += fabs(vec3_dot(twice, view->near)) / 2;
    }
    return total;
}

// To first order, the distance from the ellipse with half-axes 2 and 1.
static double off_ellipse(Vec3 p) {
    return (p.x * p.x / 4 + p.y * p.y - 1) / hypot(p.x / 2, 2 * p.y);
}

Test(drawn_curves, an_ellipse_is_one_filled_line_within_the_error) {
    const double error = draw("ellipse 0,0 2 1\npos 0,0\ntime 0");
    cr_assert(!view->spatial && FIXED->figures.count == 1 && points_in(FIXED) < 300);
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_ellipse), error);
    NEAR(shaded_area(), 2 * M_PI, 10 * error); // its perimeter is 9.7
}

Test(drawn_curves, an_open_one_keeps_its_ends_its_corner_and_its_inflections) {
    const double error = draw("curve s,abs(s)+sin(3*s) -2 3\npos 0,2\ntime 0");
    cr_assert_eq(shaded_area(), 0);
    for (int i = -200; i <= 300; i++) {
        const double s = i / 100.0;
        cr_assert_leq(distance_to_lines((Vec3){s, fabs(s) + sin(3 * s), 0}, STROKE_SOLID),
                      i == -200 || i == 0 || i == 300 ? 1e-12 : error, "%g", s);
    }
}

Test(drawn_curves, a_small_window_has_its_own_error_and_few_points) {
    const double error = draw("ellipse 0,0 2 1\npos 0,0\ntime 0\nwindow 1.19,0.79 1.21,0.81");
    cr_assert(error < 1e-5 && points_in(FIXED) < 40);
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_ellipse), error);
    cr_assert_leq(distance_to_lines((Vec3){1.2, 0.8, 0}, STROKE_SOLID), error);
}

Test(drawn_curves, one_of_very_many_pieces_is_bounded_and_exact_in_a_window) {
    draw("curve s,1000*sin(s) 0 5000 revolve\npos 0,2000\ntime 0");
    cr_assert(trial.geometry.surfaces->curve->pieces.count > 20000 && strstr(notes, "fewer lines"));
    cr_assert(points_in(FIXED) > 100 && points_in(FIXED) <= 80000);
    const double error = draw("curve s,sin(s) 0 5000\npos 0,2\ntime 0\nwindow 4000,-2 4010,2");
    cr_assert(!strstr(notes, "fewer lines") && points_in(FIXED) < 200);
    for (int i = 0; i <= 100; i++)
        cr_assert_leq(distance_to_lines((Vec3){4000 + i / 10.0, sin(4000 + i / 10.0), 0}, STROKE_SOLID),
                      error);
}

// The sheet turns away from the viewer where its tangent is along the line of sight.
Test(drawn_curves, in_3d_one_runs_along_z_with_a_line_at_each_side) {
    const double error = draw("ellipse 0,0 2 1\npos 0,0\ntime 0\nview 40,30");
    const Vec3 near = view->near;
    const double angle = atan2(-near.x / 2, near.y), middle = aabb_centre(view->box).z;
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_ellipse), error);
    for (int side = -1; side <= 1; side += 2)
        cr_assert_leq(
            distance_to_lines((Vec3){2 * side * cos(angle), side * sin(angle), middle}, STROKE_SOLID), error);
    const double width = 2 * hypot(2 * near.y, near.x);
    NEAR(shaded_area(), 2 * width * view_sides(view).z, 0.02);
}

#define HOOP "circle 1,0 0.25 revolve\npos 0,0\ntime 0\n"

static double off_the_two_circles(Vec3 p) {
    return fabs(hypot(p.x, p.z) - 1) - 0.25;
}

static double off_the_profile(Vec3 p) {
    return hypot(fabs(p.x) - 1, p.y) - 0.25;
}

Test(drawn_curves, a_hoop_is_two_circles_from_above_and_its_mirrored_profile_from_the_front) {
    const double error = draw(HOOP "view top");
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_the_two_circles), 2 * error);
    for (int i = 0; i < 100; i++) {
        const double radius = i % 2 ? 0.75 : 1.25;
        cr_assert_leq(distance_to_lines((Vec3){radius * cos(i), 0, radius * sin(i)}, STROKE_SOLID),
                      2 * error);
    }
    draw(HOOP "view front");
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_the_profile), error);
    for (int i = 0; i < 100; i++)
        cr_assert_leq(distance_to_lines((Vec3){(i % 2 ? 1 : -1) + cos(i) / 4, sin(i) / 4, 0}, STROKE_SOLID),
                      error);
}

// A hoop is swept by a ball, so its silhouette is parallel to the image of its middle circle.
Test(drawn_curves, the_silhouette_of_a_hoop_is_right_from_any_height) {
    for (int elevation = -80; elevation < 90; elevation += 25) {
        char scene[128];
        snprintf(scene, sizeof scene, HOOP "view 20,%d", elevation);
        const double error = draw(scene);
        for (int i = 0; i < 200; i++) {
            const Vec3 centre = {cos(i), 0, sin(i)},
                       out = vec3_unit(vec3_cross((Vec3){-centre.z, 0, centre.x}, view->near));
            cr_assert_leq(distance_to_lines(vec3_madd(centre, out, i % 2 ? 0.25 : -0.25), STROKE_SOLID),
                          2 * error, "%d %d", elevation, i);
        }
    }
}

Test(drawn_curves, a_wide_green_is_shaded_but_for_its_small_hole) {
    const double error =
        draw("wall 0.05,-0.1 0.05,0 20,0 revolve\ntime 0\nview top\nwindow -0.1,-1,-0.1 0.1,1,0.1");
    const Vec3 sides = vec3_sub(view_range(view, 1).max, view_range(view, 1).min);
    NEAR(shaded_area(), sides.x * sides.z - M_PI * 0.05 * 0.05, 2 * M_PI * 0.05 * error);
}

static double off_the_drum(Vec3 p) {
    return hypot(p.x, p.z) - 1;
}

Test(drawn_curves, a_drum_has_no_line_on_its_axis_however_it_is_given) {
    const char *const scenes[] = {"box 0,0 1,2 revolve\ntime 0",
                                  "wall 0,0 0,2 1,2 1,0 closed revolve\ntime 0",
                                  "wall 1,2 0,2 0,0 1,0 1,0 closed revolve\ntime 0"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const double error = draw(scenes[i]);
        cr_assert(view->deep);
        cr_assert_leq(worst_on_lines(STROKE_SOLID, off_the_drum), error, "%s", scenes[i]);

        for (int y = 0; y <= 2; y += 2)
            cr_assert_leq(distance_to_lines((Vec3){0.6, y, 0.8}, STROKE_SOLID), error, "%s", scenes[i]);
    }
}

static double off_the_turned_cone(Vec3 p) {
    return hypot(p.y - 3, p.z) + p.x;
}

Test(drawn_curves, a_sensor_is_dashed_where_its_pose_puts_it) {
    const double error = draw("wall 0,0 1,1 revolve sensor name=cone turn=90 pivot=0,0 move=0,3\ntime 0");
    cr_assert_leq(worst_on_lines(STROKE_DASHED, off_the_turned_cone), error);
    cr_assert_leq(distance_to_lines((Vec3){-1, 3.6, 0.8}, STROKE_DASHED), error);
    cr_assert(shaded_area() == 0 && picture.display.labels.count == 1);
}

Test(drawn_curves, a_tilted_hoop_is_not_seen_edge_on) {
    for (int degrees = 0; degrees < 180; degrees += 7) {
        const Vec3 normal = {cos(degrees * M_PI / 180), 0, sin(degrees * M_PI / 180)};
        char scene[128];
        snprintf(scene, sizeof scene, "circle 1,0 0.01 revolve turn=90 axis=%g,0,%g\npos 0,0\ntime 0",
                 normal.z, -normal.x);
        draw(scene);
        cr_assert_gt(fabs(vec3_dot(view->near, normal)), 0.15, "%s", scene);
    }
}

Test(drawn_curves, every_copy_is_drawn_in_a_periodic_scene) {
    const double error =
        draw("ellipse 0,0 0.3 0.1\nperiodic 1,1\npos 0.5,0.5\ntime 0\nwindow -0.5,-0.5 3.5,1.5");
    NEAR(shaded_area(), 8 * M_PI * 0.3 * 0.1, 8 * 1.4 * error); // a perimeter is 1.34
    cr_assert_leq(distance_to_lines((Vec3){3.3, 1, 0}, STROKE_SOLID), error);
}

Test(drawn_curves, one_that_moves_has_room_and_ghosts) {
    const double error = draw("curve s,s^2 0 2 revolve move=3*t,0\npos 0,9\ntime 2");
    NEAR(box_of(GHOSTS).max.x, 8, error);
    cr_assert(view->deep && view->box.max.x > 8 && view->box.min.x < -2);
}

static double off_the_rod(Vec3 p) {
    return vec3_length(on_page(vec3_sub(p, (Vec3){0, fmin(fmax(p.y, 0), 3), 0}))) - 1;
}

static double off_the_disc(Vec3 p) {
    return vec3_length(on_page(p)) - 1;
}

// Only the half that faces the ball is shaded. Its facets lie a little within it.
Test(drawn_curves, a_sphere_and_a_rod_are_revolved_profiles) {
    double error = draw("rod 0,0,0 0,3,0 1\npos 2,0\ntime 0\nview front");
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_the_rod), 2 * error);
    NEAR(shaded_area(), 6 + M_PI, 0.01);
    error = draw("sphere 0,0,0 1\npos 0,0\ntime 0\nview top");
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_the_disc), 2 * error);
    NEAR(shaded_area(), M_PI, 0.01);
    cr_assert_leq(FIXED->figures.items->line.items->at.y, 0);
    error = draw("sphere 0,0,0 1\npos 2,0\ntime 0\nview 20,35");
    for (int i = 0; i < 100; i++)
        cr_assert_leq(
            distance_to_lines(vec3_madd(vec3_scale(view->right, cos(i)), view->down, sin(i)), STROKE_SOLID),
            2 * error);
}

Test(drawn_curves, a_small_sphere_is_one_shaded_disc) {
    const double error = draw("sphere 0,0,0 1\npos 200,0\ntime 0");
    cr_assert_eq(FIXED->figures.count, 1);
    NEAR(shaded_area(), M_PI, 2 * error);
}
