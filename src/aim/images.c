// A bounce scales the distance from the face by E, so a point at a height h is seen at a depth of h / E.
#include "aim/images.h"

#include "collide/decompose.h"

enum {
    MIRRORS_MAX = 256,
    SURE_DEPTH = 3, // is searched whatever it takes, which is a third of a second at most
    DEPTH_MAX = 16, // or as far as keeps to so many images:
    IMAGES_MAX = 1 << 19,
};

typedef struct {
    Vec3 origin, normal;
    real restitution;
    Aabb box;     // that the centre is in when the ball touches it
    bool endless; // then the ball is always in front
} Mirror;

// The image of the target, and the bounce that turns the ball from it towards the next.
typedef struct Image {
    Vec3 point;
    const Mirror *mirror; // NULL for the target itself
    real side;
    const struct Image *next;
} Image;

typedef struct {
    const Aim *aim;
    Mirror mirrors[MIRRORS_MAX];
    int count;
    real margin;
    Patches *patches;
    Vec3 axis;
} Hall;

static void add_mirror(Hall *hall, const Primitive *primitive, real restitution) {
    const Ball *ball = &hall->aim->shot.ball;
    Mirror mirror = {primitive->flat.corner[0], primitive->flat.normal, restitution,
                     aabb_grown(primitive_aabb(primitive), ball->radius + hall->margin),
                     primitive->kind == PRIMITIVE_PLANE};
    if (vec3_dot(mirror.normal, vec3_sub(ball->position, mirror.origin)) < -hall->margin)
        mirror.normal = vec3_scale(mirror.normal, -1);
    hall->mirrors[hall->count++] = mirror;
}

// Each of these kinds that there is room for.
static void add_surfaces(Hall *hall, bool planes_and_boxes) {
    const Geometry *geometry = hall->aim->geometry;
    for (uint32_t i = 0; i < geometry->surface_count; i++) {
        const Surface *surface = &geometry->surfaces[i];
        const size_t count = surface_primitive_count(surface);
        if (surface->sensor || surface->stop || (size_t)hall->count + count > MIRRORS_MAX ||
            (surface->kind == SURFACE_PLANE || surface->kind == SURFACE_BOX) != planes_and_boxes)
            continue;
        Primitive primitive;
        for (uint32_t part = 0; part < count; part++)
            if (decompose_surface(geometry->surfaces, i, part, &primitive) &&
                (primitive.kind == PRIMITIVE_PLANE || primitive.kind == PRIMITIVE_LINE_SEGMENT ||
                 primitive.kind == PRIMITIVE_TRIANGLE))
                add_mirror(hall, &primitive,
                           surface_material(surface, &hall->aim->shot.world.material).restitution);
    }
}

// Of a ball whose centre is at this point.
static real gap_to(const Hall *hall, const Mirror *mirror, real side, Vec3 point) {
    return side * vec3_dot(mirror->normal, vec3_sub(point, mirror->origin)) - hall->aim->shot.ball.radius;
}

static bool is_behind_a_plane(const Hall *hall, Vec3 point) {
    for (const Mirror *mirror = hall->mirrors; mirror < hall->mirrors + hall->count; mirror++)
        if (mirror->endless && gap_to(hall, mirror, 1, point) < -hall->margin)
            return true;
    return false;
}

// Most images cannot be seen, and this tells far sooner than a run.
static bool may_be_seen(const Hall *hall, const Image *image) {
    for (Vec3 at = hall->aim->shot.ball.position; image->mirror; image = image->next) {
        const real gap = gap_to(hall, image->mirror, image->side, at),
                   beyond = gap_to(hall, image->mirror, image->side, image->point);
        if (gap < -hall->margin || gap <= beyond)
            return false;
        at = vec3_step(at, vec3_sub(image->point, at), gap / (gap - beyond));
        if (!aabb_contains(image->mirror->box, at) || is_behind_a_plane(hall, at))
            return false;
    }
    return true;
}

static bool add_images(const Hall *hall, const Image *image, int depth) {
    const Vec3 way = vec3_sub(image->point, hall->aim->shot.ball.position);
    if (may_be_seen(hall, image) && !vec3_is_zero(way) &&
        !ARRAY_PUSH(*hall->patches, ((Patch){way, .axis = hall->axis})))
        return false;
    for (const Mirror *mirror = hall->mirrors; depth > 0 && mirror < hall->mirrors + hall->count; mirror++) {
        const real side = mirror->endless || gap_to(hall, mirror, 1, image->point) > 0 ? 1 : -1;
        const real gap = gap_to(hall, mirror, side, image->point);
        if (mirror == image->mirror || gap <= 0 || mirror->restitution == 0)
            continue;
        const Vec3 point =
            vec3_step(image->point, mirror->normal, -side * gap * (1 + 1 / mirror->restitution));
        if (!add_images(hall, &(Image){point, mirror, side, image}, depth - 1))
            return false;
    }
    return true;
}

// A corner is one bounce off two or three mirrors.
static int depth_for(uint64_t bounces, int mirrors) {
    uint64_t depth = 0;
    for (real images = mirrors; depth < 3 * bounces && depth < DEPTH_MAX &&
                                (images <= IMAGES_MAX || (depth < SURE_DEPTH && depth < bounces));
         images *= mirrors - 1)
        depth++;
    return (int)depth;
}

bool mirror_find(Patches *patches, const Aim *aim, Vec3 axis) {
    Hall hall = {aim, .margin = 2 * AIM_HIT * aim->size, patches, axis};
    add_surfaces(&hall, true);
    add_surfaces(&hall, false);
    return add_images(&hall, &(Image){.point = aim->target}, depth_for(aim->bounces, hall.count));
}
