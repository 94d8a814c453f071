#include "input/text/number.h"

// Room for any double written out in full.
typedef struct {
    char ascii[1200];
    size_t length;
} Numeral;

static bool copy_one_of(Slice *text, Numeral *numeral, uint32_t first, uint32_t last) {
    Slice rest = *text;
    const uint32_t code = scan_next(&rest);
    if (code < first || code > last || numeral->length + 1 == sizeof numeral->ascii)
        return false;
    numeral->ascii[numeral->length++] = (char)code;
    *text = rest;
    return true;
}

static bool copy_char(Slice *text, Numeral *numeral, char wanted) {
    return copy_one_of(text, numeral, (uint32_t)wanted, (uint32_t)wanted);
}

static void copy_sign(Slice *text, Numeral *numeral) {
    if (!copy_char(text, numeral, '-'))
        copy_char(text, numeral, '+');
}

static bool copy_digits(Slice *text, Numeral *numeral) {
    const size_t before = numeral->length;
    while (copy_one_of(text, numeral, '0', '9'))
        continue;
    return numeral->length > before;
}

// strtod alone would take "nan" and "0x1f". The program never leaves the C locale.
bool number_scan(Slice *text, real *value) {
    Slice rest = *text;
    Numeral numeral;
    numeral.length = 0;
    copy_sign(&rest, &numeral);
    const bool whole = copy_digits(&rest, &numeral);
    const bool fraction = copy_char(&rest, &numeral, '.') && copy_digits(&rest, &numeral);
    if (!whole && !fraction)
        return false;
    if (copy_char(&rest, &numeral, 'e') || copy_char(&rest, &numeral, 'E')) {
        copy_sign(&rest, &numeral);
        if (!copy_digits(&rest, &numeral))
            return false;
    }
    if (!scan_take(&rest, 'f'))
        scan_take(&rest, 'F');
    numeral.ascii[numeral.length] = '\0';
    *value = real_from_text(numeral.ascii, NULL);
    *text = rest;
    return true;
}

bool number_check_size(real value, Problem *problem) {
    if (isnan(value))
        return REFUSE(problem, "NaN is not a number");
    return fabs(value) <= NUMBER_MAX ||
           REFUSE(problem, "%g is too large; the limit is 1e30 in size", (double)value);
}

bool number_parse(Slice text, real *value, Problem *problem) {
    Slice rest = text;
    real divisor = 1;
    if (!number_scan(&rest, value) || (scan_take(&rest, '/') && !number_scan(&rest, &divisor)) ||
        !slice_is_empty(rest))
        return REFUSE(problem, "'%.*s' is not a number; " NUMBER_ADVICE, SHOWN(text));
    if (divisor == 0)
        return REFUSE(problem, "'%.*s' divides by zero", SHOWN(text));
    if (!number_check_size(*value, problem) || !number_check_size(divisor, problem))
        return false;
    *value = *value / divisor + 0.0; // never -0
    return number_check_size(*value, problem);
}
