#include "picture/formats/gnuplot_text.h"

#include "output/decimal.h"

#include <string.h>

// Gnuplot reads an octal escape only after it has run backquotes and macros. Versions differ in how many
// digits they take, so the string ends there, and the rest is joined to it.
void gnuplot_write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++)
        if (strchr("\"'`@\\", *text))
            fprintf(out, "\\%03o\".\"", (unsigned)*text);
        else
            fputc(*text, out);
    fputc('"', out);
}

void gnuplot_write_number(FILE *out, const char *before, real number, int digits) {
    char text[DECIMAL_ROOM];
    *decimal_write(text, number, digits) = '\0';
    fprintf(out, "%s%s", before, text);
}

void gnuplot_write_place(FILE *out, const char *before, const View *view, Vec3 point, int digits) {
    for (int i = 0; i < 2 + view->deep; i++)
        gnuplot_write_number(out, i ? "," : before, vec3_get(point, gnuplot_axis(view, i)), digits);
}
