// The examples of the README and the manual. A line that begins with "$ " is a command, and the rest of its
// block, up to the next command, is what it prints. A command goes on after a backslash or a bar at
// the end of a line, and within quotes.
#ifndef HARNESS_EXAMPLES_H
#define HARNESS_EXAMPLES_H

// A command that prints pages of the manual without their escapes.
#define AS_TYPED "sed 's/\\\\e/\\\\/g; s/\\\\(aq/\\x27/g' "

// Runs the examples in what the command prints, and counts them. Those that begin with bounce-quad are run by
// the tests of that build, and all others by the usual one.
int run_examples(const char *source);

#endif
