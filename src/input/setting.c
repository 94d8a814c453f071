#include "input/setting.h"

#include "base/words.h"
#include "scene/shot.h"

#include <ctype.h>

const Setting *setting_by_name(Slice name, unsigned uses) {
    const uint32_t initial = scan_peek(name) | ('a' - 'A'); // a scene may have millions of lines
    for (const Setting *setting = settings; setting->name; setting++)
        if (initial == (uint32_t)*setting->name && setting->uses & uses && slice_is(name, setting->name))
            return setting;
    return NULL;
}

const char *setting_suggest(Slice name, unsigned uses) {
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->uses & uses)
            suggestion_consider(&suggestion, setting->name);
    return suggestion.best;
}

Parameter parameter_by_name(const Parameters *parameters, Slice name) {
    for (Parameter parameter = 0; parameter < parameters->count; parameter++)
        if (slice_is(name, parameters->names[parameter]))
            return parameter;
    return PARAMETER_NONE;
}

bool parameters_add(Parameters *parameters, const char *name, Problem *problem) {
    if (parameters->count == PARAMETERS_MAX)
        return REFUSE(problem, "at most %d variables may change from shot to shot", CHANGING_MAX);
    parameters->names[parameters->count++] = name;
    return true;
}

const Setting *parameter_setting(Parameter parameter) {
    static const Setting variable = {"variable", .type = TYPE_NUMBER, .range = RANGE_ANY};
    static const Setting *_Atomic found[PARAMETERS]; // every thread asks for each value of each shot
    if (parameter >= PARAMETERS)
        return &variable;
    if (!found[parameter])
        found[parameter] = setting_by_name(slice_of(own_parameters.names[parameter]), IN_SHOTS);
    return found[parameter];
}

// Reading a value of each type.

bool unquote(Slice text, char **copy, Problem *problem) {
    free(*copy);
    char *end = *copy = memory_new(slice_length(text) + 1, 1);
    if (scan_take(&text, '"'))
        return scan_quoted(&text, &end, problem) &&
               (slice_is_empty(text) ||
                REFUSE(problem, "'%.*s' follows the closing double quote", SHOWN(text)));
    memcpy(*copy, text.start, slice_length(text));
    return true;
}

