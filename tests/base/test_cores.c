#define _GNU_SOURCE // NOLINT: this is how to ask for sched_setaffinity
#include "base/thread.h"
#include "harness/check.h"

#include <sched.h>

#ifdef __linux__
Test(cores, are_those_that_the_process_may_run_on) {
    cpu_set_t allowed, chosen;
    cr_assert_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    CPU_ZERO(&chosen);
    for (size_t core = 0, count = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed)) {
            CPU_SET(core, &chosen);
            cr_assert_eq(sched_setaffinity(0, sizeof chosen, &chosen), 0);
            cr_assert_eq(cores_available(), ++count);
        }
}
#endif

Test(cores, threads_are_not_cut_without_a_cap) {
    cr_assert_eq(threads_that_fit(8), 8);
}
