// How many threads the machine has room for.
#ifndef BASE_CORES_H
#define BASE_CORES_H

#include <stddef.h>

// The cores that this process may run on.
size_t cores_available(void);

// As many of the threads wanted as the limits on memory allow just now, but at least one.
size_t threads_that_fit(size_t wanted);

#endif
