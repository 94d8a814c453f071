#include "collide/manifold.h"

#include "collide/time_of_impact.h"

#include <stdlib.h>

typedef struct {
    Contacts *contacts;
    const Space *space;
    const Body *body;
    real margin;
    bool out_of_memory;
} Gathering;

// The rule for seams: an edge or a corner that lies on a touched face, or a corner on a touched edge,
// is only a part of that. Its own normal would be a bump.
static bool hides(const Gathering *gathering, const Contact *front, const Contact *other) {
    if (front->feature.rank <= other->feature.rank || vec3_dot(front->normal, other->normal) <= 0)
        return false;
    if (space_is_stop(gathering->space, other->primitive) &&
        !space_is_stop(gathering->space, front->primitive))
        return false;
    Vec3 point =
        vec3_step(gathering->body->position, other->normal, -(gathering->space->radius + other->gap));
    real tolerance = larger(front->tolerance, other->tolerance);
    return front->side * feature_distance(&front->feature, point).height <= tolerance &&
           feature_region_contains(&front->feature, point, tolerance);
}

static int by_normal(const void *first, const void *second) {
    const Contact *a = first, *b = second;
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(a->normal, axis) != vec3_get(b->normal, axis))
            return vec3_get(a->normal, axis) < vec3_get(b->normal, axis) ? -1 : 1;
    if (a->curvature != b->curvature)
        return a->curvature < b->curvature ? -1 : 1;
    if (a->primitive != b->primitive)
        return primitive_compare(a->primitive, b->primitive);
    return (int)a->feature.rank - (int)b->feature.rank;
}

static int by_rank(const void *a, const void *b) {
    return (int)((const Contact *)b)->feature.rank - (int)((const Contact *)a)->feature.rank;
}

static void drop_hidden(const Gathering *gathering) {
    Contacts *contacts = gathering->contacts;
    Contact *at = contacts->at;
    int kept = 0;
    qsort(at, (size_t)contacts->count, sizeof *at, by_rank);
    for (int i = 0; i < contacts->count; i++) {
        bool hidden = false;
        for (int front = 0; !hidden && front < kept && at[front].feature.rank > at[i].feature.rank; front++)
            hidden = hides(gathering, &at[front], &at[i]);
        if (!hidden)
            at[kept++] = at[i];
    }
    contacts->count = kept;
}

static void add(Gathering *gathering, const Contact *contact) {
    Contacts *contacts = gathering->contacts;
    // Most edges are hidden by their own face, which has just been added.
    if (contacts->count > 0 && hides(gathering, &contacts->at[contacts->count - 1], contact))
        return;
    const size_t total = (size_t)contacts->count + 1;
    if (array_reserve(&contacts->at, &contacts->capacity[0], total, sizeof *contacts->at) &&
        array_reserve(&contacts->limit, &contacts->capacity[1], total + 3, sizeof *contacts->limit) &&
        array_reserve(&contacts->source, &contacts->capacity[2], total + 3, sizeof *contacts->source) &&
        (!gathering->space->rough ||
         array_reserve(&contacts->pad, &contacts->capacity[3], total, sizeof *contacts->pad)))
        contacts->at[contacts->count++] = *contact;
    else
        gathering->out_of_memory = true;
}

// A ball that fills a circle or a sphere is held as by a square or a cube round it.
static void add_snug(Gathering *gathering, Contact contact) {
    const Feature shell = contact.feature;
    if (shell.voronoi_count > 0)
        return; // the ends of a bend do this already
    for (int k = 0; k < (shell.shape == FEATURE_SPHERE ? 6 : 4); k++) {
        Vec3 inward = vec3_scale(vec3_axis(k / 2), k % 2 ? -1 : 1);
        contact.feature =
            (Feature){FEATURE_PLANE, RANK_FACE, .origin = vec3_step(shell.origin, inward, -shell.radius),
                      .axis = inward, .length = INFINITY};
        contact.side = 1;
        contact_measure(&contact, gathering->space, gathering->body->position);
        add(gathering, &contact);
    }
}

// A ghost is so small that rounding turns its normal on an edge. Aimed at the edge, it is head-on.
static void square_up(Contact *contact, Vec3 velocity) {
    Vec3 across = vec3_across(velocity, contact->feature.axis);
    if (vec3_dot(across, contact->normal) >= 0)
        return;
    Vec3 head_on = vec3_scale(vec3_unit(across), -1);
    if (vec3_distance(contact->normal, head_on) <= contact->tolerance * contact->curvature)
        contact->normal = head_on;
}

static void consider(void *context, const Primitive *primitive, const Feature *feature) {
    Gathering *gathering = context;
    const Space *space = gathering->space;
    const Vec3 position = gathering->body->position;
    real height = feature_distance(feature, position).height,
         tolerance = space_slack(space, feature, position);
    real side = feature_side(feature, height);
    bool snug = side < 0 && feature_is_filled(feature, space->radius, tolerance);
    real touch = (snug ? FILLED_TOLERANCES : TOUCH_TOLERANCES) * tolerance;
    if (side * height - space->radius >
            larger(space_margin_for(space, primitive, gathering->margin), touch) ||
        !feature_region_contains(feature, position, tolerance))
        return;
    Contact contact = {primitive, *feature, .side = side};
    contact_measure(&contact, space, position);
    if (space->padding > 0 && feature_is_sharp(feature))
        square_up(&contact, gathering->body->twist.linear);
    if (snug)
        add_snug(gathering, contact);
    else
        add(gathering, &contact);
}

bool contacts_gather(Contacts *contacts, const Space *space, const Body *body, real margin) {
    Gathering gathering = {contacts, space, body, margin, false};
    contacts->count = 0;
    space_near(space, body->position, space->radius + margin + FILLED_TOLERANCES * ROUNDING * space->size,
               consider, &gathering);
    if (contacts->count > 1) {
        drop_hidden(&gathering);
        qsort(contacts->at, (size_t)contacts->count, sizeof *contacts->at, by_normal);
    }
    return !gathering.out_of_memory;
}

void contacts_free(Contacts *contacts) {
    free(contacts->at);
    free(contacts->limit);
    free(contacts->source);
    free(contacts->pad);
}
