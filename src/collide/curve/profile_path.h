// A profile feature along a trajectory, on which neither its distance nor its region is a polynomial.
#ifndef COLLIDE_CURVE_PROFILE_PATH_H
#define COLLIDE_CURVE_PROFILE_PATH_H

#include "collide/curve/profile.h"

typedef struct {
    const Profile *profile;
    const Trajectory *path;
} ProfilePath;

// A ScalarFunction on a ProfilePath.
Evaluation profile_path_distance(const void *context, real s);

// The monotonic intervals of that, as turning_points gives them, wherever it may be within reach.
void profile_path_partition(const ProfilePath *along, Interval interval, real reach, real tolerance,
                            Partition *partition);

typedef struct {
    real radius, reach; // of the ball; and that, with a margin
    bool face_alone;    // leave out where the ball is past the ends of the piece
    void (*visit)(void *context, Interval near);
    void *context;
} NearQuery;

// Visits, in order, the parts of a finite interval on which the ball may be within reach of a piece. They are
// found by conservative advancement from both ends.
void profile_path_visit_near(const ProfilePath *face, Interval interval, const NearQuery *query);

// Where the path is first this much further outside a face's region than it began; or INFINITY.
real profile_path_exit(const ProfilePath *along, real margin);

// Where a path that begins outside that region comes into it, within a finite interval; or INFINITY.
real profile_path_entry(const ProfilePath *along, Interval interval, real tolerance);

#endif
