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

const Setting *setting_by_letter(int letter) {
    for (const Setting *setting = settings; setting->name; setting++)
        if (setting->letter && setting->letter == letter)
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

bool setting_refuse_option(Slice name, const char *dashes, Problem *problem) {
    const char *meant = setting_suggest(name, AS_OPTION);
    if (meant)
        return REFUSE(problem, "unknown option '%s%.*s'; did you mean '%s%s'?", dashes, SHOWN(name), dashes,
                      meant);
    return REFUSE(problem, "unknown option '%s%.*s'; 'bounce --help' lists them", dashes, SHOWN(name));
}

Parameter parameter_by_name(Slice name) {
    const Setting *setting = setting_by_name(name, IN_SHOTS);
    for (Parameter parameter = 0; setting && parameter < PARAMETERS; parameter++)
        if (slice_is(slice_of(parameter_names[parameter]), setting->name))
            return parameter;
    return PARAMETERS;
}

const Setting *parameter_setting(Parameter parameter) {
    return setting_by_name(slice_of(parameter_names[parameter]), IN_SHOTS);
}

bool unquote(Slice text, char **copy, Problem *problem) {
    free(*copy);
    *copy = memory_new(slice_length(text) + 1, 1);
    if (!scan_take(&text, '"')) {
        memcpy(*copy, text.start, slice_length(text));
        return true;
    }
    for (char *end = *copy;; *end++ = '"') {
        const Slice part = scan_until(&text, "\"");
        memcpy(end, part.start, slice_length(part));
        end += slice_length(part);
        if (!scan_take(&text, '"'))
            return REFUSE(problem, "a closing double quote is missing");
        if (!scan_take(&text, '"'))
            return slice_is_empty(text) ||
                   REFUSE(problem, "'%.*s' follows the closing double quote", SHOWN(text));
    }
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
    return unquote(text, name, problem) &&
           (is_valid_name(*name, scan_peek(text) == '"') ||
            REFUSE(
                problem,
                "'%.*s' will not do; start with a letter or _, and go on with letters, digits, _ - . and, in double quotes, spaces",
                SHOWN(text)));
}

// The value of --view: top, front, side or AZ,EL.
static bool read_view(Slice text, Framing *framing, Problem *problem) {
    for (framing->view = VIEW_TOP; framing->view < VIEW_ANGLES; framing->view++)
        if (slice_is(text, view_kind_name(framing->view)))
            return true;
    Numbers numbers;
    const bool ok = numbers_parse(text, &numbers, problem) && numbers.values.count == 2;
    if (ok) {
        framing->azimuth = numbers.values.items[0];
        framing->elevation = numbers.values.items[1];
    }
    numbers_free(&numbers);
    if (!ok)
        return REFUSE(problem, "'%.*s' is not a view; write top, front, side, or AZ,EL in degrees",
                      SHOWN(text));
    return fabs(framing->elevation) <= 90 ||
           REFUSE(problem, "the elevation must be from -90 to 90 degrees, not %g",
                  (double)framing->elevation);
}

static bool read_up_to(Slice value, int most, int *count, Problem *problem) {
    real number;
    if (!value_scalar(value, RANGE_ANY, &number, problem))
        return false;
    if (number < 1 || number > most || number != floor(number))
        return REFUSE(problem, "%g is out of range; it must be a whole number from 1 to %d", (double)number,
                      most);
    *count = (int)number;
    return true;
}

static bool read_tally(Slice text, uint64_t *tally, Problem *problem) {
    real count = 1;
    if (!slice_is_empty(text) && !value_scalar(text, RANGE_COUNT, &count, problem))
        return false;
    *tally = (uint64_t)count;
    return true;
}

static bool read_vector(Slice text, Range range, Vec3 *vector, Problem *problem) {
    bool ok = value_vector(text, vector, problem);
    for (int axis = 0; ok && range != RANGE_ANY && axis < 3; axis++)
        ok = value_check(vec3_get(*vector, axis), range, problem);
    return ok;
}

bool setting_is_infinite(const Setting *setting, Slice text) {
    return setting->flags & MAY_BE_INFINITE && (slice_is(text, "inf") || slice_is(text, "infinity"));
}

bool setting_read(const Setting *setting, Slice text, void *field, Formula **formulas, Problem *problem) {
    const Variables variables = {setting->variables, formulas};
    switch (setting->type) {
    case TYPE_NUMBER:
        return (setting->flags & MAY_BE_INFINITE ? value_or_infinite : value_scalar)(text, setting->range,
                                                                                     field, problem);
    case TYPE_FORMULA:
        return value_coefficient(text, setting->range, &variables, field, problem);
    case TYPE_FORMULAS:
        return value_coefficient_vector(text, &variables, field, problem);
    case TYPE_VECTOR:
        return read_vector(text, setting->range, field, problem);
    case TYPE_SPIN:
        return value_spin(text, field, problem);
    case TYPE_GRAVITY:
        return value_gravity(text, field, problem);
    case TYPE_BOX:
        return value_bounds(text, field, problem);
    case TYPE_FLAG:
        return value_flag(text, field, problem);
    case TYPE_TALLY:
        return read_tally(text, field, problem);
    case TYPE_UP_TO:
        return read_up_to(text, setting->variant, field, problem);
    case TYPE_VIEW:
        return read_view(text, field, problem);
    case TYPE_NAME:
        return read_name(text, field, problem);
    default: // TYPE_TEXT
        *(const char **)field = text.start;
        return true;
    }
}
