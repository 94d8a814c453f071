// Where a monotonic function takes a value.
#ifndef GEOM_ROOT_H
#define GEOM_ROOT_H

typedef struct {
    double value, slope;
    double noise; // the rounding in value: no use in getting closer than this
} Reading;

typedef Reading (*Function)(const void *context, double s);

typedef struct {
    double begin, end;
} Span;

// The function is monotonic on the span, which is finite, and passes the level within it.
double root_find(Function function, const void *context, double level, Span span);

#endif
