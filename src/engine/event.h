// Something that happens to the ball at an instant, and what it has cost the engine to get there.
#ifndef ENGINE_EVENT_H
#define ENGINE_EVENT_H

#include "engine/proxy.h"

typedef enum {
    EVENT_START,
    EVENT_SAMPLE,
    EVENT_BOUNCE,
    EVENT_SLIDE,
    EVENT_ROLL,
    EVENT_LEAVE,
    EVENT_CROSS,
    EVENT_APEX,
    EVENT_REST,
    EVENT_STOP,
    EVENT_CRUSH,
    EVENT_EXIT,
    EVENT_END,
    EVENT_ESCAPE,
    EVENT_ERROR, // of a shot among many; its row has no state
    EVENT_KINDS
} EventKind;

static inline bool event_ends_the_run(EventKind kind) {
    return kind == EVENT_REST || kind == EVENT_STOP || kind == EVENT_CRUSH || kind == EVENT_EXIT ||
           kind == EVENT_END || kind == EVENT_ESCAPE || kind == EVENT_ERROR;
}

// Where the ball meets a surface.
typedef struct {
    Vec3 normal, point;
    uint32_t surface;  // its place in the scene
    uint32_t face;     // 0 if the surface is all one
    bool has_incoming; // the ball has just run into it, with this velocity relative to it
    Vec3 incoming;
} ContactPoint;

static inline real contact_point_impact_speed(const ContactPoint *contact) {
    return fabs(vec3_dot(contact->normal, contact->incoming));
}

// It has no time: that is the ball's clock, or a place on a segment.
typedef struct {
    EventKind kind;
    Vec3 position; // of the true centre
    Twist twist;   // after it
    SurfaceSet surfaces;
    bool has_contact;
    ContactPoint contact;
} Event;

// The event has no surface yet.
static inline void event_begin(Event *event, EventKind kind, Vec3 position, Twist twist) {
    event->kind = kind;
    event->position = position;
    event->twist = twist;
    event->surfaces.count = 0;
    event->has_contact = false;
}

// The primitive lies this far from the centre, against the normal. `incoming` is the velocity with which the
// ball ran into it, or NULL. An event that names no surface yet gets the primitive's.
static inline void event_touch(Event *event, const Primitive *primitive, Vec3 normal, real distance,
                               const Vec3 *incoming) {
    if (event->surfaces.count == 0)
        event->surfaces.index[event->surfaces.count++] = primitive->surface;
    event->has_contact = true;
    event->contact = (ContactPoint){normal,
                                    vec3_madd_or_zero(event->position, normal, -distance),
                                    primitive->surface,
                                    primitive->face,
                                    incoming != NULL,
                                    incoming ? *incoming : VEC3_ZERO};
}

// Counts of the engine's costliest steps. They tell what a run has cost, and are the same on every machine.
typedef struct {
    uint64_t force_samples;       // of the forces in contact, each at all the nodes of a fit
    uint64_t features;            // and primitives, that were searched for a time of impact
    uint64_t contact_pairs;       // the square of the number of contacts, at each instant
    uint64_t friction_iterations; // times their contacts
} Effort;

#endif
