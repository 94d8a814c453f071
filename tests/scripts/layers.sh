#!/bin/sh
# Fails if a file in src/ includes one from its own level's other folders, or from above.
set -eu

grep -rn '^#include "[a-z]*/' src | awk -F '[/"]' '
    BEGIN {
        level["base"] = 1; level["geom"] = 2; level["scene"] = 3; level["sim"] = 4
        level["input"] = 5; level["output"] = 5; level["aim"] = 5; level["picture"] = 6; level["study"] = 7
    }
    NF == 6 && $2 != $4 && !($2 in level && $4 in level && level[$4] < level[$2]) {
        print "includes must point down: " $0
        failed = 1
    }
    END { exit failed }'
