#include "input/text/number.h"

// Room for any double written out in full.
enum { NUMERAL_BYTES = 1200 };

// A sign is part of a numeral only at its start or after the e.
static bool may_follow(uint32_t code, char last) {
    return (code >= '0' && code <= '9') || code == '.' || code == 'e' || code == 'E' ||
           ((code == '-' || code == '+') && (!last || last == 'e' || last == 'E'));
}

// strtod finds the numeral's end in a copy, which is ASCII and lacks the letters of "nan" and "0x1f". The
// program never leaves the C locale.
bool number_scan(Slice *text, real *value) {
    char ascii[NUMERAL_BYTES], *end = ascii, last = '\0';
    Slice rest = *text;
    for (uint32_t code; end + 1 < ascii + sizeof ascii && may_follow(code = scan_next(&rest), last);)
        *end++ = last = (char)code;
    *end = '\0';
    *value = real_from_text(ascii, &end);
    if (end == ascii)
        return false;
    for (const char *taken = ascii; taken < end; taken++)
        scan_next(text);
    if (!scan_take(text, 'f'))
        scan_take(text, 'F');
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
