#!/bin/sh
# Checks that every compiler and optimisation prints the same bytes as $BOUNCE, and that the tarball
# installs and uninstalls.
# usage: builds.sh SCRATCH_FOLDER
set -eu

make=${MAKE:-make}
mkdir -p "$1"
scratch=$(cd "$1" && pwd)

sh tests/scripts/examples.sh "$BOUNCE" >"$scratch/native.csv"

# usage: compare NAME PROGRAM
compare() {
    sh tests/scripts/examples.sh "$2" >"$scratch/$1.csv"
    cmp "$scratch/native.csv" "$scratch/$1.csv"
    echo "$1: the same $(wc -l <"$scratch/$1.csv") lines"
}

# usage: build NAME COMPILER FLAGS [TARGET | VARIABLE=VALUE]...
build() {
    folder=$scratch/$1 compiler=$2 flags=$3
    shift 3
    $make -s CC="$compiler" CFLAGS="$flags -Werror" BUILD="$folder" PROGRAM="$folder/bounce" "$@"
}

build clang-O2 clang -O2
compare clang-O2 "$scratch/clang-O2/bounce"
build clang-O0 clang '-O0 -DPLAIN_C'
compare clang-O0 "$scratch/clang-O0/bounce"
build musl musl-gcc -O1
compare musl "$scratch/musl/bounce"

# musl has no 113-bit functions on x86.
if [ "$(uname -m)" = x86_64 ]; then
    build musl musl-gcc -O1 install DESTDIR="$scratch/musl-stage" PREFIX=/opt 2>"$scratch/musl.txt"
    grep -q 'no 113-bit type' "$scratch/musl.txt"
    test "$(ls "$scratch/musl-stage/opt/bin")" = bounce
    echo "musl: installs without bounce-quad, and says so"
fi

name=$("$BOUNCE" --version | tr ' ' -)
stage="$scratch/a stage"
unpack() { rm -rf "${scratch:?}/$name" && tar -xzf "$scratch/$name.tar.gz" -C "$scratch"; }

rm -rf "$stage"
$make -s dist
mv "$name.tar.gz" "$scratch"
unpack
test -f "$scratch/$name/man/CHANGELOG.md"
$make -s -C "$scratch/$name" install CC=gcc CFLAGS='-O0 -Werror' DESTDIR="$stage" PREFIX=/opt
rm -r "${scratch:?}/$name"
compare gcc-O0 "$stage/opt/bin/bounce"
"$stage/opt/bin/bounce" "$stage/opt/share/bounce/examples/funnel.scene" --last | grep -q ,stop,
"$stage/opt/bin/bounce-quad" --pos 1/3,0 -t 1 --last -c x | grep -qx '0\.3\{30\}'
test -f "$stage/opt/share/man/man5/bounce-scene.5"
test -f "$stage/opt/share/man/man7/bounce-recipes.7"
unpack
$make -s -C "$scratch/$name" uninstall DESTDIR="$stage" PREFIX=/opt
test -z "$(find "$stage" -type f)"
echo "$name.tar.gz: installs, runs without its source, and uninstalls"
