// The event calendar: one time for each ball, in a tournament tree whose winner is the soonest.
#ifndef RUN_BALLS_CALENDAR_H
#define RUN_BALLS_CALENDAR_H

#include "math/real.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    real time;
    uint32_t ball;
} CalendarEntry;

// The children of node k are 2k and 2k + 1, and the leaves follow the inner nodes.
typedef struct {
    CalendarEntry *nodes;
    size_t leaves;
} Calendar;

// Every time starts infinite.
void calendar_open(Calendar *calendar, size_t balls);
void calendar_close(Calendar *calendar);

void calendar_set(Calendar *calendar, uint32_t ball, real time);

static inline CalendarEntry calendar_next(const Calendar *calendar) {
    return calendar->nodes[1];
}

// The winner of the other half, which is the next winner as often as not.
static inline uint32_t calendar_runner_up(const Calendar *calendar) {
    const CalendarEntry *nodes = calendar->nodes;
    return calendar->leaves > 1 ? nodes[2 + (nodes[2].ball == nodes[1].ball)].ball : 0;
}

#endif
