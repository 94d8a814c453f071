"""The flight of tennis.scene by SciPy's DOP853. Prints the seconds that it takes, the bounces and the end."""
from math import hypot, sqrt
from time import process_time

from scipy.integrate import solve_ivp

RADIUS, INERTIA, GRAVITY, RESTITUTION, FRICTION, DRAG, MAGNUS = 0.033, 0.55, 9.81, 0.8, 0.6, 0.02, 0.0006


def rates(_, state, wx, wy, wz):
    vx, vy, vz = state[3:].tolist()  # plain floats are several times faster than small arrays
    slowing = DRAG * sqrt(vx * vx + vy * vy + vz * vz)
    return (vx, vy, vz, MAGNUS * (wy * vz - wz * vy) - slowing * vx,
            MAGNUS * (wz * vx - wx * vz) - slowing * vy - GRAVITY, MAGNUS * (wx * vy - wy * vx) - slowing * vz)


def gap(_, state, *spin):
    return state[1] - RADIUS


gap.terminal, gap.direction = True, -1


def bounce(state, spin):
    slip_x, slip_z = state[3] + RADIUS * spin[2], state[5] - RADIUS * spin[0]
    share = min(INERTIA / (1 + INERTIA), FRICTION * (1 + RESTITUTION) * -state[4] / (hypot(slip_x, slip_z) or 1))
    state[1], state[3:] = RADIUS, (state[3] - share * slip_x, -RESTITUTION * state[4], state[5] - share * slip_z)
    turn = share / (INERTIA * RADIUS)
    return spin[0] + turn * slip_z, spin[1], spin[2] - turn * slip_x


def fly():
    time, state, spin, bounces = 0, [0, 1, 0, 20, 16, 0], (0, 40, -100), 0
    while True:
        leg = solve_ivp(rates, (time, 10), state, "DOP853", events=gap, args=spin, rtol=1e-12, atol=1e-12)
        time, state = leg.t[-1], leg.y[:, -1].copy()
        if leg.status != 1:
            return bounces, state
        spin, bounces = bounce(state, spin), bounces + 1


def timed():
    start = process_time()
    return fly(), process_time() - start


(count, end), seconds = min((timed() for _ in range(20)), key=lambda run: run[1])
print(f"{seconds:.3g} s, {count} bounces, ends at {end[0]:.14g},{end[1]:.14g},{end[2]:.14g}")
