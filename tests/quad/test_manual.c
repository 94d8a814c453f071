#include "harness/examples.h"
#include "harness/shell.h"

TestSuite(quad_manual, .init = scratch_enter, .fini = scratch_leave);

Test(quad_manual, its_examples) {
    cr_assert_geq(run_examples("cat \"$PROJECT/README.md\"; " AS_TYPED "man/*.[157]"), 2);
}
