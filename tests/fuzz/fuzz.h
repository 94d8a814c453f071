// What the libFuzzer targets share. `make fuzz` runs them.
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Reads the bytes as a mesh file of this name, and builds a scene of it.
void fuzz_mesh(const char *name, const uint8_t *data, size_t size);

#endif
