#include "base/array.h"
#include "harness/check.h"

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
