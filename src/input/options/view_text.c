#include "input/options/view_text.h"

bool view_read(Slice text, Framing *framing, Problem *problem) {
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
