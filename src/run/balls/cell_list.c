#include "run/balls/cell_list.h"

#include "base/cpu.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// More cells would be mostly empty, and cost more to cross than they save.
#define CELLS_PER_BALL 2.0

// But some hundreds of balls often lie in heaps, with much room between them.
#define SPARSE_CELLS_PER_BALL 16.0
#define SPARSE_CELLS_MAX 4096.0

// For so few balls it is quickest to try all pairs.
enum { FEW_BALLS = 16 };

// The steps in which the cells widen until there are few enough.
#define WIDENING 1.02

// Along one axis, the cells to search: each by its share of a cell's index, and of an image's.
typedef struct {
    int count;
    uint32_t cell[3], image[3];
} Stencil;

static real cells_across(real extent, real width) {
    return extent > width ? floor(extent / width) : 1;
}

static real choose_width(Vec3 extent, real reach, size_t balls) {
    const real most = balls <= FEW_BALLS
                          ? 1
                          : larger(CELLS_PER_BALL * (real)balls,
                                   smaller(SPARSE_CELLS_PER_BALL * (real)balls, SPARSE_CELLS_MAX));
    real width = larger(larger(reach, 1 / RANGE_MAX), vec3_largest(extent) / most);
    while (cells_across(extent.x, width) * cells_across(extent.y, width) * cells_across(extent.z, width) >
           most)
        width *= WIDENING;
    return width;
}

static void lay_out(CellList *list, Aabb box, Vec3 period, real reach, size_t balls) {
    Vec3 extent = vec3_sub(box.max, box.min);
    for (int axis = 0; axis < 3; axis++) {
        list->period[axis] = vec3_get(period, axis);
        list->origin[axis] = list->period[axis] > 0 ? -list->period[axis] / 2 : vec3_get(box.min, axis);
        extent = list->period[axis] > 0 ? vec3_with(extent, axis, list->period[axis]) : extent;
    }
    const real width = choose_width(extent, reach, balls);
    for (int axis = 0; axis < 3; axis++) {
        list->count[axis] = (int32_t)cells_across(vec3_get(extent, axis), width);
        list->width[axis] = vec3_get(extent, axis) / (real)list->count[axis];
    }
    for (int image = 0; image < CELLS_AROUND; image++) {
        const int x = image / 9 - 1, y = image / 3 % 3 - 1, z = image % 3 - 1;
        list->shifts[image] = vec3_times(period, (Vec3){x, y, z});
        if (vec3_zeros(list->shifts[image]) == vec3_zeros((Vec3){x, y, z}))
            list->images[list->image_count++] = (uint32_t)image;
    }
}

void cell_list_open(CellList *list, Aabb box, Vec3 period, real reach, size_t balls, bool lists_all) {
    list->reach = reach;
    lay_out(list, box, period, reach, balls);
    size_t cells = 1, images = 1;
    for (int axis = 0; axis < 3; axis++) {
        cells *= (size_t)list->count[axis];
        images *= list->period[axis] > 0 && (list->count[axis] < 3 || lists_all) ? 3 : 1;
    }
    list->head = memory_resize(NULL, cells, sizeof *list->head);
    list->next = memory_resize(NULL, balls, sizeof *list->next);
    list->found = memory_resize(NULL, images * balls + 1, sizeof *list->found);
    memset(list->head, 0xff, cells * sizeof *list->head); // NO_BALL
}

void cell_list_close(CellList *list) {
    free(list->head);
    free(list->next);
    free(list->found);
    *list = (CellList){0};
}

CellPlace cell_list_place(const CellList *list, Vec3 point) {
    CellPlace place = {{0}};
    for (int axis = 0; axis < 3; axis++)
        if (list->count[axis] > 1) {
            const real cells = (vec3_get(point, axis) - list->origin[axis]) / list->width[axis];
            place.along[axis] = (int32_t)larger(0, smaller(cells, (real)(list->count[axis] - 1)));
        }
    return place;
}

static uint32_t *head_of(const CellList *list, CellPlace place) {
    return &list->head[(place.along[0] * list->count[1] + place.along[1]) * list->count[2] + place.along[2]];
}

void cell_list_insert(CellList *list, CellPlace place, uint32_t ball) {
    uint32_t *head = head_of(list, place);
    list->next[ball] = *head;
    *head = ball;
}

void cell_list_remove(CellList *list, CellPlace place, uint32_t ball) {
    uint32_t *link = head_of(list, place);
    while (*link != ball)
        link = &list->next[*link];
    *link = list->next[ball];
}

