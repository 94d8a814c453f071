// Judges the column `uncertainty`. Random scenes are run here and by bounce-quad, whose rows stand for those
// of exact arithmetic.
#include "support/scenery.h"

#include "output/column.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Each scene gives so many samples, and as many of its events at most, so that all weigh about the same.
enum { ROWS_PER_SCENE = 16, KINDS_MAX = 32 };

// The promise: the error is under the estimate in the first share of the rows, and the estimate is within
// this factor of the error, or of a rounding, in the second.
#define COVERED_SHARE 0.99
#define CLOSE_SHARE 0.90
#define CLOSE_FACTOR 1000

typedef struct {
    const char *name;
    uint64_t rows, covered, close;
    uint64_t kept, kept_close; // of the rows whose path is not lost
} Score;

typedef struct {
    long double position[3];
    char event[16];
} ExactRow;

typedef ARRAY(ExactRow) ExactRows;

// The command has $SCENE for the file, and so needs no quoting.
static bool run_exactly(RowChoice choice, ExactRows *rows) {
    char command[160];
    snprintf(command, sizeof command,
             "\"$BOUNCE_QUAD\" \"$SCENE\" %s --no-header -p 24 -c x,y,z,event 2>/dev/null",
             choice == ROWS_SAMPLES ? "--samples" : "--events");
    FILE *pipe = popen(command, "r");
    char line[256];
    while (pipe && fgets(line, sizeof line, pipe)) {
        ExactRow row;
        char *at = line;
        for (int axis = 0; axis < 3; axis++, at++)
            row.position[axis] = strtold(at, &at);
        snprintf(row.event, sizeof row.event, "%.*s", (int)strcspn(at, "\n"), at);
        ARRAY_PUSH(*rows, row);
    }
    return pipe && pclose(pipe) == 0;
}

static long double error_of(const Row *row, const ExactRow *exact) {
    long double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += pow(vec3_get(row->position, axis) - exact->position[axis], 2);
    return sqrt(sum);
}

static void judge_row(Score *score, const Trial *trial, const Row *row, const ExactRow *exact, bool shows) {
    const Geometry *geometry = &trial->geometry;
    const real size = larger(larger(geometry->solids.size, vec3_largest(geometry->period)),
                             larger(vec3_largest(row->position), vec3_largest(row->shot->ball.position)));
    const long double error = error_of(row, exact);
    const bool covered = error <= row->uncertainty, is_kept = row->uncertainty < size,
               close = row->uncertainty <= CLOSE_FACTOR * fmax(error, REAL_EPSILON * size);
    score->rows++;
    score->covered += covered;
    score->close += close;
    score->kept += is_kept;
    score->kept_close += is_kept && close;
    if (shows)
        printf("# t %-10.6g %-7s error %-9.2Lg uncertainty %-9.2g%s\n", (double)row->time,
               event_names[row->event], error, (double)row->uncertainty,
               !covered ? " too low"
               : !close ? " too high"
                        : "");
}

// Rows are paired in their order, for as long as their events are the same.
static bool judge_rows(Score *score, Trial *trial, RowChoice choice, bool shows) {
    Records own;
    ExactRows exact = {0};
    const bool ok = trial_record_estimates(trial, choice, (Estimates){.uncertainty = true}, &own) &&
                    run_exactly(choice, &exact);
    size_t count = 0;
    while (ok && count < own.count && count < exact.count &&
           strcmp(event_names[own.items[count].row.event], exact.items[count].event) == 0)
        count++;
    const size_t stride = (count + ROWS_PER_SCENE - 2) / ROWS_PER_SCENE;
    for (size_t i = stride; stride > 0 && i < count; i += stride)
        judge_row(score, trial, &own.items[i].row, &exact.items[i], shows);
    free(own.items);
    free(exact.items);
    return ok;
}

static bool write_scene(const Room *room) {
    FILE *file = fopen(getenv("SCENE"), "w");
    if (!file)
        return false;
    const bool ok = fputs(room->text, file) != EOF;
    return fclose(file) == 0 && ok;
}

static bool judge_scene(Score *score, uint64_t seed, bool shows) {
    Room room;
    Trial trial;
    score->name = scenery_make(&room, seed);
    trial_open(&trial, room.text);
    snprintf(room.text + room.length, sizeof room.text - room.length, "dt %.3g\n",
             (double)trial.request.shot.schedule.time / ROWS_PER_SCENE);
    trial_close(&trial);
    if (shows)
        fputs(room.text, stdout);
    const bool ok = trial_open(&trial, room.text) && write_scene(&room) &&
                    judge_rows(score, &trial, ROWS_SAMPLES, shows) &&
                    judge_rows(score, &trial, ROWS_EVENTS, shows);
    trial_close(&trial);
    return ok;
}

static double share(uint64_t part, uint64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 0;
}

static void print_score(const Score *score) {
    printf("%-17s %6" PRIu64 " %7.2f%% %7.2f%% %9" PRIu64 " %7.2f%%\n", score->name, score->rows,
           100 * share(score->covered, score->rows), 100 * share(score->close, score->rows), score->kept,
           100 * share(score->kept_close, score->kept));
}

static void add_score(Score *sum, const Score *score) {
    sum->rows += score->rows;
    sum->covered += score->covered;
    sum->close += score->close;
    sum->kept += score->kept;
    sum->kept_close += score->kept_close;
}

static bool judge_scenes(uint64_t count, uint64_t first) {
    Score kinds[KINDS_MAX] = {0}, all = {.name = "all"};
    uint64_t failures = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        Score score = {0}, *kind = &kinds[seed % scenery_kinds()];
        if (!judge_scene(&score, seed, false)) {
            printf("scene %" PRIu64 ": a run has failed\n", seed);
            failures++;
        }
        if (score.covered < score.rows)
            printf("scene %" PRIu64 " (%s): too low in %" PRIu64 " rows\n", seed, score.name,
                   score.rows - score.covered);
        kind->name = score.name;
        add_score(kind, &score);
        add_score(&all, &score);
    }
    printf("%-17s %6s %8s %8s %9s %8s\n", "scenes", "rows", "covered", "close", "not lost", "close");
    for (const Score *kind = kinds; kind < kinds + KINDS_MAX; kind++)
        if (kind->name)
            print_score(kind);
    print_score(&all);
    return failures == 0 && share(all.covered, all.rows) >= COVERED_SHARE &&
           share(all.close, all.rows) >= CLOSE_SHARE;
}

int main(int argc, char **argv) {
    const bool shows = argc == 4 && strcmp(argv[2], "show") == 0;
    char scene[] = "/tmp/bounce-trust-XXXXXX";
    if (argc < 3 || argc > 4) {
        fputs("usage: trust BOUNCE_QUAD COUNT [FIRST_SEED] | trust BOUNCE_QUAD show SEED\n", stderr);
        return 2;
    }
    const int file = mkstemp(scene);
    if (file < 0 || close(file) != 0 || setenv("SCENE", scene, 1) != 0 ||
        setenv("BOUNCE_QUAD", argv[1], 1) != 0) {
        perror("trust");
        return 1;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    const uint64_t seed = argc > 3 ? strtoull(argv[3], NULL, 10) : 0;
    const bool ok =
        shows ? judge_scene(&(Score){0}, seed, true) : judge_scenes(strtoull(argv[2], NULL, 10), seed);
    unlink(scene);
    return !ok;
}
