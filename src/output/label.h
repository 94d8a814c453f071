// A shot's label is the user's own text, and stays text in every format.
#ifndef OUTPUT_LABEL_H
#define OUTPUT_LABEL_H

#include "output/buffer.h"

// The label is UTF-8.
void label_write_csv(Buffer *out, const char *label);
void label_write_tsv(Buffer *out, const char *label);
void label_write_json(Buffer *out, const char *label);

#endif
