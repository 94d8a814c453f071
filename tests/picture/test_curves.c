// Curves and surfaces of revolution in pictures.
#include "harness/check.h"
#include "picture/motion/tour.h"
#include "picture/picture.h"
#include "support/trial.h"

static Trial trial;
static Picture picture;

static void forget(void) {
    if (!picture.geometry)
        return;
    picture_free(&picture);
    trial_close(&trial);
}

TestSuite(drawn_curves, .fini = forget);

// Returns how far a line may stray.
static double draw(const char *scene) {
    forget();
    cr_assert(trial_open(&trial, scene), "%s", trial.problem.text);
    picture = picture_of(&trial.geometry, &trial.request.shot, NULL);
    picture.framing = trial.request.framing;
    cr_assert(picture_add(&picture, picture.shot, (ShotTag){.number = 1}, &(Caption){0}, &trial.problem));
    FILE *notes = tmpfile();
    cr_assert(notes && picture_finish(&picture, notes, &trial.problem));
    fclose(notes);
    return view_error(&picture.view).x;
}

static const Figure *figures_end(void) {
    return picture.outline.figures.items + picture.outline.figures.count;
}

static const Vec3 *points_of(const Figure *figure) {
    return picture.outline.points.items + figure->first;
}

static Vec3 on_page(Vec3 point) {
    return vec3_across(point, picture.view.near);
}

// On the page, from a point to the nearest line of this kind.
static double distance_to_lines(Vec3 point, Stroke stroke) {
    double least = INFINITY;
    for (const Figure *figure = picture.outline.figures.items; figure < figures_end(); figure++) {
        for (size_t i = 1; figure->stroke == stroke && i < figure->count; i++) {
            const Vec3 way = on_page(vec3_sub(points_of(figure)[i], points_of(figure)[i - 1])),
                       off = on_page(vec3_sub(point, points_of(figure)[i - 1]));
            const double share = fmin(fmax(vec3_dot(off, way) / vec3_dot(way, way), 0), 1);
            least = fmin(least, vec3_length(vec3_madd(off, way, -share)));
        }
    }
    return least;
}

// The greatest value at the ends and the middles of the lines of this kind, of which there must be some.
static double worst_on_lines(Stroke stroke, double (*miss)(Vec3)) {
    double worst = -1;
    for (const Figure *figure = picture.outline.figures.items; figure < figures_end(); figure++) {
        for (size_t i = 0; figure->stroke == stroke && i + 1 < 2 * figure->count; i++)
            worst =
                fmax(worst, fabs(miss(vec3_scale(
                                vec3_add(points_of(figure)[i / 2], points_of(figure)[(i + 1) / 2]), 0.5))));
    }
    cr_assert_geq(worst, 0);
    return worst;
}

// On the page, of all the faces.
static double shaded_area(void) {
    double total = 0;
    for (const Figure *face = picture.outline.figures.items; face < figures_end(); face++) {
        Vec3 twice = VEC3_ZERO;
        for (size_t i = 1; face->filled && i < face->count; i++)
            twice = vec3_add(twice, vec3_cross(points_of(face)[i - 1], points_of(face)[i]));
        total += fabs(vec3_dot(twice, picture.view.near)) / 2;
    }
    return total;
}

// To first order, the distance from the ellipse with half-axes 2 and 1.
static double off_ellipse(Vec3 p) {
    return (p.x * p.x / 4 + p.y * p.y - 1) / hypot(p.x / 2, 2 * p.y);
}

Test(drawn_curves, an_ellipse_is_one_filled_line_within_the_error) {
    const double error = draw("ellipse 0,0 2 1\npos 0,0\ntime 0");
    cr_assert(!picture.view.spatial && picture.outline.figures.count == 1 &&
              picture.outline.points.count < 300);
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
    cr_assert(error < 1e-5 && picture.outline.points.count < 40);
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_ellipse), error);
    cr_assert_leq(distance_to_lines((Vec3){1.2, 0.8, 0}, STROKE_SOLID), error);
}

Test(drawn_curves, one_of_very_many_pieces_is_bounded_and_exact_in_a_window) {
    draw("curve s,1000*sin(s) 0 5000 revolve\npos 0,2000\ntime 0");
    cr_assert(trial.geometry.surfaces->curve->pieces.count > 20000 && picture.outline.coarsened == 1);
    cr_assert(picture.outline.points.count > 100 && picture.outline.points.count <= 80000);
    const double error = draw("curve s,sin(s) 0 5000\npos 0,2\ntime 0\nwindow 4000,-2 4010,2");
    cr_assert(picture.outline.coarsened == 0 && picture.outline.points.count < 200);
    for (int i = 0; i <= 100; i++)
        cr_assert_leq(distance_to_lines((Vec3){4000 + i / 10.0, sin(4000 + i / 10.0), 0}, STROKE_SOLID),
                      error);
}