bool cell_list_move(CellList *list, CellPlace *place, CellFace face, uint32_t ball) {
    const int32_t count = list->count[face.axis], next = place->along[face.axis] + face.direction;
    const bool wraps = next < 0 || next == count;
    cell_list_remove(list, *place, ball);
    place->along[face.axis] = wraps ? next - face.direction * count : next;
    cell_list_insert(list, *place, ball);
    return wraps;
}

static inline Stencil stencil_along(const CellList *list, CellPlace place, int axis, int from, int to) {
    static const int32_t image_stride[3] = {9, 3, 1};
    const int32_t count = list->count[axis], stride = axis == 0   ? list->count[1] * list->count[2]
                                                      : axis == 1 ? list->count[2]
                                                                  : 1;
    Stencil stencil = {0};
    for (int32_t cell = place.along[axis] + from; cell <= place.along[axis] + to; cell++) {
        const int32_t wrap = (cell == count) - (cell < 0);
        stencil.cell[stencil.count] = (uint32_t)((cell - wrap * count) * stride);
        stencil.image[stencil.count] = (uint32_t)((wrap + 1) * image_stride[axis]);
        stencil.count += (wrap == 0) | (list->period[axis] > 0);
    }
    return stencil;
}

// Whether a cell is empty cannot be foreseen, so each entry is written and then kept or not, with no branch.
static inline size_t add_if_any(Neighbour *found, size_t count, uint32_t ball, uint32_t image) {
    found[count] = (Neighbour){ball, image};
    return count + (ball != NO_BALL);
}

// After the first ball of each cell come the second ones, and so on.
static inline size_t add_followers(const CellList *list, size_t count) {
    Neighbour *const found = list->found;
    const uint32_t *const next = list->next;
    for (size_t begin = 0, end = count; begin < end; begin = end, end = count)
        for (size_t i = begin; i < end; i++)
            count = add_if_any(found, count, next[found[i].ball], found[i].image);
    return count;
}

static size_t gather(const CellList *list, const Stencil *x, const Stencil *y, const Stencil *z) {
    Neighbour *const found = list->found;
    size_t count = 0;
    for (int i = 0; i < x->count; i++)
        for (int j = 0; j < y->count; j++) {
            const uint32_t *const row = list->head + x->cell[i] + y->cell[j],
                                  image = x->image[i] + y->image[j];
            for (int k = 0; k < z->count; k++)
                count = add_if_any(found, count, row[z->cell[k]], image + z->image[k]);
        }
    return add_followers(list, count);
}

static bool is_inside(const CellList *list, CellPlace place, int axes) {
    bool inside = true;
    for (int axis = 0; axis < axes; axis++)
        inside &= (place.along[axis] > 0) & (place.along[axis] + 1 < list->count[axis]);
    return inside;
}

// The same for a cell that has all the others round it, with no need for stencils. The depth along z
// is 1, or 0 in a flat grid.
IN_LINE static inline size_t gather_inside(const CellList *list, CellPlace place, int depth) {
    Neighbour *const found = list->found;
    const uint32_t *const middle = head_of(list, place);
    const ptrdiff_t along_y = list->count[2], along_x = list->count[1] * along_y;
    size_t count = 0;
    UNROLLED
    for (int row = 0; row < 9; row++) {
        const uint32_t *const heads = middle + (row / 3 - 1) * along_x + (row % 3 - 1) * along_y;
        UNROLLED
        for (int k = -depth; k <= depth; k++)
            count = add_if_any(found, count, heads[k], CELLS_AROUND / 2);
    }
    return add_followers(list, count);
}

size_t cell_list_around(const CellList *list, CellPlace place) {
    if (is_inside(list, place, 3))
        return gather_inside(list, place, 1);
    if (list->count[2] == 1 && list->period[2] == 0 && is_inside(list, place, 2))
        return gather_inside(list, place, 0);
    const Stencil x = stencil_along(list, place, 0, -1, 1), y = stencil_along(list, place, 1, -1, 1),
                  z = stencil_along(list, place, 2, -1, 1);
    return gather(list, &x, &y, &z);
}

size_t cell_list_beyond(const CellList *list, CellPlace place, CellFace face) {
    const Stencil ahead = stencil_along(list, place, face.axis, face.direction, face.direction),
                  first = stencil_along(list, place, (face.axis + 1) % 3, -1, 1),
                  second = stencil_along(list, place, (face.axis + 2) % 3, -1, 1);
    return gather(list, &ahead, &first, &second);
}
