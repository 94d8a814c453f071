// Most of a long run is straight flight from one clean hit (see geom/ray.h) to the next. There the three
// steps of the event loop come to a few formulas. At the least doubt, this hands the ball back to them as it
// is.
//
// The path must not depend on which rows are wanted, so only the reporting does.
#include "sim/flight.h"
#include "sim/impact.h"

// What holds for the whole way.
typedef struct {
    Space *space;
    const Layer *solids;
    double slowest; // rebound that is sure not to settle
    double deadline;
    bool bounded;
    uint32_t near[LAYER_TREES]; // see tree_cast
} Course;

// The true centre, just after a bounce.
typedef struct {
    Vec3 position, velocity;
    const Piece *piece;
    Vec3 normal;
    double rebound; // its speed off the piece
    double time;    // since the one before
} Bounce;

static inline double gap_to(const Feature *plane, Vec3 point, double radius) {
    return vec3_dot(plane->axis, vec3_sub(point, plane->origin)) - radius;
}

static inline void sight_planes(const Course *course, const Bounce *from, Sighting *hit) {
    const Feature *planes = course->space->planes;
    const size_t count = course->solids->planes.count;
    size_t first = count;
    double soonest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double closing = -vec3_dot(planes[i].axis, from->velocity);
        if (closing <= 0)
            continue;
        const double time = gap_to(&planes[i], from->position, course->space->true_radius) / closing;
        first = time < soonest ? i : first;
        soonest = smaller(time, soonest);
    }
    *hit = (Sighting){.time = soonest};
    if (first < count) {
        const Piece *piece = &course->solids->planes.items[first];
        *hit = (Sighting){soonest,
                          soonest,
                          piece,
                          planes[first].origin,
                          vec3_dot(planes[first].axis, piece->flat.normal) < 0 ? -1 : 1,
                          -1};
    }
}

static inline int planes_within(const Course *course, Vec3 point, double margin) {
    int count = 0;
    for (size_t i = 0; i < course->solids->planes.count; i++)
        count += gap_to(&course->space->planes[i], point, course->space->true_radius) <= margin;
    return count;
}

// Replaces the hit if a piece comes first. False if in doubt.
static bool sight_pieces(Course *course, const Bounce *from, Sighting *hit) {
    const double size = course->space->size, start = vec3_largest(from->position),
                 fastest = vec3_largest(from->velocity);
    const double level = larger(fabs(from->velocity.x), fabs(from->velocity.y));
    if (start > FAR_AWAY * size || (course->solids->trees[1].nodes && !(level > CLEAN_ANGLE * fastest)))
        return false;
    const double gone = 2 * (start + 2 * size) / (course->solids->trees[1].nodes ? level : fastest);
    Ray ray = {from->position,
               from->velocity,
               course->space->true_radius,
               CLEAN_MARGIN * (size + start),
               from->piece,
               {smaller(hit->time, gone), .early = INFINITY},
               INFINITY};
    for (int i = 0; i < LAYER_TREES; i++)
        if (course->solids->trees[i].nodes)
            course->near[i] = tree_cast(&course->solids->trees[i], &ray, size + start, course->near[i]);
    if (ray.hit.piece)
        *hit = ray.hit;
    return ray.doubt > hit->time;
}

// False unless there is a next bounce, and it is clean.
static inline bool find_bounce(Course *course, const Bounce *from, Bounce *next) {
    const Space *space = course->space;
    Sighting hit;
    sight_planes(course, from, &hit);
    if ((course->solids->pieces.count > 0 && !sight_pieces(course, from, &hit)) || !hit.piece)
        return false;
    const Surface *surface = space_surface(space, hit.piece);
    const Material material = surface_material(surface, &space->world->material);
    const Vec3 arrival = vec3_step(from->position, from->velocity, hit.time);
    double gap;
    const Vec3 normal = sighting_normal(&hit, arrival, space->true_radius, &gap);
    const double speed = vec3_largest(from->velocity), closing = -vec3_dot(normal, from->velocity);
    const double margin = CLEAN_MARGIN * (space->size + vec3_largest(from->position) + speed * hit.time);
    *next = (Bounce){vec3_step_or_zero(arrival, normal, -gap),
                     impact_on_one(from->velocity, normal, material.restitution),
                     hit.piece,
                     normal,
                     material.restitution * closing,
                     hit.time};
    return !surface->stop && material.friction == 0 &&
           next->rebound > larger(course->slowest, CLEAN_ANGLE * speed) &&
           hit.time * smaller(closing, from->rebound) > margin &&
           planes_within(course, arrival, margin) == (hit.piece->kind == PIECE_PLANE) &&
           (!course->bounded || box_contains(box_grown(space->world->bounds, -margin), arrival));
}

