#include "run/balls/calendar.h"

#include "base/memory.h"

#include <stdlib.h>

void calendar_open(Calendar *calendar, size_t balls) {
    *calendar = (Calendar){memory_for_search(2 * balls * sizeof *calendar->nodes), balls};
    for (size_t node = 0; node < 2 * balls; node++)
        calendar->nodes[node] = (CalendarEntry){INFINITY, 0};
}

void calendar_close(Calendar *calendar) {
    free(calendar->nodes);
}

void calendar_set(Calendar *calendar, uint32_t ball, real time) {
    CalendarEntry *const nodes = calendar->nodes;
    size_t node = calendar->leaves + ball;
    for (; node > 1; node /= 2) {
        const CalendarEntry rival = nodes[node ^ 1];
        nodes[node] = (CalendarEntry){time, ball};
        ball ^= (ball ^ rival.ball) & -(uint32_t)(rival.time < time); // a branch would be a toss of a coin
        time = smaller(rival.time, time);
    }
    nodes[1] = (CalendarEntry){time, ball};
}
