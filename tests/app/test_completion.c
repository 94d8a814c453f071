#include "harness/shell.h"

TestSuite(completion, .init = scratch_enter, .fini = scratch_leave);

// `offer WORD...` prints the choices for the last word. The words are as bash splits the line.
#define OFFER                                                                                                \
    ". \"$PROJECT/src/completion.bash\"\n"                                                                   \
    "offer() { COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1)) COMPREPLY=(); _bounce \"$1\"; echo \"${COMPREPLY[@]}\"; }\n"

Test(completion, finds_the_command_however_it_is_typed) {
    shell_prints(OFFER "HOME=$PWD; mkdir 'a b'; ln -s \"$BOUNCE\" 'a b/bounce'\n"
                       "for command in '~/bounce' '$HOME/bounce' '\"a b/bounce\"' '~/a\\ b/bounce'; do "
                       "offer \"$command\" --res; done | uniq -c | xargs; offer ./absent/bounce --res",
                 "4 --restitution\n\n");
}

Test(completion, offers_the_formats_after_a_blank_or_an_equals_sign) {
    shell_prints(OFFER "offer bounce --format s; offer bounce --format = s; offer bounce --format =; "
                       "offer bounce --format=s; offer bounce --format = svg --res",
                 "svg\nsvg\ncsv tsv jsonl gnuplot svg\n--format=svg\n--restitution\n");
}

Test(completion, leaves_other_values_to_bash) {
    shell_prints(OFFER "offer bounce --mesh = s; offer bounce --vel = -; offer bounce --vel=-", "\n\n\n");
}

// It has no mapfile, and leaves the = within the word, though it replaces only what follows.
Test(completion, works_as_bash_3_calls_it) {
    shell_prints(
        "enable -n mapfile readarray compopt 2>/dev/null\n" OFFER "offer bounce --res\n"
        "COMP_WORDS=(bounce --format=s) COMP_CWORD=1; _bounce bounce s bounce; echo \"${COMPREPLY[@]}\"",
        "--restitution\nsvg\n");
}
