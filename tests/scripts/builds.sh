#!/bin/sh
# Checks that every compiler and optimisation prints the same bytes, and that the tarball installs
# and uninstalls.
# usage: builds.sh SCRATCH_FOLDER
set -eu

make=${MAKE:-make}
mkdir -p "$1"
scratch=$(cd "$1" && pwd)

for build in gcc-O2 gcc-O0 clang-O2 clang-O0 musl-gcc-O2; do
    plain=$([ $build != clang-O0 ] || echo -DPLAIN_C)
    $make -s CC="${build%-O?}" CFLAGS="-${build##*-} -Werror $plain" BUILD="$scratch/$build" PROGRAM="$scratch/$build/bounce"
    sh tests/scripts/examples.sh "$scratch/$build/bounce" >"$scratch/$build.csv"
    cmp "$scratch/gcc-O2.csv" "$scratch/$build.csv"
    echo "$build: the same $(wc -l <"$scratch/$build.csv") lines"
done

# musl has no 113-bit functions on x86.
if [ "$(uname -m)" = x86_64 ]; then
    $make -s install CC=musl-gcc CFLAGS='-O2 -Werror ' BUILD="$scratch/musl-gcc-O2" PROGRAM="$scratch/musl-gcc-O2/bounce" \
        DESTDIR="$scratch/musl-stage" PREFIX=/opt 2>"$scratch/musl.txt"
    grep -q 'no 113-bit type' "$scratch/musl.txt"
    test "$(ls "$scratch/musl-stage/opt/bin")" = bounce
    echo "musl: installs without bounce-quad, and says so"
fi

name=$("$scratch/gcc-O2/bounce" --version | tr ' ' -)
stage="$scratch/a stage"
unpack() { rm -rf "${scratch:?}/$name" && tar -xzf "$scratch/$name.tar.gz" -C "$scratch"; }

rm -rf "$stage"
$make -s dist
mv "$name.tar.gz" "$scratch"
unpack
test -f "$scratch/$name/man/CHANGELOG.md"
$make -s -C "$scratch/$name" install DESTDIR="$stage" PREFIX=/opt
rm -r "${scratch:?}/$name"
"$stage/opt/bin/bounce" "$stage/opt/share/bounce/examples/funnel.scene" --last | grep -q ,stop,
"$stage/opt/bin/bounce-quad" --pos 1/3,0 -t 1 --last -c x | grep -qx '0\.3\{30\}'
test -f "$stage/opt/share/man/man5/bounce-scene.5"
test -f "$stage/opt/share/man/man7/bounce-recipes.7"
unpack
$make -s -C "$scratch/$name" uninstall DESTDIR="$stage" PREFIX=/opt
test -z "$(find "$stage" -type f)"
echo "$name.tar.gz: installs, runs without its source, and uninstalls"
