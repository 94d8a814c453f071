#include "input/options/ball_text.h"

#include "input/options/attribute.h"
#include "input/text/value.h"

#include <stdlib.h>

typedef struct {
    Ball ball;
    char *name;
    real speed, seed;
} BallTarget;

static BallTarget target_new(void) {
    return (BallTarget){{.position.x = NAN, .radius = NAN, .inertia = NAN, .mass = NAN}, .seed = 1};
}

static bool set_attribute(Attribute attribute, Slice value, void *context, Problem *problem) {
    BallTarget *target = context;
    switch (attribute) {
    case ATTRIBUTE_NAME:
        return name_read(value, &target->name, problem);
    case ATTRIBUTE_VEL:
        return value_vector(value, &target->ball.velocity, problem);
    case ATTRIBUTE_SPIN:
        return value_spin(value, &target->ball.spin, problem);
    case ATTRIBUTE_RADIUS:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &target->ball.radius, problem);
    case ATTRIBUTE_MASS:
        return value_scalar(value, RANGE_POSITIVE, &target->ball.mass, problem);
    case ATTRIBUTE_INERTIA:
        return value_or_infinite(value, RANGE_POSITIVE, &target->ball.inertia, problem);
    case ATTRIBUTE_SPEED:
        return value_scalar(value, RANGE_NOT_NEGATIVE, &target->speed, problem);
    default:
        return value_scalar(value, RANGE_WHOLE, &target->seed, problem);
    }
}

bool ball_read(Slice text, Balls *balls, Problem *problem) {
    BallTarget target = target_new();
    const Slice fields = attributes_skip_fields(&text, OWNER_BALL);
    if (value_vector(fields, &target.ball.position, problem) &&
        attributes_parse(text, OWNER_BALL, set_attribute, &target, problem))
        return balls_add(balls, &target.ball, 1, target.name, problem);
    free(target.name);
    return false;
}

// N and then the corners.
static bool read_count_and_box(Slice text, real *count, Aabb *box, Problem *problem) {
    const Slice first = scan_outside_brackets(&text, " :;,");
    while (scan_take(&text, ' ') || scan_take(&text, ':') || scan_take(&text, ';') || scan_take(&text, ','))
        continue;
    if (slice_is_empty(text))
        return REFUSE(problem, "write a count and the corners of a box, N:MIN:MAX, such as 50:0,0:10,10");
    if (!value_scalar(first, RANGE_COUNT, count, problem) || !value_bounds(text, box, problem))
        return false;
    if (isinf(box->max.z))
        box->min.z = box->max.z = 0;
    return true;
}

bool random_balls_read(Slice text, Balls *balls, Problem *problem) {
    BallTarget target = target_new();
    const Slice fields = attributes_skip_fields(&text, OWNER_RANDOM_BALLS);
    const uint32_t first = (uint32_t)balls->list.count;
    real count;
    Aabb box;
    if (!read_count_and_box(fields, &count, &box, problem) ||
        !attributes_parse(text, OWNER_RANDOM_BALLS, set_attribute, &target, problem) ||
        !balls_add(balls, &target.ball, count, NULL, problem))
        return false;
    ARRAY_PUSH(balls->random,
               ((RandomBalls){first, (uint32_t)count, box, target.speed, (uint64_t)target.seed}));
    return true;
}
