// The Makefile and `make deps`, on machines that are made of stand-ins.
#include "harness/shell.h"

TestSuite(build, .init = scratch_enter, .fini = scratch_leave);

// `machine TOOL...` has a user who is not root, a compiler with every header, and these tools. Each only
// notes how it was called. `deps` runs there.
#define MACHINE                                                                                              \
    "tool() { printf '#!/bin/sh\\n%s\\n' \"$2\" >bin/$1; chmod +x bin/$1; }\n"                               \
    "machine() { mkdir bin; tool id 'echo 1000'; tool uname 'echo Linux'; tool cc :\n"                       \
    "  for name in sh echo sort tail xargs; do ln -s \"$(type -P $name)\" bin; done\n"                       \
    "  for name; do tool $name \"echo $name \\$* >>calls\"; done; }\n"                                       \
    "deps() { CC=cc PATH=$PWD/bin sh \"$PROJECT/tests/scripts/deps.sh\" tests; }\n"

Test(build, deps_asks_for_nothing_if_the_tests_can_run) {
    shell_prints(MACHINE "machine bash gnuplot mlr parallel xmllint dnf; deps && test ! -e calls", "");
}

Test(build, deps_names_what_is_missing_without_sudo) {
    shell_refuses(MACHINE "machine bash gnuplot parallel xmllint apt-get; deps", 1, "tests: mlr.",
                  "--no-install-recommends miller\n");
}

Test(build, deps_names_what_is_missing_without_a_package_manager) {
    shell_refuses(MACHINE "machine bash mlr parallel; deps", 1, "tests: gnuplot xmllint.", "yourself");
}

Test(build, deps_installs_only_what_is_missing_and_then_looks_again) {
    shell_prints(MACHINE
                 "machine bash gnuplot parallel xmllint dnf; tool sudo '\"$@\"'; deps 2>&1; cat calls\n"
                 "tool dnf \"$(type -P cp) bin/cc bin/mlr; echo noise\"; deps",
                 "Installing: mlr\nMissing for the tests: mlr. Please install these yourself.\n"
                 "dnf install -y --setopt=strict=0 miller\nInstalling: mlr\n");
}

Test(build, the_tests_find_criterion_in_homebrew) {
    shell_prints("MAKEFLAGS= make -n -C \"$PROJECT\" test BUILD=\"$PWD/b\" PROGRAM=\"$PWD/b/bounce\" "
                 "TARGET=__APPLE__ HOMEBREW_PREFIX=/brew >commands\n"
                 "grep -q ' /brew/include .*tests/harness/check.c' commands && "
                 "grep -q ' -L/brew/lib -lcriterion' commands",
                 "");
}

// The words that GNU make has gained since, by its NEWS.
Test(build, the_makefile_has_nothing_newer_than_make_3_81) {
    shell_prints("cd \"$PROJECT\"; ! grep -E '(private|undefine) |^[^\t]*(::=|!=|&:)|^define .*=|^-?load |"
                 "\\$\\((file|let|intcmp|guile) |\\.(ONESHELL|RECIPEPREFIX|SHELLFLAGS|SHELLSTATUS|WAIT|"
                 "EXTRA_PREREQS|NOTINTERMEDIATE)' Makefile tests/rules.mk",
                 "");
}
