// The method of images: the straight paths to the target off flat faces, however narrow their windows.
#include "aim/grid.h"
#include "collide/primitive.h"

enum {
    MIRRORS_MAX = 256, // primitives, of which a 3D box has 12
    SURE_DEPTH =
        3, // of reflections that are searched whatever it takes, which is a third of a second at most
    DEPTH_MAX = 16, // of those that are searched as long as that keeps to IMAGES_MAX
    IMAGES_MAX = 1 << 19,
    IMAGES_PER_WORK = 10,
};

// Relative to the size of the scene: no path that would count as a hit is ruled out.
#define IMAGE_MARGIN (2 * AIM_HIT)

// On the same scale, and far more than a run needs: mirrors that are met further apart make two bounces.
#define CORNER_SIZE 1e-6

typedef struct {
    Vec3 origin, normal;
    real restitution; // NAN for a formula: the depth of an image would depend on the launch
    Aabb box;         // that the centre is in when the ball touches it
    bool endless;     // then the ball is always in front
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
    BankShots found;
    uint64_t tried;
} Mirrors;

static void add_mirror(Mirrors *all, const Primitive *primitive, real restitution) {
    const Ball *ball = &all->aim->shot.ball;
    Mirror mirror = {primitive->flat.corner[0], primitive->flat.normal, restitution,
                     aabb_grown(primitive_aabb(primitive), ball->radius + all->margin),
                     primitive->kind == PRIMITIVE_PLANE &&
                         geometry_surface(all->aim->geometry, primitive)->breaks == 0};
    if (vec3_dot(mirror.normal, vec3_sub(ball->position, mirror.origin)) < -all->margin)
        mirror.normal = vec3_scale(mirror.normal, -1);
    all->mirrors[all->count++] = mirror;
}

// Adds the flat faces of the planes and boxes, or of all other surfaces, as far as there is room.
static void add_surfaces(Mirrors *all, bool planes_and_boxes) {
    const Geometry *geometry = all->aim->geometry;
    for (uint32_t i = 0; i < geometry->surface_count; i++) {
        const Surface *surface = &geometry->surfaces[i];
        const size_t count = surface_primitive_count(surface);
        if (surface->sensor || surface->stop || surface_has_own_frame(surface) ||
            (size_t)all->count + count > MIRRORS_MAX ||
            (surface->kind == SURFACE_PLANE || surface->kind == SURFACE_BOX) != planes_and_boxes)
            continue;
        Primitive primitive;
        for (uint32_t part = 0; part < count; part++)
            if (decompose_surface(geometry->surfaces, i, part, &primitive) &&
                (primitive.kind == PRIMITIVE_PLANE || primitive.kind == PRIMITIVE_LINE_SEGMENT ||
                 primitive.kind == PRIMITIVE_TRIANGLE))
                add_mirror(all, &primitive,
                           surface_material(surface, &all->aim->shot.world.material).restitution.value);
    }
}

// Between the mirror and a ball whose centre is at this point.
static real gap_to(const Mirrors *all, const Mirror *mirror, real side, Vec3 point) {
    return side * vec3_dot(mirror->normal, vec3_sub(point, mirror->origin)) - all->aim->shot.ball.radius;
}

static bool is_behind_a_plane(const Mirrors *all, Vec3 point) {
    for (const Mirror *mirror = all->mirrors; mirror < all->mirrors + all->count; mirror++)
        if (mirror->endless && gap_to(all, mirror, 1, point) < -all->margin)
            return true;
    return false;
}

// Adds the shot at an image unless it cannot be seen. Most cannot, and this tells far sooner than a run.
static void add_if_seen(Mirrors *all, const Image *image) {
    const Vec3 way = vec3_sub(image->point, all->aim->shot.ball.position);
    uint64_t bounces = 0;
    for (Vec3 at = all->aim->shot.ball.position; image->mirror; image = image->next) {
        const real gap = gap_to(all, image->mirror, image->side, at),
                   beyond = gap_to(all, image->mirror, image->side, image->point);
        if (gap < -all->margin || gap <= beyond)
            return;
        const Vec3 last = at;
        at = vec3_madd(at, vec3_sub(image->point, at), gap / (gap - beyond));
        bounces += bounces == 0 || vec3_distance(at, last) > CORNER_SIZE * all->aim->size;
        if (bounces > all->aim->bounces || !aabb_contains(image->mirror->box, at) ||
            is_behind_a_plane(all, at))
            return;
    }
    if (!vec3_is_zero(way))
        ARRAY_PUSH(all->found, ((BankShot){way, bounces}));
}

// A bounce scales the distance from the mirror by its restitution E, so a point at a height h is seen at a
// depth of h / E.
static void add_images(Mirrors *all, const Image *image, int depth) {
    all->tried++;
    add_if_seen(all, image);
    for (const Mirror *mirror = all->mirrors; depth > 0 && mirror < all->mirrors + all->count; mirror++) {
        const real side = mirror->endless || gap_to(all, mirror, 1, image->point) > 0 ? 1 : -1;
        const real gap = gap_to(all, mirror, side, image->point);
        if (mirror == image->mirror || gap <= 0 || !(mirror->restitution > 0))
            continue;
        const Vec3 point =
            vec3_madd(image->point, mirror->normal, -side * gap * (1 + 1 / mirror->restitution));
        add_images(all, &(Image){point, mirror, side, image}, depth - 1);
    }
}

// A corner is one bounce off two or three mirrors.
static int depth_for(uint64_t bounces, int mirrors) {
    uint64_t depth = 0;
    for (real images = mirrors; depth < 3 * bounces && depth < DEPTH_MAX &&
                                (images <= (real)IMAGES_MAX || (depth < SURE_DEPTH && depth < bounces));
         images *= mirrors - 1)
        depth++;
    return (int)depth;
}

BankShots images_find(const Aim *aim, Tally *tally) {
    Mirrors all = {aim, .margin = IMAGE_MARGIN * aim->size};
    add_surfaces(&all, true);
    add_surfaces(&all, false);
    add_images(&all, &(Image){.point = aim_first_target(aim)}, depth_for(aim->bounces, all.count));
    tally->work += all.tried / IMAGES_PER_WORK;
    return all.found;
}
