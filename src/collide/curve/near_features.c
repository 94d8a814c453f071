#include "collide/curve/near_features.h"

#include "collide/curve/profile_path.h"

typedef struct {
    const NearFeatureQuery *query;
    Feature face;
} Visit;

static void visit_ends(const NearFeatureQuery *query, bool joined, Interval near) {
    for (int end = 0; end < 2; end++)
        if (query->primitive->curve.piece->is_joined[end] == joined) {
            Feature edge;
            primitive_feature(query->primitive, 1 + end, &edge);
            query->visit(query->context, query->primitive, &edge, near);
        }
}

// Where two pieces join smoothly, the edge only seals the crack between their regions.
static void visit_face(void *context, Interval near) {
    const Visit *visit = context;
    visit->query->visit(visit->query->context, visit->query->primitive, &visit->face, near);
    visit_ends(visit->query, true, near);
}

static void visit_free_ends(void *context, Interval near) {
    visit_ends(((const Visit *)context)->query, false, near);
}

void near_features_visit(const NearFeatureQuery *query, Interval interval) {
    const bool *is_joined = query->primitive->curve.piece->is_joined;
    Visit visit = {.query = query};
    primitive_feature(query->primitive, 0, &visit.face);
    const ProfilePath along = {&visit.face.profile, query->path};
    profile_path_visit_near(&along, interval,
                            &(NearQuery){query->radius, query->reach, true, visit_face, &visit});
    if (!is_joined[0] || !is_joined[1])
        profile_path_visit_near(&along, interval,
                                &(NearQuery){query->radius, query->reach, false, visit_free_ends, &visit});
}
