// Most of a long run is straight flight from one clean hit (see geom/ray.h) to the next-> There the three
// steps of the event loop come to a few formulas. At the least doubt, this hands the ball back to them as it
// is.
//
// The path must not depend on which rows are wanted, so only the reporting does.
#include "sim/flight.h"
#include "sim/force.h"
#include "sim/impact.h"

// What holds for the whole way.
typedef struct {
    const Space *space;
    const Layer *solids;
    double speed;   // at first, and so at most
    double slowest; // rebound that is sure not to settle or to graze
    double deadline;
    bool bounded;
    Branch near[LAYER_TREES]; // see tree_cast
} Course;

// The planes, as seen from a point of the path.
typedef struct {
    size_t first; // that the ball will meet, or their count
    double time;  // until then
    int touched;  // how many are within the margin
} Survey;

// The true centre, just after a bounce.
typedef struct {
    Vec3 position, velocity;
    const Piece *piece;
    Vec3 normal;
    bool convex;    // the piece is, seen from this side
    double rebound; // its speed off the piece
    double time;    // since the one before
    Survey planes;
} Bounce;

static inline Survey survey_planes(const Course *course, Vec3 position, Vec3 velocity, double margin) {
    const Limit *fronts = course->space->fronts;
    const size_t count = course->solids->planes.count;
    const Vec3 back = vec3_scale(velocity, -1);
    Survey survey = {count, INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        const double gap = vec3_dot(fronts[i].normal, position) - fronts[i].least;
        const double closing = vec3_dot(fronts[i].normal, back);
        survey.touched += gap <= margin;
        if (closing > 0 && gap < closing * survey.time) {
            survey.first = i;
            survey.time = gap / closing;
        }
    }
    return survey;
}

// Sets the hit to the first piece that comes before the planes, if there is one. False if in doubt.
static bool sight_pieces(Course *course, const Bounce *from, Ray *ray) {
    const Tree *trees = course->solids->trees;
    const double size = course->space->size, start = vec3_largest(from->position),
                 fastest = vec3_largest(from->velocity);
    const double across = trees[1].cells ? larger(fabs(from->velocity.x), fabs(from->velocity.y)) : fastest;
    if (start > FAR_AWAY * size || !(across > CLEAN_ANGLE * fastest))
        return false;
    ray_aim(ray, from->position, from->velocity, smaller(from->planes.time, 2 * (start + 2 * size) / across));
    ray->radius = course->space->true_radius;
    ray->margin = CLEAN_MARGIN * (size + start);
    ray->left = from->piece;
    ray->left_for_good = from->convex;
    for (int i = 0; i < LAYER_TREES; i++)
        if (trees[i].cells)
            tree_cast(&trees[i], ray, size + start, &course->near[i]);
    return ray->doubt > (ray->hit.piece ? ray->hit.time : from->planes.time);
}

// Sets the piece, the normal, the time and the position. False if there is no next hit, or some doubt of it.
static inline bool find_hit(Course *course, const Bounce *from, Bounce *next) {
    const Space *space = course->space;
    Ray ray;
    ray.hit.piece = NULL;
    if (layer_has_trees(course->solids) && !sight_pieces(course, from, &ray))
        return false;
    if (!ray.hit.piece && from->planes.first == course->solids->planes.count)
        return false;
    next->time = ray.hit.piece ? ray.hit.time : from->planes.time;
    const Vec3 arrival = vec3_step(from->position, from->velocity, next->time);
    double gap;
    if (ray.hit.piece) {
        next->piece = ray.hit.piece;
        next->convex = ray.hit.piece->kind != PIECE_BEND && (ray.hit.side > 0 || ray.hit.radius < 0);
        next->normal = sighting_normal(&ray.hit, arrival, space->true_radius, &gap);
    } else {
        const Feature *plane = &space->planes[from->planes.first];
        next->piece = &course->solids->planes.items[from->planes.first];
        next->normal = plane->axis;
        next->convex = true;
        gap = vec3_dot(plane->axis, vec3_sub(arrival, plane->origin)) - space->true_radius;
    }
    next->position = vec3_step_or_zero(arrival, next->normal, -gap);
    return true;
}

// False unless there is a next bounce, and it is clean.
static inline bool find_bounce(Course *course, const Bounce *from, Bounce *next) {
    if (!find_hit(course, from, next))
        return false;
    const Space *space = course->space;
    const Material material = space_material(space, next->piece);
    const double closing = -vec3_dot(next->normal, from->velocity);
    const double margin =
        CLEAN_MARGIN * (space->size + vec3_largest(from->position) + course->speed * next->time);
    next->velocity = impact_on_one(from->velocity, next->normal, material.restitution);
    next->rebound = material.restitution * closing;
    next->planes =
        survey_planes(course, vec3_step(from->position, from->velocity, next->time), next->velocity, margin);
    return !space_is_stop(space, next->piece) && material.friction == 0 && next->rebound > course->slowest &&
           next->time * smaller(closing, from->rebound) > margin &&
           next->planes.touched == (next->piece->kind == PIECE_PLANE) &&
           (!course->bounded || box_contains(box_grown(space->world->bounds, -margin), next->position));
}

// False if the ball is not flying straight, clear of all but what it has just bounced off.
static bool open_course(const Flight *flight, Course *course, Bounce *start) {
    const Space *space = flight->space;
    const Body *body = &flight->body;
    const Layer *solids = &space->scene->solids;
    if (!vec3_is_zero(space->world->gravity) || !air_is_absent(&space->world->air) ||
        flight->support.count > 0 || flight->announced.count > 0 || flight->contacts.count > 1 ||
        vec3_largest(body->lift) > 2 * space->padding ||
        (layer_has_trees(solids) && !(space->size > 1 / FLOAT_RANGE && space->size < FLOAT_RANGE)))
        return false;
    const Schedule *schedule = &flight->shot->schedule;
    const double speed = vec3_length(body->twist.linear);
    *course = (Course){space,
                       solids,
                       speed,
                       larger(2 * flight_settle(flight), CLEAN_ANGLE * speed),
                       smaller(schedule->time * (1 - CLEAN_MARGIN), RANGE_MAX),
                       isfinite(space->world->bounds.max.x),
                       {0}};
    *start = (Bounce){vec3_sub(body->position, body->lift), body->twist.linear, .rebound = INFINITY};
    start->planes = survey_planes(course, start->position, start->velocity, 0);
    if (flight->contacts.count == 1) {
        start->piece = flight->contacts.at->piece;
        start->rebound = vec3_dot(flight->contacts.at->normal, start->velocity);
    }
    return start->rebound > CLEAN_ANGLE * speed && speed > 1 / FLOAT_RANGE;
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
    Bounce both[2], *last = &both[0], *next = &both[1];
    if (!open_course(flight, &course, last))
        return true;
    Report *report = flight->report;
    const uint64_t before = report->bounces;
    const bool unwatched = report_is_unwatched(report) && layer_is_empty(&flight->space->scene->sensors);
    while (!report->finished && find_bounce(&course, last, next) &&
           report->now.clock.value + next->time < course.deadline) {
        if (unwatched && report->bounces + 1 != flight->shot->schedule.bounces)
            report_skip_bounce(report, next->time, next->position, next->velocity);
        else if (!report_bounce(flight, last, next, problem))
            return false;
        Bounce *spare = last;
        last = next;
        next = spare;
    }
    if (report->bounces > before)
        hand_back(flight, last);
    return true;
}