// Without a table of all Unicode: anything outside the blocks of controls, punctuation and symbols.
static bool is_letter(uint32_t code) {
    static const uint32_t others[][2] = {
        {0x80, 0xa9},     {0xab, 0xb4},     {0xb6, 0xb9},       {0xbb, 0xbf},       {0xd7, 0xd7},
        {0xf7, 0xf7},     {0x2000, 0x200b}, {0x200e, 0x2bff},   {0x2e00, 0x2e7f},   {0x3000, 0x3004},
        {0x3008, 0x3020}, {0xe000, 0xf8ff}, {0xfe00, 0xfe6f},   {0xfeff, 0xff20},   {0xff3b, 0xff40},
        {0xff5b, 0xff65}, {0xffe0, 0xffff}, {0x1f000, 0x1ffff}, {0xe0000, 0x10ffff}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (code >= others[i][0] && code <= others[i][1])
            return false;
    return code >= 0x80 || isalpha((int)code) || code == '_';
}

// A valid name needs no quoting in any output format, and no spreadsheet takes it for a formula.
static bool is_valid_name(const char *name, bool quoted) {
    size_t length;
    for (const char *at = name; *at; at += length) {
        uint32_t code;
        length = utf8_decode(at, &code);
        const bool filler =
            (code >= '0' && code <= '9') || code == '-' || code == '.' || (quoted && code == ' ');
        if (length == 0 || !(is_letter(code) || (filler && at > name)))
            return false;
    }
    return *name != '\0';
}

static bool read_name(Slice text, char **name, Problem *problem) {
    text = slice_trimmed(text);
    if (!unquote(text, name, problem))
        return false;
    return is_valid_name(*name, scan_peek(text) == '"') ||
           REFUSE(
               problem,
               "'%.*s' will not do; start with a letter or _, and go on with letters, digits, _ - . and, in double quotes, spaces",
               SHOWN(text));
}

// The value of --view: top, front, side, screen or AZ,EL.
static bool read_view(Slice text, const Scope *scope, Framing *framing, Problem *problem) {
    for (framing->view = VIEW_TOP; framing->view < VIEW_ANGLES; framing->view++)
        if (slice_is(text, view_kind_name(framing->view)))
            return true;
    Numbers numbers;
    if (!numbers_parse_few(text, scope, NULL, &numbers, problem) || numbers.values.count != 2)
        return REFUSE(problem, "'%.*s' is not a view; write top, front, side, screen, or AZ,EL in degrees",
                      SHOWN(text));
    framing->azimuth = numbers.first[0].value;
    framing->elevation = numbers.first[1].value;
    return fabs(framing->elevation) <= 90 ||
           REFUSE(problem, "the elevation must be from -90 to 90 degrees, not %g",
                  (double)framing->elevation);
}

static bool read_up_to(Slice value, const Scope *scope, int most, int *count, Problem *problem) {
    real number;
    if (!value_scalar(value, RANGE_ANY, scope, &number, problem))
        return false;
    if (number < 1 || number > most || number != floor(number))
        return REFUSE(problem, "%g is out of range; it must be a whole number from 1 to %d", (double)number,
                      most);
    *count = (int)number;
    return true;
}

static bool read_tally(Slice text, const Scope *scope, uint64_t *tally, Problem *problem) {
    real count = 1;
    const bool ok = slice_is_empty(text) || value_scalar(text, RANGE_COUNT, scope, &count, problem);
    *tally = ok ? (uint64_t)count : 0;
    return ok;
}

static bool read_vector(Slice text, const Scope *scope, Range range, Vec3 *vector, Problem *problem) {
    bool ok = value_vector(text, scope, vector, problem);
    for (int axis = 0; ok && range != RANGE_ANY && axis < 3; axis++)
        ok = value_check(vec3_get(*vector, axis), range, problem);
    return ok;
}

// Like 9,81 or (-9,81): nothing but digits on either side of a comma.
static bool is_two_whole_numerals(Slice text) {
    scan_span(&text, " ([{\"+-");
    scan_span(&text, "0123456789 ");
    const bool comma = scan_take(&text, ',');
    scan_span(&text, "0123456789 ");
    return comma && (slice_is_empty(text) || scan_take_any(&text, ")]}\";"));
}

// A vector, or one number for a pull towards -y.
static bool read_gravity(Slice text, const Scope *scope, Vec3 *gravity, Problem *problem) {
    Numbers numbers;
    if (!numbers_parse_few(text, scope, NULL, &numbers, problem))
        return false;
    const real x = numbers.first[0].value, y = numbers.first[1].value;
    if (numbers.values.count == 2 && x != 0 && y != 0 && is_two_whole_numerals(text))
        return REFUSE(
            problem,
            "'%.*s' looks like a decimal comma; write it with a point, or write %g,%g,0 if you mean a vector",
            SHOWN(text), (double)x, (double)y);
    *gravity = (Vec3){0, 0 - fabs(x), 0};
    return numbers.values.count == 1 || value_vector(text, scope, gravity, problem);
}

// Three numbers, or one for a spin about +z.
static bool read_spin(Slice text, const Scope *scope, Vec3 *spin, Problem *problem) {
    Numbers numbers;
    if (!numbers_parse_few(text, scope, NULL, &numbers, problem))
        return false;
    if (numbers.values.count == 3)
        return value_vector(text, scope, spin, problem);
    *spin = (Vec3){0, 0, numbers.first[0].value};
    return numbers.values.count == 1 ||
           REFUSE(problem, "'%.*s' is not a spin; write X,Y,Z, or one number for a spin about +z%s",
                  SHOWN(text), numbers.has_comma ? " (with a point, not a decimal comma)" : "");
}

static bool read_flag(Slice text, bool *flag, Problem *problem) {
    *flag = slice_is_empty(text) || slice_is(text, "yes") || slice_is(text, "true") || slice_is(text, "on") ||
            slice_is(text, "1");
    return *flag || slice_is(text, "no") || slice_is(text, "false") || slice_is(text, "off") ||
           slice_is(text, "0") ||
           REFUSE(problem, "'%.*s' is neither yes nor no; this needs no value", SHOWN(text));
}

bool setting_is_infinite(const Setting *setting, Slice text) {
    return setting->flags & MAY_BE_INFINITE && (slice_is(text, "inf") || slice_is(text, "infinity"));
}

bool setting_read(const Setting *setting, Slice text, Scope scope, void *field, Problem *problem) {
    scope.letters = setting->arguments;
    switch (setting->type) {
    case TYPE_NUMBER:
        *(real *)field = INFINITY;
        return setting_is_infinite(setting, text) ||
               value_scalar(text, setting->range, &scope, field, problem);
    case TYPE_FORMULA:
        return value_coefficient(text, setting->range, &scope, field, problem);
    case TYPE_FORMULAS:
        return value_coefficient_vector(text, &scope, field, problem);
    case TYPE_VECTOR:
        return read_vector(text, &scope, setting->range, field, problem);
    case TYPE_SPIN:
        return read_spin(text, &scope, field, problem);
    case TYPE_GRAVITY:
        return read_gravity(text, &scope, field, problem);
    case TYPE_BOX:
        return value_bounds(text, &scope, field, problem);
    case TYPE_FLAG:
        return read_flag(text, field, problem);
    case TYPE_TALLY:
        return read_tally(text, &scope, field, problem);
    case TYPE_UP_TO:
        return read_up_to(text, &scope, setting->variant, field, problem);
    case TYPE_VIEW:
        return read_view(text, &scope, field, problem);
    case TYPE_NAME:
        return read_name(text, field, problem);
    case TYPE_CHOICE:
        *(int *)field = setting->variant;
        return true;
    default: // TYPE_TEXT
        *(const char **)field = text.start;
        return true;
    }
}
