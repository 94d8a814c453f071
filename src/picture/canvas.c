#include "picture/canvas.h"

// In pixels.
#define PLOT_HEIGHT 420
#define PAGE_WIDTH_MIN 400

enum { TICK_GAP = 6 }; // letters

static void fit_frame(Canvas *canvas) {
    const View *view = canvas->view;
    const double width = (double)vec3_dot_terms(view->right, view_sides(view)),
                 height = (double)vec3_dot_terms(view->down, view_sides(view));
    const double equal = (double)smaller(FRAME_WIDTH / width, FRAME_HEIGHT / height);
    canvas->scale =
        view->stretched ? (Spot){FRAME_WIDTH / width, PLOT_HEIGHT / height} : (Spot){equal, equal};
    canvas->frame = (Spot){width * canvas->scale.x, height * canvas->scale.y};
}

Canvas canvas_for(const View *view) {
    Canvas canvas = {.view = view};
    fit_frame(&canvas);
    int letters = 0;
    for (int direction = 0; direction < 2 + view->deep; direction++) {
        const Ticks ticks = canvas.ticks[direction] = ticks_along(
            view, direction, LETTER_WIDTH / canvas.scale.x, LETTER_WIDTH / canvas.scale.y, TICK_GAP);
        letters = ticks.letters > letters ? ticks.letters : letters;
    }
    const double label = letters * LETTER_WIDTH, left = PAGE_MARGIN + 4 * LETTER_WIDTH + label;
    const double used = left + canvas.frame.x + (view->deep ? left : PAGE_MARGIN + label / 2);
    canvas.size = (Spot){(double)ceil(larger(used, PAGE_WIDTH_MIN)),
                         ceil(canvas.frame.y) + 2 * PAGE_MARGIN + 2 * LINE_HEIGHT};
    canvas.centre =
        (Spot){left + (canvas.frame.x + canvas.size.x - used) / 2, PAGE_MARGIN + canvas.frame.y / 2};
    return canvas;
}

void canvas_lower(Canvas *canvas, double pixels) {
    canvas->centre.y += pixels;
    canvas->size.y += pixels;
}

Spot canvas_spot(const Canvas *canvas, Vec3 point) {
    const Vec3 offset = vec3_sub(point, aabb_centre(canvas->view->box));
    return (Spot){canvas->centre.x + canvas->scale.x * (double)vec3_dot(offset, canvas->view->right),
                  canvas->centre.y + canvas->scale.y * (double)vec3_dot(offset, canvas->view->down)};
}
