#include "picture/caption.h"

#include <stdarg.h>
#include <stdio.h>

// More than a caption can hold, so that where it cuts a text never shows.
enum { DRAFT_BYTES = 2 * sizeof(Caption) };

// From here on, most letters take two columns.
enum { FIRST_WIDE = 0x2e80 };

// XML allows neither the controls nor the last two.
static bool is_printable(uint32_t code) {
    return code >= ' ' && !(code >= 0x7f && code < 0xa0) && code != 0xfffe && code != 0xffff;
}

void caption_add(Caption *caption, const char *format, ...) {
    char draft[DRAFT_BYTES], *end = strchr(caption->text, '\0');
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    for (const char *at = draft; *at && !caption->full;) {
        uint32_t code;
        const size_t length = utf8_decode(at, &code);
        code = length > 0 && is_printable(code) ? code : ' ';
        at += length > 0 ? length : 1;
        caption->full = caption->width >= CAPTION_MAX;
        caption->width += caption->full ? 3 : code >= FIRST_WIDE ? 2 : 1;
        if (caption->full)
            memcpy(end, "...", sizeof "...");
        else
            end += utf8_encode(code, end);
    }
}

Caption caption_without_detail(const Caption *caption) {
    Caption rest = {0};
    caption_add(&rest, "%.*s", (int)(strlen(caption->text) - caption->detail), caption->text);
    return rest;
}

static bool drain_once(void *caption, const char *text, size_t length) {
    caption_add(caption, "%.*s", (int)length, text);
    return false;
}

void caption_add_surfaces(Caption *caption, const SceneNames *names, const SurfaceSet *sets, uint64_t count) {
    char draft[DRAFT_BYTES];
    Buffer out = buffer_on(draft, sizeof draft, drain_once, caption);
    label_write_surfaces(&out, names, sets, count);
    buffer_flush(&out);
}
