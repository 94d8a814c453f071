#include "picture/motion/model_sheet.h"

#include "picture/surfaces/placement.h"

enum {
    FIGURE_COST = 8,                     // its markup is as long as so many points
    SIMPLE_DETAIL = 3 * SIMPLE_MESH / 2, // the edges of a closed mesh that is drawn with all of them
};

size_t drawing_cost(const Outline *drawing) {
    return drawing->points.count + FIGURE_COST * drawing->figures.count;
}

ModelSheet model_sheet_of(const Tour *tour, const View *view, Vec3 period, Vec3 ball) {
    return (ModelSheet){tour, view, tour_is_endless(tour->surface) ? VEC3_ZERO : period,
                        .sketch = {.ball = ball}};
}

void model_sheet_close(ModelSheet *sheet) {
    sketch_free(&sheet->sketch);
    wireframe_free(&sheet->wireframe);
}

void model_sheet_simplify(ModelSheet *sheet) {
    const Surface *surface = sheet->tour->surface;
    sheet->sketch.detail = SIMPLE_DETAIL;
    if (sheet->sketch.wireframe || surface->kind != SURFACE_MESH ||
        surface_primitive_count(surface) <= SIMPLE_MESH)
        return;
    View whole = *sheet->view;
    whole.box = placement_own_box(surface);
    wireframe_build(&sheet->wireframe, surface, &whole, SIMPLE_DETAIL);
    sheet->sketch.wireframe = &sheet->wireframe;
}

Tiling model_sheet_copies(const ModelSheet *sheet, Aabb shifts) {
    return tiling_of(sheet->period, tour_swept(sheet->tour, shifts), sheet->view->box);
}

// The view grows no more than it must, for its error grows with it. Its z gives the ends of a 2D surface.
void model_sheet_draw(ModelSheet *sheet, Outline *drawing, Pose pose, Vec3 offset, Aabb range) {
    const Surface *surface = sheet->tour->surface;
    const Aabb reach = tour_reach(sheet->tour, vec3_add(pose.shift, offset));
    View view = *sheet->view;
    if (aabb_overlaps(range, reach))
        view.box = aabb_union(view.box,
                              (Aabb){vec3_larger(range.min, reach.min), vec3_smaller(range.max, reach.max)});
    if (!view.spatial || placement_runs_along_z(surface))
        view.box.min.z = sheet->view->box.min.z, view.box.max.z = sheet->view->box.max.z;
    sheet->sketch.pen.outline = drawing;
    sheet->sketch.pen.view = &view;
    sketch_copy(&sheet->sketch, surface, pose, offset);
    sheet->sketch.pen.view = sheet->view;
}

bool model_sheet_draw_all(ModelSheet *sheet, Outline *drawing, Pose pose, const Tiling *copies, Aabb range,
                          size_t most) {
    if (tiling_count(copies) > (real)most)
        return false;
    for (size_t copy = 0; (real)copy < tiling_count(copies) && drawing_cost(drawing) <= most; copy++)
        model_sheet_draw(sheet, drawing, pose, tiling_shift(copies, (real)copy), range);
    return drawing_cost(drawing) <= most;
}
