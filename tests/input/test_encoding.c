#include "harness/check.h"
#include "input/lines.h"

// The lines, each followed by a bar.
static void check_lines(const char *bytes, size_t size, const char *want) {
    FILE *file = fmemopen((void *)bytes, size, "r");
    char got[64] = "";
    Problem problem;
    Text text;
    text_open(&text, file, "text", false);
    for (size_t length = 0; text_read_line(&text, &problem) == READ_ONE;)
        length += (size_t)snprintf(got + length, sizeof got - length, "%s|", text.line.items);
    text_close(&text);
    fclose(file);
    cr_assert_str_eq(got, want);
}

#define LINES_ARE(bytes, want) check_lines(bytes, sizeof(bytes) - 1, want)

Test(encoding, stray_bytes_are_windows_1252_even_beside_utf8) {
    LINES_ARE("\xc3\xa9 \x80\x96\xe9\r\n\x81\r\rz\x1a", "\u00e9 \u20ac\u2013\u00e9|\xc2\x81||z|");
}

// For each length, the return and the line feed fall elsewhere among the blocks that are read.
Test(encoding, an_ending_may_be_cut_by_a_read) {
    static char bytes[5000];
    for (size_t length = 0; length + 3 <= sizeof bytes; length++) {
        memset(bytes, 'a', length);
        memcpy(bytes + length, (char[]){'\r', '\n', 'z'}, 3);
        FILE *file = fmemopen(bytes, length + 3, "r");
        Problem problem;
        Text text;
        text_open(&text, file, "text", false);
        const bool right = text_read_line(&text, &problem) == READ_ONE && strlen(text.line.items) == length &&
                           text_read_line(&text, &problem) == READ_ONE && strcmp(text.line.items, "z") == 0 &&
                           text_read_line(&text, &problem) == READ_END;
        text_close(&text);
        fclose(file);
        if (!right)
            cr_assert_fail("a line of %zu", length);
    }
}

// The third character has the byte of a line feed in it.
Test(encoding, utf16_either_way_round) {
    LINES_ARE("\xff\xfex\0\x3d\xd8\x00\xde\x0a\x01\r\0\n\0y\0", "x\U0001f600\u010a|y|");
    LINES_ARE("\0x\xd8\x3d\xde\x00\x01\x0a\0\r\0\n\0y\0\n", "x\U0001f600\u010a|y|");
}

Test(encoding, broken_utf16_is_replaced_and_keeps_its_lines) {
    LINES_ARE("\xff\xfe\x3d\xd8\n\0\x00\xdex\0y", "|\ufffdx\ufffd|");
}
