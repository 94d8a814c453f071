// The display list: all that a picture shows, in the world's coordinates, with its colours and its animation.
// A format only prints it. Colours are 0xRRGGBB, and widths and sizes are in pixels.
#ifndef PICTURE_DISPLAY_H
#define PICTURE_DISPLAY_H

#include "picture/caption.h"
#include "picture/polyline.h"

enum { VIEW_RIGHT, VIEW_UP, VIEW_NEAR };

// The part of space that a picture shows, and which way round. A plot's space is that of its columns.
typedef struct {
    Aabb box;
    bool spatial;   // the surfaces are seen in 3D, and not as their section by the xy plane
    bool deep;      // the page shows all three axes
    bool stretched; // each axis has its own scale
    // The world's axis for each of the three above, and +1 or -1. They make a right-handed frame.
    int axis[3];
    real sign[3];
    const char *names[3];    // of the world's axes
    real azimuth, elevation; // in degrees from that frame: round to the right, and up
    Vec3 right, down, near;  // unit vectors along the page, and out of it
} View;

// The end of the box to which the view's direction points (1) or from which it comes (0).
static inline real view_end(const View *view, int direction, int end) {
    return vec3_get((view->sign[direction] > 0) == end ? view->box.max : view->box.min,
                    view->axis[direction]);
}

// The box's sides, as lengths.
static inline Vec3 view_sides(const View *view) {
    return vec3_sub(view->box.max, view->box.min);
}

// The longest of those that the page shows.
static inline real view_extent(const View *view) {
    return vec3_largest(view->deep ? view_sides(view)
                                   : vec3_with(view_sides(view), view->axis[VIEW_NEAR], 0));
}

// How far a line may stray along each of the world's axes.
static inline Vec3 view_error(const View *view) {
    const real extent = view_extent(view);
    return vec3_scale(view->stretched ? view_sides(view) : (Vec3){extent, extent, extent}, PICTURE_ERROR);
}

// The box and so many errors round it. What lies in one of its sides must not be lost to rounding.
static inline Aabb view_range(const View *view, real errors) {
    return box_padded(view->box, vec3_scale(view_error(view), errors));
}

enum {
    INK_COLOUR = 0x1f2937,
    SOLID_COLOUR = 0x4b5563,
    TEXT_COLOUR = 0x57606a,
    FAINT_COLOUR = 0x838c99,
    GRID_COLOUR = 0xe3e6ea,
    STOP_COLOUR = 0xd1453b
};

// In pixels, to the right and down, for which a double will always do.
typedef struct {
    double x, y;
} Spot;

typedef enum { STROKE_WIRE, STROKE_DASHED, STROKE_SOLID, STROKE_PATH, STROKE_NONE } Stroke;

// A line, or a face, or a face with a line round it.
typedef struct {
    Polyline line;
    Stroke stroke;
    unsigned colour;
    double width;
    const char *title;      // its tooltip, if it has no surface; or NULL
    const Surface *surface; // or NULL
    bool is_face;           // and then its last point is its first again
    bool is_backdrop;       // a face that is behind all that the ball can reach
    unsigned fill;
    double fill_opacity;
    real depth;   // greater is nearer to the viewer
    size_t order; // among figures of one depth
} Figure;

// Only the key has a MARK_LINE.
typedef enum {
    MARK_CELL,
    MARK_DOT,
    MARK_BALL,
    MARK_END,
    MARK_START,
    MARK_TARGET,
    MARK_MEASURED,
    MARK_LINE
} MarkKind;

typedef struct {
    MarkKind kind;
    Waypoint point;
    unsigned colour;
    double size;   // the radius of a dot or an end, or of the halo that a smaller ball has
    real radius;   // of a ball, in the world
    char *tooltip; // which the mark owns; or NULL
    Vec3 half;     // of the sides of a cell, in the world
} Mark;

// Figures, marks and further groups, which are painted in that order and move together. Its animation has
// three channels. Each is empty, or has keyframes. The first holds from the start, and the last to the end.
typedef struct Group {
    double opacity; // in a still picture
    ARRAY(Figure) figures;
    ARRAY(Mark) marks;
    ARRAY(struct Group) groups;
    size_t cost;     // of its figures, in points of a line
    bool is_clipped; // to the frame of the view
    Polyline shift;  // from where it is drawn
    Polyline turn;   // x is in degrees, anticlockwise on the page about the pivot
    Polyline fade;   // x is the opacity, which holds until the next keyframe
    Vec3 pivot;
} Group;

typedef enum { LABEL_SURFACE, LABEL_NUMBER, LABEL_AXIS } LabelKind;

typedef struct {
    LabelKind kind;
    Vec3 at;
    Spot offset; // from there to the text's anchor, at half its height
    int side;    // the text lies left of the anchor (-1), is centred on it (0) or lies right of it (1)
    unsigned colour;
    bool is_upright; // it runs up the page
    Caption text;
} Label;

typedef ARRAY(Label) Labels;

typedef struct {
    MarkKind sign;
    unsigned colour;
    Caption name;
} KeyEntry;

// In the order in which they are painted.
enum {
    LAYER_SHADOWS,
    LAYER_GHOSTS,
    LAYER_FIXED,
    LAYER_ANIMATED,
    LAYER_PATHS,
    LAYER_BALLS,
    LAYER_ENDS,
    LAYERS
};

typedef struct {
    View view;
    real start, end; // of the animation, in the time of the run
    Group layers[LAYERS];
    Labels labels;
    ARRAY(KeyEntry) key;
} Display;

// Takes over the figure's line.
void group_add_figure(Group *group, Figure figure);

// Puts its figures, and those of each group within it, in the painter's order: far before near.
void group_sort(Group *group);

// Frees all that it holds, which leaves it empty.
void group_clear(Group *group);

// A copy of all that a still picture shows, in one group. Each figure of the copy is a line or a face, not
// both, and a faint line has the colour that it would have on white.
Group display_still(const Display *display, bool with_faint);

// The formats.
void gnuplot_write(const Display *display, FILE *out);
void svg_write(const Display *display, FILE *out);

static inline void channel_add(Polyline *channel, real time, real x) {
    ARRAY_PUSH(*channel, ((Waypoint){time, .at = {x, 0, 0}}));
}

#endif
