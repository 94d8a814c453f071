#include "dynamics/fit/slip_direction.h"

// In radians. A longer step is outside the reach of Newton's method.
#define TURN_MAX 0.5

// Each row ends with its right-hand side.
typedef real Equations[FIT_NODES][FIT_NODES + 1];

static void swap_in_pivot(Equations rows, int column) {
    int best = column;
    for (int k = column + 1; k < FIT_NODES; k++)
        if (fabs(rows[k][column]) > fabs(rows[best][column]))
            best = k;
    for (int j = column; j <= FIT_NODES; j++) {
        const real other = rows[best][j];
        rows[best][j] = rows[column][j];
        rows[column][j] = other;
    }
}

// Gaussian elimination. Without a solution, the result is not finite.
static void solve(Equations rows, real unknown[FIT_NODES]) {
    for (int column = 0; column < FIT_NODES; column++) {
        swap_in_pivot(rows, column);
        for (int k = column + 1; k < FIT_NODES; k++) {
            const real factor = rows[k][column] / rows[column][column];
            for (int j = column; j <= FIT_NODES; j++)
                rows[k][j] -= factor * rows[column][j];
        }
    }
    for (int k = FIT_NODES - 1; k >= 0; k--) {
        real rest = rows[k][FIT_NODES];
        for (int j = k + 1; j < FIT_NODES; j++)
            rest -= rows[k][j] * unknown[j];
        unknown[k] = rest / rows[k][k];
    }
}

bool slip_directions_improve(Vec3 directions[FIT_NODES], const Forces forces[FIT_NODES], int resistance,
                             real response) {
    Equations rows = {{0}};
    const Vec3 first_aside = forces[0].resistances[resistance].aside;
    for (int k = 0; k < FIT_NODES; k++) {
        const ResistanceForce *at = &forces[k].resistances[resistance];
        // The motion at the start may be too slow to have a direction. So the first equation chooses the one
        // that makes the fit smooth.
        rows[0][k] = chebyshev_highest[k] * vec3_dot(at->aside, first_aside);
        rows[0][FIT_NODES] -= chebyshev_highest[k] * vec3_dot(at->along, first_aside);
        if (k == 0)
            continue;
        for (int j = 0; j < FIT_NODES; j++) {
            const ResistanceForce *other = &forces[j].resistances[resistance];
            rows[k][j] =
                response * chebyshev_integral[k][j] * other->force * vec3_dot(other->aside, at->aside);
        }
        rows[k][k] += at->speed;
        rows[k][FIT_NODES] = at->drift;
    }
    real turn[FIT_NODES];
    solve(rows, turn);
    for (int k = 0; k < FIT_NODES; k++) {
        if (!(fabs(turn[k]) <= TURN_MAX))
            return false;
        directions[k] = vec3_madd(forces[k].resistances[resistance].along,
                                  forces[k].resistances[resistance].aside, turn[k]);
    }
    return true;
}
