#include "base/memory.h"
#include "harness/check.h"
#include "harness/shell.h"

#include <criterion/redirect.h>
#include <stdint.h>
#include <stdlib.h>

Test(allocation, of_nothing_is_not_null) {
    void *block = memory_new(0, 8);
    cr_assert_not_null(block);
    block = memory_resize(block, 0, 8);
    cr_assert_not_null(block);
    free(block);
}

Test(allocation, a_size_that_overflows_ends_the_process, .init = cr_redirect_stderr, .exit_code = 1) {
    free(memory_resize(NULL, SIZE_MAX / 8 + 2, 8));
}

Test(allocation, a_try_that_fails_leaves_the_array_as_it_was) {
    ARRAY(int) numbers = {0};
    ARRAY_PUSH(numbers, 7);
    cr_assert_not(ARRAY_TRY_RESERVE(numbers, SIZE_MAX));
    cr_assert(numbers.count == 1 && numbers.items[0] == 7 && numbers.capacity < SIZE_MAX);
    free(numbers.items);
}

// tests/app/test_threads.c runs tables under such a cap. A picture is written whole or not at all.
Test(allocation, a_picture_that_runs_out_prints_nothing, .init = scratch_enter, .fini = scratch_leave) {
    if (shell("ulimit -v 1000000 && bounce --version")->status != 0)
        cr_skip_test("a sanitizer does not start under a cap");
    static const char *const formats[] = {"svg", "gnuplot"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        setenv("FORMAT", formats[i], 1);
        const Outcome *outcome =
            shell("ulimit -v 30000; bounce --plane 0,1 -g 10 -e 0 --pos -1,1 -r 0.001 -t 5 --format $FORMAT "
                  "--random-balls 20000:0,1:10000,100:speed=1");
        cr_assert_eq(outcome->status, 1, "%s", formats[i]);
        cr_assert_str_eq(outcome->err, "bounce: out of memory\n");
        cr_assert_str_eq(outcome->out, "");
    }
}