// False if the ball is not flying straight, clear of all but what it has just bounced off.
static bool open_course(const Flight *flight, Course *course, Bounce *start) {
    Space *space = flight->space;
    const Body *body = &flight->body;
    const Air *air = &space->world->air;
    const Layer *solids = &space->scene->solids;
    if (!vec3_is_zero(space->world->gravity) || air->drag + air->damping + air->magnus > 0 ||
        flight->support.count > 0 || flight->announced.count > 0 || flight->contacts.count > 1 ||
        vec3_largest(body->lift) > 2 * space->padding ||
        (solids->pieces.count > 0 && !(space->size > 1 / FLOAT_RANGE && space->size < FLOAT_RANGE)))
        return false;
    const Schedule *schedule = &flight->shot->schedule;
    *course = (Course){space,
                       solids,
                       2 * flight_settle(flight),
                       smaller(schedule->time * (1 - CLEAN_MARGIN), RANGE_MAX),
                       isfinite(space->world->bounds.max.x),
                       {0}};
    *start = (Bounce){vec3_sub(body->position, body->lift), body->twist.linear, .rebound = INFINITY};
    if (flight->contacts.count == 1) {
        start->piece = flight->contacts.at->piece;
        start->rebound = vec3_dot(flight->contacts.at->normal, start->velocity);
    }
    return start->rebound > CLEAN_ANGLE * vec3_largest(start->velocity) &&
           vec3_largest(start->velocity) > 1 / FLOAT_RANGE;
}

// Writes the rows on the way to a bounce, and its own.
static bool report_bounce(Flight *flight, const Bounce *from, const Bounce *bounce, Problem *problem) {
    Report *report = flight->report;
    const Vec3 spin = flight->body.twist.angular;
    report_stand(report, from->position, (Twist){from->velocity, spin});
    report->now.path.end = bounce->time;
    if (!flight_pass(flight, problem))
        return false;
    SurfaceSet surfaces;
    surfaces.count = 1;
    surfaces.index[0] = bounce->piece->surface;
    const Meeting meeting = {bounce->normal,
                             vec3_step_or_zero(bounce->position, bounce->normal, -flight->space->true_radius),
                             bounce->piece->face, true, from->velocity};
    report_stand(report, bounce->position, (Twist){bounce->velocity, spin});
    Row row = report_row(report, EVENT_BOUNCE, 0);
    row.surfaces = &surfaces;
    row.meeting = &meeting;
    report_event(report, &row);
    return true;
}

static void hand_back(Flight *flight, const Bounce *last) {
    Body *body = &flight->body;
    Space *space = flight->space;
    body->lift = body->first_lift = vec3_scale(last->normal, space->padding);
    body->position = vec3_add(last->position, body->lift);
    body->twist.linear = last->velocity;
    flight->stalls = 0;
    if (space->scene->solids.size == 0)
        space->size = larger(space->size, vec3_dot_terms(last->normal, last->position));
}

bool flight_shortcut(Flight *flight, Problem *problem) {
    Course course;
    Bounce last, next;
    if (!open_course(flight, &course, &last))
        return true;
    Report *report = flight->report;
    const uint64_t before = report->bounces;
    const bool unwatched = report_is_unwatched(report) && layer_is_empty(&flight->space->scene->sensors);
    while (!report->finished && find_bounce(&course, &last, &next) &&
           report->now.clock.value + next.time < course.deadline) {
        if (unwatched && report->bounces + 1 != flight->shot->schedule.bounces)
            report_skip_bounce(report, next.time, next.position, next.velocity);
        else if (!report_bounce(flight, &last, &next, problem))
            return false;
        last = next;
    }
    if (report->bounces > before)
        hand_back(flight, &last);
    return true;
}
