#include "output/label.h"

#include <ctype.h>

// strtod alone would take "-inf" and "+0x1".
static bool is_number(const char *text) {
    char *end;
    (void)strtod(text, &end);
    return *end == '\0' && text[strspn(text, "+-.0123456789eE")] == '\0';
}

// True if a spreadsheet would run the label as a formula. Some pass over blanks to find its first character.
static bool is_formula(const char *label) {
    const char first = label[strspn(label, " \t\r\n")];
    return first && strchr("=+-@", first) && !is_number(label);
}

// As RFC 4180 says. `flat` makes a space of each tab and line break.
static void write_field(Buffer *out, const char *label, bool quoted, bool flat) {
    if (quoted)
        buffer_put(out, '"');
    if (is_formula(label))
        buffer_put(out, '\'');
    for (const char *at = label; *at; at++) {
        if (*at == '"')
            buffer_put(out, '"');
        buffer_put(out, (char)(flat && strchr("\t\r\n", *at) ? ' ' : *at));
    }
    if (quoted)
        buffer_put(out, '"');
}

// Blanks at the ends would be lost without quotes when the table is read back.
static bool has_blank_end(const char *label) {
    return *label && (isspace((unsigned char)*label) || isspace((unsigned char)strchr(label, '\0')[-1]));
}

void label_write_csv(Buffer *out, const char *label) {
    write_field(out, label, strpbrk(label, ",\"\r\n") || has_blank_end(label), false);
}

// Those who read TSV split it at every tab and line break, whatever the quotes.
void label_write_tsv(Buffer *out, const char *label) {
    write_field(out, label, strchr(label, '"') || has_blank_end(label), true);
}

void label_write_json(Buffer *out, const char *label) {
    buffer_put(out, '"');
    for (const char *at = label; *at; at++) {
        char escaped[8] = {*at};
        if (*at == '"' || *at == '\\')
            snprintf(escaped, sizeof escaped, "\\%c", *at);
        else if ((unsigned char)*at < ' ')
            snprintf(escaped, sizeof escaped, "\\u%04x", (unsigned char)*at);
        buffer_write(out, escaped);
    }
    buffer_put(out, '"');
}

static const char *name_of(const SceneNames *names, uint32_t index, NameBuffer *buffer) {
    return index < FIRST_BALL_INDEX ? surface_name(&names->surfaces[index], buffer)
                                    : ball_name(names->balls, index - FIRST_BALL_INDEX, buffer);
}

// Surfaces that share a name are one thing to the user.
static void write_set(Buffer *out, const SceneNames *names, const SurfaceSet *set) {
    for (int i = 0; i < set->count; i++) {
        NameBuffer buffer, other;
        const char *name = name_of(names, set->index[i], &buffer);
        bool written = false;
        for (int j = 0; j < i; j++)
            written |= strcmp(name, name_of(names, set->index[j], &other)) == 0;
        if (written)
            continue;
        buffer_write(out, i ? "+" : "");
        buffer_write(out, name);
    }
}

void label_write_surfaces(Buffer *out, const SceneNames *names, const SurfaceSet *sets, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        buffer_write(out, i ? ">" : "");
        write_set(out, names, &sets[i]);
    }
}
