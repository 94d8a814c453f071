#include "app/batch.h"

#include "app/progress.h"

#include <stdlib.h>
#include <string.h>

enum { LABEL_BYTES_MAX = 1 << 16 }; // in a batch, but for its last

static void forget_series(Batch *batch) {
    for (size_t i = 0; i < batch->series.count; i++)
        series_free(&batch->series.items[i]);
    batch->series.count = 0;
}

bool batch_fill(Batch *batch, Source *source, uint64_t most, bool may_wait) {
    forget_series(batch);
    batch->size = batch->failures = batch->messages.count = 0;
    for (size_t bytes = 0; batch->size < most && bytes < LABEL_BYTES_MAX; batch->series.count++) {
        ARRAY_RESERVE(batch->series, batch->series.count + 1);
        Series *series = &batch->series.items[batch->series.count];
        if (!source_take(source, most - batch->size, may_wait && batch->size == 0, series))
            break;
        batch->size += series->count;
        bytes += series->row.label ? strlen(series->row.label) : 0;
    }
    return batch->size > 0;
}

// Without the memory for its message, a failure is still counted.
static void note_failure(Batch *batch, const Problem *problem) {
    const size_t room = strlen(problem->text) + sizeof "bounce: \n";
    if (ARRAY_TRY_RESERVE(batch->messages, batch->messages.count + room))
        batch->messages.count += (size_t)snprintf(batch->messages.items + batch->messages.count, room,
                                                  "bounce: %s\n", problem->text);
    batch->failures++;
}

void batch_run(Batch *batch, const App *app) {
    const double start = seconds_now();
    for (const Series *series = batch->series.items; series < batch->series.items + batch->series.count;
         series++)
        for (uint64_t i = 0; i < series->count && !batch->out.closed; i++) {
            Variation swept;
            Shot shot;
            Problem problem;
            RowWriter writer = {
                &app->table,
                &batch->out,
                {series->number + i, series->row.label, .swept = &swept, .boundary = &app->boundary},
                false};
            if (series_shot(series, i, app, &swept, &shot, &problem) &&
                app_run_shot(app, &shot, &writer, &problem))
                continue;
            table_write_row(&writer, &(Row){.event = EVENT_ERROR});
            series_locate(series, i, app, &problem);
            note_failure(batch, &problem);
        }
    batch->seconds = seconds_now() - start;
}

void batch_free(Batch *batch) {
    forget_series(batch);
    free(batch->series.items);
    free(batch->messages.items);
}
