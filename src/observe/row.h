// What a run tells the outside.
#ifndef OBSERVE_ROW_H
#define OBSERVE_ROW_H

#include "math/trajectory.h"

#include <stddef.h>
#include <stdint.h>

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
    EVENT_EXIT,
    EVENT_END,
    EVENT_ESCAPE,
    EVENT_ERROR, // of a shot among many; its row has no state
    EVENT_KINDS
} EventKind;

// The most surfaces that one row names.
enum { SURFACE_SET_MAX = 64 };

// Places in the scene, rising, each once.
typedef struct {
    int count;
    uint32_t index[SURFACE_SET_MAX];
} SurfaceSet;

// Where the ball meets a surface.
typedef struct {
    Vec3 normal, point;
    uint32_t face;   // 0 if the surface is all one
    bool on_arrival; // the ball has just run into it, with this velocity
    Vec3 arrival;
} ContactPoint;

// The pointers are NULL where they do not apply, and are valid only while the row is being written.
typedef struct {
    EventKind event;
    real time;
    Vec3 position, velocity, spin;
    real energy, distance;
    uint64_t bounces;
    const SurfaceSet *surfaces;
    const ContactPoint *contact;
} Row;

typedef enum { ROWS_ALL, ROWS_EVENTS, ROWS_SAMPLES, ROWS_LAST } RowChoice;

typedef struct {
    RowChoice rows;
    bool apex;
    bool distance; // the path is measured only on request
    // Returns false to end the run.
    bool (*write)(void *context, const Row *row);
    void *context;
    // NULL, or takes the path itself, each arc before any row at its end. `time` is when the arc begins.
    // The last one of a ball that escapes may be endless. Returns false to end the run.
    bool (*trace)(void *context, const Trajectory *trajectory, real time);
} Sink;

void surface_set_add(SurfaceSet *set, uint32_t index);
bool surface_set_equal(const SurfaceSet *a, const SurfaceSet *b);

#endif
