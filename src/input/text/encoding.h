// The encodings that a text file may have. iconv turns them into UTF-8.
#ifndef INPUT_TEXT_ENCODING_H
#define INPUT_TEXT_ENCODING_H

#include "base/array.h"
#include "base/problem.h"

#include <iconv.h>

// Bytes are UTF-8 where they can be, and else Windows-1252.
typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

typedef ARRAY(char) Characters;

typedef struct {
    Encoding encoding;
    bool open; // the converter is opened when a line first needs it
    iconv_t converter;
    Characters spare;
} Decoder;

// From the start of the file.
Decoder decoder_for(const unsigned char *head, size_t length);
void decoder_close(Decoder *decoder);

// In bytes.
static inline size_t decoder_unit(const Decoder *decoder) {
    return decoder->encoding == ENCODING_BYTES ? 1 : 2;
}

// Turns a line into UTF-8. Before and after, a zero byte follows it.
bool decoder_convert(Decoder *decoder, Characters *line, Problem *problem);

#endif
