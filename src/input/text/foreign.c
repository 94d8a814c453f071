#include "input/text/foreign.h"

#include <ctype.h>
#include <strings.h>

// The `start` of a binary format is its first bytes, and that of a text format is for text_begins_with.
// Where formats begin alike, the extension or a word near the start tells them apart.
typedef struct {
    const char *name, *start, *extension, *word;
} Signature;

// clang-format off
static const Signature formats[] = {
    {"a 3MF mesh",                   "PK\3\4",           ".3mf",  "3D/"},
    {"a spreadsheet",                "PK\3\4",           ".xlsx", "xl/"},
    {"a compressed file (zip)",      "PK\3\4",           NULL,    NULL},
    {"a compressed file (gzip)",     "\x1f\x8b",         NULL,    NULL},
    {"a compressed file (bzip2)",    "BZh",              NULL,    NULL},
    {"a compressed file (xz)",       "\xfd" "7zXZ",      NULL,    NULL},
    {"a compressed file (zstd)",     "\x28\xb5\x2f\xfd", NULL,    NULL},
    {"a compressed file (lz4)",      "\x04\x22\x4d\x18", NULL,    NULL},
    {"a compressed file (7z)",       "7z\xbc\xaf",       NULL,    NULL},
    {"a compressed file (rar)",      "Rar!",             NULL,    NULL},
    {"a glTF mesh",                  "glTF",             NULL,    NULL},
    {"an FBX mesh",                  "Kaydara FBX",      NULL,    NULL},
    {"a USD mesh",                   "PXR-USDC",         NULL,    NULL},
    {"a Blender file",               "BLENDER",          ".blend", "-v"},
    {"a PNG picture",                "\x89PNG",          NULL,    NULL},
    {"a JPEG picture",               "\xff\xd8\xff",     NULL,    NULL},
    {"a PDF file",                   "%PDF",             NULL,    NULL},
    {"a PLY mesh",                   "ply",              ".ply",  "format "},
    {"an OFF mesh",                  "off",              ".off",  "OFF\n"},
    {"an FBX mesh",                  ";fbx",             NULL,    NULL},
    {"a USD mesh",                   "#usda",            NULL,    NULL},
    {"a VRML mesh",                  "#vrml",            NULL,    NULL},
    {"a STEP model",                 "iso-10303",        NULL,    NULL},
    {"a glTF mesh",                  "{",                ".gltf", "\"asset\""},
    {"a JSON file",                  "{",                NULL,    NULL},
    {"an SVG picture",               "<",                ".svg",  "<svg"},
    {"a COLLADA mesh",               "<",                ".dae",  "<COLLADA"},
    {"an XML file",                  "<",                NULL,    NULL},
};
// clang-format on

bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool text_begins_with(const Text *text, const char *letters) {
    for (size_t i = 0; i < text->head_length && *letters; i++)
        if (text->head[i] > ' ' && text->head[i] < 0x80 && tolower(text->head[i]) != *letters++)
            return false;
    return !*letters;
}

static bool has_bytes_at(const Text *text, size_t place, const char *bytes) {
    return place + strlen(bytes) <= text->head_length &&
           memcmp(text->head + place, bytes, strlen(bytes)) == 0;
}

static bool is_confirmed(const Text *text, const Signature *format) {
    bool confirmed = !format->extension || has_extension(text->name, format->extension);
    for (size_t place = 0; !confirmed && place < text->head_length; place++)
        confirmed = has_bytes_at(text, place, format->word);
    return confirmed;
}

const char *foreign_format(const Text *text) {
    for (const Signature *format = formats; format < formats + sizeof formats / sizeof *formats; format++)
        if ((has_bytes_at(text, 0, format->start) || text_begins_with(text, format->start)) &&
            is_confirmed(text, format))
            return format->name;
    return NULL;
}
