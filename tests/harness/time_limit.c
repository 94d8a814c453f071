// Every test has a time limit, so that a hang fails. Criterion's --timeout only lowers a limit that a test
// has already, so it is set here.
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/internal/ordered-set.h>
#include <sys/resource.h>

// Many times what the slowest test takes with the sanitizers.
enum { LIMIT_SECONDS = 600 };

// The commands that a test has started inherit the limit on processor time, so none outlives it for long.
ReportHook(PRE_ALL)(struct criterion_test_set *set) {
    FOREACH_SET(struct criterion_suite_set * suite, set->suites) {
        if (!suite->tests)
            continue;
        FOREACH_SET(struct criterion_test * test, suite->tests) {
            test->data->timeout = LIMIT_SECONDS;
        }
    }
    setrlimit(RLIMIT_CPU, &(struct rlimit){LIMIT_SECONDS, LIMIT_SECONDS});
}
