#!/bin/sh
# Checks what src/README.md says about the structure of the code.
set -eu
cd src

# Fails if it is given any input.
forbid() {
    found=$(cat)
    [ -z "$found" ] || { printf '%s:\n%s\n' "$1" "$found"; exit 1; }
}

# "includer included", for each pair of different modules.
includes() {
    grep -r --include='*.[ch]' '^#include "' . | sed 's|^\./||; s|\.[ch]:#include "| |; s|\.h".*||' | awk '$1 != $2'
}

upward_includes() {
    includes | awk -F '[/ ]' '
        BEGIN {
            count = split("base math scene collide dynamics contact engine observe run input,output,aim picture app main", row, " ")
            for (i = 1; i <= count; i++)
                for (j = split(row[i], names, ","); j > 0; j--)
                    level[names[j]] = i
        }
        { split($0, pair, " "); split(pair[2], included, "/"); to = included[1] }
        $1 != to && to != "version" && !(to in level && level[to] < level[$1])'
}

circles() { { includes | tsort >/dev/null; } 2>&1; }

# The map's paths, and its names with an underscore, that the source does not have.
# shellcheck disable=SC2016 # the backquotes are Markdown's
stale_names() {
    grep -oE '`[a-z_]+/[a-zA-Z_./]*`' README.md | tr -d '`' | while read -r path; do
        [ -e "$path" ] || [ -e "../$path" ] || echo "$path"
    done
    grep -oE '`[a-zA-Z]+_[a-zA-Z_]+`' README.md | tr -d '`' | while read -r name; do
        grep -rqw --include='*.[ch]' --include=rules.mk "$name" . ../tests/rules.mk || echo "$name"
    done
}

leaks_of_the_proxy() { grep -rnE --include='*.[ch]' '(\.|->)proxy\b|proxy_padding' . | grep -v '^\./engine/proxy'; }

writers_of_the_active_set() {
    grep -rlE --include='*.c' 'active_set_(pack|solve|add|drop_last)\(' . |
        grep -vE '/(lasting_contact|active_set|active_set_solver)\.c'
}

upward_includes | forbid "includes must point down"
circles | forbid "modules include each other in a circle"
stale_names | forbid "in src/README.md, but not in the source"
leaks_of_the_proxy | forbid "only engine/proxy* may look inside the proxy"
writers_of_the_active_set | forbid "only engine/lasting_contact.c may decide lasting contact"
