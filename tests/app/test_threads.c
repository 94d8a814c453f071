// Many shots at once. `make test-threads` runs these on a build with ThreadSanitizer too.
#include "harness/shell.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

TestSuite(threads, .init = scratch_enter, .fini = scratch_leave);
TestSuite(memory, .init = scratch_enter, .fini = scratch_leave);

static void same_on_any_number(const char *command) {
    char loop[512];
    snprintf(
        loop, sizeof loop,
        "for j in 1 2 7 64; do { %s -j $j 2>err; cat err; } | cksum; done | uniq | awk '$2 > 10000' | wc -l",
        command);
    shell_prints(loop, "1\n");
}

Test(threads, many_short_shots_and_their_messages) {
    same_on_any_number("bounce man/examples/galton.scene --sweep y:3:10:5 --sweep x:0:1:20 --events -p 17");
    same_on_any_number("{ echo shot,vx; seq 30000 | sed 's/.*/a&,&/'; } | bounce --shots - --last");
}

Test(threads, random_shots) {
    same_on_any_number(
        "bounce --circle 0,0:1 -r 0.3 --vary x:normal:0:1 --vary y:uniform:0:2 --count 5000 --last -p 17");
}

Test(threads, aiming) {
    same_on_any_number("bounce man/examples/stadium.scene --aim 0.5,-0.3 -p 17");
}

Test(threads, aiming_for_rest) {
    shell_prints("run='bounce man/examples/pool.scene --aim 2,1:rest -n 2 -p 17'\n"
                 "$run -j 1 >one && $run -j 7 | cmp - one && grep -m 1 -o 'cushion>cushion' one",
                 "cushion>cushion\n");
}

Test(threads, shots_that_overflow_their_buffers) {
    same_on_any_number("bounce --sweep vx:1:2:5 --dt 1e-4 -t 6");
}

Test(threads, a_closed_pipe_is_quiet_and_a_full_disk_is_not) {
    shell_prints(
        "trap '' PIPE; set -o pipefail; bounce --box -1,0:1,2 --sweep vx:1:2:1e12 -t inf -c t -j 4 | head -n 2",
        "t\n0\n");
    shell_refuses("bounce --sweep vx:1:2:1e12 -j 4 >/dev/full", 1, "cannot write", "space");
}

Test(threads, gnu_parallel_gives_the_same_table) {
    shell_prints("{ echo shot,x; seq 300 | sed 's|.*|ball&,&/1000|'; } >drops.csv\n"
                 "run='bounce man/examples/galton.scene --shots - --last --no-header'\n"
                 "HOME=$PWD parallel --pipe --header : --keep-order -N 70 $run <drops.csv >joined\n"
                 "$run <drops.csv | cmp - joined && wc -l <joined",
                 "300\n");
}

// What the command writes to a terminal of its own, whose name it finds in $TERMINAL.
static const char *shown_on_a_terminal(const char *command) {
    static char shown[4096];
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    setenv("TERMINAL", ptsname(master), 1);
    shell_prints(command, "");
    cr_assert_eq(write(terminal, "$", 1), 1);
    memset(shown, 0, sizeof shown);
    for (size_t length = 0; !strchr(shown, '$'); length = strlen(shown))
        cr_assert_gt(read(master, shown + length, sizeof shown - 1 - length), 0);
    close(terminal);
    close(master);
    return shown;
}

#define SLOWLY "{ printf 'x\\n1\\n2\\n'; sleep 2; echo 3; } | bounce --shots - --last -c x "

Test(threads, progress_is_shown_only_on_a_terminal_of_its_own) {
    const char *shown = shown_on_a_terminal(SLOWLY ">out 2>$TERMINAL");
    HOLDS(shown, " shots");
    HOLDS(shown, "      \r$");
    cr_assert_str_eq(shown_on_a_terminal(SLOWLY ">$TERMINAL 2>&1"), "x\r\n1\r\n2\r\n3\r\n$");
    shell_prints(SLOWLY "| xargs", "x 1 2 3\n");
}

// In kilobytes, the most that any command of this test has had so far.
static long peak_after(const char *command, const char *want) {
    struct rusage usage;
    shell_prints(command, want);
    cr_assert_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    return usage.ru_maxrss;
}

// AddressSanitizer keeps what is freed, unless it is told not to.
#define FRUGAL "ASAN_OPTIONS=quarantine_size_mb=0 bounce -j 2 "

Test(memory, is_flat_with_long_shots_a_slow_reader_and_many_rows) {
    const long small = peak_after(FRUGAL "--sweep vx:1:2:3 --last | wc -l", "4\n"), allowed = small + 32000;
    cr_assert_lt(peak_after(FRUGAL "--sweep vx:1:2:3 --dt 1e-5 -t 8 | { sleep 1; wc -l; }", "2400004\n"),
                 allowed);
    cr_assert_lt(peak_after("{ echo shot,x; seq 500000 | sed 's/.*/ball &,&/'; } | " FRUGAL
                            "--shots - --last | wc -l",
                            "500001\n"),
                 allowed);
}

Test(memory, a_cap_leaves_fewer_threads_and_the_same_output) {
    if (shell("ulimit -v 1000000 && bounce --version")->status != 0)
        cr_skip_test("a sanitizer does not start under a cap");
    shell_prints("run() { bounce --sweep x:0:1:20000 --last -c shot -j $1 && "
                 "bounce man/examples/yard.scene --aim 6.5,1 -n 1 -j $1; }\n"
                 "run 1 >one; for cap in '-v 20000' '-v 150000' '-v 1000000' '-d 300000'; do "
                 "(ulimit $cap; run 1000) | cmp - one; done; grep -cx '[0-9]*' one",
                 "20000\n");
}

// Each ball needs more memory once it has landed. With a sweep, one thread runs out while another writes.
Test(memory, running_out_ends_the_process_and_leaves_whole_rows) {
    if (shell("ulimit -v 1000000 && bounce --version")->status != 0)
        cr_skip_test("a sanitizer does not start under a cap");
    static const char *const ways[] = {"", "--sweep x:-2:-1:2"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        setenv("MORE", ways[i], 1);
        const Outcome *outcome = shell(
            "run() { bounce --plane 0,1 -g 10 -e 0 --pos -1,1 -r 0.001 -t 5 --dt 0.5 -c t,x,y $MORE "
            "--random-balls 20000:0,1:10000,100:speed=1; }\n"
            "(ulimit -v 30000; run >cut); status=$?\n"
            "run | head -n $(wc -l <cut) | cmp - cut && awk 'END { print (NR > 20000) }' cut; exit $status");
        cr_assert_eq(outcome->status, 1, "%s", ways[i]);
        cr_assert_str_eq(outcome->err, "bounce: out of memory\n");
        cr_assert_str_eq(outcome->out, "1\n");
    }
}
