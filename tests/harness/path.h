// The rows of a scene, for tests of the engine. They are valid until the next run in the test.
#ifndef HARNESS_PATH_H
#define HARNESS_PATH_H

#include "harness/check.h"
#include "support/march.h"
#include "support/trial.h"

// The scene is the text of a file, with | for a line break. It must run without a problem.
void run_rows(RowChoice rows, const char *format, ...) PRINTF_LIKE(2);
#define RUN(...) run_rows(ROWS_EVENTS, __VA_ARGS__)

// The problem of a scene that must be refused or must fail.
const Problem *run_problem(const char *format, ...) PRINTF_LIKE(1);

size_t row_count(void);

// From 0, or from the end if negative.
const Record *record_at(long index);
const Row *row_at(long index);

// The nth row of this event, from 0.
const Record *record_of(EventKind event, size_t nth);
const Row *row_of(EventKind event, size_t nth);

// The same among the rows of one ball of several; from the end if negative.
const Row *ball_row_of(uint32_t ball, EventKind event, long nth);

size_t count_of(EventKind event);

// What it costs to run a scene, which is given as the lines of a file.
Effort effort_of(const char *scene);

// All but the samples, as "start bounce end".
const char *event_list(void);
#define EVENTS_ARE(list) cr_assert_str_eq(event_list(), list)

// The ball gets from the one row to the other as `march` says, to 1e-10.
void check_marches(Ground ground, const Row *from, const Row *to);

#endif
