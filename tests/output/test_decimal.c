#include "harness/check.h"
#include "output/decimal.h"
#include "support/audit.h"

#include <inttypes.h>
#include <stdio.h>

Test(decimal, gives_the_bytes_of_printf_for_three_million_values) {
    Problem problem;
    cr_assert(audit_decimal(3000000 / DECIMALS_A_ROUND, &problem), "%s", problem.text);
}

Test(decimal, counts_of_every_length) {
    for (uint64_t power = 1, step = 0; step <= 20; step++, power = step < 20 ? power * 10 : 0)
        for (uint64_t less = 0; less < 2; less++) {
            char got[DECIMAL_ROOM], want[DECIMAL_ROOM];
            *decimal_write_count(got, power - less) = '\0';
            snprintf(want, sizeof want, "%" PRIu64, power - less);
            cr_assert_str_eq(got, want);
        }
}