// The sheet turns away from the viewer where its tangent is along the line of sight.
Test(drawn_curves, in_3d_one_runs_along_z_with_a_line_at_each_side) {
    const double error = draw("ellipse 0,0 2 1\npos 0,0\ntime 0\nview 40,30");
    const Vec3 near = picture.view.near;
    const double angle = atan2(-near.x / 2, near.y), middle = aabb_centre(picture.view.box).z;
    cr_assert_leq(worst_on_lines(STROKE_SOLID, off_ellipse), error);
    for (int side = -1; side <= 1; side += 2)
        cr_assert_leq(
            distance_to_lines((Vec3){2 * side * cos(angle), side * sin(angle), middle}, STROKE_SOLID), error);
    const double width = 2 * hypot(2 * near.y, near.x);
    NEAR(shaded_area(), 2 * width * view_sides(&picture.view).z, 0.02);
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
                       out = vec3_unit(vec3_cross((Vec3){-centre.z, 0, centre.x}, picture.view.near));
            cr_assert_leq(distance_to_lines(vec3_madd(centre, out, i % 2 ? 0.25 : -0.25), STROKE_SOLID),
                          2 * error, "%d %d", elevation, i);
        }
    }
}

Test(drawn_curves, a_wide_green_is_shaded_but_for_its_small_hole) {
    const double error =
        draw("wall 0.05,-0.1 0.05,0 20,0 revolve\ntime 0\nview top\nwindow -0.1,-1,-0.1 0.1,1,0.1");
    const Vec3 sides = vec3_sub(view_range(&picture.view, 1).max, view_range(&picture.view, 1).min);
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
        cr_assert(picture.view.deep);
        cr_assert_leq(worst_on_lines(STROKE_SOLID, off_the_drum), error, "%s", scenes[i]);
        cr_assert_leq(worst_on_lines(STROKE_WIRE, off_the_drum), error, "%s", scenes[i]);
        for (int y = 0; y <= 2; y += 2)
            cr_assert_leq(distance_to_lines((Vec3){0.6, y, 0.8}, STROKE_SOLID), error, "%s", scenes[i]);
    }
}

static double off_the_turned_cone(Vec3 p) {
    return hypot(p.y - 3, p.z) + p.x;
}

Test(drawn_curves, a_sensor_is_dashed_where_its_pose_puts_it) {
    const double error = draw("wall 0,0 1,1 revolve sensor name=cone turn=90 pivot=0,0 move=0,3\ntime 0");
    cr_assert_leq(worst_on_lines(STROKE_SENSOR, off_the_turned_cone), error);
    cr_assert_leq(distance_to_lines((Vec3){-1, 3.6, 0.8}, STROKE_SENSOR), error);
    cr_assert(shaded_area() == 0 && picture.labels.count == 1);
}

Test(drawn_curves, a_tilted_hoop_is_not_seen_edge_on) {
    for (int degrees = 0; degrees < 180; degrees += 7) {
        const Vec3 normal = {cos(degrees * M_PI / 180), 0, sin(degrees * M_PI / 180)};
        char scene[128];
        snprintf(scene, sizeof scene, "circle 1,0 0.01 revolve turn=90 axis=%g,0,%g\npos 0,0\ntime 0",
                 normal.z, -normal.x);
        draw(scene);
        cr_assert_gt(fabs(vec3_dot(picture.view.near, normal)), 0.15, "%s", scene);
    }
}

Test(drawn_curves, every_copy_is_drawn_in_a_periodic_scene) {
    const double error =
        draw("ellipse 0,0 0.3 0.1\nperiodic 1,1\npos 0.5,0.5\ntime 0\nwindow -0.5,-0.5 3.5,1.5");
    NEAR(shaded_area(), 8 * M_PI * 0.3 * 0.1, 8 * 1.4 * error); // a perimeter is 1.34
    cr_assert_leq(distance_to_lines((Vec3){3.3, 1, 0}, STROKE_SOLID), error);
}

Test(drawn_curves, one_that_moves_has_a_hull_and_ghosts) {
    draw("curve s,s^2 0 2 revolve move=3*t,0\npos 0,9\ntime 2");
    const Hull hull = hull_of(trial.geometry.surfaces);
    const Aabb box = hull_box(&hull, &(Pose){0});
    NEAR_VECTOR(box.min, -2, 0, -2, 1e-12);
    NEAR_VECTOR(box.max, 2, 4, 2, 1e-12);
    double furthest = 0;
    for (size_t i = 0; i < picture.animation.ghosts.points.count; i++)
        furthest = fmax(furthest, picture.animation.ghosts.points.items[i].x);
    NEAR(furthest, 8, view_error(&picture.view).x);
    cr_assert(picture.view.deep && picture.view.box.max.x > 8);
}
