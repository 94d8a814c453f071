#!/bin/sh
# Installs whatever the tests and the lint need and this machine lacks.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

has_criterion() { echo '#include <criterion/criterion.h>' | "${CC:-cc}" -E - >/dev/null 2>&1; }

missing=
has_criterion || missing=criterion
for tool in gnuplot mandoc clang clang-format clang-tidy shellcheck parallel xmllint; do
    has "$tool" || missing="$missing $tool"
done
if [ "$(uname)" = Linux ] && [ ! -e /etc/alpine-release ] && ! has musl-gcc; then
    missing="$missing musl"
fi
[ -n "$missing" ] || exit 0

# The packages for what is missing. Each argument is TOOL=PACKAGE, where the two differ.
packages() {
    for tool in $missing; do
        package=$tool
        for rename in "$@"; do
            [ "${rename%%=*}" != "$tool" ] || package=${rename#*=}
        done
        echo "$package"
    done | sort -u
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing: $missing"
# shellcheck disable=SC2046 # the lists are meant to be split
if has apt-get; then
    as_root apt-get update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        $(packages criterion=libcriterion-dev gnuplot=gnuplot-nox musl=musl-tools xmllint=libxml2-utils 'clang=clang libclang-rt-dev')
elif has pacman; then
    as_root pacman -S --needed --noconfirm $(packages clang-format=clang clang-tidy=clang xmllint=libxml2)
elif has apk; then
    as_root apk add $(packages criterion=criterion-dev clang-format=clang-extra-tools clang-tidy=clang-extra-tools xmllint=libxml2-utils)
elif has brew; then
    brew install $(packages clang=llvm clang-tidy=llvm xmllint=libxml2)
else
    echo "Found none of apt-get, pacman, apk and brew. Please install these yourself: $missing" >&2
    exit 1
fi
