#include "harness/path.h"

#include "output/column.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each test is a process of its own.
static Records records;
static Trial trial; // open until the next run, since it owns the shot's formulas

static bool run(RowChoice rows, const char *format, va_list arguments) {
    static char text[1 << 16];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *bar = text; (bar = strchr(bar, '|'));)
        *bar = '\n';
    free(records.items);
    records = (Records){0};
    trial_close(&trial);
    const bool ok = trial_open(&trial, text);
    trial.request.apex = strstr(text, "# with apexes") != NULL;
    return ok && trial_record(&trial, rows, &records);
}

void run_rows(RowChoice rows, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bool ok = run(rows, format, arguments);
    va_end(arguments);
    cr_assert(ok, "%s: %s", format, trial.problem.text);
}

const Problem *run_problem(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bool ok = run(ROWS_LAST, format, arguments);
    va_end(arguments);
    cr_assert(!ok, "no problem with: %s", format);
    return &trial.problem;
}

size_t row_count(void) {
    return records.count;
}

const Record *record_at(long index) {
    const size_t place = (size_t)(index < 0 ? (long)records.count + index : index);
    cr_assert(place < records.count, "no row %ld in: %s", index, event_list());
    return &records.items[place];
}

const Row *row_at(long index) {
    return &record_at(index)->row;
}

const Record *record_of(EventKind event, size_t nth) {
    size_t i = 0;
    while (i < records.count && (records.items[i].row.event != event || nth-- > 0))
        i++;
    return record_at((long)i);
}

const Row *row_of(EventKind event, size_t nth) {
    return &record_of(event, nth)->row;
}

const Row *ball_row_of(uint32_t ball, EventKind event, long nth) {
    const long step = nth < 0 ? -1 : 1, count = (long)row_count();
    for (long i = nth < 0 ? count - 1 : 0, left = nth < 0 ? -nth - 1 : nth; i >= 0 && i < count; i += step)
        if (row_at(i)->ball == ball && row_at(i)->event == event && left-- == 0)
            return row_at(i);
    cr_assert_fail("ball%u has no such row", ball + 1);
    return NULL;
}

size_t count_of(EventKind event) {
    size_t count = 0;
    for (size_t i = 0; i < records.count; i++)
        count += records.items[i].row.event == event;
    return count;
}

const char *event_list(void) {
    static char list[512];
    size_t length = 0;
    list[0] = '\0';
    for (size_t i = 0; i < records.count && length < sizeof list - 16; i++)
        if (records.items[i].row.event != EVENT_SAMPLE)
            length += (size_t)snprintf(list + length, 16, "%s%s", length ? " " : "",
                                       event_names[records.items[i].row.event]);
    return list;
}

void check_marches(Ground ground, const Row *from, const Row *to) {
    const Row want = march(&trial.request.shot, ground, from, to->time);
    cr_assert_gt(to->time, from->time);
    NEAR_VECTOR(to->position, want.position.x, want.position.y, want.position.z, 1e-10);
    NEAR_VECTOR(to->velocity, want.velocity.x, want.velocity.y, want.velocity.z, 1e-10);
    NEAR_VECTOR(to->spin, want.spin.x, want.spin.y, want.spin.z, 1e-10);
    NEAR(to->distance, want.distance, 1e-10);
}

Effort effort_of(const char *scene) {
    Trial own;
    Effort effort;
    cr_assert(trial_open(&own, scene), "%s", own.problem.text);
    cr_assert(run_shot(&own.geometry, &own.request.shot,
                       &(Sink){ROWS_LAST, .write = trial_ignore_row, .effort = &effort}, &own.problem));
    trial_close(&own);
    return effort;
}
