// Reads the bytes as the data of a path. The pieces of one that is accepted must be finite, and leave no gap
// within a subpath or where that closes.
#include "fuzz/fuzz.h"

#include "input/path_data.h"

static void check(const Curve *curve) {
    const CurvePiece *first = curve->pieces.items, *const end = first + curve->pieces.count;
    const real size = aabb_largest(curve_box(curve));
    for (const CurvePiece *piece = first; piece < end; piece++) {
        const bool is_last = piece + 1 == end || piece[1].place.subpath != piece->place.subpath;
        const real gap = vec3_distance(piece_end(piece, 1), piece_end(is_last ? first : piece + 1, 0));
        if (!isfinite(gap + piece->curvatures[0] + piece->curvatures[1]) || piece->place.face == 0 ||
            (gap > RESOLUTION / 4 * size && (!is_last || piece->place.is_closed)))
            abort();
        first = is_last ? piece + 1 : first;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    Curve curve = {0};
    Problem problem;
    if (text && path_data_read(slice_of(text), VEC3_ZERO, 1, &curve, &problem) && curve.pieces.count > 0)
        check(&curve);
    free(curve.pieces.items);
    free(text);
    return 0;
}
