#include "sim/contact.h"

#include "geom/touch.h"

void contact_measure(Contact *contact, const Space *space, Vec3 position) {
    const Feature *feature = &contact->feature;
    Elevation elevation = feature_elevation(feature, position);
    contact->normal = vec3_scale(elevation.normal, contact->side);
    contact->gap = contact->side * elevation.height - space->radius;
    contact->curvature = contact->side * elevation.curvature;
    contact->slack = space_slack(space, feature, position);
    double turn_per_length = feature->shape == FEATURE_FLAT ? 1 / feature->length : elevation.curvature;
    contact->blur = ROUNDING + smaller(HOP_SLACKS * contact->slack * turn_per_length, BLUR_MAX);
}

Meeting contact_meeting(const Contact *contact, const Space *space, Vec3 centre) {
    Vec3 point = vec3_step_or_zero(centre, contact->normal, -space->true_radius);
    return (Meeting){.normal = contact->normal, .point = point, .face = contact->piece->face};
}

bool contacts_flush(const Contact *a, const Contact *b) {
    return vec3_largest(vec3_sub(a->normal, b->normal)) <= a->blur + b->blur;
}

Limit contact_speed_limit(const Contact *contact, double speed) {
    return (Limit){contact->normal, 0, contact->blur * speed, contact->blur};
}

Limit contact_acceleration_limit(const Contact *contact, Vec3 velocity, Vec3 free) {
    Vec3 round_it = vec3_across(vec3_across(velocity, contact->feature.axis), contact->normal);
    double opening = contact->curvature * vec3_dot(round_it, round_it);
    return (Limit){contact->normal, -opening, contact->blur * (vec3_largest(free) + fabs(opening)),
                   contact->blur};
}

void contacts_name(const Contacts *contacts, ContactMask mask, SurfaceSet *surfaces) {
    surfaces->count = 0;
    for (int i = 0; i < contacts->count; i++)
        if (mask & contact_bit(i))
            surface_set_add(surfaces, contacts->at[i].piece->surface);
}

// In a thin wedge the exact cure for a tiny error is a long way off. It is better left undone.
static bool is_rounding(Vec3 shift, const Contact *contact, double margin) {
    return vec3_length(shift) <= SHIFT_SLACKS * contact->slack + 2 * margin;
}

Vec3 contacts_seat(const Contact *exact, int exact_count, const Contacts *others, Vec3 position,
                   double margin) {
    Limit limits[CONTACTS_MAX];
    Nearest shift;
    for (int i = 0; i < exact_count; i++)
        limits[i] = (Limit){exact[i].normal, -exact[i].gap, 0, exact[i].blur};
    if (!limits_meet(VEC3_ZERO, limits, exact_count, &shift) ||
        (exact_count > 1 && !is_rounding(shift.point, exact, margin)))
        shift.point = VEC3_ZERO;
    if (others && others->count > 0) {
        for (int i = 0; i < others->count; i++)
            limits[i] = (Limit){others->at[i].normal, -others->at[i].gap, others->at[i].slack / 4,
                                others->at[i].blur};
        Nearest clear = limits_nearest(shift.point, limits, others->count);
        if (is_rounding(clear.point, others->at, margin))
            shift = clear;
    }
    return vec3_step_or_zero(position, shift.point, 1);
}

typedef struct {
    Contacts *contacts;
    const Space *space;
    const Body *body;
    double margin;
} Gathering;

// The rule for seams: an edge or a corner that lies on a touched face, or a corner on a touched edge,
// is only a part of that. Its own normal would be a bump.
static bool hides(const Gathering *gathering, const Contact *front, const Contact *other) {
    if (front->feature.rank <= other->feature.rank || vec3_dot(front->normal, other->normal) <= 0)
        return false;
    Vec3 point =
        vec3_step(gathering->body->position, other->normal, -(gathering->space->radius + other->gap));
    double slack = larger(front->slack, other->slack);
    return front->side * feature_elevation(&front->feature, point).height <= slack &&
           feature_covers(&front->feature, point, slack);
}

static bool comes_before(const Contact *a, const Contact *b) {
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(a->normal, axis) != vec3_get(b->normal, axis))
            return vec3_get(a->normal, axis) < vec3_get(b->normal, axis);
    return a->curvature != b->curvature ? a->curvature < b->curvature : a->piece < b->piece;
}

static void remove_at(Contacts *contacts, int index) {
    for (contacts->count--; index < contacts->count; index++)
        contacts->at[index] = contacts->at[index + 1];
}

static bool make_room(Contacts *contacts, double gap) {
    if (contacts->count < CONTACTS_MAX)
        return true;
    int widest = 0;
    for (int i = 1; i < contacts->count; i++)
        if (contacts->at[i].gap > contacts->at[widest].gap)
            widest = i;
    if (contacts->at[widest].gap <= gap)
        return false;
    remove_at(contacts, widest);
    return true;
}

static void add(const Gathering *gathering, const Contact *contact) {
    Contacts *contacts = gathering->contacts;
    for (int i = 0; i < contacts->count; i++)
        if (hides(gathering, &contacts->at[i], contact))
            return;
    for (int i = contacts->count - 1; i >= 0; i--)
        if (hides(gathering, contact, &contacts->at[i]))
            remove_at(contacts, i);
    if (!make_room(contacts, contact->gap))
        return;
    int place = contacts->count++;
    for (; place > 0 && comes_before(contact, &contacts->at[place - 1]); place--)
        contacts->at[place] = contacts->at[place - 1];
    contacts->at[place] = *contact;
}

// A ball that fills a circle or a sphere is held as by a square or a cube round it.
static void add_snug(const Gathering *gathering, Contact contact) {
    const Feature shell = contact.feature;
    if (shell.fence_count > 0)
        return; // the ends of a bend do this already
    for (int k = 0; k < (shell.shape == FEATURE_SPHERE ? 6 : 4); k++) {
        Vec3 inward = vec3_scale(vec3_axis(k / 2), k % 2 ? -1 : 1);
        contact.feature =
            (Feature){FEATURE_FLAT, RANK_FACE, .origin = vec3_step(shell.origin, inward, -shell.radius),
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
    if (vec3_distance(contact->normal, head_on) <= contact->slack * contact->curvature)
        contact->normal = head_on;
}

static void consider(void *context, const Piece *piece, const Feature *feature) {
    const Gathering *gathering = context;
    const Space *space = gathering->space;
    const Vec3 position = gathering->body->position;
    double height = feature_elevation(feature, position).height,
           slack = space_slack(space, feature, position);
    double side = feature_side(feature, height);
    bool snug = side < 0 && touch_is_snug(feature, space->radius, slack);
    double touch = (snug ? SNUG_SLACKS : TOUCH_SLACKS) * slack;
    if (side * height - space->radius > larger(gathering->margin, touch) ||
        !feature_covers(feature, position, slack))
        return;
    Contact contact = {piece, *feature, .side = side};
    contact_measure(&contact, space, position);
    if (space->padding > 0 && feature_is_sharp(feature))
        square_up(&contact, gathering->body->velocity);
    if (snug)
        add_snug(gathering, contact);
    else
        add(gathering, &contact);
}

void contacts_gather(Contacts *contacts, const Space *space, const Body *body, double margin) {
    contacts->count = 0;
    double reach = space->radius + margin + SNUG_SLACKS * ROUNDING * space->size;
    space_near(space, body->position, reach, consider, &(Gathering){contacts, space, body, margin});
}
